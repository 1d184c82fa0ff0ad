//! Applies the current bindings to a term, for the conclusion of an inference.
//!
//! E builds a cell for each subterm and throws it away if the bank has its like. Here a subterm
//! that does not change is its own instance, and only one that the bank lacks gets a cell.

use std::ptr::NonNull;

use super::term::{Term, is_higher_order};
use super::term_store::TermStore;

struct Instantiation {
    bank: e_sys::TB_p,
    /// A term to replace wherever it occurs, and its replacement.
    replace: Option<(Term, Term)>,
    /// A ground term up to this weight does not have the replaced one inside.
    inert_weight: i64,
    /// Whether E's own function would insert the subterms of a ground term.
    visits_ground: bool,
    /// The properties that an instance inherits.
    inherited: e_sys::TermProperties,
    /// E's count of insertions schedules SAT checks, so what is skipped here still counts.
    skipped: u64,
}

impl Instantiation {
    fn new(bank: e_sys::TB_p, replace: Option<(Term, Term)>) -> Self {
        let ground = replace.map(|(old, _)| old).filter(|old| old.is_ground());
        // An abstraction weighs no more than its body.
        let inert_weight =
            ground.map_or(i64::MAX, |old| old.weight() - i64::from(is_higher_order()));
        Self { bank, replace, inert_weight, visits_ground: true, inherited: 0, skipped: 0 }
    }

    #[inline(always)]
    fn run(mut self, term: Term) -> Term {
        let instance = self.instance(term);
        // SAFETY: the bank is live.
        unsafe { (*self.bank).insertions += self.skipped };
        instance
    }

    #[inline(always)]
    fn instance(&mut self, mut term: Term) -> Term {
        if let Some((old, new)) = self.replace
            && term == old
        {
            return new;
        }
        while term.is_variable() {
            match term.binding() {
                Some(value) => term = value,
                None => return self.variable(term),
            }
        }
        if term.has_flexible_top() {
            term = term.reduce_head();
            if term.is_variable() {
                return self.variable(term);
            }
        }
        if term.is_ground() && !self.visits_ground {
            return term;
        }
        if term.is_ground()
            && (term.args().is_empty() || term.weight() <= self.inert_weight)
            && !term.has(e_sys::TPIsBetaReducible)
        {
            self.skipped += u64::from(term.symbol_count());
            return term;
        }
        self.compound(term)
    }

    /// The bank's own copy of a variable, which may be from the bank of fresh ones.
    fn variable(&self, variable: Term) -> Term {
        // SAFETY: the bank is live, and its array of variables has `size` entries.
        unsafe {
            let variables = &*(*(*self.bank).vars).variables;
            let index = -variable.symbol();
            let known = (index < variables.size)
                .then(|| NonNull::new((*variables.array.offset(index as isize)).p_val.cast()));
            Term(known.flatten().unwrap_or_else(|| {
                let new = e_sys::VarBankVarAlloc((*self.bank).vars, -index, variable.sort());
                NonNull::new_unchecked(new)
            }))
        }
    }

    fn compound(&mut self, term: Term) -> Term {
        match *term.args() {
            [a] => {
                let args = [self.instance(a)];
                self.share(term, &args)
            }
            [a, b] => {
                let args = [self.instance(a), self.instance(b)];
                self.share(term, &args)
            }
            ref old => {
                let (mut few, mut many) = ([term; 8], Vec::new());
                let args = few.get_mut(..old.len()).unwrap_or_else(|| {
                    many.resize(old.len(), term);
                    &mut many
                });
                for (new, &old) in args.iter_mut().zip(old) {
                    *new = self.instance(old);
                }
                self.share(term, args)
            }
        }
    }

    /// The shared term with the symbol of `like`, and `args`.
    #[inline(always)]
    fn share(&mut self, like: Term, args: &[Term]) -> Term {
        let known = if args.iter().eq(like.args()) && like.has(e_sys::TPIsShared) {
            Some(like)
        } else {
            // SAFETY: the bank is live, and `EngineTermStoreAlloc` made its table.
            let store = unsafe { &*(*self.bank).term_store.table.cast::<TermStore>() };
            store.find_like(like, args)
        };
        self.skipped += u64::from(known.is_some());
        // SAFETY: `args` holds as many shared terms as `like` has arguments; E returns a term.
        let term = known.unwrap_or_else(|| unsafe {
            let args = args.as_ptr().cast_mut().cast();
            Term(NonNull::new_unchecked(e_sys::TBInsertWithArgs(self.bank, like.0.as_ptr(), args)))
        });
        if like.properties() & self.inherited != 0 {
            term.set_properties(term.properties() | self.inherited);
        }
        term
    }
}

/// `TBInsertRepl`, or `TBInsertOpt` if `old` is null, with `DEREF_ALWAYS`.
///
/// # Safety
/// `bank` is live and holds every shared term that is reachable from the others.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineInstantiate(
    bank: e_sys::TB_p,
    term: Term,
    old: Option<Term>,
    new: Option<Term>,
) -> Term {
    let mut instantiation = Instantiation::new(bank, old.zip(new));
    if old.is_none() {
        (instantiation.visits_ground, instantiation.inherited) = (false, e_sys::TPPredPos);
    }
    instantiation.run(term)
}

/// `TBInsertNoProps` with `DEREF_ALWAYS`.
///
/// # Safety
/// `bank` is live and holds every shared term that is reachable from `term`.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineInstantiateNoProps(bank: e_sys::TB_p, term: Term) -> Term {
    Instantiation::new(bank, None).run(term)
}
