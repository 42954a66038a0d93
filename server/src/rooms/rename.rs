//! A new name, and the rooms that show it.

use std::collections::BTreeSet;

use oxo_protocol::{Handle, Refusal};

use crate::app::App;
use crate::players::{NameChange, Player};
use crate::rooms::actor::RoomMessage;
use crate::rooms::send_if_loaded;
use crate::store::PlayerRecord;

/// Changes a player's name, and has the rooms that show it send a fresh state.
pub(crate) async fn rename(app: &App, player: &Player, naming: NameChange) -> Result<Handle, Refusal> {
    let who = player.take_name(&app.store, naming).await?;
    show_name(app, &who).await;
    Ok(who)
}

/// In the rooms that this node owns and that the player is in. After an erasure, in all of theirs, for the names of their seats.
pub(crate) async fn show_name(app: &App, who: &Handle) {
    let id = who.player;
    let mut peers = app.players.get(id).map(|player| player.peers()).unwrap_or_default();
    peers.extend(app.cluster.iter().flat_map(|cluster| cluster.stand_ins_of(id)));
    let mut rooms: BTreeSet<_> = peers.iter().flat_map(|peer| peer.rooms()).collect();
    if who.name == PlayerRecord::no_name() {
        match app.store.query(move |db| db.rooms_of(id)).await {
            Ok(found) => rooms.extend(found),
            Err(error) => tracing::warn!(%error, "erased names are shown until their rooms unload"),
        }
    }
    for room in rooms {
        send_if_loaded(app, room, RoomMessage::Renamed(who.clone())).await;
    }
}
