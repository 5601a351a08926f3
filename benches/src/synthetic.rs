//! Programs of any size, for timing the compiler and the loader.

use anyhow::Result;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// Keeps each document under the language's limit of 256 MiB.
const MOST_PER_DOCUMENT: usize = 5_000_000;
const BLOCK_LENGTH: usize = 10;

#[derive(Clone, Copy)]
pub enum Shape {
    /// Routines of ten instructions, each of which calls another.
    ManyRoutines,
    /// One routine with a label at every tenth instruction, and jumps in both directions.
    ManyLabels,
    /// One loop, which runs as often as the input `work` says.
    OneLoop,
}

/// Writes a program of about `instructions` instructions that by default ends as soon as it starts,
/// and gives its documents. The first is the main one.
pub fn write(folder: &Path, shape: Shape, instructions: usize) -> Result<Vec<PathBuf>> {
    let count = instructions.div_ceil(MOST_PER_DOCUMENT);
    let documents: Vec<PathBuf> = (0..count).map(|n| folder.join(format!("part{n}.xml"))).collect();
    for (number, path) in documents.iter().enumerate() {
        let mut out = BufWriter::new(File::create(path)?);
        writeln!(out, "<XMLVM>\n<START/>\n<FILL to=\"r0-r63\" value=\"#1\"/>")?;
        // The work is reachable for all that a compiler knows, but is skipped when run.
        writeln!(out, "<INPUT name=\"work\" type=\"int\" to=\"r0\" default=\"0\"/>")?;
        writeln!(out, "<MOVE target=\"64\" source=\"0\"/>")?;
        writeln!(out, "<CMP first=\"0\" second=\"#0\"/>\n<JEQ to=\"end\"/>")?;
        writeln!(out, "<LOCALCALL name=\"b0\" file=\"part{}.xml\"/>", (number + 1) % count)?;
        writeln!(out, "<LABEL name=\"end\"/>\n<QUIT/>")?;
        let blocks = (instructions / count / BLOCK_LENGTH).max(1);
        for block in 0..blocks {
            write_block(&mut out, shape, block, blocks)?;
        }
        writeln!(out, "<RETURN/>\n</XMLVM>")?;
        out.flush()?;
    }
    Ok(documents)
}

fn write_block(out: &mut impl Write, shape: Shape, block: usize, blocks: usize) -> Result<()> {
    let (a, b, cell) = (block % 61, block % 59, block % 1000);
    let (next, far) = ((block + 1) % blocks, block * 7919 % blocks);
    write!(
        out,
        r##"<LABEL name="b{block}"/>
<STORE to="{cell}" type="int">{block}</STORE>
<LOAD register="{a}" index="{cell}"/>
<ADD target="{b}" first="{a}" second="#{cell}"/>
<MUL first="{b}" second="{a}"/>
<MOVE target="63" source="{b}"/>
<SUB first="63" second="#1"/>
<CMP first="63" second="{a}"/>
"##
    )?;
    match shape {
        Shape::ManyRoutines => writeln!(out, "<LOCALCALL name=\"b{next}\"/>\n<RETURN/>")?,
        Shape::ManyLabels => writeln!(out, "<JGR to=\"b{far}\"/>\n<JEQ to=\"b{next}\"/>")?,
        Shape::OneLoop if next > 0 => {
            writeln!(out, "<JEQ to=\"b{next}\"/>\n<XOR first=\"62\" second=\"{b}\"/>")?
        }
        Shape::OneLoop => writeln!(
            out,
            "<SUB first=\"64\" second=\"#1\"/><CMP first=\"64\" second=\"#0\"/><JGR to=\"b0\"/>"
        )?,
    }
    Ok(())
}
