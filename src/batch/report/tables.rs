//! The summary tables, which the terminal and the page share, and their plain-text form.

use super::{Entrant, Report};
use crate::batch::Status;
use crate::batch::run::seconds;
use std::io::{self, Write};

/// Only the best entrants get a column in the table of folders.
const COLUMNS: usize = 8;
/// The terminal and the page name only so many contradictions. CSV and JSON have them all.
const CONTRADICTIONS: usize = 100;

/// A header and rows. The first column holds names, and the others numbers.
pub struct Table(pub Vec<Vec<String>>);

impl Report {
    pub(super) fn headline(&self) -> String {
        if self.runs.is_empty() {
            return "No runs".to_owned();
        }
        let (problems, limit) = (self.lines.len(), seconds(self.limit));
        let noun = if problems == 1 { "problem" } else { "problems" };
        format!("{problems} {noun}, {limit} s of CPU time each, on {}", self.machine)
    }

    /// One line for each contradiction.
    pub(super) fn alarms(&self) -> impl Iterator<Item = String> {
        let more = self.contradictions.len().saturating_sub(CONTRADICTIONS);
        let named = self.contradictions.iter().take(CONTRADICTIONS).map(ToString::to_string);
        named.chain((more > 0).then(|| format!("and {more} more")))
    }

    pub(super) fn prover_table(&self) -> Table {
        let header = [
            "prover", "runs", "solved", "proofs", "models", "unique", "failed", "wall out", "PAR2",
        ];
        let row = |entrant: &Entrant| {
            let real =
                |count: usize| entrant.setup.as_ref().map_or("-".into(), |_| count.to_string());
            vec![
                entrant.name.clone(),
                entrant.attempted().to_string(),
                entrant.solved().to_string(),
                entrant.count(|status| status.refutes() == Some(true)).to_string(),
                entrant.count(|status| status.refutes() == Some(false)).to_string(),
                real(entrant.unique),
                real(entrant.count(Status::is_failure)),
                real(entrant.count(|status| status == Status::WallTimeout)),
                format!("{:.3}", entrant.par2(self.limit)),
            ]
        };
        let rows = self.entrants.iter().chain([&self.virtual_best]).map(row);
        Table([header.map(String::from).into()].into_iter().chain(rows).collect())
    }

    pub(super) fn folder_table(&self) -> Table {
        let shown = self.entrants.len().min(COLUMNS);
        let entrants = self.entrants[..shown].iter().chain([&self.virtual_best]);
        let header = ["folder", "problems"].into_iter().chain(entrants.map(|e| &*e.name));
        let rows = self.folders().map(|(name, problems, solved)| {
            let counts = [&problems].into_iter().chain(&solved[..shown]).chain(solved.last());
            [name.to_owned()].into_iter().chain(counts.map(ToString::to_string)).collect()
        });
        Table([header.map(String::from).collect()].into_iter().chain(rows).collect())
    }

    /// Writes contradictions, and then solved counts by prover and, if asked, by folder.
    pub fn write_table(&self, mut output: impl Write, by_folder: bool) -> io::Result<()> {
        let mut lines: Vec<_> = self.alarms().map(|text| format!("CONTRADICTION {text}")).collect();
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(self.headline());
        lines.extend(self.notes.iter().cloned());
        let tables = [Some(self.prover_table()), by_folder.then(|| self.folder_table())];
        for table in tables.iter().flatten().filter(|_| !self.lines.is_empty()) {
            lines.push(String::new());
            lines.extend(table.lines());
        }
        // Names come from files of any origin, and must not steer the terminal.
        lines
            .iter()
            .try_for_each(|line| writeln!(output, "{}", line.replace(char::is_control, " ")))
    }
}

impl Table {
    fn lines(&self) -> impl Iterator<Item = String> {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.0[0].len()).filter_map(width).collect();
        self.0.iter().map(move |row| {
            let pad = |(column, (text, &width)): (usize, (&String, &usize))| match column {
                0 => format!("{text:width$}"),
                _ => format!("  {text:>width$}"),
            };
            row.iter().zip(&widths).enumerate().map(pad).collect()
        })
    }
}
