//! What the paper leaves open: labels that use the times, plans of slices, and which features matter.

use anyhow::Result;
use eprover_ml_learn::fit::{ForestSetting, Learner, Runs};
use eprover_ml_learn::{Kernel, Selector, Slice, Successes, Table, balance_slices};
use rayon::prelude::*;

use super::SEED;
use super::classifiers::Outcome;
use super::data::{Data, HEURISTICS, feature_name};
use super::search::Hyperparameters;
use super::tables::{SELECTION_HEADER, tally_cell};
use crate::Section;

/// The default is smaller, to be quick to decode in the prover.
const MANY_TREES: usize = 500;
const NEAREST: usize = 10;
const SHARING_FACTOR: &str = "d2";

/// Adds our own selectors to Table 7.
pub(super) fn add_selectors(table: &mut Section, data: &Data) -> Result<()> {
    let (known, test, setting) = (data.known(), data.test(), ForestSetting::default());
    let mut add = |name: &str, selector: &Selector| {
        table.row(name, Outcome::of(selector, &test).tallies.map(tally_cell))
    };
    add(&format!("{NEAREST} nearest on times"), &Learner::Nearest(NEAREST).fit(&known, SEED)?);

    let one_hot =
        |class| Vec::from_iter((0..=HEURISTICS).map(|c| if c == class { 0.5 } else { -0.5 }));
    let merits = Table::from_rows(HEURISTICS + 1, known.classes().into_iter().map(one_hot));
    add(
        "Trees on the paper's labels",
        &Selector::Trees { forest: setting.fit(known.features(), &merits, SEED), merits },
    );

    add("Trees on times (our default)", &Learner::Trees(setting).fit(&known, SEED)?);
    let merits = known.merits();
    let forest =
        ForestSetting { trees: MANY_TREES, ..setting }.fit(known.features(), &merits, SEED);
    add(
        &format!("{MANY_TREES} trees on times"),
        &Selector::Trees { forest: forest.clone(), merits },
    );

    let equal =
        (0..HEURISTICS).map(|solver| Slice { solver, seconds: test.limit() / HEURISTICS as f64 });
    table.row("Equal slices", [tally_cell(test.tally_plans(|_| equal.clone().collect()))]);
    let (successes, features) = (Successes::from(known.times()), test.features());
    let greedy = |row| successes.plan(forest.weights(features.row(row)), known.limit(), 0.0);
    let balanced =
        |row| balance_slices(&forest.neighbours(features.row(row)), known.times(), known.limit());
    for (name, tally) in
        [("Greedy", test.tally_plans(greedy)), ("Balanced", test.tally_plans(balanced))]
    {
        table.row(format!("{name} slices, {MANY_TREES} trees"), [tally_cell(tally)]);
    }
    table.note("Rows without brackets are not in the paper. They use all features, and the same time limit.");
    Ok(())
}

fn names(features: &[usize]) -> String {
    features.iter().map(|&feature| feature_name(feature)).collect::<Vec<_>>().join(" ")
}

fn ranked(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

fn rank_of_sharing_factor(order: &[usize]) -> String {
    order
        .iter()
        .position(|&f| feature_name(f) == SHARING_FACTOR)
        .map_or("-".to_owned(), |k| (k + 1).to_string())
}

/// The features with the shortest length scales, from the hyperparameters for all features.
pub(super) fn relevance(found: &Hyperparameters) -> Section {
    let header = ["Class", "Most relevant first", "Rank of the sharing factor"];
    let mut section = Section::new("Which features matter: ARD relevance", &header);
    for (class, kernel) in found.gp.iter().enumerate() {
        if let Kernel::Ard { relevance, .. } = kernel {
            let order = ranked(&Vec::from_iter(relevance.iter().copied().map(f64::from)));
            section.row(
                format!("H{class}"),
                [names(&order[..order.len().min(8)]), rank_of_sharing_factor(&order)],
            );
        }
    }
    section.note(format!(
        "sN and dN are in the paper's Tables 2 and 3; the sharing factor is {SHARING_FACTOR}."
    ));
    section
}

/// Drops the least important third of the features again and again. The test set only measures the result.
pub(super) fn elimination(data: &Data) -> Result<Section> {
    let header =
        ["Features", SELECTION_HEADER[1], "Rank of the sharing factor", "Most important first"];
    let mut section =
        Section::new("Which features matter: backward elimination with trees", &header);
    let mut kept: Vec<_> = (0..data.all.features().columns()).collect();
    while !kept.is_empty() {
        let data = data.with_features(kept.iter().copied());
        let selector = Learner::Trees(ForestSetting::default()).fit(&data.known(), SEED)?;
        let proved = tally_cell(Outcome::of(&selector, &data.test()).tallies[0]);
        kept = ranked(&importances(&data.train(), &data.validation()))
            .into_iter()
            .map(|k| kept[k])
            .collect();
        section.row(
            kept.len(),
            [proved, rank_of_sharing_factor(&kept), names(&kept[..kept.len().min(10)])],
        );
        kept.truncate(kept.len() * 2 / 3);
    }
    section.note("Importance is the squared error on the validation set when a feature's values are shuffled.");
    Ok(section)
}

fn importances(train: &Runs, validation: &Runs) -> Vec<f64> {
    let (merits, truth) = (train.merits(), validation.merits());
    let forest = ForestSetting { trees: 50, ..ForestSetting::default() }.fit(
        train.features(),
        &merits,
        SEED,
    );
    let error_without = |feature: usize| {
        let mut values: Vec<_> = validation.features().column(feature).collect();
        fastrand::Rng::with_seed(SEED).shuffle(&mut values);
        let error = |((row, value), truth): ((&[f64], f64), &[f32])| {
            let mut row = row.to_vec();
            row[feature] = value;
            forest
                .predict(&row, &merits)
                .iter()
                .zip(truth)
                .map(|(p, &t)| (p - f64::from(t)).powi(2))
                .sum::<f64>()
        };
        validation.features().rows().zip(values).zip(truth.rows()).map(error).sum()
    };
    (0..train.features().columns()).into_par_iter().map(error_without).collect()
}

/// Tests Schulz's conjecture that searches which end in a proof have a lower sharing factor.
pub(super) fn sharing_factor(data: &Data) -> Section {
    let header =
        ["Proved by", "Median if proved", "Median if not", "Pairs with the proved one lower"];
    let mut section = Section::new("The sharing factor, on all problems", &header);
    let features = data.all.features();
    let column = (0..features.columns()).find(|&feature| feature_name(feature) == SHARING_FACTOR);
    let values: Vec<_> = column.into_iter().flat_map(|column| features.column(column)).collect();
    for (name, solvers) in [("H1, which was measured", 1), ("Any heuristic", HEURISTICS)] {
        let [proved, failed] = [true, false].map(|wanted| {
            let rows = data.all.times().rows().zip(&values);
            let rows =
                rows.filter(|(times, _)| times[..solvers].iter().any(Option::is_some) == wanted);
            let mut values: Vec<_> = rows.map(|(_, &value)| value).collect();
            values.sort_by(f64::total_cmp);
            values
        });
        // A tie counts as half.
        let lower =
            |&x: &f64| proved.partition_point(|&p| p < x) + proved.partition_point(|&p| p <= x);
        let percent = 50.0 * failed.iter().map(lower).sum::<usize>() as f64
            / (proved.len() * failed.len()) as f64;
        let median = |sorted: &[f64]| {
            sorted.get(sorted.len() / 2).map_or("-".to_owned(), |x| format!("{x:.1}"))
        };
        section.row(name, [median(&proved), median(&failed), format!("{percent:.0}%")]);
    }
    section
}
