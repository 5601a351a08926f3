//! What is wrong with a program is said before it runs.

use crate::shell::Shell;

#[test]
fn a_slip_ends_with_status_2_before_anything_runs() {
    for (slip, parts) in [
        ("if 1\n    pass", ["invalid syntax", "a.py:2:5"]),
        ("print(“a”)", ["invalid syntax", "a.py:2:7"]),
        ("return 1", ["invalid syntax", "a.py:2:1"]),
        ("import broken", ["invalid syntax", "broken.py:1:"]),
        ("import absent\nabsent.f()", ["there is no absent.py", "a.py:3:1"]),
        ("from whole import absent\nabsent()", ["absent", "a.py:2:"]),
        ("print(undefined)", ["name 'undefined' is not defined", "a.py:2:7"]),
        ("print(len(3))", ["'int' has no len()", "a.py:2:7"]),
        ("def main(n): pass", ["the input `n` needs a type", "a.py:2:10"]),
        ("def main(n: int = 0.5): pass", ["is no int", "a.py:2:10"]),
        ("def main(n=1): return 'text'", ["an output is a number or an array", "a.py:2:5"]),
    ] {
        let shell = Shell::with_program(format!("print('started')\n{slip}\n"));
        shell.write("broken.py", "def f(:\n");
        shell.write("whole.py", "present = 1\n");
        shell.assert_refuses("xvm run a.py", &parts);
        shell.assert_refuses("xvmc a.py", &parts);
        assert_eq!(shell.run("ls *.xvb").stdout, "", "{slip}");
    }
}

#[test]
fn one_run_gives_every_refusal_with_its_line_its_calls_and_advice() {
    let shell = Shell::with_program(
        "import numpy as np, time
from tools import largest

def outer(a):
    return largest(a)

def guarded(x):
    try:
        return 1 / x
    except ZeroDivisionError:
        return 0

print(outer(np.ones(3)))
print(guarded(2))
print(time.time())
print(np.pad(np.ones(3), 1, mode='spiral'))
",
    );
    shell.write(
        "tools.py",
        "import numpy as np\ndef largest(a):\n    return np.sqrt(a.astype(np.int8))\n",
    );
    let ran = shell.run("xvm run a.py");
    let refusals = Vec::from_iter(ran.stderr.split("error: ").skip(1));
    let wanted: [&[&str]; 4] = [
        &["--> a.py:8:5", "called at a.py:14:7"],
        &["--> a.py:15:7", "imported at a.py:1:"],
        &["--> a.py:16:7", "mode='spiral'"],
        &["--> tools.py:3:12", "called at a.py:5:12", "called at a.py:13:7"],
    ];
    assert_eq!((ran.status, refusals.len()), (Some(2), wanted.len()), "{}", ran.stderr);
    for (refusal, parts) in refusals.iter().zip(wanted) {
        assert!(parts.iter().chain(&["= help: "]).all(|part| refusal.contains(part)), "{refusal}");
    }
    for place in ran.stderr.split_whitespace().filter(|word| word.contains(".py")) {
        assert!(place.starts_with("a.py:") || place.starts_with("tools.py:"), "{place}");
    }
}
