//! The three kinds of rule. A rule only reports what follows from which premises; the loop records
//! the proof step and deletes what has become redundant.

use super::{Candidate, Clause, Conclusions, Draft, State, Steps};

/// A clause that follows from others.
pub struct Conclusion<'e> {
    /// The name of the step in proofs: a lower-case word.
    pub rule: &'static str,
    /// Axioms or processed clauses. The clause that a rule is called with need not be listed.
    pub premises: Vec<Clause<'e>>,
    /// Its literals.
    pub literals: Vec<Draft<'e>>,
}

/// What a [`ForwardRule`] makes of a clause.
#[non_exhaustive]
pub enum Simplification<'e> {
    /// The rule does not apply.
    None,
    /// The clause follows from smaller instances of these premises, and is deleted.
    Redundant(Vec<Clause<'e>>),
    /// The conclusion and its other premises make the clause redundant, so it takes its place.
    Replaced(Conclusion<'e>),
    /// One of E's rules has changed the clause in place.
    Modified(Steps<'e>),
    /// One of E's rules has taken the clause, and added new clauses that make it redundant.
    #[non_exhaustive]
    Consumed,
}

/// What a [`BackwardRule`] makes of a processed clause, with the given clause as a premise.
#[non_exhaustive]
pub enum Reduction<'e> {
    /// It is redundant, and is deleted.
    Redundant(Clause<'e>),
    /// The conclusion makes it redundant, and takes its place.
    Replaced(Clause<'e>, Conclusion<'e>),
    /// A forward rule will simplify it, so it becomes a new clause again.
    Reducible(Clause<'e>),
}

/// Derives new clauses from the given clause and the processed ones.
pub trait GeneratingRule {
    /// The given clause is among the processed ones already.
    fn generate<'e>(&mut self, state: State<'e>, given: Clause<'e>, into: &mut Conclusions<'e>);
}

/// Simplifies a new or a given clause with the processed ones.
///
/// Saturation counts as a model only if each result is redundant as stated. A rule that is not sure
/// calls [`State::give_up_completeness`]. A replacement is simplified again, so it must be smaller.
pub trait ForwardRule {
    /// [`Candidate::view`] gives the clause.
    fn simplify<'e>(&mut self, state: State<'e>, clause: Candidate<'e>) -> Simplification<'e>;
}

/// Simplifies processed clauses with the given one, under the same terms as a [`ForwardRule`].
pub trait BackwardRule {
    /// The given clause is not among the processed ones yet.
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>>;
}

/// The rules that hooks add. They run after E's rules of their kind, in the order of their addition.
#[derive(Default)]
pub struct Rules {
    pub(crate) generating: Vec<Box<dyn GeneratingRule>>,
    pub(crate) forward: Vec<Box<dyn ForwardRule>>,
    pub(crate) backward: Vec<Box<dyn BackwardRule>>,
}

impl Rules {
    /// Adds a rule that runs on each given clause, but not in presaturation.
    pub fn add_generating(&mut self, rule: impl GeneratingRule + 'static) {
        self.generating.push(Box::new(rule));
    }

    /// Adds a rule that runs on each clause when it is new, and again when it is selected.
    pub fn add_forward(&mut self, rule: impl ForwardRule + 'static) {
        self.forward.push(Box::new(rule));
    }

    /// Adds a rule that runs on each given clause.
    pub fn add_backward(&mut self, rule: impl BackwardRule + 'static) {
        self.backward.push(Box::new(rule));
    }
}
