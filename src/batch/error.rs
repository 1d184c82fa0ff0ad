//! What stops a batch. A prover's own failure does not: that is a run's status.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// A failure of the workbench or of what it was given.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read, written or run.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A line of a list or of an export makes no sense.
    #[error("{}:{line}: {message}", path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        message: String,
    },
    /// SQLite failed, for instance on a full disk.
    #[error("run database: {0}")]
    Database(rusqlite::Error),
    /// A stream or a system call failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The request cannot be met, for the reason given.
    #[error("{0}")]
    Refused(String),
}

// By hand, since `#[from]` would make error chains print the cause twice.
impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Database(cause)
    }
}

/// The result of anything in this module.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Names the file in an I/O error.
pub(super) trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.as_ref().to_owned(), cause })
    }
}

/// Reports a condition that does not stop a batch, on standard error.
pub(super) fn print_notice(message: &str) {
    // On a terminal, erase the progress bar from the line. It is redrawn with the next run.
    let prefix = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
    // A closed standard error is no reason to stop.
    let _ = io::stderr().write_all(format!("{prefix}{message}\n").as_bytes());
}

/// Returns [`Error::Refused`] with a formatted reason.
macro_rules! refuse {
    ($($reason:tt)*) => { return Err($crate::batch::Error::Refused(format!($($reason)*))) };
}
pub(super) use refuse;
