//! `oxo bot`

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::{Bot, Pool, Thinker};
use oxo_client::{Connection, Link, Login, ServerUrl};
use oxo_engine::Level;
use oxo_gomocup::{Allowance, Outside};
use oxo_protocol::{GameId, Name, Replay, Request, State};
use oxo_rules::Rules;

/// Take a seat as a bot, play one game and print the result
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The server: host:port, a URL or an invitation
    #[arg(long, value_name = "URL", value_parser = Link::to_server)]
    server: Option<(ServerUrl, Option<GameId>)>,
    /// The room's id or invitation. Not needed if --server is an invitation
    #[arg(long, value_name = "ID")]
    room: Option<Link>,
    #[arg(long, default_value_t = Level::Heuristic, help = format!("How well to play: {}", Level::list()))]
    level: Level,
    /// Play with this Gomocup engine instead of a level
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["level", "seed"])]
    engine: Option<String>,
    /// The most milliseconds for a move
    #[arg(long, value_name = "MS", default_value_t = Thinker::USUAL_TIME.as_millis() as u32)]
    time: u32,
    /// The most positions to search for a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Makes the bot's choices repeatable. `best` needs --nodes for that too
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The bot's name [default: its level]
    #[arg(long)]
    name: Option<Name>,
    /// The bot's symbol [default: the first free one]
    #[arg(long)]
    symbol: Option<String>,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let (server, invitation) = arguments.server.unzip();
    let (linked_server, game) = arguments.room.map(|link| (link.server, link.game)).unwrap_or_default();
    let server = linked_server.or(server).context("name a server with --server, or give --room an invitation")?;
    let game = game.or(invitation.flatten()).context("name a room with --room, or give --server an invitation")?;
    let (thinker, kind) = match &arguments.engine {
        Some(command) => (Thinker::outside(Outside::spawn(command)?), "engine"),
        None => (Thinker::new(arguments.level, arguments.seed, Pool::new(1)), arguments.level.name()),
    };
    let allowance = Allowance { time: Duration::from_millis(arguments.time.into()), nodes: arguments.nodes };
    let name = arguments.name.map_or_else(|| format!("{kind} bot"), |name| name.to_string());

    let mut connection = Connection::open(server, &Login::bot(name)).await?;
    if arguments.engine.is_some() {
        let table = connection.ask_state(Request::Replay(Replay { game })).await?;
        warn_of(table.game().context("the room's state breaks the rules")?.rules())?;
    }
    let bot = Bot::new(connection, thinker.within(allowance));
    let state = bot.play_one(game.room, arguments.symbol).await?;
    Ok(writeln!(std::io::stdout(), "{}", result(&state))?)
}

/// Says so if an outside engine may misread the game, and fails if it cannot play it at all.
pub(crate) fn warn_of(rules: Rules) -> Result<()> {
    Outside::check(rules)?.inspect(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

fn result(state: &State) -> String {
    let outcome = match state.winner.and_then(|seat| Some((state.you.contains(&seat), state.occupant(seat)?))) {
        Some((true, winner)) => format!("won: {} ({}) wins", winner.name, winner.symbol),
        Some((false, winner)) => format!("lost: {} ({}) wins", winner.name, winner.symbol),
        None => "draw: nobody wins".into(),
    };
    format!("{outcome} game {} after {} moves", state.game_id(), state.moves.len())
}
