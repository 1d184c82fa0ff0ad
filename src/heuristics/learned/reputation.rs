//! How often clauses of a shape have served in proofs.
//!
//! The problems of one library share axioms and derive the same lemmas. A clause's shape is what
//! is left of it without its names, and for all but the smallest that is enough to know it again.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::summary::mix;

/// The inputs that reputations give.
pub const REPUTATION_INPUTS: usize = 4;

/// In text, an entry is a shape in this many letters, and then one for its reputation.
const SHAPE_LETTERS: u32 = 5;
const STEP: f32 = 0.25;
const NEUTRAL: u8 = b'n';

/// A hash of a clause that no renaming or reordering changes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Shape(u32);

impl Shape {
    /// That of a parent that there is not.
    pub(super) const NONE: Self = Self(0);

    pub(super) fn of(hash: u64) -> Self {
        Self(1 + (hash % u64::from(26_u32.pow(SHAPE_LETTERS) - 1)) as u32)
    }

    pub(super) fn hash(self) -> u64 {
        mix(0, self.0.into())
    }
}

/// The shapes of a clause and of its nearest ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kin {
    pub(super) own: Shape,
    /// Each parent, and then its own parents.
    pub(super) parents: [[Shape; 3]; 2],
}

impl Kin {
    /// The clause's reputation, its worse and its better parent's, and the sum of theirs.
    pub fn inputs(&self, reputation: impl Fn(Shape) -> f32) -> [f32; REPUTATION_INPUTS] {
        let of = |shape| if shape == Shape::NONE { 0.0 } else { reputation(shape) };
        let [[left, a, b], [right, c, d]] = self.parents.map(|shapes| shapes.map(of));
        [of(self.own), left.min(right), left.max(right), (a + b + c + d) / 2.0]
    }
}

/// For some shapes, the logarithm of how much more often than others they have served.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reputations(FxHashMap<Shape, f32>);

impl Reputations {
    /// It is 0 for a shape that is not known.
    pub fn get(&self, shape: Shape) -> f32 {
        self.0.get(&shape).copied().unwrap_or(0.0)
    }

    /// The shapes that are known, in no order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Shape, f32)> {
        self.0.iter().map(|(&shape, &reputation)| (shape, reputation))
    }
}

impl FromIterator<(Shape, f32)> for Reputations {
    fn from_iter<I: IntoIterator<Item = (Shape, f32)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl fmt::Display for Reputations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|entry| entry.0);
        let mut text = String::new();
        for (Shape(shape), reputation) in entries {
            let digits = (0..SHAPE_LETTERS).rev().map(|place| shape / 26_u32.pow(place) % 26);
            text.extend(digits.map(|digit| char::from(b'a' + digit as u8)));
            let letter = (f32::from(NEUTRAL) + (reputation / STEP).round()) as u8;
            text.push(letter.clamp(b'a', b'z').into());
        }
        f.write_str(&text)
    }
}

impl FromStr for Reputations {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (entries, rest) = text.as_bytes().as_chunks::<{ SHAPE_LETTERS as usize + 1 }>();
        let entry = |[letters @ .., value]: &[u8; SHAPE_LETTERS as usize + 1]| {
            let shape = letters.iter().fold(0, |sum, letter| 26 * sum + u32::from(letter - b'a'));
            (Shape(shape), (f32::from(*value) - f32::from(NEUTRAL)) * STEP)
        };
        let is_valid = rest.is_empty() && text.bytes().all(|letter| letter.is_ascii_lowercase());
        is_valid.then(|| entries.iter().map(entry).collect()).ok_or(())
    }
}
