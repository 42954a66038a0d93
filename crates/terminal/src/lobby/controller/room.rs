//! Shows a room or a replay from the lobby, while the lobby's own connection keeps listening for news.

use std::mem::discriminant;
use std::time::Duration;

use oxo_client::{Locate, Update};
use oxo_protocol::{GameId, Notice, RoomId, State, Status, TournamentId};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::Controller;
use crate::connection::{Notifier, Session};
use crate::error::{Error, Halt};
use crate::game::CurrentRoom;
use crate::lobby::frontend::Frontend;
use crate::text;

/// How long a finished tournament game stays on the screen, unless the next one starts sooner.
const RESULT_DISPLAY_TIME: Duration = Duration::from_secs(5);

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    /// Joins or watches a room. The game gets its own connection, so that the lobby's can keep listening for the next
    /// game of a tournament, which must not be missed.
    pub(super) async fn open_room(&mut self, room_id: RoomId, takes_seat: bool) -> Result<(), Halt> {
        self.stop_seeking();
        let mut session = self.connector.connect(&self.session.location).await?;
        let room =
            if takes_seat { session.join_or_watch(room_id, None).await? } else { session.watch(room_id).await? };
        self.run_game(session, room).await
    }

    /// Opens a game that the server has started for the user, who may be in another window by now.
    pub(super) async fn open_matched_game(&mut self, room_id: RoomId) -> Result<(), Halt> {
        self.frontend.ring_bell();
        if self.frontend.has_focus() {
            return self.open_room(room_id, true).await;
        }
        self.stop_seeking();
        let mut session = self.connector.connect(&self.session.location).await?;
        let room = session.join_hidden(room_id).await?;
        self.run_game(session, room).await
    }

    /// Opens the game or the tournament on this server that the user was last told to go to.
    pub(super) async fn open_destination(&mut self) -> Result<(), Halt> {
        let server = self.session.location.server();
        let link = self.connector.notifier.take_destination(|link| link.server.as_ref() == server);
        match link.map(|link| (link.game, link.tournament)) {
            Some((Some(game), _)) => self.open_room(game.room, true).await,
            Some((_, Some(tournament))) => {
                self.stop_seeking();
                Ok(self.open_tournament(tournament, false).await?)
            }
            _ => Err(Error::invalid_input(text::NO_DESTINATION).into()),
        }
    }

    /// Replays a finished game, or watches one that is under way.
    pub(super) async fn show_game(&mut self, game: GameId) -> Result<(), Halt> {
        let (session, state) = self.connector.find_game(&self.session.location.link_to(game)).await?;
        if state.status == Status::Finished {
            self.show(session, Screen::Replay(Box::new(state))).await
        } else {
            self.open_room(game.room, false).await
        }
    }

    pub(super) async fn run_game(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt> {
        self.last_room = Some(room.state.room).filter(|_| !room.state.you.is_empty()).or(self.last_room);
        self.connector.notifier.forget_room(room.state.room);
        self.show(session, Screen::Room(Box::new(room))).await
    }

    /// Shows a screen until the user leaves it, or until [`Background::run`] says that another game is due.
    async fn show(&mut self, session: Session, screen: Screen) -> Result<(), Halt> {
        let room = if let Screen::Room(room) = &screen { Some(room) } else { None };
        let mut background = Background {
            is_seeking: self.is_seeking(),
            session: &mut self.session,
            notifier: &self.connector.notifier,
            room: room.map(|room| room.state.room),
            tournament: room.and_then(|room| room.state.tournament),
            in_play: room.map_or_else(|| watch::channel(false).1, |room| room.follow_in_play()),
            deferred: Vec::new(),
            unreported: None,
        };
        let foreground = async {
            match screen {
                Screen::Room(room) => self.frontend.play(session, *room).await,
                Screen::Replay(state) => self.frontend.replay(session, *state).await,
            }
        };
        let outcome = tokio::select! {
            biased;
            left = foreground => left,
            interrupted = background.run() => interrupted,
        };
        background.report().await;
        for update in background.deferred {
            self.apply_and_notify(update);
        }
        outcome
    }
}

enum Screen {
    Room(Box<CurrentRoom>),
    Replay(Box<State>),
}

/// The lobby's connection while a room or a replay is on the screen.
struct Background<'a> {
    /// Whether the screen only passes the time of a search for a quick match.
    is_seeking: bool,
    session: &'a mut Session,
    notifier: &'a Notifier,
    /// The room that is shown, its tournament if it has one, and whether the user is playing in it at the moment.
    room: Option<RoomId>,
    tournament: Option<TournamentId>,
    in_play: watch::Receiver<bool>,
    /// The updates to apply to the lobby when it is shown again.
    deferred: Vec<Update>,
    /// The notice that is being reported. It is kept here because the user may leave the room in the middle of that.
    unreported: Option<Notice>,
}

impl Background<'_> {
    /// Reports notices to the user. It returns when the screen should close: their search has found a game, their
    /// next tournament game has started and they are not playing here, or a tournament has scored this game and the
    /// result has been displayed.
    async fn run(&mut self) -> Result<(), Halt> {
        let (mut leave_at, mut has_next_game) = (None, false);
        loop {
            let update = tokio::select! {
                update = self.session.connection.next() => update?,
                _ = self.in_play.wait_for(|is_in_play| !is_in_play), if has_next_game => return Ok(()),
                () = sleep_until(leave_at.unwrap_or_else(Instant::now)), if leave_at.is_some() => return Ok(()),
            };
            match update {
                Update::Offline | Update::Online => continue,
                Update::Notice(Notice::Matched { room, .. }) if Some(room) == self.room => continue,
                Update::Notice(Notice::Matched { tournament: None, .. }) if self.is_seeking => {
                    self.deferred.push(update);
                    return Ok(());
                }
                Update::Notice(Notice::Matched { tournament: Some(tournament), .. }) => {
                    has_next_game = true;
                    if *self.in_play.borrow() && self.tournament != Some(tournament) {
                        self.notifier.alert(
                            "Your tournament game has started. It opens when you finish or leave this one.".into(),
                        );
                    }
                }
                Update::Notice(ref notice) => {
                    if matches!(*notice, Notice::Scored { room: Some(room), .. } if Some(room) == self.room) {
                        leave_at = Some(Instant::now() + RESULT_DISPLAY_TIME);
                    }
                    self.unreported = Some(notice.clone());
                }
                // A snapshot replaces any older one of its kind.
                Update::Lobby(_) | Update::Tournament(_) => {
                    self.deferred.retain(|older| discriminant(older) != discriminant(&update));
                }
                _ => {}
            }
            self.deferred.push(update);
            self.report().await;
        }
    }

    async fn report(&mut self) {
        if let Some(notice) = &self.unreported {
            self.notifier.report(self.session, notice).await;
        }
        self.unreported = None;
    }
}
