//! One pass over a set of clauses, which all features of that set are drawn from.

use super::ratio;
use crate::prover::{Clause, State};

/// The largest value and the sum of some measure of clauses.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub max: f64,
    pub sum: f64,
}

impl Spread {
    fn add(&mut self, value: u64) {
        self.max = self.max.max(value as f64);
        self.sum += value as f64;
    }
}

/// Counts of clauses by kind, and their sizes.
#[derive(Default)]
pub struct Census {
    pub clauses: f64,
    pub unit: f64,
    pub horn: f64,
    pub ground: f64,
    pub demodulators: f64,
    pub rewrite_rules: f64,
    pub positive: f64,
    pub negative: f64,
    pub mixed: f64,
    pub conjectures: f64,
    pub length: Spread,
    pub depth: Spread,
    pub weight: Spread,
    pub equations: Spread,
    pub variables: Spread,
}

impl Census {
    fn of<'e>(state: State<'e>, clauses: impl Iterator<Item = Clause<'e>>) -> Self {
        let mut census = Self::default();
        for clause in clauses {
            let (positives, negatives) = (clause.positives(), clause.negatives());
            let demodulator = (positives, negatives) == (1, 0);
            let rule = demodulator && clause.literals().all(|l| state.orients(l.sides()));
            for (count, holds) in [
                (&mut census.clauses, true),
                (&mut census.unit, clause.length() == 1),
                (&mut census.horn, positives <= 1),
                (&mut census.ground, clause.is_ground()),
                (&mut census.demodulators, demodulator),
                (&mut census.rewrite_rules, rule),
                (&mut census.positive, negatives == 0),
                (&mut census.negative, positives == 0),
                (&mut census.mixed, positives > 0 && negatives > 0),
                (&mut census.conjectures, clause.is_conjecture()),
            ] {
                *count += f64::from(holds);
            }
            census.length.add(clause.length() as u64);
            census.depth.add(clause.depth());
            census.weight.add(clause.weight());
            census.equations.add(clause.literals().filter(|l| l.is_equation()).count() as u64);
            census.variables.add(clause.terms().map(|term| term.variable_count()).sum());
        }
        census
    }

    /// A count or a sum, for each clause.
    pub fn per_clause(&self, total: f64) -> f64 {
        ratio(total, self.clauses)
    }
}

/// The paper's A, P and U.
pub struct Censuses {
    pub axioms: Census,
    pub processed: Census,
    pub unprocessed: Census,
}

impl Censuses {
    pub fn take(state: State<'_>) -> Self {
        Self {
            axioms: Census::of(state, state.axioms().iter()),
            processed: Census::of(state, state.processed()),
            unprocessed: Census::of(state, state.unprocessed().iter()),
        }
    }
}
