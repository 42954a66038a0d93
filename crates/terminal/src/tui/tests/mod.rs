//! Snapshots of the screens, and tests of what keys and clicks do.

mod menus;
mod typed_cells;
mod variants;

use crossterm::event::KeyCode;
use insta::assert_snapshot;
use oxo_client::Update;
use oxo_protocol::limits::CHAT_LENGTH;
use oxo_protocol::{Event, ServerMessage, State};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::{Color, Modifier};
use serde_json::{Value, json};

use super::input::Input;
use super::palette::Palette;
use super::screens::game::{Command, GameScreen};
use super::screens::new_game::NewGameFields;
use super::screens::replay::ReplayScreen;
use super::view::{self, View};
use super::widgets::form::Form;
use crate::connection::Location;
use crate::game::{CurrentRoom, Intent, Mode, NewGame};

const PLAYER: &str = "00000000-0000-0000-0000-000000000000";

fn state(symbols: [&str; 2], cells: &[(u8, u8)], changes: Value) -> State {
    let seats =
        ["Ada", "Bo"].iter().zip(symbols).map(|(name, it)| json!({"name": name, "symbol": it, "player": PLAYER}));
    let moves = (0..).zip(cells).map(|(n, (row, col))| json!({"seat": n % 2, "row": row, "col": col}));
    let mut state = json!({"room": "k7m2xq9d", "seq": 9, "game": 1, "you": [0], "size": 3, "k": 3, "status": "playing",
        "seats": Vec::from_iter(seats), "moves": Vec::from_iter(moves), "turn": cells.len() % 2, "winner": null});
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(state).unwrap()
}

fn won() -> State {
    let end =
        json!({"status": "finished", "turn": null, "winner": 0, "line": [[0, 0], [0, 1], [0, 2]], "score": [1, 0]});
    state(["X", "O"], &[(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)], end)
}

fn in_room(state: State) -> GameScreen {
    GameScreen::new(CurrentRoom::new(state), Location::Online("localhost:8080".parse().unwrap()))
}

fn notice(screen: &mut GameScreen, mut frame: Value) {
    frame["room"] = "k7m2xq9d".into();
    let ServerMessage::Notice(notice) = ServerMessage::decode(&frame.to_string()).unwrap() else { panic!("no notice") };
    screen.apply(&Update::Notice(notice));
}

fn drawn_as(view: &mut impl View, (width, height): (u16, u16), colourful: bool, help: bool) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, view, Palette { colourful }, help)).unwrap();
    terminal.backend().clone()
}

fn drawn(view: &mut impl View) -> TestBackend {
    drawn_as(view, (80, 24), true, false)
}

fn key(letter: char) -> Input {
    Input::Key(KeyCode::Char(letter))
}

fn new_game_form(mode: Mode) -> Form<NewGameFields> {
    let levels = Vec::from(["weak", "fair", "hard"].map(|it| oxo_protocol::ComputerLevel::new(it.into(), it.into())));
    let game = NewGame { mode, ..NewGame::new(&levels) };
    Form::new("New game", NewGameFields::new(game, levels, "Ada".into(), "localhost:8080".into()))
}

#[test]
fn the_main_menu_lists_every_item() {
    assert_snapshot!(drawn(&mut super::app::menu()));
}

#[test]
fn the_new_game_form_warns_of_a_likely_draw() {
    let mut form = new_game_form(Mode::Online);
    "jlllljlllll".chars().for_each(|letter| assert_eq!(form.handle_input(&key(letter)), None));
    assert_snapshot!(drawn(&mut form));
}

#[test]
fn a_waiting_room_shows_its_invitation() {
    let seats = json!([{"name": "Ada", "symbol": "X", "player": PLAYER}, null]);
    assert_snapshot!(drawn(&mut in_room(state(
        ["X", "O"],
        &[],
        json!({"status": "waiting", "turn": null, "seats": seats})
    ))));
}

#[test]
fn clocks_chat_and_an_offer_stay_visible_while_reconnecting() {
    let offers = json!([{"seat": 1, "what": "draw", "awaiting": [0]}]);
    let changes = json!({"size": 6, "k": 4, "clocks": [61_900, 4000], "offers": offers});
    let mut screen = in_room(state(["X", "O"], &[(2, 2), (1, 4)], changes));
    notice(&mut screen, json!({"type": "presence", "connected": [0], "watchers": 3}));
    notice(&mut screen, json!({"type": "chat", "player": PLAYER, "name": "Bo\u{1b}[2J", "seat": 1, "text": "hi"}));
    screen.apply(&Update::Offline);
    assert_snapshot!(drawn(&mut screen));
}

#[test]
fn a_won_game_shows_its_line_and_its_result() {
    assert_snapshot!(drawn(&mut in_room(won())));
}

#[test]
fn the_help_overlay_lists_every_key() {
    assert_snapshot!(drawn_as(&mut in_room(won()), (80, 24), true, true));
}

#[test]
fn the_largest_board_with_wide_symbols_fits_80_by_24() {
    let cells = [(0, 0), (0, 1), (19, 19), (19, 0), (5, 18)];
    assert_snapshot!(drawn(&mut in_room(state(["🐱", "龍"], &cells, json!({"size": 20, "k": 5})))));
}

#[test]
fn a_replay_steps_back_and_forward() {
    let mut replay = ReplayScreen::new(won());
    "lhhhl".chars().for_each(|letter| assert!(replay.handle_input(&key(letter), |_| 1)));
    assert_snapshot!(drawn(&mut replay));
}

#[test]
fn a_replay_branches_asks_the_engine_and_returns_to_the_game() {
    let (mut replay, enter) = (ReplayScreen::new(won()), Input::Key(KeyCode::Enter));
    "ght".chars().map(key).chain([enter.clone(), key('h'), key('k'), enter, key('e')]).for_each(|input| {
        assert!(replay.handle_input(&input, |request| json!(request)["moves"].as_array().unwrap().len() as i64));
    });
    let lines = json!({"type": "analysis", "lines": [{"moves": [[2, 2], [0, 2]], "verdict": {"kind": "draw"}}]});
    assert!(replay.apply(&Update::Reply { id: 2, outcome: Ok(serde_json::from_value(lines).unwrap()) }));
    assert_snapshot!(drawn(&mut replay));
    assert!("qG".chars().all(|letter| replay.handle_input(&key(letter), |_| 1)));
    assert_eq!(drawn(&mut replay), drawn(&mut ReplayScreen::new(won())));
}

#[test]
fn without_colour_no_cell_has_any() {
    let has_colour = |colourful| {
        let backend = drawn_as(&mut in_room(won()), (80, 24), colourful, false);
        backend.buffer().content().iter().any(|cell| (cell.fg, cell.bg) != (Color::Reset, Color::Reset))
    };
    assert_eq!([has_colour(true), has_colour(false)], [true, false]);
}

#[test]
fn a_click_on_a_mark_means_that_cell_at_every_scale() {
    for (size, window) in [(3, (80, 24)), (9, (80, 24)), (15, (80, 24)), (20, (80, 24)), (20, (250, 90))] {
        let mut screen = in_room(state(["龍", "O"], &[(size - 1, 1)], json!({"size": size})));
        let buffer = drawn_as(&mut screen, window, true, false).buffer().clone();
        let mark = buffer.area.positions().filter(|&at| buffer[at].symbol() == "龍").min_by_key(|at| at.x).unwrap();
        assert_eq!(screen.handle_input(&Input::Click(mark)), Some(Command::Do(Intent::Move(i64::from(size) - 1, 1))));
        assert_eq!(screen.handle_input(&Input::Click((0, 0).into())), None);
    }
}

#[test]
fn keys_stay_on_the_board_and_are_text_while_chatting() {
    let mut screen = in_room(state(["X", "O"], &[], json!({})));
    drawn(&mut screen);
    let mut press =
        |letters: &str| letters.chars().filter_map(|letter| screen.handle_input(&key(letter))).collect::<Vec<_>>();
    assert_eq!(press("kkkllll "), [Command::Do(Intent::Move(0, 2))]);
    assert_eq!(press("RnRy"), [Command::Do(Intent::Resign)]);
    assert_eq!(press("tq u"), []);
    assert_eq!(screen.handle_input(&Input::Key(KeyCode::Enter)), Some(Command::Do(Intent::Say("q u".into()))));
}

#[test]
fn a_window_too_small_for_the_board_says_so_and_no_size_breaks_a_screen() {
    let mut large = in_room(state(["🐱", "O"], &[(19, 19)], json!({"size": 20})));
    assert!(drawn_as(&mut large, (70, 12), true, false).to_string().contains("too small"));
    let mut waiting = in_room(state(["X", "O"], &[], json!({"status": "waiting"})));
    large.handle_input(&key('t'));
    for window in (0..90).step_by(4).flat_map(|width| (0..26).map(move |height| (width, height))) {
        drawn_as(&mut large, window, true, true);
        drawn_as(&mut waiting, window, true, false);
        drawn_as(&mut ReplayScreen::new(won()), window, true, false);
        drawn_as(&mut new_game_form(Mode::OneScreen), window, true, false);
        drawn_as(&mut super::app::menu(), window, true, false);
    }
}

#[test]
fn the_next_event_clears_a_refusal() {
    let mut screen = in_room(state(["X", "O"], &[], json!({})));
    screen.refusal = Some("Nothing to undo.".into());
    let ended = json!({"type": "ended", "winner": 0, "reason": "timeout"});
    screen.apply(&Update::Room { state: won().into(), event: Some(serde_json::from_value::<Event>(ended).unwrap()) });
    assert!(drawn(&mut screen).to_string().contains("Ada wins the game!"));
}

#[test]
fn a_click_plays_nothing_for_a_spectator_or_after_the_end() {
    for state in [won(), state(["X", "O"], &[], json!({"you": []}))] {
        let mut screen = in_room(state);
        drawn(&mut screen);
        assert_eq!(screen.handle_input(&Input::Click((15, 8).into())), None);
    }
}

#[test]
fn the_status_line_shows_the_users_own_offer_and_a_lost_connection() {
    let offers = json!([{"seat": 0, "what": "undo", "awaiting": [1]}]);
    let mut screen = in_room(state(["X", "O"], &[(0, 0)], json!({"offers": offers})));
    assert!(drawn(&mut screen).to_string().contains("Bo (O) to move. You asked for an undo."));
    screen.apply(&Update::Offline);
    assert!(drawn(&mut screen).to_string().contains("Connection lost."));
}

#[test]
fn the_last_move_is_marked_under_the_cursor_too() {
    let backend = drawn_as(&mut in_room(state(["X", "O"], &[(0, 0), (1, 1)], json!({}))), (80, 24), false, false);
    let marked = backend.buffer().content().iter().filter(|cell| cell.modifier.contains(Modifier::UNDERLINED));
    assert_eq!(Vec::from_iter(marked.map(|cell| cell.symbol())), ["O"]);
}

#[test]
fn the_score_counts_draws() {
    let mut screen = in_room(state(["X", "O"], &[], json!({"game": 3, "score": [0, 0], "draws": 2})));
    assert!(drawn(&mut screen).to_string().contains("2 drawn"));
}

#[test]
fn a_discarded_game_suggests_no_rematch() {
    let mut screen = in_room(state(["X", "O"], &[], json!({"status": "finished", "reason": "discarded"})));
    assert!(!drawn(&mut screen).to_string().contains("rematch"));
}

#[test]
fn a_message_stops_growing_at_the_length_that_the_server_takes() {
    let mut screen = in_room(won());
    screen.handle_input(&key('t'));
    screen.handle_input(&Input::Paste("龍".repeat(CHAT_LENGTH + 1)));
    assert_eq!(
        screen.handle_input(&Input::Key(KeyCode::Enter)),
        Some(Command::Do(Intent::Say("龍".repeat(CHAT_LENGTH))))
    );
}

#[test]
fn a_click_on_a_label_changes_nothing_and_one_on_its_arrows_does() {
    let mut form = new_game_form(Mode::OneScreen);
    drawn(&mut form);
    let sizes = [29, 29, 4, 21].map(|x| {
        form.handle_input(&Input::Click((x, 3).into()));
        form.model.game().setup.size.unwrap()
    });
    assert_eq!(sizes, [4, 5, 5, 4]);
}

#[test]
fn a_review_goes_to_its_finding_and_shows_the_better_line() {
    let mut replay = ReplayScreen::new(won());
    replay.handle_input(&key('r'), |_| 7);
    let better = json!([{"seat": 1, "row": 1, "col": 1}, {"seat": 0, "row": 0, "col": 1}]);
    let finding = json!({"index": 1, "fault": "losing_move", "before": {"kind": "draw"}, "after": {"kind": "loss", "plies": 6}, "better": better});
    let reply = serde_json::from_value(json!({"type": "review", "findings": [finding]})).unwrap();
    assert!(replay.apply(&Update::Reply { id: 7, outcome: Ok(reply) }));
    "blll".chars().for_each(|letter| assert!(replay.handle_input(&key(letter), |_| 8)));
    assert_snapshot!(drawn(&mut replay));
}

#[test]
fn a_held_clock_is_marked_and_explained() {
    let changes = json!({"clocks": [60_000, 60_000], "clock_waits_ms": 90_000});
    let screen = drawn(&mut in_room(state(["X", "O"], &[(0, 0)], changes))).to_string();
    assert!(screen.contains("held  1:00") && screen.contains("Waiting for Bo (O) to arrive."), "{screen}");
}

#[test]
fn the_key_hints_leave_out_barred_offers_and_show_how_to_withdraw_an_open_one() {
    let changes =
        json!({"barred": [{"seat": 0, "what": "undo"}], "offers": [{"seat": 0, "what": "draw", "awaiting": [1]}]});
    let mut screen = in_room(state(["X", "O"], &[], changes));
    let hints = Vec::from_iter(screen.key_hints().into_iter().map(|(_, action)| action));
    assert_eq!(hints, ["play", "cell", "pause", "withdraw", "resign", "talk", "menu"]);
    assert_eq!(screen.handle_input(&key('w')), Some(Command::Do(Intent::Withdraw(None))));
}
