//! What each method takes and gives.

use super::desk::{Desk, Outcome};
use super::wire::{self, Item};
use crate::status::JobFailure;
use crate::{Error, Job, Table};
use hyper::body::Bytes;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use xvm_bytecode::Tag;

// The codes that XML-RPC servers have agreed on. A job's errors have its exit status as theirs.
const MALFORMED: i64 = -32700;
const NO_SUCH_METHOD: i64 = -32601;
const WRONG_PARAMETERS: i64 = -32602;

struct Method {
    name: &'static str,
    /// The result's type, and then the parameters'.
    signatures: &'static [&'static [&'static str]],
    help: &'static str,
}

#[rustfmt::skip]
const METHODS: [Method; 8] = [
    Method { name: "system.listMethods", signatures: &[&["array"]], help: "system.listMethods() gives the methods' names." },
    Method { name: "system.methodHelp", signatures: &[&["string", "string"]], help: "system.methodHelp(name) describes a method." },
    Method { name: "system.methodSignature", signatures: &[&["array", "string"]],
        help: "system.methodSignature(name) gives the types of a method's result and parameters." },
    Method { name: "xvm.cancel", signatures: &[&["boolean", "string"]],
        help: "xvm.cancel(id) stops a submitted job, and says whether it was still going." },
    Method { name: "xvm.result", signatures: &[&["struct", "string"]],
        help: "xvm.result(id) waits for a submitted job, and gives what xvm.run would have." },
    Method { name: "xvm.run",
        signatures: &[&["struct", "string", "struct"], &["struct", "base64", "struct"], &["struct", "string", "struct", "int"], &["struct", "base64", "struct", "int"]],
        help: "xvm.run(program, inputs, seed) runs XML text or base64 bytecode on a struct of numbers and arrays, \
            and gives a struct with `lines` and `outputs`. The inputs and the seed may be left out." },
    Method { name: "xvm.status", signatures: &[&["struct", "string"]],
        help: "xvm.status(id) gives a struct whose `state` is queued, running, succeeded, failed or cancelled." },
    Method { name: "xvm.submit",
        signatures: &[&["string", "string", "struct"], &["string", "base64", "struct"], &["string", "string", "struct", "int"], &["string", "base64", "struct", "int"]],
        help: "xvm.submit(program, inputs, seed) takes what xvm.run does, and gives a job's id at once." },
];

struct Fault(i64, String);

/// The response to a request's body. Once the caller `has_left`, what it waits for is given up.
pub fn answer(desk: &Arc<Desk>, body: Bytes, has_left: Arc<AtomicBool>) -> String {
    let read = wire::read_call(&body)
        .map_err(|why| Fault(MALFORMED, format!("the request is no XML-RPC call: {why}")));
    drop(body);
    match read.and_then(|(name, params)| call(desk, find(&name)?, params, has_left)) {
        Ok(item) => wire::response(&item),
        Err(Fault(code, text)) => wire::fault(code, text),
    }
}

fn find(name: &str) -> Result<&'static Method, Fault> {
    let missing = || {
        Fault(
            NO_SUCH_METHOD,
            format!("there is no method `{name:.100}`; system.listMethods lists them"),
        )
    };
    METHODS.iter().find(|method| method.name == name).ok_or_else(missing)
}

fn call(
    desk: &Arc<Desk>,
    method: &Method,
    params: Vec<Item>,
    has_left: Arc<AtomicBool>,
) -> Result<Item, Fault> {
    Ok(match (method.name, &params[..]) {
        ("xvm.run", _) => {
            let ticket = desk.admit(has_left)?;
            results(&ticket.run(job(method, params)?))?
        }
        ("xvm.submit", _) => {
            let ticket = desk.admit(Arc::default())?;
            Item::Text(desk.submit(ticket, job(method, params)?)?)
        }
        ("xvm.status", [Item::Text(id)]) => {
            Item::structure([("state", Item::Text(desk.state(id)?.into()))])
        }
        ("xvm.result", [Item::Text(id)]) => results(&*desk.outcome(id, &has_left)?)?,
        ("xvm.cancel", [Item::Text(id)]) => Item::Boolean(desk.cancel(id)?),
        ("system.listMethods", []) => Item::texts(METHODS.iter().map(|method| method.name)),
        ("system.methodHelp", [Item::Text(name)]) => Item::Text(find(name)?.help.into()),
        ("system.methodSignature", [Item::Text(name)]) => Item::List(
            find(name)?.signatures.iter().map(|types| Item::texts(types.iter().copied())).collect(),
        ),
        _ => return Err(method.misuse()),
    })
}

fn job(method: &Method, params: Vec<Item>) -> Result<Job, Fault> {
    let mut params = params.into_iter();
    let [program, inputs, seed, more] = [(); 4].map(|()| params.next().unwrap_or(Item::Nil));
    let inputs = match inputs {
        Item::Struct(inputs) => inputs,
        Item::Nil => Vec::new(),
        _ => return Err(method.misuse()),
    };
    let seed = match (seed, more) {
        (Item::Number(seed), Item::Nil) if seed.tag == Tag::Int => seed.bits,
        (Item::Nil, Item::Nil) => 0,
        _ => return Err(method.misuse()),
    };
    let job = match program {
        Item::Text(xml) => Job::from_xml(&xml)?,
        Item::Bytes(bytecode) => Job::from_bytecode(&bytecode)?,
        _ => return Err(method.misuse()),
    };
    Ok(inputs.into_iter().try_fold(job.seed(seed), |job, (name, item)| give(job, &name, item))?)
}

fn give(job: Job, name: &str, item: Item) -> Result<Job, Error> {
    let wrong = |what| Error::new("input", format!("the input `{name}` {what}"));
    match item {
        Item::Number(number) => Ok(job.input(name, number)),
        Item::Numbers(values) => Ok(job.array(name, &values, 1)),
        Item::List(rows) => {
            let (mut values, mut columns) = (Vec::new(), None);
            for (position, row) in (1..).zip(rows) {
                let Item::Numbers(row) = row else {
                    return Err(wrong("holds more than numbers, or rows of numbers".into()));
                };
                let columns = *columns.get_or_insert(row.len());
                if row.len() != columns {
                    return Err(wrong(format!(
                        "has {columns} values in its first row, and {} in row {position}",
                        row.len()
                    )));
                }
                values.extend(row);
            }
            Ok(job.array(name, &values, columns.unwrap_or(1) as u64))
        }
        _ => Err(wrong("is neither a number nor an array".into())),
    }
}

fn results(outcome: &Outcome) -> Result<Item, Error> {
    let results = outcome.as_ref().map_err(Error::clone)?;
    let array = |table: &Table| match table.columns {
        1 => Item::Numbers(table.values.clone()),
        _ => Item::List(table.rows().map(|row| Item::Numbers(row.into())).collect()),
    };
    let outputs =
        Item::structure(results.outputs.iter().map(|(name, table)| (&**name, array(table))));
    Ok(Item::structure([("lines", Item::texts(results.lines())), ("outputs", outputs)]))
}

impl Method {
    fn misuse(&self) -> Fault {
        Fault(WRONG_PARAMETERS, format!("wrong parameters: {}", self.help))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        let JobFailure { status, error: Error { kind, report, .. } } = error.into();
        let named = report.strip_prefix("error:").map(|rest| format!("error[{kind}]:{rest}"));
        Fault(status.into(), named.unwrap_or(report))
    }
}
