//! Source files in the encodings and with the line ends that CPython reads.

use crate::python;
use crate::shell::Shell;

/// Each prints a word, and then fails in its fourth line.
const READ: [(&[u8], &str); 9] = [
    (b"#\nx = 'caf\xC3\xA9'\nprint(x)\n1 // 0\n", "café"),
    (b"\xEF\xBB\xBF#\nx = 'caf\xC3\xA9'\nprint(x)\n1 // 0", "café"),
    (b"# -*- coding: latin-1 -*-\n\xE9 = 'caf\xE9'\nprint(\xE9)\n1 // 0\n", "café"),
    (b"#!/bin/python\r\n# vim: fileencoding=cp1252\r\nprint('\x80\x96')\r\n1 // 0\r\n", "€–"),
    // The second byte of the first character is that of a backslash.
    (b"# coding=shift-jis\nx = '\x95\x5C\x8E\xA6'\nprint(x)\n1 // 0\n", "表示"),
    (b"x = '''a\r\nb'''\r\nprint(x)\r\n1 // 0\r\n", "a\nb"),
    (b"# coding: koi8-r\rif 1:\r    print('\xC4\xC1')\r1 // 0\r", "да"),
    (b"x = \\\r\n  'mixed'\rprint(x)\n1 // 0\n", "mixed"),
    (b"\x0C\n\x0Cif 1:\n\tprint('fed')\x0C\n1 // 0\n", "fed"),
];

#[test]
fn a_file_that_cpython_reads_has_the_same_text_and_lines() {
    for (source, word) in READ {
        let shell = Shell::with_program(source);
        let cpython = format!("'{}' -X utf8 a.py", python().display());
        for (command, place) in [("xvm run a.py", "a.py:4:1"), (&cpython, "line 4")] {
            let ran = shell.run(command);
            ran.assert_fails(1, &["ZeroDivisionError", place]);
            assert_eq!(ran.stdout, format!("{word}\n"), "{command}");
        }
    }
}

#[test]
fn an_imported_module_has_its_own_encoding() {
    let shell = Shell::with_program("from words import é\nprint(é)\n");
    shell.write("words.py", b"# coding: latin-1\r\n\xE9 = 'caf\xE9'\r\n");
    shell.run("xvm run a.py").assert_shows("café\n");
}

#[test]
fn a_file_that_cpython_does_not_read_is_refused() {
    for (source, said) in [
        (&b"print('caf\xE9')\n"[..], "`# coding: latin-1`"),
        (b"\n\n# coding: latin-1\nprint('caf\xE9')\n", "not utf-8"),
        (b"# coding: cp1252\nprint('\x81')\n", "not cp1252"),
        (b"# coding: klingon\nprint(1)\n", "`klingon`"),
        (b"\xEF\xBB\xBF# coding: latin-1\nprint(1)\n", "declares latin-1"),
        (b"\xFF\xFE1\0\n\0", "UTF-16"),
    ] {
        let shell = Shell::with_program(source);
        shell.assert_refuses("xvm run a.py", &["a.py", said]);
        shell.run(&format!("'{}' a.py", python().display())).assert_fails(1, &["SyntaxError"]);
    }
}
