//! An inference of one's own behind a strategy option: factoring of negative literals, which E
//! leaves out because completeness does not need it.
//!
//! ```sh
//! cargo run --example inference -- --ml-strategy=factor.negative=true --proof-object PROBLEM
//! ```

use eprover_ml::Prover;
use eprover_ml::prover::{Clause, Editor, Hooks, Settings, StrategyError, Unifier};

struct NegativeFactoring;

impl Hooks for NegativeFactoring {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        Ok(settings.get("factor.negative")?.unwrap_or(false))
    }

    fn infer(&mut self, editor: &mut Editor<'_>, given: Clause<'_>) {
        let atoms = given.literals().filter(|it| !it.is_positive() && !it.is_equation());
        for (index, first) in atoms.clone().enumerate() {
            for second in atoms.clone().skip(index + 1) {
                // Both literals stand in premise 0, so they share their variables.
                let mut unifier = Unifier::new(editor.state().signature());
                if unifier.unify((first.sides()[0], 0), (second.sides()[0], 0)) {
                    let rest = given.literals().filter(|&it| it != second).map(|it| (it, 0));
                    let factor = editor.instantiate(&unifier, rest);
                    editor.infer("negative_factoring", &[editor.pin(given)], &factor);
                }
            }
        }
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with(NegativeFactoring).run()
}
