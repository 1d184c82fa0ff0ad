//! Which file a path names, whether or not it exists yet.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Linux fails with `ELOOP` on a longer chain of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Equal for all paths of one regular file.
#[derive(Debug, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
    /// For a file that does not exist, its name in the directory that `inode` identifies.
    missing_name: Option<OsString>,
}

impl FileId {
    /// None for devices, pipes and directories, where a write overwrites nothing.
    pub fn of(path: &Path) -> Option<Self> {
        let (metadata, missing_name) = match path.metadata() {
            Ok(metadata) if metadata.is_file() => (metadata, None),
            Ok(_) => return None,
            Err(_) => {
                let target = resolve_symlinks(path);
                (get_directory(&target).metadata().ok()?, Some(target.file_name()?.to_owned()))
            }
        };
        Some(Self { device: metadata.dev(), inode: metadata.ino(), missing_name })
    }
}

/// Whether both paths name one regular file, or would once it is created.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    FileId::of(first).is_some_and(|id| FileId::of(second) == Some(id))
}

/// `path`, and then the target of each symbolic link in turn.
fn follow_symlinks(path: &Path) -> impl Iterator<Item = PathBuf> {
    let read_target = |link: &PathBuf| Some(get_directory(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), read_target).take(MAX_SYMLINK_DEPTH + 1)
}

/// The path that a write to `path` creates or changes. Unlike `canonicalize`, this follows a
/// dangling link.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    follow_symlinks(path).last().expect("the chain starts with `path`")
}

/// The directory that contains `path`.
pub fn get_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."))
}

/// The number of the open descriptor that `path` is an alias of, as `/dev/stdout` is of 1.
pub fn get_descriptor_number(path: &Path) -> Option<i32> {
    follow_symlinks(path).find_map(|link| {
        let number = link.file_name()?.to_str()?.parse().ok()?;
        let own_descriptors = Path::new("/proc/self/fd").canonicalize().ok()?;
        (get_directory(&link).canonicalize().ok()? == own_descriptors).then_some(number)
    })
}
