use ErrorCode::*;
use OfferKind::*;

use super::*;
use crate::common::constants::{FREE_OFFERS, MOVES_BETWEEN_OFFERS};

#[test]
fn a_draw_needs_everyone_who_is_still_in() {
    let mut test = TestRoom::started(json!({"size": 5, "players": 3}));
    test.offer(ADA, Draw).unwrap();
    assert_eq!(test.act(ADA, Action::Accept(Draw)), Err(NotAllowed));
    test.act(BO, Action::Accept(Draw)).unwrap();
    assert_eq!(test.last(), json!({"type": "accepted", "seat": 1, "what": "draw", "awaiting": [2]}));
    test.act(CY, Action::Resign).unwrap();
    assert_eq!(test.act(BO, Action::Accept(Draw)), Err(NotAllowed));
    test.agree(BO, Draw, ADA);
    assert_eq!(test.last(), json!({"type": "ended", "winner": null, "reason": "agreed", "line": []}));
}

#[test]
fn offers_that_cross_are_an_agreement() {
    let mut test = TestRoom::classic();
    let seen = test.room.seq();
    test.offer(ADA, Draw).unwrap();
    test.act_at(seen, BO, Action::Offer(Draw)).unwrap();
    assert_eq!(test.last()["reason"], "agreed");
}

#[test]
fn an_undo_accepted_just_after_a_move_is_stale_and_takes_nothing_off() {
    let mut test = TestRoom::classic();
    test.play(&[(0, 0)]);
    let seen = test.offer(ADA, Undo).unwrap();
    test.play(&[(1, 1)]);
    assert_eq!(test.act_at(seen, BO, Action::Accept(Undo)), Err(StaleSeq));
    assert_eq!(test.act(BO, Action::Accept(Undo)), Err(NotAllowed));
    assert_eq!(test.state_for(ADA).moves.len(), 2);
}

#[test]
fn repeated_offers_are_rate_limited_by_moves() {
    let mut test = TestRoom::started(json!({"size": 20}));
    let mut cells = (0..20).map(|col| (0, col));
    for _ in 0..FREE_OFFERS {
        test.offer(ADA, Draw).unwrap();
        assert_eq!(test.offer(ADA, Draw), Err(NotAllowed));
        test.act(BO, Action::Decline(Draw)).unwrap();
        assert_eq!(test.offer(ADA, Draw), Err(NotAllowed));
        test.play(&[cells.next().unwrap()]);
    }
    for _ in 1..MOVES_BETWEEN_OFFERS {
        assert_eq!(test.offer(ADA, Draw), Err(NotAllowed));
        test.play(&[cells.next().unwrap()]);
    }
    assert!(test.offer(ADA, Draw).is_ok());
}

#[test]
fn online_one_takes_back_only_the_own_last_move_and_once_a_turn() {
    let mut test = TestRoom::classic();
    assert_eq!(test.offer(ADA, Undo), Err(NotAllowed));
    test.play(&[(0, 0), (1, 1)]);
    assert_eq!(test.offer(ADA, Undo), Err(NotAllowed));
    test.agree(BO, Undo, ADA);
    assert_eq!(test.last(), json!({"type": "undone", "moves": 1, "turn": 1}));
    assert_eq!([test.offer(ADA, Undo), test.offer(BO, Redo)], [Err(NotAllowed); 2]);
    test.play(&[(2, 2)]);
    assert_eq!(test.offer(BO, Undo), Err(NotAllowed));
    test.play(&[(0, 1), (0, 2)]);
    test.agree(BO, Undo, ADA);
}

#[test]
fn against_the_computer_an_undo_takes_back_both_moves_in_any_turn() {
    let mut test = TestRoom::started(json!({"opponent": "any", "size": 9}));
    for col in 0..2 * FREE_OFFERS as i64 {
        test.play(&[(0, col), (1, col)]);
        test.agree(ADA, Undo, COMPUTER);
        assert_eq!(test.last(), json!({"type": "undone", "moves": 2 * col, "turn": 0}));
        test.play(&[(2, col), (3, col)]);
    }
}

#[test]
fn at_one_screen_undo_and_redo_go_to_any_depth_without_asking() {
    let mut test = TestRoom::started(json!({"local": [{}, {}]}));
    test.play(&FIRST_WINS[..3]);
    let before = test.state_for(ADA).moves;
    assert_eq!([(); 4].map(|()| test.offer(ADA, Undo).is_ok()), [true, true, true, false]);
    assert_eq!([(); 4].map(|()| test.offer(ADA, Redo).is_ok()), [true, true, true, false]);
    assert_eq!(test.state_for(ADA).moves, before);
    test.offer(ADA, Undo).unwrap();
    test.play(&[(2, 2)]);
    assert_eq!(test.offer(ADA, Redo), Err(NotAllowed));
}

#[test]
fn a_pause_is_at_will_on_ones_turn_but_not_again_after_being_overruled() {
    let mut test = TestRoom::classic();
    assert_eq!(test.offer(BO, Pause), Err(NotYourTurn));
    for resumer in [ADA, BO] {
        test.offer(ADA, Pause).unwrap();
        assert_eq!((&test.state()["status"], &test.state()["turn"]), (&json!("paused"), &json!(0)));
        test.act(resumer, Action::Resume).unwrap();
    }
    assert_eq!([test.offer(ADA, Pause), test.act(ADA, Action::Resume)], [Err(NotAllowed); 2]);
}

#[test]
fn a_rematch_rotates_the_starter_and_keeps_the_score() {
    let mut test = TestRoom::classic();
    assert_eq!(test.offer(ADA, Rematch), Err(NotAllowed));
    for (game, turn) in [(2, 1), (3, 0)] {
        test.play(&FIRST_WINS);
        test.agree(ADA, Rematch, BO);
        assert_eq!(test.last(), json!({"type": "started", "game": game, "turn": turn}));
    }
    assert_eq!((&test.state()["score"], &test.state()["moves"]), (&json!([1, 1]), &json!([])));
}

#[test]
fn a_declined_rematch_can_only_come_from_the_other_side() {
    let mut test = TestRoom::classic();
    test.play(&FIRST_WINS);
    test.offer(ADA, Rematch).unwrap();
    test.act(BO, Action::Decline(Rematch)).unwrap();
    assert_eq!(test.offer(ADA, Rematch), Err(NotAllowed));
    test.offer(BO, Rematch).unwrap();
    test.act(ADA, Action::Decline(Rematch)).unwrap();
    test.agree(ADA, Rematch, BO);
}

#[test]
fn an_offer_can_be_withdrawn_only_by_its_maker_and_then_not_accepted() {
    let mut test = TestRoom::classic();
    test.offer(ADA, OfferKind::Draw).unwrap();
    let seen = test.room.seq();
    assert_eq!(test.act(BO, Action::Withdraw(OfferKind::Draw)), Err(ErrorCode::NotAllowed));
    assert_eq!(test.act(ADA, Action::Withdraw(OfferKind::Draw)), Ok(seen.next()));
    assert_eq!(test.last(), json!({"type": "declined", "seat": 0, "what": "draw"}));
    assert!(test.announced.last().unwrap().withdrawn);
    assert_eq!(test.act_at(seen, BO, Action::Accept(OfferKind::Draw)), Err(ErrorCode::NotAllowed));
    test.act_at(seen, ADA, at(0, 0)).unwrap();
}

#[test]
fn a_withdrawn_offer_can_be_made_again_but_not_for_ever() {
    let mut test = TestRoom::classic();
    test.play(&FIRST_WINS);
    for _ in 0..4 {
        test.offer(ADA, OfferKind::Rematch).unwrap();
        test.act(ADA, Action::Withdraw(OfferKind::Rematch)).unwrap();
    }
    assert_eq!(test.offer(ADA, OfferKind::Rematch), Err(ErrorCode::NotAllowed));
}

#[test]
fn leaving_takes_back_a_rematch_that_one_has_offered_or_accepted() {
    for (leaver, is_open) in [(ADA, false), (BO, false), (CY, true)] {
        let mut test = TestRoom::started(json!({"size": 4, "players": 3}));
        [ADA, BO].into_iter().for_each(|player| _ = test.act(player, Action::Resign).unwrap());
        test.agree(ADA, OfferKind::Rematch, BO);
        test.send(leaver, Command::Leave).unwrap();
        assert_eq!(!test.state_for(CY).offers.is_empty(), is_open);
    }
}

#[test]
fn the_state_names_the_offers_that_earlier_ones_have_barred() {
    let mut test = TestRoom::classic();
    test.play(&[(0, 0)]);
    test.agree(ADA, OfferKind::Undo, BO);
    test.play(&[(0, 0)]);
    assert_eq!(test.state()["barred"], json!([{"seat": 0, "what": "undo"}]));
    test.play(&FIRST_WINS[1..]);
    assert_eq!(test.state()["barred"], Value::Null);
    test.offer(BO, OfferKind::Rematch).unwrap();
    test.act(ADA, Action::Decline(OfferKind::Rematch)).unwrap();
    assert_eq!(test.state()["barred"], json!([{"seat": 1, "what": "rematch"}]));
}
