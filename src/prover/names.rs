//! The names that formulas have in the input. No built-in rule or model reads them.

use std::collections::{BTreeSet, HashSet};
use std::ffi::CStr;

use super::boundary::Stack;
use super::{Clause, State};

/// # Safety
/// `info` is null, or the info of a live clause or formula.
pub(super) unsafe fn read_name(info: e_sys::ClauseInfo_p) -> Option<String> {
    // SAFETY: by this function's contract; a name is null or a C string.
    unsafe {
        let name = info.as_ref()?.name;
        (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into_owned())
    }
}

impl State<'_> {
    /// The names of the input formulas that `clause` was derived from. This traverses its whole
    /// derivation.
    pub fn find_formula_names(self, clause: Clause<'_>) -> BTreeSet<String> {
        let (mut clauses, mut formulas) = (Stack::new(), Stack::new());
        let (mut names, mut visited) = (BTreeSet::new(), HashSet::new());
        // SAFETY: E keeps every clause and formula that a live clause cites.
        unsafe {
            e_sys::ShimStackPush(clauses.0, clause.raw.cast());
            loop {
                let (info, derivation) = if let Some(raw) = clauses.pop::<e_sys::ClauseCell>() {
                    ((*raw).info, (*raw).derivation)
                } else if let Some(raw) = formulas.pop::<e_sys::WFormulaCell>() {
                    ((*raw).info, (*raw).derivation)
                } else {
                    return names;
                };
                names.extend(read_name(info));
                if visited.insert(derivation) {
                    let signature = self.signature().raw;
                    e_sys::DerivStackExtractParents(derivation, signature, clauses.0, formulas.0);
                }
            }
        }
    }
}
