//! The debugger on variables that are laid out by hand, also in ways that no front end would.

use crate::Folder;
use crate::debugger::converse;
use xvm_bytecode::*;

/// It fails in the library, which has by then overwritten `r0`.
const JOB: &str = r##"<XMLVM><SOURCE name="a.py"/><START/><LINE number="1" text="setup()"/>
<COPY to="r0-r5" from="#m10, #2, #3, #1, #0x7FFFFFFFFFFFFFFF, #m20"/>
<COPY to="m10-m15" from="#0.10000000149011612, #-2.0, #3.0, #4.0, #5.0, #6.0"/>
<COPY to="m21-m22, m30-m31" from="#m30, #2, #1, #0"/><STORE to="m1" from="#0"/>
<LINE number="2" text="sort()"/><LOCALCALL name="sort"/><QUIT/>
<SOURCE name="&lt;library>"/><LINE number="1" text="numpy.sort"/>
<LABEL name="sort"/><MOVE target="r0" source="#m99"/><FAIL message="ValueError"/></XMLVM>"##;

fn folder() -> Folder {
    let [start, two, three, one, huge, header, unknown] =
        [0, 1, 2, 3, 4, 5, 999].map(|n| Place::Reg(Reg(n)));
    let array = |data_type, start, shape: &[Place], steps: &[Place]| Layout::Array {
        data_type,
        start,
        shape: shape.into(),
        steps: steps.into(),
    };
    let number = |place| Layout::Number { place, data_type: None };
    let layouts = [
        ("a", number(one)),
        ("a", array(DataType::Float32, start, &[two, three], &[three, one])),
        ("z", array(DataType::Complex128, start, &[two], &[two])),
        ("flags", Layout::List { header, data_type: Some(DataType::Bool) }),
        ("pair", Layout::Tuple(vec![number(two), Layout::Described("None".into())])),
        ("freed", array(DataType::Int64, header, &[two], &[one])),
        ("long", array(DataType::Float32, start, &[huge], &[Place::Cell(1)])),
        ("vast", array(DataType::Float64, start, &[huge; 99], &[Place::Cell(1); 99])),
        ("wild", array(DataType::Float64, start, &[huge], &[huge])),
        ("lost", number(unknown)),
    ];
    let program = xvm_xml::compile_source("a.xml", JOB, &Default::default()).unwrap().program;
    let mut module = Module::clone(&program);
    let Document { name, code, .. } = module.documents[0].clone();
    let variables =
        layouts.map(|(name, layout)| Variable { name: name.into(), code: code.clone(), layout });
    let source = Source { variables: variables.into(), ..module.documents[0].source().clone() };
    module.documents[0] = Document::new(name, code, source);
    let folder = Folder::with_program("");
    folder.write("a.xvb", Program::verify(module).unwrap().to_bytes());
    folder
}

#[test]
fn each_layout_is_shown_as_the_calling_line_has_it() {
    converse(
        &folder(),
        "a.xvb",
        &[
            ("print a", "a has no value"),
            ("continue", "failing with error[ValueError], at a.py:2:1  sort()"),
            (
                "print a",
                "a = array([[0.1, -2.0, 3.0], [4.0, 5.0, 6.0]], shape=(2, 3), dtype=float32)",
            ),
            (
                "print a[1, -1] a[0][1], a[1]",
                "a[1, -1] = 6.0\na[0][1] = -2.0\na[1] = array([4.0, 5.0, 6.0], shape=(3,)",
            ),
            (
                "print z[1] flags pair pair[0]",
                "z[1] = (3+4j)\nflags = [True, False]\npair = (2, None)\npair[0] = 2",
            ),
            ("print freed", "freed is no longer in use"),
            ("print long", "[0.1, 0.1, 0.1, ..., 0.1, 0.1, 0.1]"),
            ("print a[2]", "error: the index 2 is outside a length of 2"),
            ("print a[0, 0, 0]", "error: there are too many indexes"),
            ("print a[x]", "error: `a[x]` is no variable or item"),
            ("print b", "error: there is no variable `b` here"),
            ("print m11", "m11 = -2.0"),
            ("locals", "lost has no value\npair = (2, None)\nvast = array([[[["),
            ("print wild", "wild is no longer in use"),
        ],
    );
}
