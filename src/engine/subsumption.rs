//! Multiset subsumption: one substitution must map the literals of a clause to distinct literals
//! of another.
//!
//! E tries the literals in a fixed order. Here each keeps the set of its possible images, every
//! choice narrows those sets, and the literal with the fewest goes next.

use std::cell::RefCell;

use super::term::{Clause, Literal, Term, Trail};

/// Bit 2n is the n-th literal of the subsumed clause, and bit 2n + 1 the same with sides swapped.
type Images = u128;

const _: () = assert!(2 * e_sys::ENGINE_MAX_LITERALS <= Images::BITS);

#[derive(Default)]
struct Matcher {
    targets: Vec<Literal>,
    /// The literals that are still to be mapped, once for each level of the search.
    goals: Vec<(Literal, Images)>,
    trail: Trail,
}

/// Extends the bindings so that `pattern` becomes `term`. A failure may leave some behind.
#[inline(always)]
fn match_term(pattern: Term, term: Term, trail: &mut Trail) -> bool {
    if pattern.is_variable() {
        trail.bind(pattern, term)
    } else if pattern.is_ground() {
        pattern == term
    } else {
        pattern.symbol() == term.symbol() && match_args(pattern, term, trail)
    }
}

fn match_args(pattern: Term, term: Term, trail: &mut Trail) -> bool {
    pattern.weight() <= term.weight()
        && pattern.args().iter().zip(term.args()).all(|(&s, &t)| match_term(s, t, trail))
}

/// Whether one side of a literal could match another. A variable does not match an atom.
fn may_match(pattern: Term, term: Term) -> bool {
    if pattern.is_variable() {
        !term.has(e_sys::TPPredPos)
    } else {
        pattern.symbol() == term.symbol() && pattern.weight() <= term.weight()
    }
}

fn each(mut images: Images) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let image = (images != 0).then(|| images.trailing_zeros())?;
        images &= images - 1;
        Some(image)
    })
}

impl Matcher {
    fn subsumes(
        &mut self,
        general: impl Iterator<Item = Literal>,
        special: impl Iterator<Item = Literal>,
    ) -> bool {
        self.targets.clear();
        self.targets.extend(special);
        self.goals.clear();
        for literal in general {
            let images = self.plausible_images(literal);
            if images == 0 {
                return false;
            }
            self.goals.push((literal, images));
        }
        let found = self.solve(0, Images::MAX);
        self.trail.undo(0);
        found
    }

    fn plausible_images(&self, literal: Literal) -> Images {
        // The instances of an oriented equation are oriented the same way.
        let oriented = literal.has(e_sys::EPIsOriented);
        let mut images = 0;
        for (index, target) in self.targets.iter().enumerate() {
            if target.kind() == literal.kind() && (!oriented || target.has(e_sys::EPIsOriented)) {
                let fits = |s, t| may_match(literal.left, s) && may_match(literal.right, t);
                let straight = fits(target.left, target.right);
                let swapped = !oriented && fits(target.right, target.left);
                if straight || swapped {
                    images |=
                        (Images::from(straight) | (Images::from(swapped) << 1)) << (2 * index);
                }
            }
        }
        images
    }

    fn map(&mut self, literal: Literal, image: u32) -> bool {
        let Literal { left, right, .. } = self.targets[image as usize / 2];
        let (left, right) = if image & 1 == 0 { (left, right) } else { (right, left) };
        match_term(literal.left, left, &mut self.trail)
            && match_term(literal.right, right, &mut self.trail)
    }

    /// Maps the goals from `start` on to `free` images. The caller undoes the bindings.
    fn solve(&mut self, start: usize, mut free: Images) -> bool {
        let (mut first, end) = (start, self.goals.len());
        let taken = |image: u32| !(3 << (image & !1));
        // Goals with one image leave no choice, and their bindings make the others cheap to narrow.
        for index in start..end {
            let (literal, images) = self.goals[index];
            let images = images & free;
            if images & images.wrapping_sub(1) == 0 {
                if images == 0 || !self.map(literal, images.trailing_zeros()) {
                    return false;
                }
                free &= taken(images.trailing_zeros());
                self.goals.swap(first, index);
                first += 1;
            }
        }
        if first == end {
            return true;
        }
        let bound = self.trail.0.len();
        for index in first..end {
            let (literal, images) = self.goals[index];
            let mut narrowed = 0;
            for image in each(images & free) {
                narrowed |= Images::from(self.map(literal, image)) << image;
                self.trail.undo(bound);
            }
            if narrowed == 0 {
                return false;
            }
            self.goals[index].1 = narrowed;
            if narrowed.count_ones() < self.goals[first].1.count_ones() {
                self.goals.swap(first, index);
            }
        }
        let (literal, images) = self.goals[first];
        each(images).any(|image| {
            self.trail.undo(bound);
            self.goals.truncate(end);
            self.goals.extend_from_within(first + 1..);
            self.map(literal, image) && self.solve(end, free & taken(image))
        })
    }
}

/// Whether `general` subsumes `special`, which has at most `ENGINE_MAX_LITERALS` literals.
#[unsafe(no_mangle)]
extern "C" fn EngineSubsumes(general: Clause, special: Clause) -> bool {
    thread_local!(static MATCHER: RefCell<Matcher> = RefCell::default());
    MATCHER.with_borrow_mut(|matcher| matcher.subsumes(general.literals(), special.literals()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Bank, Substitution, matches};
    use super::*;

    fn by_definition(general: &[Literal], special: &[Literal], bound: &Substitution) -> bool {
        let Some((literal, rest)) = general.split_first() else { return true };
        special.iter().enumerate().any(|(index, target)| {
            let others = [&special[..index], &special[index + 1..]].concat();
            [(target.left, target.right), (target.right, target.left)].iter().any(|&(s, t)| {
                let mut bound = bound.clone();
                literal.kind() == target.kind()
                    && matches(literal.left, s, &mut bound)
                    && matches(literal.right, t, &mut bound)
                    && by_definition(rest, &others, &bound)
            })
        })
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut bank = Bank::new(5);
        let mut matcher = Matcher::default();
        let mut verdicts = [0, 0];
        for round in 0..10_000 {
            let general = bank.clause(5, round % 3);
            let mut special = bank.weakening(&general);
            special.extend(bank.weakening(&general));
            special.retain(|_| bank.rng.u8(..4) > 0);
            let verdict = matcher.subsumes(general.iter().copied(), special.iter().copied());
            assert_eq!(verdict, by_definition(&general, &special, &Substitution::new()));
            assert!(bank.variables().iter().all(|variable| variable.binding().is_none()));
            verdicts[usize::from(verdict)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
    }
}
