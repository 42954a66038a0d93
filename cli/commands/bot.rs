//! `oxo bot`: connects a built-in level or a Gomocup engine to a server as a player.

use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::{Bot, Pool, Report, RunOptions, Thinker};
use oxo_client::{Connection, Link, Login, ServerUrl, TokenFile};
use oxo_engine::Level;
use oxo_gomocup::{ExternalEngine, SearchLimits};
use oxo_protocol::{FollowTournament, GameId, HasRuleset, InTournament, Join, Name, Replay, Request, State, printable};
use oxo_rules::VariantSet;

use crate::error::usage_error;
use crate::external_engine::check_ruleset;
use crate::flags::access_code::AccessCodeFlag;
use crate::flags::duration;
use crate::{output, signals, user_folders};

/// Play as a bot: one game, a tournament, or whoever asks
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An invitation, or a tournament's link
    link: Option<Link>,
    /// The server: host:port, a URL or an invitation
    #[arg(long, value_name = "URL", value_parser = Link::to_server)]
    server: Option<Link>,
    /// The room's id or invitation. Not needed if --server is an invitation
    #[arg(long, value_name = "ID")]
    room: Option<Link>,
    /// A tournament to enter: its id or link
    #[arg(long, value_name = "ID", conflicts_with = "room")]
    tournament: Option<Link>,
    /// Stay online, and take challenges and quick matches
    #[arg(long)]
    stay: bool,
    #[arg(long, default_value_t = Level::Heuristic, help = format!("How well to play: {}", Level::list()))]
    level: Level,
    /// Play with this Gomocup engine instead of a level
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["level", "seed"])]
    engine: Option<String>,
    /// The most time for a move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = duration::format(Thinker::USUAL_TIME))]
    #[arg(value_parser = duration::parse)]
    move_time: Duration,
    /// The most positions to search for a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Makes the bot's choices repeatable. `best` needs --nodes for that too
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The bot's name. With --stay or a tournament, each name is a player of its own [default: its level]
    #[arg(long)]
    name: Option<Name>,
    /// The bot's symbol [default: the first free one]
    #[arg(long)]
    symbol: Option<String>,
    #[command(flatten)]
    access: AccessCodeFlag,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let links = || [&arguments.link, &arguments.room, &arguments.tournament, &arguments.server].into_iter().flatten();
    let server = links()
        .find_map(|link| link.server.clone())
        .ok_or_else(|| usage_error("name a server with --server, or give a whole link"))?;
    let from_flag = arguments
        .tournament
        .as_ref()
        .map(|it| it.tournament_or_id().ok_or_else(|| usage_error("that link names no tournament")));
    let tournament = from_flag.transpose()?.or_else(|| links().find_map(|link| link.tournament));
    let game = links().find_map(|link| link.game).filter(|_| tournament.is_none());

    let (thinker, kind) = match &arguments.engine {
        Some(command) => (Thinker::external(ExternalEngine::spawn(command)?), "engine"),
        None => {
            let pool = if arguments.stay { Pool::for_this_machine() } else { Pool::new(1) };
            (Thinker::new(arguments.level, arguments.seed, pool), arguments.level.name())
        }
    };
    let thinker = thinker.within(SearchLimits::new(arguments.move_time, arguments.nodes));
    let name = arguments.name.as_ref().map_or_else(|| format!("{kind} bot"), Name::to_string);
    if arguments.stay || tournament.is_some() {
        let mut run_options = RunOptions::default();
        (run_options.all_comers, run_options.tournament) = (arguments.stay, tournament);
        return stay_online(&arguments, (server, game), &name, thinker, run_options).await;
    }

    let game = game.ok_or_else(|| {
        usage_error("name a room with --room or a tournament with --tournament, or wait for games with --stay")
    })?;
    // Even an external engine's bot names every variant here, so that it may read the room and say why it cannot play.
    let login = Login::bot(name).with_access(arguments.access.code()).with_variants(VariantSet::all());
    let mut connection = Connection::open(server, &login).await?;
    if arguments.engine.is_some() {
        let state = connection.ask_state(Request::Replay(Replay::new(game))).await?;
        check_ruleset(&state.ruleset()?)?;
    }
    let state = Bot::new(connection, thinker).play_one(game.room, arguments.symbol).await?;
    Ok(output::print_line(describe_result(&state))?)
}

/// Plays until the process is stopped, for `--stay` and for tournaments. The bot's token is saved, so after a restart
/// it keeps its rating, its games and its place in a tournament.
async fn stay_online(
    arguments: &Arguments,
    (server, game): (ServerUrl, Option<GameId>),
    name: &str,
    thinker: Thinker,
    run_options: RunOptions,
) -> Result<()> {
    let tokens = TokenFile::new(&user_folders::config()?, Some(&server), &format!("bot: {name}"));
    let token_file_error = || format!("cannot use {}", tokens.path().display());
    let stop = signals::shutdown(false)?;
    let login = Login::bot(name)
        .with_access(arguments.access.code())
        .with_variants(thinker.variants())
        .with_tokens(tokens.load().with_context(token_file_error)?);
    let mut connection = Connection::open(server.clone(), &login).await?;
    tokens.save(&connection.welcome().token).with_context(token_file_error)?;
    output::print_status(format!("online at {server} as {}", connection.welcome().who));

    if let Some(tournament) = run_options.tournament {
        if arguments.engine.is_some() {
            let fetch = Request::Tournament(FollowTournament::new(tournament, None));
            check_ruleset(&connection.ask_tournament(fetch).await?.summary.settings.ruleset()?)?;
        }
        let settings =
            connection.ask_tournament(Request::EnterTournament(InTournament::new(tournament))).await?.summary.settings;
        output::print_status(format!(
            "entered {}; it stays for replays and further runs, until Ctrl-C",
            settings.title
        ));
    }
    if let Some(GameId { room, .. }) = game {
        connection.ask(Request::Join(Join::new(room, arguments.symbol.clone()))).await?;
    }
    let report = |report: Report<'_>| match report {
        Report::Finished(state) => output::print_status(describe_result(state)),
        Report::Scored(message) => output::print_status(printable(message)),
        Report::Connected(is_connected) => {
            output::print_status(if is_connected { "connected again" } else { "connection lost; trying again" })
        }
        _ => {}
    };
    tokio::select! {
        Err(error) = Bot::new(connection, thinker).run_forever(run_options, report) => Err(error.into()),
        () = stop => Ok(()),
    }
}

/// Describes a finished game in one line, from the bot's point of view.
fn describe_result(state: &State) -> String {
    let outcome = match state.winner.and_then(|seat| Some((state.you.contains(&seat), state.occupant(seat)?))) {
        Some((true, winner)) => format!("won: {} ({}) wins", winner.who.name, winner.symbol),
        Some((false, winner)) => format!("lost: {} ({}) wins", winner.who.name, winner.symbol),
        None if state.is_void() => "void: nobody wins".into(),
        None => "draw: nobody wins".into(),
    };
    format!("{outcome} game {} after {} moves", state.game_id(), state.moves.len())
}
