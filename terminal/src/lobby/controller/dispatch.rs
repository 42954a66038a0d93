//! Carrying out what the user has chosen.

use oxo_client::Locate;
use oxo_protocol::{Create, First, Games, InRoom, LeaderboardQuery, ProfileQuery, Reply, Request, Seek};
use oxo_rules::Preset;

use super::page::Page;
use super::{Front, Hall};
use crate::error::{Error, Halt};
use crate::game::{CLOCKS, board_of, cycle};
use crate::lobby::action::{Action, Against, Wish};

/// How many of a player's games their profile shows.
const GAMES_IN_PROFILE: u32 = 5;

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    pub(super) async fn act(&mut self, action: Action) -> Result<(), Halt> {
        match (action, self.pages.last_mut()) {
            (Action::Back, Some(Page::Seeking { .. })) => self.stop_seeking(),
            (Action::Back, _) => self.go_back().await?,
            (Action::Quit, _) => return if self.may_leave().await? { Err(Halt::Leave) } else { Ok(()) },
            (Action::Sit(room), _) => self.play(room, true).await?,
            (Action::Show(game), _) => self.show_game(game).await?,
            (Action::Refuse(room), _) => {
                self.ask(Request::Refuse(InRoom::new(room))).await?;
                self.challenges.retain(|challenge| challenge.game.room != room);
            }
            (Action::Propose(against), _) => {
                self.turn_to(Page::Terms(Wish { against, clock: CLOCKS[2], rated: false, takes_bots: false }))
            }
            (Action::NextClock, Some(Page::Terms(wish))) => wish.clock = cycle(&CLOCKS, &wish.clock, 1),
            (Action::ToggleRated, Some(Page::Terms(wish))) => wish.rated ^= true,
            (Action::ToggleBots, Some(Page::Terms(wish))) => wish.takes_bots ^= true,
            (Action::Begin(preset), Some(Page::Terms(wish))) => {
                let wish = wish.clone();
                self.begin(wish, preset).await?;
            }
            (Action::PlayComputer, Some(Page::Seeking { wish, preset, computer: Some(level) })) => {
                let mut create = creation(wish, *preset);
                (create.rated, create.opponents) =
                    (None, Some(vec![level.clone(); usize::from(preset.rules().players() - 1)]));
                self.stop_seeking();
                self.create(create).await?;
            }
            (
                Action::NextClock | Action::ToggleRated | Action::ToggleBots | Action::Begin(_) | Action::PlayComputer,
                _,
            ) => {}
            (Action::Games(title, request), _) => {
                let page = self.visit.list(request.clone()).await?;
                self.turn_to(Page::Games(title, request, page));
            }
            (Action::Leaderboard(query), _) => self.open_leaderboard(query).await?,
            (Action::Profile(Some(player)), _) => self.open_profile(player.0.to_string()).await?,
            (Action::Profile(None), _) => {
                let name = self.front.ask("Whom? Type a claimed name, or a name with its tag.", "").await?;
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    self.open_profile(name).await?;
                }
            }
            (Action::Account(None), _) => self.turn_to(Page::Account),
            (Action::Account(Some(chore)), _) => self.do_chore(chore).await?,
            (Action::Tournaments(request), _) => match self.ask(Request::Tournaments(request.clone())).await? {
                Reply::Tournaments(page) => self.turn_to(Page::Tournaments(request, page)),
                _ => return Err(Error::expected("tournaments").into()),
            },
            (Action::Tournament(id), _) => self.open_tournament(id, false).await?,
            (Action::Crosstable, _) => self.turn_to(Page::Crosstable),
            (Action::Entrant(player), _) => self.turn_to(Page::Entrant(player)),
            (Action::Order(order), _) => self.order(order).await?,
        }
        Ok(())
    }

    async fn go_back(&mut self) -> Result<(), Halt> {
        if (self.pages.len() > 1 || self.may_leave().await?) && matches!(self.pages.pop(), Some(Page::Standings)) {
            self.unfollow();
        }
        Ok(())
    }

    pub(super) fn stop_seeking(&mut self) {
        if self.pages.pop_if(|page| matches!(page, Page::Seeking { .. })).is_some() {
            self.visit.connection.send(Request::Unseek);
        }
    }

    pub(super) async fn open_leaderboard(&mut self, query: LeaderboardQuery) -> Result<(), Error> {
        let Reply::Leaderboard(board) = self.ask(Request::Leaderboard(query.clone())).await? else {
            return Err(Error::expected("leaderboard"));
        };
        self.turn_to(Page::Leaderboard(query, board));
        Ok(())
    }

    async fn open_profile(&mut self, name: String) -> Result<(), Error> {
        let Reply::Profile(profile) = self.ask(Request::Profile(ProfileQuery::new(Some(name)))).await? else {
            return Err(Error::expected("profile"));
        };
        let mut request = Games::default();
        (request.player, request.limit) = (Some(profile.who.player.0.to_string()), Some(GAMES_IN_PROFILE));
        let games = self.visit.list(request).await?;
        self.turn_to(Page::Profile(profile, games));
        Ok(())
    }

    async fn begin(&mut self, wish: Wish, preset: Preset) -> Result<(), Halt> {
        let mut create = creation(&wish, preset);
        match &wish.against {
            Against::Anyone => create.listed = Some(true),
            Against::Player(who) => create.challenge = Some(who.player.0.to_string()),
            Against::QuickMatch => {
                let mut seek = Seek::default();
                (seek.size, seek.k, seek.players) = (create.size, create.k, create.players);
                (seek.clock, seek.rated, seek.bots) =
                    (create.clock, create.rated, Some(wish.takes_bots && !wish.rated));
                self.ask(Request::Seek(seek)).await?;
                self.pages.pop();
                self.pages.push(Page::Seeking { wish, preset, computer: None });
                return Ok(());
            }
        }
        self.pages.pop();
        self.create(create).await
    }

    async fn create(&mut self, create: Create) -> Result<(), Halt> {
        let mut visit = self.desk.visit(&self.visit.place).await?;
        let table = visit.enter(Request::Create(Box::new(create))).await?;
        self.sit_at(visit, table).await
    }
}

fn creation(wish: &Wish, preset: Preset) -> Create {
    let (mut create, (size, k, players)) = (Create::default(), board_of(preset));
    (create.size, create.k, create.players) = (Some(size), Some(k), Some(players));
    (create.clock, create.rated, create.first) = (Some(wish.clock), Some(wish.rated), Some(First::Random));
    create
}
