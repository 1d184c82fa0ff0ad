//! Each heuristic does what it is for. That none does harm is for `tests/proofs` to show.

use eprover_ml::heuristics::{OPTIONS, SELECTIONS};
use eprover_ml::prover::Exit;

use crate::interface::ENDLESS;
use crate::support::{Run, prove};
use crate::{assert_failed, assert_proved_by, hooked, tests};

tests![
    each_option_takes_its_default_and_refuses_nonsense,
    a_seed_fixes_one_of_many_searches,
    goal_terms_are_defined_in_the_proof,
    answers_name_no_new_symbols,
    distance_puts_far_clauses_off,
    distance_orients_equations,
    lookahead_takes_the_literal_with_fewest_partners,
    only_the_best_selections_give_up_completeness,
    limited_resources_keep_few_clauses,
    extensionality_resolution_proves_sets_equal,
    splitting_leaves_the_cases_to_the_solver,
    unit_resulting_resolution_takes_one_step,
];

fn under(strategy: &str, limit: u32, problem: &str) -> Run {
    let options =
        [format!("--ml-strategy={strategy}"), format!("--processed-clauses-limit={limit}")];
    prove(&["--silent", "--proof-object", "--print-statistics", &options[0], &options[1]], problem)
}

/// The clauses in the order of their selection.
fn order(strategy: &str, problem: &str) -> String {
    let strategy = format!("--ml-strategy={strategy}");
    hooked("order", &[&strategy, "--processed-clauses-limit=30"], problem).stderr
}

fn each_option_takes_its_default_and_refuses_nonsense() {
    let defaults: Vec<_> = OPTIONS.iter().map(|it| format!("{}={}", it.key, it.default)).collect();
    let search = |words| order(&format!("selection_strategy=SelectComplex {words}"), ENDLESS);
    assert_eq!(search(defaults.join(" ")), search(String::new()));
    for option in OPTIONS {
        for value in ["", "-1", "NaN", "inf", "maybe"] {
            let run = under(&format!("{}={value}", option.key), 1, ENDLESS);
            assert_failed(Exit::Usage, &format!("not a value for `{}`", option.key), &run);
        }
    }
}

fn a_seed_fixes_one_of_many_searches() {
    let search =
        |seed| order(&format!("shuffle.seed={seed} selection_strategy=SelectComplex"), ENDLESS);
    let mut searches = [1, 2, 3, 4].map(search).to_vec();
    assert_eq!(searches[0], search(1));
    searches.sort();
    searches.dedup();
    assert_eq!(searches.len(), 4);
}

const GROUP: &str = "cnf(a,axiom,m(m(X,Y),Z)=m(X,m(Y,Z))). cnf(b,axiom,m(e,X)=X).
    cnf(c,axiom,m(i(X),X)=e).";

fn goal_terms_are_defined_in_the_proof() {
    let problem = format!("{GROUP} fof(goal,conjecture,![X,Y]:i(m(X,Y))=m(i(Y),i(X))).");
    for setting in ["goal.defs=true", "goal.defs=top ordertype=LPO4"] {
        assert_proved_by("introduced(definition)", &problem, &under(setting, 3000, &problem));
    }
}

fn answers_name_no_new_symbols() {
    let problem = "fof(a,axiom,p(f(a),f(a))|q). fof(b,axiom,~q). fof(g,question,?[X]:p(X,f(a))).";
    let run = under("goal.defs=true split.clauses=new", 100, problem);
    assert!(run.stdout.contains("Tuple [[f(a)]|_]"), "{}", run.stdout);
}

fn distance_puts_far_clauses_off() {
    let problem = "cnf(a,axiom,far(b)). cnf(b,negated_conjecture,~near(f(f(a)))).";
    let is_far_first = |strategy: &str| order(strategy, problem).starts_with("(far");
    let by_weight = "heuristic_def=(1*Clauseweight(ConstPrio,1,1,1))";
    assert!(is_far_first(by_weight) && !is_far_first(&format!("{by_weight} goal.factor=5")));
    for queue in ["GoalDistanceWeight(ConstPrio,1,#,1)", "GoalDistanceAge(ConstPrio,1,#)"] {
        let with = |step| is_far_first(&format!("heuristic_def=(1*{})", queue.replace('#', step)));
        assert!(with("0") && !with("9"), "{queue}");
    }
}

fn distance_orients_equations() {
    let problem = "cnf(a,axiom,near=far). cnf(b,negated_conjecture,~p(f(f(near)))).";
    let rewritten = |choice| {
        let strategy = format!("--ml-strategy=goal.precedence={choice}");
        prove(&[&strategy, "--print-saturated", "--silent"], problem).stdout.contains("f(far)")
    };
    assert!(rewritten("near_greatest") && !rewritten("near_least"));
}

fn lookahead_takes_the_literal_with_fewest_partners() {
    for (many, few) in [("p", "q"), ("q", "p")] {
        let facts: String = (0..9).map(|k| format!("cnf(a{k},axiom,{many}(c{k})).")).collect();
        let problem = format!(
            "{facts} cnf(b,axiom,{few}(d)). cnf(c,axiom,~p(X)|~q(X)|~r(X)).
            cnf(r1,axiom,r(e1)). cnf(r2,axiom,r(e2))."
        );
        for name in ["BestLookahead", "CompleteLookahead"] {
            let queue = "heuristic_def=(1*Clauseweight(ConstPrio,1,1,1))";
            let run = under(&format!("selection_strategy={name} {queue}"), 100, &problem);
            assert_eq!((run.status(), run.statistic("Paramodulations")), ("Satisfiable", 1.0));
        }
    }
}

fn only_the_best_selections_give_up_completeness() {
    let problem = "cnf(a,axiom,p(X)|q(Y)).";
    for name in SELECTIONS {
        let expected = if name.starts_with("Best") { "GaveUp" } else { "Satisfiable" };
        assert_eq!(under(&format!("selection_strategy={name}"), 9, problem).status(), expected);
    }
}

fn limited_resources_keep_few_clauses() {
    let left = |setting| {
        let run = under(&format!("selection_strategy=SelectComplex {setting}"), 500, ENDLESS);
        run.statistic("Current number of unprocessed")
    };
    let all = left("");
    assert!(
        left("lrs.seconds=0.001") * 4.0 < all && left("lrs.seconds=0.001 lrs.size=0") * 4.0 < all
    );
    assert_eq!(left("lrs.seconds=limit"), all);
}

fn extensionality_resolution_proves_sets_equal() {
    let problem = "fof(ext,axiom,![X,Y]:(![Z]:(in(Z,X)<=>in(Z,Y))=>X=Y)).
        fof(cup,axiom,![X,Y,Z]:(in(Z,cup(X,Y))<=>(in(Z,X)|in(Z,Y)))).
        fof(goal,conjecture,cup(a,cup(b,c))=cup(cup(c,a),b)).";
    let queue = "heuristic_def=(1*Clauseweight(SimulateSOS,1,1,1))";
    assert_eq!(under(queue, 100, problem).status(), "ResourceOut");
    let run = under(&format!("{queue} ext.resolution=ground"), 100, problem);
    assert_proved_by("extensionality_resolution", problem, &run);
}

fn splitting_leaves_the_cases_to_the_solver() {
    // Five pigeons in four holes, under a variable so that the parts are not ground.
    let mut problem = String::new();
    for pigeon in 0..5 {
        let holes: Vec<_> = (0..4).map(|hole| format!("in{pigeon}{hole}(X{hole})")).collect();
        problem += &format!("cnf(p{pigeon},axiom,{}).\n", holes.join("|"));
        for (other, hole) in (0..pigeon).flat_map(|other| (0..4).map(move |hole| (other, hole))) {
            let clash = format!("~in{pigeon}{hole}(a)|~in{other}{hole}(a)");
            problem += &format!("cnf(c{pigeon}{other}{hole},axiom,{clash}).\n");
        }
    }
    for when in ["given", "new"] {
        let run = under(&format!("split.clauses={when}"), 200, &problem);
        assert_proved_by("sat_refutation", &problem, &run);
    }
    assert_eq!(under("", 200, &problem).status(), "ResourceOut");
    assert_eq!(under("split.clauses=given", 9, "cnf(a,axiom,p|q).").status(), "GaveUp");
}

fn unit_resulting_resolution_takes_one_step() {
    let problem = "cnf(a,axiom,p(a,X)). cnf(b,axiom,q(X,b)). cnf(c,axiom,r(X,X)).
        cnf(d,axiom,~p(X,Y)|~q(Y,Z)|~r(Z,Y)).";
    let run = under("urr.effort=100", 4, problem);
    assert_proved_by("unit_resulting_resolution", problem, &run);
    assert_eq!(under("", 4, problem).status(), "ResourceOut");
    let cyclic = problem.replace("~r(Z,Y)", "~r(Y,f(Y))");
    assert_eq!(under("urr.effort=100", 99, &cyclic).status(), "Satisfiable");
}
