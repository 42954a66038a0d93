//! Measures how often each seat wins when the level `best` holds them all. `oxo arena --first-player` does that for two
//! players, and this also does it for more.
//!
//! ```sh
//! cargo run --release -p oxo-engine --example seats -- party --games 100 --nodes 30000
//! ```

use std::collections::HashSet;

use clap::Parser;
use oxo_engine::{Budget, Engine, Level};
use oxo_rules::{Outcome, Position, Preset, Seat};

#[derive(Parser)]
struct Arguments {
    /// The name of a preset
    #[arg(value_parser = preset_named)]
    preset: Preset,
    /// How many games to play. Each has its number as its seed
    #[arg(long, default_value_t = 100)]
    games: u64,
    /// The nodes for each move
    #[arg(long, default_value_t = 30_000)]
    nodes: u64,
}

fn preset_named(name: &str) -> Result<Preset, String> {
    let unknown = || format!("the presets are {}", Vec::from_iter(Preset::all().map(Preset::name)).join(", "));
    Preset::all().find(|preset| preset.name() == name).ok_or_else(unknown)
}

fn main() {
    let Arguments { preset, games, nodes } = Arguments::parse();
    let (mut engine, mut different) = (Engine::new(0), HashSet::new());
    let mut wins = vec![0; preset.rules().players().into()];
    for seed in 0..games {
        let mut position = Position::new(preset.ruleset(), Seat::FIRST);
        while let Some(action) = engine.choose_action(Level::Best, &position, seed, Budget::nodes(nodes)) {
            position.apply(action).expect("the engine's action is legal");
        }
        if let Some(Outcome::Won(winner, _)) = position.outcome() {
            wins[winner.index()] += 1;
        }
        different.insert(Vec::from_iter(position.history()));
    }
    let draws = games - wins.iter().sum::<u64>();
    println!("wins in turn order: {wins:?}; draws: {draws}; {} of {games} games differ", different.len());
}
