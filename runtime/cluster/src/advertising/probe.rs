//! One run of one probe.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;
use xvm_classad::Ad;
use xvm_cluster_core::matchmaking::attribute;

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// For each of standard output and standard error.
const MAX_BYTES: u64 = 16 << 10;
const QUOTED_CHARACTERS: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    pub attributes: Ad,
    /// Completes "the probe ...".
    pub problem: Option<String>,
}

/// A probe that fails defines nothing. One that succeeds keeps its good lines.
pub async fn run(path: &Path) -> Reading {
    let too_slow = |_| Err(format!("did not finish in {TIME_LIMIT:?}"));
    match tokio::time::timeout(TIME_LIMIT, output_of(path)).await.unwrap_or_else(too_slow) {
        Ok(output) => read_lines(&output),
        Err(problem) => Reading { attributes: Ad::default(), problem: Some(problem) },
    }
}

async fn output_of(path: &Path) -> Result<String, String> {
    let mut command = Command::new(path);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(target_os = "linux")]
    crate::orphan::die_with_parent(&mut command);
    let cannot_run = |error| format!("cannot be run: {error}");
    let mut child = command.spawn().map_err(cannot_run)?;
    let (stdout, stderr) =
        (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));
    #[cfg(unix)]
    let group = Group(child.id());
    let exit = async {
        // What it left running would keep the pipes open.
        #[cfg(unix)]
        let _ends_with_it = group;
        child.wait().await.map_err(cannot_run)
    };
    let (status, output, errors) =
        tokio::try_join!(exit, read_capped(stdout), read_capped(stderr))?;
    match errors.trim().lines().last() {
        _ if status.success() => Ok(output),
        Some(line) => Err(format!("ended with {status}, after {:?}", shortened(line))),
        None => Err(format!("ended with {status}")),
    }
}

async fn read_capped(pipe: impl AsyncRead + Unpin) -> Result<String, String> {
    let mut bytes = Vec::new();
    match pipe.take(MAX_BYTES + 1).read_to_end(&mut bytes).await {
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(format!("printed more than {MAX_BYTES} bytes"))
        }
        Ok(_) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => Err(format!("cannot be read: {error}")),
    }
}

fn read_lines(output: &str) -> Reading {
    let mut reading = Reading::default();
    let lines = output.trim_start_matches('\u{feff}').lines().map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match attribute::parse_declared(line) {
            Ok((name, expr)) => reading.attributes.set(name, expr),
            Err(why) => {
                let problem =
                    || format!("printed {:?}: {}", shortened(line), shortened(&why).escape_debug());
                reading.problem.get_or_insert_with(problem);
            }
        }
    }
    reading
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(QUOTED_CHARACTERS)]
}

/// The processes that a probe started. Dropping it kills them.
#[cfg(unix)]
struct Group(Option<u32>);

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(leader) = self.0.and_then(|id| Pid::from_raw(id.cast_signed())) {
            // It fails when none is left.
            _ = kill_process_group(leader, Signal::KILL);
        }
    }
}
