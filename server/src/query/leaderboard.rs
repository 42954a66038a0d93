//! The leaderboards: by wins, and by rating on each preset.

use std::fmt;
use std::str::FromStr;

use oxo_protocol::{Handle, Leaderboard, LeaderboardQuery, Placing, PlayerId, Refusal, Reply};
use uuid::Uuid;

use super::Queries;
use super::pagination::Page;
use crate::store::{Ranking, RankingCursor, Reader};

impl Queries {
    pub(crate) async fn leaderboard(&self, request: LeaderboardQuery) -> Result<Reply, Refusal> {
        let read = if self.counts_by_name { by_name } else { by_player };
        Ok(Reply::Leaderboard(self.store.read_for_lists(move |db| read(db, request)).await?))
    }
}

fn by_player(db: Reader<'_>, request: LeaderboardQuery) -> Result<Leaderboard, Refusal> {
    let (ranking, bots) = (request.preset.map_or(Ranking::Wins, Ranking::Rated), request.bots.unwrap_or_default());
    let fetch = |cursor: Option<Cursor>, limit| {
        let top = Cursor { rank: 0, place: RankingCursor { sort_key: i64::MAX, player: PlayerId(Uuid::max()) } };
        let Cursor { rank, place } = cursor.unwrap_or(top);
        Ok(Vec::from_iter((u64::from(rank) + 1..).zip(db.standings(ranking, bots, place, limit)?)))
    };
    let page = Page::parse(request.cursor, request.limit)?;
    let (rows, next) = page.fetch(fetch, |&(rank, (place, _))| Cursor { rank: rank as u32, place })?;
    let mut players = Vec::new();
    for (rank, (place, standing)) in rows {
        let mut placing = Placing::new(rank, db.player(place.player)?.who, standing.tally);
        placing.rating = request.preset.map(|_| standing.strength.to_wire());
        players.push(placing);
    }
    Ok(Leaderboard::new(players, next))
}

/// The leaderboard of offline play. It counts wins by the name at the seat, and includes the computer's.
fn by_name(db: Reader<'_>, request: LeaderboardQuery) -> Result<Leaderboard, Refusal> {
    let fetch = |skip: Option<u32>, limit| {
        let skip = u64::from(skip.unwrap_or_default());
        Ok(Vec::from_iter((skip + 1..).zip(db.offline_leaderboard(skip, limit)?)))
    };
    let (rows, next) = Page::parse(request.cursor, request.limit)?.fetch(fetch, |&(rank, _)| rank as u32)?;
    let placing = |(rank, (name, bot, tally))| {
        let mut who = Handle::nobody(name);
        who.bot = bot;
        Placing::new(rank, who, tally)
    };
    Ok(Leaderboard::new(rows.into_iter().map(placing).collect(), next))
}

/// The last row of a leaderboard's page. It includes the rank, so that the next page need not count the rows above it.
#[derive(Clone, Copy)]
struct Cursor {
    rank: u32,
    place: RankingCursor,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.rank, self.place.sort_key, self.place.player.0.simple())
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [rank, sort_key, player] = *text.split('.').collect::<Vec<_>>() else { return Err(()) };
        let place = RankingCursor {
            sort_key: sort_key.parse().map_err(drop)?,
            player: PlayerId(player.parse().map_err(drop)?),
        };
        Ok(Self { rank: rank.parse().map_err(drop)?, place })
    }
}
