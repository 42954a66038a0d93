//! A node's life in the cluster: joining, keeping its lease, burying the dead and adopting their rooms, and leaving.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use futures::future::{join_all, pending};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::transport::Transport;
use super::{Cluster, recovery};
use crate::app::App;
use crate::common::constants::{HANDOVER_WAIT, HEARTBEAT, LEASE, NODE_SILENCE, ORPHAN_INTERVAL, STORE_RETRY};
use crate::common::metrics::METRICS;
use crate::common::panics::catch_panic;
use crate::rooms;
use crate::rooms::actor;
use crate::store::{ActorId, NodeId, StoreError};
use crate::tournaments;

/// Ends once the server is stopping and the node has handed its rooms over.
pub(crate) async fn take_part(app: Arc<App>) {
    let Some(cluster) = &app.cluster else { return };
    while catch_panic("the cluster", cluster.serve_term(&app)).await != Some(Ending::Left) {
        tracing::warn!("this node was taken for dead; it closes its sockets and joins again as a new one");
        cluster.drop_everything(&app);
        while let Err(error) = cluster.enter().await {
            tracing::debug!(%error, "cannot join");
            // So that its players try another node, where their clocks may be running.
            app.sockets_end.lock().cancel();
            if app.stopping.run_until_cancelled(sleep(STORE_RETRY)).await.is_none() {
                return;
            }
        }
        let mut sockets_end = app.sockets_end.lock();
        if sockets_end.is_cancelled() {
            *sockets_end = app.stopping.child_token();
        }
    }
}

#[derive(PartialEq)]
enum Ending {
    Left,
    DeclaredDead,
}

impl Cluster {
    /// Joins under a new id. It listens first, as others write to it as soon as they see it.
    pub(crate) async fn enter(&self) -> Result<(), StoreError> {
        let id = NodeId::random();
        let packets = match &self.bus {
            Some(bus) => Some(bus.subscribe(id).await.ok_or(StoreError::NatsUnreachable)?),
            None => None,
        };
        self.meet(&self.node.join(id).await?.living);
        *self.entered.lock() = Some(packets);
        tracing::info!(node = %id, others = self.lines.all().len(), "joined");
        Ok(())
    }

    /// For as long as the node has one id.
    async fn serve_term(&self, app: &Arc<App>) -> Ending {
        let packets = self.entered.lock().take().expect("the node has joined");
        let mut office = self.bus.as_ref().map(|bus| Transport::new(app, self, bus));
        let post = async {
            match office.as_mut().zip(packets) {
                Some((office, packets)) => office.run(packets).await,
                None => pending().await,
            }
        };
        let stop = async {
            app.stopping.cancelled().await;
            // A socket that is slow to close must not keep the others' games waiting.
            let _ = timeout(HANDOVER_WAIT, app.connections.wait()).await;
        };
        tokio::select! {
            () = post => return Ending::DeclaredDead,
            () = self.adopt_orphans(app) => {}
            () = self.keep_lease(app) => return Ending::DeclaredDead,
            () = stop => {}
        }
        match self.node.resign().await {
            Ok(()) => office.iter_mut().for_each(Transport::say_farewell),
            Err(error) => tracing::warn!(%error, "this node's rooms will be handed over when its lease runs out"),
        }
        // What is still owed by other nodes gets `unavailable`.
        self.lines.take_all().iter().for_each(|line| drop(line.end()));
        if let Some(bus) = &self.bus {
            // The farewell is out by the time that this is back.
            bus.is_answering().await;
        }
        Ending::Left
    }

    /// A node that is cut off from NATS lets its lease run out, so that its rooms go to those that are not.
    ///
    /// Ends when the node has been taken for dead, or can reach nobody who would tell it so.
    async fn keep_lease(&self, app: &Arc<App>) {
        let (mut beats, mut is_failing) = (interval(HEARTBEAT), false);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let [mut well_since, mut renewed_at, mut answered_at] = [Instant::now(); 3];
        loop {
            beats.tick().await;
            let known = self.lines.all();
            let is_linked = match &self.bus {
                Some(bus) => bus.is_answering().await,
                None => true,
            };
            if renewed_at.elapsed() > NODE_SILENCE {
                well_since = Instant::now();
            }
            // After an outage every lease has run out, and all get the time to renew theirs.
            let buries = well_since.elapsed() >= LEASE;
            let renewal = if is_linked {
                self.node.renew(buries).await.map(Some)
            } else {
                self.node.check_alive().await.map(|()| None)
            };
            if is_linked || renewal.is_ok() {
                answered_at = Instant::now();
            }
            match renewal.and_then(|roll| roll.ok_or(StoreError::NatsUnreachable)) {
                Ok(roll) => {
                    renewed_at = Instant::now();
                    known
                        .iter()
                        .filter(|line| !roll.living.contains(&line.node))
                        .for_each(|line| self.bury(app, line.node));
                    self.meet(&roll.living);
                    app.has_chat.store(roll.has_chat, Relaxed);
                    std::mem::take(&mut is_failing).then(|| tracing::info!("the lease is renewed again"));
                }
                Err(StoreError::DeclaredDead) => return,
                Err(_) if answered_at.elapsed() > LEASE => return,
                Err(error) if !std::mem::replace(&mut is_failing, true) => {
                    tracing::error!(%error, "cannot renew the lease; clocks stand still until it can");
                }
                Err(_) => {}
            }
        }
    }

    fn meet(&self, living: &[NodeId]) {
        living.iter().filter(|&&node| node != self.node.id()).for_each(|&node| _ = self.lines.open(node));
        METRICS.nodes.set(living.len() as i64);
    }

    pub(super) fn bury(&self, app: &Arc<App>, node: NodeId) {
        let Some(line) = self.lines.bury(node) else { return };
        tracing::info!(%node, "another node has gone");
        recovery::after_ending(app, &line);
        tokio::spawn(recovery::with_players(Arc::clone(app)));
        self.bereaved.notify_one();
    }

    /// Takes on what has to go on by itself: running clocks, the lobby's rooms, tournaments. The rest waits to be asked for.
    async fn adopt_orphans(&self, app: &Arc<App>) {
        let wake = async |orphan| match orphan {
            ActorId::Room(room) => rooms::send(app, room, actor::RoomMessage::Wake).await,
            ActorId::Tournament(id) => tournaments::send(app, id, tournaments::TournamentMessage::Wake).await,
            ActorId::Matchmaker => {}
        };
        loop {
            match if self.node.is_leased() { self.node.orphans().await } else { Err(StoreError::NatsUnreachable) } {
                Ok(orphans) if orphans.is_empty() => _ = timeout(ORPHAN_INTERVAL, self.bereaved.notified()).await,
                Ok(orphans) => {
                    join_all(orphans.into_iter().map(wake)).await;
                    // Their owner may not be known here to be dead yet.
                    sleep(HEARTBEAT / 25).await;
                }
                Err(_) => sleep(STORE_RETRY).await,
            }
        }
    }

    /// Its rooms may have gone on under other owners, so nothing that it knows of them can be trusted.
    fn drop_everything(&self, app: &App) {
        self.node.forfeit_lease();
        std::mem::replace(&mut *app.sockets_end.lock(), app.stopping.child_token()).cancel();
        self.lines.bury(self.node.id());
        self.lines.take_all().iter().for_each(|line| drop(line.end()));
        app.tournaments.clear();
        app.rooms.clear();
    }
}
