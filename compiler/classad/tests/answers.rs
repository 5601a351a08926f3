//! Evaluation, against the answers of HTCondor's own library.

use xvm_classad::{Ad, Value, parse, parse_definition};

fn ad(definitions: &[impl AsRef<str>]) -> Ad {
    definitions.iter().map(|text| parse_definition(text.as_ref()).unwrap()).collect()
}

fn value(text: &str, my: &Ad, target: &Ad) -> String {
    parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).evaluate(my, target).to_string()
}

#[test]
fn each_expression_has_the_value_that_htcondor_gives() {
    let empty = Ad::default();
    let mut wrong = String::new();
    for line in include_str!("answers.tsv").lines().filter(|line| !line.starts_with('#')) {
        let (text, expected) = line.split_once('\t').unwrap();
        let printed = parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_string();
        for found in [text, &printed].map(|text| value(text, &empty, &empty)) {
            if found != expected {
                wrong += &format!("{text} is {found}, not {expected}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_name_is_looked_up_in_its_own_ad_first() {
    let job = ad(&["Need = 4", "Owner = \"ann\"", "Both = 1"]);
    let node = ad(&["Cpus = 8", "Both = 2", "Spare = MY.Cpus - TARGET.Need", "Own = both"]);
    for (text, expected) in [
        ("cpus + NEED", "12"),
        ("{Both, MY.Both, target.Both, Own}", "{1, 1, 2, 2}"),
        ("Spare", "4"),
        ("{MY.Cpus, TARGET.Owner}", "{undefined, undefined}"),
        ("[Cpus = 1; a = {Cpus, TARGET.Cpus, Need}].a", "{1, 8, 4}"),
    ] {
        assert_eq!(value(text, &job, &node), expected, "{text}");
    }
}

#[test]
fn a_circle_through_both_ads_is_undefined() {
    assert_eq!(value("a", &ad(&["a = TARGET.b + 1"]), &ad(&["b = TARGET.a"])), "undefined");
}

#[test]
fn runaway_evaluation_ends_in_an_error() {
    let chain = |links: usize, link: &str| {
        let define = |n: usize| format!("a{n} = {}", link.replace('@', &format!("a{}", n + 1)));
        let mut definitions = Vec::from_iter((0..links).map(define));
        definitions.push(format!("a{links} = 1"));
        value("isError(a0) ? 0 : a0", &ad(&definitions), &Ad::default())
    };
    assert_eq!(chain(10, "@ + @"), "1024");
    assert_eq!(chain(497, "@"), "1");
    assert_eq!(chain(498, "@"), "error");
    for link in ["@ + @", "{@, @}", "strcat(@, @)", "string({@})", "[x = @].x + @"] {
        assert_eq!(chain(100, link), "error", "{link}");
    }
    assert_eq!(chain(100_000, "@"), "error");
    let search = |pattern: &str, length| {
        let text = format!(r#"regexp("{pattern}", "{}!")"#, "a".repeat(length));
        value(&text, &Ad::default(), &Ad::default())
    };
    assert_eq!(search("^(a+)+$", 4000), "false");
    assert_eq!(search("^(a+)+$", 6000), "error");
    assert_eq!(search("a{2000}", 1), "false");
    assert_eq!(search("a{2100}", 1), "error");
    assert_eq!(search("(a{1000}){1000}", 1), "error");
}

#[test]
fn an_evaluation_may_take_200000_steps_and_make_a_mebibyte_of_text() {
    let ones = |count: usize| format!("{{{}}}", vec!["1"; count].join(","));
    // A step for each name, list and item, and one for `size`.
    let sizes = |extra: usize| {
        let my = ad(&[format!("a = {}", ones(19_998)), format!("b = {}", ones(19_996 + extra))]);
        value("size({a, a, a, a, a, a, a, a, a, b})", &my, &Ad::default())
    };
    assert_eq!([sizes(0), sizes(1)], ["10", "error"]);

    let my = ad(&[format!("a = \"{}\"", "x".repeat(32 << 10))]);
    let length = |extra| value(&format!("size(strcat({}{extra}))", "a, ".repeat(32)), &my, &my);
    assert_eq!([length("\"\""), length("\"x\"")], ["1048576", "error"]);
}

#[test]
fn undefined_and_error_do_not_match_and_rank_as_zero() {
    for value in [Value::Undefined, Value::Error, Value::String("1".into())] {
        assert_eq!((value.is_true(), value.rank()), (false, 0.0));
    }
    assert_eq!((Value::Int(-2).is_true(), Value::Int(-2).rank()), (true, -2.0));
    assert_eq!((Value::Bool(true).rank(), Value::Real(f64::NAN).rank()), (1.0, 0.0));
}
