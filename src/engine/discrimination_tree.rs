//! A perfect discrimination tree: finds the sides of unit clauses that match a term, for
//! rewriting and simplify-reflect.
//!
//! A node holds its children by value, so a step down reads one array. As in E, a branch is cut
//! when all below it is too heavy for the term, or older than the term's normal form.

use super::term::{Clause, Term, Trail};

struct Node<T> {
    /// The symbol or variable on the edge from the parent.
    symbol: i64,
    variable: Option<Term>,
    /// Bounds on the entries below, which a removal may leave loose.
    least_weight: i64,
    latest_date: i64,
    /// In the order of `rank`.
    children: Vec<Node<T>>,
    /// Only a leaf has one; others for the same term are its children.
    entry: Option<T>,
}

/// Variables come first, in the order of their names, and then symbols.
fn rank(symbol: i64) -> u64 {
    if symbol < 0 { symbol.unsigned_abs() } else { symbol as u64 | (1 << 63) }
}

fn preorder(term: Term) -> impl Iterator<Item = Term> {
    let mut pending = vec![term];
    std::iter::from_fn(move || {
        let term = pending.pop()?;
        pending.extend(term.args().iter().rev());
        Some(term)
    })
}

impl<T: Copy> Node<T> {
    fn new(symbol: i64, variable: Option<Term>) -> Self {
        let children = Vec::new();
        Self { symbol, variable, least_weight: i64::MAX, latest_date: 0, children, entry: None }
    }

    #[inline(always)]
    fn child(&self, symbol: i64) -> Result<usize, usize> {
        self.children.binary_search_by_key(&rank(symbol), |child| rank(child.symbol))
    }

    fn adopt(&mut self, index: usize, child: Self) {
        // Most nodes never get a second child.
        self.children.reserve_exact(usize::from(self.children.is_empty()));
        self.children.insert(index, child);
    }

    fn insert(&mut self, term: Term, date: i64, entry: T) {
        let mut node = self;
        let mut path = preorder(term);
        loop {
            node.least_weight = node.least_weight.min(term.weight());
            node.latest_date = node.latest_date.max(date);
            let Some(step) = path.next() else { break };
            let index = node.child(step.symbol()).unwrap_or_else(|index| {
                node.adopt(index, Self::new(step.symbol(), step.is_variable().then_some(step)));
                index
            });
            node = &mut node.children[index];
        }
        let mut leaf = Self::new(0, None);
        (leaf.latest_date, leaf.entry) = (date, Some(entry));
        node.adopt(node.children.len(), leaf);
    }

    /// Removes one entry for `term` that is `wanted`, with the branch that led only to it.
    fn remove(&mut self, term: Term, wanted: impl Fn(T) -> bool) -> Option<T> {
        let (mut node, mut path, mut fork) = (&*self, Vec::new(), 0);
        let mut steps = preorder(term);
        while node.entry.is_none() {
            if node.children.len() > 1 {
                fork = path.len();
            }
            let index = match steps.next() {
                Some(step) => node.child(step.symbol()).ok()?,
                None => node.children.iter().position(|leaf| leaf.entry.is_some_and(&wanted))?,
            };
            path.push(index);
            node = &node.children[index];
        }
        let entry = node.entry;
        let parent = path[..fork].iter().fold(self, |node, &index| &mut node.children[index]);
        parent.children.remove(path[fork]);
        entry
    }
}

impl<T> Drop for Node<T> {
    /// A branch is as long as its term is large, which is too long to recur along.
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

/// A point of the search: a node, and how much of the query the way to it has used.
struct Frame<T> {
    node: *const Node<T>,
    /// The next variable child or entry to try.
    next: usize,
    symbol_tried: bool,
    /// The next subterm of the query, as an index into `pending`.
    head: usize,
    pending: usize,
    bound: usize,
    /// The query's weight, less what variables have absorbed.
    weight: i64,
}

const END: usize = usize::MAX;

struct Tree<T> {
    root: Node<T>,
    /// The search in progress, which any change to the tree ends.
    frames: Vec<Frame<T>>,
    /// Linked lists of the subterms that are yet to be matched. Frames share their tails.
    pending: Vec<(Term, usize)>,
    trail: Trail,
    after: Option<i64>,
    symbols_first: bool,
}

impl<T: Copy> Tree<T> {
    fn new() -> Self {
        let (root, frames, pending) = (Node::new(0, None), Vec::new(), Vec::new());
        Self { root, frames, pending, trail: Trail::default(), after: None, symbols_first: false }
    }

    fn edit(&mut self) -> &mut Node<T> {
        self.frames.clear();
        &mut self.root
    }

    /// Starts a search for entries that match `term` and are dated `after`. The last search's
    /// bindings must have been undone.
    fn search(&mut self, term: Term, after: Option<i64>, symbols_first: bool) {
        (self.after, self.symbols_first) = (after, symbols_first);
        self.frames.clear();
        self.pending.clear();
        self.trail.0.clear();
        if self.admits(&self.root, term.weight()) {
            self.pending.push((term, END));
            let frame = self.frame(&self.root, 0, term.weight());
            self.frames.push(frame);
        }
    }

    fn admits(&self, node: &Node<T>, weight: i64) -> bool {
        node.least_weight <= weight && Some(node.latest_date) > self.after
    }

    fn frame(&self, node: &Node<T>, head: usize, weight: i64) -> Frame<T> {
        let (pending, bound) = (self.pending.len(), self.trail.0.len());
        Frame { node, next: 0, symbol_tried: false, head, pending, bound, weight }
    }

    /// The next match, with its variables bound.
    fn next(&mut self) -> Option<T> {
        while let Some(mut frame) = self.frames.pop() {
            self.trail.undo(frame.bound);
            self.pending.truncate(frame.pending);
            while frame.head != END {
                let Some(below) = self.descend(&mut frame) else { break };
                // SAFETY: the tree has not changed since the frame was made.
                let untried = unsafe { &*frame.node }.children.len() > frame.next;
                if untried && (self.symbols_first || !frame.symbol_tried) {
                    self.frames.push(frame);
                }
                frame = below;
            }
            if frame.head == END {
                // SAFETY: as above.
                let leaves = &unsafe { &*frame.node }.children;
                while let Some(leaf) = leaves.get(frame.next) {
                    frame.next += 1;
                    if Some(leaf.latest_date) > self.after {
                        self.frames.push(frame);
                        return leaf.entry;
                    }
                }
            }
        }
        self.trail.undo(0);
        None
    }

    /// Takes the frame's next edge that fits the query.
    #[inline(always)]
    fn descend(&mut self, frame: &mut Frame<T>) -> Option<Frame<T>> {
        // SAFETY: the tree has not changed since the frame was made.
        let node = unsafe { &*frame.node };
        let (term, rest) = self.pending[frame.head];
        if self.symbols_first
            && let Some(below) = self.descend_by_symbol(frame, node)
        {
            return Some(below);
        }
        while let Some(child @ &Node { variable: Some(variable), .. }) =
            node.children.get(frame.next)
        {
            frame.next += 1;
            let weight = frame.weight - term.weight() + 1;
            // A variable does not match an atom.
            if self.admits(child, weight)
                && !term.has(e_sys::TPPredPos)
                && self.trail.bind(variable, term)
            {
                return Some(self.frame(child, rest, weight));
            }
        }
        self.descend_by_symbol(frame, node)
    }

    #[inline(always)]
    fn descend_by_symbol(&mut self, frame: &mut Frame<T>, node: &Node<T>) -> Option<Frame<T>> {
        let (term, mut head) = self.pending[frame.head];
        if std::mem::replace(&mut frame.symbol_tried, true) || term.is_variable() {
            return None;
        }
        let children = &node.children[frame.next..];
        let child = if children.len() <= 8 {
            children.iter().find(|child| child.symbol == term.symbol())?
        } else {
            &node.children[node.child(term.symbol()).ok()?]
        };
        if !self.admits(child, frame.weight) {
            return None;
        }
        for &arg in term.args().iter().rev() {
            self.pending.push((arg, head));
            head = self.pending.len() - 1;
        }
        Some(self.frame(child, head, frame.weight))
    }
}

/// A side of a unit clause, live while it is in the tree.
type Position = std::ptr::NonNull<e_sys::ClausePosCell>;

#[unsafe(no_mangle)]
extern "C" fn EngineUnitsAlloc() -> Box<Tree<Position>> {
    Box::new(Tree::new())
}

#[unsafe(no_mangle)]
extern "C" fn EngineUnitsFree(_: Box<Tree<Position>>) {}

#[unsafe(no_mangle)]
extern "C" fn EngineUnitsInsert(tree: &mut Tree<Position>, side: Term, date: i64, at: Position) {
    tree.edit().insert(side, date, at);
}

#[unsafe(no_mangle)]
extern "C" fn EngineUnitsRemove(
    tree: &mut Tree<Position>,
    side: Term,
    clause: Clause,
) -> Option<Position> {
    // SAFETY: positions in the tree are live.
    tree.edit().remove(side, |position| unsafe { position.as_ref() }.clause == clause.0.as_ptr())
}

/// Date 0 admits every unit.
#[unsafe(no_mangle)]
extern "C" fn EngineUnitsSearch(tree: &mut Tree<Position>, term: Term, date: i64, symbols: bool) {
    tree.search(term, (date != 0).then_some(date), symbols);
}

/// Returns the next match, and leaves exactly its bindings in `subst`.
///
/// # Safety
/// `subst` is a live substitution, which was empty when the search began.
#[unsafe(no_mangle)]
unsafe extern "C" fn EngineUnitsNext(
    tree: &mut Tree<Position>,
    subst: e_sys::Subst_p,
) -> Option<Position> {
    // SAFETY: by the contract, `subst` holds the trail and then any bindings of the caller's.
    unsafe {
        if (*subst).current > 0 {
            e_sys::SubstBacktrackToPos(subst, tree.trail.0.len() as i64);
            (*subst).current = 0;
        }
        let position = tree.next()?;
        tree.trail.0.iter().for_each(|variable| super::push(subst, variable.0.as_ptr()));
        Some(position)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Bank, Substitution, matches};
    use super::*;

    #[test]
    fn agrees_with_a_scan_in_order() {
        let mut bank = Bank::new(6);
        let mut tree = Tree::new();
        let mut model = Vec::<(Term, i64)>::new();
        let mut hits = 0;
        for date in 1..1500 {
            let side = bank.term(3);
            tree.edit().insert(side, date, (side, date));
            model.push((side, date));
            if bank.rng.bool() {
                let old = model.remove(bank.rng.usize(..model.len()));
                assert_eq!(tree.edit().remove(old.0, |entry| entry == old), Some(old));
                assert_eq!(tree.edit().remove(old.0, |entry| entry == old), None);
            }

            let (query, symbols_first) = (bank.term(4), bank.rng.bool());
            let after = bank.rng.bool().then(|| bank.rng.i64(..=date).rem_euclid(date));
            let mut expected = model.clone();
            expected.retain(|entry| Some(entry.1) > after);
            expected.sort_by_cached_key(|entry| {
                let key = |step: Term| (step.is_variable() == symbols_first, step.symbol().abs());
                preorder(entry.0).map(key).collect::<Vec<_>>()
            });
            tree.search(query, after, symbols_first);
            for entry in expected {
                let mut bound = Substitution::new();
                if matches(entry.0, query, &mut bound) {
                    assert_eq!(tree.next(), Some(entry));
                    assert!(bank.variables().iter().all(|x| x.binding() == bound.get(x).copied()));
                    hits += usize::from(!entry.0.is_variable());
                }
            }
            assert_eq!(tree.next(), None);
            assert!(bank.variables().iter().all(|variable| variable.binding().is_none()));
        }
        assert!(hits > 1000);
        for old in model {
            tree.edit().remove(old.0, |entry| entry == old);
        }
        assert!(tree.root.children.is_empty());
    }
}
