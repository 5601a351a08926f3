//! Cranelift's back end for the processor that this runs on.

use crate::Refusal;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use std::sync::LazyLock;

pub fn host() -> Result<&'static dyn TargetIsa, Refusal> {
    static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(detect);
    HOST.as_deref().ok_or(Refusal::Processor)
}

fn detect() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    for (name, value) in [
        // The optimiser has done that work, and knows which paths are cold.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_multi_ret_implicit_sret", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}
