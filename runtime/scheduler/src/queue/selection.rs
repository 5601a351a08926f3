//! Choosing among a queue's tasks, for a node that cannot give away just any.

use super::RunQueue;

impl<T> RunQueue<T> {
    pub fn oldest_first(&self) -> impl ExactSizeIterator<Item = &T> {
        self.tasks.iter()
    }

    /// Removes tasks between two runs. The others keep their places in the turns.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut position = 0;
        self.tasks.retain(|task| {
            if keep(task) {
                position += 1;
                return true;
            }
            let marks = [&mut self.aged, &mut self.next_borrower].into_iter();
            marks
                .chain(&mut self.lent_above)
                .for_each(|mark| *mark -= usize::from(*mark > position));
            false
        });
    }
}
