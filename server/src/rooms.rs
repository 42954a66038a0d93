//! The way to a room's actor, and the real world that the actor then lives in.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, GameId, Handle, Refusal, RoomId, Status};
use oxo_rules::Game;
use tracing::Instrument;

use crate::actor::{self, HouseRules, Mail, Table, World};
use crate::analysis::Question;
use crate::app::App;
use crate::peer::Responder;
use crate::players::{Naming, Player};
use crate::registry::{Inbox, Mailbox};
use crate::room::{Room, Shelf};
use crate::store::{Append, StoreError};
use crate::uptime::Uptime;
use crate::{archive, challenge, director, panics};

/// Starts the room's actor if it has none, and waits while its mailbox is full.
pub(crate) async fn send(app: &Arc<App>, id: RoomId, mail: Mail) {
    // This fails only as the runtime shuts down. A request that is dropped answers `unavailable` by itself.
    let _ = mailbox(app, id).send(Box::new(mail)).await;
}

fn mailbox(app: &Arc<App>, id: RoomId) -> Mailbox<Mail> {
    app.rooms.mailbox(id, |inbox| {
        actor::run(Arc::clone(app), id, inbox).instrument(tracing::error_span!(parent: None, "room", room = %id))
    })
}

/// Changes a player's name, and has the rooms that show it send a fresh state.
pub(crate) async fn rename(app: &Arc<App>, player: &Player, naming: Naming) -> Result<Handle, Refusal> {
    let id = player.id;
    let mut rooms: BTreeSet<_> = player.peers().iter().flat_map(|peer| peer.rooms()).collect();
    if matches!(naming, Naming::Erase) {
        let at_one_screen = app.store.browse(move |db| db.rooms_with_aliases_of(id)).await?;
        rooms.extend(at_one_screen.into_iter().filter(|&room| app.rooms.is_loaded(room)));
    }
    let who = player.take_name(&app.store, naming).await?;
    for room in rooms {
        send(app, room, Mail::Renamed(who.clone())).await;
    }
    Ok(who)
}

impl World for Arc<App> {
    fn now(&self) -> Uptime {
        self.store.clock.now()
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        self.store.clock.sleep_until(time)
    }

    fn rules(&self) -> HouseRules {
        HouseRules { claim_after: self.claim_after, settled_at: self.settled_at, has_chat: self.has_chat.load(Relaxed) }
    }

    async fn load(&self, room: RoomId) -> Result<Table, Refusal> {
        let loaded = archive::load(self, room).await;
        if loaded.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::Damaged) {
            self.store.set_aside(room).await?;
        }
        loaded
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.store.append(append)
    }

    fn shelve(&self, game: GameId, shelf: Option<Shelf>) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.store.shelve(game, shelf)
    }

    fn release(&self, room: RoomId, inbox: &Inbox<Mail>) -> bool {
        self.rooms.release(room, inbox)
    }

    fn report(&self, room: &Room, before: Status) {
        if let Some(tournament) = room.tournament().filter(|_| room.status() == Status::Finished) {
            director::wake(self, tournament);
        }
        if let Some(player) = room.challenged().filter(|_| before == Status::Waiting) {
            let (app, room) = (Arc::clone(self), room.id());
            tokio::spawn(async move { challenge::tell(&app, player, room).await });
        }
    }

    fn hint(&self, game: Game, responder: Responder) {
        self.analyses.answer(Question::Hint(game), responder);
    }

    fn note_panic(&self) {
        panics::note("the room");
    }
}
