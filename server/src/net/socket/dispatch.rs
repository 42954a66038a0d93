//! Sends each request of a signed-in player to the part of the server that answers it.

use std::sync::Arc;

use oxo_protocol::{ErrorCode, Follow, HasRuleset, ProfileQuery, Refusal, Reply, Request, RoomId, State};

use super::session::{Handlers, SocketSession};
use crate::common::format::Format;
use crate::common::uptime::wall_ms;
use crate::domain::room::{Fault, PlayerKind, Rejection, require_known};
use crate::domain::tournament::Command;
use crate::outbound::{Responder, Subscription};
use crate::players::Player;
use crate::query::{Question, reminders};
use crate::routing::{Envelope, MatchRequest, RoomRequest, RoutedRequest, TournamentRequest};
use crate::tournaments;

/// Who answers a request. An actor or the analyst does so later, while the socket goes on to its next request.
enum Destination {
    Actor(RoutedRequest),
    Analyst(Box<Question>),
    Lobby(Follow),
    /// The reply is known already.
    Answered(Box<Reply>),
}

impl SocketSession {
    /// Checks a request against the player's limits, and dispatches it.
    pub(super) async fn serve(&self, request: Request, player: Arc<Player>, mut responder: Responder) {
        // The earlier search gives its permits back first.
        if matches!(request, Request::Analyze(_) | Request::StopAnalysis) {
            Box::pin(self.handlers.analyses.stop(&self.socket)).await;
        }
        if let Err(refusal) = self.check_limits(&request, &player, &mut responder).await {
            return responder.answer(Err(refusal));
        }
        let destination = match RoomRequest::of(&request) {
            Some((room, request)) => self.room_destination(room, request),
            // Boxed, so that a move does not allocate the large future that the other requests need.
            None => Box::pin(self.destination(request, &player)).await,
        };
        let Handlers { router, analyses, lobby, .. } = &*self.handlers;
        match destination {
            Ok(Destination::Actor(request)) => {
                router.send(Envelope::Request { request, player: Some(player), responder }).await
            }
            Ok(Destination::Analyst(question)) => analyses.answer(player.id, *question, responder),
            Ok(Destination::Lobby(follow)) => Box::pin(lobby.answer(follow, responder)).await,
            Ok(Destination::Answered(reply)) if matches!(*reply, Reply::Export(_)) => {
                Box::pin(responder.answer_large(Ok(*reply))).await
            }
            Ok(Destination::Answered(reply)) => responder.answer(Ok(*reply)),
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    fn room_destination(&self, room: RoomId, request: RoomRequest) -> Result<Destination, Refusal> {
        let require = |subscription| self.require_not_lost(subscription).map_err(|it| it.in_room(room, None));
        require(Subscription::Room(room))?;
        if let RoomRequest::Mute(_) = request {
            require(Subscription::Mute(room))?;
        }
        let request = request.fit_to(self.handlers.store.format()).map_err(|it| it.in_room(room, None))?;
        Ok(Destination::Actor(RoutedRequest::Room(room, request)))
    }

    /// Finds the destination of a request that is not simply for a room, and does any work that comes before that.
    async fn destination(&self, request: Request, player: &Arc<Player>) -> Result<Destination, Refusal> {
        let to_tournament = |id, request| Destination::Actor(RoutedRequest::Tournament(id, request));
        let command = |id, command| to_tournament(id, TournamentRequest::Command(command));
        let to_matchmaker = |request: MatchRequest| {
            request.fit_to(self.handlers.store.format()).map(|it| Destination::Actor(RoutedRequest::Match(it)))
        };
        match &request {
            Request::Seek(_) | Request::Unseek => self.require_not_lost(Subscription::Seek)?,
            Request::Stay(_) => self.require_not_lost(Subscription::Stay)?,
            Request::Tournament(it) => self.require_not_lost(Subscription::Tournament(it.tournament))?,
            _ => {}
        }
        Ok(match request {
            Request::Create(create) => {
                let room = self.handlers.room_creator.create(player, self.socket.variants(), &create).await?;
                Destination::Actor(RoutedRequest::Room(room, RoomRequest::Watch))
            }
            Request::Hint(at) => {
                self.require_no_competitive_game(player).await?;
                Destination::Actor(RoutedRequest::Hint(at.room, at.seq))
            }
            Request::Review(review) => {
                self.require_no_competitive_game(player).await?;
                Destination::Analyst(Box::new(Question::Review {
                    position: review.position()?,
                    wants_chances: review.chances,
                }))
            }
            Request::Analyze(analyze) => {
                self.require_no_competitive_game(player).await?;
                Destination::Analyst(Box::new(Question::best_lines(&analyze)?))
            }
            Request::Lobby(follow) => Destination::Lobby(follow),
            Request::Seek(seek) => to_matchmaker(MatchRequest::Seek(Box::new(seek)))?,
            Request::Unseek => to_matchmaker(MatchRequest::Unseek)?,
            Request::Stay(stay) => {
                // A resident bot plays from reminders. The matchmaker refuses anyone who is not a bot.
                if player.kind() == PlayerKind::Bot {
                    self.enable_reminders(player).await?;
                }
                to_matchmaker(MatchRequest::Stay(stay))?
            }
            Request::CreateTournament(create) => {
                let id = tournaments::create(&self.handlers.store, player.id, *create).await?;
                to_tournament(id, TournamentRequest::Show(Follow::default()))
            }
            Request::Tournament(it) => {
                let mut follow = Follow::new(it.follow);
                follow.patches = it.patches;
                to_tournament(it.tournament, TournamentRequest::Show(follow))
            }
            Request::RepeatTournament(it) => to_tournament(it.tournament, TournamentRequest::Repeat),
            Request::EnterTournament(it) => command(it.tournament, Command::Enter(player.kind())),
            Request::LeaveTournament(it) => command(it.tournament, Command::Withdraw),
            Request::StartTournament(it) => command(it.tournament, Command::Start),
            Request::CancelTournament(it) => command(it.tournament, Command::Cancel),
            Request::RemoveEntrant(it) => command(it.tournament, Command::Remove(it.player)),
            Request::ReplayPairing(it) => command(it.tournament, Command::Replay { pairing: it.pairing }),
            Request::HostEntrant(it) => {
                self.handlers.store.format().require(Format::V2)?;
                let fault = it.fault.as_ref().map(Fault::of).transpose()?;
                command(it.tournament, Command::Host { player: it.player, fault })
            }
            Request::SetVersion(it) => {
                self.handlers.store.format().require(Format::V2)?;
                let bad_label = |error| Refusal::new(ErrorCode::BadMessage, format!("Field `version`: {error}"));
                let label = it.version.parse().map_err(bad_label)?;
                command(it.tournament, Command::SetVersion { label, at_ms: wall_ms() })
            }
            other => Destination::Answered(Box::new(self.answer(other, player).await?)),
        })
    }

    /// Answers a request that needs no actor.
    async fn answer(&self, request: Request, player: &Arc<Player>) -> Result<Reply, Refusal> {
        let (queries, asker) = (&self.handlers.queries, Some(player.id));
        match request {
            Request::Games(games) => queries.games(asker, games).await,
            Request::Replay(replay) => {
                let record = queries.game_state(asker, replay.game).await?;
                // An older client would take even a finished game for a plain one, and could name the wrong winner.
                require_known(self.socket.variants(), &record.ruleset().map_err(Rejection::from)?)?;
                Ok(Reply::Record(Box::new(record)))
            }
            Request::Export(export) => queries.export(player.id, export).await,
            Request::StopAnalysis => Ok(Reply::Ok { seq: None }),
            Request::Position(game) => Ok(Reply::Record(Box::new(State::of_position(&game.position()?)))),
            Request::Library(request) => {
                queries.library(player.id, request, self.admission.limits().library_quota()).await
            }
            Request::OpenSaved(it) => queries.saved_game(player.id, it.saved).await,
            Request::DeleteSaved(it) => queries.delete_saved(player.id, it.saved).await,
            Request::Puzzle(query) => queries.puzzle(player.id, query).await,
            Request::Solve(request) => queries.solve(player.id, request).await,
            Request::Ratings(of) => queries.ratings(of.game).await,
            Request::Profile(ProfileQuery { player: name, .. }) => {
                queries.profile(asker, name.unwrap_or_else(|| player.id.0.to_string())).await
            }
            Request::Leaderboard(query) => queries.leaderboard(query).await,
            Request::Tournaments(query) => queries.tournaments(asker, query).await,
            Request::Remind => self.enable_reminders(player).await.map(|()| Reply::Ok { seq: None }),
            other => self.manage_account(other, player).await,
        }
    }

    async fn enable_reminders(&self, player: &Player) -> Result<(), Refusal> {
        // Subscribing comes first, so that something which falls due in between is sent twice rather than never.
        player.enable_reminders(&self.socket).await;
        Ok(reminders::send_pending(&self.handlers.store, player.id, &self.socket).await?)
    }

    /// Refuses the engine's help during a rated or tournament game. This applies in every room, or the player could
    /// set their position up in another.
    async fn require_no_competitive_game(&self, player: &Player) -> Result<(), Refusal> {
        let id = player.id;
        if self.handlers.store.read_for_play(move |db| db.is_in_competitive_game(id)).await? {
            let rule = "There are no hints or reviews while you are playing a rated game, or one in a tournament.";
            return Err(Rejection::NotAllowed(rule).into());
        }
        Ok(())
    }

    /// Refuses a request that concerns a subscription which was lost and is being restored. Otherwise its `ok` could
    /// arrive before its event, or the restoring could bring back what the request has just cancelled.
    fn require_not_lost(&self, subscription: Subscription) -> Result<(), Refusal> {
        if self.socket.has_lost(subscription) {
            let message = "That is moving to another machine. Send the request again.";
            return Err(Refusal::new(ErrorCode::Unavailable, message));
        }
        Ok(())
    }
}
