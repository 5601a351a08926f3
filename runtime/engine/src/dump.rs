//! The text that `xvm disasm` shows of a compiled region.

use crate::compiled::{CompiledRegion, RegionCode};
use crate::lower::list;
use xvm_bytecode::Program;
use xvm_optimizer::PassSet;

/// What [`crate::Insight::listing`] shows besides threaded code. The default is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dump {
    /// The SSA after each of these.
    pub passes: PassSet,
    /// Machine code as assembly, and not only its size.
    pub machine_code: bool,
}

impl Dump {
    pub(crate) fn of(self, program: &Program, compiled: &CompiledRegion) -> String {
        let region = &compiled.region;
        let code = match &compiled.code {
            RegionCode::Threaded(lowered, _) => list(program, region, lowered),
            #[cfg(feature = "jit")]
            RegionCode::Machine(code) => {
                let assembly = self.machine_code.then(|| xvm_jit::listing(region));
                let assembly =
                    assembly.map(|text| text.unwrap_or_else(|error| format!("{error}\n")));
                format!("{} bytes of machine code\n{}", code.bytes(), assembly.unwrap_or_default())
            }
        };
        format!("{}{code}", region.dump(program))
    }
}
