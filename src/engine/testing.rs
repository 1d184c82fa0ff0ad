//! Seeded random terms and clauses in E's layout. E itself is not thread-safe, so tests avoid it.

use std::collections::{HashMap, HashSet};
use std::ptr::NonNull;

use super::term::{Instance, Literal, Term};

pub type Substitution = HashMap<Term, Term>;

/// A cell of zeros that is followed by `extra` bytes, and is never freed.
pub fn zeroed<T>(extra: usize) -> NonNull<T> {
    NonNull::from(vec![0u64; (size_of::<T>() + extra).div_ceil(8)].leak()).cast()
}

/// Matching by its definition.
pub fn matches(pattern: Term, term: Term, bound: &mut Substitution) -> bool {
    if pattern.is_variable() {
        return *bound.entry(pattern).or_insert(term) == term;
    }
    pattern.symbol() == term.symbol()
        && pattern.args().iter().zip(term.args()).all(|(&s, &t)| matches(s, t, bound))
}

/// Checks an ordering on instances against its definition on terms over the given variables.
pub fn check_ordering(
    greater: impl Fn(Term, Term, &[Term]) -> bool,
    mut compare: impl FnMut(Instance, Instance) -> e_sys::CompareResult,
) {
    let mut bank = Bank::new(7);
    let variables = bank.variables();
    let mut seen = HashSet::new();
    for _ in 0..10_000 {
        let value = bank.term(1);
        let [s, t] = [(); 2].map(|()| Instance(bank.term(3), bank.rng.u32(..2)));
        let [left, right] = [s, t].map(|Instance(term, deref)| {
            let bound = (deref == e_sys::DEREF_ONCE).then_some((variables[0], value));
            bank.apply(term, &Substitution::from_iter(bound))
        });
        let expected = match () {
            _ if left == right => e_sys::to_equal,
            _ if greater(left, right, &variables) => e_sys::to_greater,
            _ if greater(right, left, &variables) => e_sys::to_lesser,
            _ => e_sys::to_uncomparable,
        };
        variables[0].bind(Some(value));
        assert_eq!(compare(s, t), expected);
        seen.insert(expected);
    }
    assert_eq!(seen.len(), 4);
}

pub struct Bank {
    pub rng: fastrand::Rng,
    shared: HashMap<(i64, Vec<Term>), Term>,
    cells: i64,
}

impl Bank {
    pub const BINARY: i64 = 5;

    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), shared: HashMap::new(), cells: 0 }
    }

    /// A new cell, whether or not there is an equal one.
    pub fn cell(&mut self, symbol: i64, args: &[Term]) -> Term {
        let cell = zeroed::<e_sys::TermCell>(size_of_val(args));
        let ground = symbol > 0 && args.iter().all(|arg| arg.is_ground());
        let own_weight = if symbol < 0 { 1 } else { 2 };
        self.cells += 1;
        // SAFETY: the cell has room for `args`.
        unsafe {
            let raw = cell.as_ptr();
            ((*raw).f_code, (*raw).arity, (*raw).entry_no) =
                (symbol, args.len() as i32, self.cells);
            (*raw).weight = own_weight + args.iter().map(|arg| arg.weight()).sum::<i64>();
            (*raw).var_mask = match symbol {
                ..0 => 1 << (-symbol).min(63),
                _ => args.iter().fold(0, |mask, arg| mask | arg.variable_mask()),
            };
            (*raw).v_count =
                u32::from(symbol < 0) + args.iter().map(|arg| arg.variable_count()).sum::<u32>();
            (*raw).properties = e_sys::TPIsShared | if ground { e_sys::TPIsGround } else { 0 };
            (&raw mut (*raw).args).cast::<Term>().copy_from(args.as_ptr(), args.len());
        }
        Term(cell)
    }

    pub fn share(&mut self, symbol: i64, args: &[Term]) -> Term {
        let key = (symbol, args.to_vec());
        let term = self.shared.get(&key).copied().unwrap_or_else(|| self.cell(symbol, args));
        self.shared.insert(key, term);
        term
    }

    pub fn variables(&mut self) -> [Term; 3] {
        [-2, -4, -7].map(|name| self.share(name, &[]))
    }

    /// Symbols 1 to 3 are constants, 4 is unary, 5 binary and 6 to 15 ternary.
    pub fn term(&mut self, depth: usize) -> Term {
        let (symbol, arity) = match self.rng.u8(..if depth == 0 { 4 } else { 12 }) {
            0..3 => return self.variables()[self.rng.usize(..3)],
            3 => (self.rng.i64(1..4), 0),
            4..7 => (4, 1),
            7..11 => (Self::BINARY, 2),
            _ => (self.rng.i64(6..16), 3),
        };
        let args: Vec<_> = (0..arity).map(|_| self.term(depth - 1)).collect();
        self.share(symbol, &args)
    }

    pub fn apply(&mut self, term: Term, substitution: &Substitution) -> Term {
        let args: Vec<_> = term.args().iter().map(|&arg| self.apply(arg, substitution)).collect();
        substitution.get(&term).copied().unwrap_or_else(|| self.share(term.symbol(), &args))
    }

    pub fn clause(&mut self, literals: usize, depth: usize) -> Vec<Literal> {
        let literal = |bank: &mut Self| {
            let sign = if bank.rng.bool() { e_sys::EPIsPositive } else { 0 };
            let (left, right) = (bank.term(depth), bank.term(depth));
            if bank.rng.bool() {
                return Literal { left, right, properties: sign | e_sys::EPIsEquLiteral };
            }
            let truth = bank.share(e_sys::SIG_TRUE_CODE.into(), &[]);
            Literal { left: bank.share(20, &[left, right]), right: truth, properties: sign }
        };
        (0..self.rng.usize(1..=literals)).map(|_| literal(self)).collect()
    }

    /// A clause that `clause` subsumes.
    pub fn weakening(&mut self, clause: &[Literal]) -> Vec<Literal> {
        let substitution = self.variables().into_iter().map(|x| (x, self.term(1))).collect();
        let mut weaker = self.clause(2, 1);
        for &literal in clause {
            let mut sides = [literal.left, literal.right].map(|s| self.apply(s, &substitution));
            if literal.has(e_sys::EPIsEquLiteral) {
                self.rng.shuffle(&mut sides);
            }
            weaker.push(Literal { left: sides[0], right: sides[1], ..literal });
        }
        self.rng.shuffle(&mut weaker);
        weaker
    }
}
