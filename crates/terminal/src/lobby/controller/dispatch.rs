//! Maps each [`Action`] to the code that carries it out, and opens the pages that only need fetching.

use oxo_client::Locate;
use oxo_protocol::{Games, InRoom, LeaderboardQuery, ProfileQuery, Reply, Request};

use super::Controller;
use super::games::computer_game;
use super::page::Page;
use crate::error::{Error, Halt};
use crate::game::{CLOCKS, cycle};
use crate::lobby::action::{Action, GameTerms};
use crate::lobby::frontend::Frontend;

/// How many of a player's games their profile shows.
const GAMES_IN_PROFILE: u32 = 5;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    pub(super) async fn dispatch(&mut self, action: Action) -> Result<(), Halt> {
        match (action, self.page_stack.last_mut()) {
            (Action::Back, Some(Page::Seeking { .. })) => self.stop_seeking(),
            (Action::Back, _) => self.go_back().await?,
            (Action::Quit, _) => return if self.confirm_quit().await? { Err(Halt::Quit) } else { Ok(()) },
            (Action::Go, _) => self.open_destination().await?,
            (Action::Join(room), _) => self.open_room(room, true).await?,
            (Action::ShowGame(game), _) => self.show_game(game).await?,
            (Action::DeclineChallenge(room), _) => {
                self.request(Request::Refuse(InRoom::new(room))).await?;
                self.challenges.retain(|challenge| challenge.game.game.room != room);
            }
            (Action::ChooseTerms(opponent), _) => self.navigate_to(Page::Terms(GameTerms {
                opponent,
                clock: CLOCKS[2],
                rated: false,
                accepts_bots: false,
                hints: self.connector.options.hints,
            })),
            (Action::NextClock, Some(Page::Terms(terms))) => terms.clock = cycle(&CLOCKS, &terms.clock, 1),
            (Action::ToggleRated, Some(Page::Terms(terms))) => terms.rated ^= true,
            (Action::ToggleBots, Some(Page::Terms(terms))) => terms.accepts_bots ^= true,
            (Action::ToggleHints, Some(Page::Terms(terms))) => terms.hints ^= true,
            (Action::Seek(terms, ruleset), _) => self.seek(terms, ruleset).await?,
            (Action::Rules(ruleset), _) => self.navigate_to(Page::Rules(ruleset)),
            (Action::StartGame(preset), Some(Page::Terms(terms))) => {
                let terms = terms.clone();
                self.start_game(terms, preset.ruleset()).await?;
            }
            (Action::PlayComputer, Some(Page::Seeking { ruleset, computer: Some(level), .. })) => {
                let create = computer_game(level, ruleset);
                self.create_game(create).await?;
            }
            (Action::ChooseGameAgainst(level), _) => self.navigate_to(Page::GamesAgainst(level)),
            (Action::PlayLevel(level, preset), _) => self.create_game(computer_game(&level, &preset.ruleset())).await?,
            (Action::Puzzle(None), _) => self.open_puzzles().await?,
            (Action::Puzzle(Some(query)), _) => self.solve_puzzles(query).await?,
            (Action::SignOut(device), _) => self.sign_out(device).await?,
            (
                Action::NextClock
                | Action::ToggleRated
                | Action::ToggleBots
                | Action::ToggleHints
                | Action::StartGame(_)
                | Action::PlayComputer,
                _,
            ) => {}
            (Action::Games(title, request), _) => {
                let list = self.session.query_games(request.clone()).await?;
                self.navigate_to(Page::Games(title, request, list));
            }
            (Action::Leaderboard(query), _) => self.open_leaderboard(query).await?,
            (Action::Profile(Some(player)), _) => self.open_profile(player.0.to_string()).await?,
            (Action::Profile(None), _) => {
                let name = self.frontend.ask("Whom? Type a claimed name, or a name with its tag.", "").await?;
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    self.open_profile(name).await?;
                }
            }
            (Action::Account(None), _) => self.navigate_to(Page::Account),
            (Action::Account(Some(action)), _) => self.run_account_action(action).await?,
            (Action::Tournaments(request), _) => match self.request(Request::Tournaments(request.clone())).await? {
                Reply::Tournaments(list) => self.navigate_to(Page::Tournaments(request, list)),
                _ => return Err(Error::expected_reply("tournaments").into()),
            },
            (Action::Tournament(id), _) => self.open_tournament(id, false).await?,
            (Action::Crosstable, _) => self.navigate_to(Page::Crosstable),
            (Action::Entrant(player), _) => self.navigate_to(Page::Entrant(player)),
            (Action::ForTournament(action), _) => self.run_tournament_action(action).await?,
        }
        Ok(())
    }

    async fn go_back(&mut self) -> Result<(), Halt> {
        if (self.page_stack.len() > 1 || self.confirm_quit().await?)
            && matches!(self.page_stack.pop(), Some(Page::Standings))
        {
            self.unfollow_tournament();
        }
        Ok(())
    }

    pub(super) async fn open_leaderboard(&mut self, query: LeaderboardQuery) -> Result<(), Error> {
        let Reply::Leaderboard(board) = self.request(Request::Leaderboard(query.clone())).await? else {
            return Err(Error::expected_reply("leaderboard"));
        };
        self.navigate_to(Page::Leaderboard(query, board));
        Ok(())
    }

    async fn open_profile(&mut self, name: String) -> Result<(), Error> {
        let Reply::Profile(profile) = self.request(Request::Profile(ProfileQuery::new(Some(name)))).await? else {
            return Err(Error::expected_reply("profile"));
        };
        let mut request = Games::default();
        (request.player, request.limit) = (Some(profile.who.player.0.to_string()), Some(GAMES_IN_PROFILE));
        let games = self.session.query_games(request).await?;
        self.navigate_to(Page::Profile(profile, games));
        Ok(())
    }
}
