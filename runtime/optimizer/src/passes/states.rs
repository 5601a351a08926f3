//! Leaves out of each state what the frames around it say already.

use crate::ir::{Binding, Function};

/// An exit writes the frames from the outermost in, so a variable that a routine has not changed
/// need not be kept alive by it, nor even passed to it.
pub fn prune_states(function: &mut Function) {
    for id in function.states.indices() {
        let mut bindings = std::mem::take(&mut function.states[id].bindings);
        let callers = function.frames(id).skip(1).map(|caller| &caller.bindings);
        let outer: Vec<&Vec<Binding>> = callers.chain([&function.inherited]).collect();
        bindings.retain(|binding| {
            let same_var = |frame: &&Vec<Binding>| {
                Some(frame[frame.binary_search_by_key(&binding.var, |other| other.var).ok()?])
            };
            outer.iter().find_map(same_var) != Some(*binding)
        });
        function.states[id].bindings = bindings;
    }
}
