//! Changes to a player's stored record: their name, their variants and a ban.

use oxo_protocol::{ErrorCode, Handle, Name, Refusal};
use oxo_rules::VariantSet;
use uuid::Uuid;

use super::player::Player;
use crate::domain::confusables::{looks_tagged, skeletons};
use crate::outbound::CloseReason;
use crate::store::{PlayerChange, PlayerRecord, Store, StoreError};

pub(crate) enum NameChange {
    /// Takes a name that others may have too. It is shown with the player's tag.
    Rename(Name),
    /// Reserves a name, so that nobody else can claim it or one that looks like it.
    Claim(Name),
    /// Replaces the name with a placeholder wherever it is stored.
    Erase,
}

impl Player {
    /// Stores a new name. Rooms that show the old one are not told; `rooms::Renamer` does both.
    pub(crate) async fn change_name(&self, store: &Store, new: NameChange) -> Result<Handle, Refusal> {
        let named = |name, claimed| Handle::new(self.id, name, claimed, self.handle().bot);
        let (who, change): (_, fn(Handle) -> PlayerChange) = match new {
            NameChange::Claim(name) if looks_tagged(&name) => {
                return Err(Refusal::new(ErrorCode::BadName, "A claimed name cannot hold a #, which marks a tag."));
            }
            NameChange::Claim(name) if skeletons(&name).iter().any(String::is_empty) => {
                return Err(Refusal::new(
                    ErrorCode::BadName,
                    "A claimed name needs a character that every font knows.",
                ));
            }
            NameChange::Claim(name) if is_reserved(&name) => {
                let message = "That name cannot be claimed. It stands for an erased name, or would not work in a link.";
                return Err(Refusal::new(ErrorCode::BadName, message));
            }
            NameChange::Rename(name) => (named(name, false), PlayerChange::Rename),
            NameChange::Claim(name) => (named(name, true), PlayerChange::Rename),
            NameChange::Erase => (named(PlayerRecord::anonymous_name(), false), PlayerChange::Erase),
        };
        match store.change_player(change(who.clone())).await {
            Err(StoreError::Conflict) => Err(Refusal::new(
                ErrorCode::NameTaken,
                "Another player has claimed that name, or one that looks like it.",
            )),
            Err(error) => Err(error.into()),
            Ok(()) => {
                self.record.lock().who = who.clone();
                self.publish_change();
                Ok(who)
            }
        }
    }

    /// Bans the player and closes their sockets, or lifts the ban.
    pub(crate) async fn set_banned(&self, store: &Store, banned: bool) -> Result<(), StoreError> {
        store.change_player(PlayerChange::Ban(self.id, banned)).await?;
        self.record.lock().banned = banned;
        self.publish_change();
        if banned {
            self.close_sockets(CloseReason::Banned);
        }
        Ok(())
    }

    /// Records the variants that the player's client can play, if they have changed. A failure only leaves the old
    /// ones, and must not keep the player from their games.
    pub(crate) async fn record_variants(&self, store: &Store, variants: VariantSet) {
        let has_changed = self.record.lock().variants != variants;
        if has_changed && store.change_player(PlayerChange::Variants(self.id, variants)).await.is_ok() {
            self.record.lock().variants = variants;
            self.publish_change();
        }
    }

    /// Replaces the cached record with one that another node has stored, and closes the player's sockets if it shows a
    /// ban or a revocation. Returns whether the name has changed.
    pub(crate) fn update(&self, stored: &PlayerRecord) -> bool {
        let before = std::mem::replace(&mut *self.record.lock(), stored.clone());
        if stored.banned {
            self.close_sockets(CloseReason::Banned);
        } else if stored.revocations > before.revocations {
            self.close_sockets(CloseReason::Revoked);
        }
        stored.who != before.who
    }

    fn close_sockets(&self, reason: CloseReason) {
        self.sockets().iter().for_each(|socket| socket.close(reason));
    }

    /// Invalidates reads of the record that are under way on this node, and the other nodes' cached copies.
    pub(super) fn publish_change(&self) {
        self.directory.changes.record(self.id);
        self.directory.remote.invalidate(self.id);
    }
}

/// Whether the name looks like that of a player who has erased theirs, or could not follow `/p/` in a profile's link. A
/// browser resolves `.` and `..` as folders, and the server takes a UUID for a player's id.
fn is_reserved(name: &Name) -> bool {
    let anonymous = skeletons(&PlayerRecord::anonymous_name());
    matches!(name.as_str(), "." | "..")
        || name.as_str().parse::<Uuid>().is_ok()
        || skeletons(name).iter().any(|key| anonymous.contains(key))
}
