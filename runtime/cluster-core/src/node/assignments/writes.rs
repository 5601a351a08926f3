//! Each group's writes to the hub, which are made one after another.

use super::Assignments;
use crate::group::{Checkpoint, Command, Destination, Load, Write};
use crate::node::interface::Requester;
use crate::node::outbox::{MAX_LIST, Outbox};
use crate::node::supervisor::Supervisor;
use crate::node::{Request, Ticket, Written};
use crate::protocol::{
    Conclusion, Dispatch, Ending, GroupId, Image, JobMessage, Key, Package, PlacementKey, Results,
    Revision, Saved, SegmentRecord, decode, encode,
};
use bytes::Bytes;

pub enum Step {
    Write(Write),
    /// Sees whether the group has been given to another node.
    Verify,
    /// Gives the group back as its last checkpoint has it, for a node with at least so many MiB.
    RollBack {
        least_memory: u32,
    },
}

impl Assignments {
    pub(super) fn add_step(
        &mut self,
        group: GroupId,
        step: Step,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let steps = &mut self.groups.get_mut(&group).expect("its attempt is current").steps;
        steps.push_back(step);
        if steps.len() == 1 {
            self.begin_steps(group, supervisor, out);
        }
    }

    /// `put` is the position of a segment among those that are being written.
    pub fn has_written(
        &mut self,
        group: GroupId,
        put: usize,
        written: Written,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        match (assignment.steps.front(), written) {
            (
                Some(Step::Write(Write::Checkpoint(_) | Write::Results(_))),
                Written::At(revision),
            ) => {
                assignment.revision = revision;
            }
            (Some(Step::Write(Write::Checkpoint(checkpoint))), Written::Refused(_)) => {
                out.discard(self.job, checkpoint.image.retention);
                return self.remove(group, supervisor, out);
            }
            (Some(Step::Write(Write::Results(_))), Written::Refused(_)) => {
                return self.remove(group, supervisor, out);
            }
            (Some(Step::Write(Write::Segments(puts))), Written::Refused(Some(other)))
                if is_from_another_put(&other, &puts[put].record) =>
            {
                let name = &puts[put].name;
                let report = format_args!("error[segment]: segment {name} has been put already");
                let conclusion = Ending::failed(report).into();
                return self.conclude(group, conclusion, out);
            }
            _ => {}
        }
        self.count_answer(group, supervisor, out);
    }

    pub fn has_read(
        &mut self,
        group: GroupId,
        revision: Revision,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        if revision == self.groups[&group].revision {
            self.count_answer(group, supervisor, out);
        } else {
            self.remove(group, supervisor, out);
        }
    }

    /// Goes on until a step waits for the hub.
    fn begin_steps(&mut self, group: GroupId, supervisor: &mut Supervisor, out: &mut Outbox) {
        while let Some(assignment) = self.groups.get_mut(&group)
            && let Some(step) = assignment.steps.front()
        {
            let ticket = |put| Ticket(Requester::Assignment(assignment.attempt, put));
            let write =
                |put, key, bytes, over| Request::Write { key, bytes, over, ticket: ticket(put) };
            let save =
                |saved: Saved| write(0, Key::Group(group), encode(&saved), assignment.revision);
            let requests = match step {
                Step::Verify | Step::Write(Write::Failure(_)) => {
                    vec![Request::Read(Key::Group(group), ticket(0))]
                }
                Step::Write(Write::Output { offset, bytes }) => {
                    let key = Key::Output { offset: *offset, len: bytes.len() as u64 };
                    vec![write(0, key, bytes.clone(), 0)]
                }
                Step::Write(Write::Segments(puts)) => (puts.iter().enumerate())
                    .map(|(at, put)| write(at, Key::Segment(put.segment), encode(&put.record), 0))
                    .collect(),
                Step::Write(Write::Checkpoint(Checkpoint { image, place, is_stalled, .. })) => {
                    let package = pack(group, image.clone(), *place, supervisor);
                    let holder = Some(out.me.clone());
                    vec![save(Saved::Unfinished { holder, package, is_stalled: *is_stalled })]
                }
                Step::Write(Write::Results(results)) => {
                    // The parent need not wait for the hub: the same tasks would give the same again.
                    out.tell(
                        assignment.supervisor,
                        self.job,
                        JobMessage::Results(group, results.clone()),
                    );
                    assignment.results = Some(results.clone());
                    let finished = || save(Saved::Finished(results.image.clone()));
                    Vec::from_iter(results.is_final.then(finished))
                }
                Step::Write(
                    Write::Departure { .. } | Write::Conclusion(_) | Write::Overflow(_),
                )
                | Step::RollBack { .. } => Vec::new(),
            };
            assignment.unanswered = requests.len();
            if !requests.is_empty() {
                return requests.into_iter().for_each(|request| out.ask(self.job, request));
            }
            self.end_step(group, supervisor, out);
        }
    }

    fn count_answer(&mut self, group: GroupId, supervisor: &mut Supervisor, out: &mut Outbox) {
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        if assignment.steps.is_empty() {
            return;
        }
        assignment.unanswered -= 1;
        if assignment.unanswered == 0 {
            self.end_step(group, supervisor, out);
            self.begin_steps(group, supervisor, out);
        }
    }

    fn end_step(&mut self, group: GroupId, supervisor: &mut Supervisor, out: &mut Outbox) {
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        let write = match assignment.steps.pop_front() {
            Some(Step::Write(write)) => write,
            Some(Step::RollBack { least_memory }) => {
                let mut package = assignment.package.clone();
                let least_memory = least_memory.max(package.place.least_memory);
                package.place = PlacementKey { least_memory, ..package.place.elsewhere() };
                // A group that never started has not heard where its children are.
                let known = supervisor.whereabouts_of_children(group);
                package.whereabouts = if known.is_empty() { package.whereabouts } else { known };
                return self.depart(group, package, Destination::Elsewhere, supervisor, out);
            }
            Some(Step::Verify) | None => return,
        };
        let superseded = assignment.package.image.retention;
        match write {
            Write::Checkpoint(Checkpoint { image, released, .. }) => {
                assignment.checkpoints_stored += 1;
                assignment.share_commitment(supervisor);
                assignment.package.image = image;
                // The checkpoint has counted them.
                assignment.package.lost_on.clear();
                out.discard(self.job, superseded);
                for taken in released.chunks(MAX_LIST) {
                    out.tell_coordinator(self.job, JobMessage::Release(taken.to_vec()));
                }
            }
            Write::Results(Results { is_final: true, .. }) => {
                out.discard(self.job, superseded);
                self.remove(group, supervisor, out);
            }
            Write::Departure { image, place, to } => {
                let package = pack(group, image, place, supervisor);
                self.depart(group, package, to, supervisor, out);
                supervisor.discard_after_departure(group, superseded);
            }
            Write::Conclusion(conclusion) => self.conclude(group, conclusion, out),
            Write::Failure(ending) => self.conclude(group, ending.into(), out),
            Write::Output { .. } | Write::Segments(_) | Write::Results(_) | Write::Overflow(_) => {}
        }
        self.command(group, Command::Written, out);
    }

    fn depart(
        &mut self,
        group: GroupId,
        package: Package,
        to: Destination,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let assignment = &self.groups[&group];
        let dispatch = Dispatch {
            group,
            package,
            revision: assignment.revision,
            supervisor: assignment.supervisor,
        };
        self.remove(group, supervisor, out);
        supervisor.depart(dispatch, to, out);
    }

    /// The assignment stays, to repeat the conclusion until the job is over.
    fn conclude(&mut self, group: GroupId, conclusion: Conclusion, out: &mut Outbox) {
        self.command(group, Command::Stop, out);
        out.tell_coordinator(self.job, JobMessage::Conclusion(conclusion.clone()));
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        // No attempt has this number, so whatever the group still says is ignored.
        assignment.attempt.number = 0;
        assignment.steps.clear();
        (assignment.is_running, assignment.conclusion) = (false, Some(conclusion));
        self.set_load(group, Load::default());
    }
}

fn pack(group: GroupId, image: Image, place: PlacementKey, supervisor: &Supervisor) -> Package {
    Package { whereabouts: supervisor.whereabouts_of_children(group), ..Package::new(image, place) }
}

fn is_from_another_put(stored: &Bytes, ours: &SegmentRecord) -> bool {
    !decode(stored).is_ok_and(|stored: SegmentRecord| stored.put == ours.put)
}
