//! The requests whose effect ends with the socket, and so are made again on each new one.

use oxo_protocol::{Follow, FollowTournament, Mute, Request, RoomId, TournamentId};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    Reminders,
    Stay,
    Seek,
    Lobby,
    Mute(RoomId),
    Tournament(TournamentId),
}

/// The latest request on each topic that is in force.
#[derive(Default)]
pub(crate) struct Subscriptions(Vec<(Topic, Request)>);

impl Subscriptions {
    /// For a request that the server has carried out.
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
