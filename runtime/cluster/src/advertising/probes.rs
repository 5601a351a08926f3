//! A folder of probes: notices files that come, change and go, and runs each in its turn.

use super::probe::{self, Reading};
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};
use xvm_classad::{Ad, Expr};

/// Looking works on every file system, where notifications do not.
const SCAN_INTERVAL: Duration = Duration::from_millis(200);
/// What all probes together may add to an advertisement.
const MAX_BYTES: usize = 128 << 10;

/// By file; `None` until its first run has ended.
type Readings = BTreeMap<PathBuf, Option<Reading>>;

pub struct Probes {
    readings: watch::Receiver<Readings>,
    /// Dropping it ends every probe.
    _watcher: JoinSet<()>,
    reported: Vec<String>,
    warn: fn(&str),
}

impl Probes {
    pub fn new(folder: Option<(PathBuf, Duration)>, warn: fn(&str)) -> Probes {
        let (sender, readings) = watch::channel(Readings::new());
        let mut watcher = JoinSet::new();
        if let Some((path, period)) = folder {
            let mut folder = Folder {
                path,
                period,
                readings: sender,
                known: BTreeMap::new(),
                runs: JoinSet::new(),
            };
            folder.scan();
            watcher.spawn(async move {
                loop {
                    tokio::time::sleep(SCAN_INTERVAL).await;
                    folder.scan();
                }
            });
        }
        Probes { readings, _watcher: watcher, reported: Vec::new(), warn }
    }

    /// Completes when each probe has been run.
    pub async fn first_round(&mut self) {
        _ = self.readings.wait_for(|readings| readings.values().all(Option::is_some)).await;
    }

    /// Completes when what the probes say has changed.
    pub async fn change(&mut self) {
        if self.readings.changed().await.is_err() {
            std::future::pending().await
        }
    }

    /// Adds the probes' attributes in order of file name, and tells of new problems.
    pub fn describe(&mut self, ad: &mut Ad) {
        let (mut room, mut problems) = (MAX_BYTES, Vec::new());
        for (path, reading) in self.readings.borrow_and_update().iter() {
            let Some(Reading { attributes, problem }) = reading.clone() else { continue };
            let problem = match room.checked_sub(attributes.to_string().len()) {
                Some(left) => {
                    room = left;
                    ad.extend(attributes);
                    problem
                }
                None => Some(format!(
                    "is left out: the probes print more than {MAX_BYTES} bytes in all"
                )),
            };
            problems.extend(problem.map(|problem| format!("probe {} {problem}", path.display())));
        }
        problems.iter().filter(|it| !self.reported.contains(it)).for_each(|it| (self.warn)(it));
        if !problems.is_empty() {
            let first = problems.iter().take(10).map(|problem| Expr::from(&**problem));
            ad.set("ProbeErrors", Expr::List(first.collect()));
        }
        self.reported = problems;
    }
}

struct Folder {
    path: PathBuf,
    period: Duration,
    readings: watch::Sender<Readings>,
    known: BTreeMap<PathBuf, (Version, AbortHandle)>,
    runs: JoinSet<()>,
}

impl Folder {
    fn scan(&mut self) {
        let listing = list(&self.path);
        let problem = listing.as_ref().err().map(|error| format!("cannot be listed: {error}"));
        let files = listing.unwrap_or_default();
        self.known.retain(|path, (version, run)| {
            let is_current = files.get(path) == Some(version);
            if !is_current {
                run.abort();
            }
            is_current
        });
        while self.runs.try_join_next().is_some() {}
        // A probe that changed keeps its last reading until it has been run.
        self.readings.send_if_modified(|readings| {
            let mut next = Readings::from_iter(
                files.keys().map(|path| (path.clone(), readings.get(path).cloned().flatten())),
            );
            if problem.is_some() {
                next.insert(
                    self.path.clone(),
                    Some(Reading { attributes: Ad::default(), problem }),
                );
            }
            std::mem::replace(readings, next) != *readings
        });
        for (path, version) in files {
            self.known.entry(path).or_insert_with_key(|path| {
                (version, self.runs.spawn(repeat(path.clone(), self.period, self.readings.clone())))
            });
        }
    }
}

async fn repeat(path: PathBuf, period: Duration, readings: watch::Sender<Readings>) {
    for run in 0u64.. {
        let reading = probe::run(&path).await;
        // A new file may have been run while it was still open for writing.
        let pause = if run == 0 && reading.problem.is_some() { SCAN_INTERVAL } else { period };
        readings.send_if_modified(|readings| {
            readings.get_mut(&path).is_some_and(|last| last.replace(reading) != *last)
        });
        tokio::time::sleep(pause).await;
    }
}

/// The files, but for hidden ones and editors' backups.
fn list(folder: &Path) -> io::Result<BTreeMap<PathBuf, Version>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().into_encoded_bytes();
        if !name.starts_with(b".")
            && !name.ends_with(b"~")
            && let Ok(metadata) = fs::metadata(entry.path())
            && metadata.is_file()
        {
            files.insert(entry.path(), Version::of(&metadata));
        }
    }
    Ok(files)
}

/// What differs once a file has been written, replaced or made executable.
#[derive(PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Version {
    fn of(metadata: &Metadata) -> Version {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Version {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}
