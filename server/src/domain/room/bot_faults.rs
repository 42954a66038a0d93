//! Games that a bot forfeits by a fault of its program, and the timing of hosted bots.
//!
//! A bot is *hosted* if a tournament's organiser runs its program. The organiser's client then decides when the program
//! thinks, measures how long that took, and reports a fault. So a bot is not charged for starting up or for waiting its
//! turn on a core, and the server's clock only guards against a client that has gone.

use oxo_protocol::{BotFault, Detail, EndReason, PlayerId, Seq};
use oxo_rules::{Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::command::EventsResult;
use super::{Ending, Event, PlayerKind, Rejection, Room};
use crate::common::format::Format;
use crate::common::uptime::Uptime;

/// A checked [`BotFault`], in the form in which it is stored and sent between nodes.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fault {
    pub why: Ending,
    pub detail: Detail,
}

impl Fault {
    pub(crate) fn of(fault: &BotFault) -> Result<Self, Rejection> {
        let why = match fault.reason {
            EndReason::Crashed => Ending::Crashed,
            EndReason::Timeout => Ending::Timeout,
            EndReason::Illegal => Ending::Illegal,
            _ => return Err(Rejection::NotAllowed("A fault's `reason` must be crashed, timeout or illegal.")),
        };
        Ok(Self { why, detail: Detail::fitted(fault.detail.as_str()) })
    }

    pub(crate) fn to_wire(&self) -> BotFault {
        BotFault::new(self.why.into(), self.detail.clone())
    }
}

impl Room {
    /// Decides on a bot's own report of a fault.
    pub(super) fn decide_forfeit(&self, who: PlayerId, seen: Seq, fault: &Fault, format: Format) -> EventsResult {
        let mine = self.require_seats(who)?;
        self.require_fresh(seen)?;
        self.require_under_way()?;
        if (mine & self.seats_where(|holder| holder.kind == PlayerKind::Bot)).is_empty() {
            return Err(Rejection::NotAllowed("Only a bot can forfeit. You can resign."));
        }
        Ok(vec![self.forfeit_by(self.acting_seat(mine)?, fault.clone(), format)])
    }

    /// The event in which the seat to move forfeits for an illegal move that it tried at `seen`. It is `None` if the
    /// game has gone on since.
    pub(crate) fn decide_illegal(&self, seen: Seq, detail: Detail, format: Format) -> Option<Event> {
        self.require_fresh(seen).ok()?;
        Some(self.forfeit_by(self.turn()?, Fault { why: Ending::Illegal, detail }, format))
    }

    fn forfeit_by(&self, seat: Seat, Fault { why, detail }: Fault, format: Format) -> Event {
        match self.forfeit(seat, why) {
            Event::Ended { winner, .. } if format >= Format::V2 => Event::Ended { winner, why, detail: Some(detail) },
            event => event,
        }
    }

    pub(super) fn hosted_seats(&self) -> SeatSet {
        self.settings.hosted.iter().copied().collect()
    }

    /// If `seat` is hosted, the part of its turn up to `now` in which it did not think.
    pub(crate) fn hosted_refund_ms(&self, seat: Seat, now: Uptime, think_ms: u32) -> Option<u64> {
        let elapsed = now.millis_after(self.current.turn_began);
        self.hosted_seats().contains(seat).then(|| elapsed.saturating_sub(think_ms.into()))
    }
}
