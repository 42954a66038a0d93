//! The statements that change players, their names and their tokens.

use std::time::Duration;

use oxo_protocol::{Handle, PlayerId};

use crate::common::uptime::wall_ms;
use crate::domain::confusables::skeletons;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, conflict_unless, run};
use crate::store::{PlayerRecord, TokenHash};

pub(crate) enum PlayerChange {
    /// A conflict if its level has a bot already.
    Add(PlayerRecord, Option<TokenHash>),
    /// A name without a tag is a claim: a conflict if another player has claimed its like.
    Rename(Handle),
    /// As `Rename`, and forgets the names of the player's seats too.
    Erase(Handle),
    /// A conflict if the player has expired.
    Seen(PlayerId),
    Ban(PlayerId, bool),
    AddToken(PlayerId, TokenHash),
    /// A conflict unless the token to keep is the player's.
    RevokeAllBut(PlayerId, TokenHash),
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

pub(super) fn change(db: &Connection, change: &PlayerChange) -> StoreResult<()> {
    match change {
        PlayerChange::Add(PlayerRecord { who, level, banned, created_ms, seen_ms, revocations }, token) => {
            let sql = "INSERT INTO players (id, name, claimed, bot, level, banned, created_ms, seen_ms, revocations)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
            let (id, name, claimed) = (who.player.0, who.name.as_str(), who.tag.is_none());
            conflict_unless(
                run(db, sql, params![id, name, claimed, who.bot, level, banned, created_ms, seen_ms, revocations])?
                    == 1,
            )?;
            insert_claims(db, who)?;
            token.map_or(Ok(()), |token| add_token(db, who.player, &token))
        }
        PlayerChange::Rename(who) => rename(db, who),
        PlayerChange::Erase(who) => {
            run(db, "DELETE FROM aliases WHERE player = ?", params![who.player.0])?;
            // Only offline play fills this, and there it has no owner but whoever sits at the machine.
            run(db, "DELETE FROM household", params![])?;
            rename(db, who)
        }
        PlayerChange::Seen(player) => conflict_unless(mark_seen(db, *player)?),
        PlayerChange::Ban(player, banned) => {
            run(db, "UPDATE players SET banned = ? WHERE id = ?", params![banned, player.0])?;
            run(db, "UPDATE standings SET pool = pool % 2 + 2 * ? WHERE player = ?", params![banned, player.0])
                .map(drop)
        }
        PlayerChange::AddToken(player, token) => add_token(db, *player, token),
        PlayerChange::RevokeAllBut(player, token) => {
            conflict_unless(Reader(db).player_with_token(token)?.is_some_and(|owner| owner.who.player == *player))?;
            run(db, "UPDATE players SET revocations = revocations + 1 WHERE id = ?", params![player.0])?;
            run(db, "DELETE FROM tokens WHERE player = ? AND hash <> ?", params![player.0, token]).map(drop)
        }
        PlayerChange::IssueCode { player, code, valid } => {
            run(db, "DELETE FROM tokens WHERE player = ? AND expires_ms IS NOT NULL", params![player.0])?;
            let sql = "INSERT INTO tokens (hash, player, expires_ms) VALUES (?, ?, ?)";
            run(db, sql, params![code, player.0, wall_ms() + valid.as_millis() as i64]).map(drop)
        }
        PlayerChange::RedeemCode { code, token } => {
            let sql = "UPDATE tokens SET hash = ?, expires_ms = NULL WHERE hash = ? AND expires_ms > ?";
            conflict_unless(run(db, sql, params![token, code, wall_ms()])? == 1)
        }
    }
}

/// False if there is no such player.
pub(super) fn mark_seen(db: &Connection, player: PlayerId) -> StoreResult<bool> {
    Ok(run(db, "UPDATE players SET seen_ms = ? WHERE id = ?", params![wall_ms(), player.0])? == 1)
}

fn add_token(db: &Connection, player: PlayerId, token: &TokenHash) -> StoreResult<()> {
    run(db, "INSERT INTO tokens (hash, player) VALUES (?, ?)", params![token, player.0]).map(drop)
}

fn rename(db: &Connection, who: &Handle) -> StoreResult<()> {
    for skeleton in claims_of(who) {
        conflict_unless(Reader(db).player_with_claim(&skeleton)?.is_none_or(|owner| owner.who.player == who.player))?;
    }
    let sql = "UPDATE players SET name = ?, claimed = ? WHERE id = ?";
    run(db, sql, params![who.name.as_str(), who.tag.is_none(), who.player.0])?;
    run(db, "DELETE FROM claims WHERE player = ?", params![who.player.0])?;
    insert_claims(db, who)
}

fn insert_claims(db: &Connection, who: &Handle) -> StoreResult<()> {
    let sql = "INSERT INTO claims (likeness, player) VALUES (?, ?) ON CONFLICT DO NOTHING";
    claims_of(who).iter().try_for_each(|skeleton| run(db, sql, params![skeleton, who.player.0]).map(drop))
}

fn claims_of(who: &Handle) -> Vec<String> {
    if who.tag.is_none() { skeletons(&who.name) } else { Vec::new() }
}
