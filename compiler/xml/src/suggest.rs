//! The keyword that an unknown word stands for. One with another meaning is never suggested.

/// What other languages call the same thing.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("JE", "JEQ"), ("JNE", "JNEQ"), ("JG", "JGR"), ("JGT", "JGR"), ("JNG", "JNGR"), ("JNGT", "JNGR"),
    ("JL", "JLT"), ("JNL", "JNLT"), ("JLEQ", "JLE"), ("JGEQ", "JGE"), ("JUMP", "JMP"), ("GOTO", "JMP"),
    ("MOV", "MOVE"), ("RET", "RETURN"), ("PRINT", "SHOW"),
    ("MULT", "MUL"), ("POW", "ELEV"), ("LN", "LOG"), ("CEILING", "CEIL"), ("ARCTAN", "ATAN"),
    ("ARCSIN", "ASIN"), ("ARCCOS", "ACOS"), ("ARCTAN2", "ATAN2"), ("RINT", "ROUND"), ("MALLOC", "ALLOC"),
    ("dest", "target"), ("dst", "target"), ("src", "source"), ("name", "names"),
    ("i64", "int"), ("int64", "int"), ("f64", "double"), ("float64", "double"),
];

pub fn keyword<'k>(word: &str, keywords: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    match SYNONYMS.iter().find(|(theirs, _)| theirs.eq_ignore_ascii_case(word)) {
        Some((_, ours)) => keywords.into_iter().find(|keyword| keyword == ours),
        None => xvm_classad::misspelt(word, keywords),
    }
}
