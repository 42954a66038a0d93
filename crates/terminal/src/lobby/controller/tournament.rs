//! Following a tournament, playing in it and organising it.

use oxo_client::{Locate, ServerUrl, TokenFile};
use oxo_protocol::limits::PAGE_MAX;
use oxo_protocol::{
    CreateTournament, FollowTournament, HasRuleset, InTournament, RemoveEntrant, ReplayPairing, Reply, Request,
    Tournament, TournamentId, TournamentStatus, TournamentSummary, Tournaments,
};
use serde_json::json;

use super::Controller;
use super::page::Page;
use crate::error::{Error, Halt};
use crate::lobby::action::TournamentAction;
use crate::lobby::frontend::Frontend;
use crate::lobby::pages::tournament::running_game_of;
use crate::text;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    /// Creates or finds the tournament that the command line describes, and runs the lobby on its standings.
    pub(super) async fn organise_tournament(&mut self) -> Result<(), Halt> {
        let options = &self.connector.options;
        let (organising, linked) =
            (options.tournament.clone().unwrap_or_default(), options.link.as_ref().and_then(|it| it.tournament));
        if let Some(address) = &organising.hosted_at {
            // The token is also saved under the public address, so that the shared link signs this user in as the
            // organiser from any terminal on this machine.
            let tokens = TokenFile::new(&options.config_folder, Some(address), &self.connector.online_name());
            tokens.save(&self.session.connection.welcome().token).map_err(Error::in_file(tokens.path()))?;
        }
        let id = match linked {
            Some(id) => id,
            None => self.find_or_create(organising.request).await?,
        };
        self.open_tournament(id, false).await?;
        self.run().await
    }

    /// Returns the user's unfinished tournament with the same settings if there is one, and otherwise creates one.
    async fn find_or_create(&mut self, request: CreateTournament) -> Result<TournamentId, Error> {
        let mut own = Tournaments::default();
        (own.mine, own.limit) = (Some(true), Some(PAGE_MAX));
        let Reply::Tournaments(own) = self.request(Request::Tournaments(own)).await? else {
            return Err(Error::expected_reply("tournaments"));
        };
        let is_same = |it: &&TournamentSummary| {
            let (asked, has) = (json!(request), json!(it.settings));
            let has_same_settings =
                has.as_object().is_some_and(|has| has.iter().all(|(field, value)| asked[field] == *value));
            // The settings leave out what a plain game lacks, such as a variant, so the rulesets are compared too.
            has_same_settings
                && it.settings.ruleset() == request.ruleset()
                && it.organiser.player == self.me.player
                && !it.status.is_over()
        };
        if let Some(unfinished) = own.tournaments.iter().find(is_same) {
            self.frontend.notify("Going on with your unfinished tournament. For another, give a new --title.".into());
            return Ok(unfinished.tournament);
        }
        let has_title = |it: &&TournamentSummary| Some(it.settings.title.to_string()) == request.title;
        if let Some(earlier) = own.tournaments.iter().find(has_title).map(|it| it.tournament) {
            self.frontend
                .notify(format!("This is a new one. For the earlier one of that title: oxo tournament {earlier}"));
        }
        let created = self.session.connection.ask_tournament(Request::CreateTournament(Box::new(request))).await?;
        Ok(created.summary.tournament)
    }

    pub(super) async fn open_tournament(&mut self, id: TournamentId, should_enter: bool) -> Result<(), Error> {
        self.follow_tournament(id).await?;
        self.navigate_to(Page::Standings);
        if should_enter {
            match self.send_tournament_action(TournamentAction::Enter).await {
                Err(error) if !error.is_fatal() => self.frontend.notify(error.to_sentence()),
                entered => entered?,
            }
        }
        self.game_to_join = self.tournament.as_ref().and_then(|it| running_game_of(it, self.me.player));
        Ok(())
    }

    /// Subscribes to a tournament's updates, in place of any other tournament's.
    async fn follow_tournament(&mut self, tournament: TournamentId) -> Result<(), Error> {
        self.unfollow_tournament();
        let request = Request::Tournament(FollowTournament::new(tournament, Some(true)));
        self.tournament = Some(self.session.connection.ask_tournament(request).await?);
        Ok(())
    }

    pub(super) fn unfollow_tournament(&mut self) {
        if let Some(Tournament { summary, .. }) = self.tournament.take() {
            self.session.connection.send(Request::Tournament(FollowTournament::new(summary.tournament, Some(false))));
        }
    }

    /// Stores a new snapshot of the followed tournament, and returns a message for each new entrant.
    pub(super) fn apply_tournament_update(&mut self, new: Tournament) -> Vec<String> {
        let Some(old) = self.tournament.take_if(|old| old.summary.tournament == new.summary.tournament) else {
            return Vec::new();
        };
        let newcomers =
            new.entrants.iter().filter(|it| old.entrants.iter().all(|known| known.who.player != it.who.player));
        let messages = newcomers.map(|it| format!("{} has entered.", text::label(&it.who))).collect();
        // The `matched` notice may have been lost in a reconnect, so the snapshot is searched for the user's game.
        let game = running_game_of(&new, self.me.player).filter(|&room| Some(room) != self.last_room);
        self.game_to_join = self.game_to_join.or(game);
        self.next_run = new.next_run.filter(|_| old.next_run.is_none()).or(self.next_run);
        self.tournament = Some(new);
        messages
    }

    /// Does what needs no input from the user: switches to a new run, updates the exit message, and starts the
    /// tournament once it has enough entrants.
    pub(super) async fn advance_tournament(&mut self) -> Result<(), Error> {
        if let Some(next) = self.next_run.take() {
            self.follow_tournament(next).await?;
        }
        let (Some(Tournament { summary, .. }), Some(organising)) =
            (&self.tournament, &mut self.connector.options.tournament)
        else {
            return Ok(());
        };
        let should_start = summary.status == TournamentStatus::Open
            && organising.start_at.take_if(|count| summary.players >= *count).is_some();
        let flags =
            String::from_iter(organising.resume_flags.iter().map(|word| format!(" {}", text::shell_quoted(word))));
        let exit_message = match (&organising.hosted_at, self.session.location.server()) {
            (None, Some(server)) => {
                format!(
                    "It goes on without you. To return: oxo tournament {}{flags}",
                    server.tournament(summary.tournament)
                )
            }
            _ => format!(
                "It is saved. Add --results standings to print how it stands, or return to it with: oxo tournament {}{flags}",
                summary.tournament
            ),
        };
        self.frontend
            .set_exit_message((!summary.status.is_over() || organising.hosted_at.is_some()).then_some(exit_message));
        if should_start { self.send_tournament_action(TournamentAction::Start).await } else { Ok(()) }
    }

    /// Sends the action, after asking for confirmation if it cannot be undone.
    pub(super) async fn run_tournament_action(&mut self, action: TournamentAction) -> Result<(), Halt> {
        let question = match action {
            TournamentAction::Cancel => Some("Cancel the tournament for good?"),
            TournamentAction::Remove(_) => Some("Remove them for good, forfeiting their remaining games?"),
            TournamentAction::Withdraw => Some("Withdraw, forfeiting your remaining games?"),
            TournamentAction::Replay(_) => Some("Play the forfeited games again, now?"),
            TournamentAction::Enter | TournamentAction::Start | TournamentAction::Repeat => None,
        };
        if let Some(question) = question
            && !self.confirm(question).await?
        {
            return Ok(());
        }
        self.send_tournament_action(action).await?;
        self.page_stack.pop_if(|page| matches!(page, Page::Entrant(_)));
        Ok(())
    }

    async fn send_tournament_action(&mut self, action: TournamentAction) -> Result<(), Error> {
        let Some(tournament) = self.tournament.as_ref().map(|it| it.summary.tournament) else { return Ok(()) };
        let request = match action {
            TournamentAction::Enter => Request::EnterTournament(InTournament::new(tournament)),
            TournamentAction::Withdraw => Request::LeaveTournament(InTournament::new(tournament)),
            TournamentAction::Start => Request::StartTournament(InTournament::new(tournament)),
            TournamentAction::Cancel => Request::CancelTournament(InTournament::new(tournament)),
            TournamentAction::Repeat => Request::RepeatTournament(InTournament::new(tournament)),
            TournamentAction::Remove(player) => Request::RemoveEntrant(RemoveEntrant::new(tournament, player)),
            TournamentAction::Replay(pairing) => Request::ReplayPairing(ReplayPairing::new(tournament, pairing)),
        };
        // The reply to `Repeat` describes the new run, which is the one to follow.
        let current_run = self.session.connection.ask_tournament(request).await?.summary.tournament;
        self.follow_tournament(current_run).await
    }

    /// The server's address as other machines reach it.
    pub(super) fn public_address(&self) -> Option<&ServerUrl> {
        let hosted_at = self.connector.options.tournament.as_ref().and_then(|it| it.hosted_at.as_ref());
        hosted_at.or(self.session.location.server())
    }

    /// Whether the user may quit. It asks first if quitting would stop the tournament's server.
    pub(super) async fn confirm_quit(&mut self) -> Result<bool, Halt> {
        Ok(!self.connector.options.is_hosting()
            || self.confirm("This program is the tournament's server. Stop it?").await?)
    }
}
