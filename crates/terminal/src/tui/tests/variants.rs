//! Snapshots of each variant without colour, and tests of its keys and clicks.

use oxo_protocol::{HasRuleset, Playable, Status};
use oxo_rules::{Action, Choice, Position, Preset, Ruleset, Seat};

use super::typed_cells::typed;
use super::*;
use crate::game::games;

/// Ada's view of a game against Bo that she started, after these cells and choices.
fn played(ruleset: Ruleset, actions: &str) -> State {
    let mut position = Position::new(ruleset.clone(), Seat::FIRST);
    for word in actions.split_whitespace() {
        let cell = word.parse().ok().and_then(|name| ruleset.cell(name));
        let choice = || Action::Choose(serde_json::from_value(word.into()).unwrap());
        position.apply(cell.map_or_else(choice, Action::Place)).unwrap();
    }
    let mut state = state(["X", "O"], &[], json!({})).with_ruleset(&ruleset);
    (state.moves, state.turn) = (position.moves().into(), position.turn());
    state.playable = Playable::of(&position, true);
    state
}

fn gravity(columns: i64, rows: i64) -> Ruleset {
    let mut setup = Preset::Gravity.ruleset().setup();
    (setup.size, setup.rows) = (Some(columns), Some(rows));
    setup.ruleset().unwrap()
}

fn plainly(view: &mut impl View) -> TestBackend {
    drawn_as(view, (80, 24), false, false)
}

/// The position on the screen of the first `text`, which must be on one line of narrow characters.
fn find(screen: &mut GameScreen, text: &str) -> ratatui::layout::Position {
    let buffer = plainly(screen).buffer().clone();
    let from = |x, y| String::from_iter((x..80).map(|x| buffer[(x, y)].symbol()));
    buffer.area.positions().find(|at| from(at.x, at.y).starts_with(text)).unwrap()
}

#[test]
fn swap2_explains_each_choice() {
    assert_snapshot!(plainly(&mut in_room(played(Preset::Gomoku.ruleset(), "h8 i9 g7 more j8 j9"))));
}

#[test]
fn swap2_tells_each_player_and_a_spectator_what_is_going_on() {
    for (actions, you, expected) in [
        ("h8", "[0]", "Your turn, Ada, to place a white stone ○ (2 left to place)."),
        ("h8 i9", "[1]", "Ada to place a black stone ● (the last one)."),
        ("h8 i9 g7", "[]", "Bo to pick a colour."),
        ("h8 i9 g7", "[1]", "[m] Place 2 more stones"),
        ("h8 i9 g7 black", "[0]", "Your turn, Ada (White ○)."),
        ("h8 i9 g7 black", "[]", "● Black Bo"),
    ] {
        let mut state = played(Preset::Gomoku.ruleset(), actions);
        state.you = serde_json::from_str(you).unwrap();
        let screen = plainly(&mut in_room(state)).to_string();
        assert!(screen.contains(expected), "{expected}\n{screen}");
    }
}

#[test]
fn a_choice_is_made_by_its_key_or_a_click_and_by_nothing_else() {
    let mut screen = in_room(played(Preset::Gomoku.ruleset(), "h8 i9 g7 more j8 j9"));
    assert_eq!(
        typed(&mut screen, "\n7 7\nbW"),
        [Choice::Black, Choice::White].map(|it| Command::Do(Intent::Choose(it)))
    );
    let (button, cell) = (find(&mut screen, "[w]"), find(&mut screen, "·  ·"));
    assert_eq!(screen.handle_input(&Input::Click(button)), Some(Command::Do(Intent::Choose(Choice::White))));
    assert_eq!(screen.handle_input(&Input::Click(cell)), None);
}

#[test]
fn a_hint_for_a_choice_names_it() {
    let mut screen = in_room(played(Preset::Gomoku.ruleset(), "h8 i9 g7 more j8 j9"));
    let hint = json!({"type": "hint", "row": 0, "col": 0, "verdict": null, "choice": "white"});
    screen.apply(&Update::Reply { id: 1, outcome: Ok(serde_json::from_value(hint).unwrap()) });
    assert_eq!(screen.log, ["Hint: take White."]);
}

#[test]
fn renju_marks_a_forbidden_point() {
    let mut screen = in_room(played(Preset::Renju.ruleset(), "f8 g9 g8 i10 h9 g7 h10 i7"));
    typed(&mut screen, "jj");
    assert_snapshot!(plainly(&mut screen));
}

#[test]
fn ultimate_shows_the_board_to_play_a_won_board_and_where_the_cursor_sends_the_opponent() {
    let mut screen = in_room(played(Preset::Ultimate.ruleset(), "b9 d9 c9 g9 a9 f5"));
    typed(&mut screen, "j");
    assert_snapshot!(plainly(&mut screen));
    typed(&mut screen, "kkh");
    assert!(plainly(&mut screen).to_string().contains("g6 lets Bo play in any"));
}

#[test]
fn a_click_in_ultimate_means_that_cell_at_every_scale() {
    for window in [(40, 24), (60, 24), (80, 24), (200, 60)] {
        let mut screen = in_room(played(Preset::Ultimate.ruleset(), "e5 f4"));
        let buffer = drawn_as(&mut screen, window, true, false).buffer().clone();
        let open = buffer.area.positions().filter(|&at| buffer[at].symbol() == "+");
        let moves = Vec::from_iter(open.filter_map(|at| screen.handle_input(&Input::Click(at))));
        let corner = (6..9).flat_map(|row| (6..9).map(move |col| Command::Do(Intent::Move(row, col))));
        assert_eq!(moves, Vec::from_iter(corner), "{window:?}");
    }
}

#[test]
fn gravity_marks_where_each_disc_would_land() {
    assert_snapshot!(plainly(&mut in_room(played(Preset::Gravity.ruleset(), "d1 d2 c1 e1"))));
}

/// The cell of the one move among `commands`, as it is sent to the server.
fn sent(screen: &GameScreen, commands: impl IntoIterator<Item = Command>) -> Result<[Value; 2], &'static str> {
    let Ok([Command::Do(intent)]) = <[_; 1]>::try_from(Vec::from_iter(commands)) else { panic!("not one request") };
    intent.into_request(&screen.room.state).map(|request| ["row", "col"].map(|field| json!(request)[field].take()))
}

#[test]
fn a_click_or_a_key_anywhere_in_a_column_drops_a_disc_there_on_any_board() {
    for (columns, rows) in [(7, 6), (4, 20), (20, 3), (20, 20)] {
        let mut screen = in_room(played(gravity(columns, rows), "d1 a1"));
        typed(&mut screen, "d");
        let (x, landing) = (find(&mut screen, "[+]").x + 1, Ok([json!(rows - 2), json!(3)]));
        let clicks = Vec::from_iter((0..24).filter_map(|y| screen.handle_input(&Input::Click((x, y).into()))));
        assert!(clicks.len() as i64 >= rows + 2, "{columns}×{rows}");
        clicks.into_iter().for_each(|click| assert_eq!(sent(&screen, [click]), landing));
        for keys in ["d\n", "3\n", "d3\n", "cl\n", "dkk\n"] {
            let commands = typed(&mut screen, keys);
            assert_eq!(sent(&screen, commands), landing, "{keys}");
        }
    }
}

#[test]
fn a_full_column_is_refused_and_a_columns_letter_leaves_its_command_to_the_capital() {
    let mut screen = in_room(played(gravity(20, 3), "a1 a2 a3 b1"));
    let commands = typed(&mut screen, "a\n");
    assert_eq!(sent(&screen, commands), Err("That column is full."));
    assert_eq!(typed(&mut screen, "iqIQ"), [Command::Do(Intent::Hint), Command::Leave]);
    assert!(screen.key_hints().contains(&("Q", "menu")));
    screen.room.state.offers = serde_json::from_value(json!([{"seat": 1, "what": "draw", "awaiting": [0]}])).unwrap();
    assert_eq!(typed(&mut screen, "n"), [Command::Do(Intent::Answer { accept: false })]);
}

#[test]
fn a_waiting_room_shows_its_starting_position() {
    let mut state = played(Preset::Five.ruleset().with_start_named("h8i9h9").unwrap(), "");
    (state.status, state.turn, state.moves, state.seats[1]) = (Status::Waiting, None, Vec::new(), None);
    assert_snapshot!(plainly(&mut in_room(state)));
}

#[test]
fn a_replay_shows_each_position_with_its_choices_and_stops_at_the_start() {
    let ruleset = Preset::Gomoku.ruleset().with_start_named("h8i9").unwrap();
    let mut replay = ReplayScreen::new(played(ruleset, "g7 black j8 j9"));
    "ghll".chars().for_each(|letter| assert!(replay.handle_input(&key(letter), |_| 1)));
    assert_snapshot!(plainly(&mut replay));

    let mut replay = ReplayScreen::new(played(Preset::Ultimate.ruleset(), "b9 d9 c9 g9 a9"));
    replay.handle_input(&key('h'), |_| 1);
    assert!(plainly(&mut replay).to_string().contains("┃  +   X   X  ┃"));
}

#[test]
fn every_game_has_its_rules_one_key_from_its_board_and_fits_any_window() {
    for game in games() {
        let mut screen = in_room(played(game.ruleset, ""));
        assert!(plainly(&mut screen).to_string().contains("q menu"), "{}", game.name);
        assert_eq!(screen.handle_input(&Input::Key(KeyCode::Tab)), None);
        assert!(plainly(&mut screen).to_string().contains("back to the board"));
        assert_eq!(screen.handle_input(&Input::Key(KeyCode::Enter)), None);
        for window in [(0, 0), (9, 5), (30, 19), (34, 24), (55, 20), (80, 18)] {
            drawn_as(&mut screen, window, true, false);
        }
    }
}

#[test]
fn the_form_steps_through_every_game_and_asks_only_what_that_game_leaves_open() {
    let mut form = new_game_form(Mode::Online);
    for game in games() {
        assert_eq!(form.model.game().create_request().unwrap().ruleset(), Ok(game.ruleset));
        if game.name == "renju" {
            assert_snapshot!(plainly(&mut form));
        }
        form.handle_input(&key('l'));
    }
}
