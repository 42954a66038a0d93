//! `oxo play`: opens the terminal client.

use anyhow::Result;
use oxo_client::Link;
use oxo_engine::Level;
use oxo_protocol::Name;
use oxo_rules::Rules;

use crate::flags::access_code::AccessCodeFlag;
use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::terminal_client::{prepare, run_client};

/// Play or watch in the terminal
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A game to join, resume or watch, a tournament to enter, a puzzle, or a private link. Without one, the menu opens
    #[arg(value_name = "ROOM_OR_LINK", conflicts_with = "BoardFlags")]
    link: Option<Link>,
    /// The server for every game: host:port, a URL or an invitation [default: offline]
    #[arg(long, value_name = "URL", value_parser = Link::to_server)]
    server: Option<Link>,
    /// Your name. Each name is a player of its own [default: your login name]
    #[arg(long)]
    name: Option<Name>,
    /// Your symbol, if you take a seat [default: the first free one]
    #[arg(long, requires = "link")]
    symbol: Option<String>,
    /// Take no seat, and enter no tournament
    #[arg(long, requires = "link")]
    watch: bool,
    #[arg(long, conflicts_with = "link", help = format!("Start a game against the computer: {}", Level::list()))]
    level: Option<Level>,
    /// Solve puzzles: today's with `daily`, one by its id, or with no value one that suits your rating
    #[arg(long, value_name = "daily|ID", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with_all = ["link", "level", "BoardFlags"])]
    puzzle: Option<String>,
    /// Ask for a name and its password, and be that player on this server from now on
    #[arg(long, conflicts_with_all = ["link", "level", "puzzle", "BoardFlags"])]
    sign_in: bool,
    /// Allow hints in the online games that you create. Everyone in the room is shown each hint
    #[arg(long)]
    hints: bool,
    /// Do not ring the terminal's bell when it is your turn or something else needs you
    #[arg(long)]
    no_bell: bool,
    /// Lines instead of a full screen. Also chosen when input or output is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    access: AccessCodeFlag,
    #[command(flatten, next_help_heading = "New games")]
    board: BoardFlags,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let (mut options, offline) = prepare()?;
    options.server = arguments.link.iter().chain(&arguments.server).find_map(|link| link.server.clone());
    options.access_code = arguments.access.code();
    options.link = arguments.link.or(arguments.server);
    (options.name, options.symbol, options.watch) = (arguments.name, arguments.symbol, arguments.watch);
    let default_size = if arguments.board.outgrow_smallest_board() { USUAL_SIZE } else { Rules::MIN_SIZE.into() };
    options.ruleset = arguments.board.is_given().then(|| arguments.board.ruleset(default_size)).transpose()?;
    options.level = arguments.level.map(|level| level.to_string());
    (options.puzzle, options.sign_in) = (arguments.puzzle, arguments.sign_in);
    (options.hints, options.bell) = (arguments.hints, !arguments.no_bell);

    run_client(options, offline, arguments.plain).await
}
