//! A network with one hidden layer, small enough to score every clause that a search makes.

use std::fmt;
use std::str::FromStr;

use wide::f32x8;

use super::InvalidModel;

/// The hidden units of a bank, in blocks of eight. So many sums fit in the processor's registers.
pub(super) const BLOCKS: usize = 3;
/// One number for each hidden unit of a bank.
pub(super) type Layer = [f32x8; BLOCKS];

/// In text, a weight is two letters, which count steps of this size from the lowest weight.
const STEP: f32 = 1.0 / 64.0;
const LEVELS: u16 = 26 * 26;
/// The largest weight that has a text.
pub(super) const MAX_WEIGHT: f32 = (LEVELS / 2 - 1) as f32 * STEP;

/// Items that compete with each other, each a row of inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Those that should come first.
    pub good: Vec<Vec<f32>>,
    /// The rest.
    pub bad: Vec<Vec<f32>>,
}

/// Rectified hidden units, and their weighted sum. Inputs should be of the order of 1.
///
/// Its text is a word of letters for each bank of 24 units. Models store it, and a scorer is named
/// by a digest of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// There is at least one, and all have the same inputs.
    pub(super) banks: Vec<Bank>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bank {
    /// The output's weights, the biases, and then the weights of each input.
    pub layers: Vec<Layer>,
}

impl Network {
    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.banks[0].layers.len() - 2
    }

    /// The higher, the better. Inputs that it has no weights for are ignored.
    pub fn score(&self, inputs: &[f32]) -> f32 {
        self.banks.iter().map(|bank| bank.output(&bank.hidden(inputs))).sum()
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.banks.iter().map(Bank::to_string)).join(","))
    }
}

impl FromStr for Network {
    type Err = InvalidModel;

    fn from_str(text: &str) -> Result<Self, InvalidModel> {
        let banks: Vec<Bank> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
        let is_even = banks.iter().all(|bank| bank.layers.len() == banks[0].layers.len());
        super::require(is_even, "this is no network").map(|()| Self { banks })
    }
}

impl Bank {
    pub fn hidden(&self, inputs: &[f32]) -> Layer {
        let mut sums = self.layers[1];
        for (weights, &input) in self.layers[2..].iter().zip(inputs) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += *weight * input;
            }
        }
        sums.map(|sum| sum.fast_max(f32x8::ZERO))
    }

    pub fn output(&self, hidden: &Layer) -> f32 {
        let products = hidden.iter().zip(&self.layers[0]).map(|(&unit, &weight)| unit * weight);
        products.fold(f32x8::ZERO, |sum, product| sum + product).reduce_add()
    }
}

impl fmt::Display for Bank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for weight in self.layers.iter().flatten().flat_map(|block| block.to_array()) {
            let steps = (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) / STEP).round();
            let level = (steps + f32::from(LEVELS / 2)) as u16;
            let [high, low] = [level / 26, level % 26].map(|digit| char::from(b'a' + digit as u8));
            write!(f, "{high}{low}")?;
        }
        Ok(())
    }
}

impl FromStr for Bank {
    type Err = InvalidModel;

    fn from_str(text: &str) -> Result<Self, InvalidModel> {
        let (layers, rest) = text.as_bytes().as_chunks::<{ 2 * 8 * BLOCKS }>();
        let is_word = text.bytes().all(|letter| letter.is_ascii_lowercase());
        super::require(is_word && rest.is_empty() && layers.len() > 2, "this is no network")?;
        let weight = |pair: &[u8]| {
            let level = u16::from(pair[0] - b'a') * 26 + u16::from(pair[1] - b'a');
            (f32::from(level) - f32::from(LEVELS / 2)) * STEP
        };
        let layer = |letters: &[u8; 2 * 8 * BLOCKS]| {
            let block = |b| std::array::from_fn(|k| weight(&letters[2 * (8 * b + k)..]));
            std::array::from_fn(|b| f32x8::from_array(block(b)))
        };
        Ok(Self { layers: layers.iter().map(layer).collect() })
    }
}
