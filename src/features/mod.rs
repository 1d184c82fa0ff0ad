//! A proof state in, named numbers out. `docs/features.md` defines each one.
//!
//! No feature depends on a name, a comment or the clock, and each is finite.

mod census;
mod input;
mod paper;
mod search;
mod structure;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::learn::distill::{Example, Pattern};
use crate::prover::{Input, State};
use census::Censuses;
pub use paper::{DYNAMIC, STATIC};
pub use structure::{count_name, structure};

/// Numbers by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features(BTreeMap<Cow<'static, str>, f64>);

impl Features {
    /// What can be said of a problem before any work is done on it.
    pub fn of_input(input: Input<'_>) -> Self {
        let mut features = Self::default();
        input::measure(input, &mut features);
        features
    }

    /// Whether they are those of a higher-order problem.
    pub fn is_higher_order(&self) -> bool {
        self.get(input::ABSTRACTIONS).is_some()
    }

    /// Adds the features of a running search: the paper's, and more.
    pub fn add_search(&mut self, state: State<'_>) {
        let censuses = Censuses::take(state);
        paper::measure(state, &censuses, self);
        search::measure(state, &censuses, self);
        state.added_features().into_iter().for_each(|(name, value)| self.set(name, value));
    }

    /// Adds each pattern's count on the [`structure`] of a search.
    pub fn add_counts(&mut self, patterns: &[Pattern], structure: &Example) {
        for (place, pattern) in patterns.iter().enumerate() {
            self.set(count_name(place), pattern.count(structure).into());
        }
    }

    /// Sets a feature. A value that is not finite becomes 0.
    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: f64) {
        self.0.insert(name.into(), if value.is_finite() { value } else { 0.0 });
    }

    /// The value of a feature, if it has been measured.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }

    /// The names, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// The named features as a model takes them, with 0 for those not measured.
    pub fn row(&self, names: &[String]) -> Vec<f64> {
        names.iter().map(|name| self.get(name).unwrap_or(0.0)).collect()
    }
}

/// A quotient in which a zero divisor gives 0.
fn ratio(dividend: f64, divisor: f64) -> f64 {
    if divisor == 0.0 { 0.0 } else { dividend / divisor }
}
