//! Site hubs.

use crate::XVM;
use crate::hub::setting;
use crate::relay::Relay;
use crate::support::{locally, with_hub, write_program};
use std::sync::atomic::Ordering::Relaxed;
use xvm_cluster::protocol::{JobId, Key, Stream};
use xvm_cluster::{Store, Sweeper};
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

/// The main task draws a million doubles on `top`, and three nodes each add them all up.
const SUM_EVERYWHERE: &str = r##"<XMLVM><REGISTERS names="i x sum data"/><START/>
    <MIGRATE id="top"/><RANDOM to="m10-m1000009"/>
    <FORK id="S1" name="add" clone="m10-m1000009" to="m1"/>
    <FORK id="S2" name="add" clone="m10-m1000009" to="m2"/>
    <FORK id="S3" name="add" clone="m10-m1000009" to="m3"/>
    <JOIN/><SHOW from="m1-m3"/><QUIT/>
    <LABEL name="add"/><FILL to="sum" value="#0.0"/><MOVE target="i" source="#0"/><MOVE target="data" source="#m10"/>
    <LABEL name="next"/><LOAD register="x" pointer="data" offset="i"/><ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/><CMP first="i" second="#1000000"/><JLT to="next"/>
    <RETURN from="sum"/></XMLVM>"##;

#[test]
fn a_page_that_all_of_a_sites_workers_need_crosses_the_uplink_once() {
    let bed = Testbed::hub(XVM);
    let file = bed.read("hub/cluster.toml");
    let leaf_port = file.lines().find_map(|line| line.strip_prefix("leaf_port = ")).unwrap();
    let uplink = Relay::to(leaf_port.parse().unwrap(), f64::INFINITY);
    bed.write("far.toml", file.replace(&format!("= {leaf_port}"), &format!("= {}", uplink.port)));
    let _site = bed.start_hub("--dir north --parent far.toml");
    let _top = bed.worker("top", "--threads 1");
    let _workers =
        ["S1", "S2", "S3"].map(|name| bed.worker(name, "--threads 1 --cluster north/cluster.toml"));
    assert!(bed.run("nodes").stdout.contains("site north"));

    bed.write("prog.xml", SUM_EVERYWHERE);
    let local = locally(&bed, "prog.xml");
    bed.run("run prog.xml").assert_shows(&local.stdout);
    let copies = uplink.bytes_down.load(Relaxed) as f64 / 8e6;
    assert!((0.8..1.2).contains(&copies), "the array came down {copies} times");
}

#[test]
fn a_job_from_a_site_outlives_both_hubs() {
    let mut bed = Testbed::hub(XVM);
    let mut site = bed.start_hub("--dir north --parent hub/cluster.toml");
    let _near = bed.worker("near", "--threads 1 --cluster north/cluster.toml");
    bed.write(
        "prog.xml",
        r#"<XMLVM><START/><SHOW text="before"/><MIGRATE id="late"/><SHOW text="after"/><QUIT/></XMLVM>"#,
    );
    let mut run = bed.spawn("run prog.xml --cluster north/cluster.toml");
    run.wait_for_stdout("before");
    bed.servers[0].restart();
    site.restart();
    let _late = bed.worker("late", "--threads 1");
    run.finish().assert_shows("before\nafter\n");
}

/// A reply that is larger than a message makes newer servers close the link.
#[test]
fn a_long_history_and_a_sweep_of_many_records_fit_through_the_uplink() {
    let mut bed = Testbed::empty(XVM);
    bed.servers.push(bed.start_hub("--dir top --lease 1h --sync-every 1h"));
    bed.write_cluster_file(&bed.read("top/cluster.toml"));
    let service = r#"{"organization":"lab","served":{},"finished":1.0,"lost":1.0,"seen":0}"#;
    let nodes = Vec::from_iter((0..12_000).map(|number| format!(r#""N{number:02}":{service}"#)));
    let history = format!(
        r#"{{"format":1,"history":{{"nodes":{{{}}},"jobs":[],"job_count":0}}}}"#,
        nodes.join(",")
    );
    assert!(history.len() > 900 << 10);
    let part = |number| Key::Program(number).subject(JobId::new(7));
    with_hub(&bed, async |link| {
        link.jetstream.publish("xvm.history", history.into()).await.unwrap().await.unwrap();
        for number in 0..40_000 {
            link.jetstream.publish(part(number), "".into()).await.unwrap().await.unwrap();
        }
    });

    let site = bed.start_hub("--dir north --parent top/cluster.toml");
    bed.write_cluster_file(&bed.read("north/cluster.toml"));
    let _worker = bed.worker("N01", "--threads 1");
    assert_eq!(crate::advertisements::query(&bed, "nodes")[0]["Reliability"], 0.5);
    write_program(&bed, "job.xml", "<SHOW text='fine'/>");
    bed.run("run job.xml").assert_shows("fine\n");
    with_hub(&bed, async |link| {
        let store = Store::open(link, |_| ()).await.unwrap();
        let mut sweeper = Sweeper::new(store.clone());
        for _ in 0..3 {
            sweeper.sweep().await;
        }
        assert!(store.read(Stream::Work, &part(0)).await.is_none());
    });
    assert!(!site.stderr().to_lowercase().contains("payload"), "{}", site.stderr());
}
