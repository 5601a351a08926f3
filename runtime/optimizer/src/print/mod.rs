//! The SSA as text. `docs/commands.md` explains the notation.
//!
//! Values and blocks keep their numbers from pass to pass, so two dumps can be compared line by line.

mod plan;

use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use std::fmt::{self, Display, Formatter, from_fn};
use xvm_bytecode::{Bank, Program, Tag, Value, mnemonic, printable};

/// One function of a region, as it is now or as it was after some pass.
#[derive(Clone, Copy)]
pub struct FunctionText<'a> {
    /// Without it, registers are shown by position.
    pub program: Option<&'a Program>,
    pub region: &'a RegionIr,
    pub id: FunctionId,
    pub function: &'a Function,
}

impl RegionIr {
    /// Each snapshot, under the name of its pass.
    pub fn dump<'a>(&'a self, program: &'a Program) -> impl Display {
        from_fn(move |f| {
            self.snapshots.iter().try_for_each(|snapshot| {
                writeln!(f, "; after {}\n{}", snapshot.pass, snapshot.text(program, self))
            })
        })
    }
}

impl Snapshot {
    pub fn text<'a>(&'a self, program: &'a Program, region: &'a RegionIr) -> FunctionText<'a> {
        FunctionText { program: Some(program), region, id: self.id, function: &self.function }
    }
}

impl Display for FunctionText<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let function = self.function;
        let mut is_placed = index_vec![false; function.nodes.len()];
        let placed =
            function.blocks.iter().flat_map(|block| block.params.iter().chain(&block.nodes));
        placed.for_each(|&node| is_placed[node] = true);
        let printer = Printer { text: *self, is_placed };
        printer.heading(f)?;
        Cfg::new(function).order.into_iter().try_for_each(|block| printer.block(f, block))
    }
}

struct Printer<'a> {
    text: FunctionText<'a>,
    is_placed: IndexVec<NodeId, bool>,
}

impl Printer<'_> {
    fn heading(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "function f{}", self.text.id.index())?;
        if self.text.id == ROOT {
            let expects = self.text.region.expects.iter().map(|&(var, expect)| match expect {
                Expect::Type(Type::Of(tag)) => format!("{}: {}", self.var(var), mnemonic(tag)),
                Expect::Type(Type::Number) => format!("{}: number", self.var(var)),
                Expect::Value(Value { tag, bits }) => {
                    format!("{}: {} {}", self.var(var), mnemonic(tag), number(Bank::of(tag), bits))
                }
            });
            write!(f, " expects {{{}}}", list(expects))?;
        }
        writeln!(f)
    }

    fn block(&self, f: &mut Formatter, id: BlockId) -> fmt::Result {
        let function = self.text.function;
        let block = &function.blocks[id];
        let typed =
            |&param: &NodeId| format!("v{}: {}", param.index(), mnemonic(function[param].bank));
        write!(f, "b{}({}):", id.index(), list(block.params.iter().map(typed)))?;
        f.write_str(if block.needs_no_poll { " no_poll" } else { "" })?;
        writeln!(f, "{}", self.kept_state(block.state))?;
        block.nodes.iter().try_for_each(|&node| self.node(f, node))?;
        match block.end {
            End::Jump { to, ref args } => {
                writeln!(f, "    jump b{}({})", to.index(), self.values(args))
            }
            End::Branch { test, yes, no, odds, state } => {
                let (test, yes, no) = (self.value(test), yes.index(), no.index());
                let state = self.kept_state(state);
                writeln!(f, "    branch {test} ? b{yes} : b{no}  odds {odds:.2}{state}")
            }
            End::Return(ref values) => writeln!(f, "    return({})", self.values(values)),
            End::Exit(exit) => writeln!(f, "    {}", self.exit(exit)),
            End::Open => writeln!(f, "    open"),
        }
    }

    fn node(&self, f: &mut Formatter, id: NodeId) -> fmt::Result {
        let node = &self.text.function[id];
        let name = match node.op {
            Op::Store(..) | Op::Guard(_) | Op::Poll | Op::Seed => String::new(),
            _ => format!("v{} = ", id.index()),
        };
        let exit = node.exit.map(|exit| format!("  or {}", self.exit(exit))).unwrap_or_default();
        writeln!(f, "    {name}{}{exit}", self.operation(node))?;
        match node.op {
            Op::Batch(site) => plan::write_batch(f, &self.text.region.batches[site].plan),
            _ => Ok(()),
        }
    }

    fn operation(&self, node: &Node) -> String {
        let (bank, args) = (mnemonic(node.bank), self.values(&node.args));
        let route = node.routing.route;
        let text = match node.op {
            Op::Binary(op) => format!("{}.{bank} {args}", mnemonic(op)),
            Op::Unary(op) => format!("{}.{bank} {args}", mnemonic(op)),
            Op::Order(of) => format!("order.{} {args}", mnemonic(of)),
            Op::Test(of, relation) => format!("{}.{} {args}", mnemonic(relation), mnemonic(of)),
            Op::Load(tag, by) => {
                format!("load.{} {} via {route:?}", mnemonic(tag), self.address(&node.args, by))
            }
            Op::Inspect(aspect, by) => format!(
                "inspect.{} {} via {route:?}",
                mnemonic(aspect),
                self.address(&node.args, by)
            ),
            Op::Store(tag, by) => {
                let (terms, value) = node.args.split_at(node.args.len().saturating_sub(1));
                let (address, value) = (self.address(terms, by), self.values(value));
                format!("store.{} {address}, {value} via {route:?}", mnemonic(tag))
            }
            Op::Guard(true) => format!("guard {args}"),
            Op::Guard(false) => format!("guard_not {args}"),
            Op::Call(callee) => format!("call f{}({args})", callee.index()),
            Op::Callout(at) => format!("callout @{}({args})", self.text.region.callouts[at].pc),
            Op::Batch(_) => format!("batch({args})"),
            Op::Result(position) => format!("result.{bank} {args}, {position}"),
            Op::Select => format!("{}.{bank} {args}", mnemonic(node.op)),
            Op::Const(_)
            | Op::Param
            | Op::ToDouble
            | Op::Truncate
            | Op::Poll
            | Op::Draw
            | Op::Seed
            | Op::NumberToDouble
            | Op::Bits => {
                format!("{} {args}", mnemonic(node.op))
            }
        };
        text.trim_end().into()
    }

    fn address(&self, terms: &[NodeId], displacement: i64) -> String {
        let mut parts = Vec::from_iter(terms.iter().map(|&term| self.value(term)));
        parts.extend((displacement != 0 || terms.is_empty()).then(|| displacement.to_string()));
        format!("[{}]", parts.join(" + "))
    }

    /// A constant is shown where it is used, and so is a node that stands in no block.
    fn value(&self, id: NodeId) -> String {
        let node = &self.text.function[id];
        match node.op {
            Op::Const(bits) => number(node.bank, bits),
            op if op.is_pure() && !self.is_placed[id] => format!("({})", self.operation(node)),
            _ => format!("v{}", id.index()),
        }
    }

    fn values(&self, ids: &[NodeId]) -> String {
        list(ids.iter().map(|&id| self.value(id)))
    }

    fn exit(&self, Exit { state, cause }: Exit) -> String {
        let kind = match cause {
            Cause::Leaves => "exit".into(),
            Cause::Deoptimisation => "deopt".into(),
            Cause::Speculation(pc) => format!("deopt(moved ahead of @{pc})"),
        };
        format!("{kind} {}", self.state(state))
    }

    fn kept_state(&self, state: Option<StateId>) -> String {
        state.map(|state| format!("  state {}", self.state(state))).unwrap_or_default()
    }

    fn state(&self, state: StateId) -> String {
        let binding = |&Binding { var, value: Typed { tag, node, is_double } }: &Binding| match tag
        {
            _ if let Some(is_double) = is_double => {
                format!("{}: number {} {}", self.var(var), self.value(node), self.value(is_double))
            }
            Tag::Empty => format!("{}: empty", self.var(var)),
            Tag::Int | Tag::Double => format!("{}: {}", self.var(var), self.value(node)),
            _ => format!("{}: {} {}", self.var(var), mnemonic(tag), self.value(node)),
        };
        let frames = self.text.function.frames(state);
        let frames =
            frames.map(|at| format!("@{} {{{}}}", at.pc, list(at.bindings.iter().map(binding))));
        Vec::from_iter(frames).join(" in ")
    }

    fn var(&self, var: VarId) -> String {
        match (self.text.region.vars[var], self.text.program) {
            (Var::Flag, _) => "flag".into(),
            (Var::Cell(address), _) => format!("m{address}"),
            (Var::Reg(reg), Some(program)) => {
                printable(program.register_name(reg).to_string().chars())
            }
            (Var::Reg(reg), None) => format!("register{}", reg.index()),
        }
    }
}

fn number(bank: Bank, bits: u64) -> String {
    match bank {
        Bank::Int => (bits as i64).to_string(),
        Bank::Double => format!("{:?}", f64::from_bits(bits)),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
