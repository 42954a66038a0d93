//! A bot's loop: it follows rooms, answers offers, and moves when it is its turn.

use std::collections::HashMap;

use oxo_client::{Connection, Update};
use oxo_protocol::{AtSeq, ErrorCode, Event, InRoom, Join, Offer, Play, Request, RequestId, RoomId, State, Status};
use oxo_rules::Coord;
use tokio::task::{AbortHandle, Id, JoinSet};

use crate::error::BotError;
use crate::offer_policy;
use crate::thinker::Thinker;

/// A strategy on a connection.
pub struct Bot {
    pub(crate) connection: Connection,
    pub(crate) thinker: Thinker,
    pub(crate) rooms: HashMap<RoomId, TrackedRoom>,
    searches: JoinSet<(RoomId, Result<Coord, BotError>)>,
}

#[derive(Default)]
pub(crate) struct TrackedRoom {
    /// `None` until the room has answered.
    pub state: Option<Box<State>>,
    turn: Turn,
}

/// How far the bot has got with the position in [`TrackedRoom::state`]. It moves once for each.
#[derive(Default)]
enum Turn {
    #[default]
    NotStarted,
    Thinking(AbortHandle),
    Sent(RequestId),
}

impl Bot {
    /// A bot that has not entered any room yet.
    pub fn new(connection: Connection, thinker: Thinker) -> Self {
        Self { connection, thinker, rooms: HashMap::new(), searches: JoinSet::new() }
    }

    /// Takes a seat in `room`, and returns the room as it stands when the game has ended.
    pub async fn play_one(mut self, room: RoomId, symbol: Option<String>) -> Result<State, BotError> {
        self.connection.ask_state(Request::Join(Join::new(room, symbol))).await?;
        self.rooms.insert(room, TrackedRoom::default());
        loop {
            match self.next().await? {
                Update::Room { state, .. } if state.status == Status::Finished => return Ok(*state),
                Update::Room { state, event } => self.on_room_update(state, event.as_ref()),
                Update::Lost(_, refusal) => return Err(oxo_client::Error::from(refusal).into()),
                _ => {}
            }
        }
    }

    /// The connection's next update. Meanwhile moves are sent as they are thought of.
    pub(crate) async fn next(&mut self) -> Result<Update, BotError> {
        loop {
            tokio::select! {
                update = self.connection.next() => match update? {
                    Update::Reply { id, outcome: Err(refusal) } if refusal.code == ErrorCode::StaleSeq => {
                        refusal.room.into_iter().for_each(|room| self.retry_stale_move(room, id));
                    }
                    update => return Ok(update),
                },
                Some(search) = self.searches.join_next_with_id() => match search {
                    Ok((search, (room, Ok(at)))) => self.send_move(search, room, at),
                    Ok((_, (room, Err(error)))) => return self.resign(room).await.and(Err(error)),
                    Err(_aborted) => {}
                },
            }
        }
    }

    async fn resign(&mut self, room: RoomId) -> Result<(), BotError> {
        loop {
            let seq = self.connection.ask_state(Request::Watch(InRoom::new(room))).await?.seq;
            match self.connection.ask(Request::Resign(AtSeq::new(room, seq))).await {
                Err(oxo_client::Error::Refused(refusal)) if refusal.code == ErrorCode::StaleSeq => {}
                // Any other refusal means that the game is over for this bot already.
                Ok(_) | Err(oxo_client::Error::Refused(_)) => return Ok(()),
                Err(error) => return Err(error.into()),
            }
        }
    }

    pub(crate) fn on_room_update(&mut self, state: Box<State>, event: Option<&Event>) {
        let (room, seq) = (state.room, state.seq);
        let Some(tracked) = self.rooms.get_mut(&room) else { return };
        let is_new = |what| event.is_none_or(|event| matches!(event, Event::Offered(offer) if offer.what == what));
        for what in state.offers_to_you().map(|offer| offer.what).filter(|&what| is_new(what)) {
            let answer = if offer_policy::accepts(what, &state) { Request::Accept } else { Request::Decline };
            self.connection.send(answer(Offer::new(room, seq, what)));
        }
        let position = |state: &State| (state.game, state.status, state.turn, state.moves.clone());
        if tracked.state.as_deref().map(position) != Some(position(&state)) {
            tracked.turn = Turn::NotStarted;
        }
        tracked.state = Some(state);
        self.think(room);
    }

    fn think(&mut self, room: RoomId) {
        if let Some(TrackedRoom { state: Some(state), turn: turn @ Turn::NotStarted }) = self.rooms.get_mut(&room)
            && state.is_your_turn()
        {
            let choice = self.thinker.clone().choose(state.clone());
            *turn = Turn::Thinking(self.searches.spawn(async move { (room, choice.await) }));
        }
    }

    /// A move can be stale in a position that looks the same, as after a pause that the bot was offline for.
    fn retry_stale_move(&mut self, room: RoomId, refused: RequestId) {
        if let Some(tracked) = self.rooms.get_mut(&room)
            && matches!(tracked.turn, Turn::Sent(id) if id == refused)
        {
            tracked.turn = Turn::NotStarted;
            self.think(room);
        }
    }

    fn send_move(&mut self, search: Id, room: RoomId, Coord { row, col }: Coord) {
        if let Some(TrackedRoom { state: Some(state), turn }) = self.rooms.get_mut(&room)
            && matches!(turn, Turn::Thinking(current) if current.id() == search)
        {
            let play = Play::new(room, state.seq, row.into(), col.into());
            *turn = Turn::Sent(self.connection.send(Request::Move(play)));
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Self::Thinking(search) = self {
            search.abort();
        }
    }
}
