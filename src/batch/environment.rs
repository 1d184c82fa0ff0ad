//! The environment variables that can change the search of our prover.

use super::digest::Stamp;
use super::error::{At, Result, refuse};
use crate::control::Model;
use serde::{Deserialize, Serialize};
use std::env;
use std::ffi::OsString;
use std::path::{self, Path};
use std::process::Command;

const MODEL_VARIABLE: &str = "EPROVER_ML_MODEL";

/// The values that a prover's identity was computed under. Every run gets these, whatever the
/// environment of its supervisor or Slurm task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Environment {
    /// `PATH`, by which a wrapper such as `timeout` finds the program in its arguments.
    search_path: Option<OsString>,
    /// The name of an embedded model, or an absolute path.
    model: Option<OsString>,
}

impl Environment {
    /// Reads the variables of this process.
    pub fn capture() -> Result<Self> {
        let resolve = |name: OsString| match Model::is_embedded(&name) {
            true => Ok(name),
            false => path::absolute(&name).map(OsString::from).at(&name),
        };
        let model = env::var_os(MODEL_VARIABLE).filter(|name| !name.is_empty());
        Ok(Self { search_path: env::var_os("PATH"), model: model.map(resolve).transpose()? })
    }

    /// The text that identifies the model, with the file if it is not an embedded one.
    pub fn identify_model(&self) -> Result<Option<(String, Option<Stamp>)>> {
        let Some(name) = &self.model else { return Ok(None) };
        if Model::is_embedded(name) {
            return Ok(Some((name.to_string_lossy().into_owned(), None)));
        }
        if !Path::new(name).is_file() {
            refuse!("{MODEL_VARIABLE} is {}, which is not a file", name.display());
        }
        let stamp = Stamp::of(Path::new(name))?;
        Ok(Some((stamp.digest()?, Some(stamp))))
    }

    /// The text of the scorer `name`, from the model of this environment or an embedded one.
    pub fn find_scorer(&self, name: &str) -> Result<String> {
        for model in self.model.iter().cloned().chain(["default".into(), "higher-order".into()]) {
            match Model::open(&model).map(|mut model| model.scorers.remove(name)) {
                Ok(Some(text)) => return Ok(text),
                Ok(None) => {}
                Err(error) => refuse!("{MODEL_VARIABLE}: {error}"),
            }
        }
        refuse!("unknown scorer {name}: set {MODEL_VARIABLE} to the model that contains it")
    }

    pub fn apply(&self, command: &mut Command) {
        // It would turn `--auto` into `--auto-ml`. A command that needs it sets it with `env`.
        command.env_remove("EPROVER_AUTO_ML").env_remove(MODEL_VARIABLE);
        command.envs(self.model.iter().map(|model| (MODEL_VARIABLE, model)));
        command.envs(self.search_path.iter().map(|search_path| ("PATH", search_path)));
    }
}
