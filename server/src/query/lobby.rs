//! The stored part of the lobby.

use oxo_protocol::Lobby;
use oxo_protocol::limits::PAGE_DEFAULT;

use super::games::{game_page, summarize};
use super::pagination::Page;
use super::tournaments::tournament_page;
use crate::domain::room::LobbyList;
use crate::store::{GameList, Reader, StoreError, TournamentList};

/// The lobby's open games, live games and tournaments. The matchmaker's queue is not stored, so the caller adds that.
pub(crate) fn stored_lobby(db: Reader<'_>) -> Result<Lobby, StoreError> {
    let first = Page { cursor: None, limit: PAGE_DEFAULT };
    let mut lobby = Lobby::default();
    lobby.open = game_page(db, None, GameList::LobbyList(LobbyList::Open), first)?;
    lobby.live = game_page(db, None, GameList::LobbyList(LobbyList::Live), first)?;
    lobby.featured = db.featured_game()?.map(|game| summarize(db, None, game)).transpose()?;
    // With the turn in it, the lobby would change at every move and be sent to its followers again.
    lobby.live.games.iter_mut().chain(&mut lobby.featured).for_each(|game| game.turn = None);
    lobby.tournaments = tournament_page(db, TournamentList::OpenOrRunning, first)?.tournaments;
    Ok(lobby)
}
