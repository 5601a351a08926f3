//! `xvm disasm --ssa` and `--machine-code`.

use crate::{Folder, Ran};
use xvm_jobs::Pass;

const LOOP: &str = r##"
<INPUT name="n" type="int" to="r1"/><FILL to="r2-r3" value="#0"/><FILL to="m100-m999" value="#7"/>
<LABEL name="a"/><LOAD register="r0" index="m100" offset="r2"/>
<MUL first="r3" second="r3" wrap="true"/><XOR first="r3" second="r0"/>
<ADD first="r2" second="#1"/><CMP first="r2" second="r1"/><JLT to="a"/>
<SHOW text="done"/><QUIT/>"##;

fn disasm(arguments: &str) -> Ran {
    let folder = Folder::with_program(LOOP);
    folder.xvm(&format!("disasm prog.xml {arguments}")).output().unwrap().into()
}

/// The passes that it shows, each where it first appears.
fn passes(ran: &Ran) -> Vec<Pass> {
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let mut passes = Vec::new();
    for name in ran.stdout.lines().filter_map(|line| line.strip_prefix("; after ")) {
        let pass = name.parse().unwrap();
        passes.extend((!passes.contains(&pass)).then_some(pass));
    }
    passes
}

#[test]
fn the_ssa_is_shown_after_the_named_passes_and_before_the_threaded_code() {
    let ran = disasm("--ssa fold-addresses,build n=500");
    assert_eq!(passes(&ran), [Pass::Build, Pass::FoldAddresses]);
    let (built, folded) = ran.stdout.split_once("; after fold-addresses\n").unwrap();
    assert!(built.starts_with("loop at prog.xml:3\n; after build\n"), "{built}");
    assert!(built.contains("r1: int 500") && !built.contains(" + 100]"), "{built}");
    assert!(folded.contains(" + 100]"), "{folded}");
    let threaded = disasm("--specialised n=500").stdout;
    assert!(folded.ends_with(threaded.split_once('\n').unwrap().1), "{folded}");
}

#[test]
fn all_shows_every_pass_of_threaded_code_the_same_each_time() {
    let ran = disasm("--ssa all n=500");
    assert_eq!(passes(&ran), Pass::ALL);
    assert_eq!(ran, disasm("--ssa all n=500"));
}

#[test]
fn a_dump_that_cannot_be_made_is_explained() {
    disasm("--ssa hoisting n=500").assert_fails(2, &["hoisting", "carry-stores"]);
    disasm("n=500").assert_fails(2, &["--specialised"]);
    disasm("--ssa all").assert_fails(2, &["`n`"]);
    disasm("--ssa all n=2").assert_shows("no loop or routine got hot\n");
}

#[test]
fn machine_code_is_shown_as_assembly_or_refused_with_the_reason() {
    let ran = disasm("--machine-code --ssa all n=500");
    if let Some(obstacle) = xvm_jobs::jit_obstacle() {
        return ran.assert_fails(2, &[&obstacle]);
    }
    assert_eq!(passes(&ran), Pass::ALL);
    let (ssa, assembly) = ran.stdout.split_once(" bytes of machine code\nfunction f0\n").unwrap();
    assert!(ssa.contains(" + 100]"), "{ssa}");
    assert!(assembly.contains("block0:") && assembly.contains("ret"), "{assembly}");
}
