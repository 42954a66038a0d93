//! The organiser's client: it creates or finds the tournament, and enters the bots that it runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use oxo_bot_client::{Bot, RunOptions, Strategy, Thinker};
use oxo_client::{Connection, Link, Login, Update};
use oxo_protocol::{
    BotFault, FollowTournament, HasRuleset, HostEntrant, InTournament, Name, PlayerId, Rename, Reply, Request, System,
    Tournament, TournamentId,
};
use oxo_rules::{Ruleset, VariantSet};
use oxo_submissions::{Fault, Sandbox, Submission, append_to_log};
use tokio::task::JoinSet;

use crate::bot_log;
use crate::conditions::{Conditions, Timing};
use crate::out_folder::OutFolder;
use crate::plan::{Plan, terms};
use crate::player::SubmissionPlayer;
use crate::yardstick::Yardstick;

/// Games between hosted bots for each core. The second keeps the core busy while the first one's move is committed.
const GAMES_PER_CORE: usize = 2;
/// The same, if moves are paced. A game then leaves its core idle most of the time.
const PACED_GAMES_PER_CORE: usize = 8;

/// What a run has to tell its user.
pub enum News<'a> {
    /// A submission cannot start. Its log is at this path.
    CannotStart(&'a Name, &'a Fault, PathBuf),
    /// A ladder has taken on this version of a submission.
    NewVersion(&'a Name, &'a str),
    /// The tournament as it is now.
    Progress(&'a Tournament),
    /// Something has gone wrong that the run can go on without.
    Warning(anyhow::Error),
}

pub struct Organiser {
    pub out: Arc<OutFolder>,
    pub tournament: Tournament,
    pub(crate) plan: Plan,
    pub(crate) connection: Connection,
    /// The only source of `tournament`. If it also made requests, a reply could overtake an earlier update.
    follower: Connection,
    conditions: Arc<Conditions>,
    ruleset: Ruleset,
    /// Each ends only if its bot cannot go on.
    bots: JoinSet<anyhow::Error>,
    pub(crate) news: Arc<dyn Fn(News<'_>) + Send + Sync>,
}

/// A submission as it was when it was taken in.
pub(crate) struct Accepted {
    pub original: Submission,
    /// The copy that plays, and its version.
    pub copy: Result<(Submission, String), Fault>,
}

impl Organiser {
    /// Creates the tournament, or finds the one that `out` was begun with. `submissions` must be the same as then.
    pub async fn open(
        plan: Plan,
        out: OutFolder,
        sandbox: Sandbox,
        submissions: &[Submission],
        news: impl Fn(News<'_>) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (mut request, is_ladder) = (plan.request.clone(), plan.request.system == Some(System::Ladder));
        let run = out.begin_or_resume(terms(&plan, &sandbox, submissions), plan.seed)?;
        let games = plan.cores.count() * if plan.pace.is_zero() { GAMES_PER_CORE } else { PACED_GAMES_PER_CORE };
        (request.key, request.seed, request.hosted_games) =
            (Some(run.key), Some(run.seed), Some(games.min(128) as i64));
        let mut connection = sign_in(&plan, &out, Login::guest(plan.organiser.as_str()), "organiser").await?;
        let id = connection.ask_tournament(Request::CreateTournament(Box::new(request))).await?.summary.tournament;
        let mut follower = sign_in(&plan, &out, Login::guest(plan.organiser.as_str()), "organiser").await?;
        let tournament = follower.ask_tournament(Request::Tournament(FollowTournament::new(id, Some(true)))).await?;

        let settings = &tournament.summary.settings;
        let timing = Timing::Hosted { move_time: Duration::from_millis(settings.move_ms), pace: plan.pace };
        let conditions =
            Conditions { sandbox, cores: plan.cores.clone(), seed: run.seed, seeds_by_game_id: is_ladder, timing };
        let (out, conditions, ruleset, news) =
            (Arc::new(out), Arc::new(conditions), settings.ruleset()?, Arc::new(news));
        Ok(Self { out, tournament, plan, connection, follower, conditions, ruleset, bots: JoinSet::new(), news })
    }

    pub(crate) fn id(&self) -> TournamentId {
        self.tournament.summary.tournament
    }

    pub fn seed(&self) -> u64 {
        self.conditions.seed
    }

    /// A link that signs one browser in as the organiser, and opens `page`.
    pub async fn private_link(&mut self, page: &str) -> Result<String> {
        match self.connection.ask(Request::Transfer).await? {
            Reply::Transfer { code, .. } => Ok(Link::private(page, &code)),
            _ => Err(anyhow!("the server sent no transfer code")),
        }
    }

    /// Stops the bots where they are, with no forfeit, and ends their processes.
    pub async fn stop(mut self) {
        self.conditions.sandbox.stop.store(true, Relaxed);
        self.bots.shutdown().await;
    }

    /// Waits until the tournament has changed.
    pub(crate) async fn next_change(&mut self) -> Result<()> {
        loop {
            tokio::select! {
                update = self.follower.next() => if let Update::Tournament(tournament) = update? {
                    self.tournament = *tournament;
                    return Ok(());
                },
                // A connection that is not read stops answering the server's pings.
                update = self.connection.next() => drop(update?),
                Some(ended) = self.bots.join_next() => return Err(ended?),
            }
        }
    }

    pub(crate) fn accept(&self, original: &Submission) -> Accepted {
        // What is no bot is not copied, and starting it says why.
        let copy =
            original.kind().map_or_else(|| Ok((original.clone(), "none".into())), |_| self.out.snapshot(original));
        Accepted {
            copy: copy.map_err(|error| Fault::crashed(&format!("it cannot be copied: {error}"))),
            original: original.clone(),
        }
    }

    /// Tries to start a submission. If it cannot, that is reported and logged, and the reason is returned.
    pub(crate) async fn check(&self, Accepted { original, copy }: &Accepted) -> Option<BotFault> {
        let (copy, conditions, ruleset) = (copy.clone(), Arc::clone(&self.conditions), self.ruleset.clone());
        let check = move |core| oxo_submissions::check(&copy?.0, &conditions.sandbox, &ruleset, core);
        let (fault, log) = (self.conditions.cores.run(check).await.err()?, self.out.log(original));
        if let Err(error) = append_to_log(&log, &format!("{}== It cannot start: {fault}\n", fault.output)) {
            (self.news)(News::Warning(anyhow!("cannot write {}: {error}", log.display())));
        }
        (self.news)(News::CannotStart(&original.name, &fault, log));
        Some(fault.public())
    }

    pub(crate) fn player_for(&self, Accepted { original, copy }: &Accepted) -> Arc<SubmissionPlayer> {
        let (out, log, bot, news) =
            (Arc::clone(&self.out), self.out.log(original), original.path.clone(), Arc::clone(&self.news));
        let has_warned = std::sync::Once::new();
        let submission = copy.as_ref().map_or(original, |(copy, _)| copy).clone();
        SubmissionPlayer::new(submission, Arc::clone(&self.conditions), move |note| {
            if let Err(error) = append_to_log(&log, &bot_log::lines_for(note, &bot, &out)) {
                has_warned.call_once(|| news(News::Warning(anyhow!("cannot write {}: {error}", log.display()))));
            }
        })
    }

    pub(crate) async fn enter_yardsticks(&mut self) -> Result<()> {
        for level in self.plan.yardsticks.clone() {
            let connection = self.sign_in_bot(&Yardstick::name(level), &format!("level: {level}")).await?;
            self.enter(connection, Yardstick::new(level, Arc::clone(&self.conditions)), None).await?;
        }
        Ok(())
    }

    /// Signs a bot in. It is the same player in every run in this folder that uses the same `identity`.
    pub(crate) async fn sign_in_bot(&self, name: &Name, identity: &str) -> Result<Connection> {
        let mut connection = sign_in(&self.plan, &self.out, Login::bot(name.as_str()), identity).await?;
        if self.plan.is_own_server && connection.welcome().who.tag.is_some() {
            // A claimed name is shown without a tag. If it is too like another, the tag stays.
            match connection.ask(Request::ClaimName(Rename::new(name.to_string()))).await {
                Ok(_) | Err(oxo_client::Error::Refused(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(connection)
    }

    /// Enters a bot, and lets it play from now on. One that the organiser has removed is left out.
    pub(crate) async fn enter(
        &mut self,
        mut connection: Connection,
        strategy: Arc<dyn Strategy>,
        fault: Option<BotFault>,
    ) -> Result<()> {
        let who = connection.welcome().who.clone();
        self.host(who.player, fault).await?;
        match connection.ask_tournament(Request::EnterTournament(InTournament::new(self.id()))).await {
            Ok(_) => {}
            Err(oxo_client::Error::Refused(refusal)) => {
                (self.news)(News::Warning(anyhow!("{} is not entered: {}", who.name, refusal.message)));
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        }
        let mut options = RunOptions::default();
        options.tournament = Some(self.id());
        let bot = Bot::new(connection, Thinker::of_strategy(strategy));
        self.bots.spawn(async move {
            let Err(error) = bot.run_forever(options, |_| {}).await;
            anyhow!(error).context(format!("{} cannot play on", who.name))
        });
        Ok(())
    }

    /// Tells the server that this client runs a bot, and whether that can start.
    pub(crate) async fn host(&mut self, player: PlayerId, fault: Option<BotFault>) -> Result<()> {
        let hosted =
            self.connection.ask_tournament(Request::HostEntrant(HostEntrant::new(self.id(), player, fault))).await;
        hosted.map(drop).context("the server does not let this command run a tournament's bots")
    }
}

pub(crate) async fn sign_in(plan: &Plan, out: &OutFolder, login: Login, identity: &str) -> Result<Connection> {
    let tokens = out.tokens(identity);
    let unusable = || format!("cannot use {}", tokens.path().display());
    let login = login.with_access(plan.access_code.clone()).with_variants(VariantSet::all());
    let connection =
        Connection::open(plan.server.clone(), &login.with_tokens(tokens.load().with_context(unusable)?)).await?;
    tokens.save(&connection.welcome().token).with_context(unusable)?;
    Ok(connection)
}
