//! What each method takes and gives.

use super::answer::{Answer, Fault, Reply};
use super::call::{self, Item};
use super::intake::{self, Intake, Prepared, ProgramSource};
use super::job_table::JobTable;
use super::memory_plan::MemoryPlan;
use super::pool::Lease;
use crate::Engine;
use std::sync::Arc;
use tokio::sync::Mutex;

/// A request up to this size never waits for memory or for another to be parsed.
pub const SMALL_REQUEST_BYTES: u64 = 16 << 10;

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

/// Answers XML-RPC calls.
pub struct Methods {
    job_table: Arc<JobTable>,
    /// Parsing and compiling take many times a request's size, so only one request does that at a time.
    intake: Arc<Mutex<Intake>>,
    max_request: u64,
}

/// A method and its parameters.
type Call = (&'static Method, Vec<Item>);

/// A call that has been read, and has nothing large left but its job.
enum Request {
    Run(Prepared),
    Submit(Prepared),
    Status(String),
    Result(String),
    Cancel(String),
    Reply(Reply),
}

impl Methods {
    pub fn new(job_table: Arc<JobTable>, engine: Engine, plan: MemoryPlan) -> Methods {
        let intake = Arc::new(Mutex::new(Intake::new(engine, plan)));
        Methods { job_table, intake, max_request: plan.max_request }
    }

    /// `lease` is the memory of `body`. Dropping the future gives up what it waits for.
    pub async fn answer(&self, body: Vec<u8>, lease: Lease) -> Arc<Answer> {
        let answered = async { self.perform(self.parse(body, lease).await?).await };
        answered.await.unwrap_or_else(|fault| small_answer(Err(fault.shortened())))
    }

    async fn parse(&self, body: Vec<u8>, lease: Lease) -> Result<Request, Fault> {
        let max_request = self.max_request;
        if body.len() as u64 > SMALL_REQUEST_BYTES {
            return self
                .with_intake(move |intake| request(intake, read(body, max_request)?, lease))
                .await;
        }
        match read(body, max_request)? {
            call if call.0.takes_program() => {
                self.with_intake(|intake| request(intake, call, lease)).await
            }
            (method, params) => query(method, &params),
        }
    }

    async fn with_intake(
        &self,
        work: impl FnOnce(&Intake) -> Result<Request, Fault> + Send + 'static,
    ) -> Result<Request, Fault> {
        let intake = self.intake.clone().lock_owned().await;
        let done = tokio::task::spawn_blocking(move || work(&intake).map_err(Fault::shortened));
        done.await.map_err(super::bug)?
    }

    async fn perform(&self, request: Request) -> Result<Arc<Answer>, Fault> {
        Ok(small_answer(Ok(match request {
            Request::Run(job) => return Ok(self.job_table.run(job).await?),
            Request::Result(id) => return Ok(self.job_table.answer(&id).await?),
            Request::Submit(job) => Reply::Text(self.job_table.submit(job)?),
            Request::Status(id) => Reply::State(self.job_table.state(&id)?),
            Request::Cancel(id) => Reply::Boolean(self.job_table.cancel(&id).await?),
            Request::Reply(reply) => reply,
        })))
    }
}

fn small_answer(reply: Result<Reply, Fault>) -> Arc<Answer> {
    Answer::new(reply, Lease::default()).into()
}

fn read(body: Vec<u8>, max_request: u64) -> Result<Call, Fault> {
    let read = xvm_xml::decode_text(body).and_then(|mut xml| {
        xml.shrink_to_fit();
        if xml.len() as u64 > max_request {
            return Err("in UTF-8 it is larger than --max-request".into());
        }
        call::read(&xml)
    });
    let (name, params) = read
        .map_err(|why| Fault(MALFORMED, format!("the request is no XML-RPC call: {why:.1000}")))?;
    Ok((find(&name)?, params))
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

fn request(intake: &Intake, (method, params): Call, lease: Lease) -> Result<Request, Fault> {
    if !method.takes_program() {
        return query(method, &params);
    }
    let mut params = params.into_iter();
    let [program, inputs, seed, more] = [(); 4].map(|()| params.next().unwrap_or(Item::Nil));
    let code = match (program, more) {
        (Item::Text(xml), Item::Nil) => ProgramSource::Xml(xml),
        (Item::Bytes(bytecode), Item::Nil) => ProgramSource::Bytecode(bytecode),
        _ => return Err(method.misuse()),
    };
    let inputs = match inputs {
        Item::Struct(inputs) => inputs,
        Item::Nil => Vec::new(),
        _ => return Err(method.misuse()),
    };
    let seed = intake::seed(&seed).ok_or_else(|| method.misuse())??;
    let job = intake.prepare(code, inputs, seed, lease)?;
    Ok(if method.name == "xvm.run" { Request::Run(job) } else { Request::Submit(job) })
}

/// A call that starts no job.
fn query(method: &Method, params: &[Item]) -> Result<Request, Fault> {
    // No id is as long.
    let id = |text| format!("{text:.100}");
    Ok(match (method.name, params) {
        ("xvm.status", [Item::Text(text)]) => Request::Status(id(text)),
        ("xvm.result", [Item::Text(text)]) => Request::Result(id(text)),
        ("xvm.cancel", [Item::Text(text)]) => Request::Cancel(id(text)),
        ("system.listMethods", []) => {
            Request::Reply(Reply::texts(METHODS.iter().map(|method| method.name)))
        }
        ("system.methodHelp", [Item::Text(name)]) => {
            Request::Reply(Reply::Text(find(name)?.help.into()))
        }
        ("system.methodSignature", [Item::Text(name)]) => {
            let signatures = find(name)?.signatures.iter();
            Request::Reply(Reply::List(
                signatures.map(|types| Reply::texts(types.to_vec())).collect(),
            ))
        }
        _ => return Err(method.misuse()),
    })
}

impl Method {
    fn takes_program(&self) -> bool {
        matches!(self.name, "xvm.run" | "xvm.submit")
    }

    fn misuse(&self) -> Fault {
        Fault(WRONG_PARAMETERS, format!("wrong parameters: {}", self.help))
    }
}
