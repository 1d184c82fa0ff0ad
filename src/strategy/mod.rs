//! Strategies, and the table of their parameters. It knows nothing of E's data structures.
//!
//! Parsing, `eprover --ml-strategy=help`, training's search space and the random tests all derive
//! from the table, which [`list_parameters`] returns.

mod help;
mod parameter;
mod queues;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use help::write_help;
pub use parameter::{CompletenessEffect, CompletenessLoss, Logic, Parameter};
pub use parameter::{Sampling, Stage, Trigger};
pub use queues::{LEARNED_WEIGHT, Queue};
pub(crate) use queues::{QUEUES_KEY, name_scorer};
pub use table::{find_parameter, list_parameters};
pub(crate) use value::parse_real;
pub use value::{Domain, Value};

/// Everything that determines a search: a value for each parameter, and settings for your hooks.
///
/// Its text is a line of `key=value` words, sorted by key. It omits E's parameters that have their
/// default, and has every key with a dot that was set. Equal strategies have the same text:
///
/// ```
/// use eprover_ml::strategy::{Strategy, Value};
///
/// let strategy: Strategy = "split_clauses=+4 condensing=false ordertype=LPO4".parse()?;
/// assert_eq!(strategy.to_string(), "ordertype=LPO4 split_clauses=4");
/// assert_eq!(strategy.get_value("split_clauses"), Some(Value::Integer(4)));
/// # Ok::<(), eprover_ml::strategy::StrategyError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Strategy {
    settings: BTreeMap<Cow<'static, str>, Setting>,
    /// By name, the scorers that were written out in the text that it was parsed from. A name is a
    /// digest, so these take no part in comparisons.
    attached_scorers: BTreeMap<String, Arc<str>>,
}

/// A value that is in its parameter's domain.
#[derive(Clone, Debug)]
struct Setting {
    canonical_text: String,
    /// None for a [`Value::Text`], which is `canonical_text` itself.
    scalar: Option<Value<'static>>,
}

impl Setting {
    fn new(value: Value<'_>) -> Self {
        let scalar = match value {
            Value::Boolean(value) => Some(Value::Boolean(value)),
            Value::Integer(value) => Some(Value::Integer(value)),
            Value::Real(value) => Some(Value::Real(value)),
            Value::Text(_) => None,
        };
        Self { canonical_text: value.to_string(), scalar }
    }

    fn get_value(&self) -> Value<'_> {
        self.scalar.unwrap_or(Value::Text(&self.canonical_text))
    }
}

/// Why a text is not a strategy.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StrategyError {
    /// A word lacks its `=`.
    #[error("`{0}` is not of the form key=value")]
    Word(String),
    /// The table has no such parameter, and the key has no dot.
    #[error("a strategy has no setting `{0}`; `eprover --ml-strategy=help` lists them")]
    Key(String),
    /// No extension of this prover reads the key.
    #[error("no extension of this prover has the setting `{0}`")]
    Unclaimed(String),
    /// The key, and a value of the wrong type or out of range.
    #[error("`{1}` is not a value for `{0}`{expected}", expected = describe_expected(.0))]
    Value(String, String),
}

fn describe_expected(key: &str) -> String {
    let describe = |row: &Parameter| format!("; expected {}", row.describe_accepted());
    find_parameter(key).map(describe).unwrap_or_default()
}

impl Strategy {
    /// The text of a setting. A key with a dot has none unless it is set.
    pub fn get(&self, key: &str) -> Option<&str> {
        let get_default = || Some(find_parameter(key).filter(|row| row.is_stock())?.default);
        self.settings.get(key).map(|setting| &*setting.canonical_text).or_else(get_default)
    }

    /// The value in effect: the one that is set, or else the default. A key of your own hooks has
    /// no default, and its value is text.
    pub fn get_value(&self, key: &str) -> Option<Value<'_>> {
        let get_default = || find_parameter(key).map(Parameter::get_default);
        self.settings.get(key).map(Setting::get_value).or_else(get_default)
    }

    /// The keys and values of its text, in order.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|(key, setting)| (&**key, &*setting.canonical_text))
    }

    /// Changes a setting to the value that `text` stands for.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), StrategyError> {
        let invalid_value = || StrategyError::Value(key.to_owned(), text.to_owned());
        let Some(parameter) = find_parameter(key) else {
            if !(key.contains('.') && value::is_alphanumeric_or(key, "._")) {
                return Err(StrategyError::Key(key.to_owned()));
            }
            let value = Domain::Text.parse(text).ok_or_else(invalid_value)?;
            self.settings.insert(key.to_owned().into(), Setting::new(value));
            return Ok(());
        };
        let mut setting = Setting::new(parameter.parse(text).ok_or_else(invalid_value)?);
        if key == QUEUES_KEY {
            self.extract_scorers(&mut setting.canonical_text);
        }
        // Stored strategies have words such as `split.parts=any`, and are named by their text.
        if parameter.is_stock() && setting.canonical_text == parameter.default {
            self.reset(key);
        } else {
            self.settings.insert(parameter.key.into(), setting);
        }
        Ok(())
    }

    /// Returns a setting to its default.
    pub fn reset(&mut self, key: &str) {
        self.settings.remove(key);
        if key == QUEUES_KEY {
            self.attached_scorers.clear();
        }
    }

    fn is_default(&self, key: &str) -> bool {
        self.get_value(key) == find_parameter(key).map(Parameter::get_default)
    }

    /// Whether it is meant for higher-order problems, as its rules for extensionality show.
    pub fn is_higher_order(&self) -> bool {
        ["neg_ext", "pos_ext", "ext_rules_max_depth"].iter().any(|key| !self.is_default(key))
    }

    /// The worst effect of its settings on completeness, by the table. The prover does not rely on
    /// this, since E's options and hooks have a part too.
    pub fn get_completeness(&self) -> CompletenessEffect {
        let applies = |key, text, loss: &CompletenessLoss| {
            !self.is_default(key)
                && (loss.values.is_empty() || loss.values.contains(&text))
                && loss.combined_with.is_none_or(|other| !self.is_default(other))
        };
        let losses = self.settings().flat_map(|(key, text)| {
            let losses = find_parameter(key).into_iter().flat_map(|row| row.losses);
            losses.filter(move |loss| applies(key, text, loss))
        });
        losses.map(|loss| loss.effect).max().unwrap_or(CompletenessEffect::Kept)
    }

    /// The earliest stage in which two strategies differ; none if they are equal.
    pub fn difference(&self, other: &Self) -> Option<Stage> {
        let keys = self.settings.keys().chain(other.settings.keys());
        // Hooks read their keys once, before preprocessing.
        let get_stage = |key| find_parameter(key).map_or(Stage::Preprocessing, |row| row.stage);
        keys.filter(|key| self.get(key) != other.get(key)).map(|key| get_stage(key)).min()
    }

    /// Whether a search under this strategy can carry on under `other`.
    pub fn can_switch_to(&self, other: &Self) -> bool {
        self.difference(other) != Some(Stage::Preprocessing)
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        self.settings().eq(other.settings())
    }
}

impl Eq for Strategy {}

/// By text and not by typed value: this order breaks ties when a model is fitted to stored runs.
impl Ord for Strategy {
    fn cmp(&self, other: &Self) -> Ordering {
        self.settings().cmp(other.settings())
    }
}

impl PartialOrd for Strategy {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Strategy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.settings.len().hash(state);
        self.settings().for_each(|setting| setting.hash(state));
    }
}

impl FromStr for Strategy {
    type Err = StrategyError;

    fn from_str(text: &str) -> Result<Self, StrategyError> {
        let mut strategy = Self::default();
        for word in text.split_whitespace() {
            let parts = word.split_once('=');
            let (key, value) = parts.ok_or_else(|| StrategyError::Word(word.to_owned()))?;
            strategy.set(key, value)?;
        }
        Ok(strategy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.settings().map(|(key, value)| format!("{key}={value}")).collect();
        f.write_str(&words.join(" "))
    }
}

impl TryFrom<String> for Strategy {
    type Error = StrategyError;

    fn try_from(text: String) -> Result<Self, StrategyError> {
        text.parse()
    }
}

impl From<Strategy> for String {
    fn from(strategy: Strategy) -> Self {
        strategy.to_string()
    }
}
