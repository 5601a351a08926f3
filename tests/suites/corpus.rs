//! The corpus at other sizes than its defaults, against the same sums done in Rust.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xvm_runtime::{Inputs, Options};
use xvm_tests::{Outcome, compile, engines, in_repository};

#[test]
fn sum_is_the_closed_form() {
    for (n, tasks) in [(0, 1), (1, 1), (5, 16), (1001, 7), (100_000, 3)] {
        let sum = n * (n - 1) / 2;
        assert_eq!(output("sum", &[("n", n), ("tasks", tasks)], 0), format!("sum: {sum}\n"));
    }
}

#[test]
fn integral_nears_pi_as_the_midpoint_rule_does() {
    for (n, tasks) in [(3, 16), (100, 1), (10_000, 7)] {
        let error =
            number(&output("integral", &[("n", n), ("tasks", tasks)], 0)) - std::f64::consts::PI;
        let predicted = 1.0 / (12 * n * n) as f64;
        assert!((error / predicted - 1.0).abs() < 0.01, "off by {error} with {n} strips");
    }
}

#[test]
fn quicksort_sorts_what_the_seed_draws() {
    for (n, grain, seed) in
        [(1, 1, 0), (2, 0, 1), (300, 1, 2), (20_000, 500, 3), (5000, 9999, u64::MAX)]
    {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        let draw = |_| (u128::from(generator.next_u64()) * 1_000_000_000) >> 64;
        let mut ints: Vec<u128> = (0..n).map(draw).collect();
        ints.sort_unstable();
        let checksum = ints.iter().fold(0, |sum, int| (sum * 31 + int) % 1_000_000_007);
        let expected =
            format!("extremes: {} {}\nchecksum: {checksum}\n", ints[0], ints[ints.len() - 1]);
        assert_eq!(output("quicksort", &[("n", n), ("grain", grain)], seed), expected);
    }
}

#[test]
fn primes_are_those_with_no_divisor() {
    let primes: Vec<i64> = (2..5000).filter(|&n| (2..n).all(|divisor| n % divisor != 0)).collect();
    for n in [1, 2, 3, 10, primes.len()] {
        let expected =
            format!("largest: {}\nsum: {}\n", primes[n - 1], primes[..n].iter().sum::<i64>());
        assert_eq!(output("primes", &[("n", n as i64)], 0), expected);
    }
}

#[test]
fn linpack_finds_the_planted_solution() {
    for (n, seed) in [(1, 0), (2, 1), (17, 2), (60, 3)] {
        let error = number(&output("linpack", &[("n", n)], seed));
        assert!(error < 1e-10, "off by {error} with {n} unknowns");
    }
}

#[test]
fn a_size_of_nothing_is_refused_by_name() {
    let sizes = [
        ("sum", "tasks"),
        ("integral", "n"),
        ("quicksort", "n"),
        ("primes", "n"),
        ("linpack", "n"),
    ];
    for (program, input) in sizes {
        let report = outcome(program, &[(input, 0)], 0).report;
        let title = report.lines().next().unwrap_or_default();
        assert!(title.starts_with(&format!("error[fail]: {input} ")), "{program}: {report}");
    }
}

/// What every engine agrees on.
fn outcome(program: &str, inputs: &[(&str, i64)], seed: u64) -> Outcome {
    let text = std::fs::read_to_string(in_repository(&format!("corpus/{program}.xml"))).unwrap();
    let (program, inputs) = (compile(&text).unwrap(), Inputs::from_iter(inputs.iter().copied()));
    let [first, others @ ..] =
        engines(2).map(|(_, options)| Outcome::of(&program, &inputs, &Options { seed, ..options }));
    for other in others {
        assert_eq!(other, first);
    }
    first
}

fn output(program: &str, inputs: &[(&str, i64)], seed: u64) -> String {
    let outcome = outcome(program, inputs, seed);
    assert_eq!(outcome.report, "");
    outcome.output
}

/// The value of a program's one named output.
fn number(output: &str) -> f64 {
    output.split_once(": ").unwrap().1.trim().parse().unwrap()
}
