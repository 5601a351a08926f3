//! Each node as an instruction, in straight fragments that have no order yet.

use super::allocate::{Allocation, param_loc, result_loc};
use super::moves::{self, Move};
use super::{ITEM_BYTES, Item, Origin};
use xvm_bytecode::{Bank, Condition, Pc};
use xvm_interp::{CellAt, Comparison, Inst, Label, Loc};
use xvm_optimizer::Meter;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::heat::Heat;
use xvm_optimizer::ir::*;

/// Until they are laid out, labels are positions in `fragments`.
pub struct Fragments {
    pub fragments: Vec<Fragment>,
    /// For each function, the fragment of its first block. The other blocks' follow it.
    pub entries: Vec<Label>,
}

/// Instructions that run straight through, and where control goes after them.
#[derive(Clone, Default)]
pub struct Fragment {
    pub items: Vec<Item>,
    pub then: Then,
    pub runs: f32,
    pub in_loop: Option<Pc>,
    /// Where it stands in its function's graph: an edge to a fragment that is not later closes a cycle.
    pub order: (usize, usize),
}

#[derive(Clone, Copy, Default)]
pub enum Then {
    #[default]
    Stop,
    Jump(Label),
    Branch {
        test: Comparison,
        yes: Label,
        no: Label,
        odds: f32,
    },
}

impl Fragment {
    pub fn item(&self, inst: Inst, origin: Origin) -> Item {
        Item { inst, origin, plain: 0, runs: self.runs, in_loop: self.in_loop }
    }
}

impl Fragments {
    pub fn new(region: &RegionIr) -> Fragments {
        let (mut fragments, mut entries) = (Vec::new(), Vec::new());
        for function in &region.functions {
            entries.push(fragments.len() as Label);
            fragments.resize(fragments.len() + function.blocks.len(), Fragment::default());
        }
        Fragments { fragments, entries }
    }

    pub fn add_function(
        &mut self,
        function: &Function,
        id: FunctionId,
        cfg: &Cfg,
        heat: &Heat,
        allocation: &Allocation,
        meter: &Meter,
    ) -> Option<()> {
        for &block in &cfg.order {
            let current = self.entries[id.index()] + block.raw();
            let (runs, in_loop, order) =
                (heat.runs[block], heat.in_loop[block], (cfg.position[block], 0));
            self.fragments[current as usize] =
                Fragment { runs, in_loop, order, ..Fragment::default() };
            let mut translator =
                Translator { fragments: self, function, id, allocation, meter, current };
            let nodes = &function.blocks[block].nodes;
            for (position, &node) in nodes.iter().enumerate() {
                translator.node(node, &nodes[position + 1..]);
                meter.check()?;
            }
            translator.end(&function.blocks[block].end, heat.odds(function, block));
            meter.check()?;
        }
        Some(())
    }
}

struct Translator<'a> {
    fragments: &'a mut Fragments,
    function: &'a Function,
    id: FunctionId,
    allocation: &'a Allocation,
    meter: &'a Meter,
    current: Label,
}

impl Translator<'_> {
    fn fragment(&mut self) -> &mut Fragment {
        &mut self.fragments.fragments[self.current as usize]
    }

    fn node(&mut self, id: NodeId, following: &[NodeId]) {
        let Node { op, bank, ref args, exit, routing, .. } = self.function[id];
        let dst = || self.allocation.loc(id);
        let arg = |position: usize| self.allocation.loc(args[position]);
        let at = |terms: usize, displacement| CellAt {
            terms: [0, 1].map(|term| (term < terms).then(|| arg(term))),
            displacement,
            routing,
        };
        let inst = match op {
            Op::Const(_) | Op::Param | Op::Result(_) => return,
            Op::Binary(op) => Inst::Binary { bank, op, dst: dst(), a: arg(0), b: arg(1) },
            Op::Unary(op) => Inst::Unary { bank, op, dst: dst(), a: arg(0) },
            Op::ToDouble => Inst::ToDouble { dst: dst(), a: arg(0) },
            Op::Truncate => Inst::Truncate { dst: dst(), a: arg(0) },
            Op::NumberToDouble => {
                Inst::NumberToDouble { dst: dst(), is_double: arg(0), bits: arg(1) }
            }
            Op::Bits => Inst::Bits { dst: dst(), a: arg(0) },
            Op::Order(bank) => Inst::Order { bank, dst: dst(), a: arg(0), b: arg(1) },
            Op::Test(..) => Inst::Test { dst: dst(), test: self.comparison(id) },
            Op::Select => Inst::Select { dst: dst(), choice: arg(0), yes: arg(1), no: arg(2) },
            Op::Load(tag, displacement) => {
                Inst::Load { tag, dst: dst(), at: at(args.len(), displacement) }
            }
            Op::Inspect(aspect, displacement) => {
                Inst::Inspect { aspect, dst: dst(), at: at(args.len(), displacement) }
            }
            Op::Store(tag, displacement) => Inst::Store {
                tag,
                at: at(args.len() - 1, displacement),
                value: arg(args.len() - 1),
            },
            Op::Poll => {
                return self.emit(
                    Inst::Trap,
                    Origin::SafePoint(self.id, exit.expect("a safe point has a state")),
                );
            }
            Op::Callout(_) | Op::Draw | Op::Seed | Op::Batch(_) => Inst::Trap,
            Op::Guard(expected) => return self.guard(id, expected),
            Op::Call(callee) => return self.call(id, callee, following),
        };
        self.emit(inst, Origin::Node(self.id, id));
    }

    fn emit(&mut self, inst: Inst, origin: Origin) {
        // It will stand in the fast copy and in the plain one.
        self.meter.allocate(2 * ITEM_BYTES);
        let item = self.fragment().item(inst, origin);
        self.fragment().items.push(item);
    }

    fn comparison(&self, test: NodeId) -> Comparison {
        let loc = |node| self.allocation.loc(node);
        match self.function[test] {
            Node { op: Op::Test(bank, relation), ref args, .. } => {
                let when =
                    if relation == Relation::Less { Condition::Less } else { Condition::Equal };
                Comparison { bank, when, a: loc(args[0]), b: loc(args[1]) }
            }
            _ => Comparison {
                bank: Bank::Int,
                when: Condition::NotEqual,
                a: loc(test),
                b: Loc::Imm(0),
            },
        }
    }

    fn guard(&mut self, id: NodeId, expected: bool) {
        let Fragment { runs, in_loop, order: (block, within), .. } = *self.fragment();
        let (on, off) =
            (self.fragments.fragments.len() as Label, self.fragments.fragments.len() as Label + 1);
        let after =
            |runs| Fragment { runs, in_loop, order: (block, within + 1), ..Fragment::default() };
        self.fragments.fragments.extend([after(runs), after(0.0)]);
        let test = self.comparison(self.function[id].args[0]);
        let (yes, no, odds) = if expected { (on, off, 1.0) } else { (off, on, 0.0) };
        self.fragment().then = Then::Branch { test, yes, no, odds };
        self.current = off;
        self.emit(Inst::Trap, Origin::Node(self.id, id));
        self.current = on;
    }

    fn call(&mut self, id: NodeId, callee: FunctionId, following: &[NodeId]) {
        let (function, allocation, frame) = (self.function, self.allocation, self.allocation.frame);
        let parked = allocation.parked_by.get(&id).into_iter().flatten();
        let parked = parked.filter_map(|&node| Some((node, allocation.parked[node]?)));
        let args = function[id]
            .args
            .iter()
            .enumerate()
            .map(|(position, &arg)| (arg, param_loc(frame, position)));
        self.move_out(parked.clone().chain(args));
        self.emit(
            Inst::Call { frame, to: self.fragments.entries[callee.index()] },
            Origin::Node(self.id, id),
        );
        let results = following.iter().map_while(|&node| match function[node].op {
            Op::Result(position) => Some((node, result_loc(frame, function[node].bank, position))),
            _ => None,
        });
        self.shuffle(parked.chain(results).map(|(node, src)| Move {
            bank: function[node].bank,
            dst: allocation.loc(node),
            src,
        }));
    }

    fn end(&mut self, end: &End, odds: f32) {
        let (function, allocation, first) =
            (self.function, self.allocation, self.fragments.entries[self.id.index()]);
        match *end {
            End::Jump { to, ref args } => {
                self.move_out(
                    args.iter()
                        .zip(&function.blocks[to].params)
                        .map(|(&arg, &param)| (arg, allocation.loc(param))),
                );
                self.fragment().then = Then::Jump(first + to.raw());
            }
            End::Branch { test, yes, no, .. } => {
                self.fragment().then = Then::Branch {
                    test: self.comparison(test),
                    yes: first + yes.raw(),
                    no: first + no.raw(),
                    odds,
                };
            }
            End::Return(ref values) => {
                self.move_out(values.iter().enumerate().map(|(position, &value)| {
                    (value, result_loc(0, function[value].bank, position))
                }));
                self.emit(Inst::Return, Origin::Glue);
            }
            End::Exit(exit) => self.emit(Inst::Trap, Origin::Exit(self.id, exit)),
            End::Open => unreachable!("every block that is reached has an end"),
        }
    }

    fn move_out(&mut self, values: impl Iterator<Item = (NodeId, Loc)>) {
        let (function, allocation) = (self.function, self.allocation);
        self.shuffle(values.map(|(node, dst)| Move {
            bank: function[node].bank,
            dst,
            src: allocation.loc(node),
        }));
    }

    fn shuffle(&mut self, moves: impl Iterator<Item = Move>) {
        let insts = moves::in_order(moves, Loc::Slot(self.allocation.frame - 1));
        insts.into_iter().for_each(|inst| self.emit(inst, Origin::Glue));
    }
}
