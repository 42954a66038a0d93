use ErrorCode::*;

use super::*;

fn symbols(test: &TestRoom) -> Vec<String> {
    test.room.seat_holders().map(|(_, holder)| holder.symbol.to_string()).collect()
}

#[test]
fn the_second_player_gets_the_other_symbol() {
    assert_eq!(symbols(&TestRoom::classic()), ["X", "O"]);
    assert_eq!(symbols(&TestRoom::started(json!({"symbol": "O"}))), ["O", "X"]);
    assert_eq!(symbols(&TestRoom::started(json!({"local": [{}, {"symbol": "X"}]}))), ["O", "X"]);
}

#[test]
fn a_taken_symbol_forces_another_pick_however_it_is_encoded() {
    let mut test = TestRoom::create(json!({"symbol": "é"})).unwrap();
    assert_eq!(test.join(BO, Some("e\u{301}")), Err(SymbolTaken));
    assert_eq!(test.join(BO, Some("ab")), Err(BadSymbol));
    test.join(BO, Some("👩‍🚀")).unwrap();
    assert_eq!(symbols(&test), ["é", "👩‍🚀"]);
}

#[test]
fn a_room_may_restrict_its_symbols() {
    let mut test = TestRoom::create(json!({"symbols": ["🐱", "🐶", "🐭"]})).unwrap();
    assert_eq!(test.join(BO, Some("O")), Err(BadSymbol));
    test.join(BO, None).unwrap();
    assert_eq!(symbols(&test), ["🐱", "🐶"]);
}

#[test]
fn joining_again_changes_nothing_and_a_full_room_takes_nobody() {
    let mut test = TestRoom::classic();
    assert_eq!(test.join(BO, Some("Z")), Ok(Seq(4)));
    assert_eq!(test.join(CY, None), Err(RoomFull));
}

#[test]
fn leaving_frees_a_seat_only_before_the_game() {
    let mut test = TestRoom::create(json!({"size": 4, "players": 3})).unwrap();
    test.join(BO, None).unwrap();
    test.send(BO, Command::Leave).unwrap();
    assert_eq!(test.last(), json!({"type": "left", "seat": 1}));
    test.join(CY, None).unwrap();
    test.join(BO, None).unwrap();
    test.send(BO, Command::Leave).unwrap();
    assert_eq!(serde_json::to_value(test.state_for(BO).you).unwrap(), json!([2]));
}

#[test]
fn the_creator_chooses_who_starts() {
    let turn = |first| TestRoom::started(json!({"size": 4, "players": 3, "first": first})).state()["turn"].clone();
    assert_eq!([turn("creator"), turn("opponent"), turn("random")], [0, 1, 2]);
}

#[test]
fn one_player_may_hold_several_seats_beside_bots() {
    let test =
        TestRoom::started(json!({"size": 5, "local": [{"name": "Al"}, {"name": "Bea"}], "opponents": ["a", "b"]}));
    let state = test.state();
    assert_eq!((&state["you"], &state["status"]), (&json!([0, 1]), &json!("playing")));
    assert_eq!(symbols(&test).concat(), "XOAB");
}

#[test]
fn bad_settings_name_their_range() {
    for (request, code, words) in [
        (json!({"size": 21}), BadSettings, "3 to 20"),
        (json!({"size": 4, "k": 2}), BadSettings, "3 to 4"),
        (json!({"players": 3}), BadSettings, "2 to 2"),
        (json!({"local": [{}]}), BadSettings, "players must be"),
        (json!({"local": [], "opponents": ["a", "b"]}), BadSettings, "at least one"),
        (json!({"size": 5, "players": 3, "local": [{}, {}]}), BadSettings, "fills 2"),
        (json!({"clock": {"initial_ms": 0}}), BadSettings, "100 to 604800000"),
        (json!({"symbols": ["X", "Ｘ"]}), BadSettings, "2 to 64"),
        (json!({"local": [{"name": " "}, {}]}), BadName, "visible"),
        (json!({"local": [{"symbol": "Z"}, {"symbol": "Z"}]}), SymbolTaken, "Z"),
    ] {
        let (found, message) = TestRoom::create(request.clone()).unwrap_err();
        assert!(found == code && message.contains(words), "{request}: {found:?} {message}");
    }
}
