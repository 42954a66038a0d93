//! What a review teaches: the turning point, the blocks that were missed, and the chances.

use oxo_engine::{Budget, Fault, Finding, Review};
use oxo_rules::{Action, Coord, Position, Preset, Seat};

/// The findings and the chances for the game with these cells. `is_hurried` ends the caller's budget at once.
fn review(preset: Preset, cells: &str, is_hurried: bool) -> (Vec<Finding>, Vec<Vec<u8>>) {
    let mut position = Position::new(preset.ruleset(), Seat::FIRST);
    cells.split(' ').for_each(|name| position.apply(Action::Place(cell(preset, name))).unwrap());
    let mut review = Review::of(position);
    while review.steps_left() > 0 {
        review.step_repeatably(Budget::until(&|| is_hurried));
    }
    let chances = review.chances().to_vec();
    (review.findings(), chances)
}

fn cell(preset: Preset, name: &str) -> Coord {
    preset.ruleset().cell(name.parse().unwrap()).unwrap()
}

/// Each threat, as the move's number, whether it wins at once, its marks, and the better move.
fn threats(preset: Preset, cells: &str) -> Vec<String> {
    let name = |at: Coord| preset.ruleset().cell_name(at).unwrap().to_string();
    let describe = |it: Finding| {
        let threat = it.threat?;
        let marks = Vec::from_iter(threat.marks.into_iter().map(name)).join(" ");
        Some(format!("{} {} {marks}", it.index + 1, threat.wins_at_once))
    };
    review(preset, cells, false).0.into_iter().filter_map(describe).collect()
}

const NEVER_BLOCKS: &str = "h8 a1 i8 a15 j8 o1 k8 o15 l8";

#[test]
fn a_beginner_who_never_blocks_is_shown_the_three_and_no_hopeless_alternative() {
    assert_eq!(threats(Preset::Five, NEVER_BLOCKS), ["6 false h8 i8 j8"]);
    let (findings, chances) = review(Preset::Five, NEVER_BLOCKS, false);
    let block = findings.iter().find(|it| it.fault == Fault::MissedBlock).unwrap();
    assert!(["g8", "k8"].map(|it| cell(Preset::Five, it)).contains(&block.better[0].at()));
    assert!(findings.iter().all(|it| it.fault == Fault::MissedBlock || chances[it.index][it.index % 2] > 10));
    assert_eq!(findings.iter().filter(|it| it.is_turning_point && it.index % 2 == 1).count(), 1);
    assert_eq!((chances.len(), chances.last().unwrap().as_slice()), (10, &[100, 0][..]));
}

#[test]
fn the_same_game_gets_the_same_review_however_busy_the_engine_is() {
    for (preset, cells) in [(Preset::Five, NEVER_BLOCKS), (Preset::Party, "f6 a1 l12 g6 a12 l1")] {
        assert_eq!(review(preset, cells, true), review(preset, cells, false));
    }
}

#[test]
fn a_threat_is_found_by_each_variants_own_rules() {
    assert_eq!(threats(Preset::Gravity, "d1 d2 e1 e2 f1"), ["4 false d1 e1"]);
    // Black's two threes would meet on a forbidden point, so they are no threat in Renju.
    assert_eq!(threats(Preset::Renju, "f8 a1 g8 a15 h9 o1 h10 o15"), [""; 0]);
    assert_eq!(threats(Preset::Renju, "h8 g8 i8 a1 j8 a15 k8 o1"), ["8 true h8 i8 j8 k8"]);
}

#[test]
fn among_three_the_player_before_the_winner_missed_the_block() {
    let game = "f6 a1 l12 g6 a12 l1 h6 e6 c12 i6";
    assert_eq!(threats(Preset::Party, game), ["9 true f6 g6 h6"]);
    let (findings, chances) = review(Preset::Party, game, false);
    assert!(findings.last().unwrap().is_turning_point && chances[10] == [100, 0, 0]);
    assert!(chances.iter().all(|it| (98..=102).contains(&it.iter().sum::<u8>())), "{chances:?}");
}
