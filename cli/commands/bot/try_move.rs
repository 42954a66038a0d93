//! `oxo bot try`: asks a submission for its move in one position of a game.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use oxo_rules::Action;
use oxo_submissions::{Answer, Program, Submission, Turn, state_of};

use crate::error::usage_error;
use crate::flags::duration;
use crate::flags::game_source::GameSource;
use crate::flags::sandbox::SandboxFlags;
use crate::{bot_feedback, output};

/// Ask a bot for one move, and show all that it prints
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The bot's file or folder
    bot: PathBuf,
    #[command(flatten)]
    source: GameSource,
    /// The number of the move to ask for, from 1 [default: the one after the last]
    #[arg(long = "move", value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    number: Option<u16>,
    /// The game's seed, which repeats the bot's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The time for the move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration::parse)]
    move_time: Duration,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub(super) async fn run(Arguments { bot, source, number, seed, move_time, sandbox }: Arguments) -> Result<()> {
    let game = source.read().await?;
    let mut position = game.position().context("that game breaks its rules")?;
    let (first, last) =
        (position.ruleset().start().len() + 1, game.moves.len() + usize::from(position.turn().is_some()));
    let number = number.map_or(game.moves.len() + 1, usize::from);
    ensure!((first..=last).contains(&number), usage_error(format!("give --move a number from {first} to {last}")));
    (number..=game.moves.len()).for_each(|_| _ = position.undo());
    let state = state_of(&position, &Vec::from_iter(game.seats.iter().flatten().map(|seat| &seat.who.name)));
    output::print_line(bot_feedback::position(&state))?;

    let (submission, sandbox) = (Submission::at(&bot), sandbox.sandbox(Vec::new(), true)?);
    let (printed, answer) = match Program::start(&submission, &sandbox, None) {
        Ok(mut program) => {
            let answer = program.choose(&state, Turn::within(move_time, seed));
            (program.take_output(), answer)
        }
        Err(fault) => (fault.output.clone(), Err(fault)),
    };
    output::print(printed)?;
    let Answer { action, time } = answer.map_err(|fault| anyhow!("{} would forfeit: {fault}", submission.name))?;
    let action = match action {
        Action::Place(at) => format!("plays row {}, col {}", at.row, at.col),
        Action::Choose(choice) => format!("chooses {choice}"),
    };
    Ok(output::print_line(format!("{} {action}, after {} ms.", submission.name, time.as_millis()))?)
}
