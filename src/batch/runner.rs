//! From jobs to outcomes: reuse what the store settles, run the rest, record each at once.

use super::error::Result;
use super::outputs::{Inputs, get_kept_stem};
use super::slurm::{self, Dispatcher, Order, Slurm};
use super::supervisor::Request;
use super::{
    Identity, Limits, Outcome, Problem, Programs, Prover, Reuse, Run, Setup, Store, pool,
    this_machine,
};
use std::collections::HashMap;
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// A question: how does this prover do on this problem under these limits?
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// What to attempt.
    pub problem: &'a Problem,
    /// Who attempts it.
    pub prover: &'a Prover,
    /// What it may use.
    pub limits: Limits,
}

impl<'a> Job<'a> {
    /// Every prover on every problem, problem by problem.
    pub fn all(problems: &'a [Problem], provers: &'a [Prover], limits: Limits) -> Vec<Self> {
        let on = |problem| provers.iter().map(move |prover| Self { problem, prover, limits });
        problems.iter().flat_map(on).collect()
    }

    fn setup(&self, machine: &str) -> Setup {
        Setup {
            identity: self.prover.identity().clone(),
            build: self.prover.build.clone(),
            machine: machine.to_owned(),
            name: self.prover.name().to_owned(),
        }
    }

    fn question(&self) -> Question<'a> {
        (&self.problem.info.digest, self.prover.identity(), self.limits, self.wants_attachment())
    }

    /// Whether `run`, of this job's problem, is the very run that the job asks for.
    fn is_answered_by(&self, run: &Run) -> bool {
        (&run.setup.identity, &run.setup.build) == (self.prover.identity(), &self.prover.build)
            && run.limits == self.limits
            && run.outcome.attachment.is_some() == self.wants_attachment()
    }

    fn wants_attachment(&self) -> bool {
        self.prover.template.mentions("{attachment}")
    }
}

/// A job has its outcome. Jobs that earlier runs settle come first.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The job's place among those given.
    pub index: usize,
    /// The build and the machine that the outcome is from.
    pub setup: &'a Arc<Setup>,
    /// Its outcome.
    pub outcome: &'a Outcome,
    /// Whether no run was made for it.
    pub reused: bool,
}

/// How to run jobs.
#[derive(Clone, Debug)]
pub struct Runner {
    /// How many runs to make at a time.
    pub cores: usize,
    /// Which earlier runs count.
    pub reuse: Reuse,
    /// Whether to make runs again that ended in an error or a crash.
    pub retry_failures: bool,
    /// When to stop, dropping the runs in flight.
    pub deadline: Option<Instant>,
    /// A folder for each run's output and proof.
    pub keep: Option<PathBuf>,
    /// Where to make the runs, if not on `cores` cores of this machine.
    pub slurm: Option<Slurm>,
    /// The executables that supervise runs, and that training runs.
    pub programs: Programs,
}

impl Default for Runner {
    /// A benchmark on all cores of this machine.
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            cores,
            reuse: Reuse::Benchmark,
            retry_failures: false,
            deadline: None,
            keep: None,
            slurm: None,
            programs: Programs::default(),
        }
    }
}

impl Runner {
    /// How many runs it makes at a time; on a cluster without a bound on tasks, a guess.
    pub fn width(&self) -> usize {
        self.slurm.as_ref().map_or(self.cores, |slurm| slurm.max_tasks.unwrap_or(10))
    }

    /// Gives each job's outcome, in the order of `jobs`, and nothing for those that the deadline
    /// cut off. Runs start problem by problem, in the order in which problems first appear, so
    /// that an interrupted comparison is a fair one on fewer problems.
    pub fn run(
        &self,
        store: &mut Store,
        jobs: &[Job<'_>],
        progress: impl FnMut(Progress<'_>),
    ) -> Result<Vec<Option<Outcome>>> {
        let jobs: Vec<_> =
            jobs.iter().map(|job| Job { limits: job.limits.rounded(), ..*job }).collect();
        if let Some(directory) = &self.keep {
            let inputs = Inputs::new(&jobs);
            jobs.iter()
                .try_for_each(|job| inputs.check_kept_files(&get_kept_stem(directory, job)))?;
        }
        store.rename(jobs.iter().map(|job| job.prover))?;
        let mut agenda = Agenda::new(&jobs, progress);
        match &self.slurm {
            None => self.run_here(store, &mut agenda)?,
            Some(slurm) => self.run_on_cluster(slurm, store, &mut agenda)?,
        }
        Ok(agenda.outcomes)
    }

    fn run_here(&self, store: &mut Store, agenda: &mut Agenda<impl FnMut(Progress)>) -> Result<()> {
        let machine = this_machine();
        let open = self.settle(store, agenda, std::slice::from_ref(&machine))?;
        let requests = open.iter().map(|job| self.request(job)).enumerate();
        pool::run_all(
            &self.programs.eprover_ml,
            requests,
            self.cores,
            self.deadline,
            |number, outcome| {
                let job = &open[number];
                let (problem, setup) = (job.problem.info.clone(), Arc::new(job.setup(&machine)));
                let run = Run { problem, setup, limits: job.limits, outcome };
                store.add([Ok(run.clone())])?;
                agenda.answer(job, &run, false);
                Ok(())
            },
        )
    }

    fn run_on_cluster(
        &self,
        slurm: &Slurm,
        store: &mut Store,
        agenda: &mut Agenda<impl FnMut(Progress)>,
    ) -> Result<()> {
        let mut dispatcher =
            Dispatcher::new(slurm, &self.programs.eprover_ml, self.deadline, store)?;
        // The first round submits nothing, and waits for the arrays of an interrupted batch.
        for is_first_round in iter::once(true).chain(iter::repeat(false)) {
            let machines = slurm::get_machines(store, &this_machine())?;
            let open = self.settle(store, agenda, &machines)?;
            let create_order = |job: &Job| Order {
                problem: (*job.problem.info).clone(),
                setup: job.setup(""),
                request: self.request(job),
            };
            let orders = open.iter().filter(|_| !is_first_round).map(create_order).collect();
            let mut by_problem: HashMap<_, Vec<_>> = HashMap::new();
            for job in &open {
                by_problem.entry(&job.problem.info.digest).or_default().push(job);
            }
            let summary = dispatcher.run_round(store, orders, |run| {
                for job in by_problem.get(&run.problem.digest).into_iter().flatten() {
                    if job.is_answered_by(run) {
                        agenda.answer(job, run, false);
                    }
                }
            })?;
            let missing_count = agenda.open().len();
            if missing_count == 0 || dispatcher.is_past_deadline() {
                break;
            }
            if !is_first_round {
                dispatcher.check_retry(summary, missing_count, missing_count < open.len())?;
            }
        }
        Ok(())
    }

    /// Answers the jobs that earlier runs settle, each from the closest run, and gives the rest.
    fn settle<'a>(
        &self,
        store: &Store,
        agenda: &mut Agenda<'a, impl FnMut(Progress)>,
        machines: &[String],
    ) -> Result<Vec<Job<'a>>> {
        for job in agenda.open() {
            let foreign = |run: &Run| {
                run.setup.build != job.prover.build || !machines.contains(&run.setup.machine)
            };
            let mut earlier = store.runs_of(&job.problem.info, job.prover.identity())?;
            earlier.retain(|run| self.reuse == Reuse::Training || !foreign(run));
            earlier.retain(|run| run.outcome.attachment.is_some() || !job.wants_attachment());
            earlier.retain(|run| !(self.retry_failures && run.outcome.status.is_failure()));
            earlier.sort_by_key(|run| (foreign(run), run.limits.cpu.abs_diff(job.limits.cpu)));
            let implied = |run: Run| {
                let outcome = run.settles(job.limits, self.reuse)?;
                Some(Run { limits: job.limits, outcome, ..run })
            };
            if let Some(run) = earlier.into_iter().find_map(implied) {
                agenda.answer(&job, &run, true);
            }
        }
        Ok(agenda.open())
    }

    fn request(&self, job: &Job) -> Request {
        let Job { problem, prover, limits } = *job;
        let keep = self.keep.as_ref().map(|directory| get_kept_stem(directory, job));
        let sources = problem.files.iter().map(|source| &source.stamp);
        Request {
            template: prover.template.clone(),
            environment: prover.environment.clone(),
            files: prover.files.iter().chain(sources).cloned().collect(),
            problem: problem.path.clone(),
            is_problem_empty: problem.is_empty,
            root: problem.root.clone(),
            limits,
            keep,
        }
    }
}

/// Jobs that ask the same question get the same run.
type Question<'a> = (&'a str, &'a Identity, Limits, bool);

/// Which jobs have their outcome, and which questions are open.
struct Agenda<'a, F> {
    jobs: &'a [Job<'a>],
    outcomes: Vec<Option<Outcome>>,
    /// For each open question, where its problem first appears and which jobs ask it.
    askers: HashMap<Question<'a>, (usize, Vec<usize>)>,
    progress: F,
}

impl<'a, F: FnMut(Progress)> Agenda<'a, F> {
    fn new(jobs: &'a [Job<'a>], progress: F) -> Self {
        let (mut problems, mut askers) = (HashMap::new(), HashMap::new());
        for (index, job) in jobs.iter().enumerate() {
            let first = *problems.entry(&job.problem.info.digest).or_insert(index);
            askers.entry(job.question()).or_insert((first, Vec::new())).1.push(index);
        }
        Self { jobs, outcomes: vec![None; jobs.len()], askers, progress }
    }

    /// One job for each open question, problem by problem.
    fn open(&self) -> Vec<Job<'a>> {
        let mut places: Vec<_> = self.askers.values().map(|(first, all)| (first, all[0])).collect();
        places.sort_unstable();
        places.into_iter().map(|(_, index)| self.jobs[index]).collect()
    }

    fn answer(&mut self, job: &Job<'a>, run: &Run, reused: bool) {
        let (_, askers) = self.askers.remove(&job.question()).unwrap_or_default();
        for (place, index) in askers.into_iter().enumerate() {
            let (setup, outcome) = (&run.setup, &run.outcome);
            (self.progress)(Progress { index, setup, outcome, reused: reused || place > 0 });
            self.outcomes[index] = Some(outcome.clone());
        }
    }
}
