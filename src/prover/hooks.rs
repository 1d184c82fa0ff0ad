//! The points at which E calls back into Rust.

use super::idle::{ADMIT, SCALE, SIMPLIFIED};
use super::{
    Clause, Editor, Input, Precedence, Registry, Rules, Settings, State, Strategy, StrategyError,
};

/// How to search.
#[derive(Clone, Debug)]
pub enum Start {
    /// As the command line says.
    AsAsked,
    /// Under this strategy, except where the command line says otherwise.
    Strategy(Strategy),
    /// As `--auto-schedule` does, on this many cores.
    Schedule(usize),
}

/// What to do after a given clause.
#[derive(Clone, Debug)]
pub enum Step {
    /// Select the next one.
    Continue,
    /// Carry on under another strategy; see [`Strategy::can_switch_to`]. The search must have
    /// begun with [`Start::Strategy`].
    Switch(Strategy),
    /// End the search, as a limit would.
    Stop,
}

/// The points at which Rust steps in, in the order of a run. Hooks are called in the order in
/// which they were added. A panic ends the prover with an error and no status.
///
/// Presaturation calls only [`scale`](Self::scale).
#[allow(unused_variables)]
pub trait Hooks {
    /// Before E reads its options: names weight functions, literal selections and features.
    fn register(&mut self, registry: &mut Registry) {}

    /// The input has been parsed. The first hook that has a wish gets it.
    fn parsed(&mut self, input: Input<'_>) -> Start {
        Start::AsAsked
    }

    /// The strategy is known. Reads this extension's settings, and returns whether it takes part
    /// in the search; if not, it is dropped and costs nothing. An error is a usage error.
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        Ok(true)
    }

    /// E's own preprocessing is done. The editor's new clauses are the axioms.
    fn preprocess(&mut self, editor: &mut Editor<'_>) {}

    /// The search is about to begin. Adds inference and simplification rules to it.
    fn add_rules(&mut self, rules: &mut Rules) {}

    /// The symbols have been ranked for the term ordering, at the start or in a switch.
    fn precedence(&mut self, precedence: &mut Precedence<'_>) {}

    /// A factor for the clause's weight in every queue.
    fn scale(&mut self, state: State<'_>, clause: Clause<'_>) -> f32 {
        SCALE.note_default(self.type_name());
        1.0
    }

    /// A clause has left the queues. It is as it was weighed, and may yet turn out redundant.
    fn selected(&mut self, state: State<'_>, clause: Clause<'_>) {}

    /// The given clause is simplified and not redundant. [`Editor::take`] keeps it from E.
    fn given(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>) {}

    /// The given clause has joined the processed ones, and E has made its inferences with it. Their
    /// conclusions are the editor's new clauses.
    fn infer(&mut self, editor: &mut Editor<'_>, given: Clause<'_>) {}

    /// A new clause is simplified and not trivial. [`Editor::take`] keeps it from E.
    fn simplified(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>) {
        SIMPLIFIED.note_default(self.type_name());
    }

    /// Whether to queue a new clause, which has been weighed. A refusal gives up completeness.
    fn admit(&mut self, state: State<'_>, clause: Clause<'_>) -> bool {
        ADMIT.note_default(self.type_name());
        true
    }

    /// A given clause is done with. The first hook that has a wish gets it.
    fn step(&mut self, state: State<'_>) -> Step {
        Step::Continue
    }

    /// The search is about to carry on under another strategy, with other queues.
    fn switching(&mut self, strategy: &Strategy) {}

    /// The search is over, and its result is about to be printed. It is `settled` if no other
    /// strategy could do better. [`State::proof`] has the proof, if there is one.
    fn searched(&mut self, state: State<'_>, settled: bool) {}

    #[doc(hidden)]
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}
