//! How much memory arrays take, as `--max-memory` counts it.

use crate::shell::Shell;

/// Two arrays of 16 MiB each are in use to the end. The limit has room for a third, but no fourth.
fn run(statements: &str) -> xvm_testbed::Ran {
    let start = "import numpy as np\na, b = np.full(1 << 21, 3.0), np.full(1 << 21, 4.0)";
    Shell::with_program(format!("{start}\n{statements}\nprint(c[-1] + a[0] - b[0] + 1)"))
        .run("xvm run a.py --max-memory 58M")
}

#[test]
fn an_array_expression_allocates_only_its_result() {
    run("c = np.sqrt(a * a + b * b) + np.where(a > b, a - b, -a * b) / 2").assert_shows("-1.0\n");
    run("square = a * a\nc = square + b\nprint(square[0])").assert_fails(1, &["--max-memory"]);
}

#[test]
fn an_array_is_freed_with_its_last_reference() {
    run("for k in range(4):\n    c = None\n    c = a + k").assert_shows("6.0\n");
}

#[test]
fn what_a_function_returns_is_freed_and_so_is_what_held_it() {
    for body in ["x = a + k\n    return x", "xs = [a[:9] + k, a + k]\n    return xs[0]"] {
        let steps = "for k in range(4):\n    c = None\n    c = f(k)";
        run(&format!("def f(k):\n    {body}\n{steps}")).assert_shows("6.0\n");
    }
}
