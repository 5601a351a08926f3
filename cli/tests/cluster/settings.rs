//! The cluster does what its settings say, or says why not.

use crate::XVM;
use crate::advertisements::query;
use crate::support::{cluster, submit, with_hub, worker, write_program};
use std::time::Duration;
use xvm_testbed::{Testbed, free_port, wait_until};

const STREAMS: [&str; 5] = ["XVM_QUEUE", "XVM_JOBS", "XVM_WORK", "XVM_NODES", "XVM_HISTORY"];

const FORKS: &str = "<RANDOM to='m0-m9999'/><CALL name='child' id='N02' clone='m0-m9999'/>
    <TAKE key='k' to='x'/><SHOW register='x'/><QUIT/>
    <LABEL name='child'/><PUT key='k' from='#5'/>";

#[test]
fn a_second_worker_with_the_same_name_is_refused() {
    let (bed, [mut first]) = cluster();
    bed.run("worker --name N01").assert_fails(2, &["N01 is running already"]);
    write_program(&bed, "job.xml", "<CALL name='nothing' id='N01'/><SHOW text='fine'/>");
    bed.run("run job.xml").assert_shows("fine\n");
    first.restart();
    bed.run("run job.xml").assert_shows("fine\n");
}

#[test]
fn a_worker_that_took_the_name_of_a_silent_one_leaves_when_that_is_back() {
    let (bed, [mut first]) = cluster();
    first.stop();
    let mut second = worker(&bed, "N01");
    first.resume();
    second.finish().assert_fails(2, &["N01 is running already"]);
    assert!(first.is_running());
}

fn replicas(bed: &Testbed) -> Vec<usize> {
    with_hub(bed, async |link| {
        let mut counts = Vec::new();
        for name in STREAMS {
            let stream = link.jetstream.get_stream(name).await.unwrap();
            counts.push(stream.cached_info().config.num_replicas);
        }
        counts
    })
}

#[test]
fn replicas_apply_to_streams_that_exist() {
    let bed = Testbed::replicated(XVM);
    let three = bed.read("hub/cluster.toml");
    let one = three.replace("replicas = 3", "replicas = 1");
    bed.write_cluster_file(&one);
    write_program(&bed, "job.xml", "<SHOW text='kept'/>");
    let id = submit(&bed, "job.xml");
    assert_eq!(replicas(&bed), [1; 5]);

    bed.write_cluster_file(&three);
    bed.run("nodes --json").assert_shows("[]\n");
    assert_eq!(replicas(&bed), [3; 5]);
    bed.write_cluster_file(&one);
    bed.run("nodes").assert_fails(0, &["keeps 3 replicas"]);
    assert_eq!(replicas(&bed), [3; 5]);

    bed.write_cluster_file(&three);
    let _worker = worker(&bed, "N01");
    bed.run(&format!("attach {id}")).assert_shows("kept\n");
    bed.write_cluster_file(&one);
    let _lowers = worker(&bed, "N02");
    assert_eq!(replicas(&bed), [1; 5]);
}

/// How long advertisements last, and how long the queue waits for a coordinator.
fn times(bed: &Testbed) -> [Duration; 2] {
    with_hub(bed, async |link| {
        let nodes = link.jetstream.get_stream("XVM_NODES").await.unwrap();
        let queue = link.jetstream.get_stream("XVM_QUEUE").await.unwrap();
        [
            nodes.cached_info().config.max_age,
            queue.consumer_info("stewards").await.unwrap().config.ack_wait,
        ]
    })
}

#[test]
fn a_hubs_new_lease_reaches_running_workers_and_those_with_an_old_file() {
    let (mut bed, [mut running]) = cluster();
    let old = bed.read("hub/cluster.toml");
    let address = crate::hub::setting(&bed, "servers").replace("tls://", "");
    bed.servers.clear();
    let mut hub = bed.spawn(&format!("hub --dir hub --listen {address} --lease 3s"));
    hub.wait_for_stderr("hub ready");
    running.wait_for_stderr("the cluster's lease is now 3s");
    bed.write_cluster_file(&old);
    let stale = worker(&bed, "N02");
    assert!(stale.stderr().contains("lease is 3s, and not the 2s"));
    wait_until("the lease holds", || times(&bed) == [6, 3].map(Duration::from_secs));
}

#[test]
fn on_ones_own_server_a_worker_sets_the_lease() {
    let (bed, port) = (Testbed::empty(XVM), free_port());
    let _server = bed.start_nats_server(port, "jetstream { store_dir: data }");
    let mut workers = Vec::new();
    for seconds in [30, 1] {
        bed.write_cluster_file(&format!("servers = ['127.0.0.1:{port}']\nlease = '{seconds}s'"));
        workers.push(worker(&bed, &format!("N{seconds}")));
        wait_until("it holds", || times(&bed) == [2 * seconds, seconds].map(Duration::from_secs));
    }
    workers[0].wait_for_stderr("the cluster's lease is now 1s");
    workers[1].kill();
    wait_until("only the first is left", || {
        query(&bed, "nodes").as_array().unwrap().iter().map(|node| &node["Name"]).eq(["N30"])
    });
}

/// A server whose user has the permissions that the docs list, less any that contain `lacking`.
fn restricted(lacking: &str) -> Testbed {
    let docs = include_str!("../../../docs/hub.md");
    let permissions = docs.split_once("permissions {").unwrap().1.split_once("\n}").unwrap().0;
    let (mut bed, port) = (Testbed::empty(XVM), free_port());
    let user = format!(
        "user: me, password: pw, permissions {{ {} }}",
        permissions.replacen(lacking, "\"other\"", 1)
    );
    let config =
        format!("jetstream {{ store_dir: data }}, authorization {{ users: [{{ {user} }}] }}");
    bed.servers.push(bed.start_nats_server(port, &config));
    bed.write_cluster_file(&format!(
        "servers = ['127.0.0.1:{port}']\nuser = 'me'\npassword = 'pw'"
    ));
    write_program(&bed, "job.xml", FORKS);
    bed
}

#[test]
fn the_permissions_that_the_docs_list_are_enough() {
    let bed = restricted("nothing");
    let mut workers = ["N01", "N02"].map(|name| worker(&bed, name));
    bed.run("worker --name N01").assert_fails(2, &["running already"]);
    bed.run("run job.xml").assert_shows("5\n");
    let id = submit(&bed, "job.xml");
    for command in ["explain", "cancel", "remove"].map(|it| format!("{it} {id}")) {
        bed.run(&command).assert_fails(0, &[]);
    }
    for command in ["jobs", "nodes", "drain N01"] {
        bed.run(command).assert_fails(0, &[]);
    }
    workers[0].finish().assert_shows("");
    assert!(!bed.servers[0].stderr().contains("Violation"));
}

#[test]
fn a_permission_that_is_missing_is_named() {
    for (lacking, subject) in
        [("\"$JS.API.>\"", "$JS.API"), ("\"_INBOX.>\"", "_INBOX"), ("\"xvm.>\"", "xvm.")]
    {
        let bed = restricted(lacking);
        for command in ["run job.xml", "worker", "jobs"] {
            bed.run(command).assert_fails(2, &["does not permit", subject]);
        }
    }
    let bed = restricted("\"$JS.ACK.>\"");
    let mut worker = worker(&bed, "N01");
    submit(&bed, "job.xml");
    worker.finish().assert_fails(2, &["does not permit", "$JS.ACK"]);
}
