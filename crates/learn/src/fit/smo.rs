//! Sequential minimal optimisation of the SVM dual, with second-order selection (Fan, Chen and Lin) and shrinking.
//!
//! With signed weights `w`, the dual maximises `y·w - ½ wᵀKw` subject to `Σ w = 0` and a box for each weight. Its
//! gradient is `y - Kw`. The weights are optimal when none that can rise has a larger gradient than one that can
//! fall. The steps work on a packed `f32` copy of the rows that may still move; the exact gradient is brought up to
//! date between rounds, and it alone decides convergence.

use wide::f32x8;

use super::gram::Gram;
use crate::kernel::LANES;

/// The largest violation of optimality that is accepted, as in LIBSVM and SVMlight.
const TOLERANCE: f64 = 1e-3;
/// Stands in for the curvature between equal rows, and where the kernel is not positive definite.
const MIN_CURVATURE: f32 = 1e-7;
/// The steps between two attempts to shrink.
const SHRINK_INTERVAL: usize = 200;

/// The dual problem of one cost-weighted SVM, and its current solution.
pub(super) struct Dual<'a> {
    gram: &'a Gram,
    labels: &'a [bool],
    /// Each weight lies between 0 and this times the cost. Rows that are held out have 0.
    reach: Vec<f64>,
    cost: f64,
    weights: Vec<f64>,
    /// Kept for held-out rows too, which gives their decision values for free.
    gradient: Vec<f64>,
    /// Room for packed kernel rows, kept because fresh pages cost more than filling them.
    packed: Vec<f32>,
}

impl<'a> Dual<'a> {
    /// The problem on the `train` rows. Errors on positive rows weigh more by the cost factor of Morik et al.: the
    /// ratio of negative to positive rows.
    pub fn new(gram: &'a Gram, labels: &'a [bool], train: &[usize]) -> Self {
        let positives = train.iter().filter(|&&row| labels[row]).count();
        let factor = (train.len() - positives).max(1) as f64 / positives.max(1) as f64;
        let mut reach = vec![0.0; labels.len()];
        train.iter().for_each(|&row| reach[row] = if labels[row] { factor } else { -1.0 });
        let gradient = labels.iter().map(|&label| sign(label)).collect();
        Self {
            gram,
            labels,
            reach,
            cost: 0.0,
            weights: vec![0.0; labels.len()],
            gradient,
            packed: Vec::new(),
        }
    }

    /// Optimises for `cost`, starting from the last solution. Returns whether `max_steps` sufficed.
    pub fn solve(&mut self, cost: f64, max_steps: usize) -> bool {
        self.rescale(cost);
        let mut steps = max_steps;
        loop {
            let (top, bottom) = self.extremes();
            if top - bottom < TOLERANCE || steps == 0 {
                return top - bottom < TOLERANCE;
            }
            let (mut before, rows) = (self.weights.clone(), 0..self.labels.len());
            let mut active: Vec<_> = rows
                .clone()
                .filter(|&row| {
                    let ((up, down), gradient) = (self.room(row), self.gradient[row]);
                    (up > 0.0 && gradient >= bottom) || (down > 0.0 && gradient <= top)
                })
                .collect();
            if !pays_to_pack(active.len(), rows.len()) {
                active = rows.collect();
            }
            let members =
                active.into_iter().map(|row| (row, (self.gradient[row] - top) as f32)).collect();
            let mut packed = std::mem::take(&mut self.packed);
            steps -= Active::new(self, members, &mut packed).optimise(self, steps).max(1);
            self.packed = packed;
            before.iter_mut().zip(&self.weights).for_each(|(old, new)| *old -= new);
            let changes: Vec<_> =
                before.into_iter().enumerate().filter(|change| change.1 != 0.0).collect();
            self.gram.accumulate(&changes, &mut self.gradient);
        }
    }

    /// Moves to another cost by the best feasible multiple of the weights, whose gradient needs no kernel.
    fn rescale(&mut self, cost: f64) {
        let rows = || self.weights.iter().zip(self.labels).zip(&self.gradient);
        let linear: f64 = rows().map(|((weight, &label), _)| weight * sign(label)).sum();
        let quadratic: f64 =
            rows().map(|((weight, &label), gradient)| weight * (sign(label) - gradient)).sum();
        let factor = if quadratic > 0.0 { (linear / quadratic).min(cost / self.cost) } else { 0.0 };
        for ((weight, &label), gradient) in
            self.weights.iter_mut().zip(self.labels).zip(&mut self.gradient)
        {
            *weight *= factor;
            *gradient = sign(label) + factor * (*gradient - sign(label));
        }
        self.cost = cost;
    }

    fn bounds(&self, row: usize) -> (f64, f64) {
        let end = self.reach[row] * self.cost;
        (end.min(0.0), end.max(0.0))
    }

    /// How far a weight can rise, and how far it can fall.
    fn room(&self, row: usize) -> (f64, f64) {
        let (low, high) = self.bounds(row);
        (high - self.weights[row], self.weights[row] - low)
    }

    /// Raises one weight and lowers another by up to `amount`, landing exactly on a bound that is met.
    fn transfer(&mut self, rising: usize, falling: usize, amount: f64) -> f64 {
        let (up, down) = (self.room(rising).0, self.room(falling).1);
        let amount = amount.min(up).min(down);
        self.weights[rising] =
            if amount == up { self.bounds(rising).1 } else { self.weights[rising] + amount };
        self.weights[falling] =
            if amount == down { self.bounds(falling).0 } else { self.weights[falling] - amount };
        amount
    }

    /// The largest gradient of a weight that can rise, and the smallest of one that can fall.
    fn extremes(&self) -> (f64, f64) {
        self.gradient.iter().enumerate().fold(
            (f64::NEG_INFINITY, f64::INFINITY),
            |(top, bottom), (row, &gradient)| {
                let (up, down) = self.room(row);
                (
                    if up > 0.0 { top.max(gradient) } else { top },
                    if down > 0.0 { bottom.min(gradient) } else { bottom },
                )
            },
        )
    }

    /// The offset of the decision function. With one class only, it is that class's sign.
    pub fn bias(&self) -> f64 {
        let is_free = |&row: &usize| matches!(self.room(row), (up, down) if up > 0.0 && down > 0.0);
        let mut estimates: Vec<_> =
            (0..self.labels.len()).filter(is_free).map(|row| self.gradient[row]).collect();
        if estimates.is_empty() {
            estimates.extend(
                <[f64; 2]>::from(self.extremes()).into_iter().filter(|extreme| extreme.is_finite()),
            );
        }
        estimates.iter().sum::<f64>() / estimates.len().max(1) as f64
    }

    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The decision values of some rows, held out or not.
    pub fn decision_values(&self, rows: &[usize]) -> Vec<f64> {
        let bias = self.bias();
        rows.iter().map(|&row| sign(self.labels[row]) - self.gradient[row] + bias).collect()
    }
}

fn sign(label: bool) -> f64 {
    if label { 1.0 } else { -1.0 }
}

/// The rows that take part in the steps, packed and filled up to whole blocks with rows that cannot move.
struct Active<'a> {
    rows: Vec<usize>,
    gradient: Vec<f32>,
    /// 0 where a weight can rise (or fall), and -∞ elsewhere: adding it takes a row out of a maximum.
    can_rise: Vec<f32>,
    can_fall: Vec<f32>,
    diagonal: Vec<f32>,
    kernel: KernelRows<'a>,
}

/// The kernel among the active rows. A row is packed at its first use, unless all rows are active.
struct KernelRows<'a> {
    gram: &'a Gram,
    packed: &'a mut Vec<f32>,
    /// Where each member's row starts in `packed`.
    starts: Vec<Option<usize>>,
}

impl KernelRows<'_> {
    fn prepare(&mut self, rows: &[usize], i: usize) {
        if rows.len() < self.gram.len() && self.starts[i].is_none() {
            let full = self.gram.row(rows[i]);
            self.starts[i] = Some(self.packed.len());
            self.packed.extend(rows.iter().map(|&row| full[row]));
            self.packed.resize(self.packed.len().next_multiple_of(LANES), 0.0);
        }
    }

    /// The prepared row of member `i`, in whole blocks.
    fn row(&self, i: usize) -> &[f32] {
        match self.starts[i] {
            Some(start) => &self.packed[start..][..self.starts.len().next_multiple_of(LANES)],
            None => self.gram.row(i),
        }
    }
}

impl<'a> Active<'a> {
    /// Takes rows in order, with their gradients, of which only differences matter.
    fn new<'g: 'a>(dual: &Dual<'g>, members: Vec<(usize, f32)>, packed: &'a mut Vec<f32>) -> Self {
        let padded = members.len().next_multiple_of(LANES);
        let (rows, mut gradient): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let mut diagonal: Vec<_> = rows.iter().map(|&row| dual.gram.diagonal()[row]).collect();
        gradient.resize(padded, 0.0);
        diagonal.resize(padded, 0.0);
        let [can_rise, can_fall] = [(); 2].map(|()| vec![f32::NEG_INFINITY; padded]);
        packed.clear();
        let kernel = KernelRows { gram: dual.gram, packed, starts: vec![None; rows.len()] };
        let mut active = Self { rows, gradient, can_rise, can_fall, diagonal, kernel };
        (0..active.rows.len()).for_each(|i| active.note_room(dual, i));
        active
    }

    fn note_room(&mut self, dual: &Dual, i: usize) {
        let mask = |room| if room > 0.0 { 0.0 } else { f32::NEG_INFINITY };
        let (up, down) = dual.room(self.rows[i]);
        (self.can_rise[i], self.can_fall[i]) = (mask(up), mask(down));
    }

    /// Steps until the members are optimal among themselves, and returns the number of steps.
    fn optimise(mut self, dual: &mut Dual, max_steps: usize) -> usize {
        let mut rising = ArgMax::new();
        blocks(&self.gradient)
            .zip(blocks(&self.can_rise))
            .for_each(|(gradient, mask)| rising.offer(gradient + mask));
        for step in 0..max_steps {
            let Some((i, top)) = rising.best() else { return step };
            self.kernel.prepare(&self.rows, i);
            let (partner, violation) = self.partner(i, self.kernel.row(i));
            // Aiming a little lower keeps rounding errors from asking for one more round.
            let Some(j) = partner.filter(|_| f64::from(violation) >= 0.9 * TOLERANCE) else {
                return step;
            };
            self.kernel.prepare(&self.rows, j);
            let curvature = self.diagonal[i] + self.diagonal[j] - 2.0 * self.kernel.row(i)[j];
            let newton = (top - self.gradient[j]) / curvature.max(MIN_CURVATURE);
            let amount =
                f32x8::splat(dual.transfer(self.rows[i], self.rows[j], newton.into()) as f32);
            self.note_room(dual, i);
            self.note_room(dual, j);

            rising = ArgMax::new();
            let terms = blocks(self.kernel.row(i))
                .zip(blocks(self.kernel.row(j)))
                .zip(blocks(&self.can_rise));
            for (gradient, ((k_i, k_j), mask)) in
                self.gradient.as_chunks_mut().0.iter_mut().zip(terms)
            {
                let updated = f32x8::from(*gradient) - amount * (k_i - k_j);
                *gradient = updated.to_array();
                rising.offer(updated + mask);
            }
            if step % SHRINK_INTERVAL == SHRINK_INTERVAL - 1
                && let Some(members) = self.shrunk(top, top - violation)
            {
                let fewer = Active::new(dual, members, self.kernel.packed);
                return step + 1 + fewer.optimise(dual, max_steps - step - 1);
            }
        }
        max_steps
    }

    /// The member whose fall, as member `i` rises, promises the largest gain; and the largest violation.
    fn partner(&self, i: usize, kernel: &[f32]) -> (Option<usize>, f32) {
        let (top, own) = (f32x8::splat(self.gradient[i]), f32x8::splat(self.diagonal[i]));
        let (mut gains, mut violation) = (ArgMax::new(), f32x8::ZERO);
        let members =
            blocks(&self.gradient).zip(blocks(&self.can_fall)).zip(blocks(&self.diagonal));
        for (((gradient, mask), diagonal), k) in members.zip(blocks(kernel)) {
            let slope = (top - gradient + mask).fast_max(f32x8::ZERO);
            violation = violation.fast_max(slope);
            gains.offer(
                slope * slope / (own + diagonal - k - k).fast_max(f32x8::splat(MIN_CURVATURE)),
            );
        }
        let partner = gains.best().filter(|best| best.1 > 0.0).map(|best| best.0);
        (partner, violation.to_array().into_iter().fold(0.0, f32::max))
    }

    /// The members that can still be part of a violating pair, if they are few enough to pay for packing again.
    fn shrunk(&self, top: f32, bottom: f32) -> Option<Vec<(usize, f32)>> {
        let stays = |&i: &usize| {
            self.gradient[i] + self.can_rise[i] >= bottom
                || self.gradient[i] - self.can_fall[i] <= top
        };
        let staying = (0..self.rows.len()).filter(stays);
        pays_to_pack(staying.clone().count(), self.rows.len())
            .then(|| staying.map(|i| (self.rows[i], self.gradient[i] - top)).collect())
    }
}

/// Packing reads and writes every kernel row once more, which only much shorter steps make up for.
fn pays_to_pack(staying: usize, present: usize) -> bool {
    2 * staying < present
}

#[inline]
fn blocks(values: &[f32]) -> impl Iterator<Item = f32x8> {
    values.as_chunks().0.iter().map(|&block| f32x8::from(block))
}

/// The position of the largest number in a stream of blocks. Positions are floats, which are exact at these sizes.
struct ArgMax {
    values: f32x8,
    starts: f32x8,
    next: f32x8,
}

impl ArgMax {
    #[inline]
    fn new() -> Self {
        Self { values: f32x8::splat(f32::NEG_INFINITY), starts: f32x8::ZERO, next: f32x8::ZERO }
    }

    #[inline]
    fn offer(&mut self, block: f32x8) {
        // Positions only grow, so a maximum does the work of a blend.
        self.starts = self.starts.fast_max(block.simd_gt(self.values) & self.next);
        self.values = self.values.fast_max(block);
        self.next += f32x8::splat(LANES as f32);
    }

    #[inline]
    fn best(&self) -> Option<(usize, f32)> {
        let (values, starts) = (self.values.to_array(), self.starts.to_array());
        let lane =
            (1..LANES).fold(0, |best, lane| if values[lane] > values[best] { lane } else { best });
        values[lane].is_finite().then(|| (starts[lane] as usize + lane, values[lane]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kernel, Table};

    /// The optimality conditions, checked from scratch, are a certificate that does not depend on the solver.
    #[test]
    fn warm_solutions_meet_the_optimality_conditions() {
        for seed in 0..12 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let count = rng.usize(20..300);
            // Coarse values give equal rows with opposite labels.
            let rows =
                Table::from_rows(3, (0..count).map(|_| [(); 3].map(|()| f32::from(rng.i8(-3..3)))));
            let labels: Vec<_> = rows.rows().map(|x| x[0] * x[1] + 4.0 * rng.f32() > 4.0).collect();
            let gram = Gram::new(
                &rows,
                &if seed % 3 == 0 { Kernel::Linear } else { Kernel::Rbf { gamma: 0.2 } },
            );
            let (gram, train) = (gram.unwrap(), Vec::from_iter(5..count));
            let mut dual = Dual::new(&gram, &labels, &train);
            for cost in [0.01, 0.5, 8.0, 3.0] {
                assert!(dual.solve(cost, 1_000_000));
                assert!(
                    dual.weights[..5] == [0.0; 5] && dual.weights.iter().sum::<f64>().abs() < 1e-8
                );
                for (row, reported) in
                    dual.decision_values(&Vec::from_iter(0..count)).into_iter().enumerate()
                {
                    let terms =
                        gram.row(row).iter().zip(&dual.weights).map(|(&k, w)| f64::from(k) * w);
                    let value = terms.sum::<f64>() + dual.bias();
                    let (residual, (up, down)) = (sign(labels[row]) - value, dual.room(row));
                    assert!((value - reported).abs() < 1e-6 && up.min(down) > -1e-12);
                    assert!(
                        (up <= 0.0 || residual < TOLERANCE)
                            && (down <= 0.0 || residual > -TOLERANCE)
                    );
                }
            }
            assert!(!Dual::new(&gram, &labels, &train).solve(8.0, 2));
        }
    }
}
