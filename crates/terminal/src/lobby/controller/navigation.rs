//! Opening a page, and rendering the one on top of the stack.

use oxo_client::Locate;

use super::Controller;
use super::page::Page;
use crate::lobby::frontend::Frontend;
use crate::lobby::menu_page::MenuPage;
use crate::lobby::pages::{account, home, lists, matchmaking, players, rules, solo, tournament};

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    pub(super) fn render(&self) -> MenuPage {
        let levels = &self.session.connection.welcome().all_levels;
        match (self.page_stack.last(), &self.tournament) {
            (Some(Page::Lobby), _) => {
                home::lobby(&self.lobby, &self.challenges, &self.me, &self.session.location, levels)
            }
            (Some(Page::Terms(terms)), _) => matchmaking::terms(terms, &self.me),
            (Some(Page::Seeking { terms, ruleset, computer }), _) => {
                matchmaking::seeking(terms, ruleset, computer.as_deref(), &self.lobby, &self.me)
            }
            (Some(Page::Rules(ruleset)), _) => ruleset.as_ref().map_or_else(rules::index, rules::rules),
            (Some(Page::Games(title, request, list)), _) => lists::games(title, request, list),
            (Some(Page::Tournaments(request, list)), _) => lists::tournaments(request, list),
            (Some(Page::Leaderboard(query, board)), _) => {
                players::leaderboard(query, board, &self.session.location, self.session.connection.welcome().variants)
            }
            (Some(Page::Profile(profile, games)), _) => players::profile(profile, games, &self.me, levels),
            (Some(Page::Account), _) => account::account(&self.me),
            (Some(Page::Devices(devices)), _) => account::devices(devices),
            (Some(Page::Puzzles(daily)), _) => solo::puzzles(daily),
            (Some(Page::GamesAgainst(level)), _) => solo::games_against(level, levels),
            (Some(Page::Crosstable), Some(tournament)) => tournament::crosstable(tournament),
            (Some(&Page::Entrant(player)), Some(tournament)) => tournament::entrant(tournament, player, &self.me),
            (Some(Page::Standings), Some(tournament)) => {
                let mut page = tournament::standings(tournament, &self.me, self.public_address());
                page.waits_after_eof |= self.connector.options.is_hosting();
                page
            }
            (None | Some(Page::Standings | Page::Crosstable | Page::Entrant(_)), _) => MenuPage::default(),
        }
    }

    /// Opens `page`. It replaces the current page if that is of the same kind, so that Back skips earlier pages of a
    /// list.
    pub(super) fn navigate_to(&mut self, page: Page) {
        self.page_stack.pop_if(|last| std::mem::discriminant(last) == std::mem::discriminant(&page));
        self.page_stack.push(page);
    }
}
