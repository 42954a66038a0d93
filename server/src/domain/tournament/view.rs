//! Converts a tournament to the protocol's types, which clients receive, and to the summary that the store keeps for
//! lists.

use oxo_protocol::{
    self as wire, Handle, HasRuleset, PlayerId, Points, System, TournamentId, TournamentSettings, TournamentStatus,
    TournamentSummary,
};
use serde::{Deserialize, Serialize};

use super::event::PairingSystem;
use super::standings::{StandingsRow, points};
use super::{Pairing, PairingGame, Settings, Tournament};
use crate::domain::room::Fault;

/// The summary of a tournament that lists show. It is stored as JSON, so like the events it must stay readable forever.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Listing {
    #[serde(rename = "charter")]
    pub settings: Settings,
    entrants: usize,
    #[serde(rename = "stage")]
    status: StoredStatus,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStatus {
    Open,
    Running,
    Finished,
    Cancelled,
}

impl Listing {
    pub(crate) fn status(&self) -> TournamentStatus {
        match self.status {
            StoredStatus::Open => TournamentStatus::Open,
            StoredStatus::Running => TournamentStatus::Running,
            StoredStatus::Finished => TournamentStatus::Finished,
            StoredStatus::Cancelled => TournamentStatus::Cancelled,
        }
    }

    pub(crate) fn summary(&self, tournament: TournamentId, organiser: Handle) -> TournamentSummary {
        let Settings { created_ms, ref title, system, size, k, move_ms, opening, rated, listed, .. } = self.settings;
        let (system, rounds, round_ms) = match system {
            PairingSystem::RoundRobin => (System::RoundRobin, None, None),
            PairingSystem::Swiss { rounds } => (System::Swiss, rounds, None),
            PairingSystem::Ladder { round_ms } => (System::Ladder, None, Some(round_ms)),
        };
        let mut settings = TournamentSettings::new(title.clone(), system, size, k, move_ms);
        (settings.rounds, settings.opening, settings.rated, settings.listed) = (rounds, opening, rated, listed);
        settings.round_ms = round_ms;
        self.settings.whole_ruleset.iter().for_each(|ruleset| settings.set_ruleset(ruleset));
        TournamentSummary::new(tournament, organiser, self.status(), self.entrants, created_ms, settings)
    }
}

impl Tournament {
    pub(crate) fn listing(&self) -> Listing {
        let status = match self.status() {
            TournamentStatus::Open => StoredStatus::Open,
            TournamentStatus::Running => StoredStatus::Running,
            TournamentStatus::Finished => StoredStatus::Finished,
            TournamentStatus::Cancelled => StoredStatus::Cancelled,
        };
        Listing { settings: self.settings.clone(), entrants: self.entrants.len(), status }
    }

    /// The whole tournament for clients, with its entrants in the order of the standings.
    pub(crate) fn view(
        &self,
        name: impl Fn(PlayerId) -> Handle,
        is_online: impl Fn(PlayerId) -> bool,
    ) -> wire::Tournament {
        let (rows, mut places) = (self.standings(), vec![0; self.entrants.len()]);
        rows.iter().enumerate().for_each(|(place, row)| places[row.entrant] = place);
        let entrant = |row: &StandingsRow| {
            let entrant = self.entrants[row.entrant];
            let [points, buchholz, sonneborn_berger] =
                [row.points, row.buchholz, row.sonneborn_berger].map(|quarters| Points { quarters });
            let mut shown = wire::Entrant::new(row.rank, name(entrant.player), points, row.results.tally);
            (shown.buchholz, shown.sonneborn_berger) = (buchholz, sonneborn_berger);
            (shown.forfeits, shown.forfeit_wins) = (row.results.forfeits, row.results.forfeit_wins);
            (shown.hosted, shown.fault) = (self.is_hosted(entrant), self.fault_of(entrant).map(Fault::to_wire));
            shown.ladder = self.ladder.as_ref().map(|ladder| ladder.record(entrant.player).to_wire());
            let first_round = self.round_number() + 1 - self.rounds_paired();
            shown.byes =
                (first_round..).zip(&self.byes).filter(|&(_, &bye)| bye == Some(row.entrant)).map(|it| it.0).collect();
            shown.online = is_online(entrant.player);
            (shown.away, shown.out) = (entrant.is_away() && !entrant.is_out, entrant.is_out);
            shown
        };
        let pairing = |pairing: &Pairing| {
            let game_view = |game: usize| {
                let scores = pairing.score(game, 0).zip(pairing.score(game, 1)).map(|(a, b)| [points(a), points(b)]);
                let PairingGame { room, outcome, .. } = pairing.games[game];
                let mut shown = wire::Leg::new(room, scores, outcome.map(|it| it.why.into()));
                shown.detail = outcome.and(pairing.details[game].clone());
                shown
            };
            wire::Pairing::new(pairing.round, pairing.sides.map(|index| places[index]), [0, 1].map(game_view))
        };
        let summary = self.listing().summary(self.id, name(self.settings.organiser));
        let (entrants, pairings) = (rows.iter().map(entrant).collect(), self.pairings.iter().map(pairing).collect());
        let mut view = wire::Tournament::new(summary, self.planned_rounds(), entrants, pairings);
        (view.next_run, view.next_round_ms) = (self.next_run, self.next_round_ms());
        view
    }
}
