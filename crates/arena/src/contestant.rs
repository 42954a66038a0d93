//! One side of a match.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_engine::{Budget, Engine, Level};
use oxo_gomocup::{Allowance, Outside};
use oxo_rules::{Coord, Game};

/// With a limit of nodes, the time only guards against a hang.
const TIME_WITH_NODES: Duration = Duration::from_secs(30);

pub struct Contestant {
    mind: Mind,
    allowance: Allowance,
}

enum Mind {
    Own(Level, Engine),
    Outside(Outside),
}

impl Contestant {
    pub fn new(name: &str, time: Duration, nodes: Option<u64>) -> Result<Self> {
        let mind = match name.parse() {
            Ok(level) => Mind::Own(level, Engine::default()),
            Err(_) => Mind::Outside(
                Outside::spawn(name)
                    .with_context(|| format!("{name:?} is neither a level ({}) nor a program", Level::list()))?,
            ),
        };
        Ok(Self { mind, allowance: Allowance::new(if nodes.is_some() { TIME_WITH_NODES } else { time }, nodes) })
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.mind, Mind::Outside(_))
    }

    pub(crate) fn new_game(&mut self) {
        if let Mind::Outside(engine) = &mut self.mind {
            engine.forget_game();
        }
    }

    pub(crate) fn choose(&mut self, game: &Game, seed: u64) -> Result<Coord> {
        let (began, Allowance { time, nodes, .. }) = (Instant::now(), self.allowance);
        match &mut self.mind {
            Mind::Own(level, engine) => {
                let is_time_up = || began.elapsed() >= time;
                engine.choose(*level, game, seed, Budget::until(&is_time_up).within(nodes)).context("the game is over")
            }
            Mind::Outside(engine) => Ok(engine.choose(game, self.allowance)?),
        }
    }
}
