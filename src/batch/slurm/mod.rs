//! Making runs as Slurm job arrays.
//!
//! A batch goes in rounds. Each submits the runs that are missing and waits until no task is left.

mod backlog;
mod cluster;
mod options;
mod spool;
mod task;

pub(super) use spool::get_machines;
pub(super) use task::Order;
pub use task::run_task;

use super::error::{Result, print_notice, refuse};
use super::{Run, Store};
use backlog::Backlog;
use cluster::{Failure, TaskState};
use spool::{Array, Spool};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(250);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(15);
/// How long the controller may stay unreachable before the batch stops.
const MAX_OUTAGE: Duration = Duration::from_secs(3600);
/// How many rounds in a row may be interrupted before they finish any run.
const MAX_STALLED_ROUNDS: u32 = 10;

/// How to use a cluster. Each task takes one core.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// Further options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
    /// The sum of CPU limits at which a task is full.
    pub task_time: Duration,
    /// How many tasks may run at a time.
    pub max_tasks: Option<usize>,
}

impl Default for Slurm {
    fn default() -> Self {
        Self { options: Vec::new(), task_time: Duration::from_secs(600), max_tasks: None }
    }
}

/// The notices that have been printed.
#[derive(Default)]
struct Notices(HashSet<String>);

impl Notices {
    fn print_once(&mut self, message: String) {
        if self.0.insert(message.clone()) {
            print_notice(&message);
        }
    }
}

/// How the tasks of a round ended.
#[derive(Default)]
pub(super) struct RoundSummary {
    was_cancelled: bool,
    was_interrupted: bool,
    /// The last line in the log of a task.
    last_error: Option<String>,
}

/// The state of a round in progress.
struct Round<'a> {
    backlog: Backlog<'a>,
    arrays: Vec<Array>,
    summary: RoundSummary,
}

/// Submits and monitors the arrays of one store.
pub(super) struct Dispatcher<'a> {
    slurm: &'a Slurm,
    workbench: &'a Path,
    deadline: Option<Instant>,
    spool: Spool,
    notices: Notices,
    stalled_round_count: u32,
}

impl<'a> Dispatcher<'a> {
    /// `workbench` is `eprover-ml`. At `deadline`, all jobs are cancelled.
    pub fn new(
        slurm: &'a Slurm,
        workbench: &'a Path,
        deadline: Option<Instant>,
        store: &Store,
    ) -> Result<Self> {
        let spool = Spool::open(store)?;
        Ok(Self {
            slurm,
            workbench,
            deadline,
            spool,
            notices: Notices::default(),
            stalled_round_count: 0,
        })
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Submits `orders`, and merges results until no array is left, including those of an earlier
    /// batch. A run may be passed to `on_run` more than once.
    pub fn run_round(
        &mut self,
        store: &mut Store,
        orders: Vec<Order>,
        mut on_run: impl FnMut(&Run),
    ) -> Result<RoundSummary> {
        let backlog = Backlog::new(self.slurm, self.workbench, orders);
        let mut round =
            Round { backlog, arrays: self.spool.list_arrays()?, summary: RoundSummary::default() };
        let (mut interval, mut last_contact) = (MIN_POLL_INTERVAL, Instant::now());
        loop {
            let array_count = round.arrays.len();
            match self.poll(&mut round, store, &mut on_run) {
                Ok(()) => last_contact = Instant::now(),
                // The arrays stay in the spool, for the next batch.
                Err(Failure::Unreachable(_)) if self.is_past_deadline() => break,
                Err(Failure::Unreachable(message)) if last_contact.elapsed() < MAX_OUTAGE => {
                    self.notices.print_once(format!("Retrying until Slurm responds ({message})"));
                }
                Err(Failure::Unreachable(message) | Failure::SubmitLimit(message)) => {
                    refuse!("{message}")
                }
                Err(Failure::Fatal(error)) => return Err(error),
            }
            if round.arrays.is_empty() && round.backlog.is_empty() {
                break;
            }
            let factor = if round.arrays.len() == array_count { 1.1 } else { 0.5 };
            interval = interval.mul_f64(factor).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
            let time_left =
                self.deadline.map_or(interval, |end| end.saturating_duration_since(Instant::now()));
            thread::sleep(time_left.clamp(MIN_POLL_INTERVAL, interval));
        }
        Ok(round.summary)
    }

    /// Fails unless another round should try the `missing_count` runs that a round left undone.
    pub fn check_retry(
        &mut self,
        summary: RoundSummary,
        missing_count: usize,
        made_progress: bool,
    ) -> Result<()> {
        self.stalled_round_count = if made_progress { 0 } else { self.stalled_round_count + 1 };
        let may_stall = summary.was_interrupted && self.stalled_round_count < MAX_STALLED_ROUNDS;
        let cause = match summary.last_error {
            _ if summary.was_cancelled => "cancelled".to_owned(),
            _ if summary.was_interrupted => "preempted, or a node failed".to_owned(),
            Some(line) => line,
            None => "cancelled, or unable to see the files".to_owned(),
        };
        let message = format!("runs that Slurm tasks left undone: {missing_count} ({cause})");
        if summary.was_cancelled || !(made_progress || may_stall) {
            refuse!("{message}");
        }
        print_notice(&format!("Resubmitting {message}"));
        Ok(())
    }

    /// Merges new results, removes the arrays that have ended, and submits more.
    fn poll(
        &mut self,
        round: &mut Round,
        store: &mut Store,
        on_run: &mut impl FnMut(&Run),
    ) -> Result<(), Failure> {
        let Round { backlog, arrays, summary } = round;
        // Queried first, so that the files of an array that has left the queue are complete.
        let tasks = self.cancel_at_deadline(arrays).and_then(|()| query_arrays(arrays));
        arrays.iter_mut().try_for_each(|array| array.merge_results(store, on_run))?;
        let tasks = tasks?;

        for (_, state) in &tasks {
            match state {
                TaskState::Pending(reason) if reason != "None" => {
                    self.notices.print_once(describe_pending(reason))
                }
                TaskState::Cancelled => summary.was_cancelled = true,
                TaskState::Interrupted => summary.was_interrupted = true,
                _ => {}
            }
        }
        backlog.resolve_unconfirmed(|job_name| tasks.iter().any(|(name, _)| name == job_name));
        let queued = Vec::from_iter(
            tasks.iter().filter(|(_, state)| state.is_queued()).map(|(name, _)| name),
        );
        for array in arrays.extract_if(.., |array| !queued.contains(&&array.job_name)) {
            summary.last_error = summary.last_error.take().or(array.read_last_error()?);
            store.sync()?;
            array.remove()?;
        }
        if summary.was_cancelled || self.is_past_deadline() {
            backlog.clear();
        }
        backlog.submit(&self.spool, arrays, queued.len(), &mut self.notices)
    }

    fn cancel_at_deadline(&self, arrays: &[Array]) -> Result<(), Failure> {
        let mut expired = arrays.iter().filter(|_| self.is_past_deadline());
        expired.try_for_each(|array| cluster::cancel(array.clusters.as_deref(), &array.job_name))
    }
}

/// The job name and state of each task of `arrays`.
fn query_arrays(arrays: &[Array]) -> Result<Vec<(String, TaskState)>, Failure> {
    let mut names_by_clusters: HashMap<_, Vec<_>> = HashMap::new();
    for array in arrays {
        names_by_clusters.entry(array.clusters.as_deref()).or_default().push(&*array.job_name);
    }
    let mut tasks = Vec::new();
    for (clusters, names) in names_by_clusters {
        tasks.extend(cluster::query_tasks(clusters, &names)?);
    }
    Ok(tasks)
}

fn describe_pending(reason: &str) -> String {
    let exceeds_time_limit = reason == "PartitionTimeLimit" || reason.contains("MaxWallDuration");
    let advice = match exceeds_time_limit {
        true => {
            ". They cannot start under this time limit: scancel them, and request less with --sbatch=--time=MINUTES"
        }
        false => "",
    };
    format!("Slurm tasks are pending: {reason}{advice}")
}
