//! Digests: the first 128 bits of SHA-256, in hexadecimal.

use super::error::{At, Result};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

fn finish(hasher: Sha256) -> String {
    base16ct::lower::encode_string(&hasher.finalize()[..16])
}

pub fn of_bytes(bytes: &[u8]) -> String {
    finish(Sha256::new_with_prefix(bytes))
}

/// Lengths are hashed too, so that no two sequences run together into the same bytes.
pub fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    finish(hasher)
}

/// A file with its size and time of change: a cheap way to see that its digest still holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Stamp {
    pub path: PathBuf,
    state: (u64, i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Result<Self> {
        let file = fs::metadata(path).at(path)?;
        Ok(Self { path: path.to_owned(), state: (file.len(), file.mtime(), file.mtime_nsec()) })
    }

    pub fn holds(&self) -> bool {
        Self::of(&self.path).is_ok_and(|now| now == *self)
    }

    /// The file's digest, remembered because thousands of strategies share one binary.
    pub fn digest(&self) -> Result<String> {
        static KNOWN: Mutex<BTreeMap<Stamp, String>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(self) {
            let mut hasher = digest_io::IoWrapper(Sha256::new());
            File::open(&self.path)
                .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
                .at(&self.path)?;
            known.insert(self.clone(), finish(hasher.0));
        }
        Ok(known[self].clone())
    }
}
