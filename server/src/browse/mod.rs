//! Lists, profiles and leaderboards, for the socket and for HTTP alike. Each is one read of the store.

mod games;
mod page;
mod players;

use oxo_protocol::limits::PAGE_DEFAULT;
use oxo_protocol::{LeaderboardQuery, Lobby, PlayerId, Refusal, Reply, TournamentPage, Tournaments};

pub(crate) use games::{games, ratings, summarize};
pub(crate) use players::find_player;

use crate::app::App;
use crate::room::Shelf;
use crate::store::{GameList, Reader, StoreError, TournamentList};
use page::Page;

pub(crate) async fn profile(app: &App, asker: Option<PlayerId>, name: String) -> Result<Reply, Refusal> {
    let read = move |db: Reader<'_>| Ok::<_, Refusal>(players::profile(db, asker, find_player(db, &name)?)?);
    let mut profile = app.store.browse(read).await?;
    profile.online = app.players.get(profile.who.player).is_some_and(|player| player.is_online());
    Ok(Reply::Profile(Box::new(profile)))
}

pub(crate) async fn leaderboard(app: &App, query: LeaderboardQuery) -> Result<Reply, Refusal> {
    let board = if app.counts_by_name { players::household } else { players::leaderboard };
    Ok(Reply::Leaderboard(app.store.browse(move |db| board(db, query)).await?))
}

/// All of the lobby that the store knows.
pub(crate) fn lobby(db: Reader<'_>) -> Result<Lobby, StoreError> {
    let first = Page { cursor: None, limit: PAGE_DEFAULT };
    let mut lobby = Lobby::default();
    lobby.open = games::page(db, None, GameList::Shelf(Shelf::Open), first)?;
    lobby.live = games::page(db, None, GameList::Shelf(Shelf::Live), first)?;
    lobby.featured = db.featured_game()?.map(|game| summarize(db, None, game)).transpose()?;
    lobby.live.games.iter_mut().chain(&mut lobby.featured).for_each(|game| game.turn = None);
    lobby.tournaments = tournament_page(db, TournamentList::OnShow, first)?.tournaments;
    Ok(lobby)
}

pub(crate) fn tournaments(
    db: Reader<'_>,
    asker: Option<PlayerId>,
    request: Tournaments,
) -> Result<TournamentPage, Refusal> {
    let list = if request.mine == Some(true) { TournamentList::Of(page::own(asker)?) } else { TournamentList::Listed };
    Ok(tournament_page(db, list, Page::asked(request.cursor, request.limit)?)?)
}

fn tournament_page(db: Reader<'_>, list: TournamentList, page: Page<i64>) -> Result<TournamentPage, StoreError> {
    let (rows, next) =
        page.fill(|before, limit| db.tournaments(list, before.unwrap_or(i64::MAX), limit), |row| row.0)?;
    let summaries = rows.into_iter().map(|(_, id, it)| Ok(it.summary(id, db.player(it.charter.organiser)?.who)));
    Ok(TournamentPage { tournaments: summaries.collect::<Result<_, StoreError>>()?, next })
}
