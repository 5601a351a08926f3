//! `PUT` and `TAKE`.

use super::Task;
use super::ranges::at_least_one;
use crate::{Event, Fault, Host, SegmentId, Takes, Values, budget};
use xvm_bytecode::{ErrorKind, Program, Put, SegmentName, Take};

/// Putting or taking a segment takes about as long as copying this many cells.
const WORK_PER_SEGMENT: usize = 256;

impl Task {
    /// Says whether the task may keep running.
    pub(super) fn put(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        put: &Put,
    ) -> Result<bool, Fault> {
        let id = self.segment_id(program, &put.name)?;
        let takes = match put.takes {
            Some(takes) => {
                Takes::Count(at_least_one(self.int(program, takes, "`takes`")?, "`takes`")?)
            }
            None => Takes::All,
        };
        let mut values = Values::new();
        self.read(program, &put.from, &mut values)?;
        budget::work(WORK_PER_SEGMENT)?;
        host.put(id.clone(), values, takes).ok_or_else(|| {
            let message = format!("segment {} has been put already", id.describe(program));
            Fault::new(ErrorKind::Segment, message)
        })
    }

    pub(super) fn take(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        take: &Take,
    ) -> Result<(), Event> {
        let id = self.segment_id(program, &take.name)?;
        let (to, count) = self.resolve_receiver(program, &take.to, take.count)?;
        // A fault that does not depend on the segment must not turn into a deadlock.
        to.iter().chain(&count).try_for_each(|&span| self.check_unreserved(span))?;
        budget::work(WORK_PER_SEGMENT)?;
        let values = host.take(id).ok_or(Event::Taking)?;
        Ok(self.receive(&to, count, &values)?)
    }

    #[inline(always)]
    fn segment_id(&self, program: &Program, name: &SegmentName) -> Result<SegmentId, Fault> {
        let mut id = SegmentId { key: name.key, at: Default::default() };
        for &part in &name.at {
            id.at.push(self.int(program, part, "each part of `at`")?);
        }
        Ok(id)
    }
}
