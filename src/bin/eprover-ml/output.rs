//! Declaring a subcommand's files to the output guard.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use eprover_ml::batch::Problem;
use eprover_ml::output::{FileKind, OutputFile, OutputGuard};

/// Declares the file that `--out` names, or else standard output, and checks that it is writable.
pub fn declare_output(
    guard: &mut OutputGuard,
    path: Option<&Path>,
    kind: FileKind,
) -> Result<OutputFile> {
    let output = match path {
        Some(path) => guard.add_output(path, kind)?,
        None => guard.add_standard_output(kind)?,
    };
    output.check_writable()?;
    Ok(output)
}

/// Loads problems, and declares as inputs the lists among `paths`, the problems and their includes.
pub fn load_input_problems(guard: &mut OutputGuard, paths: &[PathBuf]) -> Result<Vec<Problem>> {
    guard.add_inputs(paths)?;
    let problems = eprover_ml::batch::load_problems(paths)?;
    guard.add_inputs(HashSet::<&Path>::from_iter(problems.iter().flat_map(Problem::paths)))?;
    Ok(problems)
}
