//! The lexicographic path ordering in polynomial time (Löchner, "Things to Know when Implementing
//! LPO", version 4). Shared ground terms are told apart by their addresses.

use e_sys::{CompareResult, to_equal, to_greater, to_lesser, to_uncomparable};

use super::term::{Instance, SHARED_VARIABLE_BIT, Term};

/// An argument of `parent`, resolved.
#[inline(always)]
fn below(parent: Instance, arg: Term) -> Instance {
    Instance(arg, parent.1).resolve()
}

#[inline(always)]
fn equal(s: Instance, t: Instance) -> bool {
    let is_final = |Instance(term, deref)| deref == e_sys::DEREF_NEVER || term.is_ground();
    s == t
        || (s.0.symbol() == t.0.symbol()
            && if is_final(s) && is_final(t) { s.0 == t.0 } else { equal_args(s, t) })
}

fn equal_args(s: Instance, t: Instance) -> bool {
    first_difference(s, t).is_none()
}

#[inline(always)]
fn first_difference(s: Instance, t: Instance) -> Option<usize> {
    for (index, (&left, &right)) in s.0.args().iter().zip(t.0.args()).enumerate() {
        if !equal(below(s, left), below(t, right)) {
            return Some(index);
        }
    }
    None
}

fn occurs(variable: Term, s: Instance) -> bool {
    let bit = variable.variable_mask();
    if s.1 == e_sys::DEREF_NEVER && s.0.has(e_sys::TPIsShared) && bit != SHARED_VARIABLE_BIT {
        return s.0.variable_mask() & bit != 0;
    }
    !s.0.is_ground()
        && s.0.args().iter().any(|&arg| {
            let arg = below(s, arg);
            if arg.0.is_variable() { arg.0 == variable } else { occurs(variable, arg) }
        })
}

/// Its methods take resolved instances.
struct Lpo<P> {
    precedence: P,
    /// Below this depth nothing is greater, which keeps the stack in bounds.
    depth_limit: i64,
}

impl<P: Fn(i64, i64) -> CompareResult> Lpo<P> {
    fn compare(&self, s: Instance, t: Instance) -> CompareResult {
        match () {
            _ if equal(s, t) => to_equal,
            _ if self.greater(s, t, 0) => to_greater,
            _ if self.greater(t, s, 0) => to_lesser,
            _ => to_uncomparable,
        }
    }

    #[inline(always)]
    fn greater(&self, s: Instance, t: Instance, depth: i64) -> bool {
        if s.0.is_variable() || s.lacks_variable_of(t) || depth > self.depth_limit {
            false
        } else if t.0.is_variable() {
            occurs(t.0, s)
        } else {
            self.greater_compound(s, t, depth + 1)
        }
    }

    fn greater_compound(&self, s: Instance, t: Instance, depth: i64) -> bool {
        let (left, right) = (s.0.args(), t.0.args());
        let (wins, rest) = if s.0.symbol() == t.0.symbol() {
            let Some(at) = first_difference(s, t) else { return false };
            (self.greater(below(s, left[at]), below(t, right[at]), depth), at + 1)
        } else {
            ((self.precedence)(s.0.symbol(), t.0.symbol()) == to_greater, 0)
        };
        if wins {
            return right[rest..].iter().all(|&arg| self.greater(s, below(t, arg), depth));
        }
        left[rest..].iter().any(|&arg| {
            let arg = below(s, arg);
            equal(arg, t) || self.greater(arg, t, depth)
        })
    }
}

/// # Safety
/// `ocb` is a live ordering, for as long as the result is.
unsafe fn lpo(ocb: e_sys::OCB_p) -> Lpo<impl Fn(i64, i64) -> CompareResult> {
    // SAFETY: the symbols are in the ordering's signature, and only options set the limit.
    unsafe {
        let precedence = move |f, g| e_sys::OCBPrecedenceCompare(ocb, f, g);
        Lpo { precedence, depth_limit: e_sys::LPORecursionDepthLimit }
    }
}

/// # Safety
/// `ocb` is a live ordering.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineLPOCompare(
    ocb: e_sys::OCB_p,
    s: Term,
    t: Term,
    deref_s: usize,
    deref_t: usize,
) -> CompareResult {
    let (s, t) = (Instance(s, deref_s as u32), Instance(t, deref_t as u32));
    // SAFETY: by the caller's contract.
    unsafe { lpo(ocb) }.compare(s.resolve(), t.resolve())
}

/// # Safety
/// `ocb` is a live ordering.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineLPOGreater(
    ocb: e_sys::OCB_p,
    s: Term,
    t: Term,
    deref_s: usize,
    deref_t: usize,
) -> bool {
    let (s, t) = (Instance(s, deref_s as u32), Instance(t, deref_t as u32));
    // SAFETY: by the caller's contract.
    unsafe { lpo(ocb) }.greater(s.resolve(), t.resolve(), 0)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_ordering;
    use super::*;

    fn greater(s: Term, t: Term) -> bool {
        let first_difference = s.args().iter().zip(t.args()).find(|(s, t)| s != t);
        let leads = s.symbol() > t.symbol()
            || (s.symbol() == t.symbol() && first_difference.is_some_and(|(&s, &t)| greater(s, t)));
        s.args().iter().any(|&arg| arg == t || greater(arg, t))
            || (!t.is_variable() && leads && t.args().iter().all(|&arg| greater(s, arg)))
    }

    #[test]
    fn agrees_with_the_definition() {
        let precedence = |f, g| if f > g { to_greater } else { to_lesser };
        let lpo = Lpo { precedence, depth_limit: 1000 };
        check_ordering(|s, t, _| greater(s, t), |s, t| lpo.compare(s.resolve(), t.resolve()));
    }
}
