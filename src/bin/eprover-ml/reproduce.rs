//! `eprover-ml reproduce`: the papers' tables from their data.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use eprover_ml::output::{FileKind, OutputFile, OutputGuard};
use eprover_ml_reproduce::heuristics::{Effort, FileWriter};
use eprover_ml_reproduce::{distill, heuristics};

/// Compute a paper's tables again from its public data
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    paper: Paper,
}

#[derive(clap::Subcommand)]
enum Paper {
    /// Bridge, Holden and Paulson on selecting a heuristic with SVMs and Gaussian processes
    Heuristics {
        /// The folder with all-data-raw.csv, train.csv, validation.csv and test.csv of UCI data set 249
        dir: PathBuf,
        /// Search for the hyperparameters instead of taking the recorded ones; repeat the command to resume
        #[arg(long, value_name = "EFFORT", num_args = 0..=1, require_equals = true, default_missing_value = "quick")]
        #[arg(value_parser = PossibleValuesParser::new(["quick", "full"]).map(effort))]
        search: Option<Effort>,
        /// The folder for the curves and the state of a search
        #[arg(long, value_name = "DIR", default_value = "reproduction")]
        out: PathBuf,
    },
    /// Sebag on DISTILL and UNDISTILL, which map molecules to vectors
    Distill {
        /// The folder with the mutagenesis files examples.pl, atom_bond.pl, lumo.pl, logp.pl, ind1.pl and inda.pl
        dir: PathBuf,
        /// Decides the splits, the patterns and the alignments
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

fn effort(name: String) -> Effort {
    if name == "full" { Effort::Full } else { Effort::Quick }
}

/// Writes through an [`OutputGuard`], to which each path is declared once.
#[derive(Default)]
struct GuardedWriter {
    guard: OutputGuard,
    files: HashMap<PathBuf, OutputFile>,
}

impl FileWriter for GuardedWriter {
    fn check_path(&mut self, path: &Path) -> Result<()> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), self.guard.add_output(path, FileKind::Other)?);
        }
        Ok(())
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        self.check_path(path)?;
        Ok(self.files[path].write(|writer| writer.write_all(text.as_bytes()))?)
    }
}

pub fn run(args: Args) -> Result<()> {
    let sections = match args.paper {
        Paper::Heuristics { dir, search, out } => {
            let mut writer = GuardedWriter::default();
            writer.guard.add_inputs(heuristics::FILE_NAMES.map(|name| dir.join(name)))?;
            heuristics::tables(&dir, &out, &mut writer, search, &|step| eprintln!("{step}"))?
        }
        Paper::Distill { dir, seed } => vec![distill::table(&dir, seed)?],
    };
    let text: Vec<_> = sections.iter().map(ToString::to_string).collect();
    Ok(std::io::stdout().write_all(text.join("\n").as_bytes())?)
}
