//! E's terms and literals, as the inner loop reads them.

use std::ptr::{NonNull, null_mut};

use e_sys::{ClauseCell, EqnCell, EqnProperties, TermCell, TermProperties};

/// A live term cell. Equality is identity, which for shared terms is structural equality.
///
/// Terms come only from E, which collects none that a clause, an index or a running call holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Term(pub(super) NonNull<TermCell>);

/// In a mask of variables, the bit of all those whose codes are too large for one of their own.
pub const SHARED_VARIABLE_BIT: u64 = 1 << 63;

pub fn is_higher_order() -> bool {
    // SAFETY: only the parser writes this global.
    unsafe { e_sys::problemType == e_sys::PROBLEM_HO }
}

macro_rules! fields {
    ($($name:ident: $type:ty = $field:ident;)*) => {$(
        pub fn $name(self) -> $type {
            // SAFETY: the cell is live.
            unsafe { (*self.0.as_ptr()).$field }
        }
    )*};
}

impl Term {
    // Weight, size and number have a value only in shared terms.
    fields! {
        symbol: i64 = f_code;
        sort: e_sys::Type_p = type_;
        weight: i64 = weight;
        symbol_count: u32 = f_count;
        number: i64 = entry_no;
        variable_mask: u64 = var_mask;
        variable_count: u32 = v_count;
        properties: TermProperties = properties;
    }

    pub fn is_variable(self) -> bool {
        self.symbol() < 0
    }

    /// Whether the term is an abstraction, or has a variable or an abstraction as its head.
    pub fn has_flexible_top(self) -> bool {
        const APPLICATION: i64 = e_sys::SIG_PHONY_APP_CODE as i64;
        const ABSTRACTION: i64 = e_sys::SIG_DB_LAMBDA_CODE as i64;
        (APPLICATION..=ABSTRACTION).contains(&self.symbol())
    }

    /// Follows bindings, and reduces until the head is no abstraction.
    #[cold]
    pub fn reduce_head(self) -> Self {
        // SAFETY: the cell is live and in a bank; E returns a term.
        Self(unsafe { NonNull::new_unchecked(e_sys::WHNF_deref_slow(self.0.as_ptr())) })
    }

    /// The weight that was cached under `stamp`.
    pub fn get_kbo_weight(self, stamp: u32) -> Option<i64> {
        // SAFETY: the cell is live, and has a weight if it has a stamp.
        unsafe {
            let cell = self.0.as_ptr();
            ((*cell).kbo_stamp == stamp).then(|| (*cell).kbo_weight.into())
        }
    }

    pub fn cache_kbo_weight(self, stamp: u32, weight: u32) {
        let cell = self.0.as_ptr();
        // SAFETY: the cell is live, and no reference covers these fields.
        unsafe { ((*cell).kbo_stamp, (*cell).kbo_weight) = (stamp, weight) }
    }

    pub fn has(self, properties: TermProperties) -> bool {
        self.properties() & properties == properties
    }

    /// Whether the term is known to be ground; an unshared one never is.
    pub fn is_ground(self) -> bool {
        self.has(e_sys::TPIsGround | e_sys::TPIsShared)
    }

    pub fn set_properties(self, properties: TermProperties) {
        // SAFETY: the cell is live, and no reference covers this field.
        unsafe { (*self.0.as_ptr()).properties = properties }
    }

    pub fn args(&self) -> &[Term] {
        let cell = self.0.as_ptr();
        // SAFETY: the cell is followed by `arity` live terms, which do not change.
        unsafe {
            std::slice::from_raw_parts((&raw const (*cell).args).cast(), (*cell).arity as usize)
        }
    }

    pub fn binding(self) -> Option<Term> {
        // SAFETY: the cell is live.
        NonNull::new(unsafe { (*self.0.as_ptr()).binding }).map(Term)
    }

    pub fn bind(self, value: Option<Term>) {
        // SAFETY: the cell is live, and no reference covers this field.
        unsafe { (*self.0.as_ptr()).binding = value.map_or(null_mut(), |term| term.0.as_ptr()) }
    }
}

/// A term, and whether to follow bindings in it: `DEREF_NEVER`, `DEREF_ONCE` or `DEREF_ALWAYS`.
#[derive(Clone, Copy, PartialEq)]
pub struct Instance(pub Term, pub u32);

impl Instance {
    /// Whether the masks show, without a traversal, that `other` has a variable that this instance
    /// lacks. Then this one is not greater in any simplification ordering.
    #[inline(always)]
    pub fn lacks_variable_of(self, other: Self) -> bool {
        self.1 | other.1 == e_sys::DEREF_NEVER
            && other.0.variable_mask() & !self.0.variable_mask() != 0
            && other.0.has(e_sys::TPIsShared)
    }

    #[inline(always)]
    pub fn resolve(self) -> Self {
        let Self(mut term, mut deref) = self;
        while let Some(value) = term.binding()
            && deref != e_sys::DEREF_NEVER
        {
            term = value;
            deref &= e_sys::DEREF_ALWAYS;
        }
        Self(term, deref)
    }
}

/// The variables that are bound, in the order of their binding.
#[derive(Default)]
pub struct Trail(pub Vec<Term>);

impl Trail {
    /// Makes `variable` stand for `term`, unless it stands for another or has another sort.
    pub fn bind(&mut self, variable: Term, term: Term) -> bool {
        if let Some(value) = variable.binding() {
            return value == term;
        }
        let fits = variable.sort() == term.sort();
        if fits {
            variable.bind(Some(term));
            self.0.push(variable);
        }
        fits
    }

    /// Unbinds all but the first `length` variables.
    pub fn undo(&mut self, length: usize) {
        while self.0.len() > length
            && let Some(variable) = self.0.pop()
        {
            variable.bind(None);
        }
    }
}

/// An equation or disequation. An atom is its left side, with `$true` on the right.
#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub left: Term,
    pub right: Term,
    pub properties: EqnProperties,
}

impl Literal {
    pub fn has(self, property: EqnProperties) -> bool {
        self.properties & property != 0
    }

    /// The sign and whether it is an equation, which subsumption preserves.
    pub fn kind(self) -> EqnProperties {
        self.properties & (e_sys::EPIsPositive | e_sys::EPIsEquLiteral)
    }
}

/// A live clause, which outlasts its place in any index.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Clause(pub(super) NonNull<ClauseCell>);

impl Clause {
    pub fn literals(self) -> impl Iterator<Item = Literal> + Clone {
        // SAFETY: the clause is live, so its list of literals is.
        unsafe { iterate_cells(self.0.as_ref().literals) }.map(|(_, literal)| literal)
    }
}

/// # Safety
/// `first` starts a list that is live for as long as the iterator is.
pub unsafe fn iterate_cells(
    first: *mut EqnCell,
) -> impl Iterator<Item = (NonNull<EqnCell>, Literal)> + Clone {
    // SAFETY: each cell of the list is live, and has two sides.
    unsafe {
        let cells =
            std::iter::successors(NonNull::new(first), |cell| NonNull::new(cell.as_ref().next));
        cells.map(|cell| {
            let EqnCell { lterm, rterm, properties, .. } = *cell.as_ref();
            let [left, right] = [lterm, rterm].map(|side| Term(NonNull::new_unchecked(side)));
            (cell, Literal { left, right, properties })
        })
    }
}
