//! Commits a room's events, and only then tells everyone of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use oxo_protocol::{GameId, Notice, PlayerId, ServerMessage, Status};
use oxo_rules::SeatSet;

use super::{RoomActor, World};
use crate::common::format::Format;
use crate::common::uptime::Uptime;
use crate::domain::room::{Entry, Event, PlayerKind, Room};
use crate::outbound::{SocketHandle, frame};
use crate::query::LoadedRoom;
use crate::store::{Append, StoreError};

/// The request that has caused some events. It is the default for events that the server causes.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin<'a> {
    pub player: Option<PlayerId>,
    /// Whether the player cannot see the room.
    pub hidden: bool,
    pub round_trip_ms: u32,
    /// How long the player says that they thought. Only a hosted bot is believed.
    pub think_ms: Option<u32>,
    /// A socket that is not to be sent the events.
    pub except: Option<&'a Arc<SocketHandle>>,
}

impl<W: World> RoomActor<W> {
    /// Applies `events`, commits them, and broadcasts them. After an error, `loaded` may be ahead of the store and must
    /// be dropped.
    pub(super) async fn commit(
        &mut self,
        loaded: &mut LoadedRoom,
        events: Vec<Event>,
        at: Uptime,
        origin: Origin<'_>,
    ) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let (status_before, changes_listing) = (loaded.room.status(), events.iter().any(Event::changes_listing));
        let (mut entries, mut frames) = (Vec::with_capacity(events.len()), Vec::new());
        for event in events {
            let entry = Entry { at, refund_ms: self.refund_for(&event, &loaded.room, at, origin), event };
            loaded.room.apply(&entry)?;
            if matches!(entry.event, Event::Started { .. } | Event::Resumed { .. })
                && self.world.config().format >= Format::V2
            {
                loaded.room.wait_for_all_but(self.seats_shown(&loaded.room, origin));
            }
            let event = loaded.room.wire_event(&entry, &loaded.roster);
            frames.extend(event.map(|event| frame(&ServerMessage::Event(event))));
            entries.push(entry);
        }
        self.world.append(Append::new(&loaded.room, loaded.fence, entries)).await?;
        self.audience.send_events(&frames, loaded.room.seq(), origin.except);
        self.holds.set_published(&loaded.room, at);
        remind_players(loaded);
        if changes_listing {
            // The commit has rewritten the listing, which puts a game that belongs in the lobby back there.
            self.is_in_lobby = Some(true);
            self.world.listing_changed(&loaded.room, status_before);
            self.notify_absent_players(loaded, status_before, origin);
        }
        Ok(())
    }

    /// The part of the present turn that is not charged, if `event` ends that turn.
    fn refund_for(&mut self, event: &Event, room: &Room, at: Uptime, origin: Origin<'_>) -> u64 {
        match (event, room.timed_turn()) {
            (Event::Moved { .. } | Event::Chose { .. }, Some(seat)) if room.is_past_start() => {
                let hosted = origin.think_ms.and_then(|think_ms| room.hosted_refund_ms(seat, at, think_ms));
                hosted.unwrap_or_else(|| room.excused_ms(at) + self.lag_quotas.refund_ms(seat, origin.round_trip_ms))
            }
            _ if event.advances_game() => room.excused_ms(at),
            _ => 0,
        }
    }

    /// The seats whose players will see the events that are being committed.
    fn seats_shown(&self, room: &Room, origin: Origin<'_>) -> SeatSet {
        let own = origin.player.filter(|_| !origin.hidden).map(|player| room.seats_of(player));
        self.audience.seats_in(room, |member| !member.hidden) | own.unwrap_or_default()
    }

    /// Tells seated players who have no socket in the room that their game has started, resumed or ended.
    fn notify_absent_players(&self, LoadedRoom { room, roster, .. }: &LoadedRoom, before: Status, origin: Origin<'_>) {
        let notice = match room.status() {
            status if status == before => return,
            Status::Playing => Notice::Matched { room: self.id, tournament: None },
            Status::Finished => Notice::Finished { game: GameId { room: self.id, number: Some(room.game_number()) } },
            Status::Waiting | Status::Paused => return,
        };
        let players = room.seat_holders().filter(|(_, it)| it.kind != PlayerKind::Computer).map(|(_, it)| it.player);
        for player in BTreeSet::from_iter(players) {
            if origin.player != Some(player) && !self.audience.has_player(player) {
                roster.get(player).notify(notice.clone());
            }
        }
    }
}

/// Sends a reminder to each player whose move or answer the room now waits for.
pub(super) fn remind_players(LoadedRoom { room, roster, .. }: &LoadedRoom) {
    room.players_to_act().for_each(|player| roster.get(player).remind(room.id()));
}
