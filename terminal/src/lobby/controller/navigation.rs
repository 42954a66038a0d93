//! Which page is showing, and its sheet.

use oxo_client::Locate;

use super::page::Page;
use super::{Front, Hall, account};
use crate::lobby::menu_page::Sheet;
use crate::lobby::pages::{home, players, tournament};

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    pub(super) fn sheet(&self) -> Sheet {
        match (self.pages.last(), &self.tournament) {
            (Some(Page::Lobby), _) => home::lobby(&self.lobby, &self.challenges, &self.me, &self.visit.place),
            (Some(Page::Terms(wish)), _) => home::terms(wish, &self.me),
            (Some(Page::Seeking { wish, preset, computer }), _) => home::seeking(wish, *preset, computer.as_deref()),
            (Some(Page::Games(title, request, page)), _) => home::games(title, request, page),
            (Some(Page::Tournaments(request, page)), _) => home::tournaments(request, page),
            (Some(Page::Leaderboard(query, board)), _) => players::leaderboard(query, board, &self.visit.place),
            (Some(Page::Profile(profile, games)), _) => players::profile(profile, games, &self.me),
            (Some(Page::Account), _) => account::sheet(&self.me),
            (Some(Page::Crosstable), Some(tournament)) => tournament::crosstable(tournament),
            (Some(&Page::Entrant(player)), Some(tournament)) => tournament::entrant(tournament, player, &self.me),
            (Some(Page::Standings), Some(tournament)) => {
                let mut sheet = tournament::standings(tournament, &self.me, self.public_address());
                sheet.outlasts_input |= self.desk.options.is_hosting();
                sheet
            }
            (None | Some(Page::Standings | Page::Crosstable | Page::Entrant(_)), _) => Sheet::default(),
        }
    }

    /// In place of the page that is showing, if that is of the same kind.
    pub(super) fn turn_to(&mut self, page: Page) {
        self.pages.pop_if(|last| std::mem::discriminant(last) == std::mem::discriminant(&page));
        self.pages.push(page);
    }
}
