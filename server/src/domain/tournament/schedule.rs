//! What a running tournament does by itself: it pairs rounds, begins games, and forfeits those that cannot be played.

use oxo_protocol::{PlayerId, RoomId, TournamentStatus};
use rand::Rng;

use super::event::{Pair, PairingSystem};
use super::pairing::{self, Round};
use super::{Entrant, Event, GameOutcome, Slot, Tournament, opening};
use crate::domain::room::{self, Adjudication, ArrangedGame, Ending, Rejection};

impl Tournament {
    /// What is due now. Call it again once the events are applied, until there are none.
    pub(crate) fn next_steps(
        &self,
        is_resting: impl Fn(PlayerId) -> bool,
        is_online: impl Fn(PlayerId) -> bool,
        rng: &mut impl Rng,
    ) -> Vec<Event> {
        if self.status() != TournamentStatus::Running {
            return Vec::new();
        }
        if let Some(event) = self.next_round(rng) {
            return vec![event];
        }
        let forfeits = self.forfeits(is_online);
        if forfeits.is_empty() { self.games_to_begin(is_resting) } else { forfeits }
    }

    /// For a game that its room has ended with `seat` as the winner.
    pub(crate) fn score(
        &self,
        slot: Slot,
        seat: Option<usize>,
        why: Ending,
        is_online: impl Fn(PlayerId) -> bool,
    ) -> Event {
        // If the first to move never did, the other has not had to.
        let winner_never_moved = why == Ending::NoShow && seat == Some(1);
        let may_win =
            |&side: &usize| !winner_never_moved || self.sides(slot.pairing)[side].can_win_by_absence(&is_online);
        Event::Scored {
            slot,
            outcome: GameOutcome { winner: seat.map(|seat| slot.side_in(seat)).filter(may_win), why },
        }
    }

    /// The first events of a game's room.
    pub(crate) fn room_events(&self, slot: Slot) -> Result<Vec<room::Event>, Rejection> {
        let (terms, listed, opening) =
            (self.settings.terms()?, self.settings.listed, &self.pairings[slot.pairing].opening);
        Ok(ArrangedGame { terms, players: &self.seating(slot), listed, tournament: Some(self.id), opening }.events())
    }

    /// How a running game is to be stopped, if it may not go on.
    pub(crate) fn adjudication_for(&self, slot: Slot) -> Option<Adjudication> {
        let out = self.sides(slot.pairing).into_iter().find(|entrant| entrant.is_out);
        if self.is_cancelled {
            Some(Adjudication::Cancel)
        } else {
            out.map(|it| Adjudication::Forfeit(it.player, Ending::Removed))
        }
    }

    /// A Swiss tournament needs log₂ n rounds to leave one leader, and one more sorts those behind.
    pub(super) fn planned_rounds(&self) -> u32 {
        let (count, all) = (self.entrants.len(), pairing::round_robin_rounds(self.entrants.len()));
        self.rounds.unwrap_or(match self.settings.system {
            PairingSystem::RoundRobin => all,
            PairingSystem::Swiss { rounds } => rounds.unwrap_or(count.next_power_of_two().ilog2() + 1).min(all),
        })
    }

    /// A round robin is paired all at once, so that nobody waits for a round to end.
    fn next_round(&self, rng: &mut impl Rng) -> Option<Event> {
        let round = match self.settings.system {
            _ if self.rounds_paired() == self.planned_rounds() => return None,
            PairingSystem::RoundRobin => Some(pairing::round_robin(self.entrants.len(), self.byes.len())),
            PairingSystem::Swiss { .. } if self.is_all_scored() => self.swiss_round(),
            PairingSystem::Swiss { .. } => return None,
        };
        let Some(Round { pairs, bye }) = round else { return Some(Event::PairingsExhausted) };
        let mut opening = || if self.settings.opening { opening::random(self.settings.size, rng) } else { Vec::new() };
        Some(Event::Paired { pairs: pairs.into_iter().map(|sides| Pair { sides, opening: opening() }).collect(), bye })
    }

    fn swiss_round(&self) -> Option<Round> {
        let mut met = vec![vec![false; self.entrants.len()]; self.entrants.len()];
        for [a, b] in self.pairings.iter().map(|pairing| pairing.sides) {
            (met[a][b], met[b][a]) = (true, true);
        }
        let ranked: Vec<_> =
            self.standings().iter().map(|row| row.entrant).filter(|&it| !self.entrants[it].is_out).collect();
        pairing::swiss(
            &ranked,
            |a, b| met[a][b],
            |entrant| self.byes.iter().filter(|&&bye| bye == Some(entrant)).count(),
        )
    }

    /// The games of those who are out; and of those who are away, once no other game is left to wait behind.
    fn forfeits(&self, is_online: impl Fn(PlayerId) -> bool) -> Vec<Event> {
        let is_absent = |entrant: &Entrant| entrant.is_out || entrant.is_away();
        let has_other_games =
            self.running().next().is_some() || self.unstarted_games().any(|(_, sides)| !sides.iter().any(is_absent));
        let forfeit = |(slot, sides): (Slot, [Entrant; 2])| {
            let (why, loses) = match sides.map(|entrant| entrant.is_out) {
                [false, false] if has_other_games => return None,
                [false, false] => (Ending::NoShow, sides.map(|it| it.is_away() || !it.can_win_by_absence(&is_online))),
                out => (Ending::Removed, out),
            };
            Some(Event::Scored { slot, outcome: GameOutcome { winner: loses.iter().position(|loses| !loses), why } })
        };
        self.unstarted_games().filter_map(forfeit).collect()
    }

    /// Everyone plays one game at a time, and the earliest whose two players are free begins.
    fn games_to_begin(&self, is_resting: impl Fn(PlayerId) -> bool) -> Vec<Event> {
        let mut is_free: Vec<_> = self.entrants.iter().map(|it| !it.is_away() && !is_resting(it.player)).collect();
        self.running().flat_map(|(slot, _)| self.pairings[slot.pairing].sides).for_each(|index| is_free[index] = false);
        let mut reserve_players = |slot: Slot| {
            let sides = self.pairings[slot.pairing].sides;
            sides
                .iter()
                .all(|&index| is_free[index])
                .then(|| sides.into_iter().for_each(|index| is_free[index] = false))
        };
        let waiting = self.unstarted_games().map(|(slot, _)| slot);
        waiting
            .filter_map(|slot| reserve_players(slot).map(|()| Event::Begun { slot, room: RoomId::random() }))
            .collect()
    }

    fn unstarted_games(&self) -> impl Iterator<Item = (Slot, [Entrant; 2])> {
        let unstarted_games = self.games().filter(|(_, game)| game.room.is_none() && game.outcome.is_none());
        unstarted_games.map(|(slot, _)| (slot, self.sides(slot.pairing)))
    }
}
