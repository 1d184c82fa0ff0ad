//! The process that makes one run at a time, and outlives its batch to clean up.
//!
//! A batch that is killed cannot end its provers. So each core gets a supervisor, which reads
//! requests from a pipe, adopts every process that a run leaves, and kills them all when the run
//! ends or the pipe closes.

use super::command::{Template, without_folders};
use super::digest::Stamp;
use super::environment::Environment;
use super::error::{At, Result, refuse};
use super::process::{self, Pid, Signals};
use super::run::round;
use super::transcript::{Stream, Transcript};
use super::tree::{Strangers, Tree};
use super::{Limits, Outcome, Status};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// CPU time past the limit in which a prover may still stop by itself and finish its files.
const GRACE: Duration = Duration::from_millis(30);
/// The bounds on the time between samples. The longer one is how late memory growth is seen.
const SAMPLING: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(100));
/// The longest time between samples of a run that gets little CPU time.
const IDLE_SAMPLING: Duration = Duration::from_secs(1);
const ATTACHMENT_BYTES: u64 = 16 << 20;

/// One run to make.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub template: Template,
    pub environment: Environment,
    pub files: Vec<Stamp>,
    pub problem: PathBuf,
    pub is_problem_empty: bool,
    pub root: Option<PathBuf>,
    pub limits: Limits,
    pub keep: Option<PathBuf>,
}

/// A request's outcome, or why the batch must stop.
pub type Reply = Result<Outcome, String>;

/// Serves a batch on standard input and output. This is the body of `eprover-ml supervise`, and
/// takes over the process: its signals, and all its children.
pub fn supervise() -> Result<()> {
    process::adopt_orphans()?;
    let mut supervisor = Supervisor {
        signals: Signals::catch()?,
        strangers: Strangers::new(),
        cores: thread::available_parallelism()?.get() as u32,
        buffer: vec![0; 1 << 16],
    };
    for line in io::stdin().lines() {
        // Half a line, or a closed pipe below, means that the batch has died.
        let Ok(request) = serde_json::from_str(&line?) else { break };
        let Some(reply) = supervisor.run(&request).transpose() else { break };
        let reply: Reply = reply.map_err(|error| error.to_string());
        let reply = serde_json::to_string(&reply).map_err(io::Error::from)? + "\n";
        if io::stdout().write_all(reply.as_bytes()).is_err() {
            break;
        }
    }
    Ok(())
}

struct Supervisor {
    signals: Signals,
    strangers: Strangers,
    cores: u32,
    buffer: Vec<u8>,
}

impl Supervisor {
    /// Makes a run, or gives nothing if told to stop first.
    fn run(&mut self, request: &Request) -> Result<Option<Outcome>> {
        let Request { template, problem, limits, .. } = request;
        let attachment =
            template.mentions("{attachment}").then(tempfile::NamedTempFile::new).transpose()?;
        let mut command = template.fill(problem, limits.cpu, attachment.as_ref().map(|a| a.path()));
        request.environment.apply(&mut command);
        command.env_remove("TPTP").envs(request.root.iter().map(|root| ("TPTP", root)));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        process::confine(&mut command, limits.cpu * 2 + Duration::from_secs(60));
        let mut transcript = Transcript::new(request.keep.as_deref())?;

        let mut start = Instant::now();
        let mut last_wakeup = start;
        let mut child = command.spawn().at(&template.0[0])?;
        let mut tree = Tree::new(child.id() as Pid, &mut self.strangers);
        let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(Into::into)];
        let mut pipes = pipes.map(|pipe| pipe.map(File::from));
        let pause = |cpu, wall| sampling_pause(limits.cpu + GRACE - cpu, self.cores, cpu, wall);
        let mut next_sample = pause(Duration::ZERO, Duration::ZERO).min(limits.wall);
        let mut ended = None;
        let (wall, stopped) = loop {
            let batch = io::stdin();
            let [out, err] = pipes.each_ref().map(|pipe| pipe.as_ref().map(File::as_fd));
            let patience =
                ended.map_or(next_sample.saturating_sub(start.elapsed()), |_| Duration::ZERO);
            let [out, err, _, batch_gone] = process::poll(
                [out, err, Some(self.signals.as_fd()), Some(batch.as_fd())],
                patience,
            )?;
            // Before the signals are taken, so that it includes no suspension that they do not show.
            let mut wakeup = Instant::now();
            let signals = self.signals.take()?;
            if batch_gone || signals.must_terminate {
                return Ok(None);
            }
            if signals.was_continued {
                // Slurm can preempt a task by suspending it, which must not count as wall time.
                wakeup = Instant::now();
                start += wakeup - last_wakeup;
            }
            last_wakeup = wakeup;
            for (stream, _) in [(Stream::Out, out), (Stream::Err, err)].iter().filter(|s| s.1) {
                let pipe = &mut pipes[*stream as usize];
                match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut self.buffer))? {
                    0 => *pipe = None,
                    length => transcript.read(*stream, &self.buffer[..length])?,
                }
            }
            match ended {
                Some(end) if !out && !err => break end,
                Some(_) => continue,
                None => tree.reap(),
            };
            let now = wakeup - start;
            let mut stopped = None;
            if tree.exit.is_none() && now >= next_sample {
                tree.sample(limits.memory_kib);
                stopped = match tree.usage {
                    used if used.cpu >= limits.cpu + GRACE => Some(Status::Timeout),
                    used if used.memory_kib > limits.memory_kib => Some(Status::MemoryOut),
                    _ if now >= limits.wall => Some(Status::WallTimeout),
                    used => {
                        next_sample = (now + pause(used.cpu, now)).min(limits.wall);
                        None
                    }
                };
            }
            if tree.exit.is_some() || stopped.is_some() {
                tree.end();
                ended = Some((now, stopped));
            }
        };
        transcript.finish()?;
        if let Some(file) = request.files.iter().find(|file| !file.holds()) {
            refuse!("{} changed during the batch", file.path.display());
        }

        let (cpu, memory_kib) = (round(tree.usage.cpu), tree.usage.memory_kib);
        let exit = tree.exit.unwrap_or_default();
        let stopped = match stopped {
            _ if memory_kib > limits.memory_kib => Some(Status::MemoryOut),
            _ if cpu > limits.cpu => Some(Status::Timeout),
            other => other,
        };
        let (status, message) = match judge(&transcript, exit, stopped, cpu, limits.cpu) {
            // No formulas are trivially satisfiable, but such a file is a mistake.
            (answer, _) if answer.is_solved() && request.is_problem_empty => {
                (Status::Error, format!("said {answer}, but the problem contains no formulas"))
            }
            verdict => verdict,
        };
        let from_outside = [libc::SIGTERM, libc::SIGKILL, libc::SIGHUP, libc::SIGINT];
        if status == Status::Crash && exit.signal().is_some_and(|s| from_outside.contains(&s)) {
            // If everything is being shut down, let the batch die before it records a crash.
            thread::sleep(Duration::from_millis(200));
        }
        // The exact folders first, since they may hold spaces.
        let folders = problem.parent().into_iter().chain(request.root.as_deref());
        let message = folders
            .filter(|folder| folder.parent().is_some())
            .fold(message, |text, folder| text.replace(&format!("{}/", folder.display()), ""));
        Ok(Some(Outcome {
            status,
            cpu,
            wall: round(wall),
            memory_kib,
            message: without_folders(&message),
            attachment: attachment.map(|file| read_attachment(file.path())).transpose()?,
        }))
    }
}

/// The time until the next sample: as long as all cores would need for the CPU time that is
/// `left`. A starved run is sampled less often, or samples would cost as much as the run. Should
/// it speed up, it is merely killed late, since its verdict rests on the final measurement.
fn sampling_pause(left: Duration, cores: u32, cpu: Duration, wall: Duration) -> Duration {
    let slowdown = wall.div_duration_f64((cpu + SAMPLING.0) * 2).max(1.0);
    (left / cores).clamp(SAMPLING.0, SAMPLING.1).mul_f64(slowdown).min(IDLE_SAMPLING)
}

/// The status and message of a run. `stopped` is the limit that it overstepped.
fn judge(
    transcript: &Transcript,
    exit: ExitStatus,
    stopped: Option<Status>,
    cpu: Duration,
    limit: Duration,
) -> (Status, String) {
    let said = transcript.status;
    let failure = |status, what: String| match transcript.last_words() {
        words if words.is_empty() => (status, what),
        words => (status, format!("{what}: {words}")),
    };
    // A prover's own timer stops it a little early, as we measure time.
    let time_is_up = cpu >= limit.mul_f64(0.9);
    match (stopped, said) {
        (Some(limit), Some(answer)) if answer.is_solved() => {
            (limit, format!("said {answer}, but did not end within the limits"))
        }
        (Some(limit), _) => (limit, String::new()),
        _ if exit.signal() == Some(libc::SIGXCPU) && time_is_up => (Status::Timeout, String::new()),
        _ if exit.signal().is_some() => failure(Status::Crash, exit.to_string()),
        (_, Some(first)) if transcript.contradiction.is_some() => {
            (Status::Error, format!("said {first}, and then the opposite"))
        }
        (_, None) => failure(Status::Error, format!("no SZS status ({exit})")),
        (_, Some(Status::Error | Status::Crash)) => failure(Status::Error, exit.to_string()),
        (_, Some(Status::Timeout | Status::WallTimeout | Status::ResourceOut)) => {
            (if time_is_up { Status::Timeout } else { Status::ResourceOut }, String::new())
        }
        (_, Some(Status::GaveUp)) if transcript.szs_value != Status::GaveUp.name() => {
            (Status::GaveUp, format!("said {}", transcript.szs_value))
        }
        (_, Some(status)) => (status, String::new()),
    }
}

fn read_attachment(path: &Path) -> Result<String> {
    if fs::metadata(path).at(path)?.len() > ATTACHMENT_BYTES {
        refuse!("a prover wrote an attachment of more than {} MiB", ATTACHMENT_BYTES >> 20);
    }
    let text = String::from_utf8_lossy(&fs::read(path).at(path)?).into_owned();
    // A full disk would have cut the text short without a sign, so see that there is room.
    let file = File::options().append(true).open(path);
    file.and_then(|mut file| file.write_all(&[0; 4096])).at(path)?;
    Ok(text)
}
