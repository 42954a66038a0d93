//! Finds the player whose token an HTTP request carries.

use std::sync::Arc;

use axum::http::{HeaderMap, header};
use oxo_protocol::{ErrorCode, PlayerId, Refusal, Token};

use super::accept::Caller;
use crate::net::admission::{Admission, Limit};
use crate::net::socket::Handlers;

/// The state of the routes that act for a player.
#[derive(Clone)]
pub(super) struct PlayerRoutes {
    pub handlers: Arc<Handlers>,
    pub admission: Arc<Admission>,
}

/// The token in `Authorization: Bearer TOKEN`.
pub(super) fn token_in(headers: &HeaderMap) -> Option<Token> {
    parse_token(headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?.1)
}

pub(super) fn parse_token(text: &str) -> Option<Token> {
    serde_json::from_value(text.trim().into()).ok()
}

impl PlayerRoutes {
    /// The owner of `token`, who must not be banned. A wrong token counts against the caller's address.
    pub(super) async fn authenticate(&self, caller: &Caller, token: Option<&Token>) -> Result<PlayerId, Refusal> {
        let (Handlers { players, store, .. }, expiry) =
            (&*self.handlers, self.admission.limits().time(Limit::GuestExpiry));
        let player = match token {
            Some(token) => players.authenticate(store, token, expiry).await?,
            None => None,
        };
        let unknown =
            || Refusal::new(ErrorCode::BadToken, "Send a player's token, as in `Authorization: Bearer TOKEN`.");
        let (player, _) = player.ok_or_else(|| self.admission.count_wrong_secret(caller.address, unknown()))?;
        if player.is_banned() {
            return Err(Refusal::new(ErrorCode::Banned, "The operator has banned you from this server."));
        }
        Ok(player.id)
    }
}
