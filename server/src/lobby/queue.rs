//! The queue for quick matches, and the rules by which its players are matched. It does no I/O.

use std::collections::{HashMap, HashSet};

use oxo_protocol::{Clock, HasRuleset, PlayerId, SeekGroup};
use oxo_rules::{Preset, VariantSet};
use rand::seq::IteratorRandom;

use crate::common::constants::{
    BOTS_AFTER, COMPUTER_AFTER, COMPUTER_SEATED_AFTER, LOBBY_SEEK_GROUPS, MATCH_CANDIDATES, RATING_WINDOW,
};
use crate::common::uptime::Uptime;
use crate::domain::room::{GameTerms, PlayerKind};

/// A player who waits for a quick match. `C` is the caller's handle on their socket, which the queue never looks into.
pub(super) struct Seeker<C> {
    pub client: C,
    pub player: PlayerId,
    pub kind: PlayerKind,
    pub terms: GameTerms,
    pub rating: i32,
    /// Whether they moved first in their last game by this ruleset, so that it is somebody else's turn to.
    pub started_last: bool,
    /// Whether a bot will do as an opponent.
    pub takes_bots: bool,
    /// The level of the computer that suits them, and its player, if the server has any.
    pub computer: Option<(String, PlayerId)>,
    /// The request's idempotency key.
    pub key: Option<String>,
    pub since: Uptime,
    pub was_offered_computer: bool,
}

/// A bot that has sent `stay`. It plays any number of seekers at once, and is never taken out of the queue.
pub(super) struct ResidentBot<C> {
    pub client: C,
    pub player: PlayerId,
    /// The boards that it plays, or `None` for all.
    pub presets: Option<Vec<Preset>>,
    /// The variants that its client can play.
    pub variants: VariantSet,
}

/// The players of one game.
pub(super) struct Match<C> {
    pub terms: GameTerms,
    pub seekers: Vec<Seeker<C>>,
    /// Resident bots, or the computer.
    pub bots: Vec<(PlayerId, PlayerKind)>,
}

/// What seekers must have in common to be matched.
type PoolKey = (GameTerms, PlayerKind);

/// The seekers and the resident bots. A player is at most once among each.
///
/// Seekers are kept in pools, so that a new one is compared only with those whom they could play.
pub(super) struct Queue<C> {
    /// Each pool is in the order of arrival, and has the number of the seeker who opened it. None is empty.
    pools: HashMap<PoolKey, (u64, Vec<Seeker<C>>)>,
    pool_of: HashMap<PlayerId, PoolKey>,
    /// The pools in which a match may have become possible.
    unchecked: HashSet<PoolKey>,
    arrivals: u64,
    pub bots: Vec<ResidentBot<C>>,
}

impl<C> Queue<C> {
    pub(super) fn new() -> Self {
        Self {
            pools: HashMap::new(),
            pool_of: HashMap::new(),
            unchecked: HashSet::new(),
            arrivals: 0,
            bots: Vec::new(),
        }
    }

    pub(super) fn seekers(&self) -> usize {
        self.pool_of.len()
    }

    /// Adds a seeker, unless the player is in the queue already.
    pub(super) fn add(&mut self, seeker: Seeker<C>) {
        if !self.pool_of.contains_key(&seeker.player) {
            let key = (seeker.terms.clone(), seeker.kind);
            self.arrivals += 1;
            self.pool_of.insert(seeker.player, key.clone());
            self.unchecked.insert(key.clone());
            self.pools.entry(key).or_insert((self.arrivals, Vec::new())).1.push(seeker);
        }
    }

    pub(super) fn remove(&mut self, player: PlayerId) -> Option<Seeker<C>> {
        let key = self.pool_of.get(&player)?.clone();
        self.extract(&key, |seeker| seeker.player == player).pop()
    }

    /// Removes the seekers and the bots whose clients have gone.
    pub(super) fn remove_closed(&mut self, is_open: impl Fn(&C) -> bool) {
        for key in Vec::from_iter(self.pools.keys().cloned()) {
            self.extract(&key, |seeker| !is_open(&seeker.client));
        }
        self.bots.retain(|bot| is_open(&bot.client));
    }

    /// Has the next [`Self::take_matches`] look at every pool, and not only at those with a new seeker. That is needed as
    /// time passes, since a seeker's rating window widens.
    pub(super) fn recheck_all(&mut self) {
        self.unchecked.extend(self.pools.keys().cloned());
    }

    /// Makes the matches that have become possible, and removes their seekers. The longest waiting is matched first.
    pub(super) fn take_matches(&mut self, now: Uptime, is_open: impl Fn(&C) -> bool) -> Vec<Match<C>> {
        let mut matches = Vec::new();
        self.bots.retain(|bot| is_open(&bot.client));
        for key in std::mem::take(&mut self.unchecked) {
            self.extract(&key, |seeker| !is_open(&seeker.client));
            let (seats, mut next) = (usize::from(key.0.ruleset.rules().players()), 0);
            while let Some(waiting @ [_, ..]) = self.pools.get(&key).map(|(_, pool)| &pool[next..]) {
                let group = nearest_in_rating(waiting, seats, now);
                let bots = self.bots_for(&group, seats, now);
                if group.len() + bots.len() < seats {
                    next += 1;
                    continue;
                }
                let players = Vec::from_iter(group.iter().map(|seeker| seeker.player));
                let seekers = self.extract(&key, |seeker| players.contains(&seeker.player));
                matches.push(Match { terms: key.0.clone(), seekers, bots });
            }
        }
        matches
    }

    /// The oldest pools, each with its settings and its size.
    pub(super) fn groups(&self) -> Vec<SeekGroup> {
        let mut pools = Vec::from_iter(&self.pools);
        pools.sort_unstable_by_key(|(_, (opened_by, _))| opened_by);
        let group = |((terms, kind), (_, pool)): (&PoolKey, &(u64, Vec<Seeker<C>>))| {
            let (clock, rules, are_bots) = (terms.clock?.into(), terms.ruleset.rules(), *kind == PlayerKind::Bot);
            let mut group = SeekGroup::new(rules.size(), rules.k(), rules.players(), clock, terms.rated, are_bots);
            group.waiting = pool.len();
            Some(group.with_ruleset(&terms.ruleset))
        };
        pools.into_iter().filter_map(group).take(LOBBY_SEEK_GROUPS).collect()
    }

    /// The seekers who have waited long enough to be offered the computer. Each is returned only once.
    pub(super) fn due_for_computer(&mut self, now: Uptime) -> impl Iterator<Item = &Seeker<C>> {
        let seekers = self.pools.values_mut().flat_map(|(_, pool)| pool);
        let waiting = seekers.filter(move |seeker| now >= seeker.since + COMPUTER_AFTER);
        waiting.filter_map(|seeker| (!std::mem::replace(&mut seeker.was_offered_computer, true)).then_some(&*seeker))
    }

    /// Takes some of a pool's seekers out of the queue.
    fn extract(&mut self, key: &PoolKey, is_taken: impl FnMut(&mut Seeker<C>) -> bool) -> Vec<Seeker<C>> {
        let Some((_, pool)) = self.pools.get_mut(key) else { return Vec::new() };
        let taken = Vec::from_iter(pool.extract_if(.., is_taken));
        if pool.is_empty() {
            self.pools.remove(key);
        }
        taken.iter().for_each(|seeker| _ = self.pool_of.remove(&seeker.player));
        taken
    }

    /// Random resident bots for the seats that `group` leaves free, if all of them take bots and have waited enough.
    /// People who have waited a little longer get the computer in any seat that is still free.
    fn bots_for(&self, group: &[&Seeker<C>], seats: usize, now: Uptime) -> Vec<(PlayerId, PlayerKind)> {
        let (first, free_seats) = (group[0], seats - group.len());
        let is_hurried = first.terms.clock.is_some_and(|clock| Clock::from(clock).is_hurried());
        if is_hurried || now < first.since + BOTS_AFTER || !group.iter().all(|seeker| seeker.takes_bots) {
            return Vec::new();
        }
        let (preset, needed) = (Preset::of_ruleset(&first.terms.ruleset), VariantSet::needed_for(&first.terms.ruleset));
        let plays_it = |resident: &&ResidentBot<C>| {
            resident.variants.lacks(needed).is_none()
                && resident.presets.as_ref().is_none_or(|all| all.iter().any(|&it| Some(it) == preset))
        };
        let free = self
            .bots
            .iter()
            .filter(plays_it)
            .map(|it| it.player)
            .filter(|&bot| group.iter().all(|it| it.player != bot));
        let mut bots = free.map(|player| (player, PlayerKind::Bot)).sample(&mut rand::rng(), free_seats);
        if let Some((_, computer)) = first.computer
            && first.kind == PlayerKind::Person
            && now >= first.since + COMPUTER_SEATED_AFTER
        {
            bots.resize(free_seats, (computer, PlayerKind::Computer));
        }
        bots
    }
}

/// Up to `seats` seekers: the first of `waiting`, and those after them who are nearest in rating.
fn nearest_in_rating<C>(waiting: &[Seeker<C>], seats: usize, now: Uptime) -> Vec<&Seeker<C>> {
    let (first, (window, growth)) = (&waiting[0], RATING_WINDOW);
    let window = window + growth * now.millis_after(first.since) / 1000;
    let distance = |other: &&Seeker<C>| u64::from(other.rating.abs_diff(first.rating));
    let mut group = Vec::from_iter(waiting.iter().filter(|other| distance(other) <= window).take(MATCH_CANDIDATES));
    group.sort_by_key(distance);
    group.truncate(seats);
    group
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    fn id(number: i32) -> PlayerId {
        PlayerId(Uuid::from_u128(number as u128))
    }

    /// A person whose id is their rating.
    fn seeker(rating: i32, preset: Preset) -> Seeker<()> {
        let (terms, since) = (GameTerms::new(preset.ruleset(), None, false).unwrap(), Uptime(0));
        let (player, kind) = (id(rating), PlayerKind::Person);
        Seeker {
            client: (),
            player,
            kind,
            terms,
            rating,
            started_last: false,
            takes_bots: false,
            computer: None,
            key: None,
            since,
            was_offered_computer: false,
        }
    }

    fn queue_of(seekers: Vec<Seeker<()>>) -> Queue<()> {
        let mut queue = Queue::new();
        seekers.into_iter().for_each(|seeker| queue.add(seeker));
        queue
    }

    fn matches(queue: &mut Queue<()>, now: u64) -> Vec<Vec<u128>> {
        let players = |it: Match<()>| {
            it.seekers
                .iter()
                .map(|it| it.player)
                .chain(it.bots.iter().map(|it| it.0))
                .map(|it| it.0.as_u128())
                .collect()
        };
        queue.recheck_all();
        queue.take_matches(Uptime(now), |()| true).into_iter().map(players).collect()
    }

    #[test]
    fn the_nearest_in_rating_meet_and_the_window_widens_with_waiting() {
        let seekers = [1500, 1690, 2400, 1510].map(|rating| seeker(rating, Preset::Five)).into();
        let mut queue = queue_of(seekers);
        assert_eq!(matches(&mut queue, 0), [[1500, 1510]]);
        assert!(matches(&mut queue, 5000).is_empty());
        assert_eq!(matches(&mut queue, 5100), [[1690, 2400]]);
    }

    #[test]
    fn only_the_same_terms_and_the_same_kind_of_player_meet() {
        let bot = Seeker { kind: PlayerKind::Bot, ..seeker(4, Preset::Party) };
        let seekers = vec![seeker(1, Preset::Party), seeker(2, Preset::Five), seeker(3, Preset::Party), bot];
        let mut queue = queue_of(seekers);
        assert!(matches(&mut queue, 60_000).is_empty());
        queue.add(seeker(5, Preset::Party));
        assert_eq!(matches(&mut queue, 60_000), [[1, 3, 5]]);
    }

    #[test]
    fn a_new_seeker_is_compared_only_with_those_who_want_the_same_game() {
        let mut queue = queue_of((1..=50).map(|number| seeker(number * 1000, Preset::Five)).collect());
        assert!(matches(&mut queue, 0).is_empty());
        [1, 2].into_iter().for_each(|rating| queue.add(seeker(rating, Preset::Four)));
        let looked_at = std::cell::Cell::new(0);
        let found = queue.take_matches(Uptime(0), |()| looked_at.replace(looked_at.get() + 1) < 100);
        assert_eq!((found.len(), looked_at.get(), queue.seekers()), (1, 2, 50));
        assert!(queue.remove(id(1000)).is_some() && queue.remove(id(1)).is_none());
        queue.remove_closed(|()| false);
        assert!(queue.pools.is_empty() && queue.pool_of.is_empty());
    }

    #[test]
    fn the_computer_fills_the_seats_of_a_willing_person_but_not_of_a_bot() {
        let with_computer = |seeker| Seeker { computer: Some(("easy".into(), id(9))), ..seeker };
        let willing = |seeker| Seeker { takes_bots: true, ..with_computer(seeker) };
        let bot = Seeker { kind: PlayerKind::Bot, ..willing(seeker(3, Preset::Five)) };
        let seekers = vec![willing(seeker(1, Preset::Party)), with_computer(seeker(2, Preset::Four)), bot];
        let mut queue = queue_of(seekers);
        assert!(matches(&mut queue, 3900).is_empty());
        assert_eq!(matches(&mut queue, 60_000), [[1, 9, 9]]);
    }

    #[test]
    fn a_resident_bot_plays_a_willing_seeker_after_a_wait_but_never_itself() {
        let resident = |number, preset| ResidentBot {
            client: (),
            player: id(number),
            presets: Some(vec![preset]),
            variants: VariantSet::default(),
        };
        let willing = |rating, preset| Seeker { takes_bots: true, ..seeker(rating, preset) };
        let seekers = vec![willing(1, Preset::Five), seeker(2, Preset::Four), willing(7, Preset::Classic)];
        let bots = vec![resident(7, Preset::Classic), resident(8, Preset::Four), resident(9, Preset::Five)];
        let mut queue = Queue { bots, ..queue_of(seekers) };
        assert!(matches(&mut queue, 1000).is_empty());
        assert_eq!(matches(&mut queue, 2000), [[1, 9]]);
        let due = |queue: &mut Queue<()>, now| queue.due_for_computer(Uptime(now)).count();
        assert_eq!([9000, 10_000, 11_000].map(|now| due(&mut queue, now)), [0, 2, 0]);
    }
}
