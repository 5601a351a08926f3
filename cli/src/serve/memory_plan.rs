//! How the server divides the memory that its process may use.
//!
//! In sixteenths: 9 for jobs and their results, 2 for the one request that is being parsed and
//! compiled, 1 for request bodies and the inputs made of them, and 1 for programs. Under `ulimit`,
//! 2 are the engines' address space. The rest is for connections and the process itself.

const MAX_DEFAULT_REQUEST: u64 = 64 << 20;

/// The most memory that a byte of XML takes while it is compiled, and a byte of a `.xvb` once it
/// is loaded.
pub const PROGRAM_GROWTH: u64 = 64;

/// How many bytes each part of the server may use.
#[derive(Clone, Copy)]
pub struct MemoryPlan {
    pub max_request: u64,
    /// A job's memory, and once more its results.
    pub max_memory: u64,
    /// A program's XML, with its entities expanded.
    pub max_xml: u64,
    pub bodies: u64,
    pub programs: u64,
    pub results: u64,
    pub engines: u64,
}

impl MemoryPlan {
    /// A limit that is given holds even if `usable` has no room for it.
    pub fn of(
        usable: u64,
        jobs: u64,
        max_request: Option<u64>,
        max_memory: Option<u64>,
    ) -> MemoryPlan {
        let sixteenth = usable / 16;
        // Results have room for each running job, as much again to be fetched, and one job more
        // so that `xvm.run` goes on when that is full.
        let results = 2 * jobs + 1;
        let max_memory = max_memory.unwrap_or(9 * sixteenth / (jobs + results));
        // Parsing takes up to four times the request.
        let max_request = max_request.unwrap_or(MAX_DEFAULT_REQUEST.min(sixteenth / 2));
        let share = sixteenth.max(max_request.saturating_mul(2));
        MemoryPlan {
            max_request,
            max_memory,
            max_xml: share / PROGRAM_GROWTH * 2,
            bodies: share,
            programs: share,
            results: max_memory.saturating_mul(results),
            engines: 2 * sixteenth,
        }
    }
}
