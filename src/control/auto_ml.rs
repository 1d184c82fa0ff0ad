//! The hooks of `--auto-ml`. After parsing, the process becomes the supervisor and never returns;
//! every later hook runs in an attempt.

use std::os::unix::net::UnixStream;

use super::NamedStrategy;
use super::attempt::Message;
use super::checkpoint::Checkpoint;
use super::context::Context;
use super::plan::Slice;
use super::supervisor::{Assignment, Supervisor};
use super::trace::Event;
use crate::features::{Features, structure};
use crate::prover::{Exit, Hooks, Input, Start, State, Step, fail, process};

pub struct AutoMl {
    context: Context,
    search: Option<Search>,
}

/// An attempt's own state.
struct Search {
    line: Option<UnixStream>,
    current: NamedStrategy,
    /// Only the probe has one.
    checkpoint: Option<Checkpoint>,
    /// The CPU seconds that there were to plan for when it started.
    horizon: f64,
    claimed: bool,
}

impl AutoMl {
    pub fn new(context: Context) -> Self {
        Self { context, search: None }
    }
}

impl Hooks for AutoMl {
    fn parsed(&mut self, input: Input<'_>) -> Start {
        let context = &mut self.context;
        context.source.suit(input.is_higher_order());
        context.features = Features::of_input(input);
        context.trace.record(0, || Event::Parsed { features: context.features.clone() });

        let Assignment { line, strategy, is_probe, horizon } = Supervisor::new(context).run();
        let current = context.get_strategy(strategy);
        let start = Start::Strategy(current.strategy.clone());
        let checkpoint = is_probe.then(Checkpoint::default);
        self.search = Some(Search { line, current, checkpoint, horizon, claimed: false });
        start
    }

    fn step(&mut self, state: State<'_>) -> Step {
        let Some(search) = &mut self.search else { return Step::Continue };
        if state.counters().answers > 0 {
            search.claim();
        } else if search.checkpoint.as_mut().is_some_and(|checkpoint| checkpoint.is_reached(state))
        {
            return search.decide(&self.context, state);
        }
        Step::Continue
    }

    fn searched(&mut self, state: State<'_>, settled: bool) {
        let Some(search) = &mut self.search else { return };
        let strategy = &search.current.name;
        self.context
            .trace
            .record(state.given(), || Event::End { strategy: strategy.clone(), settled });
        if settled {
            search.claim();
        }
    }
}

impl Search {
    fn send(&self, message: &Message) {
        if let Some(line) = &self.line {
            message.send(line);
        }
    }

    fn claim(&mut self) {
        if !std::mem::replace(&mut self.claimed, true) {
            self.send(&Message::Settled);
        }
    }

    /// Measures the search, makes the plan, and takes the first part of it that needs no new start.
    fn decide(&mut self, context: &Context, state: State<'_>) -> Step {
        let began = process::cpu_time();
        let (model, given) = (context.source.model(), state.given());
        let mut features = context.features.clone();
        features.add_search(state);
        if !model.patterns.is_empty() {
            features.add_counts(&model.patterns, &structure(state));
        }
        if let Some(name) = model.features.iter().find(|name| features.get(name).is_none()) {
            fail(
                Exit::Usage,
                format!("the model needs the feature {name:?}, which this prover lacks"),
            );
        }
        let seconds = (self.horizon - began).max(self.horizon / 2.0);
        let mut plan = context.make_plan(&features, seconds, context.may_decline);
        plan.slices.retain(|slice| context.permits_strategy(slice.strategy));
        let (scores, slices) = (std::mem::take(&mut plan.scores), &plan.slices);
        let cost = process::cpu_time() - began;
        context.trace.record(given, || Event::Checkpoint {
            features: features.clone(),
            scores,
            cost,
        });

        // Nothing checks that a switch leaves the state of the higher-order rules sound.
        let fits = |&index: &usize| match context.get_strategy(index).strategy {
            other if features.is_higher_order() => other == self.current.strategy,
            other => self.current.strategy.can_switch_to(&other),
        };
        let adopts = slices.iter().map(|slice| slice.strategy).find(fits);
        let comment =
            format!("# auto-ml: after {given} given clauses, {}\n", self.describe(context, slices));
        let next =
            adopts.map(|index| context.get_strategy(index)).filter(|next| *next != self.current);
        self.send(&Message::Planned { features, plan, adopts, comment });

        let Some(next) = next else { return Step::Continue };
        let from = std::mem::replace(&mut self.current, next.clone()).name;
        context.trace.record(given, || Event::Switch { from, to: next.name.clone() });
        Step::Switch(next.strategy)
    }

    fn describe(&self, context: &Context, slices: &[Slice]) -> String {
        let Some(first) = slices.first() else { return "the problem looks hopeless".into() };
        let (from, to) = (&self.current.name, &context.get_strategy(first.strategy).name);
        let choice = match from == to {
            true => format!("staying with {to}"),
            false => format!("switching from {from} to {to}"),
        };
        match first.until {
            Some(_) => format!("{choice}, the first of {} slices", slices.len()),
            None => choice,
        }
    }
}
