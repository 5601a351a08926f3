//! Why no node takes a task.

use super::Matcher;
use super::NodeRecord;
use super::answers_to;
use super::attribute::REQUIREMENTS;
use super::matcher::expression;
use crate::protocol::Constraint;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use xvm_classad::{Ad, Expr, Name, Side};

#[derive(Debug, Serialize)]
pub struct Explanation {
    /// The task's clauses in order, and then those of the nodes' policies.
    pub clauses: Vec<Clause>,
    /// The nodes that are not what the task asks for.
    pub refused_by_task: Vec<String>,
    /// The nodes that do not accept the job.
    pub refused_by_node: Vec<String>,
    pub matching: Vec<String>,
    pub hints: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub struct Clause {
    pub side: Party,
    pub clause: String,
    /// On how many nodes it holds, of those that it is tried on.
    pub passed: usize,
    pub of: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    Task,
    Node,
}

impl Matcher {
    pub fn explain(&self, constraint: &Constraint) -> Explanation {
        let mut nodes = Vec::from_iter(self.pool.nodes());
        nodes.sort_by_key(|node| &node.name);
        let (job, ads) = (&self.job, Vec::from_iter(nodes.iter().map(|node| &node.ad)));
        let (mut clauses, mut hints) = (Vec::new(), BTreeSet::new());

        let mut suits_task = vec![true; nodes.len()];
        let mut try_clause = |clause: String, holds: &dyn Fn(&NodeRecord) -> bool| {
            let verdicts = Vec::from_iter(nodes.iter().map(|node| holds(node)));
            suits_task.iter_mut().zip(&verdicts).for_each(|(suits, holds)| *suits &= holds);
            let passed = verdicts.into_iter().filter(|&holds| holds).count();
            clauses.push(Clause { side: Party::Task, clause, passed, of: nodes.len() });
        };
        if let Some(name) = &constraint.node {
            let is_meant = |node: &NodeRecord| answers_to(name, &node.name, &node.addresses);
            try_clause(format!("id={}", Expr::from(&**name)), &is_meant);
            if !nodes.iter().any(|node| is_meant(node)) {
                let names = nodes.iter().map(|node| &*node.name);
                hints.insert(format!("no node is named `{name}`{}", suggestion(name, names)));
            }
        }
        if constraint.requires.is_some() {
            let requires = expression(&constraint.requires);
            for clause in requires.clauses() {
                try_clause(clause.to_string(), &|node| clause.evaluate(job, &node.ad).is_true());
            }
            hint_at_names(&requires, Party::Task, &[job], &ads, &mut hints);
        }

        hint_at_names(&expression(&constraint.rank), Party::Task, &[job], &ads, &mut hints);

        let mut policies = BTreeMap::<String, (usize, usize)>::new();
        let mut accepts = |node: &NodeRecord| {
            let policy = node.ad.get(&REQUIREMENTS.into()).filter(|&it| *it != Expr::Bool(true));
            let Some(policy) = policy else { return true };
            for clause in policy.clauses() {
                let (passed, of) = policies.entry(clause.to_string()).or_default();
                *passed += usize::from(clause.evaluate(&node.ad, job).is_true());
                *of += 1;
            }
            let accepts = policy.evaluate(&node.ad, job).is_true();
            if !accepts {
                hint_at_names(policy, Party::Node, &[&node.ad], &[job], &mut hints);
            }
            accepts
        };
        let accepts_job = Vec::from_iter(nodes.iter().map(|node| accepts(node)));
        clauses.extend(policies.into_iter().map(|(clause, (passed, of))| Clause {
            side: Party::Node,
            clause,
            passed,
            of,
        }));

        let names = |keep: &dyn Fn(usize) -> bool| {
            (0..nodes.len())
                .filter(|&index| keep(index))
                .map(|index| nodes[index].name.clone())
                .collect()
        };
        Explanation {
            clauses,
            refused_by_task: names(&|node| !suits_task[node]),
            refused_by_node: names(&|node| !accepts_job[node]),
            matching: names(&|node| suits_task[node] && accepts_job[node]),
            hints,
        }
    }
}

/// Points out the names in `party`'s expression that are unknown, or unlikely to mean what was meant.
fn hint_at_names(
    expr: &Expr,
    party: Party,
    my: &[&Ad],
    target: &[&Ad],
    hints: &mut BTreeSet<String>,
) {
    let has = |ads: &[&Ad], name: &Name| ads.iter().any(|ad| ad.get(name).is_some());
    let (own, other) = if party == Party::Task { ("job", "node") } else { ("node", "job") };
    expr.walk(&mut |part| {
        hints.extend(match part {
            Expr::Call(..) => part.bad_call(),
            Expr::Attribute(side, name) => match (side, has(my, name), has(target, name)) {
                (None, true, true) => {
                    Some(format!("`{name}` is the {own}'s own; the {other}'s is `TARGET.{name}`"))
                }
                (Some(Side::My), false, true) => {
                    Some(format!("`{part}` is undefined; the {other}'s is `TARGET.{name}`"))
                }
                (Some(Side::Target), true, false) => {
                    Some(format!("`{part}` is undefined; the {own}'s is `MY.{name}`"))
                }
                (_, false, false) => {
                    let known = target
                        .iter()
                        .chain(my)
                        .flat_map(|ad| ad.iter().map(|(name, _)| name.as_str()));
                    let likely = suggestion(name.as_str(), BTreeSet::from_iter(known).into_iter());
                    Some(format!(
                        "`{name}`, which the {own} asks about, is defined nowhere{likely}"
                    ))
                }
                _ => None,
            },
            _ => None,
        });
    });
}

/// "; did you mean ...?", if a name is near enough.
fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let distances =
        known.filter(|name| name.len().max(word.len()) <= LONGEST_NAME).filter_map(|name| {
            let lowercase = name.to_lowercase();
            let distance = strsim::osa_distance(&word, &lowercase);
            (distance <= word.len().div_ceil(3) || word.len() > 2 && lowercase.contains(&word))
                .then_some((distance, name))
        });
    distances.min().map_or(String::new(), |(_, name)| format!("; did you mean `{name}`?"))
}

/// Comparing takes the product of two lengths.
const LONGEST_NAME: usize = 100;
