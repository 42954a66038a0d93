//! A tournament as a pure state machine, built like a room: decisions give events, and only events change it.
//!
//! `command` has what people ask of it, `schedule` what it does by itself, and `standings` what it all adds up to.

mod apply;
mod command;
mod event;
mod opening;
mod pairing;
mod schedule;
mod standings;
#[cfg(test)]
mod tests;
mod view;

use oxo_protocol::{PlayerId, RoomId, TournamentId, TournamentStatus};
use oxo_rules::Coord;

pub(crate) use command::{Command, settings};
pub(crate) use event::{Event, GameOutcome, Settings, Slot};
pub(crate) use view::Listing;

use crate::domain::room::PlayerKind;

/// After missing this many games in a row, an entrant is waited for no longer.
const NO_SHOWS_UNTIL_AWAY: u8 = 2;

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Tournament {
    id: TournamentId,
    seq: u64,
    settings: Settings,
    /// In order of entry, and from the start on in the order of the draw.
    entrants: Vec<Entrant>,
    /// Those whom the organiser has removed, who may not enter again.
    barred: Vec<PlayerId>,
    /// How many rounds there are to be; `None` before the start.
    rounds: Option<u32>,
    /// Who sits out each round that has been paired.
    byes: Vec<Option<usize>>,
    pairings: Vec<Pairing>,
    is_cancelled: bool,
    next_run: Option<TournamentId>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct Entrant {
    player: PlayerId,
    kind: PlayerKind,
    is_out: bool,
    /// The games in a row that they never came to.
    no_shows: u8,
    has_played: bool,
}

#[derive(Clone, PartialEq, Debug)]
struct Pairing {
    round: u32,
    /// Places in `entrants`. Side n moves first in game n.
    sides: [usize; 2],
    opening: Vec<Coord>,
    games: [PairingGame; 2],
}

#[derive(Clone, Copy, PartialEq, Default, Debug)]
struct PairingGame {
    room: Option<RoomId>,
    outcome: Option<GameOutcome>,
    /// While it is being played again: the room and the result that it had, which return if that is called off.
    before_replay: Option<(Option<RoomId>, GameOutcome)>,
}

impl Tournament {
    pub(crate) fn id(&self) -> TournamentId {
        self.id
    }

    pub(crate) fn seq(&self) -> u64 {
        self.seq
    }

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

    pub(crate) fn has_started(&self) -> bool {
        self.rounds.is_some()
    }

    /// Whether it has games to begin, to score or to stop.
    pub(crate) fn is_busy(&self) -> bool {
        self.status() == TournamentStatus::Running || self.running().next().is_some()
    }

    /// The games that have a room and no result.
    pub(crate) fn running(&self) -> impl Iterator<Item = (Slot, RoomId)> {
        self.games().filter_map(|(slot, game)| Some((slot, game.room.filter(|_| game.outcome.is_none())?)))
    }

    /// The organiser, and then the entrants.
    pub(crate) fn members(&self) -> Vec<PlayerId> {
        [self.settings.organiser].into_iter().chain(self.entrants.iter().map(|it| it.player)).collect()
    }

    /// A game's players, by seat.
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
    /// Nobody wins by another's absence without some sign of being there themselves.
    fn can_win_by_absence(self, is_online: &impl Fn(PlayerId) -> bool) -> bool {
        self.has_played || is_online(self.player)
    }

    fn is_away(self) -> bool {
        self.no_shows >= NO_SHOWS_UNTIL_AWAY
    }
}
