//! Parses a line that is typed in a room, as a move or a command.

use oxo_protocol::{OfferKind, printable};

use crate::game::{BadCell, Intent, normalise_symbol, parse_cell};

pub(super) const HELP: &str = "\
ROW COL    place your mark; both count from 0 at the top left, as in: 0 2
CELL       the same, by column letter and row from 1 at the bottom, as in: c3
undo       take your last move back (redo brings it back, at one screen)
pause      pause the game on your turn (resume goes on)
draw       offer a draw
hint       ask the computer what to play
review     ask it where the game turned, once that is over
resign     give up the game
accept     accept an offer (decline turns it down)
withdraw   take back your own offer
rematch    play again, once the game is over
claim      win against a player who has gone for good
discard    drop a game that nobody else is in
join       take a free seat while you watch; you can add a symbol
say TEXT   chat (mute and unmute switch it off and on)
board      show the board, the clocks and who is here
go         open the other game that you have been told of
menu       go back to the menu; the game is kept
quit       leave; the game is kept";

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Command {
    Do(Intent),
    Board,
    Help,
    /// Leaves the room for the game that the latest notification was about.
    Go,
    Menu,
    Quit,
}

/// Parses a trimmed line, for a board of this size. An error is the message to print.
pub(super) fn parse(line: &str, size: u8) -> Result<Command, String> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let intent = match (word.to_lowercase().as_str(), rest.trim()) {
        ("board" | "who", "") => return Ok(Command::Board),
        ("help" | "?", "") => return Ok(Command::Help),
        ("go", "") => return Ok(Command::Go),
        ("menu", "") => return Ok(Command::Menu),
        ("quit" | "exit" | "q", "") => return Ok(Command::Quit),
        (word, "") if let Some(what) = offer_kind(word) => Intent::Offer(what),
        ("withdraw", "") => Intent::Withdraw(None),
        ("withdraw", what) => Intent::Withdraw(Some(
            offer_kind(what).ok_or("Type withdraw, alone or with draw, undo, pause or rematch.")?,
        )),
        ("join", symbol) => Intent::TakeSeat(normalise_symbol(symbol)),
        ("accept" | "yes" | "y", "") => Intent::Answer { accept: true },
        ("decline" | "no" | "n", "") => Intent::Answer { accept: false },
        ("hint", "") => Intent::Hint,
        ("review", "") => Intent::Review,
        ("resign", "") => Intent::Resign,
        ("resume", "") => Intent::Resume,
        ("claim", "") => Intent::Claim,
        ("discard", "") => Intent::Discard,
        ("mute", "") => Intent::Mute(true),
        ("unmute", "") => Intent::Mute(false),
        ("say", "") => return Err("Type your message after it, as in: say good luck".into()),
        ("say", text) => Intent::Say(text.replace('\t', " ")),
        _ => parse_move(line, size)?,
    };
    Ok(Command::Do(intent))
}

fn parse_move(line: &str, size: u8) -> Result<Intent, String> {
    let reason = match parse_cell(line, size) {
        Ok((row, col)) => return Ok(Intent::Move(row, col)),
        Err(off_board @ BadCell::OffBoard(..)) => return Err(format!("Invalid move! {off_board}. Try again.")),
        Err(BadCell::Unreadable(word)) => {
            format!("\"{:.30}\" is neither a whole number nor a command", printable(&word))
        }
        Err(other) => other.to_string(),
    };
    Err(format!("Invalid input! {reason}. Type a row and a column, as in 0 2, a cell, as in c3, or help."))
}

fn offer_kind(word: &str) -> Option<OfferKind> {
    match word.to_lowercase().as_str() {
        "undo" => Some(OfferKind::Undo),
        "redo" => Some(OfferKind::Redo),
        "pause" => Some(OfferKind::Pause),
        "draw" => Some(OfferKind::Draw),
        "rematch" => Some(OfferKind::Rematch),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_read_as_people_type_it() {
        for typed in ["0 2", "0,2", "(0, 2)", "0\t2", "( 0 ,  2 )", "[0,2]", "00 +2", "c3", "C 3"] {
            assert_eq!(parse(typed, 3), Ok(Command::Do(Intent::Move(0, 2))), "{typed}");
        }
        assert_eq!(parse("Undo", 3), Ok(Command::Do(Intent::Offer(OfferKind::Undo))));
    }

    #[test]
    fn each_kind_of_invalid_input_gets_its_own_reason() {
        for (typed, reason) in [("", "Nothing"), ("02", "one number"), ("1 2 3", "more than two"), ("1.5 2", "\"1.5\"")]
        {
            assert!(parse(typed, 3).unwrap_err().contains(reason), "{typed}");
        }
        assert!(!parse("\x1b[2J", 3).unwrap_err().contains('\x1b'));
    }
}
