//! Tests that each level plays as its documentation says.

use oxo_engine::{Budget, Engine, Level};
use oxo_rules::{Coord, Game, Outcome, Position, Preset, Rules, Ruleset, Seat, Setup};

fn played(rules: Rules, cells: &[[u8; 2]]) -> Game {
    let mut game = Game::new(rules, Seat::FIRST);
    cells.iter().for_each(|&at| play(&mut game, at.into()));
    game
}

fn play(game: &mut Game, at: Coord) {
    game.play(game.check(game.turn().unwrap(), at.row.into(), at.col.into()).expect("a level's move is legal"));
}

fn choose(level: Level, game: &Game, seed: u64) -> Option<Coord> {
    thread_local!(static ENGINE: std::cell::RefCell<Engine> = Engine::new(0).into());
    ENGINE.with_borrow_mut(|engine| engine.choose(level, game, seed, Budget::nodes(10_000)))
}

fn finish(rules: Rules, levels: &[Level], seed: u64) -> Game {
    let mut game = played(rules, &[]);
    while let Some(seat) = game.turn() {
        let at = choose(levels[seat.index() % levels.len()], &game, seed).unwrap();
        play(&mut game, at);
    }
    game
}

#[test]
fn random_is_uniform_over_the_empty_cells() {
    let game = played(Rules::new(3, 3, 2).unwrap(), &[[1, 1]]);
    let mut counts = [[0; 3]; 3];
    for seed in 0..8000 {
        let at = choose(Level::Random, &game, seed).unwrap();
        counts[usize::from(at.row)][usize::from(at.col)] += 1;
    }
    assert_eq!(counts[1][1], 0);
    // One standard deviation is 30.
    assert_eq!(counts.as_flattened().iter().filter(|count| (880..1120).contains(*count)).count(), 8, "{counts:?}");
}

#[test]
fn a_seed_repeats_its_game_and_another_seed_does_not() {
    let game = |seed| finish(Rules::new(9, 5, 2).unwrap(), &[Level::Random, Level::Heuristic], seed);
    assert_eq!(game(7), game(7));
    assert_ne!(game(7), game(8));
}

#[test]
fn heuristic_wins_rather_than_blocks_and_blocks_rather_than_builds() {
    let rules = Rules::new(3, 3, 2).unwrap();
    let choice = |cells| choose(Level::Heuristic, &played(rules, cells), 0);
    assert_eq!(choice(&[[0, 0], [1, 0], [0, 1], [1, 1]]), Some([0, 2].into()));
    assert_eq!(choice(&[[0, 0], [1, 1], [1, 0]]), Some([2, 0].into()));
}

#[test]
fn heuristic_blocks_the_next_player_first() {
    let game = played(Rules::new(6, 3, 3).unwrap(), &[[0, 5], [0, 0], [3, 2], [5, 0], [0, 1], [3, 3]]);
    assert_eq!(choose(Level::Heuristic, &game, 0), Some([0, 2].into()));
}

#[test]
fn heuristic_closes_an_open_three() {
    let game = played(Rules::new(15, 5, 2).unwrap(), &[[7, 6], [0, 0], [7, 7], [0, 14], [7, 8]]);
    assert!([[7, 5], [7, 9]].map(Coord::from).contains(&choose(Level::Heuristic, &game, 0).unwrap()));
}

#[test]
fn heuristic_beats_random_from_the_second_seat() {
    for seed in 0..20 {
        let outcome = finish(Rules::new(15, 5, 2).unwrap(), &[Level::Random, Level::Heuristic], seed).outcome();
        assert!(matches!(outcome, Some(Outcome::Won(winner, _)) if winner.index() == 1), "seed {seed}");
    }
}

#[test]
fn every_level_finishes_a_game_on_any_board_with_any_number_of_players() {
    for (size, k, players) in [(3, 3, 2), (4, 3, 3), (10, 10, 2), (12, 4, 5), (20, 20, 19)] {
        for exact in [false, true] {
            for levels in [Level::ALL.to_vec(), Vec::from_iter(further_levels())] {
                let game = finish(Rules::new(size, k, players).unwrap().with_exact(exact), &levels, 1);
                assert!(game.outcome().is_some() && levels.iter().all(|level| choose(*level, &game, 1).is_none()));
            }
        }
    }
}

/// The share of the points that `level` takes from `below` at five in a row, with the colours alternated.
fn score(level: Level, below: Level, games: u32) -> f64 {
    let points = |seed: u32| {
        let seat = (seed % 2) as usize;
        let levels = if seat == 0 { [level, below] } else { [below, level] };
        match finish(Rules::new(15, 5, 2).unwrap(), &levels, seed.into()).outcome() {
            Some(Outcome::Won(winner, _)) => f64::from(winner.index() == seat),
            _ => 0.5,
        }
    };
    (0..games).map(points).sum::<f64>() / f64::from(games)
}

#[test]
fn each_main_level_scores_seven_in_ten_against_the_one_below() {
    for pair in Level::ALL.windows(2) {
        assert!(score(pair[1], pair[0], 30) >= 0.7, "{pair:?}");
    }
}

#[test]
fn easy_always_takes_a_win_and_only_sometimes_blocks() {
    let rules = Rules::new(9, 4, 2).unwrap();
    let cells = [[0, 0], [7, 7], [0, 1], [5, 6], [0, 2], [8, 4]];
    let count = |cells| {
        (0..100).filter(|&seed| choose(Level::Easy, &played(rules, cells), seed) == Some([0, 3].into())).count()
    };
    assert_eq!(count(&cells), 100);
    assert!((40..80).contains(&count(&cells[..5])));
}

#[test]
fn best_repeats_a_game_for_a_seed_and_a_node_limit_and_varies_with_the_seed() {
    let game = |seed| finish(Rules::new(9, 5, 2).unwrap(), &[Level::Best], seed);
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn among_three_every_searching_level_blocks_the_next_player_first() {
    let game = played(Rules::new(6, 3, 3).unwrap(), &[[0, 5], [0, 0], [3, 2], [5, 0], [0, 1], [3, 3]]);
    assert_eq!([Level::Strong, Level::Best].map(|level| choose(level, &game, 0)), [Some([0, 2].into()); 2]);
}

#[test]
fn among_three_best_wins_more_than_the_two_heuristic_players_together() {
    let (mut engine, mut wins) = (Engine::new(0), [0, 0]);
    for seed in 0..45 {
        let (mut game, own) = (played(Rules::new(8, 4, 3).unwrap(), &[]), seed as usize % 3);
        while let Some(seat) = game.turn() {
            let level = if seat.index() == own { Level::Best } else { Level::Heuristic };
            let at = engine.choose(level, &game, seed, Budget::nodes(30_000)).unwrap();
            play(&mut game, at);
        }
        if let Some(Outcome::Won(seat, _)) = game.outcome() {
            wins[usize::from(seat.index() != own)] += 1;
        }
    }
    assert!(wins[0] > wins[1], "{wins:?}");
}

/// The levels between the five of [`Level::ALL`].
fn further_levels() -> impl Iterator<Item = Level> {
    Level::all().filter(|level| !Level::ALL.contains(level))
}

#[test]
fn the_levels_are_listed_weakest_first_and_the_main_five_keep_their_order_and_discriminants() {
    assert_eq!(
        Level::list(),
        "random, snail, mouse, squirrel, easy, fox, heuristic, lion, strong, rhino, elephant, best"
    );
    let main = Vec::from_iter(Level::ALL.iter().map(|&level| (level as u8, level.name())));
    assert_eq!(main, [(0, "random"), (1, "easy"), (2, "heuristic"), (3, "strong"), (4, "best")]);
}

#[test]
fn a_level_is_read_from_its_name_or_its_title_in_any_case() {
    for level in Level::all() {
        for text in [level.name(), level.title(), &level.title().to_uppercase(), &format!(" {level} ")] {
            assert_eq!(text.parse(), Ok(level), "{text}");
        }
    }
    assert!(further_levels().all(|level| level.name() == level.title().to_lowercase()));
    assert_eq!("dragon".parse(), Ok(Level::Best));
    assert!("unicorn".parse::<Level>().is_err());
}

#[test]
fn in_five_in_a_row_all_but_random_take_a_win_and_from_heuristic_up_a_four_is_blocked() {
    let cells = [[0, 0], [7, 7], [0, 1], [5, 6], [0, 2], [8, 3], [0, 3], [3, 8]];
    let always_plays_the_fifth = |level, cells| {
        let game = played(Rules::new(9, 5, 2).unwrap(), cells);
        (0..200).all(|seed| choose(level, &game, seed) == Some([0, 4].into()))
    };
    let levels_that_do = |cells| Vec::from_iter(Level::all().filter(|&level| always_plays_the_fifth(level, cells)));
    assert_eq!(levels_that_do(&cells), Vec::from_iter(Level::all().skip(1)));
    assert_eq!(levels_that_do(&cells[..7]), Vec::from_iter(Level::all().skip_while(|&it| it != Level::Heuristic)));
}

#[test]
fn up_to_strong_each_level_wins_most_but_not_all_games_of_five_in_a_row_against_the_one_below() {
    for (level, below) in Level::all().skip(1).zip(Level::all()).take_while(|step| step.1 != Level::Strong) {
        let score = score(level, below, 100);
        assert!((0.6..0.99).contains(&score), "{level} scores {score} against {below}");
    }
}

#[test]
fn a_seed_repeats_the_game_of_a_further_level_whatever_the_engine_has_searched_before() {
    for level in further_levels() {
        let game = |seed| finish(Rules::new(9, 5, 2).unwrap(), &[level, Level::Easy], seed);
        let games = [1, 2, 1].map(game);
        assert!(games[0] == games[2] && games[0] != games[1], "{level}");
    }
}

/// The nodes that `level` reports for the second move of a game, or 0 if it does not search.
fn nodes_searched(level: Level, ruleset: &Ruleset, seed: u64, budget: Budget<'_>) -> u64 {
    let (mut position, mut nodes) = (Position::new(ruleset.clone(), Seat::FIRST), 0);
    let actions = position.legal_actions();
    position.apply(actions[actions.len() / 2]).unwrap();
    Engine::new(0).choose_with_progress(level, &position, seed, budget, |analysis| nodes = analysis.nodes);
    nodes
}

#[test]
fn a_further_level_stops_at_the_callers_limit_on_nodes_or_time() {
    for ruleset in [Preset::Five, Preset::Ultimate].map(Preset::ruleset) {
        for (level, seed) in further_levels().flat_map(|level| (0..6).map(move |seed| (level, seed))) {
            for budget in [Budget::nodes(2000), Budget::until(&|| true)] {
                let nodes = nodes_searched(level, &ruleset, seed, budget);
                assert!(nodes < 2600, "{level} searched {nodes} nodes in {ruleset}");
            }
        }
    }
}

#[test]
fn with_no_limit_from_the_caller_elephant_stops_by_itself_after_more_nodes_than_rhino() {
    let mut misere = Setup::default();
    (misere.variant, misere.size, misere.k) = (Some("misere".into()), Some(6), Some(4));
    let rulesets =
        [(Preset::Five.ruleset(), 2000), (Preset::Ultimate.ruleset(), 2000), (misere.ruleset().unwrap(), 60_000)];
    for (ruleset, least) in rulesets {
        let [rhino, elephant] =
            [Level::Rhino, Level::Elephant].map(|level| nodes_searched(level, &ruleset, 0, Budget::until(&|| false)));
        assert!(least < rhino && 2 * rhino < elephant && elephant < 300_000, "{rhino} and {elephant} in {ruleset}");
    }
}
