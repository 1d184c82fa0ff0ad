//! Clauses without terms, and with as few variables each as possible.
//!
//! A function becomes the relation between its arguments and its value. A clause with `v`
//! variables has `n^v` instances, so ground terms get names, and clauses are split by new relations.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::prover::{Clause, Signature, State, Term};

/// A variable of some clause, or a place of some relation. Each has a sort.
pub type Slot = usize;

pub struct Relation {
    /// A function's value comes last.
    pub places: Vec<Slot>,
    pub is_function: bool,
    /// The index of its symbol, unless it is new.
    pub symbol: Option<usize>,
    pub occurrences: usize,
}

pub struct Literal {
    pub is_positive: bool,
    /// None for equality, which is only ever positive.
    pub relation: Option<usize>,
    pub arguments: Vec<Slot>,
}

#[derive(Default)]
pub struct Theory {
    pub relations: Vec<Relation>,
    pub clauses: Vec<Vec<Literal>>,
    /// Slots that must have one sort are joined in a tree. Sorts are as fine as the clauses allow,
    /// since each has symmetries of its own to break.
    sorts: Vec<Slot>,
    /// By sort, how many elements are enough for it.
    bounds: Vec<usize>,
}

pub fn variables(literals: &[Literal]) -> BTreeSet<Slot> {
    literals.iter().flat_map(|literal| &literal.arguments).copied().collect()
}

impl Theory {
    /// There is none if some term has a meaning of its own, as a number or a truth value has.
    pub fn of(state: State<'_>) -> Option<Self> {
        let mut flattener = Flattener {
            signature: state.signature(),
            theory: Self::default(),
            relations: FxHashMap::default(),
            names: FxHashMap::default(),
            unbounded: Vec::new(),
        };
        for clause in state.axioms().iter() {
            flattener.add(clause).filter(|()| !state.is_time_up())?;
        }
        let Flattener { mut theory, unbounded, .. } = flattener;
        theory.sorts = (0..theory.sorts.len()).map(|slot| theory.root(slot)).collect();

        // A sort needs no more elements than its constants name, unless a function makes new ones
        // or an equation limits their number.
        theory.bounds = vec![0; theory.sorts.len()];
        let functions = theory.relations.iter().filter(|relation| relation.is_function);
        let values = functions.map(|it| (it.places[it.places.len() - 1], it.places.len() == 1));
        for (slot, is_constant) in values.chain(unbounded.into_iter().map(|slot| (slot, false))) {
            let bound = &mut theory.bounds[theory.sorts[slot]];
            *bound = if is_constant { bound.saturating_add(1) } else { usize::MAX };
        }
        Some(theory)
    }

    pub fn sort(&self, slot: Slot) -> Slot {
        self.sorts[slot]
    }

    /// How many elements a slot ranges over in a model of this size.
    pub fn range(&self, slot: Slot, size: usize) -> usize {
        self.bounds[self.sort(slot)].clamp(1, size)
    }

    /// If there is a model, there is one that is no larger.
    pub fn largest_size(&self) -> usize {
        self.bounds.iter().copied().fold(1, usize::max)
    }

    fn slot(&mut self) -> Slot {
        self.sorts.push(self.sorts.len());
        self.sorts.len() - 1
    }

    fn root(&mut self, mut slot: Slot) -> Slot {
        while self.sorts[slot] != slot {
            self.sorts[slot] = self.sorts[self.sorts[slot]];
            slot = self.sorts[slot];
        }
        slot
    }

    fn join(&mut self, a: Slot, b: Slot) {
        let (a, b) = (self.root(a), self.root(b));
        self.sorts[a.max(b)] = a.min(b);
    }

    fn relation(&mut self, places: usize, is_function: bool, symbol: Option<usize>) -> usize {
        let places = (0..places).map(|_| self.slot()).collect();
        self.relations.push(Relation { places, is_function, symbol, occurrences: 0 });
        self.relations.len() - 1
    }

    fn literal(&mut self, is_positive: bool, relation: usize, arguments: Vec<Slot>) -> Literal {
        self.relations[relation].occurrences += 1;
        for (place, &argument) in arguments.iter().enumerate() {
            self.join(argument, self.relations[relation].places[place]);
        }
        Literal { is_positive, relation: Some(relation), arguments }
    }

    /// Splits off the variable with the fewest neighbours, as long as it is not next to all.
    fn add(&mut self, mut literals: Vec<Literal>) {
        loop {
            let mut neighbours = BTreeMap::<Slot, BTreeSet<Slot>>::new();
            for Literal { arguments, .. } in &literals {
                arguments
                    .iter()
                    .for_each(|&it| neighbours.entry(it).or_default().extend(arguments));
            }
            let fewest = neighbours.values().min_by_key(|near| near.len());
            let Some(near) = fewest.filter(|near| near.len() < neighbours.len()) else { break };
            let (mut part, mut rest): (Vec<_>, Vec<_>) =
                literals.into_iter().partition(|it| it.arguments.iter().all(|x| near.contains(x)));
            let shared = Vec::from_iter(variables(&rest).intersection(near).copied());
            let link = self.relation(shared.len(), false, None);
            part.push(self.literal(true, link, shared.clone()));
            rest.push(self.literal(false, link, shared));
            self.clauses.push(part);
            literals = rest;
        }
        self.clauses.push(literals);
    }
}

struct Flattener<'e> {
    signature: Signature<'e>,
    theory: Theory,
    /// By the index of a symbol.
    relations: FxHashMap<usize, usize>,
    /// The constant that stands for a ground term.
    names: FxHashMap<Term<'e>, usize>,
    /// Variables that are a side of a positive equation.
    unbounded: Vec<Slot>,
}

/// A clause in the making.
#[derive(Default)]
struct Draft<'e> {
    literals: Vec<Literal>,
    /// The variable that stands for each term.
    values: FxHashMap<Term<'e>, Slot>,
}

impl<'e> Flattener<'e> {
    fn add(&mut self, clause: Clause<'e>) -> Option<()> {
        let mut draft = Draft::default();
        // Positive equations go last, when it is known which of their sides have a variable.
        let mut literals = Vec::from_iter(clause.literals());
        literals.sort_by_key(|literal| literal.is_equation() && literal.is_positive());
        for literal in literals {
            let [mut left, mut right] = literal.sides();
            if !literal.is_equation() {
                let (relation, arguments) = self.application(left, &mut draft)?;
                draft.literals.push(self.theory.literal(
                    literal.is_positive(),
                    relation,
                    arguments,
                ));
                continue;
            }
            if right.is_variable() || draft.values.contains_key(&right) {
                (left, right) = (right, left);
            }
            let x = self.value(left, &mut draft)?;
            if literal.is_positive() && left.is_variable() {
                self.unbounded.push(x);
            }
            if literal.is_positive() && !right.is_variable() && !draft.values.contains_key(&right) {
                let graph = self.graph(true, right, x, &mut draft)?;
                draft.literals.push(graph);
                continue;
            }
            let y = self.value(right, &mut draft)?;
            self.theory.join(x, y);
            if !literal.is_positive() {
                let uses = draft.literals.iter_mut().flat_map(|it| &mut it.arguments);
                uses.chain(draft.values.values_mut()).filter(|it| **it == y).for_each(|it| *it = x);
                continue;
            }
            self.unbounded.extend(right.is_variable().then_some(y));
            draft.literals.push(Literal {
                is_positive: true,
                relation: None,
                arguments: vec![x, y],
            });
        }
        self.theory.add(draft.literals);
        Some(())
    }

    /// The relation of a term's head, and the variables for its arguments.
    fn application(&mut self, term: Term<'e>, draft: &mut Draft<'e>) -> Option<(usize, Vec<Slot>)> {
        let symbol =
            self.signature.head(term).filter(|it| !it.is_built_in() && !it.is_distinct())?;
        let (is_function, index) = (term.is_individual(), symbol.index());
        let places = term.args().len() + usize::from(is_function);
        let new = || self.theory.relation(places, is_function, Some(index));
        let relation = *self.relations.entry(index).or_insert_with(new);
        let arguments = term.args().map(|argument| self.value(argument, draft));
        Some((relation, arguments.collect::<Option<_>>()?))
    }

    /// The literal that says whether a term, which is no variable, has this value.
    fn graph(
        &mut self,
        sign: bool,
        term: Term<'e>,
        value: Slot,
        draft: &mut Draft<'e>,
    ) -> Option<Literal> {
        let (relation, mut arguments) = match term.is_ground() && term.args().len() > 0 {
            _ if !term.is_individual() => return None,
            true => (self.name(term)?, Vec::new()),
            false => self.application(term, draft)?,
        };
        arguments.push(value);
        Some(self.theory.literal(sign, relation, arguments))
    }

    fn name(&mut self, term: Term<'e>) -> Option<usize> {
        if !self.names.contains_key(&term) {
            let (mut draft, value) = (Draft::default(), self.theory.slot());
            let (function, mut arguments) = self.application(term, &mut draft)?;
            let name = self.theory.relation(1, true, None);
            arguments.push(value);
            draft.literals.push(self.theory.literal(false, function, arguments));
            draft.literals.push(self.theory.literal(true, name, vec![value]));
            self.theory.add(draft.literals);
            self.names.insert(term, name);
        }
        self.names.get(&term).copied()
    }

    fn value(&mut self, term: Term<'e>, draft: &mut Draft<'e>) -> Option<Slot> {
        if !draft.values.contains_key(&term) && term.is_individual() {
            let value = self.theory.slot();
            if !term.is_variable() {
                let graph = self.graph(false, term, value, draft)?;
                draft.literals.push(graph);
            }
            draft.values.insert(term, value);
        }
        draft.values.get(&term).copied()
    }
}
