//! Criterion benchmarks, in process: the engines on the corpus, compiling, loading, and forks.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use std::sync::Arc;
use xvm_benches::synthetic::{self, Shape};
use xvm_benches::{compile, in_repository};
use xvm_bytecode::Program;
use xvm_jobs::{EngineKind, Inputs, Options};

fn engines(criterion: &mut Criterion) {
    for name in ["sum", "integral", "quicksort", "primes", "linpack"] {
        let mut group = criterion.benchmark_group(format!("corpus/{name}"));
        for engine in [EngineKind::Reference, EngineKind::Interp, EngineKind::Jit] {
            let id = format!("{engine:?}").to_lowercase();
            let run = runner(&format!("corpus/{name}.xml"), Inputs::default(), engine, 1);
            group.bench_function(id, |bencher| bencher.iter(&run));
        }
    }
}

fn compiling_and_loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("program.xvb");
    for (name, shape) in [("routines", Shape::ManyRoutines), ("labels", Shape::ManyLabels)] {
        let mut group = criterion.benchmark_group(name);
        for instructions in [1000, 100_000] {
            let source = &synthetic::write(folder.path(), shape, instructions).unwrap()[0];
            std::fs::write(&stored, compile(source).unwrap().to_bytes()).unwrap();
            group.throughput(Throughput::Elements(instructions as u64));
            group.bench_function(BenchmarkId::new("compile", instructions), |bencher| {
                bencher.iter(|| compile(source).unwrap());
            });
            group.bench_function(BenchmarkId::new("load", instructions), |bencher| {
                bencher.iter(|| Program::load(&stored).unwrap());
            });
        }
    }
}

fn forks(criterion: &mut Criterion) {
    const N: u64 = 10_000;
    // A tree of n leaves has nearly twice as many forks.
    for (name, forks) in [("forks-flat", N), ("forks-paired", N), ("forks-tree", 2 * N - 1)] {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(forks));
        for threads in [1, 2] {
            let (path, inputs) =
                (format!("benches/programs/{name}.xml"), Inputs::from_iter([("n", N)]));
            let run = runner(&path, inputs, EngineKind::Interp, threads);
            group
                .bench_function(BenchmarkId::new("threads", threads), |bencher| bencher.iter(&run));
        }
    }
}

/// Compiles the program once, and gives a way to run it.
fn runner(path: &str, inputs: Inputs, engine: EngineKind, threads: usize) -> impl Fn() + use<> {
    let program = Arc::new(compile(&in_repository(path)).unwrap());
    let options = Options { engine, threads, ..Options::default() };
    move || xvm_jobs::run(&program, &inputs, &options, &mut std::io::sink()).unwrap()
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = engines, compiling_and_loading, forks
}
criterion_main!(benches);
