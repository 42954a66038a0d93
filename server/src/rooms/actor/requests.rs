//! How the actor serves each kind of request from a player.

use std::sync::Arc;

use oxo_protocol::{ChatLine, ChatText, ErrorCode, Hint, Notice, PlayerId, Refusal, Reply, Seq};
use tracing::Instrument;

use super::commit::Origin;
use super::holds::mark_arrived;
use super::{RoomActor, World};
use crate::common::format::Format;
use crate::domain::room::{
    Action, Command, Decision, DecisionContext, Fault, HintRequest, PlayerKind, Rejection, Room, require_known,
};
use crate::outbound::{Responder, SocketHandle};
use crate::players::Player;
use crate::query::{LoadedRoom, Question};
use crate::routing::RoomRequest;
use crate::store::StoreError;

/// A commit has failed, so the loaded room may no longer match the store and must be dropped.
pub(super) struct Diverged;

enum Failure {
    /// The request was refused, and nothing has changed.
    Refused(Refusal),
    Store(StoreError),
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        Self::Refused(rejection.into())
    }
}

const OK: Reply = Reply::Ok { seq: None };

impl<W: World> RoomActor<W> {
    /// Carries out a request, and answers it.
    pub(super) async fn serve(
        &mut self,
        loaded: &mut LoadedRoom,
        player: Arc<Player>,
        request: RoomRequest,
        responder: Responder,
    ) -> Result<(), Diverged> {
        let (socket, seq_before) = (Arc::clone(responder.socket()), loaded.room.seq());
        let enters = request.enters_room();
        let action = if let RoomRequest::Act { action, .. } = request { Some(action) } else { None };
        let is_move = matches!(action, Some(Action::Move { .. } | Action::Choose(_)));
        let outcome = self.reply_to(request, loaded, &player, &socket).await;
        if tracing::enabled!(tracing::Level::DEBUG) {
            let (seq, done) = (loaded.room.seq().0, outcome.is_ok());
            self.span().in_scope(|| tracing::debug!(socket = socket.id, seq, done, "request"));
        }
        match outcome {
            Ok(reply) => {
                if is_move && loaded.room.seq() != seq_before {
                    responder.answer_move(reply);
                } else {
                    responder.answer(Ok(reply));
                }
                if enters {
                    self.chat.send_history(&loaded.room, &player, &socket);
                    self.presence.add_newcomer(socket);
                }
            }
            Err(Failure::Refused(refusal)) => {
                responder.answer(Err(refusal.clone().in_room(self.id, Some(loaded.room.seq()))));
                let is_in_tournament = loaded.room.tournament().is_some();
                if let Some(action) = action.filter(|_| is_in_tournament && player.kind() == PlayerKind::Bot) {
                    Box::pin(self.note_refusal(loaded, player.id, action, &refusal)).await.map_err(|_| Diverged)?;
                }
            }
            Err(Failure::Store(error)) => {
                // The conversion logs the error, and the span adds the room and the socket to that line.
                let span = tracing::error_span!(parent: &self.span(), "socket", socket = socket.id);
                let refusal = span.in_scope(|| Refusal::from(error));
                responder.answer(Err(refusal.in_room(self.id, None)));
                return Err(Diverged);
            }
        }
        Ok(())
    }

    async fn reply_to(
        &mut self,
        request: RoomRequest,
        loaded: &mut LoadedRoom,
        player: &Arc<Player>,
        socket: &Arc<SocketHandle>,
    ) -> Result<Reply, Failure> {
        let origin = Origin { player: Some(player.id), round_trip_ms: socket.round_trip_ms(), ..Origin::default() };
        if request.enters_room() {
            require_known(socket.variants(), loaded.room.ruleset())?;
        }
        match request {
            RoomRequest::Forfeit { seen, fault } => {
                let command = Command::Forfeit { seen, fault: Fault::of(&fault)? };
                Ok(Reply::Ok { seq: Some(self.execute(loaded, player, command, origin).await?) })
            }
            RoomRequest::Act { seen, action, think_ms } => {
                let origin = Origin { think_ms, ..origin };
                mark_arrived(&mut loaded.room, player.id, false, self.world.now());
                let seq = self.execute(loaded, player, Command::Act { seen, action }, origin).await?;
                Ok(Reply::Ok { seq: Some(seq) })
            }
            RoomRequest::Join { symbol, hidden } => {
                // The reply is a state that includes the join's events, so this socket is not sent them as well.
                let origin = Origin { hidden, except: Some(socket), ..origin };
                self.execute(loaded, player, Command::Join { symbol, kind: player.kind() }, origin).await?;
                Ok(self.enter(loaded, player, socket, hidden))
            }
            RoomRequest::Watch => Ok(self.enter(loaded, player, socket, false)),
            RoomRequest::Leave => {
                if !self.audience.has_another_socket(player.id, socket) {
                    self.execute(loaded, player, Command::Leave, Origin { except: Some(socket), ..origin }).await?;
                }
                self.audience.remove(socket);
                Ok(OK)
            }
            RoomRequest::DeclineChallenge => {
                self.execute(loaded, player, Command::DeclineChallenge, origin).await.map(|_| OK)
            }
            RoomRequest::Chat(text) => {
                let span = self.span();
                Box::pin(self.say(loaded, player, socket, &text).instrument(span))
                    .await
                    .map(|()| OK)
                    .map_err(Failure::Refused)
            }
            RoomRequest::Mute(muted) => {
                self.audience.set_muted(socket, muted).map(|()| OK).ok_or(Failure::Refused(not_in_room()))
            }
            #[cfg(test)]
            RoomRequest::Panic => panic!("on purpose"),
        }
    }

    /// Has the room decide on a command, then commits and broadcasts its events. Returns the `seq` for the `ok`.
    async fn execute(
        &mut self,
        loaded: &mut LoadedRoom,
        player: &Arc<Player>,
        command: Command,
        origin: Origin<'_>,
    ) -> Result<Seq, Failure> {
        let claim_time = self.presence.claim_time(&loaded.room, &self.world);
        let context = DecisionContext { now: self.world.now(), claim_time, format: self.world.config().format };
        let Decision { events, seq } = loaded.room.decide(player.id, &command, context)?;
        if matches!(command, Command::Join { .. }) {
            loaded.roster.add(player);
        }
        self.commit(loaded, events, context.now, origin).await.map_err(Failure::Store)?;
        Ok(seq)
    }

    /// Adds the socket to the audience, and returns the state that it starts from.
    fn enter(&mut self, loaded: &mut LoadedRoom, player: &Player, socket: &Arc<SocketHandle>, hidden: bool) -> Reply {
        let now = self.world.now();
        self.audience.add(socket, player.id, hidden);
        mark_arrived(&mut loaded.room, player.id, hidden, now);
        Reply::State(Box::new(loaded.room.state(Some(player.id), &loaded.roster, now)))
    }

    /// Passes a request for a hint on to the engine, if the room allows it. A public hint goes to the room's sockets too.
    pub(super) fn hint(&self, room: &Room, player: PlayerId, seen: Seq, responder: Responder) {
        let HintRequest { position, seat, is_public } = match room.decide_hint(player, seen) {
            Ok(request) => request,
            Err(why) => return responder.answer(Err(Refusal::from(why).in_room(self.id, Some(room.seq())))),
        };
        let members = self.audience.members().iter().filter(|_| is_public);
        let (sockets, room, moves) =
            (Vec::from_iter(members.map(|it| Arc::clone(&it.socket))), self.id, position.moves().len());
        let show = move |&Hint { row, col, choice, .. }: &Hint| {
            sockets.iter().for_each(|socket| socket.notify(Notice::Hinted { room, seat, moves, row, col, choice }))
        };
        self.world.hint(player, Question::Hint(position, Box::new(show)), responder);
    }

    async fn say(
        &mut self,
        LoadedRoom { room, roster, .. }: &mut LoadedRoom,
        player: &Arc<Player>,
        socket: &Arc<SocketHandle>,
        text: &str,
    ) -> Result<(), Refusal> {
        if !self.audience.has_socket(socket) {
            return Err(not_in_room());
        }
        if !self.world.config().has_chat || room.is_closed() {
            return Err(Rejection::NotAllowed("The operator has switched chat off.").into());
        }
        let bad_text = |error| Refusal::new(ErrorCode::BadMessage, format!("Field `text`: {error}"));
        let text: ChatText = text.parse().map_err(bad_text)?;
        let line = ChatLine::new(self.id, player.handle(), room.seats_of(player.id).first(), text);
        // An older node would not delete the line when its author erases their name.
        if self.world.config().format >= Format::V2 {
            self.world.add_chat(line.clone()).await?;
        }
        roster.add(player);
        self.chat.add(line, room, &self.audience);
        Ok(())
    }
}

fn not_in_room() -> Refusal {
    Rejection::NotAllowed("Join or watch the room first.").into()
}
