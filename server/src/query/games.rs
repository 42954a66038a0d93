//! Lists of games.

use std::collections::HashMap;

use oxo_protocol::{
    ErrorCode, GameFilter, GameId, GamePage, GameSummary, Games, HasRuleset, PlayerId, Rating, Refusal, Reply, Status,
};
use oxo_rules::{Ruleset, Seat};

use super::Queries;
use super::pagination::{Page, require_asker};
use super::profiles::find_player;
use super::search::Conditions;
use crate::domain::room::{LobbyList, SeatHolder};
use crate::store::{GameList, ListedGame, Ranking, Reader, StoreError};

impl Queries {
    pub(crate) async fn games(&self, asker: Option<PlayerId>, request: Games) -> Result<Reply, Refusal> {
        let (active_of, now) = (asker.filter(|_| request.filter == Some(GameFilter::Active)), self.store.clock.now());
        // A player's own games and the lobby's must be up to date.
        if request.player.as_ref().is_some_and(|name| !self.may_be_asker(name, asker))
            || request.filter == Some(GameFilter::Recent)
            || asker.is_none() && request.filter.is_none()
        {
            return self.store.read_public(move |db| list_games(db, asker, request)).await.map(Reply::Games);
        }
        let read = move |db: Reader<'_>| {
            let mut page = list_games(db, asker, request)?;
            let running = active_of.map(|player| db.games_with_running_clock(player)).transpose()?.unwrap_or_default();
            let deadlines: HashMap<_, _> = running.iter().filter_map(|it| Some((it.room, it.deadline?))).collect();
            for game in &mut page.games {
                game.time_left_ms = deadlines.get(&game.game.room).map(|deadline| deadline.millis_after(now));
            }
            Ok(Reply::Games(page))
        };
        self.store.read_for_lists(read).await
    }

    /// The ruleset of a game, or `None` if there is no such game.
    pub(crate) async fn ruleset_of_game(&self, game: GameId) -> Result<Option<Ruleset>, StoreError> {
        self.store.read_for_lists(move |db| db.game(game).map(|found| found?.listing.ruleset())).await
    }

    /// The ratings of a game's players, by seat.
    pub(crate) async fn ratings(&self, game: GameId) -> Result<Reply, Refusal> {
        let read = move |db: Reader<'_>| {
            let no_such_game = || Refusal::new(ErrorCode::NoSuchRoom, format!("There is no game {game}."));
            let found = db.game(game)?.ok_or_else(no_such_game)?;
            let game = GameId { number: Some(found.listing.number), ..game };
            Ok(Reply::Ratings { game, ratings: ratings_in(db, &found)? })
        };
        self.store.read_for_lists(read).await
    }
}

pub(super) fn list_games(db: Reader<'_>, asker: Option<PlayerId>, request: Games) -> Result<GamePage, Refusal> {
    let list = match (request.filter, request.player) {
        (Some(_), Some(_)) => {
            return Err(Refusal::new(ErrorCode::BadMessage, "Give a `filter` or a `player`, not both."));
        }
        (None, Some(player)) => GameList::Public(find_player(db, &player)?.who.player),
        (None, None) => asker.map_or(GameList::LobbyList(LobbyList::Recent), GameList::Own),
        (Some(GameFilter::Active), None) => GameList::OwnUnfinished(require_asker(asker)?),
        (Some(GameFilter::Finished), None) => GameList::OwnFinished(require_asker(asker)?),
        (Some(GameFilter::Challenges), None) => GameList::ChallengesTo(require_asker(asker)?),
        (Some(GameFilter::Open), None) => GameList::LobbyList(LobbyList::Open),
        (Some(GameFilter::Live), None) => GameList::LobbyList(LobbyList::Live),
        (Some(GameFilter::Recent), None) => GameList::LobbyList(LobbyList::Recent),
        (Some(_), None) => GameList::OpenOrLive,
    };
    let (page, conditions) = (Page::parse(request.cursor, request.limit)?, Conditions::of(request.search)?);
    if conditions.are_empty() {
        return Ok(game_page(db, asker, list, page)?);
    }
    let keep = |game: Option<ListedGame>| {
        Ok(game.map(|game| summarize(db, asker, game)).transpose()?.filter(|it| conditions.match_played(it)))
    };
    let (games, next) = page.search(|before, limit| db.games(list, before, limit), keep)?;
    Ok(GamePage::new(games, next))
}

pub(super) fn game_page(
    db: Reader<'_>,
    asker: Option<PlayerId>,
    list: GameList,
    page: Page<i64>,
) -> Result<GamePage, StoreError> {
    let (games, next) = page.fetch(|before, limit| db.games(list, before.unwrap_or(i64::MAX), limit), |row| row.0)?;
    let summaries = games.into_iter().filter_map(|(_, game)| Some(summarize(db, asker, game?)));
    Ok(GamePage::new(summaries.collect::<Result<_, _>>()?, next))
}

/// A stored game as a list shows it, with its players' present names.
pub(super) fn summarize(db: Reader<'_>, asker: Option<PlayerId>, game: ListedGame) -> Result<GameSummary, StoreError> {
    let (listing, aliases) = (&game.listing, db.aliases(game.room)?);
    let mut seats = Vec::new();
    for (index, holder) in listing.seats.iter().enumerate() {
        let alias = aliases.get(index).and_then(Option::as_ref);
        seats
            .push(holder.as_ref().map(|it| db.player(it.player).map(|player| player.occupant(it, alias))).transpose()?);
    }
    let is_askers = |seat: &Seat| matches!(listing.seats.get(seat.index()), Some(Some(it)) if Some(it.player) == asker);
    let (winner, why) = listing.result().unzip();
    let id = GameId { room: game.room, number: Some(listing.number) };
    let mut summary = GameSummary::new(id, listing.status(), listing.size, listing.k, game.created_ms);
    summary.seats = seats;
    summary.you = Seat::all().filter(is_askers).collect();
    summary.turn = game.turn.filter(|_| listing.status() != Status::Finished);
    (summary.winner, summary.reason) = (winner.flatten(), why.map(Into::into));
    summary.clock = listing.clock.map(Into::into);
    listing.ruleset().inspect(|ruleset| summary.set_ruleset(ruleset));
    summary.ratings = ratings_in(db, &game)?;
    summary.challenged = listing.challenged.map(|player| db.player(player)).transpose()?.map(|player| player.who);
    summary.tournament = listing.tournament;
    Ok(summary)
}

/// Each seat's rating after the game, or its present rating if the game has not been rated. Empty for an unrated room.
fn ratings_in(db: Reader<'_>, game: &ListedGame) -> Result<Vec<Option<Rating>>, StoreError> {
    let Some(preset) = game.listing.rated_on() else { return Ok(Vec::new()) };
    let rating = |&SeatHolder { player, .. }: &SeatHolder| match db.rating_after(game.position, player)? {
        Some(rating) => Ok(rating),
        None => Ok(db.standing(player, Ranking::Rated(preset))?.strength.to_wire()),
    };
    game.listing.seats.iter().map(|seat| seat.as_ref().map(rating).transpose()).collect()
}
