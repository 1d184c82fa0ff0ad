//! The data structures and algorithms of E's inner loop.
//!
//! Each `Engine*` function here is declared in one of E's headers by a patch in `patches/seams`, and
//! gives the answers of the code that it stands in for. E calls them on its one thread. None
//! catches a panic: it would mean a broken invariant, and `extern "C"` turns it into an abort.
#![allow(unsafe_code)]

mod arena;
mod discrimination_tree;
mod instantiation;
mod kbo;
mod lpo;
mod queues;
mod renaming;
mod signature;
mod subsumption;
mod subsumption_index;
mod term;
mod term_store;
#[cfg(test)]
mod testing;

/// Pushes a pointer on one of E's stacks.
///
/// # Safety
/// `stack` is a live stack of E's.
unsafe fn push<T>(stack: e_sys::PStack_p, pointer: *mut T) {
    // SAFETY: the stack has room for `size` items, and growing it raises `size`.
    unsafe {
        if (*stack).current == (*stack).size {
            e_sys::PStackGrow(stack);
        }
        (*(*stack).stack.offset((*stack).current as isize)).p_val = pointer.cast();
        (*stack).current += 1;
    }
}
