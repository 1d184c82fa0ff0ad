//! The process calls behind `--auto-ml`: forking attempts, pausing them, limits and output.
//!
//! All of it is for the prover's one thread, from inside a hook.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;
use std::{env, mem, ptr};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;

use super::Exit;

/// What the user allows one core, in CPU seconds, and the whole run, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// When to end the search in good order; infinite if never.
    pub soft: f64,
    /// When to end at once; infinite if never.
    pub hard: f64,
    pub memory: Option<u64>,
}

/// Takes the limits over from E, which no longer enforces those on time.
pub fn take_over_limits() -> Limits {
    // SAFETY: these read globals and cancel a timer, on the prover's thread.
    unsafe {
        e_sys::CPUTimerSet(f64::INFINITY);
        let memory = e_sys::GetSoftRlimit(libc::RLIMIT_DATA as i32);
        let memory = (memory != libc::RLIM_INFINITY).then_some(memory);
        Limits { soft: e_sys::SoftCPULimit, hard: e_sys::HardCPULimit, memory }
    }
}

/// CPU seconds of this process and of the children that it has waited for.
pub fn cpu_time() -> f64 {
    // SAFETY: it only calls `getrusage`.
    unsafe { e_sys::GetTotalCPUTimeIncludingChildren() }
}

/// CPU seconds of this process alone.
pub fn get_own_cpu_time() -> f64 {
    // SAFETY: it only calls `getrusage`.
    unsafe { e_sys::GetTotalCPUTime() }
}

/// The machine's memory, in bytes.
pub fn physical_memory() -> u64 {
    // SAFETY: `sysconf` has no preconditions.
    page_size() * unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64
}

fn page_size() -> u64 {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// The bytes that a process holds in memory, without the pages of files.
pub fn resident_memory(pid: u32) -> u64 {
    let sizes = std::fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
    let pages = |field| sizes.split(' ').nth(field).and_then(|pages| pages.parse::<u64>().ok());
    pages(1).unwrap_or(0).saturating_sub(pages(2).unwrap_or(0)) * page_size()
}

/// Writes to E's output. A failure shows when the output is closed.
pub fn print(bytes: impl AsRef<[u8]>) {
    let bytes = bytes.as_ref();
    // SAFETY: E's output is open from before the first hook until the process ends.
    unsafe {
        libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), e_sys::GlobalOut.cast());
        libc::fflush(e_sys::GlobalOut.cast());
    }
}

/// Ends a run whose result has been printed.
pub fn exit(code: i32) -> ! {
    // SAFETY: the output is open, and is not used again.
    unsafe {
        if e_sys::print_rusage {
            e_sys::PrintRusage(e_sys::GlobalOut);
        }
        e_sys::OutClose(e_sys::GlobalOut);
    }
    std::process::exit(code)
}

/// Ends a run that has no result, in E's words for lack of time, of memory or of strategies.
pub fn exit_unsolved(reason: Exit) -> ! {
    // SAFETY: it prints to E's output, which is open, and exits.
    unsafe {
        e_sys::EGPCtrlFailure = reason as i32;
        e_sys::ExitScheduleExhausted()
    }
}

/// The two sides of a fork.
pub enum Fork {
    Parent(Child),
    /// The child's end of the line to its parent.
    Child(UnixStream),
}

/// A forked copy of this process, which dies with it. Its output is held back.
pub struct Child {
    pid: libc::pid_t,
    clock: libc::clockid_t,
    line: UnixStream,
    stdout: File,
    stderr: File,
    paused: bool,
}

/// In a child, the descriptor of the line to its parent.
static LINE: AtomicI32 = AtomicI32::new(-1);

/// A child pauses by waiting in this handler for a byte from its parent. SIGSTOP would not do:
/// job control would wake it, and a stopped member gets an orphaned process group hung up on.
extern "C" fn wait_for_parent(_signal: i32) {
    let mut byte = 0_u8;
    // SAFETY: `read` is safe in a handler and gets one byte of room; `errno` is put back.
    unsafe {
        let errno = *libc::__errno_location();
        libc::read(LINE.load(Ordering::Relaxed), (&raw mut byte).cast(), 1);
        *libc::__errno_location() = errno;
    }
}

/// A nameless file for a child's output. A protocol of the search grows without bound, so it is
/// kept out of memory.
fn spool() -> io::Result<File> {
    // SAFETY: this reads a global, on the prover's thread.
    if unsafe { e_sys::OutputLevel } > 1 {
        let mut options = File::options();
        return options.read(true).write(true).custom_flags(libc::O_TMPFILE).open(env::temp_dir());
    }
    create_memory_file()
}

/// An anonymous file in memory.
pub(super) fn create_memory_file() -> io::Result<File> {
    Ok(memfd_create(c"output", MemfdFlags::empty())?.into())
}

/// Turns off the progress display of output level 1, which an attempt does not show.
fn suppress_progress() {
    // SAFETY: this sets a global, on the prover's thread.
    unsafe {
        if e_sys::OutputLevel == 1 {
            e_sys::OutputLevel = 0;
        }
    }
}

/// Whether [`fork`] failed for lack of descriptors, processes or kernel memory, which ending
/// another child frees.
pub fn is_resource_shortage(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM)
    )
}

/// Makes this process an attempt in place of a child. E enforces `limits` again, which are in CPU
/// seconds of this process alone.
pub fn become_attempt(limits: Limits) {
    suppress_progress();
    // SAFETY: these set globals and a timer, on the prover's thread.
    unsafe {
        (e_sys::SoftCPULimit, e_sys::HardCPULimit) = (limits.soft, limits.hard);
        e_sys::CPULimitsEnforce();
    }
}

/// Forks. The child has no limit on time; its parent sees to that.
pub fn fork() -> io::Result<Fork> {
    let (line, far_end) = UnixStream::pair()?;
    let (stdout, stderr) = (spool()?, spool()?);
    LINE.store(far_end.as_raw_fd(), Ordering::Relaxed);
    // SAFETY: the prover has one thread, so the child may do anything. The handler is in place
    // before the child exists, and a real-time signal is queued, so no pause is ever lost.
    unsafe {
        libc::signal(libc::SIGRTMIN(), wait_for_parent as *const () as libc::sighandler_t);
        let mut pause = mem::zeroed();
        libc::sigaddset(&raw mut pause, libc::SIGRTMIN());
        libc::sigprocmask(libc::SIG_UNBLOCK, &raw const pause, ptr::null_mut());

        let pid = e_sys::TryForkDependent();
        if pid == -1 {
            return Err(io::Error::last_os_error());
        }
        if pid == 0 {
            libc::dup2(stdout.as_raw_fd(), libc::STDOUT_FILENO);
            libc::dup2(stderr.as_raw_fd(), libc::STDERR_FILENO);
            e_sys::OpenGlobalOut(ptr::null_mut());
            e_sys::print_rusage = false;
            e_sys::HardCPULimit = f64::INFINITY;
            suppress_progress();
            return Ok(Fork::Child(far_end));
        }
        let mut clock = 0;
        match libc::clock_getcpuclockid(pid, &raw mut clock) {
            0 => Ok(Fork::Parent(Child { pid, clock, line, stdout, stderr, paused: false })),
            error => Err(io::Error::from_raw_os_error(error)),
        }
    }
}

impl Child {
    pub fn id(&self) -> u32 {
        self.pid as u32
    }

    /// CPU seconds so far.
    pub fn cpu_time(&self) -> f64 {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` has room for the result.
        unsafe { libc::clock_gettime(self.clock, &raw mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
    }

    pub fn resident_memory(&self) -> u64 {
        resident_memory(self.id())
    }

    pub fn limit_memory(&self, bytes: u64) {
        // SAFETY: both calls get a valid `rlimit` or a null.
        unsafe {
            let mut limit: libc::rlimit = mem::zeroed();
            libc::getrlimit(libc::RLIMIT_DATA, &raw mut limit);
            // The kernel takes 0 for no limit.
            limit.rlim_cur = bytes.clamp(1, limit.rlim_max);
            libc::prlimit(self.pid, libc::RLIMIT_DATA, &raw const limit, ptr::null_mut());
        }
    }

    fn signal(&self, signal: i32) {
        // SAFETY: the child has not been waited for, so the number is still its own.
        unsafe { libc::kill(self.pid, signal) };
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn pause(&mut self) {
        if !mem::replace(&mut self.paused, true) {
            self.signal(libc::SIGRTMIN());
        }
    }

    pub fn resume(&mut self) {
        if mem::take(&mut self.paused) {
            // SAFETY: one byte is sent from a buffer of one. A dead child raises no signal.
            unsafe {
                libc::send(self.line.as_raw_fd(), [0_u8].as_ptr().cast(), 1, libc::MSG_NOSIGNAL)
            };
        }
    }

    /// Tells it that the soft limit has been reached.
    pub fn wind_up(&mut self) {
        self.signal(libc::SIGXCPU);
        self.resume();
    }

    /// Appends what the child has sent, once [`ready`] has named it. False means that it has ended.
    pub fn receive(&mut self, inbox: &mut Vec<u8>) -> bool {
        let mut buffer = [0; 1 << 14];
        match self.line.read(&mut buffer) {
            Ok(length) => {
                inbox.extend(&buffer[..length]);
                length > 0
            }
            Err(error) => error.kind() == ErrorKind::Interrupted,
        }
    }

    /// Sends it on its way out, without waiting for that.
    pub fn kill(&self) {
        self.signal(libc::SIGKILL);
    }

    /// Waits for its end.
    pub fn wait(self) -> Ended {
        let mut status = 0;
        // SAFETY: `status` has room for the result.
        while unsafe { libc::waitpid(self.pid, &raw mut status, 0) } == -1
            && io::Error::last_os_error().kind() == ErrorKind::Interrupted
        {}
        Ended { status: ExitStatus::from_raw(status), stdout: self.stdout, stderr: self.stderr }
    }
}

/// What a child has left.
pub struct Ended {
    pub status: ExitStatus,
    stdout: File,
    stderr: File,
}

impl Ended {
    /// Passes on what it wrote to its output.
    pub fn forward_output(&mut self) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        self.stdout.rewind()?;
        loop {
            match self.stdout.read(&mut buffer)? {
                0 => return Ok(()),
                length => print(&buffer[..length]),
            }
        }
    }

    /// Passes on its warnings and errors.
    pub fn forward_errors(&mut self) {
        // There is nowhere to report that standard error cannot be written.
        self.stderr.rewind().and_then(|()| io::copy(&mut self.stderr, &mut io::stderr())).ok();
    }
}

/// Waits until one of the children has sent something or ended, and returns its position.
pub fn ready<'a>(children: impl Iterator<Item = &'a Child>, timeout: Duration) -> Option<usize> {
    let watch = |child: &Child| libc::pollfd {
        fd: child.line.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    let mut lines: Vec<_> = children.map(watch).collect();
    let timeout =
        libc::timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos().into() };
    // SAFETY: the length is that of `lines`.
    unsafe { libc::ppoll(lines.as_mut_ptr(), lines.len() as _, &raw const timeout, ptr::null()) };
    lines.iter().position(|line| line.revents != 0)
}
