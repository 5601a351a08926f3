//! The ways in which a request to a cluster fails.

use crate::{Error, RunError};
use std::fmt;
use xvm_cluster::client::ClientError;

/// Why a job could not be submitted, followed, cancelled or removed. A job's own error is in
/// [`crate::Ended`].
#[derive(Debug)]
pub enum ClusterError {
    /// The job has a bad input, its sink has failed, or the caller has cancelled.
    Local(RunError),
    /// The cluster file is bad, or the hub cannot be reached or has refused.
    Hub(String),
}

impl ClusterError {
    pub(super) fn hub(error: impl ToString) -> ClusterError {
        ClusterError::Hub(error.to_string())
    }
}

impl From<RunError> for ClusterError {
    fn from(error: RunError) -> ClusterError {
        ClusterError::Local(error)
    }
}

impl From<ClientError> for ClusterError {
    fn from(error: ClientError) -> ClusterError {
        ClusterError::hub(error)
    }
}

impl From<ClusterError> for Error {
    fn from(error: ClusterError) -> Error {
        match error {
            ClusterError::Local(error) => error.into(),
            ClusterError::Hub(message) => Error::new("io", message),
        }
    }
}

impl fmt::Display for ClusterError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ClusterError::Local(error) => f.write_str(&Error::from(error).message),
            ClusterError::Hub(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for ClusterError {}
