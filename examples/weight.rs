//! An `eprover` with one more weight function, which dislikes deep terms.
//!
//! ```sh
//! cargo run --example weight -- -H'(4*DepthWeight(ConstPrio,3),1*FIFOWeight(ConstPrio))' PROBLEM
//! ```

use eprover_ml::Prover;
use eprover_ml::prover::{Clause, Hooks, Registry, State, WeightFunction};

struct DepthWeight {
    penalty: f64,
}

impl WeightFunction for DepthWeight {
    fn weigh(&mut self, _: State<'_>, clause: Clause<'_>) -> f64 {
        clause.weight() as f64 + self.penalty * clause.depth() as f64
    }
}

struct Extension;

impl Hooks for Extension {
    fn register(&mut self, registry: &mut Registry) {
        registry.weight_function("DepthWeight", |_, args| match args {
            [penalty] => Ok(DepthWeight { penalty: penalty.parse().map_err(|_| "not a number")? }),
            _ => Err("it takes a priority function and a penalty".into()),
        });
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with(Extension).run()
}
