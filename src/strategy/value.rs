//! The types of parameters, and their values.

use std::fmt;

/// The value of a parameter. It displays as its canonical text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'t> {
    /// A switch.
    Boolean(bool),
    /// Wide enough for E's signed limits and for unsigned seeds.
    Integer(i128),
    /// Finite and not negative.
    Real(f64),
    /// A name, a keyword, or a specification that E or a hook parses.
    Text(&'t str),
}

/// A type with its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `true` or `false`.
    Boolean,
    /// From the first bound to the second, inclusive.
    Integer(i128, i128),
    /// From 0 to a million, which keeps products of weights finite.
    Real,
    /// The same, or this keyword.
    RealOr(&'static str),
    /// One of the names that the parameter lists.
    Choice,
    /// A name that is looked up when the search starts, since hooks and options can add names.
    Identifier,
    /// A specification without quotes or white space, which is parsed when the search starts.
    Text,
}

const MAX_REAL: f64 = 1e6;
const PUNCTUATION: &str = "_.,:*+-()<>=~";

pub(super) fn is_alphanumeric_or(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// The number that `text` stands for, if it is in [`Domain::Real`].
pub(crate) fn parse_real(text: &str) -> Option<f64> {
    // `abs` turns -0 into 0, which has the canonical text.
    text.parse().ok().filter(|number| (0.0..=MAX_REAL).contains(number)).map(f64::abs)
}

impl Domain {
    pub(super) fn parse(self, text: &str) -> Option<Value<'_>> {
        let accept_if = |is_valid: bool| is_valid.then_some(Value::Text(text));
        match self {
            Self::Boolean => text.parse().ok().map(Value::Boolean),
            Self::Integer(min, max) => {
                text.parse().ok().filter(|number| (min..=max).contains(number)).map(Value::Integer)
            }
            Self::RealOr(keyword) if text == keyword => Some(Value::Text(text)),
            Self::Real | Self::RealOr(_) => parse_real(text).map(Value::Real),
            Self::Choice | Self::Identifier => accept_if(
                text.starts_with(|c: char| c.is_ascii_alphabetic())
                    && is_alphanumeric_or(text, "_"),
            ),
            Self::Text => accept_if(is_alphanumeric_or(text, PUNCTUATION)),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean => f.write_str("true or false"),
            Self::Integer(min, max) => write!(f, "an integer from {min} to {max}"),
            Self::Real => write!(f, "a number from 0 to {MAX_REAL}"),
            Self::RealOr(keyword) => write!(f, "{}, or {keyword}", Self::Real),
            Self::Choice | Self::Identifier => f.write_str("an identifier"),
            Self::Text => write!(f, "letters, digits and the characters {PUNCTUATION}"),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}
