//! The command line of `eprover-ml reproduce`. Its crate tests the tables.

#[path = "../../crates/reproduce/tests/reproduce/data_sets.rs"]
mod data_sets;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::Run;
use data_sets::{write_molecules, write_problems};

fn run_reproduce(directory: &Path, args: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ml"));
    command.current_dir(directory).arg("reproduce").args(args).output().unwrap().into()
}

#[test]
fn each_paper_prints_its_tables() {
    let run = run_reproduce(write_molecules(true, false).path(), &["distill", "."]);
    assert!(run.code == Some(0) && run.stdout.starts_with("Table 3"), "{run:?}");
    let directory = write_problems();
    let run = run_reproduce(directory.path(), &["heuristics", "--search", "."]);
    assert!(run.code == Some(0) && run.stdout.contains("Table 12"), "{run:?}");
    for name in ["search-quick.json", "hyperparameters.json", "roc-all.svg"] {
        assert!(directory.path().join("reproduction").join(name).is_file(), "{name}");
    }
}

#[test]
fn a_figure_does_not_overwrite_the_data() {
    let directory = write_problems();
    let data_file = directory.path().join("train.csv");
    let expected = fs::read(&data_file).unwrap();
    std::os::unix::fs::symlink(&data_file, directory.path().join("thresholds-all.svg")).unwrap();
    let run = run_reproduce(directory.path(), &["heuristics", ".", "--out", "."]);
    assert!(run.code == Some(1) && run.stderr.contains("is being read"), "{run:?}");
    assert!(fs::read(&data_file).unwrap() == expected);
}
