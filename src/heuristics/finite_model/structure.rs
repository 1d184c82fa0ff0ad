//! A finite structure: whether it satisfies the clauses, and its description in TPTP.

use std::collections::BTreeMap;

use super::ground::advance;
use crate::heuristics::splitting::components;
use crate::prover::{Literal, Signature, State, Term};

/// The values of a function, or 0 and 1 for a predicate.
pub struct Table {
    pub is_function: bool,
    /// In each argument, the elements from the last of this range on behave alike.
    pub ranges: Vec<usize>,
    pub cells: Vec<usize>,
}

impl Table {
    fn at(&self, arguments: impl Iterator<Item = usize>) -> usize {
        let places = arguments.zip(&self.ranges);
        self.cells[places.fold(0, |at, (element, range)| at * range + element.min(range - 1))]
    }
}

/// Every sort has the elements below `size`.
pub struct Structure {
    pub size: usize,
    /// By the index of the symbol.
    pub tables: BTreeMap<usize, Table>,
}

/// Elements for the variables of some literals.
type Assignment<'e> = Vec<(Term<'e>, usize)>;

impl Structure {
    /// Evaluates E's own clauses, so that no fault in the translation can make a wrong answer.
    pub fn satisfies(&self, state: State<'_>) -> bool {
        state.axioms().iter().all(|clause| {
            let parts = components(clause.literals());
            parts.iter().any(|part| !self.may_falsify(state, part, &mut Vec::new()))
        })
    }

    /// Whether the assignment can be extended so that all literals are false, or time is up.
    fn may_falsify<'e>(
        &self,
        state: State<'e>,
        literals: &[Literal<'e>],
        known: &mut Assignment<'e>,
    ) -> bool {
        let mut open = Vec::new();
        let mut wanted = None;
        for &literal in literals {
            match self.truth(state.signature(), literal, known) {
                Ok(true) => return false,
                Ok(false) => {}
                Err(variable) => {
                    wanted.get_or_insert(variable);
                    open.push(literal);
                }
            }
        }
        let Some(variable) = wanted.filter(|_| !state.is_time_up()) else { return true };
        (0..self.size).any(|element| {
            known.push((variable, element));
            let found = self.may_falsify(state, &open, known);
            known.pop();
            found
        })
    }

    /// The error is a variable that has no element yet.
    fn truth<'e>(
        &self,
        signature: Signature<'e>,
        literal: Literal<'e>,
        known: &Assignment<'e>,
    ) -> Result<bool, Term<'e>> {
        let [left, right] = literal.sides();
        let expected = if literal.is_equation() { self.value(signature, right, known)? } else { 1 };
        Ok((self.value(signature, left, known)? == expected) == literal.is_positive())
    }

    fn value<'e>(
        &self,
        signature: Signature<'e>,
        term: Term<'e>,
        known: &Assignment<'e>,
    ) -> Result<usize, Term<'e>> {
        let Some(symbol) = signature.head(term) else {
            return known.iter().find(|entry| entry.0 == term).map(|entry| entry.1).ok_or(term);
        };
        let arguments = term.args().map(|argument| self.value(signature, argument, known));
        Ok(self.tables[&symbol.index()].at(arguments.collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    /// Formulas in the roles `fi_domain`, `fi_functors` and `fi_predicates`.
    pub fn describe(&self, signature: Signature<'_>) -> String {
        let choices = Vec::from_iter((0..self.size).map(|it| format!("X = {}", element(it))));
        let mut text = format!("fof(domain, fi_domain, ![X]: ({})).\n", choices.join(" | "));
        for symbol in signature.symbols() {
            let Some(table) = self.tables.get(&symbol.index()) else { continue };
            let (name, mut tuple) = (symbol.name(), vec![0; table.ranges.len()]);
            let mut facts = vec![self.fact(&name, table, &tuple)];
            while advance(&mut tuple, &table.ranges) {
                facts.push(self.fact(&name, table, &tuple));
            }
            let role = if table.is_function { "fi_functors" } else { "fi_predicates" };
            text += &format!("fof(table_{}, {role}, {}).\n", symbol.index(), facts.join(" & "));
        }
        text
    }

    /// One cell of a table. A variable stands for the elements that behave alike, since to list
    /// them could take far more cells than the table has.
    fn fact(&self, name: &str, table: &Table, tuple: &[usize]) -> String {
        let (mut arguments, mut variables, mut exceptions) =
            (Vec::new(), Vec::new(), String::new());
        for (place, (&own, &range)) in tuple.iter().zip(&table.ranges).enumerate() {
            if own + 1 < range || range == self.size {
                arguments.push(element(own));
            } else {
                arguments.push(format!("X{place}"));
                variables.push(format!("X{place}"));
                exceptions
                    .extend((0..own).map(|other| format!("X{place} = {} | ", element(other))));
            }
        }
        let term = match arguments.join(",") {
            arguments if arguments.is_empty() => name.to_owned(),
            arguments => format!("{name}({arguments})"),
        };
        let literal = match (table.is_function, table.at(tuple.iter().copied())) {
            (true, value) => format!("{term} = {}", element(value)),
            (false, 0) => format!("~{term}"),
            (false, _) => term,
        };
        match variables.join(",") {
            variables if variables.is_empty() => literal,
            variables => format!("(![{variables}]: ({exceptions}{literal}))"),
        }
    }
}

/// Distinct objects differ by definition.
fn element(number: usize) -> String {
    format!("\"{}\"", number + 1)
}
