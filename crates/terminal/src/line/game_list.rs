//! Prints lists of games, a page at a time, and remembers which game each number stands for.

use oxo_client::{Link, Locate};
use oxo_protocol::GameFilter;

use super::console::Console;
use crate::connection::{Connector, Session};
use crate::error::Error;
use crate::text;

/// The games of one kind in all of the user's locations, as far as they have been printed.
pub(super) struct GameList {
    /// Which games are listed. `None` means all of the user's own.
    filter: Option<GameFilter>,
    /// The games in the order of their numbers, which start at 1.
    printed: Vec<Link>,
    /// The locations that have more pages, each with where its next page starts.
    remaining: Vec<(Session, Option<String>)>,
}

impl GameList {
    /// Prints the first page of each location.
    pub(super) async fn print(
        connector: &mut Connector<impl Locate + Clone>,
        console: &mut Console,
        filter: Option<GameFilter>,
    ) -> Result<Self, Error> {
        let mut list = Self { filter, printed: Vec::new(), remaining: Vec::new() };
        for location in connector.locations() {
            match connector.connect(&location).await {
                Ok(session) => list.remaining.push((session, None)),
                Err(error) => console.print(error.to_sentence()),
            }
        }
        list.print_more(console).await?;
        Ok(list)
    }

    /// Prints the next page of each location that has one.
    pub(super) async fn print_more(&mut self, console: &mut Console) -> Result<(), Error> {
        for (mut session, cursor) in std::mem::take(&mut self.remaining) {
            let page = session.list_games(self.filter, cursor).await?;
            let kind = match self.filter {
                Some(GameFilter::Active) => "unfinished games",
                Some(GameFilter::Finished) => "finished games",
                _ => "games",
            };
            match (self.filter == Some(GameFilter::Listed), page.games.is_empty()) {
                (false, true) => console.print(format!("You have no {kind} {}.", session.location)),
                (false, false) => console.print(format!("Your {kind} {}, newest first:", session.location)),
                (true, false) => console.print(format!("Listed games {}:", session.location)),
                (true, true) => {}
            }
            for game in &page.games {
                self.printed.push(session.location.link_to(game.game));
                let (number, summary) = (self.printed.len(), text::game_summary(game));
                // Scripts read the id at the start of the line, so in a pipe the number goes at the end.
                let is_interactive = console.is_interactive();
                console.print(if is_interactive {
                    format!("{number:3}. {summary}")
                } else {
                    format!("{summary}  [{number}]")
                });
            }
            if page.next.is_some() {
                console.print("For older ones, type more at the menu.");
                self.remaining.push((session, page.next));
            }
        }
        Ok(())
    }

    pub(super) fn has_more(&self) -> bool {
        !self.remaining.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.printed.is_empty()
    }

    /// Whether a number can refer to this list when the user is asked for a game of the kind `wanted`.
    pub(super) fn covers(&self, wanted: GameFilter) -> bool {
        self.filter.is_none_or(|filter| filter == wanted)
    }

    /// The game that was printed with this number. An error is the message to print.
    pub(super) fn by_number(&self, number: usize) -> Result<Link, String> {
        let link = number.checked_sub(1).and_then(|index| self.printed.get(index));
        link.cloned().ok_or_else(|| match self.printed.len() {
            0 => format!("There is no game {number}, as the list is empty."),
            count => format!("There is no game {number}. The list goes from 1 to {count}."),
        })
    }
}
