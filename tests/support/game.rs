//! A two-player game that a test drives from both sides.

use serde_json::{Value, json};

use super::{Client, FIRST_WINS, Server};

/// A started game. It tracks the room's `seq` and whose turn it is, so that a test names only the cells.
pub(crate) struct Game {
    /// The players, by seat. Seat 0 has created the room.
    pub seats: [Client; 2],
    pub room: Value,
    pub seq: Value,
    /// The seat to move.
    pub turn: usize,
}

impl Game {
    /// Starts a game between two new players, Ada and Bo. `settings` are the fields of the `create` request.
    pub(crate) async fn start(server: &Server, settings: Value) -> Self {
        Self::between([Client::guest(server, "Ada").await, Client::guest(server, "Bo").await], settings).await
    }

    /// Plays a whole game that the first player wins, and returns the clients.
    pub(crate) async fn won_by_first(seats: [Client; 2], settings: Value) -> [Client; 2] {
        let mut game = Self::between(seats, settings).await;
        game.play(&FIRST_WINS).await;
        game.seats
    }

    /// Starts a game between two existing clients.
    pub(crate) async fn between(mut seats: [Client; 2], mut settings: Value) -> Self {
        settings["type"] = "create".into();
        let room = seats[0].request_ok(settings).await["room"].take();
        let seq = seats[1].join(&room).await["seq"].take();
        Self { seats, room, seq, turn: 0 }
    }

    /// Builds the request for a move in the current position, without sending it.
    pub(crate) fn move_request(&self, (row, col): (u8, u8)) -> Value {
        json!({"type": "move", "room": self.room, "seq": self.seq, "row": row, "col": col})
    }

    /// Plays a move for the seat to move. Returns `None` if the socket closes before the reply.
    pub(crate) async fn try_move(&mut self, cell: (u8, u8)) -> Option<()> {
        let request = self.move_request(cell);
        let mut reply = self.seats[self.turn].try_request(request).await?;
        assert_eq!(reply["type"], "ok", "{reply}");
        (self.seq, self.turn) = (reply["seq"].take(), 1 - self.turn);
        Some(())
    }

    pub(crate) async fn play(&mut self, cells: &[(u8, u8)]) {
        for &cell in cells {
            self.try_move(cell).await.unwrap();
        }
    }

    /// Sends a request of type `kind` with the room's current `seq`, and returns the reply. `what` is the kind of
    /// offer, for the requests that take one.
    pub(crate) async fn command(&mut self, seat: usize, kind: &str, what: &str) -> Value {
        let state = self.state(seat).await;
        let reply =
            self.seats[seat].request(json!({"type": kind, "room": self.room, "seq": state["seq"], "what": what})).await;
        self.state(seat).await;
        reply
    }

    /// Fetches the room's state by joining it again, and updates `seq` and `turn` from it.
    pub(crate) async fn state(&mut self, seat: usize) -> Value {
        let state = self.seats[seat].join(&self.room).await;
        (self.seq, self.turn) = (state["seq"].clone(), state["turn"].as_u64().unwrap_or_default() as usize);
        state
    }

    /// Replaces both sockets with new ones, which have not joined the room.
    pub(crate) async fn reconnect(&mut self, server: &Server) {
        self.seats = [self.seats[0].new_socket(server).await, self.seats[1].new_socket(server).await];
    }

    /// 380 moves that fill a 20×20 board row by row, except for the last row. With K = 20 none of them ends the game.
    pub(crate) fn long_game_moves() -> impl Iterator<Item = (u8, u8)> {
        (0..19).flat_map(|row| (0..20).map(move |col| (row, col)))
    }
}
