//! The task that sends and reads a node's letters. It waits for nothing else, so no room can hold up another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures::{FutureExt, StreamExt};
use oxo_protocol::Handle;
use serde_json::value::RawValue;
use tokio::time::{MissedTickBehavior, interval};

use super::message::NodeMessage;
use super::nats::{Nats, Subscription};
use super::sequencer::{Arrival, Header, Sequencer};
use super::session::NodeSession;
use super::{Cluster, recovery};
use crate::app::App;
use crate::common::constants::HEARTBEAT;
use crate::common::log_throttle::LogThrottle;
use crate::common::metrics::METRICS;
use crate::players::Connectivity;
use crate::rooms;
use crate::rooms::actor::RoomMessage;
use crate::store::NodeId;
use crate::tournaments;

pub(super) struct Transport<'a> {
    app: &'a Arc<App>,
    cluster: &'a Cluster,
    bus: &'a Nats,
    links: HashMap<NodeId, Sequencer>,
    /// As the other nodes were last told it.
    census: (Vec<Handle>, usize),
    is_deposed: bool,
}

/// The answer to a node that speaks after it was taken for dead. It may not reach the database, which would tell it.
const OBITUARY: &[u8] = b"";

impl<'a> Transport<'a> {
    pub(super) fn new(app: &'a Arc<App>, cluster: &'a Cluster, bus: &'a Nats) -> Self {
        Self { app, cluster, bus, links: HashMap::new(), census: Default::default(), is_deposed: false }
    }

    /// Ends if another node says that this one has been taken for dead.
    pub(super) async fn run(&mut self, mut packets: Subscription) {
        let mut beats = interval(HEARTBEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.is_deposed {
            tokio::select! {
                Some(packet) = packets.next() => self.receive(&packet.payload),
                () = self.cluster.lines.filled.notified() => {
                    // The other tasks that are ready go first, so that their letters share the packet.
                    tokio::task::yield_now().await;
                    self.send(false);
                }
                _ = beats.tick() => {
                    // A node that was itself held up must not take its unread packets for another's silence.
                    while let Some(Some(packet)) = tokio::task::unconstrained(packets.next()).now_or_never() {
                        self.receive(&packet.payload);
                    }
                    self.beat();
                }
            }
        }
    }

    pub(super) fn say_farewell(&mut self) {
        self.cluster.lines.each(|line| line.outbox.post(NodeMessage::Farewell));
        self.send(false);
    }

    fn beat(&mut self) {
        let lines = self.cluster.lines.all();
        self.links.retain(|&node, _| lines.iter().any(|line| line.node == node));
        for line in &*lines {
            if self.link(line).goes_down(Instant::now()) {
                tracing::warn!(node = %line.node, "another node is silent");
                let down = NodeSession::new(line.node, &self.cluster.lines.filled);
                down.end();
                self.replace(line, down);
            }
        }
        let census = self.app.matchmaker.census();
        if census != self.census {
            self.census = census;
            self.cluster.lines.each(|line| self.tell_census(line));
        }
        self.send(true);
    }

    fn send(&mut self, even_if_empty: bool) {
        let (me, bus) = (self.cluster.node.id(), self.bus);
        for line in &*self.cluster.lines.all() {
            let (link, letters) = (self.link(line), line.outbox.take());
            if letters.is_empty() && !even_if_empty {
                continue;
            }
            let mut text = Vec::new();
            for letter in &letters {
                METRICS.letters_sent.with_label_values(&[letter.kind()]).inc();
                serde_json::to_writer(&mut text, letter).expect("every letter is JSON with string keys");
            }
            for packet in link.pack(me, &text, bus.largest_packet()) {
                METRICS.packets_sent.inc();
                bus.publish(line.node, packet);
            }
        }
    }

    fn receive(&mut self, packet: &[u8]) {
        self.is_deposed |= packet == OBITUARY;
        let Some((header, body)) = Header::read(packet) else { return };
        let Some(mut line) = self.cluster.lines.open(header.from) else {
            return self.bus.publish(header.from, OBITUARY.into());
        };
        let Arrival { begins_afresh, letters } = self.link(&line).receive(header, body, Instant::now());
        if begins_afresh {
            tracing::info!(node = %line.node, "letters were lost; catching up");
            line = self.replace(&line, NodeSession::new(line.node, &self.cluster.lines.filled));
            self.greet(&line);
            self.make_up(&line);
        }
        for text in serde_json::Deserializer::from_slice(&letters).into_iter::<&RawValue>().map_while(Result::ok) {
            static WARNING: LogThrottle = LogThrottle::new();
            match serde_json::from_str(text.get()) {
                Ok(letter) => self.read(&line, letter),
                Err(error) => {
                    WARNING.is_due().then(|| tracing::warn!(%error, "a letter from a later release was skipped"));
                    NodeMessage::refusal_of(text.get()).into_iter().for_each(|reply| line.outbox.post(reply));
                }
            }
        }
    }

    fn read(&self, line: &NodeSession, letter: NodeMessage) {
        METRICS.letters_received.with_label_values(&[letter.kind()]).inc();
        let (app, here) = (Arc::clone(self.app), |player| self.app.players.get(player));
        match letter {
            NodeMessage::Request { socket, ticket, id, player, errand } => {
                line.visitors
                    .lock()
                    .receive(&app, (&line.outbox, socket), (errand, player), |peer| peer.owe_node(id, ticket));
            }
            NodeMessage::Closed { socket } => line.visitors.lock().close(socket),
            NodeMessage::SocketMessage(parcel) => {
                _ = line.senders.lock().as_mut().map(|senders| senders.receive(parcel))
            }
            NodeMessage::Adjudication { room, adjudication } => {
                tokio::spawn(async move { rooms::send(&app, room, RoomMessage::Adjudication(adjudication)).await });
            }
            NodeMessage::Wake { tournament } => tournaments::wake(&app, tournament),
            NodeMessage::Connectivity { player, reach: Connectivity::Offline } => {
                _ = line.players.lock().remove(&player)
            }
            NodeMessage::Connectivity { player, reach } => _ = line.players.lock().insert(player, reach),
            NodeMessage::Tell { player, text } => _ = here(player).map(|player| player.tell_here(&text.into())),
            NodeMessage::Due { player, room } => _ = here(player).map(|player| player.remind_here(room)),
            NodeMessage::Changed { player } => {
                app.players.changes().note(player);
                here(player).map(|_| tokio::spawn(async move { recovery::reread(&app, vec![player]).await }));
            }
            NodeMessage::Census { bots, seeking } => *line.census.lock() = (bots, seeking),
            NodeMessage::Echo { ticket } => line.outbox.post(NodeMessage::Echoed { ticket }),
            NodeMessage::Echoed { ticket } => {
                _ = line.senders.lock().as_mut().map(|senders| senders.echoes.remove(&ticket))
            }
            NodeMessage::Farewell => self.cluster.bury(&app, line.node),
        }
    }

    /// A node that is met for the first time is greeted.
    fn link(&mut self, line: &NodeSession) -> &mut Sequencer {
        if !self.links.contains_key(&line.node) {
            self.greet(line);
        }
        self.links.entry(line.node).or_insert_with(|| Sequencer::new(Instant::now()))
    }

    fn replace(&self, old: &NodeSession, new: Arc<NodeSession>) -> Arc<NodeSession> {
        METRICS.resyncs.inc();
        self.cluster.lines.replace(&new);
        recovery::after_ending(self.app, old);
        new
    }

    /// Tells the other node all that it keeps about this one.
    fn greet(&self, line: &NodeSession) {
        for player in self.app.players.in_memory() {
            player.with_reach(|reach| {
                (reach != Connectivity::Offline)
                    .then(|| line.outbox.post(NodeMessage::Connectivity { player: player.id, reach }));
            });
        }
        self.tell_census(line);
    }

    /// Once the other node knows again who is here, nothing more can be missed, and the store has all that was.
    fn make_up(&self, line: &NodeSession) {
        let (app, echo) = (Arc::clone(self.app), line.echo());
        tokio::spawn(echo.then(|_| recovery::with_players(app)));
    }

    fn tell_census(&self, line: &NodeSession) {
        let (bots, seeking) = self.census.clone();
        line.outbox.post(NodeMessage::Census { bots, seeking });
    }
}
