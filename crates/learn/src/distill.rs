//! Sebag's DISTILL: a map from relational examples to vectors of counts.
//!
//! A pattern comes from two examples `E` and `F`. An alignment of `E`'s nodes with `F`'s makes them comparable, and
//! yields the selectors that `E` satisfies and `F` does not. The pattern is the conjunction, over some sampled
//! alignments, of the disjunction of those selectors. Its count for a third example is the largest `M` for which
//! one of a few sampled alignments satisfies `M` selectors of every disjunction.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{InvalidModel, require};

/// The value of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Only equality matters.
    Nominal(u32),
    /// The order matters.
    Numeric(f32),
}

/// Nodes with attributes, and labelled links between them. A relation of higher arity is a node of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Example {
    attributes: Vec<Vec<Value>>,
    /// For each node, the target and label of each link from it.
    links: Vec<Vec<(usize, u32)>>,
    by_sort: BTreeMap<u32, Vec<usize>>,
}

/// For each node of one example, its image in another.
type Alignment = Vec<Option<usize>>;

impl Example {
    /// Adds a node and returns its index. Only nodes of one sort are aligned; they have the same attributes, in order.
    pub fn add_node(&mut self, sort: u32, attributes: Vec<Value>) -> usize {
        self.by_sort.entry(sort).or_default().push(self.attributes.len());
        self.attributes.push(attributes);
        self.links.push(Vec::new());
        self.attributes.len() - 1
    }

    /// Adds a directed link. Panics unless both nodes exist.
    pub fn add_link(&mut self, from: usize, to: usize, label: u32) {
        assert!(to < self.links.len(), "a link to an unknown node");
        self.links[from].push((to, label));
    }

    /// A uniformly drawn one-to-one map that keeps sorts, and leaves nodes out only where images run out.
    fn align(&self, other: &Self, rng: &mut Rng) -> Alignment {
        let mut images = vec![None; self.attributes.len()];
        for (sort, nodes) in &self.by_sort {
            let mut drawn: Vec<_> =
                other.by_sort.get(sort).into_iter().flatten().copied().map(Some).collect();
            drawn.resize(drawn.len().max(nodes.len()), None);
            rng.shuffle(&mut drawn);
            nodes.iter().zip(drawn).for_each(|(&node, image)| images[node] = image);
        }
        images
    }

    fn value(&self, node: Option<usize>, attribute: usize) -> Option<Value> {
        self.attributes[node?].get(attribute).copied()
    }
}

/// A test on the images of `E`'s nodes. Bounds are the bits of an `f32`, so that selectors can be keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Test {
    Is { attribute: usize, value: u32 },
    Above { attribute: usize, bound: u32 },
    Below { attribute: usize, bound: u32 },
    Linked { to: usize, label: u32 },
}

impl Test {
    fn holds(self, node: usize, example: &Example, images: &Alignment) -> bool {
        let number = |attribute| match example.value(images[node], attribute) {
            Some(Value::Numeric(x)) => x,
            _ => f32::NAN,
        };
        match self {
            Self::Is { attribute, value } => {
                example.value(images[node], attribute) == Some(Value::Nominal(value))
            }
            Self::Above { attribute, bound } => number(attribute) > f32::from_bits(bound),
            Self::Below { attribute, bound } => number(attribute) < f32::from_bits(bound),
            Self::Linked { to, label } => images[node]
                .zip(images[to])
                .is_some_and(|(from, to)| example.links[from].contains(&(to, label))),
        }
    }

    /// The most general tests that a node of `e` passes and its image in `f` fails.
    fn discriminating(
        node: usize,
        e: &Example,
        f: &Example,
        images: &Alignment,
    ) -> impl Iterator<Item = Self> {
        let on_attribute = move |(attribute, &own)| match (own, f.value(images[node], attribute)) {
            (Value::Nominal(value), _) => Some(Self::Is { attribute, value }),
            (Value::Numeric(x), Some(Value::Numeric(y))) if x > y => {
                Some(Self::Above { attribute, bound: y.to_bits() })
            }
            (Value::Numeric(x), Some(Value::Numeric(y))) if x < y => {
                Some(Self::Below { attribute, bound: y.to_bits() })
            }
            _ => None,
        };
        let on_links = e.links[node].iter().map(|&(to, label)| Self::Linked { to, label });
        let tests = e.attributes[node].iter().enumerate().filter_map(on_attribute).chain(on_links);
        tests.filter(move |test| !test.holds(node, f, images))
    }
}

/// How many alignments are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampling {
    /// The paper's `L`: alignments that build a pattern.
    pub building: usize,
    /// The paper's `K`: alignments tried for each count.
    pub counting: usize,
}

impl Sampling {
    /// As in the paper.
    pub const PAPER: Self = Self { building: 300, counting: 3 };
}

/// What tells one example from another; one coordinate of the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    source: Example,
    /// Each selector, as a node and a test, with a 1 for each disjunction that has it.
    selectors: Vec<((usize, Test), Vec<u16>)>,
    sampling: Sampling,
    seed: u64,
}

impl Pattern {
    /// The pattern that `e` satisfies and `f` does not.
    pub fn new(e: &Example, f: &Example, sampling: Sampling, rng: &mut Rng) -> Self {
        let mut selectors = BTreeMap::new();
        for disjunction in 0..sampling.building {
            let images = e.align(f, rng);
            for node in 0..images.len() {
                for test in Test::discriminating(node, e, f, &images) {
                    selectors.entry((node, test)).or_insert_with(|| vec![0; sampling.building])
                        [disjunction] = 1;
                }
            }
        }
        Self {
            source: e.clone(),
            selectors: selectors.into_iter().collect(),
            sampling,
            seed: rng.u64(..),
        }
    }

    /// Draws patterns from uniformly chosen pairs of examples whose classes differ; none if there is no such pair.
    /// Giving each example a class of its own makes this UNDISTILL.
    pub fn sample<C: PartialEq>(
        examples: &[(&Example, C)],
        count: usize,
        sampling: Sampling,
        seed: u64,
    ) -> Vec<Self> {
        if examples.iter().all(|example| example.1 == examples[0].1) {
            return Vec::new();
        }
        let mut rng = Rng::with_seed(seed);
        let draw = || {
            let [e, f] = [(); 2].map(|()| &examples[rng.usize(..examples.len())]);
            (e.1 != f.1).then(|| Self::new(e.0, f.0, sampling, &mut rng))
        };
        std::iter::repeat_with(draw).flatten().take(count).collect()
    }

    /// Checks a decoded pattern. After that, counting neither panics nor takes long.
    pub fn validate(&self) -> Result<(), InvalidModel> {
        let linked = |test: &Test| if let Test::Linked { to, .. } = test { *to } else { 0 };
        let tested = self.selectors.iter().flat_map(|((node, test), _)| [*node, linked(test)]);
        let mut nodes = tested.chain(self.source.by_sort.values().flatten().copied());
        require(nodes.all(|node| node < self.source.attributes.len()), "a pattern lacks a node")?;
        let Sampling { building, counting } = self.sampling;
        require(building.max(counting) <= 1000, "a pattern has too many alignments")
    }

    /// How far `example` is on `e`'s side. The same example always gets the same count.
    pub fn count(&self, example: &Example) -> u16 {
        let mut rng = Rng::with_seed(self.seed);
        let attempt = |_| {
            let images = self.source.align(example, &mut rng);
            let mut satisfied = vec![0u16; self.sampling.building];
            for (_, members) in self
                .selectors
                .iter()
                .filter(|((node, test), _)| test.holds(*node, example, &images))
            {
                satisfied
                    .iter_mut()
                    .zip(members)
                    .for_each(|(count, member)| *count = count.saturating_add(*member));
            }
            satisfied.into_iter().min()
        };
        (0..self.sampling.counting).filter_map(attempt).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(nodes: &[(u32, Value)], links: &[(usize, usize)]) -> Example {
        let mut example = Example::default();
        for &(sort, value) in nodes {
            example.add_node(sort, vec![value]);
        }
        links.iter().for_each(|&(from, to)| example.add_link(from, to, 0));
        example
    }

    #[test]
    fn with_one_alignment_the_count_is_the_number_of_selectors_satisfied() {
        let pair = |element, charge, links| {
            graph(&[(0, Value::Nominal(element)), (1, Value::Numeric(charge))], links)
        };
        // The selectors: the element is 6, the charge is above 0.2, and there is a link.
        let (e, f) = (pair(6, 0.5, &[(0, 1)]), pair(8, 0.2, &[]));
        let pattern = Pattern::new(&e, &f, Sampling::PAPER, &mut Rng::with_seed(0));
        let examples = [e, f, pair(6, 0.3, &[(1, 0)]), pair(7, 0.1, &[(0, 1)]), Example::default()];
        assert_eq!(examples.map(|example| pattern.count(&example)), [3, 0, 2, 1, 0]);
    }

    #[test]
    fn a_pattern_holds_against_every_alignment() {
        // The paper's Table 2: some alignments differ in the elements, the best one only in the bond.
        let [carbon, hydrogen, oxygen] = [6, 1, 8].map(|element| (0, Value::Nominal(element)));
        let (e, f) =
            (graph(&[carbon, hydrogen], &[(0, 1)]), graph(&[oxygen, carbon, hydrogen], &[(0, 2)]));
        let pattern =
            Pattern::new(&e, &f, Sampling { building: 300, counting: 50 }, &mut Rng::with_seed(0));
        assert_eq!((pattern.count(&e), pattern.count(&f)), (1, 0));
    }

    #[test]
    fn pairs_come_from_different_classes() {
        let [a, b] = [0, 1].map(|value| graph(&[(0, Value::Nominal(value))], &[]));
        let patterns = Pattern::sample(
            &[(&a, true), (&a, true), (&a, true), (&b, false)],
            20,
            Sampling::PAPER,
            1,
        );
        assert!(
            patterns.len() == 20
                && patterns.iter().all(|pattern| pattern.count(&a) + pattern.count(&b) == 1)
        );
        assert!(Pattern::sample(&[(&a, true), (&b, true)], 20, Sampling::PAPER, 1).is_empty());
    }
}
