//! Runs every instruction in every mode and copy, many times on a small stack. A handler that calls
//! the next one where it should jump to it overflows that stack.

use xvm_bytecode::{Bank, BinaryOp, Condition, Element, Tag, UnaryOp, Value};
use xvm_interp::*;
use xvm_memory::budget::Budget;
use xvm_memory::cache::{Aspect, Route, Routing};
use xvm_memory::{CellType, Cells, Disk};

/// Each leaked frame takes at least 16 bytes.
const ROUNDS: u32 = 6_000;
const STACK_BYTES: usize = 64 << 10;
const COPIES: usize = 8;
/// Where the one instruction under test jumps to: whatever follows it.
const NEXT: Label = Label::MAX;

#[test]
fn no_handler_grows_the_stack() {
    let run = || {
        let budget = Budget::new(u64::MAX >> 1, || false);
        let _entered = budget.enter();
        let (mut machine, mut disk) = (RegisterMachine::new().unwrap(), Disk::default());
        for Target { tag, element, displacement, .. } in targets() {
            let cells = Cells::new(displacement, TARGET_CELLS.into()).unwrap();
            if let Some(element) = element {
                disk.allocate(cells, CellType { tag, element }).unwrap();
            }
            let one = Value { tag, bits: one(Bank::of(tag)) };
            (0..TARGET_CELLS).for_each(|at| disk.set(displacement as u32 + at, one).unwrap());
        }
        let insts = instructions();
        assert!(insts.len() > 10_000);
        insts.into_iter().for_each(|inst| repeat(&mut machine, &mut disk, inst));
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
}

/// Loops over each copy of `inst`, with every operand set to 1 before it, until the fuel runs out.
fn repeat(machine: &mut RegisterMachine, disk: &mut Disk, inst: Inst) {
    let mut code = Vec::new();
    let returns = matches!(inst, Inst::Return | Inst::ReturnSum { .. });
    let calls = matches!(inst, Inst::Call { .. } | Inst::PassCall { .. });
    let resets: Vec<Inst> = [(Bank::Int, 1), (Bank::Double, 1f64.to_bits())]
        .into_iter()
        .flat_map(|(bank, one)| {
            places(bank).into_iter().map(move |dst| Inst::Move { bank, dst, src: Loc::Imm(one) })
        })
        .filter(
            |reset| matches!(reset, Inst::Move { bank, dst, .. } if is_written(inst, *bank, *dst)),
        )
        .collect();
    for _ in 0..COPIES {
        code.extend(&resets);
        let (mut inst, next) = (inst, code.len() as Label + 1);
        inst.target_mut().into_iter().for_each(|to| *to = next + Label::from(calls));
        if returns {
            code.extend([Inst::Call { frame: 8, to: next + 1 }, Inst::Jump { to: next + 2 }, inst]);
        } else if calls {
            code.extend([inst, Inst::Jump { to: next + 2 }, Inst::Return]);
        } else {
            code.push(inst);
        }
    }
    code.push(Inst::Jump { to: 0 });
    let code = assemble(&code, |_| 1.0);

    machine.start(&code, 100);
    places(Bank::Int).into_iter().for_each(|loc| machine.set(Bank::Int, loc, 1));
    places(Bank::Double).into_iter().for_each(|loc| machine.set(Bank::Double, loc, 1f64.to_bits()));
    // In a build without tail calls, handlers return to a loop, and a few rounds show that they run.
    machine.refuel(if cfg!(tail_calls) {
        ROUNDS * (1 + 3 * COPIES as u32 * u32::from(jumps(inst)))
    } else {
        50
    });
    let mut at = machine.run(disk, &code, 0);
    // Each copy of a load or store may have to open its window.
    for _ in 0..COPIES {
        if let Some(cell) = inst.access().filter(|_| machine.has_fuel()) {
            let bank = if let Inst::Store { tag, .. } = inst { Bank::of(tag) } else { Bank::Int };
            let address = machine.address(cell).unwrap();
            assert!(machine.cells(disk).prepare(code.site(at), address, one(bank), 0), "{inst:?}");
            at = machine.run(disk, &code, at);
        }
    }
    assert!(!machine.has_fuel(), "{inst:?} trapped at {at}");
}

const TARGET_CELLS: u32 = 3;

/// Cells that hold 1, and the route that leads to them.
#[derive(Clone, Copy)]
struct Target {
    tag: Tag,
    /// `None` in a page.
    element: Option<Element>,
    displacement: i64,
    routing: Routing,
}

/// One for each way in which handlers reach a cell.
fn targets() -> Vec<Target> {
    use Element::*;
    let paged = [Tag::Int, Tag::Double, Tag::Cell].map(|tag| (tag, None, Route::PAGES));
    let tag = |element: Element| if element.is_float() { Tag::Double } else { Tag::Int };
    let own = [U8, I16, I32, I64, F32, F64].map(|it| (tag(it), Some(it), Route::of(it)));
    let scattered = [(Tag::Double, Some(F64), Route::of(F64) | Route::SCATTERED)];
    let target = |(at, (tag, element, route)): (i64, _)| Target {
        tag,
        element,
        displacement: 4096_i64 * at,
        routing: Routing { pc: 0, route },
    };
    (0_i64..).zip(paged.into_iter().chain(own).chain(scattered)).map(target).collect()
}

fn one(bank: Bank) -> u64 {
    if bank == Bank::Int { 1 } else { 1f64.to_bits() }
}

fn jumps(mut inst: Inst) -> bool {
    inst.target_mut().is_some()
        || matches!(inst, Inst::Return | Inst::ReturnSum { .. } | Inst::Scan { .. })
}

fn is_written(inst: Inst, bank: Bank, place: Loc) -> bool {
    match inst {
        Inst::Binary { bank: written, dst, .. } | Inst::Unary { bank: written, dst, .. } => {
            (written, dst) == (bank, place)
        }
        Inst::NumberToDouble { dst, .. } => (Bank::Double, dst) == (bank, place),
        Inst::Count { test, .. } => bank == Bank::Int && place == test.a,
        Inst::Steps { counters, .. } => bank == Bank::Int && counters.contains(&place),
        Inst::Scan { counter: dst, .. } | Inst::PassCall { dst, .. } => {
            bank == Bank::Int && place == dst
        }
        Inst::ReturnSum { .. } => (bank, place) == (Bank::Int, Loc::Reg(0)),
        _ => false,
    }
}

fn places(bank: Bank) -> Vec<Loc> {
    let slot = Loc::Slot(FIRST_SLOT + u32::from(bank == Bank::Double));
    (0..register_count(bank) as u8).map(Loc::Reg).chain([slot]).collect()
}

fn operands(bank: Bank) -> Vec<Loc> {
    places(bank).into_iter().chain([Loc::Imm(one(bank))]).collect()
}

fn instructions() -> Vec<Inst> {
    use {BinaryOp::*, Condition::*};
    let mut all = vec![Inst::Jump { to: NEXT }, Inst::Call { frame: 8, to: NEXT }, Inst::Return];
    macro_rules! each {
        ($name:ident in $values:expr, $($rest:tt)*) => { for $name in $values { each!($($rest)*); } };
        ($inst:expr) => { all.push($inst) };
    }
    let (ints, int_places) = (|| operands(Bank::Int), || places(Bank::Int));
    let conditions = [Always, Equal, NotEqual, Greater, NotGreater, Less, NotLess];
    let terms = || ints().into_iter().map(Some).chain([None]);
    for bank in [Bank::Int, Bank::Double] {
        let is_taken =
            |op: &&BinaryOp| if bank == Bank::Int { op.takes_ints() } else { op.takes_doubles() };
        let (binary, unary) = (BinaryOp::ALL.iter().filter(is_taken), UnaryOp::ALL.iter().copied());
        each!(dst in places(bank), src in operands(bank), Inst::Move { bank, dst, src });
        each!(op in binary, dst in places(bank), a in operands(bank), b in operands(bank), Inst::Binary { bank, op: *op, dst, a, b });
        each!(op in unary, dst in places(bank), a in places(bank), Inst::Unary { bank, op, dst, a });
        each!(a in operands(bank), Inst::Order { bank, dst: Loc::Reg(0), a, b: a });
        each!(when in conditions, a in operands(bank), b in operands(bank), Inst::Branch { test: Comparison { bank, when, a, b }, to: NEXT });
        each!(when in conditions, dst in int_places(), a in operands(bank), b in operands(bank), Inst::Test { dst, test: Comparison { bank, when, a, b } });
    }
    let test = |when, a, b| Comparison { bank: Bank::Int, when, a, b };
    for Target { tag, displacement, routing, .. } in targets() {
        let at = |first, second| CellAt { terms: [first, second], displacement, routing };
        each!(dst in places(Bank::of(tag)), a in terms(), b in terms(), Inst::Load { tag, dst, at: at(a, b) });
        each!(value in operands(Bank::of(tag)), a in terms(), b in terms(), Inst::Store { tag, at: at(a, b), value });
        if tag == Tag::Int {
            each!(aspect in [Aspect::Tag, Aspect::IsDouble, Aspect::Bits], dst in int_places(), a in terms(), Inst::Inspect { aspect, dst, at: at(a, None) });
        }
        if Inst::fuses_loads(routing.route) {
            each!(when in conditions, a in int_places(), b in ints(), term in int_places(), Inst::LoadBranch { term, displacement, routing, test: test(when, a, b), to: NEXT });
        }
        if Inst::scans(routing.route) {
            each!(when in conditions, a in int_places(), b in ints(), counter in int_places(), Inst::Scan { counter, step: 0, displacement, routing, test: test(when, a, b) });
        }
    }
    each!(dst in places(Bank::Double), is_double in int_places(), bits in int_places(), Inst::NumberToDouble { dst, is_double, bits });
    each!(dst in int_places(), a in places(Bank::Double), Inst::Bits { dst, a });
    each!(op in [Div, Mod], by in [4, 7], dst in int_places(), a in ints(), Inst::Binary { bank: Bank::Int, op, dst, a, b: Loc::Imm(by) });
    each!(dst in places(Bank::Double), a in ints(), Inst::ToDouble { dst, a });
    each!(dst in int_places(), a in operands(Bank::Double), Inst::Truncate { dst, a });
    each!(dst in int_places(), choice in int_places(), yes in ints(), no in ints(), Inst::Select { dst, choice, yes, no });

    each!(when in conditions, a in int_places(), b in ints(), Inst::Count { step: Loc::Imm(1), test: test(when, a, b), to: NEXT });
    each!(a in int_places(), b in int_places(), x in ints(), y in ints(), Inst::Moves { dst: [a, b], src: [x, y] });
    each!(a in int_places(), b in int_places(), Inst::Steps { counters: [a, b], steps: [1, -1] });
    each!(a in ints(), Inst::PassCall { dst: Loc::Slot(10), a, b: Loc::Imm(1), frame: 8, to: NEXT });
    each!(a in ints(), b in ints(), Inst::ReturnSum { a, b });
    all
}
