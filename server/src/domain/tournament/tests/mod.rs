//! Tests that play whole tournaments, with each game's result chosen at random or by a rule.

mod hosting;
mod ladder;

use std::collections::BTreeSet;

use oxo_protocol::{self as wire, Handle, TournamentStatus};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use uuid::Uuid;

use super::*;
use crate::domain::room::{Adjudication, Ending, Entry, Room};

const ORGANISER: PlayerId = PlayerId(Uuid::max());

fn player(number: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(number as u128))
}

fn number(player: PlayerId) -> usize {
    player.0.as_u128() as usize
}

struct TestTournament {
    tournament: Tournament,
    log: Vec<Event>,
    rng: Xoshiro256PlusPlus,
    /// Players with this number or a higher one are not connected.
    offline_from: usize,
    now_ms: i64,
}

impl TestTournament {
    fn open(request: Value, entrants: usize, seed: u64) -> Self {
        let log = vec![Event::Created(settings(&serde_json::from_value(request).unwrap(), ORGANISER, 0).unwrap())];
        let tournament = Tournament::replay(TournamentId::random(), &log).unwrap().unwrap();
        let mut test =
            Self { tournament, log, rng: SeedableRng::seed_from_u64(seed), offline_from: usize::MAX, now_ms: 0 };
        (0..entrants).for_each(|number| test.send(player(number), Command::Enter(PlayerKind::Bot)).unwrap());
        test
    }

    fn started(request: Value, entrants: usize, seed: u64) -> Self {
        let mut test = Self::open(request, entrants, seed);
        test.send(ORGANISER, Command::Start).unwrap();
        test
    }

    fn send(&mut self, who: PlayerId, command: Command) -> Result<(), String> {
        let events = self.tournament.decide(who, command, &mut self.rng).map_err(|it| it.to_string())?;
        self.record(events);
        Ok(())
    }

    /// Applies the events, and then all the steps that follow automatically.
    fn record(&mut self, mut events: Vec<Event>) {
        while !events.is_empty() {
            events.iter().for_each(|event| self.tournament.apply(event).unwrap());
            self.log.extend(events);
            events =
                self.tournament.next_steps(|_| false, |id| number(id) < self.offline_from, self.now_ms, &mut self.rng);
        }
        let seated: Vec<_> = self.tournament.running().flat_map(|(slot, _)| self.tournament.seating(slot)).collect();
        assert_eq!(BTreeSet::from_iter(seated.iter().map(|it| it.0)).len(), seated.len(), "one game at a time");
    }

    /// Ends a random running game, or returns false if there is none. `judge` gets the players' numbers in seat order,
    /// and returns the winning seat and the reason.
    fn end_a_game(&mut self, mut judge: impl FnMut([usize; 2]) -> (Option<usize>, Ending)) -> bool {
        let running: Vec<_> = self.tournament.running().collect();
        let Some(&(slot, _)) = running.get(self.rng.random_range(0..running.len().max(1))) else { return false };
        let players = self.tournament.seating(slot).map(|it| number(it.0));
        let (seat, why) = match self.tournament.adjudication_for(slot) {
            Some(Adjudication::Cancel) => (None, Ending::Cancelled),
            Some(Adjudication::Forfeit(loser, why)) => (Some(usize::from(players[0] == number(loser))), why),
            None => judge(players),
        };
        self.record(vec![self.tournament.score(slot, seat, why, None)]);
        true
    }

    fn play_out(&mut self, mut judge: impl FnMut([usize; 2]) -> (Option<usize>, Ending)) -> wire::Tournament {
        while self.end_a_game(&mut judge) {}
        assert!(self.tournament.status().is_over());
        assert_eq!(Tournament::replay(self.tournament.id, &self.log).unwrap().unwrap(), self.tournament);
        self.view()
    }

    fn view(&self) -> wire::Tournament {
        self.tournament.view(|id| Handle::new(id, number(id).to_string().parse().unwrap(), true, true), |_| true)
    }

    fn games_begun(&self) -> usize {
        self.log.iter().filter(|event| matches!(event, Event::Begun { .. })).count()
    }
}

fn lower_wins([first, second]: [usize; 2]) -> (Option<usize>, Ending) {
    (Some(usize::from(second < first)), Ending::Line)
}

/// A judge for which players numbered `absent` or higher never show up, and otherwise the lower number wins.
fn absent_from(absent: usize) -> impl FnMut([usize; 2]) -> (Option<usize>, Ending) {
    move |players| match players.iter().position(|&player| player >= absent) {
        Some(seat) => (Some(1 - seat).filter(|&other| players[other] < absent), Ending::NoShow),
        None => lower_wins(players),
    }
}

fn at_random(seed: u64) -> impl FnMut([usize; 2]) -> (Option<usize>, Ending) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |_| [(Some(0), Ending::Line), (Some(1), Ending::Line), (None, Ending::Full)][rng.random_range(0..3)]
}

/// The standings, as "rank name points" for each entrant.
fn table(view: &wire::Tournament) -> Vec<String> {
    view.entrants.iter().map(|it| format!("{} {} {}", it.rank, it.who, it.points)).collect()
}

/// Asserts that no two entrants meet twice, and that in each round everyone has exactly one pairing or the bye.
fn assert_well_paired(view: &wire::Tournament) {
    let pairs = BTreeSet::from_iter(view.pairings.iter().map(|it| BTreeSet::from(it.entrants)));
    assert!(pairs.len() == view.pairings.len() && pairs.iter().all(|pair| pair.len() == 2));
    for round in 1..=view.rounds {
        let paired = view.pairings.iter().filter(|it| it.round == round).flat_map(|it| it.entrants);
        let resting = (0..view.entrants.len()).filter(|&place| view.entrants[place].byes.contains(&round));
        let mut all: Vec<_> = paired.chain(resting).collect();
        all.sort();
        assert_eq!(all, Vec::from_iter(0..view.entrants.len()), "round {round}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn in_a_round_robin_everyone_has_each_side_against_everyone_once(entrants in 2..14_usize, seed: u64) {
        let (mut test, mut games, mut judge) = (TestTournament::started(json!({}), entrants, seed), BTreeSet::new(), at_random(seed));
        let view = test.play_out(|players| {
            assert!(games.insert(players));
            judge(players)
        });
        assert_well_paired(&view);
        prop_assert_eq!(games.len(), entrants * (entrants - 1));
        prop_assert_eq!(view.entrants.iter().map(|it| f64::from(it.points)).sum::<f64>(), games.len() as f64);
        prop_assert!(view.entrants.iter().all(|it| it.byes.len() == entrants % 2));
    }

    #[test]
    fn in_a_swiss_nobody_meets_twice_and_up_to_half_as_many_rounds_as_entrants_are_always_possible(
        entrants in 2..24_usize, rounds in 1..=20_u32, seed: u64,
    ) {
        let view = TestTournament::started(json!({"system": "swiss", "rounds": rounds}), entrants, seed).play_out(at_random(seed));
        assert_well_paired(&view);
        prop_assert!(rounds.min(entrants as u32 / 2) <= view.rounds && view.rounds <= rounds);
        prop_assert!(view.rounds > entrants as u32 / 2 || view.entrants.iter().all(|it| it.byes.len() <= 1));
    }

    #[test]
    fn whatever_anyone_does_a_tournament_ends_with_one_result_for_each_game(
        is_swiss: bool, entrants in 2..9_usize, seed: u64,
        steps in prop::collection::vec((0..10_u8, 0..9_usize), 0..80),
    ) {
        let mut test = TestTournament::started(json!({"system": if is_swiss { "swiss" } else { "round_robin" }}), entrants, seed);
        for (step, whom) in steps {
            // A rejected command is fine here. Only the final state is checked.
            _ = match step {
                0 => test.send(ORGANISER, Command::Replay { pairing: whom }).is_ok(),
                1 => test.send(player(whom), Command::Enter(PlayerKind::Bot)).is_ok(),
                2 if whom % 4 == 0 => test.send(ORGANISER, Command::Remove(player(whom / 4))).is_ok(),
                _ => test.end_a_game(absent_from(whom)),
            };
        }
        let view = test.play_out(lower_wins);
        prop_assert!(view.pairings.iter().flat_map(|it| &it.games).all(|game| game.points.is_some()));
        prop_assert_eq!(view.entrants.iter().map(|it| it.tally.games()).sum::<u64>(), 4 * view.pairings.len() as u64);
    }

    #[test]
    fn those_who_never_come_score_nothing_however_many_they_are(entrants in 2..12_usize, present in 0..6_usize, seed: u64) {
        let mut test = TestTournament::started(json!({}), entrants, seed);
        test.offline_from = present;
        for entrant in test.play_out(absent_from(present)).entrants {
            let beaten = if number(entrant.who.player) < present { entrants - 1 - number(entrant.who.player) } else { 0 };
            prop_assert_eq!(f64::from(entrant.points), 2.0 * beaten as f64);
        }
    }

    #[test]
    fn an_opening_is_legal_and_the_same_for_both_games(size in 3..=20_u8, seed: u64) {
        let tournament = TestTournament::started(json!({"size": size, "k": 3, "opening": true}), 2, seed).tournament;
        let [first, second] = [0, 1].map(|game| {
            let events = tournament.room_events(Slot { pairing: 0, game }).unwrap();
            let log: Vec<_> = events.into_iter().map(|event| Entry::new(Default::default(), event)).collect();
            let room = Room::replay(RoomId::random(), &log).unwrap().unwrap();
            assert_eq!(room.turn().map(|seat| seat.index()), Some(0));
            (room.players(), log[4..].to_vec())
        });
        prop_assert!(first.1 == second.1 && first.1.len() >= 2 && first.0 == [second.0[1], second.0[0]]);
    }
}

#[test]
fn a_swiss_pairs_neighbours_and_gives_the_bye_to_the_last() {
    let round = pairing::swiss(&[0, 1, 2, 3, 4], |a, b| a + b == 1, |entrant| usize::from(entrant == 4)).unwrap();
    assert_eq!((round.pairs, round.bye), (vec![[0, 2], [1, 4]], Some(3)));
    // The two leaders do not meet if separating them is the only way to pair the two behind them.
    assert_eq!(pairing::swiss(&[0, 1, 2, 3], |a, b| a + b == 5, |_| 0).unwrap().pairs, [[0, 2], [1, 3]]);
    let view = TestTournament::started(json!({"system": "swiss"}), 32, 1).play_out(lower_wins);
    assert_eq!((view.rounds, table(&view)[0].as_str()), (6, "1 0 12"));
}

#[test]
fn points_against_stronger_opponents_break_a_tie_and_a_tie_that_remains_is_shared() {
    // Player 0 takes two points from player 1, but loses two to the weakest, so the two of them are level.
    let view = TestTournament::started(json!({}), 4, 1).play_out(|players| {
        match (players[0].min(players[1]), players[0].max(players[1])) {
            (0, 3) => (Some(usize::from(players[1] == 3)), Ending::Line),
            _ => lower_wins(players),
        }
    });
    assert_eq!(table(&view), ["1 0 4", "2 1 4", "3 3 2", "4 2 2"]);
    assert_eq!(Vec::from_iter(view.entrants.iter().map(|it| f64::from(it.sonneborn_berger))), [12.0, 8.0, 8.0, 4.0]);
    let drawn = TestTournament::started(json!({}), 3, 1).play_out(|_| (None, Ending::Full));
    assert!(drawn.entrants.iter().all(|it| it.rank == 1 && it.points.to_string() == "2"));
}

#[test]
fn an_entrant_who_never_shows_is_waited_for_twice_and_scores_nothing() {
    let mut test = TestTournament::started(json!({}), 6, 1);
    let view = test.play_out(absent_from(5));
    assert_eq!((test.games_begun(), table(&view)[5].as_str(), view.entrants[5].forfeits), (5 * 4 + 2, "6 5 0", 10));
}

#[test]
fn an_entrant_who_comes_back_plays_on_and_a_forfeited_pairing_can_be_replayed() {
    let mut test = TestTournament::started(json!({}), 8, 1);
    while !test.view().entrants.iter().any(|entrant| entrant.away) {
        test.end_a_game(absent_from(7));
    }
    test.send(player(7), Command::Enter(PlayerKind::Bot)).unwrap();
    assert_eq!(test.play_out(lower_wins).entrants[7].forfeits, 2);

    let forfeited = test.tournament.forfeits_of(player(7)).next().unwrap().pairing;
    assert_eq!(
        test.send(ORGANISER, Command::Replay { pairing: 27 - forfeited }).unwrap_err(),
        "That pairing has no forfeited game."
    );
    let (mut called_off, before) = (
        TestTournament { tournament: test.tournament.clone(), log: test.log.clone(), rng: test.rng.clone(), ..test },
        test.view(),
    );
    called_off.send(ORGANISER, Command::Replay { pairing: forfeited }).unwrap();
    called_off.send(ORGANISER, Command::Cancel).unwrap();
    assert_eq!(called_off.play_out(lower_wins), before);
    test.send(ORGANISER, Command::Replay { pairing: forfeited }).unwrap();
    assert_eq!(test.tournament.status(), TournamentStatus::Running);
    assert_eq!(test.play_out(lower_wins).entrants[7].forfeits, 0);
}

#[test]
fn only_the_organiser_controls_a_tournament_and_a_removed_player_stays_out() {
    let mut test = TestTournament::open(json!({}), 4, 1);
    for command in [Command::Start, Command::Cancel, Command::Remove(player(1)), Command::Replay { pairing: 0 }] {
        assert_eq!(test.send(player(0), command).unwrap_err(), "Only the organiser can do that.");
    }
    test.send(ORGANISER, Command::Remove(player(3))).unwrap();
    assert!(test.send(player(3), Command::Enter(PlayerKind::Bot)).unwrap_err().contains("removed you"));
    test.send(ORGANISER, Command::Start).unwrap();
    assert!(test.send(player(9), Command::Enter(PlayerKind::Bot)).unwrap_err().contains("has started"));
    test.send(ORGANISER, Command::Remove(player(0))).unwrap();
    assert!(test.tournament.decide_repeat(ORGANISER, 0).is_err());
    assert_eq!(table(&test.play_out(lower_wins)), ["1 1 4", "2 2 2", "3 0 0"]);

    assert!(test.tournament.decide_repeat(player(1), 0).is_err());
    let again = Tournament::replay(TournamentId::random(), &test.tournament.decide_repeat(ORGANISER, 0).unwrap());
    test.tournament = again.unwrap().unwrap();
    assert_eq!(BTreeSet::from_iter(test.tournament.members()), [ORGANISER, player(1), player(2)].into());
    assert!([0, 3].iter().all(|&removed| test.send(player(removed), Command::Enter(PlayerKind::Bot)).is_err()));
}

#[test]
fn a_cancelled_tournament_stops_its_games_and_begins_no_more() {
    let mut test = TestTournament::started(json!({}), 4, 1);
    test.send(ORGANISER, Command::Cancel).unwrap();
    assert!(test.tournament.is_busy());
    let view = test.play_out(lower_wins);
    assert!(
        test.games_begun() == 2 && !test.tournament.is_busy() && view.entrants.iter().all(|it| it.tally.games() == 0)
    );
}

#[test]
fn a_swiss_bye_counts_as_an_opponent_with_the_entrants_own_points() {
    let mut test = TestTournament::started(json!({"system": "swiss", "rounds": 1}), 3, 0);
    while test.end_a_game(lower_wins) {}
    let view = test.view();
    let sitter = view.entrants.iter().find(|entrant| !entrant.byes.is_empty()).unwrap();
    assert_eq!((json!(sitter.points), json!(sitter.buchholz), sitter.rank), (json!(2), json!(2), 1));
}

#[test]
fn an_entrant_who_is_away_gets_no_bye() {
    for seed in 0..20 {
        let mut test = TestTournament::open(json!({"system": "swiss", "rounds": 3}), 5, seed);
        test.offline_from = 4;
        test.send(ORGANISER, Command::Start).unwrap();
        test.play_out(absent_from(4));
        let view = test.view();
        let absent = view.entrants.iter().find(|entrant| number(entrant.who.player) == 4).unwrap();
        assert_eq!((json!(absent.points), absent.byes.len()), (json!(0), 0), "seed {seed}");
    }
}
