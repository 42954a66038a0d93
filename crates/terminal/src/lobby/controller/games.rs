//! Starting, joining and watching games from the lobby.

use std::mem::discriminant;
use std::time::Duration;

use oxo_client::{Locate, Update};
use oxo_protocol::{Create, First, GameId, Notice, Request, RoomId, Seek, Status};
use oxo_rules::Preset;
use tokio::time::{Instant, timeout_at};

use super::Controller;
use super::page::Page;
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, preset_board};
use crate::lobby::action::{GameTerms, Opponent};
use crate::lobby::frontend::Frontend;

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

    /// Shows a game until the user leaves it, their next game starts, or a tournament has scored it and the result has
    /// been displayed. The lobby's updates are deferred until then.
    async fn run_game(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt> {
        let (room_id, mut deferred) = (room.state.room, Vec::new());
        self.last_room = Some(room_id).filter(|_| !room.state.you.is_empty()).or(self.last_room);
        let next_game = async {
            // There is no deadline until the game is scored.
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
                        // A snapshot replaces any older one of its kind.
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
            self.apply_and_notify(update);
        }
        outcome
    }

    /// Replays a finished game, or watches one that is under way.
    pub(super) async fn show_game(&mut self, game: GameId) -> Result<(), Halt> {
        let (session, state) = self.connector.find_game(&self.session.location.link_to(game)).await?;
        if state.status == Status::Finished {
            self.frontend.replay(session, state).await
        } else {
            self.open_room(game.room, false).await
        }
    }

    /// Opens a listed room, sends a challenge or starts a search for a quick match, as `terms` says.
    pub(super) async fn start_game(&mut self, terms: GameTerms, preset: Preset) -> Result<(), Halt> {
        let mut create = create_request(&terms, preset);
        match &terms.opponent {
            Opponent::Anyone => create.listed = Some(true),
            Opponent::Player(who) => create.challenge = Some(who.player.0.to_string()),
            Opponent::QuickMatch => {
                let mut seek = Seek::default();
                (seek.size, seek.k, seek.players) = (create.size, create.k, create.players);
                (seek.clock, seek.rated, seek.bots) =
                    (create.clock, create.rated, Some(terms.accepts_bots && !terms.rated));
                self.request(Request::Seek(seek)).await?;
                self.page_stack.pop();
                self.page_stack.push(Page::Seeking { terms, preset, computer: None });
                return Ok(());
            }
        }
        self.page_stack.pop();
        self.create_game(create).await
    }

    pub(super) async fn create_game(&mut self, create: Create) -> Result<(), Halt> {
        let mut session = self.connector.connect(&self.session.location).await?;
        let room = session.enter_room(Request::Create(Box::new(create))).await?;
        self.run_game(session, room).await
    }

    /// Cancels the search for a quick match, if there is one.
    pub(super) fn stop_seeking(&mut self) {
        if self.page_stack.pop_if(|page| matches!(page, Page::Seeking { .. })).is_some() {
            self.session.connection.send(Request::Unseek);
        }
    }
}

pub(super) fn create_request(terms: &GameTerms, preset: Preset) -> Create {
    let (mut create, (size, k, players)) = (Create::default(), preset_board(preset));
    (create.size, create.k, create.players) = (Some(size), Some(k), Some(players));
    (create.clock, create.rated, create.first) = (Some(terms.clock), Some(terms.rated), Some(First::Random));
    create
}
