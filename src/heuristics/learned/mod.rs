//! Learned clause selection, after ENIGMA: a queue in the order of a [`Scorer`]'s scores.
//!
//! It is one queue among a strategy's others, so the search stays fair and complete. A strategy
//! writes it as `LearnedWeight(PRIORITY,SCORER)`, with the scorer's name. A name is a digest of the
//! scorer's text, so the strategy's text determines its search. The weight function also takes the
//! text itself, which is how it gets a scorer that no model has.

mod inputs;
mod lesson;
mod reputation;
mod summary;
mod vocabulary;

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use crate::learn::Network;
use crate::prover::{Clause, Hooks, Registry, Settings, State, StrategyError, WeightFunction};
use crate::strategy::{LEARNED_WEIGHT, name_scorer};
use inputs::{Describer, PLAIN_INPUTS};
pub use lesson::{Example, Lesson, LessonRecorder};
pub use reputation::{Kin, REPUTATION_INPUTS, Reputations, Shape};

const INPUTS: usize = PLAIN_INPUTS + REPUTATION_INPUTS;

/// In a scorer's text, this stands between the network and the reputations.
const SEPARATOR: &str = ",R";

/// All that has been learned about which clauses lead to proofs.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorer {
    /// It reads as many of a clause's inputs as it has weights for.
    pub network: Network,
    /// They give the last inputs.
    pub reputations: Reputations,
}

impl Scorer {
    /// The name of the scorer that has this text.
    pub fn name(text: &str) -> String {
        name_scorer(text)
    }
}

impl fmt::Display for Scorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{SEPARATOR}{}", self.network, self.reputations)
    }
}

impl FromStr for Scorer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (network, reputations) = text.split_once(SEPARATOR).unwrap_or((text, ""));
        let network = network.parse().ok().filter(|it: &Network| it.inputs() <= INPUTS);
        let parts = network.zip(reputations.parse().ok());
        let (network, reputations) = parts.ok_or("the model has no such scorer")?;
        Ok(Self { network, reputations })
    }
}

/// Finds the text of a scorer by its name.
pub type ScorerLookup = Rc<dyn Fn(&str) -> Option<String>>;

pub struct LearnedSelection(pub ScorerLookup);

impl Hooks for LearnedSelection {
    fn register(&mut self, registry: &mut Registry) {
        let scorers = self.0.clone();
        registry.weight_function(LEARNED_WEIGHT, move |state, args| {
            let argument = args.join(",");
            let named = argument.starts_with('N').then(|| scorers(&argument)).flatten();
            Ok(Queue {
                scorer: named.unwrap_or(argument).parse()?,
                describer: Describer::new(state),
            })
        });
    }

    fn configure(&mut self, _: &mut Settings<'_>) -> Result<bool, StrategyError> {
        Ok(false)
    }
}

struct Queue {
    describer: Describer,
    scorer: Scorer,
}

impl WeightFunction for Queue {
    fn weigh(&mut self, state: State<'_>, clause: Clause<'_>) -> f64 {
        let mut inputs = [0.0; INPUTS];
        let (plain, rest) = inputs.split_first_chunk_mut().expect("the plain inputs come first");
        let kin = self.describer.describe(state.signature(), clause, plain);
        rest.copy_from_slice(&kin.inputs(|shape| self.scorer.reputations.get(shape)));
        -f64::from(self.scorer.network.score(&inputs))
    }
}
