use std::time::Duration;

use super::*;
use crate::common::constants::RETURN_GRACE;

fn timed(players: u8) -> TestRoom {
    TestRoom::started(json!({"size": 5, "players": players, "clock": {"initial_ms": 10_000, "increment_ms": 2000}}))
}

#[test]
fn only_the_seat_to_move_is_charged_and_a_move_earns_the_increment() {
    let mut test = timed(2);
    test.wait(3000);
    test.offer(BO, OfferKind::Draw).unwrap();
    test.wait(1000);
    test.play(&[(0, 0)]);
    assert_eq!(test.announced.last().unwrap().clocks, [8000, 10_000]);
    test.wait(500);
    assert_eq!(test.state()["clocks"], json!([8000, 9500]));
}

#[test]
fn time_runs_out_at_the_deadline_and_not_before() {
    let mut test = timed(2);
    test.wait(9999);
    assert_eq!(test.state()["status"], "playing");
    test.wait(1);
    assert_eq!(test.last(), json!({"type": "ended", "winner": 1, "reason": "timeout", "line": []}));
    assert_eq!((test.room.next_deadline(), &test.state()["clocks"]), (None, &json!([0, 10_000])));
}

#[test]
fn among_three_a_timeout_retires_one_and_starts_the_next_clock() {
    let mut test = timed(3);
    test.wait(10_000);
    assert_eq!(test.last(), json!({"type": "retired", "seat": 0, "turn": 1, "reason": "timeout"}));
    assert_eq!(test.room.next_deadline(), Some(Uptime(test.now.0 + 10_000)));
}

#[test]
fn with_a_clock_a_pause_needs_consent_and_stops_the_time() {
    let mut test = timed(2);
    test.offer(ADA, OfferKind::Pause).unwrap();
    test.wait(1000);
    test.act(BO, Action::Accept(OfferKind::Pause)).unwrap();
    test.wait(3 * 86_400_000);
    test.act(BO, Action::Resume).unwrap();
    assert_eq!(test.state()["clocks"], json!([9000, 10_000]));
}

#[test]
fn a_rematch_starts_with_full_clocks() {
    let mut test = timed(2);
    test.wait(10_000);
    test.agree(ADA, OfferKind::Rematch, BO);
    assert_eq!(test.state()["clocks"], json!([10_000, 10_000]));
}

#[test]
fn a_claim_needs_the_player_to_move_gone_for_the_whole_wait() {
    let mut test = TestRoom::classic();
    let gone = test.now;
    test.wait(50_000);
    test.play(&[(0, 0)]);
    assert_eq!(test.act(ADA, Action::Claim), Err(ErrorCode::NotAllowed));
    test.claim_time = test.room.claim_time(gone, Duration::from_secs(60));
    test.wait(59_999);
    assert_eq!(test.act(ADA, Action::Claim), Err(ErrorCode::NotAllowed));
    test.wait(1);
    assert_eq!(test.act(BO, Action::Claim), Err(ErrorCode::NotAllowed));
    test.act(ADA, Action::Claim).unwrap();
    assert_eq!(test.last(), json!({"type": "ended", "winner": 0, "reason": "abandoned", "line": []}));
}

#[test]
fn resuming_anothers_pause_does_not_open_the_way_to_a_quick_claim() {
    let mut test = TestRoom::classic();
    test.offer(ADA, OfferKind::Pause).unwrap();
    assert_eq!(test.room.claim_time(test.now, Duration::ZERO), None);
    test.act(BO, Action::Resume).unwrap();
    assert_eq!(test.room.claim_time(test.now, Duration::ZERO), Some(test.now + RETURN_GRACE));
}

#[test]
fn an_undo_sets_both_clocks_as_they_were_when_that_position_arose() {
    for (clock, expected) in [
        (json!({"initial_ms": 5000, "per_move": true}), [5000, 5000]),
        (json!({"initial_ms": 10_000, "increment_ms": 2000}), [11_000, 11_000]),
    ] {
        let mut test = TestRoom::started(json!({"clock": clock}));
        for cell in [(0, 0), (1, 1), (2, 2)] {
            test.wait(1000);
            test.play(&[cell]);
        }
        test.offer(ADA, OfferKind::Undo).unwrap();
        test.wait(4000);
        test.act(BO, Action::Accept(OfferKind::Undo)).unwrap();
        assert_eq!(test.state()["clocks"], json!(expected));
    }
}

#[test]
fn an_undo_stored_in_format_1_gives_the_increment_back_but_never_runs_a_clock_out() {
    let mut test = TestRoom::started(json!({"local": [{}, {}], "clock": {"initial_ms": 10_000, "increment_ms": 5000}}));
    let undo = |test: &mut TestRoom, remaining| test.record(Event::Undone { remaining, restores_clocks: false });
    test.play(&[(0, 0)]);
    undo(&mut test, 0);
    assert_eq!(test.state()["clocks"], json!([10_000, 10_000]));
    test.offer(ADA, OfferKind::Redo).unwrap();
    assert_eq!(test.state()["clocks"], json!([15_000, 10_000]));
    test.play(&[(1, 1)]);
    test.wait(12_000);
    undo(&mut test, 1);
    undo(&mut test, 0);
    assert_eq!(test.state()["clocks"], json!([1000, 10_000]));
}

#[test]
fn an_offer_in_mid_turn_does_not_cut_the_refund_of_lag() {
    let mut test = timed(2);
    test.wait(299);
    test.offer(BO, OfferKind::Draw).unwrap();
    let event = Event::Moved { seat: Seat::FIRST, row: 0, col: 0, seen: test.room.seq() };
    test.room.apply(&Entry { at: Uptime(test.now.0 + 1), refund_ms: 300, event }).unwrap();
    assert_eq!(test.state()["clocks"][0], 12_000);
}
