//! Each line of the input defines an attribute, in turn for one ad and for the other. All of them
//! have a value, and what is printed reads back as the same.

use xvm_classad::{Ad, parse, parse_definition};

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut ads = [Ad::default(), Ad::default()];
    for (number, (name, expr)) in text.lines().flat_map(parse_definition).enumerate() {
        let printed = expr.to_string();
        // Printing adds spaces and brackets, which may take an expression past the limits.
        match parse(&printed) {
            Ok(again) => assert_eq!(again.to_string(), printed),
            Err(error) => assert!(printed.len() > xvm_classad::MAX_DEPTH, "{printed}: {error}"),
        }
        ads[number % 2].set(name, expr);
    }
    let [my, target] = &ads;
    let values = my.iter().map(|(_, expr)| expr.evaluate(my, target).to_string());
    !values.collect::<String>().is_empty()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let cases = include_str!("../../../compiler/classad/tests/answers.tsv").lines().skip(1);
    let expressions: Vec<&str> = cases.filter_map(|line| line.split('\t').next()).collect();
    let ads = expressions.chunks_exact(2).map(|pair| {
        format!("a = {}\nb = {}\nc = strcat(a, TARGET.b, d)\nd = {{c, MY.d}}", pair[0], pair[1])
    });
    ads.map(String::into_bytes).collect()
}
