//! The clause queues of one clause set: a binary heap for each evaluation function.
//!
//! Few clauses are ever selected, and a heap does almost no work for the others. A removed clause
//! stays in the heaps until it comes to the top, or until the removed outnumber the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ptr::NonNull;

use e_sys::{EvalCell, SimpleEvalCell};

/// A clause's evaluations, which stay live and unchanged while the clause is in the set.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(transparent)]
struct Evaluations(NonNull<EvalCell>);

impl Evaluations {
    fn values(&self) -> &[SimpleEvalCell] {
        let cell = self.0.as_ptr();
        // SAFETY: the cell is live and is followed by `eval_no` values.
        unsafe {
            std::slice::from_raw_parts((&raw const (*cell).evals).cast(), (*cell).eval_no as usize)
        }
    }

    fn age(self) -> i64 {
        // SAFETY: the cell is live.
        unsafe { (*self.0.as_ptr()).eval_count }
    }

    fn place(self) -> usize {
        // SAFETY: the cell is live.
        unsafe { (*self.0.as_ptr()).place as usize }
    }

    fn set_place(self, place: usize) {
        // SAFETY: the cell is live, and no reference covers this field.
        unsafe { (*self.0.as_ptr()).place = place.try_into().expect("under 2^32 clauses") }
    }
}

/// Priority, weight and place, from the high bits down: the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    fn new(value: &SimpleEvalCell, place: usize) -> Self {
        let priority = value.priority as u64 ^ (1 << 63);
        // Adding zero makes -0 into 0. Flipped like this, floats sort as their bits do.
        let bits = (value.heuristic + 0.0).to_bits();
        let weight = if bits >> 31 == 1 { !bits } else { bits | (1 << 31) };
        Self((u128::from(priority) << 64) | (u128::from(weight) << 32) | place as u128)
    }

    fn place(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Default)]
struct Queues {
    /// Oldest first unless `shuffled`, so that places break ties as E's ages do.
    members: Vec<Option<Evaluations>>,
    shuffled: bool,
    last_age: i64,
    removed: usize,
    heaps: Vec<BinaryHeap<Reverse<Entry>>>,
    /// So many members have been put in the heaps. Most sets are never asked for their best.
    queued: usize,
}

impl Queues {
    fn insert(&mut self, new: Evaluations) {
        if self.removed > self.members.len() / 2 {
            self.renumber();
        }
        self.shuffled |= new.age() < self.last_age;
        self.last_age = self.last_age.max(new.age());
        new.set_place(self.members.len());
        self.members.push(Some(new));
    }

    /// A clause that was evaluated after it joined the set is in no queue, and is ignored.
    fn remove(&mut self, old: Evaluations) {
        if let Some(member) = self.members.get_mut(old.place())
            && *member == Some(old)
        {
            *member = None;
            self.removed += 1;
        }
    }

    fn renumber(&mut self) {
        self.members.retain(Option::is_some);
        if std::mem::take(&mut self.shuffled) {
            self.members.sort_by_cached_key(|member| member.map(Evaluations::age));
        }
        for (place, member) in self.members.iter().flatten().enumerate() {
            member.set_place(place);
        }
        self.heaps.iter_mut().for_each(BinaryHeap::clear);
        (self.removed, self.queued) = (0, 0);
    }

    fn fill_heaps(&mut self) {
        if self.shuffled {
            self.renumber();
        }
        for (place, member) in self.members.iter().enumerate().skip(self.queued) {
            let values = member.as_ref().map_or(&[][..], Evaluations::values);
            if self.heaps.len() < values.len() {
                self.heaps.resize_with(values.len(), BinaryHeap::new);
            }
            for (heap, value) in self.heaps.iter_mut().zip(values) {
                heap.push(Reverse(Entry::new(value, place)));
            }
        }
        self.queued = self.members.len();
    }

    fn best(&mut self, queue: usize) -> Option<Evaluations> {
        self.fill_heaps();
        let heap = self.heaps.get_mut(queue)?;
        loop {
            if let Some(best) = self.members[heap.peek()?.0.place()] {
                return Some(best);
            }
            heap.pop();
        }
    }

    fn worst_first(&mut self, queue: usize) -> impl Iterator<Item = Evaluations> {
        self.fill_heaps();
        let mut entries = self.heaps.get(queue).map_or(Vec::new(), |heap| heap.as_slice().to_vec());
        entries.sort_unstable();
        entries.into_iter().filter_map(|entry| self.members[entry.0.place()])
    }
}

#[unsafe(no_mangle)]
extern "C" fn EngineQueuesInsert(queues: &mut Option<Box<Queues>>, new: Evaluations) {
    queues.get_or_insert_default().insert(new);
}

#[unsafe(no_mangle)]
extern "C" fn EngineQueuesRemove(queues: Option<&mut Queues>, old: Evaluations) {
    if let Some(queues) = queues {
        queues.remove(old);
    }
}

#[unsafe(no_mangle)]
extern "C" fn EngineQueuesClear(queues: &mut Option<Box<Queues>>) {
    *queues = None;
}

#[unsafe(no_mangle)]
extern "C" fn EngineQueuesBest(queues: Option<&mut Queues>, queue: u32) -> Option<Evaluations> {
    queues?.best(queue as usize)
}

/// Pushes a whole queue, so that the best is on top.
///
/// # Safety
/// `stack` is a live stack of E's.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineQueuesList(
    queues: Option<&mut Queues>,
    queue: u32,
    stack: e_sys::PStack_p,
) {
    for member in queues.into_iter().flat_map(|queues| queues.worst_first(queue as usize)) {
        // SAFETY: by the caller's contract.
        unsafe { super::push(stack, member.0.as_ptr()) };
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::zeroed;
    use super::*;

    fn evaluations(age: i64, rng: &mut fastrand::Rng) -> Evaluations {
        let cell = zeroed::<EvalCell>(3 * size_of::<SimpleEvalCell>());
        // SAFETY: the cell has room for three values.
        unsafe {
            let raw = cell.as_ptr();
            ((*raw).eval_no, (*raw).eval_count) = (3, age);
            for queue in 0..3 {
                let value = &mut *(&raw mut (*raw).evals).cast::<SimpleEvalCell>().add(queue);
                value.priority = rng.choice([-1 << 40, -3, 0, 40, 1 << 40]).unwrap();
                value.heuristic = rng.choice([-2.5, -1.0, -0.0, 0.0, 1.0, f32::INFINITY]).unwrap();
            }
        }
        Evaluations(cell)
    }

    #[test]
    fn agrees_with_a_sorted_list() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut queues = Queues::default();
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for age in 0..4000 {
            match rng.u8(..20) {
                0 if !outside.is_empty() => {
                    inside.push(outside.swap_remove(rng.usize(..outside.len())));
                    queues.insert(inside[inside.len() - 1]);
                }
                1 => queues.remove(evaluations(age, &mut rng)),
                2..11 if !inside.is_empty() => {
                    outside.push(inside.swap_remove(rng.usize(..inside.len())));
                    queues.remove(outside[outside.len() - 1]);
                }
                _ => {
                    inside.push(evaluations(age, &mut rng));
                    queues.insert(inside[inside.len() - 1]);
                }
            }
            if rng.bool() {
                let queue = rng.usize(..3);
                let key = |member: &Evaluations| {
                    let value = &member.values()[queue];
                    (value.priority, value.heuristic, member.age())
                };
                inside.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap());
                assert_eq!(queues.best(queue), inside.last().copied());
                assert_eq!(queues.worst_first(queue).collect::<Vec<_>>(), inside);
            }
        }
    }
}
