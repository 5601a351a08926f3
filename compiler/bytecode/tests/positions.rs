//! Instructions may stand anywhere in their source, in any order.

use xvm_bytecode::*;

const TEXT: &str = "é = 0\nwhile é < 9:\n    é += 1\n";

/// The loop's test comes after its body, and is two instructions at one place.
fn rotated_loop() -> Module {
    let (counter, [zero, one, nine]) = (Src::reg(Reg(0)), [0, 1, 2].map(Src::constant));
    let code = [
        (Instr::Unary { op: UnaryOp::Copy, target: Reg(0), source: zero }, "é = 0"),
        (Instr::Jump { when: Condition::Always, to: 3 }, "while"),
        (Instr::Binary { op: BinaryOp::Add, target: Reg(0), first: counter, second: one }, "é +="),
        (Instr::Compare { first: counter, second: nine }, "< 9"),
        (Instr::Jump { when: Condition::Less, to: 2 }, "< 9"),
        (Instr::End, "é = 0"),
    ];
    let offsets = code.iter().map(|(_, text)| TEXT.find(text).unwrap() as u32).collect();
    let labels = [("test", 3), ("body", 2)].map(|(name, pc)| Label { name: name.into(), pc });
    let source = Source { text: TEXT.into(), offsets, labels: labels.into(), ..Source::default() };
    Module {
        code: code.map(|(instr, _)| instr).into(),
        start: 0,
        constants: [0, 1, 9].map(Value::int).into(),
        strings: Vec::new(),
        registers: vec![RegisterName::Numbered(0)],
        documents: vec![Document::new("loop.py".into(), 0..6, source)],
    }
}

fn as_built_and_as_loaded() -> [Program; 2] {
    let built = Program::verify(rotated_loop()).unwrap();
    let loaded = Program::from_bytes(&built.to_bytes()).unwrap();
    [built, loaded]
}

#[test]
fn a_source_is_read_back_as_it_was_written() {
    let [built, loaded] = as_built_and_as_loaded();
    assert_eq!(built.documents[0].source(), loaded.documents[0].source());
}

#[test]
fn each_instruction_has_its_own_location_and_label() {
    for program in as_built_and_as_loaded() {
        let found = (0..6).map(|pc| program.location(pc)).map(|at| (at.line, at.column));
        assert_eq!(Vec::from_iter(found), [(1, 1), (2, 1), (3, 5), (2, 9), (2, 9), (1, 1)]);
        assert_eq!(program.location(4).text, "while é < 9:");
        assert_eq!([2, 3, 4].map(|pc| program.label_at(pc)), [Some("body"), Some("test"), None]);
    }
}

#[test]
fn the_listing_shows_each_instruction_beside_its_text() {
    let expected = "\
; loop.py
>    0  move r0 <- #0                            ;    1  é = 0
     1  jump @3                                  ;    2  while é < 9:
body:
     2  add r0 <- r0, #1                         ;    3  é += 1
test:
     3  compare r0, #9                           ;    2  < 9:
     4  jump @2 if less                          ;    2  < 9:
     5  end                                      ;    1  é = 0
";
    for program in as_built_and_as_loaded() {
        let mut listing = Vec::new();
        program.disassemble(&mut listing).unwrap();
        assert_eq!(String::from_utf8(listing).unwrap(), expected);
    }
}

#[test]
fn a_source_that_a_file_would_lose_is_refused() {
    let changes: [fn(&mut Source); 2] = [
        |source| source.offsets.push(0),
        |source| source.labels = vec![source.labels[0].clone(); 100],
    ];
    for change in changes {
        let mut module = rotated_loop();
        let mut source = module.documents[0].source().clone();
        change(&mut source);
        module.documents = vec![Document::new("loop.py".into(), 0..6, source)];
        assert!(Program::verify(module).unwrap_err().rule.contains("too many offsets or labels"));
    }
}

/// The source of a file whose one variable is a number inside so many tuples, so many times.
fn stored_with_variables(depth: usize, count: usize) -> (Vec<Variable>, Source) {
    let number = Layout::Number { place: Place::Reg(Reg(0)), data_type: Some(DataType::Int8) };
    let nested = |inner, _| Layout::Tuple(vec![Layout::Described("None".into()), inner]);
    let variable =
        Variable { name: "é".into(), code: 1..6, layout: (0..depth).fold(number, nested) };
    let (mut module, variables) = (rotated_loop(), vec![variable; count]);
    let source = Source {
        description: "Counts.".into(),
        variables: variables.clone(),
        ..module.documents[0].source().clone()
    };
    module.documents[0] = Document::new("loop.py".into(), 0..6, source);
    let loaded = Program::from_bytes(&Program::verify(module).unwrap().to_bytes()).unwrap();
    (variables, loaded.documents[0].source().clone())
}

#[test]
fn variables_are_stored_unless_they_are_too_many_or_too_deep() {
    for (depth, count, are_kept) in [(0, 3, true), (32, 2, true), (33, 1, false), (0, 999, false)] {
        let (variables, source) = stored_with_variables(depth, count);
        assert_eq!((&*source.text, &*source.description), (TEXT, "Counts."));
        assert_eq!(source.variables, if are_kept { variables } else { Vec::new() });
    }
}
