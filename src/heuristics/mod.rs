//! Techniques that E lacks, one a file, on the public hooks. `docs/heuristics.md` describes them.
//!
//! A strategy turns one on through its [`OPTIONS`], or by naming one of the [`SELECTIONS`] or
//! [`QUEUES`]. The rest are dropped before the search.

mod distance;
mod extensionality;
mod finite_model;
mod goal_definitions;
mod goal_direction;
mod learned;
mod limited_resources;
mod selection;
mod shuffle;
mod splitting;
mod unit_resulting;

pub use distance::GoalDistance;
pub(crate) use finite_model::is_model_search;
pub use goal_direction::QUEUES;
pub use learned::{Example, Lesson, LessonRecorder};
pub use learned::{Kin, REPUTATION_INPUTS, Reputations, Scorer, ScorerLookup, Shape};

use crate::prover::{Editor, Hooks, Literal};
pub use crate::strategy::table::heuristics::{OPTIONS, SELECTIONS};
pub use crate::strategy::{LEARNED_WEIGHT, Parameter as HeuristicOption};

/// The hooks of all heuristics, which [`Prover`](crate::Prover) installs.
pub fn all(scorers: ScorerLookup) -> Vec<Box<dyn Hooks>> {
    // Those that add clauses come before those that filter or shuffle them, and the coarser
    // sorting of the symbols after the finer.
    vec![
        Box::<extensionality::Extensionality>::default(),
        Box::<unit_resulting::UnitResulting>::default(),
        Box::<splitting::Splitting>::default(),
        Box::<limited_resources::LimitedResources>::default(),
        Box::<shuffle::Shuffle>::default(),
        Box::<goal_direction::GoalDirection>::default(),
        Box::<goal_definitions::GoalDefinitions>::default(),
        Box::new(finite_model::FiniteModel),
        Box::new(selection::Selections),
        Box::new(learned::LearnedSelection(scorers)),
    ]
}

/// Whether the problem asks for answers, which must not come to mention new symbols.
fn has_question(editor: &Editor<'_>) -> bool {
    editor.state().axioms().iter().any(|clause| clause.literals().any(Literal::is_answer))
}
