//! Keeping the prover's outputs off the files that its problem includes.
//!
//! E opens its output before it parses, and only parsing shows what is included. So an output file
//! that has content is truncated only once the problem has been read. Until then E writes to a
//! buffer in memory, and each file that it opens goes through the [`OutputGuard`].

use std::ffi::{CStr, OsStr, c_char};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{mem, ptr};

use super::boundary::guard;
use super::process::create_memory_file;
use super::{Exit, fail};
use crate::output::{OutputError, OutputFile, OutputGuard};

/// How much of an output file is searched for the status of an earlier run, in bytes.
const STATUS_SEARCH_BYTES: u64 = 1 << 20;

/// The state of the file hooks.
struct Files {
    guard: Option<OutputGuard>,
    /// What `--output-file` names.
    main_output: Option<OutputFile>,
    /// Outputs that did not exist before this run.
    created: Vec<PathBuf>,
    deferred: Vec<DeferredTruncation>,
}

static FILES: Mutex<Files> =
    Mutex::new(Files { guard: None, main_output: None, created: Vec::new(), deferred: Vec::new() });

/// An output file that keeps its content while the problem is being read.
struct DeferredTruncation {
    file: File,
    /// Whether it holds the output of an earlier run, which must not pass for this run's.
    holds_earlier_result: bool,
    /// For E's own output: the buffer, and the descriptor through which E writes to it.
    buffer: Option<(File, RawFd)>,
}

impl DeferredTruncation {
    /// Truncates the file and directs E's output to it. If the input is not complete, an unread
    /// part may include the file; then it is left intact, and E's output goes to standard output.
    /// Allocates nothing, since a signal handler calls it.
    fn finish(&self, is_input_complete: bool) -> io::Result<()> {
        let may_truncate = is_input_complete || self.holds_earlier_result;
        if may_truncate {
            self.file.set_len(0)?;
        }
        let Some((buffer, descriptor)) = &self.buffer else { return Ok(()) };
        let destination = if may_truncate { self.file.as_raw_fd() } else { libc::STDOUT_FILENO };
        // SAFETY: both descriptors are open. `descriptor` belongs to E's stream, which does not
        // depend on the file behind it, and `ManuallyDrop` leaves it open.
        let mut output = unsafe {
            if libc::dup2(destination, *descriptor) == -1 {
                return Err(io::Error::last_os_error());
            }
            mem::ManuallyDrop::new(File::from_raw_fd(*descriptor))
        };
        let (mut chunk, mut offset) = ([0; 512], 0);
        while let length @ 1.. = buffer.read_at(&mut chunk, offset)? {
            output.write_all(&chunk[..length])?;
            offset += length as u64;
        }
        Ok(())
    }
}

/// Runs `body` with SIGXCPU blocked, since its handler takes the same lock.
fn with_files<T>(body: impl FnOnce(&mut Files) -> T) -> T {
    // SAFETY: an all-zero `sigset_t` is the empty set, and every pointer is valid or null.
    let previous_mask = unsafe {
        let (mut blocked, mut previous_mask) = mem::zeroed();
        libc::sigaddset(&raw mut blocked, libc::SIGXCPU);
        libc::sigprocmask(libc::SIG_BLOCK, &raw const blocked, &raw mut previous_mask);
        previous_mask
    };
    let result = body(&mut FILES.lock().unwrap_or_else(PoisonError::into_inner));
    // SAFETY: as above.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &raw const previous_mask, ptr::null_mut()) };
    result
}

fn holds_earlier_result(path: &Path) -> bool {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(STATUS_SEARCH_BYTES).read_to_end(&mut bytes)).ok();
    bytes.starts_with(b"{\"event\":")
        || bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"# SZS status "))
}

impl Files {
    /// Opens `output` for appending. If it has content, schedules its truncation; with
    /// `is_buffered`, what is written until then is kept.
    fn open(&mut self, output: &OutputFile, is_buffered: bool) -> Result<File, OutputError> {
        let is_new = output.path().symlink_metadata().is_err();
        let file = output.open_append()?;
        self.created.extend(is_new.then(|| output.path().to_owned()));
        let mut defer = |file: File| {
            if output.is_stream() || file.metadata()?.len() == 0 {
                return Ok(file);
            }
            let buffer = is_buffered.then(create_memory_file).transpose()?;
            let writer = buffer.as_ref().unwrap_or(&file).try_clone()?;
            self.deferred.push(DeferredTruncation {
                file,
                holds_earlier_result: holds_earlier_result(output.path()),
                buffer: buffer.map(|buffer| (buffer, writer.as_raw_fd())),
            });
            // SAFETY: only the prover's thread sets the hook, and both callbacks live forever.
            unsafe {
                e_sys::FileHooks.input_ended = Some(handle_input_end);
                libc::atexit(handle_exit);
            }
            io::Result::Ok(writer)
        };
        defer(file).map_err(|error| output.make_error(error))
    }
}

/// Opens `output` for appending. It is empty by the time of the `parsed` hook, and must not be
/// written before that. A failure ends the process.
pub fn open_output(output: &OutputFile) -> File {
    with_files(|files| files.open(output, false)).unwrap_or_else(|error| fail(Exit::File, error))
}

/// Makes E open its files through `output_guard`.
///
/// # Safety
/// This is the prover's thread, and E has not started.
pub(super) unsafe fn install_hooks(output_guard: OutputGuard, main_output: Option<OutputFile>) {
    if !output_guard.has_outputs() {
        return;
    }
    let has_main_output = main_output.is_some();
    with_files(|files| (files.guard, files.main_output) = (Some(output_guard), main_output));
    // SAFETY: by this function's contract.
    unsafe {
        e_sys::FileHooks.opening_input = Some(check_input);
        e_sys::FileHooks.open_output = has_main_output.then_some(open_main_output);
    }
}

extern "C" fn open_main_output(_path: *mut c_char) -> *mut e_sys::FILE {
    guard(|| {
        let opened = with_files(|files| {
            let output = files.main_output.take().expect("E opens one output file");
            files.open(&output, true)
        });
        let descriptor = opened.unwrap_or_else(|error| fail(Exit::File, error)).into_raw_fd();
        // SAFETY: the stream becomes the only owner of `descriptor`. E checks for a null.
        unsafe { libc::fdopen(descriptor, c"w".as_ptr()).cast() }
    })
}

/// # Safety
/// `path` is a C string.
unsafe extern "C" fn check_input(path: *mut c_char) {
    // SAFETY: by this function's contract.
    let path = OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes());
    guard(|| {
        let checked = with_files(|files| {
            let checked = files.guard.as_mut().map_or(Ok(()), |guard| guard.add_inputs([path]));
            checked.inspect_err(|_| {
                files.deferred.clear();
                // A later run would include an empty file that stayed, and report no error.
                files.created.drain(..).for_each(|path| drop(fs::remove_file(path)));
            })
        });
        checked.unwrap_or_else(|error| fail(Exit::File, error));
    });
}

extern "C" fn handle_input_end(is_complete: bool) {
    guard(|| {
        let finished = with_files(|files| {
            let finished = files.deferred.iter().try_for_each(|it| it.finish(is_complete));
            // A signal handler must not free memory, and `clear` keeps the capacity.
            files.deferred.clear();
            finished
        });
        // Without complete input, the process is already exiting with an error.
        if let (true, Err(error)) = (is_complete, finished) {
            fail(Exit::File, format!("cannot replace an output file: {error}"));
        }
    });
}

extern "C" fn handle_exit() {
    // An allocation that fails exits, possibly while the lock is held.
    if FILES.try_lock().is_ok() {
        handle_input_end(false);
    }
}
