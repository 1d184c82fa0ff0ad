//! The settings of a strategy that belong to extensions.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::strategy::{Parameter, Strategy, StrategyError, Value, find_parameter};

/// A strategy's keys with a dot. One that is not in the table, and that no hook reads, is a usage
/// error.
pub struct Settings<'s> {
    strategy: Option<&'s Strategy>,
    /// Each value, and whether it has been claimed.
    values: BTreeMap<&'s str, (&'s str, bool)>,
}

impl<'s> Settings<'s> {
    pub(super) fn new(strategy: Option<&'s Strategy>) -> Self {
        let dotted =
            strategy.into_iter().flat_map(Strategy::settings).filter(|s| s.0.contains('.'));
        let values = dotted.map(|(key, value)| (key, (value, find_parameter(key).is_some())));
        Self { strategy, values: values.collect() }
    }

    /// Whether the problem is written in higher-order logic.
    pub fn is_higher_order(&self) -> bool {
        super::state::is_higher_order()
    }

    /// Claims a key, and returns its value if it is set.
    pub fn get<T: FromStr>(&mut self, key: &str) -> Result<Option<T>, StrategyError> {
        self.get_with(key, |text| text.parse().ok())
    }

    /// The same, with a parser that returns none for a bad value.
    pub fn get_with<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, StrategyError> {
        let Some((text, claimed)) = self.values.get_mut(key) else { return Ok(None) };
        *claimed = true;
        parse(text).map(Some).ok_or_else(|| StrategyError::Value(key.into(), (*text).into()))
    }

    /// The value in effect for a parameter of the table.
    pub fn get_value(&self, parameter: &Parameter) -> Value<'s> {
        let value = self.strategy.and_then(|strategy| strategy.get_value(parameter.key));
        value.unwrap_or_else(|| parameter.get_default())
    }

    pub(crate) fn get_choice(&self, parameter: &Parameter) -> &'static str {
        let value = self.get_value(parameter);
        let choice = parameter.values.iter().find(|&&name| value == Value::Text(name));
        choice.unwrap_or(&parameter.default)
    }

    pub(crate) fn get_real(&self, parameter: &Parameter) -> f64 {
        match self.get_value(parameter) {
            Value::Real(number) => number,
            value => panic!("{} is {value:?}; expected a real number", parameter.key),
        }
    }

    pub(crate) fn get_count(&self, parameter: &Parameter) -> usize {
        match self.get_value(parameter) {
            Value::Integer(count @ 0..) => count.try_into().unwrap_or(usize::MAX),
            value => panic!("{} is {value:?}; expected a count", parameter.key),
        }
    }

    pub(super) fn finish(self) -> Result<(), StrategyError> {
        let unclaimed = self.values.into_iter().find(|(_, (_, claimed))| !claimed);
        unclaimed.map_or(Ok(()), |(key, _)| Err(StrategyError::Unclaimed(key.into())))
    }
}
