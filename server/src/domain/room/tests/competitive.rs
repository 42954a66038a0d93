//! Rated games, challenges and tournaments' games.

use oxo_rules::Preset;

use super::*;
use crate::domain::room::{Adjudication, ArrangedGame, Ending, GameTerms, Score, TimeControl};

fn rated(mut request: Value) -> Value {
    request["rated"] = true.into();
    request["clock"] = json!({"initial_ms": 60_000});
    request
}

/// Ada against Bo, with a second for each move.
fn in_a_tournament() -> Sim {
    let clock = TimeControl { initial_ms: 1000, increment_ms: 0, per_move: true };
    let terms = GameTerms::new(Preset::Classic.rules(), Some(clock), true).unwrap();
    let (players, tournament) =
        ([(ADA, PlayerKind::Bot), (BO, PlayerKind::Bot)], Some(oxo_protocol::TournamentId::random()));
    let opening = [(2, 0), (2, 2)].map(|(row, col)| oxo_rules::Coord { row, col });
    Sim::of(ArrangedGame { terms, players: &players, listed: false, tournament, opening: &opening }.events())
}

#[test]
fn a_rated_game_needs_a_preset_a_clock_and_real_opponents() {
    for (request, complaint) in [
        (json!({"rated": true}), "needs a clock"),
        (rated(json!({"size": 9})), "size 15, k 5, 2 players"),
        (rated(json!({"exact": true})), "lets longer lines win"),
        (rated(json!({"opponent": "random"})), "cannot be rated"),
        (rated(json!({"local": [{}, {}]})), "cannot be rated"),
    ] {
        let (code, message) = Sim::create(request).unwrap_err();
        assert!(code == ErrorCode::BadSettings && message.contains(complaint), "{message}");
    }
    let bot = Command::Join { symbol: None, kind: PlayerKind::Bot };
    assert_eq!(Sim::create(rated(json!({}))).unwrap().send(BO, bot), Err(ErrorCode::NotAllowed));
}

#[test]
fn a_rated_game_allows_no_undo_and_is_rated_only_once_everyone_has_moved() {
    for (moves, preset) in [(1, None), (2, Some(Preset::Classic))] {
        let mut sim = Sim::started(rated(json!({})));
        sim.play(&FIRST_WINS[..1]);
        assert_eq!(sim.offer(ADA, OfferKind::Undo), Err(ErrorCode::NotAllowed));
        sim.play(&FIRST_WINS[1..moves]);
        sim.act(BO, Action::Resign).unwrap();
        let result = sim.room.result().unwrap();
        assert!(result.rated == preset && result.counts_for_leaderboard());
    }
}

#[test]
fn games_against_oneself_or_the_computer_do_not_count() {
    for request in [json!({"local": [{}, {}]}), json!({"opponent": "random"})] {
        let mut sim = Sim::started(request);
        sim.play(&FIRST_WINS);
        assert!(!sim.room.result().unwrap().is_between_rivals());
    }
}

#[test]
fn among_three_a_draw_beats_one_who_is_out_and_two_losers_have_settled_nothing() {
    let duels_of_cy = |sim: &Sim| {
        let result = sim.room.result().unwrap();
        Vec::from_iter(result.duels(result.sides[2]).map(|(other, score)| (other.player, score)))
    };
    let [mut drawn, mut won] = [(); 2].map(|()| Sim::started(json!({"size": 9, "players": 3})));
    for sim in [&mut drawn, &mut won] {
        sim.act(BO, Action::Resign).unwrap();
    }
    drawn.agree(ADA, OfferKind::Draw, CY);
    won.act(CY, Action::Resign).unwrap();
    assert_eq!(duels_of_cy(&drawn), [(ADA, Score::Draw), (BO, Score::Win)]);
    assert_eq!(duels_of_cy(&won), [(ADA, Score::Loss)]);
}

#[test]
fn only_the_challenged_player_can_take_the_seat_or_refuse_it() {
    let challenge = || Sim::create(json!({"challenge": "Bo"})).unwrap();
    let mut sim = challenge();
    assert_eq!(
        (sim.join(CY, None), sim.send(CY, Command::Refuse)),
        (Err(ErrorCode::RoomFull), Err(ErrorCode::NotAllowed))
    );
    sim.join(BO, None).unwrap();
    assert_eq!(sim.send(BO, Command::Refuse), Err(ErrorCode::NotAllowed));
    for (who, command, reason) in [(BO, Command::Refuse, "declined"), (ADA, Command::Leave, "discarded")] {
        let mut sim = challenge();
        sim.send(who, command).unwrap();
        assert!(sim.last()["reason"] == reason && sim.room.result().is_none() && sim.room.listing().is_void());
        assert_eq!(sim.join(BO, None), Err(ErrorCode::GameOver));
    }
}

#[test]
fn each_move_has_its_own_time_and_an_opening_is_no_sign_of_life() {
    let mut sim = in_a_tournament();
    for cell in [(0, 0), (0, 1), (1, 1)] {
        sim.wait(999);
        sim.play(&[cell]);
    }
    assert_eq!(sim.state()["clocks"], json!([1000, 1000]));
    sim.wait(1000);
    assert!(sim.last()["reason"] == "timeout" && sim.room.result().unwrap().rated.is_some());

    let mut sim = in_a_tournament();
    sim.wait(1000);
    assert!(sim.last()["reason"] == "no_show" && sim.room.result().is_none());
}

#[test]
fn a_tournaments_game_takes_no_offer_but_a_draw_and_a_ruling_ends_it_once() {
    let mut sim = in_a_tournament();
    sim.play(&[(0, 0)]);
    assert_eq!([sim.offer(ADA, OfferKind::Undo), sim.offer(BO, OfferKind::Pause)], [Err(ErrorCode::NotAllowed); 2]);
    sim.offer(ADA, OfferKind::Draw).unwrap();
    sim.record(sim.room.decide_adjudication(Adjudication::Forfeit(ADA, Ending::Illegal)).unwrap());
    assert_eq!((&sim.last()["winner"], sim.room.decide_adjudication(Adjudication::Cancel)), (&json!(1), None));
    assert_eq!(sim.offer(BO, OfferKind::Rematch), Err(ErrorCode::NotAllowed));
}
