//! One task's expressions against many advertisements, beside a hash map of as many keys.

use anyhow::{Result, ensure};
use std::collections::HashMap;
use std::hint::black_box;
use xvm_benches::{fastest_in_turns, timed};
use xvm_classad::{Ad, parse_definition};
use xvm_cluster::matchmaking::Matchmaker;
use xvm_cluster::matchmaking::NodeRecord;
use xvm_cluster::matchmaking::{History, Matcher, Pool};
use xvm_cluster::protocol::{Constraint, NodeId};

const REQUIRES: &str = r#"OpSys == "LINUX" && Arch == "X86_64" && Memory >= 4096 && Cpus >= 2"#;
const RANK: &str = "KFlops / (1.0 + LoadAvg)";

/// The seconds for each node of: a first match, a match that shares its expressions, and a look-up.
pub fn seconds(nodes: usize, runs: u32) -> Result<[f64; 3]> {
    let records = (0..nodes as u64).map(advertisement).collect::<Result<Vec<_>>>()?;
    let names = Vec::from_iter(records.iter().map(|node| node.name.clone()));
    let map: HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
    let constraint =
        Constraint { node: None, requires: Some(REQUIRES.into()), rank: Some(RANK.into()) };
    let job = [("Owner".into(), r#""ann""#.into())].into();
    let mut matcher = None;
    let least = fastest_in_turns(3, runs, |contender| {
        if contender == 0 {
            matcher = Some(Matcher::new(&job, Pool::new(records.clone(), History::default())));
        }
        let matcher = matcher.as_mut().expect("the first contender made it");
        let (seconds, found) = timed(|| {
            Ok(match contender {
                2 => names.iter().filter_map(|name| black_box(map.get(name))).count(),
                _ => {
                    (0..nodes as u64).filter_map(|id| matcher.fit(&constraint, NodeId(id))).count()
                }
            })
        })?;
        ensure!(found > nodes / 4, "only {found} of {nodes} nodes match");
        Ok(seconds / nodes as f64)
    })?;
    Ok([least[0], least[1], least[2]])
}

fn advertisement(id: u64) -> Result<NodeRecord> {
    let (name, cpus, memory) = (format!("N{id:05}"), 1 << (id % 6), 2048 << (id % 7));
    let text = format!(
        r#"Name = "{name}"; Machine = "host{id}"; Arch = "X86_64"; OpSys = "LINUX"; Cpus = {cpus};
        Memory = {memory}; Disk = 50000000; LoadAvg = 0.{id}; KFlops = 1{id:06}; HasJit = true;
        Site = "site{}"; Organization = "group{}"; Requirements = TARGET.Owner != "bob""#,
        id % 20,
        id % 50
    );
    let ad = text.split(';').map(parse_definition).collect::<Result<Ad, _>>()?;
    Ok(NodeRecord { id, name, addresses: Vec::new(), ad })
}
