//! The kernel matrix of a training table.

use rayon::prelude::*;

use super::FitError;
use crate::kernel::Points;
use crate::{Kernel, Table};

/// The matrix of this many rows takes 3.6 GB.
pub(super) const MAX_ROWS: usize = 30_000;

/// The kernel between every two rows, computed once and shared by all classifiers, folds and costs.
pub(super) struct Gram {
    diagonal: Vec<f32>,
    stride: usize,
    values: Vec<f32>,
}

impl Gram {
    pub fn check_size(rows: usize) -> Result<(), FitError> {
        match rows {
            0 => Err(FitError::Data("it has no problems")),
            1..=MAX_ROWS => Ok(()),
            _ => Err(FitError::TooManyRows(rows)),
        }
    }

    pub fn new(rows: &Table<f32>, kernel: &Kernel) -> Result<Self, FitError> {
        Self::check_size(rows.len())?;
        kernel
            .validate(rows.columns())
            .map_err(|_| FitError::Data("the kernel has unusable parameters"))?;
        let points = Points::new(rows);
        let stride = points.padded_len();
        let mut values = vec![0.0; rows.len() * stride];
        values
            .par_chunks_mut(stride)
            .enumerate()
            .for_each(|(i, row)| points.similarities(kernel, rows.row(i), row));
        let diagonal = values.iter().copied().step_by(stride + 1).collect();
        Ok(Self { diagonal, stride, values })
    }

    pub fn len(&self) -> usize {
        self.diagonal.len()
    }

    pub fn diagonal(&self) -> &[f32] {
        &self.diagonal
    }

    /// One row, filled up to whole blocks with finite numbers.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.stride..][..self.stride]
    }

    /// Adds the product of the matrix and a sparse vector, given as rows and factors, to `sums`.
    pub fn accumulate(&self, terms: &[(usize, f64)], sums: &mut [f64]) {
        // Four rows at a time keep four streams from memory going, and load and store each sum once.
        let (fours, rest) = terms.as_chunks::<4>();
        for four in fours {
            let [(a, p), (b, q), (c, r), (d, s)] =
                four.map(|(row, factor)| (self.row(row), factor));
            for ((((sum, &a), &b), &c), &d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *sum +=
                    (p * f64::from(a) + q * f64::from(b)) + (r * f64::from(c) + s * f64::from(d));
            }
        }
        for &(row, factor) in rest {
            sums.iter_mut().zip(self.row(row)).for_each(|(sum, &k)| *sum += factor * f64::from(k));
        }
    }
}
