//! Sums over the nodes of a term. A new clause is mostly made of old terms, so they are cached.

use wide::{f32x4, f32x8};

use super::vocabulary::{Vocabulary, head};
use crate::prover::{Signature, Term};

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 1 << 10;

const fn unit(lane: usize) -> f32x8 {
    let mut lanes = [0.0; 8];
    lanes[lane] = 1.0;
    f32x8::from_array(lanes)
}

/// What an edge adds to [`Summary::counts`], by its origin.
const EDGE: [f32x8; 4] = [unit(0), unit(1), unit(2), unit(3)];

#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// The sums of the symbols' [`Traits`](super::vocabulary::Traits).
    pub kind: f32x8,
    pub usage: f32x8,
    /// Edges of each of the four origins, terms of the conjecture, symbols, symbols in ground
    /// terms, and arguments with their parent's head.
    pub counts: f32x8,
    /// The greatest distance, depth, weight of a term of the conjecture, and rarity.
    pub peaks: f32x4,
    /// Sets, folded to 64 members.
    pub variables: u64,
    pub repeated_variables: u64,
    pub symbols: u64,
    /// A hash that is the same for terms that differ only in their names.
    pub shape: u64,
}

pub fn mix(hash: u64, part: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

impl Summary {
    /// Adds everything but the shape.
    pub fn absorb(&mut self, other: &Self) {
        self.kind += other.kind;
        self.usage += other.usage;
        self.counts += other.counts;
        self.peaks = self.peaks.fast_max(other.peaks);
        self.repeated_variables |= other.repeated_variables | self.variables & other.variables;
        self.variables |= other.variables;
        self.symbols |= other.symbols;
    }
}

pub struct Summaries {
    pub vocabulary: Vocabulary,
    /// The id of the term in each slot; no term has 0.
    ids: Vec<i64>,
    slots: Vec<Summary>,
}

impl Summaries {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, ids: vec![0; SLOTS], slots: vec![Summary::default(); SLOTS] }
    }

    /// Adds a term to `sum`, and returns its shape.
    #[inline]
    pub fn add(&mut self, signature: Signature<'_>, term: Term<'_>, sum: &mut Summary) -> u64 {
        if let Some(index) = term.variable_index() {
            sum.repeated_variables |= sum.variables & 1 << (index % 64);
            sum.variables |= 1 << (index % 64);
            sum.peaks = sum.peaks.fast_max(f32x4::from_array([0.0, 1.0, 0.0, 0.0]));
            return 0;
        }
        let slot = term.id() as usize % SLOTS;
        if self.ids[slot] != term.id() {
            self.slots[slot] = self.compute(signature, term);
            self.ids[slot] = term.id();
        }
        sum.absorb(&self.slots[slot]);
        self.slots[slot].shape
    }

    fn compute(&mut self, signature: Signature<'_>, term: Term<'_>) -> Summary {
        let own = head(signature, term);
        let traits = self.vocabulary.traits(own);
        let (mut sum, mut shape) = (Summary::default(), mix(0, traits.colour));
        let (mut nested, mut previous) = (0.0, None);
        for (position, arg) in term.args().enumerate() {
            let child = head(signature, arg);
            sum.counts += EDGE[self.vocabulary.origin(own, position, child)];
            nested += f32::from(child == own);
            let likeness = u64::from(child == own) + 2 * u64::from(previous == Some(arg));
            shape = mix(shape, self.add(signature, arg, &mut sum) ^ likeness);
            previous = Some(arg);
        }
        let shared = f32::from(self.vocabulary.is_in_conjecture(term));
        let ([.., distance, rarity], depth) = (traits.kind.to_array(), sum.peaks.to_array()[1]);
        sum.absorb(&Summary {
            kind: traits.kind,
            usage: traits.usage,
            counts: f32x8::from_array([
                0.0,
                0.0,
                0.0,
                0.0,
                shared,
                1.0,
                term.is_ground().into(),
                nested,
            ]),
            peaks: f32x4::from_array([
                distance,
                depth + 1.0,
                shared * term.weight() as f32,
                rarity,
            ]),
            symbols: 1 << (own % 64),
            ..Summary::default()
        });
        let distinct = sum.variables.count_ones() << 8 | sum.repeated_variables.count_ones();
        Summary { shape: mix(shape, distinct.into()), ..sum }
    }
}
