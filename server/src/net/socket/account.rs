//! The requests that sign a socket in, and that change its player's name and tokens.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, Hello, Name, Refusal, Reply, Request, Token, Welcome};
use oxo_rules::VariantSet;

use super::session::{Handlers, SocketSession};
use crate::common::constants::TRANSFER_CODE_LIFETIME;
use crate::domain::room::Rejection;
use crate::net::admission::{Exceeded, Limit};
use crate::outbound::{CloseReason, SocketHandle};
use crate::players::{AttachError, NameChange, Player, redeem_code};

impl SocketSession {
    /// Signs the socket in: with a transfer code, with a token, or as a new guest with a name.
    pub(super) async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let (Handlers { players, store, .. }, admission) = (&*self.handlers, &self.admission);
        self.socket.set_variants(hello.variants);
        let (player, token) = match (&hello.code, &hello.token, &hello.name) {
            (Some(code), ..) => self.attach_by_code(code).await?,
            (None, Some(token), _) => {
                let player = players.authenticate(store, token, admission.limits().time(Limit::GuestExpiry)).await?;
                let player = player.ok_or_else(|| self.wrong_secret("This server does not know that token."))?;
                (self.attach(player)?, token.clone())
            }
            (None, None, Some(text)) => {
                admission.require_access(hello.access.as_ref().map(Token::reveal), self.address)?;
                let name = parse_name(text)?;
                admission.spend(Limit::AddressIdentities, self.address)?;
                let (player, token) =
                    players.add_guest(store, name, hello.bot.unwrap_or_default(), hello.variants).await?;
                (self.attach(player)?, token)
            }
            _ => return Err(Refusal::new(ErrorCode::BadMessage, "`hello` needs a `name` or a `token`.")),
        };
        let mut welcome = Welcome::new(player.handle(), token, players.levels());
        welcome.variants = VariantSet::all();
        self.player = Some(Arc::clone(&player));
        self.socket.has_said_hello.store(true, Relaxed);
        player.record_variants(store, hello.variants).await;
        Ok(Reply::Welcome(welcome))
    }

    /// Exchanges a transfer code for a token. The code is used up last, so that it still works after a refusal.
    async fn attach_by_code(&self, code: &Token) -> Result<(Arc<Player>, Token), Refusal> {
        /// Detaches the socket again, also if it closes while the code is being redeemed.
        struct Undo<'a>(&'a Player, &'a Arc<SocketHandle>);
        impl Drop for Undo<'_> {
            fn drop(&mut self) {
                self.0.detach(self.1);
            }
        }

        let Handlers { players, store, .. } = &*self.handlers;
        let spent = || self.wrong_secret("That code has been used, or is too old. Make a new one.");
        let player = self.attach(players.owner_of_code(store, code).await?.ok_or_else(spent)?)?;
        let undo = Undo(&player, &self.socket);
        let token = redeem_code(store, code).await?.ok_or_else(spent)?;
        std::mem::forget(undo);
        Ok((player, token))
    }

    /// Adds the socket to those of `player`, and returns the player.
    fn attach(&self, player: Arc<Player>) -> Result<Arc<Player>, Refusal> {
        match player.attach(&self.socket, self.admission.limits().count(Limit::PlayerSockets)) {
            Ok(()) => Ok(player),
            Err(AttachError::Banned) => {
                Err(Refusal::new(ErrorCode::Banned, "The operator has banned you from this server."))
            }
            Err(AttachError::TooManySockets) => Err(Exceeded { limit: Limit::PlayerSockets, wait: None }.into()),
        }
    }

    fn wrong_secret(&self, message: &str) -> Refusal {
        self.admission.count_wrong_secret(self.address, Refusal::new(ErrorCode::BadToken, message))
    }

    /// Answers a request about the player's name or tokens. It is the last stop, so it refuses any other request.
    pub(super) async fn manage_account(&self, request: Request, player: &Player) -> Result<Reply, Refusal> {
        let Handlers { store, renamer, .. } = &*self.handlers;
        let rename = async |change| renamer.rename(player, change, Some(&self.socket)).await.map(Reply::You);
        match request {
            Request::Rename(it) => rename(NameChange::Rename(parse_name(&it.name)?)).await,
            Request::ClaimName(it) => rename(NameChange::Claim(parse_name(&it.name)?)).await,
            Request::Erase => rename(NameChange::Erase).await,
            Request::Transfer => {
                let valid_ms = TRANSFER_CODE_LIFETIME.as_millis() as u64;
                Ok(Reply::Transfer { code: player.issue_code(store).await?, valid_ms })
            }
            Request::NewToken => Ok(Reply::Token { token: player.issue_token(store).await? }),
            Request::Revoke(revoke) => {
                player.revoke_all_but(store, &revoke.keep).await?;
                let others = player.sockets().into_iter().filter(|socket| !Arc::ptr_eq(socket, &self.socket));
                others.for_each(|socket| socket.close(CloseReason::Revoked));
                Ok(Reply::Ok { seq: None })
            }
            Request::Hello(_) => Err(Rejection::NotAllowed("This socket has said `hello` already.").into()),
            _ => Err(Refusal::new(ErrorCode::BadMessage, "This server does not serve that `type`.")),
        }
    }
}

fn parse_name(text: &str) -> Result<Name, Rejection> {
    text.parse().map_err(Rejection::BadName)
}
