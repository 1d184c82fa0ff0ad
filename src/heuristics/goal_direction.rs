//! Steering by distance from the conjecture. Unlike axiom selection, this only puts the far
//! axioms off, so it keeps completeness and can recover from a bad guess.

use super::GoalDistance;
use super::distance::for_each_symbol;
use crate::prover::{Clause, Editor, Hooks, Precedence, Registry, Settings, State};
use crate::prover::{StrategyError, Term, WeightFunction};
use crate::strategy::parse_real;
use crate::strategy::table::heuristics::{GOAL_FACTOR, GOAL_PRECEDENCE, GOAL_TOLERANCE};

/// Clause queues that are ready for a `heuristic_def`, each after its share: `3*QUEUE`.
pub const QUEUES: &[&str] = &[
    "GoalDistanceWeight(ConstPrio,1.5,1,1)",
    "GoalDistanceWeight(PreferGoals,1,0.5,1)",
    "GoalDistanceWeight(SimulateSOS,1.5,2,0.5)",
    "GoalDistanceWeight(PreferProcessed,3,4,2)",
    "GoalDistanceAge(ConstPrio,1.5,100)",
    "GoalDistanceAge(ConstPrio,1,100000)",
];

#[derive(Default)]
pub struct GoalDirection {
    factor: f32,
    precedence: &'static str,
    tolerance: f64,
    distance: GoalDistance,
}

impl Hooks for GoalDirection {
    fn register(&mut self, registry: &mut Registry) {
        registry.weight_function("GoalDistanceWeight", |state, args| {
            let [tolerance, per_step, variable] = numbers(args)?;
            Ok(Weight { distance: GoalDistance::measure(state, tolerance), per_step, variable })
        });
        registry.weight_function("GoalDistanceAge", |state, args| {
            let [tolerance, per_step] = numbers(args)?;
            Ok(Age { distance: GoalDistance::measure(state, tolerance), per_step })
        });
    }

    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        self.factor = settings.get_real(&GOAL_FACTOR) as f32;
        self.precedence = settings.get_choice(&GOAL_PRECEDENCE);
        self.tolerance = settings.get_real(&GOAL_TOLERANCE);
        Ok(self.factor > 0.0 || self.precedence != "off")
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        self.distance = GoalDistance::measure(editor.state(), self.tolerance);
    }

    fn precedence(&mut self, precedence: &mut Precedence<'_>) {
        match self.precedence {
            "near_least" => precedence.sort_by_key(|symbol| self.distance.level(symbol)),
            "near_greatest" => precedence.sort_by_key(|symbol| !self.distance.level(symbol)),
            _ => {}
        }
    }

    fn scale(&mut self, state: State<'_>, clause: Clause<'_>) -> f32 {
        if self.factor == 0.0 {
            return 1.0;
        }
        1.0 + self.factor * self.distance.of_clause(state.signature(), clause) as f32
    }
}

fn numbers<const N: usize>(args: &[&str]) -> Result<[f64; N], String> {
    let numbers: Option<Vec<_>> = args.iter().map(|arg| parse_real(arg)).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("it takes a priority function and {N} numbers from 0 to 1e6"))
}

/// A symbol weighs 1, and `per_step` more for each step from the goal.
struct Weight {
    distance: GoalDistance,
    per_step: f64,
    variable: f64,
}

impl WeightFunction for Weight {
    fn weigh(&mut self, state: State<'_>, clause: Clause<'_>) -> f64 {
        let mut weight =
            self.variable * clause.terms().map(Term::variable_count).sum::<u64>() as f64;
        for_each_symbol(state.signature(), clause, |symbol| {
            weight += 1.0 + self.per_step * f64::from(self.distance.level(symbol));
        });
        weight
    }
}

/// Oldest first, but each step from the goal makes a clause `per_step` given clauses younger.
struct Age {
    distance: GoalDistance,
    per_step: f64,
}

impl WeightFunction for Age {
    fn weigh(&mut self, state: State<'_>, clause: Clause<'_>) -> f64 {
        let steps = self.distance.of_clause(state.signature(), clause);
        clause.birth() as f64 + self.per_step * f64::from(steps)
    }
}
