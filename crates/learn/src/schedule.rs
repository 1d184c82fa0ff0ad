//! Sharing a time limit among solvers, to solve as many as possible of some weighted problems.

use serde::{Deserialize, Serialize};

use super::{InvalidModel, Neighbour, Table, require};

/// A solver's turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    /// Its column of times.
    pub solver: usize,
    /// How long it may run.
    pub seconds: f64,
}

/// The problems that each solver is known to solve, and how soon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Successes {
    problems: usize,
    /// For each solver, its times in rising order, each with the problems that take so long.
    solvers: Vec<Vec<(f64, Vec<u32>)>>,
}

impl From<&Table<Option<f64>>> for Successes {
    /// From a row for each problem, with each solver's seconds to an answer.
    fn from(times: &Table<Option<f64>>) -> Self {
        let solver = |column| {
            let solved = times.column(column).zip(0..).filter_map(|(time, row)| Some((time?, row)));
            let mut solved = Vec::from_iter(solved);
            solved.sort_by(|a, b| a.0.total_cmp(&b.0));
            let alike = solved.chunk_by(|a, b| a.0 == b.0);
            alike.map(|all| (all[0].0, all.iter().map(|it| it.1).collect())).collect()
        };
        Self { problems: times.len(), solvers: (0..times.columns()).map(solver).collect() }
    }
}

impl Successes {
    /// The number of problems, solved or not.
    pub fn problems(&self) -> usize {
        self.problems
    }

    /// The number of solvers.
    pub fn solvers(&self) -> usize {
        self.solvers.len()
    }

    /// For each problem, whether any solver solves it.
    pub fn solved(&self) -> Vec<bool> {
        let mut solved = vec![false; self.problems];
        let rows = self.solvers.iter().flatten().flat_map(|(_, rows)| rows);
        rows.for_each(|&row| solved[row as usize] = true);
        solved
    }

    /// Checks what has been decoded. After that no method panics.
    pub fn validate(&self) -> Result<(), InvalidModel> {
        let is_sane = |(time, rows): &(f64, Vec<u32>)| {
            (0.0..1e9).contains(time) && rows.iter().all(|&row| (row as usize) < self.problems)
        };
        let is_valid = |all: &Vec<_>| all.iter().all(is_sane) && all.is_sorted_by_key(|it| it.0);
        require(self.solvers.iter().all(is_valid), "its times are not those of its problems")
    }

    /// Plans at most one slice for each solver, together as long as `limit`, for a problem that
    /// resembles the known ones by their `weights`. Each time that one is solved, it keeps the share
    /// `repeat_worth` of its weight.
    ///
    /// Like Streeter and Golovin's greedy schedule, it keeps buying the extension of a slice that
    /// solves the most weight for each second. What is left over stretches all slices alike. The
    /// solver bought first runs first.
    pub fn plan(&self, mut weights: Vec<f64>, limit: f64, repeat_worth: f64) -> Vec<Slice> {
        // No run is free: this keeps a time of 0 from having an infinite rate.
        let price = |time: f64| time.max(limit / 1000.0);
        let mut open: Vec<_> = self.solvers.iter().map(Vec::as_slice).collect();
        let (mut bought, mut order) = (vec![0.0; open.len()], Vec::new());
        // Buying from one solver never raises another's rate, so old rates are upper bounds.
        let mut rates = vec![f64::INFINITY; open.len()];
        let leader = |rates: &[f64]| {
            let hopeful = (0..rates.len()).filter(|&solver| rates[solver] > 0.0);
            hopeful.min_by(|&a, &b| rates[b].total_cmp(&rates[a]))
        };
        while let Some(solver) = leader(&rates) {
            let left = limit - bought.iter().sum::<f64>();
            let (mut gain, mut best) = (0.0, (0.0, 0.0));
            for (time, rows) in
                open[solver].iter().take_while(|it| price(it.0) - bought[solver] <= left)
            {
                gain += rows.iter().map(|&row| weights[row as usize]).sum::<f64>();
                let rate = gain / (price(*time) - bought[solver]);
                if rate > best.0 {
                    best = (rate, price(*time));
                }
            }
            rates[solver] = best.0;
            if leader(&rates) == Some(solver) {
                if !order.contains(&solver) {
                    order.push(solver);
                }
                (rates[solver], bought[solver]) = (f64::INFINITY, best.1);
                let solved;
                (solved, open[solver]) =
                    open[solver].split_at(open[solver].partition_point(|it| it.0 <= best.1));
                solved
                    .iter()
                    .flat_map(|it| &it.1)
                    .for_each(|&row| weights[row as usize] *= repeat_worth);
            }
        }
        let stretch = limit / bought.iter().sum::<f64>();
        order
            .into_iter()
            .map(|solver| Slice { solver, seconds: bought[solver] * stretch })
            .collect()
    }
}

/// Shares `limit` among all solvers, for the best chance on a problem that resembles `problems`.
///
/// Unlike [`Successes::plan`], it takes a known time `t` as a rough guide: `s` seconds succeed with the odds `(s/t)^1.5`.
/// Starting from equal slices, each round moves time to where a second adds most to the chance that any succeeds.
/// The solver with the best chance for each second runs first.
pub fn balance_slices(
    problems: &[Neighbour],
    times: &Table<Option<f64>>,
    limit: f64,
) -> Vec<Slice> {
    const ROUNDS: usize = 15;
    let chance = |seconds: f64, time: Option<f64>| {
        let ratio = time.map_or(0.0, |time| seconds / time.max(limit / 1000.0));
        1.0 - (1.0 + ratio * ratio.sqrt()).recip()
    };
    let mut shares = vec![limit / times.columns() as f64; times.columns()];
    for _ in 0..ROUNDS {
        // Derivatives by the logarithm of each share, but for a constant factor.
        let mut gains = vec![1e-9; shares.len()];
        for problem in problems {
            let chances = shares.iter().zip(times.row(problem.row)).map(|(&s, &t)| chance(s, t));
            let at_stake = problem.weight * chances.clone().map(|p| 1.0 - p).product::<f64>();
            gains.iter_mut().zip(chances).for_each(|(gain, p)| *gain += at_stake * p);
        }
        shares.iter_mut().zip(gains).for_each(|(share, gain)| *share = (*share * gain).sqrt());
        let scale = limit / shares.iter().sum::<f64>();
        shares.iter_mut().for_each(|share| *share *= scale);
    }
    let rate = |&Slice { solver, seconds }: &Slice| {
        let runs = problems.iter().map(|problem| (problem.weight, times.row(problem.row)[solver]));
        let spent: f64 =
            runs.clone().map(|(w, time)| w * time.unwrap_or(seconds).min(seconds)).sum();
        runs.map(|(w, time)| w * chance(seconds, time)).sum::<f64>() / spent
    };
    let slices = shares.into_iter().enumerate().map(|(solver, seconds)| Slice { solver, seconds });
    let mut rated: Vec<_> = slices.map(|slice| (rate(&slice), slice)).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().map(|(_, slice)| slice).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn balanced_slices_fill_the_limit_and_leave_room_beyond_the_known_times() {
        let times = Table::from_rows(3, [[Some(30.0), None, None], [None, None, Some(1.0)]]);
        let problems = [0, 1].map(|row| Neighbour { row, weight: 0.5 });
        let [quick, slow, useless] = balance_slices(&problems, &times, 100.0)[..] else { panic!() };
        assert_eq!([quick.solver, slow.solver, useless.solver], [2, 0, 1]);
        assert!(quick.seconds > 5.0 && slow.seconds > 70.0 && useless.seconds < 0.01);
        assert!((quick.seconds + slow.seconds + useless.seconds - 100.0).abs() < 1e-9);
    }

    #[test]
    fn cheap_gains_come_first_and_the_weights_decide_the_rest() {
        let rows =
            [[None, Some(1.0), None], [Some(7.0), None, None], [None, None, Some(4.0)], [None; 3]];
        let plan = |weights: [f64; 4]| {
            let slices =
                Successes::from(&Table::from_rows(3, rows)).plan(weights.into(), 10.0, 0.0);
            Vec::from_iter(slices.iter().map(|slice| (slice.solver, slice.seconds)))
        };
        assert_eq!(plan([0.2, 0.6, 0.1, 0.1]), [(1, 1.25), (0, 8.75)]);
        assert_eq!(plan([0.25; 4]), [(1, 2.0), (2, 8.0)]);
        assert_eq!(plan([0.0, 0.0, 0.0, 1.0]), []);
    }
}
