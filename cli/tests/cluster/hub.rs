//! `xvm hub`: its folder, its secrets and its server.

use crate::XVM;
use serde_json::Value;
use std::fs;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use xvm_testbed::{Process, Testbed, wait_until};

/// The value of a key in the hub's cluster file, up to the end of its first string.
pub fn setting(bed: &Testbed, key: &str) -> String {
    let file = bed.read("hub/cluster.toml");
    let line = file.lines().find(|line| line.starts_with(&format!("{key} = "))).unwrap();
    line.split('"').nth(1).unwrap().into()
}

fn is_listening(bed: &Testbed) -> bool {
    TcpStream::connect(setting(bed, "servers").strip_prefix("tls://").unwrap()).is_ok()
}

#[test]
fn only_the_owner_can_read_the_hubs_files() {
    let mut bed = Testbed::hub(XVM);
    fs::set_permissions(bed.cluster_file(), PermissionsExt::from_mode(0o644)).unwrap();
    bed.servers[0].restart();
    for name in ["hub", "hub/cluster.toml", "hub/server", "hub/server/nats.conf"] {
        let mode = fs::metadata(bed.path(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn each_hub_has_its_own_credentials_and_keeps_them() {
    let (mut bed, other) = (Testbed::hub(XVM), Testbed::hub(XVM));
    assert_ne!(setting(&bed, "password"), setting(&other, "password"));
    let before = bed.read("hub/cluster.toml");
    bed.servers[0].restart();
    assert_eq!(bed.read("hub/cluster.toml"), before);
}

#[test]
fn the_server_syncs_each_record_unless_it_is_given_an_interval() {
    for (option, interval) in [("", "always"), ("--sync-every 2m", "120000ms")] {
        let bed = Testbed::empty(XVM);
        let _hub = bed.start_hub(&format!("--dir hub {option}"));
        let config: Value = serde_json::from_str(&bed.read("hub/server/nats.conf")).unwrap();
        assert_eq!(config["jetstream"]["sync_interval"], interval);
    }
}

#[test]
fn the_server_ends_with_the_hub() {
    let mut bed = Testbed::hub(XVM);
    assert!(is_listening(&bed));
    bed.servers[0].terminate();
    bed.servers[0].finish().assert_shows("");
    assert!(!is_listening(&bed));
    if cfg!(target_os = "linux") {
        bed.servers[0].restart();
        bed.servers[0].kill();
        wait_until("the server is gone", || !is_listening(&bed));
    }
}

#[test]
fn a_folder_or_a_port_in_use_is_refused() {
    let bed = Testbed::hub(XVM);
    bed.run("hub --dir hub --listen 127.0.0.1:0").assert_fails(2, &["another hub is using hub"]);
    let address = setting(&bed, "servers").replace("tls://", "");
    let second = bed.run(&format!("hub --dir other --listen {address}"));
    second.assert_fails(2, &["cannot listen on", &address]);
    assert!(!bed.path("other/cluster.toml").exists());
}

#[test]
fn a_cluster_file_from_elsewhere_is_not_replaced() {
    let bed = Testbed::empty(XVM);
    bed.write_cluster_file("servers = ['localhost']");
    bed.run("hub --dir hub --listen 127.0.0.1:0").assert_fails(2, &["will not replace it"]);
    assert_eq!(bed.read("hub/cluster.toml"), "servers = ['localhost']");
}

#[test]
fn a_folder_may_have_any_name() {
    let bed = Testbed::empty(XVM);
    let name = "a \"b\" $HOME {é}\\\n#";
    let mut command = bed.xvm("hub --listen 127.0.0.1:0 --dir");
    command.arg(name);
    let _hub = Process::start_until(command, "hub ready");
    assert!(bed.path(name).join("cluster.toml").exists());
}

#[test]
fn a_missing_or_old_server_gets_advice() {
    let bed = Testbed::empty(XVM);
    let start = || {
        let mut command = bed.xvm("hub --dir hub --listen 127.0.0.1:0");
        command.env("PATH", bed.path("bin"));
        Process::start(command).finish()
    };
    start().assert_fails(2, &["cannot run nats-server", "2.10.27", "apt install nats-server"]);
    bed.write_script("bin/nats-server", "echo 'nats-server: v2.9.10'");
    start().assert_fails(2, &["too old", "2.9.10", "2.10.27", "apt install nats-server"]);
}

#[test]
fn the_password_reaches_no_log_and_no_process_list() {
    let bed = Testbed::hub(XVM);
    let mut site = bed.start_hub("--dir site --parent hub/cluster.toml");
    let password = setting(&bed, "password");
    bed.write(
        "wrong.toml",
        bed.read("hub/cluster.toml").replace(&password, &format!("{password}0")),
    );
    let refused = bed.run("nodes --cluster wrong.toml");
    bed.write("broken.toml", format!("servers = ['localhost']\npassword = {password}\n"));
    let broken = bed.run("nodes --cluster broken.toml");
    broken.assert_fails(2, &["broken.toml", "line 2"]);
    let mut texts = vec![refused.stderr, broken.stderr];
    #[cfg(target_os = "linux")]
    for hub in [bed.servers[0].id(), site.id()] {
        let server = fs::read_to_string(format!("/proc/{hub}/task/{hub}/children")).unwrap();
        for id in [&hub.to_string(), server.trim()] {
            let read = |part| fs::read(format!("/proc/{id}/{part}")).unwrap();
            texts.extend(
                ["cmdline", "environ"].map(|part| String::from_utf8_lossy(&read(part)).into()),
            );
        }
    }
    site.terminate();
    texts.extend([site.finish().stderr, bed.servers[0].stderr()]);
    assert!(texts.iter().all(|text| !text.contains(&password)));
}
