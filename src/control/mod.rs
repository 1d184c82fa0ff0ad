//! `--auto-ml`: the model, the plan that it makes, and the processes that carry it out.

mod attempt;
mod auto_ml;
mod checkpoint;
mod command;
mod context;
mod fixed;
mod model;
mod paper;
mod plan;
mod policy;
mod structure;
mod supervisor;
mod trace;

pub use crate::prover::Strategy;
pub use model::{Model, ModelError, NamedStrategy};
pub use paper::paper_heuristics;
pub use plan::{Plan, Policy, Portfolio, Slice};
pub use policy::{PlanRequest, SchedulingPolicy};
pub use supervisor::PROBE_SECONDS;
pub use trace::{Event, Line};

use std::rc::Rc;

use crate::prover::{self, CommandLine, Hooks};
use command::Control;
use policy::CustomPolicy;

/// Raised whenever some strategy comes to search differently, so that stored runs of the older
/// search are not taken for runs of this one.
pub const SEARCH_VERSION: u32 = 3;

/// An `eprover` with all of E's options and ours, and any hooks of your own.
#[derive(Default)]
pub struct Prover {
    hooks: Vec<Box<dyn Hooks>>,
    policy: Option<CustomPolicy>,
}

impl Prover {
    /// Adds hooks. Under `--auto-ml` each attempt has its own copy, in its own process.
    #[must_use]
    pub fn with(mut self, hooks: impl Hooks + 'static) -> Self {
        self.hooks.push(Box::new(hooks));
        self
    }

    /// Lets `policy` make the plans of `--auto-ml`, in place of the model and any earlier policy.
    #[must_use]
    pub fn with_policy(mut self, policy: impl SchedulingPolicy + 'static) -> Self {
        self.policy = Some(CustomPolicy::new(policy));
        self
    }

    /// Does what this process's command line says, and exits.
    pub fn run(mut self) -> ! {
        let mut command_line = CommandLine::from_env(&command::OPTIONS);
        let given_scorers = command::take_scorers(&mut command_line);
        let Control { hooks, source } = Control::take_from(&mut command_line, self.policy);
        self.hooks.extend(hooks);
        let scorers = move |name: &str| {
            given_scorers.get(name).or_else(|| source.model().scorers.get(name)).cloned()
        };
        self.hooks.extend(crate::heuristics::all(Rc::new(scorers)));
        prover::run(command_line, self.hooks, crate::saturation::saturate)
    }
}
