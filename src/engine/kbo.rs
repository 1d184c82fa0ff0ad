//! The Knuth-Bendix ordering in linear time (Löchner, "Things to Know when Implementing KBO").
//!
//! One pass over both terms keeps the difference of their weights, and of their numbers of
//! occurrences of each variable. A subterm that both sides share is skipped. Without bindings, the
//! weights and variable masks that terms cache mostly decide without a pass.

use std::cell::RefCell;
use std::cmp::Ordering;

use e_sys::{CompareResult, to_equal, to_greater, to_lesser, to_uncomparable};

use super::term::{Instance, SHARED_VARIABLE_BIT, Term};

/// For each variable, its occurrences on the left less those on the right.
struct Balances {
    of_variable: Vec<i32>,
    touched: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Weights<'a> {
    /// By symbol. Symbols that are newer than the ordering weigh 1.
    of_symbol: &'a [i64],
    of_variable: i64,
    /// Identifies these weights in the terms' caches.
    stamp: u32,
}

struct Comparison<'a, P> {
    weights: Weights<'a>,
    precedence: P,
    balances: &'a mut Balances,
    weight: i64,
    /// How many variables have a positive balance, and how many a negative one.
    surpluses: i32,
    deficits: i32,
}

impl Balances {
    const EMPTY: Self = Self { of_variable: Vec::new(), touched: Vec::new() };
}

impl Weights<'_> {
    /// The result, if it needs no pass over the terms.
    #[inline(always)]
    fn compare_quickly(&self, s: Instance, t: Instance) -> Option<CompareResult> {
        let (s, t) = (s.resolve(), t.resolve());
        // Comparing two atoms as equations compares each with `$true`.
        if self.outweighs_truth(s.0, t.0) {
            return Some(to_greater);
        }
        if self.outweighs_truth(t.0, s.0) {
            return Some(to_lesser);
        }
        let is_final = |it: Instance| it.1 == e_sys::DEREF_NEVER && it.0.has(e_sys::TPIsShared);
        if !is_final(s) || !is_final(t) {
            return None;
        }
        if s.lacks_variable_of(t) && t.lacks_variable_of(s) {
            return Some(to_uncomparable);
        }
        let (heavy, light, result) = match self.weigh(s.0).cmp(&self.weigh(t.0)) {
            Ordering::Greater => (s, t, to_greater),
            Ordering::Less => (t, s, to_lesser),
            Ordering::Equal => return None,
        };
        if heavy.lacks_variable_of(light) || heavy.0.variable_count() < light.0.variable_count() {
            return Some(to_uncomparable);
        }
        // The heavier term has each variable of the lighter one, which may have each just once.
        let distinct_count = (light.0.variable_mask() & !SHARED_VARIABLE_BIT).count_ones();
        (distinct_count == light.0.variable_count()).then_some(result)
    }

    /// The weight of a shared term, without its bindings.
    #[inline(always)]
    fn weigh(&self, term: Term) -> i64 {
        if term.is_variable() {
            return self.of_variable;
        }
        term.get_kbo_weight(self.stamp).unwrap_or_else(|| self.weigh_and_cache(term))
    }

    fn weigh_and_cache(&self, term: Term) -> i64 {
        let args = term.args().iter().map(|&arg| self.weigh(arg));
        let weight = self.weight_of(term.symbol()) + args.sum::<i64>();
        if let Ok(weight) = weight.try_into() {
            term.cache_kbo_weight(self.stamp, weight);
        }
        weight
    }

    fn weight_of(&self, symbol: i64) -> i64 {
        *self.of_symbol.get(symbol as usize).unwrap_or(&1)
    }

    /// Whether `t` is `$true`, the least symbol, and the top of `s` alone is no lighter.
    fn outweighs_truth(&self, s: Term, t: Term) -> bool {
        let truth = i64::from(e_sys::SIG_TRUE_CODE);
        t.symbol() == truth
            && s.symbol() > truth
            && self.weight_of(s.symbol()) >= self.weight_of(truth)
    }
}

impl<P: Fn(i64, i64) -> CompareResult> Comparison<'_, P> {
    fn run(mut self, s: Instance, t: Instance) -> CompareResult {
        let result = self.compare(s, t);
        for index in self.balances.touched.drain(..) {
            self.balances.of_variable[index] = 0;
        }
        result
    }

    #[inline(always)]
    fn count<const SIGN: i32>(&mut self, instance: Instance) {
        let Instance(term, deref) = instance.resolve();
        if term.is_variable() {
            self.count_variable::<SIGN>(term.symbol().unsigned_abs() as usize);
        } else if term.is_ground() {
            self.weight += i64::from(SIGN) * self.weights.weigh(term);
        } else {
            self.count_compound::<SIGN>(term, deref);
        }
    }

    #[inline(always)]
    fn count_variable<const SIGN: i32>(&mut self, index: usize) {
        let Balances { of_variable, touched } = self.balances;
        if index >= of_variable.len() {
            of_variable.resize(index + 1, 0);
        }
        let before = of_variable[index];
        of_variable[index] += SIGN;
        touched.push(index);
        let (opened, closed) = (i32::from(before == 0), i32::from(before == -SIGN));
        self.surpluses += if SIGN > 0 { opened } else { -closed };
        self.deficits += if SIGN > 0 { -closed } else { opened };
        self.weight += i64::from(SIGN) * self.weights.of_variable;
    }

    fn count_compound<const SIGN: i32>(&mut self, term: Term, deref: u32) {
        self.weight += i64::from(SIGN) * self.weights.weight_of(term.symbol());
        for &arg in term.args() {
            self.count::<SIGN>(Instance(arg, deref));
        }
    }

    fn compare(&mut self, s: Instance, t: Instance) -> CompareResult {
        let (s, t) = (s.resolve(), t.resolve());
        if s == t {
            return to_equal;
        }
        if s.0.symbol() != t.0.symbol() {
            self.count::<1>(s);
            self.count::<-1>(t);
            return match (s.0.is_variable(), t.0.is_variable()) {
                (true, true) => to_uncomparable,
                (true, false) => self.if_variables_allow(to_lesser),
                (false, true) => self.if_variables_allow(to_greater),
                _ => self.by_weight(|| (self.precedence)(s.0.symbol(), t.0.symbol())),
            };
        }
        let mut result = to_equal;
        for (&left, &right) in s.0.args().iter().zip(t.0.args()) {
            let (left, right) = (Instance(left, s.1), Instance(right, t.1));
            if result == to_equal {
                result = self.compare(left, right);
            } else if left != right {
                self.count::<1>(left);
                self.count::<-1>(right);
            }
        }
        if result == to_equal { result } else { self.by_weight(|| result) }
    }

    fn by_weight(&self, tie: impl FnOnce() -> CompareResult) -> CompareResult {
        self.if_variables_allow(match self.weight {
            1.. => to_greater,
            0 => tie(),
            _ => to_lesser,
        })
    }

    fn if_variables_allow(&self, result: CompareResult) -> CompareResult {
        let allowed = (result == to_greater && self.deficits == 0)
            || (result == to_lesser && self.surpluses == 0);
        if allowed { result } else { to_uncomparable }
    }
}

/// # Safety
/// `ocb` is a live ordering with weights.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineKBOCompare(
    ocb: e_sys::OCB_p,
    s: Term,
    t: Term,
    deref_s: usize,
    deref_t: usize,
) -> CompareResult {
    thread_local!(static BALANCES: RefCell<Balances> = const { RefCell::new(Balances::EMPTY) });
    // SAFETY: the ordering has a weight for each symbol up to `sig_size`.
    let weights = unsafe {
        let of_symbol = std::slice::from_raw_parts((*ocb).weights, (*ocb).sig_size as usize + 1);
        Weights { of_symbol, of_variable: (*ocb).var_weight, stamp: (*ocb).stamp }
    };
    let (s, t) = (Instance(s, deref_s as u32), Instance(t, deref_t as u32));
    if let Some(result) = weights.compare_quickly(s, t) {
        return result;
    }
    // SAFETY: both symbols are in the ordering's signature.
    let precedence = |f, g| unsafe { e_sys::OCBPrecedenceCompare(ocb, f, g) };
    BALANCES.with_borrow_mut(|balances| {
        let (weight, surpluses, deficits) = (0, 0, 0);
        Comparison { weights, precedence, balances, weight, surpluses, deficits }.run(s, t)
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_ordering;
    use super::*;

    const WEIGHTS: [i64; 6] = [0, 1, 1, 3, 1, 2];

    fn weight(term: Term) -> i64 {
        let own = WEIGHTS.get(term.symbol() as usize).unwrap_or(&1);
        own + term.args().iter().map(|&arg| weight(arg)).sum::<i64>()
    }

    fn occurrences(x: Term, term: Term) -> usize {
        usize::from(x == term) + term.args().iter().map(|&arg| occurrences(x, arg)).sum::<usize>()
    }

    fn greater(s: Term, t: Term, variables: &[Term]) -> bool {
        let tie = || match s.args().iter().zip(t.args()).find(|(s, t)| s != t) {
            Some((&left, &right)) if s.symbol() == t.symbol() => greater(left, right, variables),
            _ => s.symbol() > t.symbol(),
        };
        !s.is_variable()
            && variables.iter().all(|&x| occurrences(x, s) >= occurrences(x, t))
            && (weight(s) > weight(t) || (weight(s) == weight(t) && tie()))
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut balances = Balances::EMPTY;
        let weights = Weights { of_symbol: &WEIGHTS, of_variable: 1, stamp: 1 };
        check_ordering(greater, |s, t| {
            let comparison = Comparison {
                weights,
                precedence: |f, g| if f > g { to_greater } else { to_lesser },
                balances: &mut balances,
                weight: 0,
                surpluses: 0,
                deficits: 0,
            };
            weights.compare_quickly(s, t).unwrap_or_else(|| comparison.run(s, t))
        });
    }
}
