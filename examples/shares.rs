//! Measures what our heuristics add to a portfolio of E's own options, and each one's share of that.
//!
//! ```sh
//! cargo build --release && cargo run --release --example shares -- train.txt dev.txt runs.db
//! ```
//!
//! The runs go into the database, so an interrupted measurement carries on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use eprover_ml::batch::{
    Job, Limits, Problem, Programs, Prover, Reuse, Runner, Store, load_problems,
};
use eprover_ml::control::Strategy;
use eprover_ml::training::Space;
use fastrand::Rng;

const CANDIDATES: usize = 60;
const CHOSEN: usize = 20;

/// Each heuristic, with the keys through which [`Space::extended`] turns it on.
const HEURISTICS: &[(&str, &[&str])] = &[
    ("finite models", &["model.search"]),
    ("literal selection", &["selection_strategy"]),
    ("goal definitions", &["goal.defs"]),
    ("distance from the goal", &["goal.factor", "goal.precedence", "heuristic_def"]),
    ("extensionality resolution", &["ext.resolution"]),
    ("limited resources", &["lrs.seconds"]),
    ("shuffling", &["shuffle.seed", "shuffle.precedence", "shuffle.noise"]),
    ("splitting", &["split.clauses", "split.parts"]),
    ("unit-resulting resolution", &["urr.effort"]),
];

#[derive(Parser)]
struct Args {
    /// The problems to choose strategies on
    train: PathBuf,
    /// The problems to compare the two choices on
    dev: PathBuf,
    /// The run database
    db: PathBuf,
    /// CPU time for a run while choosing; the comparison has 1 s
    #[arg(long, value_name = "MILLISECONDS", default_value = "1000")]
    choice_limit: u64,
    /// The directory that contains eprover and eprover-ml
    #[arg(long, value_name = "DIR", default_value = "target/release")]
    programs: PathBuf,
}

/// A strategy of E's options, and the same with some of ours.
struct Twins {
    plain: Strategy,
    extended: Strategy,
}

impl Twins {
    fn draw() -> Result<Vec<Self>> {
        let (space, mut rng) = (Space::default(), Rng::with_seed(0));
        let mut all = Vec::new();
        while all.len() < CANDIDATES - 1 {
            let plain = space.plain(&mut rng);
            let mut extended = space.extended(plain.clone(), &mut rng);
            if extended.get("lrs.seconds").is_some() {
                extended.set("lrs.seconds", "limit")?;
            }
            all.push(Self { plain, extended });
        }
        let extended = "model.search=true".parse()?;
        all.push(Self { plain: eprover_ml::training::probe(), extended });
        Ok(all)
    }

    /// For each heuristic that the extended strategy uses, the strategy without it.
    fn ablations(&self) -> Result<Vec<(&'static str, Strategy)>> {
        if self.extended.get("model.search").is_some() {
            return Ok(vec![(HEURISTICS[0].0, self.plain.clone())]);
        }
        let mut all = Vec::new();
        for &(name, keys) in HEURISTICS {
            let mut strategy = self.extended.clone();
            for key in keys {
                match self.plain.get(key) {
                    Some(value) => strategy.set(key, value)?,
                    None => strategy.reset(key),
                }
            }
            all.extend((strategy != self.extended).then_some((name, strategy)));
        }
        Ok(all)
    }
}

struct Bench {
    store: Store,
    runner: Runner,
    limit: Duration,
}

impl Bench {
    /// Which of the problems the strategy solves.
    fn solves<'a>(
        &mut self,
        strategy: &Strategy,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Result<Vec<bool>> {
        let prover =
            &Prover::strategy_in(&self.runner.programs, "candidate", strategy, &BTreeMap::new())?;
        let limits = Limits { wall: Duration::from_secs(60), ..Limits::new(self.limit) };
        let jobs = problems.into_iter().map(|problem| Job { problem, prover, limits });
        let jobs = Vec::from_iter(jobs);
        let outcomes = self.runner.run(&mut self.store, &jobs, |_| {})?;
        Ok(outcomes.into_iter().map(|it| it.is_some_and(|it| it.status.is_solved())).collect())
    }

    /// Again and again, the candidate that solves the most of what the fewest chosen ones do.
    fn choose(&mut self, candidates: &[&Strategy], problems: &[Problem]) -> Result<Vec<usize>> {
        let rows = candidates.iter().map(|strategy| self.solves(strategy, problems));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let (mut chosen, mut solvers) = (Vec::new(), vec![0; problems.len()]);
        while chosen.len() < CHOSEN {
            let gain = |&candidate: &usize| {
                let mut by_solvers = [0; CHOSEN];
                let solved = solvers.iter().zip(&rows[candidate]).filter(|it| *it.1);
                solved.for_each(|(&count, _)| by_solvers[count] += 1);
                by_solvers
            };
            let rest = (0..rows.len()).filter(|candidate| !chosen.contains(candidate));
            let best = rest.max_by_key(gain).expect("there are more candidates than places");
            solvers.iter_mut().zip(&rows[best]).for_each(|(n, &solved)| *n += usize::from(solved));
            chosen.push(best);
        }
        Ok(chosen)
    }

    /// For each problem, the first of the chosen candidates that solves it.
    fn first_solvers(
        &mut self,
        candidates: &[&Strategy],
        chosen: &[usize],
        problems: &[Problem],
    ) -> Result<Vec<Option<usize>>> {
        let mut first = vec![None; problems.len()];
        for (count, &candidate) in (1..).zip(chosen) {
            let open = Vec::from_iter((0..first.len()).filter(|&index| first[index].is_none()));
            let solves =
                self.solves(candidates[candidate], open.iter().map(|&it| &problems[it]))?;
            for (index, solved) in open.into_iter().zip(solves) {
                first[index] = solved.then_some(candidate);
            }
            let solved = first.iter().flatten().count();
            println!("{count:4} strategies solve {solved} of {}", problems.len());
        }
        Ok(first)
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (train, dev) = (load_problems(&[args.train])?, load_problems(&[args.dev])?);
    let is_new = |problem: &Problem| train.iter().all(|it| it.info.digest != problem.info.digest);
    ensure!(dev.iter().all(is_new), "the two lists share a problem");
    let twins = Twins::draw()?;
    let plain = Vec::from_iter(twins.iter().map(|it| &it.plain));
    let extended = Vec::from_iter(twins.iter().map(|it| &it.extended));

    let limit = Duration::from_millis(args.choice_limit);
    let programs = Programs::in_directory(&args.programs);
    let runner = Runner { reuse: Reuse::Training, programs, ..Runner::default() };
    let mut bench = Bench { store: Store::open(&args.db)?, runner, limit };
    let chosen = [bench.choose(&plain, &train)?, bench.choose(&extended, &train)?];
    bench.limit = Duration::from_secs(1);
    println!("With E's options alone:");
    let without = bench.first_solvers(&plain, &chosen[0], &dev)?;
    println!("With our heuristics:");
    let with = bench.first_solvers(&extended, &chosen[1], &dev)?;

    // A problem that is gained is split evenly among the heuristics that its solver needs for it.
    let mut shares = BTreeMap::<_, (usize, f64)>::new();
    let (mut gained, mut lost) = (0, 0);
    for (problem, solvers) in dev.iter().zip(with.into_iter().zip(without)) {
        lost += usize::from(matches!(solvers, (None, Some(_))));
        let (Some(solver), None) = solvers else { continue };
        gained += 1;
        let mut needed = Vec::new();
        for (name, ablated) in twins[solver].ablations()? {
            needed.extend((!bench.solves(&ablated, [problem])?[0]).then_some(name));
        }
        if needed.is_empty() {
            needed.push("no single one");
        }
        for &name in &needed {
            let (problems, share) = shares.entry(name).or_default();
            *problems += 1;
            *share += (needed.len() as f64).recip();
        }
    }
    println!("Gained {gained}, lost {lost}.\n{:28}{:>10}{:>8}", "", "needed for", "share");
    for (name, (problems, share)) in shares {
        println!("{name:28}{problems:10}{:7.0}%", 100.0 * share / f64::from(gained));
    }
    Ok(())
}
