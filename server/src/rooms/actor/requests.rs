//! What the actor does for each kind of request.

use std::sync::Arc;

use oxo_protocol::limits::ILLEGAL_MOVES;
use oxo_protocol::{ChatLine, ChatText, ErrorCode, Notice, PlayerId, Refusal, Reply, Request, RoomId, Seq};
use serde::{Deserialize, Serialize};

use super::{Actor, LoadedRoom, World};
use crate::domain::room::{
    Action, Adjudication, Command, Decision, DecisionContext, Ending, PlayerKind, Rejection, Room,
};
use crate::outbound::{Responder, SocketHandle};
use crate::players::Player;
use crate::store::StoreError;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomRequest {
    Join {
        symbol: Option<String>,
    },
    Watch,
    Leave,
    Refuse,
    Act {
        seen: Seq,
        action: Action,
    },
    Chat(String),
    Mute(bool),
    #[cfg(test)]
    Panic,
}

impl RoomRequest {
    /// `None` for a request that a room cannot answer by itself.
    pub(crate) fn of(request: &Request) -> Option<(RoomId, Self)> {
        let act = |seen, action| Self::Act { seen, action };
        let ask = match request {
            Request::Move(play) => act(play.seq, Action::Move { row: play.row, col: play.col }),
            Request::Resign(at) => act(at.seq, Action::Resign),
            Request::Resume(at) => act(at.seq, Action::Resume),
            Request::Discard(at) => act(at.seq, Action::Discard),
            Request::Claim(at) => act(at.seq, Action::Claim),
            Request::Offer(offer) => act(offer.seq, Action::Offer(offer.what)),
            Request::Accept(offer) => act(offer.seq, Action::Accept(offer.what)),
            Request::Decline(offer) => act(offer.seq, Action::Decline(offer.what)),
            Request::Join(join) => Self::Join { symbol: join.symbol.clone() },
            Request::Watch(_) => Self::Watch,
            Request::Leave(_) => Self::Leave,
            Request::Refuse(_) => Self::Refuse,
            Request::Chat(chat) => Self::Chat(chat.text.clone()),
            Request::Mute(mute) => Self::Mute(mute.muted),
            _ => return None,
        };
        Some((request.room()?, ask))
    }
}

/// The room no longer matches the store, and must be dropped.
pub(super) struct Diverged;

enum Failure {
    /// Nothing has changed.
    Refused(Refusal),
    Store(StoreError),
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        Self::Refused(rejection.into())
    }
}

const OK: Reply = Reply::Ok { seq: None };

impl<W: World> Actor<W> {
    pub(super) async fn serve(
        &mut self,
        table: &mut LoadedRoom,
        player: Arc<Player>,
        ask: RoomRequest,
        responder: Responder,
    ) -> Result<(), Diverged> {
        let (peer, enters) =
            (Arc::clone(responder.peer()), matches!(ask, RoomRequest::Join { .. } | RoomRequest::Watch));
        let (is_move, before) = (matches!(ask, RoomRequest::Act { action: Action::Move { .. }, .. }), table.room.seq());
        let outcome = self.reply_to(ask, table, &player, &peer).await;
        tracing::debug!(socket = peer.id, seq = table.room.seq().0, done = outcome.is_ok(), "request");
        match outcome {
            Ok(reply) => {
                if is_move && table.room.seq() != before {
                    responder.answer_move(reply);
                } else {
                    responder.answer(Ok(reply));
                }
                if enters {
                    self.chat.recap(&table.room, &player, &peer);
                    self.attendance.introduce(peer);
                }
            }
            Err(Failure::Refused(refusal)) => {
                let is_illegal = matches!(refusal.code, ErrorCode::Occupied | ErrorCode::OutOfBounds);
                responder.answer(Err(refusal.in_room(self.id, Some(table.room.seq()))));
                if is_illegal && table.room.tournament().is_some() && player.kind() == PlayerKind::Bot {
                    Box::pin(self.foul(table, player.id)).await.map_err(|_| Diverged)?;
                }
            }
            Err(Failure::Store(error)) => {
                let refusal = tracing::error_span!("socket", socket = peer.id).in_scope(|| Refusal::from(error));
                responder.answer(Err(refusal.in_room(self.id, None)));
                return Err(Diverged);
            }
        }
        Ok(())
    }

    /// A person's slip costs nothing, but a bot that keeps guessing is not playing.
    async fn foul(&mut self, table: &mut LoadedRoom, player: PlayerId) -> Result<(), StoreError> {
        self.fouls.push(player);
        if self.fouls.iter().filter(|&&it| it == player).count() < ILLEGAL_MOVES.into() {
            // A bot that moves only when told to would otherwise sit out its time, and be given the wrong reason.
            table.roster.get(player).remind_of(self.id);
            return Ok(());
        }
        self.enforce(table, Adjudication::Forfeit(player, Ending::Illegal)).await
    }

    async fn reply_to(
        &mut self,
        ask: RoomRequest,
        table: &mut LoadedRoom,
        player: &Arc<Player>,
        peer: &Arc<SocketHandle>,
    ) -> Result<Reply, Failure> {
        match ask {
            RoomRequest::Act { seen, action } => {
                let seq = self.execute(table, player, Command::Act { seen, action }, None).await?;
                Ok(Reply::Ok { seq: Some(seq) })
            }
            RoomRequest::Join { symbol } => {
                // The state that answers a join includes its events, so this socket is not sent them.
                let was_under_way = table.room.is_under_way();
                self.execute(table, player, Command::Join { symbol, kind: player.kind() }, Some(peer)).await?;
                let state = self.enter(table, player, peer);
                if !was_under_way && table.room.is_under_way() {
                    self.call_the_absent(table);
                }
                Ok(state)
            }
            RoomRequest::Watch => Ok(self.enter(table, player, peer)),
            RoomRequest::Leave => {
                if !self.audience.has_another_socket(player.id, peer) {
                    self.execute(table, player, Command::Leave, Some(peer)).await?;
                }
                self.audience.remove(peer);
                Ok(OK)
            }
            RoomRequest::Refuse => self.execute(table, player, Command::Refuse, None).await.map(|_| OK),
            #[cfg(test)]
            RoomRequest::Panic => panic!("on purpose"),
            RoomRequest::Chat(text) => {
                self.say(&table.room, player, peer, &text).map(|()| OK).map_err(Failure::Refused)
            }
            RoomRequest::Mute(muted) => {
                self.audience.mute(peer, muted).map(|()| OK).ok_or(Failure::Refused(not_in_room()))
            }
        }
    }

    /// A command's way: decide, commit, broadcast. Returns the `seq` for its `ok`.
    async fn execute(
        &mut self,
        table: &mut LoadedRoom,
        player: &Arc<Player>,
        command: Command,
        unless: Option<&Arc<SocketHandle>>,
    ) -> Result<Seq, Failure> {
        let moment =
            DecisionContext { now: self.world.now(), claim_time: self.attendance.claim_time(&table.room, &self.world) };
        let Decision { events, seq } = table.room.decide(player.id, &command, moment)?;
        if matches!(command, Command::Join { .. }) {
            table.roster.add(player);
        }
        self.commit(table, events, moment.now, unless).await.map_err(Failure::Store)?;
        Ok(seq)
    }

    /// Whoever opened the room may have gone elsewhere on the site, and their clock has begun to run.
    fn call_the_absent(&self, LoadedRoom { room, roster, .. }: &LoadedRoom) {
        for (_, holder) in
            room.seat_holders().filter(|(_, it)| it.kind != PlayerKind::Computer && !self.audience.has(it.player))
        {
            roster.get(holder.player).tell(Notice::Matched { room: self.id, tournament: None });
        }
    }

    fn enter(&mut self, table: &LoadedRoom, player: &Arc<Player>, peer: &Arc<SocketHandle>) -> Reply {
        self.audience.add(peer, player.id);
        Reply::State(Box::new(table.room.state(Some(player.id), &table.roster, self.world.now())))
    }

    fn say(&mut self, room: &Room, player: &Player, peer: &Arc<SocketHandle>, text: &str) -> Result<(), Refusal> {
        if !self.audience.contains(peer) {
            return Err(not_in_room());
        }
        if !self.world.rules().has_chat || room.is_closed() {
            return Err(Rejection::NotAllowed("The operator has switched chat off.").into());
        }
        let bad_text = |error| Refusal::new(ErrorCode::BadMessage, format!("Field `text`: {error}"));
        let text: ChatText = text.parse().map_err(bad_text)?;
        let seat = room.seats_of(player.id).first();
        let line = ChatLine::new(self.id, player.handle(), seat, text);
        self.chat.say(line, room, &self.audience);
        Ok(())
    }
}

fn not_in_room() -> Refusal {
    Rejection::NotAllowed("Join or watch the room first.").into()
}
