//! `eprover-ml inspect`: what is in a model.

use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::Result;
use eprover_ml::control::{Model, Policy};

/// Describe a model
#[derive(clap::Args)]
pub struct Args {
    /// A file, or default, higher-order or paper
    #[arg(default_value = "default")]
    model: OsString,
}

pub fn run(args: Args) -> Result<()> {
    let model = Model::open(&args.model)?;
    let policy = match model.policy {
        Policy::Pick(_) => "picks one strategy",
        Policy::Portfolio(_) => "plans slices of time for many strategies",
    };
    let mut out = io::stdout().lock();
    writeln!(out, "trained by: {}", model.provenance.escape_debug())?;
    writeln!(out, "policy: {policy}")?;
    writeln!(
        out,
        "{} features: {}",
        model.features.len(),
        model.features.join(" ").escape_debug()
    )?;
    for (name, text) in &model.scorers {
        writeln!(out, "clause scorer {name}: {} bytes", text.len())?;
    }
    writeln!(out, "{} strategies, the probe first:", model.strategies.len())?;
    for named in &model.strategies {
        writeln!(out, "{}: {}", named.name, named.strategy)?;
    }
    Ok(())
}
