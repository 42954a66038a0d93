//! The core of a bot: it tracks rooms, answers offers, and searches for a move when it is its turn.

use std::collections::HashMap;

use oxo_client::{Connection, Update};
use oxo_protocol::{AtSeq, ErrorCode, Event, InRoom, Join, Offer, Play, Request, RequestId, RoomId, State, Status};
use oxo_rules::Coord;
use tokio::task::{AbortHandle, Id, JoinSet};

use crate::error::BotError;
use crate::offer_policy;
use crate::thinker::Thinker;

/// A player that sends the moves of a [`Thinker`] over a [`Connection`].
pub struct Bot {
    pub(crate) connection: Connection,
    pub(crate) thinker: Thinker,
    pub(crate) rooms: HashMap<RoomId, TrackedRoom>,
    /// The running searches for a move, at most one for each room.
    searches: JoinSet<(RoomId, Result<Coord, BotError>)>,
}

/// A room that the bot is in, or is entering.
#[derive(Default)]
pub(crate) struct TrackedRoom {
    /// The room's latest state. `None` until the first one arrives.
    pub state: Option<Box<State>>,
    turn: Turn,
}

/// The bot's progress with the current position, which ensures that it moves only once in each. Dropping it aborts the
/// search.
#[derive(Default)]
enum Turn {
    #[default]
    NotStarted,
    Thinking(AbortHandle),
    Sent(RequestId),
}

impl Bot {
    /// Creates a bot that is not in any room yet.
    pub fn new(connection: Connection, thinker: Thinker) -> Self {
        Self { connection, thinker, rooms: HashMap::new(), searches: JoinSet::new() }
    }

    /// Takes a seat in `room`, plays one game, and returns the room's state at the end of it.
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

    /// Waits for the connection's next update, and meanwhile sends each move as its search finishes. If a search fails,
    /// the bot resigns that game and returns the error.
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

    /// Stores a room's new state, answers any new offers, and starts a search if it is the bot's turn.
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

    /// Searches again after a move was refused as stale. That can happen in a position that looks unchanged, as when
    /// the game was paused and resumed while the bot was disconnected.
    fn retry_stale_move(&mut self, room: RoomId, refused: RequestId) {
        if let Some(tracked) = self.rooms.get_mut(&room)
            && matches!(tracked.turn, Turn::Sent(id) if id == refused)
        {
            tracked.turn = Turn::NotStarted;
            self.think(room);
        }
    }

    /// Sends the move that `search` found, unless the position has changed since the search began.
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
