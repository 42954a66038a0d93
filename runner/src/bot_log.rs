//! The text of a hosted bot's log.

use std::path::Path;

use oxo_protocol::{State, printable};
use oxo_submissions::Turn;

use crate::out_folder::OutFolder;
use crate::player::Note;

/// The command that asks `bot` again for the move on which it failed, at the end of `game`.
pub fn command_to_retry(bot: &Path, game: &str, turn: Turn) -> String {
    let (bot, seed, time) = (bot.to_string_lossy(), turn.seed.to_string(), format!("{}ms", turn.time.as_millis()));
    let words = ["oxo", "bot", "try", &bot, game, "--seed", &seed, "--move-time", &time];
    printable(&shlex::try_join(words).expect("no path has a NUL"))
}

/// The lines for one note about the submission at `bot`.
pub(crate) fn lines_for(note: Note<'_>, bot: &Path, out: &OutFolder) -> String {
    match note {
        Note::Began(state) => format!("== Game {}: {}\n", state.game_id(), players(state)),
        Note::Printed(output) => output.into(),
        Note::Failed(state, fault, turn) => {
            let command = command_to_retry(bot, &out.game(state.room).to_string_lossy(), turn);
            format!(
                "== Forfeited at move {}: {fault}\n== To run that position again: {command}\n",
                state.moves.len() + 1
            )
        }
        Note::Ended(state) => match state.winner.and_then(|seat| state.occupant(seat)) {
            Some(winner) => format!("== {} won.\n", winner.who),
            None => "== Nobody won.\n".into(),
        },
    }
}

fn players(state: &State) -> String {
    Vec::from_iter(state.seats.iter().flatten().map(|seat| seat.who.to_string())).join(" against ")
}
