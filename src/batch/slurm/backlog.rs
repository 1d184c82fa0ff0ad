//! Submitting tasks within the limits of a cluster.

use super::cluster::{self, ClusterLimits, Failure};
use super::spool::{Array, Spool};
use super::task::{Order, Task};
use super::{Notices, Slurm};
use crate::batch::Error;
use crate::batch::programs::resolve_executable;
use std::path::Path;
use std::time::Duration;
use std::{env, mem};

/// The time that a task requests beyond the wall limits of its runs.
const TIME_MARGIN: Duration = Duration::from_secs(120);
/// The memory that a task requests beyond the memory limit of its runs.
const MEMORY_MARGIN_MIB: u64 = 256;
/// How often one task may be rejected with an empty queue. A job may leave the queue between a
/// rejection and the query, so one rejection does not show that waiting is futile.
const MAX_IDLE_REJECTIONS: u32 = 3;

/// The runs that have yet to be submitted.
///
/// A submit limit such as `MaxSubmitJobs` may belong to an association, a QOS or a group, and
/// counts other jobs too. So it is not queried: the array size halves after a rejection and
/// doubles after a submission.
pub struct Backlog<'a> {
    slurm: &'a Slurm,
    workbench: &'a Path,
    /// The runs, until the cluster's limits are known and they become `tasks`.
    orders: Vec<Order>,
    limits: Option<ClusterLimits>,
    tasks: Vec<Task>,
    array_size: usize,
    /// How many of our tasks were queued when a single further one was rejected.
    full_queue_length: usize,
    idle_rejection_count: u32,
    /// The job name and task count of an array that `sbatch` neither confirmed nor rejected. Its
    /// tasks are still the first in `tasks`.
    unconfirmed: Option<(String, usize)>,
}

impl<'a> Backlog<'a> {
    pub fn new(slurm: &'a Slurm, workbench: &'a Path, orders: Vec<Order>) -> Self {
        Self {
            slurm,
            workbench,
            orders,
            limits: None,
            tasks: Vec::new(),
            array_size: usize::MAX,
            full_queue_length: usize::MAX,
            idle_rejection_count: 0,
            unconfirmed: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.orders.is_empty() && self.tasks.is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.slurm, self.workbench, Vec::new());
    }

    /// Takes the tasks of an unconfirmed array as submitted if the controller knows its job name.
    pub fn resolve_unconfirmed(&mut self, is_known: impl Fn(&str) -> bool) {
        if let Some((_, task_count)) = self.unconfirmed.take().filter(|(name, _)| is_known(name)) {
            self.tasks.drain(..task_count);
        }
    }

    /// Submits what the cluster accepts now, beside our `queue_length` queued tasks, and adds it to
    /// `arrays`.
    pub fn submit(
        &mut self,
        spool: &Spool,
        arrays: &mut Vec<Array>,
        mut queue_length: usize,
        notices: &mut Notices,
    ) -> Result<(), Failure> {
        if self.is_empty() || queue_length >= self.full_queue_length {
            return Ok(());
        }
        let limits = self.divide_orders()?;
        // A throttle holds within one array only, so throttled arrays go one after another.
        while !self.tasks.is_empty() && (self.slurm.max_tasks.is_none() || arrays.is_empty()) {
            let task_count = self.array_size.min(limits.max_array_size).min(self.tasks.len());
            match self.submit_array(spool, arrays, task_count, limits) {
                Ok(()) => {
                    self.tasks.drain(..task_count);
                    queue_length += task_count;
                    (self.array_size, self.idle_rejection_count) = (task_count * 2, 0);
                }
                Err(Failure::SubmitLimit(_)) if task_count > 1 => self.array_size = task_count / 2,
                Err(Failure::SubmitLimit(message)) => {
                    if queue_length == 0 {
                        self.check_queue_can_shrink(&message)?;
                    }
                    self.full_queue_length = queue_length.max(1);
                    notices.print_once(format!(
                        "Waiting for room under Slurm's submit limit ({message})"
                    ));
                    break;
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    /// Divides the runs into tasks, the first time that the cluster tells its limits.
    fn divide_orders(&mut self) -> Result<ClusterLimits, Failure> {
        if let Some(limits) = self.limits {
            return Ok(limits);
        }
        let (clusters, partitions) = (self.slurm.get_clusters(), self.slurm.get_partitions());
        let limits = cluster::query_limits(clusters.as_deref(), partitions.as_deref())?;
        let max_wall_time = limits.max_time.saturating_sub(TIME_MARGIN);
        let directory = env::current_dir().map_err(Error::from)?;
        self.tasks = Task::divide(
            mem::take(&mut self.orders),
            self.slurm.task_time,
            max_wall_time,
            &directory,
        );
        Ok(*self.limits.insert(limits))
    }

    /// Submits the first `task_count` tasks.
    fn submit_array(
        &mut self,
        spool: &Spool,
        arrays: &mut Vec<Array>,
        task_count: usize,
        limits: ClusterLimits,
    ) -> Result<(), Failure> {
        let (tasks, workbench) = (&self.tasks[..task_count], resolve_executable(self.workbench)?);
        let mut array = spool.create_array(tasks)?;
        // Before the submission, since its answer may be lost.
        if let Some(clusters) = self.slurm.get_clusters() {
            array.set_clusters(clusters)?;
        }
        let mut options = self.build_options(tasks, limits);
        options.push(format!("--job-name={}", array.job_name));
        let answer = cluster::submit(&options, &array.get_script(), &workbench);
        match &answer {
            Ok(Some(cluster)) => array.set_clusters(cluster.clone())?,
            Ok(None) => {}
            Err(Failure::Unreachable(_)) => {
                self.unconfirmed = Some((array.job_name.clone(), task_count))
            }
            Err(_) => return array.remove().map_err(Failure::from).and(answer.map(drop)),
        }
        arrays.push(array);
        answer.map(drop)
    }

    /// Our resource requests, then the user's options, which override them, then the array's range.
    fn build_options(&self, tasks: &[Task], limits: ClusterLimits) -> Vec<String> {
        let wall_time = tasks.iter().map(Task::wall_limit).max().unwrap_or_default();
        // A job over its partition's MaxTime would stay pending.
        let minutes = (wall_time + TIME_MARGIN).min(limits.max_time).as_secs() / 60;
        let mut options = vec![format!("--time={}", minutes.max(1))];
        // A cluster that does not account for memory says that its nodes have 1 MiB.
        let memory_mib =
            tasks.iter().map(Task::memory_kib).max().unwrap_or(0) / 1024 + MEMORY_MARGIN_MIB;
        if memory_mib <= limits.max_memory_mib && !self.slurm.has_memory_per_processor() {
            options.push(format!("--mem={memory_mib}M"));
        }
        options.extend(self.slurm.options.iter().cloned());
        let throttle = self.slurm.max_tasks.map(|count| format!("%{count}")).unwrap_or_default();
        options.push(format!("--array=0-{}{throttle}", tasks.len() - 1));
        options
    }

    /// Fails if a single task keeps being rejected although no job counts against the limit.
    fn check_queue_can_shrink(&mut self, message: &str) -> Result<(), Failure> {
        let counts_other_users = message.contains("Grp") || message.contains("PerAccount");
        if counts_other_users || cluster::has_queued_jobs(self.slurm.get_clusters().as_deref())? {
            return Ok(());
        }
        self.idle_rejection_count += 1;
        match self.idle_rejection_count {
            ..MAX_IDLE_REJECTIONS => Ok(()),
            _ => Err(Error::Refused(message.to_owned()).into()),
        }
    }
}
