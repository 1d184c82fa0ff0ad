//! The order of the symbols, from which E builds the term ordering.

use std::slice;

use super::{Signature, Symbol};

/// All symbols but `$true`, the least first. Any order keeps completeness.
pub struct Precedence<'e> {
    signature: Signature<'e>,
    symbols: &'e mut [e_sys::FCodeFeatureSortCell],
}

impl<'e> Precedence<'e> {
    /// # Safety
    /// `array` has an entry for each symbol of `signature`, and E leaves both alone for `'e`.
    pub(super) unsafe fn new(signature: e_sys::Sig_p, array: e_sys::FCodeFeatureArray_p) -> Self {
        let skipped = e_sys::SIG_TRUE_CODE as usize + 1;
        // SAFETY: by this function's contract.
        unsafe {
            let (first, count) = ((*array).array.add(skipped), (*array).size as usize - skipped);
            let symbols = slice::from_raw_parts_mut(first, count);
            Self { signature: Signature::new(signature), symbols }
        }
    }

    /// Sorts the symbols. Those with equal keys keep their order.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(Symbol<'e>) -> K) {
        self.symbols.sort_by_cached_key(|cell| key(self.signature.symbol(cell.symbol)));
    }

    /// Sorts each run of symbols that the strategy's scheme ranks alike, and that E would
    /// therefore order by their first occurrence.
    pub fn sort_ties_by_key<K: Ord>(&mut self, mut key: impl FnMut(Symbol<'e>) -> K) {
        let rank = |it: &e_sys::FCodeFeatureSortCell| [it.key0, it.key1, it.key2, it.key3];
        for tied in self.symbols.chunk_by_mut(|a, b| rank(a) == rank(b)) {
            tied.sort_by_cached_key(|cell| key(self.signature.symbol(cell.symbol)));
        }
    }
}
