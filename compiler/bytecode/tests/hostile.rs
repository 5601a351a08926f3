//! What the verifier and the loader refuse.

use xvm_bytecode::RegisterName::{Named, Numbered};
use xvm_bytecode::*;
use xxhash_rust::xxh3::xxh3_64;

const HEADER: usize = 28;

fn module(instr: Instr) -> Module {
    let source = Source { text: "<a/>\n<b/>".into(), offsets: vec![0, 5], ..Source::default() };
    Module {
        code: vec![instr, Instr::End],
        start: 0,
        constants: vec![Value::int(1)],
        strings: vec!["n".into()],
        registers: vec![Numbered(0), Numbered(1), Numbered(5), Named(0)],
        documents: vec![Document::new("a.xml".into(), 0..2, source)],
    }
}

fn fork(change: impl FnOnce(&mut Fork)) -> Instr {
    let mut fork = Fork {
        entry: 1,
        waits: false,
        params: vec![Param {
            to: Place::Cell(1),
            source: Src::constant(0),
            convert: UnaryOp::ToInt,
        }],
        clone: vec![Range::Cells { first: 1, last: 2 }],
        to: vec![Range::Pointed {
            start: RangePart::Cell(0),
            length: RangePart::Src(Src::reg(Reg(3))),
        }],
        count: None,
        placement: Placement { node: Some(0), ..Placement::default() },
    };
    change(&mut fork);
    Instr::Fork(Box::new(fork))
}

fn file() -> Vec<u8> {
    Program::verify(module(fork(|_| {}))).unwrap().to_bytes()
}

/// A file with this body, and the length and checksum that go with it.
fn forged(body: &[u8]) -> Vec<u8> {
    [&file()[..12], &(body.len() as u64).to_le_bytes(), &xxh3_64(body).to_le_bytes(), body].concat()
}

#[test]
fn a_bad_instruction_is_refused() {
    let registers = |first, last| Range::Registers { first: Reg(first), last: Reg(last) };
    let returning = |range| Instr::Return(Box::new(vec![range]));
    let input = |tag, default| {
        let shape = InputShape::Scalar { to: registers(0, 0), default };
        Instr::Input(Box::new(Input { name: 0, tag, help: None, shape }))
    };
    let one = Src::constant(0);
    let kernel = |change: fn(&mut Kernel)| {
        let (op, data_type) = (KernelOp::Product, DataType::Float64);
        let (from, shape) = (vec![[one; 3]; 2], vec![one; 3]);
        let mut kernel = Kernel { op, data_type, to: [one; 3], from, shape };
        change(&mut kernel);
        Instr::Kernel(Box::new(kernel))
    };
    let cases = [
        (kernel(|it| it.from.truncate(1)), "wrong number of operands"),
        (kernel(|it| it.shape.truncate(2)), "wrong number of operands"),
        (kernel(|it| it.op = KernelOp::Sort), "wrong number of operands"),
        (kernel(|it| it.data_type = DataType::Int64), "cannot take its type"),
        (kernel(|it| it.to[2] = Src::constant(1)), "constant is unknown"),
        (kernel(|it| it.from[1][0] = Src::constant(1)), "constant is unknown"),
        (kernel(|it| it.shape[2] = Src::constant(1)), "constant is unknown"),
        (Instr::Seed { value: Src::reg(Reg(4)) }, "register or a constant is unknown"),
        (Instr::Seed { value: Src::constant(1) }, "constant is unknown"),
        (Instr::Jump { when: Condition::Always, to: 2 }, "outside the code"),
        (returning(Range::Const(1)), "constant is unknown"),
        (returning(Range::Cells { first: 2, last: 1 }), "descends"),
        (returning(registers(1, 0)), "not in a row"),
        (returning(registers(1, 2)), "not in a row"),
        (returning(registers(2, 3)), "not in a row"),
        (returning(registers(4, 4)), "not in a row"),
        (Instr::Fill(Box::new(Fill { to: Range::Const(0), value: one })), "immediate is written"),
        (
            Instr::Random(Box::new(Random { to: registers(0, 1), tag: Tag::Cell, mul: one })),
            "no number",
        ),
        (Instr::Join(Some(Box::new(registers(0, 0)))), "of cells"),
        (input(Tag::Text, None), "no number"),
        (input(Tag::Double, Some(0)), "another type"),
        (input(Tag::Int, Some(1)), "constant is unknown"),
        (fork(|fork| fork.entry = 2), "outside the code"),
        (fork(|fork| fork.placement.rank = Some(1)), "string is unknown"),
        (fork(|fork| fork.to = vec![registers(0, 0)]), "of cells"),
        (fork(|fork| fork.clone = vec![Range::Const(0)]), "of cells"),
        (fork(|fork| fork.to.push(fork.clone[0])), "several ranges"),
        (fork(|fork| fork.count = Some(fork.clone[0])), "one place"),
        (fork(|fork| fork.params[0].to = Place::Cell(2)), "in order"),
        (fork(|fork| fork.params[0].to = Place::Reg(Reg(4))), "register is unknown"),
        (fork(|fork| fork.params[0].convert = UnaryOp::Sin), "conversion"),
    ];
    for (instr, rule) in cases {
        let invalid = Program::verify(module(instr)).unwrap_err();
        assert!(invalid.pc == Some(0) && invalid.rule.contains(rule), "{invalid}, not {rule}");
    }
}

#[test]
fn bad_tables_are_refused() {
    let changes: [fn(&mut Module); 12] = [
        |module| module.start = 2,
        |module| module.code[1] = Instr::Quit,
        |module| module.code.push(Instr::End),
        |module| module.documents.clear(),
        |module| module.documents[0].code.end = 3,
        |module| module.constants.push(Value::EMPTY),
        |module| module.constants.push(Value { tag: Tag::Text, bits: 1 }),
        |module| module.strings.push("n".into()),
        |module| module.registers.swap(0, 1),
        |module| module.registers.swap(0, 3),
        |module| module.registers.push(Named(0)),
        |module| module.registers.push(Named(1)),
    ];
    for (case, change) in changes.into_iter().enumerate() {
        let mut module = module(Instr::Quit);
        change(&mut module);
        assert!(Program::verify(module).is_err(), "case {case}");
    }
}

#[test]
fn a_file_is_read_back_as_it_was_written() {
    let program = Program::from_bytes(&file()).unwrap();
    assert_eq!(program.code, module(fork(|_| {})).code);
    assert_eq!(program.location(1).text, "<b/>");
    assert_eq!(program.to_bytes(), file());
}

#[test]
fn every_truncation_is_refused_as_one() {
    let file = file();
    for length in 0..file.len() {
        assert!(matches!(Program::from_bytes(&file[..length]), Err(LoadError::Truncated)));
    }
}

#[test]
fn every_flipped_bit_and_an_added_byte_are_refused() {
    for bit in 0..file().len() * 8 {
        let mut file = file();
        file[bit / 8] ^= 1 << (bit % 8);
        assert!(Program::from_bytes(&file).is_err(), "bit {bit}");
    }
    assert!(matches!(Program::from_bytes(&[file(), vec![0]].concat()), Err(LoadError::Altered)));
}

#[test]
fn a_forged_body_is_refused_or_is_safe_to_use() {
    let body = &file()[HEADER..];
    let (mut refused, mut listed) = (0, 0);
    // What a thread allocates once is no leak.
    Program::from_bytes(&file()).unwrap();
    for at in 0..body.len() {
        let huge_number = [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F];
        let bytes = (0..=u8::MAX).map(|byte| vec![byte]).chain([huge_number.into(), vec![]]);
        for piece in bytes {
            let file = forged(&[&body[..at], &piece, &body[at + 1..]].concat());
            let memory = allocation_counter::measure(|| match Program::from_bytes(&file) {
                Ok(program) => {
                    listed += program.disassemble(&mut std::io::sink()).map_or(0, |()| 1)
                }
                Err(_) => refused += 1,
            });
            assert_eq!(memory.bytes_current, 0, "{piece:?} at {at} leaks");
            assert!(memory.bytes_max < 100 << 10, "{piece:?} at {at}: {memory:?}");
        }
    }
    assert!(refused > 0 && listed > body.len());
}

#[test]
fn code_of_many_chunks_is_read_back_whole_and_verified_in_each() {
    const LENGTH: Pc = 200_001;
    let jump = |to| Instr::Jump { when: Condition::Always, to };
    let mut long = module(Instr::Quit);
    long.code = (1..LENGTH).map(jump).chain([Instr::End]).collect();
    let source =
        Source { text: "<a/>".into(), offsets: vec![0; LENGTH as usize], ..Source::default() };
    long.documents = vec![Document::new("a.xml".into(), 0..LENGTH, source)];
    let bytes = Program::verify(long.clone()).unwrap().to_bytes();
    assert!(Program::from_bytes(&bytes).unwrap().code == long.code);

    // The last byte is `End`, and the one before it the top of the last jump's target.
    let mut body = bytes[HEADER..].to_vec();
    let top = body.len() - 2;
    body[top] += 1;
    let error = Program::from_bytes(&forged(&body)).unwrap_err();
    assert!(
        matches!(error, LoadError::Invalid(Invalid { pc: Some(pc), .. }) if pc == LENGTH - 2),
        "{error}"
    );
}
