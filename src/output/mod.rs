//! Output files that destroy no data.
//!
//! A command declares its inputs and outputs to an [`OutputGuard`] before it writes anything. The
//! guard compares files by device and inode, so the spelling of a path does not matter.
//!
//! ```
//! use eprover_ml::output::{FileKind, OutputGuard};
//!
//! let mut guard = OutputGuard::default();
//! guard.add_inputs(["Cargo.toml"])?;
//! assert!(guard.add_output("src/../Cargo.toml", FileKind::Other).is_err());
//! # Ok::<(), eprover_ml::output::OutputError>(())
//! ```

mod file;
mod guard;
mod identity;
mod kind;
#[cfg(feature = "workbench")]
mod replace;

use std::io;
use std::path::PathBuf;

pub use file::OutputFile;
pub use guard::OutputGuard;
pub use identity::is_same_file;
pub use kind::FileKind;
pub(crate) use kind::MODEL_MAGIC;

/// Why the output at `path` is not written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {reason}", path.display())]
pub struct OutputError {
    /// The output's path, as it was given.
    pub path: PathBuf,
    /// What prevents writing it.
    pub reason: Reason,
}

/// The cause of an [`OutputError`].
#[derive(Debug, thiserror::Error)]
pub enum Reason {
    /// The command reads the same file under this path.
    #[error("it is being read, as the input {}", .0.display())]
    IsInput(PathBuf),
    /// The command writes the same file under this path.
    #[error("it is also the output {}", .0.display())]
    IsOtherOutput(PathBuf),
    /// The file is of this protected kind, and the output is of another.
    #[error("it is {0}, and would be replaced by another kind of file")]
    HasOtherKind(FileKind),
    /// A system call failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
