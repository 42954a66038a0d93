use std::time::Duration;

use super::*;
use crate::common::constants::RETURN_GRACE;

fn timed(players: u8) -> Sim {
    Sim::started(json!({"size": 5, "players": players, "clock": {"initial_ms": 10_000, "increment_ms": 2000}}))
}

#[test]
fn only_the_seat_to_move_is_charged_and_a_move_earns_the_increment() {
    let mut sim = timed(2);
    sim.wait(3000);
    sim.offer(BO, OfferKind::Draw).unwrap();
    sim.wait(1000);
    sim.play(&[(0, 0)]);
    assert_eq!(sim.announced.last().unwrap().clocks, [8000, 10_000]);
    sim.wait(500);
    assert_eq!(sim.state()["clocks"], json!([8000, 9500]));
}

#[test]
fn time_runs_out_at_the_deadline_and_not_before() {
    let mut sim = timed(2);
    sim.wait(9999);
    assert_eq!(sim.state()["status"], "playing");
    sim.wait(1);
    assert_eq!(sim.last(), json!({"type": "ended", "winner": 1, "reason": "timeout", "line": []}));
    assert_eq!((sim.room.next_deadline(), &sim.state()["clocks"]), (None, &json!([0, 10_000])));
}

#[test]
fn among_three_a_timeout_retires_one_and_starts_the_next_clock() {
    let mut sim = timed(3);
    sim.wait(10_000);
    assert_eq!(sim.last(), json!({"type": "retired", "seat": 0, "turn": 1, "reason": "timeout"}));
    assert_eq!(sim.room.next_deadline(), Some(Uptime(sim.now.0 + 10_000)));
}

#[test]
fn with_a_clock_a_pause_needs_consent_and_stops_the_time() {
    let mut sim = timed(2);
    sim.offer(ADA, OfferKind::Pause).unwrap();
    sim.wait(1000);
    sim.act(BO, Action::Accept(OfferKind::Pause)).unwrap();
    sim.wait(3 * 86_400_000);
    sim.act(BO, Action::Resume).unwrap();
    assert_eq!(sim.state()["clocks"], json!([9000, 10_000]));
}

#[test]
fn a_rematch_starts_with_full_clocks() {
    let mut sim = timed(2);
    sim.wait(10_000);
    sim.agree(ADA, OfferKind::Rematch, BO);
    assert_eq!(sim.state()["clocks"], json!([10_000, 10_000]));
}

#[test]
fn a_claim_needs_the_player_to_move_gone_for_the_whole_wait() {
    let mut sim = Sim::classic();
    let gone = sim.now;
    sim.wait(50_000);
    sim.play(&[(0, 0)]);
    assert_eq!(sim.act(ADA, Action::Claim), Err(ErrorCode::NotAllowed));
    sim.claim_time = sim.room.claim_time(gone, Duration::from_secs(60));
    sim.wait(59_999);
    assert_eq!(sim.act(ADA, Action::Claim), Err(ErrorCode::NotAllowed));
    sim.wait(1);
    assert_eq!(sim.act(BO, Action::Claim), Err(ErrorCode::NotAllowed));
    sim.act(ADA, Action::Claim).unwrap();
    assert_eq!(sim.last(), json!({"type": "ended", "winner": 0, "reason": "abandoned", "line": []}));
}

#[test]
fn resuming_anothers_pause_does_not_open_the_way_to_a_quick_claim() {
    let mut sim = Sim::classic();
    sim.offer(ADA, OfferKind::Pause).unwrap();
    assert_eq!(sim.room.claim_time(sim.now, Duration::ZERO), None);
    sim.act(BO, Action::Resume).unwrap();
    assert_eq!(sim.room.claim_time(sim.now, Duration::ZERO), Some(sim.now + RETURN_GRACE));
}

#[test]
fn an_undone_move_gives_its_increment_back_but_never_runs_a_clock_out() {
    let mut sim = Sim::started(json!({"local": [{}, {}], "clock": {"initial_ms": 10_000, "increment_ms": 5000}}));
    sim.play(&[(0, 0)]);
    sim.offer(ADA, OfferKind::Undo).unwrap();
    assert_eq!(sim.state()["clocks"], json!([10_000, 10_000]));
    sim.offer(ADA, OfferKind::Redo).unwrap();
    assert_eq!(sim.state()["clocks"], json!([15_000, 10_000]));
    sim.play(&[(1, 1)]);
    sim.wait(12_000);
    sim.offer(ADA, OfferKind::Undo).unwrap();
    sim.offer(ADA, OfferKind::Undo).unwrap();
    assert_eq!(sim.state()["clocks"], json!([1000, 10_000]));
}
