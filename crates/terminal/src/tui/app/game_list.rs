//! The lists from which the user picks a game to resume, replay or watch.

use oxo_client::{Link, Locate};
use oxo_protocol::GameFilter;

use super::{App, MenuItem, error_to_notice};
use crate::connection::Location;
use crate::error::Halt;
use crate::text;
use crate::tui::widgets::picker::{Picked, Picker};

/// What choosing a row in a list of games does.
enum GameListRow {
    Game(Link),
    /// Fetches the location's next page of games, from this cursor.
    More(Location, Option<String>),
    /// Asks for an id or a link.
    ById,
}

impl<L: Locate + Clone> App<L> {
    pub(super) async fn list_games(
        &mut self,
        title: &'static str,
        filter: Option<GameFilter>,
        purpose: MenuItem,
    ) -> Result<(), Halt> {
        let mut picker = Picker::new(title, Vec::new());
        for location in self.connector.locations() {
            let rows = error_to_notice(self.fetch_rows(location, filter, None).await, &mut picker.notice)?;
            picker.items.extend(rows.unwrap_or_default());
        }
        if picker.items.is_empty() {
            picker.notice.get_or_insert("There are no games to list.".into());
        }
        picker.items.push(("Type an id or a link…".into(), GameListRow::ById));
        loop {
            let index = match self.run_picker(&mut picker).await? {
                Picked::Item(index) => index,
                Picked::Go => return self.open_destination().await,
                Picked::Back => return Ok(()),
            };
            match &picker.items[index].1 {
                GameListRow::More(location, cursor) => {
                    let rows = self.fetch_rows(location.clone(), filter, cursor.clone()).await?;
                    picker.items.splice(index..=index, rows);
                }
                GameListRow::ById => return self.ask_for_game(purpose).await,
                // A replay changes no game, so the list is still up to date and the user returns to it.
                GameListRow::Game(link) if purpose == MenuItem::Replay => {
                    error_to_notice(self.open_link(link, purpose, None).await, &mut picker.notice)?;
                }
                GameListRow::Game(link) => return self.open_link(link, purpose, None).await,
            }
        }
    }

    async fn fetch_rows(
        &mut self,
        location: Location,
        filter: Option<GameFilter>,
        cursor: Option<String>,
    ) -> Result<Vec<(String, GameListRow)>, Halt> {
        let fetch = async { self.connector.connect(&location).await?.list_games(filter, cursor).await };
        let Some(page) = self.terminal.wait_for(fetch).await?.transpose()? else { return Ok(Vec::new()) };
        let games =
            page.games.iter().map(|game| (text::game_summary(game), GameListRow::Game(location.link_to(game.game))));
        let more =
            page.next.map(|next| (format!("Older games {location}…"), GameListRow::More(location.clone(), Some(next))));
        Ok(games.chain(more).collect())
    }
}
