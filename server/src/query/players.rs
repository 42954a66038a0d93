//! Finding a player, their profile, and the leaderboards.

use std::fmt;
use std::str::FromStr;

use oxo_protocol::limits::{HISTORY_POINTS, RIVALS};
use oxo_protocol::{
    ErrorCode, Handle, Leaderboard, LeaderboardQuery, Name, Placing, PlayerId, Profile, RatingHistory, Refusal, Rival,
};
use oxo_rules::Preset;
use uuid::Uuid;

use super::pagination::Page;
use crate::domain::confusables::skeletons;
use crate::store::{PlayerRecord, Ranking, RankingCursor, Reader, StoreError};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// By their id, by a claimed name, or as `name#tag`. A name may be typed in any way that looks like it.
pub(crate) fn find_player(db: Reader<'_>, text: &str) -> Result<PlayerRecord, Refusal> {
    let looks = |name: &str| name.parse::<Name>().map(|name| skeletons(&name)).unwrap_or_default();
    let tagged = text.rsplit_once('#').and_then(|(name, tag)| Some((looks(name), PlayerId::with_tag(tag.trim())?)));
    let found = if let Ok(id) = text.trim().parse() {
        db.players_between(PlayerId(id)..=PlayerId(id))?.pop()
    } else if let Some((wanted, ids)) = tagged {
        db.players_between(ids)?.into_iter().find(|it| skeletons(&it.who.name).iter().any(|key| wanted.contains(key)))
    } else {
        looks(text).iter().find_map(|key| db.player_with_claim(key).transpose()).transpose()?
    };
    let hint = "There is no such player. A name that is not claimed needs its tag, as in Ada#k7m2.";
    found.ok_or_else(|| Refusal::new(ErrorCode::NoSuchPlayer, hint))
}

/// All but `online`, which the store does not know.
pub(crate) fn profile(db: Reader<'_>, asker: Option<PlayerId>, of: PlayerRecord) -> Result<Profile, StoreError> {
    let (player, mut ratings, mut rivals) = (of.who.player, Vec::new(), Vec::new());
    for &preset in Preset::ALL {
        let standing = db.standing(player, Ranking::Rated(preset))?;
        if standing.played_ms.is_some() {
            let (current, mut history) =
                (standing.strength.shown(), db.rating_history(player, preset, HISTORY_POINTS)?);
            // Two profiles' exact times would show who played whom in private.
            history.iter_mut().for_each(|point| point.at_ms -= point.at_ms % DAY_MS - DAY_MS / 2);
            ratings.push(RatingHistory::new(preset, current, standing.tally.games(), history));
        }
    }
    // Whom somebody plays in private is their own affair.
    for (opponent, tally) in db.rivals(player, asker != Some(player), RIVALS)? {
        rivals.push(Rival::new(db.player(opponent)?.who, tally));
    }
    let against_you = asker.map(|asker| db.rivalry(player, asker)).transpose()?.flatten().map(|(tally, _)| tally);
    let (PlayerRecord { who, created_ms, .. }, tally) = (of, db.standing(player, Ranking::Wins)?.tally);
    let mut profile = Profile::new(who, created_ms, tally.games(), tally);
    (profile.ratings, profile.rivals, profile.against_you) = (ratings, rivals, against_you);
    Ok(profile)
}

pub(crate) fn leaderboard(db: Reader<'_>, request: LeaderboardQuery) -> Result<Leaderboard, Refusal> {
    let (board, bots) = (request.preset.map_or(Ranking::Wins, Ranking::Rated), request.bots.unwrap_or_default());
    let fetch = |cursor: Option<Cursor>, limit| {
        let top = Cursor { rank: 0, place: RankingCursor { merit: i64::MAX, player: PlayerId(Uuid::max()) } };
        let Cursor { rank, place } = cursor.unwrap_or(top);
        Ok(Vec::from_iter((u64::from(rank) + 1..).zip(db.standings(board, bots, place, limit)?)))
    };
    let page = Page::asked(request.cursor, request.limit)?;
    let (rows, next) = page.fill(fetch, |&(rank, (place, _))| Cursor { rank: rank as u32, place })?;
    let mut players = Vec::new();
    for (rank, (place, standing)) in rows {
        let mut placing = Placing::new(rank, db.player(place.player)?.who, standing.tally);
        placing.rating = request.preset.map(|_| standing.strength.shown());
        players.push(placing);
    }
    Ok(Leaderboard::new(players, next))
}

/// The one leaderboard of offline play: wins by name, the computer's among them.
pub(crate) fn offline_leaderboard(db: Reader<'_>, request: LeaderboardQuery) -> Result<Leaderboard, Refusal> {
    let fetch = |skip: Option<u32>, limit| {
        let skip = u64::from(skip.unwrap_or_default());
        Ok(Vec::from_iter((skip + 1..).zip(db.offline_leaderboard(skip, limit)?)))
    };
    let (rows, next) = Page::asked(request.cursor, request.limit)?.fill(fetch, |&(rank, _)| rank as u32)?;
    let placing = |(rank, (name, bot, tally))| {
        let mut who = Handle::nobody(name);
        who.bot = bot;
        Placing::new(rank, who, tally)
    };
    Ok(Leaderboard::new(rows.into_iter().map(placing).collect(), next))
}

/// The last row of a leaderboard's page. It carries the rank along, which would otherwise have to be counted.
#[derive(Clone, Copy)]
struct Cursor {
    rank: u32,
    place: RankingCursor,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.rank, self.place.merit, self.place.player.0.simple())
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [rank, merit, player] = *text.split('.').collect::<Vec<_>>() else { return Err(()) };
        let place =
            RankingCursor { merit: merit.parse().map_err(drop)?, player: PlayerId(player.parse().map_err(drop)?) };
        Ok(Self { rank: rank.parse().map_err(drop)?, place })
    }
}
