//! A kernel sees and leaves the same values, however the cells of its matrices are held.

use xvm_bytecode::{DataType, Element, Tag, Value};
use xvm_memory::budget::Budget;
use xvm_memory::{CellType, Cells, Disk, DiskError, Grid, GridError, Values};

const CELLS: u32 = 6000;
const SHAPE: [usize; 2] = [20, 30];

type Layout = (i64, [i64; 2]);

fn cells(first: u32, end: u32) -> Cells {
    Cells::inclusive(first, end - 1)
}

/// A disk whose cells hold their addresses, in an extent for each `[first, end]` and else in pages.
fn disk_with(extents: &[[u32; 2]], element: Element) -> Disk {
    let mut disk = Disk::default();
    for &[first, end] in extents {
        disk.allocate(cells(first, end), CellType { tag: Tag::Double, element }).unwrap();
    }
    (0..CELLS).for_each(|address| disk.set(address, Value::double(address.into())).unwrap());
    disk
}

fn contents(disk: &Disk) -> Vec<Value> {
    (0..CELLS).map(|address| disk.get(address).unwrap()).collect()
}

/// Adds twice `from` to `to`.
fn add_twice(
    disk: &mut Disk,
    to: Layout,
    from: Layout,
    data_type: DataType,
) -> Result<(), GridError> {
    let [to, from] = [to, from].map(|it| Grid::new(it.0, SHAPE, it.1, data_type).unwrap());
    disk.update_grid(to, true, [from], |to, [from]| {
        let (sums, terms) = (to.items.typed::<f64>(), from.items.typed::<f64>());
        for [row, column, part] in indexes(data_type) {
            let position = |steps: [usize; 2]| row * steps[0] + column * steps[1] + part;
            sums[position(to.steps)] += 2.0 * terms[position(from.steps)];
        }
    })
}

fn indexes(data_type: DataType) -> impl Iterator<Item = [usize; 3]> {
    let parts = data_type.cells() as usize;
    (0..SHAPE[0] * SHAPE[1] * parts)
        .map(move |at| [at / parts / SHAPE[1], at / parts % SHAPE[1], at % parts])
}

#[test]
fn every_holding_and_layout_gives_the_same_cells() {
    let targets = [(10, [60, 2]), (3010, [2, 41]), (2900, [-125, 4]), (4000, [70, -2])];
    let sources = targets.into_iter().chain([(3100, [30, 1]), (50, [0, 7]), (5990, [-1, 0])]);
    let holdings: [&[[u32; 2]]; 4] =
        [&[], &[[0, CELLS]], &[[0, 3000], [3000, CELLS]], &[[100, 700], [720, 3500]]];
    for (from, to) in sources.flat_map(|from| targets.map(|to| (from, to))) {
        for data_type in [DataType::Float64, DataType::Complex128] {
            let before = contents(&disk_with(&[], Element::F64));
            let mut expected = before.clone();
            for [row, column, part] in indexes(data_type) {
                let [to, from] = [to, from].map(|(start, steps)| {
                    start + row as i64 * steps[0] + column as i64 * steps[1] + part as i64
                });
                expected[to as usize] = Value::double((to + 2 * from) as f64);
            }
            for extents in holdings {
                for (element, is_shared) in
                    [(Element::F64, false), (Element::F64, true), (Element::F32, false)]
                {
                    let (mut disk, mut shared) = (disk_with(extents, element), Values::new());
                    if is_shared {
                        disk.read(cells(0, CELLS), &mut shared).unwrap();
                    }
                    add_twice(&mut disk, to, from, data_type).unwrap();
                    assert!(contents(&disk) == expected, "{to:?} {from:?} {extents:?} {element:?}");
                    let mut reader = shared.reader();
                    assert!(!is_shared || before.iter().all(|&it| reader.next_value() == it));
                }
            }
        }
    }
}

#[test]
fn a_copy_that_passes_the_limit_changes_nothing() {
    let mut disk = disk_with(&[[0, CELLS]], Element::F64);
    let before = contents(&disk);
    let outcome = {
        let _entered = Budget::new(1000, || false).enter();
        add_twice(&mut disk, (0, [30, 1]), (5, [30, 1]), DataType::Float64)
    };
    assert_eq!(outcome, Err(GridError::Disk(DiskError::Exhausted)));
    assert!(contents(&disk) == before);
}
