//! Writes to what a player signs in with: their tokens, their transfer code, their password and their recovery code.

use std::time::Duration;

use oxo_protocol::{Name, PlayerId};

use crate::common::uptime::wall_ms;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, conflict_unless, run};
use crate::store::{DeviceId, TokenHash};

/// A change to one player's credentials. Those that delete a token also count a revocation, which tells the other
/// nodes to close the player's sockets.
pub(crate) enum CredentialChange {
    AddToken(TokenHash),
    /// Records that a token was used just now, and what its device calls itself.
    DeviceSeen(TokenHash, Option<Name>),
    /// Deletes one device's token. It is a conflict if the player has no such device.
    SignOut(DeviceId),
    /// Deletes all other tokens. It is a conflict unless the token to keep is the player's.
    RevokeAllBut(TokenHash),
    /// Stores a transfer code, with which another device gets a token. It replaces any earlier code.
    IssueCode {
        code: TokenHash,
        valid: Duration,
    },
    /// Exchanges a transfer code for a token. It is a conflict if the code is unknown, used or expired.
    RedeemCode {
        code: TokenHash,
        token: TokenHash,
    },
    /// Adds a token. It is a conflict unless the password's hash is still the one that was `checked`.
    SignIn {
        checked: String,
        token: TokenHash,
    },
    /// Stores a password. It is a conflict unless the hash is still `old`. If there was one, all devices but `by` are
    /// signed out.
    SetPassword {
        old: Option<String>,
        new: String,
        by: DeviceId,
    },
    /// Replaces the recovery code. It is a conflict if the player has no password.
    SetRecoveryCode(TokenHash),
    /// Uses up the recovery code, and leaves the player with a new password, a new code and one token. It is a conflict
    /// if `code` is wrong.
    Recover {
        code: TokenHash,
        new_password: String,
        new_code: TokenHash,
        token: TokenHash,
    },
    /// Leaves the player with nothing but this recovery code.
    Reset(TokenHash),
}

pub(super) fn change(db: &Connection, player: PlayerId, change: &CredentialChange) -> StoreResult<()> {
    match change {
        CredentialChange::AddToken(token) => add_token(db, player, token),
        CredentialChange::DeviceSeen(token, name) => {
            let sql = "UPDATE tokens SET seen_ms = ?, device = coalesce(?, device) WHERE hash = ?";
            run(db, sql, params![wall_ms(), name.as_ref().map(Name::as_str), token]).map(drop)
        }
        CredentialChange::SignOut(device) => {
            let sql = "DELETE FROM tokens WHERE player = ? AND substr(hash, 1, 8) = ? AND expires_ms IS NULL";
            conflict_unless(run(db, sql, params![player.0, device])? > 0)?;
            // That device may have made a transfer code, with which it could come back.
            delete_transfer_code(db, player)?;
            count_revocation(db, player)
        }
        CredentialChange::RevokeAllBut(token) => {
            conflict_unless(Reader(db).player_with_token(token)?.is_some_and(|owner| owner.who.player == player))?;
            revoke(db, player, token.first_chunk())
        }
        CredentialChange::IssueCode { code, valid } => {
            delete_transfer_code(db, player)?;
            let sql = "INSERT INTO tokens (hash, player, expires_ms) VALUES (?, ?, ?)";
            run(db, sql, params![code, player.0, wall_ms() + valid.as_millis() as i64]).map(drop)
        }
        CredentialChange::RedeemCode { code, token } => {
            let sql =
                "UPDATE tokens SET hash = ?1, expires_ms = NULL, seen_ms = ?3 WHERE hash = ?2 AND expires_ms > ?3";
            conflict_unless(run(db, sql, params![token, code, wall_ms()])? == 1)
        }
        CredentialChange::SignIn { checked, token } => {
            conflict_unless(Reader(db).password(player)?.hash.as_ref() == Some(checked))?;
            add_token(db, player, token)
        }
        CredentialChange::SetPassword { old, new, by } => {
            let stored = Reader(db).password(player)?;
            conflict_unless(stored.hash == *old)?;
            store_password(db, player, Some(new), stored.recovery_code.as_ref())?;
            if old.is_some() { revoke(db, player, Some(by)) } else { Ok(()) }
        }
        CredentialChange::SetRecoveryCode(code) => {
            let sql = "UPDATE passwords SET recovery_code = ? WHERE player = ? AND hash IS NOT NULL";
            conflict_unless(run(db, sql, params![code, player.0])? == 1)
        }
        CredentialChange::Recover { code, new_password, new_code, token } => {
            conflict_unless(Reader(db).password(player)?.recovery_code == Some(*code))?;
            store_password(db, player, Some(new_password), Some(new_code))?;
            revoke(db, player, None)?;
            add_token(db, player, token)
        }
        CredentialChange::Reset(code) => {
            store_password(db, player, None, Some(code))?;
            revoke(db, player, None)
        }
    }
}

pub(super) fn add_token(db: &Connection, player: PlayerId, token: &TokenHash) -> StoreResult<()> {
    run(db, "INSERT INTO tokens (hash, player, seen_ms) VALUES (?, ?, ?)", params![token, player.0, wall_ms()])
        .map(drop)
}

/// Deletes the player's password and recovery code. Their devices stay signed in.
pub(super) fn erase_password(db: &Connection, player: PlayerId) -> StoreResult<()> {
    run(db, "DELETE FROM passwords WHERE player = ?", params![player.0]).map(drop)
}

fn store_password(
    db: &Connection,
    player: PlayerId,
    hash: Option<&String>,
    code: Option<&TokenHash>,
) -> StoreResult<()> {
    let sql = "INSERT INTO passwords (player, hash, recovery_code) VALUES (?, ?, ?)
               ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, recovery_code = excluded.recovery_code";
    run(db, sql, params![player.0, hash, code]).map(drop)
}

/// Deletes the player's transfer code, and the token of every device but `keep`.
fn revoke(db: &Connection, player: PlayerId, keep: Option<&DeviceId>) -> StoreResult<()> {
    run(db, "DELETE FROM tokens WHERE player = ? AND substr(hash, 1, 8) IS DISTINCT FROM ?", params![player.0, keep])?;
    count_revocation(db, player)
}

fn delete_transfer_code(db: &Connection, player: PlayerId) -> StoreResult<()> {
    run(db, "DELETE FROM tokens WHERE player = ? AND expires_ms IS NOT NULL", params![player.0]).map(drop)
}

fn count_revocation(db: &Connection, player: PlayerId) -> StoreResult<()> {
    run(db, "UPDATE players SET revocations = revocations + 1 WHERE id = ?", params![player.0]).map(drop)
}
