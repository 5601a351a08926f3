//! A program against the XML that is emitted for it.

use crate::compile;
use xvm_bytecode::{Pc, Program};

/// Whether that XML compiles to the same instructions, at the same places of the same documents.
pub fn check_emitted(program: &Program) -> Result<(), String> {
    let mut xml = Vec::new();
    xvm_xml::emit(program, &mut xml).map_err(|error| error.to_string())?;
    let again = compile(str::from_utf8(&xml).map_err(|error| error.to_string())?)?;
    let outline = |program: &Program| {
        let documents =
            program.documents.iter().map(|it| (&it.name, &it.code, &it.source().description));
        format!("the start {} in {:?}", program.start, Vec::from_iter(documents))
    };
    let row =
        |program: &Program, pc| format!("{} at {:?}", program.listing(pc), program.location(pc));
    let rows = (0..program.code.len() as Pc).map(|pc| (row(program, pc), row(&again, pc)));
    match [(outline(program), outline(&again))].into_iter().chain(rows).find(|(a, b)| a != b) {
        Some((before, after)) => Err(format!("emitted as XML, {before} became {after}")),
        None => Ok(()),
    }
}
