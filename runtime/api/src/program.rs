//! A program that has been loaded into an engine.

use crate::{Bytecode, CompileOptions, Engine, Error, Insight, read_bytecode};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use xvm_jobs::{Activity, LoadedProgram, LoopExplanation};

/// The name of a program that came from no file.
const UNNAMED: &str = "program.xml";
const UNNAMED_PYTHON: &str = "program.py";

/// A verified program, with the profile and the compiled code that its runs have left. Each run
/// starts from what the earlier ones have learnt. Clones are the same program.
#[derive(Clone)]
pub struct Program(Arc<ProgramInner>);

struct ProgramInner {
    engine: Engine,
    loaded: LoadedProgram,
    name: String,
}

impl Program {
    /// Compiles XML text, which can name no other file.
    pub fn from_xml(engine: &Engine, text: &str) -> Result<Program, Error> {
        Program::from_xml_within(engine, text, usize::MAX)
    }

    /// As [`Program::from_xml`], but refuses a text that its entities expand past `max_bytes`.
    pub fn from_xml_within(
        engine: &Engine,
        text: &str,
        max_bytes: usize,
    ) -> Result<Program, Error> {
        let options =
            CompileOptions { is_confined: true, max_bytes: Some(max_bytes), ..Default::default() };
        Ok(Program::new(engine, UNNAMED, xvm_xml::compile_source(UNNAMED, text, &options)?.program))
    }

    /// Compiles Python text, which can import none of the user's modules.
    pub fn from_python(engine: &Engine, text: &str) -> Result<Program, Error> {
        let compiled = xvm_python::compile_source(UNNAMED_PYTHON, text)?;
        Ok(Program::new(engine, UNNAMED_PYTHON, compiled.program))
    }

    /// Verifies the bytes of a `.xvb` file.
    pub fn from_bytecode(engine: &Engine, bytes: &[u8]) -> Result<Program, Error> {
        let bytecode = Bytecode::from_bytes(bytes).map_err(|error| Error::new("compile", error))?;
        Ok(Program::new(engine, UNNAMED, bytecode))
    }

    /// Loads a `.xvb` file, or compiles an XML or Python file and those that it names.
    pub fn from_file(engine: &Engine, path: impl AsRef<Path>) -> Result<Program, Error> {
        Program::from_file_with(engine, path.as_ref(), &CompileOptions::default())
    }

    /// As [`Program::from_file`]. The options say where documents that are named by URL are found.
    pub fn from_file_with(
        engine: &Engine,
        path: &Path,
        options: &CompileOptions,
    ) -> Result<Program, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Program::new(engine, &name, read_bytecode(path, options)?))
    }

    /// Loads what a compiler has made. A cluster lists the program's jobs under `name`.
    pub fn new(engine: &Engine, name: &str, bytecode: Bytecode) -> Program {
        Program::sharing(engine, name, Arc::new(bytecode))
    }

    /// As [`Program::new`], for bytecode that is loaded more than once.
    pub fn sharing(engine: &Engine, name: &str, bytecode: Arc<Bytecode>) -> Program {
        let loaded = LoadedProgram::new(bytecode);
        Program(Arc::new(ProgramInner { engine: engine.clone(), loaded, name: name.into() }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn bytecode(&self) -> &Bytecode {
        self.0.loaded.program()
    }

    /// How often a loop or routine has been compiled, over all runs so far.
    pub fn compilations(&self) -> u64 {
        let insights = self.0.loaded.insights();
        insights.iter().filter_map(|insight| insight.activities.get(&Activity::Compiled)).sum()
    }

    /// What has been made of the hot code. Runs with and without checkpoints have separate code,
    /// and this tells of the code of the last run.
    pub fn insight(&self) -> Insight {
        self.0.loaded.insights().pop().unwrap_or_default()
    }

    /// One line for each hot loop: whether it has run in batches, and if not, why.
    pub fn explain_loops(&self) -> String {
        LoopExplanation { program: self.bytecode(), insight: &self.insight() }.to_string()
    }

    pub(crate) fn loaded(&self) -> &LoadedProgram {
        &self.0.loaded
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.0.name).finish_non_exhaustive()
    }
}
