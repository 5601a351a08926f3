//! What engines and schedulers rely on. The language itself is tested through whole programs.

use crate::*;
use std::sync::Arc;
use xvm_bytecode::{Flag, Program, Value};

pub fn compile(body: &str) -> Program {
    let text = format!("<XMLVM><START/>{body}</XMLVM>");
    xvm_xml::compile_source("test.xml", &text, &Default::default()).unwrap().program
}

/// Keeps forks without running them, and has no segments.
#[derive(Default)]
pub struct Recorder {
    pub children: Vec<Child>,
    pub console: Console,
    wants_thread: bool,
}

impl Host for Recorder {
    fn keep_running(&mut self) -> bool {
        !self.wants_thread
    }

    fn fork(&mut self, child: Child) -> bool {
        self.children.push(child);
        true
    }

    fn put(&mut self, _: SegmentId, _: Values, _: Takes) -> Option<bool> {
        Some(true)
    }

    fn take(&mut self, _: SegmentId) -> Option<Arc<Values>> {
        None
    }

    fn console(&mut self) -> &mut Console {
        &mut self.console
    }

    fn job_seed(&self) -> u64 {
        0
    }
}

pub fn run(program: &Program, task: &mut Task, host: &mut Recorder) -> Event {
    Reference::new(program).runner().run(task, host)
}

#[test]
fn a_call_opened_from_outside_returns_like_any_other() {
    let program = compile(
        r##"<LOCALCALL name="f" to="r0, r3[#1]"><PARAM from="#0"/></LOCALCALL><QUIT/>
        <LABEL name="f"/><RETURN from="r1-r2"/>"##,
    );
    let [r0, r1, r2] = [0, 1, 2].map(|number| program.numbered_register(number).unwrap());
    let mut task = Task::main(&program, 0);
    task.set_register(r1, Value::int(1));
    task.flag = Flag::Less;

    task.open_call(0, [Span::Cells(Cells::one(9))], [(1, Value::int(5))]);
    task.set_register(r1, Value::int(10));
    assert_eq!(task.swap_register(r2, Value::int(20)), Value::EMPTY);
    (task.pc, task.flag) = (2, Flag::Greater);
    assert_eq!(task.call_depth(), 1);

    task.step(&program, &mut Recorder::default()).unwrap();
    assert_eq!((task.pc, task.flag, task.call_depth()), (1, Flag::Less, 0));
    assert_eq!([r0, r1, r2].map(|reg| task.register(reg)), [10, 1, 20].map(Value::int));
    assert_eq!([1, 9].map(|cell| task.disk.get(cell).unwrap()), [5, 20].map(Value::int));
}

#[test]
fn a_join_stays_on_its_instruction_and_takes_forks_in_order_however_they_end() {
    let program = compile(
        r##"<FORK name="f"><PARAM from="#1"/></FORK><FORK name="f"><PARAM from="#2"/></FORK>
        <JOIN/><QUIT/><LABEL name="f"/><SHOW from="m1"/><QUIT/>"##,
    );
    let (mut task, mut host) = (Task::main(&program, 0), Recorder::default());
    assert!(matches!(run(&program, &mut task, &mut host), Event::Joining));
    while let Some(child) = host.children.pop() {
        assert_eq!((task.awaited_fork(), task.pc), (Some(0), 2));
        let (fork, mut child) = (child.ordinal, child.into_task());
        child.unpack().unwrap();
        assert!(matches!(run(&program, &mut child, &mut host), Event::Done(None)));
        task.deliver(fork, child.outcome(Ok(None)));
    }
    assert_eq!(task.awaited_fork(), None);
    assert!(matches!(run(&program, &mut task, &mut host), Event::Done(None)));
    assert_eq!(host.console.lines.to_string(), "1\n2\n");
}

#[test]
fn a_long_instruction_asks_the_host_once_it_is_complete() {
    let program = compile(r#"<RANDOM to="m0-m199999"/><QUIT/>"#);
    let mut task = Task::main(&program, 0);
    let event = task.step(&program, &mut Recorder { wants_thread: true, ..Recorder::default() });
    assert!(matches!(event, Err(Event::Paused)) && task.pc == 1);
    assert_ne!(task.disk.get(199_999), Ok(Value::EMPTY));
}
