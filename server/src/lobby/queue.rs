//! The queue for quick matches, and the rules by which its players are matched. It does no I/O.

use oxo_protocol::{Clock, HasRuleset, PlayerId, SeekGroup};
use oxo_rules::{Preset, VariantSet};
use rand::seq::IteratorRandom;

use crate::common::constants::{BOTS_AFTER, COMPUTER_AFTER, COMPUTER_SEATED_AFTER, LOBBY_SEEK_GROUPS, RATING_WINDOW};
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

/// The seekers and the resident bots. A player is in each list at most once.
pub(super) struct Queue<C> {
    /// In the order of their arrival.
    pub seekers: Vec<Seeker<C>>,
    pub bots: Vec<ResidentBot<C>>,
}

impl<C> Queue<C> {
    /// Makes every match that is possible now, and removes its seekers. The longest waiting is matched first.
    pub(super) fn take_matches(&mut self, now: Uptime) -> Vec<Match<C>> {
        let (mut matches, mut next) = (Vec::new(), 0);
        while let Some(first) = self.seekers.get(next) {
            let (terms, seats) = (first.terms.clone(), usize::from(first.terms.ruleset.rules().players()));
            let players = self.group(next, seats, now);
            let bots = self.bots_for(first, &players, seats, now);
            if players.len() + bots.len() < seats {
                next += 1;
                continue;
            }
            let seekers = self.seekers.extract_if(next.., |seeker| players.contains(&seeker.player)).collect();
            matches.push(Match { terms, seekers, bots });
        }
        matches
    }

    /// The seekers, counted by the settings that they ask for.
    pub(super) fn groups(&self) -> Vec<SeekGroup> {
        let mut groups: Vec<SeekGroup> = Vec::new();
        for Seeker { terms: GameTerms { ruleset, clock, rated }, kind, .. } in &self.seekers {
            let (Some(clock), rules) = (clock.map(Clock::from), ruleset.rules()) else { continue };
            let mut own =
                SeekGroup::new(rules.size(), rules.k(), rules.players(), clock, *rated, *kind == PlayerKind::Bot)
                    .with_ruleset(ruleset);
            let is_own = |group: &&mut SeekGroup| {
                own.waiting = group.waiting;
                **group == own
            };
            if let Some(group) = groups.iter_mut().find(is_own) {
                group.waiting += 1;
            } else if groups.len() < LOBBY_SEEK_GROUPS {
                own.waiting = 1;
                groups.push(own);
            }
        }
        groups
    }

    /// The seekers who have waited long enough to be offered the computer. Each is returned only once.
    pub(super) fn due_for_computer(&mut self, now: Uptime) -> impl Iterator<Item = &Seeker<C>> {
        let waiting = self.seekers.iter_mut().filter(move |seeker| now >= seeker.since + COMPUTER_AFTER);
        waiting.filter_map(|seeker| (!std::mem::replace(&mut seeker.was_offered_computer, true)).then_some(&*seeker))
    }

    /// Up to `seats` players: the seeker at `index`, and the later ones with the same terms who are nearest in rating.
    fn group(&self, index: usize, seats: usize, now: Uptime) -> Vec<PlayerId> {
        let (first, (window, growth)) = (&self.seekers[index], RATING_WINDOW);
        let window = window + growth * now.millis_after(first.since) / 1000;
        let distance = |other: &Seeker<C>| u64::from(other.rating.abs_diff(first.rating));
        let suits =
            |other: &&Seeker<C>| other.terms == first.terms && other.kind == first.kind && distance(other) <= window;
        let mut group: Vec<_> = self.seekers[index..].iter().filter(suits).collect();
        group.sort_by_key(|other| distance(other));
        group.into_iter().take(seats).map(|seeker| seeker.player).collect()
    }

    /// Random resident bots for the seats that `players` leave free, if all of them take bots and have waited enough.
    /// People who have waited a little longer get the computer in any seat that is still free.
    fn bots_for(
        &self,
        first: &Seeker<C>,
        players: &[PlayerId],
        seats: usize,
        now: Uptime,
    ) -> Vec<(PlayerId, PlayerKind)> {
        let mut group = self.seekers.iter().filter(|seeker| players.contains(&seeker.player));
        let is_hurried = first.terms.clock.is_some_and(|clock| Clock::from(clock).is_hurried());
        if is_hurried || now < first.since + BOTS_AFTER || !group.all(|seeker| seeker.takes_bots) {
            return Vec::new();
        }
        let (preset, needed) = (Preset::of_ruleset(&first.terms.ruleset), VariantSet::needed_for(&first.terms.ruleset));
        let plays_it = |resident: &&ResidentBot<C>| {
            resident.variants.lacks(needed).is_none()
                && resident.presets.as_ref().is_none_or(|all| all.iter().any(|&it| Some(it) == preset))
        };
        let free = self.bots.iter().filter(plays_it).map(|it| it.player).filter(|player| !players.contains(player));
        let mut bots = free.map(|player| (player, PlayerKind::Bot)).sample(&mut rand::rng(), seats - players.len());
        if let Some((_, computer)) = first.computer
            && first.kind == PlayerKind::Person
            && now >= first.since + COMPUTER_SEATED_AFTER
        {
            bots.resize(seats - players.len(), (computer, PlayerKind::Computer));
        }
        bots
    }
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

    fn matches(queue: &mut Queue<()>, now: u64) -> Vec<Vec<u128>> {
        let players = |it: Match<()>| {
            it.seekers
                .iter()
                .map(|it| it.player)
                .chain(it.bots.iter().map(|it| it.0))
                .map(|it| it.0.as_u128())
                .collect()
        };
        queue.take_matches(Uptime(now)).into_iter().map(players).collect()
    }

    #[test]
    fn the_nearest_in_rating_meet_and_the_window_widens_with_waiting() {
        let seekers = [1500, 1690, 2400, 1510].map(|rating| seeker(rating, Preset::Five)).into();
        let mut queue = Queue { seekers, bots: Vec::new() };
        assert_eq!(matches(&mut queue, 0), [[1500, 1510]]);
        assert!(matches(&mut queue, 5000).is_empty());
        assert_eq!(matches(&mut queue, 5100), [[1690, 2400]]);
    }

    #[test]
    fn only_the_same_terms_and_the_same_kind_of_player_meet() {
        let bot = Seeker { kind: PlayerKind::Bot, ..seeker(4, Preset::Party) };
        let seekers = vec![seeker(1, Preset::Party), seeker(2, Preset::Five), seeker(3, Preset::Party), bot];
        let mut queue = Queue { seekers, bots: Vec::new() };
        assert!(matches(&mut queue, 60_000).is_empty());
        queue.seekers.push(seeker(5, Preset::Party));
        assert_eq!(matches(&mut queue, 60_000), [[1, 3, 5]]);
    }

    #[test]
    fn the_computer_fills_the_seats_of_a_willing_person_but_not_of_a_bot() {
        let with_computer = |seeker| Seeker { computer: Some(("easy".into(), id(9))), ..seeker };
        let willing = |seeker| Seeker { takes_bots: true, ..with_computer(seeker) };
        let bot = Seeker { kind: PlayerKind::Bot, ..willing(seeker(3, Preset::Five)) };
        let seekers = vec![willing(seeker(1, Preset::Party)), with_computer(seeker(2, Preset::Four)), bot];
        let mut queue = Queue { seekers, bots: Vec::new() };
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
        let mut queue = Queue { seekers, bots };
        assert!(matches(&mut queue, 1000).is_empty());
        assert_eq!(matches(&mut queue, 2000), [[1, 9]]);
        let due = |queue: &mut Queue<()>, now| queue.due_for_computer(Uptime(now)).count();
        assert_eq!([9000, 10_000, 11_000].map(|now| due(&mut queue, now)), [0, 2, 0]);
    }
}
