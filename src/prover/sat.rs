//! PicoSAT, which is linked in for E's own propositional check.

/// An incremental SAT solver. Variables count from 1, and a literal is one or its negation.
pub struct SatSolver {
    raw: *mut e_sys::PicoSAT,
    clauses: i32,
}

/// What a [`SatSolver`] has found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SatVerdict {
    /// A value for each variable, by its number. The first entry means nothing.
    Model(Vec<bool>),
    /// Clauses that contradict each other, numbered from 0 in the order in which they were added.
    Core(Vec<usize>),
    /// The decisions ran out.
    Unknown,
}

impl Default for SatSolver {
    fn default() -> Self {
        // SAFETY: tracing, which cores need, is turned on before the first clause.
        unsafe {
            let raw = e_sys::picosat_init();
            e_sys::picosat_enable_trace_generation(raw);
            Self { raw, clauses: 0 }
        }
    }
}

impl SatSolver {
    /// Adds a clause.
    pub fn add(&mut self, literals: &[i32]) {
        literals.iter().copied().for_each(check);
        for &literal in literals.iter().chain(&[0]) {
            // SAFETY: the solver is live, and only the last literal is 0.
            unsafe { e_sys::picosat_add(self.raw, literal) };
        }
        self.clauses += 1;
    }

    /// Makes the next decision on its variable try this literal first.
    pub fn prefer(&mut self, literal: i32) {
        check(literal);
        // SAFETY: the solver is live, and the literal valid.
        unsafe { e_sys::picosat_set_default_phase_lit(self.raw, literal, 1) }
    }

    /// Searches for at most this many decisions.
    pub fn solve(&mut self, decisions: i32) -> SatVerdict {
        // SAFETY: a model or a core is read only straight after the verdict that has one.
        unsafe {
            match e_sys::picosat_sat(self.raw, decisions) as u32 {
                e_sys::PICOSAT_SATISFIABLE => {
                    let value = |var| var > 0 && e_sys::picosat_deref(self.raw, var) > 0;
                    SatVerdict::Model((0..=e_sys::picosat_variables(self.raw)).map(value).collect())
                }
                e_sys::PICOSAT_UNSATISFIABLE => {
                    let core =
                        (0..self.clauses).filter(|&k| e_sys::picosat_coreclause(self.raw, k) != 0);
                    SatVerdict::Core(core.map(|k| k as usize).collect())
                }
                _ => SatVerdict::Unknown,
            }
        }
    }
}

fn check(literal: i32) {
    assert!(literal != 0 && literal != i32::MIN, "{literal} is not a literal");
}

impl Drop for SatSolver {
    fn drop(&mut self) {
        // SAFETY: the solver is ours, and is not used again.
        unsafe { e_sys::picosat_reset(self.raw) }
    }
}
