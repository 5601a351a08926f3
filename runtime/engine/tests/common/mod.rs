use std::sync::Arc;
use xvm_bytecode::{Program, Value};
use xvm_engine::Tuning;
use xvm_machine::budget::Budget;
use xvm_machine::{Child, Console, Engine, Event, Host, SegmentId, Takes, Task, Values};

pub fn compile(body: &str) -> Arc<Program> {
    let text = format!("<XMLVM><START/>{body}</XMLVM>");
    xvm_xml::compile_source("test.xml", &text, &Default::default()).unwrap().program.into()
}

/// For threaded code, and for machine code if the build has it.
pub fn tunings() -> Vec<Tuning> {
    let usual = Tuning { jit_in_background: false, ..Tuning::default() };
    let mut tunings = vec![Tuning { jit_after: None, ..usual }];
    tunings.extend(cfg!(feature = "jit").then_some(Tuning { jit_after: Some(0), ..usual }));
    tunings
}

/// Runs a job that has `inputs` in its first cells, and returns what it returns.
pub fn run(engine: &dyn Engine, program: &Program, inputs: &[Value]) -> Vec<Value> {
    let (budget, mut runner) = (Budget::new(1 << 30, || false), engine.runner());
    let results = {
        let _entered = budget.enter();
        let mut task = Task::main(program, 1);
        (0..).zip(inputs).for_each(|(address, &value)| task.disk.set(address, value).unwrap());
        match runner.run(&mut task, &mut OneTask::default()) {
            Event::Done(Some(values)) => values.iter().collect(),
            event => panic!("{event:?}"),
        }
    };
    assert_eq!(budget.used(), 0, "the engine keeps memory of the job");
    results
}

#[derive(Default)]
pub struct OneTask {
    console: Console,
    /// How many more times it is asked before it wants the thread.
    slice: Option<u64>,
}

impl OneTask {
    #[allow(dead_code, reason = "not every test pauses")]
    pub fn pausing_after(slice: u64) -> OneTask {
        OneTask { slice: Some(slice), ..OneTask::default() }
    }
}

impl Host for OneTask {
    fn keep_running(&mut self) -> bool {
        self.slice = self.slice.map(|left| left.saturating_sub(1));
        self.slice != Some(0)
    }

    fn fork(&mut self, _: Child) -> bool {
        unreachable!("these programs do not fork")
    }

    fn put(&mut self, _: SegmentId, _: Values, _: Takes) -> Option<bool> {
        unreachable!("these programs have no segments")
    }

    fn take(&mut self, _: SegmentId) -> Option<Arc<Values>> {
        unreachable!("these programs have no segments")
    }

    fn console(&mut self) -> &mut Console {
        &mut self.console
    }

    fn job_seed(&self) -> u64 {
        1
    }
}
