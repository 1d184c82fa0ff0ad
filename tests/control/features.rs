//! Feature values, against arithmetic and against E's own statistics.

use eprover_ml::control::{Event, paper_heuristics};
use eprover_ml::features::{DYNAMIC, Features, STATIC};

use crate::support::Run;
use crate::{COMMUTATOR, ENDLESS, traced};

/// Runs a strategy up to its checkpoint.
fn measure(strategy: &str, problem: &str) -> (Run, Features) {
    let strategy = format!("--ml-strategy={strategy}");
    let (run, trace) = traced(&[&strategy, "-s", "-C100", "--print-statistics"], problem);
    let checkpoint = trace.into_iter().find_map(|line| match line.event {
        Event::Checkpoint { features, .. } => Some((line.given, features)),
        _ => None,
    });
    let (given, features) = checkpoint.unwrap_or_else(|| panic!("no checkpoint: {run:?}"));
    assert_eq!(given, 100);
    (run, features)
}

#[track_caller]
fn assert_values<'a>(features: &Features, expected: impl IntoIterator<Item = (&'a str, f64)>) {
    for (name, expected) in expected {
        let value = features.get(name).unwrap();
        assert!((value - expected).abs() < 1e-9, "{name} is {value}, not {expected}");
    }
}

const PLAIN: &str = "heuristic_name=FIFO selection_strategy=SelectNegativeLiterals \
                     no_preproc=true eqdef_incrlimit=-9223372036854775808";

const COUNTING: &str = "cnf(zero, axiom, p(a)). cnf(next, axiom, ~p(X) | p(f(X))).";

#[test]
fn static_features_match_a_count_by_kind() {
    // An atom weighs 2 for each symbol, 1 for each variable and 2 for its `$true`.
    //  clause          length  depth  weight
    //  p(a)                 1      2       6   ground, a rewrite rule to $true
    //  ~p(X) | p(f(X))      2      3      12
    //  g(X,Y) = g(Y,X)      1      2       8   a demodulator that no ordering orients
    //  q | r                2      1       8   ground, not Horn
    //  ~s(h(h(b)))          1      4      10   ground, negative
    let more = "cnf(c, axiom, g(X,Y) = g(Y,X)). cnf(d, axiom, q | r). cnf(n, axiom, ~s(h(h(b)))).";
    let (_, features) = measure(PLAIN, &format!("{COUNTING} {more}"));
    let expected = [0.6, 0.8, 0.6, 0.4, 0.2, 0.6, 0.2, 0.2, 2.0, 1.4, 4.0, 2.4, 12.0, 8.8];
    assert_values(&features, STATIC.into_iter().zip(expected));
    let input = [("input_formulas", 5.0), ("input_predicates", 2.0), ("input_propositions", 2.0)];
    assert_values(&features, input);
}

#[test]
fn dynamic_features_match_a_search_that_counts_to_a_hundred() {
    // P holds the rule and p(f^n(a)) for n from 0 to 98, and U holds the next one. Such a unit has
    // depth n + 2 and weight 2n + 6. The axioms have lengths 1, 2, depths 2, 3 and weights 6, 12.
    let (_, features) = measure(PLAIN, COUNTING);
    let sum = 98.0 * 99.0 / 2.0;
    let (depths, weights) = (sum + 2.0 * 99.0 + 3.0, 2.0 * sum + 6.0 * 99.0 + 12.0);
    let sizes = [
        [1.0, 1.01 / 1.5, 0.5, 1.0 / 1.5],
        [100.0 / 3.0, depths / 100.0 / 2.5, 101.0 / 3.0, 101.0 / 2.5],
        [202.0 / 12.0, weights / 100.0 / 9.0, 204.0 / 12.0, 204.0 / 9.0],
    ];
    let counters = [0., 0., 1., 0., 0., 0., 0., 0., 0.99, 0.99, 0.99, 0., 0.99, 0., 0.];
    let kinds = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0];
    let expected = [&[100.0 / 101.0, 0.5], sizes.as_flattened(), &counters, &kinds].concat();
    assert_values(&features, [(DYNAMIC[0], 1.0)]);
    assert_values(&features, DYNAMIC[2..].iter().copied().zip(expected));
    // About 5,300 occurrences share the 200 cells of p(f^n(a)) and f^n(a), and a few others.
    assert!((22.0..27.0).contains(&features.get("sharing_factor").unwrap()), "{features:?}");
}

#[test]
fn counters_match_print_statistics() {
    let mut seen = std::collections::HashSet::new();
    let equational = "cnf(a, axiom, m(m(X,Y),Z) = m(X,m(Y,Z))). cnf(b, axiom, m(X,m(Y,X)) = m(Y,m(X,Y))).
                      cnf(c, axiom, m(X,Y) != m(X,Z) | Y = Z | X = e). cnf(d, axiom, m(a,b) != m(b,a)).";
    let pigeons = "fof(a, axiom, ![P]: (in(P,h1) | in(P,h2) | in(P,h3) | in(P,h4))).
                   fof(b, axiom, ![P,Q,H]: ((in(P,H) & in(Q,H)) => P = Q)).
                   fof(c, axiom, $distinct(p1, p2, p3, p4, p5)).";
    for problem in [COMMUTATOR, ENDLESS, equational, pigeons] {
        let (run, features) = measure(&paper_heuristics()[0].strategy.to_string(), problem);
        assert_eq!(run.statistic("Processed clauses"), 100.0);
        for (name, label) in [
            ("trivial_per_given", "...of these trivial"),
            ("forward_subsumed_per_given", "...subsumed"),
            ("non_trivial_per_given", "...remaining for further processing"),
            ("other_redundant_per_given", "Other redundant clauses"),
            ("backward_subsumed_per_given", "Backward-subsumed"),
            ("backward_rewritten_per_given", "Backward-rewritten"),
            ("generated_per_given", "Generated clauses"),
            ("generated_non_trivial_per_given", "...of the previous two non-redundant"),
            ("contextual_simplifications_per_given", "Contextual simplify-reflections"),
            ("paramodulations_per_given", "Paramodulations"),
            ("factorings_per_given", "Factorizations"),
            ("resolutions_per_given", "Equation resolutions"),
        ] {
            assert_values(&features, [(name, run.statistic(label) / 100.0)]);
            seen.extend((run.statistic(label) > 0.0).then_some(name));
        }
        let processed = run.statistic("Current number of processed");
        let unprocessed = run.statistic("Current number of unprocessed");
        let axioms = run.statistic("Initial clauses in saturation");
        assert_values(
            &features,
            [
                ("processed_fraction", processed / (processed + unprocessed)),
                ("unprocessed_per_axiom", unprocessed / axioms),
            ],
        );
    }
    assert!(seen.len() >= 9, "too many counters stayed at zero to prove anything: {seen:?}");
}

#[test]
fn presaturation_steps_are_not_given_clauses() {
    let facts: String = (0..150).map(|k| format!("cnf(f{k}, axiom, q(c{k})).")).collect();
    let (run, features) =
        measure(&format!("{PLAIN} presat_interreduction=true"), &(facts + COUNTING));
    assert_eq!(run.statistic("Processed clauses"), 252.0);
    assert_values(&features, [("given", 100.0)]);
}

#[test]
fn an_empty_problem_has_finite_features() {
    let (run, trace) = traced(&["--auto-ml"], "% nothing\n");
    assert_eq!(run.status(), "Satisfiable");
    let Event::Parsed { features } = &trace[0].event else { panic!("{trace:?}") };
    assert!(features.names().count() > 10);
    assert!(features.names().all(|name| features.get(name) == Some(0.0)), "{features:?}");
}
