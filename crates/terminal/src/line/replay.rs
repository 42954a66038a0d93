//! Prints a game's moves, followed by its final board and its result.

use oxo_protocol::{State, Status};

use super::board;
use super::console::Console;
use crate::text;

pub(super) fn print(console: &mut Console, state: &State) {
    console.print(format!("Replay of game {}: {}.", state.game_id(), text::rules(state)));
    console.print_all(text::starting_position(state));
    for index in text::start_length(state).saturating_sub(1)..state.moves.len() {
        if index >= text::start_length(state) {
            console.print(format!("Move {}: {}", index + 1, text::move_played(state, index)));
        }
        console.print_all(text::after_move(state, index));
    }
    let is_over = state.status == Status::Finished;
    console.print(if is_over { "Final board:" } else { "The game is not over. The board so far:" });
    console.print(board::draw(state, console.is_interactive()));
    if is_over {
        console.print_all(text::result(state));
    }
}
