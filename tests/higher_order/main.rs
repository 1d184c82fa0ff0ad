//! `eprover-ho --auto-ml` and training, on higher-order problems.

#[path = "../support/parameters.rs"]
mod parameter_values;
mod problems;
mod regressions;
mod soundness;
mod strategies;
#[path = "../support/mod.rs"]
mod support;
mod terms;

use std::fs;
use std::process::Command;

use eprover_ml::control::{Event, Line, Model};
use support::{Run, prove};

/// Takes a given clause for each of its `steps`, and has one abstraction and one applied variable.
fn walk(steps: usize) -> String {
    let place = |k| format!("thf(t, type, c{k}: $i).\n");
    let edge = |k| format!("thf(e, axiom, next @ c{k} @ c{}).\n", k + 1);
    format!(
        "{} thf(t, type, next: $i > $i > $o). thf(t, type, reaches: $i > $o).
         thf(t, type, holds: ($i > $o) > $o). {}
         thf(start, axiom, reaches @ c0).
         thf(step, axiom, ![X: $i, Y: $i]: (((reaches @ X) & (next @ X @ Y)) => (reaches @ Y))).
         thf(idle, axiom, ![P: $i > $i > $o]: (holds @ (^[X: $i]: (P @ X @ X)))).
         thf(far, conjecture, reaches @ c{steps}).",
        String::from_iter((0..=steps).map(place)),
        String::from_iter((0..steps).map(edge)),
    )
}

#[test]
fn the_example_is_proved_by_the_binary_of_that_name() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ho"));
    let problem = include_str!("../../examples/problems/higher-order.p");
    let run = support::run(command.args(["--auto-ml", "--cpu-limit=60"]), problem);
    assert_eq!(run.status(), "Theorem");
}

#[test]
fn a_long_search_is_planned_by_the_higher_order_model_whichever_is_named() {
    let names = Model::open("higher-order").unwrap().strategies.into_iter().map(|it| it.name);
    let names = Vec::from_iter(names);
    for model in ["--ml-model=default", "--ml-model=paper"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let trace = format!("--ml-trace={}", file.path().display());
        let run = prove(&["--auto-ml", "--cpu-limit=60", model, &trace], &walk(150));
        assert_eq!(run.status(), "Theorem");
        let trace = fs::read_to_string(file).unwrap();
        let mut events = trace.lines().map(|it| serde_json::from_str::<Line>(it).unwrap().event);
        let Some(Event::Parsed { features }) = events.next() else { panic!("{trace}") };
        let slices = Vec::from_iter(events.filter_map(|event| match event {
            Event::Slice { strategy, .. } => Some(strategy),
            _ => None,
        }));
        assert!(slices.len() > 1 && slices.iter().all(|name| names.contains(name)), "{trace}");
        let [abstractions, applications] = ["abstraction", "application"]
            .map(|kind| features.get(&format!("input_{kind}_fraction")).unwrap());
        assert!(abstractions > 0.0 && abstractions == applications, "{features:?}");
        assert_eq!(features.get("input_conjecture_higher_order"), Some(0.0));
    }
}

#[test]
fn a_first_order_problem_gets_the_first_order_model() {
    let problem = "fof(a, axiom, p(a)). fof(g, conjecture, p(b)).";
    let run = prove(&["--auto-ml", "--ml-model=higher-order"], problem);
    assert_eq!(run.status(), "CounterSatisfiable");
}

#[test]
fn training_from_the_higher_order_model_makes_another() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("problems")).unwrap();
    for steps in 110..134 {
        fs::write(folder.join(format!("problems/{steps}.p")), walk(steps)).unwrap();
    }
    fs::write(folder.join("problems/plain.p"), "fof(a, axiom, p).").unwrap();
    let train = |options: &str| -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ml"));
        command.current_dir(folder).arg("train").args(options.split(' ')).output().unwrap().into()
    };

    let run = train("problems --from higher-order --out a.model --no-validation --limit 5");
    assert!(run.code == Some(0) && run.stderr.contains("plain.p: it is first-order"), "{run:?}");
    let model = Model::open(folder.join("a.model")).unwrap();
    assert!(model.is_higher_order() && model.provenance.contains("24 problems"));
    let option = format!("--ml-model={}", folder.join("a.model").display());
    assert_eq!(prove(&["--auto-ml", &option], &walk(140)).status(), "Theorem");

    assert_eq!(train("--db a.model.db --out b.model").code, Some(0));
    assert!(Model::open(folder.join("b.model")).unwrap() == model);
}
