//! Who waits for a quick match, and who is put with whom. No I/O.

use oxo_protocol::{Clock, PlayerId};
use oxo_rules::Preset;
use rand::seq::IteratorRandom;

use crate::common::constants::{BOTS_AFTER, COMPUTER_AFTER, RATING_WINDOW};
use crate::common::uptime::Uptime;
use crate::domain::room::{GameTerms, PlayerKind};

/// `S` is the socket that keeps the wish alive.
pub(super) struct Seeker<S> {
    pub socket: S,
    pub player: PlayerId,
    pub kind: PlayerKind,
    pub terms: GameTerms,
    pub rating: i32,
    pub takes_bots: bool,
    pub key: Option<String>,
    pub since: Uptime,
    pub was_offered_computer: bool,
}

/// A bot that plays whoever asks.
pub(super) struct ResidentBot<S> {
    pub socket: S,
    pub player: PlayerId,
    /// `None` for any board.
    pub presets: Option<Vec<Preset>>,
}

pub(super) struct Match<S> {
    pub terms: GameTerms,
    pub seekers: Vec<Seeker<S>>,
    pub stayers: Vec<PlayerId>,
}

/// Each player is in each list at most once.
pub(super) struct Queue<S> {
    /// The longest wait first.
    pub seekers: Vec<Seeker<S>>,
    pub stayers: Vec<ResidentBot<S>>,
}

impl<S> Queue<S> {
    /// Takes out all who can play now. Whoever has waited longest chooses first.
    pub(super) fn take_matches(&mut self, now: Uptime) -> Vec<Match<S>> {
        let (mut matches, mut next) = (Vec::new(), 0);
        while let Some(first) = self.seekers.get(next) {
            let (terms, seats) = (first.terms, usize::from(first.terms.rules.players()));
            let players = self.company(next, seats, now);
            let stayers = self.stand_ins(first, &players, seats, now);
            if players.len() + stayers.len() < seats {
                next += 1;
                continue;
            }
            let seekers = self.seekers.extract_if(next.., |seeker| players.contains(&seeker.player)).collect();
            matches.push(Match { terms, seekers, stayers });
        }
        matches
    }

    /// Those who have just waited long enough to be offered the computer.
    pub(super) fn take_lonely(&mut self, now: Uptime) -> impl Iterator<Item = &Seeker<S>> {
        let waiting = self.seekers.iter_mut().filter(move |seeker| now >= seeker.since + COMPUTER_AFTER);
        waiting.filter_map(|seeker| (!std::mem::replace(&mut seeker.was_offered_computer, true)).then_some(&*seeker))
    }

    /// The seeker at `index`, and the later ones with the same wish who are nearest in rating.
    fn company(&self, index: usize, seats: usize, now: Uptime) -> Vec<PlayerId> {
        let (first, (window, growth)) = (&self.seekers[index], RATING_WINDOW);
        let window = window + growth * now.millis_after(first.since) / 1000;
        let distance = |other: &Seeker<S>| u64::from(other.rating.abs_diff(first.rating));
        let suits =
            |other: &&Seeker<S>| other.terms == first.terms && other.kind == first.kind && distance(other) <= window;
        let mut company: Vec<_> = self.seekers[index..].iter().filter(suits).collect();
        company.sort_by_key(|other| distance(other));
        company.into_iter().take(seats).map(|seeker| seeker.player).collect()
    }

    fn stand_ins(&self, first: &Seeker<S>, players: &[PlayerId], seats: usize, now: Uptime) -> Vec<PlayerId> {
        let mut company = self.seekers.iter().filter(|seeker| players.contains(&seeker.player));
        let is_hurried = first.terms.clock.is_some_and(|clock| Clock::from(clock).is_hurried());
        if is_hurried || now < first.since + BOTS_AFTER || !company.all(|seeker| seeker.takes_bots) {
            return Vec::new();
        }
        let preset = Preset::of(first.terms.rules);
        let plays_it = |stayer: &&ResidentBot<S>| {
            stayer.presets.as_ref().is_none_or(|all| all.iter().any(|&it| Some(it) == preset))
        };
        let free = self.stayers.iter().filter(plays_it).map(|it| it.player).filter(|player| !players.contains(player));
        free.sample(&mut rand::rng(), seats - players.len())
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    fn id(number: i32) -> PlayerId {
        PlayerId(Uuid::from_u128(number as u128))
    }

    /// A person who is known by their rating.
    fn seeker(rating: i32, preset: Preset) -> Seeker<()> {
        let (terms, since) = (GameTerms::new(preset.rules(), None, false).unwrap(), Uptime(0));
        let (player, kind) = (id(rating), PlayerKind::Person);
        Seeker {
            socket: (),
            player,
            kind,
            terms,
            rating,
            takes_bots: false,
            key: None,
            since,
            was_offered_computer: false,
        }
    }

    fn tables(queue: &mut Queue<()>, now: u64) -> Vec<Vec<u128>> {
        let table =
            |it: Match<()>| it.seekers.iter().map(|it| it.player).chain(it.stayers).map(|it| it.0.as_u128()).collect();
        queue.take_matches(Uptime(now)).into_iter().map(table).collect()
    }

    #[test]
    fn the_nearest_in_rating_meet_and_the_window_widens_with_waiting() {
        let seekers = [1500, 1690, 2400, 1510].map(|rating| seeker(rating, Preset::Five)).into();
        let mut queue = Queue { seekers, stayers: Vec::new() };
        assert_eq!(tables(&mut queue, 0), [[1500, 1510]]);
        assert!(tables(&mut queue, 5000).is_empty());
        assert_eq!(tables(&mut queue, 5100), [[1690, 2400]]);
    }

    #[test]
    fn only_the_same_wish_and_the_same_kind_of_player_meet() {
        let bot = Seeker { kind: PlayerKind::Bot, ..seeker(4, Preset::Party) };
        let seekers = vec![seeker(1, Preset::Party), seeker(2, Preset::Five), seeker(3, Preset::Party), bot];
        let mut queue = Queue { seekers, stayers: Vec::new() };
        assert!(tables(&mut queue, 60_000).is_empty());
        queue.seekers.push(seeker(5, Preset::Party));
        assert_eq!(tables(&mut queue, 60_000), [[1, 3, 5]]);
    }

    #[test]
    fn a_bot_that_stays_stands_in_after_a_wait_for_those_who_take_one_but_never_for_itself() {
        let stayer = |number, preset| ResidentBot { socket: (), player: id(number), presets: Some(vec![preset]) };
        let willing = |rating, preset| Seeker { takes_bots: true, ..seeker(rating, preset) };
        let seekers = vec![willing(1, Preset::Five), seeker(2, Preset::Four), willing(7, Preset::Classic)];
        let stayers = vec![stayer(7, Preset::Classic), stayer(8, Preset::Four), stayer(9, Preset::Five)];
        let mut queue = Queue { seekers, stayers };
        assert!(tables(&mut queue, 1000).is_empty());
        assert_eq!(tables(&mut queue, 2000), [[1, 9]]);
        let lonely = |queue: &mut Queue<()>, now| queue.take_lonely(Uptime(now)).count();
        assert_eq!([9000, 10_000, 11_000].map(|now| lonely(&mut queue, now)), [0, 2, 0]);
    }
}
