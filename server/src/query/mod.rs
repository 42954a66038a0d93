//! Lists, profiles and leaderboards, for the socket and for HTTP alike. Each is one read of the store.

pub(crate) mod analysis;
mod games;
mod pagination;
mod players;
pub(crate) mod reminders;
pub(crate) mod rooms;

use std::collections::HashMap;

use oxo_protocol::limits::PAGE_DEFAULT;
use oxo_protocol::{
    ErrorCode, LeaderboardQuery, Lobby, PlayerId, Refusal, Reply, Tournament, TournamentId, TournamentPage, Tournaments,
};

pub(crate) use games::{games, ratings, summarize};
pub(crate) use players::find_player;

use crate::domain::room::LobbyList;
use crate::domain::tournament;
use crate::players::Players;
use crate::store::{GameList, Reader, Store, StoreError, TournamentList};
use pagination::Page;

pub(crate) async fn profile(
    store: &Store,
    present: &Players,
    asker: Option<PlayerId>,
    name: String,
) -> Result<Reply, Refusal> {
    let read = move |db: Reader<'_>| Ok::<_, Refusal>(players::profile(db, asker, find_player(db, &name)?)?);
    let mut profile = store.query(read).await?;
    profile.online = present.is_online(profile.who.player);
    Ok(Reply::Profile(Box::new(profile)))
}

pub(crate) async fn leaderboard(
    store: &Store,
    counts_by_name: bool,
    query: LeaderboardQuery,
) -> Result<Reply, Refusal> {
    let board = if counts_by_name { players::offline_leaderboard } else { players::leaderboard };
    Ok(Reply::Leaderboard(store.query(move |db| board(db, query)).await?))
}

/// From the store alone, so that reading one neither loads its director nor keeps a room waiting.
pub(crate) async fn tournament(store: &Store, present: &Players, id: TournamentId) -> Result<Tournament, Refusal> {
    let read = move |db: Reader<'_>| {
        let Some(found) = tournament::Tournament::replay(id, &db.tournament_log(id)?)? else { return Ok(None) };
        let names = found.members().into_iter().map(|id| Ok((id, db.player(id)?.who)));
        let names: HashMap<_, _> = names.collect::<Result<_, StoreError>>()?;
        Ok::<_, StoreError>(Some(found.view(|id| names[&id].clone(), |_| false)))
    };
    let mut found = store.query(read).await?.ok_or_else(|| no_such_tournament(id))?;
    found.entrants.iter_mut().for_each(|entrant| entrant.online = present.is_online(entrant.who.player));
    Ok(found)
}

pub(crate) fn no_such_tournament(id: TournamentId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchTournament, format!("There is no tournament {id}."))
}

/// All of the lobby that the store knows.
pub(crate) fn lobby(db: Reader<'_>) -> Result<Lobby, StoreError> {
    let first = Page { cursor: None, limit: PAGE_DEFAULT };
    let mut lobby = Lobby::default();
    lobby.open = games::page(db, None, GameList::LobbyList(LobbyList::Open), first)?;
    lobby.live = games::page(db, None, GameList::LobbyList(LobbyList::Live), first)?;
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
    let list =
        if request.mine == Some(true) { TournamentList::Of(pagination::own(asker)?) } else { TournamentList::Listed };
    Ok(tournament_page(db, list, Page::asked(request.cursor, request.limit)?)?)
}

fn tournament_page(db: Reader<'_>, list: TournamentList, page: Page<i64>) -> Result<TournamentPage, StoreError> {
    let (rows, next) =
        page.fill(|before, limit| db.tournaments(list, before.unwrap_or(i64::MAX), limit), |row| row.0)?;
    let summaries = rows.into_iter().map(|(_, id, it)| Ok(it.summary(id, db.player(it.settings.organiser)?.who)));
    Ok(TournamentPage::new(summaries.collect::<Result<_, StoreError>>()?, next))
}
