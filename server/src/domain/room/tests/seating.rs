use ErrorCode::*;

use super::*;

fn symbols(sim: &Sim) -> Vec<String> {
    sim.room.seat_holders().map(|(_, holder)| holder.symbol.to_string()).collect()
}

#[test]
fn the_second_player_gets_the_other_symbol() {
    assert_eq!(symbols(&Sim::classic()), ["X", "O"]);
    assert_eq!(symbols(&Sim::started(json!({"symbol": "O"}))), ["O", "X"]);
    assert_eq!(symbols(&Sim::started(json!({"local": [{}, {"symbol": "X"}]}))), ["O", "X"]);
}

#[test]
fn a_taken_symbol_forces_another_pick_however_it_is_encoded() {
    let mut sim = Sim::create(json!({"symbol": "é"})).unwrap();
    assert_eq!(sim.join(BO, Some("e\u{301}")), Err(SymbolTaken));
    assert_eq!(sim.join(BO, Some("ab")), Err(BadSymbol));
    sim.join(BO, Some("👩‍🚀")).unwrap();
    assert_eq!(symbols(&sim), ["é", "👩‍🚀"]);
}

#[test]
fn a_room_may_restrict_its_symbols() {
    let mut sim = Sim::create(json!({"symbols": ["🐱", "🐶", "🐭"]})).unwrap();
    assert_eq!(sim.join(BO, Some("O")), Err(BadSymbol));
    sim.join(BO, None).unwrap();
    assert_eq!(symbols(&sim), ["🐱", "🐶"]);
}

#[test]
fn joining_again_changes_nothing_and_a_full_room_takes_nobody() {
    let mut sim = Sim::classic();
    assert_eq!(sim.join(BO, Some("Z")), Ok(Seq(4)));
    assert_eq!(sim.join(CY, None), Err(RoomFull));
}

#[test]
fn leaving_frees_a_seat_only_before_the_game() {
    let mut sim = Sim::create(json!({"size": 4, "players": 3})).unwrap();
    sim.join(BO, None).unwrap();
    sim.send(BO, Command::Leave).unwrap();
    assert_eq!(sim.last(), json!({"type": "left", "seat": 1}));
    sim.join(CY, None).unwrap();
    sim.join(BO, None).unwrap();
    sim.send(BO, Command::Leave).unwrap();
    assert_eq!(serde_json::to_value(sim.state_for(BO).you).unwrap(), json!([2]));
}

#[test]
fn the_creator_chooses_who_starts() {
    let turn = |first| Sim::started(json!({"size": 4, "players": 3, "first": first})).state()["turn"].clone();
    assert_eq!([turn("creator"), turn("opponent"), turn("random")], [0, 1, 2]);
}

#[test]
fn one_player_may_hold_several_seats_beside_bots() {
    let sim = Sim::started(json!({"size": 5, "local": [{"name": "Al"}, {"name": "Bea"}], "opponents": ["a", "b"]}));
    let state = sim.state();
    assert_eq!((&state["you"], &state["status"]), (&json!([0, 1]), &json!("playing")));
    assert_eq!(symbols(&sim).concat(), "XOAB");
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
        let (found, message) = Sim::create(request.clone()).unwrap_err();
        assert!(found == code && message.contains(words), "{request}: {found:?} {message}");
    }
}
