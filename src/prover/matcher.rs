//! Syntactic matching: only the variables of the pattern are bound.

use super::Term;

/// A substitution that grows and backtracks, and makes patterns equal to their targets.
///
/// The variables of a target count as constants, even those that the pattern has too. Abstractions
/// and applied variables match by their structure, so no match needs a beta reduction.
/// [`State::substitute`](super::State::substitute) applies the result.
#[derive(Default)]
pub struct Matcher<'e> {
    bindings: Vec<(Term<'e>, Term<'e>)>,
}

impl<'e> Matcher<'e> {
    /// The empty substitution.
    pub fn new() -> Self {
        Self::default()
    }

    /// A point to [backtrack](Self::backtrack) to.
    pub fn mark(&self) -> usize {
        self.bindings.len()
    }

    /// Undoes the bindings that were made after `mark`.
    pub fn backtrack(&mut self, mark: usize) {
        self.bindings.truncate(mark);
    }

    /// Binds variables of `pattern` so that it equals `target`, or else changes nothing and returns
    /// false.
    pub fn match_term(&mut self, pattern: Term<'e>, target: Term<'e>) -> bool {
        let mark = self.mark();
        let is_match = self.extend_bindings(pattern, target);
        if !is_match {
            self.backtrack(mark);
        }
        is_match
    }

    /// The subterm of a target that `variable` is bound to.
    pub fn get_binding(&self, variable: Term<'e>) -> Option<Term<'e>> {
        self.bindings.iter().find(|binding| binding.0 == variable).map(|binding| binding.1)
    }

    fn extend_bindings(&mut self, pattern: Term<'e>, target: Term<'e>) -> bool {
        if pattern.is_ground() {
            return pattern == target;
        }
        if !pattern.is_variable() {
            let mut pairs = pattern.args().zip(target.args());
            return pattern.has_top_of(target) && pairs.all(|(p, t)| self.extend_bindings(p, t));
        }
        if let Some(value) = self.get_binding(pattern) {
            return value == target;
        }
        let can_bind = pattern.has_sort_of(target) && target.is_closed();
        if can_bind {
            self.bindings.push((pattern, target));
        }
        can_bind
    }
}
