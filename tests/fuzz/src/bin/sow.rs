//! Writes each target's seeds to where `cargo fuzz` looks for them.

use std::{fs, io};

fn main() -> io::Result<()> {
    for target in xvm_fuzz::TARGETS {
        let folder = xvm_tests::in_repository(&format!("tests/fuzz/corpus/fuzz_{}", target.name));
        fs::create_dir_all(&folder)?;
        for (number, seed) in (target.seeds)().into_iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
