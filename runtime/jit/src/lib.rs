//! Machine code for the optimiser's regions, by Cranelift.
//!
//! Like the interpreter's handlers, the code raises no error and calls nothing but pure arithmetic.
//! For all else it traps to a [`Runtime`]. To exit, each open frame hands over its live values and returns.

mod executable;
mod exited;
mod listing;
mod run;
mod sharing;
mod site;
mod target;
mod translate;

pub use exited::{Departure, Exited, ExitedFrame};
pub use listing::listing;
pub use run::NativeStack;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, Function};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenError, Context, FinalizedRelocTarget, TextSectionBuilder};
use executable::Executable;
use sharing::Sharing;
use site::TrapSite;
use std::ops::RangeInclusive;
use xvm_bytecode::Pc;
use xvm_machine::Scale;
use xvm_memory::cache::{Attached, Sites};
use xvm_optimizer::ir::{ENTRY, ROOT, RegionIr};

/// A region's machine code, which is unmapped when this is dropped.
pub struct MachineCode {
    /// The root function comes first.
    executable: Executable,
    functions: Vec<PlacedFunction>,
    sites: Vec<TrapSite>,
    accesses: Sites,
    /// For each of those.
    sharing: Vec<Sharing>,
    savings: translate::Savings,
    arguments: usize,
    /// The stack that one call takes, if there are calls.
    frame_bytes: Option<RangeInclusive<usize>>,
}

/// The rest of the engine, as running machine code sees it.
pub trait Runtime {
    /// The task's disk, with the same cache throughout a run.
    fn cells(&mut self) -> Attached<'_>;

    /// As [`Attached::prepare`], for the access that was made from the instruction at `pc`.
    fn prepare(&mut self, position: usize, pc: Pc, address: u32, bits: u64) -> bool;

    /// The arguments of the region, or of a batch or callout, and then its results.
    fn values(&mut self) -> &mut Vec<u64>;

    /// The fuel has run out, in this loop or outside any. Gives more, and says whether to go on.
    fn tick(&mut self, in_loop: Option<Pc>) -> (u32, bool);

    fn batch(&mut self, site: usize);

    /// Says whether to go on.
    fn call_out(&mut self, callout: usize) -> bool;

    fn draw(&mut self, scale: Scale) -> u64;

    fn seed(&mut self, value: u64);
}

/// A function among the machine code.
struct PlacedFunction {
    start: usize,
    frame_bytes: usize,
    /// How far below the frame pointer its [buffer](site) is.
    buffer: usize,
    buffer_words: usize,
}

/// Why a region has not become machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the JIT does not support this processor")]
    Processor,
    #[error("the system forbids executable memory")]
    Memory,
    #[error("the code is too large to compile")]
    Size,
}

/// The most Cranelift instructions in a region. It bounds the time and memory of compiling, which nothing interrupts.
const MAX_INSTRUCTIONS: usize = 80_000;

/// Whether this process can run machine code of its own making.
pub fn probe() -> Result<(), Refusal> {
    target::host()?;
    Executable::new(&[0]).map(drop)
}

pub fn compile(region: &RegionIr) -> Result<MachineCode, Refusal> {
    let isa = target::host()?;
    let translated = translate::translate(region, isa);
    let sizes = translated.functions.iter().map(|function| function.dfg.num_insts());
    if sizes.sum::<usize>() > MAX_INSTRUCTIONS {
        return Err(Refusal::Size);
    }
    let mut text = isa.text_section_builder(translated.functions.len());
    let functions =
        translated.functions.into_iter().map(|function| append(function, isa, &mut *text));
    let functions = functions.collect::<Result<Vec<PlacedFunction>, Refusal>>()?;
    let called = functions[1..region.functions.len()].iter().map(|function| function.frame_bytes);
    let (accesses, sharing) = translated.accesses.into_iter().unzip();
    Ok(MachineCode {
        executable: Executable::new(&text.finish(&mut ControlPlane::default()))?,
        sites: translated.sites,
        accesses: Sites::new(accesses),
        sharing,
        savings: translated.savings,
        arguments: region.functions[ROOT].blocks[ENTRY].params.len(),
        frame_bytes: called.clone().min().zip(called.max()).map(|(least, most)| least..=most),
        functions,
    })
}

impl MachineCode {
    pub fn bytes(&self) -> usize {
        self.executable.len()
    }

    /// The ways in which it saves checks, for tests to see that they are used.
    pub fn savings(&self) -> impl Iterator<Item = &'static str> {
        let shares = self.sharing.iter().any(|access| access.leader.is_some());
        shares.then_some("SharedCheck").into_iter().chain(self.savings.iter().copied())
    }

    /// With its tables, and in whole pages.
    pub fn kept_bytes(&self) -> usize {
        let listed = |site: &TrapSite| match site {
            TrapSite::Exit(exit) => size_of_val(&*exit.nodes),
            _ => 0,
        };
        let tables = size_of_val(&*self.sites)
            + size_of_val(self.accesses.list())
            + 2 * size_of_val(&*self.sharing)
            + self.sites.iter().map(listed).sum::<usize>();
        self.bytes().next_multiple_of(4 << 10) + tables
    }

    fn function_at(&self, address: usize) -> &PlacedFunction {
        let offset = address - self.executable.start().addr();
        &self.functions[self.functions.partition_point(|function| function.start < offset) - 1]
    }
}

/// Compiles a function into `text`.
fn append(
    function: Function,
    isa: &dyn TargetIsa,
    text: &mut dyn TextSectionBuilder,
) -> Result<PlacedFunction, Refusal> {
    const CACHE_LINE: u32 = 64;
    const RETURN_ADDRESS_AND_LINK: usize = 16;
    let mut context = Context::for_function(function);
    if let Err(error) = context.compile(isa, &mut ControlPlane::default()) {
        assert!(!matches!(error.inner, CodegenError::Verifier(_)), "{error:?}");
        return Err(Refusal::Size);
    }
    let compiled = context.compiled_code().expect("it has just been compiled");
    let start = text.append(true, compiled.code_buffer(), CACHE_LINE, &mut ControlPlane::default());
    for call in compiled.buffer.relocs() {
        // Without SSE4.1, rounding is a call into a library that is not linked.
        let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = call.target else {
            return Err(Refusal::Processor);
        };
        let callee = context.func.params.user_named_funcs()[name].index as usize;
        if !text.resolve_reloc(start + u64::from(call.offset), call.kind, call.addend, callee) {
            return Err(Refusal::Processor);
        }
    }
    let layout = compiled.buffer.frame_layout().expect("a compiled function has a frame");
    let below = layout.frame_to_fp_offset as usize;
    let buffer = layout.stackslots.values().next().map_or(0, |slot| below - slot.offset as usize);
    let slot = context.func.sized_stack_slots.values().next();
    let buffer_words = slot.map_or(0, |slot| slot.size as usize / size_of::<u64>());
    let frame_bytes = below + RETURN_ADDRESS_AND_LINK;
    let placed = PlacedFunction { start: start as usize, frame_bytes, buffer, buffer_words };
    (frame_bytes <= run::MAX_FRAME_BYTES).then_some(placed).ok_or(Refusal::Size)
}
