//! The clause sets as a relational example for [DISTILL](crate::learn::distill).
//!
//! Its nodes are clauses, their literals, and the symbols at and just below the top of those. It is
//! a sample of bounded size, so its counts cost the same on any problem.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::learn::distill::Example;
use crate::learn::distill::Value::{Nominal, Numeric};
use crate::prover::{Clause, State, Symbol};

/// The most clauses of the conjecture, and the most others.
const CLAUSES: [usize; 2] = [4, 12];
/// The most literals of a clause, and the most arguments of a side.
const WIDTH: usize = 3;

/// The sorts of nodes. Clauses of the conjecture are aligned only with each other.
const CONJECTURE: u32 = 0;
const CLAUSE: u32 = 1;
const LITERAL: u32 = 2;
const SYMBOL: u32 = 3;

/// The labels of links.
const HAS_LITERAL: u32 = 0;
const HAS_HEAD: u32 = 1;
const HAS_ARGUMENT: u32 = 2;

/// The name of the feature that holds a pattern's count.
pub fn count_name(pattern: usize) -> String {
    format!("distill_{pattern}")
}

/// The first clauses of the conjecture, and the youngest of the processed ones.
pub fn structure(state: State<'_>) -> Example {
    let mut builder = Builder::default();
    for clause in state.axioms().iter().filter(|it| it.is_conjecture()).take(CLAUSES[0]) {
        builder.add_clause(state, clause, CONJECTURE);
    }
    let mut processed = Vec::from_iter(state.processed());
    processed.sort_by_key(|clause| Reverse(clause.birth()));
    for clause in processed.into_iter().take(CLAUSES[1]) {
        builder.add_clause(state, clause, CLAUSE);
    }
    builder.example
}

#[derive(Default)]
struct Builder {
    example: Example,
    /// The node of each symbol, by its index.
    symbols: HashMap<usize, usize>,
}

impl Builder {
    fn add_clause(&mut self, state: State<'_>, clause: Clause<'_>, sort: u32) {
        let sizes = [clause.positives() as u64, clause.negatives() as u64, clause.proof_depth()];
        let owner = self.example.add_node(sort, sizes.map(|size| Numeric(size as f32)).into());
        for literal in clause.literals().take(WIDTH) {
            let sides = literal.sides();
            let attributes = vec![
                Nominal(literal.is_positive().into()),
                Nominal(literal.is_equation().into()),
                Nominal(sides.iter().all(|side| side.is_ground()).into()),
                Numeric(sides[0].depth().max(sides[1].depth()) as f32),
            ];
            let node = self.example.add_node(LITERAL, attributes);
            self.example.add_link(owner, node, HAS_LITERAL);
            for side in sides {
                let below = side.args().take(WIDTH).map(|argument| (argument, HAS_ARGUMENT));
                for (term, label) in below.chain([(side, HAS_HEAD)]) {
                    if let Some(symbol) =
                        state.signature().head(term).filter(|it| !it.is_built_in())
                    {
                        let symbol = self.symbol(symbol);
                        self.example.add_link(node, symbol, label);
                    }
                }
            }
        }
    }

    fn symbol(&mut self, symbol: Symbol<'_>) -> usize {
        *self.symbols.entry(symbol.index()).or_insert_with(|| {
            let flags = [symbol.is_predicate(), symbol.is_skolem()].map(|it| Nominal(it.into()));
            self.example.add_node(SYMBOL, vec![Numeric(symbol.arity() as f32), flags[0], flags[1]])
        })
    }
}
