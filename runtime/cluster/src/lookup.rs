//! Looking records up in a way that tells one that is absent from one that cannot be read.
//!
//! The server answers "not found" to any read that fails. Its index of subjects is in memory, so only
//! that can say that a record is absent.

use crate::Connection;
use async_nats::Error;
use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{ClusterInfo, DirectGetErrorKind, LastRawMessageErrorKind};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;
use std::time::SystemTime;

/// The server lists this many subjects in one reply, or all that are left.
const PAGE_SUBJECTS: usize = 100_000;

/// These take under a quarter of a message, which leaves room for those that are added meanwhile.
const SUBJECTS_IN_A_MESSAGE: usize = 2000;

/// What the server says of a stream.
#[derive(Deserialize)]
pub struct StreamInfo {
    #[serde(with = "humantime_serde")]
    pub created: SystemTime,
    /// The hub's time, which is the only one that all agree on.
    #[serde(rename = "ts", with = "humantime_serde")]
    pub now: SystemTime,
    state: StreamState,
    cluster: Option<ClusterInfo>,
}

#[derive(Deserialize)]
struct StreamState {
    #[serde(default)]
    num_subjects: usize,
    #[serde(default)]
    subjects: HashMap<String, u64>,
}

impl Connection {
    /// The last message on a subject. It asks the stream's leader, so the answer is never stale.
    pub(crate) async fn read_last(
        &self,
        stream: &str,
        subject: &str,
    ) -> Result<Option<StreamMessage>, Error> {
        let handle = self.jetstream.get_stream_no_info(stream).await?;
        let read = async || match handle.get_last_raw_message_by_subject(subject).await {
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
            found => found.map(Some),
        };
        match read().await? {
            None if self.has_subject(stream, subject).await? => {
                read().await?.ok_or_else(|| unreadable(subject)).map(Some)
            }
            answer => Ok(answer),
        }
    }

    /// As [`Connection::read_last`], for a message of any size. Any replica may answer, with an older one.
    pub(crate) async fn read_directly(
        &self,
        stream: &str,
        subject: &str,
    ) -> Result<Option<StreamMessage>, Error> {
        let handle = self.jetstream.get_stream_no_info(stream).await?;
        match handle.direct_get_last_for_subject(subject).await {
            Err(error) if error.kind() == DirectGetErrorKind::NotFound => {
                match self.has_subject(stream, subject).await? {
                    true => Err(unreadable(subject)),
                    false => Ok(None),
                }
            }
            found => Ok(Some(found?)),
        }
    }

    pub(crate) async fn has_subject(&self, stream: &str, subject: &str) -> Result<bool, Error> {
        Ok(!self.stream_info(stream, subject, 0).await?.state.subjects.is_empty())
    }

    /// The subjects of a stream's records. A reply that is larger than a message closes a leaf link,
    /// so across one this gives only the last in the alphabet.
    pub(crate) async fn subjects(&self, stream: &str) -> Result<Vec<String>, Error> {
        let total = self.stream_info(stream, "", 0).await?.state.num_subjects;
        let first =
            if self.is_behind_leaf { total.saturating_sub(SUBJECTS_IN_A_MESSAGE) } else { 0 };
        let mut subjects = Vec::new();
        for offset in (first..total).step_by(PAGE_SUBJECTS) {
            subjects
                .extend(self.stream_info(stream, ">", offset).await?.state.subjects.into_keys());
        }
        Ok(subjects)
    }

    /// With the subjects that match `filter`, from the one at `offset`.
    pub(crate) async fn stream_info(
        &self,
        stream: &str,
        filter: &str,
        offset: usize,
    ) -> Result<StreamInfo, Error> {
        let request = json!({ "subjects_filter": filter, "offset": offset });
        match self.jetstream.request(format!("STREAM.INFO.{stream}"), &request).await? {
            Response::Err { error } => Err(error.into()),
            // A replica with no leader answers too, and may have missed anything.
            Response::Ok(StreamInfo {
                cluster: Some(ClusterInfo { leader: None, .. }), ..
            }) => Err("the servers have no leader".into()),
            Response::Ok(info) => Ok(info),
        }
    }
}

fn unreadable(subject: &str) -> Error {
    format!("it has the record {subject}, and cannot read it").into()
}
