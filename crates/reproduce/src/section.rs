//! A table of results as text.

use std::fmt;

/// A title, aligned rows, and notes on how to read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    title: String,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Section {
    pub(super) fn new(title: &str, header: &[&str]) -> Self {
        Self {
            title: title.to_owned(),
            rows: vec![header.iter().map(|&h| h.to_owned()).collect()],
            notes: Vec::new(),
        }
    }

    pub(super) fn row(&mut self, label: impl ToString, cells: impl IntoIterator<Item = String>) {
        self.rows.push(std::iter::once(label.to_string()).chain(cells).collect());
    }

    pub(super) fn note(&mut self, note: impl ToString) {
        self.notes.push(note.to_string());
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|c: &String| c.chars().count())
                .max()
        };
        writeln!(f, "{}", self.title)?;
        for row in &self.rows {
            let pad = |(column, cell)| format!("  {cell:0$} ", width(column).unwrap_or(0));
            writeln!(f, "{}", row.iter().enumerate().map(pad).collect::<String>().trim_end())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "  {note}"))
    }
}
