//! Makes a collection.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use oxo_puzzles::Puzzle;
use oxo_rules::Preset;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::candidate::puzzle_from_game;
use crate::quota::Quota;
use crate::symmetry::{Marks, canonical};
use crate::{Progress, parallel};

/// The seed of the built-in collection.
pub const DEFAULT_SEED: u64 = 1;
/// The number of puzzles in the built-in collection.
pub const DEFAULT_COUNT: usize = 1080;

/// The games that are played between updates of the quota. It is fixed, so that threads do not change the result.
const GAMES_PER_BATCH: usize = 8;
/// The games for each puzzle after which the quota is waived.
const GAMES_PER_PUZZLE: usize = 8;

/// Makes `count` proved puzzles, shared evenly between the games, and returns the text of their collection. The same
/// seed and count give the same text with any number of threads, for as long as the engine plays the same moves.
pub fn make(seed: u64, count: usize, threads: NonZeroUsize, mut on_progress: impl FnMut(Progress)) -> String {
    let mut collection = Collection::default();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    for (index, &preset) in Puzzle::PRESETS.iter().enumerate() {
        let share = count / Puzzle::PRESETS.len() + usize::from(index < count % Puzzle::PRESETS.len());
        collection.extend(preset, rng.random(), share, threads, |done| on_progress(Progress { done, total: count }));
    }
    collection.puzzles.sort_by_key(|puzzle| (puzzle.preset(), puzzle.win_in(), puzzle.rating()));
    let lines: String = collection.puzzles.iter().map(|puzzle| format!("{puzzle}\n")).collect();
    format!("# Made by `oxo puzzles make --seed {seed} --count {count}`.\n# id game N rating moves solution\n{lines}")
}

#[derive(Default)]
struct Collection {
    puzzles: Vec<Puzzle>,
    ids: HashSet<String>,
    positions: HashSet<Marks>,
}

impl Collection {
    /// Adds `count` puzzles of one game, and reports the size of the collection after each.
    fn extend(
        &mut self,
        preset: Preset,
        seed: u64,
        count: usize,
        threads: NonZeroUsize,
        mut on_added: impl FnMut(usize),
    ) {
        let (mut quota, goal) = (Quota::new(preset, count), self.puzzles.len() + count);
        let (rng, mut games) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), 0);
        while self.puzzles.len() < goal {
            let seeds: [u64; GAMES_PER_BATCH] = std::array::from_fn(|_| rng.random());
            let found = parallel::map(&seeds, threads, |&seed| puzzle_from_game(preset, seed, &quota), |_| {});
            for puzzle in found.into_iter().flatten() {
                let (solver, win_in) = (puzzle.position().side(), puzzle.win_in());
                if self.puzzles.len() < goal && quota.wanted(solver).any(|it| it == win_in) && self.add(puzzle) {
                    quota.add(solver, win_in);
                    on_added(self.puzzles.len());
                }
            }
            games += GAMES_PER_BATCH;
            if games / GAMES_PER_PUZZLE > count {
                quota.waive();
            }
        }
    }

    /// Adds a puzzle and returns true, unless its id or its position is there already.
    fn add(&mut self, puzzle: Puzzle) -> bool {
        let is_new = self.positions.insert(canonical(&puzzle.position())) && self.ids.insert(puzzle.id().to_owned());
        if is_new {
            self.puzzles.push(puzzle);
        }
        is_new
    }
}
