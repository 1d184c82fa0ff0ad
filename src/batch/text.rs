//! Runs as lines of tab-separated text, for git and for the results of Slurm tasks.
//!
//! Lines refer to each other by digests rather than by numbers, so a new run adds lines and
//! changes none. `docs/batches.md` gives the format.

use super::error::{At, Error, Result};
use super::run::millis;
use super::{Identity, Limits, Outcome, ProblemInfo, Run, Setup, Status, digest};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

const HEADER: &str = "eprover-ml runs";
const FORMAT_VERSION: &str = "1";

/// Writes an export. The same runs give the same bytes, in whatever order they come.
pub fn write_runs(runs: Vec<Run>, output: impl Write) -> io::Result<()> {
    write_export(&BTreeMap::new(), runs, output)
}

/// Like [`write_runs`], with the scorers that the runs name.
pub fn write_export(
    scorers: &BTreeMap<String, String>,
    mut runs: Vec<Run>,
    output: impl Write,
) -> io::Result<()> {
    sort(&mut runs);
    let mut writer = Writer::new(output)?;
    scorers.iter().try_for_each(|(name, text)| writer.line(&["scorer", name, text]))?;
    let series: BTreeSet<_> = runs.iter().map(|run| (&run.setup, run.limits)).collect();
    for (setup, limits) in series {
        writer.declare(setup, limits)?;
    }
    runs.iter().try_for_each(|run| writer.write(run))?;
    writer.finish()
}

/// Reads an export. `origin` names it in errors.
pub fn read_runs(input: impl BufRead, origin: impl AsRef<Path>) -> Result<Vec<Run>> {
    Reader::new(input, origin.as_ref()).collect()
}

pub(super) fn sort(runs: &mut [Run]) {
    runs.sort_unstable_by(|a, b| {
        (&a.problem, &a.setup, a.limits).cmp(&(&b.problem, &b.setup, b.limits))
    });
}

fn escape(field: &str) -> String {
    field.replace('\\', r"\\").replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r")
}

fn unescape(field: &str) -> String {
    let plain = |part: &str| part.replace(r"\t", "\t").replace(r"\n", "\n").replace(r"\r", "\r");
    field.split(r"\\").map(plain).collect::<Vec<_>>().join("\\")
}

/// Writes runs, declaring what each refers to on first use.
pub(super) struct Writer<W> {
    output: W,
    setups: HashMap<Arc<Setup>, String>,
    series: HashMap<(String, Limits), String>,
    labels: HashSet<String>,
    problem: Option<Arc<ProblemInfo>>,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let (setups, series, labels) = Default::default();
        let mut writer = Self { output, setups, series, labels, problem: None };
        writer.line(&[HEADER, FORMAT_VERSION])?;
        Ok(writer)
    }

    pub fn write(&mut self, run: &Run) -> io::Result<()> {
        let series = self.declare(&run.setup, run.limits)?;
        if self.problem.as_ref() != Some(&run.problem) {
            let ProblemInfo { folder, name, digest, expected } = &*run.problem;
            self.line(&["problem", digest, folder, name, expected.map_or("-", Status::name)])?;
            self.problem = Some(run.problem.clone());
        }
        let Outcome { status, cpu, wall, memory_kib, message, attachment } = &run.outcome;
        let numbers = [millis(*cpu), millis(*wall), *memory_kib].map(|number| number.to_string());
        // Tagged, so that no line ends in a tab for an editor to strip.
        let message = (!message.is_empty()).then(|| format!("message={message}"));
        let attachment = attachment.as_ref().map(|text| format!("attachment={text}"));
        let rest = numbers.iter().chain(&message).chain(&attachment).map(String::as_str);
        self.line(&[&series, status.name()].into_iter().chain(rest).collect::<Vec<_>>())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.line(&["end"])?;
        self.output.flush()
    }

    /// The label of a series: the runs of one setup under the same limits.
    fn declare(&mut self, setup: &Arc<Setup>, limits: Limits) -> io::Result<String> {
        if !self.setups.contains_key(setup) {
            let Setup { identity, build, machine, name } = &**setup;
            let version = identity.search_version().map_or("-".into(), |v| v.to_string());
            let search = if identity.fixed { "fixed" } else { "scheduled" };
            let key = [&*version, search, &identity.text, &identity.digest, build, machine];
            let label = self.label(&key);
            self.line(&[&["setup", &label, name], &key[..]].concat())?;
            self.setups.insert(setup.clone(), label);
        }
        let key = (self.setups[setup].clone(), limits);
        if let Some(label) = self.series.get(&key) {
            return Ok(label.clone());
        }
        let [cpu, wall, memory] =
            [millis(limits.cpu), millis(limits.wall), limits.memory_kib].map(|n| n.to_string());
        let label = self.label(&[&key.0, &cpu, &wall, &memory]);
        self.line(&["series", &label, &key.0, &cpu, &wall, &memory])?;
        self.series.insert(key, label.clone());
        Ok(label)
    }

    /// Six digits of a digest, and a mark for each earlier label that has the same.
    fn label(&mut self, fields: &[&str]) -> String {
        let mut label = digest::of_parts(fields)[..6].to_owned();
        while !self.labels.insert(label.clone()) {
            label.push('+');
        }
        label
    }

    /// In one write, so that a file that is being appended to ends in at most one broken line.
    fn line(&mut self, fields: &[&str]) -> io::Result<()> {
        let fields: Vec<_> = fields.iter().map(|field| escape(field)).collect();
        self.output.write_all((fields.join("\t") + "\n").as_bytes())
    }
}

/// The runs of an export, one at a time.
pub(super) struct Reader<R> {
    input: R,
    origin: PathBuf,
    line: usize,
    started: bool,
    ended: bool,
    setups: HashMap<String, Arc<Setup>>,
    series: HashMap<String, (Arc<Setup>, Limits)>,
    problem: Option<Arc<ProblemInfo>>,
    /// Those that have been passed, by name.
    pub scorers: BTreeMap<String, String>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R, origin: &Path) -> Self {
        let (line, started, ended, setups, series, problem, scorers) = Default::default();
        let origin = origin.to_owned();
        Self { input, origin, line, started, ended, setups, series, problem, scorers }
    }

    fn next_run(&mut self) -> Result<Option<Run>> {
        let mut text = String::new();
        loop {
            text.clear();
            self.line += 1;
            let parsed = match self.input.read_line(&mut text).at(&self.origin)? {
                0 if self.ended => return Ok(None),
                0 => Err("the export is cut short: its last line is not `end`".to_owned()),
                _ => self.parse(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n'])),
            };
            let (path, line) = (&self.origin, self.line);
            let run =
                parsed.map_err(|message| Error::Line { path: path.clone(), line, message })?;
            if run.is_some() {
                return Ok(run);
            }
        }
    }

    fn parse(&mut self, line: &str) -> Result<Option<Run>, String> {
        if line.trim().is_empty() {
            return Ok(None);
        }
        let fields: Vec<_> = line.split('\t').collect();
        self.ended = false;
        match fields[..] {
            [HEADER, FORMAT_VERSION] => self.started = true,
            [HEADER, later] => return Err(format!("format `{later}` needs a later eprover-ml")),
            _ if !self.started => return Err("neither a run database nor an export".to_owned()),
            ["end"] => self.ended = true,
            ["scorer", name, text] => drop(self.scorers.insert(unescape(name), unescape(text))),
            [
                "setup",
                label,
                name,
                version,
                search @ ("fixed" | "scheduled"),
                text,
                digest,
                build,
                machine,
            ] => {
                let identity = Identity {
                    kind: (version != "-").then(|| number(version)).transpose()?.into(),
                    text: unescape(text),
                    digest: unescape(digest),
                    fixed: search == "fixed",
                };
                let [build, machine, name] = [build, machine, name].map(unescape);
                self.setups
                    .insert(label.into(), Arc::new(Setup { identity, build, machine, name }));
            }
            ["series", label, setup, cpu, wall, memory] => {
                let setup = self.setups.get(setup).ok_or(format!("unknown setup `{setup}`"))?;
                let limits =
                    Limits { cpu: time(cpu)?, wall: time(wall)?, memory_kib: number(memory)? };
                self.series.insert(label.into(), (setup.clone(), limits));
            }
            ["problem", digest, folder, name, expected] => {
                let expected = (expected != "-").then(|| status(expected)).transpose()?;
                let [folder, name, digest] = [folder, name, digest].map(unescape);
                self.problem = Some(Arc::new(ProblemInfo { folder, name, digest, expected }));
            }
            [label, ended, cpu, wall, memory, ref extras @ ..] => {
                let (setup, limits) = self
                    .series
                    .get(label)
                    .cloned()
                    .ok_or_else(|| format!("unknown series `{label}`"))?;
                let problem = self.problem.clone().ok_or("a run before any problem")?;
                let mut outcome = Outcome {
                    status: status(ended)?,
                    cpu: time(cpu)?,
                    wall: time(wall)?,
                    memory_kib: number(memory)?,
                    message: String::new(),
                    attachment: None,
                };
                for extra in extras {
                    match extra.split_once('=') {
                        Some(("message", text)) => outcome.message = unescape(text),
                        Some(("attachment", text)) => outcome.attachment = Some(unescape(text)),
                        _ => return Err(format!("unknown field `{extra}`")),
                    }
                }
                return Ok(Some(Run { problem, setup, limits, outcome }));
            }
            _ => return Err("too few tab-separated fields".to_owned()),
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Run>;

    fn next(&mut self) -> Option<Result<Run>> {
        self.next_run().transpose()
    }
}

fn number<T: FromStr>(field: &str) -> Result<T, String> {
    field.parse().map_err(|_| format!("`{field}` is not a whole number"))
}

fn time(field: &str) -> Result<Duration, String> {
    number(field).map(Duration::from_millis)
}

fn status(field: &str) -> Result<Status, String> {
    Status::from_name(field).ok_or_else(|| format!("unknown status `{field}`"))
}
