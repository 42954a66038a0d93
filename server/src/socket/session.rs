//! One socket's requests: who is asking, and where each request goes.

use std::sync::Arc;

use oxo_protocol::{
    AtSeq, ClientMessage, ErrorCode, Hello, Name, Notice, Offer, Play, PlayerId, Refusal, Reply, Request, RoomId,
    Unreadable, Welcome,
};

use crate::actor::{Ask, Mail};
use crate::analysis::Question;
use crate::app::App;
use crate::archive;
use crate::create::create_room;
use crate::limits::TRANSFER_CODE_LIFE;
use crate::peer::Peer;
use crate::players::{Player, redeem};
use crate::room::{Action, Rejection};

pub(super) struct Session {
    app: Arc<App>,
    peer: Arc<Peer>,
    player: Option<Arc<Player>>,
}

enum Route {
    Answered(Reply),
    /// The room's actor answers, while this socket goes on to its next request.
    ToRoom(RoomId, Arc<Player>, Ask),
    /// By way of the room, which knows whether the player may have one.
    Hint(AtSeq, PlayerId),
    ToAnalyst(Question),
}

impl Session {
    pub(super) fn new(app: Arc<App>, peer: Arc<Peer>) -> Self {
        Self { app, peer, player: None }
    }

    pub(super) async fn receive(&mut self, text: &str) {
        let ClientMessage { request, id } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal }) => return self.peer.owe(id).await.answer(Err(refusal)),
        };
        let responder = self.peer.owe(id).await;
        match self.route(request).await {
            Ok(Route::ToRoom(room, player, ask)) => self.mail(room, Mail::Request { player, ask, responder }).await,
            Ok(Route::Hint(at, player)) => self.mail(at.room, Mail::Hint { player, seen: at.seq, responder }).await,
            Ok(Route::ToAnalyst(question)) => self.app.analyses.answer(question, responder),
            Ok(Route::Answered(reply)) => responder.answer(Ok(reply)),
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    pub(super) async fn refuse_binary(&self) {
        let refusal = Refusal::new(ErrorCode::BadMessage, "Send JSON in a text frame, not a binary one.");
        self.peer.owe(None).await.answer(Err(refusal));
    }

    /// Tells the socket's rooms that it has closed. Its seats are kept.
    pub(super) async fn leave_all(self) {
        for room in self.peer.close() {
            self.mail(room, Mail::Gone(Arc::clone(&self.peer))).await;
        }
    }

    async fn route(&mut self, request: Request) -> Result<Route, Refusal> {
        let player = match (&request, &self.player) {
            (Request::Ping, _) => return Ok(Route::Answered(Reply::Pong)),
            (Request::Hello(hello), None) => return Box::pin(self.hello(hello)).await.map(Route::Answered),
            (_, None) => return Err(Refusal::new(ErrorCode::HelloRequired, "Say `hello` first.")),
            (_, Some(player)) => Arc::clone(player),
        };
        let act = |AtSeq { room, seq }, action| (room, Ask::Act { seen: seq, action });
        let (room, ask) = match request {
            Request::Move(Play { room, seq, row, col }) => act(AtSeq { room, seq }, Action::Move { row, col }),
            Request::Resign(at) => act(at, Action::Resign),
            Request::Resume(at) => act(at, Action::Resume),
            Request::Discard(at) => act(at, Action::Discard),
            Request::Claim(at) => act(at, Action::Claim),
            Request::Offer(Offer { room, seq, what }) => act(AtSeq { room, seq }, Action::Offer(what)),
            Request::Accept(Offer { room, seq, what }) => act(AtSeq { room, seq }, Action::Accept(what)),
            Request::Decline(Offer { room, seq, what }) => act(AtSeq { room, seq }, Action::Decline(what)),
            Request::Join(join) => (join.room, Ask::Join { symbol: join.symbol }),
            Request::Watch(watch) => (watch.room, Ask::Watch),
            Request::Leave(leave) => (leave.room, Ask::Leave),
            Request::Chat(chat) => (chat.room, Ask::Chat(chat.text)),
            Request::Mute(mute) => (mute.room, Ask::Mute(mute.muted)),
            Request::Create(create) => (Box::pin(create_room(&self.app, player.id, &create)).await?, Ask::Watch),
            Request::Hint(at) => return Ok(Route::Hint(at, player.id)),
            Request::Review(review) => return Ok(Route::ToAnalyst(Question::Review(review.game()?))),
            other => return Box::pin(self.answer(other, player)).await.map(Route::Answered),
        };
        Ok(Route::ToRoom(room, player, ask))
    }

    /// The requests that concern no one room's actor.
    async fn answer(&self, request: Request, player: Arc<Player>) -> Result<Reply, Refusal> {
        let (app, id) = (&self.app, player.id);
        match request {
            Request::Games(games) => return archive::list_games(app, id, games).await.map(Reply::Games),
            Request::Replay(replay) => {
                return Ok(Reply::Record(Box::new(archive::state_of(app, replay.game, Some(id)).await?)));
            }
            Request::Transfer => {
                let valid_ms = TRANSFER_CODE_LIFE.as_millis() as u64;
                return Ok(Reply::Transfer { code: player.issue_code(&app.store).await?, valid_ms });
            }
            Request::Rename(rename) => {
                player.rename(&app.store, name(&rename.name)?).await?;
                for room in self.peer.rooms() {
                    self.mail(room, Mail::Renamed(Arc::clone(&player))).await;
                }
            }
            Request::Remind => {
                // In this order, so that what falls due in between is told twice rather than never.
                player.remind_on(&self.peer);
                let rooms = app.store.read(move |db| db.rooms_waiting_for(id)).await?;
                rooms.into_iter().for_each(|room| self.peer.notify(Notice::Due { room }));
            }
            Request::Hello(_) => return Err(Rejection::NotAllowed("This socket has said `hello` already.").into()),
            _ => return Err(Refusal::new(ErrorCode::BadMessage, "This server does not serve that `type`.")),
        }
        Ok(Reply::Ok { seq: None })
    }

    async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let App { players, store, .. } = &*self.app;
        let spent = || Refusal::new(ErrorCode::BadToken, "That code has been used, or is too old. Make a new one.");
        let token = match &hello.code {
            Some(code) => Some(redeem(store, code).await?.ok_or_else(spent)?),
            None => hello.token.clone(),
        };
        let (player, token) = match (token, &hello.name) {
            (Some(token), _) => {
                let unknown = || Refusal::new(ErrorCode::BadToken, "This server does not know that token.");
                (players.with_token(store, &token).await?.ok_or_else(unknown)?, token)
            }
            (None, Some(text)) => players.add_guest(store, name(text)?, hello.bot.unwrap_or_default()).await?,
            (None, None) => return Err(Refusal::new(ErrorCode::BadMessage, "`hello` needs a `name` or a `token`.")),
        };
        let welcome = Welcome::new(player.id, player.name(), token, players.levels());
        self.player = Some(player);
        Ok(Reply::Welcome(welcome))
    }

    async fn mail(&self, room: RoomId, mail: Mail) {
        self.app.rooms.send(&self.app, room, mail).await;
    }
}

fn name(text: &str) -> Result<Name, Rejection> {
    text.parse().map_err(Rejection::BadName)
}
