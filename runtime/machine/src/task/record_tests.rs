//! Records and pieces. Whole jobs are stopped and resumed in the runtime's tests.

use crate::task::tests::{Recorder, compile, run};
use crate::{Child, Event, Outcome, Task, Values};
use bytes::Bytes;
use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::{Arc, Mutex};
use xvm_bytecode::{Program, Value};
use xvm_memory::budget::Budget;
use xvm_memory::state::*;

type Pieces = HashMap<PieceId, Piece>;

/// Waits inside a call for two forks, with cells of every kind.
const WAITER: &str = r##"
    <STORE to="0" type="string">text</STORE><RANDOM to="m1024-m4095"/>
    <MOVE target="3" source="#m20"/><MOVE target="1" source="#5"/>
    <LOCALCALL name="f" to="r3[#1]"><PARAM from="#2"/></LOCALCALL>
    <RANDOM to="r2"/><SHOW from="m0, m20, m30-m32, r1-r2, m4095"/><QUIT/>
    <LABEL name="f"/><MOVE target="1" source="#6"/>
    <FORK name="g" to="m30" clone="m1000-m4095"/><FORK name="g" to="m31" count="m32"/>
    <JOIN to="m30-m32"/><RETURN from="m1"/>
    <LABEL name="g"/><SHOW from="r1, m2000"/><RETURN from="r1"/>"##;

fn waiter() -> (Program, Task, Recorder) {
    let (program, mut host) = (compile(WAITER), Recorder::default());
    let mut task = Task::main(&program, 1);
    assert!(matches!(run(&program, &mut task, &mut host), Event::Joining));
    (program, task, host)
}

fn copy<T: Stored>(item: T, program: &Program) -> T {
    let mut pieces = Pieces::new();
    decode(&encode(&item, &mut pieces, Compression::Always).unwrap(), program, &pieces).unwrap()
}

fn outcome_of(child: Child, program: &Program) -> Outcome {
    let mut task = child.into_task();
    task.unpack().unwrap();
    let Event::Done(values) = run(program, &mut task, &mut Recorder::default()) else { panic!() };
    task.outcome(Ok(values))
}

#[test]
fn copies_of_a_task_its_forks_and_their_outcomes_give_the_same_lines() {
    let lines = |copies: bool| {
        let (program, mut task, mut host) = waiter();
        while let Some(child) = host.children.pop() {
            let fork = child.ordinal;
            if copies {
                task.pack();
                task = copy(task, &program);
                task.deliver(fork, copy(outcome_of(copy(child, &program), &program), &program));
            } else {
                task.deliver(fork, outcome_of(child, &program));
            }
        }
        task.unpack().unwrap();
        assert!(matches!(run(&program, &mut task, &mut host), Event::Done(None)));
        host.console.lines.to_string()
    };
    assert!(lines(false).contains("\ntext 2 6 6 1 5 0."), "{}", lines(false));
    assert_eq!(lines(true), lines(false));
}

#[test]
fn only_a_page_that_has_changed_makes_a_new_piece() {
    let (_, mut task, _) = waiter();
    let mut pieces = Pieces::new();
    let mut count = |task: &Task| {
        encode(task, &mut pieces, Compression::Auto).unwrap();
        pieces.len()
    };
    assert_eq!([count(&task), count(&task)], [3, 3]);
    task.disk.set(2000, Value::int(1)).unwrap();
    assert_eq!(count(&task), 4);
}

#[test]
fn a_long_record_goes_out_of_line() {
    let (program, mut pieces) = (compile("<QUIT/>"), Pieces::new());
    let long: Vec<u8> = (0..1_000_000_u32).flat_map(u32::to_le_bytes).collect();
    let mut encoder = Encoder::default();
    encoder.bytes(&long);
    let record = encoder.seal(&mut pieces, Compression::Auto).unwrap();
    assert!(record.len() < 1000);
    assert_eq!(Decoder::open(&record, &program, &pieces).unwrap().bytes().unwrap(), long);

    let _entered = Budget::new(1 << 20, || false).enter();
    assert!(matches!(Decoder::open(&record, &program, &pieces), Err(DecodeError::Exhausted)));
}

#[test]
fn auto_compresses_only_what_shrinks() {
    let compressed = |fill: &str, compression| {
        let program = compile(&format!(r#"<RANDOM to="m0-m1023" {fill}/><QUIT/>"#));
        let (mut task, mut pieces) = (Task::main(&program, 0), Pieces::new());
        run(&program, &mut task, &mut Recorder::default());
        encode(&task, &mut pieces, compression).unwrap();
        pieces.values().all(Piece::is_compressed)
    };
    let settings = [Compression::Auto, Compression::Always, Compression::Never];
    assert_eq!(settings.map(|how| compressed("", how)), [false, true, false]);
    let ints = r#"type="int" mul="1000000""#;
    assert_eq!(settings.map(|how| compressed(ints, how)), [true, true, false]);
}

#[test]
fn a_piece_that_lies_about_a_size_or_its_content_is_refused() {
    for compression in [Compression::Always, Compression::Never] {
        let mut pieces = Pieces::new();
        encode(&waiter().1, &mut pieces, compression).unwrap();
        let (id, piece) = pieces.into_iter().next().unwrap();
        let opens = |bytes: Vec<u8>| {
            let piece = Piece::from_bytes(Bytes::from(bytes));
            piece.is_ok_and(|piece| piece.unpack(id, &mut Vec::new()).is_ok())
        };
        assert!(opens(piece.bytes().to_vec()));
        for (at, change) in (0..9).chain([100]).flat_map(|at| [(at, 1), (at, 0x80)]) {
            let mut bytes = piece.bytes().to_vec();
            bytes[at] ^= change;
            assert!(!opens(bytes), "byte {at} with {compression:?}");
        }
    }
}

#[test]
fn a_piece_unpacks_to_256_kibibytes_at_most() {
    let opens = |size: usize| {
        let content = vec![0; size];
        let data = lz4_flex::block::compress(&content);
        let sizes = [size, data.len()].map(|size| (size as u32).to_le_bytes());
        let piece = Piece::from_bytes([&[1], sizes.as_flattened(), &data].concat().into());
        piece.is_ok_and(|piece| piece.unpack(PieceId::of(&content), &mut Vec::new()).is_ok())
    };
    assert_eq!([256 << 10, (256 << 10) + 1, 50 << 20].map(opens), [true, false, false]);
}

#[test]
fn a_record_with_any_byte_changed_is_refused_or_runs_without_a_panic() {
    let (program, mut task, mut host) = waiter();
    task.deliver(1, outcome_of(host.children.pop().unwrap(), &program));
    let mut pieces = Pieces::new();
    let record = encode(&task, &mut pieces, Compression::Never).unwrap();
    let _entered = Budget::new(16 << 20, || false).enter();
    let mut refused = 0;
    for (at, byte) in (0..record.len()).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
        let mut forged = record.clone();
        forged[at] = byte;
        let Ok(mut task) = decode::<Task>(&forged, &program, &pieces) else {
            refused += 1;
            continue;
        };
        let (mut host, _) = (Recorder::default(), task.unpack());
        for _ in 0..100 {
            match task.step(&program, &mut host) {
                Ok(()) => {}
                Err(Event::Joining) => {
                    let values = Some(Box::default());
                    let fork = task.awaited_fork().unwrap();
                    task.deliver(fork, Outcome::new(Default::default(), Ok(values)));
                }
                Err(_) => break,
            }
        }
    }
    assert!(refused > record.len() * 64);
}

#[test]
fn a_newer_record_is_told_from_a_damaged_one() {
    let (program, task, _) = waiter();
    let mut pieces = Pieces::new();
    let mut record = encode(&task, &mut pieces, Compression::Auto).unwrap();
    record[0] += 1;
    assert!(matches!(decode::<Task>(&record, &program, &pieces), Err(DecodeError::Newer(3))));
}

/// Notes which pieces are asked for.
#[derive(Clone, Default)]
struct Watched(Arc<Mutex<Watch>>);

#[derive(Default)]
struct Watch {
    pieces: Pieces,
    asked: HashSet<PieceId>,
    /// How many were got without having been expected.
    waits: usize,
}

impl Source for Watched {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        let mut watch = self.0.lock().unwrap();
        watch.waits += usize::from(watch.asked.insert(id));
        Source::get(&watch.pieces, id)
    }

    fn expect(&self, ids: &[PieceId]) {
        self.0.lock().unwrap().asked.extend(ids);
    }
}

/// A fork that has cloned a thousand pages, none of which it has yet, and will run `body`.
fn remote_fork(body: &str) -> (Program, Child, RemotePages, Watched) {
    let program = compile(&format!(
        r#"<RANDOM to="m0-m1023999"/><CALL name="f" clone="m0-m1023999"/><LABEL name="f"/>{body}"#
    ));
    let (mut host, source) = (Recorder::default(), Watched::default());
    run(&program, &mut Task::main(&program, 0), &mut host);
    let record =
        encode(&host.children[0], &mut source.0.lock().unwrap().pieces, Compression::Never);
    let pages = RemotePages::new(source.clone(), &program);
    let child = decode(&record.unwrap(), &program, &pages).unwrap();
    source.0.lock().unwrap().asked.clear();
    (program, child, pages, source)
}

#[test]
fn remote_pages_are_fetched_when_touched_and_ahead_of_a_scan_in_either_direction() {
    for (first, step, count, most_asked, most_waits) in [
        (0, 1024, 1000, 1000, 4),
        (1_023_999, -1024, 1000, 1000, 4),
        (500_000, 1024, 10, 15, 4),
        (0, 10_240, 100, 100, 100),
    ] {
        let (program, child, _, source) = remote_fork(&format!(
            r##"<MOVE target="0" source="#m{first}"/><MOVE target="1" source="#{count}"/>
            <LABEL name="a"/><LOAD register="2" pointer="0"/><ADD first="0" second="#{step}"/>
            <SUB first="1" second="#1"/><CMP first="1" second="#0"/><JGR to="a"/><QUIT/>"##
        ));
        outcome_of(child, &program);
        let watch = source.0.lock().unwrap();
        assert!((count..=most_asked).contains(&watch.asked.len()), "{}", watch.asked.len());
        assert!(watch.waits <= most_waits, "{}", watch.waits);
    }
}

#[test]
fn remote_pages_that_are_passed_on_untouched_are_not_fetched() {
    let (program, child, _, source) = remote_fork(
        r##"<FORK name="f" to="m2000000" clone="m0-m1023999"/><STORE to="5000" from="#1"/>
        <COPY to="m4194304-m5218303" from="m0-m1023999"/><RETURN from="m4194304-m5218303"/>"##,
    );
    let (mut task, mut host) = (child.into_task(), Recorder::default());
    task.unpack().unwrap();
    assert!(matches!(run(&program, &mut task, &mut host), Event::Joining));
    let mut one = Values::new();
    one.push(Value::int(1));
    task.deliver(0, Outcome::new(Default::default(), Ok(Some(one.into()))));
    let Event::Done(values) = run(&program, &mut task, &mut host) else { panic!() };

    let mut pieces = source.0.lock().unwrap().pieces.clone();
    let before = pieces.keys().copied().collect::<HashSet<_>>();
    encode(&host.children[0], &mut pieces, Compression::Never).unwrap();
    assert_eq!(pieces.len(), before.len());
    encode(&values, &mut pieces, Compression::Never).unwrap();
    // The page that was written, and the list of pages.
    assert_eq!((pieces.len() - before.len(), source.0.lock().unwrap().asked.len()), (2, 1));
}

#[test]
fn a_remote_page_that_cannot_be_had_is_a_failure() {
    let (program, child, pages, source) = remote_fork(r#"<RETURN from="m7"/>"#);
    source.0.lock().unwrap().pieces.clear();
    assert!(pages.failure().is_none());
    outcome_of(child, &program);
    assert!(matches!(pages.failure(), Some(DecodeError::Missing(_))));
}
