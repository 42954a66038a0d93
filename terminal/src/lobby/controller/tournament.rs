//! Following a tournament, taking part in it, and running it.

use oxo_client::{Locate, ServerUrl, TokenFile};
use oxo_protocol::limits::PAGE_MAX;
use oxo_protocol::{
    CreateTournament, FollowTournament, InTournament, RemoveEntrant, ReplayPairing, Reply, Request, Tournament,
    TournamentId, TournamentStatus, TournamentSummary, Tournaments,
};
use serde_json::json;

use super::page::Page;
use super::{Front, Hall};
use crate::error::{Error, Halt};
use crate::lobby::action::Order;
use crate::lobby::pages::tournament::running_game_of;
use crate::text;

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    /// Opens or finds the tournament that the command line describes, and stays with it.
    pub(super) async fn direct(&mut self) -> Result<(), Halt> {
        let options = &self.desk.options;
        let (directing, linked) =
            (options.directing.clone().unwrap_or_default(), options.link.as_ref().and_then(|it| it.tournament));
        if let Some(address) = &directing.hosted_at {
            // So that the link that is handed out leads to the organiser here, from any terminal.
            let tokens = TokenFile::new(&options.config_folder, Some(address), &self.desk.online_name());
            tokens.save(&self.visit.connection.welcome().token).map_err(Error::in_file(tokens.path()))?;
        }
        let id = match linked {
            Some(id) => id,
            None => self.find_or_create(directing.request).await?,
        };
        self.open_tournament(id, false).await?;
        self.run().await
    }

    async fn find_or_create(&mut self, request: CreateTournament) -> Result<TournamentId, Error> {
        let mut own = Tournaments::default();
        (own.mine, own.limit) = (Some(true), Some(PAGE_MAX));
        let Reply::Tournaments(own) = self.ask(Request::Tournaments(own)).await? else {
            return Err(Error::expected("tournaments"));
        };
        let is_same = |it: &&TournamentSummary| {
            let (asked, has) = (json!(request), json!(it.settings));
            let is_alike = has.as_object().is_some_and(|has| has.iter().all(|(field, value)| asked[field] == *value));
            is_alike && it.organiser.player == self.me.player && !it.status.is_over()
        };
        if let Some(unfinished) = own.tournaments.iter().find(is_same) {
            self.front.say("Going on with your unfinished tournament. For another, give a new --title.".into());
            return Ok(unfinished.tournament);
        }
        let has_title = |it: &&TournamentSummary| Some(it.settings.title.to_string()) == request.title;
        if let Some(earlier) = own.tournaments.iter().find(has_title).map(|it| it.tournament) {
            self.front.say(format!("This is a new one. For the earlier one of that title: oxo tournament {earlier}"));
        }
        Ok(self.visit.connection.ask_tournament(Request::CreateTournament(Box::new(request))).await?.summary.tournament)
    }

    pub(super) async fn open_tournament(&mut self, id: TournamentId, enters: bool) -> Result<(), Error> {
        self.follow(id).await?;
        self.turn_to(Page::Standings);
        if enters {
            match self.send_order(Order::Enter).await {
                Err(error) if !error.is_final() => self.front.say(error.sentence()),
                entered => entered?,
            }
        }
        self.summons = self.tournament.as_ref().and_then(|it| running_game_of(it, self.me.player));
        Ok(())
    }

    async fn follow(&mut self, tournament: TournamentId) -> Result<(), Error> {
        self.unfollow();
        let request = Request::Tournament(FollowTournament::new(tournament, Some(true)));
        self.tournament = Some(self.visit.connection.ask_tournament(request).await?);
        Ok(())
    }

    pub(super) fn unfollow(&mut self) {
        if let Some(Tournament { summary, .. }) = self.tournament.take() {
            self.visit.connection.send(Request::Tournament(FollowTournament::new(summary.tournament, Some(false))));
        }
    }

    /// Returns what there is to tell the user.
    pub(super) fn on_tournament(&mut self, new: Tournament) -> Vec<String> {
        let Some(old) = self.tournament.take_if(|old| old.summary.tournament == new.summary.tournament) else {
            return Vec::new();
        };
        let newcomers =
            new.entrants.iter().filter(|it| old.entrants.iter().all(|known| known.who.player != it.who.player));
        let news = newcomers.map(|it| format!("{} has entered.", text::labelled(&it.who))).collect();
        // Word of a game may have been lost with the connection.
        let game = running_game_of(&new, self.me.player).filter(|&room| Some(room) != self.last_room);
        (self.summons, self.goes_on_in) =
            (self.summons.or(game), new.next_run.filter(|_| old.next_run.is_none()).or(self.goes_on_in));
        self.tournament = Some(new);
        news
    }

    /// Goes along to the next run, and starts the tournament if it is to start by itself.
    pub(super) async fn keep_up_with_tournament(&mut self) -> Result<(), Error> {
        if let Some(next) = self.goes_on_in.take() {
            self.follow(next).await?;
        }
        let (Some(Tournament { summary, .. }), Some(directing)) = (&self.tournament, &mut self.desk.options.directing)
        else {
            return Ok(());
        };
        let is_full = summary.status == TournamentStatus::Open
            && directing.start_at.take_if(|count| summary.players >= *count).is_some();
        let flags = String::from_iter(directing.flags.iter().map(|word| format!(" {}", text::quoted(word))));
        let how = match (&directing.hosted_at, self.visit.place.server()) {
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
        self.front.part_with((!summary.status.is_over() || directing.hosted_at.is_some()).then_some(how));
        if is_full { self.send_order(Order::Start).await } else { Ok(()) }
    }

    pub(super) async fn order(&mut self, order: Order) -> Result<(), Halt> {
        let question = match order {
            Order::Cancel => Some("Cancel the tournament for good?"),
            Order::Remove(_) => Some("Remove them for good, forfeiting their remaining games?"),
            Order::Withdraw => Some("Withdraw, forfeiting your remaining games?"),
            Order::Replay(_) => Some("Play the forfeited games again, now?"),
            Order::Enter | Order::Start | Order::Repeat => None,
        };
        if let Some(question) = question
            && !self.confirm(question).await?
        {
            return Ok(());
        }
        self.send_order(order).await?;
        self.pages.pop_if(|page| matches!(page, Page::Entrant(_)));
        Ok(())
    }

    async fn send_order(&mut self, order: Order) -> Result<(), Error> {
        let Some(tournament) = self.tournament.as_ref().map(|it| it.summary.tournament) else { return Ok(()) };
        let request = match order {
            Order::Enter => Request::EnterTournament(InTournament::new(tournament)),
            Order::Withdraw => Request::LeaveTournament(InTournament::new(tournament)),
            Order::Start => Request::StartTournament(InTournament::new(tournament)),
            Order::Cancel => Request::CancelTournament(InTournament::new(tournament)),
            Order::Repeat => Request::RepeatTournament(InTournament::new(tournament)),
            Order::Remove(player) => Request::RemoveEntrant(RemoveEntrant::new(tournament, player)),
            Order::Replay(pairing) => Request::ReplayPairing(ReplayPairing::new(tournament, pairing)),
        };
        let answered_by = self.visit.connection.ask_tournament(request).await?.summary.tournament;
        self.follow(answered_by).await
    }

    /// The server as others reach it.
    pub(super) fn public_address(&self) -> Option<&ServerUrl> {
        self.desk.options.directing.as_ref().and_then(|it| it.hosted_at.as_ref()).or(self.visit.place.server())
    }

    pub(super) async fn may_leave(&mut self) -> Result<bool, Halt> {
        Ok(!self.desk.options.is_hosting() || self.confirm("This program is the tournament's server. Stop it?").await?)
    }
}
