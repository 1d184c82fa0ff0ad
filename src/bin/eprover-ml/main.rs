//! The workbench: batches, reports and training.

mod batch;
mod evaluate;
mod export;
mod inspect;
mod manual;
mod merge;
mod method;
mod output;
mod programs;
mod progress;
mod report;
mod reproduce;
mod starexec;
mod train;

use clap::{CommandFactory, Parser};
use eprover_ml::output::{OutputError, Reason};
use std::io;
use std::process::ExitCode;

/// Run, compare and train theorem provers
#[derive(Parser)]
#[command(version)]
enum Command {
    Batch(batch::Args),
    Report(report::Args),
    Train(train::Args),
    Evaluate(evaluate::Args),
    Inspect(inspect::Args),
    Export(export::Args),
    #[command(visible_alias = "import")]
    Merge(merge::Args),
    Starexec(starexec::Args),
    /// Make the runs of one task of `batch --slurm`
    #[command(hide = true)]
    SlurmTask {
        file: std::path::PathBuf,
    },
    Reproduce(reproduce::Args),
    Manual(manual::Args),
    /// Make the runs of a batch, which starts this itself
    #[command(hide = true)]
    Supervise,
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Batch(args) => batch::run(args),
        Command::Report(args) => report::run(args),
        Command::Train(args) => train::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Export(args) => export::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Starexec(args) => starexec::run(args),
        Command::SlurmTask { file } => Ok(eprover_ml::batch::run_task(&file)?),
        Command::Reproduce(args) => reproduce::run(args),
        Command::Manual(args) => manual::run(args, Command::command()),
        Command::Supervise => Ok(eprover_ml::batch::supervise()?),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Command::parse()) else { return ExitCode::SUCCESS };
    // A reader such as `head` has had enough.
    let io_error = match error.downcast_ref() {
        Some(OutputError { reason: Reason::Io(cause), .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    if io_error.is_none_or(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
        eprintln!("eprover-ml: {error:#}");
    }
    ExitCode::FAILURE
}
