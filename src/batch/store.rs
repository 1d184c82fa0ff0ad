//! The run store: one SQLite file.

use super::database::{Content, Database, probe_content};
use super::error::{At, Result, refuse};
use super::run::millis;
use super::{Identity, Limits, Outcome, ProblemInfo, Prover, Run, Setup, Status, text};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The key of a note that holds a scorer is this and its name.
const SCORER: &str = "scorer ";

/// Runs, keyed by the problem's content, the setup and the CPU limit.
#[derive(Debug)]
pub struct Store {
    pub(super) database: Database,
    path: PathBuf,
}

impl Store {
    /// Opens a database, creating it if there is none. Any other file is refused and left as it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::connect(path.as_ref(), Database::open)
    }

    /// Opens a database that exists, even a read-only one, or loads an export into memory.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let content = probe_content(path)?;
        if let Content::Database(_) = content {
            return Self::connect(path, Database::open_for_reading);
        }
        let mut store = Self { database: Database::create_in_memory()?, path: path.to_owned() };
        // A batch that is killed at its very start leaves an empty file.
        if let Content::Other = content {
            store.merge(path)?;
        }
        Ok(store)
    }

    fn connect(path: &Path, open: fn(&Path) -> Result<Database>) -> Result<Self> {
        // An absolute path, since SQLite gives names such as `file:x` a meaning.
        let path = std::path::absolute(path).at(path)?;
        match open(&path) {
            Ok(database) => Ok(Self { database, path }),
            Err(error) => refuse!("{}: {error}", path.display()),
        }
    }

    /// The file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds all of `runs` or none, and tells how many were news. Of two runs with one key the
    /// older stays, unless the newer adds an attachment, or gets past what cut the older short.
    pub fn add(&mut self, runs: impl IntoIterator<Item = Result<Run>>) -> Result<usize> {
        let transaction =
            self.database.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut added = 0;
        for run in runs {
            added += insert(&transaction, &run?)?;
        }
        transaction.commit()?;
        Ok(added)
    }

    /// Adds the runs of another database or of an export, and tells how many were news.
    pub fn merge(&mut self, path: impl AsRef<Path>) -> Result<usize> {
        let path = path.as_ref();
        if path.canonicalize().is_ok_and(|path| path.to_str() == self.database.connection.path()) {
            return Ok(0);
        }
        let (added, scorers) = if let Content::Database(_) = probe_content(path)? {
            let other = Self::read(path)?;
            (self.add(other.runs()?.into_iter().map(Ok))?, other.scorers()?)
        } else {
            let mut export = text::Reader::new(BufReader::new(File::open(path).at(path)?), path);
            (self.add(&mut export)?, export.scorers)
        };
        self.set_scorers(&scorers.into_iter().chain(self.scorers()?).collect())?;
        Ok(added)
    }

    /// The texts of the scorers that a model made from these runs would have, by name.
    pub fn scorers(&self) -> Result<BTreeMap<String, String>> {
        let query = "SELECT substr(key, length(?1) + 1), value FROM notes WHERE key GLOB ?1 || '*'";
        let mut statement = self.database.connection.prepare(query)?;
        Ok(statement.query_map([SCORER], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// Replaces the scorers.
    pub fn set_scorers(&self, scorers: &BTreeMap<String, String>) -> Result<()> {
        let transaction =
            Transaction::new_unchecked(&self.database.connection, TransactionBehavior::Immediate)?;
        transaction.execute("DELETE FROM notes WHERE key GLOB ? || '*'", [SCORER])?;
        scorers
            .iter()
            .try_for_each(|(name, text)| self.set_note(&format!("{SCORER}{name}"), text))?;
        Ok(transaction.commit()?)
    }

    /// All runs, in an order that depends on their content alone.
    pub fn runs(&self) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        self.for_each_run(|run| {
            runs.push(run);
            Ok(())
        })?;
        text::sort(&mut runs);
        Ok(runs)
    }

    /// Visits all runs as they were recorded, without holding them in memory. Runs of one problem
    /// or one setup share its `Arc`.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run) -> Result<()>) -> Result<()> {
        // One snapshot, since a batch may be writing.
        let snapshot = self.database.connection.unchecked_transaction()?;
        let problems = table(&snapshot, "SELECT * FROM problems", problem_from)?;
        let setups = table(&snapshot, "SELECT * FROM setups", setup_from)?;
        let mut statement = snapshot.prepare("SELECT * FROM runs")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let Some((problem, setup)) = problems.get(&row.get(0)?).zip(setups.get(&row.get(1)?))
            else {
                refuse!("{}: a run has lost its problem or its prover", self.path.display());
            };
            visit(run_from(row, problem.clone(), setup.clone())?)?;
        }
        self.database.check_consistency()
    }

    /// The runs of one prover on one problem, of any build, machine and limit.
    pub(super) fn runs_of(
        &self,
        problem: &Arc<ProblemInfo>,
        prover: &Identity,
    ) -> Result<Vec<Run>> {
        let mut statement = self.database.connection.prepare_cached(
            "SELECT runs.*, build, machine, setups.name
             FROM problems CROSS JOIN setups CROSS JOIN runs
             WHERE problem = problems.id AND setup = setups.id AND problems.digest = ?
               AND text = ? AND setups.digest = ? AND search_version = ?",
        )?;
        let key = params![problem.digest, prover.text, prover.digest, version_column(prover)];
        let runs = statement.query_map(key, |row| {
            let (build, machine, name) = (row.get(11)?, row.get(12)?, row.get(13)?);
            let setup = Setup { identity: prover.clone(), build, machine, name };
            run_from(row, problem.clone(), Arc::new(setup))
        })?;
        Ok(runs.collect::<Result<_, _>>()?)
    }

    /// The CPU limit that reports take by default.
    pub fn last_limit(&self) -> Result<Option<Duration>> {
        Ok(self.note("limit")?.and_then(|text| text.parse().ok()).map(Duration::from_millis))
    }

    /// Sets the CPU limit that reports take by default. It may be one that no run was made under.
    pub fn set_last_limit(&self, limit: Duration) -> Result<()> {
        self.set_note("limit", &millis(limit).to_string())
    }

    pub(super) fn note(&self, key: &str) -> Result<Option<String>> {
        let query = "SELECT value FROM notes WHERE key = ?";
        Ok(self.database.connection.query_row(query, [key], |row| row.get(0)).optional()?)
    }

    pub(super) fn set_note(&self, key: &str, value: &str) -> Result<()> {
        self.database.connection.execute("REPLACE INTO notes VALUES (?, ?)", [key, value])?;
        Ok(())
    }

    /// Puts the log on disk, where it survives a power cut.
    pub(super) fn sync(&self) -> Result<()> {
        Ok(self.database.connection.query_row("PRAGMA wal_checkpoint", [], |_| Ok(()))?)
    }

    /// Gives known provers the names that they have now.
    pub(super) fn rename<'a>(&self, provers: impl Iterator<Item = &'a Prover>) -> Result<()> {
        let mut names = HashMap::new();
        for prover in provers {
            names.entry(prover.identity()).or_insert(prover.name());
        }
        let mut statement = self.database.connection.prepare_cached(
            "UPDATE setups SET name = ?1
             WHERE text = ?2 AND digest = ?3 AND search_version = ?4 AND name != ?1",
        )?;
        for (prover, name) in names {
            statement.execute(params![name, prover.text, prover.digest, version_column(prover)])?;
        }
        Ok(())
    }
}

fn version_column(identity: &Identity) -> i64 {
    identity.search_version().map_or(-1, i64::from)
}

fn insert(connection: &Connection, run: &Run) -> rusqlite::Result<usize> {
    let Run { problem, setup, limits, outcome } = run;
    let id = |find, add, values: &[&dyn rusqlite::ToSql]| {
        let mut find = connection.prepare_cached(find)?;
        let key = &values[..find.parameter_count()];
        match find.query_row(key, |row| row.get::<_, i64>(0)).optional()? {
            Some(id) => Ok(id),
            None => connection.prepare_cached(add)?.insert(values),
        }
    };
    let problem = id(
        "SELECT id FROM problems WHERE digest = ?",
        "INSERT INTO problems VALUES (NULL, ?, ?, ?, ?)",
        params![problem.digest, problem.folder, problem.name, problem.expected.map(Status::name)],
    )?;
    let Setup { identity, build, machine, name } = &**setup;
    let version = version_column(identity);
    let setup = id(
        "SELECT id FROM setups
         WHERE text = ? AND digest = ? AND search_version = ? AND build = ? AND machine = ?",
        "INSERT INTO setups VALUES (NULL, ?1, ?2, ?3, ?6, ?4, ?5, ?7)",
        params![identity.text, identity.digest, version, build, machine, identity.fixed, name],
    )?;
    let mut statement = connection.prepare_cached(
        "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
         ON CONFLICT DO UPDATE SET
           wall_limit_ms = ?4, memory_limit_kib = ?5, status = ?6, cpu_ms = ?7, wall_ms = ?8,
           memory_kib = ?9, message = ?10, attachment = ?11
         WHERE CASE WHEN status IN ('WallTimeout', 'MemoryOut', 'Error', 'Crash')
           THEN ?6 NOT IN ('WallTimeout', 'MemoryOut', 'Error', 'Crash')
             OR (status = 'WallTimeout' AND (?6 != status OR ?4 > wall_limit_ms))
             OR (status = 'MemoryOut' AND ?5 > memory_limit_kib)
             OR (attachment IS NULL AND ?11 IS NOT NULL)
           ELSE attachment IS NULL AND ?11 IS NOT NULL AND ?6 != 'WallTimeout' END",
    )?;
    statement.execute(params![
        problem,
        setup,
        millis(limits.cpu),
        millis(limits.wall),
        limits.memory_kib.min(i64::MAX as u64),
        outcome.status.name(),
        millis(outcome.cpu),
        millis(outcome.wall),
        outcome.memory_kib,
        outcome.message,
        outcome.attachment,
    ])
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::from_name(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}

fn table<T>(
    connection: &Connection,
    query: &str,
    read: fn(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<HashMap<i64, Arc<T>>> {
    connection
        .prepare(query)?
        .query_map([], |row| Ok((row.get(0)?, Arc::new(read(row)?))))?
        .collect()
}

fn problem_from(row: &Row) -> rusqlite::Result<ProblemInfo> {
    let (_, digest, folder, name, expected): (i64, _, _, _, _) = row.try_into()?;
    Ok(ProblemInfo { folder, name, digest, expected })
}

fn setup_from(row: &Row) -> rusqlite::Result<Setup> {
    let (_, text, digest, version, fixed, build, machine, name): (i64, _, _, i64, _, _, _, _) =
        row.try_into()?;
    let kind = u32::try_from(version).ok().into();
    Ok(Setup { identity: Identity { kind, text, digest, fixed }, build, machine, name })
}

fn run_from(row: &Row, problem: Arc<ProblemInfo>, setup: Arc<Setup>) -> rusqlite::Result<Run> {
    let time = |column: usize| row.get(column).map(Duration::from_millis);
    let limits = Limits { cpu: time(2)?, wall: time(3)?, memory_kib: row.get(4)? };
    let outcome = Outcome {
        status: row.get(5)?,
        cpu: time(6)?,
        wall: time(7)?,
        memory_kib: row.get(8)?,
        message: row.get(9)?,
        attachment: row.get(10)?,
    };
    Ok(Run { problem, setup, limits, outcome })
}
