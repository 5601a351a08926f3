//! Mixed jobs run while workers and the hub keep failing. `XVM_SOAK` says for how long.
#![cfg(target_os = "linux")]

use crate::XVM;
use crate::support::{locally, stored};
use fastrand::Rng;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};
use xvm_cluster::protocol::Stream;
use xvm_testbed::{Process, Testbed, comes_true, resident_kibibytes};
use xvm_tests::generator::generate;

const SUBMITTERS: usize = 3;
const WORKER: &str = "--threads 1 --cache-size 16M";
/// That cache, the latest programs, and a few free mebibytes in each thread's heap.
const CACHED_MEBIBYTES: u64 = 64;
/// The program, its inputs, and an engine that makes it last long enough to meet a fault.
const CORPUS: [&str; 6] = [
    "sum.xml n=60000000 tasks=40 --engine reference",
    "integral.xml n=400000000 tasks=64",
    "quicksort.xml n=400000 grain=20000 --engine reference",
    "stencil.xml cells=20000 strips=4 steps=200",
    "primes.xml n=100000 --engine reference",
    "ep.xml m=22",
];

#[test]
fn no_job_is_lost_or_wrong_and_nothing_is_left_behind() {
    let length = std::env::var("XVM_SOAK").unwrap_or("15s".into());
    let length = humantime::parse_duration(&length).unwrap();
    let mut bed = Testbed::hub(XVM);
    let mut hub = bed.servers.remove(0);
    // It meets every failure of the others, but is never replaced, so a leak would show.
    let steady = bed.worker("steady", WORKER);
    let jobs = Jobs::new(&bed);
    let in_hub = || [Stream::Work, Stream::Jobs, Stream::Queue].map(|it| stored(&bed, it));
    let at_first = (in_hub(), resident_kibibytes(steady.id()) >> 10);

    let deadline = Instant::now() + length;
    scope(|scope| {
        for _ in 0..SUBMITTERS {
            scope.spawn(|| jobs.run_until(deadline));
        }
        cause_faults(&bed, &mut hub, deadline);
    });
    let mut at_last = at_first;
    let mut is_clear = || {
        at_last = (in_hub(), resident_kibibytes(steady.id()) >> 10);
        at_last.0 == at_first.0 && at_last.1 <= at_first.1 + CACHED_MEBIBYTES
    };
    let has_cleared = comes_true(&mut is_clear);
    println!(
        "{:?} jobs; the hub's records and the worker's MiB: {at_first:?}, then {at_last:?}",
        jobs.started
    );
    assert!(has_cleared);
    assert!(!steady.stderr().contains("panicked"));
}

struct Jobs<'a> {
    bed: &'a Testbed,
    started: AtomicU64,
    corpus_outputs: [String; CORPUS.len()],
}

impl Jobs<'_> {
    fn new(bed: &Testbed) -> Jobs<'_> {
        let corpus_outputs = CORPUS.map(|arguments| {
            let (name, _) = arguments.split_once(' ').unwrap();
            let path = xvm_tests::in_repository(&format!("corpus/{name}"));
            bed.write(name, std::fs::read(path).unwrap());
            locally(bed, arguments).stdout
        });
        Jobs { bed, started: AtomicU64::new(0), corpus_outputs }
    }

    /// One job in eight is from the corpus, and the others are random programs.
    fn run_until(&self, deadline: Instant) {
        while Instant::now() < deadline {
            let number = self.started.fetch_add(1, Relaxed);
            if number.is_multiple_of(8) {
                let which = number as usize / 8 % CORPUS.len();
                self.on_cluster(CORPUS[which]).assert_shows(&self.corpus_outputs[which]);
                continue;
            }
            let name = format!("{number}.xml");
            self.bed.write(&name, generate(number).to_string());
            let expected = locally(self.bed, &format!("{name} --engine reference"));
            let ran = self.on_cluster(&name);
            // What follows the misuse of a segment is open.
            if !expected.stderr.contains("error[segment]") {
                assert_eq!(
                    (ran.status, &ran.stdout),
                    (expected.status, &expected.stdout),
                    "{name}"
                );
                assert!(ran.stderr.contains(&expected.stderr), "{name}: {}", ran.stderr);
            }
        }
    }

    fn on_cluster(&self, arguments: &str) -> xvm_testbed::Ran {
        loop {
            let ran = self.bed.run(&format!("run {arguments} --checkpoint-every 200ms --keep 20s"));
            // While the hub is down, a command that is not yet connected submits nothing.
            if ran.status != Some(2) || !ran.stderr.contains("cannot reach the hub") {
                return ran;
            }
        }
    }
}

fn cause_faults(bed: &Testbed, hub: &mut Process, deadline: Instant) {
    let mut rng = Rng::new();
    println!("the faults have seed {}", rng.get_seed());
    let mut workers = Vec::from_iter((0..3).map(|n| bed.worker(&format!("N{n}"), WORKER)));
    while Instant::now() < deadline {
        sleep(Duration::from_millis(rng.u64(500..4000)));
        let victim = rng.usize(..workers.len());
        assert!(workers[victim].is_running(), "{}", workers[victim].stderr());
        match rng.u8(..8) {
            0 => hub.restart(),
            1 | 2 => workers[victim].restart(),
            3 | 4 => {
                // For up to two leases.
                workers[victim].stop();
                sleep(Duration::from_millis(rng.u64(..4000)));
                workers[victim].resume();
            }
            5 if workers.len() > 1 => workers.swap_remove(victim).kill(),
            6 if workers.len() > 1 => {
                workers[victim].terminate();
                workers.swap_remove(victim).finish().assert_shows("");
            }
            _ if workers.len() < 5 => {
                workers.push(bed.worker(&format!("N{}", rng.u16(..)), WORKER))
            }
            _ => {}
        }
    }
}
