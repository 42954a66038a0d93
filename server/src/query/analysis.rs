//! Hints, analyses and reviews. The server contains no engine, so it passes these to the [`Analyst`] in its configuration.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use oxo_protocol::{Analysis, Analyze, ErrorCode, Finding, Hint, PlayerId, Refusal, Reply, Reviewed, ServerMessage};
use oxo_rules::{Game, Position};

use oxo_protocol::limits::ANALYSIS_LINES;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::common::constants::{ANALYSIS_TIME, FOLLOWED_ANALYSIS_TIME};
use crate::outbound::{Responder, SocketHandle, frame};

/// The engine that a server asks for hints and reviews. It must search on threads of its own, as the futures that it
/// returns are polled on those that serve sockets.
pub trait Analyst: std::fmt::Debug + Send + Sync {
    /// The best move in a game that is not over, or `None` if the search failed.
    fn hint(&self, game: Game) -> BoxFuture<'static, Option<Hint>>;
    /// The mistakes that were made in a game, or `None` if the search failed.
    fn review(&self, game: Game) -> BoxFuture<'static, Option<Vec<Finding>>>;

    /// Like [`Self::hint`], under any ruleset. By default it passes a plain game on to that, and fails for any other.
    fn hint_in(&self, position: Position) -> BoxFuture<'static, Option<Hint>> {
        Game::of(&position).map_or_else(|| ready(None).boxed(), |game| self.hint(game))
    }

    /// Like [`Self::review`], under any ruleset. By default it passes a plain game on to that, and fails for any other.
    fn review_of(&self, position: Position) -> BoxFuture<'static, Option<Vec<Finding>>> {
        Game::of(&position).map_or_else(|| ready(None).boxed(), |game| self.review(game))
    }

    /// Like [`Self::review_of`], with the chances after each move. By default it has none.
    fn review_with_chances(&self, position: Position) -> BoxFuture<'static, Option<Reviewed>> {
        self.review_of(position).map(|findings| findings.map(Reviewed::new)).boxed()
    }

    /// The best `count` lines that a search of this `time` finds, or `None` if it failed, as it does by default. It calls
    /// `on_progress` as it deepens, and must stop when the future is dropped.
    fn best_lines(
        &self,
        _position: Position,
        _count: NonZeroUsize,
        _time: Duration,
        _on_progress: Box<dyn Fn(Analysis) + Send>,
    ) -> BoxFuture<'static, Option<Analysis>> {
        ready(None).boxed()
    }

    /// An analyst whose searches come out of this player's share of the engine. With `None`, which is the default, this
    /// analyst serves every player alike.
    fn for_player(&self, _player: PlayerId) -> Option<Arc<dyn Analyst>> {
        None
    }
}

pub(crate) type OnHint = Box<dyn FnOnce(&Hint) + Send>;

pub(crate) enum Question {
    /// The function is called with the hint before the reply is sent, to show it to others.
    Hint(Position, OnHint),
    Review {
        position: Position,
        wants_chances: bool,
    },
    BestLines {
        position: Position,
        count: NonZeroUsize,
        progress: Option<u32>,
    },
}

impl Question {
    pub(crate) fn best_lines(request: &Analyze) -> Result<Self, Refusal> {
        let count = Some(request.lines.unwrap_or(3)).filter(|&it| it <= ANALYSIS_LINES).map(usize::from);
        let bad_count =
            || Refusal::new(ErrorCode::BadMessage, format!("Field `lines` must be from 1 to {ANALYSIS_LINES}."));
        let count = count.and_then(NonZeroUsize::new).ok_or_else(bad_count)?;
        Ok(Self::BestLines { position: request.game.position()?, count, progress: request.progress })
    }
}

/// The server's analyst, if it has one.
#[derive(Clone)]
pub(crate) struct Analyses {
    analyst: Option<Arc<dyn Analyst>>,
    /// By socket, the last search that reports its progress. An entry goes when the socket stops it or closes.
    followed: Arc<DashMap<u64, (CancellationToken, JoinHandle<()>)>>,
}

impl Analyses {
    pub(crate) fn new(analyst: Option<Arc<dyn Analyst>>) -> Self {
        Self { analyst, followed: Arc::default() }
    }

    /// Answers from a task of its own, so that neither the socket nor the room waits for the search.
    pub(crate) fn answer(&self, asker: PlayerId, question: Question, responder: Responder) {
        let refuse = |code, message| Err(Refusal::new(code, message));
        let Some(analyst) = self.analyst.clone() else {
            return responder.answer(refuse(ErrorCode::NotAllowed, "This server gives no hints or reviews."));
        };
        let (analyst, stop) = (analyst.for_player(asker).unwrap_or(analyst), CancellationToken::new());
        let is_followed = matches!(question, Question::BestLines { progress: Some(_), .. });
        let (socket, stopped) = (responder.socket().id, stop.clone());
        let task = tokio::spawn(async move {
            let reply = match question {
                Question::Hint(position, on_hint) => analyst.hint_in(position).await.inspect(on_hint).map(Reply::Hint),
                Question::Review { position, wants_chances: true } => {
                    analyst.review_with_chances(position).await.map(Reply::Reviewed)
                }
                Question::Review { position, .. } => {
                    analyst.review_of(position).await.map(|findings| Reply::Review { findings })
                }
                Question::BestLines { position, count, progress: None } => {
                    analyst.best_lines(position, count, ANALYSIS_TIME, Box::new(drop)).await.map(Reply::Analysis)
                }
                Question::BestLines { position, count, progress } => {
                    let (sender, latest) = watch::channel(Analysis::default());
                    let on_progress = Box::new(move |analysis| drop(sender.send(analysis)));
                    let search = analyst.best_lines(position, count, FOLLOWED_ANALYSIS_TIME, on_progress);
                    follow(search, latest, progress, responder.socket(), stopped).await
                }
            };
            responder.answer(
                reply.map_or_else(|| refuse(ErrorCode::NotAllowed, "The engine could not judge that game."), Ok),
            );
        });
        if is_followed {
            self.followed.insert(socket, (stop, task));
        }
    }

    /// Ends the socket's search that reports its progress, if it has one, and waits until that has been answered.
    pub(crate) async fn stop(&self, socket: &SocketHandle) {
        if let Some((_, (stop, task))) = self.followed.remove(&socket.id) {
            stop.cancel();
            // If the task has panicked, its responder has answered.
            let _ = task.await;
        }
    }
}

/// Pushes each result of a search to the socket, and returns the last when the search ends or is stopped.
async fn follow(
    mut search: BoxFuture<'static, Option<Analysis>>,
    mut latest: watch::Receiver<Analysis>,
    progress: Option<u32>,
    socket: &SocketHandle,
    stopped: CancellationToken,
) -> Option<Reply> {
    let reply = |mut analysis: Analysis| {
        analysis.progress = progress;
        Reply::Analysis(analysis)
    };
    loop {
        tokio::select! {
            result = &mut search => return result.map(reply),
            () = stopped.cancelled() => return Some(reply(latest.borrow().clone())),
            Ok(()) = latest.changed() => {
                socket.send(frame(&ServerMessage::Reply { reply: reply(latest.borrow_and_update().clone()), id: None }));
            }
        }
    }
}
