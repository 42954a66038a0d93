//! The lobby's state and event loop. It applies updates from the server, and carries out the user's actions.
//!
//! The other files of this folder add methods to [`Controller`], by subject. All of the lobby's requests are made here.

mod account;
mod challenges;
mod credentials;
mod dispatch;
mod games;
mod navigation;
mod page;
mod puzzles;
mod room;
mod tournament;

use oxo_client::{Locate, Update};
use oxo_protocol::{Follow, Handle, Lobby, Notice, PuzzleQuery, Reply, Request, RoomId, Tournament, TournamentId};
use tokio::time::{Instant, sleep_until};

use super::challenge::Challenge;
use super::entry_point::EntryPoint;
use super::frontend::Frontend;
use crate::connection::{Connector, Location, Session};
use crate::error::{Error, Halt};
use crate::text;
use page::Page;

/// The state of the lobby while the user is in it.
struct Controller<'a, L, F> {
    connector: &'a mut Connector<L>,
    frontend: &'a mut F,
    session: Session,
    me: Handle,
    /// The open pages. The last one is shown, and Back returns to the one before it.
    page_stack: Vec<Page>,
    /// The latest snapshot of the server's lobby.
    lobby: Lobby,
    /// The challenges that are waiting for the user's answer.
    challenges: Vec<Challenge>,
    next_challenger_check: Instant,
    /// The latest snapshot of the tournament that the user follows.
    tournament: Option<Tournament>,
    /// A quick match or a tournament game that the server has started for the user, which the next step opens.
    game_to_join: Option<RoomId>,
    /// The last room in which the user had a seat. A tournament's update never opens it again.
    last_room: Option<RoomId>,
    /// A new run of the followed tournament, which the next step switches to.
    next_run: Option<TournamentId>,
}

/// Connects, and runs the lobby from `entry_point` until the user backs out of its last page.
pub(crate) async fn run<L: Locate + Clone>(
    connector: &mut Connector<L>,
    frontend: &mut impl Frontend,
    entry_point: EntryPoint,
) -> Result<(), Halt> {
    let location = match (&entry_point, connector.options.server.clone()) {
        (EntryPoint::Tournament { server, .. } | EntryPoint::Puzzles { server: Some(server), .. }, _) => {
            Location::Online(server.clone())
        }
        (EntryPoint::OrganiseTournament, _) => connector.known_server_or_offline(),
        (EntryPoint::Lobby | EntryPoint::SignIn, None) => {
            let Some(server) = frontend.ask("Which server?", &connector.suggested_server()).await? else {
                return Ok(());
            };
            Location::Online(server.parse().map_err(Error::invalid_input)?)
        }
        _ => connector.default_location(),
    };
    // This comes before connecting as a guest, which a server with an access code would refuse.
    if matches!(entry_point, EntryPoint::SignIn) && !credentials::sign_in(connector, frontend, &location, false).await?
    {
        return Ok(());
    }
    let session = connector.connect(&location).await?;
    connector.stop_listening(&location);
    let mut controller = Controller {
        connector,
        frontend,
        me: session.connection.welcome().who.clone(),
        session,
        page_stack: Vec::new(),
        lobby: Lobby::default(),
        challenges: Vec::new(),
        next_challenger_check: Instant::now(),
        tournament: None,
        game_to_join: None,
        last_room: None,
        next_run: None,
    };
    let outcome = controller.run_from(entry_point).await;
    // The connection stays open, so that the user still hears of their games at the main menu.
    controller.unfollow_tournament();
    controller.stop_seeking();
    controller.session.connection.send(Request::Lobby(Follow::new(Some(false))));
    if !matches!(&outcome, Err(Halt::Failed(error)) if error.is_fatal()) {
        controller.connector.listen_on(controller.session);
    }
    outcome
}

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    async fn run_from(&mut self, entry_point: EntryPoint) -> Result<(), Halt> {
        match entry_point {
            EntryPoint::Lobby | EntryPoint::SignIn => self.open_lobby().await?,
            EntryPoint::Puzzles { first, .. } => {
                self.open_puzzles().await?;
                if let Some(id) = first {
                    let mut query = PuzzleQuery::default();
                    query.puzzle = Some(id).filter(|id| !id.is_empty());
                    self.solve_puzzles(query).await?;
                }
            }
            EntryPoint::Leaderboard => self.open_leaderboard(Default::default()).await?,
            EntryPoint::Tournament { tournament, should_enter, .. } => {
                self.open_tournament(tournament, should_enter).await?
            }
            EntryPoint::OrganiseTournament => return self.organise_tournament().await.and(Err(Halt::Quit)),
        }
        self.run().await
    }

    async fn run(&mut self) -> Result<(), Halt> {
        while !self.page_stack.is_empty() {
            match self.step().await {
                Err(Halt::Failed(error)) if !error.is_fatal() => self.frontend.notify(error.to_sentence()),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Shows the current page, and handles one update from the server or one action of the user.
    async fn step(&mut self) -> Result<(), Halt> {
        if let Some(room) = self.game_to_join.take() {
            return self.open_matched_game(room).await;
        }
        self.advance_tournament().await?;
        let page = self.render();
        tokio::select! {
            biased;
            update = self.session.connection.next() => self.on_update(update?).await,
            action = self.frontend.choose(page) => self.dispatch(action?).await?,
            () = sleep_until(self.next_challenger_check), if !self.challenges.is_empty() => self.check_challengers(),
        }
        Ok(())
    }

    /// Subscribes to the lobby, and makes its home page the only open page.
    async fn open_lobby(&mut self) -> Result<(), Error> {
        let Reply::Lobby(lobby) = self.request(Request::Lobby(Follow::new(Some(true)))).await? else {
            return Err(Error::expected_reply("lobby"));
        };
        self.fetch_challenges().await?;
        (self.lobby, self.page_stack) = (*lobby, vec![Page::Lobby]);
        Ok(())
    }

    /// Handles an update that arrives while a page is shown.
    async fn on_update(&mut self, update: Update) {
        match update {
            // The user is waiting for this game, so it opens. Any other is only announced, since opening it would start
            // their clock whether or not they are there.
            Update::Notice(Notice::Matched { tournament, .. }) if tournament.is_some() || self.is_seeking() => {}
            Update::Notice(ref notice) => self.connector.notifier.report(&mut self.session, notice).await,
            _ => {}
        }
        self.apply_and_notify(update);
    }

    fn apply_and_notify(&mut self, update: Update) {
        for message in self.apply(update) {
            self.frontend.notify(message);
        }
    }

    /// Applies an update to the lobby's state, and returns the messages to show with the page.
    fn apply(&mut self, update: Update) -> Vec<String> {
        match update {
            Update::Lobby(lobby) => self.lobby = *lobby,
            Update::Tournament(tournament) => return self.apply_tournament_update(*tournament),
            Update::Notice(Notice::Matched { room, tournament: Some(_) }) if Some(room) != self.last_room => {
                self.game_to_join = Some(room)
            }
            Update::Notice(Notice::Matched { room, tournament: None }) if self.is_seeking() => {
                self.game_to_join = Some(room)
            }
            Update::Notice(Notice::Unmatched { opponent }) => {
                if let Some(Page::Seeking { computer, .. }) = self.page_stack.last_mut() {
                    *computer = opponent;
                }
            }
            Update::Notice(Notice::SeekEnded { .. }) if self.is_seeking() => _ = self.page_stack.pop(),
            Update::Notice(Notice::Renamed(me)) => self.me = me,
            Update::Notice(Notice::Challenge { game }) => return Vec::from_iter(self.apply_challenge(*game)),
            Update::Reply { outcome: Ok(Reply::Profile(profile)), .. } => self.apply_challenger_profile(&profile),
            Update::Offline => return vec![text::RECONNECTING.into()],
            Update::Online => return vec![text::RECONNECTED.into()],
            _ => {}
        }
        Vec::new()
    }

    async fn request(&mut self, request: Request) -> Result<Reply, Error> {
        Ok(self.session.connection.ask(request).await?)
    }

    async fn confirm(&mut self, question: &str) -> Result<bool, Halt> {
        let answer = self.frontend.ask(&format!("{question} Type yes or no."), "no").await?.unwrap_or_default();
        Ok(matches!(answer.to_lowercase().as_str(), "yes" | "y"))
    }
}
