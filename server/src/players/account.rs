//! What a player can change about themselves: their name, and their tokens.

use oxo_protocol::{ErrorCode, Handle, Name, Refusal, Token};
use sha2::{Digest, Sha256};

use super::Player;
use crate::common::constants::TRANSFER_CODE_LIFETIME;
use crate::domain::confusables::{looks_tagged, skeletons};
use crate::outbound::CloseReason;
use crate::store::{PlayerChange, PlayerRecord, Store, StoreError, TokenHash};

pub(crate) enum NameChange {
    Rename(Name),
    Claim(Name),
    Erase,
}

impl Player {
    pub(crate) async fn take_name(&self, store: &Store, naming: NameChange) -> Result<Handle, Refusal> {
        let named = |name, claimed| Handle::new(self.id, name, claimed, self.handle().bot);
        let (who, change): (_, fn(Handle) -> PlayerChange) = match naming {
            NameChange::Claim(name) if looks_tagged(&name) => {
                return Err(Refusal::new(ErrorCode::BadName, "A claimed name cannot hold a #, which marks a tag."));
            }
            NameChange::Claim(name) if skeletons(&name).iter().any(String::is_empty) => {
                return Err(Refusal::new(
                    ErrorCode::BadName,
                    "A claimed name needs a character that every font knows.",
                ));
            }
            NameChange::Rename(name) => (named(name, false), PlayerChange::Rename),
            NameChange::Claim(name) => (named(name, true), PlayerChange::Rename),
            NameChange::Erase => (named(PlayerRecord::no_name(), false), PlayerChange::Erase),
        };
        match store.change_player(change(who.clone())).await {
            Err(StoreError::Conflict) => Err(Refusal::new(
                ErrorCode::NameTaken,
                "Another player has claimed that name, or one that looks like it.",
            )),
            Err(error) => Err(error.into()),
            Ok(()) => {
                self.record.lock().who = who.clone();
                self.note_change();
                Ok(who)
            }
        }
    }

    pub(crate) async fn set_banned(&self, store: &Store, banned: bool) -> Result<(), StoreError> {
        store.change_player(PlayerChange::Ban(self.id, banned)).await?;
        self.record.lock().banned = banned;
        self.note_change();
        self.peers().iter().filter(|_| banned).for_each(|peer| peer.dismiss(CloseReason::Banned));
        Ok(())
    }

    pub(crate) async fn issue_code(&self, store: &Store) -> Result<Token, StoreError> {
        let code = Token::random();
        let change = PlayerChange::IssueCode { player: self.id, code: hash(&code), valid: TRANSFER_CODE_LIFETIME };
        store.change_player(change).await.map(|()| code)
    }

    pub(crate) async fn issue_token(&self, store: &Store) -> Result<Token, StoreError> {
        let token = Token::random();
        store.change_player(PlayerChange::AddToken(self.id, hash(&token))).await.map(|()| token)
    }

    pub(crate) async fn revoke_all_but(&self, store: &Store, keep: &Token) -> Result<(), Refusal> {
        match store.change_player(PlayerChange::RevokeAllBut(self.id, hash(keep))).await {
            Err(StoreError::Conflict) => {
                Err(Refusal::new(ErrorCode::BadToken, "The token to keep is not one of yours."))
            }
            Err(error) => Err(error.into()),
            Ok(()) => {
                self.record.lock().revocations += 1;
                self.note_change();
                Ok(())
            }
        }
    }

    /// Takes on what another node has stored. Returns whether the name has changed.
    pub(crate) fn update(&self, stored: &PlayerRecord) -> bool {
        let before = std::mem::replace(&mut *self.record.lock(), stored.clone());
        let why = stored.banned.then_some(CloseReason::Banned);
        let why = why.or((stored.revocations > before.revocations).then_some(CloseReason::Revoked));
        why.inspect(|&why| self.peers().iter().for_each(|peer| peer.dismiss(why)));
        stored.who != before.who
    }

    fn note_change(&self) {
        self.directory.changes.note(self.id);
        self.directory.abroad.iter().for_each(|abroad| abroad.note_change(self.id));
    }
}

/// Trades a transfer code for a new token of the same player.
pub(crate) async fn redeem(store: &Store, code: &Token) -> Result<Option<Token>, StoreError> {
    let token = Token::random();
    match store.change_player(PlayerChange::RedeemCode { code: hash(code), token: hash(&token) }).await {
        Err(StoreError::Conflict) => Ok(None),
        redeemed => redeemed.map(|()| Some(token)),
    }
}

/// A token is random and long, so a fast hash with no salt is enough.
pub(super) fn hash(token: &Token) -> TokenHash {
    Sha256::digest(token.reveal()).into()
}
