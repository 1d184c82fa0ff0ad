//! Changing a search: making, taking and discarding clauses.

use std::ffi::CString;
use std::ptr::null_mut;

use super::builder::{inherit, link};
use super::{Clause, ClauseSet, Literal, State, Symbol, Term, Unifier};

/// Whether running out of clauses still shows that the problem has a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    /// It does: the clause is redundant, given what else the search has or is about to get.
    Kept,
    /// It does not, so the status will be GaveUp and never Satisfiable.
    Lost,
}

/// A clause that E keeps unchanged to the end, so that a hook may hold on to it and cite it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pinned(pub(super) e_sys::Clause_p);

impl<'e> State<'e> {
    /// The view of a pinned clause.
    pub fn view(self, clause: Pinned) -> Clause<'e> {
        // SAFETY: processed and archived clauses are never freed.
        unsafe { Clause::new(clause.0) }
    }

    /// Pins an axiom or a processed clause. Others may yet be changed or freed.
    pub fn pin(self, clause: Clause<'_>) -> Pinned {
        let lasts = self.is_processed(clause) || self.axioms().contains(clause);
        assert!(lasts, "only an axiom or a processed clause can be pinned");
        Pinned(clause.raw)
    }
}

/// A literal of a clause that is yet to be made.
#[derive(Clone, Copy)]
pub struct Draft<'e> {
    /// Whether it is not negated.
    pub is_positive: bool,
    /// Two terms of one sort, or an atom and `$true`.
    pub sides: [Term<'e>; 2],
}

impl<'e> From<Literal<'e>> for Draft<'e> {
    fn from(literal: Literal<'e>) -> Self {
        Self { is_positive: literal.is_positive(), sides: literal.sides() }
    }
}

/// An atom that is defined to be true when a part of a clause is false.
#[derive(Clone, Copy)]
pub struct Name<'e> {
    /// The atom.
    pub atom: Term<'e>,
    /// The clause `atom | part`, unless a variant of the part had this name already.
    pub clause: Option<Pinned>,
}

/// The hook that an editor is for, with the clause that is on offer.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Preprocessing,
    Given(e_sys::Clause_p),
    Inference,
    Simplified(e_sys::Clause_p),
}

/// Changes the search. What it adds appears in proofs; that an inference is sound is up to you.
///
/// Added clauses reach E when the hook returns, and discarded ones go when all hooks have, so no
/// view ever dangles. A broken precondition is a panic.
///
/// Only what is [`Pinned`] may be kept for later:
///
/// ```compile_fail
/// use eprover_ml::prover::{Clause, Editor, Hooks, Term};
///
/// struct Hoard(Vec<Term<'static>>);
///
/// impl Hooks for Hoard {
///     fn infer(&mut self, editor: &mut Editor<'_>, _: Clause<'_>) {
///         self.0.extend(editor.new_clauses().flat_map(Clause::terms));
///     }
/// }
/// ```
pub struct Editor<'e> {
    state: State<'e>,
    phase: Phase,
    taken: bool,
    made: Vec<e_sys::Clause_p>,
    discarded: Vec<e_sys::Clause_p>,
}

impl<'e> Editor<'e> {
    pub(super) fn new(state: State<'e>, phase: Phase, made: Vec<e_sys::Clause_p>) -> Self {
        Self { state, phase, taken: false, made, discarded: Vec::new() }
    }

    pub(super) fn has_taken(&self) -> bool {
        self.taken
    }

    /// Passes the clauses that have been made to E, if it can take them now.
    pub(super) fn hand_over(&mut self) {
        // E would mistake them for processed clauses that the given one has simplified.
        if self.made.is_empty() || matches!(self.phase, Phase::Given(_)) && !self.taken {
            return;
        }
        let set = self.new_set().raw;
        // SAFETY: these clauses are in no set yet.
        self.made.drain(..).for_each(|clause| unsafe { e_sys::ClauseSetInsert(set, clause) });
    }

    /// Carries out what was put off, and returns the clauses that must wait for the next editor.
    ///
    /// # Safety
    /// No view of a discarded clause is used again.
    pub(super) unsafe fn finish(mut self) -> Vec<e_sys::Clause_p> {
        self.hand_over();
        let mut discarded = std::mem::take(&mut self.discarded);
        // SAFETY: none of them has been freed yet.
        discarded.sort_by_cached_key(|&clause| unsafe { Clause::new(clause) }.id());
        discarded.dedup();
        for clause in discarded {
            // SAFETY: each is listed once, and is in a set. Nothing cites a new or unprocessed
            // clause, but an axiom may be pinned.
            unsafe {
                e_sys::ClauseSetExtractEntry(clause);
                if matches!(self.phase, Phase::Preprocessing) {
                    self.archive(clause);
                } else {
                    e_sys::ClauseFree(clause);
                }
            }
        }
        self.made
    }

    /// The search.
    pub fn state(&self) -> State<'e> {
        self.state
    }

    fn new_set(&self) -> ClauseSet<'e> {
        match self.phase {
            Phase::Preprocessing => self.state.axioms(),
            _ => self.state.new_clauses(),
        }
    }

    /// The axioms in preprocessing; later, the conclusions that are not yet simplified.
    pub fn new_clauses(&self) -> impl Iterator<Item = Clause<'e>> + use<'e> {
        self.new_set().iter().filter(|it| it.cell().properties & e_sys::CPIsIRVictim == 0)
    }

    /// Changes the order in which the new clauses are queued, which breaks ties between them.
    pub fn sort_new_by_key<K: Ord>(&mut self, mut key: impl FnMut(Clause<'e>) -> K) {
        let (set, mut clauses) = (self.new_set().raw, self.new_clauses().collect::<Vec<_>>());
        clauses.sort_by_cached_key(|&clause| key(clause));
        // SAFETY: each moves to the end of its own set, and only this thread uses E's globals.
        unsafe {
            for clause in clauses {
                e_sys::ClauseSetInsert(set, e_sys::ClauseSetExtractEntry(clause.raw));
            }
            e_sys::ProverHooks.keep_axiom_order |= matches!(self.phase, Phase::Preprocessing);
        }
    }

    /// Changes the order of a new clause's literals, which breaks ties in literal selection.
    pub fn sort_literals_by_key<'c, K: Ord>(
        &mut self,
        clause: Clause<'c>,
        mut key: impl FnMut(Literal<'c>) -> K,
    ) {
        assert!(self.new_set().contains(clause), "only a new clause's literals can be sorted");
        let mut literals: Vec<_> = clause.literals().collect();
        literals.sort_by_cached_key(|&literal| key(literal));
        // SAFETY: the clause keeps the same literals, and no index holds their positions.
        unsafe { (*clause.raw).literals = link(literals.into_iter().map(|literal| literal.raw)) }
    }

    /// Deletes a new or an unprocessed clause.
    pub fn discard(&mut self, clause: Clause<'_>, completeness: Completeness) {
        let is_waiting =
            self.new_set().contains(clause) || self.state.unprocessed().contains(clause);
        assert!(is_waiting, "only a new or an unprocessed clause can be discarded");
        if completeness == Completeness::Lost {
            self.state.count_loss();
        }
        self.discarded.push(clause.raw);
    }

    /// In preprocessing, declares that the axioms have a finite model, which leaves no clause to
    /// search. Its `description` is printed in place of a saturation. That it is one is up to you.
    pub fn satisfy(&mut self, description: &str) {
        assert!(matches!(self.phase, Phase::Preprocessing), "only the axioms can be satisfied");
        self.new_clauses().for_each(|clause| self.discard(clause, Completeness::Kept));
        let description = CString::new(description).expect("a description has no null");
        // SAFETY: only this thread uses E's globals, and the text is never freed.
        unsafe { e_sys::ProverHooks.finite_model = description.into_raw() }
    }

    /// Takes the clause that [`given`](super::Hooks::given) or
    /// [`simplified`](super::Hooks::simplified) was called with out of the search. Later hooks do
    /// not see it.
    pub fn take(&mut self, completeness: Completeness) -> Pinned {
        let (Phase::Given(clause) | Phase::Simplified(clause)) = self.phase else {
            panic!("this hook has no clause to take");
        };
        assert!(!std::mem::replace(&mut self.taken, true), "the clause has been taken already");
        if completeness == Completeness::Lost {
            self.state.give_up_completeness();
        }
        // SAFETY: the clause on offer is in no set, and E lets go of it.
        unsafe { self.archive(clause) }
    }

    /// # Safety
    /// `clause` is live and in no set, and has no other owner.
    unsafe fn archive(&self, clause: e_sys::Clause_p) -> Pinned {
        // SAFETY: by this function's contract.
        unsafe { e_sys::ClauseSetInsert(self.state.cell().archive, clause) };
        Pinned(clause)
    }

    /// Pins an axiom or a processed clause. Others may yet be changed or freed.
    pub fn pin(&self, clause: Clause<'_>) -> Pinned {
        self.state.pin(clause)
    }

    /// Adds a copy of a pinned clause to the search.
    pub fn add(&mut self, clause: Pinned) {
        // SAFETY: the copy shares only terms with the original, which lasts.
        unsafe {
            let copy = e_sys::ClauseFlatCopy(clause.0);
            (*copy).properties &= e_sys::CPTypeMask | e_sys::CPIsSOS;
            e_sys::ClausePushDerivation(copy, e_sys::DCCnfQuote, clause.0.cast(), null_mut());
            self.made.push(copy);
        }
    }

    /// Adds a clause that follows from `parents`. Proofs call the step `rule`, a lower-case word.
    pub fn infer(&mut self, rule: &str, parents: &[Pinned], literals: &[Draft<'_>]) {
        assert!(!parents.is_empty(), "an inference needs a premise");
        self.made.push(self.state.build_inference(rule, parents, literals));
    }

    /// See [`State::apply`].
    pub fn apply(&self, symbol: Symbol<'_>, args: &[Term<'_>]) -> Term<'e> {
        self.state.apply(symbol, args)
    }

    /// See [`State::literal`].
    pub fn literal(&self, atom: Term<'e>, is_positive: bool) -> Draft<'e> {
        self.state.literal(atom, is_positive)
    }

    /// See [`State::instantiate`].
    pub fn instantiate<'u>(
        &self,
        unifier: &Unifier<'u>,
        literals: impl IntoIterator<Item = (Literal<'u>, usize)>,
    ) -> Vec<Draft<'e>> {
        self.state.instantiate(unifier, literals)
    }

    /// Defines a new constant as a ground term. Returns it and the equation, which is not yet added.
    pub fn define(&mut self, term: Term<'_>) -> (Term<'e>, Pinned) {
        let signature = self.state.signature();
        let is_atom = signature.head(term).is_some_and(Symbol::is_predicate);
        assert!(term.is_ground() && !is_atom, "only a ground term can be defined");
        // SAFETY: the new symbol gets the term's sort, and the new clause is ours.
        unsafe {
            let code = e_sys::SigGetNewTypedSkolem(signature.raw, null_mut(), 0, (*term.raw).type_);
            let constant = self.apply(signature.symbol(code), &[]);
            let clause =
                self.state.build_clause(&[Draft { is_positive: true, sides: [term, constant] }]);
            e_sys::ClausePushDerivation(clause, e_sys::DCIntroDef, null_mut(), null_mut());
            (constant, self.archive(clause))
        }
    }

    /// Names parts of a clause that share no variable with the rest of it. Variants share a name.
    ///
    /// Returns the names, and the clause with each part replaced by its negated name. Nothing is
    /// added to the search yet. Preprocessing cannot split, as E has no index of the names then.
    pub fn split(&mut self, clause: Pinned, parts: &[Vec<Literal<'_>>]) -> (Vec<Name<'e>>, Pinned) {
        assert!(!matches!(self.phase, Phase::Preprocessing), "preprocessing cannot split");
        let (mut names, mut definitions) = (Vec::new(), Vec::new());
        let kept = |it: &Literal<'_>| !parts.iter().flatten().any(|other| other.raw == it.raw);
        let mut rest: Vec<_> =
            self.state.view(clause).literals().filter(kept).map(Draft::from).collect();
        // SAFETY: the store takes each list over, and keeps the formula that defines its name. The
        // clauses that are made here have no other owner.
        unsafe {
            for part in parts {
                assert!(!part.is_empty(), "a part needs a literal");
                let list = self
                    .state
                    .build_literals(&part.iter().map(|&it| it.into()).collect::<Vec<_>>());
                let (store, mut formula, mut new) =
                    (self.state.cell().definition_store, null_mut(), null_mut());
                let code =
                    e_sys::GetDefinitions(store, list, &raw mut formula, &raw mut new, false);
                let atom = self.apply(self.state.signature().symbol(code), &[]);
                let named = (!new.is_null()).then(|| {
                    inherit(&mut *new, &*clause.0);
                    self.archive(new)
                });
                names.push(Name { atom, clause: named });
                rest.push(self.literal(atom, false));
                definitions.push(formula);
            }
            let folded = self.state.build_clause(&rest);
            inherit(&mut *folded, &*clause.0);
            e_sys::ClausePushDerivation(folded, e_sys::DCCnfQuote, clause.0.cast(), null_mut());
            for formula in definitions {
                e_sys::ClausePushDerivation(folded, e_sys::DCApplyDef, formula.cast(), null_mut());
            }
            (names, self.archive(folded))
        }
    }
}
