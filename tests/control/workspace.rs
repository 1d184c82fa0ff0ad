//! A temporary directory in which shell commands call the programs under test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::{self, Run};

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| workspace.write_file(name, content));
        workspace
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), content).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    pub fn run_script(&self, script: &str) -> Run {
        let programs = Path::new(env!("CARGO_BIN_EXE_eprover")).parent().unwrap();
        let mut shell = Command::new("bash");
        shell.current_dir(&self.0).args(["-ec", script]);
        shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        shell.env_remove("TPTP").env_remove("EPROVER_AUTO_ML").env_remove("EPROVER_ML_MODEL");
        support::run(&mut shell, "")
    }

    /// Runs a script that must succeed, and returns its standard output.
    #[track_caller]
    pub fn check_script(&self, script: &str) -> String {
        let run = self.run_script(script);
        assert_eq!(run.code, Some(0), "{script}: {run:?}");
        run.stdout
    }

    /// Asserts that `script` fails with `exit_code` and `message`, and changes or adds no file.
    #[track_caller]
    pub fn assert_refused(&self, script: &str, exit_code: i32, message: &str) {
        let before = read_tree(self.0.path());
        let run = self.run_script(script);
        assert!(run.code == Some(exit_code) && run.stderr.contains(message), "{script}: {run:?}");
        assert!(!run.stdout.contains("SZS status"), "{script}: {run:?}");
        assert!(read_tree(self.0.path()) == before, "{script} changed a file");
    }
}

/// The content of each file below `directory`; none for a dangling link.
fn read_tree(directory: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => files.extend(read_tree(&path)),
            false => files.extend([(path.clone(), fs::read(path).ok())]),
        }
    }
    files
}
