//! One connection, and the ways from it into a room.

use oxo_client::Connection;
use oxo_protocol::{
    ErrorCode, GameFilter, GamePage, Games, InRoom, Join, Offer, OfferKind, Reply, Request, RoomId, State, Status,
};

use super::location::Place;
use crate::error::Error;
use crate::game::Table;
use crate::text;

/// A connection, and where it leads.
pub(crate) struct Visit {
    pub connection: Connection,
    pub place: Place,
    /// The name that a later run has to be given in order to be the same player, unless the default will do.
    pub named: Option<String>,
}

impl Visit {
    pub(crate) async fn join_or_watch(&mut self, room: RoomId, symbol: Option<String>) -> Result<Table, Error> {
        match self.enter(Request::Join(Join::new(room, symbol))).await {
            Err(error) if error.code() == Some(ErrorCode::RoomFull) => self.watch(room).await,
            joined => joined,
        }
    }

    pub(crate) async fn watch(&mut self, room: RoomId) -> Result<Table, Error> {
        let mut table = self.enter(Request::Watch(InRoom::new(room))).await?;
        table.came_to_play = false;
        Ok(table)
    }

    /// Waits for the computer to move and to consent, if need be.
    pub(crate) async fn pause(&mut self, room: RoomId) -> Result<(), Error> {
        let (mut table, mut asked) = (self.watch(room).await?, false);
        let is_alone =
            table.state.seats.iter().flatten().filter(|it| it.level.is_none()).count() == table.state.you.len();
        while is_alone && table.state.status == Status::Playing {
            if table.state.is_your_turn() && !std::mem::replace(&mut asked, true) {
                self.connection.send(Request::Offer(Offer::new(room, table.state.seq, OfferKind::Pause)));
            }
            table.absorb(&self.connection.next().await?);
        }
        Ok(())
    }

    pub(crate) async fn enter(&mut self, request: Request) -> Result<Table, Error> {
        Ok(Table::new(self.connection.ask_state(request).await?))
    }

    pub(crate) async fn games(
        &mut self,
        filter: Option<GameFilter>,
        cursor: Option<String>,
    ) -> Result<GamePage, Error> {
        let mut request = Games::default();
        (request.filter, request.cursor) = (filter, cursor);
        self.list(request).await
    }

    pub(crate) async fn list(&mut self, request: Games) -> Result<GamePage, Error> {
        let Reply::Games(page) = self.connection.ask(Request::Games(request)).await? else {
            return Err(Error::expected("games"));
        };
        Ok(page)
    }

    /// How to come back to this game.
    pub(crate) fn way_back(&self, state: &State) -> String {
        let (room, is_timed) = (state.room, state.clock.is_some() && state.status == Status::Playing);
        let caveat = if is_timed && self.place != Place::Offline { ", and its clock is running" } else { "" };
        let target = match &self.place {
            Place::Offline => room.to_string(),
            Place::Online(server) => server.invitation(room),
        };
        let name = self.named.as_ref().map(|name| format!(" --name={}", text::quoted(name))).unwrap_or_default();
        format!("Your game is saved{caveat}. To resume it, run: oxo play {target}{name}")
    }
}
