//! The requests that say who a socket is, and change that player's name and tokens.

use std::collections::BTreeSet;
use std::sync::Arc;

use oxo_protocol::{ErrorCode, Hello, Name, Refusal, Reply, Request, Welcome};

use super::session::Session;
use crate::actor::{self, Mail};
use crate::app::App;
use crate::limits::TRANSFER_CODE_LIFE;
use crate::peer::Dismissal;
use crate::players::{Naming, Player, redeem};
use crate::room::Rejection;

impl Session {
    pub(super) async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let App { players, store, .. } = &*self.app;
        let spent = || Refusal::new(ErrorCode::BadToken, "That code has been used, or is too old. Make a new one.");
        let token = match &hello.code {
            Some(code) => Some(redeem(store, code).await?.ok_or_else(spent)?),
            None => hello.token.clone(),
        };
        let (player, token) = match (token, &hello.name) {
            (Some(token), _) => {
                let unknown = || Refusal::new(ErrorCode::BadToken, "This server does not know that token.");
                (players.with_token(store, &token).await?.ok_or_else(unknown)?, token)
            }
            (None, Some(text)) => players.add_guest(store, name(text)?, hello.bot.unwrap_or_default()).await?,
            (None, None) => return Err(Refusal::new(ErrorCode::BadMessage, "`hello` needs a `name` or a `token`.")),
        };
        let welcome = Welcome::new(player.handle(), token, players.levels());
        self.player.insert(player).attach(&self.peer);
        Ok(Reply::Welcome(welcome))
    }

    /// `None` for a request of another kind.
    pub(super) async fn manage_account(&self, request: Request, player: &Player) -> Result<Option<Reply>, Refusal> {
        let store = &self.app.store;
        Ok(Some(match request {
            Request::Rename(rename) => self.take_name(player, Naming::Rename(name(&rename.name)?)).await?,
            Request::ClaimName(claim) => self.take_name(player, Naming::Claim(name(&claim.name)?)).await?,
            Request::Erase => self.take_name(player, Naming::Erase).await?,
            Request::Transfer => Reply::Transfer {
                code: player.issue_code(store).await?,
                valid_ms: TRANSFER_CODE_LIFE.as_millis() as u64,
            },
            Request::NewToken => Reply::Token { token: player.issue_token(store).await? },
            Request::Revoke(revoke) => {
                player.revoke_all_but(store, &revoke.keep).await?;
                let others = player.peers().into_iter().filter(|peer| !Arc::ptr_eq(peer, &self.peer));
                others.for_each(|peer| peer.dismiss(Dismissal::Revoked));
                Reply::Ok { seq: None }
            }
            _ => return Ok(None),
        }))
    }

    async fn take_name(&self, player: &Player, naming: Naming) -> Result<Reply, Refusal> {
        let (app, id) = (&self.app, player.id);
        let mut rooms: BTreeSet<_> = player.peers().iter().flat_map(|peer| peer.rooms()).collect();
        if matches!(naming, Naming::Erase) {
            let at_one_screen = app.store.browse(move |db| db.rooms_with_aliases_of(id)).await?;
            rooms.extend(at_one_screen.into_iter().filter(|&room| app.rooms.is_loaded(room)));
        }
        let who = player.take_name(&app.store, naming).await?;
        for room in rooms {
            actor::send(app, room, Mail::Renamed(id)).await;
        }
        Ok(Reply::You(who))
    }
}

fn name(text: &str) -> Result<Name, Rejection> {
    text.parse().map_err(Rejection::BadName)
}
