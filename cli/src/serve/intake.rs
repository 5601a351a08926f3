//! Makes a job of a call's parameters, within the server's memory.

use super::call::{Item, whole_number};
use super::memory_plan::{MemoryPlan, PROGRAM_GROWTH};
use super::pool::{Lease, Pool};
use crate::{Engine, Error, Inputs, Job, Program};
use std::collections::HashSet;
use xvm_bytecode::{Instr, Tag, Value};
use xvm_jobs::{Given, describe_bytes};

/// A program that takes no more memory than this is never refused for the sake of others.
const SMALL_PROGRAM_BYTES: u64 = 256 << 10;
/// An error's report unpacks a program's source, copies it and lists its labels.
const SOURCE_GROWTH: u64 = 6;
/// What an input takes besides its name and its values.
const INPUT_BYTES: usize = 128;

/// Loads the programs and checks the inputs that calls bring.
pub struct Intake {
    engine: Engine,
    programs: Pool,
    max_xml: u64,
}

/// A program as a call brings it.
pub enum ProgramSource {
    Xml(String),
    Bytecode(Vec<u8>),
}

/// A job, with the memory of its program and its inputs.
pub struct Prepared {
    pub job: Job,
    pub leases: [Lease; 2],
}

impl Intake {
    pub fn new(engine: Engine, plan: MemoryPlan) -> Intake {
        Intake { engine, programs: Pool::new(plan.programs), max_xml: plan.max_xml }
    }

    /// The inputs take over the lease of the `body` that they came in.
    pub fn prepare(
        &self,
        code: ProgramSource,
        inputs: Vec<(String, Item)>,
        seed: u64,
        mut body: Lease,
    ) -> Result<Prepared, Error> {
        let (program, program_lease) = self.load(code)?;
        let (code, mut given) = (program.bytecode(), Inputs::default());
        let ints = HashSet::<&str>::from_iter(code.code.iter().filter_map(|instr| match instr {
            Instr::Input(input) if input.tag == Tag::Int => {
                Some(&*code.strings[input.name as usize])
            }
            _ => None,
        }));
        let mut bytes = 0;
        for (name, item) in inputs {
            let input = input(item, ints.contains(&*name))
                .map_err(|why| Error::new("input", format!("the input `{name}` {why}")))?;
            bytes += INPUT_BYTES + name.len();
            if let Given::Array { values, .. } = &input {
                bytes += size_of_val(&values[..]);
            }
            given.set(name, input);
        }
        body.resize(bytes as u64);
        Ok(Prepared {
            job: Job::new(&program).inputs(given).seed(seed),
            leases: [program_lease, body],
        })
    }

    fn load(&self, code: ProgramSource) -> Result<(Program, Lease), Error> {
        let (program, bytecode, source) = match code {
            ProgramSource::Xml(text) => {
                require_at_most(text.len() as u64, self.max_xml, "its XML has")?;
                let max_bytes = self.max_xml.try_into().unwrap_or(usize::MAX);
                let program = Program::from_xml_within(&self.engine, &text, max_bytes)?;
                let bytecode = program.bytecode().to_bytes().len();
                (program, bytecode, text.len() as u64)
            }
            ProgramSource::Bytecode(bytes) => {
                let most = self.programs.capacity / PROGRAM_GROWTH;
                require_at_most(bytes.len() as u64, most, "its bytecode has")?;
                let program = Program::from_bytecode(&self.engine, &bytes)?;
                let source = program.bytecode().source_bytes();
                (program, bytes.len(), source)
            }
        };
        // Strings are loaded as they are stored.
        let strings: usize = program.bytecode().strings.iter().map(String::len).sum();
        let bytes =
            (bytecode - strings) as u64 * PROGRAM_GROWTH + strings as u64 + source * SOURCE_GROWTH;
        require_at_most(bytes, self.programs.capacity, "with its source it may take")?;
        let lease = match bytes {
            ..=SMALL_PROGRAM_BYTES => Some(Lease::default()),
            _ => self.programs.take(bytes),
        };
        let busy = "the server is busy: other jobs' programs fill its memory; try again later";
        Ok((program, lease.ok_or_else(|| Error::new("limit", busy))?))
    }
}

fn require_at_most(bytes: u64, most: u64, measure: &str) -> Result<(), Error> {
    (bytes <= most).then_some(()).ok_or_else(|| {
        let (bytes, most) = (describe_bytes(bytes), describe_bytes(most));
        let message = format!(
            "the program is too large for this server's memory: {measure} {bytes}, and the limit \
             is {most}"
        );
        Error::new("limit", message)
    })
}

fn input(item: Item, is_int: bool) -> Result<Given, String> {
    let convert = |number| if is_int { exact_int(number) } else { Ok(number) };
    match item {
        Item::Number(number) => convert(number).map(Given::Number),
        Item::Text(text) if let Some(int) = whole_number(&text) => int.map(Given::Number),
        Item::Array(array) => {
            let (mut values, columns) = array.into_table()?;
            for value in &mut values {
                *value = convert(*value)?;
            }
            Ok(Given::Array { values, columns })
        }
        _ => Err("is neither a number nor an array".into()),
    }
}

/// Like `--seed`, it takes 64 bits with or without a sign.
pub fn seed(item: &Item) -> Option<Result<u64, Error>> {
    let int = match item {
        Item::Nil => return Some(Ok(0)),
        Item::Number(number) => exact_int(*number),
        Item::Text(text) if let Ok(seed) = text.trim().parse() => return Some(Ok(seed)),
        Item::Text(text) => whole_number(text)?,
        _ => return None,
    };
    Some(int.map(|int| int.bits).map_err(|why| Error::new("input", format!("the seed {why}"))))
}

/// XML-RPC's own ints have 32 bits, so many clients must send a larger one as a double.
fn exact_int(number: Value) -> Result<Value, String> {
    /// From here on, several ints round to the same double.
    const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match number.as_double() {
        _ if number.tag == Tag::Int => Ok(number),
        double if double.fract() != 0.0 => Err(format!("has {double:?}, which is not an int")),
        double if double.abs() < INEXACT => Ok(Value::int(double as i64)),
        double => Err(format!(
            "has {double:?}, and a double so large may have been rounded; send the int as a string \
             of digits"
        )),
    }
}
