//! Each pass's code before and after, and the verifier. `SNAPSHOTS=overwrite` in the
//! environment writes the snapshots in `cases` anew.

mod support;
mod verifier;

use snapbox::{Data, assert_data_eq};
use std::collections::BTreeSet;
use support::{cases, optimised};
use xvm_optimizer::{Pass, ir::ROOT};

/// The root function of the pass's case, before and after the first run of the pass that changed it.
fn change(pass: Pass) -> Option<String> {
    let (program, region) = optimised(pass);
    let mut bytecode = Vec::new();
    program.disassemble(&mut bytecode).unwrap();
    let mut before = String::from_utf8(bytecode).unwrap();
    for snapshot in region.snapshots.iter().filter(|snapshot| snapshot.id == ROOT) {
        let after = snapshot.text(&program, &region).to_string();
        if snapshot.pass == pass && after != before {
            return Some(format!("; before {pass}\n{before}\n; after {pass}\n{after}"));
        }
        before = after;
    }
    None
}

#[test]
fn each_pass_changes_its_case_as_its_snapshot_shows() {
    for &pass in Pass::ALL {
        let change = change(pass).unwrap_or_else(|| panic!("`{pass}` changes nothing"));
        let expected = Data::read_from(&cases().join(format!("{pass}.txt")), None);
        assert_data_eq!(change, expected.raw());
    }
}

#[test]
fn each_pass_has_a_case_and_each_case_a_pass() {
    let files = cases().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let files = BTreeSet::from_iter(files.map(|name| name.into_string().unwrap()));
    let wanted = Pass::ALL.iter().flat_map(|pass| [format!("{pass}.xml"), format!("{pass}.txt")]);
    assert_eq!(files, wanted.collect());
}
