//! Comparing provers: who solved what under one CPU limit on one machine.

mod contradictions;
mod data;
mod html;
mod tables;

pub use contradictions::Contradiction;

use super::error::{Result, refuse};
use super::run::seconds;
use super::{ProblemInfo, Reuse, Run, Setup, Status, Store};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

/// Which runs to report on. The default is all of them, compared where most were made.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The digests of the problems, if not all.
    pub problems: Option<HashSet<String>>,
    /// The names of the provers, if not all.
    pub provers: Vec<String>,
    /// A part of the machine's description.
    pub machine: Option<String>,
    /// The CPU limit. The default is the last batch's, or else the most common.
    pub limit: Option<Duration>,
    /// Whether to compare only on problems for which every prover has a result.
    pub common: bool,
    /// With [`Reuse::Training`], a prover's builds and machines are pooled.
    pub reuse: Reuse,
}

/// A prover in the comparison, or the virtual best of them all.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Its name, numbered if several setups share it.
    pub name: String,
    /// What ran; nothing for the virtual best.
    pub setup: Option<Arc<Setup>>,
    /// How many problems ended in each status.
    pub statuses: BTreeMap<Status, usize>,
    /// The problems that no other entrant solved.
    pub unique: usize,
    /// The CPU time of its solutions.
    pub solving_time: Duration,
}

impl Entrant {
    /// The problems that it has a result for.
    pub fn attempted(&self) -> usize {
        self.count(|_| true)
    }

    /// The problems that it answered within the limit.
    pub fn solved(&self) -> usize {
        self.count(Status::is_solved)
    }

    /// Its mean CPU seconds a problem, with twice the limit for each that it did not solve.
    pub fn par2(&self, limit: Duration) -> f64 {
        let penalty = 2.0 * seconds(limit) * (self.attempted() - self.solved()) as f64;
        (seconds(self.solving_time) + penalty) / self.attempted().max(1) as f64
    }

    fn count(&self, counts: impl Fn(Status) -> bool) -> usize {
        self.statuses.iter().filter(|(status, _)| counts(**status)).map(|(_, count)| count).sum()
    }

    fn add(&mut self, cell: &Cell) {
        *self.statuses.entry(cell.status).or_default() += 1;
        if cell.status.is_solved() {
            self.solving_time += cell.cpu;
        }
    }
}

/// One entrant's result on one problem, under the report's limit.
#[derive(Clone, Copy)]
struct Cell {
    entrant: usize,
    status: Status,
    cpu: Duration,
}

/// A problem and the results on it.
struct Line {
    problem: Arc<ProblemInfo>,
    cells: Vec<Cell>,
}

impl Line {
    fn solutions(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.status.is_solved())
    }
}

/// A comparison, to be written in one of four formats.
pub struct Report {
    /// Wrong answers, among the selected runs of any limit and machine.
    pub contradictions: Vec<Contradiction>,
    /// The CPU limit of the comparison.
    pub limit: Duration,
    /// Its machine.
    pub machine: String,
    /// The provers, best first.
    pub entrants: Vec<Entrant>,
    /// The fastest solution of each problem.
    pub virtual_best: Entrant,
    /// What the comparison leaves out, and where it is uneven.
    pub notes: Vec<String>,
    lines: Vec<Line>,
    runs: Vec<Run>,
}

impl Report {
    /// Reports on the selected runs of a store.
    pub fn of_store(store: &Store, selection: &Selection) -> Result<Self> {
        let Selection { problems, provers, machine, .. } = selection;
        let (mut runs, mut names) = (Vec::new(), HashSet::new());
        store.for_each_run(|mut run| {
            if problems.as_ref().is_none_or(|digests| digests.contains(&run.problem.digest))
                && (provers.is_empty() || provers.contains(&run.setup.name))
                && machine.as_ref().is_none_or(|part| run.setup.machine.contains(part))
            {
                names.extend(provers.iter().filter(|name| **name == run.setup.name));
                run.outcome.attachment = None;
                runs.push(run);
            }
            Ok(())
        })?;
        if let Some(name) = provers.iter().find(|name| !names.contains(name)) {
            refuse!("none of the selected runs is by a prover called {name}");
        }
        if runs.is_empty() && (problems.is_some() || machine.is_some()) {
            refuse!("{} has no runs of that selection", store.path().display());
        }
        let limit = selection.limit.or(store.last_limit()?);
        Ok(Self::new(runs, limit, selection.common, selection.reuse))
    }

    /// Compares `runs` under `limit`, or else under their most common one. The other arguments
    /// are as in [`Selection`].
    pub fn new(runs: Vec<Run>, limit: Option<Duration>, common: bool, reuse: Reuse) -> Self {
        let pooled = reuse == Reuse::Training;
        let machine = most_common(runs.iter().map(|run| &*run.setup.machine)).unwrap_or_default();
        let on_machine = |run: &&Run| pooled || run.setup.machine == machine;
        let limits = runs.iter().filter(on_machine).map(|run| run.limits.cpu);
        let limit = limit.or_else(|| most_common(limits)).unwrap_or_default();

        let (mut entrants, mut lines) = tabulate(runs.iter().filter(on_machine), limit, pooled);
        let uneven = lines.iter().filter(|line| line.cells.len() < entrants.len()).count();
        lines.retain(|line| !common || line.cells.len() == entrants.len());
        let virtual_best = score(&mut entrants, &lines);
        rank(&mut entrants, &mut lines, limit);

        let elsewhere = runs.iter().filter(|run| !on_machine(run));
        let silent = runs.iter().filter(on_machine).filter(|run| under(run, limit).is_none());
        let silent: Vec<_> = silent.map(|run| run.limits.cpu).collect();
        let mut notes = Vec::new();
        if let Some(other) = most_common(elsewhere.clone().map(|run| &run.setup.machine)) {
            let count = elsewhere.count();
            notes.push(format!(
                "Runs left out as on other machines, such as {other}: {count} (--machine)"
            ));
        }
        if let Some(other) = most_common(silent.iter().copied()).map(seconds) {
            let count = silent.len();
            notes.push(format!(
                "Runs left out as under other limits, such as {other} s: {count} (--limit)"
            ));
        }
        if uneven > 0 {
            notes.push(match common {
                true => format!("Problems left out as not run by every prover: {uneven}"),
                false => {
                    format!("Problems counted though not run by every prover: {uneven} (--common)")
                }
            });
        }
        let machine = if pooled { "any machine" } else { machine }.to_owned();
        let contradictions = contradictions::find(&runs);
        Self { contradictions, limit, machine, entrants, virtual_best, notes, lines, runs }
    }

    /// Each folder's name, its number of problems, and the solved counts of the entrants followed
    /// by that of the virtual best.
    fn folders(&self) -> impl Iterator<Item = (&str, usize, Vec<usize>)> {
        self.lines.chunk_by(|a, b| a.problem.folder == b.problem.folder).map(|lines| {
            let mut solved = vec![0; self.entrants.len()];
            lines.iter().flat_map(Line::solutions).for_each(|cell| solved[cell.entrant] += 1);
            solved.push(lines.iter().filter(|line| line.solutions().next().is_some()).count());
            (&*lines[0].problem.folder, lines.len(), solved)
        })
    }
}

fn most_common<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

/// The status and time that `run` implies under another CPU limit.
fn under(run: &Run, cpu: Duration) -> Option<(Status, Duration)> {
    let outcome = run.settles(super::Limits { cpu, ..run.limits }, Reuse::Benchmark)?;
    Some((outcome.status, outcome.cpu))
}

/// Arranges results by problem and entrant. Of several for one cell, the one counts that tells
/// something about CPU time and was made nearest to the limit.
fn tabulate<'a>(
    runs: impl Iterator<Item = &'a Run>,
    limit: Duration,
    pooled: bool,
) -> (Vec<Entrant>, Vec<Line>) {
    let mut entrants = Vec::new();
    let mut numbers = HashMap::new();
    let mut results: HashMap<&str, Vec<(usize, &Run)>> = HashMap::new();
    for run in runs.filter(|run| under(run, limit).is_some()) {
        let key = (&run.setup.identity, (!pooled).then_some(&run.setup.build));
        let entrant = *numbers.entry(key).or_insert_with(|| {
            let (name, setup) = (run.setup.name.clone(), Some(run.setup.clone()));
            entrants.push(Entrant { name, setup, ..Entrant::default() });
            entrants.len() - 1
        });
        results.entry(&run.problem.digest).or_default().push((entrant, run));
    }
    let line = |mut results: Vec<(usize, &Run)>| {
        results.sort_by_key(|&(entrant, run)| {
            (entrant, run.outcome.status == Status::WallTimeout, run.limits.cpu.abs_diff(limit))
        });
        results.dedup_by_key(|(entrant, _)| *entrant);
        let mut cells = Vec::with_capacity(results.len());
        cells.extend(results.iter().filter_map(|&(entrant, run)| {
            under(run, limit).map(|(status, cpu)| Cell { entrant, status, cpu })
        }));
        Line { problem: results[0].1.problem.clone(), cells }
    };
    let mut lines: Vec<_> = results.into_values().map(line).collect();
    lines.sort_unstable_by(|a, b| a.problem.cmp(&b.problem));

    let mut namesakes: HashMap<String, Vec<&mut Entrant>> = HashMap::new();
    for entrant in &mut entrants {
        namesakes.entry(entrant.name.clone()).or_default().push(entrant);
    }
    for group in namesakes.into_values().filter(|group| group.len() > 1) {
        (1..).zip(group).for_each(|(number, entrant)| entrant.name += &format!("#{number}"));
    }
    (entrants, lines)
}

/// Counts every entrant's results, and gives the virtual best.
fn score(entrants: &mut [Entrant], lines: &[Line]) -> Entrant {
    let mut best = Entrant { name: "virtual best".to_owned(), ..Entrant::default() };
    for line in lines {
        line.cells.iter().for_each(|cell| entrants[cell.entrant].add(cell));
        let fastest = line.solutions().min_by_key(|cell| cell.cpu);
        if let (Some(only), 1) = (fastest, line.solutions().count()) {
            entrants[only.entrant].unique += 1;
        }
        best.add(fastest.unwrap_or(&line.cells[0]));
    }
    best
}

/// Puts the best entrants first, and renumbers the cells to match.
fn rank(entrants: &mut Vec<Entrant>, lines: &mut [Line], limit: Duration) {
    let mut ranked: Vec<_> = entrants.drain(..).enumerate().collect();
    ranked.sort_by_cached_key(|(_, entrant)| {
        let par2 = Duration::from_secs_f64(entrant.par2(limit));
        (Reverse(entrant.solved()), par2, entrant.name.clone())
    });
    let mut places = vec![0; ranked.len()];
    for (place, (number, entrant)) in ranked.into_iter().enumerate() {
        places[number] = place;
        entrants.push(entrant);
    }
    for line in lines {
        line.cells.iter_mut().for_each(|cell| cell.entrant = places[cell.entrant]);
        line.cells.sort_unstable_by_key(|cell| cell.entrant);
    }
}
