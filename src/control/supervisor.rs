//! The process that parsed the input. It is the snapshot that attempts are forked from, and it
//! alone owns the limits, the status line and the output.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::Policy;
use super::attempt::{Attempt, Message};
use super::context::Context;
use super::plan::{Plan, Slice};
use super::trace::Event;
use crate::features::Features;
use crate::prover::process::{self, Ended, Fork, Limits};
use crate::prover::{Exit, fail};

/// CPU seconds that the probe gets to reach its checkpoint, before a plan is made without it.
pub const PROBE_SECONDS: f64 = 0.1;

/// The CPU seconds to plan for at first when there is no limit, or a longer one.
const FIRST_HORIZON: f64 = 300.0;

/// Less CPU time than this is not worth waking up for.
const GRAIN: f64 = 0.001;

/// What a new attempt is to do.
pub struct Assignment {
    /// The socket to the supervisor; none if the supervisor itself has become the attempt.
    pub line: Option<UnixStream>,
    pub strategy: usize,
    pub is_probe: bool,
    /// The CPU seconds that there are to plan for.
    pub horizon: f64,
}

pub struct Supervisor<'a> {
    context: &'a Context,
    limits: Limits,
    /// CPU seconds that parsing took. Clausification takes time in proportion, so no slice is
    /// shorter.
    setup: f64,
    /// The best that are known: those of the checkpoint, once there has been one.
    features: Features,
    agenda: VecDeque<Slice>,
    /// The CPU seconds that the agenda was planned for.
    horizon: f64,
    /// The CPU seconds of the whole tree at which the problem is declined.
    patience: f64,
    attempts: Vec<Attempt>,
    /// How many may run at a time: the cores, or fewer if memory has proved short.
    width: usize,
    /// By strategy, how far an attempt got that is gone. If it ended by itself, it would only do
    /// so again, and this is infinite.
    reached: HashMap<usize, f64>,
    /// Whether any attempt has been forked.
    probing: bool,
    /// Whether any plan has been made.
    planned: bool,
    /// Whether the one remaining attempt has the run's result.
    settled: bool,
    /// Whether time is up, and that attempt has been told so.
    winding_up: bool,
    /// What to report if no strategy is left.
    failure: Exit,
    /// If a clause set is to be printed: the first attempt that saturated without a verdict.
    inconclusive: Option<Ended>,
}

impl<'a> Supervisor<'a> {
    pub fn new(context: &'a Context) -> Self {
        let mut supervisor = Self {
            context,
            limits: process::take_over_limits(),
            setup: process::cpu_time(),
            agenda: [Slice { strategy: 0, until: Some(PROBE_SECONDS) }].into(),
            features: context.features.clone(),
            horizon: 0.0,
            patience: f64::INFINITY,
            attempts: Vec::new(),
            width: context.cores,
            reached: HashMap::new(),
            probing: false,
            planned: false,
            settled: false,
            winding_up: false,
            failure: Exit::Incomplete,
            inconclusive: None,
        };
        supervisor.horizon = supervisor.left(supervisor.deadline()).clamp(GRAIN, FIRST_HORIZON);
        supervisor
    }

    /// Carries out the plan and ends the process. Returns only in an attempt.
    pub fn run(mut self) -> Assignment {
        loop {
            self.enforce_time_limits();
            if self.used() >= self.patience {
                self.decline();
            }
            self.end_slices();
            if let Some(assignment) = self.start_slices() {
                return assignment;
            }
            if self.running().count() == 0 {
                self.widen();
                continue;
            }
            let children = self.attempts.iter().map(|attempt| &attempt.child);
            if let Some(index) = process::ready(children, self.time_to_next_event()) {
                self.hear(index);
            }
        }
    }

    fn running(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.is_running())
    }

    fn deadline(&self) -> f64 {
        self.limits.soft.min(self.limits.hard)
    }

    /// CPU seconds of the whole tree.
    fn used(&self) -> f64 {
        process::cpu_time() + self.attempts.iter().map(|it| it.child.cpu_time()).sum::<f64>()
    }

    /// CPU seconds until the whole tree has used `limit` on each core.
    fn left(&self, limit: f64) -> f64 {
        limit * self.context.cores as f64 - self.used()
    }

    /// CPU seconds that each running attempt may still use. None may have more than one core's
    /// worth in all, since callers take the limit for a bound on the time that they wait.
    fn allowance(&self) -> f64 {
        let share = self.left(self.deadline()) / self.running().count().max(1) as f64;
        let own = self.running().map(|it| self.deadline() - self.setup - it.child.cpu_time());
        own.fold(share, f64::min)
    }

    /// A process uses at most a second of CPU time in a second, so nothing is due before this.
    fn time_to_next_event(&self) -> Duration {
        let limit = self.allowance().min((self.patience - self.used()) / self.width as f64);
        let slices = self.running().map(|attempt| attempt.until - attempt.spent());
        Duration::from_secs_f64(slices.fold(limit, f64::min).clamp(GRAIN, 1.0))
    }

    fn enforce_time_limits(&mut self) {
        if self.allowance() > 0.0 {
            return;
        }
        if self.limits.soft.is_finite() && !self.attempts.is_empty() {
            // One attempt ends in good order, and prints whatever the user has asked for.
            self.limits.soft = f64::INFINITY;
            let index = self.select_reporting_attempt();
            self.winding_up = true;
            self.settle_on(index).child.wind_up();
        } else if self.settled {
            // It ignores this if it is printing a proof, and keeps its answers if it has any.
            self.limits.hard = f64::INFINITY;
            self.winding_up = true;
            self.attempts[0].child.wind_up();
        } else {
            self.give_up(Exit::Time);
        }
    }

    /// The attempt whose state is printed at the soft limit. One that has just started has derived
    /// nothing, so a clause set comes from the one with the most CPU time.
    fn select_reporting_attempt(&self) -> usize {
        let cpu_time = |&index: &usize| self.attempts[index].child.cpu_time();
        let index = match self.context.prints_clause_set {
            true => (0..self.attempts.len()).max_by(|a, b| cpu_time(a).total_cmp(&cpu_time(b))),
            false => self.attempts.iter().position(Attempt::is_running),
        };
        index.unwrap_or(0)
    }

    fn end_slices(&mut self) {
        let is_due =
            |attempt: &Attempt| attempt.is_running() && attempt.spent() + GRAIN >= attempt.until;
        while let Some(index) = self.attempts.iter().position(is_due) {
            if self.agenda.is_empty() && self.attempts.len() == 1 && self.carries_on_alone() {
                self.attempts[index].until = f64::INFINITY;
            } else {
                self.suspend(index);
            }
        }
    }

    /// A single pick is made among strategies that all start as the probe does, so there is
    /// nothing to gain by leaving a slow probe.
    fn carries_on_alone(&self) -> bool {
        self.context.policy.is_none()
            && matches!(self.context.source.model().policy, Policy::Pick(_))
    }

    /// Pauses an attempt if it may be wanted again and memory allows; otherwise ends it.
    fn suspend(&mut self, index: usize) {
        let attempt = &mut self.attempts[index];
        attempt.child.pause();
        attempt.resting_memory = attempt.child.resident_memory();
        let strategy = attempt.strategy;
        let wanted = self.agenda.is_empty()
            || self.is_scheduled(strategy)
            || self.context.prints_clause_set && self.select_reporting_attempt() == index
            || self.left(self.deadline()) > self.horizon;
        let allowance = self.limits.memory.unwrap_or(process::physical_memory().min(4 << 30)) / 4;
        if !wanted || self.resting_memory() > allowance {
            self.evict(index);
        }
    }

    /// Ends a paused attempt. A longer slice may start its strategy again.
    fn evict(&mut self, index: usize) {
        let attempt = self.attempts.swap_remove(index);
        self.reached.insert(attempt.strategy, attempt.spent());
        attempt.kill();
    }

    fn is_scheduled(&self, strategy: usize) -> bool {
        self.agenda.iter().any(|slice| slice.strategy == strategy)
    }

    fn resting_memory(&self) -> u64 {
        let paused = self.attempts.iter().filter(|attempt| !attempt.is_running());
        paused.map(|attempt| attempt.resting_memory).sum()
    }

    /// Gives each idle core the next slice that can run.
    fn start_slices(&mut self) -> Option<Assignment> {
        while self.running().count() < self.width {
            let is_free = |slice: &Slice| self.running().all(|a| a.strategy != slice.strategy);
            let next = self.agenda.iter().position(is_free)?;
            let slice @ Slice { strategy, until } = self.agenda.remove(next)?;
            if !self.can_advance(slice) {
                continue;
            }
            let until = until.map_or(f64::INFINITY, |seconds| seconds + self.setup);
            let known = self.attempts.iter().position(|attempt| attempt.strategy == strategy);
            let spent = known.map(|index| self.attempts[index].spent());
            if known.is_none() {
                match self.fork_with_eviction() {
                    Ok(Fork::Parent(child)) => self.attempts.push(Attempt::new(child, strategy)),
                    Ok(Fork::Child(line)) => {
                        let (line, horizon) = (Some(line), self.horizon);
                        let is_probe = !self.probing && strategy == 0;
                        return Some(Assignment { line, strategy, is_probe, horizon });
                    }
                    Err(error) if !process::is_resource_shortage(&error) => {
                        fail(Exit::System, format!("cannot start an attempt: {error}"))
                    }
                    Err(error) if self.attempts.is_empty() => {
                        return Some(self.search_in_process(strategy, &error));
                    }
                    // The slice waits until a running attempt has ended or can be evicted.
                    Err(_) => {
                        self.agenda.insert(next, slice);
                        return None;
                    }
                }
                self.probing = true;
            }
            let index = known.unwrap_or(self.attempts.len() - 1);
            self.context.trace.record_for(
                self.attempts[index].child.id(),
                0,
                spent.unwrap_or(0.0),
                || Event::Slice {
                    strategy: self.context.get_strategy(strategy).name,
                    until: until.is_finite().then_some(until),
                },
            );
            self.attempts[index].until = until;
            self.attempts[index].memory_was_shared = self.width > 1;
            self.attempts[index].child.resume();
            self.share_memory();
        }
        None
    }

    /// Whether the slice would take its strategy further than it has been.
    fn can_advance(&self, Slice { strategy, until }: Slice) -> bool {
        let attempt = self.attempts.iter().find(|attempt| attempt.strategy == strategy);
        // To start again is worth it only for a good deal more than the same again.
        let repeated = self.reached.get(&strategy).map_or(0.0, |seconds| 1.5 * seconds);
        let until = until.map_or(f64::INFINITY, |seconds| seconds + self.setup);
        attempt.map_or(repeated, Attempt::spent) + GRAIN < until
            && self.context.permits_strategy(strategy)
    }

    /// Forks. While descriptors or processes are short, evicts the paused attempt that loses least:
    /// one without another slice, and among those the one with the least CPU time.
    fn fork_with_eviction(&mut self) -> io::Result<Fork> {
        loop {
            let error = match process::fork() {
                Err(error) if process::is_resource_shortage(&error) => error,
                result => return result,
            };
            let paused = self.attempts.iter().enumerate().filter(|(_, it)| !it.is_running());
            let cheapest = paused.min_by_key(|(_, attempt)| {
                (self.is_scheduled(attempt.strategy), (attempt.spent() / GRAIN) as u64)
            });
            self.evict(cheapest.ok_or(error)?.0);
        }
    }

    /// The fallback when not even one attempt can be forked: this process searches for the rest of
    /// the time under the probe's strategy, which is complete, or else under `next_strategy`.
    fn search_in_process(&self, next_strategy: usize, error: &io::Error) -> Assignment {
        let strategy = if self.is_open(0) { 0 } else { next_strategy };
        eprintln!("eprover: Warning: cannot start an attempt, so only one strategy runs: {error}");
        let own_limit = |limit: f64| limit.min(process::get_own_cpu_time() + self.left(limit));
        let (soft, hard) = (own_limit(self.limits.soft), own_limit(self.limits.hard));
        process::become_attempt(Limits { soft, hard, ..self.limits });
        Assignment { line: None, strategy, is_probe: false, horizon: self.horizon }
    }

    /// Whether `strategy` may run, and more time could make it succeed.
    fn is_open(&self, strategy: usize) -> bool {
        self.reached.get(&strategy) != Some(&f64::INFINITY)
            && self.context.permits_strategy(strategy)
    }

    fn share_memory(&self) {
        let Some(limit) = self.limits.memory else { return };
        let held = process::resident_memory(std::process::id()) + self.resting_memory();
        let cores = if self.settled { 1 } else { self.width as u64 };
        self.running()
            .for_each(|attempt| attempt.child.limit_memory(limit.saturating_sub(held) / cores));
    }

    /// Plans again when the agenda has run out: at first because the probe never reached its
    /// checkpoint, and after that for twice the time.
    fn widen(&mut self) {
        let strategies = 0..self.context.count_strategies();
        if !strategies.clone().any(|strategy| self.is_open(strategy)) {
            self.give_up(self.failure);
        }
        if std::mem::replace(&mut self.planned, true) {
            self.horizon *= 2.0;
        } else {
            process::print(
                "# auto-ml: no checkpoint was reached, so the plan goes by the input alone\n",
            );
        }
        // A single pick declines by what the checkpoint shows, or not at all.
        let may_decline = self.context.may_decline && !self.carries_on_alone();
        let mut plan = self.context.make_plan(&self.features, self.horizon, may_decline);
        if self.context.policy.is_some() {
            if plan.slices.is_empty() {
                self.decline();
            }
            // Unlike a model's slices, these need not grow with the horizon.
            plan.slices.retain(|&slice| self.can_advance(slice));
        }
        plan.slices.retain(|slice| self.is_open(slice.strategy));
        if plan.slices.is_empty() {
            let rest: Vec<_> = strategies.filter(|&it| self.is_open(it)).collect();
            let until = Some(self.horizon / rest.len() as f64);
            plan.slices.extend(rest.into_iter().map(|strategy| Slice { strategy, until }));
        }
        self.follow(plan);
    }

    fn hear(&mut self, index: usize) {
        let Some(messages) = self.attempts[index].receive() else {
            let attempt = self.attempts.swap_remove(index);
            let (strategy, until) = (attempt.strategy, Some(attempt.until));
            let ended = attempt.child.wait();
            if ended.status.code() == Some(Exit::Memory as i32) && attempt.memory_was_shared {
                self.width = self.width.div_ceil(2);
                self.agenda.push_front(Slice { strategy, until });
            } else {
                self.reached.insert(strategy, f64::INFINITY);
            }
            return self.judge(ended);
        };
        // A result makes the plan that came just before it moot.
        let settles = messages.iter().any(|message| matches!(message, Message::Settled));
        for message in messages {
            if let Message::Planned { features, plan, adopts, comment } = message {
                process::print(comment);
                if !settles && !self.settled {
                    self.features = features;
                    self.adopt_plan(index, plan, adopts);
                }
            }
        }
        if settles {
            self.settle_on(index).child.resume();
        }
    }

    fn follow(&mut self, plan: Plan) {
        if plan.slices.is_empty() {
            self.decline();
        }
        self.agenda = plan.slices.into();
        self.patience = self.patience.min(self.used() + plan.patience.unwrap_or(f64::INFINITY));
    }

    fn decline(&mut self) -> ! {
        self.dismiss_attempts();
        self.context.trace.record(0, || Event::Decline);
        process::print(
            "\n# Failure: Declined, as the problem looks hopeless!\n# SZS status GaveUp\n",
        );
        process::exit(Exit::Incomplete as i32)
    }

    fn adopt_plan(&mut self, probe: usize, plan: Plan, adopts: Option<usize>) {
        self.follow(plan);
        self.planned = true;
        // Decoded here once, it need not be in every attempt.
        self.context.source.model();
        let mut probe = self.attempts.swap_remove(probe);
        match adopts.filter(|&adopted| self.attempts.iter().all(|a| a.strategy != adopted)) {
            Some(adopted) => {
                probe.head_start = probe.child.cpu_time();
                probe.strategy = adopted;
                probe.until = 0.0;
                self.attempts.push(probe);
            }
            None => drop(probe.kill()),
        }
    }

    /// Leaves only one attempt, and lets it run to its end.
    fn settle_on(&mut self, index: usize) -> &mut Attempt {
        let mut winner = self.attempts.swap_remove(index);
        self.dismiss_attempts();
        winner.until = f64::INFINITY;
        self.attempts.push(winner);
        self.agenda.clear();
        (self.settled, self.patience) = (true, f64::INFINITY);
        self.share_memory();
        &mut self.attempts[0]
    }

    /// Ends the run if the attempt that has ended speaks for it.
    fn judge(&mut self, mut ended: Ended) {
        let settled = std::mem::take(&mut self.settled);
        let is = |exit: Exit| ended.status.code() == Some(exit as i32);
        match ended.status.code() {
            None => {
                ended.forward_errors();
                eprintln!("eprover: Warning: an attempt crashed ({})", ended.status);
            }
            Some(_) if is(Exit::Memory) => self.failure = Exit::Memory,
            Some(_) if is(Exit::Incomplete) && !settled => {
                if self.context.prints_clause_set {
                    self.inconclusive.get_or_insert(ended);
                }
            }
            // A verdict, one of the user's limits, or an error that no strategy would escape.
            Some(code) => self.exit_with_output(ended, code),
        }
        if self.winding_up {
            self.give_up(Exit::Time);
        }
    }

    fn exit_with_output(&mut self, mut ended: Ended, code: i32) -> ! {
        self.dismiss_attempts();
        ended.forward_errors();
        if let Err(error) = ended.forward_output() {
            fail(Exit::System, format!("cannot read the result: {error}"));
        }
        process::exit(code)
    }

    fn dismiss_attempts(&mut self) {
        self.attempts.iter().for_each(|attempt| attempt.child.kill());
        self.attempts.drain(..).for_each(|attempt| drop(attempt.child.wait()));
    }

    fn give_up(&mut self, reason: Exit) -> ! {
        if let Some(ended) = self.inconclusive.take() {
            self.exit_with_output(ended, Exit::Incomplete as i32);
        }
        self.dismiss_attempts();
        process::exit_unsolved(reason)
    }
}
