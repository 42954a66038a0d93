use ErrorCode::*;
use OfferKind::*;

use super::*;
use crate::common::constants::{FREE_OFFERS, MOVES_BETWEEN_OFFERS};

#[test]
fn a_draw_needs_everyone_who_is_still_in() {
    let mut sim = Sim::started(json!({"size": 5, "players": 3}));
    sim.offer(ADA, Draw).unwrap();
    assert_eq!(sim.act(ADA, Action::Accept(Draw)), Err(NotAllowed));
    sim.act(BO, Action::Accept(Draw)).unwrap();
    assert_eq!(sim.last(), json!({"type": "accepted", "seat": 1, "what": "draw", "awaiting": [2]}));
    sim.act(CY, Action::Resign).unwrap();
    assert_eq!(sim.act(BO, Action::Accept(Draw)), Err(NotAllowed));
    sim.agree(BO, Draw, ADA);
    assert_eq!(sim.last(), json!({"type": "ended", "winner": null, "reason": "agreed", "line": []}));
}

#[test]
fn offers_that_cross_are_an_agreement() {
    let mut sim = Sim::classic();
    let seen = sim.room.seq();
    sim.offer(ADA, Draw).unwrap();
    sim.act_at(seen, BO, Action::Offer(Draw)).unwrap();
    assert_eq!(sim.last()["reason"], "agreed");
}

#[test]
fn an_undo_accepted_just_after_a_move_is_stale_and_takes_nothing_off() {
    let mut sim = Sim::classic();
    sim.play(&[(0, 0)]);
    let seen = sim.offer(ADA, Undo).unwrap();
    sim.play(&[(1, 1)]);
    assert_eq!(sim.act_at(seen, BO, Action::Accept(Undo)), Err(StaleSeq));
    assert_eq!(sim.act(BO, Action::Accept(Undo)), Err(NotAllowed));
    assert_eq!(sim.state_for(ADA).moves.len(), 2);
}

#[test]
fn offers_cannot_be_used_to_pester() {
    let mut sim = Sim::started(json!({"size": 20}));
    let mut cells = (0..20).map(|col| (0, col));
    for _ in 0..FREE_OFFERS {
        sim.offer(ADA, Draw).unwrap();
        assert_eq!(sim.offer(ADA, Draw), Err(NotAllowed));
        sim.act(BO, Action::Decline(Draw)).unwrap();
        assert_eq!(sim.offer(ADA, Draw), Err(NotAllowed));
        sim.play(&[cells.next().unwrap()]);
    }
    for _ in 1..MOVES_BETWEEN_OFFERS {
        assert_eq!(sim.offer(ADA, Draw), Err(NotAllowed));
        sim.play(&[cells.next().unwrap()]);
    }
    assert!(sim.offer(ADA, Draw).is_ok());
}

#[test]
fn online_one_takes_back_only_the_own_last_move_and_once_a_turn() {
    let mut sim = Sim::classic();
    assert_eq!(sim.offer(ADA, Undo), Err(NotAllowed));
    sim.play(&[(0, 0), (1, 1)]);
    assert_eq!(sim.offer(ADA, Undo), Err(NotAllowed));
    sim.agree(BO, Undo, ADA);
    assert_eq!(sim.last(), json!({"type": "undone", "moves": 1, "turn": 1}));
    assert_eq!([sim.offer(ADA, Undo), sim.offer(BO, Redo)], [Err(NotAllowed); 2]);
    sim.play(&[(2, 2)]);
    assert_eq!(sim.offer(BO, Undo), Err(NotAllowed));
    sim.play(&[(0, 1), (0, 2)]);
    sim.agree(BO, Undo, ADA);
}

#[test]
fn against_the_computer_an_undo_takes_back_both_moves_in_any_turn() {
    let mut sim = Sim::started(json!({"opponent": "any", "size": 9}));
    for col in 0..2 * FREE_OFFERS as i64 {
        sim.play(&[(0, col), (1, col)]);
        sim.agree(ADA, Undo, COMPUTER);
        assert_eq!(sim.last(), json!({"type": "undone", "moves": 2 * col, "turn": 0}));
        sim.play(&[(2, col), (3, col)]);
    }
}

#[test]
fn at_one_screen_undo_and_redo_go_to_any_depth_without_asking() {
    let mut sim = Sim::started(json!({"local": [{}, {}]}));
    sim.play(&FIRST_WINS[..3]);
    let before = sim.state_for(ADA).moves;
    assert_eq!([(); 4].map(|()| sim.offer(ADA, Undo).is_ok()), [true, true, true, false]);
    assert_eq!([(); 4].map(|()| sim.offer(ADA, Redo).is_ok()), [true, true, true, false]);
    assert_eq!(sim.state_for(ADA).moves, before);
    sim.offer(ADA, Undo).unwrap();
    sim.play(&[(2, 2)]);
    assert_eq!(sim.offer(ADA, Redo), Err(NotAllowed));
}

#[test]
fn a_pause_is_at_will_on_ones_turn_but_not_again_after_being_overruled() {
    let mut sim = Sim::classic();
    assert_eq!(sim.offer(BO, Pause), Err(NotYourTurn));
    for resumer in [ADA, BO] {
        sim.offer(ADA, Pause).unwrap();
        assert_eq!((&sim.state()["status"], &sim.state()["turn"]), (&json!("paused"), &json!(0)));
        sim.act(resumer, Action::Resume).unwrap();
    }
    assert_eq!([sim.offer(ADA, Pause), sim.act(ADA, Action::Resume)], [Err(NotAllowed); 2]);
}

#[test]
fn a_rematch_rotates_the_starter_and_keeps_the_score() {
    let mut sim = Sim::classic();
    assert_eq!(sim.offer(ADA, Rematch), Err(NotAllowed));
    for (game, turn) in [(2, 1), (3, 0)] {
        sim.play(&FIRST_WINS);
        sim.agree(ADA, Rematch, BO);
        assert_eq!(sim.last(), json!({"type": "started", "game": game, "turn": turn}));
    }
    assert_eq!((&sim.state()["score"], &sim.state()["moves"]), (&json!([1, 1]), &json!([])));
}

#[test]
fn a_declined_rematch_can_only_come_from_the_other_side() {
    let mut sim = Sim::classic();
    sim.play(&FIRST_WINS);
    sim.offer(ADA, Rematch).unwrap();
    sim.act(BO, Action::Decline(Rematch)).unwrap();
    assert_eq!(sim.offer(ADA, Rematch), Err(NotAllowed));
    sim.offer(BO, Rematch).unwrap();
    sim.act(ADA, Action::Decline(Rematch)).unwrap();
    sim.agree(ADA, Rematch, BO);
}
