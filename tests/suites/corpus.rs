//! The corpus at other sizes than its defaults, against the same sums done in Rust.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::sync::Arc;
use xvm_bytecode::{Program, Value};
use xvm_jobs::{Given, Inputs, Options};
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
fn ep_gives_the_published_sums_of_class_s() {
    // One engine: the others would take long, and agree with it on a smaller size below.
    let output = Outcome::of(&program("ep"), &Inputs::default(), &Options::default()).output;
    let published = [-3.247_834_652_034_74e3, -6.958_407_078_382_297e3];
    assert_near(&named(&output, "sums"), &published, 1e-8);
    assert_eq!(named(&output, "counts").iter().sum::<f64>(), named(&output, "pairs")[0]);
}

#[test]
fn ep_in_batches_draws_one_sequence() {
    for m in [1, 12, 17] {
        let mut seed = 271_828_183_u128;
        let mut draw = || {
            seed = seed * 5_u128.pow(13) % (1 << 46);
            2.0 * seed as f64 / (1_u64 << 46) as f64 - 1.0
        };
        let (mut sums, mut counts) = ([0.0; 2], [0.0; 10]);
        for (x, y) in (0..1 << m).map(|_| (draw(), draw())).filter(|(x, y)| x * x + y * y <= 1.0) {
            let t = x * x + y * y;
            let [x, y] = [x, y].map(|part| part * (-2.0 * t.ln() / t).sqrt());
            sums = [sums[0] + x, sums[1] + y];
            counts[x.abs().max(y.abs()) as usize] += 1.0;
        }
        let output = output("ep", &[("m", m)], 0);
        assert_near(&named(&output, "sums"), &sums, 1e-9);
        assert_eq!(named(&output, "counts"), counts);
    }
}

#[test]
fn nbody_gives_the_published_energies_however_it_is_shared() {
    let planets = in_repository("corpus/lib/planets.csv").display().to_string();
    let [whole, shared] = ["64", "2"].map(|share| {
        let inputs = Inputs::from_iter([("bodies", &*planets), ("share", share), ("keep", "1")]);
        agreed("nbody", &inputs, 0).output
    });
    assert_eq!(whole, shared);
    let energies = Vec::from_iter(named(&whole, "energy").iter().map(|e| format!("{e:.9}")));
    assert_eq!(energies, ["-0.169075164", "-0.169087605"]);
}

#[test]
fn matmul_is_rows_times_columns() {
    for (rows, inner, columns, tasks) in [(1, 1, 1, 16), (5, 1, 7, 2), (23, 40, 61, 4)] {
        let (a, b) = (draw_ints(rows * inner, 100, 1), draw_ints(inner * columns, 100, 2));
        let entry = |at: usize| {
            let terms =
                (0..inner).map(|k| a[at / columns * inner + k] * b[k * columns + at % columns]);
            terms.sum::<i64>() as f64
        };
        let mut inputs = Inputs::from_iter([("tasks", tasks)]);
        inputs.set("a", array(&a, inner));
        inputs.set("b", array(&b, columns));
        let product = named(&agreed("matmul", &inputs, 0).output, "product");
        assert_eq!(product, Vec::from_iter((0..rows * columns).map(entry)));

        inputs.set("b", array(&vec![0; inner + 1], 1));
        assert!(agreed("matmul", &inputs, 0).report.contains("as many columns as b has rows"));
    }
}

#[test]
fn blobs_in_strips_are_those_of_the_whole_image() {
    for (height, width, strips) in
        [(1, 1, 8), (9, 1, 4), (2, 9, 2), (40, 37, 1), (40, 37, 7), (12, 30, 99)]
    {
        let image = draw_ints(height * width, 290, height as u64);
        let mut inputs = Inputs::from_iter([("strips", strips), ("least", 2), ("keep", 1)]);
        inputs.set("image", array(&image, width));
        let outcome = agreed("blobs", &inputs, 0);
        assert_eq!(outcome.report, "");
        let edges = sobel_edges(&image, width);
        assert_eq!(named(&outcome.output, "edge_pixels"), [edges.iter().sum::<f64>()]);
        assert_eq!(named(&outcome.output, "edges"), edges);
        assert_eq!(named(&outcome.output, "blobs"), flooded_blobs(image, width));
    }
}

fn sobel_edges(image: &[i64], width: usize) -> Vec<f64> {
    let is_edge = |row: usize, column: usize| {
        let at = |down: usize, right: usize| image[(row + down - 1) * width + column + right - 1];
        let gx: i64 = (0..3).map(|k| [1, 2, 1][k] * (at(k, 2) - at(k, 0))).sum();
        let gy: i64 = (0..3).map(|k| [1, 2, 1][k] * (at(2, k) - at(0, k))).sum();
        gx.abs() + gy.abs() >= 300
    };
    let (rows, columns) = (1..image.len() / width - 1, 1..width - 1);
    let places = (0..image.len()).map(|pixel| (pixel / width, pixel % width));
    places
        .map(|(r, c)| f64::from(rows.contains(&r) && columns.contains(&c) && is_edge(r, c)))
        .collect()
}

/// The area and centre of each blob of at least two pixels.
fn flooded_blobs(mut image: Vec<i64>, width: usize) -> Vec<f64> {
    let mut blobs = Vec::new();
    for start in 0..image.len() {
        let (mut front, mut area, mut rows, mut columns) = (vec![start], 0.0, 0.0, 0.0);
        while let Some(pixel) = front.pop() {
            if image.get_mut(pixel).is_some_and(|value| std::mem::take(value) >= 128) {
                let (row, column) = (pixel / width, pixel % width);
                (area, rows, columns) = (area + 1.0, rows + row as f64, columns + column as f64);
                front.extend([pixel + width, pixel.wrapping_sub(width)]);
                front.extend((column > 0).then(|| pixel - 1));
                front.extend((column + 1 < width).then_some(pixel + 1));
            }
        }
        if area >= 2.0 {
            blobs.extend([area, rows / area, columns / area]);
        }
    }
    blobs
}

#[test]
fn an_input_from_memory_must_fit_its_declaration() {
    let (one, inexact) = (Value::int(1), Value::int((1 << 53) + 1));
    for (name, given, cause) in [
        ("tasks", Given::Number(Value::double(2.5)), "`2.5` is not an int"),
        ("tasks", array(&[1], 1), "a number, not an array"),
        ("a", Given::Number(one), "an array, not a number"),
        ("a", array(&[1, 2, 3], 2), "3 values do not fill rows of 2"),
        ("a", Given::Array { values: vec![inexact], columns: 1 }, "cannot hold 9007199254740993"),
        ("a", Given::Array { values: vec![Value::cell(1)], columns: 1 }, "not a cell index"),
    ] {
        let mut inputs = Inputs::default();
        inputs.set("a", array(&[1], 1));
        inputs.set("b", array(&[1], 1));
        inputs.set(name, given);
        let error = inputs.bind(&program("matmul")).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_rods_heat_decays_as_its_sine_wave_must() {
    for (cells, strips, steps) in [(1, 1, 1), (7, 7, 5), (100, 1, 40), (1000, 6, 25)] {
        let inputs = [("cells", cells), ("strips", strips), ("steps", steps), ("every", steps)];
        let output = output("stencil", &inputs, 0);
        let heat: f64 = output.split_whitespace().last().unwrap().parse().unwrap();
        let angle = std::f64::consts::FRAC_PI_2 / (cells + 1) as f64;
        let exact = angle.cos().powi(2 * steps as i32) / angle.tan();
        assert!((heat / exact - 1.0).abs() < 1e-12, "{heat} is not {exact}");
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
        ("ep", "m"),
    ];
    for (program, input) in sizes {
        let report = outcome(program, &[(input, 0)], 0).report;
        let title = report.lines().next().unwrap_or_default();
        assert!(title.starts_with(&format!("error[fail]: {input} ")), "{program}: {report}");
    }
}

fn program(name: &str) -> Arc<Program> {
    compile(&std::fs::read_to_string(in_repository(&format!("corpus/{name}.xml"))).unwrap())
        .unwrap()
}

fn outcome(name: &str, inputs: &[(&str, i64)], seed: u64) -> Outcome {
    agreed(name, &Inputs::from_iter(inputs.iter().copied()), seed)
}

/// What every engine agrees on.
fn agreed(name: &str, inputs: &Inputs, seed: u64) -> Outcome {
    let program = program(name);
    let [first, others @ ..] =
        engines(2).map(|(_, options)| Outcome::of(&program, inputs, &Options { seed, ..options }));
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

/// All the values of the output `name`.
fn named(output: &str, name: &str) -> Vec<f64> {
    let lines = output.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    lines.flat_map(str::split_whitespace).map(|value| value.parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], relative: f64) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= relative * b.abs();
    let all_near = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(all_near, "{found:?} is not near {expected:?}");
}

fn draw_ints(count: usize, bound: u64, seed: u64) -> Vec<i64> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| (generator.next_u64() % bound) as i64).collect()
}

fn array(ints: &[i64], columns: usize) -> Given {
    Given::Array { values: ints.iter().copied().map(Value::int).collect(), columns: columns as u64 }
}
