//! Finding conflicts among the files of one command.

use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, fstat};

use super::identity::{FileId, is_same_file, resolve_symlinks};
use super::{FileKind, OutputError, OutputFile, Reason};

/// The inputs and outputs of one command, declared in any order.
#[derive(Clone, Debug, Default)]
pub struct OutputGuard {
    inputs: Vec<PathBuf>,
    outputs: Vec<OutputFile>,
}

impl OutputGuard {
    /// Declares files that the command reads. Fails if one of them is an output.
    pub fn add_inputs(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), OutputError> {
        let first_new = self.inputs.len();
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self.outputs.iter().try_for_each(|output| check_inputs(output, &self.inputs[first_new..]))
    }

    /// Declares a file that the command writes. Fails if it is an input or another output, or if
    /// it exists with a protected kind other than `kind`.
    pub fn add_output(
        &mut self,
        path: impl AsRef<Path>,
        kind: FileKind,
    ) -> Result<OutputFile, OutputError> {
        self.add_checked(OutputFile::new(path.as_ref(), kind))
    }

    /// Declares standard output, which a shell may have redirected to one of the other files.
    pub fn add_standard_output(&mut self, kind: FileKind) -> Result<OutputFile, OutputError> {
        let output = OutputFile::standard_output(kind);
        // A pipe or a terminal conflicts with nothing, so most runs need no other system call.
        match fstat(io::stdout()).map(|status| FileType::from_raw_mode(status.st_mode)) {
            Ok(FileType::RegularFile) => self.add_checked(output),
            _ => Ok(output),
        }
    }

    /// Declares a database that the command reads, with SQLite's auxiliary files.
    pub fn add_input_database(&mut self, path: &Path) -> Result<(), OutputError> {
        self.add_inputs(list_database_files(path))
    }

    /// Declares a database that the command updates, with SQLite's auxiliary files. Call this
    /// before opening it: closing any descriptor of a file releases the process's locks on it.
    pub fn add_output_database(&mut self, path: &Path) -> Result<(), OutputError> {
        list_database_files(path)
            .try_for_each(|file| self.add_output(file, FileKind::Database).map(drop))
    }

    /// Whether any output has been declared that an input could conflict with.
    pub fn has_outputs(&self) -> bool {
        !self.outputs.is_empty()
    }

    fn add_checked(&mut self, output: OutputFile) -> Result<OutputFile, OutputError> {
        check_inputs(&output, &self.inputs)?;
        // Two streams into one file interleave, and neither replaces the other.
        let conflicts = |other: &&OutputFile| {
            !(output.is_descriptor() && other.is_descriptor())
                && is_same_file(output.path(), other.path())
        };
        if let Some(other) = self.outputs.iter().find(conflicts) {
            return Err(output.make_error(Reason::IsOtherOutput(other.path().to_owned())));
        }
        output.check_kind()?;
        self.outputs.push(output.clone());
        Ok(output)
    }
}

fn check_inputs(output: &OutputFile, inputs: &[PathBuf]) -> Result<(), OutputError> {
    let Some(id) = FileId::of(output.path()) else { return Ok(()) };
    match inputs.iter().find(|input| FileId::of(input).as_ref() == Some(&id)) {
        Some(input) => Err(output.make_error(Reason::IsInput(input.clone()))),
        None => Ok(()),
    }
}

/// `database`, and the files that SQLite keeps beside the target of its symbolic links.
fn list_database_files(database: &Path) -> impl Iterator<Item = PathBuf> {
    let target = resolve_symlinks(database);
    let auxiliary = ["-wal", "-shm", "-journal"].map(|suffix| {
        let mut name = target.clone().into_os_string();
        name.push(suffix);
        PathBuf::from(name)
    });
    std::iter::once(database.to_owned()).chain(auxiliary)
}
