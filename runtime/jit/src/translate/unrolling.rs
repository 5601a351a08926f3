//! The body of a counted loop's [second version](super::versioning), once or several times over.

use super::Translator;
use super::counted::CountedLoop;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use xvm_optimizer::ir::*;

/// A load or store that is known to stay in its window.
pub struct Stream {
    pub node: NodeId,
    pub step: Step,
    /// Its address in the first iteration, and at a count of zero.
    pub start: Value,
    pub end: Value,
    /// What it loads in every iteration, if that is the same.
    pub loaded: Option<Value>,
}

/// How many cells a stream moves in each iteration.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Known(i64),
    Positive(Value),
}

impl Translator<'_> {
    pub(super) fn times(&mut self, count: Value, step: Step) -> Value {
        match step {
            Step::Known(0) => self.int(0),
            Step::Known(1) => count,
            Step::Known(step) => {
                let factor = self.int(step);
                self.multiply(count, factor, Some(step))
            }
            Step::Positive(step) => self.multiply(count, step, None),
        }
    }

    /// Goes on to `after` once the count, which is a multiple of the copies, has come up to zero.
    pub(super) fn copy_loop(
        &mut self,
        of: &CountedLoop,
        streams: &[Stream],
        first_count: Value,
        after: Block,
    ) {
        let (function, header, fuel) = (self.function, of.blocks[0], self.fuel);
        // Each distance from the streams' ends is kept up by additions. The first is the count.
        let mut steps = vec![Step::Known(1)];
        for stream in streams.iter().filter(|stream| stream.step != Step::Known(0)) {
            steps.extend((!steps.contains(&stream.step)).then_some(stream.step));
        }
        self.blocks[header] = None;
        let (again, mut args) =
            (self.block(header), self.jump_args(&function.blocks[header].params));
        args.extend(steps.iter().map(|&step| BlockArg::Value(self.times(first_count, step))));
        self.cursor.ins().jump(again, &args);
        self.open(header);
        let distance = |step| (step, self.cursor.func.dfg.append_block_param(again, I64));
        let mut distances = Vec::from_iter(steps.into_iter().map(distance));

        self.is_in_version = true;
        let nexts = function.blocks[of.latch].end.args();
        for copy in 0..of.copies as i64 {
            if copy > 0 {
                let values = Vec::from_iter(nexts.iter().map(|&next| self.value(next)));
                self.forget_loop(of);
                function.blocks[header]
                    .params
                    .iter()
                    .zip(values)
                    .for_each(|(&it, value)| self.values[it] = Some(value));
            }
            self.copy_body(of, streams, &distances, copy, fuel);
            for (step, distance) in &mut distances {
                *distance = match *step {
                    Step::Positive(step) => self.cursor.ins().iadd(*distance, step),
                    Step::Known(step) if copy + 1 == of.copies as i64 => {
                        self.cursor.ins().iadd_imm_s(*distance, step * (copy + 1))
                    }
                    Step::Known(_) => *distance,
                };
            }
        }
        let (args, done) = (self.jump_args(nexts), self.new_block());
        let is_done = self.cursor.ins().icmp_imm_s(IntCC::Equal, distances[0].1, 0);
        self.branch_off(is_done, done);
        let onward = args.iter().copied().chain(distances.iter().map(|it| BlockArg::Value(it.1)));
        self.cursor.ins().jump(again, &Vec::from_iter(onward));
        self.switch_to(done, false);
        self.cursor.ins().jump(after, &args);
        self.is_in_version = false;
    }

    /// A state may name a node that stands after it, and must then find that not yet worked out.
    pub(super) fn forget_loop(&mut self, of: &CountedLoop) {
        of.inductions.inside.iter().for_each(|&node| self.values[node] = None);
        of.blocks.iter().for_each(|&block| self.blocks[block] = None);
        self.exits.forget_blocks();
    }

    /// Stops at the end of the latch.
    fn copy_body(
        &mut self,
        of: &CountedLoop,
        streams: &[Stream],
        distances: &[(Step, Value)],
        copy: i64,
        fuel: Value,
    ) {
        let function = self.function;
        for (position, &id) in of.blocks.iter().enumerate() {
            if position > 0 {
                self.open(id);
            }
            // It does not change here, so it need not have a register.
            self.fuel = fuel;
            for &node in &function.blocks[id].nodes {
                let Node { op, ref args, .. } = function[node];
                match (op, streams.iter().find(|stream| stream.node == node)) {
                    (Op::Poll, _) => {}
                    (Op::Guard(holds), _) if of.is_limit(args[0], holds) => {}
                    (Op::Binary(op), _) if of.checked.contains(&node) => {
                        let [a, b] = [0, 1].map(|side| self.value(args[side]));
                        self.values[node] = Some(self.wrapping(op, a, b, function.known(args[1])));
                    }
                    (_, Some(Stream { loaded: Some(loaded), .. })) => {
                        self.values[node] = Some(*loaded)
                    }
                    (_, Some(stream)) => {
                        let address = self.address_in_copy(stream, distances, copy);
                        self.values[node] = self.access_stream(node, address);
                    }
                    _ => self.node(id, node),
                }
            }
            match of.only_way_on(&function.blocks[id].end) {
                _ if id == of.latch => {}
                Some(onward) => {
                    self.inherited.insert(onward, fuel);
                    let onward = self.block(onward);
                    self.cursor.ins().jump(onward, &[]);
                }
                None => self.end(id),
            }
        }
    }

    fn address_in_copy(
        &mut self,
        stream: &Stream,
        distances: &[(Step, Value)],
        copy: i64,
    ) -> Value {
        let Some(&(step, distance)) = distances.iter().find(|it| it.0 == stream.step) else {
            return stream.start;
        };
        let address = self.stream_address(stream.node, stream.end, distance);
        match step {
            Step::Known(step) if copy > 0 => {
                let bytes = self.only_element(stream.node).bytes() as i64;
                self.cursor.ins().iadd_imm_s(address, copy * step * bytes)
            }
            _ => address,
        }
    }
}
