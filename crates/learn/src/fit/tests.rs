//! Properties that every learner must have.

use super::*;
use crate::{Decline, Kernel, Selector, Table};

/// Solver 0 succeeds left of -1 and solver 1 right of 1; solver 2 never does. Two more features say nothing.
fn three_regions(count: usize, seed: u64) -> Runs {
    let mut rng = fastrand::Rng::with_seed(seed);
    let features =
        Table::from_rows(3, (0..count).map(|_| [6.0 * rng.f64() - 3.0, 1e3 * rng.f64(), 7.0]));
    let times =
        features.rows().map(|x| [(x[0] < -1.0).then_some(1.0), (x[0] > 1.0).then_some(2.0), None]);
    Runs::new(features.clone(), Table::from_rows(3, times), 10.0).unwrap()
}

fn small_search(stride: u8) -> GridSearch {
    GridSearch {
        grid: Grid { scales: -4..=0, costs: -1..=3, stride },
        folds: 3,
        ..GridSearch::default()
    }
}

fn learners() -> Vec<Learner> {
    vec![
        Learner::Svm(small_search(4), Measure::F1),
        Learner::Trees(ForestSetting { trees: 10, ..ForestSetting::default() }),
        Learner::Gp(ArdSearch { rows: 60, evaluations: 15 }, Measure::Matthews),
        Learner::Nearest(1),
    ]
}

#[test]
fn every_learner_finds_the_regions_and_repeats_itself() {
    let (train, test) = (three_regions(150, 1), three_regions(200, 2));
    for learner in learners() {
        let selector = learner.fit(&train, 0).unwrap();
        assert_eq!(selector, learner.fit(&train, 0).unwrap());
        assert_eq!(selector.validate(3, 3), Ok(()));
        assert!(selector.validate(3, 2).is_err() && selector.validate(3, 4).is_err());
        let choice = |row| selector.margins(test.features().row(row)).choose(Decline::IfPositive);
        let right = (0..200).filter(|&row| choice(row) == test.fastest(row)).count();
        assert!(right >= 175, "{learner:?}: {right}");
    }
}

#[test]
fn cross_validation_scores_each_row_without_having_seen_it() {
    let solved = |runs: &Runs| {
        let margins = Learner::Nearest(1).cross_validate(runs, 5, 0).unwrap();
        runs.tally_margins(&margins, Decline::Never).solved as f64
            / runs.tally(|row| runs.fastest(row)).solved as f64
    };
    let runs = three_regions(300, 8);
    // One neighbour would be perfect on rows that it knows, even from noise.
    assert!(solved(&runs) > 0.95 && solved(&runs.select_features(&[1])) < 0.65);
}

#[test]
fn every_learner_copes_with_very_few_rows() {
    for (learner, count) in
        learners().iter().flat_map(|learner| (1..4).map(move |count| (learner, count)))
    {
        assert_eq!(
            learner.fit(&three_regions(count, 3), 0).unwrap().validate(3, 3),
            Ok(()),
            "{learner:?}"
        );
    }
}

#[test]
fn a_damaged_model_is_refused_or_scores_finitely() {
    let config = bincode::config::standard().with_limit::<{ 1 << 20 }>();
    let mut rng = fastrand::Rng::with_seed(4);
    for learner in learners() {
        let bytes =
            bincode::serde::encode_to_vec(learner.fit(&three_regions(12, 5), 0).unwrap(), config)
                .unwrap();
        let (mut refused, mut scored) = (0, 0);
        for _ in 0..3000 {
            let mut damaged = bytes.clone();
            (0..rng.usize(1..4))
                .for_each(|_| damaged[rng.usize(..bytes.len())] = rng.u8(..) >> rng.u8(..8));
            let Ok((selector, _)) =
                bincode::serde::decode_from_slice::<Selector, _>(&damaged, config)
            else {
                continue;
            };
            if selector.validate(3, 3).is_err() {
                refused += 1;
                continue;
            }
            for row in [[0.5, 1.0, 7.0], [f64::NAN, f64::INFINITY, -1e300]] {
                let margins = selector.margins(&row);
                assert!(
                    margins.solvers.len() == 3
                        && margins.solvers.iter().all(|margin| margin.is_finite())
                );
            }
            scored += 1;
        }
        assert!(refused > 0 && scored > 0, "{learner:?}");
    }
}

fn search(search: &GridSearch, trials: &mut Trials, mut kernels: usize) -> Result<(), FitError> {
    let runs = three_regions(60, 6);
    search.run(runs.features(), &runs.labels(), &Measure::ALL, 0, trials, |_| {
        kernels -= 1;
        if kernels == 0 { Err(FitError::Data("interrupted")) } else { Ok(()) }
    })
}

#[test]
fn a_search_interrupted_after_every_kernel_ends_like_an_unbroken_one() {
    let (mut unbroken, mut resumed, mut interruptions) = (Trials::default(), Trials::default(), 0);
    search(&small_search(4), &mut unbroken, usize::MAX).unwrap();
    while search(&small_search(4), &mut resumed, 1).is_err() {
        interruptions += 1;
    }
    assert!(interruptions > 3);
    assert_eq!(resumed, unbroken);
}

#[test]
fn stride_one_tries_every_point_and_a_linear_kernel_only_the_costs() {
    for (kernel, points) in [(Kernel::Rbf { gamma: 1.0 }, 25), (Kernel::Linear, 5)] {
        let mut trials = Trials::default();
        search(&GridSearch { kernel, ..small_search(1) }, &mut trials, usize::MAX).unwrap();
        assert_eq!(trials.0.len(), 4 * points);
    }
}

#[test]
fn a_training_row_is_in_its_own_leaves_and_neighbours_weigh_one() {
    let runs = three_regions(80, 7);
    let forest = ForestSetting { trees: 5, min_leaf: 3, feature_share: 1.0 }.fit(
        runs.features(),
        &runs.merits(),
        0,
    );
    for (index, row) in runs.features().rows().enumerate() {
        for (tree, leaf) in forest.leaves(row).enumerate() {
            assert!(leaf.rows.len() >= 3 && leaf.rows.contains(&(index as u32)));
            assert_eq!(
                forest.leaves(runs.features().row(leaf.rows[0] as usize)).nth(tree),
                Some(leaf)
            );
        }
        assert!(
            (forest.neighbours(row).iter().map(|neighbour| neighbour.weight).sum::<f64>() - 1.0)
                .abs()
                < 1e-12
        );
    }
    assert!(
        forest.validate(3, 80).is_ok()
            && forest.validate(1, 80).is_err()
            && forest.validate(3, 79).is_err()
    );
}
