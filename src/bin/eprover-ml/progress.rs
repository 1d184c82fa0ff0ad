//! A batch's progress: a bar on a terminal, and otherwise a line a run.

use eprover_ml::batch::{Job, Progress, Prover};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::time::{Duration, Instant};

pub struct Meter<'a> {
    jobs: &'a [Job<'a>],
    /// Each prover's name and solved count.
    solved: Vec<(&'a str, usize)>,
    made: usize,
    reused: usize,
    failed: usize,
    start: Instant,
    bar: ProgressBar,
}

impl<'a> Meter<'a> {
    pub fn new(jobs: &'a [Job<'a>], provers: &'a [Prover]) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style.expect("a valid template"));
        bar.tick();
        let solved = provers.iter().map(|prover| (prover.name(), 0)).collect();
        Self { jobs, solved, made: 0, reused: 0, failed: 0, start: Instant::now(), bar }
    }

    pub fn update(&mut self, Progress { index, outcome, reused, .. }: Progress) {
        let Job { problem, prover, .. } = self.jobs[index];
        if let Some((_, count)) = self.solved.iter_mut().find(|(name, _)| *name == prover.name()) {
            *count += usize::from(outcome.status.is_solved());
        }
        self.failed += usize::from(outcome.status.is_failure());
        self.bar.inc(1);
        if reused {
            self.reused += 1;
            if !self.bar.is_hidden() {
                self.bar.set_message(format!("solved: {}", self.counts()));
            }
            return;
        }
        self.made += 1;
        let (done, total) = (self.made + self.reused, self.jobs.len());
        let left = self.start.elapsed().mul_f64((total - done) as f64 / self.made as f64);
        let left = HumanDuration(left.max(Duration::from_secs(1)));
        let line = format!(
            "{} {}: {} in {:.3} s {}",
            prover.name(),
            problem.info.name,
            outcome.status,
            outcome.cpu.as_secs_f64(),
            outcome.message
        );
        let line = line.trim_end().replace(char::is_control, " ");
        if self.bar.is_hidden() {
            // A reader that has gone away is no reason to stop the batch.
            let _ = io::stderr()
                .write_all(format!("[{done}/{total}, {left:#} left] {line}\n").as_bytes());
        } else {
            if outcome.status.is_failure() {
                self.bar.println(line);
            }
            self.bar.set_message(format!("{left:#} left, solved: {}", self.counts()));
        }
    }

    fn counts(&self) -> String {
        let counts = self.solved.iter().map(|(name, count)| format!("{name} {count}"));
        counts.collect::<Vec<_>>().join(", ")
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
        let Self { made, reused, failed, .. } = self;
        let counts = self.counts();
        let _ = writeln!(
            io::stdout(),
            "{made} run, {reused} reused, {failed} failed; solved: {counts}"
        );
    }
}
