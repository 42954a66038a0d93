//! A connection that stays open in the background, so that the server's notices reach the user at a menu too.

use oxo_client::Update;
use oxo_protocol::PlayerId;
use tokio::task::JoinHandle;

use super::location::Location;
use super::notifier::Notifier;
use super::session::Session;
use crate::error::Error;

/// A task that passes one player's notices to the [`Notifier`] until this is dropped. Its connection enters no room,
/// because the server would take that to mean that the user can see the game.
pub(super) struct Listener {
    pub location: Location,
    player: PlayerId,
    task: JoinHandle<()>,
}

impl Listener {
    pub(super) fn start(mut session: Session, notifier: Notifier) -> Self {
        let (location, player) = (session.location.clone(), session.player());
        let task = tokio::spawn(async move {
            loop {
                match session.connection.next().await {
                    Ok(Update::Notice(notice)) => notifier.report(&mut session, &notice).await,
                    Ok(_) => {}
                    Err(error) => {
                        let cause = Error::from(error).to_sentence();
                        return notifier.alert(format!("You are signed out {}. {cause}", session.location));
                    }
                }
            }
        });
        Self { location, player, task }
    }

    /// Whether this still receives the notices for the player of `session`.
    pub(super) fn covers(&self, session: &Session) -> bool {
        self.location == session.location && self.player == session.player() && !self.task.is_finished()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.task.abort();
    }
}
