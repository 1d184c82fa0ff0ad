//! The files of one training, checked before any of its budget is spent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use eprover_ml::batch::Problem;
use eprover_ml::control::{Model, ModelError};
use eprover_ml::output::{FileKind, OutputFile, OutputGuard, is_same_file};
use eprover_ml::training::list_databases;

use super::Args;
use crate::output::{declare_output, load_input_problems};

pub struct Files {
    pub database: PathBuf,
    pub problems: Vec<Problem>,
    pub model: OutputFile,
    /// None unless the training ends in a race.
    pub report: Option<OutputFile>,
}

impl Files {
    pub fn check(args: &Args) -> Result<Self> {
        let database = args.db.clone().unwrap_or_else(|| args.out.with_added_extension("db"));
        let has_race = !args.paths.is_empty() && !args.no_validation;
        let mut guard = OutputGuard::default();

        // A race replaces the starting model only by a better one, so it may be updated in place.
        let start = (!Model::is_embedded(&args.from)).then(|| Path::new(&args.from));
        let start = start.filter(|start| !(has_race && is_same_file(start, &args.out)));
        let others = [&args.csv, &args.strategies, &args.binary.eprover].map(Option::as_deref);
        guard.add_inputs(others.into_iter().chain([start]).flatten())?;

        for path in list_databases(&database).iter().filter(|_| args.csv.is_none()) {
            match args.paths.is_empty() {
                true => guard.add_input_database(path)?,
                false => guard.add_output_database(path)?,
            }
        }
        guard.add_standard_output(FileKind::Other)?;
        let model = declare_output(&mut guard, Some(&args.out), FileKind::Model)?;
        let report = args.report.clone().unwrap_or_else(|| args.out.with_added_extension("html"));
        let report = has_race.then(|| declare_output(&mut guard, Some(&report), FileKind::Other));
        let report = report.transpose()?;
        let problems = load_input_problems(&mut guard, &args.paths)?;
        Ok(Self { database, problems, model, report })
    }

    /// The model that the output file holds, if any. Fails for one that cannot race against `start`.
    pub fn read_existing_model(&self, start: &Model) -> Result<Option<Model>> {
        let path = self.model.path();
        if self.model.is_stream() || FileKind::detect(path)? != FileKind::Model {
            return Ok(None);
        }
        let advice =
            || format!("cannot compare with {}; remove it, or change --out", path.display());
        let existing = match Model::read(path) {
            Err(ModelError::In { source, .. }) if matches!(*source, ModelError::Damaged) => {
                return Ok(None);
            }
            other => other.with_context(advice)?,
        };
        ensure!(
            existing.is_higher_order() == start.is_higher_order(),
            "{}: one of it and the model of --from is higher-order, and the other first-order",
            advice()
        );
        Ok(Some(existing))
    }
}
