//! Removes records that belong to no job in the queue: those of a submitter that was killed, and
//! what a node wrote after a very long stop.

use crate::protocol::{JobId, Revision, Stream};
use crate::store::Store;

/// A submission writes its ticket last, so only records that have lain still for this many sweeps
/// go. An outage of the hub, however long, delays just one.
const PATIENCE: u32 = 3;

pub struct Sweeper {
    store: Store,
    stream: Stream,
    /// The latest record of the job that is under suspicion, and how many sweeps have found it so.
    suspect: Option<(Revision, u32)>,
}

impl Sweeper {
    pub fn new(store: Store, stream: Stream) -> Sweeper {
        Sweeper { store, stream, suspect: None }
    }

    /// Looks only at the job of the oldest record, which whatever is left over becomes in time.
    pub async fn sweep(&mut self) {
        let earlier = self.suspect.take();
        while let Some((job, latest)) = self.oldest_orphan().await {
            let sweeps = earlier.filter(|it| it.0 == latest).map_or(1, |it| it.1 + 1);
            if sweeps < PATIENCE {
                self.suspect = Some((latest, sweeps));
                break;
            }
            self.store.purge_job(self.stream, job).await;
        }
    }

    async fn oldest_orphan(&self) -> Option<(JobId, Revision)> {
        let Sweeper { store, stream, .. } = self;
        let oldest = store.next(*stream, &stream.subject("*", ">"), 0).await?;
        let job = JobId::in_subject(&oldest.subject)?;
        let latest = store.read(*stream, &stream.subject(job, ">")).await?;
        (!store.is_queued(job).await).then_some((job, latest.revision))
    }
}
