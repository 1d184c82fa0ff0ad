//! An output that the guard has accepted.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::identity::get_descriptor_number;
use super::{FileKind, OutputError, Reason};

/// An output that conflicts with no other file of its [`OutputGuard`](super::OutputGuard).
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    kind: FileKind,
    /// Set if `path` is an alias of a descriptor that the process has inherited.
    descriptor: Option<i32>,
}

impl OutputFile {
    pub(super) fn new(path: &Path, kind: FileKind) -> Self {
        Self { path: path.to_owned(), kind, descriptor: get_descriptor_number(path) }
    }

    pub(super) fn standard_output(kind: FileKind) -> Self {
        Self { path: "/dev/stdout".into(), kind, descriptor: Some(libc::STDOUT_FILENO) }
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the path is an alias such as `/dev/stdout`. The caller of the process has then
    /// chosen between truncating and appending.
    pub(super) fn is_descriptor(&self) -> bool {
        self.descriptor.is_some()
    }

    /// Whether this is a descriptor, a device or a pipe, which is appended to and never replaced.
    pub fn is_stream(&self) -> bool {
        self.is_descriptor() || self.path.metadata().is_ok_and(|f| !f.is_file() && !f.is_dir())
    }

    /// Opens the output for appending, and creates it if it is missing.
    pub(crate) fn open_append(&self) -> Result<File, OutputError> {
        // A duplicate shares the file offset with the stream, and a socket cannot be reopened.
        let opened = match self.descriptor {
            Some(libc::STDOUT_FILENO) => io::stdout().as_fd().try_clone_to_owned().map(File::from),
            Some(libc::STDERR_FILENO) => io::stderr().as_fd().try_clone_to_owned().map(File::from),
            _ => File::options().append(true).create(true).open(&self.path),
        };
        opened.map_err(|error| self.make_error(error))
    }

    /// Fails if the file exists, and is of a protected kind other than the output's.
    pub(super) fn check_kind(&self) -> Result<(), OutputError> {
        match FileKind::detect(&self.path) {
            Ok(found) if found == FileKind::Other || found == self.kind => Ok(()),
            Ok(found) => Err(self.make_error(Reason::HasOtherKind(found))),
            // A caller may pass on a descriptor of a file that this process could not open.
            Err(_) if self.is_descriptor() => Ok(()),
            Err(error) => Err(self.make_error(error)),
        }
    }

    pub(crate) fn make_error(&self, reason: impl Into<Reason>) -> OutputError {
        OutputError { path: self.path.clone(), reason: reason.into() }
    }
}
