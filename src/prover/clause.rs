//! Views of literals, clauses and clause sets.

use std::marker::PhantomData;
use std::{fmt, iter};

use super::Term;
use super::boundary::printed;

/// An equation or its negation. E writes the atom `p(a)` as `p(a) = $true`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal<'e> {
    pub(super) raw: e_sys::Eqn_p,
    hook: PhantomData<&'e e_sys::EqnCell>,
}

impl<'e> Literal<'e> {
    fn cell(&self) -> &e_sys::EqnCell {
        // SAFETY: a literal lives as long as the clause that it came from.
        unsafe { &*self.raw }
    }

    /// Whether it is not negated.
    pub fn is_positive(self) -> bool {
        self.cell().properties & e_sys::EPIsPositive != 0
    }

    /// Whether it is a real equation, and not an atom.
    pub fn is_equation(self) -> bool {
        self.cell().properties & e_sys::EPIsEquLiteral != 0
    }

    /// Whether it only records the answer to a question, and takes part in no inference.
    pub fn is_answer(self) -> bool {
        self.cell().properties & e_sys::EPPseudoLit != 0
    }

    /// Whether inferences may use it: it is selected, or maximal with nothing selected. This is
    /// up to date in given and processed clauses.
    pub fn is_eligible(self) -> bool {
        self.cell().properties & e_sys::EPIsMaximal != 0
    }

    /// Whether the left side is known to be the greater.
    pub fn is_oriented(self) -> bool {
        self.cell().properties & e_sys::EPIsOriented != 0
    }

    /// The left and the right side.
    pub fn sides(self) -> [Term<'e>; 2] {
        // SAFETY: a literal's terms are shared, and the bank keeps them as long as it lives.
        [self.cell().lterm, self.cell().rterm].map(|raw| unsafe { Term::new(raw) })
    }
}

/// Tells a clause from all others of the run. It stays while the clause is simplified on its way
/// to the processed set; a processed clause that is simplified goes on as a copy with a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClauseId(i64);

/// A clause's place in one queue. The least is selected first, and among equals the oldest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Evaluation {
    /// From the priority function, which comes first.
    pub priority: i64,
    /// From the weight function.
    pub weight: f32,
}

/// A disjunction of literals. It displays in TPTP's syntax.
#[derive(Clone, Copy)]
pub struct Clause<'e> {
    pub(super) raw: e_sys::Clause_p,
    hook: PhantomData<&'e e_sys::ClauseCell>,
}

impl<'e> Clause<'e> {
    /// # Safety
    /// `raw` is a clause, which lives and keeps its literals for `'e`.
    pub(super) unsafe fn new(raw: e_sys::Clause_p) -> Self {
        Self { raw, hook: PhantomData }
    }

    /// # Safety
    /// `raw` is null, or as for [`Self::new`].
    pub(super) unsafe fn from_nullable(raw: e_sys::Clause_p) -> Option<Self> {
        (!raw.is_null()).then_some(Self { raw, hook: PhantomData })
    }

    pub(super) fn has(self, property: e_sys::FormulaProperties) -> bool {
        self.cell().properties & property != 0
    }

    /// Whether it is one positive literal. Such a clause rewrites: an atom to `$true`.
    pub fn is_positive_unit(self) -> bool {
        self.positives() == 1 && self.negatives() == 0
    }

    /// Whether it is a positive unit whose left side is the greater in every instance.
    pub fn is_rewrite_rule(self) -> bool {
        self.is_positive_unit() && self.literals().all(Literal::is_oriented)
    }

    pub(super) fn cell(&self) -> &e_sys::ClauseCell {
        // SAFETY: by the contract of `new`.
        unsafe { &*self.raw }
    }

    /// The literals, in E's order.
    pub fn literals(self) -> impl Iterator<Item = Literal<'e>> + Clone {
        let view =
            |raw: e_sys::Eqn_p| (!raw.is_null()).then_some(Literal { raw, hook: PhantomData });
        iter::successors(view(self.cell().literals), move |literal| view(literal.cell().next))
    }

    /// The number of positive literals.
    pub fn positives(self) -> usize {
        self.cell().pos_lit_no as usize
    }

    /// The number of negative literals.
    pub fn negatives(self) -> usize {
        self.cell().neg_lit_no as usize
    }

    /// The number of literals.
    pub fn length(self) -> usize {
        self.positives() + self.negatives()
    }

    /// Both sides of each literal.
    pub fn terms(self) -> impl Iterator<Item = Term<'e>> + Clone {
        self.literals().flat_map(Literal::sides)
    }

    /// Whether it has no variables.
    pub fn is_ground(self) -> bool {
        self.terms().all(Term::is_ground)
    }

    /// The depth of its deepest term.
    pub fn depth(self) -> u64 {
        self.terms().map(Term::depth).max().unwrap_or(0)
    }

    /// E's standard weight, in which an atom's `$true` counts.
    pub fn weight(self) -> u64 {
        self.terms().map(Term::weight).sum()
    }

    /// Whether it has the role of a conjecture, negated or not.
    pub fn is_conjecture(self) -> bool {
        is_conjecture(self.cell().properties)
    }

    /// Its identity, which may be kept.
    pub fn id(self) -> ClauseId {
        ClauseId(self.cell().perm_ident)
    }

    /// How many clauses had been processed, without the redundant ones, when it was queued.
    pub fn birth(self) -> u64 {
        self.cell().create_date as u64
    }

    /// The longest chain of generating inferences from an axiom to it.
    pub fn proof_depth(self) -> u64 {
        self.cell().proof_depth as u64
    }

    /// The generating inferences in its derivation, taken as a tree.
    pub fn proof_size(self) -> u64 {
        self.cell().proof_size as u64
    }

    /// Whether it descends from the set of support. E marks the axioms after it has weighed them.
    pub fn is_in_support(self) -> bool {
        self.cell().properties & e_sys::CPIsSOS != 0
    }

    /// Whether it is one that the search started from, perhaps simplified.
    pub fn is_initial(self) -> bool {
        self.cell().properties & e_sys::CPInitial != 0
    }

    /// Whether a parent has become redundant, so that E will skip it.
    pub fn is_orphan(self) -> bool {
        // SAFETY: a query; E keeps the parents of a live clause.
        unsafe { e_sys::ClauseIsOrphaned(self.raw) }
    }

    /// Its place in a queue, from when all queues have weighed it until it has been selected.
    pub fn evaluation(self, queue: usize) -> Option<Evaluation> {
        let slot = self.slots().nth(queue)?;
        // SAFETY: a slot lives as long as the clause's evaluations.
        Some(unsafe { Evaluation { priority: (*slot).priority, weight: (*slot).heuristic } })
    }

    fn slots(self) -> impl Iterator<Item = *mut e_sys::SimpleEvalCell> {
        let cell = self.cell().evaluations;
        // SAFETY: the cell, if there is one, ends in `eval_no` slots.
        unsafe {
            let count = if cell.is_null() { 0 } else { (*cell).eval_no as usize };
            (0..count).map(move |k| (&raw mut (*cell).evals).cast::<e_sys::SimpleEvalCell>().add(k))
        }
    }

    /// # Safety
    /// The clause is in no queue.
    pub(super) unsafe fn scale_weights(self, factor: f32) {
        if factor != 1.0 {
            assert!(factor > 0.0 && factor.is_finite(), "weights cannot be scaled by {factor}");
            // SAFETY: no queue's order depends on these slots.
            self.slots().for_each(|slot| unsafe { (*slot).heuristic *= factor });
        }
    }
}

impl fmt::Display for Clause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: it prints a live clause to an open stream.
        f.write_str(&printed(|out| unsafe { e_sys::ClauseTSTPCorePrint(out, self.raw, true) }))
    }
}

pub(super) fn is_conjecture(properties: e_sys::FormulaProperties) -> bool {
    let roles = [e_sys::CPTypeConjecture, e_sys::CPTypeNegConjecture, e_sys::CPTypeQuestion];
    roles.contains(&(properties & e_sys::CPTypeMask))
}

/// One of the sets that E keeps its clauses in.
#[derive(Clone, Copy)]
pub struct ClauseSet<'e> {
    pub(super) raw: e_sys::ClauseSet_p,
    hook: PhantomData<&'e e_sys::ClauseSetCell>,
}

impl<'e> ClauseSet<'e> {
    /// # Safety
    /// `raw` is a clause set, which lives and keeps its clauses for `'e`.
    pub(super) unsafe fn new(raw: e_sys::ClauseSet_p) -> Self {
        Self { raw, hook: PhantomData }
    }

    pub(super) fn cell(&self) -> &e_sys::ClauseSetCell {
        // SAFETY: by the contract of `new`.
        unsafe { &*self.raw }
    }

    /// The number of clauses.
    pub fn len(self) -> usize {
        self.cell().members as usize
    }

    /// Whether there are no clauses.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether this very clause is in the set.
    pub fn contains(self, clause: Clause<'_>) -> bool {
        clause.cell().set == self.raw
    }

    /// The clauses, oldest first.
    pub fn iter(self) -> impl Iterator<Item = Clause<'e>> + Clone {
        self.follow_links(|cell| cell.succ)
    }

    pub(super) fn iter_newest_first(self) -> impl Iterator<Item = Clause<'e>> {
        self.follow_links(|cell| cell.pred)
    }

    fn follow_links(
        self,
        get_link: impl Fn(&e_sys::ClauseCell) -> e_sys::Clause_p + Copy,
    ) -> impl Iterator<Item = Clause<'e>> + Clone {
        let anchor = self.cell().anchor;
        // SAFETY: the anchor and the clauses form a ring, which the set keeps for `'e`.
        let after = move |raw: e_sys::Clause_p| unsafe {
            let next = get_link(&*raw);
            (next != anchor).then(|| Clause::new(next))
        };
        iter::successors(after(anchor), move |clause| after(clause.raw))
    }

    /// Occurrences of symbols and variables, as E counts them for its sharing factor.
    pub fn term_nodes(self) -> u64 {
        // SAFETY: a query, on a live set.
        unsafe { e_sys::ClauseSetGetTermNodes(self.raw) as u64 }
    }
}
