//! Real hubs, servers and workers on loopback, for tests and benchmarks.
#![forbid(unsafe_code)]
#![cfg(unix)]

mod disk;
mod process;

pub use disk::SmallDisk;
#[cfg(target_os = "linux")]
pub use process::resident_kibibytes;
pub use process::{Process, Ran};

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A temporary folder with a cluster in it. Dropping it kills the servers.
pub struct Testbed {
    pub servers: Vec<Process>,
    xvm: PathBuf,
    folder: TempDir,
}

const CLUSTER_FILE: &str = "hub/cluster.toml";

impl Testbed {
    /// A folder with no server yet. `xvm` is the command under test.
    pub fn empty(xvm: impl Into<PathBuf>) -> Testbed {
        Testbed { servers: Vec::new(), xvm: xvm.into(), folder: TempDir::new().unwrap() }
    }

    /// One `xvm hub`, which keeps its port when it is restarted.
    pub fn hub(xvm: impl Into<PathBuf>) -> Testbed {
        let mut bed = Testbed::empty(xvm);
        bed.servers.push(bed.start_hub("--dir hub --lease 2s"));
        bed
    }

    /// Three servers of a user's own NATS cluster, with three replicas of everything.
    pub fn replicated(xvm: impl Into<PathBuf>) -> Testbed {
        let mut bed = Testbed::empty(xvm);
        let ports = [(); 3].map(|()| (free_port(), free_port()));
        let routes = ports.map(|(_, route)| format!("nats://127.0.0.1:{route}"));
        for (index, (client, route)) in ports.into_iter().enumerate() {
            let config = format!(
                "server_name: s{index}, jetstream {{ store_dir: s{index} }}
                 authorization {{ user: tester, password: secret, timeout: 10 }}
                 cluster {{ name: test, listen: \"127.0.0.1:{route}\", routes: {routes:?} }}"
            );
            bed.servers.push(bed.start_nats_server(client, &config));
        }
        let servers = ports.map(|(client, _)| format!("nats://127.0.0.1:{client}"));
        bed.write_cluster_file(&format!(
            "servers = {servers:?}\nreplicas = 3\nlease = '2s'\nuser = 'tester'\npassword = 'secret'"
        ));
        let knows_leader = |server: &Process| server.stderr().contains("metadata leader");
        wait_until("the servers have a leader", || bed.servers.iter().any(knows_leader));
        // A server that missed the first election can stay outside until it starts again.
        let mut since = Instant::now();
        wait_until("every server knows the leader", || {
            if since.elapsed() > Duration::from_secs(10) {
                let outside = bed.servers.iter_mut().filter(|server| !knows_leader(server));
                outside.for_each(Process::restart);
                since = Instant::now();
            }
            bed.servers.iter().all(knows_leader)
        });
        bed
    }

    /// Starts `xvm hub` on a free port, and waits until it is ready.
    pub fn start_hub(&self, arguments: &str) -> Process {
        let arguments = format!("hub --listen 127.0.0.1:{} {arguments}", free_port());
        Process::start_until(self.xvm(&arguments), "hub ready")
    }

    /// Starts a plain nats-server with this configuration, and waits until it is ready.
    pub fn start_nats_server(&self, port: u16, config: &str) -> Process {
        let name = format!("{port}.conf");
        self.write(&name, format!("listen: \"127.0.0.1:{port}\"\n{config}\n"));
        let mut command = Command::new(nats_folder().join("nats-server"));
        command.args(["--config", &name]).current_dir(&self.folder);
        Process::start_until(command, "Server is ready")
    }

    /// Starts a worker, and waits until it is ready.
    pub fn worker(&self, name: &str, arguments: &str) -> Process {
        Process::start_until(self.xvm(&format!("worker --name {name} {arguments}")), "ready")
    }

    /// `xvm` with these arguments, separated by spaces, in the folder and with `XVM_CLUSTER` set.
    pub fn xvm(&self, arguments: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = [nats_folder().into()].into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(&self.xvm);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.env("XVM_CLUSTER", self.cluster_file());
        command
    }

    /// As [`Testbed::xvm`], but with no cluster.
    pub fn local(&self, arguments: &str) -> Command {
        let mut command = self.xvm(arguments);
        command.env_remove("XVM_CLUSTER");
        command
    }

    pub fn spawn(&self, arguments: &str) -> Process {
        Process::start(self.xvm(arguments))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Ran {
        self.spawn(arguments).finish()
    }

    pub fn cluster_file(&self) -> PathBuf {
        self.path(CLUSTER_FILE)
    }

    pub fn write_cluster_file(&self, text: &str) {
        self.write(CLUSTER_FILE, text);
        fs::set_permissions(self.cluster_file(), PermissionsExt::from_mode(0o600)).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes an executable shell script, which appears whole.
    pub fn write_script(&self, name: &str, body: &str) {
        self.write("script.new", format!("#!/bin/sh\n{body}\n"));
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // A file that this process wrote could still be open in another test's child, which would
        // make it too busy to execute.
        let copy = r#"cp script.new script.copy && chmod 755 script.copy && mv script.copy "$0""#;
        let status = Command::new("sh").args(["-c", copy, name]).current_dir(&self.folder).status();
        assert!(status.unwrap().success());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Waits for a condition, and panics if it takes longer than a loaded machine could need.
#[track_caller]
pub fn wait_until(what: &str, condition: impl FnMut() -> bool) {
    assert!(comes_true(condition), "gave up waiting until {what}");
}

/// Waits as [`wait_until`] does, and says whether the condition came true.
pub fn comes_true(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        let waited = started.elapsed();
        if waited > Duration::from_secs(120) {
            return false;
        }
        std::thread::sleep(
            (waited / 20).clamp(Duration::from_millis(2), Duration::from_millis(100)),
        );
    }
    true
}

/// Where nats-server is. If the system has none, or `XVM_NATS` names a Debian release to take it from,
/// one is fetched and kept beside the test's binary.
fn nats_folder() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let cache = std::env::current_exe().unwrap().with_file_name("nats-server");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/nats-server.sh");
        let output = Command::new(script).arg(cache).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    })
}
