//! A report for other programs: CSV and JSON.

use super::{Entrant, Report};
use crate::batch::run::seconds;
use crate::batch::{Run, Status};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

const CSV_HEADER: &str = "problem,folder,prover,limit,status,cpu,wall,memory_kib,expected,\
    contradiction,message,problem_digest,command,build,machine\n";

/// Text that a spreadsheet will not take for a formula.
fn inert(text: &str) -> Cow<'_, str> {
    match text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// An array that is serialised as it is produced.
pub struct Lazy<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Document<'a, P> {
    contradictions: Vec<Value>,
    limit: f64,
    machine: &'a str,
    notes: &'a [String],
    provers: Vec<Value>,
    virtual_best: Value,
    folders: Vec<Value>,
    problems: P,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: &'a str,
    folder: &'a str,
    digest: &'a str,
    expected: Option<Status>,
    results: Vec<Attempt<'a>>,
}

#[derive(Serialize)]
struct Attempt<'a> {
    prover: &'a str,
    status: Status,
    cpu: f64,
}

impl Report {
    /// Writes one row for each selected run as it was made, under whichever limit. Those of
    /// problems with a contradiction come first.
    pub fn write_csv(&self, mut output: impl Write) -> io::Result<()> {
        output.write_all(CSV_HEADER.as_bytes())?;
        let mut writer = csv::Writer::from_writer(output);
        let disputed: HashSet<_> = self.contradictions.iter().map(|c| &c.problem.digest).collect();
        for contradiction in [true, false] {
            let wanted = |run: &&Run| disputed.contains(&run.problem.digest) == contradiction;
            for Run { problem, setup, limits, outcome } in self.runs.iter().filter(wanted) {
                let row = (
                    [&problem.name, &problem.folder, &setup.name].map(|text| inert(text)),
                    (seconds(limits.cpu), outcome.status),
                    (seconds(outcome.cpu), seconds(outcome.wall), outcome.memory_kib),
                    (problem.expected, contradiction),
                    [&outcome.message, &problem.digest, &setup.identity.text].map(|t| inert(t)),
                    [&setup.build, &setup.machine].map(|text| inert(text)),
                );
                writer.serialize(row).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error,
                    other => io::Error::other(format!("{other:?}")),
                })?;
            }
        }
        writer.flush()
    }

    /// Writes the whole comparison as one object.
    pub fn write_json(&self, mut output: impl Write) -> io::Result<()> {
        let contradictions = self.contradictions.iter().map(|found| {
            let problem = &found.problem;
            json!({
                "problem": problem.name, "folder": problem.folder,
                "expected": problem.expected, "answers": found.answers,
            })
        });
        let folders = self.folders().map(|(name, problems, solved)| {
            let names = self.entrants.iter().map(|entrant| &entrant.name);
            let by_prover: BTreeMap<_, _> = names.zip(&solved).collect();
            json!({
                "name": name, "problems": problems,
                "solved": by_prover, "virtual_best": solved.last(),
            })
        });
        let problems = Lazy(|| {
            self.lines.iter().map(|line| Problem {
                name: &line.problem.name,
                folder: &line.problem.folder,
                digest: &line.problem.digest,
                expected: line.problem.expected,
                results: Vec::from_iter(line.cells.iter().map(|cell| Attempt {
                    prover: &self.entrants[cell.entrant].name,
                    status: cell.status,
                    cpu: seconds(cell.cpu),
                })),
            })
        });
        let document = Document {
            contradictions: contradictions.collect(),
            limit: seconds(self.limit),
            machine: &self.machine,
            notes: &self.notes,
            provers: self.entrants.iter().map(|entrant| self.summary(entrant)).collect(),
            virtual_best: self.summary(&self.virtual_best),
            folders: folders.collect(),
            problems,
        };
        serde_json::to_writer(&mut output, &document)?;
        writeln!(output)
    }

    fn summary(&self, entrant: &Entrant) -> Value {
        let mut summary = json!({
            "name": entrant.name, "runs": entrant.attempted(), "solved": entrant.solved(),
            "par2": entrant.par2(self.limit),
        });
        if let Some(setup) = &entrant.setup {
            summary["unique"] = json!(entrant.unique);
            summary["statuses"] = json!(entrant.statuses);
            summary["command"] = json!(setup.identity.text);
            summary["build"] = json!(setup.build);
        }
        summary
    }
}
