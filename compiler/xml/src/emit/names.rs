//! Names for a program's registers and labels that one XML document can hold.

use crate::{literal, operand};
use foldhash::{HashMap, HashSet};
use xvm_bytecode::{Instr, Pc, Program, Reg, RegisterName};

pub struct Names {
    registers: Vec<String>,
    /// How many of the registers are numbered.
    numbered: usize,
    labels: HashMap<Pc, Vec<String>>,
}

impl Names {
    pub fn of(program: &Program) -> Names {
        let numbered =
            program.registers.partition_point(|it| matches!(it, RegisterName::Numbered(_)));
        let given = (0..program.registers.len())
            .map(|reg| program.register_name(Reg(reg as u16)).to_string());
        let mut unique = Unique::default();
        let registers = given.enumerate().map(|(position, name)| {
            let is_name =
                operand::is_register_name(&name) && matches!(literal::index(&name), Ok(None));
            unique.name(if is_name || position < numbered { name } else { format!("_{position}") })
        });
        Names { registers: registers.collect(), numbered, labels: labels(program) }
    }

    pub fn register(&self, reg: Reg) -> &str {
        &self.registers[reg.index()]
    }

    pub fn declared(&self) -> impl Iterator<Item = &str> {
        self.registers[self.numbered..].iter().map(String::as_str)
    }

    /// Each destination has one at least.
    pub fn labels_at(&self, pc: Pc) -> impl Iterator<Item = &str> {
        self.labels.get(&pc).into_iter().flatten().map(String::as_str)
    }
}

fn labels(program: &Program) -> HashMap<Pc, Vec<String>> {
    let (mut labels, mut unique) = (HashMap::<Pc, Vec<String>>::default(), Unique::default());
    for label in program.documents.iter().flat_map(|document| &document.source().labels) {
        labels.entry(label.pc).or_default().push(unique.name(label.name.clone()));
    }
    let destination = |instr: &Instr| instr.clone().destination_mut().copied();
    let mut unnamed = Vec::from_iter(program.code.iter().filter_map(destination));
    unnamed.retain(|pc| !labels.contains_key(pc));
    unnamed.sort_unstable();
    unnamed.dedup();
    labels.extend(
        (1..).zip(unnamed).map(|(number, pc)| (pc, vec![unique.name(format!("_{number}"))])),
    );
    labels
}

/// Adds a number to a name that has been given out.
#[derive(Default)]
struct Unique {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Unique {
    fn name(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let count = self.repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        name
    }
}
