//! A file's bytes as text, by Python's rules.

use encoding_rs::{Encoding, UTF_8};
use xvm_bytecode::Complaint;

/// The text, with lines that end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Complaint> {
    if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
        return Err(
            Complaint::new("it is in UTF-16, which Python does not read").help("save it as UTF-8")
        );
    }
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let declared = declaration(bytes).unwrap_or_else(|| "utf-8".into());
    let text = match encoding(&declared) {
        // The web's Latin-1 is Windows-1252, and Python's is not.
        _ if ["latin1", "latin", "l1", "iso88591", "iso8859"]
            .contains(&&*declared.replace('-', "")) =>
        {
            Some(encoding_rs::mem::decode_latin1(bytes))
        }
        Some(encoding) => encoding.decode_without_bom_handling_and_without_replacement(bytes),
        None => {
            return Err(Complaint::new(format!("its encoding `{declared}` is not known"))
                .help("save it as UTF-8"));
        }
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

/// Python spells some names otherwise than the web does.
fn encoding(name: &str) -> Option<&'static Encoding> {
    let name = match name {
        _ if name.starts_with("utf-8-") => "utf-8",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "cp874" => "windows-874",
        "mac-roman" | "macroman" => "macintosh",
        other => other,
    };
    let spellings = [name.to_owned(), name.replace('-', ""), name.replace("latin-", "latin")];
    spellings.iter().find_map(|it| Encoding::for_label_no_replacement(it.as_bytes()))
}
