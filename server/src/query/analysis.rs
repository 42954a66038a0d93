//! Hints and reviews. The server contains no engine, so it passes these to the [`Analyst`] in its configuration.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use oxo_protocol::{ErrorCode, Finding, Hint, PlayerId, Refusal, Reply};
use oxo_rules::{Game, Position};

use crate::outbound::Responder;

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
    Review(Position),
}

/// The server's analyst, if it has one.
#[derive(Clone)]
pub(crate) struct Analyses(pub Option<Arc<dyn Analyst>>);

impl Analyses {
    /// Answers from a task of its own, so that neither the socket nor the room waits for the search.
    pub(crate) fn answer(&self, asker: PlayerId, question: Question, responder: Responder) {
        let refuse = |code, message| Err(Refusal::new(code, message));
        let Some(analyst) = self.0.clone() else {
            return responder.answer(refuse(ErrorCode::NotAllowed, "This server gives no hints or reviews."));
        };
        let analyst = analyst.for_player(asker).unwrap_or(analyst);
        tokio::spawn(async move {
            let reply = match question {
                Question::Hint(position, on_hint) => analyst.hint_in(position).await.inspect(on_hint).map(Reply::Hint),
                Question::Review(position) => {
                    analyst.review_of(position).await.map(|findings| Reply::Review { findings })
                }
            };

            responder.answer(
                reply.map_or_else(|| refuse(ErrorCode::NotAllowed, "The engine could not judge that game."), Ok),
            );
        });
    }
}
