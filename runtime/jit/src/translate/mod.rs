//! From the optimiser's SSA to Cranelift's, in one pass over each function.
//!
//! Every function takes the fuel first and then, if the region touches cells, the address of its sites. One
//! that is called returns the fuel ahead of its results.

mod access;
mod arithmetic;
mod control;
mod counted;
mod division;
mod exits;
mod gate;
mod sharing;
mod traps;
mod unrolling;
mod versioning;

use crate::Sharing;
use crate::site::TrapSite;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    self as clif, AbiParam, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData,
    StackSlotKind, Type, UserFuncName, Value,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use exits::Exits;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use xvm_bytecode::Bank;
use xvm_memory::cache::Site;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::heat::Heat;
use xvm_optimizer::ir::*;

const WORD: i32 = size_of::<u64>() as i32;
const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// The names of the ways in which code has been made faster, for tests to see that they are used.
pub type Savings = BTreeSet<&'static str>;

/// A region as Cranelift's functions, with the sites at which they trap.
pub struct Translated {
    /// The region's, and then the [`gate`].
    pub functions: Vec<clif::Function>,
    pub sites: Vec<TrapSite>,
    pub accesses: Vec<(Site, Sharing)>,
    pub savings: Savings,
}

/// What all of a region's functions are translated with.
struct RegionTranslation<'a> {
    region: &'a RegionIr,
    touches_cells: bool,
    signatures: Vec<Signature>,
    native: CallConv,
}

struct Translator<'a> {
    shared: &'a RegionTranslation<'a>,
    id: FunctionId,
    function: &'a Function,
    heat: Heat,
    sites: &'a mut Vec<TrapSite>,
    accesses: &'a mut Vec<(Site, Sharing)>,
    cursor: FuncCursor<'a>,
    /// `None` for constants, and for what only tests and exits work out.
    values: IndexVec<NodeId, Option<Value>>,
    blocks: IndexVec<BlockId, Option<clif::Block>>,
    /// The fuel on entering each block that a branch leads to.
    inherited: FxHashMap<BlockId, Value>,
    callees: FxHashMap<usize, clif::FuncRef>,
    exits: Exits,
    buffer: StackSlot,
    sites_pointer: Value,
    fuel: Value,
    is_cold: bool,
    /// Each load's and store's position among the accesses. Both versions of a loop have the same.
    positions: FxHashMap<NodeId, usize>,
    leaders: FxHashMap<NodeId, NodeId>,
    /// Whether this is a loop's [second version](versioning).
    is_in_version: bool,
    /// Where the next safe point, which is in this header, goes on after new fuel.
    restart: Option<(clif::Block, BlockId)>,
    /// Of the last call or draw.
    results: Vec<Value>,
    savings: Savings,
}

pub fn translate(region: &RegionIr, isa: &dyn TargetIsa) -> Translated {
    let touches_cells = region.functions.iter().any(|function| holds(function, Op::is_access));
    let native = isa.default_call_conv();
    let mut signatures = vec![signature(native, [I64; 3], [])];
    signatures
        .extend(region.functions.iter().skip(1).map(|function| called(function, touches_cells)));
    signatures.push(gate::signature());
    let shared = RegionTranslation { region, touches_cells, signatures, native };

    let (mut sites, mut accesses, mut savings): (_, _, Savings) = Default::default();
    let mut functions: Vec<clif::Function> = (shared.signatures.iter().cloned())
        .map(|signature| clif::Function::with_name_signature(UserFuncName::default(), signature))
        .collect();
    for (id, target) in region.functions.indices().zip(&mut functions) {
        let cfg = Cfg::new(&region.functions[id]);
        savings.extend(
            Translator::enter(&shared, id, &cfg, target, &mut sites, &mut accesses).translate(&cfg),
        );
    }
    gate::define(&mut functions[region.functions.len()], native);
    Translated { functions, sites, accesses, savings }
}

fn holds(function: &Function, is_such: impl Fn(Op) -> bool) -> bool {
    function.placed().any(|node| is_such(node.op))
}

fn called(function: &Function, touches_cells: bool) -> Signature {
    let types = |nodes: &'_ [NodeId]| Vec::from_iter(nodes.iter().map(|&n| ty(function[n].bank)));
    let returned = function.blocks.iter().find_map(|block| match &block.end {
        End::Return(values) => Some(types(values)),
        _ => None,
    });
    let hidden = std::iter::once(I64).chain(touches_cells.then_some(I64));
    let params = hidden.chain(types(&function.blocks[ENTRY].params));
    signature(CallConv::Tail, params, std::iter::once(I64).chain(returned.unwrap_or_default()))
}

fn signature(
    call_conv: CallConv,
    params: impl IntoIterator<Item = Type>,
    returns: impl IntoIterator<Item = Type>,
) -> Signature {
    Signature {
        params: params.into_iter().map(AbiParam::new).collect(),
        returns: returns.into_iter().map(AbiParam::new).collect(),
        call_conv,
    }
}

fn ty(bank: Bank) -> Type {
    if bank == Bank::Int { I64 } else { F64 }
}

impl<'a> Translator<'a> {
    fn enter(
        shared: &'a RegionTranslation,
        id: FunctionId,
        cfg: &Cfg,
        target: &'a mut clif::Function,
        sites: &'a mut Vec<TrapSite>,
        accesses: &'a mut Vec<(Site, Sharing)>,
    ) -> Translator<'a> {
        let function = &shared.region.functions[id];
        let buffer = StackSlotData::new(StackSlotKind::ExplicitSlot, 0, WORD.ilog2() as u8);
        let buffer = target.create_sized_stack_slot(buffer);
        let (cursor, given) = begin(target);
        let mut translator = Translator {
            shared,
            id,
            function,
            heat: Heat::new(function, cfg),
            sites,
            accesses,
            cursor,
            values: index_vec![None; function.nodes.len()],
            blocks: index_vec![None; function.blocks.len()],
            inherited: FxHashMap::default(),
            callees: FxHashMap::default(),
            exits: Exits::default(),
            buffer,
            sites_pointer: given[usize::from(shared.touches_cells)],
            fuel: given[0],
            is_cold: false,
            positions: FxHashMap::default(),
            leaders: FxHashMap::default(),
            is_in_version: false,
            restart: None,
            results: Vec::new(),
            savings: Savings::new(),
        };
        let params = &function.blocks[ENTRY].params;
        for (position, &param) in params.iter().enumerate() {
            translator.values[param] = Some(if id == ROOT {
                let (ty, offset) = (ty(function[param].bank), position as i32 * WORD);
                translator.cursor.ins().load(ty, TRUSTED, given[2], offset)
            } else {
                given[given.len() - params.len() + position]
            });
        }
        translator
    }

    fn translate(mut self, cfg: &Cfg) -> Savings {
        let function = self.function;
        if self.id != ROOT && holds(function, |op| matches!(op, Op::Call(_))) {
            let state = function.blocks[ENTRY].state.expect("an entry keeps its state");
            self.poll(Exit { state, cause: Cause::Leaves }, None);
        } else {
            self.leaders = sharing::leaders(function, cfg);
        }
        let counted = counted::counted_loops(function, cfg);
        for &block in &cfg.order {
            counted.get(&block).into_iter().for_each(|of| self.add_version(of));
            if block != ENTRY {
                self.open(block);
            }
            function.blocks[block].nodes.iter().for_each(|&node| self.node(block, node));
            self.end(block);
        }
        self.write_exits();
        self.savings
    }

    fn node(&mut self, block: BlockId, id: NodeId) {
        let Node { op, bank, ref args, exit, .. } = self.function[id];
        let exit_of = || exit.expect("it can exit");
        match op {
            Op::Const(_) | Op::Param => {}
            Op::Poll => self.poll(exit_of(), self.heat.in_loop[block]),
            Op::Guard(expected) => self.guard(args[0], expected, exit_of()),
            Op::Call(callee) => self.call(callee, args, exit_of()),
            Op::Batch(site) => self.batch(site, id),
            Op::Callout(callout) => self.call_out(callout, id, exit_of()),
            Op::Result(position) => self.values[id] = Some(self.result(args[0], position, bank)),
            Op::Load(..) | Op::Inspect(..) | Op::Store(..) => self.values[id] = self.access(id),
            Op::Draw => self.results = vec![self.draw(args[0])],
            Op::Seed => self.seed(args[0]),
            _ => self.values[id] = Some(self.compute(id)),
        }
    }

    fn value(&mut self, node: NodeId) -> Value {
        match self.function[node] {
            Node { op: Op::Const(bits), bank, .. } => self.constant(ty(bank), bits),
            _ => self.values[node].expect("a node is worked out before it is used"),
        }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        if ty == F64 {
            self.cursor.ins().f64const(clif::immediates::Ieee64::with_bits(bits))
        } else {
            self.int(bits as i64)
        }
    }

    fn int(&mut self, number: i64) -> Value {
        self.cursor.ins().iconst(I64, number)
    }

    fn new_block(&mut self) -> clif::Block {
        self.cursor.func.dfg.make_block()
    }

    /// Goes on in a block that has not been placed yet.
    fn switch_to(&mut self, block: clif::Block, is_cold: bool) {
        self.cursor.func.layout.append_block(block);
        if is_cold || self.is_cold {
            self.cursor.func.layout.set_cold(block);
        }
        self.cursor.goto_bottom(block);
    }
}

/// Opens a function's first block, and gives its parameters.
fn begin(function: &mut clif::Function) -> (FuncCursor<'_>, Vec<Value>) {
    let entry = function.dfg.make_block();
    function.layout.append_block(entry);
    let types = Vec::from_iter(function.signature.params.iter().map(|param| param.value_type));
    let params = types.into_iter().map(|ty| function.dfg.append_block_param(entry, ty)).collect();
    (FuncCursor::new(function).at_bottom(entry), params)
}

/// Calls a Rust function.
fn call_native(
    cursor: &mut FuncCursor,
    signature: Signature,
    address: *const (),
    args: &[Value],
) -> clif::Inst {
    let signature = cursor.func.import_signature(signature);
    let callee = cursor.ins().iconst(I64, address.expose_provenance() as i64);
    cursor.ins().call_indirect(signature, callee, args)
}
