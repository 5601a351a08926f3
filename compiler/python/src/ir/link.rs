//! Joins the routines that a program reaches into one module, with a document for each file.

use super::encode::{Encoder, Pools};
use super::ownership::{Counters, count_references};
use super::registers::Names;
use super::{Action, Operand, Routine, RoutineId, reachable, simplify};
use crate::value::SiteId;
use foldhash::HashMap;
use indexmap::IndexSet;
use std::rc::Rc;
use xvm_bytecode::{
    Document, Instr, LIBRARY, Label, Layout, Module, Pc, Place, Reg, RegisterName, Source, Variable,
};

/// All that the translator has made of a program.
pub struct Linkage {
    pub routines: Vec<Routine>,
    pub start: RoutineId,
    pub retain: RoutineId,
    pub release: HashMap<SiteId, RoutineId>,
    pub texts: IndexSet<Rc<str>>,
    pub files: Vec<SourceFile>,
    pub description: String,
}

pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// `None` if the program needs more registers than the machine has.
pub fn link(mut linkage: Linkage) -> Option<Module> {
    prepare(&mut linkage);
    let Linkage { mut routines, start, texts, files, description, .. } = linkage;
    let order = reachable(&routines, start);
    let (mut names, mut registers) = (Names::default(), HashMap::default());
    for &id in &order {
        let routine = &mut routines[id];
        simplify::forward_results(routine);
        registers.insert(id, names.allocate(routine)?);
        simplify::move_failures(routine);
    }
    let (code, pools, entries, calls, namesakes) = Default::default();
    let mut linker = Linker {
        routines: &routines,
        registers,
        texts: &texts,
        code,
        pools,
        entries,
        calls,
        namesakes,
    };
    let library = SourceFile { name: LIBRARY.into(), text: String::new() };
    let (mut documents, mut description) = (Vec::new(), Some(description));
    let numbers = (0..files.len()).map(Some).chain([None]);
    for (file, SourceFile { name, text }) in numbers.zip(files.into_iter().chain([library])) {
        let first = linker.code.len() as Pc;
        let description = description.take().unwrap_or_default();
        let mut source = Source { text, description, ..Source::default() };
        for &id in order.iter().filter(|&&id| routines[id].file == file) {
            linker.add(id, first, &mut source);
        }
        linker.code.push(Instr::End);
        source.offsets.push(source.text.trim_end().len() as u32);
        documents.push(Document::new(name, first..linker.code.len() as Pc, source));
    }
    let Linker { mut code, mut pools, entries, calls, .. } = linker;
    for (pc, callee) in calls {
        *code[pc].destination_mut().expect("it is a call") = entries[&callee];
    }
    let registers = names.names.iter().map(|name| RegisterName::Named(pools.text(name))).collect();
    let (constants, strings) =
        (pools.constants.into_iter().collect(), pools.strings.into_iter().collect());
    Some(Module { code, start: entries[&start], constants, strings, registers, documents })
}

/// Simplifies each routine that may be needed, and adds its counting of references.
fn prepare(Linkage { routines, retain, release, .. }: &mut Linkage) {
    routines.iter_mut().filter(|it| !it.ops.is_empty()).for_each(simplify::simplify);
    let mut callers = vec![Vec::new(); routines.len()];
    let mut pending = Vec::new();
    for (id, routine) in routines.iter().enumerate() {
        routine.ops.iter().filter_map(|op| op.callee()).for_each(|callee| callers[callee].push(id));
        pending.extend(routine.ops.iter().any(|op| op.action == Action::LoadOwned).then_some(id));
    }
    let mut unlinks = vec![false; routines.len()];
    while let Some(id) = pending.pop() {
        unlinks[id] = true;
        pending.append(&mut callers[id]);
    }
    let counters = Counters { retain: *retain, release, unlinks: &unlinks };
    routines.iter_mut().for_each(|routine| count_references(routine, &counters));
}

struct Linker<'a> {
    routines: &'a [Routine],
    registers: HashMap<RoutineId, Vec<Reg>>,
    texts: &'a IndexSet<Rc<str>>,
    code: Vec<Instr>,
    pools: Pools,
    entries: HashMap<RoutineId, Pc>,
    calls: Vec<(usize, RoutineId)>,
    /// How many routines have had each name.
    namesakes: HashMap<&'a str, usize>,
}

impl Linker<'_> {
    fn add(&mut self, id: RoutineId, first: Pc, source: &mut Source) {
        let (routine, entry) = (&self.routines[id], self.code.len() as Pc);
        self.entries.insert(id, entry);
        let count =
            self.namesakes.entry(&routine.name).and_modify(|count| *count += 1).or_insert(1);
        let name =
            if *count == 1 { routine.name.clone() } else { format!("{}.{count}", routine.name) };
        source.labels.push(Label { name, pc: entry });
        let line = routine.file.is_none().then_some(source.text.len() as u32);
        source.text.extend(line.map(|_| format!("{}\n", routine.name)));

        let registers = &self.registers[&id];
        let mut encoder = Encoder { pools: &mut self.pools, texts: self.texts, registers };
        let (mut labels, mut jumps) = (vec![0; routine.labels as usize], Vec::new());
        let first_variable = source.variables.len();
        for op in &routine.ops {
            let params = op.callee().map_or(Vec::new(), |callee| {
                let params = self.routines[callee].params.iter();
                params.map(|&reg| self.registers[&callee][reg as usize]).collect()
            });
            encoder.encode(op, &params, &mut self.code);
            let next = self.code.len();
            source.offsets.resize(next - first as usize, line.unwrap_or(op.at));
            jumps.extend(op.target().map(|label| (next - 1, label)));
            self.calls.extend(op.callee().map(|callee| (next - 1, callee)));
            match &op.action {
                &Action::Label(label) => labels[label as usize] = next as Pc,
                Action::Describe(described) => {
                    let (name, mut layout) = (**described).clone();
                    place(&mut layout, &op.reads, registers);
                    source.variables.push(Variable { name, code: next as Pc..0, layout });
                }
                _ => {}
            }
        }
        let end = self.code.len() as Pc;
        source.variables[first_variable..].iter_mut().for_each(|variable| variable.code.end = end);
        for (pc, label) in jumps {
            *self.code[pc].destination_mut().expect("it is a jump") = labels[label as usize];
        }
    }
}

/// Replaces each position among `reads` by the register or the cell that is there.
fn place(layout: &mut Layout, reads: &[Operand], registers: &[Reg]) {
    let places = match layout {
        Layout::Number { place, .. } | Layout::List { header: place, .. } => vec![place],
        Layout::Complex { parts } => parts.iter_mut().collect(),
        Layout::Array { start, shape, steps, .. } => {
            shape.iter_mut().chain(steps).chain([start]).collect()
        }
        Layout::Tuple(items) => {
            return items.iter_mut().for_each(|item| place(item, reads, registers));
        }
        Layout::Described(_) => return,
    };
    for place in places {
        let Place::Cell(position) = *place else { continue };
        *place = match reads[position as usize] {
            Operand::Reg(reg) => Place::Reg(registers[reg as usize]),
            Operand::Const(cell) => Place::Cell(cell.bits as u32),
        };
    }
}
