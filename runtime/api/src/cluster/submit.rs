//! Sending a job to a hub.

use super::ClusterError;
use super::connection::{CANCEL_TIMEOUT, Connection, unless_cancelled};
use crate::{Job, Program, RunError};
use std::time::Duration;
use xvm_classad::Ad;
use xvm_cluster::client::{Compression, JobId, JobOptions};
use xvm_cluster::matchmaking::attribute::{DEFAULT, ORGANIZATION, OWNER};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
const MAX_WAIT: Duration = Duration::from_secs(60);
const KEEP: Duration = Duration::from_hours(30 * 24);

/// The settings that a job has only on a cluster.
pub struct Terms {
    pub job_name: Option<String>,
    pub max_wait: Duration,
    pub keep: Option<Duration>,
    pub compression: Compression,
    pub attributes: Ad,
}

impl Default for Terms {
    fn default() -> Terms {
        let login =
            ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let mut attributes = Ad::default();
        attributes.set(OWNER, login.as_deref().unwrap_or("unknown"));
        attributes.set(ORGANIZATION, DEFAULT);
        Terms {
            job_name: None,
            max_wait: MAX_WAIT,
            keep: None,
            compression: Compression::Auto,
            attributes,
        }
    }
}

impl Terms {
    fn options(&self, job: &Job, program: &Program) -> JobOptions {
        let attributes = self.attributes.iter();
        JobOptions {
            name: self.job_name.as_deref().unwrap_or(program.name()).into(),
            seed: job.seed,
            engine: xvm_cluster::stored_engine(program.engine().0.kind),
            timeout: job.timeout,
            max_memory: job.max_memory,
            max_wait: self.max_wait,
            checkpoint_every: job.checkpoint_every.unwrap_or(CHECKPOINT_INTERVAL),
            compression: self.compression,
            keep: self.keep.unwrap_or(KEEP),
            attributes: attributes
                .map(|(name, expr)| (name.as_str().into(), expr.to_string()))
                .collect(),
            is_traced: job.watch.as_ref().is_some_and(|watch| watch.trace.is_some()),
        }
    }
}

/// The inputs are checked first, so that a bad one shows even without a hub.
pub fn submit(connection: &Connection, terms: &Terms, job: &Job) -> Result<JobId, ClusterError> {
    let Some(program) = job.program().filter(|_| job.checkpoint_folder.is_none()) else {
        return Err(
            RunError::Input("a job with a checkpoint folder runs only locally".into()).into()
        );
    };
    let inputs = match &job.copies {
        Some(copies) => copies.bind(program.loaded()),
        None => program.loaded().bind(&job.inputs).map_err(RunError::Input)?,
    };
    let id = JobId::new(getrandom::u64().map_err(ClusterError::hub)?);
    connection.block_on(async {
        let client = unless_cancelled(&job.cancel, connection.client()).await??;
        let upload = client.submit(id, program.bytecode(), inputs, terms.options(job, program));
        let uploaded = unless_cancelled(&job.cancel, upload).await;
        if uploaded.is_err() {
            _ = tokio::time::timeout(CANCEL_TIMEOUT, client.withdraw(id)).await;
        }
        uploaded??;
        Ok(id)
    })
}
