//! The requests that say who a socket is, and change that player's name and tokens.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, Hello, Name, Refusal, Reply, Request, Token, Welcome};

use super::session::Session;
use crate::app::App;
use crate::common::constants::TRANSFER_CODE_LIFETIME;
use crate::domain::room::Rejection;
use crate::net::admission::Limit;
use crate::outbound::CloseReason;
use crate::players::{NameChange, Player, redeem};
use crate::rooms::rename;

impl Session {
    pub(super) async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let (App { players, store, admission, .. }, address) = (&*self.app, self.address);
        let wrong = |message| admission.wrong_secret(address, Refusal::new(ErrorCode::BadToken, message));
        let spent = || wrong("That code has been used, or is too old. Make a new one.");
        let token = match &hello.code {
            Some(code) => Some(redeem(store, code).await?.ok_or_else(spent)?),
            None => hello.token.clone(),
        };
        let (player, token) = match (token, &hello.name) {
            (Some(token), _) => {
                let player = players.with_token(store, &token, admission.limits().time(Limit::GuestExpiry)).await?;
                (player.ok_or_else(|| wrong("This server does not know that token."))?, token)
            }
            (None, Some(text)) => {
                admission.require_access(hello.access.as_ref().map(Token::reveal), address)?;
                let name = name(text)?;
                admission.spend(Limit::AddressIdentities, address)?;
                players.add_guest(store, name, hello.bot.unwrap_or_default()).await?
            }
            (None, None) => return Err(Refusal::new(ErrorCode::BadMessage, "`hello` needs a `name` or a `token`.")),
        };
        let welcome = Welcome::new(player.handle(), token, players.levels());
        player.attach(&self.peer, admission.limits().count(Limit::PlayerSockets))?;
        self.player = Some(player);
        self.peer.has_said_hello.store(true, Relaxed);
        Ok(Reply::Welcome(welcome))
    }

    /// `None` for a request of another kind.
    pub(super) async fn manage_account(&self, request: Request, player: &Player) -> Result<Option<Reply>, Refusal> {
        let store = &self.app.store;
        Ok(Some(match request {
            Request::Rename(rename) => self.take_name(player, NameChange::Rename(name(&rename.name)?)).await?,
            Request::ClaimName(claim) => self.take_name(player, NameChange::Claim(name(&claim.name)?)).await?,
            Request::Erase => self.take_name(player, NameChange::Erase).await?,
            Request::Transfer => Reply::Transfer {
                code: player.issue_code(store).await?,
                valid_ms: TRANSFER_CODE_LIFETIME.as_millis() as u64,
            },
            Request::NewToken => Reply::Token { token: player.issue_token(store).await? },
            Request::Revoke(revoke) => {
                player.revoke_all_but(store, &revoke.keep).await?;
                let others = player.peers().into_iter().filter(|peer| !Arc::ptr_eq(peer, &self.peer));
                others.for_each(|peer| peer.dismiss(CloseReason::Revoked));
                Reply::Ok { seq: None }
            }
            _ => return Ok(None),
        }))
    }

    async fn take_name(&self, player: &Player, naming: NameChange) -> Result<Reply, Refusal> {
        rename::rename(&self.app, player, naming).await.map(Reply::You)
    }
}

fn name(text: &str) -> Result<Name, Rejection> {
    text.parse().map_err(Rejection::BadName)
}
