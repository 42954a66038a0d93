//! `oxo bot`: connects a submission, a built-in level or a Gomocup engine to a server as a player. `new` and `try_move`
//! are its subcommands, which need no server.

mod new;
mod player;
mod try_move;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use oxo_bot_client::{Bot, Report, RunOptions};
use oxo_client::{Connection, Link, Login, ServerUrl, TokenFile};
use oxo_engine::Level;
use oxo_protocol::{
    FollowTournament, GameId, HasRuleset, InTournament, Join, Name, Replay, Request, SetVersion, State, System,
    printable,
};
use oxo_rules::VariantSet;
use oxo_submissions::Kind;

use crate::error::usage_error;
use crate::external_engine::check_ruleset;
use crate::flags::access_code::AccessCodeFlag;
use crate::flags::duration;
use crate::flags::sandbox::SandboxFlags;
use crate::{output, signals, user_folders};
use player::Player;

/// Write a bot, or play as one: one game, a tournament, or whoever asks
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Your bot's file or folder, if no level is to play; and an invitation, or the link of a tournament or a ladder
    #[arg(value_name = "BOT_OR_LINK", num_args = 0..=2)]
    words: Vec<String>,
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
    #[arg(long, help = format!("How well to play: {} [default: heuristic]", Level::list()))]
    level: Option<Level>,
    /// Play with this Gomocup engine instead of a level
    #[arg(long, value_name = "COMMAND", conflicts_with = "level")]
    engine: Option<String>,
    /// The most time for a move: seconds, or as in 500ms [default: 1; for a bot's file in a tournament, up to 10]
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    move_time: Option<Duration>,
    /// The most positions to search for a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Makes the bot's choices repeatable. `best` needs --nodes for that too
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The bot's name. With --stay or a tournament, each name is a player of its own [default: its file or level]
    #[arg(long)]
    name: Option<Name>,
    /// The bot's symbol [default: the first free one]
    #[arg(long)]
    symbol: Option<String>,
    #[command(flatten)]
    access: AccessCodeFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Arguments),
    Try(Box<try_move::Arguments>),
}

pub(super) async fn run(mut arguments: Arguments) -> Result<()> {
    match arguments.command.take() {
        Some(Command::New(arguments)) => return new::run(arguments),
        Some(Command::Try(arguments)) => return try_move::run(*arguments).await,
        None => {}
    }
    let (file, link) = file_and_link(&arguments.words)?;
    let links = || [&link, &arguments.room, &arguments.tournament, &arguments.server].into_iter().flatten();
    let server = links()
        .find_map(|link| link.server.clone())
        .ok_or_else(|| usage_error("name a server with --server, or give a whole link"))?;
    let from_flag = arguments
        .tournament
        .as_ref()
        .map(|it| it.tournament_or_id().ok_or_else(|| usage_error("that link names no tournament")));
    let tournament = from_flag.transpose()?.or_else(|| links().find_map(|link| link.tournament));
    let game = links().find_map(|link| link.game).filter(|_| tournament.is_none());

    let player = Player::of(&arguments, file, &server)?;
    let name = arguments.name.as_ref().map_or_else(|| player.usual_name.clone(), Name::to_string);
    if arguments.stay || tournament.is_some() {
        let mut run_options = RunOptions::default();
        (run_options.all_comers, run_options.tournament) = (arguments.stay, tournament);
        return stay_online(&arguments, (server, game), &name, &player, run_options).await;
    }

    let game = game.ok_or_else(|| {
        usage_error("name a room with --room or a tournament with --tournament, or wait for games with --stay")
    })?;
    // Even an external engine's bot names every variant here, so that it may read the room and say why it cannot play.
    let login = Login::bot(name).with_access(arguments.access.code()).with_variants(VariantSet::all());
    let mut connection = Connection::open(server, &login).await?;
    if player.is_gomocup {
        let state = connection.ask_state(Request::Replay(Replay::new(game))).await?;
        check_ruleset(&state.ruleset()?)?;
    }
    let stop = signals::shutdown(false)?;
    let state = tokio::select! {
        state = Bot::new(connection, player.thinker.clone()).play_one(game.room, arguments.symbol) => state?,
        () = stop => bail!("interrupted"),
    };
    let has_forfeited = state.detail.is_some() && state.winner.is_some_and(|seat| !state.you.contains(&seat));
    output::print_line(describe_result(&state))?;
    ensure!(!has_forfeited, "the bot has forfeited the game");
    Ok(())
}

/// Sorts the positional arguments, which may come in either order. A word that is a link, or no file, is the link.
fn file_and_link(words: &[String]) -> Result<(Option<&str>, Option<Link>)> {
    let is_source = |word: &str| !word.contains(':') && Kind::of_source(Path::new(word)).is_some();
    let is_file = |word: &&String| Path::new(word).exists() || is_source(word);
    let (files, links): (Vec<_>, Vec<_>) = words.iter().partition(is_file);
    ensure!(files.len() < 2, usage_error("give one bot, and one link"));
    ensure!(links.len() < 2, usage_error(format!("there is no file {}, and only one link can be given", links[0])));
    Ok((files.first().map(|it| it.as_str()), links.first().map(|it| it.parse().map_err(usage_error)).transpose()?))
}

/// Plays until the process is stopped, for `--stay` and for tournaments. The bot's token is saved, so after a restart
/// it keeps its rating, its games and its place in a tournament.
async fn stay_online(
    arguments: &Arguments,
    (server, game): (ServerUrl, Option<GameId>),
    name: &str,
    player: &Player,
    run_options: RunOptions,
) -> Result<()> {
    let tokens = TokenFile::new(&user_folders::config()?, Some(&server), &format!("bot: {name}"));
    let token_file_error = || format!("cannot use {}", tokens.path().display());
    let stop = signals::shutdown(false)?;
    let login = Login::bot(name)
        .with_access(arguments.access.code())
        .with_variants(player.thinker.variants())
        .with_tokens(tokens.load().with_context(token_file_error)?);
    let mut connection = Connection::open(server.clone(), &login).await?;
    tokens.save(&connection.welcome().token).with_context(token_file_error)?;
    output::print_status(format!("online at {server} as {}", connection.welcome().who));

    if let Some(tournament) = run_options.tournament {
        if player.is_gomocup {
            let fetch = Request::Tournament(FollowTournament::new(tournament, None));
            check_ruleset(&connection.ask_tournament(fetch).await?.summary.settings.ruleset()?)?;
        }
        let settings =
            connection.ask_tournament(Request::EnterTournament(InTournament::new(tournament))).await?.summary.settings;
        if let Some(version) = player.version.clone().filter(|_| settings.system == System::Ladder) {
            connection.ask(Request::SetVersion(SetVersion::new(tournament, version))).await?;
        }
        let why = if settings.system == System::Ladder { "every round" } else { "replays and further runs" };
        output::print_status(format!("entered {}; it stays for {why}, until Ctrl-C", settings.title));
    }
    if let Some(GameId { room, .. }) = game {
        connection.ask(Request::Join(Join::new(room, arguments.symbol.clone()))).await?;
    }
    let report = |report: Report<'_>| match report {
        Report::Finished(state) => output::print_status(describe_result(state)),
        Report::Scored(message) | Report::Tournament(message) => output::print_status(printable(message)),
        Report::Connected(is_connected) => {
            output::print_status(if is_connected { "connected again" } else { "connection lost; trying again" })
        }
        _ => {}
    };
    tokio::select! {
        Err(error) = Bot::new(connection, player.thinker.clone()).run_forever(run_options, report) => Err(error.into()),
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
