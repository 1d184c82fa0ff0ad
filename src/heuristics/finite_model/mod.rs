//! Searching for a finite model, in the manner of McCune's MACE and of Paradox.
//!
//! Most satisfiable clause sets have no finite saturation, but many have a model of a few
//! elements. For one size after another, the clauses are [flattened](flat) and
//! [grounded](ground), and a SAT solver fills in the tables. What it finds is
//! [checked](structure) against E's own clauses before it counts.

mod flat;
mod ground;
mod structure;

use crate::prover::{Completeness, Editor, Hooks, Settings, State, Strategy, StrategyError};
use crate::strategy::Value;
use crate::strategy::table::heuristics::MODEL_SEARCH;
use flat::Theory;
use ground::Outcome;
use structure::Structure;

/// Whether `strategy` searches for a finite model, and not for a proof.
pub fn is_model_search(strategy: &Strategy) -> bool {
    strategy.get_value(MODEL_SEARCH.key) == Some(Value::Boolean(true))
}

pub struct FiniteModel;

impl Hooks for FiniteModel {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        Ok(settings.get_value(&MODEL_SEARCH) == Value::Boolean(true) && !settings.is_higher_order())
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        let state = editor.state();
        match search(state) {
            Some(structure) => editor.satisfy(&structure.describe(state.signature())),
            // E reports the limit itself.
            None if state.is_time_up() => {}
            None => state.axioms().iter().for_each(|it| editor.discard(it, Completeness::Lost)),
        }
    }
}

fn search(state: State<'_>) -> Option<Structure> {
    let theory = Theory::of(state).filter(|_| state.models_carry_over())?;
    for size in 1..=theory.largest_size() {
        match ground::solve(&theory, size, &|| state.is_time_up()) {
            Outcome::Model(structure) => return structure.satisfies(state).then_some(structure),
            Outcome::NoModel => {}
            Outcome::OutOfReach => break,
        }
    }
    None
}
