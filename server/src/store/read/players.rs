//! Queries that look up players by id, token, claimed name or level.

use std::ops::RangeInclusive;

use oxo_protocol::{Handle, Name, Occupant, PlayerId};
use oxo_rules::VariantSet;

use crate::common::uptime::wall_ms;
use crate::domain::room::{PlayerKind, SeatHolder};
use crate::store::error::StoreResult;
use crate::store::sql::param::{Params, params};
use crate::store::sql::{Reader, text_column};

/// The SHA-256 hash of a token or a transfer code. Only hashes are stored.
pub(crate) type TokenHash = [u8; 32];

/// A row of the table `players`.
#[derive(Clone, Debug)]
pub(crate) struct PlayerRecord {
    pub who: Handle,
    /// The level that it plays at, if the player is one of the server's computer opponents.
    pub level: Option<String>,
    /// The name of that level that is shown to people.
    pub title: Option<Name>,
    pub banned: bool,
    pub created_ms: i64,
    pub seen_ms: i64,
    /// How many times the player has revoked their other tokens.
    pub revocations: u32,
    /// The variants that their client named when they last signed in. They can be challenged only to these.
    pub variants: VariantSet,
}

impl PlayerRecord {
    pub(crate) fn new(who: Handle, level: Option<String>) -> Self {
        Self {
            who,
            level,
            title: None,
            banned: false,
            created_ms: wall_ms(),
            seen_ms: wall_ms(),
            revocations: 0,
            variants: VariantSet::default(),
        }
    }

    /// The name shown for a player who has erased theirs, or has expired.
    pub(crate) fn anonymous_name() -> Name {
        "Anonymous".parse().expect("that is a valid name")
    }

    pub(crate) fn kind(&self) -> PlayerKind {
        match self.level {
            Some(_) => PlayerKind::Computer,
            None if self.who.bot => PlayerKind::Bot,
            None => PlayerKind::Person,
        }
    }

    /// The player as clients see them in a seat. `alias` is the seat's name in a local game. Anyone may give a seat any
    /// name, so an alias always gets a tag, and cannot pass for a claimed name.
    pub(crate) fn occupant(&self, holder: &SeatHolder, alias: Option<&Name>) -> Occupant {
        let who = alias.map(|alias| Handle::new(self.who.player, alias.clone(), false, self.who.bot));
        let mut occupant = Occupant::new(who.unwrap_or_else(|| self.who.clone()), holder.symbol.clone());
        occupant.level.clone_from(&self.level);
        occupant.title.clone_from(&self.title);
        occupant
    }
}

impl Reader<'_> {
    /// Looks up an id that came from the store itself. If the player is gone it returns an anonymous placeholder,
    /// because a room that was called off can outlive an expired guest.
    pub(crate) fn player(self, id: PlayerId) -> StoreResult<PlayerRecord> {
        let gone = || PlayerRecord::new(Handle::new(id, PlayerRecord::anonymous_name(), false, false), None);
        Ok(self.players_between(id..=id)?.pop().unwrap_or_else(gone))
    }

    pub(crate) fn players_not_seen_since(self, time_ms: i64, limit: u32) -> StoreResult<Vec<PlayerId>> {
        self.all("SELECT id FROM players WHERE seen_ms < ? LIMIT ?", params![time_ms, limit], |row| {
            Ok(PlayerId(row.get(0)?))
        })
    }

    pub(crate) fn players_between(self, ids: RangeInclusive<PlayerId>) -> StoreResult<Vec<PlayerRecord>> {
        self.players_where("id BETWEEN ? AND ?", params![ids.start().0, ids.end().0])
    }

    pub(crate) fn player_with_token(self, token: &TokenHash) -> StoreResult<Option<PlayerRecord>> {
        Ok(self
            .players_where("id = (SELECT player FROM tokens WHERE hash = ? AND expires_ms IS NULL)", params![token])?
            .pop())
    }

    /// The player who made a transfer code, if it can still be used.
    pub(crate) fn player_with_code(self, code: &TokenHash) -> StoreResult<Option<PlayerRecord>> {
        let condition = "id = (SELECT player FROM tokens WHERE hash = ? AND expires_ms > ?)";
        Ok(self.players_where(condition, params![code, wall_ms()])?.pop())
    }

    /// The player who has claimed a name with this [skeleton](crate::domain::confusables::skeletons).
    pub(crate) fn player_with_claim(self, skeleton: &str) -> StoreResult<Option<PlayerRecord>> {
        Ok(self.players_where("id = (SELECT player FROM claims WHERE likeness = ?)", params![skeleton])?.pop())
    }

    pub(crate) fn player_of_level(self, level: &str) -> StoreResult<Option<PlayerRecord>> {
        Ok(self.players_where("level = ?", params![level])?.pop())
    }

    fn players_where(self, condition: &'static str, values: Params<'_>) -> StoreResult<Vec<PlayerRecord>> {
        let sql = format!(
            "SELECT id, name, claimed, bot, level, created_ms, seen_ms, banned, revocations, variants, title
             FROM players WHERE {condition}"
        );
        self.all(&sql, values, |row| {
            let who = Handle::new(PlayerId(row.get(0)?), text_column(row, 1)?, row.get(2)?, row.get(3)?);
            Ok(PlayerRecord {
                who,
                level: row.get(4)?,
                title: row.get::<Option<String>>(10)?.as_deref().map(Name::fitted),
                created_ms: row.get(5)?,
                seen_ms: row.get(6)?,
                banned: row.get(7)?,
                revocations: row.get(8)?,
                variants: VariantSet::from_names(row.get::<Option<String>>(9)?.unwrap_or_default().split(' ')),
            })
        })
    }
}
