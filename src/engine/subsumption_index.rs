//! Finds the clauses whose signatures allow subsumption, in either direction.
//!
//! Each member watches the rarest bit that it needs, so a search for subsumers visits only the
//! watchers of the bits on offer. The bits that members offer are stored as columns, so a search
//! for subsumed clauses rules out 256 members with each intersection.

use std::collections::HashMap;
use std::hash::Hash;

use super::signature::{BITS, Signature, ones};
use super::term::{Clause, Literal};

const BLOCK: usize = 256;

/// For each bit, the members of a block that offer it. A removed member lacks bit 0.
type Columns = [[u64; BLOCK / 64]; BITS];

struct SubsumptionIndex<T> {
    /// Everything that was ever inserted, in order.
    members: Vec<T>,
    blocks: Vec<Columns>,
    watchers: Vec<Vec<(Signature, T)>>,
    /// Each present member's position, and the bit that it watches.
    places: HashMap<T, (usize, usize)>,
    /// How often each bit has been on offer.
    popularity: [u64; BITS],
}

impl<T: Copy + Eq + Hash> SubsumptionIndex<T> {
    fn new() -> Self {
        Self {
            members: Vec::new(),
            blocks: Vec::new(),
            watchers: vec![Vec::new(); BITS],
            places: HashMap::new(),
            popularity: [0; BITS],
        }
    }

    fn insert(&mut self, member: T, needs: Signature, offers: &Signature) {
        let place = self.members.len();
        self.members.push(member);
        self.blocks.resize(place / BLOCK + 1, [[0; BLOCK / 64]; BITS]);
        for bit in offers.bits() {
            self.blocks[place / BLOCK][bit][place % BLOCK / 64] |= 1 << (place % 64);
            self.popularity[bit] += 1;
        }
        let watched = needs.bits().skip(1).min_by_key(|&bit| self.popularity[bit]).unwrap_or(0);
        self.watchers[watched].push((needs, member));
        self.places.insert(member, (place, watched));
    }

    fn remove(&mut self, member: T) {
        let Some((place, watched)) = self.places.remove(&member) else { return };
        self.blocks[place / BLOCK][0][place % BLOCK / 64] &= !(1 << (place % 64));
        self.watchers[watched].retain(|&(_, watcher)| watcher != member);
        if self.places.is_empty() {
            self.members.clear();
            self.blocks.clear();
        }
    }

    /// Some member that needs no more than `offers`, and that `accept` accepts.
    fn find_general(&mut self, offers: &Signature, mut accept: impl FnMut(T) -> bool) -> Option<T> {
        offers.bits().find_map(|bit| {
            self.popularity[bit] += 1;
            let mut watchers = self.watchers[bit].iter();
            watchers.find(|(needs, member)| needs.is_within(offers) && accept(*member)).map(|w| w.1)
        })
    }

    /// The oldest member that offers all of `needs`, and that `accept` accepts.
    fn find_special(&self, needs: &Signature, mut accept: impl FnMut(T) -> bool) -> Option<T> {
        self.blocks.iter().zip(self.members.chunks(BLOCK)).find_map(|(columns, members)| {
            let survivors = needs.bits().try_fold([!0; BLOCK / 64], |survivors, bit| {
                let rest = std::array::from_fn(|word| survivors[word] & columns[bit][word]);
                (rest != [0; BLOCK / 64]).then_some(rest)
            })?;
            ones(&survivors).map(|place| members[place]).find(|&member| accept(member))
        })
    }
}

type Index = SubsumptionIndex<Clause>;

/// Judges a member against the query, and changes neither the index nor its clauses.
type Accept = extern "C" fn(member: Clause, query: Clause, context: *mut ()) -> bool;

#[unsafe(no_mangle)]
extern "C" fn EngineSubsumptionInsert(index: &mut Option<Box<Index>>, clause: Clause) {
    let (needs, offers) =
        (Signature::needs(clause.literals()), Signature::offers(clause.literals()));
    index.get_or_insert_with(|| Box::new(Index::new())).insert(clause, needs, &offers);
}

#[unsafe(no_mangle)]
extern "C" fn EngineSubsumptionRemove(index: &mut Index, clause: Clause) {
    index.remove(clause);
}

#[unsafe(no_mangle)]
extern "C" fn EngineSubsumptionFree(_: Option<Box<Index>>) {}

/// Shows `accept` the members that may subsume `query`, until it accepts one.
#[unsafe(no_mangle)]
extern "C" fn EngineFindGeneral(
    index: Option<&mut Index>,
    query: Clause,
    accept: Accept,
    context: *mut (),
) -> Option<Clause> {
    let index = index?;
    let offers = Signature::offers(query.literals());
    index.find_general(&offers, |member| accept(member, query, context))
}

/// Shows `accept` the members that `query`, or else its literals' complements, may subsume, oldest
/// first, until it accepts one.
#[unsafe(no_mangle)]
extern "C" fn EngineFindSpecial(
    index: Option<&Index>,
    query: Clause,
    complement: bool,
    accept: Accept,
    context: *mut (),
) -> Option<Clause> {
    let index = index?;
    let flip = if complement { e_sys::EPIsPositive } else { 0 };
    let literals = query
        .literals()
        .map(|literal| Literal { properties: literal.properties ^ flip, ..literal });
    index.find_special(&Signature::needs(literals), |member| accept(member, query, context))
}

#[cfg(test)]
mod tests {
    use super::super::testing::Bank;
    use super::*;

    #[test]
    fn agrees_with_a_scan() {
        let mut bank = Bank::new(4);
        let mut index = SubsumptionIndex::new();
        let mut model = Vec::<(usize, Signature, Signature)>::new();
        let mut hits = 0;
        for member in 0..2000 {
            let clause = bank.clause(3, 2);
            let needs = Signature::needs(clause.iter().copied());
            let offers = Signature::offers(clause.iter().copied());
            let (mut general, mut special) = (Vec::new(), Vec::new());
            let refuse = |seen: &mut Vec<_>, member| {
                seen.push(member);
                false
            };
            index.find_general(&offers, |member| refuse(&mut general, member));
            index.find_special(&needs, |member| refuse(&mut special, member));
            general.sort();
            assert!(model.iter().filter(|m| m.1.is_within(&offers)).map(|m| &m.0).eq(&general));
            assert!(model.iter().filter(|m| needs.is_within(&m.2)).map(|m| &m.0).eq(&special));
            assert_eq!(index.find_special(&needs, |_| true), special.first().copied());
            hits += general.len().min(special.len());

            index.insert(member, needs, &offers);
            model.push((member, needs, offers));
            let leaving = if member == 700 { model.len() } else { usize::from(member % 3 == 0) };
            for _ in 0..leaving {
                index.remove(model.remove(bank.rng.usize(..model.len())).0);
            }
        }
        assert!(hits > 1000);
    }
}
