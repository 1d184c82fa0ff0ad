//! Slurm's commands.

use crate::batch::error::{At, Error};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Parts of Slurm's messages, in lower case, for errors that say nothing about the request.
const TRANSIENT_ERRORS: &[&str] = &[
    "timed out",
    "unable to contact",
    "zero bytes were transmitted",
    "standby mode",
    "rate limit exceeded",
    "temporarily",
    "connection refused",
    "connection reset",
    "communication connection failure",
];

/// Why a command failed.
pub enum Failure {
    /// The controller did not answer. It may have carried out the request.
    Unreachable(String),
    /// `sbatch` rejected a job, and a limit on the number of submitted jobs may be the reason.
    SubmitLimit(String),
    Fatal(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Failure {
    fn classify(message: String) -> Self {
        let lower_case = message.to_lowercase();
        // The message for all accounting limits may follow the name of one, such as
        // QOSMaxSubmitJobPerUserLimit or QOSMaxWallDurationPerJobLimit.
        let names_limit = message.contains("Max") || message.contains("Grp");
        if TRANSIENT_ERRORS.iter().any(|part| lower_case.contains(part)) {
            Self::Unreachable(message)
        } else if message.contains("SubmitJob")
            || (message.contains("job submit limit") && !names_limit)
        {
            Self::SubmitLimit(message)
        } else {
            Self::Fatal(Error::Refused(message))
        }
    }
}

type Result<T> = std::result::Result<T, Failure>;

fn run_command(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let output = command.stdin(Stdio::null()).output().at(&program)?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
        return Err(Failure::classify(format!("{} failed: {errors}", program.display())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A command that addresses `clusters`, or else the local cluster.
fn create_command(program: &str, clusters: Option<&str>) -> Command {
    let mut command = Command::new(program);
    // Users set these to filter what they see, which would hide our jobs.
    for (name, _) in std::env::vars_os() {
        let filters = ["SQUEUE_", "SINFO_", "SCANCEL_", "SLURM_CLUSTERS"];
        if filters.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.args(clusters.iter().flat_map(|clusters| ["-M", clusters]));
    command
}

/// What a job array may ask for.
#[derive(Clone, Copy)]
pub struct ClusterLimits {
    pub max_array_size: usize,
    /// The smallest `MaxTime` of the job's partitions.
    pub max_time: Duration,
    /// The memory of the largest node in the job's partitions.
    pub max_memory_mib: u64,
}

pub fn query_limits(clusters: Option<&str>, partitions: Option<&str>) -> Result<ClusterLimits> {
    let mut max_array_size = usize::MAX;
    // `scontrol` addresses one cluster at a time.
    let named = clusters.filter(|&clusters| clusters != "all");
    for cluster in named.map_or(vec![None], |names| names.split(',').map(Some).collect()) {
        let config = run_command(create_command("scontrol", cluster).args(["show", "config"]))?;
        let get_setting = |name: &str| {
            let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
            value.split(|sign: char| !sign.is_ascii_digit()).next()?.parse().ok()
        };
        let size = ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(get_setting).min();
        max_array_size = max_array_size.min(size.unwrap_or(0));
    }
    if max_array_size == 0 {
        return Err(
            Error::Refused("this cluster's MaxArraySize allows no job arrays".into()).into()
        );
    }

    let mut limits = ClusterLimits { max_array_size, max_time: Duration::MAX, max_memory_mib: 0 };
    let options = ["--noheader", "--all", "--exact", "--format=%P|%l|%m"];
    for line in run_command(create_command("sinfo", clusters).args(options))?.lines() {
        let [partition, max_time, memory_mib] = Vec::from_iter(line.split('|'))[..] else {
            continue;
        };
        // An asterisk marks the default partition.
        let is_named =
            |names: &str| names.split(',').any(|name| name == partition.trim_end_matches('*'));
        if partitions.map_or(partition.ends_with('*'), is_named) {
            limits.max_time = limits.max_time.min(parse_time(max_time).unwrap_or(Duration::MAX));
            limits.max_memory_mib = limits.max_memory_mib.max(memory_mib.parse().unwrap_or(0));
        }
    }
    Ok(limits)
}

/// Parses `[[DAYS-]HOURS:]MINUTES:SECONDS`.
fn parse_time(text: &str) -> Option<Duration> {
    let fields = text.rsplit([':', '-']).zip([1, 60, 3600, 86_400]);
    fields.map(|(field, unit)| Some(Duration::from_secs(field.parse::<u64>().ok()? * unit))).sum()
}

/// Submits `script` to run in its directory with one argument. Returns the cluster that took the
/// job, if `sbatch` names one.
pub fn submit(options: &[String], script: &Path, argument: &Path) -> Result<Option<String>> {
    let mut sbatch = Command::new("sbatch");
    sbatch.args(["--ntasks=1", "--cpus-per-task=1"]).args(options).arg("--parsable");
    // Slurm reads the log's whole path as a pattern. Where that would go wrong, its own remarks
    // are dropped; the script sends those of the task to the log in any case.
    let plain = !script.to_string_lossy().contains(['%', '\\']);
    let log = if plain { "--output=%a.log" } else { "--output=/dev/null" };
    sbatch.args([log, "--open-mode=append", "--chdir"]);
    let answer = run_command(sbatch.args(script.parent()).args([script, argument]))?;
    Ok(answer.trim().rsplit_once(';').map(|(_, cluster)| cluster.to_owned()))
}

/// The state of an array task.
#[derive(PartialEq)]
pub enum TaskState {
    /// Pending, for this reason.
    Pending(String),
    /// Running, suspended, being requeued, or in another state that is not final.
    Active,
    /// Ended by a user or an administrator.
    Cancelled,
    /// Ended by preemption or by the failure of its node.
    Interrupted,
    /// Ended in any other way.
    Finished,
}

impl TaskState {
    fn parse(state: &str, reason: &str) -> Self {
        match state {
            "PENDING" | "REQUEUE_HOLD" | "SPECIAL_EXIT" => Self::Pending(reason.to_owned()),
            "CANCELLED" => Self::Cancelled,
            "PREEMPTED" | "NODE_FAIL" | "BOOT_FAIL" => Self::Interrupted,
            "COMPLETED" | "FAILED" | "TIMEOUT" | "DEADLINE" | "OUT_OF_MEMORY" | "REVOKED" => {
                Self::Finished
            }
            _ => Self::Active,
        }
    }

    pub fn is_queued(&self) -> bool {
        matches!(self, Self::Pending(_) | Self::Active)
    }
}

/// The job name and state of each task of the named jobs that the controller still knows.
pub fn query_tasks(clusters: Option<&str>, names: &[&str]) -> Result<Vec<(String, TaskState)>> {
    let mut squeue = create_command("squeue", clusters);
    squeue.args(["--noheader", "--all", "--array", "--states=all", "--format=%j|%T|%r"]);
    let parse = |line: &str| {
        let [name, state, reason] = Vec::from_iter(line.splitn(3, '|'))[..] else { return None };
        Some((name.to_owned(), TaskState::parse(state, reason)))
    };
    Ok(run_command(squeue.args(["--name", &names.join(",")]))?.lines().filter_map(parse).collect())
}

/// Whether this user has any job in the queue.
pub fn has_queued_jobs(clusters: Option<&str>) -> Result<bool> {
    let options = ["--noheader", "--all", "--me", "--format=%i"];
    let jobs = run_command(create_command("squeue", clusters).args(options))?;
    Ok(jobs.lines().any(|line| line.starts_with(|first: char| first.is_ascii_digit())))
}

pub fn cancel(clusters: Option<&str>, name: &str) -> Result<()> {
    run_command(create_command("scancel", clusters).args(["--quiet", "--name", name])).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejection_by_several_clusters_is_not_transient() {
        let classify = |cause: &str| {
            Failure::classify(format!("{cause}; There is a problem talking to the database"))
        };
        let policy = "Job violates accounting/QOS policy (job submit limit, user's size)";
        assert!(matches!(classify("Invalid partition name specified"), Failure::Fatal(_)));
        assert!(matches!(classify(policy), Failure::SubmitLimit(_)));
        assert!(matches!(
            classify(&format!("AssocMaxWallDurationPerJobLimit; {policy}")),
            Failure::Fatal(_)
        ));
        assert!(matches!(classify("Connection refused"), Failure::Unreachable(_)));
    }

    #[test]
    fn times_are_parsed_as_sinfo_prints_them() {
        let seconds = ["5:00", "2:00:30", "1-01:00:00", "infinite"]
            .map(|text| Some(parse_time(text)?.as_secs()));
        assert_eq!(seconds, [Some(300), Some(7230), Some(90_000), None]);
    }
}
