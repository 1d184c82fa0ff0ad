//! Runs that print the clauses that the search ends with.

use eprover_ml::control::Event;

use crate::auto_ml::planning;
use crate::support::prove;
use crate::{ENDLESS, traced};

/// Has a model of two elements, and saturates only after the checkpoint, by deriving `reaches(c150)`.
fn create_satisfiable_problem() -> String {
    crate::build_chain(150).replace("conjecture, reaches(c150)", "axiom, ~reaches(island)")
}

#[test]
fn the_model_finder_does_not_answer_a_request_for_the_saturated_set() {
    let problem = create_satisfiable_problem();
    for strategies in [["", "model.search=true"], ["model.search=true", ""]] {
        let (_file, model) = planning(&strategies);
        let run_with = |option| {
            let (run, trace) = traced(
                &["--auto-ml=2", &model, "--proof-object", "--cpu-limit=60", option],
                &problem,
            );
            assert_eq!(run.status(), "Satisfiable", "{option}");
            let finder = format!("s{}", strategies.iter().position(|it| !it.is_empty()).unwrap());
            let is_finder =
                |event| matches!(event, Event::Slice { strategy, .. } if strategy == finder);
            (run.stdout, trace.into_iter().any(|line| is_finder(line.event)))
        };
        if strategies[1].is_empty() {
            assert!(run_with("--force-deriv=0").0.contains("FiniteModel"));
        }
        for option in ["--print-saturated", "--print-saturated=ieIE", "--force-deriv=2"] {
            let (output, has_finder_run) = run_with(option);
            assert!(!has_finder_run && !output.contains("FiniteModel"), "{option}");
            assert!(output.contains("reaches(c150)"), "{option}: {output}");
        }
    }
}

#[test]
fn abduction_gets_derived_clauses_at_the_soft_limit() {
    // The plan gives the model finder nearly all the time.
    let (_file, model) = planning(&["", "model.search=true"]);
    let mut command = crate::support::eprover();
    command.env("EPROVER_AUTO_ML", "1").args(["--auto", &model, "--soft-cpu-limit=0.5"]);
    command.args(["--print-saturated=ieIE", "--print-sat-info"]);
    let run = crate::support::run(&mut command, ENDLESS);
    assert_eq!(run.status(), "ResourceOut");
    assert!(run.stdout.matches("cnf(").count() > 20, "{}", run.stdout);
}

#[test]
fn the_longest_search_reports_at_the_soft_limit() {
    // They get equal slices, and the limit cuts the last one short.
    let (_file, model) =
        planning(&["", "miniscope_limit=101", "miniscope_limit=102", "miniscope_limit=103"]);
    let (run, trace) = traced(&["--auto-ml", &model, "--soft-cpu-limit=0.5", "-S"], ENDLESS);
    assert_eq!(run.status(), "ResourceOut");
    let slice_limits = Vec::from_iter(trace.iter().filter_map(|line| match line.event {
        Event::Slice { until, .. } => until,
        _ => None,
    }));
    let [_probe, completed @ .., _last] = &slice_limits[..] else { panic!("{slice_limits:?}") };
    let end = trace.iter().find(|line| matches!(line.event, Event::End { .. })).unwrap();
    // A slice may end a millisecond early.
    assert!(completed.iter().all(|&until| until <= end.cpu + 0.002), "{completed:?} {end:?}");
}

#[test]
fn a_saturation_without_a_verdict_is_printed_if_no_strategy_does_better() {
    let (_file, model) = planning(&["", "selection_strategy=SelectNegativeLiterals"]);
    let options = ["--auto-ml", &model, "-S", "--assume-incompleteness", "--cpu-limit=60"];
    let run = prove(&options, &create_satisfiable_problem());
    assert_eq!((run.status(), run.code), ("GaveUp", Some(10)));
    assert!(run.stdout.contains("reaches(c150)"), "{}", run.stdout);
}

#[test]
fn asking_the_model_finder_for_the_saturated_set_is_a_usage_error() {
    let run = prove(&["--ml-strategy=model.search=true", "-S"], "cnf(a, axiom, p).");
    assert!(run.code == Some(5) && run.stderr.contains("--print-saturated conflicts"), "{run:?}");
}
