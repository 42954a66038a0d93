//! A player's tokens, devices and recovery code. Whatever signs a device out also closes its sockets.

use std::time::Duration;

use oxo_protocol::{ErrorCode, Name, Refusal, Token};
use sha2::{Digest, Sha256};

use super::player::Player;
use crate::common::constants::TRANSFER_CODE_LIFETIME;
use crate::common::uptime::time_since;
use crate::domain::password::{canonical_code, new_recovery_code};
use crate::outbound::{CloseReason, SocketHandle};
use crate::store::{CredentialChange, DeviceId, DeviceRecord, Store, StoreError, TokenHash};

/// A device's last visit is saved at most this often, so that most sign-ins write nothing.
const DEVICE_SEEN_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);

/// Getting a token. Those that take a secret fail with [`StoreError::Conflict`] if it is not valid any more.
impl Player {
    pub(crate) async fn issue_token(&self, store: &Store) -> Result<Token, StoreError> {
        self.store_new_token(store, CredentialChange::AddToken).await
    }

    /// Creates a transfer code, which another device can exchange once for a token of this player.
    pub(crate) async fn issue_code(&self, store: &Store) -> Result<Token, StoreError> {
        self.store_new_token(store, |code| CredentialChange::IssueCode { code, valid: TRANSFER_CODE_LIFETIME }).await
    }

    pub(crate) async fn redeem_code(&self, store: &Store, code: &Token) -> Result<Token, StoreError> {
        self.store_new_token(store, |token| CredentialChange::RedeemCode { code: hash(code), token }).await
    }

    /// `checked` is the hash that the password was found to match.
    pub(crate) async fn sign_in(&self, store: &Store, checked: String) -> Result<Token, StoreError> {
        self.store_new_token(store, |token| CredentialChange::SignIn { checked, token }).await
    }

    /// Exchanges the recovery code for a new password, and signs out every socket but `by`. Returns the new token and the
    /// new code.
    pub(crate) async fn recover(
        &self,
        store: &Store,
        code: &Token,
        new_password: String,
        by: &SocketHandle,
    ) -> Result<(Token, Token), StoreError> {
        let next = new_recovery_code();
        let (code, new_code) = (hash_recovery_code(code), hash_recovery_code(&next));
        let change = |token| CredentialChange::Recover { code, new_password, new_code, token };
        let token = self.store_new_token(store, change).await?;
        self.close_revoked(|socket| socket.id != by.id);
        Ok((token, next))
    }

    async fn store_new_token(
        &self,
        store: &Store,
        change: impl FnOnce(TokenHash) -> CredentialChange,
    ) -> Result<Token, StoreError> {
        let token = Token::random();
        store.change_credentials(self.id, change(hash(&token))).await.map(|()| token)
    }

    /// Records that a device has signed in, and its name. `known` is what is stored of it, or `None` if its token was
    /// made just now. A failure must not keep the player from their games, and only leaves their list of devices out of date.
    pub(crate) async fn record_device(
        &self,
        store: &Store,
        token: &Token,
        known: Option<DeviceRecord>,
        name: Option<Name>,
    ) {
        let is_recent =
            known.as_ref().is_none_or(|it| it.seen_ms.is_some_and(|time| time_since(time) < DEVICE_SEEN_INTERVAL));
        if !is_recent || name.is_some() && name != known.and_then(|it| it.name) {
            let _ = store.change_credentials(self.id, CredentialChange::DeviceSeen(hash(token), name)).await;
        }
    }
}

/// Replacing secrets, and signing devices out.
impl Player {
    /// Stores the hash of a password in place of `old`. If there was one, every device but `by` is signed out.
    pub(crate) async fn set_password(
        &self,
        store: &Store,
        old: Option<String>,
        new: String,
        by: DeviceId,
    ) -> Result<(), StoreError> {
        let is_change = old.is_some();
        store.change_credentials(self.id, CredentialChange::SetPassword { old, new, by }).await?;
        if is_change {
            self.close_revoked(|socket| socket.device() != by);
        }
        Ok(())
    }

    pub(crate) async fn replace_recovery_code(&self, store: &Store) -> Result<Token, StoreError> {
        let code = new_recovery_code();
        store.change_credentials(self.id, CredentialChange::SetRecoveryCode(hash_recovery_code(&code))).await?;
        Ok(code)
    }

    /// Deletes the password and all tokens. Returns the recovery code, which is then the only way in.
    pub(crate) async fn reset_password(&self, store: &Store) -> Result<Token, StoreError> {
        let code = new_recovery_code();
        store.change_credentials(self.id, CredentialChange::Reset(hash_recovery_code(&code))).await?;
        self.close_revoked(|_| true);
        Ok(code)
    }

    pub(crate) async fn sign_out(&self, store: &Store, device: DeviceId) -> Result<(), StoreError> {
        store.change_credentials(self.id, CredentialChange::SignOut(device)).await?;
        self.close_revoked(|socket| socket.device() == device);
        Ok(())
    }

    /// Revokes every token except `keep`, and closes every socket except `by`.
    pub(crate) async fn revoke_all_but(&self, store: &Store, keep: &Token, by: &SocketHandle) -> Result<(), Refusal> {
        let not_yours = || Refusal::new(ErrorCode::BadToken, "The token to keep is not one of yours.");
        let change = CredentialChange::RevokeAllBut(hash(keep));
        store.change_credentials(self.id, change).await.map_err(|error| error.conflict_means(not_yours))?;
        by.set_device(device_of(keep));
        self.close_revoked(|socket| socket.id != by.id);
        Ok(())
    }

    /// Closes some of this node's sockets after a revocation. Other nodes close all of theirs, and those whose token is
    /// still valid connect again.
    fn close_revoked(&self, is_revoked: impl Fn(&SocketHandle) -> bool) {
        self.record.lock().revocations += 1;
        self.publish_change();
        self.sockets().iter().filter(|it| is_revoked(it)).for_each(|socket| socket.close(CloseReason::Revoked));
    }
}

/// The form in which a token is stored. A token is long and random, so a fast hash with no salt is enough.
pub(super) fn hash(token: &Token) -> TokenHash {
    Sha256::digest(token.reveal()).into()
}

pub(crate) fn hash_recovery_code(code: &Token) -> TokenHash {
    hash(&canonical_code(code))
}

pub(crate) fn device_of(token: &Token) -> DeviceId {
    *hash(token).first_chunk().expect("a hash is longer than a device's id")
}
