//! `eprover-ml` on a custom prover: this binary, as `examples/inference.rs`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use eprover_ml::batch::{Status, Store};

use crate::support::Run;
use crate::{build_chain, hooked, tests};

tests![a_batch_keeps_a_custom_prover_apart, training_uses_only_the_runs_of_its_prover];

/// Runs `eprover-ml` with the words of `line`, of which `CUSTOM` stands for this binary.
fn run_workbench(directory: &Path, line: &str) -> Run {
    let custom = env::current_exe().unwrap();
    let args = line.split(' ').map(|it| if it == "CUSTOM" { &*custom } else { Path::new(it) });
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ml"));
    command.env("HOOKED_PROVER", "inference").env_remove("EPROVER_ML_MODEL");
    command.current_dir(directory).args(args).output().unwrap().into()
}

#[track_caller]
fn check_workbench(directory: &Path, line: &str) -> Run {
    let run = run_workbench(directory, line);
    assert_eq!(run.code, Some(0), "{line}: {run:?}");
    run
}

fn a_batch_keeps_a_custom_prover_apart() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("a.p"), build_chain(2)).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_eprover"), directory.join("alias")).unwrap();
    let run_batch = |option: &str| {
        let line = "batch a.p --training --limit 60 --strategy s=factor.negative=true";
        check_workbench(directory, &format!("{line}{option}"));
        let runs = Store::read(directory.join("runs.db")).unwrap().runs().unwrap();
        let is_custom = |run: &eprover_ml::batch::Run| run.setup.identity.custom_prover().is_some();
        let mut rows = Vec::from_iter(runs.iter().map(|it| (is_custom(it), it.outcome.status)));
        rows.sort_by_key(|row| row.0);
        rows
    };
    assert_eq!(run_batch(" --eprover CUSTOM"), [(true, Status::Theorem)]);
    // Our own prover lacks the setting, and a run of another build would have been reused.
    let expected = [(false, Status::Error), (true, Status::Theorem)];
    assert_eq!(run_batch(""), expected);
    assert_eq!(run_batch(" --eprover alias"), expected);
    assert_eq!(run_batch(" --eprover CUSTOM"), expected);

    let run = run_workbench(directory, "batch a.p --eprover missing");
    assert!(run.code == Some(1) && run.stderr.contains("missing is missing"), "{run:?}");
}

fn training_uses_only_the_runs_of_its_prover() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::create_dir(directory.join("problems")).unwrap();
    for length in 110..130 {
        fs::write(directory.join(format!("problems/{length}.p")), build_chain(length)).unwrap();
    }
    let train = "train --learner trees --from paper --limit 5 --db runs.db";
    check_workbench(
        directory,
        &format!("{train} problems --no-validation --out a.model --eprover CUSTOM"),
    );
    let runs = Store::read(directory.join("runs.db")).unwrap().runs().unwrap();
    let provers = BTreeSet::from_iter(runs.iter().map(|it| it.setup.identity.custom_prover()));
    assert_eq!(provers, BTreeSet::from([Some(&*runs[0].setup.build)]));
    let model = format!("--ml-model={}", directory.join("a.model").display());
    assert_eq!(hooked("inference", &["--auto-ml", &model], &build_chain(140)).status(), "Theorem");

    check_workbench(directory, "export --db runs.db --out runs.txt");
    let refit = train.replace("runs.db", "runs.txt") + " --out b.model";
    let run = run_workbench(directory, &refit);
    assert!(run.code == Some(1) && run.stderr.contains("has measured 0"), "{run:?}");
    check_workbench(directory, &format!("{refit} --eprover CUSTOM"));
    let [trained, refitted] =
        ["a.model", "b.model"].map(|it| fs::read(directory.join(it)).unwrap());
    assert!(trained == refitted);
}
