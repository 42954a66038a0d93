//! `oxo tournament`: opens or resumes a tournament in the terminal client, and starts a server for it if none is given.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use oxo_client::{Link, ServerUrl};
use oxo_host::Host;
use oxo_host::OfflineServer;
use oxo_protocol::limits::{INITIAL_MS, ROUND_ROBIN_ENTRANTS, SWISS_ENTRANTS};
use oxo_protocol::{
    CreateTournament, HasRuleset, Name, Reply, System, Title, Tournament, TournamentId, TournamentSettings,
};
use oxo_server::{Config, Database, OpenError, StartError};
use oxo_terminal::{Options, TournamentOptions};

use crate::error::usage_error;
use crate::flags::access_code::AccessCodeFlag;
use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::database::DatabaseFlag;
use crate::flags::duration;
use crate::{listen_address, output, terminal_client};

const DEFAULT_LISTEN: &str = "0.0.0.0:8080";

/// Run a tournament for bots and people
///
/// Without --server, this command is the server too, for every machine on your network.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A tournament to return to or follow: its link or id. Without one, a new one opens
    #[arg(conflicts_with_all = [
        "title", "system", "rounds", "BoardFlags", "move_time", "random_openings", "rated", "listed",
    ])]
    link: Option<Link>,
    /// Print its results and exit
    #[arg(long, value_name = "WHICH", requires = "link", ignore_case = true)]
    results: Option<ResultsFormat>,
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
    access: AccessCodeFlag,
    /// A server that is running already: host:port or a URL
    #[arg(long, value_name = "URL", help_heading = "Server")]
    server: Option<ServerUrl>,
    /// Otherwise, where to listen
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_LISTEN, value_parser = listen_address::parse_listen_address)]
    #[arg(conflicts_with = "server", help_heading = "Server")]
    listen: SocketAddr,
    /// And the SQLite file [default: that of `oxo serve`]
    #[arg(long, env = "OXO_DB", value_name = "PATH", hide_env_values = true, help_heading = "Server")]
    db: Option<PathBuf>,
    #[command(flatten)]
    settings: NewTournamentFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A new tournament")]
struct NewTournamentFlags {
    /// What it is called
    #[arg(long, default_value = TournamentSettings::USUAL_TITLE)]
    title: Title,
    /// Who meets whom
    #[arg(long, default_value = "round-robin", ignore_case = true)]
    system: PairingSystem,
    /// The most rounds of a Swiss tournament [default: enough for the entrants]
    #[arg(long, value_name = "N")]
    rounds: Option<u8>,
    #[command(flatten)]
    board: BoardFlags,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration::parse)]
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
enum PairingSystem {
    /// Everyone meets everyone
    #[value(alias = "round_robin")]
    RoundRobin,
    /// In each round, those who stand closest and have not met
    Swiss,
}

#[derive(Clone, Copy, ValueEnum)]
enum ResultsFormat {
    /// As CSV
    Standings,
    /// Every game, as CSV
    Games,
    /// All of it
    Json,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let (mut options, offline) = terminal_client::prepare()?;
    // clap does not enforce `requires = "link"` when a flag that conflicts with the link is given.
    ensure!(
        arguments.results.is_none() || arguments.link.is_some(),
        usage_error("--results needs a tournament's link or id")
    );
    let mut tournament_options = TournamentOptions::default();
    (tournament_options.resume_flags, tournament_options.start_at) =
        (arguments.flags_to_resume(), arguments.start_at.map(usize::from));
    tournament_options.request = arguments.settings.request(tournament_options.start_at)?;
    let mut link = arguments.link;
    options.server = link.as_ref().and_then(|link| link.server.clone()).or(arguments.server);
    (options.name, options.access_code) = (arguments.name, arguments.access.code());
    if let Some(link) = &mut link {
        link.tournament = Some(link.tournament_or_id().ok_or_else(|| usage_error("that link names no tournament"))?);
    }
    let id = link.as_ref().and_then(|link| link.tournament);
    options.link = link;

    let mut embedded_server = None;
    if options.server.is_none() {
        let listen = if arguments.results.is_some() { ([127, 0, 0, 1], 0).into() } else { arguments.listen };
        let file =
            DatabaseFlag { db: arguments.db }.resolve_sqlite("start `oxo serve` on it, and name that with --server")?;
        let mut config = Config::new(listen, Database::Sqlite(file));
        config.policy.access_code = arguments.access.code();
        let (url, host) = start_or_find_server(config).await?;
        tournament_options.hosted_at =
            host.as_ref().map(|host| lan_url(&host.address().to_string()).unwrap_or(host.url()));
        options.server = Some(url);
        embedded_server = host.map(Host::spawn);
    }
    options.tournament = Some(tournament_options);
    let result = match arguments.results.zip(id) {
        Some((format, id)) => print_results(format, options, offline, id).await,
        None => terminal_client::run_client(options, offline, arguments.plain).await,
    };
    if let Some(embedded_server) = embedded_server {
        embedded_server.stop().await;
    }
    result.map_err(|error| match (error.downcast_ref(), id) {
        (Some(oxo_terminal::Error::Client(oxo_client::Error::Unreachable { .. })), Some(id)) => {
            anyhow!("{error}. If this command was its server, name it by its id: oxo tournament {id}")
        }
        _ => error,
    })
}

/// Starts a server in this process and returns it with its URL. If another process already serves the same database,
/// returns only that server's URL.
async fn start_or_find_server(config: Config) -> Result<(ServerUrl, Option<Host>)> {
    match Host::start(config).await {
        Ok(host) => Ok((host.url(), Some(host))),
        Err(StartError::Database(OpenError::InUse { address: Some(address), .. })) => {
            Ok((lan_url(&address).map_or_else(|| address.parse(), Ok)?, None))
        }
        Err(error @ StartError::Listen(..)) => {
            bail!("{error}; use that server with --server, or another port with --listen")
        }
        Err(error) => Err(error.into()),
    }
}

async fn print_results(
    format: ResultsFormat,
    options: Options,
    offline: OfflineServer,
    id: TournamentId,
) -> Result<()> {
    let tournament: Tournament = oxo_terminal::fetch_tournament(options, offline, id).await?;
    let text = match format {
        ResultsFormat::Standings => oxo_records::standings_csv(&tournament),
        ResultsFormat::Games => oxo_records::games_csv(&tournament),
        ResultsFormat::Json => serde_json::to_string_pretty(&Reply::Tournament(Box::new(tournament)))? + "\n",
    };
    Ok(output::print(text)?)
}

/// Returns the URL at which other machines can reach a server bound to `listening`, or `None` if they cannot.
fn lan_url(listening: &str) -> Option<ServerUrl> {
    listen_address::lan_urls("http", listen_address::parse_listen_address(listening).ok()?).first()?.parse().ok()
}

impl Arguments {
    /// Returns the flags that a later `oxo tournament` needs to resume this one. Without them the bots would not find
    /// the server again, or the user would not be recognised as the organiser.
    fn flags_to_resume(&self) -> Vec<String> {
        let is_hosting = self.server.is_none() && self.link.as_ref().is_none_or(|link| link.server.is_none());
        let listen = Some(self.listen.to_string()).filter(|address| address != DEFAULT_LISTEN);
        let flags = [
            ("--name", self.name.as_ref().map(Name::to_string)),
            ("--db", self.db.as_ref().map(|path| path.display().to_string()).filter(|_| is_hosting)),
            ("--listen", listen),
            ("--access-code", self.access.code().map(|code| code.reveal().into()).filter(|_| is_hosting)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}

impl NewTournamentFlags {
    /// Validates the flags and builds the request. It leaves no field to the server's defaults, so that it can be
    /// compared with the settings of an existing tournament.
    fn request(self, start_at: Option<usize>) -> Result<CreateTournament> {
        let (mut request, is_swiss) = (
            CreateTournament::default().with_ruleset(&self.board.ruleset(USUAL_SIZE)?),
            self.system == PairingSystem::Swiss,
        );
        ensure!(is_swiss || self.rounds.is_none(), usage_error("--rounds is for --system swiss"));
        let max_entrants = if is_swiss { SWISS_ENTRANTS } else { ROUND_ROBIN_ENTRANTS };
        ensure!(
            start_at <= Some(max_entrants),
            usage_error(format!("--start-at can be at most {max_entrants} with this --system"))
        );
        let [shortest, longest] = [INITIAL_MS.start(), INITIAL_MS.end()].map(|&ms| Duration::from_millis(ms as u64));
        let range = format!("--move-time must be from {} to {}", duration::format(shortest), duration::format(longest));
        ensure!((shortest..=longest).contains(&self.move_time), usage_error(range));
        (request.title, request.rounds) = (Some(self.title.to_string()), self.rounds.map(i64::from));
        request.system = Some(if is_swiss { System::Swiss } else { System::RoundRobin });
        (request.move_ms, request.opening) = (Some(self.move_time.as_millis() as i64), Some(self.random_openings));
        (request.rated, request.listed) = (Some(self.rated), Some(self.listed));
        Ok(request)
    }
}
