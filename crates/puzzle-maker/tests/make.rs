//! `make`, on a small collection.

use std::num::NonZeroUsize;

use oxo_puzzle_maker::{make, prove};
use oxo_puzzles::Puzzle;

#[test]
fn a_seed_makes_the_same_proved_puzzles_on_any_number_of_threads() {
    let mut progress = Vec::new();
    let collection = make(7, 5, NonZeroUsize::MIN, |it| progress.push((it.done, it.total)));
    assert_eq!(progress, [1, 2, 3, 4, 5].map(|done| (done, 5)));
    assert_eq!(make(7, 5, NonZeroUsize::new(3).unwrap(), |_| {}), collection);
    assert_eq!(prove(&collection, NonZeroUsize::MIN, |_| {}).proved, 5);

    let presets: Vec<_> = oxo_puzzles::read(&collection).map(|(_, puzzle)| puzzle.unwrap().preset()).collect();
    assert!(Puzzle::PRESETS.iter().all(|preset| presets.contains(preset)), "{collection}");
}
