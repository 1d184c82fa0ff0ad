//! The hyperparameters of the paper's classifiers: recorded, or searched for again.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use eprover_ml_learn::Kernel;
use eprover_ml_learn::fit::{ArdSearch, Grid, GridPoint, GridSearch, Measure, Trials};
use serde::{Deserialize, Serialize};

use super::data::{Data, FEATURE_SETS, HEURISTICS};
use super::{FileWriter, SEED};

const FORMAT: u32 = 1;
/// Around the peaks of F1 and Matthews that every fifth point of the whole grid shows in cross-validation.
const NARROW: Grid = Grid { scales: -6..=2, costs: 1..=9, stride: 4 };

/// How much to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Coarse to fine over part of the SVMs' grid, with five folds.
    Quick,
    /// Ten folds, and the whole grid for the set of all features.
    Full,
}

/// What was found for one set of features, and how.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hyperparameters {
    pub svm_search: GridSearch,
    /// For each class, the best point by each of [`Measure::ALL`].
    pub svm: Vec<[GridPoint; 3]>,
    /// The cross-validated points of all classes, and those of them at which a fold ran out of steps.
    points: usize,
    capped: usize,
    gp_search: ArdSearch,
    /// For each class.
    pub gp: Vec<Kernel>,
}

impl Hyperparameters {
    /// For each set of features: a copy of the `hyperparameters.json` that a search wrote.
    pub fn recorded() -> Result<Vec<Self>> {
        Ok(serde_json::from_str(include_str!("recorded.json"))?)
    }

    pub fn describe_svm_search(&self) -> String {
        let GridSearch { grid, folds, steps_per_row, .. } = &self.svm_search;
        let kind = match grid.stride {
            1 => "every point".to_owned(),
            stride => format!("coarse to fine from stride {stride}"),
        };
        let (Self { points, capped, .. }, Grid { scales, costs, .. }) = (self, grid);
        let effort = format!("{points} points, {capped} cut off at {steps_per_row} steps a row");
        format!("log2 gamma {scales:?}, log2 C {costs:?}, {kind}, {folds} folds; {effort}")
    }

    pub fn describe_gp_search(&self) -> String {
        let ArdSearch { rows, evaluations } = self.gp_search;
        format!("at most {evaluations} evaluations on at most {rows} training rows")
    }
}

/// A search under way.
#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    /// The data and the settings.
    task: String,
    trials: [Trials; 3],
    kernels: [Vec<Kernel>; 3],
}

impl State {
    fn open(path: &Path, task: String) -> Result<Self> {
        if !path.try_exists()? {
            return Ok(Self {
                format: FORMAT,
                task,
                trials: Default::default(),
                kernels: Default::default(),
            });
        }
        let advice = || {
            format!("cannot resume from {}; remove it, or choose another folder", path.display())
        };
        let state: Self = serde_json::from_slice(&std::fs::read(path).with_context(advice)?)
            .with_context(advice)?;
        ensure!(
            state.format == FORMAT && state.task == task,
            "{}: it is for other data or settings",
            advice()
        );
        Ok(state)
    }

    fn save(&self, writer: &mut dyn FileWriter, path: &Path) -> Result<()> {
        writer.write_file(path, &serde_json::to_string(self)?)
    }
}

/// Searches without a look at the test set. Keeps its state in `out`, resumes from it, and writes the result there.
pub(super) fn search(
    data: &Data,
    effort: Effort,
    out: &Path,
    writer: &mut dyn FileWriter,
    progress: &dyn Fn(String),
) -> Result<Vec<Hyperparameters>> {
    let svm = |grid, folds| GridSearch { grid, folds, ..GridSearch::default() };
    let (name, svm_searches) = match effort {
        Effort::Quick => ("quick", [NARROW; 3].map(|grid| svm(grid, 5))),
        Effort::Full => {
            ("full", [Grid::FULL, Grid::COARSE_TO_FINE, Grid::COARSE_TO_FINE].map(|it| svm(it, 10)))
        }
    };
    let gp_search = ArdSearch::default();
    let state_file = out.join(format!("search-{name}.json"));
    writer.check_path(&state_file)?;
    let mut state = State::open(
        &state_file,
        serde_json::to_string(&(data.digest(), &svm_searches, gp_search))?,
    )?;

    let mut found = Vec::new();
    for (set, ((name, features), svm_search)) in
        FEATURE_SETS.into_iter().zip(svm_searches).enumerate()
    {
        let data = data.with_features(features);
        let (train, known) = (data.train(), data.known());
        for (class, labels) in train.labels().iter().enumerate().skip(state.kernels[set].len()) {
            progress(format!("{name} features: Gaussian process for H{class}"));
            state.kernels[set].push(gp_search.run(train.features(), labels, SEED)?);
            state.save(writer, &state_file)?;
        }
        let mut trials = state.trials[set].clone();
        svm_search.run(
            known.features(),
            &known.labels(),
            &Measure::ALL,
            SEED,
            &mut trials,
            |trials| {
                progress(format!(
                    "{name} features: {} points of the SVM grids tried",
                    trials.0.len()
                ));
                state.trials[set].clone_from(trials);
                state.save(writer, &state_file)
            },
        )?;
        let best = |class| {
            let [accuracy, f1, matthews] = Measure::ALL.map(|measure| trials.best(class, measure));
            Some([accuracy?, f1?, matthews?])
        };
        found.push(Hyperparameters {
            svm: (0..=HEURISTICS).map(best).collect::<Option<_>>().context("the grid is empty")?,
            points: trials.0.len(),
            capped: trials.0.iter().filter(|trial| trial.capped > 0).count(),
            gp: state.kernels[set].clone(),
            svm_search,
            gp_search,
        });
    }
    let lines = found.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    writer
        .write_file(&out.join("hyperparameters.json"), &format!("[\n{}\n]\n", lines.join(",\n")))?;
    Ok(found)
}
