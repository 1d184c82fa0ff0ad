//! Training a [`Network`] to score the good items of a group above the bad ones.
//!
//! The loss is the negative logarithm of the chance that a good item is drawn before every bad
//! one, by the softmax of the scores. Scores are never compared across groups, and each group
//! counts alike, however large.

use std::time::{Duration, Instant};

use fastrand::Rng;
use wide::f32x8;

use crate::network::{BLOCKS, Bank, Layer, MAX_WEIGHT};
use crate::{Group, Network};

const GROUPS_PER_STEP: usize = 4;
/// Random weights need this many steps to come to anything.
const LEAST_STEPS: usize = 500;

const ZERO: Layer = [f32x8::ZERO; BLOCKS];

/// How a network is trained.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// Its hidden units, in banks of 24.
    pub banks: usize,
    /// Adam's first step size, which falls to 0.
    pub rate: f32,
    /// The pull of each weight towards 0.
    pub decay: f32,
    /// If the steps would take longer than this, the step size falls sooner and they end early.
    pub time: Duration,
}

impl Default for Ranking {
    fn default() -> Self {
        Self { banks: 2, rate: 0.006, decay: 0.02, time: Duration::MAX }
    }
}

/// Adds the gradient of a group's loss to `gradient`, and returns the loss.
fn backpropagate(network: &Network, group: &Group, gradient: &mut Network) -> f32 {
    let items: Vec<_> = group.good.iter().chain(&group.bad).collect();
    let hidden = |bank: &Bank| Vec::from_iter(items.iter().map(|item| bank.hidden(item)));
    let hidden: Vec<_> = network.banks.iter().map(hidden).collect();
    let score = |k| network.banks.iter().zip(&hidden).map(|(bank, h)| bank.output(&h[k])).sum();
    let scores: Vec<f32> = (0..items.len()).map(score).collect();
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = scores.iter().map(|score| (score - top).max(-40.0).exp()).collect();
    let (good, bad) = odds.split_at(group.good.len());
    let against = bad.iter().sum::<f32>();
    let share = (good.len() as f32).recip();

    let pull: f32 = good.iter().map(|odds| share / (odds + against)).sum();
    let slopes = good.iter().map(|odds| -share * against / (odds + against));
    let slopes: Vec<_> = slopes.chain(bad.iter().map(|odds| odds * pull)).collect();
    for ((bank, hidden), gradient) in network.banks.iter().zip(&hidden).zip(&mut gradient.banks) {
        // Most bad items are far behind, and teach nothing more.
        let telling = items.iter().zip(hidden).zip(&slopes).filter(|it| it.1.abs() > 1e-4);
        for ((item, units), &slope) in telling {
            let mut errors = ZERO;
            for b in 0..BLOCKS {
                let is_active = units[b].simd_gt(f32x8::ZERO);
                errors[b] = is_active & (bank.layers[0][b] * slope);
                gradient.layers[0][b] += units[b] * slope;
                gradient.layers[1][b] += errors[b];
            }
            for (layer, &input) in gradient.layers[2..].iter_mut().zip(*item) {
                layer.iter_mut().zip(errors).for_each(|(sum, error)| *sum += error * input);
            }
        }
    }
    good.iter().map(|odds| share * (against / odds).ln_1p()).sum()
}

fn network(banks: usize, inputs: usize, mut weight: impl FnMut() -> f32) -> Network {
    let mut block = |_| f32x8::from_array(std::array::from_fn(|_| weight()));
    let mut layers = || (0..inputs + 2).map(|_| std::array::from_fn(&mut block)).collect();
    Network { banks: (0..banks).map(|_| Bank { layers: layers() }).collect() }
}

fn blocks(network: &mut Network) -> impl Iterator<Item = &mut f32x8> {
    network.banks.iter_mut().flat_map(|bank| bank.layers.as_flattened_mut())
}

impl Ranking {
    /// Trains by Adam on so many `groups` from `draw`, each with both kinds of item. It carries on
    /// from `start`, if that has the same inputs.
    pub fn fit(
        &self,
        start: Option<&Network>,
        groups: usize,
        draw: impl Fn(&mut Rng) -> Group,
        seed: u64,
    ) -> Network {
        let mut rng = Rng::with_seed(seed);
        let inputs = draw(&mut rng).good[0].len();
        let start = start.filter(|start| start.inputs() == inputs);
        let banks = start.map_or(self.banks, |start| start.banks.len());
        let (first_rate, least, steps) = match start {
            Some(_) => (self.rate / 2.0, 1, groups / GROUPS_PER_STEP / 2),
            None => (self.rate, LEAST_STEPS, groups / GROUPS_PER_STEP),
        };
        let mut gradient = network(banks, inputs, || 0.0);
        let mut network =
            start.cloned().unwrap_or_else(|| network(banks, inputs, || 0.3 * (rng.f32() - 0.5)));
        let mut moments = vec![[f32x8::ZERO; 2]; blocks(&mut network).count()];
        let began = Instant::now();
        for step in 1.. {
            let share = |of: usize| step as f32 / of as f32;
            let spent = began.elapsed().div_duration_f32(self.time);
            let done = share(steps).max(spent).min(share(least));
            if done >= 1.0 {
                break;
            }
            for _ in 0..GROUPS_PER_STEP {
                backpropagate(&network, &draw(&mut rng), &mut gradient);
            }
            let rate = first_rate * (1.0 - done);
            let unbias = (1.0 - 0.99_f32.powi(step)).sqrt() / (1.0 - 0.9_f32.powi(step));
            let weights = blocks(&mut network).zip(blocks(&mut gradient));
            for ((weight, slope), [mean, square]) in weights.zip(&mut moments) {
                // The least slope keeps the moments of a dead unit from becoming denormal and slow.
                let slope = std::mem::take(slope) + 1e-12;
                *mean = *mean * 0.9 + slope * 0.1;
                *square = *square * 0.99 + slope * slope * 0.01;
                *weight -= (*mean * unbias / (square.sqrt() + 1e-6) + *weight * self.decay) * rate;
                *weight = weight.fast_min(MAX_WEIGHT.into()).fast_max((-MAX_WEIGHT).into());
            }
        }
        network
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An item is good if its first two inputs are close, which no linear score can tell.
    fn group(rng: &mut Rng) -> Group {
        let items = (0..40).map(|_| Vec::from_iter((0..3).map(|_| 2.0 * rng.f32())));
        let (good, bad) = items.partition(|item| (item[0] - item[1]).abs() < 0.3);
        Group { good, bad }
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let mut rng = Rng::with_seed(2);
        let (mut net, group) = (network(2, 3, || 0.3 * (rng.f32() - 0.5)), group(&mut rng));
        // Far from its kink, a unit is always on or always off, and differences are accurate.
        net.banks[1].layers[1][1] = f32x8::from_array([2.0, -2.0, 2.0, 2.0, -2.0, 2.0, 2.0, 2.0]);
        let zero = || network(2, 3, || 0.0);
        let mut gradient = zero();
        backpropagate(&net, &group, &mut gradient);
        for (layer, slopes) in gradient.banks[1].layers.iter().enumerate() {
            let loss = |shift: f32| {
                let mut shifted = net.clone();
                shifted.banks[1].layers[layer][1] += f32x8::splat(shift);
                backpropagate(&shifted, &group, &mut zero())
            };
            let (numeric, exact) = ((loss(1e-3) - loss(-1e-3)) / 2e-3, slopes[1].reduce_add());
            assert!((numeric - exact).abs() < 2e-3, "layer {layer}: {numeric} and {exact}");
        }
    }

    #[test]
    fn without_time_a_new_network_gets_the_least_steps_and_an_old_one_none() {
        let hasty = Ranking { time: Duration::ZERO, ..Ranking::default() };
        let new = hasty.fit(None, usize::MAX, group, 0);
        assert_eq!(new, Ranking::default().fit(None, 0, group, 0));
        assert_eq!(hasty.fit(Some(&new), usize::MAX, group, 1), new);
    }

    #[test]
    fn it_learns_a_ranking_that_survives_as_text() {
        let text = Ranking::default().fit(None, 3000, group, 0).to_string();
        let network: Network = text.parse().unwrap();
        assert_eq!((network.inputs(), network.to_string()), (3, text));

        let Group { good, bad } = group(&mut Rng::with_seed(3));
        let beaten =
            |item: &Vec<f32>| bad.iter().filter(|b| network.score(b) < network.score(item)).count();
        assert!(good.iter().map(beaten).sum::<usize>() * 100 >= 97 * good.len() * bad.len());
        assert!("abc".parse::<Network>().is_err());
    }
}
