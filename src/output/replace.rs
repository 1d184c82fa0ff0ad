//! Atomic replacement: a failure or an interruption leaves the old file intact.

use std::fs::Permissions;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use rustix::io::Errno;
use tempfile::NamedTempFile;

use super::identity::{get_directory, resolve_symlinks};
use super::{OutputError, OutputFile};

impl OutputFile {
    /// Fails if [`write`](Self::write) would for any reason but a full disk. Changes nothing.
    pub fn check_writable(&self) -> Result<(), OutputError> {
        if self.is_stream() {
            return Ok(());
        }
        create_replacement(self.path()).map(drop).map_err(|error| self.make_error(error))
    }

    /// Replaces the file by what `write_content` writes, or appends that to a stream. The file
    /// keeps its permissions, and a symbolic link to it stays a link.
    pub fn write(
        &self,
        write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        let write_buffered = |file: &mut dyn Write| {
            let mut writer = BufWriter::new(file);
            write_content(&mut writer)?;
            writer.flush()
        };
        let written = if self.is_stream() {
            write_buffered(&mut self.open_append()?)
        } else {
            // A training may have run for hours since the guard's check.
            self.check_kind()?;
            create_replacement(self.path()).and_then(|(mut replacement, target)| {
                write_buffered(replacement.as_file_mut())?;
                replacement.as_file().sync_all()?;
                Ok(replacement.persist(target).map(drop)?)
            })
        };
        written.map_err(|error| self.make_error(error))
    }
}

/// An empty temporary file with the permissions of `path`, and the path to rename it to.
fn create_replacement(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = resolve_symlinks(path);
    let existing = match target.metadata() {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // `Path` ignores a trailing `/` or `/.`, and `rename` does not.
    let ends_in_file_name = target
        .file_name()
        .is_some_and(|name| target.as_os_str().as_bytes().ends_with(name.as_bytes()));
    if !ends_in_file_name || target.is_dir() {
        return Err(Errno::ISDIR.into());
    }
    let create = |mode| {
        let permissions = Permissions::from_mode(mode);
        tempfile::Builder::new().permissions(permissions).tempfile_in(get_directory(&target))
    };
    let Some(existing) = existing else { return Ok((create(0o666)?, target)) };
    // A rename needs no permission on the file, and would defeat its write protection.
    access(&target, Access::WRITE_OK)?;
    let replacement = create(0o600)?;
    // Only root may set another owner, while any member may set the group.
    fchown(&replacement, None, Some(existing.gid())).ok();
    fchown(&replacement, Some(existing.uid()), None).ok();
    replacement.as_file().set_permissions(existing.permissions())?;
    Ok((replacement, target))
}
