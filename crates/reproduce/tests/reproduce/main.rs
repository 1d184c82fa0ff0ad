//! The papers' tables, on synthetic data.

mod data_sets;
mod distill;
mod heuristics;

use std::path::Path;

/// The cells after the label, in the first row with that label below a title.
fn row<'a>(report: &'a str, title: &str, label: &str) -> Vec<&'a str> {
    let cells = |line: &'a str| {
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>()
    };
    let mut rows = report.lines().skip_while(|line| !line.starts_with(title)).map(cells);
    rows.find(|cells| cells.first() == Some(&label))
        .unwrap_or_else(|| panic!("no {label} in {report}"))[1..]
        .to_vec()
}

fn edit(directory: &Path, name: &str, change: impl FnOnce(String) -> String) {
    let path = directory.join(name);
    std::fs::write(&path, change(std::fs::read_to_string(&path).unwrap())).unwrap();
}
