//! Queries for the subterms of processed clauses that generalize, instantiate or unify with a term.
//!
//! The indexes that E maintains omit terms: those for superposition have only eligible positions,
//! that for backward rewriting only the top two levels, and a strategy can turn each off. So the
//! queries have their own instance of E's fingerprint index. Each query first inserts the clauses
//! that have been processed since the last one, so a search without queries pays nothing.

use std::cell::RefCell;
use std::iter;

use rustc_hash::FxHashSet;

use super::boundary::Stack;
use super::{Clause, Literal, Matcher, State, Term, Unifier};

/// A subterm of a processed clause. It is closed, and is not a variable.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Occurrence<'e> {
    /// The processed clause.
    pub clause: Clause<'e>,
    /// The literal of `clause` that contains `term`.
    pub literal: Literal<'e>,
    /// A side of `literal`, or a subterm of one.
    pub term: Term<'e>,
}

/// How a result relates to the query term.
#[derive(Clone, Copy)]
enum Relation {
    Generalization,
    Instance,
    Unifiable,
}

impl<'e> State<'e> {
    /// The subterms of processed clauses that [match](Matcher) `term`, as patterns.
    ///
    /// Each query gives a term once for each literal that contains it, in the order of
    /// [`Clause::id`]. None depends on the strategy's indexes. On a higher-order problem they scan
    /// all processed clauses.
    pub fn find_generalizations(self, term: Term<'e>) -> Vec<Occurrence<'e>> {
        self.find_occurrences(term, Relation::Generalization)
    }

    /// The subterms of processed clauses that the pattern `term` [matches](Matcher).
    pub fn find_instances(self, term: Term<'e>) -> Vec<Occurrence<'e>> {
        self.find_occurrences(term, Relation::Instance)
    }

    /// The subterms of processed clauses that [unify](Unifier) with `term`, as another premise's.
    pub fn find_unifiable(self, term: Term<'e>) -> Vec<Occurrence<'e>> {
        self.find_occurrences(term, Relation::Unifiable)
    }

    fn find_occurrences(self, query: Term<'e>, relation: Relation) -> Vec<Occurrence<'e>> {
        let is_result = |term| match relation {
            Relation::Generalization => Matcher::new().match_term(term, query),
            Relation::Instance => Matcher::new().match_term(query, term),
            Relation::Unifiable => Unifier::new(self.signature()).unify((query, 0), (term, 1)),
        };
        // Higher-order fingerprints are modulo beta and eta, unlike the matcher and the unifier.
        let mut clauses = if self.is_higher_order() || query.is_variable() {
            self.processed().collect()
        } else {
            INDEX.with_borrow_mut(|index| {
                let index = index.get_or_insert_with(|| SubtermIndex::new(self));
                index.insert_new_clauses(self);
                index.find_clauses(self, query, relation, is_result)
            })
        };
        clauses.sort_unstable_by_key(|clause| clause.id());
        clauses.dedup_by_key(|clause| clause.id());

        let mut occurrences = Vec::new();
        for clause in clauses {
            for literal in clause.literals() {
                let terms = collect_subterms(literal).into_iter().filter(|&term| is_result(term));
                occurrences.extend(terms.map(|term| Occurrence { clause, literal, term }));
            }
        }
        occurrences
    }
}

/// The distinct closed subterms other than variables, in preorder and without an atom's `$true`.
fn collect_subterms(literal: Literal<'_>) -> Vec<Term<'_>> {
    let (mut terms, mut visited) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::from(&literal.sides()[..if literal.is_equation() { 2 } else { 1 }]);
    pending.reverse();
    while let Some(term) = pending.pop() {
        if !term.is_variable() && visited.insert(term) {
            terms.extend(term.is_closed().then_some(term));
            pending.extend(term.args().rev());
        }
    }
    terms
}

thread_local! {
    /// That of the one search of this process, from its first query on.
    static INDEX: RefCell<Option<SubtermIndex>> = const { RefCell::new(None) };
}

/// Maps each subterm to its clauses. A clause that leaves the processed ones is archived with its
/// terms and never returns, so its entries stay valid until a query meets and deletes them.
struct SubtermIndex {
    raw: e_sys::FPIndex_p,
    inserted: FxHashSet<e_sys::Clause_p>,
}

impl SubtermIndex {
    fn new(state: State<'_>) -> Self {
        let (fingerprint, free) = (e_sys::IndexFP7Create, e_sys::SubtermBWTreeFreeWrapper);
        // SAFETY: the signature lasts as long as the process, and `free` fits these leaves.
        let raw =
            unsafe { e_sys::FPIndexAlloc(Some(fingerprint), state.signature().raw, Some(free)) };
        Self { raw, inserted: FxHashSet::default() }
    }

    fn insert_new_clauses(&mut self, state: State<'_>) {
        for set in state.processed_sets() {
            for clause in set.iter_newest_first().take_while(|it| self.inserted.insert(it.raw)) {
                for term in clause.literals().flat_map(collect_subterms) {
                    // SAFETY: E frees neither a processed clause nor its terms.
                    unsafe { e_sys::SubtermIndexInsertOcc(self.raw, clause.raw, term.raw, false) };
                }
            }
        }
    }

    /// The processed clauses with a term that passes the fingerprint and `is_result`, with repeats.
    fn find_clauses<'e>(
        &mut self,
        state: State<'e>,
        query: Term<'e>,
        relation: Relation,
        is_result: impl Fn(Term<'e>) -> bool,
    ) -> Vec<Clause<'e>> {
        let retrieve = match relation {
            Relation::Instance => e_sys::FPIndexFindMatchable,
            Relation::Generalization | Relation::Unifiable => e_sys::FPIndexFindUnifiable,
        };
        let (mut leaves, mut entries) = (Stack::new(), Vec::new());
        // SAFETY: a leaf is a tree of terms, each with a tree of clauses, and E frees none of
        // those. No tree changes before all have been read.
        unsafe {
            retrieve(self.raw, query.raw, leaves.0);
            for key in iter::from_fn(|| leaves.pop()).flat_map(|leaf| iterate_keys(leaf)) {
                let cell = &*key.cast::<e_sys::SubtermOccCell>();
                let term = Term::new(cell.term);
                if is_result(term) {
                    let clauses = iterate_keys(cell.pl.occs.rw_full);
                    entries.extend(clauses.map(|raw| (Clause::new(raw.cast()), term)));
                }
            }
            for (clause, term) in entries.extract_if(.., |entry| !state.is_processed(entry.0)) {
                e_sys::SubtermIndexDeleteOcc(self.raw, clause.raw, term.raw, false);
            }
        }
        entries.into_iter().map(|(clause, _)| clause).collect()
    }
}

/// The keys of one of E's trees of pointers.
///
/// # Safety
/// `root` is null or a live tree, which does not change while the iterator is in use.
unsafe fn iterate_keys(root: e_sys::PTree_p) -> impl Iterator<Item = *mut std::ffi::c_void> {
    let mut pending = Vec::from_iter((!root.is_null()).then_some(root));
    iter::from_fn(move || {
        // SAFETY: by this function's contract.
        let node = unsafe { &*pending.pop()? };
        pending.extend([node.lson, node.rson].into_iter().filter(|child| !child.is_null()));
        Some(node.key)
    })
}
