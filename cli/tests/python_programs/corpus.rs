//! The corpus's Python programs, on their tables, against CPython.

use crate::python;
use crate::shell::Shell;
use xvm_tests::in_repository;

/// The words must be the same, but for the last bits of a float.
#[track_caller]
fn assert_as_cpython(program: &str, inputs: &str, arguments: &str) {
    let shell = Shell::new();
    let link = format!("ln -s '{}'/* .", in_repository("corpus").display());
    shell.run(&link).assert_shows("");
    shell.write(
        "plain.py",
        format!(
            "import numpy as np
from checker.reference import show_outputs
from {program} import main
def table(name):
    return np.loadtxt([it for it in open(name) if it[0].isdigit()], delimiter=',')
show_outputs(main({arguments}))"
        ),
    );
    let (modules, python) = (in_repository("tests/python"), python().display());
    let wanted = shell.run(&format!("PYTHONPATH='{}' '{python}' -B plain.py", modules.display()));
    let got = shell.run(&format!("xvm run {program}.py {inputs}"));
    assert_eq!((wanted.status, got.status), (Some(0), Some(0)), "{wanted:?} {got:?}");
    let [wanted, got] = [&wanted, &got].map(|ran| Vec::from_iter(ran.stdout.split_whitespace()));
    let is_same = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) if a.contains('.') => (x - y).abs() <= 1e-12 * x.abs(),
        _ => a == b,
    };
    let agree = wanted.len() == got.len() && wanted.iter().zip(&got).all(is_same);
    assert!(agree && got.len() > 1, "{program}: wanted {wanted:?}, got {got:?}");
}

#[test]
fn the_three_experiments_give_cpythons_output() {
    assert_as_cpython("sum", "n=100001 tasks=7", "100001, 7");
    assert_as_cpython("integral", "n=50000", "50000");
    assert_as_cpython("quicksort", "n=5000 grain=300 seed=4", "5000, 300, 4");
}

#[test]
fn the_simulations_and_the_bootstrap_give_cpythons_output() {
    let temperatures = "temperatures=lib/temperatures.csv size=6 sweeps=20";
    assert_as_cpython("ising", temperatures, "table('lib/temperatures.csv'), 6, 20");
    assert_as_cpython("heat", "", "");
    assert_as_cpython("bootstrap", "points=lib/spring.csv", "table('lib/spring.csv')");
}
