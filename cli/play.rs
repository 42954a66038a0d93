//! `oxo play`

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;
use oxo_client::Link;
use oxo_engine::Level;
use oxo_protocol::Name;
use oxo_terminal::Options;

use crate::access::Access;
use crate::offline::Offline;
use crate::{folders, signals};

/// Play or watch in the terminal
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A game to join, resume or watch, a tournament to enter, or a private link. Without one, the menu opens
    #[arg(value_name = "ROOM_OR_LINK")]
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
    /// Lines instead of a full screen. Also chosen when input or output is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    access: Access,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let (mut options, offline) = surroundings()?;
    options.server = arguments.link.iter().chain(&arguments.server).find_map(|link| link.server.clone());
    options.access_code = arguments.access.code();
    options.link = arguments.link.or(arguments.server);
    (options.name, options.symbol, options.watch) = (arguments.name, arguments.symbol, arguments.watch);

    open_client(options, offline, arguments.plain).await
}

/// The user's own folders, and the way to their offline games.
pub(crate) fn surroundings() -> Result<(Options, Offline)> {
    let options = Options::new(folders::config()?, Level::ALL.iter().map(Level::to_string).collect());
    Ok((options, Offline::new(folders::data()?.join("offline.db"))))
}

pub(crate) async fn open_client(options: Options, offline: Offline, plain: bool) -> Result<()> {
    let stop = signals::stop(true)?;
    let has_screen = stdin().is_terminal() && stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb");
    let outcome = if has_screen && !plain {
        oxo_terminal::run_full_screen(options, offline.clone(), stop).await
    } else {
        oxo_terminal::run_plain(options, offline.clone(), stop).await
    };
    offline.stop().await;
    Ok(outcome?)
}
