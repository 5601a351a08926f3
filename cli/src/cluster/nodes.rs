//! `xvm nodes`.

use super::table::{columns, print, print_json, printable};
use super::{ClusterOption, Failure};
use crate::status::say;
use clap::Args;
use serde_json::{Map, Value as Json};
use std::process::ExitCode;
use xvm_classad::{Ad, Expr, Name, Value};
use xvm_cluster::matchmaking::NodeRecord;
use xvm_cluster::matchmaking::attribute::{REQUIREMENTS, SITE, group, parse_checked};

#[derive(Args)]
pub struct NodesCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// Only the nodes for which this ClassAd expression is true
    #[arg(long, value_name = "EXPR", value_parser = parse_checked, allow_hyphen_values = true)]
    constraint: Option<Expr>,
    /// Show every attribute
    #[arg(long)]
    long: bool,
    /// Print an array with one object of attributes for each node
    #[arg(long)]
    json: bool,
}

const COLUMNS: [&str; 10] = [
    "Name",
    "Machine",
    "Organization",
    "Arch",
    "Cpus",
    "Memory",
    "LoadAvg",
    "KFlops",
    "Reliability",
    "ResourceRank",
];

impl NodesCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let client = self.cluster.client("nodes").await?;
        let (pool, shortage) = tokio::join!(client.pool(), client.shortage());
        shortage.inspect(|shortage| say(format_args!("warning: {shortage}")));
        let pool = pool?;
        // With no job in the match, both `MY.` and `TARGET.` mean the node.
        let is_wanted = |node: &&NodeRecord| {
            self.constraint.as_ref().is_none_or(|it| it.evaluate(&node.ad, &node.ad).is_true())
        };
        let mut nodes = Vec::from_iter(pool.nodes().filter(is_wanted));
        nodes.sort_by_key(|node| (group(&node.ad, SITE), &node.name));
        if self.json {
            return Ok(print_json(&nodes.into_iter().map(to_json).collect()));
        }
        if nodes.is_empty() {
            say(match pool.nodes().count() {
                0 => "no nodes; `xvm worker` adds one".into(),
                all => format!("the constraint holds for none of {all} nodes"),
            });
        }
        let mut lines = Vec::new();
        for site in nodes.chunk_by(|a, b| group(&a.ad, SITE) == group(&b.ad, SITE)) {
            lines.push(format!("site {}", printable(group(&site[0].ad, SITE))));
            let body = if self.long { definitions(site) } else { summary(site) };
            lines.extend(body.iter().map(|line| format!("  {line}").trim_end().into()));
        }
        Ok(print(&lines))
    }
}

fn summary(nodes: &[&NodeRecord]) -> Vec<String> {
    let no_job = Ad::default();
    let cell = |ad: &Ad, name: &str| match ad.get(&name.into()).map(|it| it.evaluate(ad, &no_job)) {
        None => "-".into(),
        Some(Value::String(text)) => text.into_owned(),
        Some(Value::Real(number)) => format!("{number:.3}"),
        Some(other) => other.to_string(),
    };
    let rows = nodes.iter().map(|node| COLUMNS.map(|name| cell(&node.ad, name)).into());
    columns(&Vec::from_iter([COLUMNS.map(String::from).into()].into_iter().chain(rows)))
}

fn definitions(nodes: &[&NodeRecord]) -> Vec<String> {
    let define = |(name, expr)| format!("{name} = {expr}");
    nodes.iter().flat_map(|node| node.ad.iter().map(define).chain([String::new()])).collect()
}

/// Each attribute is its value. One that has none without a job is its expression, as a string.
fn to_json(node: &NodeRecord) -> Json {
    let (no_job, policy) = (Ad::default(), Name::from(REQUIREMENTS));
    let mut object = Map::new();
    object.insert("Addresses".into(), node.addresses.iter().map(ToString::to_string).collect());
    for (name, expr) in node.ad.iter() {
        let value = plain(&expr.evaluate(&node.ad, &no_job)).filter(|_| *name != policy);
        object.insert(name.as_str().into(), value.unwrap_or_else(|| expr.to_string().into()));
    }
    object.into()
}

fn plain(value: &Value) -> Option<Json> {
    match value {
        Value::Bool(value) => Some((*value).into()),
        Value::Int(value) => Some((*value).into()),
        Value::Real(value) if value.is_finite() => Some((*value).into()),
        Value::String(text) => Some((**text).into()),
        Value::List(items) => items.iter().map(plain).collect::<Option<Vec<_>>>().map(Json::from),
        _ => None,
    }
}
