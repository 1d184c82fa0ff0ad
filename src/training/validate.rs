//! Racing a new model against earlier ones, on problems that it has not seen.

use std::fs;
use std::time::Duration;

use super::Error;
use crate::batch::{Job, Limits, Problem, Prover, Report, Reuse, Run, Runner, Store};
use crate::control::Model;
use crate::learn::fit::Tally;

/// How the models did on the problems that all of them were run on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// How many problems those are.
    pub problems: usize,
    /// One for each model, in the order given to [`compare`].
    pub tallies: Vec<Tally>,
}

impl Comparison {
    /// The index of the best model. A later model displaces an earlier one only if it solves more,
    /// or as many in 10% less time.
    pub fn select_best(&self) -> usize {
        (1..self.tallies.len()).fold(0, |best, index| {
            let (old, new) = (self.tallies[best], self.tallies[index]);
            let is_faster = new.solved == old.solved && new.seconds < 0.9 * old.seconds;
            if new.solved > old.solved || is_faster { index } else { best }
        })
    }
}

/// Sets aside about one problem in five. A problem's side depends on its content alone, so it stays
/// there when training resumes or problems are added.
pub fn hold_out(problems: Vec<Problem>) -> (Vec<Problem>, Vec<Problem>) {
    problems.into_iter().partition(|problem| !problem.info.digest.ends_with(['0', '1', '2']))
}

/// The longest of a few limits at which `core_time` is likely to cover a race on enough problems
/// to tell something. There are few, so that a resumed training can use its earlier runs.
pub fn limit_within(core_time: Duration, problems: usize, model_count: usize) -> Duration {
    const ENOUGH: usize = 100;
    let run_count = (problems.min(ENOUGH) * model_count) as u32;
    // About half of the runs end early.
    let fits = |limit: &Duration| *limit * run_count / 2 <= core_time;
    let [longer @ .., shortest] = [2000, 1000, 500, 250].map(Duration::from_millis);
    longer.into_iter().find(fits).unwrap_or(shortest)
}

/// Runs `eprover --auto-ml` under each of the `models`, which have distinct names, problem by
/// problem until the runner's deadline. The report has each run.
pub fn compare(
    store: &mut Store,
    runner: &Runner,
    problems: &[Problem],
    models: &[(&str, &Model)],
    limit: Duration,
) -> Result<(Comparison, Report), Error> {
    // Beside the database, since the nodes of a cluster share no temporary folder.
    let folder = tempfile::tempdir_in(store.path().with_file_name(".")).map_err(Error::Scratch)?;
    let prover = |name: &str, model: &Model| -> Result<_, Error> {
        let file = std::path::absolute(folder.path().join(name)).map_err(Error::Scratch)?;
        fs::write(&file, model.to_bytes()).map_err(Error::Scratch)?;
        Ok(Prover::model_in(&runner.programs, name, &file)?)
    };
    let provers = models.iter().map(|&(name, model)| prover(name, model));
    let provers = provers.collect::<Result<Vec<_>, _>>()?;
    let runner = Runner { reuse: Reuse::Benchmark, ..runner.clone() };
    let (jobs, mut runs) = (Job::all(problems, &provers, Limits::new(limit)), Vec::new());
    let outcomes = runner.run(store, &jobs, |done| {
        let Job { problem, limits, .. } = jobs[done.index];
        let (setup, outcome) = (done.setup.clone(), done.outcome.clone());
        runs.push(Run { problem: problem.info.clone(), setup, limits, outcome });
    })?;

    let mut comparison = Comparison { problems: 0, tallies: vec![Tally::default(); models.len()] };
    for row in outcomes.chunks(models.len()).filter(|row| row.iter().all(Option::is_some)) {
        comparison.problems += 1;
        for (tally, outcome) in comparison.tallies.iter_mut().zip(row.iter().flatten()) {
            let solved = outcome.status.is_solved();
            tally.solved += usize::from(solved);
            tally.seconds += if solved { outcome.cpu } else { limit }.as_secs_f64();
        }
    }
    Ok((comparison, Report::new(runs, Some(limit), true, Reuse::Benchmark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_budget_shortens_the_limit_and_not_the_race() {
        let limit = |seconds, problems| limit_within(Duration::from_secs(seconds), problems, 2);
        let limits = [limit(540, 5000), limit(60, 5000), limit(60, 20), limit(0, 20)];
        assert_eq!(limits.map(|limit| limit.as_millis()), [2000, 500, 2000, 250]);
        assert_eq!(limit_within(Duration::from_secs(60), 5000, 3).as_millis(), 250);
    }

    #[test]
    fn a_later_model_must_be_clearly_better_than_the_best_before_it() {
        let select_best = |rows: [(usize, f64); 3]| {
            let tallies = rows.map(|(solved, seconds)| Tally { solved, seconds }).into();
            Comparison { problems: 9, tallies }.select_best()
        };
        assert_eq!(select_best([(8, 5.0), (6, 1.0), (7, 1.0)]), 0);
        assert_eq!(select_best([(6, 5.0), (8, 5.0), (7, 1.0)]), 1);
        assert_eq!(select_best([(8, 5.0), (8, 4.9), (8, 4.6)]), 0);
        assert_eq!(select_best([(8, 5.0), (6, 1.0), (8, 4.4)]), 2);
    }
}
