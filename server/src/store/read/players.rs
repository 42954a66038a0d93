//! Players, by whatever is known of them.

use std::ops::RangeInclusive;

use oxo_protocol::{Handle, Name, Occupant, PlayerId};
use rusqlite::Params;

use crate::room::{Kind, Sitter};
use crate::store::sql::{Found, Reader, text};
use crate::store::{StoreError, TokenHash};

#[derive(Clone, Debug)]
pub(crate) struct PlayerRecord {
    pub who: Handle,
    /// Set for the server's own bots.
    pub level: Option<String>,
    pub created_ms: i64,
}

impl PlayerRecord {
    pub(crate) fn kind(&self) -> Kind {
        match self.level {
            Some(_) => Kind::Computer,
            None if self.who.bot => Kind::Bot,
            None => Kind::Person,
        }
    }

    /// Anyone may give a seat any name, so a seat's own name never goes without a tag.
    pub(crate) fn seated(&self, sitter: &Sitter, alias: Option<&Name>) -> Occupant {
        let who = alias.map(|alias| Handle::new(self.who.player, alias.clone(), false, self.who.bot));
        let mut occupant = Occupant::new(who.unwrap_or_else(|| self.who.clone()), sitter.symbol.clone());
        occupant.level.clone_from(&self.level);
        occupant
    }
}

impl Reader<'_> {
    /// For an id that the store itself has named.
    pub(crate) fn player(self, id: PlayerId) -> Found<PlayerRecord> {
        let player = self.players_between(id..=id)?.pop();
        player.ok_or_else(|| StoreError::Unreadable(format!("player {} is missing", id.0)))
    }

    pub(crate) fn players_between(self, ids: RangeInclusive<PlayerId>) -> Found<Vec<PlayerRecord>> {
        self.players_where("id BETWEEN ? AND ?", [ids.start().0, ids.end().0])
    }

    pub(crate) fn player_with_token(self, token: &TokenHash) -> Found<Option<PlayerRecord>> {
        Ok(self.players_where("id = (SELECT player FROM tokens WHERE hash = ? AND expires_ms IS NULL)", [token])?.pop())
    }

    pub(crate) fn player_with_claim(self, likeness: &str) -> Found<Option<PlayerRecord>> {
        Ok(self.players_where("id = (SELECT player FROM claims WHERE likeness = ?)", [likeness])?.pop())
    }

    pub(crate) fn player_of_level(self, level: &str) -> Found<Option<PlayerRecord>> {
        Ok(self.players_where("level = ?", [level])?.pop())
    }

    fn players_where(self, condition: &'static str, values: impl Params) -> Found<Vec<PlayerRecord>> {
        let sql = format!("SELECT id, name, claimed, bot, level, created_ms FROM players WHERE {condition}");
        self.all(&sql, values, |row| {
            let who = Handle::new(PlayerId(row.get(0)?), text(row, 1)?, row.get(2)?, row.get(3)?);
            Ok(PlayerRecord { who, level: row.get(4)?, created_ms: row.get(5)? })
        })
    }
}
