//! Parses a line that is typed in a room, as a move or a command.

use oxo_protocol::{OfferKind, State, Status, printable};
use oxo_rules::{Choice, Layout};

use crate::game::{BadCell, Intent, normalise_symbol, parse_cell};
use crate::grid::Grid;

const COMMANDS: &str = "\
ROW COL    place your mark; both count from 0 at the top left, as in: 0 2
CELL       the same, by column letter and row from 1 at the bottom, as in: c3
rules      show how this game is played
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

/// Lists what can be typed in the room that has this state.
pub(super) fn help(state: &State) -> String {
    let column =
        Grid::of(state).is_played_by_column().then(|| "COLUMN     drop your mark there, as in: 3, or d".into());
    let choices = Some(&state.playable.choices).filter(|choices| !choices.is_empty());
    let choice = choices.map(|choices| format!("CHOICE     {}; its first letter is enough", choice_words(choices)));
    Vec::from_iter([column, choice, Some(COMMANDS.into())].into_iter().flatten()).join("\n")
}

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Command {
    Do(Intent),
    Board,
    Rules,
    Help,
    /// Leaves the room for the game that the latest notification was about.
    Go,
    Menu,
    Quit,
}

/// Parses a trimmed line in the room that has this state. An error is the message to print.
pub(super) fn parse(line: &str, state: &State) -> Result<Command, String> {
    let (mut grid, choices) = (Grid::of(state), &state.playable.choices);
    if state.status == Status::Finished {
        // A number alone is now a choice from the menu.
        grid.layout = Layout::Cells;
    }
    if let Some(choice) = parse_choice(line, choices) {
        return Ok(Command::Do(Intent::Choose(choice)));
    }
    match parse_on(line, grid) {
        Ok(Command::Do(Intent::Move(..))) | Err(_) if !choices.is_empty() && state.is_your_turn() => {
            Err(format!("A choice is due first. Type {}.", choice_words(choices)))
        }
        // On a wide board, `n` and `q` are columns too.
        Ok(Command::Do(Intent::Answer { .. })) if state.offers_to_you().next().is_some() => parse_on(line, grid),
        _ if let Ok((row, col)) = parse_cell(line, grid) => Ok(Command::Do(Intent::Move(row, col))),
        command => command,
    }
}

/// Lists the words for `choices`, such as "black, white or more".
pub(super) fn choice_words(choices: &[Choice]) -> String {
    match &Vec::from_iter(choices.iter().map(|choice| choice.name()))[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        names => names.concat(),
    }
}

/// Reads a choice by its name, or by its first letter while it is among those that are `due`.
fn parse_choice(line: &str, due: &[Choice]) -> Option<Choice> {
    let line = line.to_lowercase();
    let word = line.strip_prefix("choose ").or(line.strip_prefix("take ")).unwrap_or(&line).trim();
    let by_letter = due.iter().copied().find(|choice| choice.name()[..1] == *word);
    by_letter.or_else(|| serde_json::from_value(word.into()).ok())
}

/// Parses a line as far as that needs only the board.
pub(super) fn parse_on(line: &str, grid: Grid) -> Result<Command, String> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let intent = match (word.to_lowercase().as_str(), rest.trim()) {
        ("board" | "who", "") => return Ok(Command::Board),
        ("help" | "?", "") => return Ok(Command::Help),
        ("rules", "") => return Ok(Command::Rules),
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
        _ => parse_move(line, grid)?,
    };
    Ok(Command::Do(intent))
}

fn parse_move(line: &str, grid: Grid) -> Result<Intent, String> {
    let reason = match parse_cell(line, grid) {
        Ok((row, col)) => return Ok(Intent::Move(row, col)),
        Err(off_board @ (BadCell::OffBoard(..) | BadCell::NoSuchColumn(_))) => {
            return Err(format!("Invalid move! {off_board}. Try again."));
        }
        Err(BadCell::Unreadable(word)) => {
            format!("\"{:.30}\" is neither a whole number nor a command", printable(&word))
        }
        Err(other) => other.to_string(),
    };
    let moves = match grid.is_played_by_column() {
        true => format!("a column, {}", grid.column_range()),
        false => "a row and a column, as in 0 2, a cell, as in c3".into(),
    };
    Err(format!("Invalid input! {reason}. Type {moves}, or help."))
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
    use serde_json::json;

    use super::*;

    const CLASSIC: Grid = Grid { rows: 3, columns: 3, layout: Layout::Cells };

    #[test]
    fn a_letter_or_a_number_is_a_column_unless_it_answers_an_offer_or_the_menu() {
        let parsed = |line, status, offers| {
            let state = json!({"room": "k7m2xq9d", "seq": 9, "game": 1, "you": [0], "size": 20, "k": 4, "turn": 0,
                "variant": "gravity", "status": status, "seats": [null, null], "moves": [], "offers": offers});
            parse(line, &serde_json::from_value(state).unwrap())
        };
        let draw = json!([{"seat": 1, "what": "draw", "awaiting": [0]}]);
        assert_eq!(parsed("n", "playing", json!([])), Ok(Command::Do(Intent::Move(0, 13))));
        assert_eq!(parsed("q", "playing", json!([])), Ok(Command::Do(Intent::Move(0, 16))));
        assert_eq!(parsed("n", "playing", draw), Ok(Command::Do(Intent::Answer { accept: false })));
        assert_eq!(parsed("q", "finished", json!([])), Ok(Command::Quit));
        assert!(parsed("1", "finished", json!([])).is_err());
    }

    #[test]
    fn a_move_is_read_as_people_type_it() {
        for typed in ["0 2", "0,2", "(0, 2)", "0\t2", "( 0 ,  2 )", "[0,2]", "00 +2", "c3", "C 3"] {
            assert_eq!(parse_on(typed, CLASSIC), Ok(Command::Do(Intent::Move(0, 2))), "{typed}");
        }
        assert_eq!(parse_on("Undo", CLASSIC), Ok(Command::Do(Intent::Offer(OfferKind::Undo))));
    }

    #[test]
    fn each_kind_of_invalid_input_gets_its_own_reason() {
        for (typed, reason) in [("", "Nothing"), ("02", "one number"), ("1 2 3", "more than two"), ("1.5 2", "\"1.5\"")]
        {
            assert!(parse_on(typed, CLASSIC).unwrap_err().contains(reason), "{typed}");
        }
        assert!(!parse_on("\x1b[2J", CLASSIC).unwrap_err().contains('\x1b'));
    }
}
