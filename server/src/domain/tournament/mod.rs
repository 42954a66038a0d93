//! A tournament as a pure, event-sourced state machine, built like a room: decisions return events, and only applying
//! an event changes the state.
//!
//! A tournament is played in rounds. In each round the entrants are put into pairings, and each pairing plays two
//! games, so that both of its sides move first once. Each game is played in a room of its own.
//!
//! - `command` decides on requests from the organiser and the entrants.
//! - `schedule` decides what happens automatically, using `pairing` and `opening`.
//! - `event` defines the stored events, and `apply` their effects.
//! - `ladder` holds a ladder's ratings, `ladder_rounds` schedules it, and `checkpoint` keeps its log short.
//! - `standings` computes ranks from `results`, `view` converts a tournament for clients, and `notices` words what
//!   its entrants are told.

mod apply;
mod checkpoint;
mod command;
mod event;
mod ladder;
mod ladder_rounds;
mod notices;
mod opening;
mod pairing;
mod results;
mod schedule;
mod standings;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use oxo_protocol::{Detail, PlayerId, RoomId, TournamentId, TournamentStatus};
use oxo_rules::Coord;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

pub(crate) use command::{Command, settings};
pub(crate) use event::{Event, GameOutcome, Settings, Slot};
pub(crate) use view::Listing;

use crate::domain::room::{Fault, PlayerKind};
use ladder::Ladder;

/// After this many no-shows in a row an entrant is marked as away, and no further game is started for them.
const NO_SHOWS_UNTIL_AWAY: u8 = 2;

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Tournament {
    id: TournamentId,
    /// The sequence number of the last event applied.
    seq: u64,
    settings: Settings,
    /// The entrants: in order of entry before the start, and in the random order of the seeding after it.
    entrants: Vec<Entrant>,
    /// The players whom the organiser has removed. They may not enter again.
    barred: Vec<PlayerId>,
    hosted: Hosted,
    ladder: Option<Ladder>,
    /// The number of rounds to be played. It is `None` before the start. A ladder starts at once, and never gets there.
    rounds: Option<u32>,
    /// For each round paired so far, the index of the entrant who has a bye, if any.
    byes: Vec<Option<usize>>,
    /// See [`Event::Started`].
    byes_break_ties: bool,
    pairings: Vec<Pairing>,
    is_cancelled: bool,
    /// The tournament that was created to run this one again.
    next_run: Option<TournamentId>,
}

/// The bots whose programs the organiser runs, each with the reason why it cannot start, if there is one.
type Hosted = BTreeMap<PlayerId, Option<Fault>>;

/// It is stored in a checkpoint, so its serde names are fixed.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entrant {
    player: PlayerId,
    kind: PlayerKind,
    /// Whether they withdrew or were removed after the start.
    is_out: bool,
    /// The number of consecutive games that they did not show up for.
    no_shows: u8,
    has_played: bool,
}

/// Two entrants who meet in a round, and their two games.
#[derive(Clone, PartialEq, Debug)]
struct Pairing {
    round: u32,
    /// Indexes into `entrants`. Side 0 moves first in game 0, and side 1 in game 1.
    sides: [usize; 2],
    /// The opening moves that both games start from.
    opening: Vec<Coord>,
    games: [PairingGame; 2],
    /// For each game that a bot forfeited by a fault, what it did.
    details: [Option<Detail>; 2],
}

/// One of a pairing's two games. It gets a room when it starts, and an outcome when it ends or is forfeited unplayed.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
struct PairingGame {
    room: Option<RoomId>,
    outcome: Option<GameOutcome>,
    /// If the organiser has ordered the game replayed, its previous room and outcome. They are restored if the replay
    /// is cancelled.
    before_replay: Option<(Option<RoomId>, GameOutcome)>,
}

impl Tournament {
    pub(crate) fn id(&self) -> TournamentId {
        self.id
    }

    pub(crate) fn seq(&self) -> u64 {
        self.seq
    }

    /// The tournament that was created to run this one again, if any.
    pub(crate) fn next(&self) -> Option<TournamentId> {
        self.next_run
    }

    pub(crate) fn status(&self) -> TournamentStatus {
        match self.rounds {
            Some(rounds) if self.rounds_paired() == rounds && self.is_all_scored() && !self.has_cancelled_game() => {
                TournamentStatus::Finished
            }
            _ if self.is_cancelled => TournamentStatus::Cancelled,
            None => TournamentStatus::Open,
            Some(_) => TournamentStatus::Running,
        }
    }

    /// Whether it has been started or, if it is a ladder, has had a round.
    pub(crate) fn has_started(&self) -> bool {
        self.ladder.as_ref().map_or(self.rounds.is_some(), |ladder| ladder.round > 0)
    }

    /// Whether it still has games to start, to score or to stop, and so needs a running actor.
    pub(crate) fn is_busy(&self) -> bool {
        let is_between_rounds = self.ladder.is_some() && self.is_all_scored();
        self.status() == TournamentStatus::Running && !is_between_rounds || self.running().next().is_some()
    }

    fn is_hosted(&self, entrant: Entrant) -> bool {
        entrant.kind == PlayerKind::Bot && self.hosted.contains_key(&entrant.player)
    }

    /// Why a hosted entrant's program cannot start, if so.
    fn fault_of(&self, entrant: Entrant) -> Option<&Fault> {
        self.hosted.get(&entrant.player)?.as_ref().filter(|_| self.is_hosted(entrant))
    }

    /// The random numbers for one `step` of the tournament. With a seed, they are the same in every run.
    fn rng_for(&self, step: u32, unseeded: &mut impl Rng) -> StdRng {
        StdRng::seed_from_u64(self.settings.seed.unwrap_or_else(|| unseeded.next_u64()) ^ u64::from(step) << 32)
    }

    /// The games that have a room and no outcome yet.
    pub(crate) fn running(&self) -> impl Iterator<Item = (Slot, RoomId)> {
        self.games().filter_map(|(slot, game)| Some((slot, game.room.filter(|_| game.outcome.is_none())?)))
    }

    /// The organiser, followed by the entrants.
    pub(crate) fn members(&self) -> Vec<PlayerId> {
        [self.settings.organiser].into_iter().chain(self.entrants.iter().map(|it| it.player)).collect()
    }

    /// A game's two players, in seat order.
    pub(crate) fn seating(&self, slot: Slot) -> [(PlayerId, PlayerKind); 2] {
        let sides = self.sides(slot.pairing);
        [0, 1].map(|seat| sides[slot.side_in(seat)]).map(|entrant| (entrant.player, entrant.kind))
    }

    fn sides(&self, pairing: usize) -> [Entrant; 2] {
        self.pairings[pairing].sides.map(|index| self.entrants[index])
    }

    fn games(&self) -> impl Iterator<Item = (Slot, PairingGame)> {
        let numbered = self.pairings.iter().enumerate();
        numbered.flat_map(|(pairing, it)| (0..2).map(move |game| (Slot { pairing, game }, it.games[game])))
    }

    fn is_all_scored(&self) -> bool {
        self.games().all(|(_, game)| game.outcome.is_some())
    }

    fn has_cancelled_game(&self) -> bool {
        self.is_cancelled && self.games().any(|(_, game)| game.outcome.is_some_and(|outcome| outcome.why.is_void()))
    }

    fn rounds_paired(&self) -> u32 {
        self.byes.len() as u32
    }

    /// The number of the latest round. A ladder keeps only that round, and so counts its rounds by itself.
    fn round_number(&self) -> u32 {
        self.ladder.as_ref().map_or(self.rounds_paired(), |ladder| ladder.round)
    }

    fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player == player)
    }
}

impl PairingGame {
    fn cancel_replay(&mut self) {
        if let Some((room, outcome)) = self.before_replay.take() {
            (self.room, self.outcome) = (room, Some(outcome));
        }
    }
}

impl Entrant {
    /// Whether they may win when the opponent does not show up. That takes some sign of being present themselves.
    fn can_win_by_absence(self, is_online: &impl Fn(PlayerId) -> bool) -> bool {
        self.has_played || is_online(self.player)
    }

    fn is_away(self) -> bool {
        self.no_shows >= NO_SHOWS_UNTIL_AWAY
    }
}
