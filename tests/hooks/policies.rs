//! Custom scheduling policies under `--auto-ml`.

use eprover_ml::Prover;
use eprover_ml::control::{Event, Line, NamedStrategy, Plan, PlanRequest, SchedulingPolicy, Slice};
use eprover_ml::features::Features;
use eprover_ml::prover::Exit;

use crate::support::Run;
use crate::{assert_failed, assert_proved_by, build_chain, hooked, tests};

tests![
    a_policy_schedules_its_own_strategy,
    a_policy_is_not_consulted_on_a_trivial_problem,
    an_empty_plan_declines,
    a_plan_without_progress_falls_back_to_all_strategies,
    an_invalid_policy_is_an_error_without_a_status,
];

/// A policy with the defect that its name states.
struct Faulty(String);

impl SchedulingPolicy for Faulty {
    fn add_strategies(&self, _: &Features) -> Vec<NamedStrategy> {
        let name = match &*self.0 {
            "duplicate name" => "H1",
            "invalid name" => "two\nlines",
            _ => "added",
        };
        vec![NamedStrategy { name: name.into(), strategy: "ordertype=LPO4".parse().unwrap() }]
    }

    fn make_plan(&self, request: &PlanRequest<'_>) -> Plan {
        let (strategy, until) = match &*self.0 {
            "empty" => return Plan::default(),
            "panic" => panic!("the policy panics"),
            "invalid index" => (request.strategies.len(), 1.0),
            "invalid time" => (0, f64::NAN),
            _ => (request.find_strategy("added").unwrap(), 0.0),
        };
        Plan { slices: vec![Slice { strategy, until: Some(until) }], ..Plan::default() }
    }
}

pub fn run(name: &str) -> ! {
    Prover::default().with_policy(Faulty(name.into())).run()
}

fn run_policy(prover: &str, options: &[&str], problem: &str) -> Run {
    let common = ["--auto-ml", "--ml-model=paper", "--cpu-limit=60"];
    hooked(prover, &[&common, options].concat(), problem)
}

fn a_policy_schedules_its_own_strategy() {
    let trace = tempfile::NamedTempFile::new().unwrap();
    let option = format!("--ml-trace={}", trace.path().display());
    // The proof is short, but the lighter clauses of the chain come first.
    let deep_term = format!("{}a{}", "f(".repeat(40), ")".repeat(40));
    let problem = format!(
        "{} cnf(fact,axiom,goal({deep_term})). cnf(step,axiom,~goal(X)|~goal(f(X))|~last(X)).
        cnf(rule,axiom,last(f(X))). cnf(down,axiom,~goal(f(X))|goal(X)).",
        String::from_iter((0..120).map(|k| format!("cnf(n{k},axiom,noise(c{k})).")))
    );
    let run = run_policy("policy", &[&option, "-p"], &problem);
    assert_proved_by("$false", &problem, &run);
    let trace = std::fs::read_to_string(trace).unwrap();
    let mut events = trace.lines().map(|line| serde_json::from_str::<Line>(line).unwrap().event);
    let winner = events.find_map(|event| match event {
        Event::End { strategy, settled: true } => Some(strategy),
        _ => None,
    });
    assert_eq!(winner.as_deref(), Some("own-lpo"), "{trace}");
}

fn a_policy_is_not_consulted_on_a_trivial_problem() {
    assert_eq!(run_policy("policy panic", &[], &build_chain(1)).status(), "Theorem");
}

fn an_empty_plan_declines() {
    let run = run_policy("policy empty", &[], &build_chain(150));
    assert!(run.status() == "GaveUp" && run.stdout.contains("Declined"), "{run:?}");
}

fn a_plan_without_progress_falls_back_to_all_strategies() {
    assert_eq!(run_policy("policy no time", &[], &build_chain(400)).status(), "Theorem");
}

fn an_invalid_policy_is_an_error_without_a_status() {
    for (defect, message) in [
        ("panic", "the policy panics"),
        ("invalid index", "strategy 6; expected 0..6"),
        ("invalid time", "NaN s"),
        ("duplicate name", "already in use"),
        ("invalid name", "not one ASCII word"),
    ] {
        let run = run_policy(&format!("policy {defect}"), &[], &build_chain(150));
        assert_failed(Exit::Other, message, &run);
    }
}
