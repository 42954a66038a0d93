//! Queries for games and lists of games. The column `shelf` holds a game's [`LobbyList`], if it is in one.

use oxo_protocol::{GameId, PlayerId, RoomId};
use oxo_rules::Seat;

use crate::common::uptime::Uptime;
use crate::domain::room::{Listing, LobbyList};
use crate::store::compression::decompress_object;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, Row, text_column};

#[derive(Clone, Copy, Debug)]
pub(crate) enum GameList {
    Own(PlayerId),
    OwnUnfinished(PlayerId),
    OwnFinished(PlayerId),
    /// The challenges that wait for this player's answer.
    ChallengesTo(PlayerId),
    /// A player's games in listed rooms.
    Public(PlayerId),
    LobbyList(LobbyList),
    OpenOrLive,
}

pub(crate) struct ListedGame {
    /// The id of the game's row, which is also its page cursor.
    pub position: i64,
    pub room: RoomId,
    pub listing: Listing,
    /// The seat to move in the room's latest game, which may be a later game than this one.
    pub turn: Option<Seat>,
    pub created_ms: i64,
    /// When the running clock of the room's latest game reaches zero.
    pub deadline: Option<Uptime>,
}

const GAMES: &str =
    "SELECT games.id, room, listing, turn, created_ms, deadline FROM games JOIN rooms ON rooms.id = games.room";

impl Reader<'_> {
    /// Up to `limit` games with a position below `before`, newest first, each with its position. A game whose row
    /// cannot be read is `None`.
    pub(crate) fn games(self, list: GameList, before: i64, limit: u32) -> StoreResult<Vec<(i64, Option<ListedGame>)>> {
        let in_lobby = |condition| format!("SELECT id AS game FROM games INDEXED BY games_by_shelf WHERE {condition}");
        let own = |finished| format!("SELECT game FROM game_players WHERE player = ?1 AND finished = {finished}");
        let page = |all| format!("SELECT game FROM ({all}) AS list WHERE game < ?2 ORDER BY game DESC LIMIT ?3");
        let (positions, player) = match list {
            // The index has a player's finished games apart from the others, so a page of each is merged.
            GameList::Own(player) => {
                let pages = [false, true].map(|finished| format!("SELECT game FROM ({}) AS page", page(own(finished))));
                (pages.join(" UNION ALL "), Some(player))
            }
            GameList::OwnUnfinished(player) => (own(false), Some(player)),
            GameList::OwnFinished(player) => (own(true), Some(player)),
            GameList::ChallengesTo(player) => {
                ("SELECT id AS game FROM games WHERE challenged = ?1".into(), Some(player))
            }
            GameList::Public(player) => (
                "SELECT game FROM game_players INDEXED BY game_players_listed WHERE player = ?1 AND listed".into(),
                Some(player),
            ),
            GameList::LobbyList(lobby_list) => (in_lobby(format!("shelf = {}", lobby_list as u8)), None),
            GameList::OpenOrLive => (in_lobby("shelf IN (0, 1)".into()), None),
        };
        let sql = format!("{GAMES} WHERE games.id IN ({}) ORDER BY games.id DESC", page(positions));
        let readable = |row: &Row<'_>| {
            Ok((row.get(0)?, listed_game(row).inspect_err(|error| tracing::debug!(%error, "a game is left out")).ok()))
        };
        self.all(&sql, params![player.map(|it| it.0), before, limit], readable)
    }

    /// Looks up one game. An id without a game number means the room's latest game.
    pub(crate) fn game(self, game: GameId) -> StoreResult<Option<ListedGame>> {
        let sql = format!("{GAMES} WHERE room = ?1 AND number BETWEEN ?2 AND ?3 ORDER BY number DESC LIMIT 1");
        self.one(
            &sql,
            params![game.room.as_str(), game.number.unwrap_or(1), game.number.unwrap_or(u32::MAX)],
            listed_game,
        )
    }

    /// The player's games in which a clock is running.
    pub(crate) fn games_with_running_clock(self, player: PlayerId) -> StoreResult<Vec<ListedGame>> {
        let sql = "SELECT games.id, room, listing, turn, created_ms, deadline
                   FROM game_players INDEXED BY game_players_live
                   JOIN games ON games.id = game_players.game JOIN rooms ON rooms.id = games.room
                   WHERE game_players.player = ? AND game_players.live AND deadline IS NOT NULL";
        let readable = |row: &Row<'_>| Ok(listed_game(row).ok());
        Ok(self.all(sql, params![player.0], readable)?.into_iter().flatten().collect())
    }

    /// The live game that the lobby features: the one with the highest score in the column `appeal`.
    pub(crate) fn featured_game(self) -> StoreResult<Option<ListedGame>> {
        let best = "SELECT id FROM games INDEXED BY games_by_appeal WHERE shelf = 1 ORDER BY appeal DESC, id LIMIT 1";
        Ok(self
            .one(&format!("{GAMES} WHERE games.id = ({best})"), params![], |row| Ok(listed_game(row).ok()))?
            .flatten())
    }
}

fn listed_game(row: &Row<'_>) -> StoreResult<ListedGame> {
    let turn = row.get::<Option<u8>>(3)?.and_then(|seat| seat.try_into().ok());
    Ok(ListedGame {
        position: row.get(0)?,
        room: text_column(row, 1)?,
        listing: serde_json::from_str(&decompress_object(row.get(2)?)?)?,
        turn,
        created_ms: row.get(4)?,
        deadline: row.get::<Option<u64>>(5)?.map(Uptime),
    })
}
