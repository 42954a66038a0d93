//! Parses a line that is typed in a room, as a move or a command.

use oxo_protocol::{OfferKind, printable};

use crate::game::Intent;

pub(super) const HELP: &str = "\
ROW COL    place your mark; both count from 0, as in: 0 2
undo       take your last move back (redo brings it back, at one screen)
pause      pause the game on your turn (resume goes on)
draw       offer a draw
hint       ask the computer what to play
review     ask it where the game turned, once that is over
resign     give up the game
accept     accept an offer (decline turns it down)
rematch    play again, once the game is over
claim      win against a player who has gone for good
discard    drop a game that nobody else is in
say TEXT   chat (mute and unmute switch it off and on)
board      show the board, the clocks and who is here
menu       go back to the menu; the game is kept
quit       leave; the game is kept";

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Command {
    Do(Intent),
    Board,
    Help,
    Menu,
    Quit,
}

/// Parses a trimmed line. An error is the message to print.
pub(super) fn parse(line: &str) -> Result<Command, String> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let intent = match (word.to_lowercase().as_str(), rest.trim()) {
        ("board" | "who", "") => return Ok(Command::Board),
        ("help" | "?", "") => return Ok(Command::Help),
        ("menu", "") => return Ok(Command::Menu),
        ("quit" | "exit" | "q", "") => return Ok(Command::Quit),
        ("undo", "") => Intent::Offer(OfferKind::Undo),
        ("redo", "") => Intent::Offer(OfferKind::Redo),
        ("pause", "") => Intent::Offer(OfferKind::Pause),
        ("draw", "") => Intent::Offer(OfferKind::Draw),
        ("rematch", "") => Intent::Offer(OfferKind::Rematch),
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
        _ => parse_move(line)?,
    };
    Ok(Command::Do(intent))
}

fn parse_move(line: &str) -> Result<Intent, String> {
    let bare = line.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let parts: Vec<_> = bare.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty()).collect();
    let reason = match parts.iter().map(|part| number(part).ok_or(part)).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[row, col]) => return Ok(Intent::Move(row, col)),
        Ok([]) => "Nothing was typed".into(),
        Ok([_]) => "That is only one number".into(),
        Ok(_) => "That is more than two numbers".into(),
        Err(part) => format!("\"{:.30}\" is neither a whole number nor a command", printable(part)),
    };
    Err(format!("Invalid input! {reason}. Type a row and a column, as in 0 2, or help."))
}

/// Parses a coordinate. One that overflows becomes -1, so that the server refuses it as off the board like any other.
fn number(text: &str) -> Option<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    text.parse::<i64>().or_else(|e| if matches!(e.kind(), PosOverflow | NegOverflow) { Ok(-1) } else { Err(e) }).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_read_as_people_type_it() {
        for typed in ["0 2", "0,2", "(0, 2)", "0\t2", "( 0 ,  2 )", "[0,2]", "00 +2"] {
            assert_eq!(parse(typed), Ok(Command::Do(Intent::Move(0, 2))), "{typed}");
        }
        assert_eq!(parse("Undo"), Ok(Command::Do(Intent::Offer(OfferKind::Undo))));
    }

    #[test]
    fn each_kind_of_invalid_input_gets_its_own_reason() {
        for (typed, reason) in [("", "Nothing"), ("02", "one number"), ("1 2 3", "more than two"), ("1.5 2", "\"1.5\"")]
        {
            assert!(parse(typed).unwrap_err().contains(reason), "{typed}");
        }
        assert!(!parse("\x1b[2J").unwrap_err().contains('\x1b'));
    }
}
