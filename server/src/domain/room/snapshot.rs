//! Snapshots of a room between games, so that loading one game does not replay all the games before it.

use oxo_protocol::{RoomId, Seq};
use oxo_rules::{Position, Seat};
use serde::{Deserialize, Serialize};

use super::event::Settings;
use super::{BrokenLog, CurrentGame, Entry, Event, Phase, Room, SeatHolder};
use crate::common::constants::SNAPSHOT_INTERVAL;
use crate::common::uptime::Uptime;

/// A room just after a rematch has started. It is stored as JSON, so like [`Event`] it must stay readable forever.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Snapshot {
    /// The sequence number and the time of the game's `Started` event, or of the last starting move that follows it.
    pub seq: Seq,
    at: Uptime,
    /// The game's number, and the seat that starts it.
    pub game: u32,
    first: Seat,
    settings: Settings,
    seats: Vec<Option<SeatHolder>>,
    score: Vec<u32>,
    draws: u32,
}

impl Room {
    /// A snapshot, if the last events started a rematch and enough have passed for one to be worth storing.
    pub(crate) fn snapshot(&self) -> Option<Snapshot> {
        let ([previous, current], position) = (self.last_starts, &self.current.position);
        let has_just_started = current.0 + position.actions_of_start() as u64 == self.seq.0 && self.is_past_start();
        let is_due = has_just_started && previous.0 / SNAPSHOT_INTERVAL < current.0 / SNAPSHOT_INTERVAL;
        let first = Some(position.first()).filter(|_| is_due && self.current.number > 1)?;
        Some(Snapshot {
            seq: self.seq,
            at: self.current.turn_began,
            game: self.current.number,
            first,
            settings: self.settings.clone(),
            seats: self.seats.clone(),
            score: self.score.clone(),
            draws: self.draws,
        })
    }

    /// Rebuilds a room from a snapshot and the entries after it, or from its whole log if there is no snapshot. With a
    /// `game`, it stops where the game after that one starts. Returns `None` if there is neither snapshot nor entry.
    pub(crate) fn restore(
        id: RoomId,
        snapshot: Option<Snapshot>,
        entries: &[Entry],
        game: Option<u32>,
    ) -> Result<Option<Self>, BrokenLog> {
        let (Some(mut room), entries) = Self::start_of(id, snapshot, entries)? else { return Ok(None) };
        for entry in entries {
            let is_rematch = matches!(entry.event, Event::Started { .. }) && room.current.phase != Phase::Waiting;
            if is_rematch && game == Some(room.current.number) {
                break;
            }
            room.apply(entry)?;
        }
        Ok(Some(room))
    }

    /// Every snapshot that falls due among `entries`, which follow `snapshot` as in [`Self::restore`].
    pub(crate) fn snapshots_in(
        id: RoomId,
        snapshot: Option<Snapshot>,
        entries: &[Entry],
    ) -> Result<Vec<Snapshot>, BrokenLog> {
        let (Some(mut room), entries) = Self::start_of(id, snapshot, entries)? else { return Ok(Vec::new()) };
        entries.iter().filter_map(|entry| room.apply(entry).map(|()| room.snapshot()).transpose()).collect()
    }

    /// The room at the start of a stretch of its log, and the entries that are still to be applied to it.
    fn start_of(
        id: RoomId,
        snapshot: Option<Snapshot>,
        entries: &[Entry],
    ) -> Result<(Option<Self>, &[Entry]), BrokenLog> {
        Ok(match snapshot {
            Some(snapshot) => (Some(Self::from_snapshot(id, snapshot)?), entries),
            None => (Self::replay(id, entries.first())?, entries.get(1..).unwrap_or_default()),
        })
    }

    fn from_snapshot(id: RoomId, snapshot: Snapshot) -> Result<Self, BrokenLog> {
        let Snapshot { seq, at, game, first, settings, seats, score, draws } = snapshot;
        let has_every_seat = [seats.len(), score.len()] == [usize::from(settings.players); 2];
        let current = CurrentGame::new(&settings, game, Phase::Playing, first).filter(|_| has_every_seat);
        let mut current = current.ok_or(BrokenLog(seq))?;
        current.begin_turn(Some(first), at);
        let start = Event::starting(&Position::new(current.position.ruleset().clone(), first)).split_off(1);
        let seq = Seq(seq.0.checked_sub(start.len() as u64).ok_or(BrokenLog(seq))?);
        let last_starts = [seq; 2];
        let mut room =
            Self { id, seq, last_change: seq, last_starts, settings, seats, score, draws, current, is_closed: false };
        start.into_iter().try_for_each(|event| room.apply(&Entry::new(at, event)))?;
        Ok(room)
    }
}
