//! Saves a match's games and logs in a folder, and picks the games that a bot's author should look at.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use oxo_engine::{Budget, Engine, Finding, Review};
use oxo_records::Format;
use oxo_submissions::{append_to_log, private_folder};

use crate::game::Game;

/// The positions that are searched for each move of a lost game. With no time limit, a game always gets the same review.
const REVIEW_NODES: u64 = 30_000;

/// A game, and the file that it is saved in.
#[derive(Clone)]
pub struct SavedGame {
    pub game: Game,
    pub path: PathBuf,
}

/// What one contestant's author can learn from.
#[derive(Default)]
pub struct Lessons {
    /// Its shortest loss on the board, which is the easiest to follow.
    pub loss: Option<SavedGame>,
    /// For each reason for which it has forfeited, the first such game and how many there were.
    pub faults: BTreeMap<String, (SavedGame, usize)>,
    /// Its log, if it has printed anything.
    pub log: Option<PathBuf>,
}

pub struct SavedGames {
    pub folder: PathBuf,
    pub lessons: [Lessons; 2],
    count: usize,
}

impl SavedGames {
    /// Creates a folder in `parent`, with the next number as its name, so that no earlier match is overwritten.
    pub fn create(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let numbers = fs::read_dir(parent)?.flatten().filter_map(|it| it.file_name().to_str()?.parse::<u32>().ok());
        let mut number = u64::from(numbers.max().unwrap_or(0));
        loop {
            number += 1;
            let folder = parent.join(number.to_string());
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|()| Self { folder, lessons: Default::default(), count: 0 }),
            }
        }
    }

    /// Saves the next game. `result` is its result in words, with which it ends in the logs.
    pub fn add(&mut self, game: &Game, result: &str) -> io::Result<()> {
        self.count += 1;
        let path = self.folder.join(format!("game-{}.json", self.count));
        fs::write(&path, oxo_records::write(&game.record(), Format::Json).map_err(io::Error::other)?)?;
        let saved = || SavedGame { game: game.clone(), path: path.clone() };
        for (contestant, lessons) in self.lessons.iter_mut().enumerate() {
            let output = &game.outputs[contestant];
            if !output.is_empty() || lessons.log.is_some() {
                let log =
                    lessons.log.get_or_insert_with(|| self.folder.join("logs").join(["a.log", "b.log"][contestant]));
                private_folder(&self.folder.join("logs"))?;
                append_to_log(log, &format!("== Game {}\n{output}== {result}\n", self.count))?;
            }
            let is_shorter = |known: &SavedGame| game.end.moves().len() < known.game.end.moves().len();
            match &game.forfeit {
                _ if !game.is_lost_by(contestant) => {}
                Some((_, fault)) => {
                    lessons.faults.entry(format!("{:?}", fault.reason)).or_insert_with(|| (saved(), 0)).1 += 1
                }
                None if lessons.loss.as_ref().is_none_or(is_shorter) => lessons.loss = Some(saved()),
                None => {}
            }
        }
        Ok(())
    }
}

/// The moves of a contestant that the engine finds fault with, in the order of play.
pub fn mistakes(game: &Game, contestant: usize) -> Vec<Finding> {
    let (mut review, mut engine) = (Review::of(game.end.clone()), Engine::default());
    while review.steps_left() > 0 {
        review.step(&mut engine, Budget::nodes(REVIEW_NODES));
    }
    // A move of the opening was made by nobody.
    let is_own =
        |it: &Finding| it.index >= game.opening_moves && game.end.moves()[it.index].seat == game.seat_of(contestant);
    review.findings().into_iter().filter(is_own).collect()
}
