//! One task of an array: its share of the runs, and making them on a node.

use crate::batch::error::{At, Result};
use crate::batch::supervisor::Request;
use crate::batch::text::Writer;
use crate::batch::{Limits, ProblemInfo, Run, Setup, Status, pool, read_runs, this_machine};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, io, thread};

/// A run to make, and what to record it as. The node fills in the machine.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub problem: ProblemInfo,
    pub setup: Setup,
    pub request: Request,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    /// Where the batch was started, which relative paths in commands refer to.
    folder: PathBuf,
    orders: Vec<Order>,
}

impl Task {
    /// Fills tasks up to `cpu_time` of CPU limits and `wall_time` of wall limits. A problem's runs
    /// stay together even beyond that, so that provers are compared on one node.
    pub fn divide(
        orders: Vec<Order>,
        cpu_time: Duration,
        wall_time: Duration,
        folder: &Path,
    ) -> Vec<Self> {
        let mut tasks: Vec<Self> = Vec::new();
        let (mut cpu_sum, mut wall_sum) = (Duration::ZERO, Duration::ZERO);
        for order in orders {
            let Limits { cpu, wall, .. } = order.request.limits;
            let fits = cpu_sum + cpu <= cpu_time && wall_sum + wall <= wall_time;
            let continues =
                |task: &Self| task.orders.last().is_some_and(|o| o.problem == order.problem);
            match tasks.last_mut() {
                Some(task) if fits || continues(task) => task.orders.push(order),
                _ => {
                    tasks.push(Self { folder: folder.to_owned(), orders: vec![order] });
                    (cpu_sum, wall_sum) = (Duration::ZERO, Duration::ZERO);
                }
            }
            cpu_sum += cpu;
            wall_sum += wall;
        }
        tasks
    }

    pub fn wall_limit(&self) -> Duration {
        self.orders.iter().map(|order| order.request.limits.wall).sum()
    }

    pub fn memory_kib(&self) -> u64 {
        self.orders.iter().map(|order| order.request.limits.memory_kib).max().unwrap_or(0)
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        fs::write(file, serde_json::to_vec(self).map_err(io::Error::from)?).at(file)
    }
}

/// The runs on the complete lines of a result file, which its task may still be writing.
pub fn read_results(file: &Path) -> Result<Vec<Run>> {
    let mut text = fs::read(file).at(file)?;
    // A network file system may show zeros where data has yet to arrive.
    text.truncate(memchr::memchr(0, &text).unwrap_or(text.len()));
    let Some(last) = memchr::memrchr(b'\n', &text) else { return Ok(Vec::new()) };
    text.splice(last.., *b"\nend\n");
    read_runs(&text[..], file)
}

/// Makes the runs of `N.json`, appending each to `N.ATTEMPT.runs`. A requeued task continues after
/// the runs of its earlier attempts. This is the body of `eprover-ml slurm-task`.
pub fn run_task(file: &Path) -> Result<()> {
    let task: Task = fs::read(file).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(file)?;
    let get_results_path = |attempt: usize| file.with_extension(format!("{attempt}.runs"));
    let (mut attempt, mut finished_count) = (0, 0);
    while get_results_path(attempt).exists() {
        finished_count += read_results(&get_results_path(attempt))?.len();
        attempt += 1;
    }
    let results = get_results_path(attempt);
    let mut writer = File::create(&results).and_then(Writer::new).at(&results)?;
    env::set_current_dir(&task.folder).at(&task.folder)?;
    let machine = this_machine();
    let requests =
        task.orders.iter().map(|order| order.request.clone()).enumerate().skip(finished_count);
    pool::run_all(&env::current_exe()?, requests, 1, None, |number, outcome| {
        // Slurm cancels a task by signalling each of its processes, and a prover may answer that
        // with an error of its own. Such an ending is believed only if we outlive it.
        let may_be_forced = outcome.status == Status::GaveUp && !outcome.message.is_empty();
        if outcome.status.is_failure() || outcome.status == Status::ResourceOut || may_be_forced {
            thread::sleep(Duration::from_millis(500));
        }
        let Order { problem, setup, request } = &task.orders[number];
        let setup = Arc::new(Setup { machine: machine.clone(), ..setup.clone() });
        let run =
            Run { problem: Arc::new(problem.clone()), setup, limits: request.limits, outcome };
        writer.write(&run).at(&results)
    })?;
    writer.finish().at(&results)
}
