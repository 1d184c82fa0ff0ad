//! The store that makes equal terms one cell.
//!
//! A new term mostly has an argument that is new too, and so in the cache. A link from that
//! argument finds the term. Only where the link is taken does a term go in the table.
//!
//! The table is open-addressed with linear probing. A slot keeps its term's hash, so a probe reads
//! only the cell that it is looking for, and growing reads none. Hashes come from the terms'
//! numbers, so the table's order does not depend on addresses.

use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

use super::arena::prefer_huge_pages;
use super::term::{Term, is_higher_order};

const MIN_SLOTS: usize = 1024;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    term: Option<Term>,
    hash: u32,
}

impl Slot {
    const FREE: Self = Self { term: None, hash: 0 };

    fn holds_term(self) -> bool {
        { self.term }.is_some()
    }
}

/// The first term to have this one as its newest argument, with flags in the address's low bits.
#[derive(Clone, Copy)]
struct Link(*mut e_sys::TermCell);

/// The term is in the one store that uses links.
const LINKED: usize = 1;
/// Other terms with this one as their newest argument may be in the table.
const MORE_PARENTS: usize = 2;

impl Link {
    fn new(parent: Option<Term>, flags: usize) -> Self {
        Self(parent.map_or(null_mut(), |term| term.0.as_ptr()).map_addr(|address| address | flags))
    }

    fn of(term: Term) -> Self {
        // SAFETY: the cell is live.
        Self(unsafe { (*term.0.as_ptr()).link }.cast())
    }

    fn store_in(self, term: Term) {
        // SAFETY: the cell is live, and no reference covers this field.
        unsafe { (*term.0.as_ptr()).link = self.0.cast() }
    }

    fn flags(self) -> usize {
        self.0.addr() & (LINKED | MORE_PARENTS)
    }

    fn has(self, flag: usize) -> bool {
        self.flags() & flag != 0
    }

    fn parent(self) -> Option<Term> {
        NonNull::new(self.0.map_addr(|address| address - self.flags())).map(Term)
    }
}

pub struct TermStore {
    /// A term of one bank can be an argument in another, so only one store may use the links.
    links: bool,
    /// A power of two in number, and at most five eighths full.
    slots: Vec<Slot>,
    len: usize,
}

fn hash(symbol: i64, args: &[Term]) -> u32 {
    let mix = |hash: u64, word: i64| {
        (hash.rotate_left(26) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (args.iter().fold(mix(0, symbol), |hash, arg| mix(hash, arg.number())) >> 32) as u32
}

impl TermStore {
    fn new(links: bool, terms: usize) -> Self {
        let size = (terms * 8 / 5 + 1).next_power_of_two().max(MIN_SLOTS);
        let mut slots = Vec::<Slot>::with_capacity(size);
        prefer_huge_pages(slots.as_mut_ptr(), size * size_of::<Slot>());
        slots.resize(size, Slot::FREE);
        Self { links, slots, len: 0 }
    }

    /// The first slot on the way of `hash` that is free or holds a term that is `wanted`.
    #[inline(always)]
    fn probe(&self, hash: u32, wanted: impl Fn(Term) -> bool) -> (usize, Option<Term>) {
        // The high bits choose the slot, so that growing fills the new table from left to right.
        let mut index = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let Slot { term, hash: stored } = self.slots[index];
            match term {
                Some(term) if stored != hash || !wanted(term) => {}
                found => return (index, found),
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// The newest of `args` that this store has given a link.
    #[inline(always)]
    fn anchor(&self, args: &[Term]) -> Option<Term> {
        let linked = args.iter().filter(|arg| self.links && Link::of(**arg).has(LINKED));
        linked.max_by_key(|arg| arg.number()).copied()
    }

    /// The stored term with the symbol and sort of `like`, and `args`. Only in higher-order logic
    /// does a symbol with the same arguments have several sorts: `$eq` without any.
    #[inline(always)]
    pub fn find_like(&self, like: Term, args: &[Term]) -> Option<Term> {
        self.find_with(like.symbol(), args, |it| !is_higher_order() || it.sort() == like.sort())
    }

    fn find_equal(&self, term: Term) -> Option<Term> {
        self.find_like(term, term.args())
    }

    #[inline(always)]
    fn find_with(
        &self,
        symbol: i64,
        args: &[Term],
        has_sort: impl Fn(Term) -> bool,
    ) -> Option<Term> {
        let equal =
            |term: Term| term.symbol() == symbol && term.args().iter().eq(args) && has_sort(term);
        if let Some(link) = self.anchor(args).map(Link::of) {
            let found = link.parent().filter(|&parent| equal(parent));
            if found.is_some() || !link.has(MORE_PARENTS) {
                return found;
            }
        }
        self.probe(hash(symbol, args), equal).1
    }

    /// Stores a term that has no equal here.
    fn add(&mut self, term: Term) {
        if self.links {
            Link::new(None, LINKED).store_in(term);
        }
        if let Some(anchor) = self.anchor(term.args()) {
            let link = Link::of(anchor);
            if link.parent().is_none() {
                return Link::new(Some(term), link.flags()).store_in(anchor);
            }
            Link::new(link.parent(), LINKED | MORE_PARENTS).store_in(anchor);
        }
        let hash = hash(term.symbol(), term.args());
        let (index, _) = self.probe(hash, |_| false);
        self.slots[index] = Slot { term: Some(term), hash };
        self.len += 1;
        if self.len * 8 > self.slots.len() * 5 {
            self.rebuild();
        }
    }

    /// Returns the stored term that equals `term`, or stores `term` if there is none.
    fn insert(&mut self, term: Term) -> Option<Term> {
        let found = self.find_equal(term);
        if found.is_none() {
            self.add(term);
        }
        found
    }

    #[cold]
    fn rebuild(&mut self) {
        let mut fresh = Self { len: self.len, ..Self::new(self.links, self.len) };
        for &slot in self.slots.iter().filter(|slot| slot.holds_term()) {
            let (index, _) = fresh.probe(slot.hash, |_| false);
            fresh.slots[index] = slot;
        }
        *self = fresh;
    }

    /// A term that is kept must have its arguments kept.
    fn retain(&mut self, mut keep: impl FnMut(Term) -> bool) {
        let before = self.len;
        for slot in &mut self.slots {
            let (mut next, mut last_kept) = (slot.term, None);
            while let Some(term) = next {
                next = Link::of(term).parent();
                if keep(term) {
                    last_kept = Some(term);
                } else if let Some(anchor) = last_kept {
                    Link::new(None, Link::of(anchor).flags()).store_in(anchor);
                } else if std::mem::replace(slot, Slot::FREE).holds_term() {
                    self.len -= 1;
                }
            }
        }
        if self.len < before {
            self.rebuild();
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn EngineTermStoreAlloc() -> Box<TermStore> {
    // The first bank is the one that holds the problem and the search.
    static FIRST: AtomicBool = AtomicBool::new(true);
    Box::new(TermStore::new(FIRST.swap(false, Ordering::Relaxed), 0))
}

#[unsafe(no_mangle)]
extern "C" fn EngineTermStoreFree(_: Box<TermStore>) {}

#[unsafe(no_mangle)]
extern "C" fn EngineTermStoreFind(store: &TermStore, term: Term) -> Option<Term> {
    store.find_equal(term)
}

#[unsafe(no_mangle)]
extern "C" fn EngineTermStoreInsert(store: &mut TermStore, term: Term) -> Option<Term> {
    store.insert(term)
}

/// Shows `keep` every term, and forgets those that it refuses, which it may free.
#[unsafe(no_mangle)]
extern "C" fn EngineTermStoreRetain(
    store: &mut TermStore,
    keep: extern "C" fn(Term, *mut ()) -> bool,
    context: *mut (),
) {
    store.retain(|term| keep(term, context));
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::super::testing::Bank;
    use super::*;

    #[test]
    fn agrees_with_a_map_through_growth_and_sweeps() {
        for links in [false, true] {
            let mut bank = Bank::new(1);
            let mut store = TermStore::new(links, 0);
            let mut model = HashMap::new();
            let mut pool = bank.variables().to_vec();
            for step in 1..30_000 {
                let symbol = bank.rng.i64(1..4);
                let reach = bank.rng.choice([3, 10, pool.len()]).unwrap().min(pool.len());
                let args: Vec<_> = (0..bank.rng.usize(..3))
                    .map(|_| pool[pool.len() - 1 - bank.rng.usize(..reach)])
                    .filter(|arg| arg.weight() < 1000)
                    .collect();
                let expected = model.get(&(symbol, args.clone())).copied();
                assert_eq!(store.find_with(symbol, &args, |_| true), expected);
                let term = bank.cell(symbol, &args);
                assert_eq!(store.insert(term), expected);
                pool.push(*model.entry((symbol, args)).or_insert(term));
                if step % 7000 == 0 {
                    assert!(store.slots.len() > MIN_SLOTS);
                    let mut live = HashSet::<Term>::from_iter(bank.variables());
                    pool.retain(|term| {
                        let stays = term.args().iter().all(|arg| live.contains(arg));
                        live.extend((stays && term.number() % 20 != 0).then_some(*term));
                        live.contains(term)
                    });
                    let mut shown = 0;
                    store.retain(|term| {
                        shown += 1;
                        live.contains(&term)
                    });
                    assert_eq!(shown, model.len());
                    model.retain(|_, term| live.contains(term));
                }
            }
        }
    }
}
