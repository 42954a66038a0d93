//! Carries out the operator's commands, which `oxo admin` sends over a socket.

use std::sync::Arc;

use oxo_protocol::{ErrorCode, Order, Refusal, Reply};

use crate::common::format::Format;
use crate::domain::room::{PlayerKind, Rejection};
use crate::outbound::Responder;
use crate::players::{NameChange, Player, Players};
use crate::query::find_player;
use crate::rooms::Renamer;
use crate::routing::{Envelope, RoutedRequest, Router};
use crate::store::{PlayerChange, Store};

pub(crate) struct Admin {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub router: Arc<dyn Router>,
    pub renamer: Renamer,
}

impl Admin {
    /// Carries out an order, and answers it. The caller has checked the admin secret.
    pub(crate) async fn execute(&self, order: Order, responder: Responder) {
        tracing::info!(?order, "the operator gave an order");
        let request = match order {
            Order::CloseRoom { room } => RoutedRequest::CloseRoom(room),
            Order::CloseTournament { tournament } => RoutedRequest::CloseTournament(tournament),
            other => {
                let outcome = self.execute_here(other).await;
                return responder.answer(outcome.inspect_err(|why| tracing::info!(%why, "the order failed")));
            }
        };
        self.router.send(Envelope::Request { request, player: None, responder }).await;
    }

    /// Carries out an order that needs no actor.
    async fn execute_here(&self, order: Order) -> Result<Reply, Refusal> {
        match order {
            Order::Rename { player, name } => {
                let change = NameChange::Rename(name.parse().map_err(Rejection::BadName)?);
                self.renamer.rename(&*self.find(player).await?, change, None).await.map(Reply::You)
            }
            Order::Ban { player, banned } => {
                let player = self.find(player).await?;
                player.set_banned(&self.store, banned).await?;
                Ok(Reply::You(player.handle()))
            }
            Order::Strike { player, struck } => {
                self.store.format().require(Format::V2)?;
                let player = self.find(player).await?;
                self.store.change_player(PlayerChange::Strike(player.id, struck)).await?;
                Ok(Reply::You(player.handle()))
            }
            Order::ResetPassword { player } => {
                self.store.format().require(Format::V2)?;
                Ok(Reply::RecoveryCode { code: self.find(player).await?.reset_password(&self.store).await? })
            }
            Order::Chat { on } => {
                self.store.set_chat(on).await?;
                Ok(Reply::Ok { seq: None })
            }
            _ => Err(Refusal::new(ErrorCode::BadMessage, "This server does not know that `order`.")),
        }
    }

    /// The player that an order names.
    async fn find(&self, name: String) -> Result<Arc<Player>, Refusal> {
        let record = self.store.read_for_lists(move |db| find_player(db, &name)).await?;
        if record.kind() == PlayerKind::Computer {
            return Err(Rejection::NotAllowed("That is one of the server's own bots.").into());
        }
        Ok(self.players.load(&self.store, record.who.player).await?)
    }
}
