//! The paper's tables, with its figures in brackets after ours.

use eprover_ml_learn::fit::{Measure, Runs, Tally};

use super::classifiers::{Outcome, Results};
use super::data::{Data, FEATURE_SETS};
use super::paper::{self, Figure, Scores, Selections};
use crate::Section;

/// Positions in [`Measure::ALL`].
const F1: usize = 1;
const MATTHEWS: usize = 2;

pub(super) const SELECTION_HEADER: [&str; 4] =
    ["Selector", "No H0", "With H0", "H0, positive margin"];

pub(super) fn tally_cell(tally: Tally) -> String {
    format!("{} in {:.0} s", tally.solved, tally.seconds)
}

fn beside((ours, (solved, seconds)): (Tally, Figure)) -> String {
    format!("{} ({solved} in {seconds} s)", tally_cell(ours))
}

pub(super) fn table_4(data: &Data) -> Section {
    let header = ["Class", "Training", "Validation", "Test", "All"];
    let mut section = Section::new("Table 4: share of positive examples", &header);
    let parts = [&data.train(), &data.validation(), &data.test(), &data.all].map(Runs::classes);
    for (class, paper) in paper::TABLE_4.into_iter().enumerate() {
        let share = |part: &Vec<usize>| {
            part.iter().filter(|&&c| c == class).count() as f64 / part.len() as f64
        };
        section.row(
            format!("H{class}"),
            parts.iter().zip(paper).map(|(part, p)| format!("{:.3} ({p:.3})", share(part))),
        );
    }
    section.note("Here and below, the paper's figures are in brackets.");
    section
}

pub(super) fn table_5(data: &Data) -> Section {
    let header = ["Heuristic", "Test", "Validation and test"];
    let mut section = Section::new("Table 5: theorems proved by fixed heuristics", &header);
    let parts = [data.test(), data.combined()];
    for (solver, paper) in paper::TABLE_5.into_iter().enumerate() {
        section.row(
            format!("H{}", solver + 1),
            parts.iter().map(|p| p.tally(|_| Some(solver))).zip(paper).map(beside),
        );
    }
    let oracle = |part: &Runs| part.tally(|row| part.fastest(row).or(Some(0)));
    section.row("Best each time", parts.iter().map(oracle).zip(paper::ORACLE).map(beside));
    section.note("Of problems with equal features and label, the files do not say which are in the test set.");
    section
}

/// A table of measures; `outcome` picks what is shown under the measure at some position.
fn scores(
    title: &str,
    results: &[Results],
    paper: Scores,
    outcome: fn(&Results, usize) -> &Outcome,
) -> Section {
    let mut section = Section::new(title, &["Class, features", "Accuracy", "F1", "Matthews"]);
    for (set, ((name, _), results)) in FEATURE_SETS.iter().zip(results).enumerate() {
        for (class, paper) in paper.iter().enumerate() {
            let cell = |(k, measure)| {
                format!(
                    "{:.2} ({:.2})",
                    outcome(results, k).confusions[class].score(measure),
                    paper[set][k]
                )
            };
            section
                .row(format!("H{class}, {name}"), Measure::ALL.into_iter().enumerate().map(cell));
        }
    }
    section
}

/// A name, the paper's figures, and which outcome is ours.
type Selector = (&'static str, Selections, fn(&Results) -> &Outcome);

fn selections(title: &str, results: &[Results], selectors: &[Selector]) -> Section {
    let mut section = Section::new(title, &SELECTION_HEADER);
    for (selector, paper, outcome) in selectors {
        for (((name, _), results), paper) in FEATURE_SETS.iter().zip(results).zip(*paper) {
            section.row(
                format!("{selector}, {name}"),
                outcome(results).tallies.into_iter().zip(paper).map(beside),
            );
        }
    }
    section
}

pub(super) fn table_6(results: &[Results]) -> [Section; 2] {
    [
        scores("Table 6: SVMs, tuned for each measure", results, paper::TABLE_6_SVM, |r, k| {
            &r.svm[k]
        }),
        scores(
            "Table 6: GPs, with a threshold for each measure",
            results,
            paper::TABLE_6_GP,
            |r, k| &r.gp[k],
        ),
    ]
}

pub(super) fn table_7(results: &[Results]) -> Section {
    let selectors: [Selector; 3] = [
        ("SVM by F1", paper::TABLE_7_SVM_F1, |r| &r.svm[F1]),
        ("SVM by Matthews", paper::TABLE_7_SVM_MATTHEWS, |r| &r.svm[MATTHEWS]),
        ("GP by Matthews", paper::TABLE_7_GP, |r| &r.gp[MATTHEWS]),
    ];
    selections(
        "Table 7: theorems of the test set proved by selected heuristics",
        results,
        &selectors,
    )
}

pub(super) fn table_11(results: &[Results]) -> Section {
    scores("Table 11: GPs with a threshold of 0.5", results, paper::TABLE_11, |r, _| &r.gp_half)
}

pub(super) fn table_12(results: &[Results]) -> Section {
    let selectors: [Selector; 2] = [
        ("Validation and test", paper::TABLE_12_COMBINED, |r| &r.gp_half_combined),
        ("Test", paper::TABLE_12_TEST, |r| &r.gp_half),
    ];
    selections("Table 12: theorems proved by GPs with a threshold of 0.5", results, &selectors)
}
