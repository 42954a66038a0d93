use oxo_protocol::ServerMessage;
use serde_json::{Value, json};

use super::*;

fn player(number: u8) -> String {
    format!("00000000-0000-0000-0000-00000000000{number}")
}

/// A timed game in which the user, Ada, is to move against Bo.
fn state(changes: Value) -> State {
    let seats = [("Ada", "X", 1), ("Bo", "O", 2)]
        .map(|(name, symbol, number)| json!({"name": name, "symbol": symbol, "player": player(number)}));
    let mut state = json!({"room": "k7m2xq9d", "seq": 9, "game": 1, "you": [0], "size": 3, "k": 3,
        "status": "playing", "seats": seats, "moves": [], "turn": 0, "clocks": [60_000, 60_000]});
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(state).unwrap()
}

fn whole_state(changes: Value) -> Update {
    Update::Room { state: state(changes).into(), event: None }
}

fn event(event: Value, changes: Value) -> Update {
    Update::Room { state: state(changes).into(), event: Some(serde_json::from_value(event).unwrap()) }
}

fn notice(mut frame: Value) -> Update {
    frame["room"] = "k7m2xq9d".into();
    let ServerMessage::Notice(notice) = ServerMessage::decode(&frame.to_string()).unwrap() else { panic!("no notice") };
    Update::Notice(notice)
}

fn time_of_mover(room: &CurrentRoom) -> Duration {
    room.time_left(room.state.turn.unwrap()).unwrap()
}

#[test]
fn a_lost_connection_stops_the_clock_without_restoring_used_time() {
    let mut room = CurrentRoom::new(state(json!({})));
    room.clocks_read_at -= Duration::from_secs(20);
    room.apply(&Update::Offline);
    assert!(time_of_mover(&room) <= Duration::from_secs(40));
    assert_eq!(time_of_mover(&room), time_of_mover(&room));
}

#[test]
fn the_clocks_stay_uncertain_after_a_reconnect_until_the_server_has_sent_them() {
    let mut room = CurrentRoom::new(state(json!({})));
    room.apply(&Update::Offline);
    let at_disconnect = time_of_mover(&room);
    room.apply(&Update::Online);
    assert!(room.are_clocks_uncertain() && time_of_mover(&room) == at_disconnect);
    room.apply(&whole_state(json!({})));
    assert!(!room.are_clocks_uncertain());
}

#[test]
fn a_held_clock_does_not_run_and_its_release_is_reported_once() {
    let mut room = CurrentRoom::new(state(json!({"turn": 1, "clock_waits_ms": 90_000})));
    room.clocks_read_at -= Duration::from_secs(20);
    assert_eq!(time_of_mover(&room), Duration::from_secs(60));
    assert!(room.hold_left().unwrap() <= Duration::from_secs(70));
    assert_eq!(room.apply(&whole_state(json!({"turn": 1}))), ["Bo's clock is running."]);
    assert!(room.apply(&whole_state(json!({"turn": 1}))).is_empty() && !room.take_bell());
}

#[test]
fn a_closed_offer_is_reported_as_declined_withdrawn_or_lapsed() {
    let messages = |closing: Value| {
        let offers = json!([{"seat": 1, "what": "draw", "awaiting": [0]}]);
        let moves = Vec::from_iter((closing["type"] == "moved").then(|| json!({"seat": 0, "row": 1, "col": 1})));
        CurrentRoom::new(state(json!({"offers": offers}))).apply(&event(closing, json!({"seq": 10, "moves": moves})))
    };
    assert_eq!(messages(json!({"type": "declined", "seat": 0, "what": "draw"})), ["Ada declines the draw."]);
    assert_eq!(messages(json!({"type": "declined", "seat": 1, "what": "draw"})), ["Bo withdraws the draw offer."]);
    assert_eq!(
        messages(json!({"type": "moved", "seat": 0, "row": 1, "col": 1, "turn": 1})),
        ["Ada placed 'X' at (1,1).", "The draw offer has lapsed."]
    );
}

#[test]
fn only_offers_that_are_barred_to_the_user_are_not_suggested() {
    let barred = json!([{"seat": 0, "what": "undo"}, {"seat": 1, "what": "draw"}]);
    let room = CurrentRoom::new(state(json!({"barred": barred})));
    assert_eq!([OfferKind::Undo, OfferKind::Draw].map(|what| room.may_offer(what)), [false, true]);
}

#[test]
fn the_bell_rings_once_for_the_users_turn_but_not_for_a_spectator_or_at_one_screen() {
    let rings = |you: Value| {
        let mut room = CurrentRoom::new(state(json!({"turn": 1, "you": you})));
        room.apply(&event(json!({"type": "moved", "seat": 1, "row": 0, "col": 0, "turn": 0}), json!({"you": you})));
        [room.take_bell(), room.take_bell()]
    };
    assert_eq!([json!([0]), json!([]), json!([0, 1])].map(rings), [[true, false], [false; 2], [false; 2]]);
}

#[test]
fn a_chat_log_after_a_reconnect_shows_only_what_was_missed() {
    let line =
        |text| json!({"type": "chat", "room": "k7m2xq9d", "player": player(2), "name": "Bo", "seat": 1, "text": text});
    let mut room = CurrentRoom::new(state(json!({})));
    room.apply(&notice(line("hi")));
    let log = notice(json!({"type": "chat_log", "lines": [line("hi"), line("there?"), line("hi")]}));
    assert_eq!(room.apply(&log), ["<Bo> there?", "<Bo> hi"]);
    assert!(room.apply(&log).is_empty());
}

#[test]
fn a_player_who_has_dropped_out_is_not_offered_a_claim() {
    let can_claim = |retired: Value| {
        let mut room = CurrentRoom::new(state(json!({"turn": 1, "retired": retired})));
        room.apply(&notice(json!({"type": "presence", "connected": [0], "watchers": 0, "claim_in_ms": 0})));
        room.time_until_claim().is_some()
    };
    assert_eq!([json!([]), json!([0])].map(can_claim), [true, false]);
}

#[test]
fn a_game_that_nobody_won_is_a_draw_only_if_it_was_played_out_or_agreed() {
    let result = |reason| text::result(&state(json!({"status": "finished", "turn": null, "reason": reason}))).concat();
    assert_eq!(result("no_show"), "Neither player came. Nobody wins.");
    assert!(["abandoned", "cancelled"].map(result).iter().all(|text| text.contains("called off")));
    assert!(["full", "blocked", "agreed"].map(result).iter().all(|text| text.ends_with("It's a draw.")));
}

#[test]
fn leaving_warns_of_a_claim_unless_the_clock_has_hours_on_it() {
    let warns = |clock: Value| text::claim_warning(&state(json!({"clock": clock}))).is_some();
    let clocks = [Value::Null, json!({"initial_ms": 300_000}), json!({"initial_ms": 7_200_000})];
    assert_eq!(clocks.map(warns), [true, true, false]);
}

#[test]
fn a_room_is_reported_as_hidden_only_while_a_game_could_start_unseen() {
    let is_hidden = |request: Option<Request>| request.map(|it| matches!(it, Request::Join(Join { hidden: true, .. })));
    let mut room = CurrentRoom::new(state(json!({"status": "waiting", "turn": null})));
    let reports = [true, false, false].map(|is_in_view| is_hidden(room.take_visibility_request(is_in_view)));
    assert_eq!(reports, [None, Some(true), None]);
    room.apply(&whole_state(json!({})));
    let reports = [false, true, false].map(|is_in_view| is_hidden(room.take_visibility_request(is_in_view)));
    assert_eq!(reports, [None, Some(false), None]);
}

#[test]
fn an_empty_review_of_three_players_claims_only_the_search_that_was_made() {
    let [two, three] =
        [json!({}), json!({"seats": [null, null, null]})].map(|it| analysis::findings(&state(it), &[]).concat());
    assert!(two.contains("losing move") && !three.contains("losing move") && three.contains("three or more"));
}

#[test]
fn a_rated_game_in_which_a_player_never_moved_is_said_to_change_no_rating() {
    let says_so = |moves: &[Value]| {
        text::ratings(&state(json!({"status": "finished", "moves": moves})), &[]).contains("changes none")
    };
    let moves = [json!({"seat": 0, "row": 0, "col": 0}), json!({"seat": 1, "row": 1, "col": 1})];
    assert_eq!([says_so(&moves[..1]), says_so(&moves)], [true, false]);
}

#[test]
fn the_moves_of_a_starting_position_come_as_one_message_and_one_bell() {
    let start = json!([[0, 0], [1, 1], [2, 2]]);
    let mut room = CurrentRoom::new(state(json!({"status": "waiting", "turn": null, "start": start})));
    let marks = [0, 1, 2].map(|n| json!({"seat": n % 2, "row": n, "col": n}));
    let steps = [0_usize, 1, 2, 3].map(|count| {
        let cause = match count.checked_sub(1) {
            None => json!({"type": "started", "game": 1, "turn": 0}),
            Some(n) => json!({"type": "moved", "seat": n % 2, "row": n, "col": n, "turn": count % 2}),
        };
        let changes = json!({"seq": 10 + count, "start": start, "moves": marks[..count], "turn": count % 2});
        (room.apply(&event(cause, changes)).concat(), room.take_bell())
    });
    assert_eq!(steps[..3], [const { (String::new(), false) }; 3]);
    assert_eq!(steps[3], ("The game begins from its set position. Bo (O) starts.".into(), true));
    assert!(!room.may_offer(OfferKind::Undo));
}

#[test]
fn a_result_says_if_the_loser_made_the_line_or_cells_were_left() {
    let ended = |winner: Value, reason| {
        let moves = json!([{"seat": 0, "row": 0, "col": 0}]);
        text::result(&state(json!({"status": "finished", "winner": winner, "reason": reason, "moves": moves})))
    };
    assert_eq!(ended(json!(1), "line"), ["Ada completed a line.", "Bo wins the game!"]);
    assert_eq!(ended(json!(0), "line"), ["Ada wins the game!"]);
    assert_eq!(ended(Value::Null, "full"), ["No move is left. It's a draw."]);
}
