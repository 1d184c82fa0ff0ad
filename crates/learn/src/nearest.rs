//! Nearest neighbours by Euclidean distance.

use super::kernel::Points;
use super::{Neighbour, Table};

/// Training rows to search. Scale the columns first, if they differ in unit.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Nearest {
    points: Points,
    len: usize,
    k: usize,
}

impl Nearest {
    /// Prepares to find `k` of the `rows`.
    pub fn new(rows: &Table<f32>, k: usize) -> Self {
        Self { points: Points::new(rows), len: rows.len(), k: k.max(1) }
    }

    /// The `k` nearest rows with equal weights, the nearest first; of equally near ones, the earliest.
    pub fn neighbours(&self, x: &[f32]) -> Vec<Neighbour> {
        let mut ranked: Vec<_> =
            self.points.squared_distances(x).take(self.len).enumerate().collect();
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        ranked.truncate(self.k);
        ranked
            .iter()
            .map(|&(row, _)| Neighbour { row, weight: (ranked.len() as f64).recip() })
            .collect()
    }

    pub(super) fn validate(&self, features: usize, rows: usize) -> Result<(), super::InvalidModel> {
        super::require(self.len == rows && self.k > 0, "it has not one result for each vector")?;
        self.points.validate(features, rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_come_first_and_the_filling_is_never_found() {
        let rows = Table::from_rows(2, [[3.0, 4.0], [1.0, 1.0], [-1.0, 1.0]]);
        let found = |k| {
            Vec::from_iter(Nearest::new(&rows, k).neighbours(&[0.0, 0.0]).iter().map(|n| n.row))
        };
        assert_eq!((found(1), found(9)), (vec![1], vec![1, 2, 0]));
    }
}
