//! How much of a job's data travels.

use crate::XVM;
use crate::hub::setting;
use crate::relay::Relay;
use crate::support::{locally, stats, with_hub};
use std::ops::RangeBounds;
use std::sync::atomic::Ordering::Relaxed;
use xvm_testbed::{Process, Testbed, wait_until};

const CELLS: u64 = 10_000_000;

/// The main task makes `n` random numbers on N01. Twenty tasks, on N01 and N02 in turn, clone them all
/// and add up `count` of them.
const READERS: &str = r##"<XMLVM><REGISTERS names="n first count cells at i x sum"/><START/>
<INPUT name="n" type="int" to="n"/>
<INPUT name="first" type="int" to="first" default="0"/>
<INPUT name="count" type="int" to="count"/>
<MIGRATE id="N01"/>
<MOVE target="cells" source="#m1024"/><RANDOM to="cells[n]"/><MOVE target="at" source="#m0"/>
<LABEL name="fork"/>
  <FORK name="add" id="N01" clone="cells[n]" to="at[#1]"/><ADD first="at" second="#1"/>
  <FORK name="add" id="N02" clone="cells[n]" to="at[#1]"/><ADD first="at" second="#1"/>
  <CMP first="at" second="#m20"/><JLT to="fork"/>
<JOIN/><RETURN from="m0-m19"/>
<LABEL name="add"/>
  <MOVE target="i" source="#0"/><MOVE target="sum" source="#0.0"/><ADD first="cells" second="first"/>
  <LABEL name="next"/>
    <LOAD register="x" pointer="cells" offset="i"/><ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/><CMP first="i" second="count"/><JLT to="next"/>
  <RETURN from="sum"/>
</XMLVM>"##;

struct Cluster {
    _workers: Vec<Process>,
    bed: Testbed,
}

/// As parts of an array's size, at 8 bytes a cell.
#[derive(Debug)]
struct Traffic {
    sent: f64,
    fetched: f64,
}

impl Cluster {
    fn new(workers: usize, options: &str, program: &str) -> Cluster {
        let bed = Testbed::hub(XVM);
        bed.write("prog.xml", program);
        let start = |number| bed.worker(&format!("N{number:02}"), options);
        Cluster { _workers: (1..=workers).map(start).collect(), bed }
    }

    /// Runs a job whose array has `n` cells. Its output must be that of a local run.
    #[track_caller]
    fn run(&self, n: u64, arguments: &str, options: &str) -> Traffic {
        let job = format!("prog.xml n={n} {arguments}");
        let ran = self.bed.run(&format!("run {job} {options} --stats stats.json"));
        let expected = locally(&self.bed, &job).stdout;
        assert_eq!((ran.status, ran.stdout), (Some(0), expected), "{}", ran.stderr);
        let stats = stats(&self.bed);
        let part = |field: &str| stats[field].as_f64().unwrap() / (8 * n) as f64;
        Traffic { sent: part("bytes_sent"), fetched: part("bytes_fetched") }
    }
}

impl Traffic {
    #[track_caller]
    fn assert(&self, sent: impl RangeBounds<f64>, fetched: impl RangeBounds<f64>) {
        println!("{self:?}");
        assert!(sent.contains(&self.sent) && fetched.contains(&self.fetched), "{self:?}");
    }
}

#[test]
fn an_array_that_twenty_tasks_clone_is_sent_once_and_fetched_as_far_as_it_is_read() {
    let cluster = Cluster::new(2, "--threads 2", READERS);
    let (all, a_hundredth) = (format!("count={CELLS}"), format!("count={}", CELLS / 100));
    cluster.run(CELLS, &format!("first=4567890 {a_hundredth}"), "").assert(1.0..1.2, 0.01..0.05);
    cluster.run(CELLS, &format!("{all} --seed 1"), "").assert(1.0..1.2, 1.0..1.1);
    // The cache serves the next job too.
    cluster.run(CELLS, &format!("{all} --seed 1"), "").assert(1.0..1.2, ..0.02);
}

#[test]
fn a_cache_that_is_smaller_than_the_array_keeps_no_more_than_it_may() {
    let cluster = Cluster::new(2, "--threads 1 --cache-size 16M", READERS);
    for _ in 0..2 {
        cluster.run(CELLS / 2, &format!("count={}", CELLS / 2), "").assert(1.0..1.2, 0.5..);
    }
}

#[test]
fn nothing_crosses_a_slow_link_twice() {
    let mut bed = Testbed::empty(XVM);
    bed.servers.push(bed.start_hub("--dir hub --lease 10s"));
    let address = setting(&bed, "servers");
    let link = Relay::to(address.rsplit(':').next().unwrap().parse().unwrap(), 1e6);
    let far = bed.read("hub/cluster.toml").replace(&address, &format!("127.0.0.1:{}", link.port));
    bed.write("far.toml", far);
    bed.write("prog.xml", READERS);
    let workers = ["N01", "N02"].map(|name| bed.worker(name, "--threads 1 --cluster far.toml"));
    let (cluster, cells) = (Cluster { _workers: workers.into(), bed }, CELLS * 3 / 40);
    cluster.run(cells, &format!("count={cells}"), "").assert(1.0..1.2, 1.0..1.1);
    let copies = link.bytes_down.load(Relaxed) as f64 / (8 * cells) as f64;
    assert!(copies < 1.2, "the array came down {copies} times");
}

#[test]
fn pages_that_are_passed_on_or_returned_untouched_are_neither_fetched_nor_sent_again() {
    let program = r##"<XMLVM><REGISTERS names="n cells"/><START/>
    <INPUT name="n" type="int" to="n"/><MIGRATE id="N01"/>
    <MOVE target="cells" source="#m0"/><RANDOM to="cells[n]"/>
    <CALL name="pass" id="N02" clone="cells[n]" to="cells[n]"/><RETURN from="m7-m8, m1000000"/>
    <LABEL name="pass"/><CALL name="change" id="N03" clone="cells[n]" to="cells[n]"/>
    <MIGRATE id="N03"/><RETURN from="cells[n]"/>
    <LABEL name="change"/><STORE to="8" from="#8"/><RETURN from="cells[n]"/></XMLVM>"##;
    Cluster::new(3, "--threads 1", program).run(CELLS / 4, "", "").assert(1.0..1.1, ..0.08);
}

#[test]
fn compress_says_what_is_compressed() {
    let ints = READERS.replace("<RANDOM ", "<RANDOM type='int' mul='60000' ");
    let cluster = Cluster::new(2, "--threads 1", &ints);
    let run = |seed: u64, options| {
        cluster.run(CELLS / 10, &format!("count={} --seed {seed}", CELLS / 10), options)
    };
    run(1, "").assert(0.25..0.35, 0.25..0.35);
    run(2, "--compress always").assert(0.25..0.35, 0.25..0.35);
    // They are held in four bytes.
    run(3, "--compress never").assert(0.5..0.55, 0.5..0.55);
    // Doubles lose little more than their first byte.
    cluster.bed.write("prog.xml", READERS);
    run(4, "--compress auto").assert(1.0..1.1, 1.0..1.1);
    run(5, "--compress always").assert(0.8..1.0, 0.8..1.0);
}

#[test]
fn a_parallel_quicksort_of_a_million_ints_sends_under_three_times_the_array() {
    let cluster = Cluster::new(3, "--threads 1", include_str!("../../../corpus/quicksort.xml"));
    // On the slowest engine it lasts long enough to be spread over every node.
    cluster.run(1_000_000, "", "--engine reference").assert(0.05..3.0, 0.05..);
}

#[test]
fn a_page_that_is_altered_or_lies_about_its_size_fails_its_job_and_no_other() {
    const CONTENT_SIZE: usize = 1;
    const DATA_SIZE: usize = 5;
    let cluster = Cluster::new(1, "--threads 1", READERS);
    let arguments = "prog.xml n=100000 count=100000 --compress always";
    for (at, complaint) in [(CONTENT_SIZE, "size"), (DATA_SIZE, "size"), (500, "checksum")] {
        let mut job = cluster.bed.spawn(&format!("run {arguments}"));
        wait_until("a page is in the hub", || alter_first_piece(&cluster.bed, at));
        let _second = cluster.bed.worker("N02", "--threads 1");
        let ran = job.finish();
        let says_why = ran.stderr.contains("error[io]: N02") && ran.stderr.contains(complaint);
        assert!(ran.status == Some(1) && says_why && ran.stdout.is_empty(), "{}", ran.stderr);
        cluster.run(100_000, "count=100000", "--compress always");
        cluster.bed.run("drain N02");
    }
}

/// Changes a byte of the first bundle in the hub. False if there is none.
fn alter_first_piece(bed: &Testbed, at: usize) -> bool {
    with_hub(bed, async |link| {
        let hub = link.jetstream;
        let work = hub.get_stream("XVM_WORK").await.unwrap();
        let first = work.direct_get_next_for_subject("xvm.work.*.piece.>", None).await;
        let Ok(message) = first else { return false };
        let mut bytes = message.payload.to_vec();
        bytes[at] ^= 1;
        hub.publish(message.subject, bytes.into()).await.unwrap().await.unwrap();
        true
    })
}
