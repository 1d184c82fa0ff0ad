//! The memory that E cuts its small cells from.
//!
//! Regions follow one another upwards from an address far from everything else. So the order of
//! any two cells' addresses, which E sorts by in many places, is the same in every run. Huge pages
//! spare a short search most of its page faults, and a long one its TLB misses.

use std::ffi::c_void;
use std::ptr::null_mut;

const HUGE_PAGE: usize = 2 << 20;

/// Maps `size` bytes for cells, at `end` if they fit there. Returns null if memory is exhausted.
#[unsafe(no_mangle)]
extern "C" fn EngineArenaExtend(end: *mut c_void, size: usize) -> *mut c_void {
    // Half the stack's address is as random as the stack, and has terabytes free above it.
    let start = (&raw const end).addr() / 2 / HUGE_PAGE * HUGE_PAGE;
    let hint = if end.is_null() { end.with_addr(start) } else { end };
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: without MAP_FIXED the address is a hint, and no existing mapping is touched.
    let region =
        unsafe { libc::mmap(hint, size, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0) };
    if region == libc::MAP_FAILED {
        return null_mut();
    }
    prefer_huge_pages(region, size);
    region
}

/// Asks for huge pages wherever they fit in a block. A refusal costs only time.
pub fn prefer_huge_pages<T>(block: *mut T, size: usize) {
    let start = block.addr().next_multiple_of(HUGE_PAGE);
    let end = (block.addr() + size) / HUGE_PAGE * HUGE_PAGE;
    if start < end {
        // SAFETY: this advice changes the contents of no memory.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(block.with_addr(start).cast(), end - start, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_aligned_and_adjacent() {
        let first = EngineArenaExtend(null_mut(), HUGE_PAGE);
        assert!(!first.is_null() && first.addr().is_multiple_of(HUGE_PAGE));
        let end = first.wrapping_byte_add(HUGE_PAGE);
        assert_eq!(EngineArenaExtend(end, HUGE_PAGE), end);
    }

    #[test]
    fn exhaustion_is_null() {
        assert!(EngineArenaExtend(null_mut(), usize::MAX / 2).is_null());
    }
}
