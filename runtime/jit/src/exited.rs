//! What the frames of machine code hand over as they exit.

use crate::MachineCode;
use crate::site::{ExitSite, TrapSite, Why};
use xvm_optimizer::ir::{Cause, FunctionId, NodeId, StateId};

/// The live values of every frame that was open when machine code exited.
#[derive(Default)]
pub struct Exited {
    /// Each frame's site and where its values start, the innermost first.
    frames: Vec<(usize, usize)>,
    values: Vec<u64>,
}

/// Why the innermost frame exited.
#[derive(Clone, Copy, Debug)]
pub enum Departure {
    Check(Cause),
    AfterCallout,
}

/// One function's frame among the [`Exited`].
pub struct ExitedFrame<'e> {
    pub function: FunctionId,
    pub state: StateId,
    pub is_calling: bool,
    nodes: &'e [(NodeId, usize)],
    values: &'e [u64],
}

impl Exited {
    /// The outermost first.
    pub fn frames<'e>(&'e self, code: &'e MachineCode) -> impl Iterator<Item = ExitedFrame<'e>> {
        self.frames.iter().rev().map(|&frame| {
            let (ExitSite { function, exit, why, nodes, .. }, values) = self.read(code, frame);
            ExitedFrame {
                function: *function,
                state: exit.state,
                is_calling: *why == Why::Calling,
                nodes,
                values,
            }
        })
    }

    pub(crate) fn clear(&mut self) {
        self.frames.clear();
        self.values.clear();
    }

    pub(crate) fn push(&mut self, site: usize, values: &[u64]) {
        self.frames.push((site, self.values.len()));
        self.values.extend(values);
    }

    /// With the fuel that was left, if any was.
    pub(crate) fn departure(&self, code: &MachineCode) -> (Departure, Option<u32>) {
        let (site, values) = self.read(code, self.frames[0]);
        let departure = match site.why {
            Why::AfterCallout => Departure::AfterCallout,
            Why::Check | Why::Calling => Departure::Check(site.exit.cause),
        };
        (departure, site.fuel.map(|at| values[at] as u32))
    }

    fn read<'e>(
        &'e self,
        code: &'e MachineCode,
        (site, start): (usize, usize),
    ) -> (&'e ExitSite, &'e [u64]) {
        let TrapSite::Exit(site) = &code.sites[site] else { unreachable!("it exited there") };
        (site, &self.values[start..][..site.values])
    }
}

impl ExitedFrame<'_> {
    /// `None` for a node that the code did not work out.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<u64> {
        let found = self.nodes.binary_search_by_key(&node, |held| held.0).ok()?;
        Some(self.values[self.nodes[found].1])
    }
}
