//! UCI data set 249, "First-order theorem proving", by Bridge, Holden and Paulson.
//!
//! Only the raw file has times, and only the three split files say which problems the paper tested on. Their rows
//! are standardised, rounded and partly shuffled, so each is matched to its raw row by its features and label.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eprover_ml_learn::fit::Runs;
use eprover_ml_learn::{Standardiser, Table};
use sha2::{Digest, Sha256};

use crate::read_text;

pub(super) const HEURISTICS: usize = 5;
const LIMIT: f64 = 100.0;
const RAW_STATIC: usize = 14;
const RAW_FEATURES: usize = 53;
/// The raw columns that are always 0 (static 5, dynamic 21), which the split files lack.
const DROPPED: [usize; 2] = [4, 34];
const FEATURES: usize = RAW_FEATURES - DROPPED.len();
/// The paper's three sets of features.
pub(super) const FEATURE_SETS: [(&str, Range<usize>); 3] =
    [("All", 0..FEATURES), ("Static", 0..RAW_STATIC - 1), ("Dynamic", RAW_STATIC - 1..FEATURES)];
/// Rounding to five digits moves a standardised row by far less than this.
const MAX_MISMATCH: f32 = 0.05;

fn kept_columns() -> Vec<usize> {
    (0..RAW_FEATURES).filter(|column| !DROPPED.contains(column)).collect()
}

/// A feature's number in the paper's Table 2 (`s1`, static) or Table 3 (`d1`, dynamic).
pub(super) fn feature_name(feature: usize) -> String {
    let raw = kept_columns()[feature];
    if raw < RAW_STATIC { format!("s{}", raw + 1) } else { format!("d{}", raw + 1 - RAW_STATIC) }
}

/// The problems, and the rows of the paper's three parts.
pub(super) struct Data {
    pub all: Runs,
    train: Vec<usize>,
    validation: Vec<usize>,
    test: Vec<usize>,
}

/// The data set's files: all rows, and then the paper's three parts.
pub const FILE_NAMES: [&str; 4] = ["all-data-raw.csv", "train.csv", "validation.csv", "test.csv"];

impl Data {
    pub fn load(folder: &Path) -> Result<Self> {
        let [raw_path, paths @ ..] = FILE_NAMES.map(|name| folder.join(name));
        let raw = read_numbers(&raw_path, RAW_FEATURES + HEURISTICS)?;
        let times = raw.select_columns(&Vec::from_iter(RAW_FEATURES..raw.columns()));
        let all = Runs::new(
            raw.select_columns(&kept_columns()),
            times.map(|t| (t >= 0.0).then_some(t)),
            LIMIT,
        )
        .with_context(|| raw_path.display().to_string())?;

        let parts = paths
            .iter()
            .map(|path| read_numbers(path, FEATURES + HEURISTICS + 1))
            .collect::<Result<Vec<_>>>()?;
        let count: usize = parts.iter().map(Table::len).sum();
        ensure!(
            count == raw.len(),
            "{} has {} rows, but the split files have {count}",
            raw_path.display(),
            raw.len()
        );

        let (first, rest) =
            (Vec::from_iter(0..parts[0].len()), Vec::from_iter(parts[0].len()..count));
        let rows = Standardiser::fit(&all.features().select_rows(&first)).apply_all(all.features());
        let (classes, mut pools) = (all.classes(), [first, rest]);
        let mut claim = |part: usize| {
            let pool = &mut pools[part.min(1)];
            let find = |(index, row): (usize, &[f64])| {
                take_match(row, &rows, &classes, pool).with_context(|| {
                    format!(
                        "{}: row {} matches no row of {}",
                        paths[part].display(),
                        index + 1,
                        raw_path.display()
                    )
                })
            };
            parts[part].rows().enumerate().map(find).collect::<Result<Vec<_>>>()
        };
        Ok(Self { train: claim(0)?, validation: claim(1)?, test: claim(2)?, all })
    }

    /// The same split with some of the features.
    pub fn with_features(&self, features: impl IntoIterator<Item = usize>) -> Self {
        let all = self.all.select_features(&Vec::from_iter(features));
        Self {
            all,
            train: self.train.clone(),
            validation: self.validation.clone(),
            test: self.test.clone(),
        }
    }

    pub fn train(&self) -> Runs {
        self.all.select_rows(&self.train)
    }

    pub fn validation(&self) -> Runs {
        self.all.select_rows(&self.validation)
    }

    pub fn test(&self) -> Runs {
        self.all.select_rows(&self.test)
    }

    /// Everything that learning may see: the training and validation sets.
    pub fn known(&self) -> Runs {
        self.all.select_rows(&[&self.train[..], &self.validation].concat())
    }

    /// The paper's "combined set": the validation and test sets.
    pub fn combined(&self) -> Runs {
        self.all.select_rows(&[&self.validation[..], &self.test].concat())
    }

    /// Identifies all that a search depends on.
    pub fn digest(&self) -> String {
        let (known, mut hasher) = (self.known(), Sha256::new());
        known.features().cells().iter().for_each(|x| hasher.update(x.to_le_bytes()));
        known
            .classes()
            .into_iter()
            .chain([self.train.len()])
            .for_each(|n| hasher.update((n as u64).to_le_bytes()));
        base16ct::lower::encode_string(&hasher.finalize())
    }
}

/// Removes from `pool` the nearest raw row of the split row's class; of equal rows, the first.
fn take_match(
    split_row: &[f64],
    rows: &Table<f32>,
    classes: &[usize],
    pool: &mut Vec<usize>,
) -> Option<usize> {
    let (features, labels) = split_row.split_at(FEATURES);
    // The label columns are H1 to H5, then H0.
    let class = (labels.iter().position(|&label| label > 0.0)? + 1) % labels.len();
    let distance = |row: usize| {
        rows.row(row).iter().zip(features).map(|(a, &b)| (a - b as f32).powi(2)).sum::<f32>()
    };
    let candidates = pool.iter().enumerate().filter(|&(_, &row)| classes[row] == class);
    let (position, squared) =
        candidates.map(|(k, &row)| (k, distance(row))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    (squared.sqrt() <= MAX_MISMATCH).then(|| pool.remove(position))
}

fn read_numbers(path: &Path, columns: usize) -> Result<Table> {
    let parse = |(index, line): (usize, &str)| {
        let row =
            line.split(',').map(|cell| cell.trim().parse().ok().filter(|x: &f64| x.is_finite()));
        row.collect::<Option<Vec<_>>>().filter(|row| row.len() == columns).with_context(|| {
            format!(
                "{}, line {}: expected {columns} numbers with commas between them",
                path.display(),
                index + 1
            )
        })
    };
    let text = read_text(path)?;
    let rows = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(parse);
    let table = Table::from_rows(columns, rows.collect::<Result<Vec<_>>>()?);
    ensure!(!table.is_empty(), "{} is empty", path.display());
    Ok(table)
}
