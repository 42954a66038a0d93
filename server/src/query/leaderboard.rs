//! The leaderboards: by wins, and by rating on each preset. Players with equal records share a rank.

use std::fmt;
use std::str::FromStr;

use oxo_protocol::{Handle, Leaderboard, LeaderboardQuery, Placing, PlayerId, Refusal, Reply, Tally};
use uuid::Uuid;

use super::Queries;
use super::pagination::Page;
use crate::common::format::Format;
use crate::store::{Ranking, RankingCursor, Reader, Standing};

impl Queries {
    pub(crate) async fn leaderboard(&self, request: LeaderboardQuery) -> Result<Reply, Refusal> {
        let (counts_by_name, format) = (self.counts_by_name, self.store.format());
        let read =
            move |db: Reader<'_>| if counts_by_name { by_name(db, request) } else { by_player(db, request, format) };
        Ok(Reply::Leaderboard(self.store.read_public(read).await?))
    }
}

/// Where a row stands on a leaderboard.
#[derive(Clone, Copy, Default)]
struct Position {
    /// How many rows there are down to this one.
    rows: u32,
    rank: u32,
    /// Whether the next row has the same rank.
    is_tied_with_next: bool,
}

/// Ranks the rows that follow the one at `above`. Rows for which `key` is equal share a rank.
fn rank<Row, Key: PartialEq>(mut above: Position, rows: Vec<Row>, key: impl Fn(&Row) -> Key) -> Vec<(Position, Row)> {
    let ties = Vec::from_iter(rows.windows(2).map(|pair| key(&pair[0]) == key(&pair[1])).chain([false]));
    let positions = ties.into_iter().map(|is_tied_with_next| {
        let rows = above.rows.saturating_add(1);
        above = Position { rows, rank: if above.is_tied_with_next { above.rank } else { rows }, is_tied_with_next };
        above
    });
    positions.zip(rows).collect()
}

fn by_player(db: Reader<'_>, request: LeaderboardQuery, format: Format) -> Result<Leaderboard, Refusal> {
    let (ranking, bots) = (request.preset.map_or(Ranking::Wins, Ranking::Rated), request.bots.unwrap_or_default());
    let rating = |standing: &Standing| request.preset.map(|_| standing.strength.to_wire());
    let key = |(_, standing): &(_, Standing)| match rating(standing) {
        Some(rating) => (Some((rating.rating, rating.provisional)), None),
        None => (None, Some(wins_and_losses(standing.tally))),
    };
    let fetch = |cursor: Option<Cursor>, limit| {
        let top = RankingCursor { sort_key: i64::MAX, player: PlayerId(Uuid::max()) };
        let Cursor { position, place } = cursor.unwrap_or(Cursor { position: Position::default(), place: top });
        Ok(rank(position, db.standings(ranking, bots, place, limit)?, key))
    };
    let (rows, next) =
        Page::parse(request.cursor.clone(), request.limit)?.fetch(fetch, |&(mut position, (place, _))| {
            // The next page may be asked of a node of the first release, which cannot read a cursor with a tie.
            position.is_tied_with_next &= format >= Format::V2;
            Cursor { position, place }
        })?;
    let mut players = Vec::new();
    for (position, (place, standing)) in rows {
        let mut placing = Placing::new(position.rank.into(), db.player(place.player)?.who, standing.tally);
        placing.rating = rating(&standing);
        players.push(placing);
    }
    Ok(Leaderboard::new(players, next))
}

/// The leaderboard of offline play. It counts wins by the name at the seat, and includes the computer's. It is short, so
/// each page is ranked from the top.
fn by_name(db: Reader<'_>, request: LeaderboardQuery) -> Result<Leaderboard, Refusal> {
    let fetch = |skip: Option<u32>, limit: u32| {
        let skip = skip.unwrap_or_default();
        let rows = db.offline_leaderboard(skip.saturating_add(limit))?;
        Ok(rank(Position::default(), rows, |row| wins_and_losses(row.2)).into_iter().skip(skip as usize).collect())
    };
    let (rows, next) = Page::parse(request.cursor, request.limit)?.fetch(fetch, |(position, _)| position.rows)?;
    let placing = |(position, (name, bot, tally)): (Position, _)| {
        let mut who = Handle::nobody(name);
        who.bot = bot;
        Placing::new(position.rank.into(), who, tally)
    };
    Ok(Leaderboard::new(rows.into_iter().map(placing).collect(), next))
}

/// What the leaderboards by wins are ordered by.
fn wins_and_losses(tally: Tally) -> (u64, u64) {
    (tally.wins, tally.losses)
}

/// The last row of a leaderboard's page. It includes the position, so that the next page need not count the rows above.
#[derive(Clone, Copy)]
struct Cursor {
    position: Position,
    place: RankingCursor,
}

/// Written as `ROWS.KEY.PLAYER`, and then `.RANK` if the next row is tied with this one.
impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { rows, rank, is_tied_with_next } = self.position;
        write!(f, "{rows}.{}.{}", self.place.sort_key, self.place.player.0.simple())?;
        if is_tied_with_next { write!(f, ".{rank}") } else { Ok(()) }
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [rows, sort_key, player, ref tie @ ..] = *text.splitn(4, '.').collect::<Vec<_>>() else { return Err(()) };
        let rank = tie.first().unwrap_or(&rows).parse().map_err(drop)?;
        let place = RankingCursor {
            sort_key: sort_key.parse().map_err(drop)?,
            player: PlayerId(player.parse().map_err(drop)?),
        };
        let position = Position { rows: rows.parse().map_err(drop)?, rank, is_tied_with_next: !tie.is_empty() };
        Ok(Self { position, place })
    }
}
