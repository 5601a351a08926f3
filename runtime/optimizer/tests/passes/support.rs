//! Profiles a case in the stepper and optimises it, with no engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_machine::{Child, Console, Host, SegmentId, Takes, Task, Values};
use xvm_optimizer::ir::RegionIr;
use xvm_optimizer::{
    Hints, MAX_INSTRUCTIONS, Meter, ObstacleKind, Pass, Profile, Request, Root, Target, draft,
    optimise,
};

const PROFILED_ITERATIONS: usize = 20;

pub fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/cases")
}

/// The loop at the label `hot` in the pass's case, with a snapshot after every pass.
pub fn optimised(pass: Pass) -> (Program, RegionIr) {
    let path = cases().join(format!("{pass}.xml"));
    let program = xvm_xml::compile_file(&path, &Default::default()).unwrap().program;
    let (profile, mut task) = (Profile::new(&program), Task::main(&program, 0));
    let mut arrivals = 0;
    while arrivals <= PROFILED_ITERATIONS {
        let pc = task.pc;
        task.step(&program, &mut NoHost).unwrap();
        profile.observe(&program, pc, &task);
        arrivals += usize::from(program.label_at(task.pc) == Some("hot"));
    }

    let mut hints = Hints::default();
    if pass != Pass::PlanBatches {
        // A batch would only make the other passes' snapshots longer.
        hints
            .unbatched
            .extend([false, true].map(|is_nest| ((task.pc, is_nest), ObstacleKind::ShortBatches)));
    }
    let request = Request {
        program: &program,
        profile: &profile,
        task: &task,
        root: Root::Loop,
        heeded: Default::default(),
        max_instructions: MAX_INSTRUCTIONS,
        dumped: Pass::ALL.iter().copied().collect(),
    };
    let meter = Meter::new(u64::MAX, usize::MAX);
    let draft = draft(&request, &mut hints, &meter).unwrap();
    let region = optimise(draft, &hints, Target::Handlers, &meter).unwrap();
    (program, region)
}

/// The cases only compute.
struct NoHost;

impl Host for NoHost {
    fn keep_running(&mut self) -> bool {
        true
    }

    fn fork(&mut self, _: Child) -> bool {
        unreachable!()
    }

    fn put(&mut self, _: SegmentId, _: Values, _: Takes) -> Option<bool> {
        unreachable!()
    }

    fn take(&mut self, _: SegmentId) -> Option<Arc<Values>> {
        unreachable!()
    }

    fn console(&mut self) -> &mut Console {
        unreachable!()
    }

    fn job_seed(&self) -> u64 {
        0
    }
}
