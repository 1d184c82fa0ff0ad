//! Binds the unbound variables of an inference's premises to fresh ones, in order of occurrence.
//!
//! A term records which variables it has, so the traversal skips a subterm whose variables have
//! all been visited. After the first literals of a clause, that is most of them.

use std::ptr::NonNull;

use super::term::{SHARED_VARIABLE_BIT, Term, is_higher_order, iterate_cells};

struct Renaming<F> {
    /// Binds a variable to a fresh one.
    bind_fresh: F,
    /// The bits that may enter `visited_mask`.
    trusted_mask: u64,
    /// The variables with nothing left to rename, in themselves or in their bindings.
    visited_mask: u64,
}

impl<F: FnMut(Term)> Renaming<F> {
    #[inline(always)]
    fn visit(&mut self, term: Term) {
        if term.variable_mask() & !self.visited_mask != 0 {
            self.descend(term);
        }
    }

    fn descend(&mut self, mut term: Term) {
        if term.has_flexible_top() {
            term = term.reduce_head();
        }
        if !term.is_variable() {
            return term.args().iter().for_each(|&arg| self.visit(arg));
        }
        match term.binding() {
            Some(value) => self.visit(value),
            // A fresh variable has the code, and so the bit, of another variable.
            None if term.has(e_sys::TPSpecialFlag) => return,
            None => (self.bind_fresh)(term),
        }
        self.visited_mask |= term.variable_mask() & self.trusted_mask;
    }
}

/// `NormSubstEqnListExcept`.
///
/// # Safety
/// `literals` is a live list, `subst` a live substitution and `fresh_variables` a live bank.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineRenameVariables(
    literals: e_sys::Eqn_p,
    skipped: e_sys::Eqn_p,
    subst: e_sys::Subst_p,
    fresh_variables: e_sys::VarBank_p,
) {
    // SAFETY: by the caller's contract; E returns a live variable.
    let bind_fresh = |variable: Term| unsafe {
        let fresh = e_sys::VarBankGetFreshVar(fresh_variables, variable.sort());
        let fresh = Term(NonNull::new_unchecked(fresh));
        fresh.set_properties(fresh.properties() | e_sys::TPSpecialFlag);
        variable.bind(Some(fresh));
        super::push(subst, variable.0.as_ptr());
    };
    // Visiting an applied variable makes a term, and the ages of terms order the inferences.
    let trusted_mask = if is_higher_order() { 0 } else { !SHARED_VARIABLE_BIT };
    let mut renaming = Renaming { bind_fresh, trusted_mask, visited_mask: 0 };
    // SAFETY: the list is live.
    for (cell, literal) in unsafe { iterate_cells(literals) } {
        if cell.as_ptr() != skipped {
            renaming.visit(literal.left);
            renaming.visit(literal.right);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Bank;
    use super::*;

    fn collect_unbound(term: Term, found: &mut Vec<Term>) {
        match term.binding() {
            Some(value) => collect_unbound(value, found),
            None if term.is_variable() && !found.contains(&term) => found.push(term),
            None => term.args().iter().for_each(|&arg| collect_unbound(arg, found)),
        }
    }

    #[test]
    fn renames_each_unbound_variable_once_in_order_of_occurrence() {
        let mut bank = Bank::new(3);
        let [x, y, z] = bank.variables();
        // These two share a bit.
        let [u, v] = [-70, -80].map(|code| bank.share(code, &[]));
        let fresh = bank.cell(y.symbol(), &[]);
        fresh.set_properties(fresh.properties() | e_sys::TPSpecialFlag);
        for _ in 0..1000 {
            let value = [bank.rng.choice([y, z, u, v]).unwrap(), bank.rng.choice([y, v]).unwrap()];
            x.bind(Some(bank.share(Bank::BINARY, &value)));
            let terms = [bank.term(2), u, bank.term(3), v];
            let (mut expected, mut renamed) = (Vec::new(), Vec::new());
            terms.iter().for_each(|&term| collect_unbound(term, &mut expected));

            let bind_fresh = |variable: Term| {
                variable.bind(Some(fresh));
                renamed.push(variable);
            };
            let trusted_mask = !SHARED_VARIABLE_BIT;
            let mut renaming = Renaming { bind_fresh, trusted_mask, visited_mask: 0 };
            terms.iter().for_each(|&term| renaming.visit(term));
            assert_eq!(renamed, expected);
            renamed.iter().for_each(|variable| variable.bind(None));
        }
    }
}
