//! An attempt: one forked search, and what it tells its supervisor.

use std::io::Write;
use std::os::unix::net::UnixStream;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::features::Features;
use crate::prover::process::{self, Child};

/// From an attempt to the supervisor, as one line of JSON.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// The probe has reached its checkpoint.
    Planned {
        /// What it measured there.
        features: Features,
        /// What is to be done.
        plan: Plan,
        /// The strategy that the probe carries on under, if any fits its preprocessing.
        adopts: Option<usize>,
        /// The line for the user.
        comment: String,
    },
    /// Its result will be the run's, so the others can go.
    Settled,
}

impl Message {
    pub fn send(&self, mut line: &UnixStream) {
        let text = serde_json::to_string(self).expect("messages are plain data") + "\n";
        // An attempt dies with its supervisor, so there is always a reader.
        line.write_all(text.as_bytes()).expect("the supervisor listens");
    }
}

/// An attempt as its supervisor sees it.
pub struct Attempt {
    pub child: Child,
    /// The index of its strategy in the context.
    pub strategy: usize,
    /// CPU seconds that it spent under an earlier strategy.
    pub head_start: f64,
    /// When its slice ends, in CPU seconds under this strategy.
    pub until: f64,
    /// Its memory when it was last paused, in bytes.
    pub resting_memory: u64,
    /// Whether its slice began with only a part of the memory.
    pub memory_was_shared: bool,
    inbox: Vec<u8>,
}

impl Attempt {
    pub fn new(child: Child, strategy: usize) -> Self {
        Self {
            child,
            strategy,
            head_start: 0.0,
            until: 0.0,
            resting_memory: 0,
            memory_was_shared: false,
            inbox: Vec::new(),
        }
    }

    pub fn is_running(&self) -> bool {
        !self.child.is_paused()
    }

    /// CPU seconds under its strategy.
    pub fn spent(&self) -> f64 {
        self.child.cpu_time() - self.head_start
    }

    /// The messages that have arrived whole, or nothing if it has ended.
    pub fn receive(&mut self) -> Option<Vec<Message>> {
        if !self.child.receive(&mut self.inbox) {
            return None;
        }
        let whole = self.inbox.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let lines: Vec<_> = self.inbox.drain(..whole).collect();
        Some(
            serde_json::Deserializer::from_slice(&lines)
                .into_iter()
                .map_while(Result::ok)
                .collect(),
        )
    }

    /// Ends it, and returns what it has left.
    pub fn kill(self) -> process::Ended {
        self.child.kill();
        self.child.wait()
    }
}
