//! The `state` that a bot is given.

use oxo_protocol::{Clock, Handle, Name, Occupant, State, Symbol};
use oxo_rules::{Action, Choice, Coord, Position};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Turn;

/// The state of a game that has no room, as the seat to move would see it on a server. `names` are in seat order.
pub fn state_of(position: &Position, names: &[&Name]) -> State {
    let mut state = State::of_position(position);
    let occupant = |(&name, symbol): (&&Name, _)| Some(Occupant::new(Handle::nobody(name.clone()), symbol));
    state.seats = names.iter().zip(Symbol::defaults()).map(occupant).collect();
    state.you = position.turn().into_iter().collect();
    state
}

/// The states in which the seat to move has had its earlier turns of this game, oldest first.
pub fn earlier_turns(state: &State) -> Vec<State> {
    let Some(mut position) = state.position() else { return Vec::new() };
    let mut turns = Vec::new();
    while position.take_back().is_some() {
        if position.turn() == state.turn {
            let mut earlier = state.clone();
            earlier.set_position(&position);
            turns.push(earlier);
        }
    }
    turns.reverse();
    turns
}

/// A seed for one game, which depends on nothing but the run's seed and these words.
pub fn game_seed(seed: u64, words: &[&str]) -> u64 {
    let hash = Sha256::digest(format!("{seed}\0{}", words.join("\0")));
    u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]).into()
}

/// The server's `state` as one line, with the fields that spare a bot the rules.
pub(super) fn line_for(state: &State, position: &Position, turn: Turn) -> String {
    let (mut state, board, time_ms) = (state.clone(), position.board(), turn.time.as_millis() as u64);
    // A clock for each move shows the time for this one, and nothing of how long the bot has waited for a core.
    if state.clock.is_none_or(|clock| clock.per_move) {
        (state.clock, state.clocks) = (Some(Clock::per_move(time_ms.cast_signed())), vec![time_ms; state.seats.len()]);
    }
    let row = |row| Vec::from_iter((0..board.columns()).map(|col| board.get(Coord { row, col })));
    let mut line = json!(state);
    line["type"] = json!("state");
    line["board"] = json!(Vec::from_iter((0..board.rows()).map(row)));
    line["rows"] = json!(board.rows());
    line["legal"] = json!(legal_cells(position));
    line["time_ms"] = json!(time_ms);
    line["seed"] = json!(game_seed(turn.seed, &[&position.history().count().to_string()]));
    format!("{line}\n")
}

/// Where a choice is due, these are the cells that would be open after taking White.
fn legal_cells(position: &Position) -> Vec<Coord> {
    let mut position = position.clone();
    // This is refused unless a choice is due.
    let _ = position.apply(Action::Choose(Choice::White));
    position
        .legal_actions()
        .into_iter()
        .filter_map(|it| if let Action::Place(at) = it { Some(at) } else { None })
        .collect()
}
