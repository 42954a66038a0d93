//! Sends this node's outboxes over NATS, and dispatches the messages that arrive.
//!
//! It never waits for an actor, so one busy room cannot delay the messages of another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use async_nats::Subscriber;
use futures::{FutureExt, StreamExt};
use serde_json::value::RawValue;
use tokio::time::{MissedTickBehavior, interval};

use super::local_node::LocalNode;
use super::message::NodeMessage;
use super::nats::Nats;
use super::recovery;
use super::remote_sockets::RemoteRequest;
use super::sequencer::{Header, Received, Sequencer};
use super::session::NodeSession;
use super::sessions::NodeSessions;
use crate::common::constants::HEARTBEAT;
use crate::common::log_throttle::LogThrottle;
use crate::common::metrics::METRICS;
use crate::players::Connectivity;
use crate::routing::{Envelope, QueueCounts};
use crate::store::NodeId;

/// The packet that answers a node which has been declared dead. It may be unable to learn that from the database.
const YOU_ARE_DEAD: &[u8] = b"";

pub(super) struct Transport<'a> {
    id: NodeId,
    nats: &'a Nats,
    sessions: &'a NodeSessions,
    local: &'a LocalNode,
    sequencers: HashMap<NodeId, Sequencer>,
    /// The matchmaker's counts as they were last sent to the other nodes.
    queue_counts: QueueCounts,
    is_declared_dead: bool,
}

impl<'a> Transport<'a> {
    pub(super) fn new(id: NodeId, nats: &'a Nats, sessions: &'a NodeSessions, local: &'a LocalNode) -> Self {
        let (sequencers, queue_counts) = Default::default();
        Self { id, nats, sessions, local, sequencers, queue_counts, is_declared_dead: false }
    }

    /// Runs until another node says that this one has been declared dead.
    pub(super) async fn run(&mut self, mut packets: Subscriber) {
        let mut heartbeats = interval(HEARTBEAT);
        heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.is_declared_dead {
            tokio::select! {
                Some(packet) = packets.next() => self.receive(&packet.payload),
                () = self.sessions.has_outgoing.notified() => {
                    // Other ready tasks run first, so that their messages share the packet.
                    tokio::task::yield_now().await;
                    self.send_outboxes(false);
                }
                _ = heartbeats.tick() => {
                    // Waiting packets are read first, or a node that was stalled itself would find the others silent.
                    while let Some(Some(packet)) = tokio::task::unconstrained(packets.next()).now_or_never() {
                        self.receive(&packet.payload);
                    }
                    self.heartbeat();
                }
            }
        }
    }

    /// Tells the other nodes that this one is leaving, so that they need not wait for its lease to expire.
    pub(super) fn announce_leaving(&mut self) {
        self.sessions.for_each(|session| session.outbox.push(NodeMessage::Leaving));
        self.send_outboxes(false);
    }

    /// Ends the sessions of silent nodes, and sends every node a packet, even an empty one, to show that this one lives.
    fn heartbeat(&mut self) {
        let sessions = self.sessions.all();
        self.sequencers.retain(|&node, _| sessions.iter().any(|session| session.node == node));
        for session in &*sessions {
            if self.sequencer(session).times_out(Instant::now()) {
                tracing::warn!(node = %session.node, "another node is silent");
                // An ended session takes its place, so that requests are refused at once until the node is heard again.
                let ended = NodeSession::new(session.node, &self.sessions.has_outgoing);
                ended.end();
                self.replace(session, &ended);
            }
        }
        let queue_counts = self.local.actors.matchmaker.queue_counts();
        if queue_counts != self.queue_counts {
            self.sessions.for_each(|session| session.outbox.push(NodeMessage::QueueCounts(queue_counts.clone())));
            self.queue_counts = queue_counts;
        }
        self.send_outboxes(true);
    }

    fn send_outboxes(&mut self, even_if_empty: bool) {
        let (id, nats) = (self.id, self.nats);
        for session in &*self.sessions.all() {
            let (sequencer, messages) = (self.sequencer(session), session.outbox.take());
            if messages.is_empty() && !even_if_empty {
                continue;
            }
            let mut payload = Vec::new();
            for message in &messages {
                METRICS.node_messages_sent.with_label_values(&[message.kind()]).inc();
                serde_json::to_writer(&mut payload, message).expect("every message is JSON with string keys");
            }
            for packet in sequencer.pack(id, &payload, nats.max_packet_bytes()) {
                METRICS.packets_sent.inc();
                nats.publish(session.node, packet);
            }
        }
    }

    fn receive(&mut self, packet: &[u8]) {
        self.is_declared_dead |= packet == YOU_ARE_DEAD;
        let Some((header, body)) = Header::read(packet) else { return };
        let Some(mut session) = self.sessions.get_or_open(header.from) else {
            return self.nats.publish(header.from, YOU_ARE_DEAD.into());
        };
        let Received { is_reset, payload } = self.sequencer(&session).receive(header, body, Instant::now());
        if is_reset {
            session = self.reset(&session);
        }
        for text in serde_json::Deserializer::from_slice(&payload).into_iter::<&RawValue>().map_while(Result::ok) {
            static WARNING: LogThrottle = LogThrottle::new();
            match serde_json::from_str(text.get()) {
                Ok(message) => self.dispatch(&session, message),
                Err(error) => {
                    WARNING.is_due().then(|| tracing::warn!(%error, "a message from a later release was skipped"));
                    NodeMessage::refusal_of(text.get()).into_iter().for_each(|reply| session.outbox.push(reply));
                }
            }
        }
        session.outbox.record_packet_received();
    }

    fn dispatch(&self, session: &NodeSession, message: NodeMessage) {
        METRICS.node_messages_received.with_label_values(&[message.kind()]).inc();
        let LocalNode { players, router, .. } = self.local;
        match message {
            NodeMessage::Request { socket, ticket, id, player, request, round_trip_ms, variants } => {
                let request = RemoteRequest { socket, ticket, id, player, request, round_trip_ms, variants };
                session.remote_sockets.lock().receive(self.local, &session.outbox, request);
            }
            NodeMessage::SocketClosed { socket } => session.remote_sockets.lock().remove(socket),
            NodeMessage::ForSockets(message) => _ = session.forwarded.lock().as_mut().map(|it| it.receive(message)),
            NodeMessage::Adjudicate { room, adjudication } => {
                router.send_in_background(Envelope::Adjudicate(room, adjudication))
            }
            NodeMessage::WakeTournament { tournament } => {
                router.send_in_background(Envelope::WakeTournament(tournament))
            }
            NodeMessage::Connectivity { player, connectivity: Connectivity::Offline } => {
                session.players.lock().remove(&player);
            }
            NodeMessage::Connectivity { player, connectivity } => {
                session.players.lock().insert(player, connectivity);
            }
            NodeMessage::Notify { player, text, variants } => {
                _ = players.get(player).map(|it| it.notify_locally(&text.into(), variants))
            }
            NodeMessage::Remind { player, room } => _ = players.get(player).map(|it| it.remind_locally(room)),
            NodeMessage::PlayerChanged { player } => {
                players.changes().record(player);
                if players.get(player).is_some() {
                    tokio::spawn(recovery::reload_players(self.local.clone(), vec![player]));
                }
            }
            NodeMessage::QueueCounts(counts) => *session.queue_counts.lock() = counts,
            NodeMessage::Echo { ticket } => session.outbox.push(NodeMessage::Echoed { ticket }),
            NodeMessage::Echoed { ticket } => _ = session.forwarded.lock().as_mut().map(|it| it.finish_echo(ticket)),
            NodeMessage::Leaving => recovery::node_died(self.local, self.sessions, session.node),
        }
    }

    /// The sequencer for a session's node. A node that is met for the first time is sent this one's state.
    fn sequencer(&mut self, session: &NodeSession) -> &mut Sequencer {
        if !self.sequencers.contains_key(&session.node) {
            self.send_state(session);
        }
        self.sequencers.entry(session.node).or_insert_with(|| Sequencer::new(Instant::now()))
    }

    /// Starts a new session with a node after messages were lost.
    fn reset(&self, old: &NodeSession) -> Arc<NodeSession> {
        tracing::info!(node = %old.node, "messages were lost; catching up");
        let new = NodeSession::new(old.node, &self.sessions.has_outgoing);
        self.replace(old, &new);
        self.send_state(&new);
        // The refresh waits until the other node knows who is connected here. From then on it sends every notice, and
        // whatever it did not send before that is in the store.
        let local = self.local.clone();
        tokio::spawn(new.flush().then(|_| recovery::refresh_players(local)));
        new
    }

    fn replace(&self, old: &NodeSession, new: &Arc<NodeSession>) {
        METRICS.resyncs.inc();
        self.sessions.replace(new);
        recovery::end_session(&self.local.router, old);
    }

    /// Sends what a node keeps about this one: who is connected here, and who is in the matchmaker's queue.
    fn send_state(&self, session: &NodeSession) {
        for player in self.local.players.all_cached() {
            player.with_connectivity(|connectivity| {
                if connectivity != Connectivity::Offline {
                    session.outbox.push(NodeMessage::Connectivity { player: player.id, connectivity });
                }
            });
        }
        session.outbox.push(NodeMessage::QueueCounts(self.queue_counts.clone()));
    }
}
