//! `oxo tournament`: opens or resumes a tournament, and starts a server for it if none is given. It is shown in the
//! terminal client, unless `marking` runs a folder of bots through it.

mod marking;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use oxo_client::Link;
use oxo_host::OfflineServer;
use oxo_protocol::limits::{ROUND_ROBIN_ENTRANTS, SWISS_ENTRANTS};
use oxo_protocol::{CreateTournament, Name, Reply, System, Tournament, TournamentId, TournamentSettings};
use oxo_terminal::{Options, TournamentOptions};

use crate::embedded_server::{self, EmbeddedServer};
use crate::error::usage_error;
use crate::flags::hosted_bots::HostedBotFlags;
use crate::flags::server::ServerFlags;
use crate::flags::tournament_terms::TournamentTerms;
use crate::{output, terminal_client};

/// Run a tournament for bots and people
///
/// Without --server, this command is the server too, for every machine on your network.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("for_bots").multiple(true).requires("bots").args([
    "out", "wait", "yardsticks", "jobs", "pace", "memory", "start_time", "wrap", "no_sandbox",
]))]
pub(super) struct Arguments {
    /// A tournament to return to or follow: its link or id. Without one, a new one opens
    #[arg(conflicts_with_all = [
        "title", "system", "rounds", "BoardFlags", "move_time", "random_openings", "rated", "listed", "bots", "seed",
    ])]
    link: Option<Link>,
    /// Print its results and exit
    #[arg(long, value_name = "WHICH", requires = "link", ignore_case = true, conflicts_with = "bots")]
    results: Option<ResultsFormat>,
    /// Start as soon as this many have entered, counting those of --bots
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    start_at: Option<u16>,
    /// Your name. Each name is an organiser of its own [default: your login name]
    #[arg(long)]
    name: Option<Name>,
    /// Lines instead of a full screen. Also chosen when input or output is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten, next_help_heading = "A new tournament")]
    settings: NewTournamentFlags,
    /// Run every bot in this folder, play to the end, and write the results to --out
    #[arg(long, value_name = "DIR", requires = "out", help_heading = MARKING)]
    bots: Option<PathBuf>,
    /// Where the results, the games and the bots' logs go. If it holds an unfinished run, that goes on
    #[arg(long, value_name = "DIR", help_heading = MARKING)]
    out: Option<PathBuf>,
    /// Start when Enter is pressed, so that people and other bots can enter, and a projector can be set up
    #[arg(long, help_heading = MARKING)]
    wait: bool,
    #[command(flatten, next_help_heading = MARKING)]
    hosted: HostedBotFlags,
    #[command(flatten)]
    server: ServerFlags,
}

const MARKING: &str = "A folder of bots";

#[derive(clap::Args)]
struct NewTournamentFlags {
    #[command(flatten)]
    terms: TournamentTerms,
    /// Who meets whom
    #[arg(long, default_value = "round-robin", ignore_case = true)]
    system: PairingSystem,
    /// The most rounds of a Swiss tournament [default: enough for the entrants]
    #[arg(long, value_name = "N")]
    rounds: Option<u8>,
    /// Start both games of each pairing from the same few random moves
    #[arg(long)]
    random_openings: bool,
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
    if let Some((bots, out)) = arguments.bots.as_ref().zip(arguments.out.as_ref()) {
        return marking::run(&arguments, bots, out).await;
    }
    let (mut options, offline) = terminal_client::prepare()?;
    // clap does not enforce `requires = "link"` when a flag that conflicts with the link is given.
    ensure!(
        arguments.results.is_none() || arguments.link.is_some(),
        usage_error("--results needs a tournament's link or id")
    );
    let mut tournament_options = TournamentOptions::default();
    (tournament_options.resume_flags, tournament_options.start_at) =
        (arguments.flags_to_resume(), arguments.start_at.map(usize::from));
    tournament_options.request = arguments.request()?;
    let (mut link, flags) = (arguments.link, arguments.server);
    options.server = link.as_ref().and_then(|link| link.server.clone()).or(flags.server);
    (options.name, options.access_code) = (arguments.name, flags.access.code());
    if let Some(link) = &mut link {
        link.tournament = Some(link.tournament_or_id().ok_or_else(|| usage_error("that link names no tournament"))?);
    }
    let id = link.as_ref().and_then(|link| link.tournament);
    options.link = link;

    let mut embedded_server = None;
    if options.server.is_none() {
        let listen = if arguments.results.is_some() { ([127, 0, 0, 1], 0).into() } else { flags.listen };
        let config = embedded_server::config(listen, flags.db, flags.access.code())?;
        let server = embedded_server.insert(EmbeddedServer::start_or_find(config, false).await?);
        tournament_options.hosted_at = server.host.is_some().then(|| server.public_url.clone());
        options.server = Some(server.url.clone());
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

impl Arguments {
    /// Returns the flags that a later `oxo tournament` needs to resume this one. Without them the bots would not find
    /// the server again, or the user would not be recognised as the organiser.
    fn flags_to_resume(&self) -> Vec<String> {
        let ServerFlags { server, listen, db, access } = &self.server;
        let is_hosting = server.is_none() && self.link.as_ref().is_none_or(|link| link.server.is_none());
        let flags = [
            ("--name", self.name.as_ref().map(Name::to_string)),
            ("--db", db.as_ref().map(|path| path.display().to_string()).filter(|_| is_hosting)),
            ("--listen", (!self.server.has_default_listen()).then(|| listen.to_string())),
            ("--access-code", access.code().map(|code| code.reveal().into()).filter(|_| is_hosting)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }

    fn max_entrants(&self) -> usize {
        if self.settings.system == PairingSystem::Swiss { SWISS_ENTRANTS } else { ROUND_ROBIN_ENTRANTS }
    }

    /// Validates the flags and builds the request.
    fn request(&self) -> Result<CreateTournament> {
        let NewTournamentFlags { terms, system, rounds, random_openings } = &self.settings;
        let (mut request, is_swiss) =
            (terms.request(TournamentSettings::USUAL_TITLE)?, *system == PairingSystem::Swiss);
        ensure!(is_swiss || rounds.is_none(), usage_error("--rounds is for --system swiss"));
        ensure!(
            self.start_at.map(usize::from) <= Some(self.max_entrants()),
            usage_error(format!("--start-at can be at most {} with this --system", self.max_entrants()))
        );
        request.system = Some(if is_swiss { System::Swiss } else { System::RoundRobin });
        (request.rounds, request.opening, request.seed) =
            (rounds.map(i64::from), Some(*random_openings), self.hosted.seed);
        Ok(request)
    }
}
