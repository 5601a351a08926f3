//! ResourceRank and Reliability.

use xvm_cluster_core::matchmaking::History;
use xvm_cluster_core::protocol::Stats;

/// For each node, how many tasks it finished and how many it lost.
fn job(shares: &[(&str, u64, u64)]) -> Stats {
    Stats {
        nodes: shares.iter().map(|&(node, finished, _)| (node.into(), finished)).collect(),
        losses: shares.iter().map(|&(node, _, lost)| (node.into(), lost)).collect(),
        ..Stats::default()
    }
}

/// With x and y the ranks of organisations X and Y, and z = 0.15 that of Z, which has no nodes:
///
/// ```text
/// a = 0.15 + 0.85 (2y/3 + z/2)      x = (a + b) / 2
/// b = 0.15 + 0.85 (x/2 + y/3)       y = c
/// c = 0.15 + 0.85 (x/2 + z/2)
/// ```
///
/// The expected ranks are the exact solution of these equations, by elimination.
#[test]
fn ranks_solve_the_equations_of_a_small_graph() {
    let mut history = History::default();
    for (node, organization) in [("a", "X"), ("b", "x"), ("c", "Y"), ("d", "W")] {
        history.meet(node, organization);
    }
    history.record("1", "X", &job(&[("b", 7, 0), ("c", 1, 0)]));
    history.record("2", "Y", &job(&[("a", 3, 0), ("b", 3, 0), ("d", 9, 1)]));
    history.record("3", "y", &job(&[("a", 1, 0)]));
    history.record("4", "Z", &job(&[("a", 1, 0), ("c", 1, 0)]));
    history.record("4", "Z", &job(&[("a", 1, 0)]));

    let ranks = history.resource_ranks();
    let found = ["a", "b", "c", "d", "new"].map(|node| ranks.of_node(node));
    let [a, b, c]: [f64; 3] = [344201.0 / 776800.0, 353959.0 / 776800.0, 393.0 / 971.0];
    for (found, exact) in found.into_iter().zip([a, b, c, 0.15, 0.15]) {
        assert!((found - exact).abs() < 1e-9, "{found} is not {exact}");
    }
    assert!((ranks.of_organization("X") - (a + b) / 2.0).abs() < 1e-9);
    assert_eq!(ranks.of_organization("Z"), 0.15);
}

#[test]
fn reliability_is_the_recent_share_of_tasks_not_lost() {
    let mut history = History::default();
    assert_eq!(history.reliability("a"), 1.0);
    history.record("1", "X", &job(&[("a", 3000, 1000)]));
    assert_eq!(history.reliability("a"), 0.75);
    // The first job now counts as 75 tasks finished and 25 lost.
    history.record("2", "X", &job(&[("a", 100, 0)]));
    assert_eq!(history.reliability("a"), 0.875);
}
