//! E's rules for higher-order problems.

use crate::prover::{
    Candidate, Clause, Conclusions, ForwardRule, GeneratingRule, Simplification, State,
};

/// Extensionality, argument congruence, choice and instantiation, as the strategy asks.
pub struct HigherOrderInferences;

impl GeneratingRule for HigherOrderInferences {
    fn generate<'e>(&mut self, _: State<'e>, _: Clause<'e>, into: &mut Conclusions<'e>) {
        into.add_higher_order_inferences();
    }
}

#[derive(Clone, Copy)]
pub enum HigherOrderSimplification {
    /// Turns an atom that is an equation or a negation into a literal of that form.
    EquationNormalization,
    /// Drops the arguments of a variable that are the same wherever it occurs.
    ArgumentPruning,
    /// Refutes a clause whose literals all have a variable as their head.
    FlexibleResolution,
    /// Clausifies a clause with a formula as a literal.
    Clausification,
}

impl ForwardRule for HigherOrderSimplification {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        match self {
            Self::EquationNormalization => clause.modify(Candidate::normalize_equations),
            Self::ArgumentPruning => clause.modify(Candidate::prune_arguments),
            Self::FlexibleResolution => clause.modify(Candidate::resolve_flexible_literals),
            Self::Clausification if clause.clausify() => Simplification::Consumed,
            Self::Clausification => Simplification::None,
        }
    }
}
