//! Players who have not been shown a game, or whom the server has cut off.

use std::time::Duration;

use oxo_rules::SeatSet;

use super::*;
use crate::common::constants::{ARRIVAL_WAIT, RETURN_GRACE};

const MINUTE: Duration = Duration::from_secs(60);

fn timed(initial_ms: u64) -> TestRoom {
    TestRoom::started(json!({"clock": {"initial_ms": initial_ms}}))
}

impl TestRoom {
    fn shown_only_to(mut self, player: PlayerId) -> Self {
        self.room.wait_for_all_but(self.room.seats_of(player));
        self
    }

    fn cut_everyone_off(&mut self) {
        self.room.mark_cut_off(self.room.all_seats(), self.now..self.now + MINUTE);
    }

    fn claim_after_a_minute(&mut self, who: PlayerId) -> Result<Seq, ErrorCode> {
        self.claim_time = self.room.claim_time(self.now, MINUTE);
        self.wait(60_000);
        self.act(who, Action::Claim)
    }
}

#[test]
fn a_clock_starts_when_its_player_is_shown_the_game_and_a_replay_agrees() {
    let mut test = timed(10_000).shown_only_to(BO);
    test.wait(45_000);
    assert_eq!((&test.state()["clocks"], &test.state()["clock_waits_ms"]), (&json!([10_000, 10_000]), &json!(15_000)));
    test.room.mark_shown(test.room.seats_of(ADA), test.now);
    test.wait(4000);
    assert_eq!((&test.state()["clocks"], &test.state()["clock_waits_ms"]), (&json!([6000, 10_000]), &Value::Null));
    test.play(&[(0, 0)]);
    assert_eq!(test.announced.last().unwrap().clocks, [6000, 10_000]);
    assert_eq!(Room::replay(test.room.id(), &test.log), Ok(Some(test.room)));
}

#[test]
fn a_game_is_called_off_for_a_player_who_never_comes_but_not_before_their_clock_would_have_run_out() {
    for (initial_ms, wait) in [(5000, ARRIVAL_WAIT.as_millis() as u64), (86_400_000, 86_400_000)] {
        let mut test = timed(initial_ms).shown_only_to(ADA);
        test.play(&[(0, 0)]);
        test.wait(wait - 1);
        assert_eq!(test.state()["status"], "playing");
        test.wait(1);
        assert_eq!(test.last(), json!({"type": "ended", "winner": null, "reason": "cancelled", "line": []}));
        assert_eq!((test.room.result(), &test.state()["score"]), (None, &json!([0, 0])));
    }
}

#[test]
fn a_claim_against_a_player_who_never_came_calls_the_game_off() {
    let mut test = TestRoom::classic().shown_only_to(ADA);
    test.play(&[(0, 0)]);
    test.claim_after_a_minute(ADA).unwrap();
    assert_eq!(test.last(), json!({"type": "ended", "winner": null, "reason": "cancelled", "line": []}));
}

#[test]
fn resuming_ones_own_turn_and_moving_does_not_open_the_way_to_a_quick_claim_or_timeout() {
    let mut test = timed(10_000);
    test.play(&[(0, 0), (1, 1)]);
    test.agree(ADA, OfferKind::Pause, BO);
    test.act(ADA, Action::Resume).unwrap();
    test = test.shown_only_to(ADA);
    test.play(&[(0, 1)]);
    assert_eq!(test.claim_after_a_minute(ADA), Err(ErrorCode::NotAllowed));
    test.wait(RETURN_GRACE.as_millis() as u64);
    assert_eq!(test.state()["clocks"], json!([10_000, 10_000]));
    test.act(ADA, Action::Claim).unwrap();
    assert_eq!(test.last()["reason"], "abandoned");
}

#[test]
fn after_a_restart_each_clock_waits_for_its_own_player() {
    let mut test = timed(15_000);
    test.wait(5000);
    test.cut_everyone_off();
    test.wait(20_000);
    test.room.mark_connected(test.room.seats_of(ADA), test.now);
    test.wait(1000);
    test.play(&[(0, 0)]);
    test.wait(39_000);
    assert_eq!(test.state()["clocks"], json!([9000, 15_000]));
    test.wait(14_999);
    assert_eq!((&test.state()["status"], &test.state()["clock_waits_ms"]), (&json!("playing"), &Value::Null));
    test.wait(1);
    assert_eq!(test.last()["reason"], "timeout");
}

#[test]
fn a_second_restart_keeps_what_the_first_excused() {
    let mut test = timed(15_000);
    for _ in 0..2 {
        test.cut_everyone_off();
        test.wait(61_000);
    }
    assert_eq!(test.state()["clocks"], json!([13_000, 15_000]));
}

#[test]
fn nobody_can_claim_against_a_player_whom_the_clock_waits_for() {
    let mut test = timed(15_000);
    test.cut_everyone_off();
    assert_eq!(test.room.claim_time(test.now, Duration::ZERO), Some(test.now + MINUTE));
}

#[test]
fn with_hours_on_the_clock_only_the_clock_ends_the_game() {
    let mut test = TestRoom::started(json!({"clock": {"initial_ms": 3 * 86_400_000, "per_move": true}}));
    assert_eq!((test.claim_after_a_minute(BO), test.claim_time), (Err(ErrorCode::NotAllowed), None));
    test.wait(3 * 86_400_000);
    assert_eq!(test.last()["reason"], "timeout");
}

#[test]
fn a_tournament_game_that_both_players_miss_has_no_winner() {
    for (shown, winner) in [(None, Value::Null), (Some(BO), json!(1))] {
        let mut test = timed(5000);
        test.room.settings.tournament = Some("k7m2xq9d".parse().unwrap());
        test.room.wait_for_all_but(shown.map_or(SeatSet::default(), |player| test.room.seats_of(player)));
        test.wait(5000);
        assert_eq!(test.last(), json!({"type": "ended", "winner": winner, "reason": "no_show", "line": []}));
    }
}

#[test]
fn a_player_who_never_returns_from_a_pause_loses_in_the_end() {
    let mut test = timed(10_000);
    test.play(&[(0, 0), (1, 1)]);
    test.agree(ADA, OfferKind::Pause, BO);
    test.act(BO, Action::Resume).unwrap();
    test = test.shown_only_to(BO);
    test.wait(2 * RETURN_GRACE.as_millis() as u64);
    assert_eq!((&test.last()["winner"], &test.last()["reason"]), (&json!(1), &json!("abandoned")));
}

#[test]
fn hours_that_come_from_the_increment_rule_a_claim_out_too() {
    let minutes = |count: u64| count * 60_000;
    for (initial_ms, increment_ms) in [(minutes(60), minutes(1440)), (minutes(70), minutes(30))] {
        let mut test = TestRoom::started(json!({"clock": {"initial_ms": initial_ms, "increment_ms": increment_ms}}));
        test.play(&[(0, 0), (1, 1), (0, 1), (0, 2)]);
        assert_eq!(test.claim_after_a_minute(BO), Err(ErrorCode::NotAllowed));
    }
}

#[test]
fn in_a_tournament_game_with_no_hold_an_entrant_who_is_offline_wins_nothing_by_the_others_absence() {
    let mut test = timed(5000);
    test.room.settings.tournament = Some("k7m2xq9d".parse().unwrap());
    test.wait(5000);
    assert_eq!((&test.last()["winner"], &test.last()["reason"]), (&Value::Null, &json!("no_show")));
}
