//! `eprover-ml report`: compare the provers in a database.

use crate::batch::{reuse, seconds};
use crate::output::{declare_output, load_input_problems};
use anyhow::{Result, bail};
use eprover_ml::batch::{Report, Selection, Store};
use eprover_ml::output::{FileKind, OutputGuard};
use std::path::PathBuf;
use std::time::Duration;

/// Compare the provers in a database; fails if any answers contradict each other or a header
#[derive(clap::Args)]
pub struct Args {
    /// Only these problems, folders or lists
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The run database, or an export
    #[arg(long, value_name = "FILE", default_value = "runs.db")]
    db: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only this prover; may be repeated
    #[arg(long, value_name = "NAME")]
    prover: Vec<String>,
    /// The CPU limit to compare under [default: the last batch's]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    limit: Option<Duration>,
    /// A part of the description of the machine to compare on [default: the one with most runs]
    #[arg(long, value_name = "TEXT")]
    machine: Option<String>,
    /// Only problems for which every prover has a result
    #[arg(long)]
    common: bool,
    /// Look at training data: pool each strategy's builds, and all machines
    #[arg(long)]
    training: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Solved counts by prover and by folder
    Table,
    /// One row for each run, of every limit and machine
    Csv,
    /// The counts, and each problem's results
    Json,
    /// One page with tables, plots and a sortable list of problems
    Html,
}

pub fn run(args: Args) -> Result<()> {
    let mut guard = OutputGuard::default();
    guard.add_input_database(&args.db)?;
    let output = declare_output(&mut guard, args.out.as_deref(), FileKind::Other)?;
    let problems = (!args.paths.is_empty()).then(|| load_input_problems(&mut guard, &args.paths));
    let problems = problems.transpose()?;
    let selection = Selection {
        problems: problems.map(|all| all.iter().map(|one| one.info.digest.clone()).collect()),
        provers: args.prover,
        machine: args.machine,
        limit: args.limit,
        common: args.common,
        reuse: reuse(args.training),
    };
    let report = Report::of_store(&Store::read(&args.db)?, &selection)?;
    output.write(|writer| match args.format {
        Format::Table => report.write_table(writer, true),
        Format::Csv => report.write_csv(writer),
        Format::Json => report.write_json(writer),
        Format::Html => report.write_html(writer),
    })?;
    check(&report)
}

/// Fails if the report has a contradiction.
pub fn check(report: &Report) -> Result<()> {
    match &report.contradictions[..] {
        [] => Ok(()),
        [only] => bail!("a contradiction: {only}"),
        all => bail!("{} contradictions, the first being {}", all.len(), all[0]),
    }
}
