//! The model file, and the only code that knows its encoding. `docs/formats.md` has the layout.

mod source;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Policy, Strategy};
use crate::heuristics::Scorer;
use crate::learn::distill::Pattern;
use crate::output::MODEL_MAGIC as MAGIC;
pub use source::Source;

const FORMAT_VERSION: u32 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 4 + 32;
/// About fifty times the size of the embedded models.
const MAX_BYTES: usize = 64 << 20;

const PAPER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/paper.model"));
const DEFAULT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/default.model"));
const HIGHER_ORDER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/higher-order.model"));

/// A strategy, and what traces and comments call it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedStrategy {
    /// One word.
    pub name: String,
    /// How it searches.
    pub strategy: Strategy,
}

impl NamedStrategy {
    /// Names are printed in comments, where a line break could pass for a status.
    pub(super) fn has_valid_name(&self) -> bool {
        !self.name.is_empty() && self.name.bytes().all(|byte| byte.is_ascii_graphic())
    }
}

/// All that `--auto-ml` has learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The first is the probe. They come first so that it can be read without the rest.
    pub strategies: Vec<NamedStrategy>,
    /// What it was trained on, and how.
    pub provenance: String,
    /// The features that the policy reads, in its order.
    pub features: Vec<String>,
    /// From features to a plan.
    pub policy: Policy,
    /// The text of each [`Scorer`] that the strategies name.
    pub scorers: BTreeMap<String, String>,
    /// DISTILL's patterns, whose counts are among the features.
    pub patterns: Vec<Pattern>,
}

/// Why a model cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It lacks the magic number.
    #[error("it is not a model file")]
    Foreign,
    /// It is past the limit on size.
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    Oversized,
    /// A later release wrote it.
    #[error(
        "it has format version {0}, and this release reads up to {FORMAT_VERSION}; upgrade eprover"
    )]
    Newer(u32),
    /// Its format version is below that of the first release.
    #[error("it has format version {0}, which no release wrote; train it again")]
    Unreleased(u32),
    /// The checksum is wrong.
    #[error("it is truncated or damaged")]
    Damaged,
    /// The checksum is right, but the content is not.
    #[error("its content is invalid: {0}")]
    Invalid(String),
    /// One of the others, with the file's name.
    #[error("cannot use the model {}: {source}", path.display())]
    In {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<ModelError>,
    },
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, ModelError> {
    // The limit is on decoded bytes, so a forged length cannot claim much more memory than this.
    let config = bincode::config::standard().with_limit::<{ 8 * MAX_BYTES }>();
    let decoded = bincode::serde::decode_from_slice(body, config);
    decoded.map(|(value, _)| value).map_err(|error| ModelError::Invalid(error.to_string()))
}

impl Model {
    /// A model without scorers or patterns.
    pub fn new(
        strategies: Vec<NamedStrategy>,
        provenance: String,
        features: Vec<String>,
        policy: Policy,
    ) -> Self {
        Self {
            strategies,
            provenance,
            features,
            policy,
            scorers: BTreeMap::new(),
            patterns: Vec::new(),
        }
    }

    /// Opens `default`, `higher-order`, `paper` or a file.
    pub fn open(name: impl AsRef<OsStr>) -> Result<Self, ModelError> {
        embedded(name.as_ref()).map_or_else(|| Self::read(Path::new(&name)), Self::from_bytes)
    }

    /// Whether [`open`](Self::open) takes `name` for an embedded model, and not for a path.
    pub fn is_embedded(name: &OsStr) -> bool {
        embedded(name).is_some()
    }

    /// Whether it is for higher-order problems, and not for first-order ones.
    pub fn is_higher_order(&self) -> bool {
        self.strategies.first().is_some_and(|probe| probe.strategy.is_higher_order())
    }

    /// Opens a file, even one with the name of an embedded model.
    pub fn read(path: &Path) -> Result<Self, ModelError> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|f| f.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        let model = read.map_err(ModelError::from).and_then(|_| Self::from_bytes(&bytes));
        model.map_err(|error| ModelError::In { path: path.to_owned(), source: error.into() })
    }

    /// Decodes and checks the content of a model file, which may be anything at all.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(ModelError::Foreign)?;
        let (version, rest) = rest.split_first_chunk().ok_or(ModelError::Damaged)?;
        let (checksum, body) = rest.split_first_chunk::<32>().ok_or(ModelError::Damaged)?;
        let version = u32::from_le_bytes(*version);
        if version > FORMAT_VERSION {
            return Err(ModelError::Newer(version));
        }
        if version < FORMAT_VERSION {
            return Err(ModelError::Unreleased(version));
        }
        if bytes.len() > MAX_BYTES {
            return Err(ModelError::Oversized);
        }
        if Sha256::digest(body)[..] != checksum[..] {
            return Err(ModelError::Damaged);
        }
        let model = decode::<Self>(body)?.with_attached_scorers();
        model.validate().map(|()| model)
    }

    /// Adds to `scorers` those that were written out in the texts of its strategies.
    fn with_attached_scorers(mut self) -> Self {
        let attached = self.strategies.iter().flat_map(|it| it.strategy.list_attached_scorers());
        self.scorers.extend(attached.map(|(name, text)| (name.into(), text.into())));
        self
    }

    fn validate(&self) -> Result<(), ModelError> {
        if !self.strategies.iter().all(NamedStrategy::has_valid_name) {
            return Err(ModelError::Invalid("the name of a strategy is not one word".into()));
        }
        if self.scorers.iter().any(|(name, text)| *name != Scorer::name(text)) {
            return Err(ModelError::Invalid("a scorer has another's name".into()));
        }
        let patterns = self.patterns.iter().try_for_each(Pattern::validate);
        patterns.map_err(|error| ModelError::Invalid(error.to_string()))?;
        self.policy
            .validate(self.features.len(), self.strategies.len())
            .map_err(ModelError::Invalid)
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let model = self.clone().with_attached_scorers();
        let body = bincode::serde::encode_to_vec(model, bincode::config::standard());
        let body = body.expect("a model is plain data");
        [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &Sha256::digest(&body), &body].concat()
    }
}

fn embedded(name: &OsStr) -> Option<&'static [u8]> {
    match name.to_str()? {
        "default" => Some(DEFAULT),
        "higher-order" => Some(HIGHER_ORDER),
        "paper" => Some(PAPER),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::Features;

    #[test]
    fn the_embedded_models_are_whole_and_canonical() {
        for (name, bytes) in
            [("paper", PAPER), ("default", DEFAULT), ("higher-order", HIGHER_ORDER)]
        {
            let model = Model::from_bytes(bytes).unwrap();
            assert!(model.to_bytes() == bytes, "{name}");
            assert_eq!(Source::open(name.as_ref()).unwrap().strategy(0), model.strategies[0]);
        }
    }

    #[test]
    fn each_kind_of_bad_file_gets_its_own_error() {
        let error = |bytes: &[u8]| Model::from_bytes(bytes).unwrap_err();
        assert!(matches!(error(b""), ModelError::Foreign));
        assert!(matches!(error(b"fof(a, axiom, p).\n"), ModelError::Foreign));
        for length in [8, 11, 12, HEADER_BYTES, PAPER.len() / 2, PAPER.len() - 1] {
            assert!(matches!(error(&PAPER[..length]), ModelError::Damaged), "{length}");
        }
        let mut bytes = PAPER.to_vec();
        bytes[8] = 3;
        assert!(matches!(error(&bytes), ModelError::Newer(3)));
        bytes[8] = 1;
        assert!(matches!(error(&bytes), ModelError::Unreleased(1)));
        bytes[8] = 2;
        bytes.resize(MAX_BYTES + 1, 0);
        assert!(matches!(error(&bytes), ModelError::Oversized));
    }

    /// Damage with a matching checksum reaches the decoder and the checks behind it.
    #[test]
    fn a_forged_model_is_refused_or_plans_without_a_panic() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut refused, mut accepted) = (0, 0);
        for original in [PAPER, DEFAULT].repeat(150) {
            let mut body = original[HEADER_BYTES..].to_vec();
            for _ in 0..rng.usize(1..4) {
                // Lengths and names crowd at the start, and small tables at the end.
                let reach = rng.choice([64, 4096, body.len()]).unwrap().min(body.len());
                let offset = rng.usize(..reach);
                let at = if rng.bool() { offset } else { body.len() - 1 - offset };
                match rng.u8(..4) {
                    0 => drop(body.remove(at)),
                    1 => body[at] = rng.u8(251..),
                    _ => body[at] = rng.u8(..),
                }
            }
            match Model::from_bytes(&[&original[..12], &Sha256::digest(&body), &body].concat()) {
                Ok(model) => {
                    accepted += 1;
                    let plan = model.plan(&Features::default(), 1.0, false);
                    assert!(
                        plan.slices.iter().all(|slice| slice.strategy < model.strategies.len())
                    );
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 30 && accepted > 30, "{refused} refused, {accepted} accepted");
    }
}
