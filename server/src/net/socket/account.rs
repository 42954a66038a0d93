//! The requests with which a player manages their name, their password and their devices.

use oxo_protocol::limits::DEVICES;
use oxo_protocol::{Device, Devices, ErrorCode, Name, Refusal, Reply, Request, Token};

use super::session::SocketSession;
use crate::common::constants::{PASSWORD_REMEMBERED, TRANSFER_CODE_LIFETIME};
use crate::common::format::Format;
use crate::common::hex::hex;
use crate::domain::password;
use crate::domain::room::Rejection;
use crate::players::{NameChange, Player};
use crate::store::{Reader, StoreError};

impl SocketSession {
    /// Answers a request about the player's account. It is the last stop, so it refuses any other request.
    pub(super) async fn manage_account(&self, request: Request, player: &Player) -> Result<Reply, Refusal> {
        let store = &self.handlers.store;
        let rename = async |change| self.change_name(player, change).await;
        let ok = |()| Reply::Ok { seq: None };
        match request {
            Request::Rename(it) => rename(NameChange::Rename(parse_name(&it.name)?)).await,
            Request::ClaimName(it) => rename(NameChange::Claim(parse_name(&it.name)?)).await,
            Request::Erase => rename(NameChange::Erase).await,
            Request::Transfer => {
                let valid_ms = TRANSFER_CODE_LIFETIME.as_millis() as u64;
                Ok(Reply::Transfer { code: player.issue_code(store).await?, valid_ms })
            }
            Request::NewToken => Ok(Reply::Token { token: player.issue_token(store).await? }),
            Request::Revoke(revoke) => player.revoke_all_but(store, &revoke.keep, &self.socket).await.map(ok),
            Request::SetPassword(request) => self.set_password(player, request.password).await.map(ok),
            Request::ConfirmPassword(request) => self.confirm_password(player, request.password).await.map(ok),
            Request::NewRecoveryCode => self.replace_recovery_code(player).await,
            Request::Devices => self.devices(player).await,
            Request::SignOut(request) => self.sign_out(player, request.device).await.map(ok),
            Request::Hello(_) => Err(Rejection::NotAllowed("This socket has said `hello` already.").into()),
            _ => Err(Refusal::new(ErrorCode::BadMessage, "This server does not serve that `type`.")),
        }
    }

    async fn change_name(&self, player: &Player, change: NameChange) -> Result<Reply, Refusal> {
        let who = player.handle();
        if !matches!(&change, NameChange::Claim(name) if *name == who.name && who.tag.is_none()) {
            self.require_password(player).await?;
        }
        self.handlers.renamer.rename(player, change, Some(&self.socket)).await.map(Reply::You)
    }

    async fn set_password(&self, player: &Player, password: Token) -> Result<(), Refusal> {
        let (store, who) = (&self.handlers.store, player.handle());
        store.format().require(Format::V2)?;
        let old = self.require_password(player).await?;
        if who.tag.is_some() && old.is_none() {
            return Err(Rejection::NotAllowed("Claim a name first. That is the name that you sign in with.").into());
        }
        let new = self.admission.run_hash(self.address, move || password::hash_new(&password, &who.name)).await??;
        let overtaken = || Rejection::NotAllowed("Your password has just been changed on another device.").into();
        player.set_password(store, old, new, self.socket.device()).await.map_err(|it| it.conflict_means(overtaken))?;
        self.socket.note_password_given();
        Ok(())
    }

    async fn replace_recovery_code(&self, player: &Player) -> Result<Reply, Refusal> {
        self.require_password(player).await?;
        let no_password = || Rejection::NotAllowed("Set a password first.").into();
        let code = player.replace_recovery_code(&self.handlers.store).await;
        Ok(Reply::RecoveryCode { code: code.map_err(|error| error.conflict_means(no_password))? })
    }

    async fn confirm_password(&self, player: &Player, given: Token) -> Result<(), Refusal> {
        let stored = self.password_hash(player).await?.ok_or(Rejection::NotAllowed("You have no password."))?;
        let is_right = move || password::matches(&given, Some(&stored));
        if !self.admission.check_guess(Ok::<_, String>(player.id), self.address, is_right).await? {
            return Err(Refusal::new(ErrorCode::BadLogin, "That is not your password."));
        }
        self.socket.note_password_given();
        Ok(())
    }

    /// Makes sure that the client has lately given the player's password, if there is one. Everything that changes how
    /// the player signs in calls this, so that whoever finds a device signed in cannot lock the owner out. Returns the
    /// password's hash.
    async fn require_password(&self, player: &Player) -> Result<Option<String>, Refusal> {
        let hash = self.password_hash(player).await?;
        if hash.is_some() && !self.socket.has_given_password_within(PASSWORD_REMEMBERED) {
            let message = "That changes how you sign in, so it needs your password. Change it in your account.";
            return Err(Refusal::new(ErrorCode::BadLogin, message));
        }
        Ok(hash)
    }

    async fn password_hash(&self, player: &Player) -> Result<Option<String>, StoreError> {
        let id = player.id;
        Ok(self.handlers.store.read_for_lists(move |db| db.password(id)).await?.hash)
    }

    async fn devices(&self, player: &Player) -> Result<Reply, Refusal> {
        let (id, own) = (player.id, self.socket.device());
        let read = move |db: Reader<'_>| Ok::<_, StoreError>((db.devices(id, DEVICES)?, db.password(id)?));
        let (devices, password) = self.handlers.store.read_for_lists(read).await?;
        let devices = devices.into_iter().map(|it| Device::new(hex(&it.id), it.name, it.seen_ms, it.id == own));
        Ok(Reply::Devices(Devices::new(devices.collect(), password.hash.is_some(), password.recovery_code.is_some())))
    }

    /// It succeeds for a device that is signed out already, so that it is safe to repeat.
    async fn sign_out(&self, player: &Player, device: Option<String>) -> Result<(), Refusal> {
        let bad_id = |_| Refusal::new(ErrorCode::BadMessage, "Field `device` must be an id from `devices`.");
        let parse = |id: String| u64::from_str_radix(id.trim(), 16).map(u64::to_be_bytes).map_err(bad_id);
        match player.sign_out(&self.handlers.store, device.map_or(Ok(self.socket.device()), parse)?).await {
            Ok(()) | Err(StoreError::Conflict) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

fn parse_name(text: &str) -> Result<Name, Rejection> {
    text.parse().map_err(Rejection::BadName)
}
