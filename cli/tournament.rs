//! `oxo tournament`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use oxo_client::{Link, ServerUrl};
use oxo_protocol::{CreateTournament, Name, Reply, System, Title, Tournament, TournamentSettings};
use oxo_server::{Config, Database, OpenError, StartError};
use oxo_terminal::{Directing, Options};

use crate::access::Access;
use crate::board::Board;
use crate::database::DatabaseFlag;
use crate::failure::usage;
use crate::host::Host;
use crate::offline::Offline;
use crate::{network, output, terminal, time};

/// Run a tournament for bots and people
///
/// Without --server, this command is the server too, for every machine on your network.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A tournament to return to or follow: its link or id. Without one, a new one opens
    #[arg(conflicts_with_all = ["title", "system", "rounds", "Board", "move_time", "random_openings", "rated", "listed"])]
    link: Option<Link>,
    /// Print its results and exit
    #[arg(long, value_name = "WHICH", requires = "link", ignore_case = true)]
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
    #[arg(long, env = "OXO_DB", value_name = "PATH", hide_env_values = true, help_heading = "Server")]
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
    /// Who meets whom
    #[arg(long, default_value = "round-robin", ignore_case = true)]
    system: Pairing,
    /// The most rounds of a Swiss tournament [default: enough for the entrants]
    #[arg(long, value_name = "N")]
    rounds: Option<u8>,
    #[command(flatten)]
    board: Board,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = time::parse)]
    move_time: Duration,
    /// Start both games of each pairing from the same few random moves
    #[arg(long)]
    random_openings: bool,
    /// Rate its games
    #[arg(long)]
    rated: bool,
    /// Show it and its games in the lobby
    #[arg(long)]
    listed: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Pairing {
    /// Everyone meets everyone
    #[value(alias = "round_robin")]
    RoundRobin,
    /// In each round, those who stand closest and have not met
    Swiss,
}

#[derive(Clone, Copy, ValueEnum)]
enum Results {
    /// As CSV
    Standings,
    /// Every game, as CSV
    Games,
    /// All of it
    Json,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let (mut options, offline) = terminal::surroundings()?;
    let (mut directing, mut link) = (Directing::default(), arguments.link);
    (directing.request, directing.start_at) = (arguments.settings.request()?, arguments.start_at.map(usize::from));
    options.server = link.as_ref().and_then(|link| link.server.clone()).or(arguments.server);
    directing.flags.extend(arguments.name.iter().flat_map(|name| ["--name".into(), name.to_string()]));
    (options.name, options.access_code) = (arguments.name, arguments.access.code());
    let mut id = None;
    if let Some(link) = &mut link {
        id = Some(
            *link.tournament.insert(link.tournament_or_id().ok_or_else(|| usage("that link names no tournament"))?),
        );
    }
    options.link = link;

    let mut hosting = None;
    if options.server.is_none() {
        let listen = if arguments.results.is_some() { ([127, 0, 0, 1], 0).into() } else { arguments.listen };
        let is_named = arguments.db.is_some();
        let file = DatabaseFlag { db: arguments.db }.file("start `oxo serve` on it, and name that with --server")?;
        directing.flags.extend(is_named.then(|| ["--db".into(), file.display().to_string()]).into_iter().flatten());
        let mut config = Config::new(listen, Database::Sqlite(file));
        config.policy.access_code = arguments.access.code();
        match Host::start(config).await {
            Ok(host) => {
                directing.hosted_at = Some(public_address(&host.address().to_string()).unwrap_or(host.url()));
                options.server = Some(host.url());
                hosting = Some(host.spawn());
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
        None => terminal::open_client(options, offline, arguments.plain).await,
    };
    if let Some(hosting) = hosting {
        hosting.stop().await;
    }
    outcome
}

async fn print(format: Results, options: Options, offline: Offline, id: oxo_protocol::TournamentId) -> Result<()> {
    let tournament: Tournament = oxo_terminal::fetch_tournament(options, offline, id).await?;
    let text = match format {
        Results::Standings => oxo_records::standings_csv(&tournament),
        Results::Games => oxo_records::games_csv(&tournament),
        Results::Json => serde_json::to_string_pretty(&Reply::Tournament(Box::new(tournament)))? + "\n",
    };
    Ok(output::text(text)?)
}

/// `None` if no other machine can reach a server that listens there.
fn public_address(listening: &str) -> Option<ServerUrl> {
    network::links("http", network::address(listening).ok()?).first()?.parse().ok()
}

impl Settings {
    /// With nothing left to the server's defaults, so that it can be held against a tournament that exists.
    fn request(self) -> Result<CreateTournament> {
        let (mut request, rules, is_swiss) =
            (CreateTournament::default(), self.board.rules()?, self.system == Pairing::Swiss);
        ensure!(is_swiss || self.rounds.is_none(), usage("--rounds is for --system swiss"));
        (request.title, request.rounds) = (Some(self.title.to_string()), self.rounds.map(i64::from));
        request.system = Some(if is_swiss { System::Swiss } else { System::RoundRobin });
        (request.size, request.k) = (Some(rules.size().into()), Some(rules.k().into()));
        (request.move_ms, request.opening) = (Some(self.move_time.as_millis() as i64), Some(self.random_openings));
        (request.rated, request.listed) = (Some(self.rated), Some(self.listed));
        Ok(request)
    }
}
