//! Keeps the room's [`ClockHold`] up to date as players arrive or are cut off, stores it, and tells the sockets.

use std::ops::Range;
use std::sync::Arc;

use oxo_protocol::PlayerId;

use super::{RoomActor, World};
use crate::common::constants::LONG_STALL;
use crate::common::format::Format;
use crate::common::uptime::Uptime;
use crate::domain::room::{ClockHold, Room};
use crate::outbound::SocketHandle;
use crate::query::LoadedRoom;
use crate::store::{Append, StoreError};

#[derive(Default)]
pub(super) struct HoldState {
    /// The hold that the store has.
    stored: ClockHold,
    /// Whether the sockets were last told that the clock waits.
    is_wait_announced: bool,
    /// Format 1 cannot store a hold. So during a rolling upgrade a failover only puts off a loss on time, until this.
    pub no_timeout_before: Uptime,
}

impl HoldState {
    /// Records that the store and the sockets have the room as it is at `now`.
    pub(super) fn set_published(&mut self, room: &Room, now: Uptime) {
        self.stored.clone_from(room.hold());
        self.set_announced(room, now);
    }

    /// Records that the sockets have the room as it is at `now`.
    pub(super) fn set_announced(&mut self, room: &Room, now: Uptime) {
        self.is_wait_announced = room.clock_waits_until(now).is_some();
    }
}

impl<W: World> RoomActor<W> {
    /// Brings the hold of a room that has just been loaded up to date with an interruption and with the audience.
    pub(super) async fn resume_hold(&mut self, loaded: &mut LoadedRoom) -> Result<(), StoreError> {
        self.holds.stored.clone_from(loaded.room.hold());
        if let Some(at) = self.world.interrupted_at(self.id) {
            match self.reconnect_wait(at) {
                Some(wait) => loaded.room.mark_cut_off(loaded.room.all_seats(), wait),
                None => self.holds.no_timeout_before = at + self.world.config().reconnect_wait,
            }
            self.store_hold(loaded).await?;
            self.world.forget_interruption(self.id);
        }
        for member in self.audience.members() {
            mark_arrived(&mut loaded.room, member.player, member.hidden, self.world.now());
        }
        Ok(())
    }

    /// If `socket` is closing by the server's fault and is its player's last in the room, the player and their wait.
    pub(super) fn cut_off_by_closing(&self, socket: &Arc<SocketHandle>) -> Option<(PlayerId, Range<Uptime>)> {
        let player = self.audience.player_of(socket).filter(|&it| !self.audience.has_another_socket(it, socket))?;
        let now = self.world.now();
        let since = if socket.is_node_lost() {
            now.shifted(-(socket.node_silence().as_millis() as i64))
        } else {
            self.world.last_long_stall().filter(|&stall| now < stall + LONG_STALL)?
        };
        Some((player, self.reconnect_wait(since)?))
    }

    /// Stores the hold if it has changed with no event. If the clock has started or stopped, the sockets get a fresh
    /// state, which every release of every client understands. `except` has just been sent one.
    pub(super) async fn publish_hold(
        &mut self,
        loaded: &LoadedRoom,
        except: Option<&Arc<SocketHandle>>,
    ) -> Result<(), StoreError> {
        self.store_hold(loaded).await?;
        let now = self.world.now();
        if loaded.room.clock_waits_until(now).is_some() != self.holds.is_wait_announced {
            self.audience.send_state(loaded, now, except);
            self.holds.set_announced(&loaded.room, now);
        }
        Ok(())
    }

    async fn store_hold(&mut self, LoadedRoom { room, fence, .. }: &LoadedRoom) -> Result<(), StoreError> {
        if *room.hold() != self.holds.stored {
            Box::pin(self.world.append(Append::new(room, *fence, Vec::new()))).await?;
            self.holds.stored.clone_from(room.hold());
        }
        Ok(())
    }

    /// The time for which a clock waits for a player who was cut off at `since`, if a hold can be stored.
    pub(super) fn reconnect_wait(&self, since: Uptime) -> Option<Range<Uptime>> {
        let config = self.world.config();
        (config.format >= Format::V2).then(|| since..since + config.reconnect_wait)
    }
}

/// Records that `player` is connected to the room, and can see it unless their socket is `hidden`.
pub(super) fn mark_arrived(room: &mut Room, player: PlayerId, hidden: bool, now: Uptime) {
    let seats = room.seats_of(player);
    room.mark_connected(seats, now);
    if !hidden {
        room.mark_shown(seats, now);
    }
}
