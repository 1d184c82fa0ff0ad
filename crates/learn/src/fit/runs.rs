//! Training data: the features of some problems, and each solver's time on them.

use super::FitError;
use crate::{Decline, Margins, Slice, Table};

/// How much of a solver's merit is lost by needing the whole limit. Success counts most; speed decides near ties.
const SLOWNESS_PENALTY: f64 = 0.25;

/// One row for each problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Runs {
    features: Table,
    times: Table<Option<f64>>,
    limit: f64,
}

/// What a way of choosing solvers achieves on some problems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Problems solved.
    pub solved: usize,
    /// Time spent, with failures.
    pub seconds: f64,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            solved: a.solved + b.solved,
            seconds: a.seconds + b.seconds,
        })
    }
}

impl Runs {
    /// Takes a column of `times` for each solver, where `None` is a failure within `limit` seconds.
    /// A success after the limit counts as a failure.
    pub fn new(features: Table, times: Table<Option<f64>>, limit: f64) -> Result<Self, FitError> {
        let require = |condition: bool, fault| condition.then_some(()).ok_or(FitError::Data(fault));
        require(
            !features.is_empty() && !times.is_empty(),
            "it needs a problem, a feature and a solver",
        )?;
        require(
            features.len() == times.len(),
            "features and times are for different numbers of problems",
        )?;
        require(
            features.cells().iter().all(|&x| (x as f32).is_finite()),
            "a feature is NaN or beyond 3e38",
        )?;
        require(
            times.cells().iter().flatten().all(|&time| time >= 0.0),
            "a time is negative or NaN",
        )?;
        require(limit > 0.0 && limit.is_finite(), "the time limit is not a positive number")?;
        Ok(Self { features, times: times.map(|time| time.filter(|&time| time <= limit)), limit })
    }

    /// A row of features for each problem.
    pub fn features(&self) -> &Table {
        &self.features
    }

    /// A row of times for each problem.
    pub fn times(&self) -> &Table<Option<f64>> {
        &self.times
    }

    /// The time limit in seconds.
    pub fn limit(&self) -> f64 {
        self.limit
    }

    /// The given problems only.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        Self {
            features: self.features.select_rows(rows),
            times: self.times.select_rows(rows),
            limit: self.limit,
        }
    }

    /// The given features only.
    pub fn select_features(&self, columns: &[usize]) -> Self {
        Self {
            features: self.features.select_columns(columns),
            times: self.times.clone(),
            limit: self.limit,
        }
    }

    /// The fastest solver on a problem, the first of equals.
    pub fn fastest(&self, row: usize) -> Option<usize> {
        let successes = self
            .times
            .row(row)
            .iter()
            .enumerate()
            .filter_map(|(solver, time)| Some((solver, (*time)?)));
        successes.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(solver, _)| solver)
    }

    /// Each problem's class: 0 if nothing solves it, otherwise 1 more than its fastest solver.
    pub fn classes(&self) -> Vec<usize> {
        (0..self.times.len()).map(|row| self.fastest(row).map_or(0, |solver| solver + 1)).collect()
    }

    /// For each class, which problems belong to it.
    pub fn labels(&self) -> Vec<Vec<bool>> {
        let classes = self.classes();
        (0..=self.times.columns())
            .map(|class| classes.iter().map(|&c| c == class).collect())
            .collect()
    }

    /// Labels that use the times: for each problem and class, from ½ for the right choice to -½ for a failure.
    pub fn merits(&self) -> Table<f32> {
        let merit = |time: &Option<f64>| {
            time.map_or(-0.5, |time| 0.5 - SLOWNESS_PENALTY * time / self.limit) as f32
        };
        let row = |times: &[Option<f64>]| {
            let decline = if times.iter().all(Option::is_none) { 0.5 } else { -0.5 };
            std::iter::once(decline).chain(times.iter().map(merit)).collect::<Vec<_>>()
        };
        Table::from_rows(self.times.columns() + 1, self.times.rows().map(row))
    }

    /// The result of giving each problem, by its row, to one solver. A failure costs the limit, declining nothing.
    pub fn tally(&self, mut choose: impl FnMut(usize) -> Option<usize>) -> Tally {
        let attempt = |time: Option<f64>| Tally {
            solved: time.is_some().into(),
            seconds: time.unwrap_or(self.limit),
        };
        self.times
            .rows()
            .enumerate()
            .filter_map(|(row, times)| Some(attempt(times[choose(row)?])))
            .sum()
    }

    /// The result of running each problem's slices in order, until one succeeds.
    pub fn tally_plans(&self, mut plan: impl FnMut(usize) -> Vec<Slice>) -> Tally {
        let follow = |(row, times): (usize, &[Option<f64>])| {
            let mut seconds = 0.0;
            for slice in plan(row) {
                match times[slice.solver] {
                    Some(time) if time <= slice.seconds => {
                        return Tally { solved: 1, seconds: seconds + time };
                    }
                    _ => seconds += slice.seconds,
                }
            }
            Tally { solved: 0, seconds }
        };
        self.times.rows().enumerate().map(follow).sum()
    }

    /// The result of following a selector's margins, one for each problem.
    pub fn tally_margins(&self, margins: &[Margins], rule: Decline) -> Tally {
        self.tally(|row| margins[row].choose(rule))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_wins_with_ties_to_the_lowest_and_zero_is_a_success() {
        let times =
            [[Some(2.0), Some(0.0)], [Some(1.0), Some(1.0)], [None, None], [None, Some(11.0)]];
        let runs =
            Runs::new(Table::from_rows(1, [[0.0]; 4]), Table::from_rows(2, times), 10.0).unwrap();
        assert_eq!(runs.classes(), [2, 1, 0, 0]);
        assert_eq!(runs.tally(|_| Some(0)), Tally { solved: 2, seconds: 23.0 });
        assert_eq!(runs.tally(|row| runs.fastest(row)), Tally { solved: 2, seconds: 1.0 });
        let slices = [Slice { solver: 0, seconds: 1.5 }, Slice { solver: 1, seconds: 8.5 }];
        assert_eq!(runs.tally_plans(|_| slices.to_vec()), Tally { solved: 2, seconds: 22.5 });
    }

    #[test]
    fn meaningless_numbers_are_refused() {
        let runs = |x, time, limit| {
            Runs::new(Table::from_rows(1, [[x]]), Table::from_rows(1, [[Some(time)]]), limit)
        };
        assert!(runs(1.0, 1.0, 1.0).is_ok());
        for (x, time, limit) in
            [(f64::NAN, 1.0, 1.0), (1e300, 1.0, 1.0), (1.0, -1.0, 1.0), (1.0, 1.0, 0.0)]
        {
            assert!(runs(x, time, limit).is_err());
        }
    }
}
