use super::*;
use crate::state::Encoder;
use crate::{Cells, Values};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use xvm_bytecode::Value;

fn with_caches(test: impl FnOnce(&mut [PageCache; 2])) {
    let layout = Layout::new::<[PageAddresses; 2]>();
    // SAFETY: each cache has a zeroed table of its own, which is freed after its last use.
    unsafe {
        let tables = NonNull::new(alloc_zeroed(layout)).unwrap().cast::<PageAddresses>();
        test(&mut [PageCache::new(tables), PageCache::new(tables.add(1))]);
        dealloc(tables.as_ptr().cast(), layout);
    }
}

fn disk_with(value: i64) -> Disk {
    let mut disk = Disk::default();
    disk.set(0, Value::int(value)).unwrap();
    disk
}

#[test]
fn another_disk_is_recognised_without_a_detach() {
    with_caches(|[cache, _]| {
        let mut disks = [disk_with(0), disk_with(1)];
        for turn in 0..2 * TOKENS_PER_BLOCK as usize {
            let mut pages = cache.attach(&mut disks[turn % 2]);
            assert!(!pages.is_mapped(0, false));
            assert_eq!(pages.page(0).unwrap().bits[0], turn as u64 % 2);
        }
        assert!(cache.attach(&mut disks[1]).is_mapped(0, false));
    });
}

#[test]
fn a_page_that_was_shared_while_another_cache_watched_is_not_written() {
    with_caches(|[first, second]| {
        let (mut disk, mut copy) = (disk_with(1), Values::new());
        first.attach(&mut disk).page_mut(0).unwrap();
        disk.read(Cells::inclusive(0, 1023), &mut copy).unwrap();
        second.attach(&mut disk);
        first.attach(&mut disk).page_mut(0).unwrap().bits[0] = 2;
        assert_eq!((copy.iter().next(), disk.get(0)), (Some(Value::int(1)), Ok(Value::int(2))));
    });
}

#[test]
fn a_snapshot_ends_the_right_to_write() {
    with_caches(|[cache, _]| {
        let (mut disk, mut snapshot) = (disk_with(1), Encoder::default());
        cache.attach(&mut disk).page_mut(0).unwrap();
        assert!(cache.attach(&mut disk).is_mapped(0, true));
        snapshot.put(&disk);
        assert!(!cache.attach(&mut disk).is_mapped(0, true));
    });
}
