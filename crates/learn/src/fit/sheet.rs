//! Reading runs from a plain CSV file, so that anyone's data can be tried.

use std::collections::BTreeSet;

use super::{FitError, Runs};
use crate::Table;

const TIME_PREFIX: &str = "time:";
const NAME_COLUMN: &str = "problem";
/// Times that mean a failure, in any case.
const FAILURES: [&str; 5] = ["", "na", "n/a", "nan", "timeout"];

/// Runs, with the names of their columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// One for each column of features.
    pub features: Vec<String>,
    /// One for each column of times.
    pub solvers: Vec<String>,
    /// The numbers.
    pub runs: Runs,
}

/// Why a CSV file gave no runs.
#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    /// It cannot be read, or is not UTF-8.
    #[error(transparent)]
    Csv(#[from] csv::Error),
    /// The first line does not name the columns as required.
    #[error("the first line must name the columns, with commas between them: {0}")]
    Header(String),
    /// A line is not the row of a problem.
    #[error("line {0} {1}")]
    Row(u64, &'static str),
    /// A cell is not a number.
    #[error("line {line}, column `{column}`: `{value}` is not a number such as 1234.5")]
    #[expect(missing_docs, reason = "the message explains the fields")]
    Cell { line: u64, column: String, value: String },
    /// The numbers are unusable.
    #[error(transparent)]
    Data(#[from] FitError),
}

impl Sheet {
    /// Reads a header and a row for each problem.
    ///
    /// A column `time:NAME` has the seconds of solver `NAME`. A failure is empty, `NA`, `timeout`, negative, or at
    /// least `limit`. A column `problem`, or one without a name, is skipped. Every other column is a feature.
    pub fn read(source: impl std::io::Read, limit: f64) -> Result<Self, SheetError> {
        let mut reader =
            csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(source);
        let header = reader.headers()?.clone();
        let (mut features, mut solvers, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (column, name) in header.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            if !seen.insert(name) {
                return Err(SheetError::Header(format!("`{name}` is there twice")));
            }
            match name.split_at_checked(TIME_PREFIX.len()) {
                Some((prefix, solver)) if prefix.eq_ignore_ascii_case(TIME_PREFIX) => {
                    solvers.push((column, solver.trim().to_owned()));
                }
                _ if name.eq_ignore_ascii_case(NAME_COLUMN) => {}
                _ => features.push((column, name.to_owned())),
            }
        }
        if features.is_empty() || solvers.is_empty() {
            return Err(SheetError::Header(format!(
                "at least one feature, and `{TIME_PREFIX}NAME` for each solver"
            )));
        }

        let (mut feature_rows, mut time_rows) = (Vec::new(), Vec::new());
        for record in reader.records() {
            let record = record?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            let line = record.position().map_or(0, csv::Position::line);
            if record.len() != header.len() {
                return Err(SheetError::Row(line, "has another number of cells than the header"));
            }
            if record[0].eq_ignore_ascii_case("total") {
                return Err(SheetError::Row(line, "is a total, and not a problem; remove it"));
            }
            let number = |column: usize, usable: fn(f64) -> bool| {
                record[column].parse().ok().filter(|&x| usable(x)).ok_or_else(|| SheetError::Cell {
                    line,
                    column: header[column].to_owned(),
                    value: record[column].to_owned(),
                })
            };
            let time = |column: usize| {
                if FAILURES.iter().any(|failure| failure.eq_ignore_ascii_case(&record[column])) {
                    return Ok(None);
                }
                number(column, |x| !x.is_nan())
                    .map(|time| (0.0..limit).contains(&time).then_some(time))
            };
            feature_rows.push(
                features
                    .iter()
                    .map(|f| number(f.0, f64::is_finite))
                    .collect::<Result<Vec<_>, _>>()?,
            );
            time_rows
                .push(solvers.iter().map(|solver| time(solver.0)).collect::<Result<Vec<_>, _>>()?);
        }
        let tables = (
            Table::from_rows(features.len(), feature_rows),
            Table::from_rows(solvers.len(), time_rows),
        );
        let [features, solvers] =
            [features, solvers].map(|columns| columns.into_iter().map(|c| c.1).collect());
        Ok(Self { features, solvers, runs: Runs::new(tables.0, tables.1, limit)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Sheet, String> {
        Sheet::read(text.as_bytes(), 10.0).map_err(|error| error.to_string())
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        let clean = read("problem,size,time:a,time:b\np,1,0,\nq,2.5,,3\n").unwrap();
        assert_eq!([clean.features.join(" "), clean.solvers.join(" ")], ["size", "a b"]);
        assert_eq!(clean.runs.features().cells(), [1.0, 2.5]);
        assert_eq!(clean.runs.times().cells(), [Some(0.0), None, None, Some(3.0)]);
        for saved in [
            "\u{feff}Problem, size ,Time: a,time:b\r\n\"p, 1\",1,0,-100\r\n\r\nq,\"2.5\",10,3\r\n,,,\r\n",
            ",time:a,time:b,size,\n0,0,NA,1,\n  \n1,inf,3,25e-1,",
        ] {
            assert_eq!(read(saved).as_ref(), Ok(&clean));
        }
    }

    #[test]
    fn a_refusal_names_the_cause() {
        for (text, cause) in [
            ("size;time:a\n1;2\n", "with commas"),
            ("1,2\n3,4\n", "`time:NAME`"),
            ("x,x,time:a\n1,2,3\n", "`x` is there twice"),
            ("x,time:a\n1,2\n\"1,5\",2\n", "line 3, column `x`: `1,5`"),
            ("x,time:a\n,2\n", "line 2, column `x`"),
            ("x,time:a\n1,2s\n", "column `time:a`: `2s`"),
            ("x,time:a\n1\n", "line 2 has another number"),
            ("problem,x,time:a\np,1,2\nTotal,1,2\n", "line 3 is a total"),
            ("x,time:a\n", "needs a problem"),
        ] {
            assert!(
                read(text).is_err_and(|message| message.contains(cause)),
                "{text}: {:?}",
                read(text)
            );
        }
    }
}
