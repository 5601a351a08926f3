//! What is done about the loads and stores that hot code could not make.
//!
//! Samples of their misses pay for gathering the cells. If a site goes on missing, its code should be
//! compiled for another route.

use super::sites::Misses;
use super::tables::MISSES_PER_SAMPLE;
use super::{Attached, Route, Site};
use crate::Holding;
use crate::disk::locate;
use xvm_bytecode::{Pc, Value};

/// A miss takes about as long as copying this many cells, or as this many of hot code's jumps.
const CELLS_PER_MISS: u64 = 32;
const JUMPS_PER_MISS: i64 = 16;
/// Misses may take one part in this many of the time. It is less for those that the right element
/// would spare, since that costs the other accesses nothing.
const FAIR_SHARE: i64 = 4;
const FAIR_SHARE_OF_KINDS: i64 = 64;

/// A route that would have spared an instruction many misses.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    pub pc: Pc,
    pub had: Route,
    pub needed: Route,
}

impl Attached<'_> {
    /// Opens or maps what the site at `position` needs to load the cell, or to store `bits` there,
    /// and says whether it now can. `clock` counts the thread's jumps.
    pub fn prepare(&mut self, position: usize, address: u32, bits: u64, clock: i64) -> bool {
        let running = self.cache.running.as_mut().expect("sites have been selected");
        let own = &running.windows()[position];
        let (site, is_sample) = (own.site, own.misses.is_multiple_of(MISSES_PER_SAMPLE));
        if is_sample {
            self.sample(position, site, address, clock);
        }
        let is_possible = |this: &mut Self| match site.tag.filter(|_| site.is_store) {
            Some(tag) => this
                .make_writable(address, Value { tag, bits }, site.route.only_element())
                .is_some(),
            None => this.prepare_load(site, address).is_some(),
        };
        is_possible(self) && {
            self.settle();
            is_possible(self)
        }
    }

    fn prepare_load(&mut self, site: Site, address: u32) -> Option<()> {
        let (number, at) = locate(address.into());
        let tag = match self.open_to_read(address) {
            Some(window) => window.tag,
            None => self.map(number, false)?.tags[at],
        };
        site.read(tag, 0).map(drop)
    }

    fn sample(&mut self, position: usize, site: Site, address: u32, clock: i64) {
        let mut misses = self.misses()[position];
        let is_alike =
            self.disk.get(address).is_ok_and(|found| site.tag.is_none_or(|tag| tag == found.tag));
        let holding = self.disk.holding(address);
        let is_repeated =
            self.disk.extent_at(address.into()).is_some_and(|it| it.1.view().is_none());
        let needed = Route::to(holding, false);
        // An array that is being filled would be gathered again after every few cells.
        if is_alike && !(site.route.contains(Route::PAGES) && needed == Route::PAGES) {
            misses.savings.earn(u64::from(MISSES_PER_SAMPLE) * CELLS_PER_MISS);
            self.disk.gather_if_paid(
                address,
                &mut misses.savings,
                site.tag.and(site.route.only_element()),
            );
            self.cache.catch_up(self.disk);
        }
        let passed = clock.wrapping_sub(std::mem::replace(&mut misses.clock, clock)).max(0);
        misses.cost -=
            passed / if misses.lead_of_kinds > 0 { FAIR_SHARE_OF_KINDS } else { FAIR_SHARE };
        if misses.cost <= 0 {
            misses = Misses { savings: misses.savings, clock, ..Misses::default() };
        }
        let is_known = site.route.contains(needed);
        // No route helps with those, nor with a page that is touched for the first time.
        if !(is_repeated || is_known && !matches!(holding, Holding::Extent(_))) {
            misses.cost += i64::from(MISSES_PER_SAMPLE) * JUMPS_PER_MISS;
            misses.needed = misses.needed | needed;
            misses.lead_of_kinds =
                misses.lead_of_kinds.saturating_add(if is_known { -1 } else { 1 });
        }
        self.misses()[position] = misses;
    }

    fn misses(&mut self) -> &mut [Misses] {
        &mut self.cache.running.as_mut().expect("sites have been selected").misses
    }

    /// If the site at `position` often misses, and all misses have cost more than `budget` jumps, gives what all
    /// sites that often miss would need, and starts counting anew.
    pub fn lessons(&mut self, position: usize, budget: i64) -> Vec<Lesson> {
        let misses = self.misses();
        if misses[position].cost <= budget / 8
            || misses.iter().map(|it| it.cost).sum::<i64>() <= budget
        {
            return Vec::new();
        }
        let running = self.cache.running.as_mut().expect("sites have been selected");
        let positions = 0..running.misses.len();
        let lesson = |position: usize| {
            let Misses { cost, needed, lead_of_kinds, .. } = running.misses[position];
            running.misses[position].cost = 0;
            let own = &running.windows()[position];
            let Site { pc, route: had, .. } = own.site;
            // Its array has widened too, say. It would come to a compilation of its own later.
            let is_outdated =
                lead_of_kinds > 0 && own.window.len == 0 && had.only_element().is_some();
            let needed = if lead_of_kinds < 0 { had | needed | Route::SCATTERED } else { needed };
            // Where many sites miss alike, the first to pass its share must not be the only one to learn.
            ((cost > budget / 64 || is_outdated) && !had.contains(needed)).then_some(Lesson {
                pc,
                had,
                needed,
            })
        };
        positions.filter_map(lesson).collect()
    }
}
