//! What the axioms and the conjecture say about each symbol, edge and term, without its name.

use wide::f32x8;

use crate::heuristics::GoalDistance;
use crate::prover::{Clause, Literal, Signature, State, Term};

/// Edges are hashed to this many places.
const EDGES: usize = 1 << 15;
const IN_CONJECTURE: u8 = 1;
const IN_AXIOM: u8 = 2;

/// What a symbol adds to the sums over a term.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// Is in the conjecture, is a constant of it, is a Skolem symbol, is a definition, is a
    /// constant, has three arguments or more; its distance; its rarity.
    pub kind: f32x8,
    /// Is in a unit axiom, is in a ground one, is commutative, is a unary function, is a binary
    /// one, is a Skolem function; how often it occurs; the share of that in the conjecture.
    pub usage: f32x8,
    /// All that a shape knows of it.
    pub colour: u64,
}

/// How the problem uses a predicate with one sign.
#[derive(Clone, Copy, Default)]
pub struct Polarity {
    pub literals: f32,
    pub is_in_conjecture: bool,
    pub is_a_unit: bool,
}

#[derive(Clone, Copy, Default)]
struct Occurrences {
    all: f32,
    in_conjecture: f32,
    is_in_unit: bool,
    is_in_ground: bool,
}

pub struct Vocabulary {
    symbols: Vec<Traits>,
    /// By predicate, the negative one first. Equality is at 0.
    polarities: Vec<[Polarity; 2]>,
    /// Where each edge from a symbol to the head of an argument occurs.
    edges: Vec<u8>,
    /// By id, whether a term is part of the conjecture.
    conjecture_terms: Vec<bool>,
}

/// The index of a term's head, or 0 for a variable.
pub fn head(signature: Signature<'_>, term: Term<'_>) -> usize {
    signature.head(term).map_or(0, |symbol| symbol.index())
}

/// The index of a literal's predicate, or 0 for equality.
pub fn predicate(signature: Signature<'_>, literal: Literal<'_>) -> usize {
    if literal.is_equation() { 0 } else { head(signature, literal.sides()[0]) }
}

/// Roughly half of log2(1 + x), and far cheaper: a float's bits are nearly its logarithm.
pub fn squash(x: f32) -> f32 {
    ((1.0 + x).to_bits() - 1.0_f32.to_bits()) as f32 / (1 << 24) as f32
}

fn edge(parent: usize, position: usize, child: usize) -> usize {
    let key = (parent as u64) << 34 ^ (position as u64) << 28 ^ child as u64;
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 49) as usize % EDGES
}

impl Vocabulary {
    pub fn new(state: State<'_>) -> Self {
        let signature = state.signature();
        let mut this = Self {
            symbols: vec![Traits::default(); signature.index_bound()],
            polarities: vec![Default::default(); signature.index_bound()],
            edges: vec![0; EDGES],
            conjecture_terms: Vec::new(),
        };
        let mut occurrences = vec![Occurrences::default(); signature.index_bound()];
        state.axioms().iter().for_each(|axiom| this.read(signature, axiom, &mut occurrences));

        let distance = GoalDistance::measure(state, 1.5);
        let total: f32 = occurrences.iter().map(|it| it.all).sum();
        for symbol in signature.symbols() {
            let (near, arity) = (distance.is_in_conjecture(symbol), symbol.arity());
            let (seen, is_function) = (occurrences[symbol.index()], !symbol.is_predicate());
            let kind = f32x8::from_array([
                near.into(),
                (near && arity == 0).into(),
                (!near && symbol.is_skolem()).into(),
                symbol.is_definition().into(),
                (!near && arity == 0).into(),
                (arity > 2).into(),
                distance.get(symbol).map_or(3.0, |steps| steps.min(5) as f32 / 2.0),
                squash(total / seen.all.max(1.0)) / 2.0,
            ]);
            let usage = f32x8::from_array([
                seen.is_in_unit.into(),
                seen.is_in_ground.into(),
                symbol.is_commutative().into(),
                (is_function && arity == 1).into(),
                (is_function && arity == 2).into(),
                (symbol.is_skolem() && arity > 0).into(),
                squash(seen.all) / 2.0,
                seen.in_conjecture / seen.all.max(1.0),
            ]);
            let is_new = symbol.is_skolem() || symbol.is_definition();
            let colour = 4 * arity as u64 + 2 * u64::from(is_function) + u64::from(is_new);
            this.symbols[symbol.index()] = Traits { kind, usage, colour };
        }
        this
    }

    fn read(&mut self, signature: Signature<'_>, axiom: Clause<'_>, seen: &mut [Occurrences]) {
        let (is_goal, is_unit, is_ground) =
            (axiom.is_conjecture(), axiom.length() == 1, axiom.is_ground());
        let mut note = |term: Term<'_>| {
            let parent = head(signature, term);
            let seen = &mut seen[parent];
            seen.all += 1.0;
            seen.in_conjecture += f32::from(is_goal);
            seen.is_in_unit |= is_unit;
            seen.is_in_ground |= is_ground;
            for (position, arg) in term.args().enumerate() {
                self.edges[edge(parent, position, head(signature, arg))] |=
                    if is_goal { IN_CONJECTURE } else { IN_AXIOM };
            }
            if is_goal && term.args().len() > 0 {
                let id = term.id() as usize;
                self.conjecture_terms.resize(self.conjecture_terms.len().max(id + 1), false);
                self.conjecture_terms[id] = true;
            }
        };
        axiom.terms().for_each(|side| side.walk(&mut note));
        for literal in axiom.literals() {
            let signs = &mut self.polarities[predicate(signature, literal)];
            let polarity = &mut signs[usize::from(literal.is_positive())];
            polarity.literals += 1.0;
            polarity.is_in_conjecture |= is_goal;
            polarity.is_a_unit |= is_unit;
        }
    }

    pub fn traits(&self, symbol: usize) -> Traits {
        // Only splitting adds symbols during a search.
        self.symbols.get(symbol).copied().unwrap_or_else(|| Traits {
            kind: f32x8::from_array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
            usage: f32x8::ZERO,
            colour: 1,
        })
    }

    pub fn polarity(&self, predicate: usize, is_positive: bool) -> Polarity {
        let signs = self.polarities.get(predicate);
        signs.map_or_else(Polarity::default, |signs| signs[usize::from(is_positive)])
    }

    /// 0 for an edge that is new, 1 for the conjecture's, 2 for the axioms' and 3 for both.
    pub fn origin(&self, parent: usize, position: usize, child: usize) -> usize {
        self.edges[edge(parent, position, child)].into()
    }

    pub fn is_in_conjecture(&self, term: Term<'_>) -> bool {
        self.conjecture_terms.get(term.id() as usize) == Some(&true)
    }
}
