//! Hints and reviews. The server knows no strategy, so it passes them on to an analyst.

use std::sync::Arc;

use futures::future::BoxFuture;
use oxo_protocol::{ErrorCode, Finding, Hint, Refusal, Reply};
use oxo_rules::Game;

use crate::outbound::Responder;

/// Judges positions for a server. It must think on threads of its own.
pub trait Analyst: std::fmt::Debug + Send + Sync {
    /// For a game that is not over. `None` if it failed.
    fn hint(&self, game: Game) -> BoxFuture<'static, Option<Hint>>;
    /// `None` if it failed.
    fn review(&self, game: Game) -> BoxFuture<'static, Option<Vec<Finding>>>;
}

pub(crate) enum Question {
    Hint(Game),
    Review(Game),
}

pub(crate) struct Analyses(pub Option<Arc<dyn Analyst>>);

impl Analyses {
    /// Answers from a task of its own, so that neither the socket nor the room waits.
    pub(crate) fn answer(&self, question: Question, responder: Responder) {
        let refuse = |code, message| Err(Refusal::new(code, message));
        let Some(analyst) = self.0.clone() else {
            return responder.answer(refuse(ErrorCode::NotAllowed, "This server gives no hints or reviews."));
        };
        tokio::spawn(async move {
            let reply = match question {
                Question::Hint(game) => analyst.hint(game).await.map(Reply::Hint),
                Question::Review(game) => analyst.review(game).await.map(|findings| Reply::Review { findings }),
            };

            responder.answer(
                reply.map_or_else(|| refuse(ErrorCode::NotAllowed, "The engine could not judge that game."), Ok),
            );
        });
    }
}
