//! What stored runs tell about problems and strategies. A model is a function of this alone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::scorers::{Scorers, left_open};
use crate::batch::{self, Outcome, ProblemInfo, Programs, Status, Store};
use crate::control::{Event, Line, Strategy};
use crate::features::Features;

/// What one strategy did on one problem. Times are CPU seconds after parsing, as in an attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    /// It answered after this long.
    Solved(f64),
    /// It had not answered after this long; infinite if it never would.
    Unsolved(f64),
}

impl Observation {
    /// The time of the answer, if there was one.
    pub fn time(self) -> Option<f64> {
        match self {
            Self::Solved(seconds) => Some(seconds),
            Self::Unsolved(_) => None,
        }
    }

    /// The more telling of two observations of the same search.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Solved(a), Self::Solved(b)) => Self::Solved(a.min(b)),
            (Self::Unsolved(a), Self::Unsolved(b)) => Self::Unsolved(a.max(b)),
            (Self::Solved(_), _) => self,
            (_, Self::Solved(_)) => other,
        }
    }
}

/// A problem that the probe has been run on.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Which one.
    pub problem: Arc<ProblemInfo>,
    /// CPU seconds that parsing took.
    pub setup: f64,
    /// The features of the input.
    pub input: Features,
    /// All features, and the CPU seconds from parsing to the checkpoint, if the probe got there.
    pub checkpoint: Option<(Features, f64)>,
    /// By strategy.
    pub observations: BTreeMap<Strategy, Observation>,
}

impl Sample {
    /// Reads the trace of the probe's run. There is none if the problem does not parse.
    pub fn probed(problem: &Arc<ProblemInfo>, probe: &Strategy, outcome: &Outcome) -> Option<Self> {
        let trace = outcome.attachment.as_deref()?.lines();
        let mut lines = trace.filter_map(|line| serde_json::from_str::<Line>(line).ok());
        let Line { event: Event::Parsed { features: input }, cpu: setup, .. } = lines.next()?
        else {
            return None;
        };
        let checkpoint = lines.find_map(|line| match line.event {
            Event::Checkpoint { features, .. } => Some((features, line.cpu - setup)),
            _ => None,
        });
        let observations = BTreeMap::new();
        let mut sample = Self { problem: problem.clone(), setup, input, checkpoint, observations };
        sample.record(probe, outcome);
        Some(sample)
    }

    /// Adds what a run shows. A timeout shows only that the strategy needs longer.
    pub fn record(&mut self, strategy: &Strategy, outcome: &Outcome) {
        let seconds = (outcome.cpu.as_secs_f64() - self.setup).max(0.0);
        let seen = match outcome.status {
            status if status.is_solved() => Observation::Solved(seconds),
            Status::Timeout | Status::WallTimeout | Status::ResourceOut => {
                Observation::Unsolved(seconds)
            }
            _ => Observation::Unsolved(f64::INFINITY),
        };
        let known = self.observations.get(strategy).map_or(seen, |known| known.or(seen));
        self.observations.insert(strategy.clone(), known);
    }

    /// When `strategy` answered, if it is known to.
    pub fn time(&self, strategy: &Strategy) -> Option<f64> {
        self.observations.get(strategy)?.time()
    }

    /// Whether any strategy is known to answer.
    pub fn is_solvable(&self) -> bool {
        self.observations.values().any(|seen| seen.time().is_some())
    }

    /// Whether the probe answers before its checkpoint, so that no model is ever asked.
    pub fn is_trivial(&self, probe: &Strategy) -> bool {
        self.checkpoint.is_none() && self.time(probe).is_some()
    }
}

/// The samples in a store.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The strategy that the features were measured under.
    pub probe: Strategy,
    /// In the order of their digests, which has nothing to do with names.
    pub samples: Vec<Sample>,
    /// The newest scorers. The samples' strategies leave theirs open.
    pub scorers: Scorers,
}

impl Evidence {
    /// Gathers the runs of strategies by the prover of `programs`, on the problems that `probe` has
    /// a trace for.
    pub fn new(store: &Store, programs: &Programs, probe: &Strategy) -> batch::Result<Self> {
        let (runs, custom_prover) = (store.runs()?, programs.identify_custom_prover()?);
        let mut strategies = HashMap::new();
        for identity in runs.iter().map(|run| &run.setup.identity) {
            if identity.search_version().is_some()
                && identity.custom_prover() == custom_prover.as_deref()
            {
                strategies
                    .entry(identity)
                    .or_insert_with(|| identity.text.parse::<Strategy>().ok());
            }
        }
        let mut scorers = Scorers(store.scorers()?);
        if scorers.is_empty() {
            scorers = Scorers::collect_attached(strategies.values().flatten());
        }
        strategies.values_mut().flatten().for_each(|strategy| *strategy = left_open(strategy));
        let ours = runs
            .iter()
            .filter_map(|run| Some((run, strategies.get(&run.setup.identity)?.as_ref()?)));

        let mut samples = BTreeMap::new();
        for (run, _) in ours.clone().filter(|&(_, strategy)| strategy == probe) {
            let sample = Sample::probed(&run.problem, probe, &run.outcome);
            samples.extend(sample.map(|sample| (&run.problem.digest, sample)));
        }
        for (run, strategy) in ours {
            if let Some(sample) = samples.get_mut(&run.problem.digest) {
                sample.record(strategy, &run.outcome);
            }
        }
        let samples = samples.into_values().collect();
        Ok(Self { probe: probe.clone(), samples, scorers })
    }

    /// That of the training of a portfolio, for first-order problems or else for higher-order ones.
    pub fn of_portfolio(store: &Store, programs: &Programs) -> batch::Result<Self> {
        match Self::new(store, programs, &super::probe())? {
            none if none.samples.is_empty() => {
                Self::new(store, programs, &super::higher_order_probe())
            }
            some => Ok(some),
        }
    }

    /// The samples that a model would be asked about.
    pub fn nontrivial(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.samples.iter().filter(|sample| !sample.is_trivial(&self.probe))
    }
}
