//! Builds terms and clauses in E's term bank, with their proof steps.

use std::ptr::null_mut;

use super::{
    Clause, Conclusion, Draft, Literal, Matcher, Pinned, Rule, State, Symbol, Term, Unifier,
};

/// A term, and the number of the premise that it stands in.
type Placed<'u> = (Term<'u>, usize);

impl<'e> State<'e> {
    /// The term `symbol(args)`. In a higher-order problem there may be fewer arguments than the
    /// symbol takes. Arguments of the wrong sorts end the prover with E's type error.
    pub fn apply(self, symbol: Symbol<'_>, args: &[Term<'_>]) -> Term<'e> {
        let is_partial = self.is_higher_order() && args.len() < symbol.arity();
        assert!(is_partial || symbol.arity() == args.len(), "the arguments of {}", symbol.name());
        self.build_term(symbol.index() as _, null_mut(), args)
    }

    /// E infers the sort if it is null.
    fn build_term(self, code: e_sys::FunCode, sort: e_sys::Type_p, args: &[Term<'_>]) -> Term<'e> {
        // SAFETY: the cell has room for the arguments, which are shared; the bank takes it over.
        unsafe {
            let cell = e_sys::ShimTermTopAlloc(code, args.len() as _);
            (*cell).type_ = sort;
            let slots = (&raw mut (*cell).args).cast::<e_sys::Term_p>();
            args.iter().enumerate().for_each(|(index, arg)| slots.add(index).write(arg.raw));
            Term::new(e_sys::TBTermTopInsert(self.cell().terms, cell))
        }
    }

    /// The normal form of `head` applied to `args`.
    fn reduce(self, head: Term<'_>, args: &[Term<'_>]) -> Term<'e> {
        let mut args = Vec::from_iter(args.iter().map(|arg| arg.raw));
        let (bank, count) = (self.cell().terms, args.len() as _);
        // SAFETY: the terms are shared in this bank.
        unsafe { Term::new(e_sys::ShimApplyTerms(bank, head.raw, args.as_mut_ptr(), count)) }
    }

    /// The literal that asserts or denies an atom.
    pub fn literal(self, atom: Term<'e>, is_positive: bool) -> Draft<'e> {
        // SAFETY: the bank keeps its `$true`.
        let truth = unsafe { Term::new((*self.cell().terms).true_term) };
        Draft { is_positive, sides: [atom, truth] }
    }

    /// Applies a unifier to literals, each with the number of its premise. They make one clause.
    pub fn instantiate<'u>(
        self,
        unifier: &Unifier<'u>,
        literals: impl IntoIterator<Item = (Literal<'u>, usize)>,
    ) -> Vec<Draft<'e>> {
        let mut renaming = Vec::new();
        // SAFETY: E resets these counters itself before each of its own uses.
        unsafe { e_sys::VarBankResetVCounts(self.cell().freshvars) };
        let build_draft = |(literal, premise): (Literal<'u>, usize)| Draft {
            is_positive: literal.is_positive(),
            sides: literal.sides().map(|side| {
                self.normalize(self.build_instance(unifier, (side, premise), &mut renaming))
            }),
        };
        literals.into_iter().map(build_draft).collect()
    }

    /// Applies a matcher's bindings to `term`. Unbound variables stay, and none is renamed.
    pub fn substitute(self, matcher: &Matcher<'e>, term: Term<'e>) -> Term<'e> {
        self.normalize(self.build_substituted(matcher, term))
    }

    fn build_substituted(self, matcher: &Matcher<'e>, term: Term<'e>) -> Term<'e> {
        if term.is_ground() || term.is_variable() {
            return matcher.get_binding(term).unwrap_or(term);
        }
        self.replace_args(term, term.args().map(|arg| self.build_substituted(matcher, arg)))
    }

    /// Replaces each occurrence of `old` in `term` by `new`. Both must be closed, and of one sort.
    pub fn replace(self, term: Term<'e>, old: Term<'e>, new: Term<'e>) -> Term<'e> {
        assert!(old.has_sort_of(new), "`old` and `new` have different sorts");
        assert!(old.is_closed() && new.is_closed(), "`old` or `new` has a loose bound variable");
        self.normalize(self.build_replaced(term, old, new))
    }

    fn build_replaced(self, term: Term<'e>, old: Term<'e>, new: Term<'e>) -> Term<'e> {
        if term == old {
            return new;
        }
        let args = Vec::from_iter(term.args().map(|arg| self.build_replaced(arg, old, new)));
        if term.args().eq(args.iter().copied()) {
            return term;
        }
        self.replace_args(term, args.into_iter())
    }

    fn normalize(self, term: Term<'e>) -> Term<'e> {
        if self.is_higher_order() { self.reduce(term, &[]) } else { term }
    }

    /// The top of `term` over `args`, which have the sorts of its own arguments.
    fn replace_args(self, term: Term<'_>, args: impl Iterator<Item = Term<'e>>) -> Term<'e> {
        // SAFETY: no term is collected while a view of the state lives.
        let cell = unsafe { &*term.raw };
        match &args.collect::<Vec<_>>()[..] {
            [head, args @ ..] if term.is_application() => self.reduce(*head, args),
            args => self.build_term(cell.f_code, cell.type_, args),
        }
    }

    fn build_instance<'u>(
        self,
        unifier: &Unifier<'u>,
        term: Placed<'u>,
        renaming: &mut Vec<(Placed<'u>, Term<'e>)>,
    ) -> Term<'e> {
        let placed @ (term, premise) = unifier.resolve(term);
        // SAFETY: no term is collected while a view of the state lives.
        let cell = unsafe { &*term.raw };
        if term.is_ground() {
            // SAFETY: as above.
            return unsafe { Term::new(term.raw) };
        }
        if !term.is_variable() {
            let args =
                term.args().map(|arg| self.build_instance(unifier, (arg, premise), renaming));
            return self.replace_args(term, args);
        }
        if let Some(&(_, renamed)) = renaming.iter().find(|entry| entry.0 == placed) {
            return renamed;
        }
        // SAFETY: the fresh variables are paired with those of the state's bank.
        let fresh = unsafe {
            let fresh = e_sys::VarBankGetFreshVar(self.cell().freshvars, cell.type_);
            Term::new(e_sys::TBInsert(self.cell().terms, fresh, e_sys::DEREF_NEVER as _))
        };
        renaming.push((placed, fresh));
        fresh
    }

    pub(super) fn build_literals(self, literals: &[Draft<'_>]) -> e_sys::Eqn_p {
        let bank = self.cell().terms;
        // SAFETY: the terms are shared in this bank, and E checks their sorts.
        unsafe {
            let build_literal = |it: &Draft<'_>| {
                assert!(it.sides.iter().all(|side| side.is_closed()), "a bound variable is loose");
                e_sys::EqnAlloc(it.sides[0].raw, it.sides[1].raw, bank, it.is_positive)
            };
            link(literals.iter().map(build_literal))
        }
    }

    /// A new clause without a derivation, which the caller owns.
    pub(super) fn build_clause(self, literals: &[Draft<'_>]) -> e_sys::Clause_p {
        // SAFETY: the clause takes the new list over.
        unsafe {
            let clause = e_sys::ClauseAlloc(self.build_literals(literals));
            e_sys::ClauseSetTPTPType(clause, e_sys::CPTypeAxiom);
            clause
        }
    }

    /// A new clause that cites `parents`. Every added rule's proof step is recorded here.
    pub(super) fn build_inference(
        self,
        rule: &str,
        parents: &[Pinned],
        literals: &[Draft<'_>],
    ) -> e_sys::Clause_p {
        let (clause, mut code) = (self.build_clause(literals), Rule::added(rule).index() as u32);
        for parent in parents {
            // SAFETY: the clause is ours, and the parent lasts.
            unsafe {
                let (cited, child, parent) = (parent.0.cast(), &mut *clause, &*parent.0);
                child.proof_depth = child.proof_depth.max(parent.proof_depth + 1);
                child.proof_size = child.proof_size.max(1).saturating_add(parent.proof_size);
                inherit(child, parent);
                e_sys::ClausePushDerivation(clause, code | e_sys::Arg1Cnf, cited, null_mut());
            }
            code = e_sys::DOAddCnfArg;
        }
        clause
    }

    /// The same for a rule's conclusion from `main`, from `given`, and from its listed premises.
    pub(super) fn build_conclusion(
        self,
        main: Clause<'_>,
        conclusion: &Conclusion<'_>,
        given: Option<Clause<'_>>,
    ) -> e_sys::Clause_p {
        let implied = Vec::from_iter([main].into_iter().chain(given).map(|it| Pinned(it.raw)));
        let pin = |it: &Clause<'_>| match Pinned(it.raw) {
            pinned if implied.contains(&pinned) => pinned,
            _ => self.pin(*it),
        };
        let listed = Vec::from_iter(conclusion.premises.iter().map(pin));
        let unlisted = implied.iter().filter(|it| !listed.contains(it));
        let parents = Vec::from_iter(unlisted.chain(&listed).copied());
        self.build_inference(conclusion.rule, &parents, &conclusion.literals)
    }
}

/// Passes on what priority functions look for: descent from the conjecture or the set of support.
pub(super) fn inherit(child: &mut e_sys::ClauseCell, parent: &e_sys::ClauseCell) {
    child.properties |= parent.properties & e_sys::CPIsSOS;
    if super::clause::is_conjecture(parent.properties) {
        child.properties = child.properties & !e_sys::CPTypeMask | e_sys::CPTypeNegConjecture;
    }
}

/// Chains literals into a list.
///
/// # Safety
/// They are live and distinct, and any list that they were in is given up.
pub(super) unsafe fn link(literals: impl DoubleEndedIterator<Item = e_sys::Eqn_p>) -> e_sys::Eqn_p {
    literals.rfold(null_mut(), |next, literal| {
        // SAFETY: by this function's contract.
        unsafe { (*literal).next = next };
        literal
    })
}
