//! An actor's mail, as it goes to another node.

use std::sync::Arc;

use oxo_protocol::{Refusal, RoomId, TournamentId};

use super::message::Letter;
use crate::cluster::routed_request::Errand;
use crate::lobby::Wish;
use crate::outbound::Responder;
use crate::players::Player;
use crate::rooms::actor;
use crate::tournaments;

pub(crate) enum Post {
    /// The operator is no player.
    Errand(Errand, Option<Arc<Player>>, Responder),
    Letter(Letter),
    /// Mail that means something only to a loaded actor of this node.
    Nothing,
}

impl Post {
    pub(crate) fn to_room(id: RoomId, mail: actor::Mail) -> Self {
        use actor::Mail;
        match mail {
            Mail::Request { player, ask, responder } => Self::Errand(Errand::Room(id, ask), Some(player), responder),
            Mail::Hint { player, seen, responder } => Self::Errand(Errand::Hint(id, seen), Some(player), responder),
            Mail::Close(responder) => Self::Errand(Errand::CloseRoom(id), None, responder),
            Mail::Ruling(ruling) => Self::Letter(Letter::Ruling { room: id, ruling }),
            // Its owner has been woken by the claim that made it so.
            Mail::Wake | Mail::Gone(_) | Mail::Renamed(_) => Self::Nothing,
        }
    }

    pub(crate) fn to_tournament(id: TournamentId, mail: tournaments::Mail) -> Self {
        use tournaments::Mail;
        match mail {
            Mail::Request { player, ask, responder } => {
                Self::Errand(Errand::Tournament(id, ask), Some(player), responder)
            }
            Mail::Close(responder) => Self::Errand(Errand::CloseTournament(id), None, responder),
            Mail::Wake => Self::Letter(Letter::Wake { tournament: id }),
        }
    }

    pub(crate) fn to_matchmaker((player, wish, responder): (Arc<Player>, Wish, Responder)) -> Self {
        Self::Errand(Errand::Wish(wish), Some(player), responder)
    }

    /// Whoever sends a letter sends it again until it has had its effect.
    pub(super) fn refuse(self, refusal: Refusal) {
        match self {
            Self::Errand(Errand::Room(room, _), _, responder) => responder.answer(Err(refusal.in_room(room, None))),
            Self::Errand(.., responder) => responder.answer(Err(refusal)),
            Self::Letter(_) | Self::Nothing => {}
        }
    }
}
