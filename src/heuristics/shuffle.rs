//! Seeded shuffling. Success depends on ties that nothing sensible decides, such as which of two
//! equally heavy clauses comes first. Deciding them by lot makes many searches of one strategy.

use fastrand::Rng;

use crate::prover::{Clause, Editor, Hooks, Precedence, Settings, State, StrategyError};
use crate::strategy::table::heuristics::{SHUFFLE_NOISE, SHUFFLE_PRECEDENCE, SHUFFLE_SEED};

pub struct Shuffle {
    rng: Rng,
    is_seeded: bool,
    precedence: &'static str,
    noise: f32,
}

impl Default for Shuffle {
    fn default() -> Self {
        Self { rng: Rng::with_seed(0), is_seeded: false, precedence: "", noise: 0.0 }
    }
}

impl Hooks for Shuffle {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        let seed = settings.get_count(&SHUFFLE_SEED);
        *self = Self {
            rng: Rng::with_seed(seed as u64),
            is_seeded: seed != 0,
            precedence: settings.get_choice(&SHUFFLE_PRECEDENCE),
            noise: settings.get_real(&SHUFFLE_NOISE) as f32,
        };
        Ok(self.is_seeded || self.noise > 0.0)
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        if self.is_seeded {
            for clause in editor.new_clauses() {
                editor.sort_literals_by_key(clause, |_| self.rng.u32(..));
            }
            editor.sort_new_by_key(|_| self.rng.u32(..));
        }
    }

    fn precedence(&mut self, precedence: &mut Precedence<'_>) {
        match self.precedence {
            "ties" if self.is_seeded => precedence.sort_ties_by_key(|_| self.rng.u32(..)),
            "all" if self.is_seeded => precedence.sort_by_key(|_| self.rng.u32(..)),
            _ => {}
        }
    }

    fn scale(&mut self, _: State<'_>, _: Clause<'_>) -> f32 {
        1.0 + self.noise * self.rng.f32()
    }

    fn infer(&mut self, editor: &mut Editor<'_>, _: Clause<'_>) {
        if self.is_seeded {
            editor.sort_new_by_key(|_| self.rng.u32(..));
        }
    }
}
