//! Messages for a client that runs bots' programs: it reports their faults, and a tournament may let it time them.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::id::{PlayerId, RoomId, Seq, TournamentId};
use crate::text::Detail;

/// The reason why a bot's program gave no legal move.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct BotFault {
    /// The kind of fault: `crashed`, `timeout` or `illegal`.
    pub reason: EndReason,
    /// What happened, for people. Everyone who can see the game can read it.
    pub detail: Detail,
}

/// The body of `forfeit`, with which a bot gives up a game because its program has failed.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Forfeit {
    /// The id of the room.
    pub room: RoomId,
    /// The last sequence number that the sender saw in this room. If it is out of date, the reply is `stale_seq`.
    pub seq: Seq,
    /// What went wrong. A longer `detail` than the limit is cut short.
    pub fault: BotFault,
}

/// The body of `host_entrant`, with which the organiser says that they run a bot's program, and time its moves.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct HostEntrant {
    /// The id of the tournament.
    pub tournament: TournamentId,
    /// The id of the bot, which need not have entered yet.
    pub player: PlayerId,
    /// Why its program cannot start, if so. Its games are then forfeited unplayed, and a ladder does not pair it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fault: Option<BotFault>,
}
