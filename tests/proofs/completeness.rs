//! What the table of parameters says about completeness is what the prover answers.

use eprover_ml::strategy::{CompletenessEffect, Strategy, list_parameters};

use crate::parameter_values::{format_setting, list_valid_values};
use crate::support::prove;

/// Every strategy saturates it. Its clauses split, and have literals of both signs to select.
const PROBLEM: &str = "cnf(a, axiom, p(X) | q(Y)). cnf(b, axiom, ~p(a) | r(f(b)) | s(a)).
    cnf(c, axiom, f(a) = b). cnf(d, axiom, t(c)). cnf(e, negated_conjecture, ~u(a)).";

fn get_status(strategy: &str, problem: &str) -> String {
    let run = prove(&["-s", "--cpu-limit=20", &format!("--ml-strategy={strategy}")], problem);
    if run.stdout.contains("SZS status") { run.status().into() } else { format!("{run:?}") }
}

fn get_effect(strategy: &str) -> CompletenessEffect {
    strategy.parse::<Strategy>().unwrap().get_completeness()
}

#[test]
fn saturation_is_satisfiable_unless_the_table_says_that_completeness_is_lost() {
    let mut strategies = Vec::new();
    for parameter in list_parameters() {
        let values = list_valid_values(parameter).into_iter();
        let settings = Vec::from_iter(values.map(|value| format_setting(parameter, value)));
        if parameter.losses.iter().any(|loss| loss.combined_with.is_some()) {
            // With fresh names, `lit_cmp=0` would split without end.
            let splitting = "split_clauses=7 split_fresh_defs=false";
            strategies.extend(settings.iter().map(|setting| format!("{setting} {splitting}")));
        }
        strategies.extend(settings);
    }
    let mut lost_count = 0;
    let describe_mismatch = |strategy: &String| {
        let (effect, status) = (get_effect(strategy), get_status(strategy, PROBLEM));
        lost_count += usize::from(effect == CompletenessEffect::Lost);
        let is_expected = match effect {
            CompletenessEffect::Kept => status == "Satisfiable",
            CompletenessEffect::LostWhen(_) => status == "Satisfiable" || status == "GaveUp",
            CompletenessEffect::Lost => status == "GaveUp",
        };
        (!is_expected).then(|| format!("{strategy}: {status}, but {effect:?}\n"))
    };
    let mismatches = String::from_iter(strategies.iter().filter_map(describe_mismatch));
    assert!(mismatches.is_empty(), "{mismatches}");
    assert!(lost_count >= 6, "{lost_count}");
}

/// The loss under `lrs.seconds` depends on the clock, so it is not among these.
#[test]
fn a_conditional_loss_needs_its_event() {
    let distinct_object = "cnf(a, axiom, \"one\" != b).";
    for (strategy, problem) in [
        ("sine=GSinE(CountFormulas,hypos,1.0,,1,1,1.0)", PROBLEM),
        ("delete_bad_limit=1", PROBLEM),
        ("selection_strategy=BestHeavy", "cnf(a, axiom, p(f(X)) | q(Y) | ~r(X))."),
        ("split.clauses=given", PROBLEM),
        ("model.search=true", distinct_object),
    ] {
        assert!(matches!(get_effect(strategy), CompletenessEffect::LostWhen(_)), "{strategy}");
        assert_eq!(get_status(strategy, problem), "GaveUp", "{strategy}");
        let unit = "cnf(a, negated_conjecture, ~p(a)).";
        assert_eq!(get_status(strategy, unit), "Satisfiable", "{strategy}");
    }
}
