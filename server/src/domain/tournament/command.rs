//! Decisions on the commands of the organiser and the entrants. A command that has already taken effect returns no
//! events, so it is safe to retry.

use oxo_protocol::limits::{INITIAL_MS, LADDER_ENTRANTS, ROUND_MS, ROUND_ROBIN_ENTRANTS, SWISS_ENTRANTS, SWISS_ROUNDS};
use oxo_protocol::{
    CreateTournament, HasRuleset, PlayerId, System, TournamentSettings, TournamentStatus, VersionLabel,
};
use oxo_rules::VariantSet;
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::event::PairingSystem;
use super::{Event, Settings, Slot, Tournament};
use crate::domain::room::{
    Fault, GameTerms, PlayerKind, Rejection, TimeControl, require_in_range, require_known, stored_ruleset,
};

/// Commands are sent between the nodes of a cluster, so their serde names are fixed.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    /// Enters the tournament, or reports back after no-shows.
    Enter(PlayerKind),
    Withdraw,
    Start,
    Cancel,
    Remove(PlayerId),
    /// Has the forfeited games of a pairing played again.
    Replay {
        pairing: usize,
    },
    /// See [`Event::Hosted`]. Like the next, it needs format 2.
    Host {
        player: PlayerId,
        fault: Option<Fault>,
    },
    /// See [`Event::Versioned`].
    SetVersion {
        label: VersionLabel,
        at_ms: i64,
    },
}

type EventsResult = Result<Vec<Event>, Rejection>;

/// Validates a request to create a tournament, and fills in the defaults.
pub(crate) fn settings(
    request: &CreateTournament,
    organiser: PlayerId,
    created_ms: i64,
) -> Result<Settings, Rejection> {
    let rounds = request.rounds.map(|rounds| require_in_range("`rounds`", rounds, SWISS_ROUNDS)).transpose()?;
    let system = match request.system.unwrap_or_default() {
        System::Swiss => PairingSystem::Swiss { rounds: rounds.map(|rounds| rounds as u32) },
        _ if rounds.is_some() => return Err(Rejection::BadSettings("Only a Swiss tournament takes `rounds`.".into())),
        System::Ladder => {
            let round_ms = request.round_ms.unwrap_or(TournamentSettings::USUAL_ROUND_MS.into());
            PairingSystem::Ladder { round_ms: require_in_range("`round_ms`", round_ms, ROUND_MS)? }
        }
        _ => PairingSystem::RoundRobin,
    };
    if request.round_ms.is_some() && request.system != Some(System::Ladder) {
        return Err(Rejection::BadSettings("Only a ladder takes `round_ms`.".into()));
    }
    let hosted_games = request.hosted_games.map(|it| require_in_range("`hosted_games`", it, 1..=SWISS_ENTRANTS as i64));
    let ruleset = request.ruleset()?;
    if request.opening == Some(true) && !ruleset.start().is_empty() {
        return Err(Rejection::BadSettings("`opening` and `start` both set the first moves. Give only one.".into()));
    }
    let rules = ruleset.rules().with_exact(false);
    let title = request.title.as_deref().unwrap_or(TournamentSettings::USUAL_TITLE).parse();
    let settings = Settings {
        organiser,
        created_ms,
        title: title.map_err(|error| Rejection::BadSettings(format!("{error}")))?,
        system,
        size: rules.size(),
        k: rules.k(),
        whole_ruleset: stored_ruleset::beyond(rules, &ruleset),
        move_ms: require_in_range(
            "`move_ms`",
            request.move_ms.unwrap_or(TournamentSettings::USUAL_MOVE_MS.into()),
            INITIAL_MS,
        )?,
        opening: request.opening.unwrap_or_default(),
        rated: request.rated.unwrap_or_default(),
        listed: request.listed.unwrap_or_default(),
        seed: request.seed,
        hosted_games: hosted_games.transpose()?,
    };
    settings.terms().map(|_| settings)
}

impl Settings {
    pub(super) fn terms(&self) -> Result<GameTerms, Rejection> {
        GameTerms::new(
            self.ruleset()?,
            Some(TimeControl { initial_ms: self.move_ms, increment_ms: 0, per_move: true }),
            self.rated,
        )
    }
}

impl Tournament {
    /// Validates a command from the player `who`, and returns the events that it causes. Nothing changes yet.
    pub(crate) fn decide(&self, who: PlayerId, command: Command, rng: &mut impl Rng) -> EventsResult {
        match command {
            Command::Enter(kind) => self.decide_enter(who, kind),
            Command::Withdraw => Ok(self.decide_withdraw(who)),
            Command::Start => self.require_organiser(who).and_then(|()| self.decide_start(rng)),
            Command::Cancel => self.require_organiser(who).and_then(|()| self.decide_cancel()),
            Command::Remove(player) => self.require_organiser(who).and_then(|()| self.decide_remove(player)),
            Command::Replay { pairing } => self.require_organiser(who).and_then(|()| self.decide_replay(pairing)),
            Command::Host { player, fault } => {
                self.require_organiser(who).and_then(|()| self.decide_host(player, fault))
            }
            Command::SetVersion { label, at_ms } => self.decide_version(who, label, at_ms),
        }
    }

    /// Refuses an entry from a client that can play only `known`, if the games need more.
    pub(crate) fn require_known_for(&self, command: &Command, known: VariantSet) -> Result<(), Rejection> {
        if matches!(command, Command::Enter(_)) { require_known(known, &self.settings.ruleset()?) } else { Ok(()) }
    }

    /// The events with which the operator closes the tournament: it is cancelled unless it is over, and unlisted.
    pub(crate) fn decide_closure(&self) -> Vec<Event> {
        let cancellation = (!self.status().is_over()).then_some(Event::Cancelled);
        cancellation.into_iter().chain(self.settings.listed.then_some(Event::Unlisted)).collect()
    }

    /// The first events of a new tournament that runs this one again, with the same settings and remaining entrants.
    pub(crate) fn decide_repeat(&self, who: PlayerId, created_ms: i64) -> EventsResult {
        self.require_organiser(who)?;
        if !self.status().is_over() {
            return Err(Rejection::NotAllowed("A tournament can be run again once it is finished or cancelled."));
        }
        let entrants =
            self.entrants.iter().filter(|it| !it.is_out).map(|it| Event::Entered { player: it.player, kind: it.kind });
        let removals = self.barred.iter().map(|&player| Event::Left { player, barred: true });
        Ok([Event::Created(Settings { created_ms, ..self.settings.clone() })]
            .into_iter()
            .chain(entrants)
            .chain(removals)
            .collect())
    }

    fn decide_enter(&self, player: PlayerId, kind: PlayerKind) -> EventsResult {
        let max_entrants = match self.settings.system {
            PairingSystem::RoundRobin => ROUND_ROBIN_ENTRANTS,
            PairingSystem::Swiss { .. } => SWISS_ENTRANTS,
            PairingSystem::Ladder { .. } => LADDER_ENTRANTS,
        };
        let is_open_ladder = self.ladder.is_some() && !self.is_cancelled;
        let status = if is_open_ladder { TournamentStatus::Open } else { self.status() };
        let refusal = match (self.index_of(player).map(|index| self.entrants[index]), status) {
            _ if self.barred.contains(&player) => "The organiser has removed you from this tournament.",
            _ if is_open_ladder && kind != PlayerKind::Bot => "Only bots can enter a ladder.",
            (Some(entrant), _) if entrant.is_out && is_open_ladder => return Ok(vec![Event::Entered { player, kind }]),
            (Some(entrant), _) if entrant.is_out => "You have withdrawn from this tournament.",
            (Some(entrant), status) if entrant.no_shows == 0 || status.is_over() => return Ok(Vec::new()),
            (None, TournamentStatus::Open) if self.entrants.len() >= max_entrants => "This tournament is full.",
            (Some(_), _) | (None, TournamentStatus::Open) => return Ok(vec![Event::Entered { player, kind }]),
            (None, TournamentStatus::Running) => "This tournament has started, and takes no more entrants.",
            (None, _) => "This tournament is over.",
        };
        Err(Rejection::NotAllowed(refusal))
    }

    fn decide_start(&self, rng: &mut impl Rng) -> EventsResult {
        match self.status() {
            TournamentStatus::Cancelled => Err(Rejection::NotAllowed("This tournament was cancelled.")),
            TournamentStatus::Running | TournamentStatus::Finished => Ok(Vec::new()),
            TournamentStatus::Open if self.entrants.len() < 2 => {
                Err(Rejection::NotAllowed("A tournament needs at least two entrants."))
            }
            TournamentStatus::Open => {
                let mut seeding: Vec<_> = self.entrants.iter().map(|entrant| entrant.player).collect();
                seeding.shuffle(&mut self.rng_for(0, rng));
                Ok(vec![Event::Started { seeding, rounds: self.planned_rounds(), byes_break_ties: true }])
            }
        }
    }

    fn decide_cancel(&self) -> EventsResult {
        match self.status() {
            TournamentStatus::Finished => Err(Rejection::NotAllowed("This tournament is finished.")),
            TournamentStatus::Cancelled => Ok(Vec::new()),
            _ => Ok(vec![Event::Cancelled]),
        }
    }

    /// Removal is allowed after the tournament is over too, to keep a player out of the next run.
    fn decide_remove(&self, player: PlayerId) -> EventsResult {
        if self.index_of(player).is_none() && !self.barred.contains(&player) {
            return Err(Rejection::NotAllowed("That player has not entered this tournament."));
        }
        Ok((!self.barred.contains(&player)).then_some(Event::Left { player, barred: true }).into_iter().collect())
    }

    fn decide_withdraw(&self, player: PlayerId) -> Vec<Event> {
        let is_in = self.index_of(player).is_some_and(|index| !self.entrants[index].is_out);
        is_in.then_some(Event::Left { player, barred: false }).into_iter().collect()
    }

    fn decide_replay(&self, pairing: usize) -> EventsResult {
        let games = self.pairings.get(pairing).ok_or(Rejection::NotAllowed("There is no such pairing."))?.games;
        let forfeited = (0..2).filter(|&game| games[game].outcome.is_some_and(|outcome| outcome.why.is_forfeit()));
        let events: Vec<_> = forfeited.map(|game| Event::Reopened { slot: Slot { pairing, game } }).collect();
        if self.ladder.is_some() {
            Err(Rejection::NotAllowed("A ladder's games are not played again."))
        } else if self.is_cancelled || self.next_run.is_some() {
            Err(Rejection::NotAllowed("This tournament was cancelled or run again, so its results stand."))
        } else if self.sides(pairing).iter().any(|entrant| entrant.is_out) {
            Err(Rejection::NotAllowed("One of that pairing's players is out of the tournament."))
        } else if events.is_empty() {
            Err(Rejection::NotAllowed("That pairing has no forfeited game."))
        } else {
            Ok(events)
        }
    }

    fn decide_host(&self, player: PlayerId, fault: Option<Fault>) -> EventsResult {
        match self.hosted.get(&player) {
            Some(known) if *known == fault => Ok(Vec::new()),
            _ if self.status().is_over() => Err(Rejection::NotAllowed("This tournament is over.")),
            None if self.hosted.len() >= SWISS_ENTRANTS => Err(Rejection::NotAllowed("This tournament is full.")),
            _ => Ok(vec![Event::Hosted { player, fault }]),
        }
    }

    fn decide_version(&self, player: PlayerId, label: VersionLabel, at_ms: i64) -> EventsResult {
        let ladder = self.ladder.as_ref().ok_or(Rejection::NotAllowed("Only a ladder keeps versions."))?;
        self.index_of(player).ok_or(Rejection::NotAllowed("Enter the ladder first."))?;
        let is_new = ladder.record(player).version() != Some(&label) && !self.is_cancelled;
        Ok(is_new.then_some(Event::Versioned { player, label, at_ms }).into_iter().collect())
    }

    fn require_organiser(&self, who: PlayerId) -> Result<(), Rejection> {
        (who == self.settings.organiser).then_some(()).ok_or(Rejection::NotAllowed("Only the organiser can do that."))
    }
}
