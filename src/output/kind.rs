//! Recognising, by their first bytes, the files that took prover time to make.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The first bytes of a model file.
pub const MODEL_MAGIC: [u8; 8] = *b"EPROVML\n";

const SIGNATURES: [(&[u8], FileKind); 5] = [
    (&MODEL_MAGIC, FileKind::Model),
    (b"SQLite format 3\0", FileKind::Database),
    // A write-ahead log holds the latest runs of its database. Its fourth byte varies.
    (b"\x37\x7f\x06", FileKind::Database),
    (b"eprover-ml runs\t", FileKind::Export),
    (b"\xef\xbb\xbfeprover-ml runs\t", FileKind::Export),
];

/// What a file holds. Every kind but [`Other`](Self::Other) is replaced only by its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A model, of any format version.
    Model,
    /// An SQLite database.
    Database,
    /// The text form of a run database.
    Export,
    /// Anything else, such as a report or a proof.
    Other,
}

impl FileKind {
    /// The kind of the file at `path`; `Other` unless that is a regular file.
    pub fn detect(path: &Path) -> io::Result<Self> {
        // Reading a pipe would consume its data, or block.
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(Self::Other);
        }
        let mut header = Vec::new();
        File::open(path)?.take(32).read_to_end(&mut header)?;
        let matching = SIGNATURES.iter().find(|(signature, _)| header.starts_with(signature));
        Ok(matching.map_or(Self::Other, |&(_, kind)| kind))
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Model => "a model",
            Self::Database => "a database",
            Self::Export => "an export of a run database",
            Self::Other => "an ordinary file",
        })
    }
}
