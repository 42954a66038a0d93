//! `oxo tournament`

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use oxo_client::{Link, ServerUrl};
use oxo_protocol::{CreateTournament, Name, Reply, System, Title, Tournament, TournamentSettings};
use oxo_rules::Rules;
use oxo_server::{Config, OpenError, StartError};
use oxo_terminal::{Directing, Options};
use tokio::sync::oneshot;

use crate::access::Access;
use crate::host::Host;
use crate::offline::Offline;
use crate::{database, folders, network, play};

/// Run a tournament for bots and people
///
/// Without --server, this command is the server too, for every machine on your network.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A tournament to return to or follow: its link or id. Without one, a new one opens
    #[arg(conflicts_with = "Settings")]
    link: Option<Link>,
    /// Print its results and exit
    #[arg(long, value_name = "FORMAT", requires = "link", ignore_case = true)]
    results: Option<Results>,
    /// Start as soon as this many have entered
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    start_at: Option<u16>,
    /// Your name. Each name is an organiser of its own [default: your login name]
    #[arg(long)]
    name: Option<Name>,
    /// Lines instead of a full screen. Also chosen when input or output is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    access: Access,
    /// A server that is running already: host:port or a URL
    #[arg(long, value_name = "URL", help_heading = "Server")]
    server: Option<ServerUrl>,
    /// Otherwise, where to listen
    #[arg(long, value_name = "ADDR", default_value = "0.0.0.0:8080", value_parser = network::address)]
    #[arg(conflicts_with = "server", help_heading = "Server")]
    listen: SocketAddr,
    /// And the SQLite file [default: that of `oxo serve`]
    #[arg(long, value_name = "PATH", conflicts_with = "server", help_heading = "Server")]
    db: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A new tournament")]
struct Settings {
    /// What it is called
    #[arg(long, default_value = TournamentSettings::USUAL_TITLE)]
    title: Title,
    /// Pair by the Swiss system, and not everyone with everyone
    #[arg(long)]
    swiss: bool,
    /// The most rounds [default: enough for the entrants]
    #[arg(long, value_name = "N", requires = "swiss")]
    rounds: Option<u8>,
    /// The side of the board
    #[arg(long, value_name = "N", default_value_t = 15)]
    size: u8,
    /// How many in a row win [default: 5, or 4 on boards up to 9×9, or 3 on 3×3]
    #[arg(long)]
    k: Option<u8>,
    /// The time for each move, in seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = millis)]
    move_time: u32,
    /// Start both games of each pairing from the same few random moves
    #[arg(long)]
    opening: bool,
    /// Rate its games
    #[arg(long)]
    rated: bool,
    /// Show it and its games in the lobby
    #[arg(long)]
    listed: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Results {
    /// The standings
    Csv,
    /// Every game, as CSV
    Games,
    /// All of it
    Json,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let (mut options, offline) = play::surroundings()?;
    let (mut directing, mut link) = (Directing::default(), arguments.link);
    (directing.request, directing.start_at) = (arguments.settings.request(), arguments.start_at.map(usize::from));
    options.server = link.as_ref().and_then(|link| link.server.clone()).or(arguments.server);
    (options.name, options.access_code) = (arguments.name, arguments.access.code());
    let mut id = None;
    if let Some(link) = &mut link {
        let bare = link.game.filter(|_| link.server.is_none()).map(|game| game.room.into());
        id = Some(*link.tournament.insert(link.tournament.or(bare).context("that link names no tournament")?));
    }
    options.link = link;

    let (stop, stopped) = oneshot::channel::<()>();
    let mut hosting = None;
    if options.server.is_none() {
        let listen = if arguments.results.is_some() { ([127, 0, 0, 1], 0).into() } else { arguments.listen };
        let given = arguments.db.map(database::read).transpose()?;
        let given =
            given.map(|it| database::file(it, "start `oxo serve` on it, and name that with --server")).transpose()?;
        let database = given.map_or_else(folders::server_database, Ok)?;
        let mut config = Config::new(listen, database);
        config.policy.access_code = arguments.access.code();
        match Host::start(config).await {
            Ok(host) => {
                directing.hosted_at = Some(public_address(&host.address().to_string()).unwrap_or(host.url()));
                options.server = Some(host.url());
                hosting = Some(tokio::spawn(host.run(async { _ = stopped.await })));
            }
            Err(StartError::Database(OpenError::InUse { address: Some(address), .. })) => {
                options.server = Some(public_address(&address).map_or_else(|| address.parse(), Ok)?);
            }
            Err(error @ StartError::Listen(..)) => {
                anyhow::bail!("{error}; use that server with --server, or another port with --listen")
            }
            Err(error) => return Err(error.into()),
        }
    }
    options.directing = Some(directing);
    let outcome = match arguments.results.zip(id) {
        Some((format, id)) => print(format, options, offline, id).await,
        None => play::open_client(options, offline, arguments.plain).await,
    };
    drop(stop);
    if let Some(hosting) = hosting {
        hosting.await?;
    }
    outcome
}

async fn print(format: Results, options: Options, offline: Offline, id: oxo_protocol::TournamentId) -> Result<()> {
    let tournament: Tournament = oxo_terminal::fetch_tournament(options, offline, id).await?;
    let text = match format {
        Results::Csv => oxo_records::standings_csv(&tournament),
        Results::Games => oxo_records::games_csv(&tournament),
        Results::Json => serde_json::to_string_pretty(&Reply::Tournament(Box::new(tournament)))? + "\n",
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

/// `None` if no other machine can reach a server that listens there.
fn public_address(listening: &str) -> Option<ServerUrl> {
    network::links("http", network::address(listening).ok()?).first()?.parse().ok()
}

impl Settings {
    /// With nothing left to the server's defaults, so that it can be held against a tournament that exists.
    fn request(self) -> CreateTournament {
        let mut request = CreateTournament::default();
        let k = self.k.unwrap_or(Rules::gomoku_k(self.size).min(if self.size <= 9 { 4 } else { u8::MAX }));
        (request.title, request.rounds) = (Some(self.title.to_string()), self.rounds.map(i64::from));
        request.system = Some(if self.swiss { System::Swiss } else { System::RoundRobin });
        (request.size, request.k, request.move_ms) =
            (Some(self.size.into()), Some(k.into()), Some(self.move_time.into()));
        (request.opening, request.rated, request.listed) = (Some(self.opening), Some(self.rated), Some(self.listed));
        request
    }
}

fn millis(text: &str) -> Result<u32, &'static str> {
    let text = text.trim().replace(',', ".");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = [("ms", 1.0), ("", 1000.0), ("s", 1000.0), ("m", 60_000.0), ("min", 60_000.0)]
        .into_iter()
        .find(|it| it.0 == unit);
    let millis = number.trim().parse::<f64>().ok().zip(unit).map(|(number, (_, unit))| (number * unit).round() as u32);
    millis.ok_or("expected seconds, such as 10 or 0.5, or a time such as 500ms or 2min")
}
