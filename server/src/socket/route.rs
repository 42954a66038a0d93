//! Where each request goes that is not simply for a room.

use std::sync::Arc;

use oxo_protocol::{AtSeq, ErrorCode, InTournament, ProfileQuery, Refusal, Reply, Request, RoomId, TournamentId};

use super::session::Session;
use crate::analysis::Question;
use crate::create::create_room;
use crate::lobby::Wish;
use crate::peer::Topic;
use crate::players::Player;
use crate::room::{Kind, Rejection};
use crate::tournament::Command;
use crate::{archive, browse, challenge, director};

/// Whoever it names answers, while the socket goes on to its next request.
pub(super) enum Route {
    Answered(Box<Reply>),
    ToNewRoom(RoomId),
    /// By way of the room, which knows the position.
    Hint(AtSeq),
    ToAnalyst(Box<Question>),
    ToTournament(TournamentId, director::Ask),
    ToMatchmaker(Wish),
    ToLobby {
        follow: Option<bool>,
    },
}

const OK: Reply = Reply::Ok { seq: None };

impl Session {
    pub(super) async fn route(&self, request: Request, player: &Arc<Player>) -> Result<Route, Refusal> {
        let direct = |InTournament { tournament }, command| Route::ToTournament(tournament, director::Ask::Do(command));
        match &request {
            Request::Seek(_) | Request::Unseek => self.require_caught_up(Topic::Seek)?,
            Request::Stay(_) => self.require_caught_up(Topic::Stay)?,
            Request::Tournament(it) => self.require_caught_up(Topic::Tournament(it.tournament))?,
            _ => {}
        }
        Ok(match request {
            Request::Create(create) => Route::ToNewRoom(create_room(&self.app, player, &create).await?),
            Request::Hint(at) => self.require_no_contest(player).await.map(|()| Route::Hint(at))?,
            Request::Review(review) => {
                self.require_no_contest(player).await?;
                Route::ToAnalyst(Box::new(Question::Review(review.game()?)))
            }
            Request::Lobby(lobby) => Route::ToLobby { follow: lobby.follow },
            Request::Seek(seek) => Route::ToMatchmaker(Wish::Seek(Box::new(seek))),
            Request::Unseek => Route::ToMatchmaker(Wish::Unseek),
            Request::Stay(stay) => {
                // Anyone else is refused.
                if player.kind() == Kind::Bot {
                    self.remind(player).await?;
                }
                Route::ToMatchmaker(Wish::Stay(stay))
            }
            Request::CreateTournament(create) => Route::ToTournament(
                director::create(&self.app, player.id, *create).await?,
                director::Ask::Show { follow: None },
            ),
            Request::Tournament(it) => Route::ToTournament(it.tournament, director::Ask::Show { follow: it.follow }),
            Request::RepeatTournament(it) => Route::ToTournament(it.tournament, director::Ask::Repeat),
            Request::EnterTournament(it) => direct(it, Command::Enter(player.kind())),
            Request::LeaveTournament(it) => direct(it, Command::Withdraw),
            Request::StartTournament(it) => direct(it, Command::Start),
            Request::CancelTournament(it) => direct(it, Command::Cancel),
            Request::RemoveEntrant(it) => {
                direct(InTournament { tournament: it.tournament }, Command::Remove(it.player))
            }
            Request::ReplayPairing(it) => {
                direct(InTournament { tournament: it.tournament }, Command::Replay { pairing: it.pairing })
            }
            other => Route::Answered(Box::new(self.answer(other, player).await?)),
        })
    }

    /// The requests that concern no actor.
    async fn answer(&self, request: Request, player: &Arc<Player>) -> Result<Reply, Refusal> {
        let (app, id, asker) = (&self.app, player.id, Some(player.id));
        Ok(match request {
            Request::Games(games) => Reply::Games(app.store.browse(move |db| browse::games(db, asker, games)).await?),
            Request::Replay(replay) => Reply::Record(Box::new(archive::state_of(app, replay.game, asker).await?)),
            Request::Export(export) => Reply::Export(archive::export(app, id, export).await?),
            Request::Ratings(of) => {
                let (game, ratings) = app.store.browse(move |db| browse::ratings(db, of.game)).await?;
                Reply::Ratings { game, ratings }
            }
            Request::Profile(ProfileQuery { player }) => {
                browse::profile(app, asker, player.unwrap_or_else(|| id.0.to_string())).await?
            }
            Request::Leaderboard(query) => browse::leaderboard(app, query).await?,
            Request::Tournaments(query) => {
                Reply::Tournaments(app.store.browse(move |db| browse::tournaments(db, asker, query)).await?)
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
        challenge::tell_what_waits(&self.app, player.id, &self.peer).await?;
        Ok(OK)
    }

    /// In any room, or the position could be set up in another.
    async fn require_no_contest(&self, player: &Player) -> Result<(), Refusal> {
        let id = player.id;
        if self.app.store.read(move |db| db.is_in_contest(id)).await? {
            let rule = "There are no hints or reviews while you are playing a rated game, or one in a tournament.";
            return Err(Rejection::NotAllowed(rule).into());
        }
        Ok(())
    }
}
