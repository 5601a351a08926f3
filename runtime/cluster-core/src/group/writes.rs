//! A group's writes on their way to the hub. The node has only a little of the output at a time, and
//! the rest waits here, where it counts as the job's memory.

use super::interface::{Environment, Event, Write};
use crate::protocol::PAYLOAD_BYTES;
use std::collections::VecDeque;
use xvm_machine::Lines;

/// With this many writes on their way, the group lets the hub catch up.
const MAX_UNWRITTEN: u32 = 8;

const RECORD_BYTES: usize = PAYLOAD_BYTES / 2;

/// A record of output counts as this many writes.
const OUTPUT_WEIGHT: u32 = MAX_UNWRITTEN / 2;

#[derive(Default)]
pub struct WriteQueue {
    waiting: VecDeque<Waiting>,
    /// The weights of the writes that the node has, the oldest first.
    unwritten: VecDeque<u32>,
}

enum Waiting {
    /// `offset` is that of the first byte not yet sent, which is `sent` bytes into the first chunk.
    Output {
        lines: Lines,
        offset: u64,
        sent: usize,
    },
    Other(Write),
}

impl WriteQueue {
    pub fn add_output(&mut self, offset: u64, lines: Lines, env: &mut dyn Environment) {
        self.waiting.push_back(Waiting::Output { lines, offset, sent: 0 });
        self.pass_on(env);
    }

    pub fn add(&mut self, write: Write, env: &mut dyn Environment) {
        self.waiting.push_back(Waiting::Other(write));
        self.pass_on(env);
    }

    /// The oldest write is done.
    pub fn has_written(&mut self, env: &mut dyn Environment) {
        self.unwritten.pop_front();
        self.pass_on(env);
    }

    /// Whether the hub has everything.
    pub fn is_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    /// Whether the node has everything.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether the group must let the hub catch up. It always must while something waits here.
    pub fn is_full(&self) -> bool {
        self.unwritten.iter().sum::<u32>() >= MAX_UNWRITTEN
    }

    fn pass_on(&mut self, env: &mut dyn Environment) {
        while let Some(next) = self.waiting.pop_front() {
            let (write, weight) = match next {
                Waiting::Other(write) => (write, 1),
                output if self.is_full() => return self.waiting.push_front(output),
                Waiting::Output { mut lines, offset, mut sent } => {
                    let bytes = lines.take_front(&mut sent, RECORD_BYTES);
                    if !lines.is_empty() {
                        let offset = offset.saturating_add(bytes.len() as u64);
                        self.waiting.push_front(Waiting::Output { lines, offset, sent });
                    }
                    let weight = (bytes.len() as u32 * OUTPUT_WEIGHT).div_ceil(RECORD_BYTES as u32);
                    (Write::Output { offset, bytes: bytes.into() }, weight)
                }
            };
            self.unwritten.push_back(weight);
            env.tell(Event::Write(write));
        }
    }
}
