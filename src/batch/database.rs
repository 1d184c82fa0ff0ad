//! Opening SQLite files: their format, their journal, and read-only access.

use super::digest::Stamp;
use super::error::{At, Result, print_notice, refuse};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use rustix::fs::Access;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// "EMLR", which tells our databases from others.
const APPLICATION_ID: i32 = 0x454d_4c52;
const FORMAT_VERSION: i32 = 1;
const BUSY_TIMEOUT: Duration = Duration::from_secs(600);
/// The size of the header of an SQLite file, and the offset of the byte that is 2 in WAL mode.
const HEADER_BYTES: u64 = 100;
const WRITE_VERSION_OFFSET: u64 = 18;
/// The `statfs` types of file systems that are known to be local: ext2 to ext4, XFS, Btrfs, ZFS,
/// F2FS, bcachefs, tmpfs and overlayfs.
const LOCAL_FILE_SYSTEMS: [u32; 8] = [
    0xef53,
    0x5846_5342,
    0x9123_683e,
    0x2fc1_2fc1,
    0xf2f5_2010,
    0xca45_1a4e,
    0x0102_1994,
    0x794c_7630,
];

/// What identifies the format of a database. The default is that of a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Header {
    application_id: i32,
    version: i32,
    has_schema: bool,
}

impl Header {
    fn read(connection: &Connection) -> rusqlite::Result<Self> {
        let query = "SELECT application_id, user_version, EXISTS (SELECT * FROM sqlite_schema)
                     FROM pragma_application_id, pragma_user_version";
        let (application_id, version, has_schema) =
            connection.query_row(query, [], |row| row.try_into())?;
        Ok(Self { application_id, version, has_schema })
    }

    fn is_new(self) -> bool {
        self == Self::default()
    }

    fn check(self) -> Result<()> {
        match (self.application_id, self.version) {
            (APPLICATION_ID, FORMAT_VERSION) => Ok(()),
            (APPLICATION_ID, later) => refuse!("format {later} needs a later eprover-ml"),
            _ if self.is_new() => Ok(()),
            _ => refuse!("this database belongs to another program"),
        }
    }
}

/// The kind of an existing file.
pub enum Content {
    Empty,
    /// The header is that of the main file, if it is readable without the journal.
    Database(Option<Header>),
    Other,
}

/// Classifies a file without writing, creating or locking anything.
pub fn probe_content(path: &Path) -> Result<Content> {
    let metadata = fs::metadata(path).at(path)?;
    if metadata.is_file() && metadata.len() == 0 {
        return Ok(Content::Empty);
    }
    // SQLite would take a file of one byte for a new database.
    if !metadata.is_file() || metadata.len() < HEADER_BYTES {
        return Ok(Content::Other);
    }
    rustix::fs::access(path, Access::READ_OK).map_err(Into::into).at(path)?;
    // Through SQLite, since closing a descriptor of our own would release this process's locks.
    Ok(match Header::read(&connect_immutable(path)?) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Content::Other,
        header => Content::Database(header.ok()),
    })
}

/// The write-ahead log, its index and the rollback journal of the database at `path`.
pub fn get_companion_paths(path: &Path) -> [PathBuf; 3] {
    ["-wal", "-shm", "-journal"].map(|suffix| {
        let mut companion = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        companion.as_mut_os_string().push(suffix);
        companion
    })
}

/// An open run database.
#[derive(Debug)]
pub struct Database {
    pub connection: Connection,
    /// The state of a file that is being read without locks.
    unlocked_file: Option<Stamp>,
    /// The directory of a private copy, which is deleted after the connection closes.
    _copy_directory: Option<TempDir>,
}

impl Database {
    fn new(connection: Connection) -> Self {
        Self { connection, unlocked_file: None, _copy_directory: None }
    }

    pub fn create_in_memory() -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        create_schema(&mut connection)?;
        Ok(Self::new(connection))
    }

    /// Opens or creates the database at the absolute `path`. Any other file stays untouched.
    pub fn open(path: &Path) -> Result<Self> {
        if path.exists() {
            match probe_content(path)? {
                Content::Other => refuse!("file is not a database"),
                Content::Database(Some(header)) => header.check()?,
                Content::Database(None) | Content::Empty => {}
            }
            if !is_writable(path) {
                refuse!("the database or its directory is read-only");
            }
        }
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // The header may be in the log, and a foreign database must not be checkpointed.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let header = Header::read(&connection)?;
        header.check()?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

        let is_local = is_on_local_file_system(path)?;
        if header.is_new() {
            if is_local {
                set_journal_mode(&connection, "wal")?;
            }
            create_schema(&mut connection)?;
        }
        let database = Self::new(connection);
        if !is_local {
            database.disable_wal()?;
        } else if get_journal_mode(&database.connection)? == "wal" {
            // With a write-ahead log, a commit needs no sync and still survives `kill -9`.
            database.connection.pragma_update(None, "synchronous", "NORMAL")?;
        }
        Ok(database)
    }

    /// Opens the existing database at the absolute `path`, for which read permission suffices.
    pub fn open_for_reading(path: &Path) -> Result<Self> {
        if is_writable(path) {
            return Self::open(path);
        }
        let mut write_version = [0];
        File::open(path)
            .and_then(|file| file.read_exact_at(&mut write_version, WRITE_VERSION_OFFSET))
            .at(path)?;
        let [has_log, has_index, has_journal] = get_companion_paths(path).map(|path| path.exists());
        // In WAL mode even a read-only connection must create the log and index that are missing.
        let database = if has_journal || (has_log && !has_index) {
            Self::open_copy(path)?
        } else if write_version == [2] && !has_log {
            Self { unlocked_file: Some(Stamp::of(path)?), ..Self::new(connect_immutable(path)?) }
        } else {
            Self::new(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
        };
        database.connection.busy_timeout(BUSY_TIMEOUT)?;
        let header = Header::read(&database.connection)?;
        header.check()?;
        if header.is_new() { Self::create_in_memory() } else { Ok(database) }
    }

    /// Opens a temporary copy of the database and its journal, since recovery has to write.
    fn open_copy(path: &Path) -> Result<Self> {
        let directory = TempDir::new()?;
        let copy = directory.path().join("runs.db");
        let original = Stamp::of(path)?;
        let pairs = get_companion_paths(path).into_iter().zip(get_companion_paths(&copy));
        for (source, target) in pairs.chain([(path.to_owned(), copy.clone())]) {
            if let Ok(mut file) = File::open(&source) {
                std::io::copy(&mut file, &mut File::create(&target).at(&target)?).at(&source)?;
            } else if source.exists() {
                refuse!("{} is not readable", source.display());
            }
        }
        check_unchanged(&original)?;
        Ok(Self { _copy_directory: Some(directory), ..Self::new(Connection::open(copy)?) })
    }

    /// Fails if what was read may be inconsistent, because the file was written without our lock.
    pub fn check_consistency(&self) -> Result<()> {
        self.unlocked_file.as_ref().map_or(Ok(()), check_unchanged)
    }

    /// Switches to a rollback journal for good. The index of a write-ahead log is shared memory,
    /// so processes on different hosts would corrupt the database.
    pub fn disable_wal(&self) -> Result<()> {
        if get_journal_mode(&self.connection)? == "wal"
            && !set_journal_mode(&self.connection, "delete")?
        {
            print_notice(
                "warning: the run database stays in WAL mode while another process has it open; do not open it on other hosts",
            );
        }
        Ok(self.connection.pragma_update(None, "synchronous", "FULL")?)
    }
}

fn check_unchanged(file: &Stamp) -> Result<()> {
    if !file.holds() {
        refuse!("{} changed while it was being read; try again", file.path.display());
    }
    Ok(())
}

fn create_schema(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have been first.
    let header = Header::read(&transaction)?;
    header.check()?;
    if header.is_new() {
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    Ok(transaction.commit()?)
}

fn get_journal_mode(connection: &Connection) -> Result<String> {
    Ok(connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?)
}

/// Returns false if another connection prevents the change, which SQLite does not wait for.
fn set_journal_mode(connection: &Connection, mode: &str) -> Result<bool> {
    match connection.pragma_update(None, "journal_mode", mode) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(false),
        result => Ok(result.map(|()| true)?),
    }
}

/// A connection that reads the main file alone, without locks.
fn connect_immutable(path: &Path) -> Result<Connection> {
    let path = std::path::absolute(path).at(path)?;
    let escaped: String =
        path.as_os_str().as_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?)
}

/// Whether this process may write the file, and create a journal beside it.
fn is_writable(path: &Path) -> bool {
    let is_permitted = |path: &Path| rustix::fs::access(path, Access::WRITE_OK).is_ok();
    path.canonicalize()
        .is_ok_and(|path| is_permitted(&path) && path.parent().is_some_and(is_permitted))
}

fn is_on_local_file_system(path: &Path) -> Result<bool> {
    let file_system = rustix::fs::statfs(path).map_err(Into::into).at(path)?;
    Ok(LOCAL_FILE_SYSTEMS.contains(&(file_system.f_type as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_listed_file_systems_are_local() {
        assert!(is_on_local_file_system(Path::new("/dev/shm")).unwrap());
        assert!(!is_on_local_file_system(Path::new("/proc")).unwrap());
    }
}
