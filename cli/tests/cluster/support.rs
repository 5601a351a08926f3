//! What the tests of running jobs share.

use crate::XVM;
use serde_json::Value;
use xvm_cluster::client::Client;
use xvm_cluster::protocol::Stream;
use xvm_cluster::{ClusterFile, Connection, Retry};
use xvm_testbed::{Process, Ran, Testbed};

pub const ENDLESS: &str = r#"<LABEL name="endless"/><JMP to="endless"/>"#;

/// A hub, and workers N01, N02, ... of one thread each.
pub fn cluster<const N: usize>() -> (Testbed, [Process; N]) {
    let bed = Testbed::hub(XVM);
    let workers = workers(&bed);
    (bed, workers)
}

pub fn workers<const N: usize>(bed: &Testbed) -> [Process; N] {
    std::array::from_fn(|index| worker(bed, &format!("N{:02}", index + 1)))
}

pub fn worker(bed: &Testbed, name: &str) -> Process {
    bed.worker(name, "--threads 1")
}

/// Writes a program that starts with `body`. Its label `nothing` ends a task.
pub fn write_program(bed: &Testbed, name: &str, body: &str) {
    let registers = r#"<REGISTERS names="i n x y"/>"#;
    bed.write(
        name,
        format!("<XMLVM>{registers}<START/>\n{body}\n<LABEL name='nothing'/><QUIT/></XMLVM>"),
    );
}

pub fn locally(bed: &Testbed, arguments: &str) -> Ran {
    Process::start(bed.local(&format!("run {arguments}"))).finish()
}

/// What a run with `--stats stats.json` wrote.
pub fn stats(bed: &Testbed) -> Value {
    serde_json::from_str(&bed.read("stats.json")).unwrap()
}

pub fn submit(bed: &Testbed, arguments: &str) -> String {
    let ran = bed.run(&format!("submit {arguments}"));
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout.trim().into()
}

pub fn jobs(bed: &Testbed) -> Vec<Value> {
    let jobs =
        with_hub(bed, async |link| Client::new(link, |_| ()).await.unwrap().jobs().await.unwrap());
    jobs.iter().map(|job| serde_json::to_value(job).unwrap()).collect()
}

#[track_caller]
pub fn job(bed: &Testbed, id: &str) -> Value {
    jobs(bed).into_iter().find(|job| job["id"] == id).expect("the hub has the job")
}

/// Talks to the test's own hub directly.
pub fn with_hub<T>(bed: &Testbed, talk: impl AsyncFnOnce(Connection) -> T) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let file = ClusterFile::load(&bed.cluster_file()).unwrap();
        talk(xvm_cluster::connect(&file, "test", Retry::Forever, drop).await.unwrap()).await
    })
}

/// How many records and how many bytes the hub has in `stream`.
pub fn stored(bed: &Testbed, stream: Stream) -> (u64, u64) {
    with_hub(bed, async |link| {
        let stream = link.jetstream.get_stream(stream.name()).await.unwrap();
        let state = &stream.cached_info().state;
        (state.messages, state.bytes)
    })
}
