//! Making up for whatever a line may have lost.

use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use oxo_protocol::{ErrorCode, PlayerId};
use tokio::time::sleep;

use super::forwarded::Sender;
use super::session::NodeSession;
use crate::app::App;
use crate::cluster::routed_request::RoutedRequest;
use crate::common::constants::{RESUBSCRIBE_RETRY, STORE_RETRY};
use crate::outbound::{Outcome, SocketHandle, Topic};
use crate::players::Player;
use crate::query::reminders;
use crate::rooms::rename;
use crate::store::{Reader, StoreError};

/// Ends `line`. Each socket is given again what it followed there, by whichever node owns that now.
pub(super) fn after_ending(app: &Arc<App>, line: &NodeSession) {
    let mut senders = line.end();
    for Sender { peer, player, standing } in senders.take_sockets().filter(|it| !it.standing.is_empty()) {
        standing.keys().for_each(|&topic| peer.lapse(topic));
        let app = Arc::clone(app);
        tokio::spawn(async move {
            let (mutes, others): (Vec<_>, _) =
                standing.into_iter().partition(|(topic, _)| matches!(topic, Topic::Mute(_)));
            for errands in [others, mutes] {
                join_all(errands.into_iter().map(|(topic, errand)| ask_again(&app, (&peer, &player), topic, errand)))
                    .await;
            }
        });
    }
}

async fn ask_again(
    app: &Arc<App>,
    (peer, player): (&Arc<SocketHandle>, &Option<Arc<Player>>),
    topic: Topic,
    errand: RoutedRequest,
) {
    let outcome = loop {
        let (responder, outcome) = peer.owe_catch_up(matches!(topic, Topic::Room(_) | Topic::Tournament(_)));
        errand.clone().deliver(app, player.clone(), responder).await;
        match outcome.await {
            Ok(Outcome::Refused(ErrorCode::Unavailable)) if peer.is_open() => sleep(RESUBSCRIBE_RETRY).await,
            outcome => break outcome,
        }
    };
    if let Topic::Room(room) = topic
        && outcome != Ok(Outcome::Done)
    {
        peer.exit(room);
    }
    peer.catch_up(topic);
}

/// Word of a player's turn, of a challenge or of a change to their record may be among what was lost.
pub(super) async fn with_players(app: Arc<App>) {
    app.players.changes().note_all();
    let players = app.players.in_memory();
    reread(&app, players.iter().map(|player| player.id).collect()).await;
    for player in players {
        for peer in player.reminded_peers() {
            while reminders::tell_what_waits(&app.store, player.id, &peer).await.is_err_and(|error| error.is_outage()) {
                sleep(STORE_RETRY).await;
            }
        }
    }
}

/// Takes on the stored records of those who are in memory.
pub(super) async fn reread(app: &App, mut players: Vec<PlayerId>) {
    /// So that no read keeps the others of its lane waiting for long.
    const AT_A_TIME: usize = 256;
    while !players.is_empty() {
        let (rest, began) = (players.len().saturating_sub(AT_A_TIME), Instant::now());
        let ids = players[rest..].to_vec();
        let read =
            move |db: Reader<'_>| ids.into_iter().map(|id| db.player(id)).collect::<Result<Vec<_>, StoreError>>();
        let records = match app.store.query(read).await {
            Ok(records) => records,
            Err(error) if error.is_outage() => {
                sleep(STORE_RETRY).await;
                continue;
            }
            Err(error) => return tracing::warn!(%error, "changes to players were not read"),
        };
        players.truncate(rest);
        for record in records {
            if app.players.changes().any_since(began, record.who.player) {
                players.push(record.who.player);
            } else if app.players.get(record.who.player).is_some_and(|player| player.update(&record)) {
                rename::show_name(app, &record.who).await;
            }
        }
    }
}
