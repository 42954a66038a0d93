//! What the actor does for each kind of request.

use std::sync::Arc;

use oxo_protocol::limits::ILLEGAL_MOVES;
use oxo_protocol::{ChatLine, ChatText, ErrorCode, PlayerId, Refusal, Reply, Seq};

use super::Actor;
use crate::archive::Table;
use crate::peer::{Peer, Responder};
use crate::players::Player;
use crate::room::{Action, Command, Decision, Ending, Kind, Moment, Rejection, Room, Ruling};
use crate::store::StoreError;

pub(crate) enum Ask {
    Join { symbol: Option<String> },
    Watch,
    Leave,
    Refuse,
    Act { seen: Seq, action: Action },
    Chat(String),
    Mute(bool),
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

impl Actor {
    pub(super) async fn serve(
        &mut self,
        table: &mut Table,
        player: Arc<Player>,
        ask: Ask,
        responder: Responder,
    ) -> Result<(), Diverged> {
        let (peer, enters) = (Arc::clone(responder.peer()), matches!(ask, Ask::Join { .. } | Ask::Watch));
        match self.reply_to(ask, table, &player, &peer).await {
            Ok(reply) => {
                responder.answer(Ok(reply));
                if enters {
                    self.chat.recap(&table.room, &player, &peer);
                    self.attendance.introduce(peer);
                }
            }
            Err(Failure::Refused(refusal)) => {
                let is_illegal = matches!(refusal.code, ErrorCode::Occupied | ErrorCode::OutOfBounds);
                responder.answer(Err(refusal.in_room(self.id, Some(table.room.seq()))));
                if is_illegal && table.room.tournament().is_some() && player.kind() == Kind::Bot {
                    Box::pin(self.foul(table, player.id)).await.map_err(|_| Diverged)?;
                }
            }
            Err(Failure::Store(error)) => {
                responder.answer(Err(Refusal::from(error).in_room(self.id, None)));
                return Err(Diverged);
            }
        }
        Ok(())
    }

    /// A person's slip costs nothing, but a bot that keeps guessing is not playing.
    async fn foul(&mut self, table: &mut Table, player: PlayerId) -> Result<(), StoreError> {
        self.fouls.push(player);
        if self.fouls.iter().filter(|&&it| it == player).count() < ILLEGAL_MOVES.into() {
            return Ok(());
        }
        self.enforce(table, Ruling::Forfeit(player, Ending::Illegal)).await
    }

    async fn reply_to(
        &mut self,
        ask: Ask,
        table: &mut Table,
        player: &Arc<Player>,
        peer: &Arc<Peer>,
    ) -> Result<Reply, Failure> {
        match ask {
            Ask::Act { seen, action } => {
                let seq = self.execute(table, player, Command::Act { seen, action }, None).await?;
                Ok(Reply::Ok { seq: Some(seq) })
            }
            Ask::Join { symbol } => {
                // The state that answers a join includes its events, so this socket is not sent them.
                self.execute(table, player, Command::Join { symbol, kind: player.kind() }, Some(peer)).await?;
                Ok(self.enter(table, player, peer))
            }
            Ask::Watch => Ok(self.enter(table, player, peer)),
            Ask::Leave => {
                if !self.audience.has_another_socket(player.id, peer) {
                    self.execute(table, player, Command::Leave, Some(peer)).await?;
                }
                self.audience.remove(peer);
                Ok(OK)
            }
            Ask::Refuse => self.execute(table, player, Command::Refuse, None).await.map(|_| OK),
            Ask::Chat(text) => self.say(&table.room, player, peer, &text).map(|()| OK).map_err(Failure::Refused),
            Ask::Mute(muted) => self.audience.mute(peer, muted).map(|()| OK).ok_or(Failure::Refused(not_in_room())),
        }
    }

    /// A command's way: decide, commit, broadcast. Returns the `seq` for its `ok`.
    async fn execute(
        &mut self,
        table: &mut Table,
        player: &Arc<Player>,
        command: Command,
        unless: Option<&Arc<Peer>>,
    ) -> Result<Seq, Failure> {
        let moment = Moment { now: self.app.now(), claim_time: self.attendance.claim_time(&table.room, &self.app) };
        let Decision { events, seq } = table.room.decide(player.id, &command, moment)?;
        if matches!(command, Command::Join { .. }) {
            table.roster.add(player);
        }
        self.commit(table, events, moment.now, unless).await.map_err(Failure::Store)?;
        Ok(seq)
    }

    fn enter(&mut self, table: &Table, player: &Arc<Player>, peer: &Arc<Peer>) -> Reply {
        self.audience.add(peer, player.id);
        Reply::State(Box::new(table.room.state(Some(player.id), &table.roster, self.app.now())))
    }

    fn say(&mut self, room: &Room, player: &Player, peer: &Arc<Peer>, text: &str) -> Result<(), Refusal> {
        if !self.audience.contains(peer) {
            return Err(not_in_room());
        }
        let bad_text = |error| Refusal::new(ErrorCode::BadMessage, format!("Field `text`: {error}"));
        let text: ChatText = text.parse().map_err(bad_text)?;
        let seat = room.seats_of(player.id).first();
        let line = ChatLine { room: self.id, who: player.handle(), seat, text };
        self.chat.say(line, room, &self.audience);
        Ok(())
    }
}

fn not_in_room() -> Refusal {
    Rejection::NotAllowed("Join or watch the room first.").into()
}
