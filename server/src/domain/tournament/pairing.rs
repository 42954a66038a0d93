//! The pairing algorithms for round robins, Swiss tournaments and ladders. An entrant is just an index here.

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;
use rand::{Rng, RngExt};

/// How far a rating may be moved at random for pairing, beyond its own deviation.
const RATING_SPREAD: f64 = 150.0;

/// An entrant of a ladder who can be paired.
pub(super) struct Rated {
    pub entrant: usize,
    pub rating: f64,
    pub deviation: f64,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Round {
    pub pairs: Vec<[usize; 2]>,
    pub bye: Option<usize>,
}

/// The number of rounds that it takes for every entrant to meet every other.
pub(super) fn round_robin_rounds(entrants: usize) -> u32 {
    entrants.next_multiple_of(2).saturating_sub(1) as u32
}

/// Pairs one round by the circle method: one entrant stays fixed while the rest rotate in a ring. With an odd number of
/// entrants the fixed place is empty, and whoever would meet it has the bye.
pub(super) fn round_robin(entrants: usize, round: usize) -> Round {
    let ring = round_robin_rounds(entrants) as usize;
    let mut pairs: Vec<_> = (1..=ring / 2).map(|step| [(round + step) % ring, (round + ring - step) % ring]).collect();
    let bye = (ring == entrants).then_some(round);
    pairs.extend(bye.is_none().then_some([round, ring]));
    Round { pairs, bye }
}

/// Pairs one Swiss round, given the entrants in order of rank. Returns `None` if two of them would have to meet again.
///
/// From the top down, each entrant gets the nearest one below whom they have not met, provided that the rest can still
/// be paired. The one who sits out is the lowest-ranked of those with the least `bye_order`.
pub(super) fn swiss<Order: Ord>(
    ranked: &[usize],
    met: impl Fn(usize, usize) -> bool,
    bye_order: impl Fn(usize) -> Order,
) -> Option<Round> {
    let mut bye_candidates: Vec<_> = ranked.iter().rev().map(|&entrant| Some(entrant)).collect();
    bye_candidates.sort_by_key(|entrant| entrant.map(&bye_order));
    let bye_candidates = if ranked.len().is_multiple_of(2) { vec![None] } else { bye_candidates };
    let others = |bye: Option<usize>| without(ranked, bye.as_slice());
    let bye = bye_candidates.into_iter().find(|&bye| can_pair(&others(bye), &met))?;

    let (mut waiting, mut pairs) = (others(bye), Vec::new());
    while let Some((&top, below)) = waiting.split_first() {
        let &other = below.iter().find(|&&other| !met(top, other) && can_pair(&without(below, &[other]), &met))?;
        pairs.push([top, other]);
        waiting = without(below, &[other]);
    }
    (!pairs.is_empty()).then_some(Round { pairs, bye })
}

/// Pairs one round of a ladder: neighbours in rating meet. Each rating is first moved a little at random, so that the
/// same two do not meet every time. With an odd number, one sits out at random.
pub(super) fn by_rating(mut rated: Vec<Rated>, rng: &mut impl Rng) -> Round {
    let bye = (rated.len() % 2 == 1).then(|| rated.remove(rng.random_range(0..rated.len())).entrant);
    rated.iter_mut().for_each(|it| it.rating += (it.deviation + RATING_SPREAD) * rng.random_range(-1.0..1.0));
    rated.sort_by(|a, b| b.rating.total_cmp(&a.rating));
    Round { pairs: rated.as_chunks().0.iter().map(|[a, b]| [a.entrant, b.entrant]).collect(), bye }
}

fn without(entrants: &[usize], gone: &[usize]) -> Vec<usize> {
    entrants.iter().copied().filter(|entrant| !gone.contains(entrant)).collect()
}

/// Whether all these entrants can be paired with no repeat, that is, whether their graph has a perfect matching.
fn can_pair(entrants: &[usize], met: &impl Fn(usize, usize) -> bool) -> bool {
    let may_meet = |a: usize, b: usize| a != b && !met(entrants[a], entrants[b]);
    let (count, places) = (entrants.len(), 0..entrants.len());
    // By Dirac's theorem, a matching exists if everyone may meet at least half of the entrants. This shortcut avoids
    // most of the searches.
    if places.clone().all(|a| places.clone().filter(|&b| may_meet(a, b)).nth(count / 2 - 1).is_some()) {
        return true;
    }
    let edges = places.flat_map(|a| (0..a).filter(move |&b| may_meet(a, b)).map(move |b| (a as u32, b as u32)));
    maximum_matching(&UnGraph::<(), ()>::from_edges(edges)).len() * 2 == count
}
