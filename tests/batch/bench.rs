//! A folder to run batches in. Most problems here are shell scripts that play a prover.

use eprover_ml::batch::{Programs, Run, Status, Store};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};
use tempfile::TempDir;

pub const WORKBENCH: &str = env!("CARGO_BIN_EXE_eprover-ml");
/// Runs the problem as a script.
pub const SHELL: &str = "--prover='sh=sh {problem}'";
pub const THEOREM: &str = "echo '% SZS status Theorem'";
pub const SPIN: &str = "while :; do :; done";

pub fn get_programs() -> Programs {
    let eprover = env!("CARGO_BIN_EXE_eprover").into();
    Programs { eprover, eprover_ml: WORKBENCH.into() }
}

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `program` in this folder, with `line` split as a shell would.
    pub fn program(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("TPTP").env_remove("EPROVER_ML_MODEL").env_remove("EPROVER_AUTO_ML");
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(WORKBENCH, line)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        succeed(&mut self.command(line))
    }

    /// The standard error of a command that must fail, and not by a panic.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Runs a batch, and tells how many runs it had to make.
    #[track_caller]
    pub fn made(&self, line: &str) -> usize {
        self.count_new_runs(line, &[])
    }

    /// Like `made`, with additional environment variables.
    #[track_caller]
    pub fn count_new_runs(&self, line: &str, variables: &[(&str, &str)]) -> usize {
        let output = succeed(self.command(&format!("batch {line}")).envs(variables.to_vec()));
        output.split_once(' ').unwrap().0.parse().unwrap()
    }

    pub fn runs(&self) -> Vec<Run> {
        self.runs_in("runs.db")
    }

    pub fn runs_in(&self, database: &str) -> Vec<Run> {
        Store::read(self.path(database)).unwrap().runs().unwrap()
    }

    pub fn statuses(&self) -> Vec<Status> {
        self.runs().iter().map(|run| run.outcome.status).collect()
    }

    /// The processes whose working folder is this one.
    pub fn processes(&self) -> Vec<PathBuf> {
        let folder = self.0.path().canonicalize().unwrap();
        let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        all.filter(|process| fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd == folder))
            .collect()
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Waits for something that must happen, far longer than it should take.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
