//! Comments may stand anywhere, and no cell is taken for one.

use crate::support::{assert_doubles, assert_refused};
use xvm_bytecode::Tag;

#[test]
fn a_comment_is_passed_over_wherever_it_stands() {
    for comment in
        ["# restart", "#restart", "  # a,\"b", "#", "## run 2", "# 7,8", "% a", "! a", "// a"]
    {
        for separator in [',', ' ', '\t'] {
            let rows =
                format!("{comment}\n1.5{separator}10\n{comment}\n2.5{separator}20\n{comment}");
            assert_doubles(&rows, None, &[1.5, 10.0, 2.5, 20.0], 2);
            assert_doubles(&format!("x{separator}y\n{rows}"), Some("y"), &[10.0, 20.0], 1);
        }
    }
    assert_doubles("1.5 10 # a, \"b\n2.5 20  ! c\n", None, &[1.5, 10.0, 2.5, 20.0], 2);
    assert_doubles("1.5,10 # a, b\n#####\n2.5,20\n", None, &[1.5, 10.0, 2.5, 20.0], 2);
    assert_doubles("1\n\n# restart\n2\n", None, &[1.0, 2.0], 1);
}

#[test]
fn a_cell_that_starts_like_a_comment_is_data_or_refused() {
    assert_doubles("colour,n\n#ff0000,1\nred,2\n#00ff00,3\n", Some("n"), &[1.0, 2.0, 3.0], 1);
    assert_doubles("n,flat\n1,Flat #4\n2, #5\n", Some("n"), &[1.0, 2.0], 1);
    assert_doubles("1 #N/A\n", None, &[1.0, f64::NAN], 2);
    assert_refused("name,n\nred,1\n#blue,2\n", Tag::Double, Some("n"), 3, "a comment or data");
    for cell in ["#DIV/0!", "#NAME?", "####"] {
        assert_refused(&format!("1\n{cell}\n2"), Tag::Double, None, 2, "spreadsheet's error");
        assert_refused(&format!("1,1\n{cell},2\n"), Tag::Double, None, 2, "spreadsheet's error");
    }
}
