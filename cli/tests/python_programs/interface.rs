//! The inputs and outputs of `main`, and the forms that a program can be compiled to.

use crate::shell::Shell;
use serde_json::{Value, json};

const FIT: &str = r#"
import numpy as np
from xvm import Matrix, Vector

def weighted(table, weights):
    row_sums = table @ weights
    return row_sums

def main(table: Matrix[int], weights: Vector[float], scale=1.0, *, repeats: int = 2, loud=False):
    """Weighs a table.

    Each row gives one sum.
    """
    if loud:
        print(table.dtype, weights.dtype, repr(scale), repr(repeats), loud)
    return {"sums": weighted(table, weights) * scale, "count": len(table) * repeats}

if __name__ == "__main__":
    print("not imported")
"#;

const INPUTS: &str = "table=table.csv weights=weights.csv:w";

fn fit() -> Shell {
    let shell = Shell::with_program(FIT);
    shell.write("table.csv", "1,2\n3,4\n5,6\n");
    shell.write("weights.csv", "other,w\n9,0.5\n9,2\n");
    shell
}

fn outputs(shell: &Shell, inputs: &str) -> Value {
    let ran = shell.run(&format!("xvm run a.py {inputs} --json"));
    assert_eq!(ran.status, Some(0), "{ran:?}");
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["outputs"].take()
}

#[test]
fn the_parameters_of_main_are_inputs_in_every_form_of_the_program() {
    let shell = fit();
    shell.run("xvmc a.py && xvmc a.py --emit xml -o a.xml").assert_shows("");
    for file in ["a.py", "a.xvb", "a.xml"] {
        let run = |more| shell.run(&format!("xvm run {file} {INPUTS} {more}"));
        run("").assert_shows("sums: 4.5 9.5 14.5\ncount: 6\n");
        run("scale=2 repeats=5 loud=True")
            .assert_shows("int64 float64 2.0 5 True\nsums: 9.0 19.0 29.0\ncount: 15\n");

        let help = shell.run(&format!("xvm run {file} --help")).stdout;
        for part in [
            "table=FILE weights=FILE [scale=NUMBER] [repeats=INT] [loud=INT]",
            "\nWeighs a table.\n\nEach row gives one sum.\n",
            "[an array of int64, required]",
            "[default: 1.0]",
        ] {
            assert!(help.contains(part), "{part}: {help}");
        }
    }
}

#[test]
fn a_bad_input_is_refused_before_the_top_level_runs() {
    let shell = fit();
    shell.write("a.py", format!("print('started'){FIT}"));
    for (inputs, said) in [
        ("table=table.csv", "`weights` is missing"),
        (&format!("{INPUTS} repeats=1.5"), "`1.5` is not an int"),
        (&format!("{INPUTS} scael=2"), "no input `scael`"),
        ("table=weights.csv weights=weights.csv:w", "`table` cannot be read"),
        ("table=table.csv weights=table.csv", "it has 2 axes"),
        ("table=absent.csv weights=weights.csv:w", "absent.csv"),
    ] {
        shell.assert_refuses(&format!("xvm run a.py {inputs}"), &[said]);
    }
}

#[test]
fn the_starred_parameters_of_main_stay_empty() {
    let shell =
        Shell::with_program("def main(n=1, *rest, m=2, **more): print(n, rest, m, len(more))");
    shell.run("xvm run a.py m=5").assert_shows("1 () 5 0\n");
}

#[test]
fn what_main_returns_gives_the_outputs() {
    for (result, wanted) in [
        ("None", json!({})),
        ("n / 2", json!({"result": [1.5]})),
        ("[k * k for k in range(n)]", json!({"result": [0, 1, 4]})),
        ("np.eye(2, n, dtype=np.uint8).T", json!({"result": [[1, 0], [0, 1], [0, 0]]})),
        ("Pair(n * 1j, np.arange(n))", json!({"first": [[0.0, 3.0]], "second": [0, 1, 2]})),
        ("{'odd': n} if n % 2 else {'even': n}", json!({"odd": [3]})),
    ] {
        let shell = Shell::with_program(format!(
            "import collections, numpy as np
Pair = collections.namedtuple('Pair', 'first second')
def main(n: int): return {result}"
        ));
        assert_eq!(outputs(&shell, "n=3"), wanted, "{result}");
    }
}

#[test]
fn an_array_with_no_stated_axes_may_have_up_to_three() {
    let shell = Shell::with_program(
        "import numpy as np
from numpy.typing import NDArray
def main(a: NDArray[np.float32]):
    print(a.dtype, a.shape, a.sum())",
    );
    let run = |shape: &str| {
        let ones = format!("np.ones({shape}, np.float32)");
        shell.write("make.py", format!("import numpy as np\ndef main(n=0): return {ones}"));
        shell.run("xvm run make.py --output result=a.npy && xvm run a.py a=a.npy")
    };
    for shape in ["(6,)", "(2, 3)", "(3, 1, 2)"] {
        run(shape).assert_shows(&format!("float32 {shape} 6.0\n"));
    }
    run("(1, 3, 1, 2)").assert_fails(2, &["it has 4 axes", "at most 3"]);
}

#[test]
fn the_xml_has_the_python_names_and_lines() {
    let xml = fit().run("xvmc a.py --emit xml").stdout;
    for part in [
        r#"<LABEL name="weighted"/>"#,
        r#"text="    row_sums = table @ weights""#,
        r#"<INPUT name="repeats""#,
        r#"="row_sums"#,
    ] {
        assert!(xml.contains(part), "{part}: {xml}");
    }
}

#[test]
fn a_compiled_program_needs_no_source_even_for_its_errors() {
    let shell = Shell::with_program("from parts.ratio import of\nprint(of(1, 2))\nof(1, 0)\n");
    shell.write("parts/ratio.py", "def of(a, b):\n    return a / b\n");
    let direct = shell.run("xvm run a.py");
    direct.assert_fails(1, &["error[ZeroDivisionError]", "parts/ratio.py:2:12", "a.py:3:1"]);
    assert_eq!(direct.stdout, "0.5\n");
    shell.run("xvmc a.py && xvmc a.py --emit xml -o a.xml && rm -r a.py parts").assert_shows("");
    assert_eq!(shell.run("xvm run a.xvb"), direct);
    assert_eq!(shell.run("xvm run a.xml"), direct);
}
