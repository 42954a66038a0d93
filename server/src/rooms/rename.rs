//! Changes a player's name, and updates the sockets and the loaded rooms that show it.

use std::collections::BTreeSet;
use std::sync::Arc;

use oxo_protocol::{Handle, Notice, Refusal};

use crate::outbound::SocketHandle;
use crate::players::{NameChange, Player, Players};
use crate::routing::{LocalActors, RoomMessage};
use crate::store::{PlayerRecord, Store};

#[derive(Clone)]
pub(crate) struct Renamer {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub actors: Arc<LocalActors>,
}

impl Renamer {
    /// `asked_on` is the socket that will get the new name as its reply, and so needs no notice.
    pub(crate) async fn rename(
        &self,
        player: &Player,
        change: NameChange,
        asked_on: Option<&Arc<SocketHandle>>,
    ) -> Result<Handle, Refusal> {
        let who = player.change_name(&self.store, change).await?;
        self.announce(&who, asked_on).await;
        Ok(who)
    }

    /// Sends the new name to the player's sockets on this node, and to this node's rooms in which they have a socket. An
    /// erased name must vanish at once, so that goes to every loaded room in which they have played or chatted.
    pub(crate) async fn announce(&self, who: &Handle, except: Option<&Arc<SocketHandle>>) {
        for socket in self.players.get(who.player).iter().flat_map(|player| player.sockets()) {
            if !except.is_some_and(|except| Arc::ptr_eq(except, &socket)) {
                socket.notify(Notice::Renamed(who.clone()));
            }
        }
        let id = who.player;
        let mut rooms: BTreeSet<_> = self.players.sockets_of(id).iter().flat_map(|socket| socket.rooms()).collect();
        if who.name == PlayerRecord::anonymous_name() {
            match self.store.read_for_lists(move |db| db.rooms_of(id)).await {
                Ok(found) => rooms.extend(found),
                Err(error) => tracing::warn!(%error, "erased names are shown until their rooms unload"),
            }
        }
        for room in rooms {
            self.actors.rooms.send_if_running(room, RoomMessage::Renamed(who.clone())).await;
        }
    }
}
