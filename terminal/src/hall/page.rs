//! The hall's pages, and all that can be done on them.

use oxo_client::Locate;
use oxo_protocol::{
    Clock, GameId, GamePage, Games, Handle, Leaderboard, LeaderboardQuery, PlayerId, Profile, RoomId, TournamentId,
    TournamentPage, Tournaments,
};
use oxo_rules::Preset;

use super::{Front, Hall, Sheet, account, lobby, players, standings};

pub(super) enum Page {
    Lobby,
    /// The choice of a board and a clock.
    Terms(Wish),
    /// `computer` is the level on offer, once nobody has come.
    Seeking {
        wish: Wish,
        preset: Preset,
        computer: Option<String>,
    },
    Games(&'static str, Games, GamePage),
    Leaderboard(LeaderboardQuery, Leaderboard),
    /// With their latest public games.
    Profile(Box<Profile>, GamePage),
    Account,
    Tournaments(Tournaments, TournamentPage),
    /// This and the next two show the tournament that is followed.
    Standings,
    Crosstable,
    Entrant(PlayerId),
}

/// The game that the user wants, all but its board.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Wish {
    pub against: Against,
    pub clock: Clock,
    pub rated: bool,
    /// For a quick match that is not rated.
    pub takes_bots: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Against {
    QuickMatch,
    /// A listed room.
    Anyone,
    Player(Handle),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Action {
    Back,
    Quit,
    Sit(RoomId),
    Show(GameId),
    Refuse(RoomId),
    Propose(Against),
    NextClock,
    ToggleRated,
    ToggleBots,
    Begin(Preset),
    PlayComputer,
    Games(&'static str, Games),
    Leaderboard(LeaderboardQuery),
    /// With none, it asks for a name.
    Profile(Option<PlayerId>),
    Account(Option<Chore>),
    Tournaments(Tournaments),
    Tournament(TournamentId),
    Crosstable,
    Entrant(PlayerId),
    Order(Order),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Chore {
    Claim,
    PrivateLink,
    ReplaceToken,
    Export,
    Erase,
}

/// Something to ask of the tournament that is followed.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Order {
    Enter,
    Withdraw,
    Start,
    Cancel,
    Repeat,
    Remove(PlayerId),
    Replay(usize),
}

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    pub(super) fn sheet(&self) -> Sheet {
        match (self.pages.last(), &self.tournament) {
            (Some(Page::Lobby), _) => lobby::lobby(&self.lobby, &self.challenges, &self.me, &self.visit.place),
            (Some(Page::Terms(wish)), _) => lobby::terms(wish, &self.me),
            (Some(Page::Seeking { wish, preset, computer }), _) => lobby::seeking(wish, *preset, computer.as_deref()),
            (Some(Page::Games(title, request, page)), _) => lobby::games(title, request, page),
            (Some(Page::Tournaments(request, page)), _) => lobby::tournaments(request, page),
            (Some(Page::Leaderboard(query, board)), _) => players::leaderboard(query, board, &self.visit.place),
            (Some(Page::Profile(profile, games)), _) => players::profile(profile, games, &self.me),
            (Some(Page::Account), _) => account::sheet(&self.me),
            (Some(Page::Crosstable), Some(tournament)) => standings::crosstable(tournament),
            (Some(&Page::Entrant(player)), Some(tournament)) => standings::entrant(tournament, player, &self.me),
            (Some(Page::Standings), Some(tournament)) => {
                let mut sheet = standings::standings(tournament, &self.me, self.public_address());
                sheet.outlasts_input |= self.is_hosting();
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
