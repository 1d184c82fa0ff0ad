//! What a search has shown.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::State;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It derived the empty clause, or an answer.
    Refutation,
    /// Every inference is redundant, and nothing was lost: the problem has a model.
    Saturation,
    /// A hook found a finite model of the axioms.
    FiniteModel,
    /// It ran out of clauses, which for this reason proves nothing.
    Incomplete(Incompleteness),
    /// A limit, a hook or an empty watchlist stopped it with clauses left.
    Interrupted,
}

/// Why running out of clauses does not show that the problem has a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Incompleteness {
    /// Some strategy of the search left out inferences that completeness needs.
    RestrictedCalculus,
    /// Axiom selection removed axioms, or the user declared the input incomplete.
    PrunedAxioms,
    /// A clause that was not redundant was deleted, or a hook gave up completeness.
    DeletedClauses,
    /// The calculus is not complete for higher-order logic.
    HigherOrder,
    /// Numbers, distinct objects or arithmetic symbols have a meaning that the calculus ignores.
    InterpretedSymbols,
}

impl Incompleteness {
    const ALL: [Self; 5] = [
        Self::RestrictedCalculus,
        Self::PrunedAxioms,
        Self::DeletedClauses,
        Self::HigherOrder,
        Self::InterpretedSymbols,
    ];
}

impl Verdict {
    /// Whether no other strategy could do better.
    pub fn is_final(self) -> bool {
        match self {
            Self::Refutation | Self::Saturation | Self::FiniteModel => true,
            Self::Incomplete(reason) => reason == Incompleteness::InterpretedSymbols,
            Self::Interrupted => false,
        }
    }
}

/// One bit for each [`Incompleteness`] of this process's search.
static REASONS: AtomicU8 = AtomicU8::new(0);

impl State<'_> {
    /// The reasons so far why running out of clauses would prove nothing, in their order.
    pub fn incompleteness(self) -> impl Iterator<Item = Incompleteness> + use<> {
        let reasons = REASONS.load(Relaxed);
        Incompleteness::ALL.into_iter().filter(move |&reason| reasons & 1 << reason as u8 != 0)
    }

    /// Whether a model of the clauses means that the problem has one: no axiom has been left out,
    /// and no symbol has a meaning of its own.
    pub fn models_carry_over(self) -> bool {
        self.incompleteness().all(|reason| reason == Incompleteness::RestrictedCalculus)
    }

    /// From now on, running out of clauses says nothing of the problem, under any strategy.
    pub fn give_up_completeness(self) {
        self.add_incompleteness(Incompleteness::DeletedClauses);
    }

    /// Records what E has found in the input and done to it.
    pub(super) fn record_input_incompleteness(self) {
        let state = self.cell();
        // SAFETY: a query, on the state's own signature.
        let has_arithmetic =
            unsafe { e_sys::SigHasUnimplementedInterpretedSymbols(state.signature) };
        let reasons = [
            (!state.state_is_complete, Incompleteness::PrunedAxioms),
            (self.is_higher_order(), Incompleteness::HigherOrder),
            (state.has_interpreted_symbols || has_arithmetic, Incompleteness::InterpretedSymbols),
        ];
        for (_, reason) in reasons.into_iter().filter(|&(applies, _)| applies) {
            self.add_incompleteness(reason);
        }
    }

    pub(crate) fn add_incompleteness(self, reason: Incompleteness) {
        REASONS.fetch_or(1 << reason as u8, Relaxed);
    }

    /// For a search that processes every clause again under a complete calculus.
    pub(crate) fn forget_restricted_calculus(self) {
        REASONS.fetch_and(!(1 << Incompleteness::RestrictedCalculus as u8), Relaxed);
    }
}
