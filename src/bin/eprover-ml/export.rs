//! `eprover-ml export`: a database as text.

use crate::output::declare_output;
use anyhow::Result;
use eprover_ml::batch::{Store, write_export};
use eprover_ml::output::{FileKind, OutputGuard};
use std::path::PathBuf;

/// Write a database as compact text that is fit for git
#[derive(clap::Args)]
pub struct Args {
    /// The run database
    #[arg(long, value_name = "FILE", default_value = "runs.db")]
    db: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut guard = OutputGuard::default();
    guard.add_input_database(&args.db)?;
    let output = declare_output(&mut guard, args.out.as_deref(), FileKind::Export)?;
    let store = Store::read(&args.db)?;
    let (runs, scorers) = (store.runs()?, store.scorers()?);
    Ok(output.write(|writer| write_export(&scorers, runs, writer))?)
}
