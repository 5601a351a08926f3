//! `PUT` and `TAKE` between nodes.

use crate::support::{cluster, locally, stats, stored, worker, write_program};
use xvm_cluster::protocol::Stream;
use xvm_testbed::wait_until;

#[test]
fn the_stencil_gives_the_local_bytes_with_one_worker_killed_and_one_drained() {
    let (bed, [mut first, mut second, _third]) = cluster();
    bed.write("stencil.xml", include_str!("../../../corpus/stencil.xml"));
    let job = "stencil.xml cells=30000 steps=160 every=10";
    let mut run = bed.spawn(&format!("run {job} --engine reference --stats stats.json"));
    run.wait_for_stdout("heat: 20 ");
    first.kill();
    run.wait_for_stdout("heat: 70 ");
    bed.run("drain N02").assert_shows("");
    assert_eq!(second.finish().status, Some(0));
    run.finish().assert_shows(&locally(&bed, job).stdout);
    assert_eq!(stats(&bed)["tasks"], 4);
}

#[test]
fn a_deadlock_across_nodes_is_reported_as_it_is_locally() {
    let (bed, _workers) = cluster::<3>();
    for last in ["<TAKE key='a' to='x'/>", "<FORK name='broken' id='N01'/><TAKE key='a' to='x'/>"] {
        let body = format!(
            "<MIGRATE id='N01'/><SHOW text='main'/><LOCALCALL name='both'/><QUIT/>
             <LABEL name='both'/><FORK name='first' id='N02'/>
             <FORK name='second' id='N03'/><JOIN/><RETURN/>
             <LABEL name='first'/><SHOW text='never joined'/>
             <TAKE key='b' at='#1' to='x'/><PUT key='a' from='x'/><QUIT/>
             <LABEL name='second'/>{last}<QUIT/>
             <LABEL name='broken'/><SHOW text='about to fail'/><FAIL message='broken'/>"
        );
        write_program(&bed, "job.xml", &body);
        let expected = locally(&bed, "job.xml");
        expected.assert_fails(1, &["never joined"]);
        assert_eq!(bed.run("run job.xml"), expected);
    }
}

#[test]
fn a_task_that_waits_for_a_slow_node_is_no_deadlock() {
    let (bed, _workers) = cluster::<2>();
    let body = "<FORK name='taker' id='N02'/><FORK name='putter' id='late'/><QUIT/>
        <LABEL name='taker'/><TAKE key='a' to='x'/><SHOW register='x'/><QUIT/>
        <LABEL name='putter'/><PUT key='a' from='#3'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml");
    run.wait_for_stderr("waiting for a node named `late`");
    let _late = worker(&bed, "late");
    run.finish().assert_shows("3\n");
}

#[test]
fn a_name_that_two_nodes_put_is_an_error() {
    let (bed, _workers) = cluster::<2>();
    let body = "<MIGRATE id='N01'/><CALL name='put' id='N02'/><CALL name='put' id='N02'/><QUIT/>
        <LABEL name='put'/><PUT key='a' at='#4' from='#3'/>";
    write_program(&bed, "job.xml", body);
    bed.run("run job.xml").assert_fails(1, &["error[segment]", "`a` at 4 has been put already"]);
}

#[test]
fn a_stream_is_freed_as_it_is_taken_and_fits_in_little_memory() {
    let (bed, _workers) = cluster::<2>();
    // 250 segments of 160 kB, of which at most one is on its way.
    let body = "<MIGRATE id='N01'/><MOVE target='i' source='#0'/><FORK name='producer' id='N02'/>
        <LABEL name='consume'/><TAKE key='data' at='i' to='m0-m20479'/><PUT key='more' at='i' from='i'/>
        <ADD first='i' second='#1'/><CMP first='i' second='#250'/><JLT to='consume'/>
        <JOIN/><SHOW from='m0, m20479'/><CALL name='nothing' id='end'/><QUIT/>
        <LABEL name='producer'/><RANDOM to='m0-m20479'/><PUT key='data' at='i' from='m0-m20479'/>
        <TAKE key='more' at='i' to='x'/>
        <ADD first='i' second='#1'/><CMP first='i' second='#250'/><JLT to='producer'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --max-memory 24M --checkpoint-every 1s");
    run.wait_for_stderr("waiting for a node named `end`");
    wait_until("the hub has freed the stream", || {
        let (records, bytes) = stored(&bed, Stream::Work);
        records < 100 && bytes < 1 << 20
    });
    let _end = worker(&bed, "end");
    run.finish().assert_shows(&locally(&bed, "job.xml").stdout);
}
