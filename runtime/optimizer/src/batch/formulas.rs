//! Brings an inner loop's arithmetic on doubles together, so that a batch can do it in one go.

use super::cost_model::Shapes;
use super::graph::{EVERY_LANE, Graph, ValueId};
use super::nest::TOP;
use super::schedule::Item;
use xvm_batch::{Formula, Op};

/// Puts each such step off until another needs it, or the lanes change.
pub fn group(graph: &Graph, shapes: &Shapes, items: Vec<Item>) -> Vec<Item> {
    let (mut grouped, mut waiting) = (Vec::new(), Vec::<ValueId>::new());
    for item in items {
        let step = if let Item::Step(value) = item { Some(value) } else { None };
        let member = step.filter(|&value| {
            let def = &graph[value];
            (def.level != TOP && def.mask == EVERY_LANE && shapes.is_vector(value))
                && def.op().is_some_and(Formula::takes)
        });
        let may_pass = |value: ValueId| {
            !matches!(graph[value].op(), Some(Op::Enter(_) | Op::Leave(..)))
                && !graph[value].operands().any(|operand| waiting.contains(&operand))
        };
        if waiting.len() == Formula::MAX_STEPS || member.is_none() && !step.is_some_and(may_pass) {
            grouped.extend((waiting.len() > 1).then_some(Item::Formula(waiting.len())));
            grouped.extend(waiting.drain(..).map(Item::Step));
        }
        match member {
            Some(value) => waiting.push(value),
            None => grouped.push(item),
        }
    }
    grouped
}
