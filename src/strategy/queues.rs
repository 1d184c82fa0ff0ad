//! A strategy's clause queues, and the scorers that its learned queues name.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Strategy;
use crate::learn::Network;

/// The weight function of a learned queue: `LearnedWeight(PRIORITY,SCORER)`.
pub const LEARNED_WEIGHT: &str = "LearnedWeight";

pub(crate) const QUEUES_KEY: &str = "heuristic_def";

/// One entry of `heuristic_def`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queue {
    /// How many clauses it selects in each round.
    pub turns: u32,
    /// `FUNCTION(PRIORITY,ARGUMENT,...)`
    pub function: String,
}

impl Queue {
    /// The priority function and the scorer's name, if it is a learned queue.
    pub fn get_learned_arguments(&self) -> Option<(&str, &str)> {
        split_learned_arguments(self.function.strip_prefix(LEARNED_WEIGHT)?)
    }
}

/// The two parts of the `(PRIORITY,SCORER)` that `text` starts with.
fn split_learned_arguments(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('(')?.split_once(')')?.0.split_once(',')
}

/// The name of the scorer that has this text.
pub(crate) fn name_scorer(text: &str) -> String {
    format!("N{:x}", base16ct::HexDisplay(&Sha256::digest(text)[..6]))
}

impl Strategy {
    /// The entries of `heuristic_def`.
    pub fn get_queues(&self) -> Vec<Queue> {
        let list = self.get(QUEUES_KEY).and_then(|text| text.strip_prefix('(')?.strip_suffix(')'));
        let parse_queue = |entry: &str| {
            let (turns, function) = entry.trim_start_matches(',').split_once(['.', '*'])?;
            Some(Queue { turns: turns.parse().ok()?, function: function.to_owned() })
        };
        list.unwrap_or_default().split_inclusive(')').filter_map(parse_queue).collect()
    }

    /// Replaces `heuristic_def`.
    pub fn set_queues(&mut self, queues: &[Queue]) -> Result<(), super::StrategyError> {
        let format_queue = |Queue { turns, function }: &Queue| format!("{turns}.{function}");
        let entries = Vec::from_iter(queues.iter().map(format_queue));
        self.set(QUEUES_KEY, &format!("({})", entries.join(",")))
    }

    /// The name of the scorer of its first learned queue.
    pub fn get_scorer(&self) -> Option<String> {
        self.get_queues().iter().find_map(|it| Some(it.get_learned_arguments()?.1.to_owned()))
    }

    /// Whether a scorer selects some of its clauses.
    pub fn is_guided(&self) -> bool {
        self.get(QUEUES_KEY).is_some_and(|queues| queues.contains(LEARNED_WEIGHT))
    }

    /// The name and text of each scorer that was written out in place of its name. The strategy's
    /// own text has only the name, so whoever stores the strategy must store these too.
    pub fn list_attached_scorers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attached_scorers.iter().map(|(name, text)| (&**name, &**text))
    }

    /// Replaces each scorer that is written out in the new `queues` by its name, and attaches it.
    pub(super) fn extract_scorers(&mut self, queues: &mut String) {
        let is_written_out = |scorer: &&str| {
            scorer.split(',').next().is_some_and(|bank| bank.parse::<Network>().is_ok())
        };
        let calls = queues.split(LEARNED_WEIGHT).skip(1);
        let scorers = calls.filter_map(|call| Some(split_learned_arguments(call)?.1));
        let texts = Vec::from_iter(scorers.filter(is_written_out).map(Arc::<str>::from));
        for text in texts {
            let name = name_scorer(&text);
            *queues = queues.replacen(&format!(",{text})"), &format!(",{name})"), 1);
            self.attached_scorers.insert(name, text);
        }
        self.attached_scorers.retain(|name, _| queues.contains(name));
    }
}
