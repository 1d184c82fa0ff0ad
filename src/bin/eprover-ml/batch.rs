//! `eprover-ml batch`: run provers on problems.

use crate::programs::ProverOption;
use crate::progress::Meter;
use anyhow::{Context, Result, bail, ensure};
use eprover_ml::batch::{
    Inputs, Job, Limits, Prover, Report, Reuse, Run, Runner, Slurm, Store, load_problems,
};
use std::collections::{HashMap, HashSet};
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// Run provers on problems, skipping what the database already settles
#[derive(clap::Args)]
pub struct Args {
    /// Problems, folders of problems, or list files with one path a line
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// CPU time for each run's whole process tree; may be a fraction
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    limit: Duration,
    /// Elapsed time for each run [default: three times the limit, plus 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    wall_limit: Option<Duration>,
    /// Resident memory for each run's whole process tree [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
    /// Runs at a time [default: the number of cores, or what Slurm grants]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The run database, which is created if need be
    #[arg(long, value_name = "FILE", default_value = "runs.db")]
    db: PathBuf,
    /// A command that prints an SZS status, with {problem} and perhaps {limit} or {limit_ceil}
    /// [default: our eprover --auto-ml]
    #[arg(long, value_name = "NAME=COMMAND", value_parser = named)]
    prover: Vec<(String, String)>,
    /// Our eprover with these options, such as 'paper=--auto-ml --ml-model=paper'
    #[arg(long, value_name = "NAME=OPTIONS", value_parser = named)]
    mode: Vec<(String, String)>,
    /// Our eprover on one strategy
    #[arg(long, value_name = "NAME=TEXT", value_parser = named)]
    strategy: Vec<(String, String)>,
    #[command(flatten)]
    binary: ProverOption,
    /// Keep the output and the proof of each run that is made, in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Gather training data: reuse runs of other builds and machines, and repeat those that the
    /// wall limit ended
    #[arg(long)]
    training: bool,
    /// Repeat runs that ended in an error or a crash
    #[arg(long)]
    retry_failures: bool,
    /// Fail if answers contradict each other or a problem's Status header
    #[arg(long)]
    strict: bool,
    /// Make the runs as Slurm job arrays, and wait for them
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// The sum of CPU limits in one Slurm task [default: 600]
    #[arg(long, value_name = "SECONDS", requires = "slurm", value_parser = seconds)]
    task_time: Option<Duration>,
}

/// Parses a time limit.
pub fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse().ok().context("expected seconds, such as 5 or 0.25")?;
    ensure!((0.001..=1e7).contains(&seconds), "expected between 0.001 and 10000000 seconds");
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// What `--training` means.
pub fn reuse(training: bool) -> Reuse {
    if training { Reuse::Training } else { Reuse::Benchmark }
}

fn named(text: &str) -> Result<(String, String)> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !name.contains(" -") => {
            Ok((name.trim().to_owned(), value.to_owned()))
        }
        _ => bail!("expected a name and `=` first"),
    }
}

impl Args {
    fn provers(&self) -> Result<Vec<Prover>> {
        let (mut provers, programs) = (Vec::new(), self.binary.get_programs());
        for (name, options) in &self.mode {
            let options = shlex::split(options).context("unbalanced quotes in --mode")?;
            let options: Vec<_> = options.iter().map(String::as_str).collect();
            provers.push(Prover::eprover_in(&programs, name, &options)?);
        }
        for (name, text) in &self.strategy {
            let strategy = text.parse().with_context(|| format!("strategy {name}"))?;
            provers.push(Prover::strategy_in(&programs, name, &strategy, &Default::default())?);
        }
        if provers.is_empty() && (self.prover.is_empty() || self.binary.eprover.is_some()) {
            provers.push(Prover::eprover_in(&programs, "auto-ml", &["--auto-ml"])?);
        }
        if self.keep.is_some() {
            provers = provers.into_iter().map(|ours| ours.reporting("--proof-object")).collect();
        }
        for (name, line) in &self.prover {
            if !line.contains("{problem}") {
                eprintln!("warning: the command of {name} has no {{problem}}");
            }
            provers.push(Prover::command(name, line)?);
        }
        let (mut names, mut identities) = (HashSet::new(), HashMap::new());
        for prover in &provers {
            let name = prover.name();
            ensure!(names.insert(name), "two provers are called {name}");
            if let Some(twin) = identities.insert(prover.identity(), name) {
                eprintln!("warning: {twin} and {name} are the same prover, and share their runs");
            }
        }
        Ok(provers)
    }

    fn runner(&self) -> Runner {
        let (usual, jobs) = (Runner::default(), self.jobs.map(usize::from));
        Runner {
            cores: jobs.unwrap_or(usual.cores),
            reuse: reuse(self.training),
            retry_failures: self.retry_failures,
            keep: self.keep.clone(),
            slurm: self.slurm.then(|| Slurm {
                options: self.sbatch.clone(),
                task_time: self.task_time.unwrap_or(Slurm::default().task_time),
                max_tasks: jobs,
            }),
            ..usual
        }
    }

    fn limits(&self) -> Limits {
        let usual = Limits::new(self.limit);
        Limits {
            wall: self.wall_limit.unwrap_or(usual.wall),
            memory_kib: self.memory_limit.map_or(usual.memory_kib, |mib| u64::from(mib) << 10),
            ..usual
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let provers = args.provers()?;
    let mut problems = load_problems(&args.paths)?;
    let (files, mut digests) = (problems.len(), HashSet::new());
    problems.retain(|problem| digests.insert(problem.info.digest.clone()));
    if problems.len() < files {
        eprintln!("Files skipped as copies of others: {}", files - problems.len());
    }
    let jobs = Job::all(&problems, &provers, args.limits());
    Inputs::new(&jobs).check_database(&args.db)?;
    let mut store = Store::open(&args.db)?;
    store.set_last_limit(args.limit)?;
    if args.slurm {
        eprintln!("Slurm jobs go on if this command is interrupted, and it takes them up again.");
    }
    let mut meter = Meter::new(&jobs, &provers);
    let mut runs = Vec::new();
    let ended = args.runner().run(&mut store, &jobs, |progress| {
        meter.update(progress);
        let Job { problem, limits, .. } = jobs[progress.index];
        let (setup, outcome) = (progress.setup.clone(), progress.outcome.clone());
        runs.push(Run { problem: problem.info.clone(), setup, limits, outcome });
    });
    meter.finish();
    ended.context("the batch stopped, and the same command resumes it")?;
    let report = Report::new(runs, Some(args.limit), false, reuse(args.training));
    report.write_table(io::stdout().lock(), false)?;
    if args.strict { crate::report::check(&report) } else { Ok(()) }
}
