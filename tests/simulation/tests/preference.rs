//! Jobs learn to avoid the nodes that lose tasks.

use xvm_simulation::preference::run_series;

#[test]
fn preferring_reliable_nodes_saves_retries_and_virtual_time() {
    let [without, with] = [false, true].map(|learns| run_series(30, 15, 8, learns));
    assert!(
        with.retries < without.retries / 2.0 && with.time < without.time,
        "{with:?} {without:?}"
    );
}
