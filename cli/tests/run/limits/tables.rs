//! What may stand in a table besides its numbers.

use super::{MIB, capped};
use crate::{Folder, Ran};

fn read(table: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with_program(
        r##"<INPUT name="x" type="int" at="#m0" count="r0"/><RETURN from="m0"/>"##,
    );
    folder.write("table", table);
    capped(&folder, "prog.xml x=table")
}

#[test]
fn a_thousand_lines_or_16_mebibytes_may_stand_above_the_data() {
    let notes = |count, bytes: usize| format!("# {}\n", "x".repeat(bytes - 2)).repeat(count);
    for (count, bytes) in [(1000, 10), (16, MIB)] {
        read(notes(count, bytes) + "7\n").assert_shows("7\n");
        read(notes(count, bytes) + "# x\n7\n").assert_fails(2, &["1000 lines or 16 MiB"]);
    }
}

#[test]
fn blank_lines_may_go_on_for_64_mebibytes() {
    let blank = format!("{}\n", " ".repeat(MIB - 1)).repeat(64);
    read(format!("7,7\n{blank}8,8\n")).assert_shows("7\n");
    read(format!("7,7\n{blank}\n8,8\n")).assert_fails(2, &["64 MiB of blank lines"]);
    read(format!("7,7\n{blank}# x\n8,8\n")).assert_fails(2, &["64 MiB of blank lines"]);
}

#[test]
fn an_npy_header_may_have_ten_thousand_bytes() {
    let npy = |length: u16| {
        let fields = "{'descr': '<i8', 'fortran_order': False, 'shape': (1,), }";
        let header = format!("{fields:0$}\n", usize::from(length) - 1);
        let start = [&b"\x93NUMPY\x01\x00"[..], &length.to_le_bytes()].concat();
        read([&start, header.as_bytes(), &7_i64.to_le_bytes()].concat())
    };
    npy(10_000).assert_shows("7\n");
    npy(10_001).assert_fails(2, &["too long"]);
}

#[test]
fn a_number_may_have_1100_bytes() {
    read(format!("7\n7.{}\n", "0".repeat(1098))).assert_shows("7\n");
    read(format!("7\n7.{}\n", "0".repeat(1099))).assert_fails(2, &["table:2", "too long"]);
}
