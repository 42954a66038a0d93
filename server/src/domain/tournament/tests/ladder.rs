//! Ladders: their pace, their ratings and versions, and their size after many rounds.

use oxo_protocol::limits::LADDER_POINTS;

use super::*;

const MINUTE: i64 = 60_000;

fn ladder(entrants: usize) -> TestTournament {
    TestTournament::open(json!({"system": "ladder", "round_ms": MINUTE}), entrants, 1)
}

impl TestTournament {
    /// Ends the games that are running, and lets this much time pass.
    fn finish_and_wait(&mut self, millis: i64) {
        while self.end_a_game(lower_wins) {}
        self.now_ms += millis;
        let due =
            self.tournament.next_steps(|_| false, |id| number(id) < self.offline_from, self.now_ms, &mut self.rng);
        self.record(due);
    }

    fn set_version(&mut self, number: usize, label: &str) -> Result<(), String> {
        self.send(player(number), Command::SetVersion { label: label.parse().unwrap(), at_ms: self.now_ms })
    }

    fn rating_of(&self, number: usize) -> wire::LadderRating {
        self.view().entrants.into_iter().find(|it| it.who.player == player(number)).unwrap().ladder.unwrap()
    }
}

#[test]
fn a_round_waits_for_its_time_and_pairs_only_the_bots_that_are_online() {
    let mut test = ladder(6);
    assert_eq!(test.send(player(9), Command::Enter(PlayerKind::Person)).unwrap_err(), "Only bots can enter a ladder.");
    test.finish_and_wait(MINUTE - 1);
    assert!(test.view().rounds == 1 && !test.tournament.is_busy() && test.tournament.awaits_round(|_| true));
    test.offline_from = 4;
    test.finish_and_wait(1);
    let view = test.view();
    let paired = BTreeSet::from_iter(view.pairings.iter().flat_map(|it| it.entrants));
    assert_eq!(BTreeSet::from_iter(paired.iter().map(|&it| number(view.entrants[it].who.player))), [0, 1, 2, 3].into());
    assert_eq!((view.rounds, view.pairings[0].round, view.next_round_ms), (2, 2, Some(2 * MINUTE)));

    test.offline_from = 1;
    test.finish_and_wait(10 * MINUTE);
    assert_eq!((test.view().rounds, test.view().summary.status), (2, TournamentStatus::Running));
}

#[test]
fn after_a_term_the_ranks_follow_strength_and_neither_the_state_nor_the_log_has_grown() {
    let mut test = ladder(9);
    let mut distances = [0; 9];
    for _ in 0..2000 {
        test.finish_and_wait(MINUTE);
        let players = test.tournament.running().map(|(slot, _)| test.tournament.seating(slot).map(|it| number(it.0)));
        players.for_each(|[a, b]| distances[a.abs_diff(b)] += 1);
    }
    let view = test.view();
    assert_eq!(Vec::from_iter(view.entrants.iter().map(|it| number(it.who.player))), Vec::from_iter(0..9));
    assert!(distances[1] > 4000 && distances[8] < 20, "{distances:?}");
    let history = test.rating_of(0).history;
    assert!(history.len() == LADDER_POINTS && history.windows(2).all(|it| it[1][0] - it[0][0] < 60 * MINUTE));

    let last_checkpoint = test.log.iter().rposition(|it| matches!(it, Event::Checkpoint(_))).unwrap();
    let stored = serde_json::to_string(&test.log[last_checkpoint..]).unwrap();
    assert!(stored.len() < 60_000 && view.pairings.len() == 4, "{}", stored.len());
    let seq = test.tournament.seq();
    test.tournament =
        Tournament::replay(test.tournament.id, &serde_json::from_str::<Vec<_>>(&stored).unwrap()).unwrap().unwrap();
    assert_eq!((test.view(), test.tournament.seq()), (view, seq));
}

#[test]
fn a_new_version_is_marked_once_and_makes_the_rating_uncertain_again() {
    let mut test = ladder(4);
    (0..100).for_each(|_| test.finish_and_wait(MINUTE));
    let before = test.rating_of(1).rating;
    ["a", "a", "b"].into_iter().for_each(|label| test.set_version(1, label).unwrap());
    let after = test.rating_of(1);
    assert_eq!(Vec::from_iter(after.versions.iter().map(|it| (it.number, it.label.as_str()))), [(1, "a"), (2, "b")]);
    assert!(after.rating.rating == before.rating && before.deviation < 150 && after.rating.deviation == 200);
    assert_eq!(test.set_version(7, "a").unwrap_err(), "Enter the ladder first.");
}

#[test]
fn a_bot_that_leaves_is_gone_with_the_next_round_and_may_enter_again() {
    let mut test = ladder(5);
    test.finish_and_wait(MINUTE);
    test.send(player(0), Command::Withdraw).unwrap();
    test.send(ORGANISER, Command::Remove(player(1))).unwrap();
    test.finish_and_wait(MINUTE);
    assert_eq!(test.view().entrants.len(), 3);
    assert!(test.send(player(1), Command::Enter(PlayerKind::Bot)).is_err());
    test.send(player(0), Command::Enter(PlayerKind::Bot)).unwrap();
    assert_eq!(test.rating_of(0).history, [[0; 2]; 0]);
}

#[test]
fn a_version_that_cannot_start_costs_no_rating_for_a_game_that_never_began() {
    let mut test = ladder(2);
    let fault = Some(Fault { why: Ending::Crashed, detail: Detail::fitted("SyntaxError") });
    test.send(ORGANISER, Command::Host { player: player(0), fault }).unwrap();
    test.finish_and_wait(0);
    assert!(test.rating_of(0).rating.rating > 1600, "it won the only game that was played");
}
