//! Parses the line that says which game to play: a game's name or a board's size, and any options.

use oxo_protocol::limits::{INCREMENT_MS, INITIAL_MS};
use oxo_protocol::{Clock, First, printable};
use oxo_rules::{BoardShape, CellName, OpeningRule, Preset, Ruleset, Variant};
use unicode_segmentation::UnicodeSegmentation;

use crate::diagram::how_to_play;
use crate::game::{Game, NewGame, games};
use crate::text::DAY_MS;

const OPTIONS_HELP: &str = "\
Type the size, and then how many in a row win if that is fewer. After those you can add:
players=3     more players, up to one less than the size
bots=1        how many of them the computer plays
clock=5+3     minutes for each player, and seconds added for each move
clock=3d      days for each move, from 1 to 7
first=random  who starts: me, opponent or random
symbols=XO    the only symbols allowed
exact         a longer line does not win
early         a draw as soon as nobody can complete a line
listed        strangers can find an online game
hints         players online may ask for hints, which everyone is shown
start=h8i9    moves that are already made";

/// The line that offers the games which a size alone cannot name.
pub(super) fn other_games() -> String {
    format!("Or type a game: {}. For its rules: rules NAME.", special_names())
}

fn special_games() -> impl Iterator<Item = Game> {
    games().into_iter().filter(|game| !game.ruleset.is_plain())
}

fn special_names() -> String {
    Vec::from_iter(special_games().map(|game| game.name)).join(", ")
}

fn help() -> String {
    let rules =
        OpeningRule::ALL.iter().map(|it| format!("{:13} open by {}, for a fair start\n", it.name(), it.title()));
    format!(
        "{OPTIONS_HELP}\n{}Or begin with a game's name: {}.\nIf its board can vary, add the columns and the rows, as in: \
         8x7",
        String::from_iter(rules),
        special_names()
    )
}

/// The ruleset of `game`, in the words that [`parse`] reads.
pub(super) fn as_typed(game: &NewGame) -> String {
    let setup = &game.setup;
    let (size, k) = (setup.size.unwrap_or_default(), setup.k.unwrap_or_default());
    let board = match (game.variant().map(Variant::board), setup.rows) {
        (Some(BoardShape::Fixed { .. }), _) => None,
        (_, Some(rows)) => Some(format!("{size}x{rows} {k}")),
        _ => Some(if k == size { size.to_string() } else { format!("{size} {k}") }),
    };
    let start = (!game.start.is_empty()).then(|| format!("start={}", game.start));
    let words = [setup.variant.clone(), board, setup.exact.then(|| "exact".into()), setup.opening_rule.clone(), start];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}

/// Parses what [`help`] describes. An error is the text to print, which for `help` and `rules` is what they ask for.
pub(super) fn parse(line: &str, defaults: &NewGame) -> Result<NewGame, String> {
    let words = Vec::from_iter(line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()));
    if let [first, rest @ ..] = &words[..]
        && first.eq_ignore_ascii_case("rules")
    {
        let ruleset = parse(&rest.join(" "), defaults)?.ruleset().map_err(|error| error.to_string())?;
        return Err(how_to_play(&ruleset).join("\n"));
    }
    let mut game = defaults.clone();
    let (named, words) = take_game(words)?;
    let (numbers, options): (Vec<_>, Vec<_>) =
        words.iter().partition(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    // A size alone means plain K in a row, whichever game the command line has made the default.
    if let Some(ruleset) = named.or_else(|| (!numbers.is_empty()).then(|| Preset::Classic.ruleset())) {
        game.set_ruleset(&ruleset);
    }
    set_board(&mut game, &numbers)?;
    options.into_iter().try_for_each(|word| set_option(&mut game, word))?;
    game.ruleset().map_err(|error| error.to_string())?;
    let players = game.players();
    if !(0..players).contains(&game.bots) {
        return Err(format!("With {players} players, bots must be from 0 to {}.", players - 1));
    }
    if !game.symbols.is_empty() && (game.symbols.len() as i64) < players {
        return Err(format!("{players} players need at least as many symbols."));
    }
    Ok(game)
}

/// Finds the game that `words` name, and returns it with the other words. An opening rule alone names the first game
/// that has it.
fn take_game(mut words: Vec<&str>) -> Result<(Option<Ruleset>, Vec<&str>), String> {
    let is_alone = words.len() == 1;
    let find = |word: &str| {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        let has_rule = |game: &Game| is_alone && game.ruleset.opening_rule().is_some_and(|rule| is_word(rule.name()));
        games().into_iter().find(|game| is_word(game.name) || has_rule(game))
    };
    let mut named = Vec::from_iter(words.extract_if(.., |word| find(word).is_some()).filter_map(find));
    match &named[..] {
        [one, other, ..] => Err(format!("{} and {} are two games. Type one of them.", one.name, other.name)),
        _ => Ok((named.pop().map(|game| game.ruleset), words)),
    }
}

/// Sets the size, and K if a second number gives it.
fn set_board(game: &mut NewGame, numbers: &[&str]) -> Result<(), String> {
    let Some(&board) = numbers.first() else { return Ok(()) };
    let (columns, rows) = board.split_once(['x', 'X', '×']).map_or((board, None), |(one, other)| (one, Some(other)));
    let (size, rows) = (number(columns, board)?, rows.map(|rows| number(rows, board)).transpose()?);
    match game.variant() {
        None if rows.is_some_and(|rows| rows != size) => return Err("A board is square.".into()),
        None => {}
        Some(_) => game.setup.rows = rows.or(Some(size)),
    }
    // A game that was named keeps its K if that fits, and a bare size is its own K.
    let is_named = game.variant().is_some() || game.setup.opening_rule.is_some();
    let kept_k = game.setup.k.filter(|&k| is_named && Some(k) != game.setup.size).map(|k| k.min(size));
    game.setup.size = Some(size);
    game.setup.k = match numbers[1..] {
        [] => kept_k.or(Some(size)),
        [k] => Some(number(k, k)?),
        [_, extra, ..] => return Err(unknown(extra)),
    };
    Ok(())
}

fn set_option(game: &mut NewGame, word: &str) -> Result<(), String> {
    let (key, value) = word.split_once('=').unwrap_or((word, ""));
    match (key.to_lowercase().as_str(), value) {
        ("help" | "?", "") => return Err(help()),
        ("k", k) => game.setup.k = Some(number(k, word)?),
        ("rows", rows) => game.setup.rows = Some(number(rows, word)?),
        ("players", players) => game.setup.players = Some(number(players, word)?),
        ("bots", bots) => game.bots = number(bots, word)?,
        ("clock", text) => game.clock = Some(parse_clock(text)?),
        ("first", "me") => game.first = First::Creator,
        ("first", "opponent") => game.first = First::Opponent,
        ("first", "random") => game.first = First::Random,
        ("symbols", set) => game.symbols = set.graphemes(true).map(String::from).collect(),
        ("exact", "") => game.setup.exact = true,
        ("early", "") => game.setup.early_draw = true,
        ("listed", "") => game.listed = true,
        ("hints", "") => game.hints = true,
        ("start", cells) if word.contains('=') => game.start = cells.into(),
        // In `start=h8,i9`, the second cell arrives as a word of its own.
        (cell, "") if !game.start.is_empty() && cell.parse::<CellName>().is_ok() => game.start += cell,
        (name, "") if OpeningRule::ALL.iter().any(|it| it.name() == name) => {
            game.setup.opening_rule = Some(name.into())
        }
        _ => return Err(unknown(word)),
    }
    Ok(())
}

/// Parses `text`, which is all or a part of `word`.
fn number(text: &str, word: &str) -> Result<i64, String> {
    text.parse().map_err(|_| unknown(word))
}

fn unknown(word: &str) -> String {
    format!("\"{:.30}\" is no size, game or option. Type a number from 3 to 20, or help.", printable(word))
}

fn parse_clock(text: &str) -> Result<Clock, String> {
    if let Some(days) = ["days", "day", "d"].iter().find_map(|unit| text.strip_suffix(unit)) {
        let ms =
            days.parse::<i64>().ok().and_then(|days| days.checked_mul(DAY_MS)).filter(|ms| INITIAL_MS.contains(ms));
        return ms
            .map(Clock::per_move)
            .ok_or_else(|| "A slow game has 1 to 7 days for each move, as in clock=3d.".into());
    }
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
        let read = |line| {
            let rules = parse(line, &NewGame::new(&[]))?.ruleset().unwrap().rules();
            Ok::<_, String>((rules.size(), rules.k(), rules.players()))
        };
        assert_eq!(read(""), Ok((3, 3, 2)));
        assert_eq!(read("4X4"), Ok((4, 4, 2)));
        assert_eq!(read("15×15, 5"), Ok((15, 5, 2)));
        assert_eq!(read("10 k=4 players=4"), Ok((10, 4, 4)));
        assert_eq!(read("21"), Err("The size must be from 3 to 20.".into()));
        assert_eq!(read("3x4"), Err("A board is square.".into()));
        assert!(read("three").unwrap_err().contains("\"three\""));
    }

    fn described(line: &str, defaults: &NewGame) -> String {
        parse(line, defaults).map_or_else(|error| error, |game| game.ruleset().unwrap().to_string())
    }

    #[test]
    fn a_game_is_read_by_its_name_and_a_conflict_is_named() {
        for (line, expected) in [
            ("Renju", "Renju"),
            ("renju swap2", "Renju, Swap2"),
            ("swap2", "15×15, exactly 5 in a row, Swap2"),
            ("gomoku 19", "19×19, exactly 5 in a row, Swap2"),
            ("9 4 swap2", "9×9, 4 in a row, Swap2"),
            ("8x7 gravity", "Gravity, 8×7, 4 in a row"),
            ("gravity 20 5 rows=3 players=3", "Gravity, 20×3, 5 in a row, 3 players"),
            ("15 5 start=h8,i9", "15×15, 5 in a row, from a set position"),
            ("renju players=3", "Renju is for two players, not 3."),
            ("ultimate 10", "Ultimate is played on 9×9, not on 10×10."),
            ("renju gravity", "renju and gravity are two games. Type one of them."),
            ("3 start=h8", "The start has h8, which is off 3×3."),
        ] {
            assert_eq!(described(line, &NewGame::new(&[])), expected);
        }
    }

    #[test]
    fn the_default_that_is_shown_reads_back_as_the_same_game_and_a_size_replaces_it() {
        for Game { ruleset, .. } in special_games() {
            let (mut game, start) = (NewGame::new(&[]), ruleset.with_start_named("a1").unwrap());
            game.set_ruleset(&start);
            assert_eq!(parse(&as_typed(&game), &NewGame::new(&[])).unwrap().ruleset(), Ok(start));
            assert_eq!(described("4", &game), "4×4, 4 in a row");
        }
    }

    #[test]
    fn a_clock_is_minutes_plus_seconds_or_days() {
        assert_eq!(parse_clock("0.5+2"), Ok(Clock::new(30_000, 2000)));
        assert_eq!(["3d", "3days"].map(parse_clock), [const { Ok(Clock::per_move(3 * DAY_MS)) }; 2]);
        assert!(["0", "5+-1", "inf", "5+x", "", "0d", "8d", "d"].iter().all(|text| parse_clock(text).is_err()));
    }
}
