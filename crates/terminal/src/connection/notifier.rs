//! Tells the user what happens to them outside the screen that they are on, such as a game starting in another room.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use oxo_client::Link;
use oxo_protocol::{
    Clock, GameFilter, GameId, Notice, Replay, Request, RoomId, State, Status, TournamentChange, printable,
};
use tokio::sync::mpsc;

use super::session::Session;
use crate::text;

/// How many notifications may wait to be shown. Further ones are dropped.
const CAPACITY: usize = 256;
/// How long to wait for the game that a notice names. Without it, the notification has fewer details.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);

/// A message that a client shows at once, on whichever screen or prompt the user is at.
pub(crate) struct Notification {
    pub text: String,
    /// Whether the user has something to do, so that the bell should ring.
    pub needs_user: bool,
    /// Whether it is about a game or a tournament that [`Notifier::take_destination`] leads to.
    pub has_destination: bool,
}

/// Sends [`Notification`]s to the client. Its clones share one channel.
#[derive(Clone)]
pub(crate) struct Notifier {
    sender: mpsc::Sender<Notification>,
    /// The games and tournaments that the user has been told to go to, newest last.
    destinations: Arc<Mutex<Vec<Link>>>,
}

impl Notifier {
    pub(crate) fn channel() -> (Self, mpsc::Receiver<Notification>) {
        let (sender, receiver) = mpsc::channel(CAPACITY);
        (Self { sender, destinations: Arc::default() }, receiver)
    }

    /// Tells the user something that needs no action.
    pub(crate) fn inform(&self, text: String) {
        self.send(Notification { text, needs_user: false, has_destination: false });
    }

    /// Tells the user something, and rings the bell.
    pub(crate) fn alert(&self, text: String) {
        self.send(Notification { text, needs_user: true, has_destination: false });
    }

    /// Tells the user of a notice that `session` has received, unless it is about a room that the session is in.
    pub(crate) async fn report(&self, session: &mut Session, notice: &Notice) {
        match *notice {
            Notice::Matched { room, tournament: None } => {
                let game = GameId { room, number: None };
                let state = look_up(session, game).await;
                let change = if state.as_ref().is_some_and(text::has_anyone_moved) { "resumed" } else { "started" };
                let text = format!("Your game {} has {change}.", describe(game, state.as_ref()));
                self.alert_with_destination(text, Some(session.location.link_to(game)));
            }
            Notice::Matched { tournament: Some(tournament), .. } => self.alert_with_destination(
                "Your next tournament game has started.".into(),
                session.location.link_to_tournament(tournament),
            ),
            Notice::Finished { game } => {
                self.forget_room(game.room);
                let state = look_up(session, game).await;
                // The result of a tournament's game comes in a `scored` notice too.
                if state.as_ref().is_none_or(|it| it.tournament.is_none()) {
                    let ended = format!("Your game {} has ended.", describe(game, state.as_ref()));
                    self.inform(
                        Vec::from_iter([ended].into_iter().chain(state.iter().flat_map(text::result))).join(" "),
                    );
                }
            }
            Notice::Challenge { ref game } if game.status == Status::Waiting => {
                self.alert(format!("A challenge waits in the lobby: {}", text::game_line(game)));
            }
            Notice::TournamentUpdate { tournament, what, ref message } => match what {
                TournamentChange::Entered | TournamentChange::Away => {
                    self.alert_with_destination(printable(message), session.location.link_to_tournament(tournament));
                }
                TournamentChange::Started | TournamentChange::Removed => self.alert(printable(message)),
                _ => self.inform(printable(message)),
            },
            Notice::SeekEnded { ref message } => self.alert(printable(message)),
            Notice::Scored { ref message, .. } => self.inform(printable(message)),
            Notice::Renamed(ref who) => self.inform(format!("Your name is now {who}.")),
            _ => {}
        }
    }

    /// Tells the user of each slow game in which it is their turn. The most urgent comes last, and so is opened first.
    pub(crate) async fn report_slow_turns(&self, session: &mut Session) {
        let list = tokio::time::timeout(LOOKUP_TIMEOUT, session.list_games(Some(GameFilter::Active), None)).await;
        let mut games = list.ok().and_then(Result::ok).map(|page| page.games).unwrap_or_default();
        games.retain(|it| it.clock.is_some_and(Clock::is_slow) && it.turn.is_some_and(|seat| it.you.contains(&seat)));
        games.sort_by_key(|game| Reverse(game.time_left_ms));
        for (game, left) in games.iter().filter_map(|game| Some((game, Duration::from_millis(game.time_left_ms?)))) {
            let text = format!("It is your turn, with {} left: {}.", text::duration(left), text::game_line(game));
            self.alert_with_destination(text, Some(session.location.link_to(game.game)));
        }
    }

    /// Takes the newest game or tournament that the user has been told to go to, among those that `is_wanted` accepts.
    pub(crate) fn take_destination(&self, is_wanted: impl Fn(&Link) -> bool) -> Option<Link> {
        let mut destinations = self.destinations();
        let newest = destinations.iter().rposition(is_wanted)?;
        Some(destinations.remove(newest))
    }

    pub(crate) fn has_destination(&self) -> bool {
        !self.destinations().is_empty()
    }

    /// Drops the destination for a room that no longer waits for the user.
    pub(crate) fn forget_room(&self, room: RoomId) {
        self.destinations().retain(|link| link.game.is_none_or(|game| game.room != room));
    }

    fn alert_with_destination(&self, text: String, link: Option<Link>) {
        let (mut destinations, has_destination) = (self.destinations(), link.is_some());
        destinations.retain(|other| Some(other) != link.as_ref());
        destinations.extend(link);
        self.send(Notification { text, needs_user: true, has_destination });
    }

    fn send(&self, notification: Notification) {
        // This fails only if the client has stopped, or is so far behind that nobody is reading its output.
        let _ = self.sender.try_send(notification);
    }

    fn destinations(&self) -> MutexGuard<'_, Vec<Link>> {
        self.destinations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Fetches a game with `replay`. Entering its room would tell the server that the user has seen it.
async fn look_up(session: &mut Session, game: GameId) -> Option<State> {
    let request = session.connection.ask_state(Request::Replay(Replay::new(game)));
    tokio::time::timeout(LOOKUP_TIMEOUT, request).await.ok()?.ok()
}

/// Names one of the user's games by its id and, if they are known, by the opponents.
fn describe(game: GameId, state: Option<&State>) -> String {
    let Some(state) = state else { return game.to_string() };
    let opponents = text::seats(state).filter(|seat| !state.you.contains(seat) && state.occupant(*seat).is_some());
    match Vec::from_iter(opponents.map(|seat| text::name(state, seat))) {
        names if names.is_empty() => game.to_string(),
        names => format!("{game} against {}", names.join(" and ")),
    }
}
