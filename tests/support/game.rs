//! A two-player game that a test drives from both sides.

use serde_json::{Value, json};

use super::{Client, FIRST_WINS, Server};

/// A started game between Ada and Bo.
pub(crate) struct Game {
    pub seats: [Client; 2],
    pub room: Value,
    pub seq: Value,
    pub turn: usize,
}

impl Game {
    pub(crate) async fn start(server: &Server, settings: Value) -> Self {
        Self::between([Client::guest(server, "Ada").await, Client::guest(server, "Bo").await], settings).await
    }

    /// Plays a game that the first wins, and gives the two back.
    pub(crate) async fn won_by_first(seats: [Client; 2], settings: Value) -> [Client; 2] {
        let mut game = Self::between(seats, settings).await;
        game.play(&FIRST_WINS).await;
        game.seats
    }

    pub(crate) async fn between(mut seats: [Client; 2], mut settings: Value) -> Self {
        settings["type"] = "create".into();
        let room = seats[0].request_ok(settings).await["room"].take();
        let seq = seats[1].join(&room).await["seq"].take();
        Self { seats, room, seq, turn: 0 }
    }

    pub(crate) fn move_request(&self, (row, col): (u8, u8)) -> Value {
        json!({"type": "move", "room": self.room, "seq": self.seq, "row": row, "col": col})
    }

    /// `None` if the socket ends before the reply.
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

    /// Sends a command for the room as it stands.
    pub(crate) async fn command(&mut self, seat: usize, kind: &str, what: &str) -> Value {
        let state = self.state(seat).await;
        let reply =
            self.seats[seat].request(json!({"type": kind, "room": self.room, "seq": state["seq"], "what": what})).await;
        self.state(seat).await;
        reply
    }

    pub(crate) async fn state(&mut self, seat: usize) -> Value {
        let state = self.seats[seat].join(&self.room).await;
        (self.seq, self.turn) = (state["seq"].clone(), state["turn"].as_u64().unwrap_or_default() as usize);
        state
    }

    pub(crate) async fn reconnect(&mut self, server: &Server) {
        self.seats = [self.seats[0].new_socket(server).await, self.seats[1].new_socket(server).await];
    }

    /// Row by row on 20×20. With K = 20 no line is complete before the last row.
    pub(crate) fn long_game_moves() -> impl Iterator<Item = (u8, u8)> {
        (0..19).flat_map(|row| (0..20).map(move |col| (row, col)))
    }
}
