//! The requests that sign a socket in, and that change its player's name and tokens.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, Hello, Name, Refusal, Reply, Request, Token, Welcome};

use super::session::{Handlers, SocketSession};
use crate::common::constants::TRANSFER_CODE_LIFETIME;
use crate::domain::room::Rejection;
use crate::net::admission::{Exceeded, Limit};
use crate::outbound::CloseReason;
use crate::players::{AttachError, NameChange, Player, redeem_code};

impl SocketSession {
    /// Signs the socket in: with a transfer code, with a token, or as a new guest with a name.
    pub(super) async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let (Handlers { players, store, .. }, admission, address) = (&*self.handlers, &self.admission, self.address);
        let wrong = |message| admission.count_wrong_secret(address, Refusal::new(ErrorCode::BadToken, message));
        let spent = || wrong("That code has been used, or is too old. Make a new one.");
        let token = match &hello.code {
            Some(code) => Some(redeem_code(store, code).await?.ok_or_else(spent)?),
            None => hello.token.clone(),
        };
        let (player, token) = match (token, &hello.name) {
            (Some(token), _) => {
                let player = players.authenticate(store, &token, admission.limits().time(Limit::GuestExpiry)).await?;
                (player.ok_or_else(|| wrong("This server does not know that token."))?, token)
            }
            (None, Some(text)) => {
                admission.require_access(hello.access.as_ref().map(Token::reveal), address)?;
                let name = parse_name(text)?;
                admission.spend(Limit::AddressIdentities, address)?;
                players.add_guest(store, name, hello.bot.unwrap_or_default()).await?
            }
            (None, None) => return Err(Refusal::new(ErrorCode::BadMessage, "`hello` needs a `name` or a `token`.")),
        };
        let welcome = Welcome::new(player.handle(), token, players.levels());
        player.attach(&self.socket, admission.limits().count(Limit::PlayerSockets)).map_err(|error| match error {
            AttachError::Banned => Refusal::new(ErrorCode::Banned, "The operator has banned you from this server."),
            AttachError::TooManySockets => Exceeded { limit: Limit::PlayerSockets, wait: None }.into(),
        })?;
        self.player = Some(player);
        self.socket.has_said_hello.store(true, Relaxed);
        Ok(Reply::Welcome(welcome))
    }

    /// Answers a request about the player's name or tokens. It is the last stop, so it refuses any other request.
    pub(super) async fn manage_account(&self, request: Request, player: &Player) -> Result<Reply, Refusal> {
        let Handlers { store, renamer, .. } = &*self.handlers;
        let rename = async |change| renamer.rename(player, change).await.map(Reply::You);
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
