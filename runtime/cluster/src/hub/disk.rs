//! The hub's disk. A server that meets a full one can lose any job, so the hub acts well before.

use super::HubError;
use super::folder::about;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use xvm_jobs::describe_bytes;

const MIB: u64 = 1 << 20;

/// A disk on which the free room has not fallen for this long is no longer being filled.
const STEADY: Duration = Duration::from_millis(500);

pub struct Disk {
    folder: PathBuf,
    pub total: u64,
    /// Enough for the server to rewrite one of its files. The other limits are multiples of it.
    margin: u64,
}

/// How much is free.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Room {
    /// Not even enough to remove records.
    None,
    /// Too little to store records.
    Critical,
    /// Enough for a server that stores records to go on, but not for one to start.
    Scarce,
    Low,
    Ample,
}

impl Disk {
    pub fn of(folder: PathBuf) -> Result<Disk, HubError> {
        let total = fs4::total_space(&folder).map_err(about(&folder))?;
        Ok(Disk { folder, total, margin: (total / 24).clamp(MIB, 8 * MIB) })
    }

    pub fn free(&self) -> u64 {
        fs4::available_space(&self.folder).unwrap_or(0)
    }

    pub fn room(&self) -> Room {
        let low = (self.total / 6).clamp(4 * self.margin, 128 * MIB);
        match self.free() {
            free if free < self.margin / 2 => Room::None,
            free if free < self.margin => Room::Critical,
            free if free < 2 * self.margin => Room::Scarce,
            free if free < low => Room::Low,
            _ => Room::Ample,
        }
    }

    /// Whether a start failed because the disk was full. The server does not always say so.
    pub fn is_cause_of(&self, error: &HubError) -> bool {
        matches!(error, HubError::File { .. } | HubError::Stopped(_)) && self.room() == Room::None
    }

    /// Sets some room aside, which lets jobs be removed after something else has filled the disk.
    /// False if too little would be left.
    pub fn take_reserve(&self) -> bool {
        let held = self.reserve().metadata().map_or(0, |file| file.len());
        let is_affordable = self.free() + held >= 4 * self.margin;
        if is_affordable {
            // On a file system that cannot set room aside, the hub does without.
            _ = File::options()
                .append(true)
                .create(true)
                .open(self.reserve())
                .and_then(|file| fs4::FileExt::allocate(&file, 2 * self.margin));
        }
        is_affordable
    }

    /// Waits first, so that whatever is filling the disk does not get the reserve too.
    pub async fn release_reserve(&self) {
        let mut before = u64::MAX;
        while self.reserve().exists() && self.free() < std::mem::replace(&mut before, self.free()) {
            tokio::time::sleep(STEADY).await;
        }
        _ = std::fs::remove_file(self.reserve());
    }

    pub async fn wait_for_any_room(&self, warn: fn(&str)) {
        if self.room() == Room::None {
            let (folder, needed) = (self.folder.display(), describe_bytes(self.margin));
            warn(&format!(
                "the disk of {folder} has no room; the hub waits until {needed} are free"
            ));
            while self.room() <= Room::Critical {
                tokio::time::sleep(STEADY).await;
            }
        }
    }

    fn reserve(&self) -> PathBuf {
        self.folder.join("reserve")
    }
}
