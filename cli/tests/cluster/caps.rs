//! A worker's limits move a job or pause it, and only the job's own end it.

use crate::XVM;
use crate::advertisements::query;
use crate::support::{ENDLESS, job, locally, stats, submit, write_program};
use xvm_testbed::{Process, Testbed, wait_until};

/// Takes 45 MB, after a checkpoint that a rerun from the start would not have: it would wait for `first`.
const GROWS: &str = "<CALL name='nothing' id='first'/><SHOW text='small'/><CHECKPOINT/>
    <CALL name='nothing' id='go'/><RANDOM to='m0-m5000000'/><SHOW from='m5000000'/>";

#[test]
fn a_jobs_own_limits_end_it() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 1 --max-memory 64M");
    write_program(&bed, "fill.xml", "<RANDOM to='m0-m4000000000'/>");
    write_program(&bed, "bomb.xml", "<LABEL name='more'/><FORK name='more'/><JMP to='more'/>");
    write_program(&bed, "endless.xml", ENDLESS);
    for (arguments, parts) in [
        ("fill.xml --max-memory 16M", ["16.0 MiB", "fill.xml:2:1"]),
        ("bomb.xml --max-memory 64M", ["--max-memory", "N01"]),
        ("endless.xml --timeout 200ms", ["--timeout", "200ms"]),
    ] {
        bed.run(&format!("run {arguments}")).assert_fails(1, &["error[limit]", parts[0], parts[1]]);
    }
}

#[test]
fn a_job_that_outgrows_its_worker_pauses_and_goes_on_from_its_checkpoint_on_a_larger_one() {
    let bed = Testbed::hub(XVM);
    let small = |name: &str| bed.worker(name, "--threads 1 --max-memory 32M");
    let mut first = small("first");
    write_program(&bed, "job.xml", GROWS);
    let id = submit(&bed, "job.xml --max-memory 1G");
    let mut viewer = bed.spawn(&format!("attach {id} --stats stats.json"));
    viewer.wait_for_stdout("small\n");
    first.terminate();
    first.finish();
    let _go = small("go");
    viewer.wait_for_stderr("needs more than the 32 MiB");
    wait_until("it is paused", || job(&bed, &id)["state"] == "paused");
    assert!(bed.run("jobs").stdout.contains("--max-memory"));
    assert!(bed.run(&format!("explain {id}")).stdout.contains("TARGET.Memory >= 33"));

    write_program(&bed, "small.xml", "<SHOW text='fine'/>");
    bed.run("run small.xml").assert_shows("fine\n");
    let _large = bed.worker("large", "--threads 1 --max-memory 128M");
    viewer.finish().assert_shows(&locally(&bed, "job.xml").stdout);
    assert_eq!(stats(&bed)["retries"], 0);
}

#[test]
fn only_the_task_that_is_too_large_leaves_a_small_worker() {
    let bed = Testbed::hub(XVM);
    let _small = bed.worker("small", "--threads 1 --max-memory 32M");
    let _large = bed.worker("large", "--threads 1 --max-memory 128M");
    let body = "<MIGRATE id='large'/><CALL name='grow' id='small' to='x'/><SHOW register='x'/>
        <CALL name='nothing' id='small'/><QUIT/>
        <LABEL name='grow'/><RANDOM to='m0-m5000000'/><RETURN from='m5000000'/>";
    write_program(&bed, "job.xml", body);
    bed.run("run job.xml --stats stats.json").assert_shows(&locally(&bed, "job.xml").stdout);
    assert_eq!(stats(&bed)["nodes"], serde_json::json!({"large": 2, "small": 1}));
}

#[test]
fn a_task_that_does_not_fit_beside_its_parent_goes_to_a_worker_of_the_same_size() {
    let bed = Testbed::hub(XVM);
    let _first = bed.worker("N01", "--threads 1 --max-memory 64M");
    let body = "<MIGRATE id='N01'/><RANDOM to='m0-m4000000'/>
        <CALL name='hop' id='N02' to='x'/><SHOW register='x'/><QUIT/>
        <LABEL name='hop'/><MIGRATE id='N01'/><RANDOM to='m0-m4000000'/><RETURN from='m7'/>";
    write_program(&bed, "job.xml", body);
    let _second = bed.worker("N02", "--threads 1 --max-memory 64M");
    bed.run("run job.xml").assert_shows(&locally(&bed, "job.xml").stdout);
}

#[test]
fn of_jobs_that_together_need_too_much_memory_the_largest_waits_for_the_others() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 1 --max-memory 64M");
    let fill = |cells| format!("<RANDOM to='m0-m{cells}'/><SHOW text='full'/>");
    write_program(
        &bed,
        "large.xml",
        &format!("{}<CALL name='nothing' id='end'/>", fill(5_000_000)),
    );
    write_program(&bed, "modest.xml", &format!("{}{ENDLESS}", fill(3_000_000)));
    let mut large = bed.spawn("run large.xml");
    large.wait_for_stdout("full\n");
    let mut modest = bed.spawn("run modest.xml");
    modest.wait_for_stdout("full\n");
    large.wait_for_stderr("the jobs on N01 need more memory");
    modest.interrupt();
    modest.finish();
    let _end = bed.worker("end", "--threads 1 --max-memory 16M");
    large.finish().assert_shows("full\n");
}

#[test]
fn a_job_whose_time_on_a_worker_is_up_moves_or_pauses() {
    let bed = Testbed::hub(XVM);
    let _impatient = bed.worker("N01", "--threads 1 --max-time 300ms");
    let body = "<MOVE target='x' source='#1'/><MOVE target='n' source='#40000000'/>
        <LABEL name='stir'/><MUL first='x' second='#6364136223846793005' wrap='true'/>
        <SUB first='n' second='#1'/><CMP first='n' second='#0'/><JGR to='stir'/><SHOW register='x'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --engine reference --max-wait 1s --stats stats.json");
    run.wait_for_stderr("--max-time of 300ms on N01");
    let _other = bed.worker("N02", "--threads 1 --engine interp");
    run.finish().assert_shows(&locally(&bed, "job.xml").stdout);
    assert_eq!(stats(&bed)["retries"], 0);
}

#[test]
fn memory_is_what_a_job_can_get() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--max-memory 100M");
    let node = &query(&bed, "nodes")[0];
    let total = xvm_jobs::memory::usable() >> 20;
    assert_eq!((&node["Memory"], &node["TotalMemory"]), (&100.into(), &total.into()));
}

/// The most memory that a process has had, in MiB.
#[cfg(target_os = "linux")]
fn peak(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_waits_for_the_hub_is_part_of_a_workers_memory() {
    let bed = Testbed::hub(XVM);
    let worker = bed.worker("N01", "--threads 2 --max-memory 64M --cache-size 16M");
    write_program(
        &bed,
        "job.xml",
        "<FILL to='m1-m3000000' value='#7'/><OUTPUT name='a' from='m1-m3000000'/>",
    );
    let at_first = peak(worker.id());
    let ids = [(); 8].map(|()| submit(&bed, "job.xml"));
    wait_until("all have ended", || ids.iter().all(|id| job(&bed, id)["state"] == "succeeded"));
    let growth = peak(worker.id()) - at_first;
    // The jobs' outputs come to 216 MB. The allocator keeps some of what each thread has freed.
    assert!(growth < 2 * 64, "{growth} MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn a_viewer_whose_reader_has_stalled_does_not_swell() {
    let bed = Testbed::hub(XVM);
    let body = "<RANDOM to='m0-m99999'/><SHOW from='m0-m99999'/><CALL name='nothing' id='end'/>
        <FILL to='m1-m12000000' value='#7'/><OUTPUT name='a' from='m1-m12000000'/>";
    write_program(&bed, "job.xml", body);
    let _worker = bed.worker("N01", "--threads 1");
    let id = submit(&bed, "job.xml");
    let mut attach = bed.xvm(&format!("attach {id}"));
    let mut viewer = attach.stdout(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(viewer.stdout.as_mut().unwrap(), &mut [0; 10]).unwrap();
    let at_first = peak(viewer.id());
    let _end = bed.worker("end", "--threads 1");
    wait_until("the job has ended", || job(&bed, &id)["state"] == "succeeded");
    let growth = peak(viewer.id()) - at_first;
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
    assert!(growth < 32, "{growth} MiB, for 108 MB of output");
}

#[test]
#[cfg(target_os = "linux")]
fn a_worker_on_defaults_fits_what_its_process_may_use() {
    let bed = Testbed::hub(XVM);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -d 200000; exec "$0" worker --name N01 --threads 1"#, XVM]);
    limited.env("XVM_CLUSTER", bed.cluster_file());
    let mut worker = Process::start_until(limited, "ready");
    // Each job leaves 24 MB of pages that the cache would keep, and 14 of them are more than the limit.
    let _other = bed.worker("N02", "--threads 1");
    let body = "<MIGRATE id='N02'/><RANDOM to='m0-m3000000'/><MIGRATE id='N01'/>
        <COPY from='m1-m3000000' to='m3000002-m6000001'/>";
    write_program(&bed, "job.xml", body);
    for seed in 0..14 {
        bed.run(&format!("run job.xml --seed {seed} --stats stats.json")).assert_shows("");
        assert_eq!(stats(&bed)["nodes"], serde_json::json!({"N01": 1}));
    }
    assert!(worker.is_running());
}
