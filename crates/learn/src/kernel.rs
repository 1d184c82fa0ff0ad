//! Kernel functions, evaluated between one row and many points at a time.

use serde::{Deserialize, Serialize};
use wide::f32x8;

use super::{InvalidModel, Table, all_finite, require};

/// How many numbers the inner loops handle at once.
pub(super) const LANES: usize = 8;

/// A similarity of two standardised rows `x` and `y`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's formula defines its fields")]
pub enum Kernel {
    /// `x·y`
    Linear,
    /// `(scale x·y + offset)^degree`
    Polynomial { scale: f32, offset: f32, degree: u8 },
    /// `tanh(scale x·y + offset)`
    Sigmoid { scale: f32, offset: f32 },
    /// The radial basis function `exp(-gamma |x - y|²)`.
    Rbf { gamma: f32 },
    /// The squared exponential with automatic relevance determination, where a feature's relevance is the inverse
    /// of its length scale: `variance exp(-½ Σ (relevance[i] (x[i] - y[i]))²)`.
    Ard { variance: f32, relevance: Vec<f32> },
}

impl Kernel {
    pub(super) fn validate(&self, features: usize) -> Result<(), InvalidModel> {
        let sound = match self {
            Self::Linear => true,
            Self::Polynomial { scale, offset, .. } | Self::Sigmoid { scale, offset } => {
                all_finite(&[*scale, *offset])
            }
            Self::Rbf { gamma } => gamma.is_finite() && *gamma >= 0.0,
            Self::Ard { variance, relevance } => {
                variance.is_finite() && relevance.len() == features && all_finite(relevance)
            }
        };
        require(sound, "a kernel has unusable parameters")
    }

    /// The kernel between `x` and each point of a block.
    #[inline]
    fn between(&self, x: &[f32], block: &[[f32; LANES]]) -> f32x8 {
        let pairs = || x.iter().zip(block).map(|(&x, &y)| (f32x8::splat(x), f32x8::from(y)));
        let dot = || pairs().fold(f32x8::ZERO, |sum, (x, y)| sum + x * y);
        match *self {
            Self::Linear => dot(),
            Self::Polynomial { scale, offset, degree } => {
                // The bound keeps sums of products finite.
                (dot() * scale + offset)
                    .to_array()
                    .map(|base| base.powi(degree.into()).clamp(-1e18, 1e18))
                    .into()
            }
            Self::Sigmoid { scale, offset } => {
                (dot() * scale + offset).to_array().map(f32::tanh).into()
            }
            Self::Rbf { gamma } => decay(squared_distance(x, block) * gamma),
            Self::Ard { variance, ref relevance } => {
                let gaps = pairs().zip(relevance).map(|((x, y), &relevance)| (x - y) * relevance);
                decay(gaps.fold(f32x8::ZERO, |sum, gap| sum + gap * gap) * 0.5) * variance
            }
        }
    }
}

#[inline]
fn squared_distance(x: &[f32], block: &[[f32; LANES]]) -> f32x8 {
    x.iter()
        .zip(block)
        .map(|(&x, &y)| f32x8::from(y) - x)
        .fold(f32x8::ZERO, |sum, gap| sum + gap * gap)
}

/// `exp(-x)`, flushed to 0 long before products with it become subnormal, which many processors handle slowly.
#[inline]
fn decay(x: f32x8) -> f32x8 {
    x.simd_gt(f32x8::splat(40.0)).select(f32x8::ZERO, (-x).exp())
}

/// Standardised rows in blocks of [`LANES`], feature by feature within a block. Zeros fill the last block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Points(Table<f32>);

impl Points {
    pub fn new(rows: &Table<f32>) -> Self {
        let cell = |row, column| if row < rows.len() { rows.row(row)[column] } else { 0.0 };
        let block = |first| {
            (0..rows.columns() * LANES)
                .map(|k| cell(first + k % LANES, k / LANES))
                .collect::<Vec<_>>()
        };
        Self(Table::from_rows(rows.columns() * LANES, (0..rows.len()).step_by(LANES).map(block)))
    }

    /// The number of points with the filling.
    pub fn padded_len(&self) -> usize {
        self.0.len() * LANES
    }

    /// Writes the kernel between `x` and each point to `values`, of [`Self::padded_len`] numbers.
    pub fn similarities(&self, kernel: &Kernel, x: &[f32], values: &mut [f32]) {
        for (block, values) in self.0.rows().zip(values.as_chunks_mut().0) {
            *values = kernel.between(x, block.as_chunks().0).to_array();
        }
    }

    /// From `x` to each point, and to the filling.
    pub fn squared_distances(&self, x: &[f32]) -> impl Iterator<Item = f32> {
        self.0.rows().flat_map(|block| squared_distance(x, block.as_chunks().0).to_array())
    }

    pub fn validate(&self, features: usize, points: usize) -> Result<(), InvalidModel> {
        require(
            points.div_ceil(LANES) == self.0.len(),
            "it has another number of vectors than it uses",
        )?;
        require(
            features.checked_mul(LANES) == Some(self.0.columns()),
            "its vectors have another number of features",
        )?;
        require(all_finite(self.0.cells()), "a vector is not finite")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_follow_their_formulas_in_every_block() {
        // x·y = 1 and x - y = (-2, 3).
        let (x, y) = ([1.0, 2.0], [3.0, -1.0]);
        let points = Points::new(&Table::from_rows(2, [y; LANES + 1]));
        for (kernel, expected) in [
            (Kernel::Linear, 1.0),
            (Kernel::Polynomial { scale: 2.0, offset: 1.0, degree: 3 }, 27.0),
            (Kernel::Sigmoid { scale: 0.5, offset: -1.0 }, (-0.5f32).tanh()),
            (Kernel::Rbf { gamma: 0.1 }, (-1.3f32).exp()),
            (Kernel::Rbf { gamma: 1e30 }, 0.0),
            (Kernel::Ard { variance: 3.0, relevance: vec![0.5, 1.0] }, 3.0 * (-5.0f32).exp()),
        ] {
            let mut values = vec![f32::NAN; points.padded_len()];
            points.similarities(&kernel, &x, &mut values);
            assert!(
                values[..=LANES].iter().all(|value| (value - expected).abs() < 1e-6),
                "{kernel:?}: {values:?}"
            );
        }
    }
}
