//! Rated games, challenges and tournament games.

use oxo_protocol::Detail;
use oxo_rules::Preset;

use super::*;
use crate::domain::room::{Adjudication, ArrangedGame, Ending, Fault, GameTerms, Score, TimeControl};

fn rated(mut request: Value) -> Value {
    request["rated"] = true.into();
    request["clock"] = json!({"initial_ms": 60_000});
    request
}

/// A tournament game of Ada against Bo, with two opening moves and one second for each move.
fn in_a_tournament() -> TestRoom {
    in_a_tournament_that_hosts(&[])
}

fn in_a_tournament_that_hosts(hosted: &[Seat]) -> TestRoom {
    let clock = TimeControl { initial_ms: 1000, increment_ms: 0, per_move: true };
    let terms = GameTerms::new(Preset::Classic.ruleset(), Some(clock), true).unwrap();
    let (players, tournament) =
        ([(ADA, PlayerKind::Bot), (BO, PlayerKind::Bot)], Some(oxo_protocol::TournamentId::random()));
    let opening = [(2, 0), (2, 2)].map(|(row, col)| oxo_rules::Coord { row, col });
    TestRoom::of(
        ArrangedGame { terms: &terms, players: &players, listed: false, tournament, opening: &opening, hosted }
            .events(),
    )
}

#[test]
fn a_rated_game_needs_a_preset_a_clock_and_real_opponents() {
    for (request, expected_message) in [
        (json!({"rated": true}), "needs a clock"),
        (rated(json!({"size": 9})), "15×15, 5 in a row; "),
        (rated(json!({"exact": true})), "This is 3×3, exactly 3 in a row."),
        (rated(json!({"start": [[1, 1]]})), "starting position cannot be rated"),
        (rated(json!({"opponent": "random"})), "cannot be rated"),
        (rated(json!({"local": [{}, {}]})), "cannot be rated"),
    ] {
        let (code, message) = TestRoom::create(request).unwrap_err();
        assert!(code == ErrorCode::BadSettings && message.contains(expected_message), "{message}");
    }
    let bot = Command::Join { symbol: None, kind: PlayerKind::Bot };
    assert_eq!(TestRoom::create(rated(json!({}))).unwrap().send(BO, bot), Err(ErrorCode::NotAllowed));
}

#[test]
fn a_rated_game_allows_no_undo_and_is_rated_only_once_everyone_has_moved() {
    for (moves, preset) in [(1, None), (2, Some(Preset::Classic))] {
        let mut test = TestRoom::started(rated(json!({})));
        test.play(&FIRST_WINS[..1]);
        assert_eq!(test.offer(ADA, OfferKind::Undo), Err(ErrorCode::NotAllowed));
        test.play(&FIRST_WINS[1..moves]);
        test.act(BO, Action::Resign).unwrap();
        let result = test.room.result().unwrap();
        assert!(result.rated == preset && result.counts_for_leaderboard());
    }
}

#[test]
fn games_against_oneself_or_the_computer_do_not_count() {
    for request in [json!({"local": [{}, {}]}), json!({"opponent": "random"})] {
        let mut test = TestRoom::started(request);
        test.play(&FIRST_WINS);
        assert!(!test.room.result().unwrap().counts_for_rivalries());
    }
}

#[test]
fn among_three_a_draw_beats_one_who_is_out_and_two_losers_have_no_score_between_them() {
    let scores_of_cy = |test: &TestRoom| {
        let result = test.room.result().unwrap();
        Vec::from_iter(result.pairwise_scores(result.participants[2]).map(|(other, score)| (other.player, score)))
    };
    let [mut drawn, mut won] = [(); 2].map(|()| TestRoom::started(json!({"size": 9, "players": 3})));
    for test in [&mut drawn, &mut won] {
        test.act(BO, Action::Resign).unwrap();
    }
    drawn.agree(ADA, OfferKind::Draw, CY);
    won.act(CY, Action::Resign).unwrap();
    assert_eq!(scores_of_cy(&drawn), [(ADA, Score::Draw), (BO, Score::Win)]);
    assert_eq!(scores_of_cy(&won), [(ADA, Score::Loss)]);
}

#[test]
fn only_the_challenged_player_can_take_the_seat_or_refuse_it() {
    let challenge = || TestRoom::create(json!({"challenge": "Bo"})).unwrap();
    let mut test = challenge();
    assert_eq!(
        (test.join(CY, None), test.send(CY, Command::DeclineChallenge)),
        (Err(ErrorCode::RoomFull), Err(ErrorCode::NotAllowed))
    );
    test.join(BO, None).unwrap();
    assert_eq!(test.send(BO, Command::DeclineChallenge), Err(ErrorCode::NotAllowed));
    for (who, command, reason) in [(BO, Command::DeclineChallenge, "declined"), (ADA, Command::Leave, "discarded")] {
        let mut test = challenge();
        test.send(who, command).unwrap();
        assert!(test.last()["reason"] == reason && test.room.result().is_none() && test.room.listing().is_void());
        assert_eq!(test.join(BO, None), Err(ErrorCode::GameOver));
    }
}

#[test]
fn each_move_has_its_own_time_and_opening_moves_do_not_prevent_a_no_show() {
    let mut test = in_a_tournament();
    for cell in [(0, 0), (0, 1), (1, 1)] {
        test.wait(999);
        test.play(&[cell]);
    }
    assert_eq!(test.state()["clocks"], json!([1000, 1000]));
    test.wait(1000);
    assert!(test.last()["reason"] == "timeout" && test.room.result().unwrap().rated.is_some());

    let mut test = in_a_tournament();
    test.wait(1000);
    assert!(test.last()["reason"] == "no_show" && test.room.result().is_none());
}

#[test]
fn a_tournaments_game_takes_no_offer_but_a_draw_and_an_adjudication_ends_it_once() {
    let mut test = in_a_tournament();
    test.play(&[(0, 0)]);
    assert_eq!([test.offer(ADA, OfferKind::Undo), test.offer(BO, OfferKind::Pause)], [Err(ErrorCode::NotAllowed); 2]);
    test.offer(ADA, OfferKind::Draw).unwrap();
    test.record(test.room.decide_adjudication(Adjudication::Forfeit(ADA, Ending::Illegal)).unwrap());
    assert_eq!((&test.last()["winner"], test.room.decide_adjudication(Adjudication::Cancel)), (&json!(1), None));
    assert_eq!(test.offer(BO, OfferKind::Rematch), Err(ErrorCode::NotAllowed));
}

#[test]
fn a_hosted_bot_is_charged_only_its_own_thinking_and_its_opponent_as_ever() {
    let mut test = in_a_tournament_that_hosts(&[Seat::FIRST]);
    test.wait(30_000);
    let refunds =
        Vec::from_iter(test.room.all_seats().iter().map(|seat| test.room.hosted_refund_ms(seat, test.now, 40)));
    assert_eq!(refunds, [Some(29_960), None]);
    test.play(&[(0, 0)]);
    test.wait(1000);
    assert_eq!((&test.last()["winner"], &test.last()["reason"]), (&json!(0), &json!("no_show")));
}

#[test]
fn only_a_bot_can_forfeit_by_a_fault_and_the_game_keeps_what_happened() {
    let forfeit = |test: &mut TestRoom| {
        let fault = Fault { why: Ending::Crashed, detail: Detail::fitted("KeyError: 'x'") };
        test.send(ADA, Command::Forfeit { seen: test.room.seq(), fault })
    };
    assert_eq!(forfeit(&mut TestRoom::classic()), Err(ErrorCode::NotAllowed));
    let mut test = in_a_tournament();
    forfeit(&mut test).unwrap();
    let state = test.state();
    assert_eq!(
        [&state["winner"], &state["reason"], &state["detail"]],
        [&json!(1), &json!("crashed"), &json!("KeyError: 'x'")]
    );
    assert_eq!(forfeit(&mut test), Err(ErrorCode::GameOver));
}
