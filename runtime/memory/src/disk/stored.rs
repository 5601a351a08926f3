//! A disk as it is stored: its pages, and then its extents.

use super::{Disk, UNWATCHED};
use crate::Cells;
use crate::cache::PAGES;
use crate::dense::Extent;
use crate::state::{DecodeError, Decoder, Encoder, Stored, require};
use std::sync::atomic::Ordering::Relaxed;

/// Reserved cells come back empty: the task's open forks reserve them again.
impl Stored for Disk {
    fn encode(&self, to: &mut Encoder) {
        // Every page becomes shared and every extent frozen, so a cache must forget them all.
        self.watcher.store(UNWATCHED, Relaxed);
        to.plain(&self.pages.len());
        let mut next = 0;
        for (number, page) in self.pages.iter() {
            to.plain(&(number - next));
            to.page(page);
            next = number + 1;
        }
        let all = Cells::inclusive(0, u32::MAX);
        to.list(
            self.more.iter().flat_map(|more| more.extents.all_in(all)),
            |to, (cells, extent)| {
                to.plain(&cells.start());
                to.put(extent);
            },
        );
    }

    fn decode(from: &mut Decoder) -> Result<Disk, DecodeError> {
        let (mut disk, mut next) = (Disk::default(), 0_u32);
        for _ in 0..from.count()? {
            let number = next.saturating_add(from.plain()?);
            require((number as usize) < PAGES, "a page lies beyond the disk")?;
            disk.replace(number, Some(from.page()?));
            next = number + 1;
        }
        let mut free = 0;
        for _ in 0..if from.version() >= 2 { from.count()? } else { 0 } {
            let (start, extent): (u32, Extent) = (from.plain()?, from.get()?);
            let cells =
                Cells::new(start.into(), extent.len() as u64).filter(|it| it.start() >= free);
            let cells = cells.ok_or(DecodeError::Malformed("an extent is out of place"))?;
            disk.install(cells, extent);
            free = cells.end();
        }
        Ok(disk)
    }
}
