//! The subjects and streams of jobs. No text of a user's is part of one. Hubs and their permissions
//! outlive a release, so subjects call a coordinator `steward` and a group `unit`.

use super::{GroupId, JobId, NodeId, SegmentKey};

/// Where a message goes. These are plain NATS subjects: a message may be lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Node(NodeId),
    Coordinator(JobId),
    Coordinators,
    Everyone,
}

/// One of a job's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Spec,
    Progress,
    End,
    /// How long the output stays, now that the submitter has all of it.
    Keep,
    /// These bytes of the job's standard output.
    Output {
        offset: u64,
        len: u64,
    },
    /// A part of the `.xvb`.
    Program(u32),
    Group(GroupId),
    Segment(SegmentKey),
    /// A part of one thread's lane in the timeline, under a random number.
    Trace(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// One message for each job, leased to its coordinator.
    Queue,
    /// What a job's user wants to see.
    Jobs,
    /// What is removed as soon as the job ends.
    Work,
}

impl Address {
    pub fn subject(self) -> String {
        match self {
            Address::Node(NodeId(id)) => format!("xvm.node.{id:x}"),
            Address::Coordinator(job) => format!("xvm.steward.{job}"),
            Address::Coordinators => "xvm.status".into(),
            Address::Everyone => "xvm.all".into(),
        }
    }
}

impl JobId {
    /// The job that a stream's subject belongs to.
    pub fn in_subject(subject: &str) -> Option<JobId> {
        subject.split('.').nth(2)?.parse().ok()
    }

    /// Its subject in [`Stream::Queue`].
    pub fn ticket(self) -> String {
        Stream::Queue.subject(self, "ticket")
    }
}

impl Key {
    pub fn stream(self) -> Stream {
        match self {
            Key::Spec
            | Key::Progress
            | Key::End
            | Key::Keep
            | Key::Output { .. }
            | Key::Trace(_) => Stream::Jobs,
            Key::Program(_) | Key::Group(_) | Key::Segment(_) => Stream::Work,
        }
    }

    pub fn subject(self, job: JobId) -> String {
        self.stream().subject(job, self.name())
    }

    /// The part of the subject that follows the job.
    pub fn name(self) -> String {
        match self {
            Key::Spec => "spec".into(),
            Key::Progress => "progress".into(),
            Key::End => "end".into(),
            Key::Keep => "keep".into(),
            Key::Output { offset, len } => format!("out.{offset}.{len}"),
            Key::Trace(number) => format!("trace.{number}"),
            Key::Program(part) => format!("program.{part}"),
            Key::Group(GroupId { origin, serial }) => format!("unit.{origin:x}.{serial:x}"),
            Key::Segment(SegmentKey(hash)) => format!("segment.{hash:x}"),
        }
    }

    /// The job and the key of a subject of [`Stream::Jobs`].
    pub fn parse(subject: &str) -> Option<(JobId, Key)> {
        let parts: Vec<&str> = subject.split('.').skip(3).collect();
        let key = match parts[..] {
            ["spec"] => Key::Spec,
            ["progress"] => Key::Progress,
            ["end"] => Key::End,
            ["trace", number] => Key::Trace(number.parse().ok()?),
            ["out", offset, len] => {
                Key::Output { offset: offset.parse().ok()?, len: len.parse().ok()? }
            }
            _ => return None,
        };
        Some((JobId::in_subject(subject)?, key))
    }

    /// Matches the groups that were split off `group`.
    pub fn groups_of(job: JobId, group: GroupId) -> String {
        Stream::Work.subject(job, format_args!("unit.{:x}.*", group.serial))
    }
}

impl Stream {
    pub const ALL: [Stream; 3] = [Stream::Queue, Stream::Jobs, Stream::Work];

    pub fn name(self) -> &'static str {
        match self {
            Stream::Queue => "XVM_QUEUE",
            Stream::Jobs => "XVM_JOBS",
            Stream::Work => "XVM_WORK",
        }
    }

    /// Either part may be a wildcard.
    pub fn subject(self, job: impl std::fmt::Display, rest: impl std::fmt::Display) -> String {
        let kind = match self {
            Stream::Queue => "queue",
            Stream::Jobs => "job",
            Stream::Work => "work",
        };
        format!("xvm.{kind}.{job}.{rest}")
    }
}
