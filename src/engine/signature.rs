//! Bit signatures: a clause subsumes another only if the other offers every bit that it needs.
//!
//! A bit stands for the n-th occurrence of a feature that instantiation keeps: a path of symbols
//! and argument positions from the top of a literal of one sign, or two equal arguments at the top.

use super::term::{Literal, Term};

pub const BITS: usize = 512;
/// Longer paths would fill up the signatures of large clauses.
const PATH_LENGTH: u32 = 5;
const COMPARED_ARGS: usize = 6;

#[derive(Clone, Copy)]
pub struct Signature([u64; BITS / 64]);

impl Signature {
    /// What a clause needs of any clause that it subsumes.
    pub fn needs(literals: impl Iterator<Item = Literal> + Clone) -> Self {
        // E lets a unit subsume without asking whether either literal is an equation.
        let is_unit = literals.clone().nth(1).is_none();
        let mut builder = Builder::new();
        for literal in literals {
            builder.sides(literal);
            if !is_unit {
                builder.add(literal.kind().into());
            }
        }
        builder.signature
    }

    /// What a clause offers to those that may subsume it.
    pub fn offers(literals: impl Iterator<Item = Literal>) -> Self {
        let mut builder = Builder::new();
        for mut literal in literals {
            builder.sides(literal);
            builder.add(literal.kind().into());
            // The unit s = t also subsumes f(s) = f(t).
            while literal.has(e_sys::EPIsPositive)
                && let Some((left, right)) = only_difference(literal.left, literal.right)
            {
                literal = Literal { left, right, ..literal };
                builder.sides(literal);
            }
        }
        builder.signature
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |missing, (own, other)| missing | (own & !other)) == 0
    }

    /// The bits that are set, of which bit 0 is always one.
    pub fn bits(&self) -> impl Iterator<Item = usize> {
        ones(&self.0)
    }
}

/// The positions of the ones in a bitmap, in ascending order.
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &(mut word))| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    })
}

/// The one pair of arguments in which two terms with the same symbol differ.
fn only_difference(left: Term, right: Term) -> Option<(Term, Term)> {
    if left.symbol() != right.symbol() {
        return None;
    }
    let mut differences = left.args().iter().zip(right.args()).filter(|(s, t)| s != t);
    differences.next().filter(|_| differences.next().is_none()).map(|(&s, &t)| (s, t))
}

/// Whether each instance of the term has its symbol at the top.
fn is_rigid(term: Term) -> bool {
    !term.is_variable() && !term.has_flexible_top()
}

fn extend(path: u64, step: u64) -> u64 {
    (path.rotate_left(29) ^ step).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

struct Builder {
    signature: Signature,
    occurrences: [u8; BITS],
}

impl Builder {
    fn new() -> Self {
        let mut words = [0; BITS / 64];
        words[0] = 1;
        Self { signature: Signature(words), occurrences: [0; BITS] }
    }

    fn add(&mut self, feature: u64) {
        let bucket = (extend(feature, 1) >> 55) as usize % BITS;
        let seen = self.occurrences[bucket];
        self.occurrences[bucket] = (seen + 1).min(7);
        let bit = (bucket + 67 * usize::from(seen)) % BITS;
        self.signature.0[bit / 64] |= 1 << (bit % 64);
    }

    fn sides(&mut self, literal: Literal) {
        let sign = extend(1, literal.has(e_sys::EPIsPositive).into());
        for side in [literal.left, literal.right] {
            if !is_rigid(side) || side.symbol() == i64::from(e_sys::SIG_TRUE_CODE) {
                continue;
            }
            let top = self.paths(side, sign, PATH_LENGTH);
            let args = &side.args()[..side.args().len().min(COMPARED_ARGS)];
            for (second, arg) in args.iter().enumerate() {
                for first in (0..second).filter(|&first| args[first] == *arg) {
                    self.add(extend(top, !(first * COMPARED_ARGS + second) as u64));
                }
            }
        }
    }

    fn paths(&mut self, term: Term, above: u64, length: u32) -> u64 {
        let path = extend(above, term.symbol() as u64);
        self.add(path);
        if length > 1 {
            for (position, &arg) in term.args().iter().enumerate() {
                if is_rigid(arg) {
                    self.paths(arg, path.wrapping_add((position as u64) << 20), length - 1);
                }
            }
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Bank;
    use super::*;

    fn passes(general: &[Literal], special: &[Literal]) -> bool {
        Signature::needs(general.iter().copied())
            .is_within(&Signature::offers(special.iter().copied()))
    }

    #[test]
    fn instances_pass_and_most_strangers_do_not() {
        let mut bank = Bank::new(2);
        let mut strangers = 0;
        for _ in 0..3000 {
            let general = bank.clause(6, 4);
            assert!(passes(&general, &bank.weakening(&general)));
            strangers += usize::from(passes(&general, &bank.clause(6, 4)));
        }
        assert!(strangers < 300, "{strangers}");
    }

    #[test]
    fn a_unit_equation_passes_inside_a_context() {
        let mut bank = Bank::new(3);
        for _ in 0..1000 {
            let properties = e_sys::EPIsPositive | e_sys::EPIsEquLiteral;
            let unit = Literal { left: bank.term(3), right: bank.term(3), properties };
            let mut wrapped = unit;
            while unit.left != unit.right && bank.rng.u8(..4) > 0 {
                let other = bank.term(2);
                wrapped.left = bank.share(Bank::BINARY, &[other, wrapped.left]);
                wrapped.right = bank.share(Bank::BINARY, &[other, wrapped.right]);
            }
            assert!(passes(&[unit], &[wrapped]));
        }
    }
}
