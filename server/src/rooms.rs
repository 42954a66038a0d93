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
use crate::cluster::Post;
use crate::limits::{FIRST_CLAIM, RESTART_GRACE};
use crate::peer::{Peer, Responder};
use crate::players::{Naming, Player};
use crate::registry::{Inbox, Mailbox};
use crate::room::{Room, Shelf};
use crate::store::{Append, Owned, PlayerRecord, StoreError, Tenure};
use crate::uptime::Uptime;
use crate::{archive, challenge, director, panics};

/// To the room's actor, on this node or another. It starts one if there is none, and waits while its mailbox is full.
pub(crate) async fn send(app: &Arc<App>, id: RoomId, mail: Mail) {
    let here = match &app.cluster {
        None => Some((Tenure::default(), mail)),
        Some(cluster) => Box::pin(cluster.route(Owned::Room(id), mail, |mail| Post::to_room(id, mail))).await,
    };
    if let Some((tenure, mail)) = here {
        // This fails only as the runtime shuts down. A request that is dropped answers `unavailable` by itself.
        let _ = mailbox(app, id, tenure).send(Box::new(mail)).await;
    }
}

/// For what concerns only the sockets that are in the room, on this node's actor.
async fn send_if_loaded(app: &App, id: RoomId, mail: Mail) {
    if let Some(mailbox) = app.rooms.mailbox_if_loaded(id) {
        // As above.
        let _ = mailbox.send(Box::new(mail)).await;
    }
}

/// Tells a socket's rooms, and the other nodes that know of it, that it has closed. Its seats are kept.
pub(crate) async fn leave_all(app: &App, peer: &Arc<Peer>) {
    let rooms = peer.close();
    app.cluster.iter().for_each(|cluster| cluster.note_closed(peer, &rooms));
    for room in rooms {
        send_if_loaded(app, room, Mail::Gone(Arc::clone(peer))).await;
    }
}

/// In a cluster it waits, so that the room goes to a player's node and quick matches do not all stay on one.
pub(crate) fn wake_new(app: &Arc<App>, id: RoomId) {
    let app = Arc::clone(app);
    tokio::spawn(async move {
        if app.cluster.is_some() {
            tokio::time::sleep(FIRST_CLAIM).await;
        }
        send(&app, id, Mail::Wake).await;
    });
}

fn mailbox(app: &Arc<App>, id: RoomId, tenure: Tenure) -> Mailbox<Mail> {
    app.rooms.mailbox(id, |inbox| {
        let world = Served { app: Arc::clone(app), tenure };
        actor::run(world, id, inbox).instrument(tracing::error_span!(parent: None, "room", room = %id))
    })
}

/// Changes a player's name, and has the rooms that show it send a fresh state.
pub(crate) async fn rename(app: &App, player: &Player, naming: Naming) -> Result<Handle, Refusal> {
    let who = player.take_name(&app.store, naming).await?;
    show_name(app, &who).await;
    Ok(who)
}

/// In the rooms that this node owns and that the player is in. After an erasure, in those that showed their aliases too.
pub(crate) async fn show_name(app: &App, who: &Handle) {
    let id = who.player;
    let mut peers = app.players.get(id).map(|player| player.peers()).unwrap_or_default();
    peers.extend(app.cluster.iter().flat_map(|cluster| cluster.stand_ins_of(id)));
    let mut rooms: BTreeSet<_> = peers.iter().flat_map(|peer| peer.rooms()).collect();
    if who.name == PlayerRecord::no_name() {
        match app.store.browse(move |db| db.rooms_at_one_screen_of(id)).await {
            Ok(found) => rooms.extend(found),
            Err(error) => tracing::warn!(%error, "erased names are shown until their rooms unload"),
        }
    }
    for room in rooms {
        send_if_loaded(app, room, Mail::Renamed(who.clone())).await;
    }
}

/// The world of a room that this server owns.
struct Served {
    app: Arc<App>,
    tenure: Tenure,
}

impl World for Served {
    fn now(&self) -> Uptime {
        self.app.now().shifted(self.tenure.skew)
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        self.app.store.clock.sleep_until(time.shifted(-self.tenure.skew))
    }

    fn rules(&self) -> HouseRules {
        let Self { app, tenure } = self;
        let settled_at = tenure.adopted_at.map_or(app.settled_at, |time| time.shifted(tenure.skew) + RESTART_GRACE);
        HouseRules { claim_after: app.claim_after, settled_at, has_chat: app.has_chat.load(Relaxed) }
    }

    async fn load(&self, room: RoomId) -> Result<Table, Refusal> {
        let mut loaded = archive::load(&self.app, room).await;
        loaded.iter_mut().for_each(|table| table.hold.epoch = self.tenure.epoch);
        if loaded.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::Damaged) {
            self.app.store.set_aside(room).await?;
        }
        loaded
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.append(append)
    }

    fn shelve(&self, game: GameId, shelf: Option<Shelf>) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.shelve(game, shelf)
    }

    fn release(&self, room: RoomId, inbox: &Inbox<Mail>) -> bool {
        self.app.rooms.release(room, inbox)
    }

    fn report(&self, room: &Room, before: Status) {
        if let Some(tournament) = room.tournament().filter(|_| room.status() == Status::Finished) {
            director::wake(&self.app, tournament);
        }
        if let Some(player) = room.challenged().filter(|_| before == Status::Waiting) {
            let (app, room) = (Arc::clone(&self.app), room.id());
            tokio::spawn(async move { challenge::tell(&app, player, room).await });
        }
    }

    fn hint(&self, game: Game, responder: Responder) {
        self.app.analyses.answer(Question::Hint(game), responder);
    }

    fn note_panic(&self) {
        panics::note("the room");
    }
}
