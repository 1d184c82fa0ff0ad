//! Views of terms and symbols.

use std::marker::PhantomData;
use std::slice;

use super::boundary::printed;

/// A term in E's term bank. Terms are shared, so two are equal exactly if they are one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term<'e> {
    pub(super) raw: e_sys::Term_p,
    hook: PhantomData<&'e e_sys::TermCell>,
}

impl<'e> Term<'e> {
    /// # Safety
    /// `raw` is a shared term, which lives for `'e`.
    pub(super) unsafe fn new(raw: e_sys::Term_p) -> Self {
        Self { raw, hook: PhantomData }
    }

    fn cell(&self) -> &e_sys::TermCell {
        // SAFETY: by the contract of `new`.
        unsafe { &*self.raw }
    }

    /// Whether this is a free variable.
    pub fn is_variable(self) -> bool {
        self.cell().f_code < 0
    }

    /// Whether this is a variable that an abstraction binds, as a De Bruijn index.
    pub fn is_bound_variable(self) -> bool {
        self.cell().properties & e_sys::TPIsDBVar != 0
    }

    /// Whether this is a lambda abstraction. Its arguments are the variable and the body.
    pub fn is_abstraction(self) -> bool {
        self.is_built_in(e_sys::SIG_NAMED_LAMBDA_CODE)
            || self.is_built_in(e_sys::SIG_DB_LAMBDA_CODE)
    }

    /// Whether this applies its first argument, a variable or an abstraction, to the others.
    pub fn is_application(self) -> bool {
        self.is_built_in(e_sys::SIG_PHONY_APP_CODE)
    }

    /// Whether every bound variable in it is below its abstraction.
    pub fn is_closed(self) -> bool {
        // SAFETY: a query, on a live term.
        self.cell().properties & e_sys::TPHasDBSubterm == 0
            || unsafe { e_sys::TermIsDBClosed(self.raw) }
    }

    fn is_built_in(self, code: u32) -> bool {
        self.cell().f_code == i64::from(code)
    }

    /// A number that no other term has or will have, so it is safe as the key of a cache. A term
    /// that is collected as garbage and built again gets a new one. Variables have negative ones,
    /// and the others count up from 1.
    pub fn id(self) -> i64 {
        let cell = self.cell();
        if self.is_bound_variable() {
            // SAFETY: a shared term has a type, which the signature keeps.
            return i64::MIN + (unsafe { (*cell.type_).type_uid } << 32) + cell.f_code;
        }
        if self.is_variable() { cell.f_code } else { cell.entry_no }
    }

    /// For a variable, a small number that no other variable of its clause has.
    pub fn variable_index(self) -> Option<usize> {
        // The odd codes are for the copy that E makes of the given clause.
        self.is_variable().then(|| (-self.cell().f_code - 1) as usize / 2)
    }

    /// Whether two terms have the same sort.
    pub fn has_sort_of(self, other: Term<'_>) -> bool {
        self.cell().type_ == other.cell().type_
    }

    /// Whether two terms differ at most in their arguments.
    pub(super) fn has_top_of(self, other: Term<'_>) -> bool {
        let get_top = |term: Term<'_>| {
            let cell = term.cell();
            (cell.f_code, cell.arity, cell.type_, term.is_bound_variable())
        };
        get_top(self) == get_top(other)
    }

    /// Whether its sort is `$i` or one of the user's, and so not truth values or numbers.
    pub fn is_individual(self) -> bool {
        // SAFETY: a shared term has a type, which the signature keeps.
        let sort = unsafe { (*self.cell().type_).f_code };
        sort == i64::from(e_sys::STIndividuals) || sort > i64::from(e_sys::STPredefined)
    }

    /// Calls `visit` on each occurrence of a subterm, this term first.
    pub fn walk(self, visit: &mut impl FnMut(Term<'e>)) {
        visit(self);
        self.args().for_each(|arg| arg.walk(visit));
    }

    /// Whether it has no variables.
    pub fn is_ground(self) -> bool {
        self.cell().v_count == 0
    }

    /// The arguments, from the left.
    pub fn args(self) -> impl ExactSizeIterator<Item = Term<'e>> + DoubleEndedIterator + Clone {
        // SAFETY: the cell ends in `arity` pointers to shared terms, which live as long as it.
        let args = unsafe {
            let first = (&raw const (*self.raw).args).cast::<e_sys::Term_p>();
            slice::from_raw_parts(first, self.cell().arity as usize)
        };
        args.iter().map(|&raw| Self { raw, hook: PhantomData })
    }

    /// E's standard weight: 2 for each symbol and 1 for each variable.
    pub fn weight(self) -> u64 {
        self.cell().weight as u64
    }

    /// Occurrences of variables.
    pub fn variable_count(self) -> u64 {
        self.cell().v_count.into()
    }

    /// Occurrences of symbols.
    pub fn symbol_count(self) -> u64 {
        self.cell().f_count.into()
    }

    /// The length of the longest branch; 1 for a constant or a variable.
    pub fn depth(self) -> u64 {
        // No term is deeper than it is large, so most arguments need no visit.
        let size = |term: Self| term.symbol_count() + term.variable_count();
        let deeper = |most, arg: Self| if size(arg) > most { arg.depth().max(most) } else { most };
        1 + self.args().fold(0, deeper)
    }
}

/// The symbols of a problem.
#[derive(Clone, Copy)]
pub struct Signature<'e> {
    pub(super) raw: e_sys::Sig_p,
    hook: PhantomData<&'e e_sys::SigCell>,
}

impl<'e> Signature<'e> {
    /// # Safety
    /// `raw` is a signature, which lives for `'e`.
    pub(super) unsafe fn new(raw: e_sys::Sig_p) -> Self {
        Self { raw, hook: PhantomData }
    }

    fn cell(&self) -> &e_sys::SigCell {
        // SAFETY: by the contract of `new`.
        unsafe { &*self.raw }
    }

    /// The symbols of the input and those introduced since, without E's built-in ones.
    pub fn symbols(self) -> impl Iterator<Item = Symbol<'e>> {
        let codes = self.cell().internal_symbols + 1..=self.cell().f_count;
        codes.map(move |code| self.symbol(code))
    }

    pub(super) fn symbol(self, code: e_sys::FunCode) -> Symbol<'e> {
        Symbol { signature: self, code }
    }

    /// One more than the greatest [`Symbol::index`] so far. Splitting adds symbols in the search.
    pub fn index_bound(self) -> usize {
        self.cell().f_count as usize + 1
    }

    /// The symbol at the top of `term`, unless that is a variable.
    pub fn head(self, term: Term<'e>) -> Option<Symbol<'e>> {
        let code = term.cell().f_code;
        (code > 0 && !term.is_bound_variable()).then_some(Symbol { signature: self, code })
    }

    /// The sort of `term` in TPTP's syntax, such as `$i`, `list` or `$i > $o`.
    pub fn sort_name(self, term: Term<'_>) -> String {
        self.format_type(term.cell().type_)
    }

    fn format_type(self, raw: e_sys::Type_p) -> String {
        // SAFETY: callers pass a type of this signature, and the stream is open.
        printed(|out| unsafe { e_sys::TypePrintTSTP(out, self.cell().type_bank, raw) })
    }

    /// Whether the input declares types.
    pub fn is_typed(self) -> bool {
        self.cell().typed_symbols
    }
}

/// A function or predicate symbol.
#[derive(Clone, Copy)]
pub struct Symbol<'e> {
    signature: Signature<'e>,
    code: e_sys::FunCode,
}

impl Symbol<'_> {
    fn cell(&self) -> &e_sys::FuncCell {
        // SAFETY: `code` comes from this signature, which has an entry for each of its codes.
        unsafe { &*self.signature.cell().f_info.add(self.index()) }
    }

    /// A small number that no other symbol has.
    pub fn index(self) -> usize {
        self.code as usize
    }

    /// Its name.
    pub fn name(self) -> String {
        // SAFETY: each symbol has a C string for a name.
        unsafe { std::ffi::CStr::from_ptr(self.cell().name) }.to_string_lossy().into_owned()
    }

    /// Its type in TPTP's syntax. An overloaded built-in symbol has none.
    pub fn type_name(self) -> Option<String> {
        let raw = self.cell().type_;
        (!raw.is_null()).then(|| self.signature.format_type(raw))
    }

    /// Whether it is one of E's own, such as `$true`.
    pub fn is_built_in(self) -> bool {
        self.code <= self.signature.cell().internal_symbols
    }

    /// The number of arguments.
    pub fn arity(self) -> usize {
        self.cell().arity.max(0) as usize
    }

    /// Whether its result is a truth value.
    pub fn is_predicate(self) -> bool {
        // SAFETY: a query, on one of the signature's codes.
        unsafe { e_sys::SigIsPredicate(self.signature.raw, self.code) }
    }

    /// Whether it is a number or a distinct object.
    pub fn is_distinct(self) -> bool {
        self.cell().properties & e_sys::FPDistinctProp != 0
    }

    /// Whether Skolemisation introduced it.
    pub fn is_skolem(self) -> bool {
        self.cell().properties & e_sys::FPSkolemSymbol != 0
    }

    /// Whether it was introduced to name a formula or a part of a clause.
    pub fn is_definition(self) -> bool {
        self.cell().properties & (e_sys::FPDefPred | e_sys::FPClSplitDef) != 0
    }

    /// Whether E has seen that it is commutative.
    pub fn is_commutative(self) -> bool {
        self.cell().properties & e_sys::FPCommutative != 0
    }

    /// Whether E has seen that it is associative.
    pub fn is_associative(self) -> bool {
        self.cell().properties & e_sys::FPAssociative != 0
    }
}
