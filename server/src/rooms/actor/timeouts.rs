//! Decides when a turn has run out. That is later than the clock's deadline if a move may still be on its way.

use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::PlayerId;
use oxo_rules::Seat;

use super::commit::Origin;
use super::{RoomActor, World};
use crate::common::constants::{HEARTBEAT_OVERDUE, SILENCE_POLL};
use crate::common::uptime::Uptime;
use crate::domain::room::Room;
use crate::outbound::SocketHandle;
use crate::query::LoadedRoom;
use crate::store::StoreError;

/// The player and the socket of the request that is being handled. That socket need not be in the room.
pub(super) type Sender = (PlayerId, Arc<SocketHandle>);

impl<W: World> RoomActor<W> {
    /// When to look at the running clock next.
    pub(super) fn next_clock_check(&self, room: &Room, now: Uptime) -> Option<Uptime> {
        let deadline = room.next_deadline()?;
        if now < deadline {
            return Some(room.clock_waits_until(now).map_or(deadline, |end| end.min(deadline)));
        }
        let timeout = self.timeout_at(room, None)?;
        Some(if now < timeout { timeout } else { now + SILENCE_POLL })
    }

    /// Commits the end of a turn that has run out, so that no late move can come before it.
    pub(super) async fn end_overdue_turn(
        &mut self,
        loaded: &mut LoadedRoom,
        sender: Option<&Sender>,
    ) -> Result<(), StoreError> {
        let (room, now) = (&mut loaded.room, self.world.now());
        let Some((seat, timeout)) = room.turn().zip(self.timeout_at(room, sender)) else { return Ok(()) };
        // A move made in time may be stuck on another node. That node must have been heard from since the timeout.
        let silence = self.sockets_of(room, seat, sender).map(|socket| socket.node_silence()).min().unwrap_or_default();
        let heard_at = now.shifted(-(silence.as_millis() as i64));
        if heard_at < timeout {
            if let Some(wait) = self.reconnect_wait(heard_at).filter(|_| silence > HEARTBEAT_OVERDUE) {
                room.mark_cut_off(seat.into(), wait);
            }
            return Ok(());
        }
        let timeout = room.decide_timeout(now, |player| loaded.roster.get(player).is_online());
        let events =
            timeout.map(|timeout| self.forfeit_for_illegal_move(room).unwrap_or(timeout)).into_iter().collect();
        self.commit(loaded, events, now, Origin::default()).await
    }

    /// The clock's deadline, plus the lag that would be refunded to a move.
    fn timeout_at(&self, room: &Room, sender: Option<&Sender>) -> Option<Uptime> {
        let seat = room.turn()?;
        let round_trip = self.sockets_of(room, seat, sender).map(|socket| socket.round_trip_ms()).max();
        let lag = Duration::from_millis(self.lag_quotas.allowance_ms(seat, round_trip.unwrap_or_default()));
        Some((room.next_deadline()? + lag).max(self.holds.no_timeout_before))
    }

    /// The sockets from which a move for `seat` could come.
    fn sockets_of<'a>(
        &'a self,
        room: &'a Room,
        seat: Seat,
        sender: Option<&'a Sender>,
    ) -> impl Iterator<Item = &'a Arc<SocketHandle>> {
        let members = self.audience.members().iter().map(|member| (member.player, &member.socket));
        let sockets = members.chain(sender.map(|(player, socket)| (*player, socket)));
        sockets.filter(move |&(player, _)| room.seats_of(player).contains(seat)).map(|(_, socket)| socket)
    }
}
