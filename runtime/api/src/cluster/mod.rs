//! Running jobs on a cluster, with calls that block.

mod attachment;
mod connection;
mod error;
mod submit;

pub use attachment::{Attachment, Ended};
pub use connection::{connect_client, load_cluster_file};
pub use error::ClusterError;
pub use xvm_classad::Ad;
pub use xvm_cluster::client::{Compression, JobId, Stats};

use crate::{CancelHandle, Collector, Error, Job, Results};
use attachment::Role;
use connection::Connection;
use std::path::PathBuf;
use std::time::Duration;
use submit::Terms;

/// A cluster, and the terms on which jobs are sent to it. Several threads may use it at once.
///
/// It connects when it is first used, and again whenever the connection is lost. Its methods block,
/// so asynchronous code must call them on a thread that may do so.
pub struct Cluster {
    connection: Connection,
    terms: Terms,
}

impl Cluster {
    /// The cluster that a file describes, as `xvm hub` writes it.
    pub fn new(file: impl Into<PathBuf>) -> Result<Cluster, ClusterError> {
        Ok(Cluster { connection: Connection::new(file.into())?, terms: Terms::default() })
    }

    /// The name that the hub's monitoring shows for this connection.
    pub fn client_name(mut self, name: &str) -> Cluster {
        self.connection.name = name.into();
        self
    }

    /// `warn` is told of trouble with the hub, and why a job waits. By default that goes to
    /// standard error.
    pub fn on_warning(mut self, warn: fn(&str)) -> Cluster {
        self.connection.warn = warn;
        self
    }

    /// The name that jobs are listed under. The default is their program's.
    pub fn job_name(mut self, name: &str) -> Cluster {
        self.terms.job_name = Some(name.into());
        self
    }

    /// How long to wait for a node that has never been there. The default is a minute.
    pub fn max_wait(mut self, time: Duration) -> Cluster {
        self.terms.max_wait = time;
        self
    }

    /// How long the hub keeps a job's output after its end. The default is 30 days, or one day
    /// once it has been [delivered](Cluster::mark_delivered).
    pub fn keep(mut self, time: Duration) -> Cluster {
        self.terms.keep = Some(time);
        self
    }

    /// Which of a job's pages are compressed on their way.
    pub fn compression(mut self, compression: Compression) -> Cluster {
        self.terms.compression = compression;
        self
    }

    /// Adds to what jobs say of themselves in matchmaking. They start with the user's login name as
    /// `Owner`, and the default `Organization`.
    pub fn attributes(mut self, attributes: Ad) -> Cluster {
        self.terms.attributes.extend(attributes);
        self
    }

    /// Connects now, so that a wrong file or a missing hub shows before the first job.
    pub fn connect(&self) -> Result<(), ClusterError> {
        self.connection.block_on(self.connection.client()).map(drop)
    }

    /// As [`Job::run`], on the cluster. A job that is cancelled, or finds no node, is not left there.
    pub fn run(&self, job: &Job) -> Result<Results, Error> {
        let (id, mut collector) = (self.submit(job)?, Collector::new(job.max_memory));
        let ended =
            Attachment::of(&self.connection, id, job, Role::Owner).wait_into(&mut collector);
        self.mark_delivered(id);
        ended?.result.map(|()| collector.into_results())
    }

    /// Starts a job, and returns once the hub has all of it. The job goes on without this process.
    pub fn submit(&self, job: &Job) -> Result<JobId, ClusterError> {
        submit::submit(&self.connection, &self.terms, job)
    }

    /// Submits a job and attaches to it, with the job's cancel handle, progress callback and watch.
    /// Cancelling, or an error of the sink, then stops the job on the cluster too.
    pub fn start(&self, job: &Job) -> Result<Attachment<'_>, ClusterError> {
        Ok(Attachment::of(&self.connection, self.submit(job)?, job, Role::Submitter))
    }

    /// Attaches to a job that is running or has ended. Nothing that is done with the attachment
    /// changes the job.
    pub fn attach(&self, id: JobId) -> Attachment<'_> {
        Attachment::new(&self.connection, id, CancelHandle::new(), Role::Watcher)
    }

    /// Stops a job on every node. False if it had ended already.
    pub fn cancel(&self, id: JobId) -> Result<bool, ClusterError> {
        self.connection.block_on(async { Ok(self.connection.client().await?.cancel(id).await?) })
    }

    /// Stops a job, and deletes its output and all else that the hub has of it.
    pub fn remove(&self, id: JobId) -> Result<(), ClusterError> {
        self.connection.block_on(async { Ok(self.connection.client().await?.remove(id).await?) })
    }

    /// Says that the caller has a job's output, so that the hub keeps it for only a day. It does
    /// nothing if [`Cluster::keep`] was given. If it fails, the output only stays longer.
    pub fn mark_delivered(&self, id: JobId) {
        const KEEP_DELIVERED: Duration = Duration::from_hours(24);
        self.connection.block_on(async {
            if self.terms.keep.is_none()
                && let Ok(client) = self.connection.client().await
            {
                client.shorten_keep(id, KEEP_DELIVERED).await;
            }
        });
    }
}

/// Escapes the control characters in a text that another machine wrote.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() })
        .collect()
}
