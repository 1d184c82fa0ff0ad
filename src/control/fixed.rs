//! `--ml-strategy`: one strategy, searching just as it would in an attempt of `--auto-ml`.

use std::collections::BTreeMap;

use super::checkpoint::Checkpoint;
use super::trace::{Event, Trace};
use crate::features::Features;
use crate::prover::{Hooks, Input, Start, State, Step, Strategy, process};

pub struct Fixed {
    strategy: Strategy,
    /// After how many given clauses to switch, and to what.
    switch: Option<(u64, Strategy)>,
    trace: Trace,
    checkpoint: Checkpoint,
    features: Features,
}

impl Fixed {
    pub fn new(strategy: Strategy, switch: Option<(u64, Strategy)>, trace: Trace) -> Self {
        Self {
            strategy,
            switch,
            trace,
            checkpoint: Checkpoint::default(),
            features: Features::default(),
        }
    }
}

impl Hooks for Fixed {
    fn parsed(&mut self, input: Input<'_>) -> Start {
        self.trace.record(0, || {
            self.features = Features::of_input(input);
            Event::Parsed { features: self.features.clone() }
        });
        Start::Strategy(self.strategy.clone())
    }

    fn step(&mut self, state: State<'_>) -> Step {
        if self.trace.is_on() && self.checkpoint.is_reached(state) {
            let began = process::cpu_time();
            let mut features = std::mem::take(&mut self.features);
            features.add_search(state);
            let (scores, cost) = (BTreeMap::new(), process::cpu_time() - began);
            self.trace.record(state.given(), || Event::Checkpoint { features, scores, cost });
        }
        let due =
            |switch: &mut (u64, _)| state.given() >= switch.0 && !state.unprocessed().is_empty();
        let Some((_, next)) = self.switch.take_if(due) else { return Step::Continue };
        let event = || Event::Switch { from: self.strategy.to_string(), to: next.to_string() };
        self.trace.record(state.given(), event);
        Step::Switch(next)
    }
}
