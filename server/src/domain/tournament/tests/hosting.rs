//! Tournaments whose organiser runs the bots: the seed, the limit on games at a time, and bots that cannot start.

use super::*;

fn host(test: &mut TestTournament, number: usize, can_start: bool) {
    let fault = (!can_start).then(|| Fault { why: Ending::Crashed, detail: Detail::fitted("SyntaxError") });
    test.send(ORGANISER, Command::Host { player: player(number), fault }).unwrap();
}

#[test]
fn a_seed_fixes_the_pairings_and_the_openings() {
    let pairings = |seed: Value, luck| {
        let mut test =
            TestTournament::started(json!({"system": "swiss", "size": 9, "opening": true, "seed": seed}), 9, luck);
        test.play_out(lower_wins);
        Vec::from_iter(test.log.into_iter().filter(|it| matches!(it, Event::Started { .. } | Event::Paired { .. })))
    };
    assert_eq!(pairings(json!(7), 1), pairings(json!(7), 2));
    assert_ne!(pairings(json!(7), 1), pairings(json!(8), 1));
    assert_ne!(pairings(Value::Null, 1), pairings(Value::Null, 2));
}

#[test]
fn only_so_many_games_between_hosted_bots_run_at_a_time_and_other_games_do_not_wait() {
    let mut test = TestTournament::open(json!({"hosted_games": 2}), 12, 1);
    (0..10).for_each(|number| host(&mut test, number, true));
    assert!(test.send(player(0), Command::Host { player: player(0), fault: None }).is_err());
    test.send(ORGANISER, Command::Start).unwrap();
    let mut most = [0, 0];
    loop {
        let is_hosted = |&(slot, _): &_| test.tournament.seating(slot).iter().all(|it| number(it.0) < 10);
        let now = [test.tournament.running().filter(is_hosted).count(), test.tournament.running().count()];
        most = [0, 1].map(|index| most[index].max(now[index]));
        if !test.end_a_game(lower_wins) {
            break;
        }
    }
    assert_eq!((most, test.games_begun()), ([2, 4], 132));
}

#[test]
fn bots_that_cannot_start_score_nothing_even_against_each_other_or_by_a_bye() {
    for (system, seed) in
        ["round_robin", "swiss"].into_iter().flat_map(|system| (0..10).map(move |seed| (system, seed)))
    {
        let mut test = TestTournament::open(json!({"system": system}), 5, seed);
        (0..5).for_each(|number| host(&mut test, number, number < 3));
        test.send(ORGANISER, Command::Start).unwrap();
        let view = test.play_out(lower_wins);
        for entrant in view.entrants.iter().filter(|it| number(it.who.player) >= 3) {
            assert_eq!((entrant.points.quarters, entrant.fault.as_ref().unwrap().detail.as_str()), (0, "SyntaxError"));
        }
        if system == "round_robin" {
            assert_eq!((view.entrants[0].tally.wins, view.entrants[0].forfeit_wins, test.games_begun()), (8, 4, 6));
        } else {
            assert!(view.entrants.iter().all(|it| it.forfeit_wins == 0));
        }
    }
}
