//! Shifting and scaling features to zero mean and unit variance.

use serde::{Deserialize, Serialize};

use super::{InvalidModel, Table, require};

/// Standardised values are cut off here, so that squared distances stay finite in `f32`.
const MAX_DEVIATIONS: f64 = 1e6;

/// The means and scales of a training table's columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standardiser {
    /// The mean and the inverse of the sample standard deviation; that is 0 for a constant column.
    columns: Vec<(f64, f64)>,
}

impl Standardiser {
    /// Measures each column. A constant column says nothing, so every value in it will map to 0.
    pub fn fit(table: &Table) -> Self {
        let count = table.len() as f64;
        let measure = |index| {
            // Measuring from the first cell makes the variance of a constant column exactly 0.
            let origin = table.column(index).next().unwrap_or(0.0);
            let mean = origin + table.column(index).map(|x| x - origin).sum::<f64>() / count;
            let variance =
                table.column(index).map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
            if variance.is_normal() { (mean, variance.sqrt().recip()) } else { (0.0, 0.0) }
        };
        Self { columns: (0..table.columns()).map(measure).collect() }
    }

    /// Standardises a row. The result is finite: NaN counts as the mean.
    pub fn apply(&self, row: &[f64]) -> Vec<f32> {
        let standardise = |(x, (mean, scale)): (&f64, &(f64, f64))| {
            let z = (x - mean) * scale;
            if z.is_nan() { 0.0 } else { z.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS) as f32 }
        };
        row.iter().zip(&self.columns).map(standardise).collect()
    }

    /// Standardises every row.
    pub fn apply_all(&self, table: &Table) -> Table<f32> {
        Table::from_rows(self.columns.len(), table.rows().map(|row| self.apply(row)))
    }

    pub(super) fn validate(&self, features: usize) -> Result<(), InvalidModel> {
        require(self.columns.len() == features, "it standardises another number of features")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_get_zero_mean_and_unit_variance_and_constant_ones_vanish() {
        let table = Table::from_rows(2, [[1.0, 0.1], [3.0, 0.1], [5.0, 0.1]]);
        let standardiser = Standardiser::fit(&table);
        assert_eq!(standardiser.apply_all(&table).cells(), [-1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        assert_eq!(standardiser.apply(&[f64::NAN, 7.0]), [0.0, 0.0]);
        assert_eq!(standardiser.apply(&[f64::INFINITY, f64::INFINITY]), [1e6, 0.0]);
    }
}
