//! A region's machine code as assembly text.

use crate::{Refusal, target, translate};
use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use xvm_optimizer::ir::RegionIr;

/// Compiles the region again, with Cranelift's listing turned on. Nothing is made executable.
pub fn listing(region: &RegionIr) -> Result<String, Refusal> {
    let isa = target::host()?;
    let functions = translate::translate(region, isa).functions;
    let texts = functions.into_iter().zip(region.functions.indices()).map(|(function, id)| {
        let mut context = Context::for_function(function);
        context.set_disasm(true);
        let compiled = context.compile(isa, &mut ControlPlane::default()).or(Err(Refusal::Size))?;
        let text = compiled.vcode.as_deref().expect("the listing was asked for");
        Ok(format!("function f{}\n{text}", id.index()))
    });
    texts.collect()
}
