//! An open connection, with the requests that enter a room or list games.

use oxo_client::Connection;
use oxo_protocol::{
    ErrorCode, GameFilter, GamePage, Games, InRoom, Join, Offer, OfferKind, Reply, Request, RoomId, State, Status,
};

use super::location::Location;
use crate::error::Error;
use crate::game::CurrentRoom;
use crate::text;

/// A connection to one location, as one player.
pub(crate) struct Session {
    pub connection: Connection,
    pub location: Location,
    /// The `--name` that a later run needs in order to be the same player. `None` if the default name works.
    pub resume_name: Option<String>,
}

impl Session {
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

    /// A message with the command that resumes this game.
    pub(crate) fn resume_hint(&self, state: &State) -> String {
        let (room_id, is_timed) = (state.room, state.clock.is_some() && state.status == Status::Playing);
        let clock_warning =
            if is_timed && self.location != Location::Offline { ", and its clock is running" } else { "" };
        let target = match &self.location {
            Location::Offline => room_id.to_string(),
            Location::Online(server) => server.invitation(room_id),
        };
        let name =
            self.resume_name.as_ref().map(|name| format!(" --name={}", text::shell_quoted(name))).unwrap_or_default();
        format!("Your game is saved{clock_warning}. To resume it, run: oxo play {target}{name}")
    }
}
