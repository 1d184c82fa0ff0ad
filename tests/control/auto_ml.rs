//! Choosing, switching, declining, and how our options combine with E's.

use eprover_ml::control::{Event, Line, Model, NamedStrategy, Policy, Portfolio, paper_heuristics};
use eprover_ml::learn::{Calibration, Forest, Selector, Table};
use tempfile::NamedTempFile;

use crate::support::{eprover, prove, run};
use crate::{ENDLESS, THEOREM, traced};

fn saved(strategies: Vec<NamedStrategy>, policy: Policy) -> (NamedTempFile, String) {
    let model = Model::new(strategies, "a test".into(), vec!["given".into()], policy);
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, model.to_bytes()).unwrap();
    let option = format!("--ml-model={}", file.path().display());
    (file, option)
}

fn stump() -> Forest {
    serde_json::from_str(r#"{"trees": [{"splits": [], "rows": [0]}]}"#).unwrap()
}

/// A model of the five heuristics with these margins, H0's first.
fn picking(margins: [f32; 6]) -> (NamedTempFile, String) {
    let selector = Selector::Trees { forest: stump(), merits: Table::from_rows(6, [margins]) };
    saved(paper_heuristics(), Policy::Pick(selector))
}

/// A model that gives each of these strategies a slice.
pub fn planning(texts: &[&str]) -> (NamedTempFile, String) {
    expecting(texts, Calibration::default())
}

fn expecting(texts: &[&str], calibration: Calibration) -> (NamedTempFile, String) {
    let named = |(k, text): (usize, &&str)| NamedStrategy {
        name: format!("s{k}"),
        strategy: text.parse().unwrap(),
    };
    let times = Table::from_rows(
        texts.len(),
        [Vec::from_iter((0..texts.len()).map(|k| (k > 0).then_some(0.01)))],
    );
    let successes = (&times).into();
    let portfolio = Portfolio {
        forest: stump(),
        successes,
        worths: vec![1.0],
        prior: 0.0,
        repeat_worth: 0.5,
        calibration,
    };
    saved(texts.iter().enumerate().map(named).collect(), Policy::Portfolio(portfolio))
}

fn checkpoint(trace: &[Line]) -> &Line {
    trace.iter().find(|line| matches!(line.event, Event::Checkpoint { .. })).unwrap()
}

#[test]
fn the_largest_margin_wins_and_the_same_process_carries_on() {
    for winner in 2..=5 {
        let mut margins = [0.4, -0.3, -0.3, -0.3, -0.3, -0.3];
        margins[winner] = -0.1;
        let (_file, model) = picking(margins);
        let (run, trace) = traced(&["--auto-ml", &model, "--proof-object"], &THEOREM);
        assert_eq!((run.status(), run.code), ("Theorem", Some(0)));
        let comment = format!("# auto-ml: after 100 given clauses, switching from H1 to H{winner}");
        assert_eq!(Vec::from_iter(run.stdout.lines().filter(|l| l.contains("auto-ml"))), [comment]);
        assert!(run.proof().unwrap().contains("file('<stdin>', far)"));

        let switch = Event::Switch { from: "H1".into(), to: format!("H{winner}") };
        let end = Event::End { strategy: format!("H{winner}"), settled: true };
        let probe = checkpoint(&trace).pid;
        let own = trace
            .iter()
            .filter(|line| line.pid == probe && !matches!(line.event, Event::Slice { .. }))
            .skip(1);
        assert_eq!(Vec::from_iter(own.map(|line| &line.event)), [&switch, &end]);
    }
}

#[test]
fn declining_needs_the_option_and_the_largest_and_a_positive_margin() {
    for (h0, h4, args, status) in [
        (0.3, 0.2, &["--ml-decline"][..], "GaveUp"),
        (0.3, 0.2, &[], "Theorem"),
        (0.1, 0.2, &["--ml-decline"], "Theorem"),
        (-0.1, -0.2, &["--ml-decline"], "Theorem"),
    ] {
        let (_file, model) = picking([h0, -0.4, -0.4, -0.4, h4, -0.4]);
        let run = prove(&[&["--auto-ml", &model], args].concat(), &THEOREM);
        assert_eq!(run.status(), status, "{h0} {h4} {args:?}");
        assert_eq!(run.code, Some(if status == "GaveUp" { 10 } else { 0 }));
    }
}

#[test]
fn a_plan_is_cut_short_by_how_poor_its_chance_is() {
    let planned = |intercept, args: &[&str]| {
        let (_file, model) =
            expecting(&["", "ordertype=LPO4"], Calibration { slope: 0.0, intercept });
        let (run, trace) =
            traced(&[&["--auto-ml", &model, "--cpu-limit=1"], args].concat(), ENDLESS);
        let Event::Checkpoint { scores, .. } = &checkpoint(&trace).event else { unreachable!() };
        assert_eq!(run.status() == "GaveUp", trace.iter().any(|line| line.event == Event::Decline));
        (run.status().to_owned(), scores["s1"])
    };
    let [poor, fair] = [-2.0, 0.0].map(|intercept| planned(intercept, &["--ml-decline"]));
    let whole = planned(-2.0, &[]);
    assert_eq!([&poor.0, &fair.0, &whole.0], ["GaveUp", "GaveUp", "ResourceOut"]);
    assert!(poor.1 < fair.1 && fair.1 < whole.1, "{poor:?} {fair:?} {whole:?}");
}

#[test]
fn the_embedded_models_score_the_live_sets_and_prove() {
    for model in ["--ml-model=paper", "--ml-model=default"] {
        let (run, trace) = traced(&["--auto-ml", model, "--cpu-limit=60"], &THEOREM);
        assert_eq!(run.status(), "Theorem");
        let Line { event: Event::Checkpoint { features, scores, .. }, given: 100, .. } =
            checkpoint(&trace)
        else {
            panic!("{trace:?}")
        };
        assert!(features.names().count() >= 53 && scores.len() >= 6);
    }
}

const PRUNING: &str = "sine=GSinE(CountFormulas,hypos,1.0,,1,1,1.0)";

#[test]
fn a_saturation_after_pruning_or_an_incomplete_step_decides_nothing() {
    let facts: String = (0..150).map(|k| format!("fof(f{k}, axiom, p{k}).")).collect();
    let open = facts + "fof(goal, conjecture, q).";
    let incomplete = "enable_eq_factoring=false";
    let (_file, model) = planning(&[incomplete, PRUNING]);
    let run = prove(&["--auto-ml", &model], &open);
    assert_eq!((run.status(), run.code), ("GaveUp", Some(10)));

    // The second strategy is complete, but it only carries on from the first.
    let run = prove(&[&format!("--ml-strategy={incomplete}"), "--ml-switch=5:"], &open);
    assert_eq!(run.status(), "GaveUp");

    let (_file, model) = planning(&["", PRUNING]);
    let run = prove(&["--auto-ml", &model], &open);
    assert_eq!((run.status(), run.code), ("CounterSatisfiable", Some(1)));
}

#[test]
fn a_paused_attempt_is_resumed_and_not_started_again() {
    let (_file, model) = planning(&["", "heuristic_name=FIFO", "formula_def_limit=4"]);
    let (run, trace) = traced(&["--auto-ml", &model, "--cpu-limit=2.5", "-R"], ENDLESS);
    assert_eq!(run.status(), "ResourceOut");
    let turns = |name: &str| {
        let own =
            |line: &&Line| matches!(&line.event, Event::Slice { strategy, .. } if strategy == name);
        Vec::from_iter(trace.iter().filter(own).map(|line| line.pid))
    };
    for name in ["s1", "s2"] {
        let pids = turns(name);
        assert!(pids.len() >= 2 && pids.iter().all(|&pid| pid == pids[0]), "{name}: {trace:?}");
    }
    assert_eq!(turns("s1")[0], checkpoint(&trace).pid);
}

#[test]
fn several_cores_print_one_whole_answer() {
    let run = prove(&["--auto-ml=3", "--proof-object", "--cpu-limit=60"], &THEOREM);
    assert_eq!(run.status(), "Theorem");
    assert_eq!(run.stdout.matches("# SZS output").count(), 2);
    assert!(run.proof().unwrap().contains("$false"));
}

#[test]
fn answers_survive_the_limit() {
    let problem = format!("{ENDLESS} fof(w, axiom, wise(owl)). fof(q, question, ?[X]: wise(X)).");
    for mode in ["--auto-ml", "--auto", "--auto-schedule"] {
        let run = prove(&[mode, "-s", "--answers=2", "--cpu-limit=0.5"], &problem);
        assert_eq!((run.status(), run.code), ("Theorem", Some(0)), "{mode}");
        assert!(run.stdout.contains("Tuple [[owl]|_]"), "{mode}: {}", run.stdout);
    }
}

#[test]
fn mistakes_in_options_are_usage_errors_that_name_them() {
    for (args, word) in [
        (&["--auto-ml", "-tLPO4"][..], "--term-ordering"),
        (&["--sine=Auto", "--auto-ml"], "--sine"),
        (&["--auto-ml", "--cnf"], "--cnf"),
        (&["--auto-ml=0"], "cores"),
        (&["--ml-decline"], "--auto-ml"),
        (&["--ml-strategy=splitting=4"], "splitting"),
        (&["--ml-strategy=", "--ml-switch=5:sine=Auto"], "preprocessing"),
        (&["--auto-ml", "--cpu-limit=-1"], "cpu-limit"),
    ] {
        let run = prove(args, &THEOREM);
        assert_eq!(run.code, Some(5), "{args:?}");
        assert!(run.stderr.contains(word) && !run.stdout.contains("SZS"), "{args:?}: {run:?}");
    }
    let help = prove(&["--help"], "").stdout;
    assert!(
        ["--auto-ml[=", "--ml-model=", "--ml-decline", "--ml-trace="]
            .iter()
            .all(|o| help.contains(o))
    );
}

#[test]
fn a_bad_model_file_is_named_before_any_search() {
    let (file, model) = picking([0.0; 6]);
    file.as_file().set_len(100).unwrap();
    for (option, cause) in [
        (&*model, "truncated"),
        ("--ml-model=/dev/zero", "not a model"),
        ("--ml-model=/", "directory"),
    ] {
        let run = prove(&["--auto-ml", option], "fof(a, conjecture, $true).");
        assert_eq!(run.code, Some(6));
        assert!(run.stderr.contains(cause) && run.stdout.is_empty(), "{run:?}");
    }
}

#[test]
fn the_environment_turns_it_on_unless_a_strategy_is_named() {
    let (file, _) = picking([0.0, 0.0, 0.0, 0.0, 0.4, 0.0]);
    for (args, used) in [
        (&[][..], true),
        (&["--auto"], true),
        (&["--auto-schedule=2", "--definitional-cnf=24"], true),
        (&["-xAuto", "-tAuto"], true),
        (&["--auto", "--condense"], true),
        (&["-tKBO6", "-WSelectNewComplexAHP", "-C200"], false),
        (&["--auto", "--cnf"], false),
    ] {
        let mut command = eprover();
        command.env("EPROVER_AUTO_ML", "1").env("EPROVER_ML_MODEL", file.path());
        let run = run(command.arg("-s").args(args), &THEOREM);
        assert_eq!(run.stdout.contains("from H1 to H4"), used, "{args:?}: {run:?}");
    }
}
