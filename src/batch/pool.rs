//! Handing requests to one supervisor a core.

use super::Outcome;
use super::error::{At, Error, Result, refuse};
use super::programs::resolve_executable;
use super::supervisor::{Reply, Request};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// A supervisor process. Dropping it ends its run.
struct Worker {
    process: Child,
    /// The number of the request that it is working on.
    busy: Option<usize>,
}

impl Worker {
    /// Its replies go to `replies` under `slot`, and an empty line when it dies.
    fn start(workbench: &Path, slot: usize, replies: Sender<(usize, String)>) -> Result<Self> {
        let program = resolve_executable(workbench)?;
        // In its own group it survives a signal to ours, and can clean up.
        let mut process = Command::new(&program)
            .arg("supervise")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .at(&program)?;
        let output = BufReader::new(process.stdout.take().expect("the output is piped"));
        thread::spawn(move || {
            let mut lines = output.lines().map_while(Result::ok).chain([String::new()]);
            lines.try_for_each(|line| replies.send((slot, line)))
        });
        Ok(Self { process, busy: None })
    }

    fn assign(&mut self, next: Option<(usize, Request)>) -> io::Result<()> {
        self.busy = next.as_ref().map(|(number, _)| *number);
        match (next, &mut self.process.stdin) {
            (Some((_, request)), Some(input)) => {
                input.write_all((serde_json::to_string(&request)? + "\n").as_bytes())
            }
            _ => Ok(()),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This closes its input first, which is the order to stop.
        let _ = self.process.wait();
    }
}

/// Starts the numbered requests in order, `cores` at a time, and passes on each outcome before
/// its core gets another. Runs in flight at the deadline are dropped. `workbench` is `eprover-ml`.
pub fn run_all(
    workbench: &Path,
    requests: impl Iterator<Item = (usize, Request)>,
    cores: usize,
    deadline: Option<Instant>,
    mut finished: impl FnMut(usize, Outcome) -> Result<()>,
) -> Result<()> {
    let time_left =
        || deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
    let mut requests = requests.take_while(|_| !time_left().is_zero());
    let (sender, replies) = mpsc::channel();
    let mut workers = Vec::new();
    for (slot, first) in requests.by_ref().take(cores.max(1)).enumerate() {
        workers.push(Worker::start(workbench, slot, sender.clone())?);
        workers[slot].assign(Some(first))?;
    }
    while workers.iter().any(|worker| worker.busy.is_some()) {
        let Ok((slot, line)) = replies.recv_timeout(time_left()) else { break };
        let Some(number) = workers[slot].busy else { continue };
        let Ok(reply) = serde_json::from_str::<Reply>(&line) else {
            refuse!("the supervisor of a run was ended");
        };
        finished(number, reply.map_err(Error::Refused)?)?;
        workers[slot].assign(requests.next())?;
    }
    Ok(())
}
