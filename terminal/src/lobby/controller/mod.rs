//! All that lies outside a game: the lobby, players, leaderboards and tournaments.
//!
//! Each page is a [`Sheet`] of lines, some of which do something. A client only has to be a [`Front`] that shows one.

mod account;
mod dispatch;
mod navigation;
mod page;
mod tournament;

use std::mem::discriminant;
use std::time::Duration;

use oxo_client::{Link, Locate, ServerUrl, Update};
use oxo_protocol::{
    ErrorCode, Follow, GameFilter, GameId, GameSummary, Handle, Lobby, Notice, Reply, Request, RoomId, State, Status,
    Tournament, TournamentId, printable,
};

use tokio::time::{Instant, timeout_at};

use super::action::Action;
use super::menu_page::Sheet;
use super::pages::home;
use crate::connection::{Desk, Place, Visit};
use crate::error::{Error, Halt};
use crate::game::Table;
use crate::options::Options;
use crate::text;
use page::Page;

/// How long a tournament's game stays on the screen after its end, unless the next begins.
const LAST_LOOK: Duration = Duration::from_secs(5);

pub(crate) trait Front {
    /// Shows `sheet` and waits for the user. Safe to cancel, and is called anew whenever the sheet may have changed.
    async fn choose(&mut self, sheet: Sheet) -> Result<Action, Halt>;
    /// `None` if the user backs out. An empty answer stands for `usual`.
    async fn ask(&mut self, question: &str, usual: &str) -> Result<Option<String>, Halt>;
    fn say(&mut self, news: String);
    /// What to say if the program ends now.
    fn part_with(&mut self, words: Option<String>);
    /// Safe to cancel.
    async fn play(&mut self, visit: Visit, table: Table) -> Result<(), Halt>;
    async fn replay(&mut self, visit: Visit, state: State) -> Result<(), Halt>;
}

pub(crate) enum Entrance {
    Lobby,
    Leaderboard,
    Tournament {
        server: ServerUrl,
        tournament: TournamentId,
        enters: bool,
    },
    /// As [`Options::directing`] says. The program ends with it.
    Directing,
}

impl Entrance {
    /// Where the command line leads, if not to a game or the menu.
    pub(crate) fn asked_for(options: &Options) -> Option<Self> {
        if options.directing.is_some() {
            return Some(Self::Directing);
        }
        Self::at(options.link.as_ref()?, !options.watch)
    }

    /// Where `link` leads, if not to a game.
    pub(crate) fn at(link: &Link, enters: bool) -> Option<Self> {
        Some(Self::Tournament { server: link.server.clone()?, tournament: link.tournament?, enters })
    }
}

struct Hall<'a, L, F> {
    desk: &'a mut Desk<L>,
    front: &'a mut F,
    visit: Visit,
    me: Handle,
    /// The last is showing, and Back returns to the one before.
    pages: Vec<Page>,
    lobby: Lobby,
    challenges: Vec<GameSummary>,
    /// The one that is followed.
    tournament: Option<Tournament>,
    /// A game that has begun without the user's asking just now.
    summons: Option<RoomId>,
    /// The room that the user last had a seat in, to which they are not called again.
    last_room: Option<RoomId>,
    /// The next run of the followed tournament, when it has just been opened.
    goes_on_in: Option<TournamentId>,
}

pub(crate) async fn visit<L: Locate + Clone>(
    desk: &mut Desk<L>,
    front: &mut impl Front,
    entrance: Entrance,
) -> Result<(), Halt> {
    let place = match (&entrance, desk.options.server.clone()) {
        (Entrance::Tournament { server, .. }, _) => Place::Online(server.clone()),
        (Entrance::Directing, _) => desk.usual_place(),
        (Entrance::Lobby, None) => {
            let Some(server) = front.ask("Which server?", &desk.suggested_server()).await? else { return Ok(()) };
            Place::Online(server.parse().map_err(Error::mistyped)?)
        }
        (Entrance::Lobby | Entrance::Leaderboard, _) => desk.home(),
    };
    let visit = desk.visit(&place).await?;
    let (me, (pages, lobby, challenges)) = (visit.connection.welcome().who.clone(), Default::default());
    let mut hall = Hall {
        desk,
        front,
        visit,
        me,
        pages,
        lobby,
        challenges,
        tournament: None,
        summons: None,
        last_room: None,
        goes_on_in: None,
    };
    match entrance {
        Entrance::Lobby => hall.open_lobby().await?,
        Entrance::Leaderboard => hall.open_leaderboard(Default::default()).await?,
        Entrance::Tournament { tournament, enters, .. } => hall.open_tournament(tournament, enters).await?,
        Entrance::Directing => return hall.direct().await.and(Err(Halt::Leave)),
    }
    hall.run().await
}

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    async fn run(&mut self) -> Result<(), Halt> {
        while !self.pages.is_empty() {
            match self.step().await {
                Err(Halt::Failed(error)) if !error.is_final() => self.front.say(error.sentence()),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    async fn step(&mut self) -> Result<(), Halt> {
        if let Some(room) = self.summons.take() {
            return self.play(room, true).await;
        }
        self.keep_up_with_tournament().await?;
        let sheet = self.sheet();
        tokio::select! {
            biased;
            update = self.visit.connection.next() => self.absorb(update?).into_iter().for_each(|news| self.front.say(news)),
            action = self.front.choose(sheet) => self.act(action?).await?,
        }
        Ok(())
    }

    async fn open_lobby(&mut self) -> Result<(), Error> {
        let Reply::Lobby(lobby) = self.ask(Request::Lobby(Follow::new(Some(true)))).await? else {
            return Err(Error::expected("lobby"));
        };
        self.challenges = self.visit.games(Some(GameFilter::Challenges), None).await?.games;
        (self.lobby, self.pages) = (*lobby, vec![Page::Lobby]);
        Ok(())
    }

    /// Returns what there is to tell the user.
    fn absorb(&mut self, update: Update) -> Vec<String> {
        match update {
            Update::Lobby(lobby) => self.lobby = *lobby,
            Update::Tournament(tournament) => return self.on_tournament(*tournament),
            Update::Notice(Notice::Matched { room, .. }) if Some(room) != self.last_room => self.summons = Some(room),
            Update::Notice(Notice::Scored { message, .. }) => return vec![printable(&message)],
            Update::Notice(Notice::Unmatched { opponent }) => {
                if let Some(Page::Seeking { computer, .. }) = self.pages.last_mut() {
                    *computer = opponent;
                }
            }
            Update::Notice(Notice::Challenge { game }) => {
                self.challenges.retain(|other| other.game != game.game);
                if game.status == Status::Waiting {
                    self.challenges.insert(0, *game);
                    return vec![format!("A challenge waits in the lobby: {}", home::game_line(&self.challenges[0]))];
                }
            }
            Update::Offline => return vec![text::RECONNECTING.into()],
            Update::Online => return vec!["Connected again.".into()],
            _ => {}
        }
        Vec::new()
    }

    /// On a socket of its own, while this one listens for the next game of a tournament, which cannot wait.
    async fn play(&mut self, room: RoomId, takes_seat: bool) -> Result<(), Halt> {
        self.stop_seeking();
        let mut visit = self.desk.visit(&self.visit.place).await?;
        let table = if takes_seat { visit.join_or_watch(room, None).await? } else { visit.watch(room).await? };
        self.sit_at(visit, table).await
    }

    async fn sit_at(&mut self, visit: Visit, table: Table) -> Result<(), Halt> {
        let (room, mut missed) = (table.state.room, Vec::new());
        self.last_room = Some(room).filter(|_| !table.state.you.is_empty()).or(self.last_room);
        let next_game = async {
            let mut leave_at = Instant::now() + Duration::from_secs(u32::MAX.into());
            loop {
                let Ok(update) = timeout_at(leave_at, self.visit.connection.next()).await else { return Ok(()) };
                let update = update?;
                if matches!(update, Update::Notice(Notice::Scored { room: Some(scored), .. }) if scored == room) {
                    leave_at = Instant::now() + LAST_LOOK;
                }
                match update {
                    Update::Notice(Notice::Matched { room: next, .. }) if next == room => {}
                    update @ Update::Notice(Notice::Matched { .. }) => {
                        missed.push(update);
                        return Ok(());
                    }
                    Update::Offline | Update::Online => {}
                    update => {
                        let is_view = matches!(update, Update::Lobby(_) | Update::Tournament(_));
                        missed.retain(|older| !is_view || discriminant(older) != discriminant(&update));
                        missed.push(update);
                    }
                }
            }
        };
        let outcome = tokio::select! { left = self.front.play(visit, table) => left, called = next_game => called };
        for update in missed {
            self.absorb(update).into_iter().for_each(|news| self.front.say(news));
        }
        outcome
    }

    async fn show_game(&mut self, game: GameId) -> Result<(), Halt> {
        let (visit, state) = self.desk.find(&self.visit.place.link_to(game)).await?;
        if state.status == Status::Finished {
            self.front.replay(visit, state).await
        } else {
            self.play(game.room, false).await
        }
    }

    async fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        Ok(self.visit.connection.ask(request).await?)
    }

    async fn confirm(&mut self, question: &str) -> Result<bool, Halt> {
        let answer = self.front.ask(&format!("{question} Type yes or no."), "no").await?.unwrap_or_default();
        Ok(matches!(answer.to_lowercase().as_str(), "yes" | "y"))
    }
}

impl Error {
    /// Whether the hall cannot go on after it.
    fn is_final(&self) -> bool {
        matches!(self, Self::Terminal(_) | Self::Client(oxo_client::Error::Disowned))
            || matches!(self.code(), Some(ErrorCode::BadToken | ErrorCode::Banned))
    }
}
