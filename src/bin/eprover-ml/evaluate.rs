//! `eprover-ml evaluate`: what each part of the plan adds.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use eprover_ml::batch::Store;
use eprover_ml::control::Model;
use eprover_ml::learn::Decline;
use eprover_ml::learn::fit::{Sheet, Tally};
use eprover_ml::training::evaluate::{Row, evaluate};
use eprover_ml::training::portfolio::Planning;
use eprover_ml::training::{self, Evidence};

use crate::method::Method;
use crate::programs::ProverOption;

/// Replay the runs of a training under cross-validation, to show what each part of the plan adds
#[derive(clap::Args)]
pub struct Args {
    /// The run database of `train`, or an export of it
    #[arg(long, value_name = "FILE", required_unless_present = "csv")]
    db: Option<PathBuf>,
    #[command(flatten)]
    binary: ProverOption,
    /// Instead, cross-validate a single pick on a table: a column time:NAME has a solver's seconds
    #[arg(long, value_name = "FILE", conflicts_with_all = ["db", "eprover"], requires = "limit")]
    csv: Option<PathBuf>,
    /// What makes the pick for --csv
    #[arg(long, value_enum, default_value = "trees", requires = "csv")]
    learner: Method,
    /// For --csv, take the picks of this model instead of cross-validating
    #[arg(long, value_name = "FILE", requires = "csv", conflicts_with = "learner")]
    model: Option<PathBuf>,
    /// CPU time for each problem [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = crate::batch::seconds)]
    limit: Option<Duration>,
    /// Show what this many of DISTILL's patterns add; `train --distill` must have used the database
    #[arg(long, value_name = "D", conflicts_with = "csv", value_parser = clap::value_parser!(u16).range(1..=500))]
    distill: Option<u16>,
    /// How far each plan is pulled towards the one that is good everywhere, from 0 to 1
    #[arg(long, default_value_t = Planning::default().prior)]
    prior: f64,
    /// What a second way to solve a training problem is worth, from 0 to 1
    #[arg(long, default_value_t = Planning::default().repeat_worth)]
    repeat_worth: f64,
    /// The fewest training problems in a leaf of the forest
    #[arg(long, default_value_t = Planning::default().forest.min_leaf)]
    min_leaf: usize,
}

pub fn run(args: Args) -> Result<()> {
    let limit = args.limit.map_or(1.0, |limit| limit.as_secs_f64());
    match (&args.csv, &args.db) {
        (Some(table), _) => of_table(table, &args, limit),
        (None, db) => of_plan(db.as_ref().context("give --db or --csv")?, &args, limit),
    }
}

pub fn read_sheet(path: &Path, limit: f64) -> Result<Sheet> {
    let read = || anyhow::Ok(Sheet::read(File::open(path)?, limit)?);
    read().with_context(|| path.display().to_string())
}

fn of_table(path: &Path, args: &Args, limit: f64) -> Result<()> {
    let learner = args.learner.picker().ok_or(training::Error::NoPick)?;
    let sheet = read_sheet(path, limit)?;
    let margins = match &args.model {
        Some(model) => training::sheet::margins(&Model::open(model)?, &sheet)?,
        None => learner.cross_validate(&sheet.runs, 10, 0)?,
    };
    let Sheet { solvers, runs, .. } = sheet;

    let fixed = solvers.iter().enumerate().map(|(k, name)| (&**name, runs.tally(|_| Some(k))));
    let picks = [
        ("learned pick", runs.tally_margins(&margins, Decline::Never)),
        ("learned pick, may decline", runs.tally_margins(&margins, Decline::IfPositive)),
        ("oracle", runs.tally(|row| runs.fastest(row).or(Some(0)))),
    ];
    let mut out = io::stdout().lock();
    writeln!(out, "{:<32} {:>6} {:>12}", "method", "solved", "seconds")?;
    for (name, Tally { solved, seconds }) in fixed.chain(picks) {
        writeln!(out, "{:<32} {solved:>6} {seconds:>12.1}", name.escape_debug().to_string())?;
    }
    Ok(())
}

fn of_plan(db: &Path, args: &Args, limit: f64) -> Result<()> {
    let programs = args.binary.get_programs();
    let mut evidence = Evidence::of_portfolio(&Store::read(db)?, &programs)?;
    if let Some(count) = args.distill {
        training::distill::add_counts(&mut evidence, db, &programs, count.into(), 0)?;
    }
    let mut planning =
        Planning { prior: args.prior, repeat_worth: args.repeat_worth, ..Planning::default() };
    planning.forest.min_leaf = args.min_leaf;
    let rows = evaluate(&evidence, planning, limit)?;

    let mut out = io::stdout().lock();
    writeln!(out, "{:<32} {:>6} {:>8}  gain, with 95% interval", "method", "solved", "of")?;
    for Row { method, solved, problems, gain } in rows {
        let gain =
            gain.map(|(gain, margin)| format!("  {gain:+} ± {margin:.0}")).unwrap_or_default();
        writeln!(out, "{method:<32} {solved:>6} {problems:>8}{gain}")?;
    }
    Ok(())
}
