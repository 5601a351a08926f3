//! A hub's folder: one process at a time, and nothing in it readable by others.

use super::HubError;
use atomic_write_file::AtomicWriteFile;
use std::fs::{DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The subfolder that is the server's working directory, and holds all but the cluster file.
const SERVER: &str = "server";

/// How long a hub that was just killed may take to let go.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Folder {
    root: PathBuf,
    lock: File,
}

impl Folder {
    pub async fn lock(root: &Path) -> Result<Folder, HubError> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(root.join(SERVER)).map_err(about(root))?;
        let lock = File::create(root.join(SERVER).join("lock")).map_err(about(root))?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Folder { root: root.into(), lock }),
                Err(TryLockError::Error(error)) => return Err(about(root)(error)),
                Err(_) if started.elapsed() > LOCK_TIMEOUT => {
                    return Err(HubError::InUse(root.into()));
                }
                Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    }

    pub fn cluster_file(&self) -> PathBuf {
        self.root.join("cluster.toml")
    }

    pub fn server(&self) -> PathBuf {
        self.root.join(SERVER)
    }

    /// Another handle on the lock, which holds it as long as it is open.
    pub fn share_lock(&self) -> Result<File, HubError> {
        self.lock.try_clone().map_err(about(&self.root))
    }
}

/// Replaces a file whole, with one that only its owner can read.
pub fn write_private(path: &Path, content: &str) -> Result<(), HubError> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use {atomic_write_file::unix::OpenOptionsExt as _, std::os::unix::fs::OpenOptionsExt};
        options.preserve_mode(false).mode(0o600);
    }
    let mut file = options.open(path).map_err(about(path))?;
    file.write_all(content.as_bytes()).and_then(|()| file.commit()).map_err(about(path))
}

pub fn about(path: &Path) -> impl Fn(io::Error) -> HubError {
    move |source| HubError::File { path: path.into(), source }
}
