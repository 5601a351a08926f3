//! The cluster file, credentials and TLS.

use crate::XVM;
use crate::hub::setting;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use xvm_testbed::{Testbed, free_port};

/// Connects with this text as the cluster file.
fn connect(bed: &Testbed, file: &str) -> xvm_testbed::Ran {
    bed.write_cluster_file(file);
    bed.run("nodes --json")
}

#[test]
fn a_hub_refuses_wrong_and_missing_credentials() {
    let bed = Testbed::hub(XVM);
    let (file, password) = (bed.read("hub/cluster.toml"), setting(&bed, "password"));
    let without =
        file.replace(&format!("password = \"{password}\""), "").replace("user = \"xvm\"", "");
    for wrong in [file.replace(&password, "guess"), without] {
        connect(&bed, &wrong).assert_fails(2, &["refused the credentials"]);
    }
    connect(&bed, &file).assert_shows("[]\n");
}

#[test]
fn a_client_does_not_trust_another_hub() {
    let (bed, other) = (Testbed::hub(XVM), Testbed::hub(XVM));
    let file = bed
        .read("hub/cluster.toml")
        .replace(&setting(&bed, "servers"), &setting(&other, "servers"));
    connect(&bed, &file).assert_fails(2, &["no TLS connection", "certificate"]);
}

#[test]
fn plaintext_goes_only_to_loopback_unless_it_is_allowed() {
    let (bed, port) = (Testbed::empty(XVM), free_port());
    let _server =
        bed.start_nats_server(port, "jetstream { store_dir: data }, authorization { token: t }");
    let file = |host| format!("servers = ['{host}:{port}']\ntoken = 't'\n");
    connect(&bed, &file("127.0.0.1")).assert_shows("[]\n");
    // The resolver reads `127.1` as loopback, but to xvm it is some host's name.
    connect(&bed, &file("127.1")).assert_fails(2, &["plaintext", "allow_plaintext = true"]);
    connect(&bed, &(file("127.1") + "allow_plaintext = true")).assert_shows("[]\n");
    connect(&bed, &file("tls://127.0.0.1")).assert_fails(2, &["no TLS connection"]);
}

#[test]
fn tls_files_are_found_beside_the_cluster_file() {
    let bed = Testbed::hub(XVM);
    let file = bed.read("hub/cluster.toml");
    let (settings, authority) = file.split_once("ca = ").unwrap();
    bed.write("hub/authority.pem", authority.replace('"', ""));
    connect(&bed, &format!("{settings}ca_file = 'authority.pem'")).assert_shows("[]\n");
}

#[test]
fn a_users_own_replicated_servers_serve() {
    Testbed::replicated(XVM).run("nodes --json").assert_shows("[]\n");
}

#[test]
fn an_absent_or_unfit_server_is_named() {
    let (bed, port) = (Testbed::empty(XVM), free_port());
    let mut server = bed.start_nats_server(port, "");
    let file = format!("servers = ['127.0.0.1:{port}']");
    connect(&bed, &file).assert_fails(2, &["no JetStream"]);
    server.kill();
    let mut server =
        bed.start_nats_server(port, "jetstream { store_dir: data }, max_payload: 64KB");
    connect(&bed, &file).assert_fails(2, &["`max_payload` is 65536"]);
    server.kill();
    connect(&bed, &file).assert_fails(2, &[&format!("cannot reach the hub at 127.0.0.1:{port}")]);
}

#[test]
fn mistakes_in_the_file_are_named() {
    let bed = Testbed::empty(XVM);
    bed.run("nodes").assert_fails(2, &["cannot read the cluster file"]);
    for (file, message) in [
        ("", "missing field `servers`"),
        ("servers = []", "`servers` is empty"),
        ("servers = ['ws://localhost']", "HOST:PORT"),
        ("servers = ['nats://me:pw@localhost']", "not inside an address"),
        ("servers = ['localhost']\npasword = 'x'", "line 2: unknown field `pasword`"),
        ("servers = ['localhost']\nuser = 'me'", "`user` and `password` go together"),
        ("servers = ['localhost']\nreplicas = 0", "`replicas` is from 1 to 5"),
        ("servers = ['localhost']\nlease = '1ms'", "`lease` is from 1s to 1h"),
        ("servers = ['localhost']\ndomain = 'a b'", "`domain`"),
        ("servers = ['localhost']\nca = 'none'", "no PEM certificate"),
    ] {
        connect(&bed, file).assert_fails(2, &[message]);
    }
}

#[test]
fn a_file_may_have_one_mebibyte() {
    let bed = Testbed::hub(XVM);
    let file = bed.read("hub/cluster.toml");
    let longest = file.clone() + &"#".repeat((1 << 20) - file.len());
    connect(&bed, &longest).assert_shows("[]\n");
    connect(&bed, &(longest + "#")).assert_fails(2, &["larger than 1 MiB"]);
}

#[test]
fn a_file_from_another_system_works_and_one_that_others_can_read_gets_a_warning() {
    let bed = Testbed::hub(XVM);
    let saved = format!("\u{feff}{}", bed.read("hub/cluster.toml").replace('\n', "\r\n"));
    assert_eq!(connect(&bed, &saved).stdout, "[]\n");
    assert!(!bed.run("nodes").stderr.contains("chmod"));
    fs::set_permissions(bed.cluster_file(), PermissionsExt::from_mode(0o640)).unwrap();
    bed.run("nodes").assert_fails(0, &["chmod 600"]);
}
