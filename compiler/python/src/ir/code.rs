//! A routine's ops while they are written. More can be put at any place that has been marked.

use super::Op;

/// A list of runs of ops, each linked to the one that follows it.
pub struct Code {
    runs: Vec<Run>,
    current: usize,
}

#[derive(Default)]
struct Run {
    ops: Vec<Op>,
    next: Option<usize>,
}

/// A place where ops can be added.
#[derive(Clone, Copy, Debug)]
pub struct Cursor(usize);

/// The code as it was at some moment.
#[derive(Clone, Copy)]
pub struct Snapshot {
    current: usize,
    ops: usize,
    next: Option<usize>,
    runs: usize,
}

impl Default for Code {
    fn default() -> Code {
        Code { runs: vec![Run::default()], current: 0 }
    }
}

impl Code {
    pub fn push(&mut self, op: Op) {
        self.runs[self.current].ops.push(op);
    }

    /// Marks the present place, and goes on after it.
    pub fn mark(&mut self) -> Cursor {
        let (marked, following) = (self.current, self.runs.len());
        let next = self.runs[marked].next.replace(following);
        self.runs.push(Run { ops: Vec::new(), next });
        self.current = following;
        Cursor(marked)
    }

    /// Goes on at `cursor`, and gives the place that it leaves.
    pub fn seek(&mut self, cursor: Cursor) -> Cursor {
        Cursor(std::mem::replace(&mut self.current, cursor.0))
    }

    pub fn snapshot(&self) -> Snapshot {
        let Run { ops, next } = &self.runs[self.current];
        Snapshot { current: self.current, ops: ops.len(), next: *next, runs: self.runs.len() }
    }

    pub fn since(&self, snapshot: Snapshot) -> impl Iterator<Item = &Op> {
        let later = self.runs[snapshot.runs..].iter().flat_map(|run| &run.ops);
        self.runs[snapshot.current].ops[snapshot.ops..].iter().chain(later)
    }

    /// Nothing must have been added at an earlier mark since the snapshot.
    pub fn restore(&mut self, snapshot: Snapshot) {
        self.runs.truncate(snapshot.runs);
        self.current = snapshot.current;
        let run = &mut self.runs[self.current];
        run.ops.truncate(snapshot.ops);
        run.next = snapshot.next;
    }

    pub fn finish(mut self) -> Vec<Op> {
        let mut ops = Vec::with_capacity(self.runs.iter().map(|run| run.ops.len()).sum());
        let mut next = Some(0);
        while let Some(run) = next {
            ops.append(&mut self.runs[run].ops);
            next = self.runs[run].next;
        }
        ops
    }
}
