//! From the lessons of proofs to scorers for clauses.

use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::heuristics::{Example, Lesson, REPUTATION_INPUTS, Reputations, Scorer, Shape};
use crate::learn::Group;
use crate::learn::fit::Ranking;

/// How scorers are learned.
#[derive(Clone, Copy, Debug)]
pub struct Teaching {
    /// How many. Chance is enough to make their searches differ, and a third have no reputations.
    pub scorers: usize,
    /// Their networks.
    pub ranking: Ranking,
    /// How often each problem is seen, on average.
    pub epochs: usize,
    /// The most shapes that have a reputation.
    pub shapes: usize,
    /// How often a lesson is shown with no reputations, as a new library would be.
    pub strangers: f32,
}

impl Default for Teaching {
    fn default() -> Self {
        Self { scorers: 9, ranking: Ranking::default(), epochs: 30, shapes: 8000, strangers: 0.15 }
    }
}

/// For how many problems a shape has served, and for how many an average one would have.
#[derive(Clone, Copy, Default)]
struct Record {
    served: f32,
    expected: f32,
}

type Records = FxHashMap<Shape, Record>;

impl Record {
    /// A shape starts as if it had served this often, and had been expected to.
    const PRIOR: f32 = 0.7;

    fn reputation(self) -> f32 {
        ((self.served + Self::PRIOR) / (self.expected.max(0.0) + Self::PRIOR)).ln().clamp(-3.0, 3.0)
    }

    /// The shortest record that has this reputation.
    fn earning(reputation: f32) -> Self {
        let excess = |log: f32| Self::PRIOR * log.exp_m1().max(0.0);
        Self { served: excess(reputation), expected: excess(-reputation) }
    }

    /// How much its reputation is worth keeping.
    fn surprise(self) -> f32 {
        (self.served - self.expected) * self.reputation()
    }

    fn add(&mut self, share: f32, other: Self) {
        self.served += share * other.served;
        self.expected += share * other.expected;
    }
}

/// What one problem adds to the records, however many lessons it has.
fn records(lessons: &[Lesson]) -> Records {
    let mut records = Records::default();
    for Lesson { shapes, .. } in lessons {
        let expected = shapes.iter().filter(|shape| shape.1).count() as f32 / shapes.len() as f32;
        for &(shape, used) in shapes {
            let record = Record { served: used.into(), expected };
            records.entry(shape).or_default().add((lessons.len() as f32).recip(), record);
        }
    }
    records
}

/// A lesson's good and bad examples, each with the inputs that reputations give.
type Rated<'a> = [Vec<(&'a Example, [f32; REPUTATION_INPUTS])>; 2];

impl Teaching {
    /// The usual teaching, cut short if the networks together would take longer than `time`.
    pub fn within(time: Duration) -> Self {
        let usual = Self::default();
        let turns = usual.scorers.div_ceil(rayon::current_num_threads());
        Self { ranking: Ranking { time: time / turns as u32, ..usual.ranking }, ..usual }
    }

    /// The reputations, and each problem's lessons as they look under those of the others: a new
    /// problem has had no part in the reputations, so no lesson may see its own.
    fn rate<'a>(
        &self,
        problems: &[&'a [Lesson]],
        inherited: Option<&Reputations>,
    ) -> (Reputations, Vec<Vec<Rated<'a>>>) {
        let inherited = inherited.into_iter().flat_map(Reputations::iter);
        let mut totals = Records::from_iter(inherited.map(|(s, it)| (s, Record::earning(it))));
        for (shape, record) in problems.iter().flat_map(|lessons| records(lessons)) {
            totals.entry(shape).or_default().add(1.0, record);
        }
        let mut surprises = Vec::from_iter(totals.values().map(|record| record.surprise()));
        surprises.sort_unstable_by(|a, b| b.total_cmp(a));
        let least = surprises.get(self.shapes).copied().unwrap_or(0.0);
        let reputation = |it: Record| if it.surprise() > least { it.reputation() } else { 0.0 };

        let rate = |lessons: &&'a [Lesson]| {
            let own = records(lessons);
            let among_others = |shape| {
                let mut record = totals.get(&shape).copied().unwrap_or_default();
                record.add(-1.0, own.get(&shape).copied().unwrap_or_default());
                reputation(record)
            };
            let rate = |example: &'a Example| (example, example.kin.inputs(among_others));
            let telling = lessons.iter().filter(|it| !it.good.is_empty() && !it.bad.is_empty());
            let rated =
                telling.map(|it| [&it.good, &it.bad].map(|all| all.iter().map(rate).collect()));
            Some(Vec::from_iter(rated)).filter(|rated| !rated.is_empty())
        };
        let known = totals.iter().map(|(&shape, &record)| (shape, reputation(record)));
        (known.filter(|it| it.1 != 0.0).collect(), problems.par_iter().filter_map(rate).collect())
    }

    /// Learns from the lessons of each problem, and from where `elders` left off. There are no
    /// scorers if no lesson has both good and bad examples.
    pub fn fit(&self, problems: &[&[Lesson]], elders: &[Scorer], seed: u64) -> Vec<Scorer> {
        let inherited = elders.iter().map(|it| &it.reputations).max_by_key(|it| it.iter().len());
        let (reputations, mut problems) = self.rate(problems, inherited);
        // The scorer is wanted in long searches, and short ones teach other things.
        let mut lengths = Vec::from_iter(problems.iter().flatten().map(|[_, bad]| bad.len()));
        lengths.sort_unstable();
        problems.retain_mut(|lessons| {
            lessons.retain(|[_, bad]| bad.len() >= lengths[lengths.len() / 2]);
            !lessons.is_empty()
        });

        let scorer = |number: usize| {
            let elder = elders.iter().cycle().nth(number);
            let knows = elder.map_or(number % 3 < 2, |it| it.reputations.iter().len() > 0);
            let draw = |rng: &mut Rng| {
                let lessons = &problems[rng.usize(..problems.len())];
                let known = f32::from(knows && rng.f32() >= self.strangers);
                let row = |(it, rated): &(&Example, [f32; _])| it.inputs(rated.map(|x| known * x));
                let lesson = lessons[rng.usize(..lessons.len())].each_ref();
                let [good, bad] = lesson.map(|all| all.iter().map(row).collect());
                Group { good, bad }
            };
            let (groups, seed) = (self.epochs * problems.len(), seed.wrapping_add(number as u64));
            let network = self.ranking.fit(elder.map(|it| &it.network), groups, draw, seed);
            Scorer {
                network,
                reputations: if knows { reputations.clone() } else { Default::default() },
            }
        };
        (0..if problems.is_empty() { 0 } else { self.scorers })
            .into_par_iter()
            .map(scorer)
            .collect()
    }
}
