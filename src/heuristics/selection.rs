//! Literal selection by quality and by lookahead, after Hoder, Reger, Suda and Voronkov.
//!
//! Completeness demands a negative literal or all the maximal ones. To take the one best literal,
//! whatever its sign, makes far fewer clauses and still finds most proofs. Each selection here
//! has both forms; the incomplete one gives up completeness when it first breaks the rule.

use crate::prover::{Clause, Hooks, Literal, Registry, Settings, State, StrategyError, Term};
use crate::strategy::table::heuristics::SELECTIONS;

/// The less, the better a literal is to infer with.
type Cost = fn(Literal<'_>) -> [i64; 4];

const COSTS: [Cost; 4] = [heavy, few_variables, specific, disequation];

/// Beyond this many partners, all literals are equally bad and counting is a waste.
const MOST_PARTNERS: usize = 500;

pub struct Selections;

impl Hooks for Selections {
    fn register(&mut self, registry: &mut Registry) {
        let (best, complete) = SELECTIONS.split_at(1 + COSTS.len());
        registry.literal_selection(best[0], |state, clause| {
            fewest_partners(state, candidates(state, clause)).map(|(literal, _)| literal)
        });
        registry.literal_selection(complete[0], complete_lookahead);
        for (index, cost) in (1..).zip(COSTS) {
            registry.literal_selection(best[index], move |state, clause| {
                candidates(state, clause).min_by_key(|&literal| cost(literal))
            });
            registry.literal_selection(complete[index], move |state, clause| {
                // One negative literal is better than a set of maximal ones that includes one.
                let must_be_negative =
                    clause.literals().any(|it| it.is_eligible() && !it.is_positive());
                let allowed =
                    |it: &Literal<'_>| !it.is_positive() || it.is_eligible() && !must_be_negative;
                let best = candidates(state, clause).filter(allowed).min_by_key(|&it| cost(it));
                best.filter(|literal| !literal.is_positive())
            });
        }
    }

    fn configure(&mut self, _: &mut Settings<'_>) -> Result<bool, StrategyError> {
        Ok(false)
    }
}

/// The names of split-off parts are left for last, when nothing else remains of the clause.
fn candidates<'e>(state: State<'e>, clause: Clause<'e>) -> impl Iterator<Item = Literal<'e>> {
    let is_name = move |literal: Literal<'e>| {
        let head = state.signature().head(literal.sides()[0]);
        literal.is_positive() && head.is_some_and(|it| it.is_definition() && it.arity() == 0)
    };
    clause.literals().filter(move |&it| !it.is_answer() && (it.is_eligible() || !is_name(it)))
}

fn fewest_partners<'e>(
    state: State<'e>,
    literals: impl Iterator<Item = Literal<'e>>,
) -> Option<(Literal<'e>, usize)> {
    // Early on most literals have no partners, so the order among equals matters.
    let mut literals: Vec<_> = literals.collect();
    literals.sort_by_cached_key(|&literal| few_variables(literal));
    let mut best = (*literals.first()?, MOST_PARTNERS);
    for literal in literals {
        let partners = state.partners(literal, best.1);
        if partners < best.1 {
            best = (literal, partners);
        }
    }
    Some(best)
}

fn complete_lookahead<'e>(state: State<'e>, clause: Clause<'e>) -> Option<Literal<'e>> {
    let negatives = candidates(state, clause).filter(|literal| !literal.is_positive());
    let (negative, partners) = fewest_partners(state, negatives)?;
    let maximal = clause.literals().filter(|literal| literal.is_eligible());
    let otherwise: usize = maximal.map(|literal| state.partners(literal, partners)).sum();
    (partners <= otherwise).then_some(negative)
}

fn heavy(literal: Literal<'_>) -> [i64; 4] {
    [-size(literal), literal.is_positive().into(), 0, 0]
}

fn few_variables(literal: Literal<'_>) -> [i64; 4] {
    let mut variables = Vec::new();
    for side in literal.sides() {
        side.walk(&mut |term| variables.extend(term.variable_index()));
    }
    variables.sort_unstable();
    variables.dedup();
    [rewrites(literal), top_variables(literal), variables.len() as i64, -size(literal)]
}

fn specific(literal: Literal<'_>) -> [i64; 4] {
    let occurrences: u64 = literal.sides().map(Term::variable_count).iter().sum();
    [rewrites(literal), top_variables(literal), occurrences as i64, -size(literal)]
}

fn disequation(literal: Literal<'_>) -> [i64; 4] {
    let is_disequation = literal.is_equation() && !literal.is_positive();
    [(!is_disequation).into(), -size(literal), literal.is_positive().into(), 0]
}

/// Symbols and variables, with the sign of equality and without an atom's `$true`.
fn size(literal: Literal<'_>) -> i64 {
    let nodes = literal.sides().map(|side| side.symbol_count() + side.variable_count());
    (nodes[0] + nodes[1]) as i64 + if literal.is_equation() { 1 } else { -1 }
}

/// A positive equation rewrites into everything, which is what selection is meant to avoid.
fn rewrites(literal: Literal<'_>) -> i64 {
    (literal.is_equation() && literal.is_positive()).into()
}

/// Arguments that unify with anything.
fn top_variables(literal: Literal<'_>) -> i64 {
    let sides = literal.sides();
    let count = match literal.is_equation() {
        true => sides.iter().filter(|side| side.is_variable()).count(),
        false => sides[0].args().filter(|arg| arg.is_variable()).count(),
    };
    count as i64
}
