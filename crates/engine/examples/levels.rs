//! Measures each level's score against the level below it, and prints a Markdown table with a column for each preset.
//!
//! ```sh
//! cargo run --release -p oxo-engine --example levels -- five gravity --pairs 50 --from snail --to strong
//! ```

use clap::Parser;
use oxo_engine::{Budget, Engine, Level, even_position};
use oxo_rules::{Outcome, Position, Preset};

#[derive(Parser)]
struct Arguments {
    /// The names of presets for two players
    #[arg(required = true, value_parser = preset_named)]
    presets: Vec<Preset>,
    /// How many even openings to play for each figure. Each is played from both sides
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// The seed of the first opening. Each further one has the next number
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The node limit for each move. The default is about what `best` searches in a second
    #[arg(long, default_value_t = 1_000_000)]
    nodes: u64,
    /// The level of the first row
    #[arg(long, default_value_t = Level::Snail)]
    from: Level,
    /// The level of the last row
    #[arg(long, default_value_t = Level::Best)]
    to: Level,
}

fn preset_named(name: &str) -> Result<Preset, String> {
    let mut presets = Preset::all().filter(|preset| preset.rules().players() == 2);
    let names = Vec::from_iter(presets.clone().map(Preset::name)).join(", ");
    presets.find(|preset| preset.name() == name).ok_or(format!("the presets for two players are {names}"))
}

/// Plays a game to its end with a level in each seat, and returns the first seat's points.
fn play(engine: &mut Engine, mut position: Position, levels: [Level; 2], seed: u64, nodes: u64) -> f64 {
    while let Some(seat) = position.turn() {
        let action = engine.choose_action(levels[seat.index()], &position, seed, Budget::nodes(nodes));
        position.apply(action.expect("the game is not over")).expect("the engine's action is legal");
    }
    match position.outcome() {
        Some(Outcome::Won(winner, _)) => f64::from(winner.index() == 0),
        _ => 0.5,
    }
}

/// The share of the points that `level` takes from `below`.
fn score(engine: &mut Engine, preset: Preset, level: Level, below: Level, arguments: &Arguments) -> f64 {
    let &Arguments { pairs, seed, nodes, .. } = arguments;
    let points_in_pair = |seed: u64| {
        let opening = even_position(engine, &preset.ruleset(), seed);
        // The second game has another seed, or a level that mixes two strategies would often repeat the first game.
        play(engine, opening.clone(), [level, below], seed, nodes) + 1.0
            - play(engine, opening, [below, level], !seed, nodes)
    };
    (0..pairs).map(|pair| seed.wrapping_add(pair)).map(points_in_pair).sum::<f64>() / (2 * pairs) as f64
}

fn main() {
    let (arguments, mut engine) = (Arguments::parse(), Engine::default());
    let names = String::from_iter(arguments.presets.iter().map(|preset| format!(" `{}` |", preset.name())));
    println!("| Level | Against |{names}\n| --- | --- |{}", " --- |".repeat(arguments.presets.len()));
    let steps = Level::all().skip(1).zip(Level::all());
    for (level, below) in steps.take_while(|step| step.1 != arguments.to).skip_while(|step| step.0 != arguments.from) {
        let scores = arguments.presets.iter().map(|&preset| score(&mut engine, preset, level, below, &arguments));
        println!("| `{level}` | `{below}` |{}", String::from_iter(scores.map(|score| format!(" {score:.2} |"))));
    }
}
