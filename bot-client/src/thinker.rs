//! Thinking, kept off the threads that serve sockets.

use std::sync::Arc;

use oxo_engine::Level;
use oxo_rules::{Coord, Game};
use tokio::sync::Semaphore;

/// Chooses moves on a bounded number of threads, which clones share.
#[derive(Clone, Debug)]
pub struct Thinker {
    level: Level,
    seed: Option<u64>,
    threads: Arc<Semaphore>,
}

impl Thinker {
    /// With a seed, the same moves by the others lead to the same game.
    pub fn new(level: Level, seed: Option<u64>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { level, seed, threads: Arc::new(Semaphore::new(cores.div_ceil(2))) }
    }

    /// Another level on the same threads.
    #[must_use]
    pub fn at_level(&self, level: Level) -> Self {
        Self { level, ..self.clone() }
    }

    pub(crate) async fn choose(self, game: Game) -> Option<Coord> {
        let thread = self.threads.acquire_owned().await.ok()?;
        let think = move || {
            let _held = thread;
            self.level.choose(&game, self.seed.unwrap_or_else(rand::random))
        };
        tokio::task::spawn_blocking(think).await.ok()?
    }
}
