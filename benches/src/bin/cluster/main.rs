//! Measures a cluster on loopback against each of its targets.

mod bare;
mod matching;
mod pages;

use anyhow::{Result, ensure};
use clap::Parser;
use pages::Leg;
use std::path::PathBuf;
use xvm_benches::Target::{self, AtLeast, AtMost};
use xvm_benches::{build_xvm, fastest_in_turns, in_repository, run, timed};
use xvm_cluster::ClusterFile;
use xvm_testbed::Testbed;

/// Starts a hub and two single-threaded workers, and prints each figure beside its target, at a
/// tenth of the size that the target is stated for and at that size.
#[derive(Parser)]
struct Arguments {
    /// Measure only the rows whose name contains this
    #[arg(default_value = "")]
    only: String,
    /// How often to time each side; the fastest run counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

/// Gives the figure, and what it was worked out from.
type Measure = fn(&Bench, usize) -> Result<(f64, String)>;

const ROWS: [(&str, usize, Target, Measure); 9] = [
    ("forced rate / bare queue", 50_000, AtLeast(0.6), Bench::forced_rate),
    ("round trip / bare queue", 5_000, AtMost(2.0), Bench::round_trip),
    ("MIGRATE / remote CALL", 5_000, AtMost(2.0), Bench::migration),
    ("coarse speed / 2 threads", 4_000_000_000, AtLeast(0.9), |bench, n| {
        bench.against_threads("corpus/integral.xml", &format!("n={n} tasks=64"))
    }),
    ("tiny forks' speed / 2 threads", 1_000_000, AtLeast(0.5), |bench, forks| {
        bench.against_threads("benches/programs/forks-tree.xml", &format!("n={}", forks / 2))
    }),
    ("array sent / bare publishing", 10_000_000, AtLeast(0.7), |b, n| b.moving(n, Leg::ToHub)),
    ("array got / bare publishing", 10_000_000, AtLeast(0.7), |b, n| b.moving(n, Leg::FromHub)),
    ("match / hash look-up", 10_000, AtMost(100.0), |bench, nodes| {
        let [first, _, look_up] = matching::seconds(nodes, bench.runs)?;
        Ok((first / look_up, format!("{:.0} and {:.0} ns a node", first * 1e9, look_up * 1e9)))
    }),
    ("match again / first match", 10_000, AtMost(0.5), |bench, nodes| {
        let [first, again, _] = matching::seconds(nodes, bench.runs)?;
        Ok((again / first, format!("{:.0} and {:.0} ns a node", again * 1e9, first * 1e9)))
    }),
];

fn main() -> Result<()> {
    let Arguments { only, runs, xvm } = Arguments::parse();
    let mut bed = Testbed::empty(xvm.map_or_else(build_xvm, Ok)?.canonicalize()?);
    bed.servers.push(bed.start_hub("--dir hub"));
    let _workers = ["N01", "N02"].map(|name| bed.worker(name, "--threads 1"));
    let bench = Bench { file: ClusterFile::load(&bed.cluster_file())?, bed, runs };
    println!("{:30}{:>11}{:>10}  {:15}from", "what", "size", "measured", "target");
    for (name, size, target, measure) in ROWS.iter().filter(|row| row.0.contains(&only)) {
        for size in [size / 10, *size] {
            let (figure, from) = measure(&bench, size)?;
            let verdict = format!("{target} {}", target.verdict(figure));
            println!("{name:30}{size:>11}{figure:>10.2}  {verdict:15}{from}");
        }
    }
    Ok(())
}

struct Bench {
    bed: Testbed,
    file: ClusterFile,
    runs: u32,
}

impl Bench {
    fn forced_rate(&self, tasks: usize) -> Result<(f64, String)> {
        let bare = || bare::seconds(&self.file, tasks, true);
        let [ours, bare] =
            self.remote(&format!("forks={tasks}"), bare, false)?.map(|it| tasks as f64 / it);
        Ok((ours / bare, format!("{ours:.0} and {bare:.0} tasks a second")))
    }

    fn round_trip(&self, calls: usize) -> Result<(f64, String)> {
        let bare = || bare::seconds(&self.file, calls, false);
        Ok(ratio_of_times(self.remote(&format!("calls={calls}"), bare, false)?, calls))
    }

    fn migration(&self, moves: usize) -> Result<(f64, String)> {
        let calls = || self.on_cluster(REMOTE, &format!("calls={moves}"));
        Ok(ratio_of_times(self.remote(&format!("trips={}", moves / 2), calls, true)?, moves))
    }

    /// The seconds of `remote.xml` with these inputs, less those of a job with no work, and the
    /// seconds of `other`, which `is_a_job` too or not.
    fn remote(
        &self,
        inputs: &str,
        other: impl Fn() -> Result<f64>,
        is_a_job: bool,
    ) -> Result<[f64; 2]> {
        let least = fastest_in_turns(3, self.runs, |contender| match contender {
            0 => self.on_cluster(REMOTE, ""),
            1 => self.on_cluster(REMOTE, inputs),
            _ => other(),
        })?;
        Ok([least[1] - least[0], least[2] - if is_a_job { least[0] } else { 0.0 }])
    }

    /// Whole commands, with all that it takes to start and end a job.
    fn against_threads(&self, program: &str, inputs: &str) -> Result<(f64, String)> {
        let mut outputs = [String::new(), String::new()];
        let least = fastest_in_turns(2, self.runs, |contender| {
            let seconds;
            (seconds, outputs[contender]) = self.time(program, inputs, contender == 0)?;
            Ok(seconds)
        })?;
        ensure!(outputs[0] == outputs[1], "the outputs differ: {outputs:?}");
        Ok((least[1] / least[0], format!("{:.3} and {:.3} s", least[0], least[1])))
    }

    fn on_cluster(&self, program: &str, inputs: &str) -> Result<f64> {
        Ok(self.time(program, inputs, true)?.0)
    }

    fn time(&self, program: &str, inputs: &str, on_cluster: bool) -> Result<(f64, String)> {
        let mut command =
            if on_cluster { self.bed.xvm("run") } else { self.bed.local("run --threads 2") };
        command.arg(in_repository(program)).args(inputs.split_whitespace());
        timed(|| run(&mut command))
    }
}

const REMOTE: &str = "benches/programs/remote.xml";

fn ratio_of_times(seconds: [f64; 2], count: usize) -> (f64, String) {
    let [ours, other] = seconds.map(|seconds| seconds / count as f64 * 1e6);
    (ours / other, format!("{ours:.0} and {other:.0} µs"))
}
