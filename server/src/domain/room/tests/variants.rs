use oxo_rules::Choice;

use super::*;

/// A Swap2 game in which Ada has placed the first three stones.
fn after_three_stones(mut request: Value) -> TestRoom {
    (request["size"], request["k"], request["opening_rule"]) = (json!(9), json!(5), json!("swap2"));
    let mut test = TestRoom::started(request);
    test.play(&[(4, 4), (4, 5), (5, 5)]);
    test
}

fn choose(choice: Choice) -> Action {
    Action::Choose(choice)
}

#[test]
fn a_refused_move_gets_its_code_in_the_documented_order_and_costs_nothing() {
    let mut test = TestRoom::started(json!({"variant": "gravity"}));
    test.play(&[(5, 0)]);
    let codes = [(ADA, 0, 0), (BO, 6, 0), (BO, 5, 0), (BO, 3, 0)].map(|(who, row, col)| test.act(who, at(row, col)));
    let expected = [ErrorCode::NotYourTurn, ErrorCode::OutOfBounds, ErrorCode::Occupied, ErrorCode::IllegalMove];
    assert_eq!(codes, expected.map(Err));
    test.play(&[(4, 0)]);
}

#[test]
fn only_the_chooser_may_choose_and_only_from_the_choices() {
    let mut test = after_three_stones(json!({}));
    assert_eq!((&test.state()["turn"], test.state().get("black")), (&json!(1), Some(&Value::Null)));
    assert_eq!(test.act(ADA, choose(Choice::Black)), Err(ErrorCode::NotYourTurn));
    assert_eq!(test.act(BO, at(0, 0)), Err(ErrorCode::IllegalMove));
    test.act(BO, choose(Choice::More)).unwrap();
    assert_eq!(test.act(BO, choose(Choice::Black)), Err(ErrorCode::IllegalMove));
    test.play(&[(0, 0), (0, 1)]);
    assert_eq!(test.act(ADA, choose(Choice::More)), Err(ErrorCode::IllegalMove));
    test.act(ADA, choose(Choice::White)).unwrap();
    assert_eq!(test.last(), json!({"type": "chose", "seat": 0, "choice": "white", "turn": 0}));
    assert_eq!(test.state()["black"], 1);
}

#[test]
fn a_resent_choice_gets_its_first_answer_and_another_choice_is_stale() {
    let mut test = after_three_stones(json!({}));
    let seen = test.room.seq();
    let ok = test.act(BO, choose(Choice::Black));
    test.play(&[(0, 0)]);
    assert_eq!(test.act_at(seen, BO, choose(Choice::Black)), ok);
    assert_eq!(test.act_at(seen, BO, choose(Choice::White)), Err(ErrorCode::StaleSeq));
    assert_eq!(test.act_at(seen, ADA, choose(Choice::Black)), Err(ErrorCode::StaleSeq));
}

#[test]
fn the_opening_is_thought_about_on_the_clock_of_whoever_acts() {
    let mut test = after_three_stones(json!({"clock": {"initial_ms": 10_000, "increment_ms": 100}}));
    test.wait(4000);
    test.act(BO, choose(Choice::Black)).unwrap();
    test.wait(1000);
    assert_eq!(test.state()["clocks"], json!([9300, 6100]));

    let mut test = after_three_stones(json!({"clock": {"initial_ms": 1000, "per_move": true}}));
    test.wait(900);
    test.act(BO, choose(Choice::White)).unwrap();
    test.wait(900);
    assert_eq!(test.state()["clocks"], json!([1000, 100]));
}

#[test]
fn a_choice_counts_as_having_played_so_that_resigning_after_it_is_rated() {
    let request = json!({"size": 15, "k": 5, "exact": true, "opening_rule": "swap2", "rated": true, "clock": {"initial_ms": 60_000}});
    let mut test = TestRoom::started(request);
    test.play(&[(7, 7), (7, 8), (8, 8)]);
    test.act(BO, choose(Choice::Black)).unwrap();
    test.act(BO, Action::Resign).unwrap();
    assert_eq!(test.room.result().unwrap().rated, Some(oxo_rules::Preset::Gomoku));
}

#[test]
fn a_stone_cannot_be_taken_back_once_the_other_player_has_chosen() {
    let mut test = after_three_stones(json!({}));
    test.act(BO, choose(Choice::Black)).unwrap();
    assert_eq!(test.offer(ADA, OfferKind::Undo), Err(ErrorCode::NotAllowed));
}

#[test]
fn at_one_screen_undo_takes_a_choice_back_with_its_stone_and_redo_restores_both() {
    let mut test = after_three_stones(json!({"local": [{}, {}]}));
    test.act(ADA, choose(Choice::Black)).unwrap();
    test.offer(ADA, OfferKind::Undo).unwrap();
    assert_eq!((test.state()["black"].clone(), test.state()["turn"].clone()), (Value::Null, json!(0)));
    test.offer(ADA, OfferKind::Redo).unwrap();
    assert_eq!((test.state()["black"].clone(), test.state()["turn"].clone()), (json!(1), json!(0)));
}

#[test]
fn starting_moves_earn_no_time_cannot_be_undone_and_return_in_a_rematch() {
    let mut test =
        TestRoom::started(json!({"start": [[1, 1], [0, 0]], "clock": {"initial_ms": 5000, "increment_ms": 700}}));
    assert_eq!((&test.state()["clocks"], &test.state()["turn"]), (&json!([5000, 5000]), &json!(0)));
    assert_eq!(test.offer(BO, OfferKind::Undo), Err(ErrorCode::NotAllowed));
    test.wait(300);
    test.play(&[(2, 2)]);
    test.agree(ADA, OfferKind::Undo, BO);
    assert_eq!(test.state()["clocks"], json!([5000, 5000]));
    test.act(ADA, Action::Resign).unwrap();
    test.agree(ADA, OfferKind::Rematch, BO);
    assert_eq!(test.state()["moves"], json!([{"seat": 1, "row": 1, "col": 1}, {"seat": 0, "row": 0, "col": 0}]));
    assert!(test.room.seats_that_moved().is_empty());
}

#[test]
fn a_snapshot_of_a_game_with_starting_moves_restores_the_room() {
    let start = json!([[0, 0], [0, 1], [0, 2], [0, 3]]);
    let mut test = TestRoom::started(json!({"size": 9, "k": 5, "opening_rule": "swap2", "start": start}));
    while test.room.snapshot().is_none() {
        test.act(ADA, Action::Resign).unwrap();
        test.agree(ADA, OfferKind::Rematch, BO);
    }
    let restored = Room::restore(test.room.id(), test.room.snapshot(), &[], None).unwrap().unwrap();
    assert_eq!(Room { last_starts: test.room.last_starts, ..restored }, test.room);
}

#[test]
fn only_a_game_that_format_1_cannot_describe_needs_format_2() {
    let format = |request| TestRoom::create(request).unwrap().log[0].event.required_format();
    assert_eq!(format(json!({"exact": true, "early_draw": true, "hints": true})), Format::V1);
    for request in
        [json!({"variant": "gravity"}), json!({"start": [[0, 0]]}), json!({"size": 4, "opening_rule": "swap2"})]
    {
        assert_eq!(format(request), Format::V2);
    }
}
