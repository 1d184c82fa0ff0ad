//! Files in the released formats must keep opening: model 2, run database 1 and export 1.
//!
//! The build of commit 56bcd70 wrote everything in `fixtures/` but the problems. Never write them
//! again with a later build; a new format gets new files beside them. `NAME.checkpoint.json` is the
//! line that this build traced for `problems/walk.p` under `NAME.model`.

#[path = "../support/mod.rs"]
mod support;

mod strategies;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use eprover_ml::batch::{Status, Store, load_problems};
use eprover_ml::control::{Event, Line, Model, Policy};
use eprover_ml::heuristics::Scorer;
use sha2::{Digest, Sha256};
use support::Run;
use tempfile::TempDir;

/// The first 64 bits of each file's SHA-256.
const CHECKSUMS: [(&str, u64); 6] = [
    ("pick.checkpoint.json", 0x8455dcdff1ef16e5),
    ("pick.model", 0x9ea45ac22d2ebc84),
    ("portfolio.checkpoint.json", 0xd9d9c636f832c5e4),
    ("portfolio.model", 0xf2c9a9dcdc9d57d4),
    ("runs.db", 0x61de4356874e1140),
    ("runs.txt", 0x5ecafc7937eafe38),
];

const SCORER_NAME: &str = "N715084660c34";

fn get_fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored_files/fixtures").join(name)
}

/// A directory with copies of the stored files, since SQLite writes beside a database that it opens.
fn copy_fixtures() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, _) in CHECKSUMS {
        fs::write(directory.path().join(name), fs::read(get_fixture(name)).unwrap()).unwrap();
    }
    directory
}

fn assert_original_content(directory: &Path) {
    for (name, expected) in CHECKSUMS {
        let digest = Sha256::digest(fs::read(directory.join(name)).unwrap());
        assert_eq!(u64::from_be_bytes(*digest.first_chunk().unwrap()), expected, "{name}");
    }
}

fn run_workbench(directory: &TempDir, arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ml"));
    let output = command.current_dir(directory).args(arguments.split(' ')).output();
    let run = Run::from(output.unwrap());
    assert_eq!(run.code, Some(0), "{arguments}: {run:?}");
    run.stdout
}

fn list_strategy_names(model: &Model) -> Vec<&str> {
    model.strategies.iter().map(|named| named.name.as_str()).collect()
}

#[test]
fn the_fixtures_are_the_original_files_and_reading_changes_none() {
    assert_original_content(&get_fixture(""));
    let directory = copy_fixtures();
    for file in ["runs.db", "runs.txt"] {
        for command in ["report --db", "export --db", "merge --db new.db"] {
            run_workbench(&directory, &format!("{command} {file}"));
        }
    }
    for file in ["pick.model", "portfolio.model"] {
        run_workbench(&directory, &format!("inspect {file}"));
    }
    assert_original_content(directory.path());
}

#[test]
fn the_models_have_their_strategies_scorers_and_patterns() {
    let pick = Model::open(get_fixture("pick.model")).unwrap();
    assert!(pick.provenance.starts_with("eprover-ml 0.1.0+56bcd70, search version 2: 24 problems"));
    assert_eq!(list_strategy_names(&pick), ["H1", "H2", "H3", "H4", "H5"]);
    assert_eq!(pick.strategies[1].strategy.get("ordertype"), Some("LPO4"));
    assert_eq!(pick.features.len(), 53);

    let portfolio = Model::open(get_fixture("portfolio.model")).unwrap();
    assert_eq!(list_strategy_names(&portfolio), ["probe", "s21887f", "sa22410"]);
    let queues = format!("(9.LearnedWeight(ConstPrio,{SCORER_NAME}),1.FIFOWeight(ConstPrio))");
    assert_eq!(portfolio.strategies[1].strategy.get("heuristic_def"), Some(&*queues));
    assert_eq!(portfolio.strategies[2].strategy.to_string(), "model.search=true");
    assert!(portfolio.scorers[SCORER_NAME].parse::<Scorer>().is_ok());
    assert_eq!((portfolio.features.len(), portfolio.patterns.len()), (90, 2));
    let Policy::Portfolio(policy) = portfolio.policy else { panic!("expected a portfolio") };
    assert_eq!((policy.successes.problems(), policy.successes.solvers()), (53, 3));
}

#[test]
fn the_models_predict_what_they_did() {
    // A portfolio's other scores are seconds, which depend on the planner and the time left.
    for (name, keys) in
        [("pick", &["H0", "H1", "H2", "H3", "H4", "H5"][..]), ("portfolio", &["H0"])]
    {
        let line = fs::read(get_fixture(&format!("{name}.checkpoint.json"))).unwrap();
        let event = serde_json::from_slice::<Line>(&line).unwrap().event;
        let Event::Checkpoint { features, scores: expected, .. } = event else {
            panic!("expected a checkpoint")
        };
        let model = Model::open(get_fixture(&format!("{name}.model"))).unwrap();
        let scores = model.plan(&features, 10.0, false).scores;
        for &key in keys {
            assert!((scores[key] - expected[key]).abs() < 1e-5, "{name} {key}: {scores:?}");
        }
    }
}

#[test]
fn the_prover_runs_under_the_models() {
    let prove = |model: &str, mode: &str, problem: &str| {
        let model = format!("--ml-model={}", get_fixture(model).display());
        let problem = fs::read_to_string(get_fixture("problems").join(problem)).unwrap();
        support::prove(&[mode, &model, "-s", "--cpu-limit=60"], &problem)
    };
    assert_eq!(prove("pick.model", "--auto-ml", "walk.p").status(), "Theorem");
    assert_eq!(prove("portfolio.model", "--auto-ml", "relation.p").status(), "Satisfiable");
    let guided = &Model::open(get_fixture("portfolio.model")).unwrap().strategies[1].strategy;
    let run = prove("portfolio.model", &format!("--ml-strategy={guided}"), "walk.p");
    assert_eq!(run.status(), "Theorem");
}

#[test]
fn the_database_and_the_export_have_every_run() {
    let directory = copy_fixtures();
    let [database, export] =
        ["runs.db", "runs.txt"].map(|name| Store::read(directory.path().join(name)).unwrap());
    let runs = database.runs().unwrap();
    let mut rows = Vec::from_iter(runs.iter().map(|run| {
        let (limit, cpu) = (run.limits.cpu.as_millis(), run.outcome.cpu.as_millis());
        (&*run.problem.name, &*run.setup.name, limit, run.outcome.status, cpu)
    }));
    rows.sort_by_key(|row| (row.0, row.1));
    assert_eq!(
        rows,
        [
            ("broken.p", "auto", 250, Status::Error, 2),
            ("broken.p", "finder", 250, Status::Error, 2),
            ("relation.p", "auto", 250, Status::Timeout, 253),
            ("relation.p", "finder", 250, Status::Satisfiable, 2),
            ("syllogism.p", "auto", 250, Status::Theorem, 3),
            ("syllogism.p", "finder", 250, Status::GaveUp, 2),
            ("walk.p", "auto", 250, Status::Theorem, 9),
            ("walk.p", "finder", 250, Status::Timeout, 252),
            ("walk.p", "probe", 40, Status::Theorem, 12),
            ("walk.p", "s0e992b", 1000, Status::Theorem, 9),
            ("walk.p", "s1b8012", 1000, Status::Theorem, 9),
            ("walk.p", "s585042", 1000, Status::Theorem, 9),
            ("walk.p", "sec8aea", 1000, Status::Theorem, 9),
        ]
    );
    assert!(runs[0].outcome.message.contains("broken.p:1"));
    let probe = runs.iter().find(|run| run.setup.name == "probe").unwrap();
    let trace = probe.outcome.attachment.as_deref().unwrap().lines();
    let given_counts = trace.map(|line| serde_json::from_str::<Line>(line).unwrap().given);
    assert_eq!(Vec::from_iter(given_counts), [0, 100]);
    assert_eq!(database.last_limit().unwrap().unwrap().as_millis(), 250);
    let scorers = Model::open(get_fixture("portfolio.model")).unwrap().scorers;
    assert_eq!(database.scorers().unwrap(), scorers);
    assert_eq!((export.runs().unwrap(), export.scorers().unwrap()), (runs, scorers));
}

#[test]
fn stored_runs_still_belong_to_their_problems() {
    let stored = Store::read(copy_fixtures().path().join("runs.txt")).unwrap().runs().unwrap();
    let problems = load_problems(&[get_fixture("problems")]).unwrap();
    assert_eq!(problems.len(), 4);
    for problem in problems {
        assert!(stored.iter().any(|run| run.problem == problem.info), "{:?}", problem.info);
    }
}
