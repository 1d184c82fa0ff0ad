//! The paths that a batch writes, and the check that none of them is an input.

use super::database::get_companion_paths;
use super::error::{At, Result, refuse};
use super::run::seconds;
use super::{Job, digest};
use crate::output::FileKind;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The bytes that a name may take in a file name. The rest of `NAME_MAX` is for suffixes.
const MAX_NAME_BYTES: usize = 200;

/// The path of a job's kept files in `directory`, without `.out` or `.proof`.
pub(super) fn get_kept_stem(directory: &Path, job: &Job) -> PathBuf {
    let truncate = |name: &str| name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned();
    let name = job.prover.name();
    let mut prover = truncate(&name.trim_start_matches('.').replace('/', "_"));
    // Different provers must not share a directory.
    if prover != name {
        prover = format!("{prover}-{}", &digest::of_bytes(name.as_bytes())[..8]);
    }
    let (problem, limit) = (&job.problem.info, seconds(job.limits.cpu));
    directory.join(prover).join(format!(
        "{}-{}-{limit}s",
        truncate(&problem.name),
        &problem.digest[..8]
    ))
}

/// The device and inode, which all paths of a file share.
fn get_file_id(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// The files that jobs read: problems, includes, lists, programs and their input files.
pub struct Inputs<'a>(HashMap<(u64, u64), &'a Path>);

impl<'a> Inputs<'a> {
    /// Collects the inputs of `jobs`.
    pub fn new(jobs: &[Job<'a>]) -> Self {
        let mut paths = HashSet::new();
        for Job { problem, prover, .. } in jobs {
            let stamps = problem.files.iter().map(|source| &source.stamp).chain(&prover.files);
            paths.extend(stamps.map(|stamp| &*stamp.path).chain(problem.list.as_deref()));
        }
        Self(paths.into_iter().filter_map(|path| Some((get_file_id(path)?, path))).collect())
    }

    /// Fails if opening `database` would overwrite an input. To SQLite, an empty file is a new
    /// database, and any file with the name of a journal is one to delete.
    pub fn check_database(&self, database: &Path) -> Result<()> {
        self.check_output(database)?;
        get_companion_paths(database).iter().try_for_each(|path| self.check_output(path))
    }

    /// Fails if a kept file with this `stem` would replace an input or a protected [`FileKind`].
    pub(super) fn check_kept_files(&self, stem: &Path) -> Result<()> {
        for path in ["out", "proof"].map(|extension| stem.with_added_extension(extension)) {
            self.check_output(&path)?;
            let kind = FileKind::detect(&path).at(&path)?;
            if kind != FileKind::Other {
                refuse!("cannot keep output in {}: it is {kind}", path.display());
            }
        }
        Ok(())
    }

    fn check_output(&self, path: &Path) -> Result<()> {
        match get_file_id(path).and_then(|id| self.0.get(&id)) {
            Some(input) => {
                refuse!("cannot write {}: it is the input {}", path.display(), input.display())
            }
            None => Ok(()),
        }
    }
}
