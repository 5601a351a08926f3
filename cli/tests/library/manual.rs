//! The Rust examples of `docs/embedding.md`.

use crate::in_repository;
use std::fs;
use std::time::Duration;
use xvm_testbed::Testbed;

#[rustfmt::skip]
fn examples() -> Result<(), Box<dyn std::error::Error>> {
    let job = xvm::Job::from_file("corpus/integral.xml")?.timeout(Duration::from_secs(5)).max_memory(1 << 30);
    let results = job.input("n", 1_000_000).run()?;
    println!("{}", results.outputs["pi"].values[0].as_double());

    let engine = xvm::Engine::new();
    let program = xvm::Program::from_file(&engine, "corpus/integral.xml")?;
    for n in [1_000, 100_000, 1_000_000] {
        let results = xvm::Job::new(&program).input("n", n).run()?;
        println!("{n}: {}", results.outputs["pi"].values[0].as_double());
    }

    let cancel = xvm::CancelHandle::new();
    let job = xvm::Job::new(&program)
        .input("n", 1_000_000_000_000)
        .cancel_with(&cancel)
        .on_progress(|progress| eprintln!("{} tasks are done", progress.done));
    let running = std::thread::spawn(move || job.run_with_lines(|line| println!("{line}")));
    cancel.cancel();
    assert_eq!(running.join().unwrap().unwrap_err().kind, "interrupted");

    let xml = r##"<XMLVM><START/>
        <INPUT name="samples" type="float32" pointer="r0" count="r1"/>
        <STORE array="r0[r1]" at="#2" from="#0.5"/>
        <QUIT/></XMLVM>"##;
    let samples = xvm::Borrowed::new(vec![1.5_f32, 2.0, -4.0], &[3]);
    xvm::Job::new(&xvm::Program::from_xml(&engine, xml)?).borrow("samples", &samples).run()?;
    assert_eq!(samples.take::<Vec<f32>>(), Some(vec![1.5, 2.0, 0.5]));

    let job = xvm::Job::new(&program).checkpoint("pi-job").timeout(Duration::ZERO);
    assert_eq!(job.run().unwrap_err().kind, "limit");
    let resumed = xvm::Job::resume(&engine, "pi-job").run()?;
    assert_eq!(resumed, xvm::Job::new(&program).run()?);

    let cluster = xvm::Cluster::new("cluster.toml")?;
    let job = xvm::Job::new(&program).input("n", 1_000_000);
    assert_eq!(cluster.run(&job)?, job.run()?);

    let id = cluster.submit(&job)?;
    assert_eq!(cluster.attach(id).wait()?, job.run()?);
    cluster.remove(id)?;
    Ok(())
}

#[test]
fn the_examples_run() {
    let bed = Testbed::hub(env!("CARGO_BIN_EXE_xvm"));
    let _worker = bed.worker("N01", "--threads 1");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("corpus")).unwrap();
    fs::copy(in_repository("corpus/integral.xml"), folder.path().join("corpus/integral.xml"))
        .unwrap();
    fs::copy(bed.cluster_file(), folder.path().join("cluster.toml")).unwrap();
    // The other tests of this process use only absolute paths, but need a folder that exists.
    std::env::set_current_dir(&folder).unwrap();
    let ran = examples();
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    ran.unwrap();
}

#[test]
fn the_manual_shows_those_examples() {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let manual = fs::read_to_string(in_repository("docs/embedding.md")).unwrap();
    let blocks = manual.split("```rust\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let (_, tested) = include_str!("manual.rs").split_once("Error>> {").unwrap();
    let (tested, _) = tested.split_once("Ok(())").unwrap();
    assert_eq!(words(&String::from_iter(blocks)), words(tested));
}
