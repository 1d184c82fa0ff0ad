//! The hook points that the loop passes for each clause and each step.

use super::editor::Phase;
use super::idle::{ADMIT, SIMPLIFIED};
use super::session::with_session;
use super::{OwnedClause, Pinned, Request, Rules, Search, Stage, State, Step, registry};

/// Calls the hooks that take part in the search. Without any, each call is one test.
pub(crate) struct HookCalls {
    is_active: bool,
}

impl HookCalls {
    pub fn new() -> Self {
        // SAFETY: only this thread uses E's globals.
        let has_added_selection = unsafe { e_sys::ProverHooks.selection } >= 0;
        Self { is_active: has_added_selection || with_session(|session| !session.hooks.is_empty()) }
    }

    pub fn collect_rules(&self) -> Rules {
        let mut rules = Rules::default();
        with_session(|session| session.hooks.iter_mut().for_each(|it| it.add_rules(&mut rules)));
        rules
    }

    pub fn report_selected(&self, search: &Search, clause: &OwnedClause) {
        if self.is_active {
            let (state, clause) = (search.state(), clause.view());
            with_session(|session| {
                session.hooks.iter_mut().for_each(|it| it.selected(state, clause))
            });
        }
    }

    /// Returns the clause unless a hook has taken it.
    pub fn offer_given(&self, search: &mut Search, clause: OwnedClause) -> Option<OwnedClause> {
        if !self.is_active {
            return Some(clause);
        }
        let (state, view) = (search.state(), clause.view());
        let phase = Phase::Given(view.raw);
        if with_session(|session| session.edit(state, phase, |it, editor| it.given(editor, view))) {
            return release(clause);
        }
        // SAFETY: it is the given clause, and in no index yet.
        unsafe { registry::select_literal(state, view) };
        Some(clause)
    }

    pub fn report_inferences(&self, search: &mut Search, given: Pinned) {
        if self.is_active {
            let state = search.state();
            let given = state.view(given);
            with_session(|session| {
                session.edit(state, Phase::Inference, |it, editor| it.infer(editor, given))
            });
        }
    }

    /// Returns the clause unless a hook has taken it.
    #[inline]
    pub fn offer_new(&self, search: &mut Search, clause: OwnedClause) -> Option<OwnedClause> {
        if !self.is_active || SIMPLIFIED.is_idle() {
            return Some(clause);
        }
        let (state, view) = (search.state(), clause.view());
        let is_taken = with_session(|session| {
            let phase = Phase::Simplified(view.raw);
            let is_taken = session.edit(state, phase, |it, editor| it.simplified(editor, view));
            SIMPLIFIED.settle(&session.hooks);
            is_taken
        });
        if is_taken { release(clause) } else { Some(clause) }
    }

    #[inline]
    pub fn is_admitted(&self, search: &Search, clause: &OwnedClause) -> bool {
        if !self.is_active || ADMIT.is_idle() {
            return true;
        }
        let state = search.state();
        with_session(|session| {
            let is_admitted = session.hooks.iter_mut().all(|it| it.admit(state, clause.view()));
            ADMIT.settle(&session.hooks);
            if !is_admitted {
                state.count_loss();
            }
            is_admitted
        })
    }

    /// Returns whether a hook asks to stop or to switch.
    pub fn finish_step(&self, search: &Search) -> bool {
        State::count_given();
        let state = search.state();
        self.is_active
            && with_session(|session| {
                let mut must_leave = false;
                for hooks in &mut session.hooks {
                    match hooks.step(state) {
                        Step::Continue => {}
                        _ if must_leave => {}
                        Step::Stop => must_leave = true,
                        Step::Switch(next) => {
                            let current = session.strategy.as_ref();
                            let current = current.expect("a switch needs a strategy to start from");
                            assert!(
                                current.can_switch_to(&next),
                                "a switch keeps the preprocessing"
                            );
                            assert!(
                                !state.has_watchlist(),
                                "a switch cannot take a watchlist along"
                            );
                            must_leave = *current != next;
                            session.pending = must_leave.then_some(next);
                        }
                    }
                }
                must_leave
            })
    }

    /// Loads the strategy that a hook has asked for. Returns the first stage in which it differs.
    pub fn load_next_strategy(&self, request: &Request) -> Option<Stage> {
        with_session(|session| {
            let (next, current) = (session.pending.take()?, session.strategy.as_mut()?);
            session.hooks.iter_mut().for_each(|hooks| hooks.switching(&next));
            request.load_strategy(&next);
            std::mem::replace(current, next).difference(current)
        })
    }
}

/// Gives up a clause that an editor has moved to the archive.
fn release(clause: OwnedClause) -> Option<OwnedClause> {
    clause.into_raw();
    None
}
