//! `xvm serve`: runs programs for clients of XML-RPC.

mod answer;
mod call;
mod connections;
mod http;
mod intake;
mod job_table;
mod memory_plan;
mod methods;
mod pool;

use crate::execution::{Execution, Limits, parse_size};
use crate::status::{self, JobFailure, say};
use crate::{Engine, Error};
use clap::Args;
use job_table::{Backend, JobTable};
use memory_plan::MemoryPlan;
use methods::Methods;
use pool::Pool;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use xvm_jobs::memory;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
/// Besides one for each job that runs. The callers who may wait for jobs are fewer.
const CONNECTIONS: usize = 256;

#[derive(Args)]
#[command(
    after_help = "Clients give XVM_TOKEN as the password of HTTP basic authentication. If it is not set, a \
    token is made and printed. --timeout defaults to 10m here, and --max-memory to a job's share of \
    what the process may use."
)]
pub struct ServeCommand {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8642")]
    listen: SocketAddr,
    /// How many jobs run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    max_jobs: u16,
    /// Refuse a larger request [default: 64M, or a 32nd of what the process may use if that is less]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_request: Option<u64>,
    #[command(flatten)]
    execution: Execution,
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    on_cluster: crate::cluster::RunOnCluster,
}

impl ServeCommand {
    pub fn execute(self) -> ExitCode {
        crate::allocator::fit_address_space();
        crate::allocator::keep_giving_back();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.map_err(JobFailure::bad_request).and_then(|runtime| {
            let served = runtime.block_on(self.serve());
            runtime.shutdown_background();
            served
        });
        served.err().map_or(0, JobFailure::report).into()
    }

    async fn serve(self) -> Result<(), JobFailure> {
        let cannot_listen =
            |error| JobFailure::bad_request(format!("cannot listen on {}: {error}", self.listen));
        let listener = http::listen(self.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        if !address.ip().is_loopback() {
            say("warning: the token and all data travel unencrypted; put a TLS proxy in front");
        }
        let backend = self.backend().await?;
        let given = std::env::var("XVM_TOKEN").ok().filter(|token| !token.is_empty());
        let token = given.clone().map_or_else(random_word, Ok).map_err(JobFailure::bad_request)?;
        let stop = crate::signals::stop_signal().map_err(JobFailure::bad_request)?;
        status::print(|out| match given {
            Some(_) => writeln!(out, "listening on http://{address}/RPC2"),
            None => writeln!(out, "token: {token}\nlistening on http://xvm:{token}@{address}/RPC2"),
        });
        let limits = self.execution.limits;
        let plan = MemoryPlan::of(
            memory::usable(),
            self.max_jobs.into(),
            self.max_request,
            limits.max_memory,
        );
        let (server, job_table) =
            assemble(backend, self.execution.engine(), limits, self.max_jobs.into(), plan, token);
        tokio::select! {
            () = server.accept_all(listener) => {}
            () = stop => {}
        }
        // Jobs on a cluster would otherwise go on, with nobody to take their results.
        job_table.close().await;
        Ok(())
    }

    async fn backend(&self) -> Result<Backend, JobFailure> {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = self.on_cluster.open("serve")? {
            let cluster = Box::new(cluster.job_name("serve"));
            let connect = move || cluster.connect().map(|()| Backend::Cluster(cluster));
            return Ok(tokio::task::spawn_blocking(connect).await.map_err(bug)??);
        }
        Ok(Backend::Local)
    }
}

fn assemble(
    backend: Backend,
    engine: Engine,
    limits: Limits,
    max_jobs: usize,
    plan: MemoryPlan,
    token: String,
) -> (http::Server, Arc<JobTable>) {
    let limits = Limits { timeout: limits.timeout.or(Some(DEFAULT_TIMEOUT)), ..limits };
    let connections = Arc::default();
    let job_table =
        Arc::new(JobTable::new(backend, limits, max_jobs, plan, Arc::clone(&connections)));
    let server = http::Server {
        methods: Methods::new(job_table.clone(), engine, plan),
        token,
        max_request: plan.max_request,
        bodies: Pool::new(plan.bodies),
        max_connections: CONNECTIONS + max_jobs,
        connections,
    };
    (server, job_table)
}

/// For a task that has panicked.
fn bug(_: impl std::error::Error) -> Error {
    Error::new("io", "xvm met a bug of its own")
}

/// 128 bits that cannot be guessed.
fn random_word() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}
