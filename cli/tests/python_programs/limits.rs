//! Each limit of the compiler in `docs/limits.md`, from both sides.

use crate::shell::Shell;

/// In the programs, `r` is a float that is not known when compiling.
#[track_caller]
fn assert_limit([within, past]: [usize; 2], said: &str, program: impl Fn(usize) -> String) {
    let shell =
        |n| Shell::with_program(format!("import random\nr = random.random()\n{}", program(n)));
    shell(within).run("xvmc --check a.py").assert_shows("");
    shell(past).assert_refuses("xvmc --check a.py", &[said]);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|k| line(k) + "\n").collect()
}

#[test]
fn the_types_of_one_variable() {
    assert_limit([12, 13], "`x` keeps changing its type", |n| {
        format!("x = ()\n{}print(len(x))", lines(n, |k| format!("if r > {k}: x = (0,) * {k}")))
    });
}

#[test]
fn the_iterations_until_a_loops_types_settle() {
    assert_limit([7, 8], "keeps changing its type", |n| {
        let start = lines(n, |k| format!("v{k} = 0"));
        let shift = lines(n, |k| format!("    v{k} = v{}", k + 1));
        format!("{start}v{n} = 0.5\nfor i in range(99):\n{shift}print(v0)")
    });
}

#[test]
fn the_passes_until_a_programs_types_settle() {
    assert_limit([38, 39], "keep growing", |n| {
        let start = lines(n + 1, |k| format!("v{k} = [0]"));
        format!("{start}{}v{n}[0] = 0.5", lines(n, |k| format!("v{k}[0] = v{}[0]", k + 1)))
    });
}

#[test]
fn the_types_for_which_a_function_calls_itself() {
    assert_limit([25, 26], "`f` would be specialised without end", |n| {
        format!("def f(t): return 0 if len(t) == {n} else f(t + (0,))\nf((0,))")
    });
}

#[test]
fn the_parts_of_an_arguments_type() {
    assert_limit([20_000, 20_001], "`f` would be specialised without end", |n| {
        format!("def f(t): return len(t)\nf(({}))", "'a', ".repeat(n - 1))
    });
}

#[test]
fn the_librarys_calls_within_each_other() {
    assert_limit([50, 200], "nested too deeply", |n| {
        format!("t = 0\n{}print(t)", "t = (t,)\n".repeat(n))
    });
}

#[test]
fn expressions_and_calls_within_each_other() {
    assert_limit([3990, 4001], "nested too deeply", |n| format!("r{}", " + r".repeat(n)));
    assert_limit([1990, 2001], "nested too deeply", |n| {
        let chain = lines(n, |k| format!("def f{k}(): return f{}()", k + 1));
        format!("{chain}def f{n}(): pass\nf0()")
    });
}

#[test]
fn the_steps_of_compiling() {
    assert_limit([5, 12], "too many specialised copies", |n| {
        let loops = lines(n, |k| format!("{:k$}for _ in t:", ""));
        format!("t = (None, 1, 2.0) + ('a',) * 7\n{loops}{:n$}pass", "")
    });
}

#[test]
fn the_numbers_in_an_object() {
    assert_limit([4095, 4096], "too many fields", |n| {
        format!("class A:\n  def __init__(a):\n{}A()", lines(n, |k| format!("    a.f{k} = r")))
    });
}

#[test]
fn the_numbers_in_use_at_once() {
    assert_limit([9990, 10_001], "too many variables in use at once", |n| {
        let made = lines(n, |k| format!("    v{k} = r + {k}"));
        format!("def f(r):\n{made}{}    return r\nf(r)", lines(n, |k| format!("    r += v{k}")))
    });
}

#[test]
fn the_numbers_in_globals() {
    assert_limit([1039, 1041], "too many globals", |n| {
        let read = lines(n, |k| format!("    g{k}"));
        format!("t = (r,) * 1000\ndef f():\n{read}{}", lines(n, |k| format!("g{k} = t")))
    });
}

#[test]
fn the_length_of_a_constant_string_that_is_repeated() {
    assert_limit([10_240, 10_241], "strings are not data", |n| format!("print('a' * {n} == 'b')"));
}

#[test]
fn types_that_would_grow_without_end() {
    for program in [
        "def f(t, n): return f((t, t), n - 1) if n else 0\nf(0, 9)",
        "def f(g, n): return f(lambda: g() + 1, n - 1) if n else g()\nf(lambda: 0, 9)",
        "t = ()\nfor i in range(99): t = (t, i)\nprint(t)",
    ] {
        Shell::with_program(program).assert_refuses("xvm run a.py", &["--> a.py:", "= help: "]);
    }
}
