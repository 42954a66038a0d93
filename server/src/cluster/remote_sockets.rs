//! Another node's sockets, as they deal with this node's actors.

use std::collections::HashMap;
use std::sync::Arc;

use oxo_protocol::PlayerId;
use tokio::sync::mpsc;

use super::outbox::Outbox;
use crate::app::App;
use crate::cluster::routed_request::Errand;
use crate::common::panics::contained;
use crate::outbound::{Peer, Remote, Responder};
use crate::players::Player;
use crate::rooms;

#[derive(Default)]
pub(super) struct Visitors(HashMap<u64, Visitor>);

/// To drop one is to close its socket.
struct Visitor {
    peer: Arc<Peer>,
    player: Option<PlayerId>,
    /// The socket's own node limits how many of its requests are under way.
    queue: mpsc::UnboundedSender<Box<Visit>>,
}

type Visit = (Errand, Option<PlayerId>, Responder);

impl Visitors {
    /// Each socket has a task, so that its requests keep their order and hold up no other's.
    pub(super) fn receive(
        &mut self,
        app: &Arc<App>,
        (outbox, socket): (&Arc<Outbox>, u64),
        (errand, player): (Errand, Option<PlayerId>),
        owe: impl FnOnce(&Arc<Peer>) -> Responder,
    ) {
        let visitor = self.0.entry(socket).or_insert_with(|| {
            let peer = Peer::standing_in_for(Remote { courier: Arc::clone(outbox) as _, socket });
            let (queue, visits) = mpsc::unbounded_channel();
            tokio::spawn(attend(Arc::clone(app), Arc::clone(&peer), visits));
            Visitor { peer, player, queue }
        });
        visitor.player = player.or(visitor.player);
        // This fails only as the runtime shuts down.
        let _ = visitor.queue.send(Box::new((errand, player, owe(&visitor.peer))));
    }

    pub(super) fn close(&mut self, socket: u64) {
        self.0.remove(&socket);
    }

    pub(super) fn stand_ins_of(&self, player: PlayerId) -> Vec<Arc<Peer>> {
        self.0.values().filter(|it| it.player == Some(player)).map(|it| Arc::clone(&it.peer)).collect()
    }
}

async fn attend(app: Arc<App>, peer: Arc<Peer>, mut visits: mpsc::UnboundedReceiver<Box<Visit>>) {
    // Kept, so that the record is read once.
    let mut known: Option<Arc<Player>> = None;
    while let Some(visit) = visits.recv().await {
        let serve = async {
            let (errand, player, responder) = *visit;
            if let Some(id) = player.filter(|_| known.is_none()) {
                match app.players.find(&app.store, id).await {
                    Ok(player) => known = Some(player),
                    Err(error) => return responder.answer(Err(error.into())),
                }
            }
            errand.deliver(&app, known.clone(), responder).await;
        };
        Box::pin(contained("another node's request", serve)).await;
    }
    Box::pin(rooms::leave_all(&app, &peer)).await;
}
