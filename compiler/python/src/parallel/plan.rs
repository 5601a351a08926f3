//! Decides from its accesses whether a `prange` can run in parallel, and what its tasks hand back.

use super::LOOPS;
use super::accesses::Access;
use crate::refusal::{Flow, Refusal, reached};
use crate::translator::Translator;
use crate::value::{DefId, Sharing, Value};
use indexmap::IndexSet;

/// How a loop uses one root.
enum Role {
    Read,
    Generator,
    Total(&'static str),
    /// With the offsets that it writes, and all that it reaches.
    Slices {
        axis: u8,
        scale: i32,
        written: IndexSet<i32>,
        reached: IndexSet<i32>,
    },
}

fn fixed(number: i32) -> Value {
    let word = crate::ir::Word::int(number.into());
    Value::Scalar(crate::value::Scalar {
        fact: crate::value::Fact::Fixed(word),
        ..crate::emit::int(crate::ir::Operand::Const(word))
    })
}

impl Translator<'_> {
    /// The library's `Plan`, or why the loop is to run in order.
    pub(super) fn plan_loop(
        &mut self,
        def: DefId,
        function: &Value,
        range: &Value,
        totals: &Value,
    ) -> Flow<Result<Value, String>> {
        let (checkpoint, region) = (self.checkpoint(), self.loop_region(def, function));
        let tried = reached(self.call_library(
            LOOPS,
            "rehearse",
            [function.clone(), range.clone(), totals.clone()],
        ));
        self.roll_back(&checkpoint);
        tried?;
        let has_unit_step =
            self.attribute(range, "step")?.as_int().is_some_and(|step| step.abs() == 1);
        let it = self.pass.parallel_loops.entry(region).or_default();
        let (mut obstacle, reads_unknown) = (it.obstacle.map(String::from), it.reads_unknown);
        let mut roles = Vec::new();
        for (position, root) in self.pass.parallel_loops[&region].roots.values().enumerate() {
            let role = match self.role(&root.name, &root.accesses, has_unit_step)? {
                _ if root.is_generator => Role::Generator,
                _ if root.accesses.is_empty() => continue,
                Some(role) => role,
                None => {
                    let name = &root.name;
                    obstacle = Some(format!("two iterations may reach one element of `{name}`"));
                    continue;
                }
            };
            if reads_unknown && matches!(role, Role::Total(_) | Role::Slices { .. }) {
                obstacle = Some(format!("an array in a container may overlap `{}`", root.name));
            }
            roles.push((position, role));
        }
        let Value::Compound(_, captures) = function else { unreachable!("it is a function") };
        if let Some(obstacle) = obstacle {
            return Ok(Err(obstacle));
        }
        let [mut written, mut read, mut generators] = [const { Vec::new() }; 3];
        for (position, role) in roles {
            let root = self.fetch(region, position, captures)?;
            match role {
                Role::Read => read.push(root),
                Role::Generator => generators.push(root),
                Role::Total(symbol) => written.push(self.call_library(
                    LOOPS,
                    "array_total",
                    [root, Value::str(symbol)],
                )?),
                Role::Slices { axis, scale, written: own, reached } => {
                    let offsets =
                        [own, reached].map(|offsets| Value::tuple(offsets.into_iter().map(fixed)));
                    written.push(self.call_library(
                        LOOPS,
                        "slices",
                        [root, fixed(axis.into()), fixed(scale)].into_iter().chain(offsets),
                    )?);
                }
            }
        }
        self.call_library(LOOPS, "Plan", [written, read, generators].map(Value::tuple)).map(Ok)
    }

    /// `None` if only the run could tell whether the iterations are independent.
    fn role(&self, name: &str, accesses: &[Access], has_unit_step: bool) -> Flow<Option<Role>> {
        let Some(write) = accesses.iter().find(|access| access.is_write) else {
            return Ok(Some(Role::Read));
        };
        let line = |access: &Access| match access.sharing {
            Sharing::Slice { axis, scale, offset, .. } => Some(((axis, scale), offset)),
            _ => None,
        };
        let total = write
            .reduction
            .filter(|&it| accesses.iter().all(|access| access.reduction == Some(it)));
        let total = total.map(|reduction| Role::Total(reduction.symbol()));
        let Some((direction @ (axis, scale), _)) = line(write) else { return Ok(total) };
        let on_line = || {
            accesses
                .iter()
                .filter_map(|access| Some((access, line(access).filter(|it| it.0 == direction)?.1)))
        };
        let clash =
            on_line().filter(|it| it.0.is_write && has_unit_step).find_map(|(write, own)| {
                let other = on_line().find(|&(_, other)| {
                    other != own && (i64::from(other) - i64::from(own)) % i64::from(scale) == 0
                })?;
                Some((write, other.0))
            });
        match clash {
            Some((write, other)) if total.is_none() => {
                let verb = if other.is_write { "writes" } else { "reads" };
                let mut refusal = self.refusal(
                    format!("the iterations of this `prange` depend on each other: one {verb} an element of `{name}` that another writes"),
                    "read from one array and write to another, or use `range`",
                );
                refusal.notes.insert(0, ("the other access is at".into(), write.at));
                Err(Refusal { at: other.at, ..refusal }.into())
            }
            None if on_line().count() == accesses.len() => Ok(Some(Role::Slices {
                axis,
                scale,
                written: on_line().filter(|it| it.0.is_write).map(|it| it.1).collect(),
                reached: on_line().map(|it| it.1).collect(),
            })),
            _ => Ok(total),
        }
    }
}
