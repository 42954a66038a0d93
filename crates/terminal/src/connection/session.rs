//! An open connection, with the requests that enter a room or list games.

use std::time::Duration;

use oxo_client::Connection;
use oxo_protocol::{
    ErrorCode, GameFilter, GamePage, Games, InRoom, Join, Offer, OfferKind, PlayerId, Reply, Request, RoomId, Status,
};

use super::location::Location;
use crate::error::Error;
use crate::game::CurrentRoom;
use crate::text;

const SAVED: &str = "Your game is saved.";

/// How long to wait for the server to confirm that the user has left a room.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);

/// A connection to one location, as one player.
pub(crate) struct Session {
    pub connection: Connection,
    pub location: Location,
    /// The `--name` that a later run needs in order to be the same player. `None` if the default name works.
    pub resume_name: Option<String>,
}

impl Session {
    pub(crate) fn player(&self) -> PlayerId {
        self.connection.welcome().who.player
    }

    /// Takes a seat in the room, or watches it if it is full.
    pub(crate) async fn join_or_watch(
        &mut self,
        room_id: RoomId,
        symbol: Option<String>,
    ) -> Result<CurrentRoom, Error> {
        match self.enter_room(Request::Join(Join::new(room_id, symbol))).await {
            Err(error) if error.code() == Some(ErrorCode::RoomFull) => self.watch(room_id).await,
            joined => joined,
        }
    }

    /// Returns to the user's seat while they are not looking at the terminal, so that their clock waits for them.
    pub(crate) async fn join_hidden(&mut self, room_id: RoomId) -> Result<CurrentRoom, Error> {
        let mut join = Join::new(room_id, None);
        join.hidden = true;
        let mut room = self.enter_room(Request::Join(join)).await?;
        room.is_hidden = true;
        Ok(room)
    }

    /// Takes back the user's part in an open offer of a rematch, as they leave the room. Closing the connection would
    /// leave the offer open. At other times `leave` is not sent, because before the start it gives up the seat.
    pub(crate) async fn withdraw_from_rematch(&mut self, room: &CurrentRoom) {
        if room.state.status == Status::Finished && !room.state.offers.is_empty() && room.is_connected() {
            // If this fails and the rematch is accepted, the new game waits for the user and is then called off.
            let leave = self.connection.ask(Request::Leave(InRoom::new(room.state.room)));
            let _ = tokio::time::timeout(LEAVE_TIMEOUT, leave).await;
        }
    }

    pub(crate) async fn watch(&mut self, room_id: RoomId) -> Result<CurrentRoom, Error> {
        let mut room = self.enter_room(Request::Watch(InRoom::new(room_id))).await?;
        room.came_to_play = false;
        Ok(room)
    }

    /// Pauses the game, unless another person has a seat in it. A player may pause only on their own turn, so this
    /// waits for the computer to move if necessary, and then for it to accept.
    pub(crate) async fn pause(&mut self, room_id: RoomId) -> Result<(), Error> {
        let (mut room, mut has_offered) = (self.watch(room_id).await?, false);
        let has_no_other_people =
            room.state.seats.iter().flatten().filter(|it| it.level.is_none()).count() == room.state.you.len();
        while has_no_other_people && room.state.status == Status::Playing {
            if room.state.is_your_turn() && !std::mem::replace(&mut has_offered, true) {
                self.connection.send(Request::Offer(Offer::new(room_id, room.state.seq, OfferKind::Pause)));
            }
            room.apply(&self.connection.next().await?);
        }
        Ok(())
    }

    /// Sends a `create`, `join` or `watch` request, and returns the room that it enters.
    pub(crate) async fn enter_room(&mut self, request: Request) -> Result<CurrentRoom, Error> {
        Ok(CurrentRoom::new(self.connection.ask_state(request).await?))
    }

    pub(crate) async fn list_games(
        &mut self,
        filter: Option<GameFilter>,
        cursor: Option<String>,
    ) -> Result<GamePage, Error> {
        let mut request = Games::default();
        (request.filter, request.cursor) = (filter, cursor);
        self.query_games(request).await
    }

    pub(crate) async fn query_games(&mut self, request: Games) -> Result<GamePage, Error> {
        let Reply::Games(page) = self.connection.ask(Request::Games(request)).await? else {
            return Err(Error::expected_reply("games"));
        };
        Ok(page)
    }

    /// Says what may happen to a running game while the user is away from it. `None` if nothing can.
    pub(crate) fn leaving_warning(&self, room: &CurrentRoom) -> Option<String> {
        let is_timed = room.state.clock.is_some() && self.location != Location::Offline;
        let saved = if is_timed { "Your game is saved, and its clock is running." } else { SAVED };
        let warning = match text::claim_warning(&room.state) {
            Some(claim) => Some(format!("{saved} {claim}")),
            None => is_timed.then(|| saved.into()),
        };
        warning.filter(|_| room.is_in_play())
    }

    /// A message with the command that resumes this game. `None` if the user has no unfinished game in the room.
    pub(crate) fn resume_hint(&self, room: &CurrentRoom) -> Option<String> {
        let target = match &self.location {
            Location::Offline => room.state.room.to_string(),
            Location::Online(server) => server.invitation(room.state.room),
        };
        let name =
            self.resume_name.as_ref().map(|name| format!(" --name={}", text::shell_quoted(name))).unwrap_or_default();
        // After a warning the command gets a line of its own, so that a terminal does not wrap it.
        let saved = self.leaving_warning(room).map_or(format!("{SAVED} "), |warning| format!("{warning}\n"));
        room.has_unfinished_game().then(|| format!("{saved}To resume it, run: oxo play {target}{name}"))
    }
}
