//! `requires`, `rank`, owners' policies, the nodes' standing, and `xvm explain`.

use crate::XVM;
use crate::advertisements::query;
use crate::support::{stats, submit};
use serde_json::{Value, json};
use xvm_testbed::{Process, Testbed, wait_until};

/// Writes a program that moves to `home`, does `body` and shows `done`. The task `work` spins for
/// as many rounds as r0 says.
fn write_program(bed: &Testbed, body: &str) {
    let text = format!(
        r##"<XMLVM><START/><MIGRATE id="home"/><MOVE target="r0" source="#0"/>
        {body}
        <JOIN/><SHOW text="done"/><QUIT/>
        <LABEL name="work"/><SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JGR to="work"/>
        <QUIT/></XMLVM>"##
    );
    bed.write("prog.xml", text);
}

/// How many tasks each node ran.
fn placed(bed: &Testbed, options: &str) -> Value {
    bed.run(&format!("run prog.xml --stats stats.json {options}")).assert_shows("done\n");
    stats(bed)["nodes"].take()
}

fn workers<const N: usize>(bed: &Testbed, options: [(&str, &str); N]) -> [Process; N] {
    options.map(|(name, options)| bed.worker(name, &format!("--threads 1 {options}")))
}

fn explanation(bed: &Testbed, job: &str) -> Value {
    let ask = || query(bed, &format!("explain {job}"))["unplaced"][0].take();
    wait_until("a task waits", || !ask().is_null());
    ask()
}

#[test]
fn tasks_land_only_on_matching_nodes() {
    let bed = Testbed::hub(XVM);
    let _workers = workers(
        &bed,
        [
            ("home", ""),
            ("weak", "--attr Power=1"),
            ("odd", r#"--attr Power="high""#),
            ("strong", "--attr Power=8"),
        ],
    );
    write_program(&bed, &r#"<FORK name="work" requires="Power > 4"/>"#.repeat(20));
    assert_eq!(placed(&bed, ""), json!({"home": 1, "strong": 20}));
    write_program(&bed, r#"<MIGRATE requires="power == MY.Wanted"/>"#);
    assert_eq!(placed(&bed, "--attr Wanted=1"), json!({"weak": 1}));
}

#[test]
fn the_best_ranked_free_node_comes_first() {
    let bed = Testbed::hub(XVM);
    let _workers = workers(
        &bed,
        [("home", ""), ("a", "--attr Power=1"), ("b", "--attr Power=3"), ("c", "--attr Power=2")],
    );
    for (rank, best) in [("Power", "b"), ("-Power", "a"), ("Power == 2", "c")] {
        write_program(
            &bed,
            &format!(r#"<CALL name="work" requires="Power > 0" rank="{rank}"/>"#).repeat(5),
        );
        assert_eq!(placed(&bed, ""), json!({"home": 1, best: 5}), "{rank}");
    }
    // While another job keeps the best node busy, the call goes to the next.
    bed.write(
        "prog.xml",
        r#"<XMLVM><START/><MIGRATE id="b"/><SHOW text="busy"/><LABEL name="spin"/><JMP to="spin"/></XMLVM>"#,
    );
    let mut spinner = bed.spawn("run prog.xml");
    spinner.wait_for_stdout("busy");
    write_program(&bed, r#"<CALL name="work" rank="Power"/>"#);
    assert_eq!(placed(&bed, ""), json!({"home": 1, "c": 1}));
}

#[test]
fn an_owner_refuses_jobs_and_explain_says_so() {
    let bed = Testbed::hub(XVM);
    let policy = r#"--attr Power=1 --requires TARGET.Owner=="ann"&&Cpus>0"#;
    let _workers = workers(&bed, [("home", ""), ("picky", policy)]);
    write_program(&bed, r#"<CALL name="work" requires="Power > 0"/>"#);
    assert_eq!(placed(&bed, "--owner Ann"), json!({"home": 1, "picky": 1}));

    let found = explanation(&bed, &submit(&bed, "prog.xml --owner bob"));
    let clauses = json!([
        {"side": "task", "clause": "Power > 0", "passed": 1, "of": 2},
        {"side": "node", "clause": "Cpus > 0", "passed": 1, "of": 1},
        {"side": "node", "clause": r#"TARGET.Owner == "ann""#, "passed": 0, "of": 1},
    ]);
    assert_eq!(found["clauses"], clauses);
    assert_eq!(
        json!([found["refused_by_task"], found["refused_by_node"]]),
        json!([["home"], ["picky"]])
    );

    // Not even forks that ask for nothing go there, though it is idle.
    write_program(
        &bed,
        &format!(
            r##"<MOVE target="r0" source="#30000000"/>{}"##,
            r#"<FORK name="work"/>"#.repeat(8)
        ),
    );
    assert_eq!(placed(&bed, "--owner bob"), json!({"home": 9}));
}

#[test]
fn a_waiting_task_is_explained_and_starts_when_a_probe_makes_a_node_match() {
    let bed = Testbed::hub(XVM);
    bed.write("probes/.keep", "");
    let _workers = workers(&bed, [("home", "--attr Gpus=0"), ("lab", "--probes probes")]);
    write_program(
        &bed,
        &r#"<FORK name="work" requires="Memory > 0 &amp;&amp; (Gpus > 0 || Memroy > 1e9)"/>"#
            .repeat(3),
    );
    let job = submit(&bed, "prog.xml");
    assert_eq!(explanation(&bed, &job)["tasks"], 3);
    let text = bed.run(&format!("explain {job}")).stdout;
    for part in [
        "3 tasks wait for a node",
        "task  2 of 2         Memory > 0\n",
        "task  0 of 2         Gpus > 0 || Memroy > 1000000000.0\n",
        "nodes that the task refuses: home, lab\n",
        "`Memroy`, which the job asks about, is defined nowhere; did you mean `Memory`?",
    ] {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
    assert!(bed.run("jobs").stdout.contains(&format!("xvm explain {job}")));
    bed.write_script("probes/gpu", "echo 'Gpus = 1'");
    bed.run(&format!("attach {job}")).assert_shows("done\n");
    assert_eq!(query(&bed, "jobs")[0]["state"], "succeeded");
}

#[test]
fn the_tasks_of_a_node_that_dies_go_to_another_that_matches() {
    let bed = Testbed::hub(XVM);
    let [_home, _other, mut first, _second] = workers(
        &bed,
        [("home", ""), ("other", ""), ("first", "--attr Power=2"), ("second", "--attr Power=1")],
    );
    // The fork tells that it has started, and then waits for a word that the main task sends once
    // it has been to the node `late`.
    bed.write(
        "prog.xml",
        r##"<XMLVM><START/><MIGRATE id="home"/>
        <FORK name="wait" requires="Power > 0" rank="Power"/><TAKE key="started" to="r0"/><SHOW text="started"/>
        <CALL id="late" name="end"/><PUT key="go" from="#1"/><JOIN/><QUIT/>
        <LABEL name="wait"/><PUT key="started" from="#1"/><TAKE key="go" to="r0"/>
        <LABEL name="end"/><QUIT/></XMLVM>"##,
    );
    let mut run = bed.spawn("run prog.xml --stats stats.json");
    run.wait_for_stdout("started");
    first.kill();
    let _late = bed.worker("late", "--threads 1");
    run.finish().assert_shows("started\n");
    assert_eq!(stats(&bed)["nodes"], json!({"home": 1, "late": 1, "second": 1}));

    // It is back, and as good by the rank, but it has lost all that it was given.
    first.restart();
    let reliability = |name| {
        query(&bed, &format!(r#"nodes --constraint Name=="{name}""#))[0]["Reliability"].take()
    };
    assert_eq!([reliability("first"), reliability("second")], [0.0, 1.0]);
    write_program(&bed, &r#"<CALL name="work" requires="Power > 0" rank="1"/>"#.repeat(5));
    assert_eq!(placed(&bed, ""), json!({"home": 1, "second": 5}));
}

#[test]
fn serving_others_raises_a_rank_that_outlives_the_hub_and_opens_doors() {
    let mut bed = Testbed::hub(XVM);
    let guarded = "--organization a --attr Power=1 --requires TARGET.ResourceRank>=MY.ResourceRank";
    let _workers = workers(
        &bed,
        [("home", "--organization b"), ("guarded", guarded), ("idle", "--attr Power=1")],
    );
    write_program(&bed, r#"<CALL id="guarded" name="work"/>"#);
    assert_eq!(placed(&bed, "--organization c"), json!({"home": 1, "guarded": 1}));

    bed.servers[0].restart();
    wait_until("the workers are back", || query(&bed, "nodes").get(2).is_some());
    let ranks = Vec::from_iter(
        query(&bed, "nodes").as_array().unwrap().iter().map(|node| node["ResourceRank"].clone()),
    );
    // Organisation c has no nodes, so its rank is 0.15, and it used two: 0.15 + 0.85 × 0.15 / 2.
    assert_eq!(ranks, [0.21375, 0.21375, 0.15]);
    bed.run("run prog.xml --organization c --max-wait 1s")
        .assert_fails(1, &["error[limit]", "guarded"]);
    // Organisation b is as highly ranked as the node, which it prefers to one that has served nobody.
    write_program(&bed, r#"<CALL name="work" requires="Power > 0"/>"#);
    assert_eq!(placed(&bed, "--organization b"), json!({"home": 1, "guarded": 1}));
}
