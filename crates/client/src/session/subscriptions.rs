//! The requests whose effect lasts only as long as the socket, and which must be sent again after a reconnect.

use oxo_protocol::{Follow, FollowTournament, Mute, Request, RoomId, TournamentId};

/// What a subscription is about. A request replaces or cancels the earlier one on the same topic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    Reminders,
    /// A bot's availability for challenges and quick matches.
    Stay,
    /// A search for a quick match.
    Seek,
    Lobby,
    Mute(RoomId),
    Tournament(TournamentId),
}

/// The active subscriptions, each with the request that started it.
#[derive(Default)]
pub(crate) struct Subscriptions(Vec<(Topic, Request)>);

impl Subscriptions {
    /// Records the subscription that `request` starts or cancels, if any. Call it once the server has accepted the
    /// request.
    pub(crate) fn record(&mut self, request: &Request) {
        let (topic, is_subscribed) = match *request {
            Request::Remind => (Topic::Reminders, true),
            Request::Stay(_) => (Topic::Stay, true),
            Request::Seek(_) => (Topic::Seek, true),
            Request::Unseek => (Topic::Seek, false),
            Request::Lobby(Follow { follow: Some(follow), .. }) => (Topic::Lobby, follow),
            Request::Mute(Mute { room, muted, .. }) => (Topic::Mute(room), muted),
            Request::Tournament(FollowTournament { tournament, follow: Some(follow), .. }) => {
                (Topic::Tournament(tournament), follow)
            }
            _ => return,
        };
        self.remove(topic);
        self.0.extend(is_subscribed.then(|| (topic, request.clone())));
    }

    pub(crate) fn remove(&mut self, topic: Topic) {
        self.0.retain(|(other, _)| *other != topic);
    }

    pub(crate) fn requests(&self) -> impl Iterator<Item = Request> {
        self.0.iter().map(|(_, request)| request.clone())
    }
}
