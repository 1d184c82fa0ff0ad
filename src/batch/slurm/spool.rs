//! The files of job arrays.
//!
//! Beside the database, `FILE.slurm/` has a directory for each array that may still hold results.
//! Task N reads `N.json` there and appends to a `.runs` file, and only the submitting process
//! touches SQLite. A job is named after its directory, so a later batch can find it and wait for it.

use super::task::{Task, read_results};
use crate::batch::dependencies::get_file_name;
use crate::batch::error::{At, Result, refuse};
use crate::batch::{Run, Store};
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The store's note of the machines that tasks have run on, one a line.
const MACHINES: &str = "slurm machines";
const JOB_NAME_PREFIX: &str = "eprover-ml-";
const CLUSTERS_FILE: &str = "clusters";
const SCRIPT: &str = r#"#!/bin/sh
exec "$1" slurm-task "$SLURM_ARRAY_TASK_ID.json" 2>>"$SLURM_ARRAY_TASK_ID.log"
"#;

/// The machines that count as this cluster's: those seen so far, or else `local_machine`.
pub fn get_machines(store: &Store, local_machine: &str) -> Result<Vec<String>> {
    Ok(store
        .note(MACHINES)?
        .as_deref()
        .unwrap_or(local_machine)
        .lines()
        .map(str::to_owned)
        .collect())
}

/// The locked directory with the arrays of one store.
pub struct Spool {
    directory: PathBuf,
    _lock: File,
}

impl Spool {
    pub fn open(store: &Store) -> Result<Self> {
        let directory = store.path().with_added_extension("slurm");
        fs::create_dir_all(&directory).at(&directory)?;
        let lock = File::create(directory.join("lock")).at(&directory)?;
        // Any other error means that the file system has no locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            refuse!("another batch is running {} through Slurm", store.path().display());
        }
        // The nodes share this directory, even if it is on a local disk of this host.
        store.database.disable_wal()?;
        Ok(Self { directory, _lock: lock })
    }

    pub fn list_arrays(&self) -> Result<Vec<Array>> {
        let mut directories = list_directory(&self.directory)?;
        directories
            .retain(|path| path.is_dir() && get_file_name(path).starts_with(JOB_NAME_PREFIX));
        Ok(directories.into_iter().map(Array::open).collect())
    }

    /// Writes the files of an array that has yet to be submitted.
    pub fn create_array(&self, tasks: &[Task]) -> Result<Array> {
        let directory =
            self.directory.join(format!("{JOB_NAME_PREFIX}{:012x}", fastrand::u64(..1 << 48)));
        fs::create_dir(&directory).at(&directory)?;
        for (index, task) in tasks.iter().enumerate() {
            task.save(&directory.join(format!("{index}.json")))?;
        }
        let array = Array::open(directory);
        fs::write(array.get_script(), SCRIPT).at(array.get_script())?;
        Ok(array)
    }
}

/// The directory of one job array.
pub struct Array {
    directory: PathBuf,
    pub job_name: String,
    /// The clusters that the job may be on, unless it is on the local one.
    pub clusters: Option<String>,
    /// The size of each result file when it was last merged.
    merged_sizes: HashMap<PathBuf, u64>,
}

impl Array {
    fn open(directory: PathBuf) -> Self {
        let clusters = fs::read_to_string(directory.join(CLUSTERS_FILE)).ok();
        Self {
            job_name: get_file_name(&directory),
            clusters,
            merged_sizes: HashMap::new(),
            directory,
        }
    }

    pub fn get_script(&self) -> PathBuf {
        self.directory.join("task.sh")
    }

    /// Records `clusters` atomically, for a later batch that may have other options.
    pub fn set_clusters(&mut self, clusters: String) -> Result<()> {
        let path = self.directory.join(CLUSTERS_FILE);
        let temporary = path.with_extension("new");
        fs::write(&temporary, &clusters).and_then(|()| fs::rename(&temporary, &path)).at(&path)?;
        self.clusters = Some(clusters);
        Ok(())
    }

    /// Adds the result files that have grown to `store`, and passes all their runs to `on_run`.
    pub fn merge_results(
        &mut self,
        store: &mut Store,
        on_run: &mut impl FnMut(&Run),
    ) -> Result<()> {
        for file in self.list_files("runs")? {
            let size = fs::metadata(&file).at(&file)?.len();
            if self.merged_sizes.insert(file.clone(), size) == Some(size) {
                continue;
            }
            let runs = read_results(&file)?;
            let known = get_machines(store, "")?;
            let machines = runs.iter().map(|run| &run.setup.machine).chain(&known);
            let machines: BTreeSet<_> = machines.map(String::as_str).collect();
            if machines.len() > known.len() {
                store.set_note(MACHINES, &Vec::from_iter(machines).join("\n"))?;
            }
            store.add(runs.iter().cloned().map(Ok))?;
            runs.iter().for_each(&mut *on_run);
        }
        Ok(())
    }

    /// The last line that any task logged. Tasks that succeed log nothing.
    pub fn read_last_error(&self) -> Result<Option<String>> {
        let mut logs =
            self.list_files("log")?.into_iter().filter_map(|log| fs::read_to_string(log).ok());
        Ok(logs.find_map(|text| text.lines().last().map(str::to_owned)))
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_dir_all(&self.directory).at(&self.directory)
    }

    fn list_files(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let mut files = list_directory(&self.directory)?;
        files.retain(|file| file.extension().is_some_and(|own| own == extension));
        Ok(files)
    }
}

fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(directory)
        .and_then(|all| all.map(|entry| Ok(entry?.path())).collect())
        .at(directory)
}
