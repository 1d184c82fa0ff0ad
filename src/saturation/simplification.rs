//! Runs forward rules on a clause, and carries out what they report.

use crate::prover::{ForwardRule, OwnedClause, Search, Simplification};
use crate::rules::Simplifiers;

/// What has become of a clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It goes on, perhaps changed.
    Kept,
    /// It is redundant without any premise.
    Valid,
    /// Processed clauses make it redundant.
    Subsumed,
    /// New clauses have taken its place, and the handle is empty.
    Replaced,
}

/// Applies each rule once, until the clause is empty or gone.
#[inline]
pub fn apply_rules(
    search: &mut Search,
    rules: &mut [Box<dyn ForwardRule>],
    clause: &mut OwnedClause,
) -> Fate {
    let original = clause.pin();
    for rule in rules {
        if clause.view().length() == 0 {
            break;
        }
        let state = search.state();
        let replacement = match rule.simplify(state, clause.as_candidate(state)) {
            Simplification::None | Simplification::Modified(_) => continue,
            Simplification::Consumed => return Fate::Replaced,
            Simplification::Redundant(premises) => {
                let Some(&subsumer) = premises.first() else { return Fate::Valid };
                search.log_subsumption(original, state.pin(subsumer));
                return Fate::Subsumed;
            }
            Simplification::Replaced(conclusion) => {
                state.build_replacement(original, &conclusion, None)
            }
        };
        search.archive(clause.take());
        search.add_new_clause(replacement);
        return Fate::Replaced;
    }
    Fate::Kept
}

/// Applies the rules until they allow no further rewriting.
#[inline]
pub fn normalize(
    search: &mut Search,
    rules: &mut [Box<dyn ForwardRule>],
    clause: &mut OwnedClause,
) -> Fate {
    loop {
        let fate = apply_rules(search, rules, clause);
        if fate != Fate::Kept || !clause.needs_rewriting() {
            return fate;
        }
    }
}

pub fn simplify_fully(
    search: &mut Search,
    rules: &mut Simplifiers,
    clause: &mut OwnedClause,
) -> Fate {
    match normalize(search, &mut rules.normalizing, clause) {
        Fate::Kept => apply_rules(search, &mut rules.checking, clause),
        fate => fate,
    }
}
