//! The verifier finds each kind of planted fault, and says where it is.

use crate::support::optimised;
use xvm_bytecode::{Bank, BinaryOp, Tag};
use xvm_optimizer::ir::*;
use xvm_optimizer::{Pass, Placement, verify};

/// A valid loop, with the names of its parts:
///
/// ```text
/// b0(start):         jump header(start)
/// header(counter):   test = less counter, 9;  branch test ? body : done
/// body:              next = add counter, 1 or exit;  jump header(next)
/// done:              exit
/// ```
#[derive(Clone, Copy)]
struct Parts {
    header: BlockId,
    body: BlockId,
    done: BlockId,
    counter: NodeId,
    test: NodeId,
    next: NodeId,
    state: StateId,
}

fn counting_loop() -> (Function, Parts) {
    let mut f = Function::default();
    let [entry, header, body, done] = [(); 4].map(|()| f.add_block());
    let [start, counter] = [entry, header].map(|block| f.add_param(block, Bank::Int));
    let [one, nine] = [1, 9].map(|number| f.int(number));
    let bindings = vec![Binding { var: VarId::new(1), value: Typed::new(Tag::Int, counter) }];
    let state = f.states.push(State { pc: 7, bindings, caller: None });
    let exit = Exit { state, cause: Cause::Leaves };
    let less = Op::Test(Bank::Int, Relation::Less);
    let test = f.append(header, Node::new(less, Bank::Int, &[counter, nine]));
    let add = Node::new(Op::Binary(BinaryOp::Add), Bank::Int, &[counter, one]);
    let next = f.append(body, Node { exit: Some(exit), ..add });
    f.blocks[entry].end = End::Jump { to: header, args: vec![start] };
    f.blocks[header].end = End::Branch { test, yes: body, no: done, odds: 0.9, state: None };
    f.blocks[body].end = End::Jump { to: header, args: vec![next] };
    f.blocks[done].end = End::Exit(exit);
    (f, Parts { header, body, done, counter, test, next, state })
}

type Fault = fn(&mut Function, Parts);

fn verdict(fault: Fault, placement: Placement) -> Result<(), String> {
    let (mut function, parts) = counting_loop();
    fault(&mut function, parts);
    let (_, mut region) = optimised(Pass::Tidy);
    region.functions[ROOT] = function;
    verify(&region, ROOT, placement).map_err(|error| error.to_string())
}

fn jump(f: &mut Function, from: BlockId, to: BlockId, args: &[NodeId]) {
    f.blocks[from].end = End::Jump { to, args: args.into() };
}

#[test]
fn each_planted_fault_is_named_with_its_place() {
    assert_eq!(verdict(|_, _| {}, Placement::Full), Ok(()));
    let faults: [(Fault, &str); 21] = [
        (
            |f, at| jump(f, at.done, at.header, &[at.next]),
            "b3: v5 is used where no definition dominates it",
        ),
        (
            |f, at| f.nodes[at.next].args[1] = at.next,
            "b2, v5: v5 is used where no definition dominates it",
        ),
        (|f, at| f.blocks[at.body].nodes.push(at.test), "b2, v4: v4 is defined twice"),
        (
            |f, at| f.blocks[at.body].nodes.push(at.counter),
            "b2, v1: a constant or parameter is listed as a node",
        ),
        (
            |f, at| f.blocks[at.header].params.push(at.next),
            "b0: the jump to b1 has 1 arguments, not 2",
        ),
        (|f, at| f.nodes[at.counter].bank = Bank::Double, "b0: the jump to b1 needs double for v0"),
        (|f, at| f.nodes[at.counter].op = Op::Poll, "b1: v1 is no parameter"),
        (|f, at| f.nodes[at.next].bank = Bank::Double, "b2, v5: it needs double for v1"),
        (|f, at| f.nodes[at.test].bank = Bank::Double, "b1, v4: it gives int, not double"),
        (|f, at| f.nodes[at.next].args.truncate(1), "b2, v5: it has 1 arguments, not 2"),
        (
            |f, at| f.nodes[at.next] = Node::new(Op::Result(0), Bank::Int, &[at.test]),
            "b2, v5: its argument has no result 0",
        ),
        (
            |f, at| f.nodes[at.next] = Node::new(Op::Load(Tag::Int, 0), Bank::Int, &[at.counter]),
            "b2, v5: it has no exit",
        ),
        (|f, at| f.blocks[at.done].end = End::Open, "b3: the block has no terminator"),
        (|f, at| f.blocks[at.done].end = End::Return(vec![]), "b3: the root function returns"),
        (|f, at| jump(f, at.done, ENTRY, &[at.counter]), "b3: b0 cannot be jumped to"),
        (|f, at| jump(f, at.body, at.done, &[]), "b1: the branch's target b3 has another way in"),
        (|f, at| _ = f.add_param(at.done, Bank::Int), "b1: the branch's target b3 has parameters"),
        (
            |f, at| f.states[at.state].bindings[0].value.node = at.next,
            "b2, v5: in the state at @7, v5 is used where no definition dominates it",
        ),
        (
            |f, at| f.states[at.state].bindings[0].value.tag = Tag::Double,
            "b2, v5: in the state at @7, v1 cannot have the tag double",
        ),
        (
            |f, at| f.states[at.state].bindings.extend_from_within(..),
            "b2, v5: in the state at @7, the variables are repeated or out of order",
        ),
        (
            |f, at| f.states[at.state].caller = Some(at.state),
            "b2, v5: the state at @7 is not newer than its caller's",
        ),
    ];
    for (fault, message) in faults {
        assert_eq!(verdict(fault, Placement::Full), Err(format!("f0, {message}")));
    }
}

#[test]
fn only_a_scheduled_branch_works_out_its_own_test() {
    let unplaced: Fault = |f, at| f.blocks[at.header].nodes.clear();
    let undefined =
        |value| Err(format!("f0, b1: {value} is used where no definition dominates it"));
    assert_eq!(verdict(unplaced, Placement::Scheduled), Ok(()));
    assert_eq!(verdict(unplaced, Placement::Full), undefined("v4"));
    let of_a_later_value: Fault = |f, at| {
        f.blocks[at.header].nodes.clear();
        f.nodes[at.test].args[0] = at.next;
    };
    assert_eq!(verdict(of_a_later_value, Placement::Scheduled), undefined("v5"));
}

#[test]
fn a_call_must_match_its_callee() {
    let (_, mut region) = optimised(Pass::DropUnusedParams);
    assert!(verify(&region, ROOT, Placement::Scheduled).is_ok());
    region.functions[ROOT + 1].add_param(ENTRY, Bank::Int);
    let error = verify(&region, ROOT, Placement::Scheduled).unwrap_err();
    assert!(matches!(region.functions[ROOT][error.node.unwrap()].op, Op::Call(_)), "{error}");
    assert!(error.message.contains("arguments"), "{error}");
}
