//! `eprover-ml starexec`: a solver package.

use crate::output::declare_output;
use anyhow::Result;
use eprover_ml::batch::{Programs, write_starexec_package};
use eprover_ml::output::{FileKind, OutputGuard};
use std::io;
use std::path::PathBuf;

/// Package the prover for StarExec, with its run scripts
#[derive(clap::Args)]
pub struct Args {
    /// The archive to write
    #[arg(long, short, value_name = "FILE", default_value = "eprover-ml.tgz")]
    out: PathBuf,
    /// Another build, such as your own [default: the eprover beside this program]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let prover = args.binary.unwrap_or_else(|| Programs::default().eprover);
    let mut guard = OutputGuard::default();
    guard.add_inputs([&prover])?;
    let output = declare_output(&mut guard, Some(&args.out), FileKind::Other)?;
    Ok(output.write(|writer| write_starexec_package(&prover, writer).map_err(io::Error::other))?)
}
