//! The range operations against a flat array of values.

use super::*;
use crate::budget::{self, Budget};
use crate::{Cells, Values};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::HashMap;

const CELLS: usize = 7 * PAGE_CELLS;

fn cells(start: usize, len: usize) -> Cells {
    Cells::new(start as i64, len as u64).unwrap()
}

/// A number below `bound`, half of the time a multiple of the page size.
fn pick(random: &mut SplitMix64, bound: usize) -> usize {
    let number = random.next_u64() as usize % bound;
    if random.next_u64().is_multiple_of(2) { number } else { number - number % PAGE_CELLS }
}

/// Where each page is, and whether it may be written in place.
fn pointers(disk: &Disk) -> HashMap<u32, Option<(*const Page, bool)>> {
    let pointer = |number| {
        Some((std::ptr::from_ref(disk.page(number)?), disk.pages.get(number)?.is_unique()))
    };
    (0..7).map(|number| (number, pointer(number))).collect()
}

#[test]
fn random_operations_match_a_flat_array_and_report_stale_pages() {
    let mut random = SplitMix64::seed_from_u64(1);
    for _ in 0..60 {
        let (mut disk, mut model) = (Disk::default(), vec![Value::EMPTY; CELLS]);
        let mut held = (Values::new(), Vec::new());
        disk.watch(1);
        for step in 0..25 {
            let before = pointers(&disk);
            let len = pick(&mut random, CELLS);
            let (to, from) = (pick(&mut random, CELLS - len), pick(&mut random, CELLS - len));
            match random.next_u64() % 6 {
                0 => {
                    disk.fill(cells(to, len), Value::int(step)).unwrap();
                    model[to..to + len].fill(Value::int(step));
                }
                1 => {
                    disk.copy(cells(to, len), cells(from, len)).unwrap();
                    model.copy_within(from..from + len, to);
                }
                2 => {
                    held = (Values::new(), model[from..from + len].to_vec());
                    disk.read(cells(from, len), &mut held.0).unwrap();
                }
                3 => {
                    disk.write(cells(to, len), &mut held.0.reader()).unwrap();
                    let mut values = held.1.iter().copied();
                    model[to..to + len].fill_with(|| values.next().unwrap_or_default());
                }
                4 => {
                    let packed = disk.pack();
                    disk.unpack(&packed).unwrap();
                }
                _ => {
                    for address in (to..to + len).step_by(97) {
                        model[address] = Value::double(address as f64);
                        disk.set(address as u32, model[address]).unwrap();
                    }
                }
            }
            assert!((0..CELLS).all(|address| disk.get(address as u32) == Ok(model[address])));
            assert!(held.0.iter().eq(held.1.iter().copied()));
            let stale: Vec<u32> = disk.drain_stale().collect();
            for (number, now) in pointers(&disk) {
                let was = before[&number];
                let became_unique = was.map(|(page, _)| (page, true)) == now;
                assert!(was == now || became_unique || stale.contains(&number));
            }
        }
    }
}

#[test]
fn a_sparse_range_costs_only_its_pages() {
    let budget = Budget::new(1 << 20, || false);
    let _entered = budget.enter();
    let (mut disk, mut values) = (Disk::default(), Values::new());
    disk.set(3_000_000_000, Value::int(7)).unwrap();
    disk.copy(cells(5, (1 << 32) - 5), cells(0, (1 << 32) - 5)).unwrap();
    disk.read(cells(0, 1 << 32), &mut values).unwrap();
    assert_eq!(values.len(), 1 << 32);
    assert_eq!(disk.get(3_000_000_005), Ok(Value::int(7)));
    assert_eq!(disk.get(3_000_000_000), Ok(Value::EMPTY));
}

#[test]
fn dropping_a_disk_returns_all_its_memory() {
    let budget = Budget::new(1 << 20, || false);
    {
        let _entered = budget.enter();
        let mut disk = Disk::default();
        assert_eq!(disk.fill(cells(0, 1 << 32), Value::int(1)), Err(Exhausted));
        drop(disk);
        assert_eq!(budget::check(), Ok(()));
    }
    assert_eq!(budget.used(), 0);
}

#[test]
fn reserved_cells_name_their_fork_and_refuse_access() {
    let mut disk = Disk::default();
    disk.reserve(cells(1000, 5000), 42).unwrap();
    assert_eq!(disk.first_reserved(cells(3000, 9000)), Ok(Some((3000, 42))));
    assert_eq!(disk.check_unreserved(cells(0, 1000)), Ok(()));
    assert_eq!(disk.get(5999), Err(DiskError::Reserved(5999)));
    assert_eq!(disk.set(2048, Value::int(1)), Err(DiskError::Reserved(2048)));
}
