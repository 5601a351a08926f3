//! A file's bytes as text, by Python's rules.

use encoding_rs::{BIG5, Encoding, UTF_8};
use xvm_bytecode::Complaint;

/// Each row has the names of one of CPython's codecs. After a tab comes the web's name for it, or
/// else its characters for the bytes from 128 on, where `=` is Latin-1's and `?` is none.
const ENCODINGS: &str = include_str!("encodings.tsv");

/// The text, with lines that end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Complaint> {
    if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
        return Err(
            Complaint::new("it is in UTF-16, which Python does not read").help("save it as UTF-8")
        );
    }
    let unmarked = bytes.strip_prefix(b"\xEF\xBB\xBF");
    let bytes = unmarked.unwrap_or(bytes);
    let declared = declaration(bytes).unwrap_or_else(|| "utf-8".into());
    let (name, meaning) = encoding(&declared).ok_or_else(|| {
        Complaint::new(format!("xvm does not read its encoding, `{declared}`"))
            .help("save it as UTF-8")
    })?;
    if unmarked.is_some() && name != "utf_8" {
        return Err(Complaint::new(format!("it starts as UTF-8 does, but declares {declared}"))
            .help("delete the `coding` comment"));
    }
    let text = match Encoding::for_label(meaning.as_bytes()) {
        Some(standard) => decode_multibyte(bytes, name, standard),
        None => decode_single_bytes(bytes, meaning),
    };
    let text = text.ok_or_else(|| {
        Complaint::new(format!("its bytes are not {declared}")).help(
            "save it as UTF-8, or name its encoding in a first line such as `# coding: latin-1`",
        )
    })?;
    Ok(with_plain_line_ends(&text))
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The name in a comment such as `# -*- coding: latin-1 -*-` on one of the first two lines.
fn declaration(bytes: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).replace("\r\n", "\n");
    let lines = start.split(['\n', '\r']).take(2).map(str::trim_start);
    lines.take_while(|line| line.is_empty() || line.starts_with('#')).find_map(|line| {
        let (_, rest) = line.split_once("coding:").or(line.split_once("coding="))?;
        let name =
            rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()?;
        (!name.is_empty()).then(|| name.to_ascii_lowercase().replace('_', "-"))
    })
}

/// Python's own name for it, and the second column of its row.
fn encoding(declared: &str) -> Option<(&'static str, &'static str)> {
    // Editors add the kind of line end to these, as in `utf-8-unix`.
    let starts = |stem: &str| format!("{declared}-").starts_with(&format!("{stem}-"));
    let name = match declared {
        _ if starts("utf-8") => "utf_8".into(),
        _ if ["latin-1", "iso-8859-1", "iso-latin-1"].into_iter().any(starts) => "latin_1".into(),
        other => other.replace('-', "_"),
    };
    let mut rows = ENCODINGS.lines().filter_map(|row| row.split_once('\t'));
    let (names, meaning) = rows.find(|row| row.0.split(' ').any(|it| it == name))?;
    Some((names.split(' ').next()?, meaning))
}

fn decode_single_bytes(bytes: &[u8], upper_half: &str) -> Option<String> {
    let upper_half = Vec::from_iter(upper_half.chars());
    let character = |&byte: &u8| match byte.checked_sub(128).map(|it| upper_half[usize::from(it)]) {
        None | Some('=') => Some(char::from(byte)),
        Some('?') => None,
        other => other,
    };
    bytes.iter().map(character).collect()
}

fn decode_multibyte(bytes: &[u8], name: &str, standard: &'static Encoding) -> Option<String> {
    let text = standard.decode_without_bom_handling_and_without_replacement(bytes)?;
    if standard == BIG5 && has_big5_extension(bytes) {
        return None;
    }
    // The web's standard has Windows' choice of these signs, and Python has the national one.
    let (webs, pythons) = match name {
        "shift_jis" | "euc_jp" | "iso2022_jp" => ("～∥－￠￡￢", "〜‖−¢£¬"),
        "gb2312" => ("·—", "・―"),
        "big5" => ("￠￡￥‧¯～⊙⊕∕﹨﹑", "¢£¥•‾∼☉♁／＼､"),
        "cp950" => ("￭", "▓"),
        _ => return Some(text.into()),
    };
    let own = |c| webs.chars().zip(pythons.chars()).find(|it| it.0 == c).map_or(c, |it| it.1);
    Some(text.chars().map(own).collect())
}

/// Python and the web give these codes, of kana and Cyrillic, to different letters.
fn has_big5_extension(bytes: &[u8]) -> bool {
    let mut bytes = bytes.iter().copied();
    let mut codes = std::iter::from_fn(|| Some([bytes.find(|it| !it.is_ascii())?, bytes.next()?]));
    codes.any(|code| (0xC6A1..=0xC8FE).contains(&u16::from_be_bytes(code)))
}
