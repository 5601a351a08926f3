use super::*;
use crate::state::Encoder;
use crate::{CellType, Values};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use xvm_bytecode::{Element, Tag, Value};

const CELLS: u32 = 2048;

pub(crate) fn with_caches(test: impl FnOnce(&mut [Cache; 2])) {
    let layout = Layout::new::<[Tables; 2]>();
    // SAFETY: each cache has zeroed tables of its own, which are freed after its last use.
    unsafe {
        let tables = NonNull::new(alloc_zeroed(layout)).unwrap().cast::<Tables>();
        test(&mut [Cache::new(tables), Cache::new(tables.add(1))]);
        dealloc(tables.as_ptr().cast(), layout);
    }
}

/// As hot code reads a cell. `None` if it is reserved or has no page.
pub(crate) fn get(cells: &mut Attached, address: u32) -> Option<Value> {
    Some(match cells.reader().readable(address)? {
        Readable::Page(page) => page.value(address as usize % PAGE_CELLS),
        Readable::Items(first, tag, items) => {
            Value { tag, bits: items.get((address - first) as usize) }
        }
        Readable::Repeated(_, value) => value,
    })
}

/// As hot code writes a cell. `None` if it cannot as the cell is held.
pub(crate) fn set(cells: &mut Attached, address: u32, Value { tag, bits }: Value) -> Option<()> {
    match cells.writable(address, tag)? {
        Writable::Page(page) => {
            let at = address as usize % PAGE_CELLS;
            (page.tags[at] != crate::RESERVED)
                .then(|| (page.tags[at], page.bits[at]) = (tag as u8, bits))
        }
        Writable::Items(first, mut items) => {
            let at = (address - first) as usize;
            items.element().holds(bits).then(|| items.slice(at..at + 1).fill(bits))
        }
    }
}

/// Disks whose first cell holds `value`: in a page, and in an extent.
fn disks_with(value: i64) -> [Disk; 2] {
    let mut disks = [Disk::default(), Disk::default()];
    let ints = CellType { tag: Tag::Int, element: Element::I32 };
    disks[1].allocate(Cells::inclusive(0, CELLS - 1), ints).unwrap();
    disks.iter_mut().for_each(|disk| disk.set(0, Value::int(value)).unwrap());
    disks
}

#[test]
fn another_disk_is_recognised_without_a_detach() {
    with_caches(|[cache, _]| {
        for mut disks in disks_with(0).into_iter().zip(disks_with(1)).map(<[Disk; 2]>::from) {
            for turn in 0..2 * TOKENS_PER_BLOCK as usize {
                let found = get(&mut cache.attach(&mut disks[turn % 2]), 0);
                assert_eq!(found, Some(Value::int(turn as i64 % 2)));
            }
        }
    });
}

#[test]
fn cells_that_were_shared_while_another_cache_watched_are_not_written() {
    with_caches(|[first, second]| {
        for mut disk in disks_with(1) {
            let mut copy = Values::new();
            set(&mut first.attach(&mut disk), 0, Value::int(1)).unwrap();
            disk.read(Cells::inclusive(0, CELLS - 1), &mut copy).unwrap();
            second.attach(&mut disk);
            set(&mut first.attach(&mut disk), 0, Value::int(2)).unwrap();
            assert_eq!((copy.iter().next(), disk.get(0)), (Some(Value::int(1)), Ok(Value::int(2))));
        }
    });
}

#[test]
fn a_snapshot_ends_the_right_to_write() {
    let may_write = |cells: Attached| {
        !cells.current().writable[0].is_null() || cells.current().find(0, true).is_some()
    };
    with_caches(|[cache, _]| {
        for mut disk in disks_with(1) {
            let mut snapshot = Encoder::default();
            set(&mut cache.attach(&mut disk), 0, Value::int(1)).unwrap();
            assert!(may_write(cache.attach(&mut disk)));
            snapshot.put(&disk);
            assert!(!may_write(cache.attach(&mut disk)));
        }
    });
}
