//! All that lies outside a game: the lobby, players, leaderboards and tournaments.
//!
//! Each page is a [`MenuPage`] of lines, some of which do something. A client only has to be a [`Frontend`] that shows one.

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
use super::menu_page::MenuPage;
use super::pages::home;
use crate::connection::{Connector, Location, Session};
use crate::error::{Error, Halt};
use crate::game::CurrentRoom;
use crate::options::Options;
use crate::text;
use page::Page;

/// How long a tournament's game stays on the screen after its end, unless the next begins.
const RESULT_DISPLAY_TIME: Duration = Duration::from_secs(5);

pub(crate) trait Frontend {
    /// Shows `sheet` and waits for the user. Safe to cancel, and is called anew whenever the sheet may have changed.
    async fn choose(&mut self, page: MenuPage) -> Result<Action, Halt>;
    /// `None` if the user backs out. An empty answer stands for `usual`.
    async fn ask(&mut self, question: &str, default: &str) -> Result<Option<String>, Halt>;
    fn notify(&mut self, message: String);
    /// What to say if the program ends now.
    fn set_exit_message(&mut self, message: Option<String>);
    /// Safe to cancel.
    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt>;
    async fn replay(&mut self, session: Session, state: State) -> Result<(), Halt>;
}

pub(crate) enum EntryPoint {
    Lobby,
    Leaderboard,
    Tournament {
        server: ServerUrl,
        tournament: TournamentId,
        should_enter: bool,
    },
    /// As [`Options::directing`] says. The program ends with it.
    OrganiseTournament,
}

impl EntryPoint {
    /// Where the command line leads, if not to a game or the menu.
    pub(crate) fn from_options(options: &Options) -> Option<Self> {
        if options.directing.is_some() {
            return Some(Self::OrganiseTournament);
        }
        Self::from_link(options.link.as_ref()?, !options.watch)
    }

    /// Where `link` leads, if not to a game.
    pub(crate) fn from_link(link: &Link, should_enter: bool) -> Option<Self> {
        Some(Self::Tournament { server: link.server.clone()?, tournament: link.tournament?, should_enter })
    }
}

struct Controller<'a, L, F> {
    connector: &'a mut Connector<L>,
    frontend: &'a mut F,
    session: Session,
    me: Handle,
    /// The last is showing, and Back returns to the one before.
    page_stack: Vec<Page>,
    lobby: Lobby,
    challenges: Vec<GameSummary>,
    /// The one that is followed.
    tournament: Option<Tournament>,
    /// A game that has begun without the user's asking just now.
    game_to_join: Option<RoomId>,
    /// The room that the user last had a seat in, to which they are not called again.
    last_room: Option<RoomId>,
    /// The next run of the followed tournament, when it has just been opened.
    next_run: Option<TournamentId>,
}

pub(crate) async fn run<L: Locate + Clone>(
    connector: &mut Connector<L>,
    frontend: &mut impl Frontend,
    entry_point: EntryPoint,
) -> Result<(), Halt> {
    let location = match (&entry_point, connector.options.server.clone()) {
        (EntryPoint::Tournament { server, .. }, _) => Location::Online(server.clone()),
        (EntryPoint::OrganiseTournament, _) => connector.known_server_or_offline(),
        (EntryPoint::Lobby, None) => {
            let Some(server) = frontend.ask("Which server?", &connector.suggested_server()).await? else {
                return Ok(());
            };
            Location::Online(server.parse().map_err(Error::invalid_input)?)
        }
        (EntryPoint::Lobby | EntryPoint::Leaderboard, _) => connector.default_location(),
    };
    let session = connector.connect(&location).await?;
    let (me, (page_stack, lobby, challenges)) = (session.connection.welcome().who.clone(), Default::default());
    let mut controller = Controller {
        connector,
        frontend,
        session,
        me,
        page_stack,
        lobby,
        challenges,
        tournament: None,
        game_to_join: None,
        last_room: None,
        next_run: None,
    };
    match entry_point {
        EntryPoint::Lobby => controller.open_lobby().await?,
        EntryPoint::Leaderboard => controller.open_leaderboard(Default::default()).await?,
        EntryPoint::Tournament { tournament, should_enter, .. } => {
            controller.open_tournament(tournament, should_enter).await?
        }
        EntryPoint::OrganiseTournament => return controller.organise_tournament().await.and(Err(Halt::Quit)),
    }
    controller.run().await
}

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    async fn run(&mut self) -> Result<(), Halt> {
        while !self.page_stack.is_empty() {
            match self.step().await {
                Err(Halt::Failed(error)) if !error.is_fatal() => self.frontend.notify(error.to_sentence()),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    async fn step(&mut self) -> Result<(), Halt> {
        if let Some(room) = self.game_to_join.take() {
            return self.open_room(room, true).await;
        }
        self.advance_tournament().await?;
        let page = self.render();
        tokio::select! {
            biased;
            update = self.session.connection.next() => self.apply(update?).into_iter().for_each(|message| self.frontend.notify(message)),
            action = self.frontend.choose(page) => self.dispatch(action?).await?,
        }
        Ok(())
    }

    async fn open_lobby(&mut self) -> Result<(), Error> {
        let Reply::Lobby(lobby) = self.request(Request::Lobby(Follow::new(Some(true)))).await? else {
            return Err(Error::expected_reply("lobby"));
        };
        self.challenges = self.session.list_games(Some(GameFilter::Challenges), None).await?.games;
        (self.lobby, self.page_stack) = (*lobby, vec![Page::Lobby]);
        Ok(())
    }

    /// Returns what there is to tell the user.
    fn apply(&mut self, update: Update) -> Vec<String> {
        match update {
            Update::Lobby(lobby) => self.lobby = *lobby,
            Update::Tournament(tournament) => return self.apply_tournament_update(*tournament),
            Update::Notice(Notice::Matched { room, .. }) if Some(room) != self.last_room => {
                self.game_to_join = Some(room)
            }
            Update::Notice(Notice::Scored { message, .. }) => return vec![printable(&message)],
            Update::Notice(Notice::Unmatched { opponent }) => {
                if let Some(Page::Seeking { computer, .. }) = self.page_stack.last_mut() {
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
    async fn open_room(&mut self, room_id: RoomId, takes_seat: bool) -> Result<(), Halt> {
        self.stop_seeking();
        let mut session = self.connector.connect(&self.session.location).await?;
        let room =
            if takes_seat { session.join_or_watch(room_id, None).await? } else { session.watch(room_id).await? };
        self.run_game(session, room).await
    }

    async fn run_game(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt> {
        let (room_id, mut deferred) = (room.state.room, Vec::new());
        self.last_room = Some(room_id).filter(|_| !room.state.you.is_empty()).or(self.last_room);
        let next_game = async {
            let mut leave_at = Instant::now() + Duration::from_secs(u32::MAX.into());
            loop {
                let Ok(update) = timeout_at(leave_at, self.session.connection.next()).await else { return Ok(()) };
                let update = update?;
                if matches!(update, Update::Notice(Notice::Scored { room: Some(scored), .. }) if scored == room_id) {
                    leave_at = Instant::now() + RESULT_DISPLAY_TIME;
                }
                match update {
                    Update::Notice(Notice::Matched { room: next, .. }) if next == room_id => {}
                    update @ Update::Notice(Notice::Matched { .. }) => {
                        deferred.push(update);
                        return Ok(());
                    }
                    Update::Offline | Update::Online => {}
                    update => {
                        let is_snapshot = matches!(update, Update::Lobby(_) | Update::Tournament(_));
                        deferred.retain(|older| !is_snapshot || discriminant(older) != discriminant(&update));
                        deferred.push(update);
                    }
                }
            }
        };
        let outcome =
            tokio::select! { left = self.frontend.play(session, room) => left, interrupted = next_game => interrupted };
        for update in deferred {
            self.apply(update).into_iter().for_each(|message| self.frontend.notify(message));
        }
        outcome
    }

    async fn show_game(&mut self, game: GameId) -> Result<(), Halt> {
        let (session, state) = self.connector.find_game(&self.session.location.link_to(game)).await?;
        if state.status == Status::Finished {
            self.frontend.replay(session, state).await
        } else {
            self.open_room(game.room, false).await
        }
    }

    async fn request(&mut self, request: Request) -> Result<Reply, Error> {
        Ok(self.session.connection.ask(request).await?)
    }

    async fn confirm(&mut self, question: &str) -> Result<bool, Halt> {
        let answer = self.frontend.ask(&format!("{question} Type yes or no."), "no").await?.unwrap_or_default();
        Ok(matches!(answer.to_lowercase().as_str(), "yes" | "y"))
    }
}

impl Error {
    /// Whether the hall cannot go on after it.
    fn is_fatal(&self) -> bool {
        matches!(self, Self::Terminal(_) | Self::Client(oxo_client::Error::Disowned))
            || matches!(self.code(), Some(ErrorCode::BadToken | ErrorCode::Banned))
    }
}
