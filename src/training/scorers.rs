//! The clause scorers that guided strategies use.
//!
//! Scorers improve from round to round, and to measure every strategy again under each would take
//! the whole budget. So training leaves a strategy's scorer open, counts its runs under any scorer,
//! and gives it one of the newest only to run it or to put it into a model.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::control::Model;
use crate::heuristics::Scorer;
use crate::strategy::{LEARNED_WEIGHT, Strategy};

/// Stands for the scorer in a strategy that leaves it open.
pub const OPEN: &str = "any";

/// The strategy with `scorer` in each of its learned queues.
fn replace_scorer(strategy: &Strategy, scorer: &str) -> Strategy {
    let mut strategy = strategy.clone();
    if strategy.is_guided() {
        let mut queues = strategy.get_queues();
        for queue in &mut queues {
            if let Some((priority, _)) = queue.get_learned_arguments() {
                queue.function = format!("{LEARNED_WEIGHT}({priority},{scorer})");
            }
        }
        strategy.set_queues(&queues).expect("a scorer's name is alphanumeric");
    }
    strategy
}

/// The strategy with its scorer, if it has one, left open.
pub fn left_open(strategy: &Strategy) -> Strategy {
    replace_scorer(strategy, OPEN)
}

/// The texts of some scorers, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scorers(pub BTreeMap<String, String>);

impl Scorers {
    /// Those that a model has.
    pub fn of(model: &Model) -> Self {
        Self(model.scorers.clone())
    }

    /// Those that were written out in the texts of `strategies`.
    pub fn collect_attached<'a>(strategies: impl Iterator<Item = &'a Strategy>) -> Self {
        let texts = strategies.flat_map(Strategy::list_attached_scorers).map(|(_, text)| text);
        texts.filter(|text| text.parse::<Scorer>().is_ok()).map(String::from).collect()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fills in a strategy's scorer. Different strategies get different ones, for variety.
    pub fn assign(&self, strategy: &Strategy) -> Strategy {
        let draw = usize::from(Sha256::digest(strategy.to_string())[0]);
        match self.0.keys().cycle().nth(draw) {
            Some(name) => replace_scorer(strategy, name),
            None => strategy.clone(),
        }
    }
}

impl FromIterator<String> for Scorers {
    fn from_iter<I: IntoIterator<Item = String>>(texts: I) -> Self {
        Self(texts.into_iter().map(|text| (Scorer::name(&text), text)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strategy_is_the_same_under_any_scorer() {
        let guided = |turns: u32, scorer: &str| -> Strategy {
            let queues =
                format!("{turns}.LearnedWeight(ConstPrio,{scorer}),1.FIFOWeight(ConstPrio)");
            format!("heuristic_def=({queues})").parse().unwrap()
        };
        assert_eq!(left_open(&guided(4, "abc,def,Rghi")), guided(4, OPEN));
        assert_eq!(left_open(&crate::training::probe()), crate::training::probe());

        let scorers = Scorers::from_iter(["one", "two"].map(String::from));
        let assigned = (1..20).map(|turns| scorers.assign(&guided(turns, OPEN)).get_scorer());
        let used = std::collections::BTreeSet::from_iter(assigned.flatten());
        assert!(used.iter().eq(scorers.0.keys()));
    }
}
