//! First-order unification between any number of clauses. An abstraction or an applied variable
//! unifies only with a variable or with itself.

use super::{Signature, Term};

/// A term, and the number of the premise that it stands in.
type Placed<'e> = (Term<'e>, usize);

/// A substitution that grows and backtracks. E's clauses all use the same variables, so each term
/// comes with a number for its premise, and variables of different premises are different.
pub struct Unifier<'e> {
    signature: Signature<'e>,
    bindings: Vec<(Placed<'e>, Placed<'e>)>,
}

impl<'e> Unifier<'e> {
    /// The empty substitution.
    pub fn new(signature: Signature<'e>) -> Self {
        Self { signature, bindings: Vec::new() }
    }

    /// A point to [backtrack](Self::backtrack) to.
    pub fn mark(&self) -> usize {
        self.bindings.len()
    }

    /// Undoes the bindings that were made after `mark`.
    pub fn backtrack(&mut self, mark: usize) {
        self.bindings.truncate(mark);
    }

    /// Makes two terms equal in the most general way, or else changes nothing and returns false.
    pub fn unify(&mut self, left: (Term<'e>, usize), right: (Term<'e>, usize)) -> bool {
        let mark = self.mark();
        let unified = left.0.has_sort_of(right.0) && self.extend(left, right);
        if !unified {
            self.backtrack(mark);
        }
        unified
    }

    /// Follows bindings until the top of the term is a symbol or a free variable.
    pub(super) fn resolve(&self, mut term: Placed<'e>) -> Placed<'e> {
        while term.0.is_variable()
            && let Some(&(_, value)) = self.bindings.iter().find(|binding| binding.0 == term)
        {
            term = value;
        }
        term
    }

    fn extend(&mut self, left: Placed<'e>, right: Placed<'e>) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if left == right || left.0.is_ground() && right.0.is_ground() {
            return left.0 == right.0;
        }
        match (self.signature.head(left.0), self.signature.head(right.0)) {
            _ if left.0.is_variable() => self.bind(left, right),
            _ if right.0.is_variable() => self.bind(right, left),
            // Their arguments may have bound variables, and their instances may reduce.
            _ if [left.0, right.0].iter().any(|it| it.is_abstraction() || it.is_application()) => {
                false
            }
            (None, _) | (_, None) => false,
            (Some(f), Some(g)) => {
                let mut pairs = left.0.args().zip(right.0.args());
                f.index() == g.index()
                    && left.0.args().len() == right.0.args().len()
                    && pairs
                        .all(|(s, t)| s.has_sort_of(t) && self.extend((s, left.1), (t, right.1)))
            }
        }
    }

    fn bind(&mut self, variable: Placed<'e>, value: Placed<'e>) -> bool {
        let fits =
            variable.0.has_sort_of(value.0) && value.0.is_closed() && !self.occurs(variable, value);
        if fits {
            self.bindings.push((variable, value));
        }
        fits
    }

    fn occurs(&self, variable: Placed<'e>, term: Placed<'e>) -> bool {
        let (term, premise) = self.resolve(term);
        (term, premise) == variable
            || !term.is_ground() && term.args().any(|arg| self.occurs(variable, (arg, premise)))
    }
}
