//! The core of a bot: it tracks rooms, answers offers, and searches for a move when it is its turn.

use std::collections::HashMap;

use oxo_client::{Connection, Update};
use oxo_protocol::{
    AtSeq, Choose, ErrorCode, Event, Forfeit, InRoom, Join, Offer, Play, Request, RequestId, RoomId, State, Status,
    printable,
};
use oxo_rules::{Action, Coord};
use tokio::task::{AbortHandle, Id, JoinSet};

use crate::error::BotError;
use crate::offer_policy;
use crate::strategy::Decision;
use crate::thinker::Thinker;

/// A player that sends the moves of a [`Thinker`] over a [`Connection`].
pub struct Bot {
    pub(crate) connection: Connection,
    pub(crate) thinker: Thinker,
    pub(crate) rooms: HashMap<RoomId, TrackedRoom>,
    /// The running searches for a move, at most one for each room.
    searches: JoinSet<(RoomId, Result<Decision, BotError>)>,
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
    /// or the server finds its move illegal, the bot resigns that game and returns the error.
    pub(crate) async fn next(&mut self) -> Result<Update, BotError> {
        loop {
            tokio::select! {
                update = self.connection.next() => match update? {
                    Update::Reply { id, outcome: Err(refusal) } if refusal.code == ErrorCode::StaleSeq => {
                        self.retry_stale_move(id);
                    }
                    Update::Reply { id, outcome: Err(refusal) }
                        if is_about_the_rules(refusal.code) && let Some(room) = self.room_that_sent(id) =>
                    {
                        let error = BotError::IllegalMove(printable(&refusal.message).to_string());
                        return self.resign(room).await.and(Err(error));
                    }
                    // The server is of a release that has no `forfeit`.
                    Update::Reply { id, outcome: Err(refusal) }
                        if refusal.code == ErrorCode::BadMessage && let Some(room) = self.room_that_sent(id) =>
                    {
                        self.resign(room).await?;
                    }
                    Update::Room { state, .. } if awaits_starting_moves(&state) => {}
                    update => {
                        self.note_end_of_game(&update);
                        return Ok(update);
                    }
                },
                Some(search) = self.searches.join_next_with_id() => match search {
                    Ok((search, (room, Ok(decision)))) => self.send_decision(search, room, decision),
                    Ok((_, (room, Err(error)))) => return self.resign(room).await.and(Err(error)),
                    Err(_aborted) => {}
                },
            }
        }
    }

    fn note_end_of_game(&self, update: &Update) {
        match update {
            Update::Room { state, .. } if state.status == Status::Finished => {
                self.thinker.end_game(state.room, Some(state))
            }
            Update::Lost(room, _) => self.thinker.end_game(*room, None),
            _ => {}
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
        let position =
            |state: &State| (state.game, state.status, state.turn, state.moves.clone(), state.playable.chosen.len());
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
    fn retry_stale_move(&mut self, refused: RequestId) {
        if let Some(room) = self.room_that_sent(refused)
            && let Some(tracked) = self.rooms.get_mut(&room)
        {
            tracked.turn = Turn::NotStarted;
            self.think(room);
        }
    }

    /// The room in which `request` is the bot's move or choice for the current position.
    fn room_that_sent(&self, request: RequestId) -> Option<RoomId> {
        self.rooms.iter().find(|(_, it)| matches!(it.turn, Turn::Sent(id) if id == request)).map(|(&room, _)| room)
    }

    /// Sends what `search` has decided, unless the position has changed since the search began.
    fn send_decision(&mut self, search: Id, room: RoomId, decision: Decision) {
        if let Some(TrackedRoom { state: Some(state), turn }) = self.rooms.get_mut(&room)
            && matches!(turn, Turn::Thinking(current) if current.id() == search)
        {
            let request = match decision {
                Decision::Act(Action::Place(Coord { row, col }), time) => {
                    let mut play = Play::new(room, state.seq, row.into(), col.into());
                    play.think_ms = time.map(|time| time.as_millis() as u32);
                    Request::Move(play)
                }
                Decision::Act(Action::Choose(choice), _) => Request::Choose(Choose::new(room, state.seq, choice)),
                Decision::Forfeit(fault) => Request::Forfeit(Forfeit::new(room, state.seq, fault)),
            };
            *turn = Turn::Sent(self.connection.send(request));
        }
    }
}

/// Whether the server is still sending a game's starting moves, each as an event. The turn means nothing until the last.
fn awaits_starting_moves(state: &State) -> bool {
    state.status == Status::Playing && state.variant.start.as_ref().is_some_and(|start| state.moves.len() < start.len())
}

/// Whether a refusal means that the server and the bot disagree about the rules. Searching again would not help, and
/// the opponent would wait for ever.
fn is_about_the_rules(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::IllegalMove | ErrorCode::Occupied | ErrorCode::OutOfBounds)
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Self::Thinking(search) = self {
            search.abort();
        }
    }
}
