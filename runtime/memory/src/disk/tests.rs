//! The range operations against a flat array of values.

use super::*;
use crate::budget::{self, Budget};
use crate::cache::Cache;
use crate::cache::tests::{get, set, with_caches};
use crate::{CellType, Cells, Values};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const CELLS: usize = 24 * PAGE_CELLS;

fn cells(start: usize, len: usize) -> Cells {
    Cells::new(start as i64, len as u64).unwrap()
}

/// A number below `bound`, half of the time a multiple of the page size.
fn pick(random: &mut SplitMix64, bound: usize) -> usize {
    let number = random.next_u64() as usize % bound;
    if random.next_u64().is_multiple_of(2) { number } else { number - number % PAGE_CELLS }
}

/// A value of any type and width, but mostly an int.
fn any_value(random: &mut SplitMix64) -> Value {
    let bits = random.next_u64();
    match random.next_u64() % 8 {
        0 => Value::double(f64::from(bits as u16) / 8.0),
        1 => Value::double(f64::from(bits as u32) / 3.0),
        2 => Value::int(bits as i64),
        3 => Value::int((bits as i32).into()),
        4 => Value::int((bits as u32).into()),
        5 if bits.is_multiple_of(4) => Value::cell((bits as u32).into()),
        _ => Value::int((bits as u8).into()),
    }
}

/// A disk, the flat array that it must equal, and some values that were read from each.
struct Twins {
    disk: Disk,
    model: Vec<Value>,
    held: (Values, Vec<Value>),
}

impl Twins {
    fn change(&mut self, random: &mut SplitMix64, cache: &mut Cache) {
        let Twins { disk, model, held } = self;
        let len = pick(random, CELLS) >> (random.next_u64() % 4 * 2);
        let (to, from) = (pick(random, CELLS - len), pick(random, CELLS - len));
        let (value, stride) = (any_value(random), [1, 97][pick(random, 2)]);
        let varied = |at: usize| match value.tag {
            Tag::Int => Value::int(value.as_int() ^ (at as i64 & 15)),
            _ => value,
        };
        match random.next_u64() % 11 {
            0 => {
                disk.fill(cells(to, len), value).unwrap();
                model[to..to + len].fill(value);
            }
            1 => {
                disk.copy(cells(to, len), cells(from, len)).unwrap();
                model.copy_within(from..from + len, to);
            }
            2 => {
                *held = (Values::new(), model[from..from + len].to_vec());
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
            5 => {
                let element = Element::ALL[random.next_u64() as usize % Element::ALL.len()];
                let tag = if element.is_float() { Tag::Double } else { Tag::Int };
                disk.allocate(cells(to, len), CellType { tag, element }).unwrap();
                model[to..to + len].fill(Value { tag, bits: 0 });
            }
            6 => {
                let mut lent = Values::new();
                disk.read(cells(to, len), &mut lent).unwrap();
                disk.reserve(cells(to, len), 1);
                assert!(
                    len == 0
                        || get(&mut cache.attach(disk), to as u32)
                            .is_none_or(|it| it.tag == Tag::Empty)
                );
                disk.unreserve(cells(to, len));
                disk.write(cells(to, len), &mut lent.reader()).unwrap();
            }
            7 => {
                disk.clear(cells(to, len / 8)).unwrap();
                model[to..to + len / 8].fill(Value::EMPTY);
            }
            kind => {
                for at in (to..to + len).step_by(stride) {
                    model[at] = varied(at);
                    if kind == 8 || set(&mut cache.attach(disk), at as u32, model[at]).is_none() {
                        disk.set(at as u32, model[at]).unwrap();
                    }
                    disk.settle();
                }
            }
        }
    }
}

#[test]
fn random_operations_match_a_flat_array_with_and_without_a_cache() {
    let mut random = SplitMix64::seed_from_u64(1);
    with_caches(|[cache, _]| {
        for _ in 0..100 {
            let (disk, model) = (Disk::default(), vec![Value::EMPTY; CELLS]);
            let mut twins = Twins { disk, model, held: Default::default() };
            for _ in 0..30 {
                twins.change(&mut random, cache);
                let Twins { disk, model, held } = &mut twins;
                for (address, &value) in (0..).zip(&*model) {
                    assert_eq!(disk.get(address), Ok(value), "cell {address}");
                    assert_eq!(get(&mut cache.attach(disk), address).unwrap_or_default(), value);
                }
                assert!(held.0.iter().eq(held.1.iter().copied()));
            }
        }
    });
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
        disk.fill(cells(0, 1 << 32), Value::int(1)).unwrap();
        let written = (0..1 << 22).try_for_each(|at| disk.set(at << 10, Value::int(2)));
        assert_eq!(written, Err(DiskError::Exhausted));
        drop(disk);
        assert_eq!(budget::check(), Ok(()));
    }
    assert_eq!(budget.used(), 0);
}

#[test]
fn reserved_cells_name_their_fork_and_refuse_access() {
    let mut disk = Disk::default();
    disk.reserve(cells(1000, 5000), 42);
    assert_eq!(disk.first_reserved(cells(3000, 9000)), Some((cells(1000, 5000), 42)));
    assert_eq!(disk.check_unreserved(cells(0, 1000)), Ok(()));
    assert_eq!(disk.get(5999), Err(DiskError::Reserved(5999)));
    assert_eq!(disk.set(2048, Value::int(1)), Err(DiskError::Reserved(2048)));
}
