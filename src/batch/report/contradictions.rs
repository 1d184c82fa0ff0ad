//! Answers that cannot all be right.

use crate::batch::{ProblemInfo, Run, Status};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

/// A problem that one side calls refutable and another satisfiable.
#[derive(Clone, Debug)]
pub struct Contradiction {
    /// The problem, with the status in its header.
    pub problem: Arc<ProblemInfo>,
    /// Each answer given, and the provers that gave it.
    pub answers: BTreeMap<Status, BTreeSet<String>>,
}

pub fn find(runs: &[Run]) -> Vec<Contradiction> {
    let answers = || runs.iter().filter(|run| run.outcome.status.is_solved());
    let mut first = HashMap::new();
    let mut found = HashMap::new();
    for Run { problem, outcome, .. } in answers() {
        let first = problem
            .expected
            .unwrap_or_else(|| *first.entry(&problem.digest).or_insert(outcome.status));
        if outcome.status.contradicts(first) {
            let new = || Contradiction { problem: problem.clone(), answers: BTreeMap::new() };
            found.entry(&problem.digest).or_insert_with(new);
        }
    }
    for run in answers() {
        if let Some(Contradiction { answers, .. }) = found.get_mut(&run.problem.digest) {
            answers.entry(run.outcome.status).or_default().insert(run.setup.name.clone());
        }
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_unstable_by(|a, b| a.problem.cmp(&b.problem));
    found
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = self.problem.expected.map(|status| format!("{status} in its header"));
        let answers = self.answers.iter().map(|(status, provers)| {
            let names: Vec<_> = provers.iter().map(String::as_str).collect();
            format!("{status} by {}", names.join(", "))
        });
        let claims: Vec<_> = header.into_iter().chain(answers).collect();
        write!(f, "{}/{}: {}", self.problem.folder, self.problem.name, claims.join("; "))
    }
}
