//! Site hubs.

use crate::XVM;
use crate::hub::setting;
use xvm_testbed::{Testbed, free_port};

#[test]
fn a_site_hub_waits_for_its_parent_and_may_have_sites_of_its_own() {
    let mut bed = Testbed::hub(XVM);
    bed.servers[0].kill();
    let mut site = bed.spawn("hub --dir site --listen 127.0.0.1:0 --parent hub/cluster.toml");
    site.wait_for_stderr("connection refused");
    assert!(!bed.path("site/cluster.toml").exists());
    bed.servers[0].restart();
    site.wait_for_stderr("hub ready");
    let _room = bed.start_hub("--dir room --parent site/cluster.toml");
    bed.run("nodes --json --cluster room/cluster.toml").assert_shows("[]\n");
}

#[test]
fn a_site_hub_needs_its_parents_credentials_and_certificate() {
    let (bed, other) = (Testbed::hub(XVM), Testbed::hub(XVM));
    let [file, others] = [&bed, &other].map(|bed| bed.read("hub/cluster.toml"));
    let authority = |file: &str| file.split_once("ca = ").unwrap().1.to_owned();
    for (parent, message) in [
        (file.replace(&setting(&bed, "password"), "guess"), "refused the credentials"),
        (file.replace(&authority(&file), &authority(&others)), "certificate does not fit"),
        (file.replace("leaf_port", "# leaf_port"), "needs `leaf_port`"),
    ] {
        bed.write_cluster_file(&parent);
        bed.run("hub --dir site --listen 127.0.0.1:0 --parent hub/cluster.toml")
            .assert_fails(2, &[message]);
    }
}

#[test]
fn a_users_own_server_can_be_the_parent() {
    let (bed, port, leaf) = (Testbed::empty(XVM), free_port(), free_port());
    let login = r#"authorization { user: me, password: "p@ss%41/:word" }"#;
    let config = format!(
        "jetstream {{ store_dir: data, domain: own }}, {login}
         leafnodes {{ listen: \"127.0.0.1:{leaf}\", {login} }}"
    );
    let _server = bed.start_nats_server(port, &config);
    bed.write_cluster_file(&format!(
        "servers = ['127.0.0.1:{port}']\nleaf_port = {leaf}\ndomain = 'own'
         user = 'me'\npassword = 'p@ss%41/:word'"
    ));
    let _site = bed.start_hub("--dir site --parent hub/cluster.toml");
    bed.run("nodes --json --cluster site/cluster.toml").assert_shows("[]\n");
}
