//! The inferences and simplifications, one a file, and which of them a strategy runs in what order.

mod boolean;
mod condensation;
mod contextual_reflection;
mod decomposition;
mod equality_resolution;
mod factoring;
mod higher_order;
mod local_rewriting;
mod minimization;
mod orientation;
mod paramodulation;
mod rewriting;
mod splitting;
mod subsumption;
mod tautology;
mod unit_reflection;

use boolean::BooleanSimplification;
use condensation::Condensation;
use contextual_reflection::ContextualReflection;
use decomposition::Decomposition;
use equality_resolution::{DestructiveResolution, EqualityResolution};
use factoring::Factoring;
use higher_order::HigherOrderInferences;
use higher_order::HigherOrderSimplification as HigherOrder;
use local_rewriting::LocalRewriting;
use minimization::Minimization;
use orientation::Orientation;
use paramodulation::Paramodulation;
use rewriting::{BackwardRewriting, Rewriting};
use splitting::Splitting;
use subsumption::{BackwardSubsumption, Subsumption};
use tautology::TautologyDeletion;
use unit_reflection::UnitReflection;

use crate::prover::{
    BackwardRule, Calculus, Candidate, ForwardRule, GeneratingRule, RewriteLevel, Simplification,
};

pub type ForwardRules = Vec<Box<dyn ForwardRule>>;

/// The forward rules for one stage of a clause's life.
#[derive(Default)]
pub struct Simplifiers {
    /// They run again if they have made more rewriting possible.
    pub normalizing: ForwardRules,
    /// They run once, on the normal form.
    pub checking: ForwardRules,
}

/// E's rules under one strategy, each list in the order of application.
pub struct RuleSet {
    /// For a clause that a backward rule has found reducible, before `new`.
    pub reducible: ForwardRules,
    pub new: Simplifiers,
    /// For the periodic simplification of all unprocessed clauses.
    pub unprocessed: Simplifiers,
    pub given: Simplifiers,
    /// For a given clause that has been counted as processed.
    pub replacing: ForwardRules,
    pub backward: Vec<Box<dyn BackwardRule>>,
    pub generating: Vec<Box<dyn GeneratingRule>>,
}

/// A list of the rules whose conditions hold.
macro_rules! rules {
    ($($(if $condition:expr =>)? use $rule:expr),* $(,)?) => {{
        let mut list = Vec::new();
        $(list.extend((true $(&& $condition)?).then(|| Box::new($rule) as _));)*
        list
    }};
}

impl RuleSet {
    pub fn new(calculus: &Calculus) -> Self {
        let Calculus { is_higher_order, condensation, splitting, .. } = *calculus;
        let resolution = calculus.destructive_resolution;
        let list_normalizing = |level: RewriteLevel, condenses: bool| -> ForwardRules {
            rules![
                if is_higher_order => use HigherOrder::EquationNormalization,
                use Rewriting(level),
                if is_higher_order => use HigherOrder::EquationNormalization,
                use Minimization,
                if calculus.rewrites_locally => use LocalRewriting { is_higher_order },
                use Orientation,
                if condenses => use Condensation,
                use TautologyDeletion::Syntactic,
                if is_higher_order && calculus.prunes_arguments => use HigherOrder::ArgumentPruning,
                if is_higher_order => use HigherOrder::EquationNormalization,
                use UnitReflection,
            ]
        };
        let build_thorough = |is_given: bool| match calculus.simplifies_given {
            false => Simplifiers::default(),
            true => Simplifiers {
                normalizing: list_normalizing(
                    RewriteLevel::FULL,
                    is_given && condensation.on_given,
                ),
                checking: rules![
                    use BooleanSimplification::Connectives,
                    if is_higher_order => use HigherOrder::FlexibleResolution,
                    use TautologyDeletion::AssociativeCommutative,
                    use TautologyDeletion::Equational,
                    if is_higher_order => use BooleanSimplification::Variables,
                    use Subsumption { uses_non_units: is_given },
                    if is_given && calculus.contextual_forward => use ContextualReflection,
                ],
            },
        };
        let mut new_normalizing =
            list_normalizing(calculus.new_clause_rewriting, condensation.on_new);
        if is_higher_order {
            new_normalizing.push(Box::new(TautologyDeletion::Syntactic));
        }
        Self {
            reducible: list_normalizing(RewriteLevel::FULL, condensation.on_new),
            new: Simplifiers {
                normalizing: new_normalizing,
                checking: rules![
                    if calculus.subsumes_new => use Subsumption { uses_non_units: true },
                    if resolution.on_new => use DestructiveResolution { is_for_new_clauses: true },
                    if splitting.on_new => use Splitting { is_for_new_clauses: true },
                ],
            },
            unprocessed: build_thorough(false),
            given: build_thorough(true),
            replacing: rules![
                if is_higher_order => use HigherOrder::Clausification,
                if resolution.on_given => use DestructiveResolution { is_for_new_clauses: false },
                if splitting.on_given => use Splitting { is_for_new_clauses: false },
            ],
            backward: rules![
                use BackwardRewriting,
                use BackwardSubsumption,
                use UnitReflection,
                if calculus.contextual_backward => use ContextualReflection,
            ],
            generating: rules![
                if is_higher_order => use HigherOrderInferences,
                if calculus.factors => use Factoring,
                use EqualityResolution,
                if calculus.decomposes_disequations => use Decomposition,
                use Paramodulation,
            ],
        }
    }
}

fn delete_if<'e>(is_valid: bool) -> Simplification<'e> {
    if is_valid { Simplification::Redundant(Vec::new()) } else { Simplification::None }
}

/// The result of a step of E that takes the clause if it makes any new ones.
fn consume(mut clause: Candidate<'_>, new_count: u64, is_counted: bool) -> Simplification<'_> {
    if new_count == 0 {
        return Simplification::None;
    }
    if is_counted {
        clause.count_generated(new_count);
    }
    Simplification::Consumed
}
