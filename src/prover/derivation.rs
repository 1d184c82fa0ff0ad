//! Where clauses come from: rules, parents and the proof.

use std::collections::HashSet;
use std::ffi::CStr;
use std::iter;
use std::marker::PhantomData;

use super::boundary::{Stack, entries, leak_c_string};
use super::{Clause, ClauseId, State};

/// The bits of a step's code that name its rule. The others describe its arguments.
const OPCODE: u32 = 127;

/// An inference rule, E's or an added one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    code: u32,
    // The names are in E's globals, so a rule stays on the prover's thread.
    thread: PhantomData<*const ()>,
}

impl Rule {
    /// Superposition or resolution, which E does not tell apart.
    pub const PARAMODULATION: Self = Self::new(e_sys::DOParamod);
    /// The same, into all occurrences of a term at once.
    pub const SIMULTANEOUS_PARAMODULATION: Self = Self::new(e_sys::DOSimParamod);
    /// Equality factoring, which covers the factoring of atoms.
    pub const FACTORING: Self = Self::new(e_sys::DOEqFactor);
    /// Equality resolution.
    pub const EQUALITY_RESOLUTION: Self = Self::new(e_sys::DOEqRes);

    const fn new(code: u32) -> Self {
        Self { code, thread: PhantomData }
    }

    /// The added rule of this name, which is made on first use. Only the prover's thread may call this.
    pub(super) fn added(name: &str) -> Self {
        let is_free = |rule: Self| rule.name().is_empty();
        let mut added = (e_sys::DOPruneArg + 1..=OPCODE).map(Self::new);
        let rule = added.find(|&it| it.name() == name || is_free(it)).expect("too many rules");
        if is_free(rule) {
            let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            assert!(is_word, "a rule's name must be a lower-case word, unlike {name:?}");
            // SAFETY: the tables have a place for each opcode, and the strings are never freed.
            unsafe {
                e_sys::opids[rule.index()] = leak_c_string(name);
                e_sys::opstatus[rule.index()] = c"thm".as_ptr().cast_mut();
            }
        }
        rule
    }

    /// A number below 128. That of an added rule may differ from run to run.
    pub fn index(self) -> usize {
        self.code as usize
    }

    /// Its name in proofs.
    pub fn name(self) -> &'static str {
        // SAFETY: the table holds nulls, and C strings that are never changed or freed.
        unsafe {
            let name = e_sys::opids[self.index()];
            if name.is_null() { "" } else { CStr::from_ptr(name).to_str().unwrap_or_default() }
        }
    }
}

impl<'e> Clause<'e> {
    /// The steps that made and then simplified this copy: each code, and the clauses that it cites.
    fn steps(self) -> impl Iterator<Item = (u32, [Option<Clause<'e>>; 2])> {
        self.steps_from(0)
    }

    /// The length of its derivation, which is where the next step will begin.
    #[inline]
    pub(super) fn count_derivation_entries(self) -> usize {
        // SAFETY: a derivation is null or a live stack.
        unsafe { self.cell().derivation.as_ref() }.map_or(0, |stack| stack.current as usize)
    }

    /// The steps from `first_entry` on, which an earlier count of entries has given.
    pub(super) fn steps_from(
        self,
        first_entry: usize,
    ) -> impl Iterator<Item = (u32, [Option<Clause<'e>>; 2])> {
        // SAFETY: a derivation is a row of codes, each followed by the arguments that its bits
        // announce, and E keeps the clauses that it cites.
        unsafe {
            let mut rest = entries(self.cell().derivation)[first_entry..].iter();
            iter::from_fn(move || {
                let code = rest.next()?.i_val as u32;
                let mut argument = |clause: u32, other: u32| {
                    let entry = if code & (clause | other) == 0 { None } else { rest.next() };
                    entry.filter(|_| code & clause != 0).map(|it| Clause::new(it.p_val.cast()))
                };
                let first = argument(e_sys::Arg1Cnf, e_sys::Arg1Fof | e_sys::Arg1Num);
                Some((code, [first, argument(e_sys::Arg2Cnf, e_sys::Arg2Fof | e_sys::Arg2Num)]))
            })
        }
    }

    /// The clause that this one is a copy of, simplified or not; else itself.
    fn original(self) -> Self {
        let mut clause = self;
        while let Some((e_sys::DCCnfQuote, [Some(quoted), _])) = clause.steps().next() {
            clause = quoted;
        }
        clause
    }

    /// The rule that made it, whatever simplified it since. A clause that was read has none.
    pub fn rule(self) -> Option<Rule> {
        let (code, _) = self.original().steps().next()?;
        (code & OPCODE != e_sys::DOQuote).then_some(Rule::new(code & OPCODE))
    }

    /// The clauses that [its rule](Self::rule) made it from.
    pub fn parents(self) -> impl Iterator<Item = Clause<'e>> {
        let steps = self.original().steps().enumerate();
        let making = steps.take_while(|(k, (code, _))| *k == 0 || *code == e_sys::DCCnfAddArg);
        making.flat_map(|(_, (_, cited))| cited).flatten()
    }
}

/// The clauses of a refutation, with those that simplified them.
pub struct Proof<'e> {
    clauses: Vec<Clause<'e>>,
    ids: HashSet<ClauseId>,
}

impl<'e> Proof<'e> {
    /// Each clause once, the last of the proof first.
    pub fn clauses(&self) -> &[Clause<'e>] {
        &self.clauses
    }

    /// Whether the proof uses a clause, such as one that [`selected`](super::Hooks::selected) saw.
    pub fn uses(&self, clause: ClauseId) -> bool {
        self.ids.contains(&clause)
    }
}

impl<'e> State<'e> {
    /// The proof, once the empty clause or an answer has been found.
    pub fn proof(self) -> Option<Proof<'e>> {
        let mut proof = Proof { clauses: Vec::new(), ids: HashSet::new() };
        let (mut cited, formulas) = (Stack::new(), Stack::new());
        // SAFETY: the roots are live clauses, and E keeps all that they cite.
        unsafe {
            let mut roots = entries(self.cell().extract_roots).iter().map(|it| it.p_val.cast());
            while let Some(raw) = cited.pop().or_else(|| roots.next_back()) {
                let clause = Clause::new(raw);
                if proof.ids.insert(clause.id()) {
                    proof.clauses.push(clause);
                    let (steps, signature) = (clause.cell().derivation, self.cell().signature);
                    e_sys::DerivStackExtractParents(steps, signature, cited.0, formulas.0);
                }
            }
        }
        (!proof.clauses.is_empty()).then_some(proof)
    }
}
