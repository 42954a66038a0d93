//! Writes to players and their claimed names.

use oxo_protocol::{Handle, Name, PlayerId};
use oxo_rules::VariantSet;

use super::{credentials, library};
use crate::common::uptime::wall_ms;
use crate::domain::confusables::skeletons;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, conflict_unless, run};
use crate::store::{PlayerRecord, TokenHash};

pub(crate) enum PlayerChange {
    /// Creates a player, with their first token if they have one. It is a conflict if a computer opponent of that level
    /// exists.
    Add(PlayerRecord, Option<TokenHash>),
    /// Changes a player's name. A name without a tag is claimed for them alone, so it is a conflict if another player
    /// has claimed one that looks like it.
    Rename(Handle),
    /// Like `Rename`, but also deletes the password, the library, and the names that the player gave to seats in local games.
    Erase(Handle),
    /// Records a visit, which postpones a guest's expiry. It is a conflict if the player has already expired.
    Seen(PlayerId),
    /// Records the variants that the player's client can play.
    Variants(PlayerId, VariantSet),
    /// Bans the player, or with `false` lifts the ban.
    Ban(PlayerId, bool),
    /// Takes the player off the leaderboards, or with `false` puts them back.
    Strike(PlayerId, bool),
    /// Records the name to show for one of the computer's levels.
    Title(PlayerId, Name),
}

pub(super) fn change(db: &Connection, change: &PlayerChange) -> StoreResult<()> {
    match change {
        PlayerChange::Add(
            PlayerRecord { who, level, banned, created_ms, seen_ms, revocations, variants, .. },
            token,
        ) => {
            let sql = "INSERT INTO players (id, name, claimed, bot, level, banned, created_ms, seen_ms, revocations, variants)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
            let (id, name, claimed, variants) = (who.player.0, who.name.as_str(), who.tag.is_none(), names(*variants));
            let values = params![id, name, claimed, who.bot, level, banned, created_ms, seen_ms, revocations, variants];
            conflict_unless(run(db, sql, values)? == 1)?;
            insert_claims(db, who)?;
            token.map_or(Ok(()), |token| credentials::add_token(db, who.player, &token))
        }
        PlayerChange::Rename(who) => rename(db, who),
        PlayerChange::Erase(who) => {
            credentials::erase_password(db, who.player)?;
            library::erase(db, who.player)?;
            super::chat::erase(db, who.player)?;
            run(db, "DELETE FROM aliases WHERE player = ?", params![who.player.0])?;
            // `household` is the offline leaderboard. Only offline play fills it, and there all its names belong to the
            // machine's one user.
            run(db, "DELETE FROM household", params![])?;
            rename(db, who)
        }
        PlayerChange::Seen(player) => conflict_unless(mark_seen(db, *player)?),
        PlayerChange::Variants(player, variants) => {
            run(db, "UPDATE players SET variants = ? WHERE id = ?", params![names(*variants), player.0]).map(drop)
        }
        PlayerChange::Ban(player, banned) => {
            run(db, "UPDATE players SET banned = ? WHERE id = ?", params![banned, player.0])?;
            update_pool(db, *player)
        }
        PlayerChange::Strike(player, struck) => {
            run(db, "UPDATE players SET struck = ? WHERE id = ?", params![struck, player.0])?;
            update_pool(db, *player)
        }
        PlayerChange::Title(player, title) => {
            run(db, "UPDATE players SET title = ? WHERE id = ?", params![title.as_str(), player.0]).map(drop)
        }
    }
}

/// Records that the player was seen now. Returns false if there is no such player.
pub(super) fn mark_seen(db: &Connection, player: PlayerId) -> StoreResult<bool> {
    Ok(run(db, "UPDATE players SET seen_ms = ? WHERE id = ?", params![wall_ms(), player.0])? == 1)
}

/// Takes a banned or struck player off the leaderboards, and puts any other back. The column `pool` is 0 for people and
/// 1 for bots, plus 2 for those who are left out.
fn update_pool(db: &Connection, player: PlayerId) -> StoreResult<()> {
    let sql =
        "UPDATE standings SET pool = pool % 2 + 2 * (SELECT count(*) FROM players WHERE id = ?1 AND (banned OR struck))
               WHERE player = ?1";
    run(db, sql, params![player.0]).map(drop)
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

/// The skeletons that a name reserves, which are stored in `claims.likeness`. A name with a tag reserves none.
fn claims_of(who: &Handle) -> Vec<String> {
    if who.tag.is_none() { skeletons(&who.name) } else { Vec::new() }
}

/// The value of the column `variants`.
fn names(variants: VariantSet) -> String {
    Vec::from_iter(variants.names()).join(" ")
}
