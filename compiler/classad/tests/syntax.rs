//! The syntax of `requires` and `rank`.

use xvm_classad::{BinaryOp, Expr, MAX_DEPTH, MAX_LENGTH, parse};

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
fn operators_bind_as_in_c() {
    let chain = |first, op, second| Expr::Chain(Box::new(first), vec![(op, second)]);
    let [one, two, three] = [1, 2, 3].map(Expr::Int);
    for (text, loose, tight) in [
        ("1 + 2 * 3", BinaryOp::Add, BinaryOp::Mul),
        ("1 || 2 && 3", BinaryOp::Or, BinaryOp::And),
        ("1 == 2 < 3", BinaryOp::Equal, BinaryOp::Less),
    ] {
        assert_eq!(
            parse(text),
            Ok(chain(one.clone(), loose, chain(two.clone(), tight, three.clone())))
        );
    }
}

#[test]
fn nesting_and_length_are_limited() {
    let nested = |depth| parse(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    nested(MAX_DEPTH).unwrap();
    nested(MAX_DEPTH + 1).unwrap_err();
    for piece in ["!", "{", "f(", "a.", "a?b:", "[a=", "a?:"] {
        let error = parse(&format!("{}a", piece.repeat(10_000))).unwrap_err();
        assert!(error.to_string().contains("nest"), "{piece}");
    }
    let longest = "a||".repeat(MAX_LENGTH / 3) + "a";
    assert_eq!(longest.len(), MAX_LENGTH);
    parse(&longest).unwrap();
    assert!(parse(&(longest + "a")).unwrap_err().to_string().contains("more than 65536 bytes"));
}

#[test]
fn an_expression_prints_as_it_parses() {
    for text in [
        "(a || b) && !(c == 1) && --d - (e - f) * 2.5 >= (g ? h : i)",
        r#"TARGET.a ?: -1 + (b + 1) ?: (c ?: d).e + MY.'odd name' + 'true' + 'is'"#,
        r#"(a ? b : c) ? {1, "x\"\\\n\001é"}[0] : [a = f(1, 1e+20); b = {}].a"#,
    ] {
        assert_eq!(parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn clauses_are_what_and_joins() {
    for (text, clauses) in [
        ("a + 1 > b && (c && d) && (e || f)", &["a + 1 > b", "c", "d", "e || f"][..]),
        ("a && b || c", &["a && b || c"]),
        ("a == 1", &["a == 1"]),
    ] {
        let found = parse(text).unwrap().clauses();
        assert_eq!(Vec::from_iter(found.iter().map(Expr::to_string)), clauses);
    }
}
