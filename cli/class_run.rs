//! What `tournament --bots` and `ladder` share: the folder of bots, the server, and the organiser's client.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use oxo_protocol::{CreateTournament, Name, System, printable};
use oxo_runner::{Cores, News, Organiser, OutFolder, Plan};
use oxo_submissions::{Folder, Submission};

use crate::bot_feedback::shown;
use crate::embedded_server::{self, EmbeddedServer};
use crate::error::usage_error;
use crate::flags::hosted_bots::HostedBotFlags;
use crate::flags::server::ServerFlags;
use crate::output;

/// The run's own server lets its organiser fetch every game as soon as it ends.
const READ_LIMITS: [&str; 2] = ["reads-per-player=20000/1m", "reads-per-address=40000/1m"];

pub(crate) struct ClassRun {
    pub organiser: Organiser,
    server: EmbeddedServer,
}

pub(crate) struct Settings<'a> {
    pub bots: Option<&'a Path>,
    pub out: &'a Path,
    pub organiser: Option<Name>,
    pub request: CreateTournament,
    pub hosted: &'a HostedBotFlags,
    pub server: &'a ServerFlags,
    /// Whether other machines take part, which would not find the server again on another port.
    pub needs_port: bool,
}

/// Lists the submissions in `bots`, and says which files are left out.
pub(crate) fn read_folder(bots: &Path, out: &Path) -> Result<Vec<Submission>> {
    let folder = bots.canonicalize().with_context(|| format!("cannot read {}", shown(bots)))?;
    ensure!(out.canonicalize().ok() != Some(folder), usage_error("--out must be another folder than --bots"));
    let Folder { submissions, skipped } =
        Folder::read(bots, out).with_context(|| format!("cannot read {}", shown(bots)))?;
    skipped.iter().for_each(|path| output::print_error(format!("{} is left out, as it is a document.", shown(path))));
    Ok(submissions)
}

impl ClassRun {
    /// `submissions` are those that a resumed run must still have.
    pub(crate) async fn open(
        settings: Settings<'_>,
        submissions: &[Submission],
        news: impl Fn(News<'_>) + Send + Sync + 'static,
    ) -> Result<Self> {
        let Settings { bots, hosted, server: flags, request, .. } = settings;
        let out = OutFolder::open(settings.out)?;
        let hidden = bots.into_iter().chain([settings.out]).map(Into::into).collect();
        let is_own_server = flags.server.is_none() && flags.db.is_none();
        let sandbox = hosted.sandbox.sandbox(hidden, bots.is_some())?;
        for submission in submissions {
            sandbox
                .require_interpreter(submission)
                .map_err(|cause| anyhow!("cannot run {}: {cause}", submission.name))?;
        }
        let server = match &flags.server {
            Some(url) => EmbeddedServer::elsewhere(url.clone()),
            None => {
                flags.db.iter().for_each(|db| output::print_status(format!("The games are kept in {}.", shown(db))));
                let db = flags.db.clone().unwrap_or_else(|| out.database());
                let mut config = embedded_server::config(flags.listen, Some(db), flags.access.code())?;
                READ_LIMITS.iter().for_each(|it| config.policy.limits.set(it.parse().expect("the limit exists")));
                EmbeddedServer::start_or_find(config, !settings.needs_port && flags.has_default_listen()).await?
            }
        };
        let mut yardsticks = hosted.yardsticks.clone();
        yardsticks.sort_by_key(|level| level.name());
        yardsticks.dedup();
        let plan = Plan {
            server: server.url.clone(),
            is_own_server,
            access_code: flags.access.code(),
            organiser: settings.organiser.unwrap_or_else(|| Name::fitted("Organiser")),
            request,
            seed: hosted.seed,
            yardsticks,
            cores: Cores::new(hosted.jobs.map(usize::from)),
            pace: hosted.pace.unwrap_or_default(),
        };
        match Organiser::open(plan, out, sandbox, submissions, news).await {
            Ok(organiser) => Ok(Self { organiser, server }),
            Err(error) => {
                server.stop().await;
                Err(error)
            }
        }
    }

    /// Prints the links to hand out, and one that signs a browser in as the organiser.
    pub(crate) async fn print_links(&mut self, takes_entries: bool) -> Result<()> {
        let summary = &self.organiser.tournament.summary;
        let (link, is_ladder) =
            (self.server.public_url.tournament(summary.tournament), summary.settings.system == System::Ladder);
        output::print_status(format!("{}, with the seed {}", summary.settings.title, self.organiser.seed()));
        output::print_status(format!("  Standings: {link}\n  Projector: {link}?projector"));
        if takes_entries {
            let people = if is_ladder { "" } else { "People enter by that link. " };
            output::print_status(format!("  {people}A bot on another machine enters with: oxo bot mybot.py {link}"));
            let private = self.organiser.private_link(&link).await?;
            output::print_status(format!("  To manage it in a browser, within the hour and for you alone: {private}"));
        }
        Ok(())
    }

    pub(crate) async fn stop(self) {
        self.organiser.stop().await;
        self.server.stop().await;
    }
}

/// The line for news that is not the tournament's progress.
pub(crate) fn describe(news: &News<'_>) -> Option<String> {
    Some(printable(&match news {
        News::CannotStart(name, fault, log) => format!("{name} cannot start: {fault}. See {}", log.display()),
        News::NewVersion(name, version) => format!("{name} plays with version {version}."),
        News::Warning(error) => format!("warning: {error:#}"),
        News::Progress(_) => return None,
    }))
}
