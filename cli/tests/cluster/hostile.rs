//! No job and no message takes a worker or another job down.

use crate::XVM;
use crate::support::{ENDLESS, cluster, locally, submit, with_hub, worker, write_program};
use futures_util::StreamExt;
use xvm_cluster::protocol::{Address, JobSpec, Key, Stream, decode, encode};
use xvm_testbed::Testbed;
use xvm_tests::source_bomb;

#[track_caller]
fn assert_still_works(bed: &Testbed) {
    write_program(bed, "small.xml", "<CALL name='nothing' id='N01'/><SHOW text='fine'/>");
    bed.run("run small.xml").assert_shows("fine\n");
}

#[test]
fn a_program_and_its_unpacked_source_must_fit_the_worker() {
    const MIB: usize = 1 << 20;
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 1 --max-memory 16M");
    // Random letters do not pack, and the program holds them both as a string and in its source.
    let long = |bytes: usize| {
        let text =
            String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(bytes / 2));
        let source = format!("<XMLVM><START/><FAIL message='ran'/><SHOW text='{text}'/></XMLVM>");
        xvm_tests::compile(&source).unwrap().to_bytes()
    };
    for program in [long(MIB - 10_000), source_bomb(4 * MIB - 1000)] {
        bed.write("prog.xvb", program);
        bed.run("run prog.xvb").assert_fails(1, &["error[fail]"]);
    }
    let paused =
        [long(MIB + 10_000), source_bomb(4 * MIB), source_bomb(100 * MIB)].map(|program| {
            bed.write("prog.xvb", program);
            let mut run = bed.spawn("run prog.xvb");
            run.wait_for_stderr("larger than the worker's --max-memory allows");
            run
        });
    assert_still_works(&bed);
    let _large = bed.worker("N02", "--threads 1 --max-memory 1G");
    for mut run in paused {
        run.finish().assert_fails(1, &["error[fail]"]);
    }
}

#[test]
fn a_job_with_many_endless_tasks_leaves_others_their_turn() {
    let (bed, _workers) = cluster::<1>();
    let forks = "<FORK name='endless' rank='1'/>".repeat(50);
    write_program(&bed, "hog.xml", &format!("{forks}<SHOW text='started'/>{ENDLESS}"));
    let mut hog = bed.spawn("run hog.xml");
    hog.wait_for_stdout("started\n");
    assert_still_works(&bed);
}

#[test]
fn malformed_messages_are_refused() {
    let (bed, mut workers) = cluster::<2>();
    let body = "<MIGRATE id='N01'/><FILL to='m0-m9' value='#2'/><CALL name='nothing' id='N02' clone='m0-m9'/>";
    write_program(&bed, "job.xml", body);
    with_hub(&bed, async |link| {
        // Damaged copies of real messages get further than noise does.
        let mut overheard = link.client.subscribe("xvm.node.*").await.unwrap();
        link.client.flush().await.unwrap();
        let waiting = submit(&bed, "job.xml");
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..4 {
            let message = overheard.next().await.unwrap();
            let subjects = [
                message.subject.to_string(),
                Address::Coordinators.subject(),
                format!("xvm.steward.{waiting}"),
            ];
            for subject in subjects.iter().cycle().take(600) {
                let mut bytes = message.payload.to_vec();
                let at = rng.usize(..bytes.len());
                match rng.u8(..3) {
                    0 => bytes.truncate(at),
                    1 => bytes[at..].fill_with(|| rng.u8(..)),
                    _ => bytes.insert(at, 0xFF),
                }
                link.client.publish(subject.clone(), bytes.into()).await.unwrap();
            }
        }
        link.client.publish(Address::Everyone.subject(), vec![0xFF; 1 << 19].into()).await.unwrap();
        link.jetstream
            .publish("xvm.queue.nonsense.ticket", "?".into())
            .await
            .unwrap()
            .await
            .unwrap();
    });
    for worker in &mut workers {
        worker.wait_for_stderr("refused a message: it has format version 255");
        assert!(worker.is_running() && !worker.stderr().contains("panicked"));
    }
    assert_still_works(&bed);
}

#[test]
fn a_damaged_program_or_task_fails_only_its_job() {
    let bed = Testbed::hub(XVM);
    write_program(&bed, "job.xml", "<SHOW text='never'/>");
    let [swapped, forged, cut] = [(); 3].map(|()| submit(&bed, "job.xml"));
    with_hub(&bed, async |link| {
        let stream = link.jetstream.get_stream(Stream::Jobs.name()).await.unwrap();
        let store = async |job: &str, key: Key, bytes| {
            link.jetstream
                .publish(key.subject(job.parse().unwrap()), bytes)
                .await
                .unwrap()
                .await
                .unwrap();
        };
        let subject = Key::Spec.subject(swapped.parse().unwrap());
        let spec: JobSpec =
            decode(&stream.get_last_raw_message_by_subject(&subject).await.unwrap().payload)
                .unwrap();

        // Each has a hash of its own, or the worker would use the good program of another.
        for (job, hash) in [(&swapped, [1; 32]), (&forged, blake3::hash(b"XVB").into())] {
            let mut spec = spec.clone();
            spec.program.hash = hash;
            store(job, Key::Spec, encode(&spec)).await;
            store(job, Key::Program(0), "XVB".into()).await;
        }
        let mut spec = spec.clone();
        spec.start.record.truncate(spec.start.record.len() - 3);
        store(&cut, Key::Spec, encode(&spec)).await;
    });
    let _worker = worker(&bed, "N01");
    for (job, message) in [
        (swapped, "refused the program: it does not have the hash"),
        (forged, "refused the program"),
        (cut, "refused a task's state"),
    ] {
        bed.run(&format!("attach {job}")).assert_fails(1, &["error[io]", message]);
    }
    assert_still_works(&bed);
}

#[test]
fn a_report_is_cut_at_512_kibibytes() {
    let (bed, _workers) = cluster::<1>();
    for (bytes, is_cut) in [(511 << 10, false), (512 << 10, true)] {
        write_program(&bed, "fail.xml", &format!("<FAIL message='{}'/>", "x".repeat(bytes)));
        let (ran, whole) = (bed.run("run fail.xml"), locally(&bed, "fail.xml").stderr);
        assert_eq!((ran.status, ran.stderr != whole), (Some(1), is_cut), "{}", whole.len());
        assert_eq!(ran.stderr.ends_with(" more bytes\n"), is_cut);
    }
}
