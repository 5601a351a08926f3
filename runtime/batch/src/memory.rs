//! Loads and stores over lanes.

use crate::lanes::{Lanes, first_bad, map};
use crate::line::{Footprint, Line};
use xvm_bytecode::Tag;
use xvm_machine::{PAGE_CELLS, Page, RESERVED};

/// The running task's disk.
pub trait Pages {
    fn page(&mut self, number: u32) -> Option<&Page>;
    /// `None` is the memory limit.
    fn page_mut(&mut self, number: u32) -> Option<&mut Page>;
}

/// The address in each lane.
#[derive(Clone, Copy)]
pub enum Addresses<'a> {
    Line(Line),
    Each(&'a [u64]),
}

impl Addresses<'_> {
    #[inline(always)]
    pub fn footprint(self, lanes: usize) -> Footprint {
        match self {
            Addresses::Line(line) => Footprint::Line(line),
            Addresses::Each(each) => {
                let widen = |(low, high): (i64, i64), address: u64| {
                    (low.min(address as i64), high.max(address as i64))
                };
                let (low, high) = Lanes::Each(each).summarise(lanes, (i64::MAX, i64::MIN), widen);
                Footprint::Between(low, high)
            }
        }
    }

    /// The longest stretch from `lane` on that is evenly spaced within one page.
    #[inline(always)]
    fn stretch(self, lane: usize, lanes: usize) -> Stretch {
        let (address, step) = match self {
            Addresses::Line(line) => (line.at(lane), Some(line.step)),
            Addresses::Each(each) => (each[lane] as i64, None),
        };
        let first = address as usize % PAGE_CELLS;
        let room = match step {
            Some(0) => lanes,
            Some(1) => PAGE_CELLS - first,
            Some(-1) => first + 1,
            Some(step) if step.unsigned_abs() < PAGE_CELLS as u64 => {
                let cells = if step > 0 { PAGE_CELLS - 1 - first } else { first };
                (cells as u32 / step.unsigned_abs() as u32) as usize + 1
            }
            _ => 1,
        };
        let page = u32::try_from(address).ok().map(|address| address / PAGE_CELLS as u32);
        Stretch { page, first, step: step.unwrap_or(0) as usize, count: room.min(lanes - lane) }
    }
}

struct Stretch {
    /// `None` is out of bounds.
    page: Option<u32>,
    first: usize,
    /// Modulo the page's size.
    step: usize,
    count: usize,
}

impl Stretch {
    #[inline(always)]
    fn cell(&self, lane: usize) -> usize {
        self.first.wrapping_add(self.step.wrapping_mul(lane)) % PAGE_CELLS
    }

    /// The first active lane whose tag is `bad`, or else the count.
    #[inline(always)]
    fn first_bad_tag(&self, page: &Page, mask: Lanes, bad: impl Fn(u8) -> bool) -> usize {
        if self.step == 1 {
            return first_bad(&page.tags[self.first..][..self.count], mask, bad);
        }
        let backward = self.step == usize::MAX;
        if backward
            && first_bad(&page.tags[self.first + 1 - self.count..=self.first], Lanes::All(1), &bad)
                == self.count
        {
            return self.count;
        }
        (0..self.count)
            .position(|lane| bad(page.tags[self.cell(lane)]) && mask.at(lane) != 0)
            .unwrap_or(self.count)
    }

    #[inline(always)]
    fn first_active(&self, mask: Lanes) -> usize {
        (0..self.count).position(|lane| mask.at(lane) != 0).unwrap_or(self.count)
    }
}

/// Calls `visit` with each stretch, its first lane and its mask, until one is not done in full.
/// Returns the number of lanes done.
#[inline(always)]
fn by_stretch(
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    mut visit: impl FnMut(&Stretch, usize, Lanes) -> usize,
) -> usize {
    let mut lane = 0;
    while lane < lanes {
        let stretch = addresses.stretch(lane, lanes);
        let done = visit(&stretch, lane, mask.part(lane, stretch.count));
        lane += done;
        if done < stretch.count {
            break;
        }
    }
    lane
}

/// Returns the first active lane whose cell does not have the tag, or else `lanes`.
#[inline(always)]
pub fn load(
    pages: &mut impl Pages,
    out: &mut [u64],
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    tag: Tag,
) -> usize {
    if let Addresses::Each(each) = addresses {
        return crate::lanes::one_by_one(
            out,
            lanes,
            mask,
            #[inline(always)]
            |lane| {
                let address = u32::try_from(each[lane]).ok()? as usize;
                let page = pages.page((address / PAGE_CELLS) as u32)?;
                (page.tags[address % PAGE_CELLS] == tag as u8)
                    .then_some(page.bits[address % PAGE_CELLS])
            },
        );
    }
    by_stretch(
        addresses,
        lanes,
        mask,
        #[inline(always)]
        |stretch, lane, mask| {
            let Some(page) = stretch.page.and_then(|number| pages.page(number)) else {
                return stretch.first_active(mask);
            };
            let out = &mut out[lane..][..stretch.count];
            match stretch.step {
                1 => out.copy_from_slice(&page.bits[stretch.first..][..stretch.count]),
                usize::MAX => {
                    for (out, &bits) in out.iter_mut().zip(page.bits[..=stretch.first].iter().rev())
                    {
                        *out = bits;
                    }
                }
                _ => {
                    for (lane, out) in out.iter_mut().enumerate() {
                        *out = page.bits[stretch.cell(lane)];
                    }
                }
            }
            stretch.first_bad_tag(page, mask, |found| found != tag as u8)
        },
    )
}

/// Returns the first active lane whose cell cannot be written, or else `lanes`, and writes the
/// lanes before it if there is a `value`.
#[inline(always)]
pub fn store(
    pages: &mut impl Pages,
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    value: Option<(Tag, Lanes)>,
) -> usize {
    by_stretch(
        addresses,
        lanes,
        mask,
        #[inline(always)]
        |stretch, lane, mask| {
            // A page that no lane writes must not come into being.
            let first_active = stretch.first_active(mask);
            let number = stretch.page.filter(|_| first_active < stretch.count);
            let Some(page) = number.and_then(|number| pages.page_mut(number)) else {
                return first_active;
            };
            let writable = |page: &Page| stretch.first_bad_tag(page, mask, |tag| tag == RESERVED);
            let Some((tag, value)) = value else { return writable(page) };
            let value = value.part(lane, stretch.count);
            if !matches!(stretch.step, 1 | usize::MAX) {
                return scatter(page, stretch, mask, tag, value);
            }
            let count = writable(page);
            match (stretch.step, mask, value) {
                (1, Lanes::All(_), _) => {
                    page.tags[stretch.first..][..count].fill(tag as u8);
                    map(&mut page.bits[stretch.first..][..count], value, |bits| bits);
                }
                (1, Lanes::Each(mask), _) => {
                    blend(&mut page.tags[stretch.first..][..count], mask, |_| tag as u8);
                    match value {
                        Lanes::Each(each) => {
                            blend(&mut page.bits[stretch.first..][..count], mask, |lane| each[lane])
                        }
                        Lanes::All(bits) => {
                            blend(&mut page.bits[stretch.first..][..count], mask, |_| bits)
                        }
                    }
                }
                (_, Lanes::All(_), Lanes::Each(each)) => {
                    page.tags[stretch.first + 1 - count..=stretch.first].fill(tag as u8);
                    for (out, &bits) in
                        page.bits[..=stretch.first].iter_mut().rev().zip(&each[..count])
                    {
                        *out = bits;
                    }
                }
                _ => return scatter(page, stretch, mask, tag, value),
            }
            count
        },
    )
}

#[inline(always)]
fn blend<T: Copy>(out: &mut [T], mask: &[u64], value: impl Fn(usize) -> T) {
    for (lane, (out, &active)) in out.iter_mut().zip(mask).enumerate() {
        *out = std::hint::select_unpredictable(active != 0, value(lane), *out);
    }
}

#[inline(always)]
fn scatter(page: &mut Page, stretch: &Stretch, mask: Lanes, tag: Tag, value: Lanes) -> usize {
    for lane in (0..stretch.count).filter(|&lane| mask.at(lane) != 0) {
        let cell = stretch.cell(lane);
        if page.tags[cell] != tag as u8 {
            if page.tags[cell] == RESERVED {
                return lane;
            }
            page.tags[cell] = tag as u8;
        }
        page.bits[cell] = value.at(lane);
    }
    stretch.count
}
