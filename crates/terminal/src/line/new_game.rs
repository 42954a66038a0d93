//! The prompts that set up a new game, and the parsers for their answers.

use oxo_client::{Locate, ServerUrl};
use oxo_protocol::limits::{INCREMENT_MS, INITIAL_MS};
use oxo_protocol::{Clock, First, Name, Symbol, printable};
use unicode_segmentation::UnicodeSegmentation;

use super::console::Console;
use super::game::is_opening_command;
use crate::connection::{Connector, Location};
use crate::error::Halt;
use crate::game::{Mode, NewGame, normalise_symbol};

const BOARD_HELP: &str = "\
Type the size, and then how many in a row win if that is fewer. After those you can add:
players=3     more players, up to one less than the size
bots=1        how many of them the computer plays
clock=5+3     minutes for each player, and seconds added for each move
first=random  who starts: me, opponent or random
symbols=XO    the only symbols allowed
exact         a longer line does not win
early         a draw as soon as nobody can complete a line
listed        strangers can find an online game
hints         players online may ask for hints, which everyone is shown";

/// Asks for the board, unless `asks_board` is false, and then for the mode, the server, the names and the symbols.
pub(super) async fn ask(
    connector: &mut Connector<impl Locate + Clone>,
    console: &mut Console,
    asks_board: bool,
) -> Result<(Location, NewGame), Halt> {
    let (levels, mut game) = (connector.options.levels.clone(), connector.options.default_game());
    if asks_board {
        console.print("Good boards: 3 (classic), 6 4 (6×6, four in a row), 15 5 (five in a row). For more, type help.");
        let default = if game.k == game.size { game.size.to_string() } else { format!("{} {}", game.size, game.k) };
        let prompt = format!("Enter the grid size, from 3 to 20 [{default}]:");
        game = console.ask(prompt, |line| parse_board(line, &game)).await?;
    }
    console.print_all(game.warning());

    console.print("1. Human: at this screen");
    console.print(format!("2. AI: the computer, at level {}; or type one of {}", game.level, levels.join(", ")));
    console.print("3. Online: invite somebody with a link");
    let (mode, level) =
        console.ask("Choose the mode (human, AI or online) [human]:", |it| parse_mode(it, &levels)).await?;
    (game.mode, game.level) = (mode, level.unwrap_or(game.level));

    let location = if mode == Mode::Online {
        Location::Online(ask_server(connector, console).await?)
    } else {
        connector.default_location()
    };
    let mut names = Vec::new();
    for seat in 0..game.local_seats() {
        let default =
            if game.local_seats() == 1 { connector.name_at(&location) } else { format!("Player {}", seat + 1) };
        let name = match &connector.options.name {
            Some(given) if mode == Mode::Online => given.clone(),
            _ => {
                console
                    .ask(format!("Enter the name of player {} [{default}]:", seat + 1), name_parser(&default))
                    .await?
            }
        };
        game.seats[seat].name = Some(name.to_string());
        names.push(name);
    }
    if mode == Mode::Online {
        connector.set_online_name(&names[0]);
    }
    ask_symbols(console, &mut game, &names).await?;
    Ok((location, game))
}

/// Asks each player for a symbol. Once the first has chosen, the others need not: a move in place of an answer starts
/// the game, and they get the first free symbols. So does the end of a script.
async fn ask_symbols(console: &mut Console, game: &mut NewGame, names: &[Name]) -> Result<(), Halt> {
    for (seat, name) in names.iter().enumerate() {
        let default = game.default_symbol(seat);
        game.seats[seat].symbol = loop {
            console.prompt(format!("{name}, choose your symbol [{default}]:"));
            let line = match console.next_line().await {
                Some(line) => line,
                None if seat > 0 && !console.is_interactive() => return Ok(()),
                None => return Err(Halt::Quit),
            };
            match check_symbol(normalise_symbol(&line).unwrap_or(default.clone()), game, seat) {
                Ok(symbol) => break Some(symbol),
                Err(_) if seat > 0 && line.parse::<Symbol>().is_err() && is_opening_command(&line, game.size as u8) => {
                    console.unread(line);
                    return Ok(());
                }
                Err(reason) => console.print(reason),
            }
        };
    }
    Ok(())
}

async fn ask_server(connector: &Connector<impl Locate + Clone>, console: &mut Console) -> Result<ServerUrl, Halt> {
    if let Some(server) = &connector.options.server {
        return Ok(server.clone());
    }
    let default = connector.suggested_server();
    let parse = |line: &str| or_default(line, &default).parse().map_err(|error| format!("{error}."));
    console.ask(format!("Enter the server [{default}]:"), parse).await
}

fn or_default<'a>(line: &'a str, default: &'a str) -> &'a str {
    if line.is_empty() { default } else { line }
}

fn name_parser(default: &str) -> impl Fn(&str) -> Result<Name, String> {
    move |line| or_default(line, default).parse::<Name>().map_err(|error| error.to_string())
}

/// Checks that `text` is a valid symbol, that the game allows it, and that no earlier seat has it.
fn check_symbol(text: String, game: &NewGame, seat: usize) -> Result<String, String> {
    let symbol = text.parse::<Symbol>().map_err(|error| error.to_string())?;
    let is_same = |other: &String| other.parse().is_ok_and(|other| symbol.same_as(&other));
    if game.seats[..seat].iter().filter_map(|seat| seat.symbol.as_ref()).any(is_same) {
        Err(format!("The symbol {symbol} is taken. Pick another."))
    } else if !game.symbols.is_empty() && !game.symbols.iter().any(is_same) {
        Err(format!("This game's symbols are {}.", printable(&game.symbols.join(" "))))
    } else {
        Ok(text)
    }
}

/// Parses the mode and, if one is named, the computer's level.
fn parse_mode(line: &str, levels: &[String]) -> Result<(Mode, Option<String>), String> {
    let line = line.to_lowercase();
    let (level, words): (Vec<_>, Vec<_>) = line.split_whitespace().partition(|word| levels.iter().any(|it| it == word));
    let mode = match words[..] {
        [] if !level.is_empty() => Mode::Computer,
        [] | ["1" | "human" | "h"] => Mode::OneScreen,
        ["2" | "ai" | "a" | "computer"] => Mode::Computer,
        ["3" | "online" | "o"] => Mode::Online,
        _ => return Err(format!("Type human, AI or online, or one of the computer's levels: {}.", levels.join(", "))),
    };
    Ok((mode, level.first().map(|&level| level.into())))
}

/// Parses a board size and the options in [`BOARD_HELP`]. An error is the text to print, which for `help` is the help.
fn parse_board(line: &str, defaults: &NewGame) -> Result<NewGame, String> {
    let (mut game, mut numbers) = (defaults.clone(), 0);
    for word in line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()) {
        let unknown =
            || format!("\"{:.30}\" is no size or option. Type a number from 3 to 20, or help.", printable(word));
        let number = |text: &str| text.parse::<i64>().map_err(|_| unknown());
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        match (key.to_lowercase().as_str(), value) {
            ("help" | "?", "") => return Err(BOARD_HELP.into()),
            ("k", k) => game.k = number(k)?,
            ("players", players) => game.players = number(players)?,
            ("bots", bots) => game.bots = number(bots)?,
            ("clock", text) => game.clock = Some(parse_clock(text)?),
            ("first", "me") => game.first = First::Creator,
            ("first", "opponent") => game.first = First::Opponent,
            ("first", "random") => game.first = First::Random,
            ("symbols", set) => game.symbols = set.graphemes(true).map(String::from).collect(),
            ("exact", "") => game.exact = true,
            ("early", "") => game.early_draw = true,
            ("listed", "") => game.listed = true,
            ("hints", "") => game.hints = true,
            (text, "") => {
                numbers += 1;
                match (numbers, text.split_once(['x', '×'])) {
                    (1, Some((rows, cols))) if number(rows)? != number(cols)? => {
                        return Err("A board is square.".into());
                    }
                    (1, square) => [game.size, game.k] = [number(square.map_or(text, |(side, _)| side))?; 2],
                    (2, None) => game.k = number(text)?,
                    _ => return Err(unknown()),
                }
            }
            _ => return Err(unknown()),
        }
    }
    game.rules().map_err(|error| error.to_string())?;
    if !(0..game.players).contains(&game.bots) {
        return Err(format!("With {} players, bots must be from 0 to {}.", game.players, game.players - 1));
    }
    if !game.symbols.is_empty() && (game.symbols.len() as i64) < game.players {
        return Err(format!("{} players need at least as many symbols.", game.players));
    }
    Ok(game)
}

fn parse_clock(text: &str) -> Result<Clock, String> {
    let (minutes, seconds) = text.split_once('+').unwrap_or((text, "0"));
    let millis = |text: &str, unit: f64| Some((text.parse::<f64>().ok().filter(|it| it.is_finite())? * unit) as i64);
    let initial = millis(minutes, 60_000.0).filter(|ms| INITIAL_MS.contains(ms));
    let increment = millis(seconds, 1000.0).filter(|ms| INCREMENT_MS.contains(ms));
    let clock = initial.zip(increment).map(|(initial_ms, increment_ms)| Clock::new(initial_ms, increment_ms));
    clock.ok_or_else(|| "A clock is minutes (up to a week's), plus seconds for each move, as in clock=5+3.".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_read_as_people_type_it() {
        let read = |line| parse_board(line, &NewGame::new(&[])).map(|game| (game.size, game.k, game.players));
        assert_eq!(read(""), Ok((3, 3, 2)));
        assert_eq!(read("4X4"), Ok((4, 4, 2)));
        assert_eq!(read("15×15, 5"), Ok((15, 5, 2)));
        assert_eq!(read("10 k=4 players=4"), Ok((10, 4, 4)));
        assert_eq!(read("21"), Err("The size must be from 3 to 20.".into()));
        assert_eq!(read("3x4"), Err("A board is square.".into()));
        assert!(read("three").unwrap_err().contains("\"three\""));
    }

    #[test]
    fn a_clock_is_minutes_plus_seconds() {
        assert_eq!(parse_clock("0.5+2"), Ok(Clock::new(30_000, 2000)));
        assert!(["0", "5+-1", "inf", "5+x", ""].iter().all(|text| parse_clock(text).is_err()));
    }
}
