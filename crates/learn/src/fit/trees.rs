//! Growing extremely randomised trees (Geurts, Ernst and Wehenkel) on several outputs at once.

use fastrand::Rng;
use rayon::prelude::*;
use wide::f32x8;

use crate::forest::{Split, Tree};
use crate::kernel::LANES;
use crate::{Forest, Table};

/// The hyperparameters of a forest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ForestSetting {
    /// The number of trees.
    pub trees: usize,
    /// The fewest training rows in a leaf.
    pub min_leaf: usize,
    /// The share of the features that get a random cut at each node; the best cut is kept.
    pub feature_share: f64,
}

impl Default for ForestSetting {
    fn default() -> Self {
        Self { trees: 100, min_leaf: 3, feature_share: 0.15 }
    }
}

impl ForestSetting {
    /// Grows trees whose splits reduce the squared error, summed over the columns of `targets`.
    ///
    /// # Panics
    /// If the tables differ in length.
    pub fn fit(&self, features: &Table, targets: &Table<f32>, seed: u64) -> Forest {
        assert_eq!(features.len(), targets.len(), "one row of targets for each row of features");
        let block = |first, row: &[f32]| {
            f32x8::from(std::array::from_fn(|k| *row.get(first + k).unwrap_or(&0.0)))
        };
        let grower = Grower {
            columns: (0..features.columns())
                .map(|c| features.column(c).map(|x| x as f32).collect())
                .collect(),
            targets: (0..targets.columns())
                .step_by(LANES)
                .map(|first| targets.rows().map(|row| block(first, row)).collect())
                .collect(),
            min_leaf: self.min_leaf.max(1),
            cuts: ((self.feature_share * features.columns() as f64).ceil() as usize).max(1),
        };
        let mut rng = Rng::with_seed(seed);
        let rngs: Vec<_> = (0..self.trees.max(1)).map(|_| rng.fork()).collect();
        Forest {
            trees: rngs
                .into_par_iter()
                .map(|mut rng| grower.grow(features.len(), &mut rng))
                .collect(),
        }
    }
}

struct Grower {
    columns: Vec<Vec<f32>>,
    /// For each block of outputs, its values in each row.
    targets: Vec<Vec<f32x8>>,
    min_leaf: usize,
    cuts: usize,
}

impl Grower {
    fn grow(&self, rows: usize, rng: &mut Rng) -> Tree {
        let mut tree = Tree { splits: Vec::new(), rows: (0..rows as u32).collect() };
        let mut features: Vec<_> = (0..self.columns.len()).collect();
        let mut scratch = vec![0; rows];
        // Subtrees to grow; a right one names its parent, whose left subtree is complete by then.
        let mut pending = vec![(0..rows, None::<usize>)];
        while let Some((range, parent)) = pending.pop() {
            if let Some(parent) = parent {
                tree.splits[parent].left_splits = (tree.splits.len() - parent - 1) as u32;
            }
            let rows = &mut tree.rows[range.clone()];
            let Some(split) = self.best_cut(rows, &mut features, &mut scratch, rng) else {
                continue;
            };
            let column = &self.columns[split.feature as usize];
            rows.sort_by_key(|&row| column[row as usize] > split.threshold);
            let middle = range.start + split.left_rows as usize;
            pending.extend([
                (middle..range.end, Some(tree.splits.len())),
                (range.start..middle, None),
            ]);
            tree.splits.push(split);
        }
        tree
    }

    fn best_cut(
        &self,
        rows: &[u32],
        features: &mut [usize],
        scratch: &mut [u32],
        rng: &mut Rng,
    ) -> Option<Split> {
        let uniform = |block: &Vec<f32x8>| {
            rows.iter().all(|&row| block[row as usize] == block[rows[0] as usize])
        };
        if rows.len() < 2 * self.min_leaf || self.targets.iter().all(uniform) {
            return None;
        }
        let means: Vec<_> =
            self.targets.iter().map(|block| sum(block, rows) / rows.len() as f32).collect();
        rng.shuffle(features);
        let cut = |&feature: &usize| {
            let column = &self.columns[feature];
            let threshold = random_threshold(column, rows, rng)?;
            let mut left = 0;
            for &row in rows {
                scratch[left] = row;
                left += usize::from(column[row as usize] <= threshold);
            }
            let right = rows.len() - left;
            (left.min(right) >= self.min_leaf).then(|| {
                let excess = self
                    .targets
                    .iter()
                    .zip(&means)
                    .map(|(t, &m)| sum(t, &scratch[..left]) - m * left as f32);
                let gain = excess.map(|e| (e * e).reduce_add()).sum::<f32>()
                    / (left as f32 * right as f32);
                (
                    gain,
                    Split {
                        feature: feature as u32,
                        threshold,
                        left_splits: 0,
                        left_rows: left as u32,
                    },
                )
            })
        };
        features
            .iter()
            .filter_map(cut)
            .take(self.cuts)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, split)| split)
    }
}

fn sum(block: &[f32x8], rows: &[u32]) -> f32x8 {
    rows.iter().fold(f32x8::ZERO, |sum, &row| sum + block[row as usize])
}

/// A uniform point between the values of two random rows that differ, if any do. A point between the extremes would
/// mostly cut off outliers, since counts and ratios have long tails.
fn random_threshold(column: &[f32], rows: &[u32], rng: &mut Rng) -> Option<f32> {
    let a = column[rows[rng.usize(..rows.len())] as usize];
    let (before, after) = rows.split_at(rng.usize(..rows.len()));
    let b = after.iter().chain(before).map(|&row| column[row as usize]).find(|&b| b != a)?;
    let (low, high) = (a.min(b), a.max(b));
    let threshold = low + rng.f32() * (high - low);
    Some(if threshold < high { threshold } else { low })
}
