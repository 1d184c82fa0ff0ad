//! The propositional problem of whether a theory has a model of one size.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};

use super::flat::{Literal, Relation, Theory, variables};
use super::structure::{Structure, Table};

/// A size that needs more literals than this is out of reach. So many take about 300 MB.
const MAX_LITERALS: f64 = 2e7;
/// What a propositional variable costs, in literals.
const VARIABLE_COST: f64 = 8.0;
/// Symmetries are broken among this many constants of each sort.
const ORDERED_CONSTANTS: usize = 64;

pub enum Outcome {
    Model(Structure),
    NoModel,
    /// The problem is too large, or time is up.
    OutOfReach,
}

struct Deadline<'a>(&'a dyn Fn() -> bool);

impl Callbacks for Deadline<'_> {
    fn stop(&self) -> bool {
        self.0()
    }
}

/// Steps through all tuples below `ranges`, the last place fastest. False after the last.
pub fn advance(tuple: &mut [usize], ranges: &[usize]) -> bool {
    tuple.iter_mut().zip(ranges).rev().any(|(element, &range)| {
        *element = if *element + 1 < range { *element + 1 } else { 0 };
        *element > 0
    })
}

struct Grounding<'a> {
    theory: &'a Theory,
    size: usize,
    solver: Solver<Deadline<'a>>,
    /// Each relation has a variable for each tuple, from this one on.
    starts: Vec<usize>,
    buffer: Vec<Lit>,
}

pub fn solve(theory: &Theory, size: usize, is_time_up: &dyn Fn() -> bool) -> Outcome {
    let solver = Solver::new(SolverOpts::default(), Deadline(is_time_up));
    let mut it = Grounding { theory, size, solver, starts: Vec::new(), buffer: Vec::new() };
    if it.cost() > MAX_LITERALS {
        return Outcome::OutOfReach;
    }
    theory.relations.iter().for_each(|relation| it.declare(relation));
    it.break_symmetries();
    for clause in &theory.clauses {
        if is_time_up() {
            return Outcome::OutOfReach;
        }
        it.instantiate(clause);
    }
    match it.solver.solve_limited(&[]) {
        verdict if verdict == lbool::TRUE => Outcome::Model(it.structure()),
        verdict if verdict == lbool::FALSE => Outcome::NoModel,
        _ => Outcome::OutOfReach,
    }
}

fn literal(variable: usize, is_positive: bool) -> Lit {
    Lit::new(Var::unsafe_from_idx(variable as u32), is_positive)
}

impl Grounding<'_> {
    fn ranges<'s>(&self, slots: impl IntoIterator<Item = &'s usize>) -> Vec<usize> {
        slots.into_iter().map(|&slot| self.theory.range(slot, self.size)).collect()
    }

    fn cost(&self) -> f64 {
        let tuples = |ranges: Vec<usize>| ranges.into_iter().map(|it| it as f64).product::<f64>();
        let table = |it: &Relation| {
            tuples(self.ranges(&it.places))
                * (VARIABLE_COST + f64::from(it.is_function) * self.size as f64)
        };
        let clause = |it: &Vec<Literal>| tuples(self.ranges(&variables(it))) * it.len() as f64;
        self.theory.relations.iter().map(table).chain(self.theory.clauses.iter().map(clause)).sum()
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(literals);
        self.solver.add_clause_reuse(&mut self.buffer);
    }

    /// Makes a relation's variables. A function has exactly one value for each tuple.
    fn declare(&mut self, relation: &Relation) {
        let (start, ranges) = (self.solver.num_vars() as usize, self.ranges(&relation.places));
        let end = start + ranges.iter().product::<usize>();
        self.starts.push(start);
        for _ in start..end {
            self.solver.new_var_default();
        }
        let Some(&values) = ranges.last().filter(|_| relation.is_function) else { return };
        for first in (start..end).step_by(values) {
            self.add((first..first + values).map(|value| literal(value, true)));
            for value in first..first + values {
                (first..value)
                    .for_each(|other| self.add([value, other].map(|it| literal(it, false))));
            }
        }
    }

    /// Elements can be renamed, so the constants of a sort may as well take them in order.
    fn break_symmetries(&mut self) {
        let mut sorts = BTreeMap::<_, Vec<_>>::new();
        for (relation, &start) in self.theory.relations.iter().zip(&self.starts) {
            if let (&[value], true) = (&relation.places[..], relation.is_function) {
                let constants = sorts.entry(self.theory.sort(value)).or_default();
                constants.push((Reverse(relation.occurrences), start));
            }
        }
        for (sort, mut constants) in sorts {
            constants.sort_unstable();
            for (rank, &(_, own)) in constants.iter().enumerate().take(ORDERED_CONSTANTS) {
                for element in 1..self.theory.range(sort, self.size) {
                    let earlier =
                        constants[..rank].iter().map(|it| literal(it.1 + element - 1, true));
                    self.add(earlier.chain([literal(own + element, false)]));
                }
            }
        }
    }

    fn instantiate(&mut self, clause: &[Literal]) {
        let slots = Vec::from_iter(variables(clause));
        let places = |it: &Literal| {
            Vec::from_iter(it.arguments.iter().filter_map(|slot| slots.binary_search(slot).ok()))
        };
        let (mut atoms, mut equations) = (Vec::new(), Vec::new());
        for it in clause {
            match it.relation {
                Some(relation) => atoms.push((self.starts[relation], it.is_positive, places(it))),
                None => equations.push(places(it)),
            }
        }
        let (ranges, mut tuple) = (self.ranges(&slots), vec![0; slots.len()]);
        loop {
            if !equations.iter().any(|sides| tuple[sides[0]] == tuple[sides[1]]) {
                self.add(atoms.iter().map(|(start, sign, places)| {
                    literal(
                        start + places.iter().fold(0, |at, &k| at * ranges[k] + tuple[k]),
                        *sign,
                    )
                }));
            }
            if !self.solver.is_ok() || !advance(&mut tuple, &ranges) {
                break;
            }
        }
    }

    fn structure(&self) -> Structure {
        let table = |(relation, &start): (&Relation, &usize)| {
            let mut ranges = self.ranges(&relation.places);
            let truths = &self.solver.get_model()[start..][..ranges.iter().product()];
            let cells = match ranges.pop_if(|_| relation.is_function) {
                Some(values) => {
                    let value = |row: &[lbool]| row.iter().position(|&it| it == lbool::TRUE);
                    truths.chunks(values).map(|row| value(row).unwrap_or(0)).collect()
                }
                None => truths.iter().map(|&truth| usize::from(truth == lbool::TRUE)).collect(),
            };
            Some((relation.symbol?, Table { is_function: relation.is_function, ranges, cells }))
        };
        let tables = self.theory.relations.iter().zip(&self.starts).filter_map(table);
        Structure { size: self.size, tables: tables.collect() }
    }
}
