//! What a learned scorer sees of a clause. No name is among it, so a scorer carries over from one
//! library to the next. Stored scorers depend on every detail here, and new inputs go last.

use rustc_hash::FxHashMap;
use wide::f32x8;

use super::reputation::{Kin, Shape};
use super::summary::{Summaries, Summary, mix};
use super::vocabulary::{Vocabulary, predicate, squash};
use crate::prover::{Clause, ClauseId, Rule, Signature, State};

/// The inputs that need no [reputations](super::reputation).
pub const PLAIN_INPUTS: usize = 86;

/// Things that have been seen are counted in this many places.
const TALLIES: usize = 1 << 16;

/// An ancestor this far back counts for nothing.
const GENERATIONS: u32 = 16;

/// Sums over the literals of a clause.
#[derive(Default)]
struct Outline {
    terms: Summary,
    weight: f32,
    positive_weight: f32,
    heaviest: f32,
    lighter_sides: f32,
    variables: f32,
    equations: f32,
    disequations: f32,
    ground: f32,
    naked: f32,
    /// The variables of the negative literals, and of the positive ones.
    variables_by_sign: [u64; 2],
    shape: Shape,
}

/// A clause that has children.
#[derive(Clone, Copy, Default)]
struct Parent {
    /// Half its own traits, and half those of its parents.
    lineage: f32x8,
    /// Its shape, and those of two parents.
    shapes: [Shape; 3],
    children: f32,
}

/// Describes the clauses of one search, in the order in which they are made.
pub struct Describer {
    summaries: Summaries,
    problem: [f32; 9],
    parents: FxHashMap<ClauseId, Parent>,
    tallies: Vec<u16>,
}

impl Describer {
    pub fn new(state: State<'_>) -> Self {
        let axioms = state.axioms();
        let sum = |of: fn(Clause<'_>) -> u64| axioms.iter().map(of).sum::<u64>() as f32;
        let (clauses, literals) = (axioms.len().max(1) as f32, sum(|c| c.length() as u64).max(1.0));
        let problem = [
            squash(clauses) / 2.0,
            sum(|c| c.literals().filter(|literal| literal.is_equation()).count() as u64) / literals,
            sum(|c| (c.length() == 1).into()) / clauses,
            sum(|c| (c.positives() <= 1).into()) / clauses,
            squash(sum(|c| c.weight()) / clauses) / 2.0,
            squash(sum(|c| c.is_conjecture().into())) / 2.0,
            sum(|c| c.is_ground().into()) / clauses,
            squash(sum(|c| c.weight()) / literals),
            state.signature().is_typed().into(),
        ];
        let summaries = Summaries::new(Vocabulary::new(state));
        Self { summaries, problem, parents: FxHashMap::default(), tallies: vec![0; TALLIES] }
    }

    fn outline(&mut self, signature: Signature<'_>, clause: Clause<'_>) -> Outline {
        let (mut it, mut shape) = (Outline::default(), 0_u64);
        for literal in clause.literals() {
            let sides = literal.sides();
            let sides = &sides[..1 + usize::from(literal.is_equation())];
            let weight: f32 = sides.iter().map(|side| side.weight() as f32).sum();
            it.weight += weight;
            it.heaviest = weight.max(it.heaviest);
            it.positive_weight += if literal.is_positive() { weight } else { 0.0 };
            it.ground += f32::from(sides.iter().all(|side| side.is_ground()));
            if let [left, right] = sides {
                *(if literal.is_positive() { &mut it.equations } else { &mut it.disequations }) +=
                    1.0;
                it.naked += f32::from(left.is_variable() || right.is_variable());
                it.lighter_sides += left.weight().min(right.weight()) as f32;
            }
            // Sums, since neither sides nor literals have an order.
            let (mut terms, mut own) = (Summary::default(), 0_u64);
            for &side in sides {
                it.variables += side.variable_count() as f32;
                own = own.wrapping_add(self.summaries.add(signature, side, &mut terms));
            }
            shape = shape.wrapping_add(mix(own, literal.is_positive().into()));
            it.variables_by_sign[usize::from(literal.is_positive())] |= terms.variables;
            it.terms.absorb(&terms);
        }
        let sets = [it.terms.variables, it.terms.repeated_variables, it.variables_by_sign[1]];
        it.shape = Shape::of(sets.map(|set| set.count_ones().into()).into_iter().fold(shape, mix));
        it
    }

    fn parent(&mut self, signature: Signature<'_>, clause: Clause<'_>, back: u32) -> &mut Parent {
        if !self.parents.contains_key(&clause.id()) {
            let outline = self.outline(signature, clause);
            let ([near, ..], symbols) =
                (outline.terms.kind.to_array(), outline.terms.counts.to_array()[5]);
            let own = f32x8::from_array([
                clause.is_conjecture().into(),
                outline.terms.peaks.to_array()[0],
                squash(outline.weight),
                near / symbols.max(1.0),
                squash(clause.length() as f32),
                (clause.positives() == 0).into(),
                (outline.variables == 0.0).into(),
                squash(outline.naked + outline.equations),
            ]);
            let mut shapes = [outline.shape, Shape::NONE, Shape::NONE];
            let (mut inherited, mut count) = (f32x8::ZERO, 0);
            for elder in clause.parents().take(if back < GENERATIONS { 2 } else { 0 }) {
                let elder = self.parent(signature, elder, back + 1);
                count += 1;
                inherited += elder.lineage;
                shapes[count] = elder.shapes[0];
            }
            let lineage = if count == 0 { own } else { (own + inherited / count as f32) / 2.0 };
            self.parents.insert(clause.id(), Parent { lineage, shapes, children: 0.0 });
        }
        self.parents.entry(clause.id()).or_default()
    }

    /// How often something has been seen before.
    fn tally(&mut self, hash: u64) -> f32 {
        let tally = &mut self.tallies[hash as usize % TALLIES];
        std::mem::replace(tally, tally.saturating_add(1)).into()
    }

    /// What the literals could resolve with, and how new they are to this search.
    fn prospects(&mut self, signature: Signature<'_>, clause: Clause<'_>) -> [f32; 8] {
        let [mut answering, mut echoing, mut facing_units, mut partners, mut seen] = [0.0; 5];
        let (mut fewest_partners, mut least_seen, mut skeleton) = (8.0_f32, 8.0_f32, 0_u64);
        for literal in clause.literals() {
            let (symbol, sign) = (predicate(signature, literal), literal.is_positive());
            let [same, opposite] =
                [sign, !sign].map(|sign| self.summaries.vocabulary.polarity(symbol, sign));
            answering += f32::from(opposite.is_in_conjecture);
            echoing += f32::from(same.is_in_conjecture);
            facing_units += f32::from(opposite.is_a_unit);
            partners += squash(opposite.literals);
            fewest_partners = fewest_partners.min(squash(opposite.literals));
            skeleton = skeleton.wrapping_add(mix(symbol as u64, sign.into()));

            let [left, right] = literal.sides().map(|side| mix(0, side.id() as u64));
            let before = squash(self.tally(mix(left.wrapping_add(right), sign.into())));
            seen += before;
            least_seen = least_seen.min(before);
        }
        let literals = clause.length().max(1) as f32;
        [
            answering / literals,
            echoing / literals,
            facing_units / literals,
            partners / literals / 2.0,
            fewest_partners / 2.0,
            seen / literals / 2.0,
            least_seen / 2.0,
            squash(self.tally(skeleton)) / 2.0,
        ]
    }

    /// Writes the clause's inputs, and returns the shapes whose reputations bear on it.
    pub fn describe(
        &mut self,
        signature: Signature<'_>,
        clause: Clause<'_>,
        inputs: &mut [f32; PLAIN_INPUTS],
    ) -> Kin {
        let it = self.outline(signature, clause);
        let mut kin = Kin { own: it.shape, parents: Default::default() };
        let [mut parents_weight, mut initial_parents, mut unit_parents, mut parents] = [0.0; 4];
        let (mut lineage, mut siblings) = (f32x8::ZERO, [0.0_f32; 2]);
        for (place, parent) in clause.parents().enumerate() {
            parents_weight += parent.weight() as f32;
            initial_parents += f32::from(parent.is_initial());
            unit_parents += f32::from(parent.length() == 1);
            if place < 2 {
                let parent = self.parent(signature, parent, 0);
                parents += 1.0;
                parent.children += 1.0;
                lineage += parent.lineage;
                (kin.parents[place], siblings[place]) = (parent.shapes, parent.children);
            }
        }

        let [near, near_constants, skolems, definitions, constants, wide, distance, rarity] =
            it.terms.kind.to_array();
        let [new_edges, goal_edges, axiom_edges, shared_edges, goal_terms, symbols, ground, nested] =
            it.terms.counts.to_array();
        let [farthest, depth, largest_goal_term, rarest] = it.terms.peaks.to_array();
        let edges = (new_edges + goal_edges + axiom_edges + shared_edges).max(1.0);
        let (symbols, size) = (symbols.max(1.0), |set: u64| set.count_ones() as f32);
        let counts = [
            it.weight,
            it.positive_weight,
            it.heaviest,
            it.lighter_sides,
            it.variables,
            size(it.terms.variables),
            size(it.terms.symbols),
            depth,
            clause.positives() as f32,
            clause.negatives() as f32,
            it.equations,
            it.disequations,
            it.ground,
            it.naked,
            near,
            near_constants,
            skolems,
            definitions,
            constants,
            new_edges,
            goal_terms,
            largest_goal_term,
            clause.proof_depth() as f32,
            clause.proof_size() as f32,
            clause.birth() as f32 / 8.0,
            parents_weight,
        ];
        let shares = [
            near / symbols,
            wide / symbols,
            distance / symbols,
            rarity / symbols,
            farthest,
            new_edges / edges,
            goal_edges / edges,
            shared_edges / edges,
            (clause.length() == 1).into(),
            (it.variables == 0.0).into(),
            clause.is_conjecture().into(),
            (clause.is_conjecture() || clause.is_in_support()).into(),
            clause.is_initial().into(),
            initial_parents,
            unit_parents,
            (clause.rule() == Some(Rule::FACTORING)).into(),
        ];
        let [in_negatives, in_positives] = it.variables_by_sign;
        let details = [
            squash(size(it.terms.variables & !it.terms.repeated_variables)),
            squash(size(in_positives & !in_negatives)),
            squash(size(in_negatives & !in_positives)),
            ground / symbols,
            nested / symbols,
            rarest,
            squash(it.weight * parents / parents_weight.max(1.0) * 4.0),
            squash(siblings[0].min(siblings[1])) / 2.0,
            squash(siblings[0].max(siblings[1])) / 2.0,
            squash(self.tally(it.shape.hash())) / 2.0,
            squash(self.tally(mix(it.terms.symbols, 0))) / 2.0,
        ];
        let prospects = self.prospects(signature, clause);

        let mut rest = &mut inputs[..];
        for part in [
            &counts.map(squash)[..],
            &shares,
            &self.problem,
            &details,
            &prospects,
            &(it.terms.usage / symbols).to_array(),
            &(lineage / parents.max(1.0)).to_array(),
        ] {
            rest.split_off_mut(..part.len()).expect("each input has a place").copy_from_slice(part);
        }
        debug_assert!(rest.is_empty());
        kin
    }
}
