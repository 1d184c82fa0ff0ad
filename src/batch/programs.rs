//! The paths of this package's executables.

use super::digest::Stamp;
use super::error::{At, Result, refuse};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

/// The executables that a batch starts. Each must exist only if the batch uses it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Programs {
    /// `eprover`, or a custom prover that is built on this library.
    pub eprover: PathBuf,
    /// `eprover-ml`, which supervises every run. It must have the version of this library.
    pub eprover_ml: PathBuf,
}

impl Programs {
    /// The executables in `directory`, under their standard names.
    pub fn in_directory(directory: impl AsRef<Path>) -> Self {
        let [eprover, eprover_ml] =
            ["eprover", "eprover-ml"].map(|name| directory.as_ref().join(name));
        Self { eprover, eprover_ml }
    }

    /// The digest of `self.eprover` if it is a custom prover: one whose content differs from that
    /// of the `eprover` beside `self.eprover_ml`.
    pub fn identify_custom_prover(&self) -> Result<Option<String>> {
        let standard = self.eprover_ml.with_file_name("eprover");
        if self.eprover == standard {
            return Ok(None);
        }
        let digest = Stamp::of(&resolve_executable(&self.eprover)?)?.digest()?;
        let is_copy = is_executable(&standard) && Stamp::of(&standard)?.digest()? == digest;
        Ok((!is_copy).then_some(digest))
    }
}

impl Default for Programs {
    /// The executables beside the running one, or beside the `examples` directory that it is in.
    fn default() -> Self {
        Self::in_directory(get_executable_directory())
    }
}

fn get_executable_directory() -> PathBuf {
    // Without /proc there is no such directory, and `resolve_executable` names this path.
    let mut directory = env::current_exe().unwrap_or_else(|_| "/proc/self/exe".into());
    directory.pop();
    // Cargo documents this location of examples, unlike that of test binaries.
    if directory.ends_with("examples") && !is_executable(&directory.join("eprover-ml")) {
        directory.pop();
    }
    directory
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The absolute path of one of the [`Programs`], which no change of directory or `PATH` affects.
pub(super) fn resolve_executable(path: &Path) -> Result<PathBuf> {
    if !is_executable(path) {
        refuse!("{} is missing or not executable", path.display());
    }
    path::absolute(path).at(path)
}

/// Searches for a command's program as a shell does, and then beside the running executable.
pub(super) fn find_program(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return resolve_executable(Path::new(name)).ok();
    }
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .chain([get_executable_directory()])
        .find_map(|directory| resolve_executable(&directory.join(name)).ok())
}
