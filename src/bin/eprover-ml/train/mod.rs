//! `eprover-ml train`: problems in, model out.

mod files;

use std::collections::HashSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::ArgPredicate;
use eprover_ml::batch::{Problem, Reuse, Runner, Slurm, Store};
use eprover_ml::control::{Model, NamedStrategy, Policy, Strategy, paper_heuristics};
use eprover_ml::output::OutputFile;
use eprover_ml::training::portfolio::Planning;
use eprover_ml::training::validate::Comparison;
use eprover_ml::training::{self, Evidence, Lab, Scorers, distill, invent, pick, sheet, validate};

use crate::evaluate::read_sheet;
use crate::method::Method;
use crate::programs::ProverOption;
use files::Files;

/// The share of the budget that is kept for fitting and for the held-out problems.
const VALIDATION_SHARE: f64 = 0.15;
/// Each step of a training waits for the one before, so its Slurm tasks are short.
const TASK_TIME: Duration = Duration::from_secs(30);

/// Run strategies on problems, and learn from the runs how to choose among them
#[derive(clap::Args)]
pub struct Args {
    /// Problems, folders or list files; with none, the model is made from --db alone
    #[arg(value_name = "PATH", required_unless_present_any = ["db", "csv"])]
    paths: Vec<PathBuf>,
    /// Instead, learn a single pick from a table: a column time:NAME has a solver's seconds
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "db", "eprover"], requires = "limit")]
    csv: Option<PathBuf>,
    /// The model file to write; a model that it already holds stays unless another beats it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Elapsed time to spend, such as 90s, 30m or 2h
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = duration)]
    budget: Duration,
    /// The run database, which a later training carries on from [default: FILE of --out, plus .db]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// The page that compares the models [default: FILE of --out, plus .html]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["no_validation", "csv"])]
    report: Option<PathBuf>,
    /// What to learn; from a table, trees by default
    #[arg(long, value_enum, default_value = "portfolio")]
    #[arg(default_value_if("csv", ArgPredicate::IsPresent, "trees"))]
    learner: Method,
    /// Add the counts of this many of DISTILL's patterns to the features
    #[arg(long, value_name = "D", conflicts_with = "csv", value_parser = clap::value_parser!(u16).range(1..=500))]
    distill: Option<u16>,
    /// The model to start from and to beat: default, paper, a file, or higher-order for THF problems
    #[arg(long, value_name = "MODEL", default_value = "default")]
    from: OsString,
    /// More strategies for the portfolio to start from, one a line
    #[arg(long, value_name = "FILE")]
    strategies: Option<PathBuf>,
    #[command(flatten)]
    binary: ProverOption,
    /// CPU time for one run of one strategy [default: 0.12 for a portfolio, otherwise 1]
    #[arg(long, value_name = "SECONDS", value_parser = crate::batch::seconds)]
    limit: Option<Duration>,
    /// CPU time for each held-out problem [default: 2, or less if the budget is short]
    #[arg(long, value_name = "SECONDS", value_parser = crate::batch::seconds)]
    validation_limit: Option<Duration>,
    /// Train on every problem, and write the model without comparing it to anything
    #[arg(long)]
    no_validation: bool,
    /// Runs at a time [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Make the runs as Slurm job arrays
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Decides every random choice
    #[arg(long, default_value = "0")]
    seed: u64,
}

fn duration(text: &str) -> Result<Duration> {
    let units = [("s", 1), ("m", 60), ("h", 3600), ("d", 86400), ("", 1)];
    let parse = |(unit, seconds): (&str, u32)| {
        let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number * f64::from(seconds)).ok()
    };
    let time =
        units.into_iter().find_map(parse).context("expected a time such as 90s, 30m or 2h")?;
    ensure!(time.as_secs() < 365 * 86400, "expected less than a year");
    Ok(time)
}

/// The problems, each content once, in an order in which any prefix is a fair sample.
fn deduplicate_problems(mut problems: Vec<Problem>) -> Vec<Problem> {
    let (files, mut digests) = (problems.len(), HashSet::new());
    problems.retain(|problem| digests.insert(problem.info.digest.clone()));
    if problems.len() < files {
        eprintln!("{} of {files} files repeat another's content", files - problems.len());
    }
    problems.sort_by(|a, b| a.info.digest.cmp(&b.info.digest));
    problems
}

impl Args {
    fn seeds(&self, start: &Model) -> Result<Vec<Strategy>> {
        let mut seeds = Vec::new();
        if let Policy::Portfolio(_) = start.policy {
            seeds.extend(start.strategies.iter().map(|named| named.strategy.clone()));
        }
        if let Some(file) = &self.strategies {
            let text = std::fs::read_to_string(file).with_context(|| file.display().to_string())?;
            for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
            {
                seeds.push(
                    line.parse().with_context(|| format!("{}, line {number}", file.display()))?,
                );
            }
        }
        Ok(seeds)
    }

    fn runner(&self, deadline: Instant) -> Runner {
        let (usual, jobs) = (Runner::default(), self.jobs.map(usize::from));
        Runner {
            cores: jobs.unwrap_or(usual.cores),
            reuse: Reuse::Training,
            deadline: Some(deadline),
            programs: self.binary.get_programs(),
            slurm: self.slurm.then(|| Slurm {
                max_tasks: jobs,
                task_time: TASK_TIME,
                options: self.sbatch.clone(),
            }),
            ..usual
        }
    }

    fn limit(&self) -> f64 {
        let usual = if self.learner.picker().is_some() { 1.0 } else { 0.12 };
        self.limit.map_or(usual, |limit| limit.as_secs_f64())
    }

    fn probe(&self, start: &Model) -> Result<Strategy> {
        Ok(match (self.learner.picker(), start.is_higher_order()) {
            (None, false) => training::probe(),
            (None, true) => training::higher_order_probe(),
            (Some(_), false) => paper_heuristics().remove(0).strategy,
            (Some(_), true) => bail!("only a portfolio can be learned for higher-order problems"),
        })
    }

    fn fit_stored(&self, db: &Path) -> Result<Model> {
        let (store, programs) = (Store::read(db)?, self.binary.get_programs());
        let evidence = match self.learner.picker() {
            Some(_) => Evidence::new(&store, &programs, &self.probe(&Model::open(&self.from)?)?)?,
            None => Evidence::of_portfolio(&store, &programs)?,
        };
        self.fit(evidence, db)
    }

    fn fit(&self, mut evidence: Evidence, db: &Path) -> Result<Model> {
        let programs = self.binary.get_programs();
        let counting =
            |d: u16| distill::add_counts(&mut evidence, db, &programs, d.into(), self.seed);
        let patterns = self.distill.map(counting).transpose()?.unwrap_or_default();
        let model = match self.learner.picker() {
            Some(learner) => pick::fit(&evidence, &learner, self.limit(), self.seed)?,
            None => Planning::default().fit(&evidence, self.seed)?,
        };
        Ok(Model { patterns, ..model })
    }

    fn fit_table(&self, path: &Path) -> Result<Model> {
        let learner = self.learner.picker().ok_or(training::Error::NoPick)?;
        let known = [Model::open(&self.from)?.strategies, paper_heuristics()].concat();
        let model = sheet::fit(&read_sheet(path, self.limit())?, &learner, &known, self.seed)?;
        let strangers = model.strategies.iter().filter(|named| !known.contains(named));
        for NamedStrategy { name, .. } in strangers {
            eprintln!("no strategy is called {name}, so eprover would run E's defaults for it");
        }
        Ok(model)
    }

    /// Makes runs on `problems` for a `share` of the budget, and fits a model to them.
    fn gather_and_fit(
        &self,
        store: &mut Store,
        start: &Model,
        problems: Vec<Problem>,
        began: Instant,
        share: f64,
    ) -> Result<Model> {
        let runner = self.runner(began + self.budget.mul_f64(share));
        let mut last = String::new();
        let mut report = |line: &str| {
            if std::mem::replace(&mut last, line.to_owned()) != line {
                eprintln!("[{} of {} s] {line}", began.elapsed().as_secs(), self.budget.as_secs());
            }
        };
        let mut lab = Lab::new(store, runner, problems, &self.probe(start)?, &mut report)?;
        match self.learner.picker() {
            Some(_) => pick::gather(&mut lab, self.limit())?,
            None => {
                let (seeds, elders) = (self.seeds(start)?, Scorers::of(start));
                invent::gather(&mut lab, &seeds, &elders, self.limit(), self.seed)?
            }
        }
        for (problem, reason) in &lab.unreadable {
            eprintln!("left out {}: {reason}", problem.path.display());
        }
        if self.distill.is_some() {
            distill::gather(&mut lab)?;
        }
        self.fit(lab.evidence, store.path())
    }

    /// Trains on the problems, and writes the result or, after a race, the best model.
    fn train(&self, files: &Files, began: Instant) -> Result<()> {
        let start = Model::open(&self.from)?;
        let problems = deduplicate_problems(files.problems.clone());
        let Some(report_file) = &files.report else {
            let mut store = Store::open(&files.database)?;
            let trained = self.gather_and_fit(&mut store, &start, problems, began, 1.0)?;
            return self.write_model(&files.model, &trained);
        };
        let existing = files.read_existing_model(&start)?;
        let (problems, held_out) = validate::hold_out(problems);
        let (mut store, share) = (Store::open(&files.database)?, 1.0 - VALIDATION_SHARE);
        let trained = self.gather_and_fit(&mut store, &start, problems, began, share)?;

        let entrants = self.list_entrants(existing.as_ref(), &start, &trained);
        let runner = self.runner(began + self.budget);
        let core_time = self.budget.mul_f64(VALIDATION_SHARE * runner.width() as f64);
        let limit = validate::limit_within(core_time, held_out.len(), entrants.len());
        let limit = self.validation_limit.unwrap_or(limit);
        let models = Vec::from_iter(entrants.iter().map(|entrant| (entrant.name, entrant.model)));
        let (race, mut page) = validate::compare(&mut store, &runner, &held_out, &models, limit)?;

        let verdict = describe_race(&race, &entrants, limit);
        println!("{}", verdict.join("\n"));
        match entrants[race.select_best()].model {
            best if Some(best) == existing.as_ref() => println!("Kept {}.", self.out.display()),
            best => self.write_model(&files.model, best)?,
        }
        page.notes.splice(..0, verdict);
        report_file.write(|writer| page.write_html(writer))?;
        println!("Wrote the comparison to {}.", report_file.path().display());
        Ok(())
    }

    /// The models of the race, in the order in which they win a tie.
    fn list_entrants<'a>(
        &self,
        existing: Option<&'a Model>,
        start: &'a Model,
        trained: &'a Model,
    ) -> Vec<Entrant<'a>> {
        let entrant = |name, description, model| Entrant { name, description, model };
        let existing = existing.filter(|&existing| existing != start).map(|existing| {
            entrant("existing", format!("the existing model {}", self.out.display()), existing)
        });
        let start = entrant("start", format!("the model {}", self.from.display()), start);
        let trained = entrant("trained", "the trained model".into(), trained);
        existing.into_iter().chain([start, trained]).collect()
    }

    fn write_model(&self, file: &OutputFile, model: &Model) -> Result<()> {
        file.write(|writer| writer.write_all(&model.to_bytes()))?;
        let prover = self.binary.eprover.as_deref().unwrap_or(Path::new("eprover"));
        let usage = match self.csv {
            Some(_) => "eprover-ml evaluate --csv TABLE --model FILE".to_owned(),
            None => format!("{} --auto-ml --ml-model=FILE", prover.display()),
        };
        println!("Wrote {}; use it with {usage}.", self.out.display());
        Ok(())
    }
}

/// A model in the race.
struct Entrant<'a> {
    /// Its name in the database and the report.
    name: &'static str,
    /// Its name in the verdict.
    description: String,
    model: &'a Model,
}

/// The lines of the verdict. The last of the `entrants` is the trained model.
fn describe_race(race: &Comparison, entrants: &[Entrant<'_>], limit: Duration) -> Vec<String> {
    let mut lines =
        vec![format!("On {} held-out problems, with {limit:?} for each:", race.problems)];
    for (Entrant { description, .. }, tally) in entrants.iter().zip(&race.tallies).rev() {
        lines.push(format!("  {description} solves {} in {:.1} s", tally.solved, tally.seconds));
    }
    lines.push(match &entrants[race.select_best()..] {
        [best, _, ..] => format!(
            "That is no gain, so the file holds {}. The same command trains on.",
            best.description
        ),
        _ => "That is a gain, so the file holds the trained model.".into(),
    });
    lines
}

pub fn run(args: Args) -> Result<()> {
    let began = Instant::now();
    let files = Files::check(&args)?;
    let model = match &args.csv {
        Some(table) => args.fit_table(table)?,
        None if args.paths.is_empty() => args.fit_stored(&files.database)?,
        None => return args.train(&files, began),
    };
    args.write_model(&files.model, &model)
}
