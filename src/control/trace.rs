//! `--ml-trace`: what happened, as JSON Lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;

use serde::{Deserialize, Serialize};

use crate::features::Features;
use crate::output::OutputFile;
use crate::prover::{Exit, fail, files, process};

/// What a line of a trace reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The input has been parsed.
    Parsed {
        /// Those that need no search.
        features: Features,
    },
    /// A search has been measured.
    Checkpoint {
        /// All of them.
        features: Features,
        /// By strategy: its margin, or its seconds in the plan.
        scores: BTreeMap<String, f64>,
        /// The CPU seconds that measuring, decoding the model and planning took.
        #[serde(default)]
        cost: f64,
    },
    /// A search carries on under another strategy, in the same process.
    Switch {
        /// The old strategy's name.
        from: String,
        /// The new one's.
        to: String,
    },
    /// An attempt starts or resumes.
    Slice {
        /// The name of its strategy.
        strategy: String,
        /// The CPU seconds at which it will be paused, if ever.
        until: Option<f64>,
    },
    /// The problem looks hopeless.
    Decline,
    /// An attempt's search is over.
    End {
        /// The name of its strategy.
        strategy: String,
        /// Whether its result is the run's.
        settled: bool,
    },
}

/// A line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// In which process.
    pub pid: u32,
    /// After how many of its given clauses.
    pub given: u64,
    /// After how many of its CPU seconds.
    pub cpu: f64,
}

/// A trace file, or nothing. All processes of a run append to it, a whole line at a time.
#[derive(Default)]
pub struct Trace(Option<File>);

impl Trace {
    pub fn create(output: &OutputFile) -> Self {
        Self(Some(files::open_output(output)))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Records an event of this process.
    pub fn record(&self, given: u64, event: impl FnOnce() -> Event) {
        self.record_for(std::process::id(), given, process::cpu_time(), event);
    }

    pub fn record_for(&self, pid: u32, given: u64, cpu: f64, event: impl FnOnce() -> Event) {
        let Some(mut file) = self.0.as_ref() else { return };
        let cpu = (cpu * 1e6).round() / 1e6;
        let line = serde_json::to_string(&Line { event: event(), pid, given, cpu });
        if let Err(error) = file.write_all((line.expect("keys are strings") + "\n").as_bytes()) {
            fail(Exit::File, format!("cannot write the trace: {error}"));
        }
    }
}
