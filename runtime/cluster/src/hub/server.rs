//! The nats-server process.

use super::HubError;
use super::config::SERVER_CONFIG;
use super::folder::Folder;
use crate::server_version;
use std::process::Stdio;
use tokio::io::{AsyncBufReadExt, BufReader, Split};
use tokio::process::{Child, ChildStderr, Command};

const PROGRAM: &str = "nats-server";

pub struct Server {
    child: Child,
    log: Split<BufReader<ChildStderr>>,
    warn: fn(&str),
}

impl Server {
    /// Returns once the server is ready for clients.
    pub async fn start(folder: &Folder, warn: fn(&str)) -> Result<Server, HubError> {
        let mut command = Command::new(PROGRAM);
        command.args(["--config", SERVER_CONFIG]).current_dir(folder.server());
        // As its standard input, the lock is held for exactly as long as the server lives.
        command.stdin(folder.share_lock()?).stderr(Stdio::piped()).kill_on_drop(true);
        #[cfg(target_os = "linux")]
        crate::orphan::die_with_parent(&mut command);
        let mut child = command.spawn().map_err(HubError::NoServer)?;
        let log = BufReader::new(child.stderr.take().expect("piped")).split(b'\n');
        let mut server = Server { child, log, warn };
        while let Some(line) = server.next_line().await {
            if line.ends_with("Server is ready") {
                return Ok(server);
            }
        }
        Err(server.failure().await)
    }

    /// Completes when there is no point in trying to reach the parent again.
    pub async fn rejection_by_parent(&mut self) -> HubError {
        while let Some(line) = self.next_line().await {
            if line.contains("Leafnode Error 'Authorization Violation'") {
                return HubError::RefusedByParent;
            } else if line.contains("TLS leafnode handshake error") && line.contains("x509") {
                return HubError::UntrustedParent;
            }
        }
        self.failure().await
    }

    /// Completes when the server has failed to write for lack of room, or with an error when it has ended.
    pub async fn full_disk(&mut self) -> Result<(), HubError> {
        while let Some(line) = self.next_line().await {
            if line.contains("no space left on device") || line.contains("disk quota exceeded") {
                return Ok(());
            }
        }
        Err(self.failure().await)
    }

    pub async fn kill(&mut self) {
        // It fails only for a server that has ended already.
        _ = self.child.kill().await;
    }

    /// Completes when the server has ended.
    pub async fn failure(&mut self) -> HubError {
        while self.next_line().await.is_some() {}
        let status = self.child.wait().await;
        HubError::Stopped(
            status.map_or_else(|error| error.to_string(), |status| status.to_string()),
        )
    }

    pub async fn stop(&mut self) {
        #[cfg(unix)]
        if let Some(pid) = self.child.id().and_then(|id| rustix::process::Pid::from_raw(id as i32))
            && rustix::process::kill_process(pid, rustix::process::Signal::INT).is_ok()
        {
            self.failure().await;
        }
        self.kill().await;
    }

    /// The next line of the log, after passing it on if it tells of trouble.
    async fn next_line(&mut self) -> Option<String> {
        let line = String::from_utf8_lossy(&self.log.next_segment().await.ok()??).into_owned();
        // The password is random and in a private file; hashing it would only slow each connection.
        if !line.contains("[INF]") && !line.contains("Plaintext passwords detected") {
            (self.warn)(&format!("{PROGRAM}: {line}"));
        }
        Some(line)
    }
}

pub async fn check_version() -> Result<(), HubError> {
    let output =
        Command::new(PROGRAM).arg("--version").output().await.map_err(HubError::NoServer)?;
    let said = String::from_utf8_lossy(&output.stdout);
    match said.trim().strip_prefix("nats-server: v") {
        Some(version) if server_version::is_supported(version) => Ok(()),
        _ => Err(HubError::OldServer(said.trim().into())),
    }
}
