//! Finding problems, and naming each by its content.

use super::digest::Stamp;
use super::error::{At, Error, Result, print_notice, refuse};
use super::{Status, digest, tptp};
use std::collections::{HashMap, HashSet};
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

const PROBLEM_EXTENSIONS: &[&str] = &["p", "tptp", "cnf", "fof", "tff", "thf", "lop"];
const LIST_EXTENSIONS: &[&str] = &["txt", "list", "lst"];

/// What a store knows of a problem.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct ProblemInfo {
    /// Its folder's name, or in a TPTP tree the path from the root, such as `tptp/Problems/AGT`.
    pub folder: String,
    /// The file's name.
    pub name: String,
    /// The digest of the file and of all that it includes.
    pub digest: String,
    /// The answer in its `Status` header.
    pub expected: Option<Status>,
}

/// A problem on disk.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What a store knows of it.
    pub info: Arc<ProblemInfo>,
    /// The absolute path.
    pub path: PathBuf,
    /// What `TPTP` must be for a prover to find its includes.
    pub root: Option<PathBuf>,
    /// The files that its digest was taken of.
    pub(super) files: Vec<Arc<Source>>,
    /// Whether neither the file nor its includes contain a formula.
    pub(super) is_empty: bool,
    /// The list file that named it.
    pub(super) list: Option<Arc<Path>>,
}

impl Problem {
    /// The paths of the problem's file and of all that it includes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.stamp.path.as_path())
    }
}

/// Loads problem files, folders and list files, in the order given and each file once. Dangling
/// symbolic links, and unreadable entries of a folder, are skipped with a warning on standard error.
pub fn load_problems(paths: &[impl AsRef<Path>]) -> Result<Vec<Problem>> {
    let (mut problems, mut seen, mut library) = (Vec::new(), HashSet::new(), Library::new());
    for path in paths.iter().map(AsRef::as_ref) {
        let (mut files, list_text) = (Vec::new(), read_list(path)?);
        match &list_text {
            Some(text) => collect_listed(path, text, &mut files)?,
            None => collect(path, &mut files)?,
        }
        if files.is_empty() && !is_dangling_link(path) {
            let extensions = PROBLEM_EXTENSIONS.join(", *.");
            refuse!("{} holds no problems (a folder needs *.{extensions})", path.display());
        }
        let list = list_text.map(|_| Arc::from(path));
        for file in files.into_iter().filter(|file| seen.insert(file.clone())) {
            problems.push(Problem { list: list.clone(), ..library.load(&file)? });
        }
    }
    if problems.is_empty() && !paths.is_empty() {
        refuse!("every problem is a dangling symbolic link");
    }
    Ok(problems)
}

fn is_dangling_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}

/// The numbered lines of a list that name something.
fn entries(list: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = list.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
}

/// The text of `path` if it is a list: by its extension, or else by a first entry that exists.
fn read_list(path: &Path) -> Result<Option<String>> {
    if path.is_dir() || has_extension(path, PROBLEM_EXTENSIONS) {
        return Ok(None);
    }
    let text = fs::read_to_string(path);
    if has_extension(path, LIST_EXTENSIONS) {
        return text.at(path).map(Some);
    }
    let exists = |(_, entry): (usize, &str)| path.with_file_name(entry).symlink_metadata().is_ok();
    Ok(text.ok().filter(|text| entries(text).next().is_some_and(exists)))
}

fn collect_listed(path: &Path, list: &str, files: &mut Vec<PathBuf>) -> Result<()> {
    entries(list).try_for_each(|(line, entry)| {
        collect(&path.with_file_name(entry), files).map_err(|error| Error::Line {
            path: path.to_owned(),
            line,
            message: error.to_string(),
        })
    })
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if is_dangling_link(path) {
        print_notice(&format!("warning: skipped: {} is a dangling symbolic link", path.display()));
        return Ok(());
    }
    let kind = fs::metadata(path).at(path)?;
    if kind.is_file() {
        files.push(absolute(path)?);
        return Ok(());
    }
    if !kind.is_dir() {
        refuse!("{} is neither a regular file nor a folder", path.display());
    }
    // Hidden files include the `._NAME.p` that macOS leaves in archives.
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        let file = match entry {
            Ok(entry)
                if entry.file_type().is_file()
                    && has_extension(entry.path(), PROBLEM_EXTENSIONS) =>
            {
                File::open(entry.path()).at(entry.path()).and_then(|_| absolute(entry.path()))
            }
            Err(error) if error.depth() == 0 => refuse!("{error}"),
            Err(error) if !error.path().is_some_and(is_hidden) => {
                Err(Error::Refused(error.to_string()))
            }
            _ => continue,
        };
        match file {
            Ok(file) => files.push(file),
            Err(error) => print_notice(&format!("warning: skipped: {error}")),
        }
    }
    Ok(())
}

/// Resolves the folder but not the file: a linked problem finds includes beside the link.
fn absolute(file: &Path) -> Result<PathBuf> {
    let folder = file.with_file_name(".").canonicalize().at(file)?;
    let path = folder.join(file.file_name().unwrap_or_default());
    if path.to_str().is_none() {
        refuse!("{}: the path is not UTF-8", path.display());
    }
    Ok(path)
}

fn folder_name(file: &Path) -> String {
    let folders: Vec<_> = file.iter().skip(1).map(|part| part.to_string_lossy()).collect();
    let folders = &folders[..folders.len() - 1];
    let problems = folders.iter().rposition(|folder| folder == "Problems");
    folders[problems.unwrap_or(folders.len()).saturating_sub(1)..].join("/")
}

/// A file's own digest and the names that it includes.
#[derive(Debug)]
pub(super) struct Source {
    pub stamp: Stamp,
    digest: String,
    includes: Vec<String>,
    has_no_formulas: bool,
    expected: Option<Status>,
}

impl Source {
    fn read(path: &Path) -> Result<Arc<Self>> {
        let stamp = Stamp::of(path)?;
        let text = fs::read(path).at(path)?;
        let (includes, expected) = (tptp::includes(&text), tptp::expected_status(&text));
        let (digest, has_no_formulas) = (digest::of_bytes(&text), tptp::has_no_formulas(&text));
        Ok(Arc::new(Self { stamp, digest, includes, has_no_formulas, expected }))
    }
}

/// The files that a prover's additional input, such as a watchlist, includes.
pub(super) fn stamp_includes(path: &Path) -> Result<Vec<Stamp>> {
    let mut library = Library::new();
    let root = library.tptp.clone();
    let files = library.closure(&Source::read(path)?, root.as_deref())?;
    Ok(files.iter().skip(1).flatten().map(|source| source.stamp.clone()).collect())
}

/// A file that is included, unless it is missing.
type Include = Option<Arc<Source>>;

/// Reads each included file once, however many problems share it.
struct Library {
    tptp: Option<PathBuf>,
    sources: HashMap<PathBuf, Include>,
}

impl Library {
    fn new() -> Self {
        let tptp = env::var_os("TPTP").and_then(|root| fs::canonicalize(root).ok());
        Self { tptp, sources: HashMap::new() }
    }

    fn load(&mut self, path: &Path) -> Result<Problem> {
        let source = Source::read(path)?;
        // A run has one root. Take the first that supplies every include, or else the one that
        // supplies most, so that the prover names an include that is really missing.
        let tptp = self.tptp.clone();
        let mut root = tptp.as_deref();
        let mut files = self.closure(&source, root)?;
        let complete = |files: &[Include]| files.iter().all(Option::is_some);
        let merit = |files: &[Include]| (complete(files), files.iter().flatten().count());
        for ancestor in path.ancestors().skip(1) {
            if complete(&files) {
                break;
            }
            let there = self.closure(&source, Some(ancestor))?;
            if merit(&there) > merit(&files) {
                (root, files) = (Some(ancestor), there);
            }
        }
        let digests = files.iter().map(|file| file.as_ref().map_or("", |file| &file.digest));
        // Databases may hold answers under the plain digest of an empty problem. They must not count.
        let is_empty = complete(&files) && files.iter().flatten().all(|file| file.has_no_formulas);
        let digests = digests.chain(is_empty.then_some("empty"));
        let info = Arc::new(ProblemInfo {
            folder: folder_name(path),
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            digest: digest::of_parts(digests),
            expected: source.expected,
        });
        let files = files.into_iter().flatten().collect();
        Ok(Problem {
            info,
            path: path.to_owned(),
            root: root.map(Path::to_owned),
            files,
            list: None,
            is_empty,
        })
    }

    /// A problem and all that it includes.
    fn closure(&mut self, problem: &Arc<Source>, root: Option<&Path>) -> Result<Vec<Include>> {
        let mut files = vec![Some(problem.clone())];
        let mut seen = HashSet::new();
        let mut open = vec![problem.clone()];
        while let Some(source) = open.pop() {
            for name in &source.includes {
                let found = match (self.source(source.stamp.path.with_file_name(name))?, root) {
                    (None, Some(root)) => self.source(root.join(name))?,
                    (beside, _) => beside,
                };
                open.extend(found.clone().filter(|file| seen.insert(Arc::as_ptr(file))));
                files.push(found);
            }
        }
        Ok(files)
    }

    fn source(&mut self, path: PathBuf) -> Result<Include> {
        if let Some(known) = self.sources.get(&path) {
            return Ok(known.clone());
        }
        let source = match path.is_file().then(|| absolute(&path)).transpose()? {
            Some(resolved) if resolved != path => self.source(resolved)?,
            Some(resolved) => Some(Source::read(&resolved)?),
            None => None,
        };
        self.sources.insert(path, source.clone());
        Ok(source)
    }
}
