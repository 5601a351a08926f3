//! Gives each of a routine's registers one of the machine's. Routines share them by name, as a
//! call restores all that it has changed.

use super::{Action, Routine};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use xvm_bytecode::{MAX_REGISTER_NAMES, Reg};

/// Past this many names, further variables are held as temporaries are.
const MAX_VARIABLES: usize = MAX_REGISTER_NAMES / 2;

/// The machine's registers, by name.
#[derive(Default)]
pub struct Names {
    pub names: IndexSet<String>,
    temporaries: HashMap<usize, Reg>,
}

impl Names {
    fn register(&mut self, name: String) -> Option<Reg> {
        let (position, _) = self.names.insert_full(name);
        (position < MAX_REGISTER_NAMES).then_some(Reg(position as u16))
    }

    /// `None` if the machine has too few registers.
    pub fn allocate(&mut self, routine: &Routine) -> Option<Vec<Reg>> {
        let mut chosen = vec![Reg(0); routine.registers.len()];
        let (mut taken, mut unnamed) = (HashSet::default(), Vec::new());
        for (reg, interval) in intervals(routine).into_iter().enumerate() {
            let Some((start, end)) = interval else { continue };
            let name = routine.registers[reg].name.as_deref().map(spelling);
            let name =
                name.filter(|name| self.names.len() < MAX_VARIABLES || self.names.contains(name));
            let Some(name) = name else {
                unnamed.push((start, end, reg));
                continue;
            };
            let numbered = (2..).map(|number| format!("{name}_{number}"));
            let free =
                [name.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
            chosen[reg] = self.register(free?)?;
        }
        unnamed.sort_unstable();
        let (mut busy, mut free) = (BinaryHeap::new(), BinaryHeap::new());
        for (start, end, reg) in unnamed {
            while let Some(&Reverse((_, number))) =
                busy.peek().filter(|it: &&Reverse<(usize, _)>| it.0.0 < start)
            {
                busy.pop();
                free.push(Reverse(number));
            }
            let number = free.pop().map_or(busy.len(), |Reverse(number)| number);
            busy.push(Reverse((end, number)));
            chosen[reg] = match self.temporaries.get(&number) {
                Some(&known) => known,
                None => self.register(format!("_{number}"))?,
            };
            self.temporaries.insert(number, chosen[reg]);
        }
        Some(chosen)
    }
}

/// A Python name as a register's, which must not look like `r3`, `m3` or a temporary's.
fn spelling(name: &str) -> String {
    let digits = name.strip_prefix(['r', 'R', 'm', 'M', '_']);
    let is_taken = digits.is_some_and(|it| name == "_" || xvm_bytecode::number::is_digits(it));
    let is_odd = !name.starts_with(|c: char| c == '_' || c.is_alphabetic());
    if is_taken || is_odd { format!("_{name}_") } else { name.into() }
}

/// From where to where each register is needed. An op reads at an even number, and writes at the next.
fn intervals(routine: &Routine) -> Vec<Option<(usize, usize)>> {
    let mut intervals = vec![None; routine.registers.len()];
    let mut note = |reg: u32, time: usize| {
        intervals[reg as usize].get_or_insert((time, time)).1 = time;
    };
    routine.params.iter().for_each(|&reg| note(reg, 0));
    let positions = routine.label_positions();
    let mut loop_ends = vec![0; routine.ops.len()];
    for (position, op) in routine.ops.iter().enumerate() {
        op.read_registers().for_each(|reg| note(reg, 2 * position + 2));
        op.writes.iter().for_each(|&reg| note(reg, 2 * position + 3));
        if let Some(header) = op.target().map(|label| positions[label as usize]) {
            loop_ends[header] = loop_ends[header].max(position);
        }
    }
    // For each op, the innermost loop around it, and for each header the loop around that.
    let (mut open, mut around) = (Vec::<usize>::new(), Vec::with_capacity(routine.ops.len()));
    for (position, op) in routine.ops.iter().enumerate() {
        while open.pop_if(|header| loop_ends[*header] < position).is_some() {}
        around.push(open.last().copied());
        if matches!(op.action, Action::Label(_)) && loop_ends[position] > position {
            open.push(position);
        }
    }
    for (start, end) in intervals.iter_mut().flatten().filter(|interval| interval.1 > 0) {
        let loops = std::iter::successors(around[*end / 2 - 1], |&header| around[header]);
        for header in loops.take_while(|&header| 2 * header + 2 > *start) {
            *end = (*end).max(2 * loop_ends[header] + 3);
        }
    }
    intervals
}
