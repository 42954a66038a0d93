//! Where each request goes that is not simply for a room.

use std::sync::Arc;

use oxo_protocol::{ErrorCode, ProfileQuery, Refusal, Reply, Request};

use super::session::Session;
use crate::cluster::routed_request::RoutedRequest;
use crate::domain::room::{PlayerKind, Rejection};
use crate::domain::tournament::Command;
use crate::lobby::MatchRequest;
use crate::outbound::Topic;
use crate::players::Player;
use crate::query;
use crate::query::analysis::Question;
use crate::query::reminders;
use crate::query::rooms as archive;
use crate::rooms::actor::RoomRequest;
use crate::rooms::create::create_room;
use crate::tournaments;

/// Whoever it names answers, while the socket goes on to its next request.
pub(super) enum Route {
    Answered(Box<Reply>),
    ToOwner(RoutedRequest),
    ToAnalyst(Box<Question>),
    ToLobby { follow: Option<bool> },
}

const OK: Reply = Reply::Ok { seq: None };

impl Session {
    pub(super) async fn route(&self, request: Request, player: &Arc<Player>) -> Result<Route, Refusal> {
        let to_director = |tournament, ask| Route::ToOwner(RoutedRequest::Tournament(tournament, ask));
        let direct = |tournament, command| to_director(tournament, tournaments::TournamentRequest::Do(command));
        let wish = |wish| Route::ToOwner(RoutedRequest::MatchRequest(wish));
        match &request {
            Request::Seek(_) | Request::Unseek => self.require_caught_up(Topic::Seek)?,
            Request::Stay(_) => self.require_caught_up(Topic::Stay)?,
            Request::Tournament(it) => self.require_caught_up(Topic::Tournament(it.tournament))?,
            _ => {}
        }
        Ok(match request {
            Request::Create(create) => {
                Route::ToOwner(RoutedRequest::Room(create_room(&self.app, player, &create).await?, RoomRequest::Watch))
            }
            Request::Hint(at) => {
                self.require_no_contest(player).await?;
                // By way of the room, which knows the position.
                Route::ToOwner(RoutedRequest::Hint(at.room, at.seq))
            }
            Request::Review(review) => {
                self.require_no_contest(player).await?;
                Route::ToAnalyst(Box::new(Question::Review(review.game()?)))
            }
            Request::Lobby(lobby) => Route::ToLobby { follow: lobby.follow },
            Request::Seek(seek) => wish(MatchRequest::Seek(Box::new(seek))),
            Request::Unseek => wish(MatchRequest::Unseek),
            Request::Stay(stay) => {
                // Anyone else is refused.
                if player.kind() == PlayerKind::Bot {
                    self.remind(player).await?;
                }
                wish(MatchRequest::Stay(stay))
            }
            Request::CreateTournament(create) => to_director(
                tournaments::create(&self.app, player.id, *create).await?,
                tournaments::TournamentRequest::Show { follow: None },
            ),
            Request::Tournament(it) => {
                to_director(it.tournament, tournaments::TournamentRequest::Show { follow: it.follow })
            }
            Request::RepeatTournament(it) => to_director(it.tournament, tournaments::TournamentRequest::Repeat),
            Request::EnterTournament(it) => direct(it.tournament, Command::Enter(player.kind())),
            Request::LeaveTournament(it) => direct(it.tournament, Command::Withdraw),
            Request::StartTournament(it) => direct(it.tournament, Command::Start),
            Request::CancelTournament(it) => direct(it.tournament, Command::Cancel),
            Request::RemoveEntrant(it) => direct(it.tournament, Command::Remove(it.player)),
            Request::ReplayPairing(it) => direct(it.tournament, Command::Replay { pairing: it.pairing }),
            other => Route::Answered(Box::new(self.answer(other, player).await?)),
        })
    }

    /// The requests that concern no actor.
    async fn answer(&self, request: Request, player: &Arc<Player>) -> Result<Reply, Refusal> {
        let (app, id, asker) = (&self.app, player.id, Some(player.id));
        Ok(match request {
            Request::Games(games) => Reply::Games(app.store.query(move |db| query::games(db, asker, games)).await?),
            Request::Replay(replay) => {
                Reply::Record(Box::new(archive::state_of(&app.store, &app.players, replay.game, asker).await?))
            }
            Request::Export(export) => Reply::Export(archive::export(&app.store, &app.players, id, export).await?),
            Request::Ratings(of) => {
                let (game, ratings) = app.store.query(move |db| query::ratings(db, of.game)).await?;
                Reply::Ratings { game, ratings }
            }
            Request::Profile(ProfileQuery { player, .. }) => {
                query::profile(&app.store, &app.players, asker, player.unwrap_or_else(|| id.0.to_string())).await?
            }
            Request::Leaderboard(query) => query::leaderboard(&app.store, app.counts_by_name, query).await?,
            Request::Tournaments(query) => {
                Reply::Tournaments(app.store.query(move |db| query::tournaments(db, asker, query)).await?)
            }
            Request::Remind => self.remind(player).await?,
            Request::Hello(_) => return Err(Rejection::NotAllowed("This socket has said `hello` already.").into()),
            other => match self.manage_account(other, player).await? {
                Some(reply) => reply,
                None => return Err(Refusal::new(ErrorCode::BadMessage, "This server does not serve that `type`.")),
            },
        })
    }

    async fn remind(&self, player: &Player) -> Result<Reply, Refusal> {
        // In this order, so that what falls due in between is told twice rather than never.
        player.remind_on(&self.peer);
        if let Some(cluster) = &self.app.cluster {
            cluster.be_heard().await;
        }
        reminders::tell_what_waits(&self.app.store, player.id, &self.peer).await?;
        Ok(OK)
    }

    /// In any room, or the position could be set up in another.
    async fn require_no_contest(&self, player: &Player) -> Result<(), Refusal> {
        let id = player.id;
        if self.app.store.read(move |db| db.is_in_competitive_game(id)).await? {
            let rule = "There are no hints or reviews while you are playing a rated game, or one in a tournament.";
            return Err(Rejection::NotAllowed(rule).into());
        }
        Ok(())
    }
}
