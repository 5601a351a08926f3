//! Which Python variable a name means where the current task is.

use super::values::Reader;
use super::views;
use std::collections::BTreeMap;
use xvm_bytecode::{Layout, Pc, Place, Variable, number, printable};
use xvm_jobs::debug::Session;

pub fn locals(session: &Session) -> Result<String, String> {
    let (pc, _) = views::frame(session);
    let document = session.program.document_at(pc);
    if !document.is_python() {
        return Err("only Python has variables; `registers` shows the registers".into());
    }
    let here = document.source().variables.iter().filter(|it| it.code.contains(&pc));
    let latest = BTreeMap::from_iter(here.map(|it| (&it.name, &it.layout)));
    let lines =
        latest.into_iter().map(|(name, layout)| Reader::new(session).line(name, layout, &[]));
    let lines =
        lines.map(|line| Ok(printable(line?.chars()))).collect::<Result<Vec<_>, String>>()?;
    Ok(if lines.is_empty() { "no variables".into() } else { lines.join("\n") })
}

/// The line for a place such as `x` or `a[2, 3]`. `None` if it is to be taken as registers or cells.
pub fn print(session: &Session, place: &str) -> Option<Result<String, String>> {
    let (pc, _) = views::frame(session);
    let variables = &session.program.document_at(pc).source().variables;
    let (name, subscripts) = place.split_at(place.find('[').unwrap_or(place.len()));
    let Some(variable) = find(session, variables, name, pc) else {
        // Functions share registers by name, so the register may hold another's variable.
        let first = name.split('-').next()?.strip_prefix(['m', 'M', 'r', 'R', '_']);
        let is_unknown = !variables.is_empty() && !first.is_some_and(number::is_digits);
        return is_unknown
            .then(|| Err(format!("there is no variable `{name}` here; `locals` lists them")));
    };
    let wrong = || format!("`{place}` is no variable or item, such as `x` or `a[2, 3]`");
    let indexes = indexes(subscripts).ok_or_else(wrong);
    Some(indexes.and_then(|indexes| Reader::new(session).line(place, &variable.layout, &indexes)))
}

/// Those of `[1, 2]` or of `[1][2]`.
fn indexes(subscripts: &str) -> Option<Vec<i64>> {
    if subscripts.is_empty() {
        return Some(Vec::new());
    }
    let inside = subscripts.strip_prefix('[')?.strip_suffix(']')?.replace("][", ",");
    inside.split(',').map(|index| index.trim().parse().ok()).collect()
}

/// A local, or else a global as the calls that have led here left it.
fn find<'v>(session: &Session, all: &'v [Variable], name: &str, pc: Pc) -> Option<&'v Variable> {
    let named = Vec::from_iter(all.iter().rev().filter(|variable| variable.name == name));
    let at = |pc: Pc| named.iter().copied().find(|variable| variable.code.contains(&pc));
    let is_global =
        |variable: &&Variable| matches!(first_place(&variable.layout), Some(Place::Cell(_)));
    let hops = Vec::from_iter(session.chain().into_iter().map(|(_, hop)| hop.pc()));
    let is_constant = |variable: &&Variable| first_place(&variable.layout).is_none();
    at(pc)
        .or_else(|| hops.iter().find_map(|&hop| at(hop).filter(is_global)))
        .or_else(|| at(*hops.last()?).filter(is_constant))
        .or_else(|| named.iter().copied().find(is_global))
}

fn first_place(layout: &Layout) -> Option<Place> {
    match *layout {
        Layout::Number { place, .. }
        | Layout::Complex { parts: [place, _] }
        | Layout::Array { start: place, .. }
        | Layout::List { header: place, .. } => Some(place),
        Layout::Tuple(ref items) => items.iter().find_map(first_place),
        Layout::Described(_) => None,
    }
}
