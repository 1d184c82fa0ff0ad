//! A prover developer's own scheduling policy for `--auto-ml`.

use once_cell::unsync::OnceCell;

use super::{Model, NamedStrategy, Plan, Slice};
use crate::features::Features;

/// Decides which strategies run under `--auto-ml`, in what order and for how long. Install it with
/// [`Prover::with_policy`](super::Prover::with_policy).
///
/// Its methods run in several processes, so they cannot pass state to each other. A panic or an
/// invalid plan ends the prover with an error and no status.
pub trait SchedulingPolicy {
    /// Strategies to schedule besides the model's, given the features of the input. The result must
    /// depend on nothing else.
    fn add_strategies(&self, input_features: &Features) -> Vec<NamedStrategy> {
        let _ = input_features;
        Vec::new()
    }

    /// Called at the probe's checkpoint, or when the probe has failed to reach it, and again with
    /// twice the seconds whenever a plan has run out. A plan without slices declines the problem.
    /// If no slice takes its strategy any further, all strategies share the time equally.
    fn make_plan(&self, request: &PlanRequest<'_>) -> Plan;
}

/// The input of [`SchedulingPolicy::make_plan`].
#[non_exhaustive]
pub struct PlanRequest<'a> {
    /// That of `--ml-model`, or the embedded one for the problem's logic.
    pub model: &'a Model,
    /// The model's strategies, of which the first is the probe, and then the added ones.
    pub strategies: &'a [NamedStrategy],
    /// Those of the input, and of the search if the checkpoint has been reached.
    pub features: &'a Features,
    /// The CPU seconds to plan for.
    pub seconds: f64,
    /// Whether `--ml-decline` was given.
    pub may_decline: bool,
}

impl PlanRequest<'_> {
    /// The index of the strategy with this name, for [`Slice::strategy`].
    pub fn find_strategy(&self, name: &str) -> Option<usize> {
        self.strategies.iter().position(|named| named.name == name)
    }

    /// The plan that `--auto-ml` would follow without a policy.
    pub fn make_model_plan(&self) -> Plan {
        self.model.plan(self.features, self.seconds, self.may_decline)
    }
}

/// A [`SchedulingPolicy`] whose results are validated.
pub struct CustomPolicy {
    policy: Box<dyn SchedulingPolicy>,
    /// Listed on first use, since a trivial problem ends before the model is decoded.
    strategies: OnceCell<Vec<NamedStrategy>>,
}

impl CustomPolicy {
    pub fn new(policy: impl SchedulingPolicy + 'static) -> Self {
        Self { policy: Box::new(policy), strategies: OnceCell::new() }
    }

    pub fn list_strategies(&self, model: &Model, input_features: &Features) -> &[NamedStrategy] {
        self.strategies.get_or_init(|| {
            let mut strategies = model.strategies.clone();
            for added in self.policy.add_strategies(input_features) {
                let name = &added.name;
                assert!(added.has_valid_name(), "strategy name {name:?} is not one ASCII word");
                let is_unique = strategies.iter().all(|other| other.name != *name);
                assert!(is_unique, "strategy name {name:?} is already in use");
                strategies.push(added);
            }
            strategies
        })
    }

    pub fn make_plan(&self, request: &PlanRequest<'_>) -> Plan {
        let (plan, count) = (self.policy.make_plan(request), request.strategies.len());
        for &Slice { strategy, .. } in &plan.slices {
            assert!(strategy < count, "a slice has strategy {strategy}; expected 0..{count}");
        }
        for seconds in plan.slices.iter().filter_map(|slice| slice.until).chain(plan.patience) {
            assert!(seconds >= 0.0, "a plan has a time of {seconds} s; expected at least 0");
        }
        // The plan reaches the supervisor as JSON, which has no other numbers.
        for (name, score) in &plan.scores {
            assert!(score.is_finite(), "the score of {name} is {score}; expected a finite number");
        }
        plan
    }
}
