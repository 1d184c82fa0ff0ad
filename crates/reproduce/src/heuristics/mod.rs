//! Bridge, Holden and Paulson, "Machine learning for first-order theorem proving: learning to select a good
//! heuristic": its tables and curves, and its open questions.

mod beyond;
mod classifiers;
mod curves;
mod data;
mod paper;
mod search;
mod tables;

use std::path::Path;

use anyhow::{Context, Result};

use super::Section;
use classifiers::Results;
pub use data::FILE_NAMES;
use data::{Data, FEATURE_SETS};
pub use search::Effort;
use search::Hyperparameters;

const SEED: u64 = 0;

/// Computes the tables from the UCI files in `folder`, and draws the curves into `out`.
///
/// The hyperparameters are the recorded ones unless `search` is given. `progress` hears of each long step.
pub fn tables(
    folder: &Path,
    out: &Path,
    writer: &mut dyn FileWriter,
    search: Option<Effort>,
    progress: &dyn Fn(String),
) -> Result<Vec<Section>> {
    let data = Data::load(folder)?;
    std::fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    let (title, found) = match search {
        Some(effort) => (
            "Hyperparameters: from this search",
            search::search(&data, effort, out, writer, progress)?,
        ),
        None => ("Hyperparameters: recorded from an earlier search", Hyperparameters::recorded()?),
    };

    let (mut origin, mut results) = (Section::new(title, &["Classifiers", "Search"]), Vec::new());
    for ((name, features), found) in FEATURE_SETS.into_iter().zip(&found) {
        progress(format!("{name} features: training and testing"));
        origin.row(format!("SVM, {name}"), [found.describe_svm_search()]);
        origin.row(format!("GP, {name}"), [found.describe_gp_search()]);
        let measured = Results::measure(&data.with_features(features), found)?;
        let figure = |kind| out.join(format!("{kind}-{}.svg", name.to_lowercase()));
        writer.write_file(&figure("thresholds"), &curves::thresholds(name, &measured.curves))?;
        writer.write_file(&figure("roc"), &curves::roc(name, &measured.curves))?;
        results.push(measured);
    }
    origin.note(format!("The threshold and ROC curves are in {}.", out.display()));

    progress("Trees, plans and the elimination of features".to_owned());
    let mut table_7 = tables::table_7(&results);
    beyond::add_selectors(&mut table_7, &data)?;
    let mut sections = vec![tables::table_4(&data), tables::table_5(&data)];
    sections.extend(tables::table_6(&results));
    sections.extend([table_7, tables::table_11(&results), tables::table_12(&results)]);
    sections.extend(found.first().map(beyond::relevance));
    sections.extend([beyond::elimination(&data)?, beyond::sharing_factor(&data), origin]);
    Ok(sections)
}

/// Writes the curves and the state of a search. The caller decides which files may be replaced.
pub trait FileWriter {
    /// Fails if `path` must not be written.
    fn check_path(&mut self, path: &Path) -> Result<()>;

    /// Replaces the file in one step, so that an interruption leaves its last content whole.
    fn write_file(&mut self, path: &Path, text: &str) -> Result<()>;
}
