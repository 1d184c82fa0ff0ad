//! A forest of regression trees, seen as a way to find the training rows that resemble a new one.
//!
//! Leaves hold training rows, not predictions. So the size of a forest does not depend on the number of outputs,
//! and any statistic of the neighbours can be taken: a mean, or the best schedule for them.

use serde::{Deserialize, Serialize};

use super::{InvalidModel, Table, require};

/// An inner node. Values up to the threshold go left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Split {
    pub feature: u32,
    pub threshold: f32,
    /// How many splits and how many training rows the left subtree has.
    pub left_splits: u32,
    pub left_rows: u32,
}

/// Splits in preorder, and the training rows leaf by leaf. A subtree is a slice of each, so every descent ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    pub splits: Vec<Split>,
    pub rows: Vec<u32>,
}

/// The leaf of one tree that a row falls in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf<'a> {
    /// Tells the leaves of one tree apart.
    pub id: usize,
    /// The training rows that fell here.
    pub rows: &'a [u32],
}

/// A training row and its share in a prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The index in the training table.
    pub row: usize,
    /// The weights of all neighbours add up to 1.
    pub weight: f64,
}

impl Neighbour {
    /// The weighted mean of the neighbours' rows of `targets`.
    pub fn mean<T: Copy + Into<f64>>(neighbours: &[Self], targets: &Table<T>) -> Vec<f64> {
        let mut means = vec![0.0; targets.columns()];
        for neighbour in neighbours {
            for (mean, &target) in means.iter_mut().zip(targets.row(neighbour.row)) {
                *mean += neighbour.weight * target.into();
            }
        }
        means
    }
}

impl Tree {
    fn leaf(&self, row: &[f64]) -> Leaf<'_> {
        let (mut splits, mut leaf) = (&self.splits[..], Leaf { id: 0, rows: &self.rows });
        while let Some((split, below)) = splits.split_first() {
            let (Some(subtrees), Some(rows), Some(&value)) = (
                below.split_at_checked(split.left_splits as usize),
                leaf.rows.split_at_checked(split.left_rows as usize),
                row.get(split.feature as usize),
            ) else {
                break;
            };
            (splits, leaf) = if value as f32 <= split.threshold {
                (subtrees.0, Leaf { id: leaf.id, rows: rows.0 })
            } else {
                (subtrees.1, Leaf { id: leaf.id + rows.0.len(), rows: rows.1 })
            };
        }
        leaf
    }

    fn validate(&self, features: usize, rows: usize) -> Result<(), InvalidModel> {
        let last = self.rows.iter().copied().max().map(|last| last as usize);
        require(
            self.rows.len() == rows && last.is_some_and(|last| last < rows),
            "a tree has other training rows",
        )?;
        // The sizes of the subtrees that the preorder has yet to reach.
        let mut pending = vec![(self.splits.len(), rows)];
        for split in &self.splits {
            let (splits, rows) = pending.pop().unwrap_or_default();
            let left = (split.left_splits as usize, split.left_rows as usize);
            require(left.0 < splits && (1..rows).contains(&left.1), "a tree is malformed")?;
            require((split.feature as usize) < features, "a tree tests an unknown feature")?;
            pending.extend(
                [(splits - 1 - left.0, rows - left.1), left]
                    .into_iter()
                    .filter(|subtree| subtree.0 > 0),
            );
        }
        Ok(())
    }
}

/// Extremely randomised regression trees with any number of outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    pub(super) trees: Vec<Tree>,
}

impl Forest {
    /// The leaf that `row` falls in, for each tree.
    pub fn leaves(&self, row: &[f64]) -> impl Iterator<Item = Leaf<'_>> {
        self.trees.iter().map(|tree| tree.leaf(row))
    }

    /// How much each training row resembles `row`. Each tree spreads an equal part of 1 over its leaf.
    pub fn weights(&self, row: &[f64]) -> Vec<f64> {
        let mut weights = vec![0.0; self.trees.first().map_or(0, |tree| tree.rows.len())];
        for leaf in self.leaves(row) {
            let share = ((leaf.rows.len() * self.trees.len()) as f64).recip();
            leaf.rows.iter().for_each(|&row| weights[row as usize] += share);
        }
        weights
    }

    /// The training rows that share a leaf with `row`, in order.
    pub fn neighbours(&self, row: &[f64]) -> Vec<Neighbour> {
        let all = (0..).zip(self.weights(row)).map(|(row, weight)| Neighbour { row, weight });
        all.filter(|neighbour| neighbour.weight > 0.0).collect()
    }

    /// The forest's prediction for `row`, given one row of `targets` for each training row.
    pub fn predict<T: Copy + Into<f64>>(&self, row: &[f64], targets: &Table<T>) -> Vec<f64> {
        Neighbour::mean(&self.neighbours(row), targets)
    }

    /// Checks a decoded forest against the shape of its training table. After that no method panics.
    pub fn validate(&self, features: usize, rows: usize) -> Result<(), InvalidModel> {
        require(!self.trees.is_empty(), "its forest has no trees")?;
        self.trees.iter().try_for_each(|tree| tree.validate(features, rows))
    }
}
