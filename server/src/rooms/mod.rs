//! The way to a room's actor.

pub(crate) mod actor;
pub(crate) mod create;
pub(crate) mod deadlines;
mod live_world;
pub(crate) mod rename;

use std::sync::Arc;

use oxo_protocol::RoomId;
use tracing::Instrument;

use crate::app::App;
use crate::cluster::Outbound;
use crate::common::constants::NEW_ROOM_CLAIM_DELAY;
use crate::outbound::SocketHandle;
use crate::routing::registry::Mailbox;
use crate::store::{ActorId, Ownership};
use actor::RoomMessage;
use live_world::LiveWorld;

/// To the room's actor, on this node or another. It starts one if there is none, and waits while its mailbox is full.
pub(crate) async fn send(app: &Arc<App>, id: RoomId, mail: RoomMessage) {
    let here = match &app.cluster {
        None => Some((Ownership::default(), mail)),
        Some(cluster) => Box::pin(cluster.route(ActorId::Room(id), mail, |mail| Outbound::to_room(id, mail))).await,
    };
    if let Some((ownership, mail)) = here {
        // This fails only as the runtime shuts down. A request that is dropped answers `unavailable` by itself.
        let _ = mailbox(app, id, ownership).send(Box::new(mail)).await;
    }
}

/// For what concerns only the sockets that are in the room, on this node's actor.
pub(crate) async fn send_if_loaded(app: &App, id: RoomId, mail: RoomMessage) {
    if let Some(mailbox) = app.rooms.mailbox_if_loaded(id) {
        // As above.
        let _ = mailbox.send(Box::new(mail)).await;
    }
}

/// Tells a socket's rooms, and the other nodes that know of it, that it has closed. Its seats are kept.
pub(crate) async fn leave_all(app: &App, peer: &Arc<SocketHandle>) {
    let rooms = peer.close();
    app.cluster.iter().for_each(|cluster| cluster.note_closed(peer, &rooms));
    for room in rooms {
        send_if_loaded(app, room, RoomMessage::Gone(Arc::clone(peer))).await;
    }
}

/// In a cluster it waits, so that the room goes to a player's node and quick matches do not all stay on one.
pub(crate) fn wake_new(app: &Arc<App>, id: RoomId) {
    let app = Arc::clone(app);
    tokio::spawn(async move {
        if app.cluster.is_some() {
            tokio::time::sleep(NEW_ROOM_CLAIM_DELAY).await;
        }
        send(&app, id, RoomMessage::Wake).await;
    });
}

fn mailbox(app: &Arc<App>, id: RoomId, ownership: Ownership) -> Mailbox<RoomMessage> {
    app.rooms.mailbox(id, |inbox| {
        let world = LiveWorld { app: Arc::clone(app), ownership };
        actor::run(world, id, inbox).instrument(tracing::error_span!(parent: None, "room", room = %id))
    })
}
