//! Tracks which players are connected and how many spectators watch, and sends the room's `presence` notices.

use std::sync::Arc;

use oxo_protocol::{Notice, Presence, ServerMessage};
use oxo_rules::{Rules, SeatSet};

use super::World;
use super::audience::Audience;
use crate::common::constants::WATCHERS_INTERVAL;
use crate::common::uptime::Uptime;
use crate::domain::room::{PlayerKind, Room};
use crate::outbound::{SocketHandle, frame};

pub(super) struct PresenceTracker {
    /// These four hold what the last notice said, and when it was sent.
    connected: SeatSet,
    claim_time: Option<Uptime>,
    watchers: usize,
    announced_at: Uptime,
    /// Whether the number of spectators has changed since the last notice.
    has_unsent_count: bool,
    /// By seat, when its player disconnected. One who left before the actor started counts as having left then.
    absent_since: [Uptime; Rules::MAX_PLAYERS as usize],
    /// A socket that has just entered, and has had no notice yet.
    newcomer: Option<Arc<SocketHandle>>,
}

impl PresenceTracker {
    pub(super) fn new(now: Uptime) -> Self {
        Self {
            connected: SeatSet::default(),
            claim_time: None,
            watchers: 0,
            announced_at: now,
            has_unsent_count: false,
            absent_since: [now; _],
            newcomer: None,
        }
    }

    /// Has the next [`Self::announce`] send this socket a notice, even if nothing has changed for the others.
    pub(super) fn add_newcomer(&mut self, socket: Arc<SocketHandle>) {
        self.newcomer = Some(socket);
    }

    /// If the player to move is disconnected or has not been shown the game, the time from which the others may claim the game.
    pub(super) fn claim_time(&self, room: &Room, world: &impl World) -> Option<Uptime> {
        let absent = room.turn().filter(|&seat| !self.connected.contains(seat) || !room.has_been_shown(seat))?;
        room.claim_time(self.absent_since[absent.index()], world.config().claim_after)
    }

    /// If every player is disconnected, when the last one left. The server's own bots do not count as players here.
    pub(super) fn all_absent_since(&self, room: &Room) -> Option<Uptime> {
        let mut seats =
            room.seat_holders().filter(|(_, holder)| holder.kind != PlayerKind::Computer).map(|(seat, _)| seat);
        seats.try_fold(Uptime::default(), |since, seat| {
            (!self.connected.contains(seat)).then(|| since.max(self.absent_since[seat.index()]))
        })
    }

    /// When a delayed notice of the number of spectators is due.
    pub(super) fn next_notice(&self) -> Option<Uptime> {
        self.has_unsent_count.then(|| self.announced_at + WATCHERS_INTERVAL)
    }

    /// Sends a notice if presence has changed. A change among the players is sent at once. Changes in the number of
    /// spectators are batched, or n spectators arriving together would cost n² messages.
    pub(super) fn announce(&mut self, room: &Room, audience: &Audience, world: &impl World) {
        let (now, before) = (world.now(), (self.connected, self.claim_time));
        let (connected, watchers) = count(room, audience);
        (self.connected - connected).iter().for_each(|seat| self.absent_since[seat.index()] = now);
        self.connected = connected;
        self.claim_time = self.claim_time(room, world);
        self.has_unsent_count |= watchers != self.watchers;

        let claim_in_ms = self.claim_time.map(|time| time.millis_after(now));
        let notice = || {
            let mut presence = Presence::new(room.id(), connected.iter().collect(), watchers);
            presence.claim_in_ms = claim_in_ms;
            frame(&ServerMessage::Notice(Notice::Presence(presence)))
        };
        let newcomer = self.newcomer.take();
        if before != (self.connected, self.claim_time) || self.next_notice().is_some_and(|due| due <= now) {
            audience.broadcast(&[notice()], None);
            (self.watchers, self.announced_at, self.has_unsent_count) = (watchers, now, false);
        } else if let Some(newcomer) = newcomer {
            newcomer.send(notice());
        }
    }
}

/// The connected seats and the number of spectators. The server's own bots always count as connected, although they
/// enter a room only for their turn.
fn count(room: &Room, audience: &Audience) -> (SeatSet, usize) {
    let computers =
        room.seat_holders().filter(|(_, holder)| holder.kind == PlayerKind::Computer).map(|(seat, _)| seat).collect();
    audience.members().iter().fold((computers, 0), |(connected, watchers), member| {
        let seats = room.seats_of(member.player);
        (connected | seats, watchers + usize::from(seats.is_empty()))
    })
}
