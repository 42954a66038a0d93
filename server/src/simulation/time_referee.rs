//! Fails any loss on time that the player's own thinking does not explain.
//!
//! It keeps a second set of clocks, from the stored log and from what the simulation has done, and shares no code with
//! the room's but the rules, which say whose turn it is. A player is charged only for time in which all of these hold: it is their turn, the server is not
//! stalled, they have been shown the game, and the server is not waiting for them after a crash. Their link's round
//! trip is not thinking either.

use std::collections::BTreeMap;
use std::time::Duration;

use oxo_protocol::{PlayerId, Seq};
use oxo_rules::{Action, Coord, Position, Seat};

use super::server::{RECONNECT_WAIT, SimServer};
use crate::domain::room::{Ending, Event, TimeControl};

#[derive(Default)]
pub(super) struct TimeReferee {
    /// Each player's round trip in milliseconds.
    round_trips: BTreeMap<PlayerId, u32>,
    /// How many entries of the log have been read.
    read: usize,
    control: Option<TimeControl>,
    seats: Vec<SeatTime>,
    position: Option<Position>,
    /// The seat to move, and whether the game is running.
    turn: usize,
    is_running: bool,
    /// What has been charged in the present turn.
    charged_ms: i64,
    /// By the number of moves on the board, every seat's time when the next move began to be thought about.
    times: BTreeMap<usize, Vec<i64>>,
    /// Who had a socket while the last commit was pending.
    connected_at_commit: Vec<PlayerId>,
    pub losses_on_time: usize,
}

#[derive(Clone, Default)]
struct SeatTime {
    player: Option<PlayerId>,
    left_ms: i64,
    is_shown: bool,
    /// For how much longer the server has to wait for the player after a crash.
    wait: Duration,
}

impl TimeReferee {
    pub(super) fn new(round_trips: BTreeMap<PlayerId, u32>) -> Self {
        Self { round_trips, ..Self::default() }
    }

    /// Charges time in which the process has run. While a commit is stuck, nobody can move.
    pub(super) fn time_passed(&mut self, time: Duration, server: &SimServer) {
        if server.pending_entries().is_some() {
            return;
        }
        if let Some(seat) = self.seats.get_mut(self.turn).filter(|seat| self.is_running && seat.is_shown) {
            let charged = time.saturating_sub(seat.wait).as_millis() as i64;
            seat.left_ms -= charged;
            self.charged_ms += charged;
        }
        self.seats.iter_mut().for_each(|seat| seat.wait = seat.wait.saturating_sub(time));
    }

    pub(super) fn server_crashed(&mut self, server: &SimServer) {
        self.read_log(server);
        let wait = if self.is_running { RECONNECT_WAIT } else { Duration::ZERO };
        self.seats.iter_mut().for_each(|seat| seat.wait = wait);
    }

    /// Catches up with the log and the sockets, and checks the commit that is pending.
    pub(super) fn observe(&mut self, server: &SimServer) {
        self.read_log(server);
        let is_connected = |player: &PlayerId| server.sockets_of(*player).next().is_some();
        for seat in self.seats.iter_mut().filter(|seat| seat.player.as_ref().is_some_and(is_connected)) {
            (seat.is_shown, seat.wait) = (true, Duration::ZERO);
        }
        let Some(pending) = server.pending_entries() else { return self.connected_at_commit.clear() };
        self.connected_at_commit.extend(self.round_trips.keys().copied().filter(is_connected));
        if let Some(Event::Ended { why: Ending::Timeout, .. } | Event::Retired { why: Ending::Timeout, .. }) =
            pending.first().map(|entry| &entry.event)
        {
            let SeatTime { player, left_ms, .. } = self.seats[self.turn];
            let in_room = server.sockets_of(player.expect("it is seated")).filter(|it| it.is_in_room(server.room()));
            let in_transit_ms = in_room.map(|socket| socket.round_trip_ms()).max().unwrap_or_default();
            assert!(
                left_ms + i64::from(in_transit_ms) <= 0,
                "a loss on time with {left_ms} ms left, and {in_transit_ms} of lag"
            );
        }
    }

    fn read_log(&mut self, server: &SimServer) {
        let log = server.log();
        log[self.read..].iter().for_each(|entry| self.apply(&entry.event));
        self.read = log.len();
    }

    fn apply(&mut self, event: &Event) {
        match *event {
            Event::Created(ref settings) => {
                (self.control, self.seats) = (settings.clock, vec![SeatTime::default(); settings.players.into()]);
                self.position = Some(Position::before_start(settings.ruleset().unwrap(), settings.first));
                self.connected_at_commit.extend(self.round_trips.keys());
            }
            Event::Joined { seat, ref holder } => self.seats[seat.index()].player = Some(holder.player),
            Event::Started { first } => {
                let left_ms = self.control.map_or(0, |control| control.initial_ms.cast_signed());
                self.seats.iter_mut().for_each(|seat| seat.left_ms = left_ms);
                *self.position() = Position::new(self.position().ruleset().clone(), first);
                self.record_times();
                self.start_clocks();
            }
            Event::Resumed { .. } => self.start_clocks(),
            // The new position has the starting moves already, and they cost and earn no time.
            Event::Moved { seen: Seq(0), .. } | Event::Chose { seen: Seq(0), .. } => {}
            Event::Moved { row, col, .. } => self.act(Action::Place(Coord { row, col })),
            Event::Chose { choice, .. } => self.act(Action::Choose(choice)),
            Event::Redone => {
                self.position().redo().unwrap();
                self.credit_move();
            }
            Event::Undone { remaining, .. } => {
                while self.position().moves().len() > remaining {
                    self.position().undo().unwrap();
                }
                self.seats.iter_mut().zip(&self.times[&remaining]).for_each(|(seat, &time)| seat.left_ms = time);
            }
            Event::Retired { seat, why } => {
                self.losses_on_time += usize::from(why == Ending::Timeout);
                self.position().retire(seat);
            }
            Event::Paused { .. } => self.is_running = false,
            Event::Ended { why, .. } => {
                self.losses_on_time += usize::from(why == Ending::Timeout);
                self.is_running = false;
            }
            _ => return,
        }
        (self.charged_ms, self.turn) = (0, self.position().turn().map_or(0, Seat::index));
    }

    fn position(&mut self) -> &mut Position {
        self.position.as_mut().expect("a log begins with the room's settings")
    }

    /// Makes a player's move or choice, and refunds its lag.
    fn act(&mut self, action: Action) {
        self.position().apply(action).unwrap();
        let seat = &mut self.seats[self.turn];
        seat.left_ms += self.charged_ms.min(self.round_trips[&seat.player.expect("it is seated")].into());
        self.credit_move();
    }

    fn credit_move(&mut self) {
        let seat = &mut self.seats[self.turn];
        if let Some(TimeControl { initial_ms, increment_ms, per_move }) = self.control {
            seat.left_ms = if per_move { initial_ms.cast_signed() } else { seat.left_ms + increment_ms.cast_signed() };
        }
        self.record_times();
    }

    fn start_clocks(&mut self) {
        self.is_running = true;
        for seat in &mut self.seats {
            seat.is_shown = seat.player.is_some_and(|player| self.connected_at_commit.contains(&player));
            seat.wait = Duration::ZERO;
        }
    }

    fn record_times(&mut self) {
        let moves = self.position().moves().len();
        self.times.insert(moves, self.seats.iter().map(|seat| seat.left_ms).collect());
    }
}
