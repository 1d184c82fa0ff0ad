//! How far each symbol is from the conjecture, in the manner of SInE.
//!
//! A clause is about its rarest symbols. Once one of those is reached, so is every other symbol
//! of the clause, one step later.

use std::collections::VecDeque;

use crate::prover::{Clause, Signature, State, Symbol};

/// The distance of each symbol of the axioms from the conjecture.
#[derive(Clone, Debug, Default)]
pub struct GoalDistance {
    by_symbol: Vec<Option<u32>>,
    /// One more than the greatest distance.
    beyond: u32,
}

impl GoalDistance {
    /// Measures the axioms. A clause is about each symbol that occurs in at most `tolerance`
    /// times as many clauses as its rarest one.
    pub fn measure(state: State<'_>, tolerance: f64) -> Self {
        let signature = state.signature();
        let clauses: Vec<_> =
            state.axioms().iter().map(|it| (it, symbols(signature, it))).collect();
        let mut occurrences = vec![0_u32; signature.index_bound()];
        clauses.iter().flat_map(|it| &it.1).for_each(|&symbol| occurrences[symbol] += 1);

        let mut about = vec![Vec::new(); occurrences.len()];
        let mut reached = VecDeque::new();
        for (index, (clause, symbols)) in clauses.iter().enumerate() {
            if clause.is_conjecture() {
                reached.push_back((index, 0));
            }
            let rarest = symbols.iter().map(|&symbol| occurrences[symbol]).min().unwrap_or(0);
            let most = f64::from(rarest) * tolerance.max(1.0);
            let rare = symbols.iter().filter(|&&symbol| f64::from(occurrences[symbol]) <= most);
            rare.for_each(|&symbol| about[symbol].push(index));
        }

        let mut this = Self { by_symbol: vec![None; occurrences.len()], beyond: 0 };
        let mut seen = vec![false; clauses.len()];
        while let Some((index, distance)) = reached.pop_front() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            for &symbol in &clauses[index].1 {
                if this.by_symbol[symbol].is_none() {
                    this.by_symbol[symbol] = Some(distance);
                    this.beyond = distance + 1;
                    reached.extend(about[symbol].iter().map(|&next| (next, distance + 1)));
                }
            }
        }
        this
    }

    /// Whether the conjecture has the symbol.
    pub fn is_in_conjecture(&self, symbol: Symbol<'_>) -> bool {
        self.get(symbol) == Some(0)
    }

    /// The steps from the conjecture to the symbol, if any lead there.
    pub fn get(&self, symbol: Symbol<'_>) -> Option<u32> {
        self.by_symbol.get(symbol.index()).copied().flatten()
    }

    /// The same for every symbol: one out of reach is a step beyond the farthest, and E's own and
    /// those made since the measurement are at 0.
    pub fn level(&self, symbol: Symbol<'_>) -> u32 {
        match self.by_symbol.get(symbol.index()) {
            Some(distance) if !symbol.is_built_in() => distance.unwrap_or(self.beyond),
            _ => 0,
        }
    }

    /// The greatest [level](Self::level) in a clause.
    pub fn of_clause(&self, signature: Signature<'_>, clause: Clause<'_>) -> u32 {
        let mut farthest = 0;
        for_each_symbol(signature, clause, |symbol| farthest = farthest.max(self.level(symbol)));
        farthest
    }
}

/// Visits each occurrence of a symbol that is not built in.
pub(super) fn for_each_symbol<'e>(
    signature: Signature<'e>,
    clause: Clause<'e>,
    mut visit: impl FnMut(Symbol<'e>),
) {
    for side in clause.terms() {
        side.walk(&mut |term| {
            signature.head(term).filter(|it| !it.is_built_in()).into_iter().for_each(&mut visit);
        });
    }
}

fn symbols(signature: Signature<'_>, clause: Clause<'_>) -> Vec<usize> {
    let mut symbols = Vec::new();
    for_each_symbol(signature, clause, |symbol| symbols.push(symbol.index()));
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}
