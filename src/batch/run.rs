//! A recorded run, and the questions that it settles.

use super::{Identity, ProblemInfo, Status};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// What a run's whole process tree may use. Times count in whole milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time.
    pub cpu: Duration,
    /// Elapsed time.
    pub wall: Duration,
    /// Resident memory, in KiB.
    pub memory_kib: u64,
}

impl Limits {
    /// A CPU limit, with three times as much plus 2 s on the clock, and 4 GiB.
    pub fn new(cpu: Duration) -> Self {
        Self { cpu, wall: cpu * 3 + Duration::from_secs(2), memory_kib: 4 << 20 }
    }

    /// The limits as they are stored.
    pub(super) fn rounded(self) -> Self {
        Self { cpu: round(self.cpu), wall: round(self.wall), ..self }
    }
}

pub(super) fn millis(time: Duration) -> u64 {
    ((time.as_micros() + 500) / 1000).min(i64::MAX as u128) as u64
}

pub(super) fn seconds(time: Duration) -> f64 {
    millis(time) as f64 / 1000.0
}

pub(super) fn round(time: Duration) -> Duration {
    Duration::from_millis(millis(time))
}

/// How a run ended and what its process tree used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// An answer only if it came within the limits.
    pub status: Status,
    /// User and system time.
    pub cpu: Duration,
    /// Elapsed time.
    pub wall: Duration,
    /// Peak resident memory, in KiB.
    pub memory_kib: u64,
    /// Why the run failed; mostly empty.
    pub message: String,
    /// What the prover wrote to `{attachment}`, if its command has one.
    pub attachment: Option<String>,
}

/// A prover, as one build on one kind of machine. Times compare only within a machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Setup {
    /// What determines the search.
    pub identity: Identity,
    /// The digest of the binary.
    pub build: String,
    /// See [`this_machine`].
    pub machine: String,
    /// What the user last called the prover.
    pub name: String,
}

/// The processor's model and architecture, without anything that names the host.
pub fn this_machine() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let name = field("model name").unwrap_or("processor");
    // Virtual machines hide the generation in the name, and Arm has only numbers.
    let numbers = ["cpu family", "model", "CPU implementer", "CPU part"];
    let numbers: Vec<_> = numbers.into_iter().filter_map(field).collect();
    format!("{name} ({} {})", std::env::consts::ARCH, numbers.join("/"))
}

/// Which earlier runs may stand in for a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    /// Only those of the same build on the same machine. The wall limit is part of the question.
    #[default]
    Benchmark,
    /// Those of any build and machine. The question is about CPU time alone, so a run that the
    /// wall limit ended is made again.
    Training,
}

/// One row of a store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// What was attempted.
    pub problem: Arc<ProblemInfo>,
    /// By whom, and where.
    pub setup: Arc<Setup>,
    /// What it was allowed.
    pub limits: Limits,
    /// How it went.
    pub outcome: Outcome,
}

impl Run {
    /// What the same prover would do on the same problem under `asked`, if this run tells.
    ///
    /// A prover that plans by its limit searches differently under another, so its runs speak for
    /// their own CPU limit only. A fixed search is merely cut off earlier or later.
    pub fn settles(&self, asked: Limits, reuse: Reuse) -> Option<Outcome> {
        let (had, seen) = (self.limits, &self.outcome);
        if asked.cpu != had.cpu && !self.setup.identity.fixed {
            return None;
        }
        let clock_counts = reuse == Reuse::Benchmark;
        let cut = |status, cpu| Outcome { status, cpu, message: String::new(), ..seen.clone() };
        match seen.status {
            Status::WallTimeout => {
                let same = clock_counts && asked.cpu == had.cpu && asked.wall <= had.wall;
                same.then(|| seen.clone())
            }
            _ if asked.cpu < had.cpu.min(seen.cpu) => Some(cut(Status::Timeout, asked.cpu)),
            Status::Timeout | Status::ResourceOut if asked.cpu > had.cpu => None,
            Status::MemoryOut if asked.memory_kib > had.memory_kib => None,
            _ if asked.memory_kib < had.memory_kib.min(seen.memory_kib) => {
                Some(cut(Status::MemoryOut, seen.cpu))
            }
            _ if clock_counts && asked.wall < had.wall.min(seen.wall) => {
                Some(cut(Status::WallTimeout, seen.cpu))
            }
            _ => Some(seen.clone()),
        }
    }
}
