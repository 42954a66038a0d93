//! What a running tournament does automatically: it pairs rounds, starts and scores games, and forfeits the games that
//! cannot be played.

use oxo_protocol::{Detail, PlayerId, RoomId, TournamentStatus};
use oxo_rules::Seat;
use rand::Rng;

use super::event::{Pair, PairingSystem};
use super::pairing::{self, Round};
use super::{Entrant, Event, GameOutcome, Slot, Tournament, opening};
use crate::domain::room::{self, Adjudication, ArrangedGame, Ending, Rejection};

impl Tournament {
    /// The events that are due now. The caller applies them and calls this again, until it returns none. `is_resting`
    /// tells whether a player is in their break between two games, or in a game elsewhere. `now_ms` is Unix time.
    pub(crate) fn next_steps(
        &self,
        is_resting: impl Fn(PlayerId) -> bool,
        is_online: impl Fn(PlayerId) -> bool,
        now_ms: i64,
        rng: &mut impl Rng,
    ) -> Vec<Event> {
        if self.status() != TournamentStatus::Running {
            return Vec::new();
        }
        if let Some(ladder) = &self.ladder {
            if self.is_all_scored() {
                return self.next_ladder_round(ladder, &is_online, now_ms, rng);
            }
        } else if let Some(event) = self.next_round(&is_online, rng) {
            return vec![event];
        }
        let forfeits = self.forfeits(is_online);
        if forfeits.is_empty() { self.games_to_begin(is_resting) } else { forfeits }
    }

    /// The event that records a game whose room reports it as over, with `seat` as the winner.
    pub(crate) fn score(&self, slot: Slot, seat: Option<usize>, why: Ending, detail: Option<Detail>) -> Event {
        let winner = seat.map(|seat| slot.side_in(seat));
        Event::Scored { slot, outcome: GameOutcome { winner, why }, detail }
    }

    /// The first events of the room in which a game is played.
    pub(crate) fn room_events(&self, slot: Slot) -> Result<Vec<room::Event>, Rejection> {
        let (terms, listed, opening) =
            (self.settings.terms()?, self.settings.listed, &self.pairings[slot.pairing].opening);
        let is_hosted = |seat: &Seat| self.is_hosted(self.sides(slot.pairing)[slot.side_in(seat.index())]);
        let (players, hosted) = (&self.seating(slot), &Vec::from_iter(Seat::all().take(2).filter(is_hosted)));
        Ok(ArrangedGame { terms: &terms, players, listed, tournament: Some(self.id), opening, hosted }.events())
    }

    /// How to stop a running game, if the tournament was cancelled or one of the game's players is out. The organiser
    /// cannot decide a rated game by removing a player: that game is played to its end.
    pub(crate) fn adjudication_for(&self, slot: Slot) -> Option<Adjudication> {
        let plays_on = |entrant: &Entrant| self.settings.rated && self.barred.contains(&entrant.player);
        let out = self.sides(slot.pairing).into_iter().find(|entrant| entrant.is_out && !plays_on(entrant));
        if self.is_cancelled {
            Some(Adjudication::Cancel)
        } else {
            out.map(|it| Adjudication::Forfeit(it.player, Ending::Removed))
        }
    }

    /// The number of rounds. By default a Swiss tournament has log₂ n rounds, which leave one leader, and one more to
    /// sort the rest.
    pub(super) fn planned_rounds(&self) -> u32 {
        let (count, all) = (self.entrants.len(), pairing::round_robin_rounds(self.entrants.len()));
        match self.settings.system {
            PairingSystem::Ladder { .. } => self.round_number(),
            PairingSystem::RoundRobin => self.rounds.unwrap_or(all),
            PairingSystem::Swiss { rounds } => {
                self.rounds.unwrap_or(rounds.unwrap_or(count.next_power_of_two().ilog2() + 1).min(all))
            }
        }
    }

    /// Pairs the next round, if one is due. A Swiss round must wait for all earlier results. A round robin is paired in
    /// full at the start, so that nobody waits for a round to end.
    fn next_round(&self, is_online: &impl Fn(PlayerId) -> bool, rng: &mut impl Rng) -> Option<Event> {
        let round = match self.settings.system {
            _ if self.rounds_paired() == self.planned_rounds() => return None,
            PairingSystem::RoundRobin => Some(pairing::round_robin(self.entrants.len(), self.byes.len())),
            PairingSystem::Swiss { .. } if self.is_all_scored() => self.swiss_round(is_online),
            _ => return None,
        };
        let rng = &mut self.rng_for(self.round_number() + 1, rng);
        Some(round.map_or(Event::PairingsExhausted, |round| self.with_openings(round, rng)))
    }

    pub(super) fn with_openings(&self, Round { pairs, bye }: Round, rng: &mut impl Rng) -> Event {
        let ruleset = self.settings.ruleset().ok().filter(|_| self.settings.opening);
        let mut opening = || ruleset.as_ref().map(|ruleset| opening::random(ruleset, rng)).unwrap_or_default();
        Event::Paired { pairs: pairs.into_iter().map(|sides| Pair { sides, opening: opening() }).collect(), bye }
    }

    /// A bot that cannot start is not paired, since whoever met it would get points for nothing. With an odd number of
    /// entrants, one who is away sits the round out, and scores nothing for it. Failing that, the bye goes to somebody
    /// who has shown that they are there, and has had the fewest byes.
    fn swiss_round(&self, is_online: &impl Fn(PlayerId) -> bool) -> Option<Round> {
        let mut met = vec![vec![false; self.entrants.len()]; self.entrants.len()];
        for [a, b] in self.pairings.iter().map(|pairing| pairing.sides) {
            (met[a][b], met[b][a]) = (true, true);
        }
        let can_play = |&index: &usize| !self.entrants[index].is_out && self.fault_of(self.entrants[index]).is_none();
        let ranked: Vec<_> = self.standings().iter().map(|row| row.entrant).filter(can_play).collect();
        let bye_order = |index: usize| {
            let (entrant, byes) = (self.entrants[index], self.byes.iter().filter(|&&bye| bye == Some(index)).count());
            (!entrant.is_away(), !entrant.can_win_by_absence(is_online), byes)
        };
        let Round { pairs, bye } = pairing::swiss(&ranked, |a, b| met[a][b], bye_order)?;
        Some(Round { pairs, bye: bye.filter(|&index| !self.entrants[index].is_away()) })
    }

    /// Forfeits the games that will not be played. Those of an entrant who is out or cannot start are forfeited at
    /// once. Those of an entrant who is away are kept until no other game remains, in case the entrant comes back.
    fn forfeits(&self, is_online: impl Fn(PlayerId) -> bool) -> Vec<Event> {
        let is_absent = |entrant: &Entrant| entrant.is_out || entrant.is_away();
        let has_other_games =
            self.running().next().is_some() || self.unstarted_games().any(|(_, sides)| !sides.iter().any(is_absent));
        let forfeit = |(slot, sides): (Slot, [Entrant; 2])| {
            let faults = sides.map(|entrant| self.fault_of(entrant));
            let (why, loses) = match sides.map(|entrant| entrant.is_out) {
                [false, false] if let Some(fault) = faults[0].or(faults[1]) => {
                    (fault.why, faults.map(|it| it.is_some()))
                }
                [false, false] if has_other_games => return None,
                [false, false] => (Ending::NoShow, sides.map(|it| it.is_away() || !it.can_win_by_absence(&is_online))),
                out => (Ending::Removed, out),
            };
            let outcome = GameOutcome { winner: loses.iter().position(|loses| !loses), why };
            Some(Event::Scored { slot, outcome, detail: None })
        };
        self.unstarted_games().filter_map(forfeit).collect()
    }

    /// Starts, in order, each game whose two players are free. An entrant plays one game at a time.
    fn games_to_begin(&self, is_resting: impl Fn(PlayerId) -> bool) -> Vec<Event> {
        let mut is_free: Vec<_> = self.entrants.iter().map(|it| !it.is_away() && !is_resting(it.player)).collect();
        self.running().flat_map(|(slot, _)| self.pairings[slot.pairing].sides).for_each(|index| is_free[index] = false);
        let is_hosted_game = |slot: Slot| self.sides(slot.pairing).into_iter().all(|it| self.is_hosted(it));
        let mut hosted_games = self.running().filter(|&(slot, _)| is_hosted_game(slot)).count() as u64;
        let mut events = Vec::new();
        for (slot, _) in self.unstarted_games() {
            let [a, b] = self.pairings[slot.pairing].sides;
            let is_host_full = self.settings.hosted_games.is_some_and(|most| hosted_games >= most);
            if is_free[a] && is_free[b] && !(is_host_full && is_hosted_game(slot)) {
                (is_free[a], is_free[b]) = (false, false);
                hosted_games += u64::from(is_hosted_game(slot));
                events.push(Event::Begun { slot, room: RoomId::random() });
            }
        }
        events
    }

    fn unstarted_games(&self) -> impl Iterator<Item = (Slot, [Entrant; 2])> {
        let unstarted = self.games().filter(|(_, game)| game.room.is_none() && game.outcome.is_none());
        unstarted.map(|(slot, _)| (slot, self.sides(slot.pairing)))
    }
}
