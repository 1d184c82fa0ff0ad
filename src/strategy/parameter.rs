//! One row of the parameter table.

use super::{Domain, Value};

/// The part of a run that a setting takes effect in. The earlier, the more a change undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Axiom selection, clausification and clause preprocessing: a change needs a new attempt.
    Preprocessing,
    /// The ordering, literal selection and inferences: every clause must be processed again.
    Calculus,
    /// Clause selection: the unprocessed clauses must be weighed anew.
    Selection,
}

/// The problems that a parameter or a sampling distribution is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    /// All problems.
    Any,
    /// Those that are not written in THF.
    FirstOrder,
    /// Those that are written in THF.
    HigherOrder,
}

/// Whether running out of clauses still shows that a first-order problem has a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CompletenessEffect {
    /// It does.
    Kept,
    /// It does until the event that the text describes.
    LostWhen(&'static str),
    /// It never does.
    Lost,
}

/// Values of a parameter that affect completeness.
#[derive(Clone, Copy, Debug)]
pub struct CompletenessLoss {
    /// If empty, every value but the default.
    pub values: &'static [&'static str],
    /// The key of another parameter that must differ from its default as well.
    pub combined_with: Option<&'static str>,
    /// What these values do to completeness.
    pub effect: CompletenessEffect,
}

/// When training draws a new value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// With this probability, in the search space for this logic.
    Probability(f64, Logic),
    /// With this probability, when a first-order strategy is extended by our heuristics.
    Extension(f64),
    /// Whenever it draws one for the parameter with this key.
    With(&'static str),
}

/// A distribution that training draws a parameter's values from.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// When it draws.
    pub trigger: Trigger,
    /// Words that are equally likely, so that repeating a value raises its probability.
    pub values: &'static str,
}

/// Everything that is known about one key of a strategy.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// It has a dot if it belongs to one of our heuristics, and none if it is E's.
    pub key: &'static str,
    /// The type and range of its values.
    pub domain: Domain,
    /// Stored strategies omit it, so changing it needs a migration.
    pub default: &'static str,
    /// Other values that are worth trying. For a [`Domain::Choice`], all others.
    pub values: &'static [&'static str],
    /// Where it takes effect.
    pub stage: Stage,
    /// The problems that it is meant for.
    pub logic: Logic,
    /// If it depends on other parameters, settings under which it takes effect; otherwise empty.
    pub prerequisites: &'static str,
    /// Empty if every value keeps completeness.
    pub losses: &'static [CompletenessLoss],
    /// Empty if training does not draw it.
    pub samplings: &'static [Sampling],
    /// What it does.
    pub help: &'static str,
}

impl Parameter {
    /// Whether it is one of E's own.
    pub const fn is_stock(&self) -> bool {
        let mut rest = self.key.as_bytes();
        while let [first, tail @ ..] = rest {
            if *first == b'.' {
                return false;
            }
            rest = tail;
        }
        true
    }

    /// The value that `text` stands for, if the parameter accepts it.
    pub fn parse<'t>(&self, text: &'t str) -> Option<Value<'t>> {
        let is_unlisted = || text != self.default && !self.values.contains(&text);
        if self.domain == Domain::Choice && is_unlisted() {
            return None;
        }
        self.domain.parse(text)
    }

    /// The value that holds unless a strategy sets another.
    pub fn get_default(&self) -> Value<'static> {
        self.parse(self.default).expect("every default is in its domain")
    }

    /// What it accepts, for help and error messages.
    pub fn describe_accepted(&self) -> String {
        match self.domain {
            Domain::Choice => format!("one of {}, {}", self.default, self.values.join(", ")),
            domain => domain.to_string(),
        }
    }
}

/// The notation of the table.
impl Parameter {
    pub(super) const fn new(
        key: &'static str,
        domain: Domain,
        default: &'static str,
        values: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        let (stage, logic) = (Stage::Calculus, Logic::Any);
        let (prerequisites, losses, samplings) = ("", &[], &[]);
        let row = Self {
            key,
            domain,
            default,
            values,
            stage,
            logic,
            prerequisites,
            losses,
            samplings,
            help,
        };
        // Hooks read their keys once, before preprocessing.
        if row.is_stock() { row } else { row.stage(Stage::Preprocessing).logic(Logic::FirstOrder) }
    }

    pub(super) const fn stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    pub(super) const fn logic(self, logic: Logic) -> Self {
        Self { logic, ..self }
    }

    pub(super) const fn requires(self, prerequisites: &'static str) -> Self {
        Self { prerequisites, ..self }
    }

    pub(super) const fn loses(self, losses: &'static [CompletenessLoss]) -> Self {
        Self { losses, ..self }
    }

    pub(super) const fn sampled(self, samplings: &'static [Sampling]) -> Self {
        Self { samplings, ..self }
    }
}
