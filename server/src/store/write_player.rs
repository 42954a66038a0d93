//! The statements that change players and their tokens.

use std::time::Duration;

use oxo_protocol::{Name, PlayerId};
use rusqlite::{Connection, params};

use super::{PlayerRecord, StoreError, TokenHash};
use crate::uptime::wall_ms;

pub(crate) enum PlayerChange {
    Add(PlayerRecord, Option<TokenHash>),
    Rename(PlayerId, Name),
    /// Replaces the player's transfer code, if they have one.
    IssueCode {
        player: PlayerId,
        code: TokenHash,
        valid: Duration,
    },
    /// A conflict if the code is unknown, used or too old.
    RedeemCode {
        code: TokenHash,
        token: TokenHash,
    },
}

pub(super) fn change(db: &Connection, change: &PlayerChange) -> Result<(), StoreError> {
    let run = |sql, params: &[&dyn rusqlite::ToSql]| db.prepare_cached(sql)?.execute(params);
    match change {
        PlayerChange::Add(PlayerRecord { id, name, bot, level }, token) => {
            let sql = "INSERT INTO players (id, name, bot, level, created_ms) VALUES (?, ?, ?, ?, ?)";
            run(sql, params![id.0, name.as_str(), bot, level, wall_ms()])?;
            if let Some(token) = token {
                run("INSERT INTO tokens (hash, player) VALUES (?, ?)", params![token, id.0])?;
            }
        }
        PlayerChange::Rename(id, name) => {
            run("UPDATE players SET name = ? WHERE id = ?", params![name.as_str(), id.0])?;
        }
        PlayerChange::IssueCode { player, code, valid } => {
            let sql = "INSERT OR REPLACE INTO tokens (hash, player, expires_ms) VALUES (?, ?, ?)";
            run(sql, params![code, player.0, wall_ms() + valid.as_millis() as i64])?;
        }
        PlayerChange::RedeemCode { code, token } => {
            let sql = "UPDATE tokens SET hash = ?, expires_ms = NULL WHERE hash = ? AND expires_ms > ?";
            if run(sql, params![token, code, wall_ms()])? == 0 {
                return Err(StoreError::Conflict);
            }
        }
    }
    Ok(())
}
