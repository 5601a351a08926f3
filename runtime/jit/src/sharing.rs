//! Keeps true what a load or store relies on if it has no check of its index: that its window, if it
//! has one, holds every index that its leader lets through.

use xvm_memory::cache::{SiteWindow, Window};

/// For each access, its part in a shared check.
#[derive(Clone, Default)]
pub struct Sharing {
    pub leader: Option<usize>,
    pub followers: Vec<usize>,
}

impl Sharing {
    /// The access at `position` has missed at `index`, and may have got another window.
    #[inline]
    pub fn restore(&self, sites: &mut [SiteWindow], position: usize, index: i64) {
        let pairs = self.followers.iter().map(|&follower| (position, follower));
        for (leader, follower) in pairs.chain(self.leader.map(|leader| (leader, position))) {
            let held = sites[follower].window;
            match held.holds(index) {
                true => narrow(&mut sites[leader].window, &held),
                false => sites[follower].window = Window::CLOSED,
            }
        }
    }
}

/// No window comes near the ends of the ints.
fn narrow(window: &mut Window, within: &Window) {
    let end = |window: &Window| window.first + window.len as i64;
    let (first, end) = (window.first.max(within.first), end(window).min(end(within)));
    *window = match end - first {
        len @ 1.. => Window { first, len: len as u64, ..*window },
        _ => Window::CLOSED,
    };
}
