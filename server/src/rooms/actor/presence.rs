//! Who is connected, how many watch, and since when a player has been gone.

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
    /// As last announced.
    connected: SeatSet,
    claim_time: Option<Uptime>,
    watchers: usize,
    announced_at: Uptime,
    /// Whether the count of watchers has changed since.
    is_behind: bool,
    /// For a seat that is not connected. Who left before the room was loaded counts as having left then.
    gone_since: [Uptime; Rules::MAX_PLAYERS as usize],
    newcomer: Option<Arc<SocketHandle>>,
}

impl PresenceTracker {
    pub(super) fn new(now: Uptime) -> Self {
        Self {
            connected: SeatSet::default(),
            claim_time: None,
            watchers: 0,
            announced_at: now,
            is_behind: false,
            gone_since: [now; _],
            newcomer: None,
        }
    }

    /// The next announcement goes to this socket, even if nothing has changed for the others.
    pub(super) fn introduce(&mut self, peer: Arc<SocketHandle>) {
        self.newcomer = Some(peer);
    }

    /// From when the others may claim against the seat to move, if its holder is gone.
    pub(super) fn claim_time(&self, room: &Room, world: &impl World) -> Option<Uptime> {
        let absent = room.turn().filter(|&seat| !self.connected.contains(seat))?;
        room.claim_time(self.gone_since[absent.index()], world.rules().claim_after)
    }

    /// Since when no player has been in the room. The server's own bots do not count.
    pub(super) fn deserted_since(&self, room: &Room) -> Option<Uptime> {
        let mut seats =
            room.seat_holders().filter(|(_, holder)| holder.kind != PlayerKind::Computer).map(|(seat, _)| seat);
        seats.try_fold(Uptime::default(), |since, seat| {
            (!self.connected.contains(seat)).then(|| since.max(self.gone_since[seat.index()]))
        })
    }

    /// When a change that is being held back is due.
    pub(super) fn next_notice(&self) -> Option<Uptime> {
        self.is_behind.then(|| self.announced_at + WATCHERS_INTERVAL)
    }

    /// News of the players goes out at once. That of watchers is gathered, or a crowd's arrival would cost n² messages.
    pub(super) fn announce(&mut self, room: &Room, audience: &Audience, world: &impl World) {
        let (now, before) = (world.now(), (self.connected, self.claim_time));
        let (connected, watchers) = count(room, audience);
        (self.connected - connected).iter().for_each(|seat| self.gone_since[seat.index()] = now);
        self.connected = connected;
        self.claim_time = self.claim_time(room, world);
        self.is_behind |= watchers != self.watchers;

        let claim_in_ms = self.claim_time.map(|time| time.millis_after(now));
        let notice = || {
            let mut presence = Presence::new(room.id(), connected.iter().collect(), watchers);
            presence.claim_in_ms = claim_in_ms;
            frame(&ServerMessage::Notice(Notice::Presence(presence)))
        };
        let newcomer = self.newcomer.take();
        if before != (self.connected, self.claim_time) || self.next_notice().is_some_and(|due| due <= now) {
            audience.broadcast(&[notice()], None);
            (self.watchers, self.announced_at, self.is_behind) = (watchers, now, false);
        } else if let Some(newcomer) = newcomer {
            newcomer.send(notice());
        }
    }
}

/// The server's own bots come to a room only for their turn, and are never away.
fn count(room: &Room, audience: &Audience) -> (SeatSet, usize) {
    let computers =
        room.seat_holders().filter(|(_, holder)| holder.kind == PlayerKind::Computer).map(|(seat, _)| seat).collect();
    audience.members().iter().fold((computers, 0), |(connected, watchers), member| {
        let seats = room.seats_of(member.player);
        (connected | seats, watchers + usize::from(seats.is_empty()))
    })
}
