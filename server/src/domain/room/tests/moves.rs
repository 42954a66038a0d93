use ErrorCode::*;

use super::*;

#[test]
fn a_move_is_checked_in_the_documented_order() {
    let mut waiting = TestRoom::create(json!({})).unwrap();
    assert_eq!(waiting.act_at(Seq(99), BO, at(9, 9)), Err(NotAPlayer));
    assert_eq!(waiting.act_at(Seq(99), ADA, at(9, 9)), Err(StaleSeq));
    assert_eq!(waiting.act(ADA, at(9, 9)), Err(NotStarted));

    let mut test = TestRoom::classic();
    test.play(&[(1, 1)]);
    let before = test.room.clone();
    assert_eq!(test.act(ADA, at(9, 9)), Err(NotYourTurn));
    assert_eq!(test.act(BO, at(-1, 1)), Err(OutOfBounds));
    assert_eq!(test.act(BO, at(1, 1)), Err(Occupied));
    assert_eq!(test.room, before);

    test.offer(BO, OfferKind::Pause).unwrap();
    assert_eq!(test.act(ADA, at(9, 9)), Err(Paused));
    test.act(ADA, Action::Resign).unwrap();
    assert_eq!(test.act(ADA, at(9, 9)), Err(GameOver));
}

#[test]
fn a_repeated_move_gets_its_first_answer_while_it_stands() {
    let mut test = TestRoom::classic();
    let seen = test.room.seq();
    let first = test.act(ADA, at(0, 0));
    test.play(&FIRST_WINS[1..]);
    let logged = test.log.len();
    assert_eq!(test.act_at(seen, ADA, at(0, 0)), first);
    assert_eq!(test.log.len(), logged);
    assert_eq!(test.act_at(seen, BO, at(0, 0)), Err(StaleSeq));
    assert_eq!(test.act_at(seen.next(), ADA, at(0, 0)), Err(StaleSeq));

    test.agree(ADA, OfferKind::Rematch, BO);
    assert_eq!(test.act_at(seen, ADA, at(0, 0)), Err(StaleSeq));
}

#[test]
fn an_offer_never_makes_a_move_stale() {
    let mut test = TestRoom::classic();
    let seen = test.room.seq();
    test.offer(BO, OfferKind::Draw).unwrap();
    assert_eq!(test.act_at(seen, ADA, at(0, 0)), Ok(Seq(seen.0 + 2)));
    assert_eq!(test.act_at(seen, ADA, at(0, 0)), Ok(Seq(seen.0 + 2)));
}

#[test]
fn a_move_aimed_before_an_undo_is_stale() {
    let mut test = TestRoom::classic();
    let seen = test.room.seq();
    test.play(&[(0, 0)]);
    test.agree(ADA, OfferKind::Undo, BO);
    assert_eq!(test.act_at(seen, ADA, at(0, 0)), Err(StaleSeq));
}

#[test]
fn the_ok_of_a_winning_move_names_the_move_and_not_the_end() {
    let mut test = TestRoom::classic();
    test.play(&FIRST_WINS[..4]);
    assert_eq!(test.act(ADA, at(0, 2)), Ok(Seq(9)));
    assert_eq!(test.last(), json!({"type": "ended", "winner": 0, "reason": "line", "line": [[0, 0], [0, 1], [0, 2]]}));
    assert_eq!(test.room.seq(), Seq(10));
}

#[test]
fn among_three_a_player_who_resigns_is_skipped_and_the_last_one_left_wins() {
    let mut test = TestRoom::started(json!({"size": 5, "k": 4, "players": 3}));
    test.play(&[(0, 0)]);
    test.act(BO, Action::Resign).unwrap();
    assert_eq!(test.last(), json!({"type": "retired", "seat": 1, "turn": 2, "reason": "resigned"}));
    assert_eq!(test.act(BO, Action::Resign), Err(NotAllowed));
    test.play(&[(1, 1), (2, 2)]);
    assert_eq!(test.state()["turn"], 2);
    test.act(ADA, Action::Resign).unwrap();
    assert_eq!(test.last(), json!({"type": "ended", "winner": 2, "reason": "resigned", "line": []}));
}

#[test]
fn a_room_can_draw_early_and_can_ask_for_exactly_k() {
    let mut early = TestRoom::started(json!({"early_draw": true}));
    early.play(&[(0, 0), (0, 1), (0, 2), (1, 1), (2, 1), (1, 2), (1, 0), (2, 0)]);
    assert_eq!(early.last()["reason"], "blocked");

    let mut exact = TestRoom::started(json!({"size": 5, "k": 3, "exact": true}));
    exact.play(&[(0, 0), (2, 0), (0, 1), (2, 2), (0, 3), (4, 0), (0, 2)]);
    assert_eq!(exact.state()["status"], "playing");
}

#[test]
fn only_a_game_with_no_other_person_can_be_discarded() {
    assert_eq!(TestRoom::classic().act(ADA, Action::Discard), Err(NotAllowed));
    for request in [json!({}), json!({"opponent": "any"}), json!({"local": [{}, {}]})] {
        let mut test = TestRoom::create(request).unwrap();
        test.act(ADA, Action::Discard).unwrap();
        assert!(test.room.listing().is_void() && test.state_for(ADA).draws == 0);
        assert!(test.join(BO, None).is_err() && test.offer(ADA, OfferKind::Rematch).is_err());
    }
}
