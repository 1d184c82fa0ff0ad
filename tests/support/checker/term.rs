//! Many-sorted first-order logic, in which a formula is a term of sort `$o`.

use std::collections::BTreeSet;
use std::rc::Rc;

pub type Name = Rc<str>;
pub const BOOL: &str = "$o";
pub const INDIVIDUAL: &str = "$i";

/// Numbered in the order of binding, so that formulas that differ only in names are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var {
    pub id: usize,
    pub sort: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub name: Name,
    pub args: Vec<Name>,
    pub result: Name,
}

impl Symbol {
    /// Numerals and distinct objects: different ones are different things.
    pub fn is_value(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit() || "\"-".contains(first))
    }
}

/// Equivalence is `Eq` between formulas. `And` and `Or` have two operands, or none for a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Not,
    And,
    Or,
    Eq,
    Ite,
    Distinct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Exists,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Var(Var),
    App(Rc<Symbol>, Vec<Term>),
    Op(Op, Vec<Term>),
    Bind(Quantifier, Var, Box<Term>),
}

pub const TRUE: Term = Term::Op(Op::And, Vec::new());
pub const FALSE: Term = Term::Op(Op::Or, Vec::new());

impl std::ops::Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self::Op(Op::Not, vec![self])
    }
}

impl Term {
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Op(op, vec![left, right])
    }

    pub fn conjunction(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().reduce(|left, right| Self::binary(Op::And, left, right)).unwrap_or(TRUE)
    }

    pub fn bind(self, quantifier: Quantifier, vars: &[Var]) -> Self {
        vars.iter().rfold(self, |body, var| Self::Bind(quantifier, var.clone(), body.into()))
    }

    pub fn sort(&self) -> Name {
        match self {
            Self::Var(var) => var.sort.clone(),
            Self::App(symbol, _) => symbol.result.clone(),
            Self::Op(Op::Ite, args) => args[1].sort(),
            _ => BOOL.into(),
        }
    }

    pub fn is_formula(&self) -> bool {
        &*self.sort() == BOOL
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::Var(_) => &[],
            Self::App(_, args) | Self::Op(_, args) => args,
            Self::Bind(_, _, body) => std::slice::from_ref(body),
        }
    }

    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Var(_) => self.clone(),
            Self::App(symbol, args) => Self::App(symbol.clone(), args.iter().map(change).collect()),
            Self::Op(op, args) => Self::Op(*op, args.iter().map(change).collect()),
            Self::Bind(quantifier, var, body) => {
                Self::Bind(*quantifier, var.clone(), change(body).into())
            }
        }
    }

    /// This term and all that it contains, outermost first.
    pub fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let term = stack.pop()?;
            stack.extend(term.children().iter().rev());
            Some(term)
        })
    }

    pub fn symbols(&self) -> BTreeSet<Rc<Symbol>> {
        let head = |term: &Self| match term {
            Self::App(symbol, _) => Some(symbol.clone()),
            _ => None,
        };
        self.subterms().filter_map(head).collect()
    }

    pub fn has_free(&self, var: &Var) -> bool {
        match self {
            Self::Var(other) => other == var,
            Self::Bind(_, other, _) if other == var => false,
            _ => self.children().iter().any(|child| child.has_free(var)),
        }
    }

    /// Replaces free variables. No binder may be free in a value, which the numbering sees to.
    pub fn substitute(&self, values: &[(Var, Self)]) -> Self {
        let value = |var| values.iter().rfind(|(other, _)| other == var);
        match self {
            Self::Var(var) => value(var).map_or(self, |(_, value)| value).clone(),
            Self::Bind(_, var, _) if value(var).is_some() => {
                let outer: Vec<_> = values.iter().filter(|(v, _)| v != var).cloned().collect();
                self.map(|body| body.substitute(&outer))
            }
            _ => self.map(|child| child.substitute(values)),
        }
    }

    /// The leading universal variables, and the rest.
    pub fn prefix(&self) -> (Vec<Var>, &Self) {
        let (mut vars, mut matrix) = (Vec::new(), self);
        while let Self::Bind(Quantifier::All, var, body) = matrix {
            vars.push(var.clone());
            matrix = body;
        }
        (vars, matrix)
    }
}
