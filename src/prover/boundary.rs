//! What may cross between Rust and C: exit codes and text do, panics and aborts do not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

/// E's exit codes, as far as Rust has a use for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Exit {
    /// A proof was found.
    Proof = e_sys::PROOF_FOUND,
    /// The problem has a model.
    Satisfiable = e_sys::SATISFIABLE,
    /// The memory limit was reached.
    Memory = e_sys::OUT_OF_MEMORY,
    /// The command line is wrong.
    Usage = e_sys::USAGE_ERROR,
    /// A file cannot be read or written.
    File = e_sys::FILE_ERROR,
    /// A system call failed.
    System = e_sys::SYS_ERROR,
    /// The CPU limit was reached.
    Time = e_sys::CPU_LIMIT_ERROR,
    /// The search ended without a verdict.
    Incomplete = e_sys::INCOMPLETE_PROOFSTATE,
    /// Anything else, such as a panic.
    Other = e_sys::OTHER_ERROR,
}

/// Ends the prover with a message, and with no SZS status.
pub fn fail(exit: Exit, message: impl Display) -> ! {
    eprintln!("eprover: {message}");
    std::process::exit(exit as i32)
}

/// Runs Rust code that C has called. After a panic E's state may be half changed, so no status
/// that it went on to print could be trusted.
pub(crate) fn guard<T>(body: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|_| fail(Exit::Other, "a hook panicked, so the search is abandoned"))
}

/// A C string that lives as long as the process: E keeps pointers into its options.
pub(super) fn leak_c_string(text: impl Into<Vec<u8>>) -> *mut c_char {
    CString::new(text).expect("options and strategies hold no NUL").into_raw()
}

/// Collects what one of E's printing functions writes.
pub(super) fn printed(print: impl FnOnce(*mut e_sys::FILE)) -> String {
    let (mut buffer, mut length) = (ptr::null_mut(), 0);
    // SAFETY: the stream is closed, which makes `buffer` hold `length` bytes, before they are
    // read, and the buffer is freed after they are copied.
    unsafe {
        let stream = libc::open_memstream(&raw mut buffer, &raw mut length);
        assert!(!stream.is_null(), "no memory for a stream");
        print(stream.cast());
        libc::fclose(stream);
        let text = String::from_utf8_lossy(slice::from_raw_parts(buffer.cast(), length)).into();
        libc::free(buffer.cast());
        text
    }
}

/// One of E's stacks, for the functions that return their results in one.
pub(super) struct Stack(pub e_sys::PStack_p);

impl Stack {
    pub fn new() -> Self {
        // SAFETY: only hooks make stacks, so this is the prover's thread.
        Self(unsafe { e_sys::ShimStackAlloc() })
    }

    pub fn pop<T>(&mut self) -> Option<*mut T> {
        // SAFETY: the stack is ours, and is read before it is changed.
        unsafe {
            let top = entries(self.0).last()?.p_val.cast();
            (*self.0).current -= 1;
            Some(top)
        }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the stack is ours.
        unsafe { e_sys::ShimStackFree(self.0) }
    }
}

/// # Safety
/// `stack` is null, or a stack that stays as it is for `'e`.
pub(super) unsafe fn entries<'e>(stack: e_sys::PStack_p) -> &'e [e_sys::IntOrP] {
    // SAFETY: a stack holds `current` entries.
    unsafe { stack.as_ref().map_or(&[], |it| slice::from_raw_parts(it.stack, it.current as usize)) }
}

/// Rust's runtime puts `/dev/null` in place of a closed standard output, which would turn a lost
/// result into a success. This runs before it, and puts something there that cannot be written.
#[used]
#[unsafe(link_section = ".init_array")]
static KEEP_OUTPUT_CLOSED: extern "C" fn() = {
    extern "C" fn constructor() {
        // SAFETY: descriptor 1 is replaced only if nothing has it, and the path is a C string.
        unsafe {
            if libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFD) == -1 {
                libc::dup2(libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY), libc::STDOUT_FILENO);
            }
        }
    }
    constructor
};

/// Whether this process is a prover, and not some other user of the library.
pub(super) static PROVING: AtomicBool = AtomicBool::new(false);

/// The system's allocator, except that in a prover a failure is ResourceOut and not an abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && PROVING.load(Ordering::Relaxed) {
        // SAFETY: it only prints and exits.
        unsafe { e_sys::OutOfMemory() }
    }
    block
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
