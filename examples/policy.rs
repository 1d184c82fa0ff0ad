//! A scheduling policy for `--auto-ml`: a strategy of one's own gets the first tenth of the time on
//! first-order problems, and the model plans the rest.
//!
//! ```sh
//! cargo run --example policy -- --auto-ml --cpu-limit=10 PROBLEM
//! ```

use eprover_ml::Prover;
use eprover_ml::control::{NamedStrategy, Plan, PlanRequest, SchedulingPolicy, Slice};
use eprover_ml::features::Features;

const NAME: &str = "own-lpo";
const TIME_SHARE: f64 = 0.1;

struct OwnStrategyFirst;

impl SchedulingPolicy for OwnStrategyFirst {
    fn add_strategies(&self, input_features: &Features) -> Vec<NamedStrategy> {
        if input_features.is_higher_order() {
            return Vec::new();
        }
        let strategy = "ordertype=LPO4 selection_strategy=SelectComplex".parse();
        let strategy = strategy.expect("the strategy is well formed");
        vec![NamedStrategy { name: NAME.into(), strategy }]
    }

    fn make_plan(&self, request: &PlanRequest<'_>) -> Plan {
        let Some(strategy) = request.find_strategy(NAME) else { return request.make_model_plan() };
        let own_seconds = TIME_SHARE * request.seconds;
        let rest = request.seconds - own_seconds;
        let mut plan = request.model.plan(request.features, rest, request.may_decline);
        plan.slices.insert(0, Slice { strategy, until: Some(own_seconds) });
        plan
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with_policy(OwnStrategyFirst).run()
}
