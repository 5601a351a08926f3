//! A small file system, which a test can really fill.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Dropping it takes the file system away.
pub struct SmallDisk(PathBuf);

impl SmallDisk {
    /// Mounts one at `folder`. That needs root on Linux; elsewhere it says so, and gives `None`.
    pub fn mount(folder: PathBuf, mebibytes: u32) -> Option<SmallDisk> {
        fs::create_dir_all(&folder).unwrap();
        let mut mount = Command::new("mount");
        mount.args(["-t", "tmpfs", "-o", &format!("size={mebibytes}m"), "tmpfs"]).arg(&folder);
        if mount.stderr(Stdio::null()).status().is_ok_and(|status| status.success()) {
            return Some(SmallDisk(folder));
        }
        // Unlike `eprintln!`, this is shown for a test that passes.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        _ = writeln!(std::io::stderr(), "NOT RUN: {test} needs the right to mount a tmpfs");
        None
    }

    /// As another program might: writes until the disk is full, and then gives back `left` bytes.
    pub fn fill(&self, left: u64) {
        let mut file = File::options().create(true).append(true).open(self.filler()).unwrap();
        while file.write_all(&[0; 1 << 16]).is_ok() {}
        file.set_len(file.metadata().unwrap().len().saturating_sub(left)).unwrap();
    }

    pub fn free(&self) {
        fs::remove_file(self.filler()).unwrap();
    }

    fn filler(&self) -> PathBuf {
        self.0.join("filler")
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // Lazily, since a server may still have files open there.
        _ = Command::new("umount").arg("-l").arg(&self.0).status();
    }
}
