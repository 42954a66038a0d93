//! What a player can change about themselves: their name, and their tokens.

use oxo_protocol::{ErrorCode, Handle, Name, Refusal, Token};
use sha2::{Digest, Sha256};

use super::Player;
use crate::common::constants::TRANSFER_CODE_LIFE;
use crate::domain::confusables::{likenesses, seems_tagged};
use crate::outbound::Dismissal;
use crate::store::{PlayerChange, PlayerRecord, Store, StoreError, TokenHash};

pub(crate) enum Naming {
    Rename(Name),
    Claim(Name),
    Erase,
}

impl Player {
    pub(crate) async fn take_name(&self, store: &Store, naming: Naming) -> Result<Handle, Refusal> {
        let named = |name, claimed| Handle::new(self.id, name, claimed, self.handle().bot);
        let (who, change): (_, fn(Handle) -> PlayerChange) = match naming {
            Naming::Claim(name) if seems_tagged(&name) => {
                return Err(Refusal::new(ErrorCode::BadName, "A claimed name cannot hold a #, which marks a tag."));
            }
            Naming::Claim(name) if likenesses(&name).iter().any(String::is_empty) => {
                return Err(Refusal::new(
                    ErrorCode::BadName,
                    "A claimed name needs a character that every font knows.",
                ));
            }
            Naming::Rename(name) => (named(name, false), PlayerChange::Rename),
            Naming::Claim(name) => (named(name, true), PlayerChange::Rename),
            Naming::Erase => (named(PlayerRecord::no_name(), false), PlayerChange::Erase),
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
        self.peers().iter().filter(|_| banned).for_each(|peer| peer.dismiss(Dismissal::Banned));
        Ok(())
    }

    pub(crate) async fn issue_code(&self, store: &Store) -> Result<Token, StoreError> {
        let code = Token::random();
        let change = PlayerChange::IssueCode { player: self.id, code: hash(&code), valid: TRANSFER_CODE_LIFE };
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
        let why = stored.banned.then_some(Dismissal::Banned);
        let why = why.or((stored.revocations > before.revocations).then_some(Dismissal::Revoked));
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
