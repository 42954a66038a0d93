//! The operator's orders.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{Admin, ErrorCode, Order, Refusal, Reply};

use crate::app::App;
use crate::cluster::routed_request::RoutedRequest;
use crate::domain::room::{PlayerKind, Rejection};
use crate::net::admission::Address;
use crate::outbound::Responder;
use crate::players::{NameChange, Player};
use crate::query;
use crate::rooms::rename;

pub(crate) async fn obey(app: &Arc<App>, from: Address, Admin { secret, order, .. }: Admin, responder: Responder) {
    if let Err(refusal) = app.admission.require_admin(&secret, from) {
        return responder.answer(Err(refusal));
    }
    tracing::info!(?order, "the operator gave an order");
    match order {
        Order::CloseRoom { room } => RoutedRequest::CloseRoom(room).deliver(app, None, responder).await,
        Order::CloseTournament { tournament } => {
            RoutedRequest::CloseTournament(tournament).deliver(app, None, responder).await
        }
        other => {
            responder.answer(carry_out(app, other).await.inspect_err(|why| tracing::info!(%why, "the order failed")))
        }
    }
}

async fn carry_out(app: &Arc<App>, order: Order) -> Result<Reply, Refusal> {
    match order {
        Order::Rename { player, name } => {
            let naming = NameChange::Rename(name.parse().map_err(Rejection::BadName)?);
            rename::rename(app, &*find(app, player).await?, naming).await.map(Reply::You)
        }
        Order::Ban { player, banned } => {
            let player = find(app, player).await?;
            player.set_banned(&app.store, banned).await?;
            Ok(Reply::You(player.handle()))
        }
        Order::Chat { on } => {
            app.store.set_chat(on).await?;
            app.has_chat.store(on, Relaxed);
            Ok(Reply::Ok { seq: None })
        }
        _ => Err(Refusal::new(ErrorCode::BadMessage, "This server does not know that `order`.")),
    }
}

async fn find(app: &App, name: String) -> Result<Arc<Player>, Refusal> {
    let record = app.store.query(move |db| query::find_player(db, &name)).await?;
    if record.kind() == PlayerKind::Computer {
        return Err(Rejection::NotAllowed("That is one of the server's own bots.").into());
    }
    Ok(app.players.share(record))
}
