//! The syntax of `requires` and `rank`.

use xvm_compiler::classad::{BinaryOp, Expr, MAX_DEPTH, parse};

#[test]
fn the_forms_of_htcondor_parse() {
    for text in [
        r#"TARGET.Memory >= 2048 && (OpSys == "LINUX" || !isUndefined(MY.'odd name'))"#,
        r#"1 =?= 1.0 isnt undefined IS error =!= "a\"b""#,
        "-8>>1 >>> 2 << ~5 & 3 ^ 1 | 7.5%2 / .5 * 1e3",
        "a ? b : c ? d : e ?: island",
        "member(1, {1, 2.5, {}})[0] + [a = 1; b = time()].a",
    ] {
        parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    }
}

#[test]
fn mistakes_are_refused() {
    for text in ["", "1 +", "(1", "1)", "a b", "a ? b", "f(,)", "\"open", "a.1", "@", "[a]", "2GB"]
    {
        assert!(parse(text).is_err(), "{text}");
    }
}

#[test]
fn operators_bind_as_in_c_and_elvis_tightest() {
    let chain = |first, op, second| Expr::Chain(Box::new(first), vec![(op, second)]);
    let [one, two, three] = [1, 2, 3].map(Expr::Int);
    for (text, loose, tight) in [
        ("1 + 2 * 3", BinaryOp::Add, BinaryOp::Mul),
        ("1 || 2 && 3", BinaryOp::Or, BinaryOp::And),
        ("1 == 2 < 3", BinaryOp::Equal, BinaryOp::Less),
        ("1 + 2 ?: 3", BinaryOp::Add, BinaryOp::Elvis),
    ] {
        assert_eq!(
            parse(text),
            Ok(chain(one.clone(), loose, chain(two.clone(), tight, three.clone())))
        );
    }
}

#[test]
fn nesting_is_limited_but_length_is_not() {
    let nested = |depth| parse(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    nested(MAX_DEPTH).unwrap();
    nested(MAX_DEPTH + 1).unwrap_err();
    for piece in ["!", "{", "f(", "a.", "a?b:", "[a="] {
        let error = parse(&format!("{}a", piece.repeat(100_000))).unwrap_err();
        assert!(error.to_string().contains("nest"), "{piece}");
    }
    parse(&format!("{}a", "a == 1 || ".repeat(100_000))).unwrap();
}
