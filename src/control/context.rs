//! What the supervisor of `--auto-ml` and its attempts both know.

use std::rc::Rc;

use super::model::Source;
use super::policy::{CustomPolicy, PlanRequest};
use super::trace::Trace;
use super::{NamedStrategy, Plan};
use crate::features::Features;
use crate::heuristics::is_model_search;

pub struct Context {
    pub source: Rc<Source>,
    /// If set, it plans in place of the model.
    pub policy: Option<CustomPolicy>,
    pub cores: usize,
    pub may_decline: bool,
    /// Whether the output includes the clauses that the search ends with.
    pub prints_clause_set: bool,
    pub trace: Trace,
    /// The features of the input.
    pub features: Features,
}

impl Context {
    /// Index 0 is the probe, which is read without decoding the model.
    pub fn get_strategy(&self, index: usize) -> NamedStrategy {
        match index {
            0 => self.source.strategy(0),
            _ => self.list_strategies()[index].clone(),
        }
    }

    pub fn count_strategies(&self) -> usize {
        self.list_strategies().len()
    }

    fn list_strategies(&self) -> &[NamedStrategy] {
        let model = self.source.model();
        match &self.policy {
            Some(policy) => policy.list_strategies(model, &self.features),
            None => &model.strategies,
        }
    }

    /// Whether the strategy at `index` can give the requested output. The model finder derives no
    /// clauses, so it would print an empty saturated set.
    pub fn permits_strategy(&self, index: usize) -> bool {
        !self.prints_clause_set || !is_model_search(&self.get_strategy(index).strategy)
    }

    pub fn make_plan(&self, features: &Features, seconds: f64, may_decline: bool) -> Plan {
        let (model, strategies) = (self.source.model(), self.list_strategies());
        let request = PlanRequest { model, strategies, features, seconds, may_decline };
        match &self.policy {
            Some(policy) => policy.make_plan(&request),
            None => request.make_model_plan(),
        }
    }
}
