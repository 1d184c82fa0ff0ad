//! Faults in E's own options and strategies that the patches fix.

use crate::support::prove;
use crate::{COMMUTATOR, ENDLESS};

#[test]
fn the_lambda_order_compares_first_order_terms_like_the_other() {
    let generated = ["lambda", "lfho"].map(|kind| {
        let order = format!("--ho-order-kind={kind}");
        let run = prove(
            &["-s", "-tKBO6", &order, "-C60", "--cpu-limit=20", "--print-statistics"],
            COMMUTATOR,
        );
        run.statistic("Generated clauses")
    });
    assert!(generated[0] > 100.0 && generated[0] == generated[1], "{generated:?}");
}

#[test]
fn sine_takes_the_named_filter_and_follows_rare_symbols_only() {
    let others: String = (0..10).map(|k| format!("fof(o{k}, axiom, animal(beast{k})).")).collect();
    let problem = others + "fof(own, axiom, animal(lynx)). fof(goal, conjecture, animal(lynx)).";
    for (tolerance, pruned) in [("1.0", 10.0), ("100.0", 0.0)] {
        let filter = format!("--sine=GSinE(CountFormulas,hypos,{tolerance},,,100,1.0)");
        let run = prove(&["-s", &filter, "--print-statistics"], &problem);
        assert_eq!((run.status(), run.statistic("Removed by relevancy")), ("Theorem", pruned));
    }
}

#[test]
fn a_printed_strategy_reads_back_and_reproduces_its_run() {
    let block = |args: &[&str]| {
        let run = prove(&[args, &["-s", "--print-strategy"]].concat(), COMMUTATOR);
        assert_eq!((run.code, &*run.stderr), (Some(0), ""), "{args:?}");
        run.stdout[run.stdout.find("{\n").unwrap()..].to_owned()
    };
    let work = |args: &[&str]| {
        let run = prove(&[args, &["-s", "-C80", "--print-statistics"]].concat(), COMMUTATOR);
        ["Initial clauses in saturation", "Generated clauses"].map(|label| run.statistic(label))
    };
    for args in [
        &[][..],
        &["--auto"],
        &[
            "-tLPO4",
            "--bce=true",
            "--pred-elim=true",
            "--no-eq-unfolding",
            "--disequality-decomposition=3",
        ],
        &[
            "-x(2*FIFOWeight(ConstPrio), 1*Clauseweight(ConstPrio,1,1,1))",
            "--precedence=inverse>times",
            "-Garity",
            "-wconstant",
        ],
        &["--sine=GSinE(CountFormulas,hypos,1.0,,1,1,1.0)"],
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, block(args)).unwrap();
        let parse = format!("--parse-strategy={}", file.path().display());
        assert_eq!(block(&[&parse]), block(args));
        assert_eq!(work(&[&parse]), work(args), "{args:?}");
    }
}

#[test]
fn the_old_spelling_of_auto_means_auto() {
    let strategy = |args: &[&str]| prove(&[args, &["--print-strategy"]].concat(), ENDLESS).stdout;
    assert_eq!(strategy(&["-xAuto", "-tAuto"]), strategy(&["--auto"]));
    assert_ne!(strategy(&[]), strategy(&["--auto"]));
}

#[test]
fn the_sat_check_can_print_its_proof() {
    let problem = "fof(a, axiom, (p <=> q) & (q <=> r) & (r <=> ~p)).";
    let run =
        prove(&["-s", "-p", "--satcheck=ConjMinMinFreq", "--satcheck-proc-interval=1"], problem);
    assert_eq!(run.status(), "Unsatisfiable");
    assert!(run.proof().unwrap().contains("cdclpropres"));
}

#[test]
fn a_reused_split_definition_is_not_split_away() {
    let mut clauses = String::new();
    for signs in 0..8 {
        let literal =
            |bit: u32| format!("{}p{bit}(a)", if signs >> bit & 1 == 0 { "" } else { "~" });
        clauses +=
            &format!("cnf(c{signs}, axiom, {} | {} | {}).", literal(0), literal(1), literal(2));
    }
    for method in ["--split-method=1", "--split-method=2"] {
        for classes in ["--split-clauses=8", "--split-clauses=31"] {
            let args = [
                "-s",
                classes,
                method,
                "--split-reuse-defs",
                "-WSelectNegativeLiterals",
                "--cpu-limit=20",
            ];
            assert_eq!(prove(&args, &clauses).status(), "Unsatisfiable", "{args:?}");
        }
    }
}

#[test]
fn filtering_the_saturated_set_does_not_change_the_status() {
    for letters in ["", "=u", "=c", "=n", "=N", "=r", "=R", "=f", "=F"] {
        let run = prove(&["-s", "-C3", &format!("--filter-saturated{letters}")], ENDLESS);
        assert_eq!(run.status(), "ResourceOut", "{letters}");
    }
}

#[test]
fn a_watchlist_needs_no_index() {
    let watchlist = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&watchlist, "cnf(w, axiom, p(a)).").unwrap();
    let option = format!("--watchlist={}", watchlist.path().display());
    let run = prove(&["-s", "--rw-bw-index=NoIndex", &option], "cnf(a, axiom, p(a)).");
    assert!(run.stdout.contains("Watchlist is empty"), "{run:?}");
}
