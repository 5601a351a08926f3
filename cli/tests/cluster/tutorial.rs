//! Saves the tutorial's files and runs its commands, which must print what it shows.

use crate::XVM;
use std::process::Command;
use xvm_testbed::{Process, Testbed};

#[test]
fn the_tutorial_works_as_written() {
    let (bed, mut servers, mut commands) = (Testbed::empty(XVM), Vec::new(), 0);
    let parts: Vec<&str> = include_str!("../../../docs/tutorial.md").split("```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            let name = prose.split_once("Save this as `").unwrap().1.split('`').next().unwrap();
            bed.write(name, text);
            continue;
        }
        for (command, shown) in text.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap())
        {
            commands += 1;
            match (command.split_once(' ').unwrap(), command.strip_suffix(" &")) {
                (("xvmc", arguments), _) => {
                    let mut xvmc = Command::new(env!("CARGO_BIN_EXE_xvmc"));
                    assert!(
                        xvmc.args(arguments.split(' '))
                            .current_dir(bed.path(""))
                            .status()
                            .unwrap()
                            .success()
                    );
                }
                (_, Some("xvm hub --dir hub")) => servers.push(bed.start_hub("--dir hub")),
                (_, Some(server)) => {
                    servers.push(Process::start(bed.local(&server["xvm ".len()..])))
                }
                ((_, arguments), None) => {
                    let ran = Process::start(bed.local(arguments)).finish();
                    let status = i32::from(arguments.contains("--timeout"));
                    assert_eq!(
                        (ran.status, &*ran.stdout),
                        (Some(status), shown),
                        "{command}: {}",
                        ran.stderr
                    );
                }
            }
        }
    }
    assert_eq!(commands, 11);
}
