//! The prompts that set up a new game. `game_settings` parses the answer to the first.

use oxo_client::{Locate, ServerUrl};
use oxo_protocol::{ComputerLevel, Name, Symbol, printable};

use super::console::Console;
use super::game::is_opening_command;
use super::game_settings;
use crate::connection::{Connector, Location};
use crate::error::{Error, Halt};
use crate::game::{Mode, NewGame, normalise_symbol};
use crate::grid::Grid;
use crate::text;

/// Asks for the board, unless `asks_board` is false, and then for the mode, the server, the names and the symbols.
pub(super) async fn ask(
    connector: &mut Connector<impl Locate + Clone>,
    console: &mut Console,
    asks_board: bool,
) -> Result<(Location, NewGame), Halt> {
    let (levels, mut game) = (connector.options.levels.clone(), connector.options.default_game());
    if asks_board {
        console.print("Good boards: 3 (classic), 6 4 (6×6, four in a row), 15 5 (five in a row). For more, type help.");
        console.print(game_settings::other_games());
        let prompt = format!("Enter the grid size, from 3 to 20 [{}]:", game_settings::as_typed(&game));
        game = console.ask(prompt, |line| game_settings::parse(line, &game)).await?;
    }
    console.print_all(game.warning());

    console.print("1. Human: at this screen");
    console.print(format!(
        "2. AI: the computer, at level {}; or type a level, from the weakest:",
        text::level_label(&levels, &game.level)
    ));
    console.print(format!("   {}", text::level_titles(&levels)));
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
    if !game.has_colours() {
        ask_symbols(console, &mut game, &names).await?;
    }
    Ok((location, game))
}

/// Asks each player for a symbol. Once the first has chosen, the others need not: a move in place of an answer starts
/// the game, and they get the first free symbols. So does the end of a script.
async fn ask_symbols(console: &mut Console, game: &mut NewGame, names: &[Name]) -> Result<(), Halt> {
    let grid = Grid::of_ruleset(&game.ruleset().map_err(Error::invalid_input)?);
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
                Err(_) if seat > 0 && line.parse::<Symbol>().is_err() && is_opening_command(&line, grid) => {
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
fn parse_mode(line: &str, levels: &[ComputerLevel]) -> Result<(Mode, Option<String>), String> {
    let line = line.to_lowercase();
    let named = |word: &str| levels.iter().find(|it| it.level == word || it.title.eq_ignore_ascii_case(word));
    let (level, words): (Vec<_>, Vec<_>) = line.split_whitespace().partition(|word| named(word).is_some());
    let mode = match words[..] {
        [] if !level.is_empty() => Mode::Computer,
        [] | ["1" | "human" | "h"] => Mode::OneScreen,
        ["2" | "ai" | "a" | "computer"] => Mode::Computer,
        ["3" | "online" | "o"] => Mode::Online,
        _ => {
            return Err(format!(
                "Type human, AI or online, or one of the computer's levels: {}.",
                text::level_titles(levels)
            ));
        }
    };
    Ok((mode, level.first().and_then(|word| named(word)).map(|it| it.level.clone())))
}
