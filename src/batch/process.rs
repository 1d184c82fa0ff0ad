//! The Linux process calls that the standard library lacks.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{mem, ptr};

pub type Pid = libc::pid_t;

fn check(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Makes this process the parent of every orphan among its descendants, so that none can leave
/// its tree. It also takes a name of its own, to outlive a `killall -9 eprover-ml` and clean up.
pub fn adopt_orphans() -> io::Result<()> {
    // SAFETY: the first call takes a flag and the second a string that ends in NUL. The third
    // undoes an inherited SIG_IGN, under which children would vanish unmeasured.
    unsafe {
        check(libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong))?;
        check(libc::prctl(libc::PR_SET_NAME, c"run-supervisor".as_ptr()))?;
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
    Ok(())
}

fn signal_set(signals: &[libc::c_int]) -> libc::sigset_t {
    // SAFETY: a `sigset_t` is plain bits, and both calls only write to the one given.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

/// The ends of children and of suspensions, and requests to terminate, as a file to poll.
pub struct Signals(File);

impl Signals {
    /// Blocks the signals in this thread, which must be the only one.
    pub fn catch() -> io::Result<Self> {
        let set =
            signal_set(&[libc::SIGCHLD, libc::SIGCONT, libc::SIGTERM, libc::SIGINT, libc::SIGHUP]);
        // SAFETY: `set` is initialised, and nothing else owns the new descriptor.
        unsafe {
            check(libc::sigprocmask(libc::SIG_BLOCK, &set, ptr::null_mut()))?;
            Ok(Self(File::from_raw_fd(check(libc::signalfd(
                -1,
                &set,
                libc::SFD_CLOEXEC | libc::SFD_NONBLOCK,
            ))?)))
        }
    }

    /// Takes all pending signals.
    pub fn take(&mut self) -> io::Result<Received> {
        let mut received = Received::default();
        let mut info = [0; size_of::<libc::signalfd_siginfo>()];
        loop {
            match self.0.read_exact(&mut info) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(received),
                result => result?,
            }
            if info.starts_with(&libc::SIGCONT.to_ne_bytes()) {
                received.was_continued = true;
            } else if !info.starts_with(&libc::SIGCHLD.to_ne_bytes()) {
                received.must_terminate = true;
            }
        }
    }
}

/// What the signals since the last [`Signals::take`] mean.
#[derive(Default)]
pub struct Received {
    pub must_terminate: bool,
    /// There was a SIGCONT, which ends a suspension.
    pub was_continued: bool,
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Waits until one of `files` can be read or has ended, and tells which.
pub fn poll<const N: usize>(
    files: [Option<BorrowedFd<'_>>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut entries = files.map(|file| libc::pollfd {
        fd: file.map_or(-1, |file| file.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: `entries` holds N initialised entries.
    match check(unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(entries.map(|entry| entry.revents != 0)),
    }
}

/// Gives `command` its own process group, default signals and no core dumps. Should this process
/// be killed, the child dies too, and `backstop` bounds the CPU time of each of its descendants.
pub fn confine(command: &mut Command, backstop: Duration) {
    let none = signal_set(&[]);
    let limit = |value| libc::rlimit { rlim_cur: value, rlim_max: value };
    let prepare = move || {
        // SAFETY: every pointer is to a live local. A limit that is already lower stays.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
            libc::setrlimit(libc::RLIMIT_CPU, &limit(backstop.as_secs() as libc::rlim_t));
            check(libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut()))?;
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong)).map(drop)
        }
    };
    // SAFETY: `prepare` makes only system calls, which are safe between fork and exec.
    unsafe { command.process_group(0).pre_exec(prepare) };
}

/// What [`reap`] found.
pub enum Reaped {
    /// A child has ended. The figures cover the descendants that it waited for.
    Ended { pid: Pid, exit: ExitStatus, cpu: Duration, memory_kib: u64 },
    /// All children are running.
    Running,
    /// There are no children.
    Nothing,
}

/// Collects one child that has ended, without waiting.
pub fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and the call only writes to these two locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    match pid {
        ..0 => Reaped::Nothing,
        0 => Reaped::Running,
        _ => Reaped::Ended {
            pid,
            exit: ExitStatus::from_raw(status),
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            memory_kib: usage.ru_maxrss as u64,
        },
    }
}

/// Kills a process, or with a negative id a group. One that is gone already is no error.
pub fn kill(pid: Pid) {
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

/// The units of `/proc/PID/stat`: the length of a clock tick, and a page's KiB.
pub fn stat_units() -> (Duration, u64) {
    // SAFETY: the calls take no pointers.
    let (ticks, page) =
        unsafe { (libc::sysconf(libc::_SC_CLK_TCK), libc::sysconf(libc::_SC_PAGESIZE)) };
    (Duration::from_secs(1) / ticks as u32, page as u64 / 1024)
}
