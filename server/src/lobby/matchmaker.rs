//! Quick matches: it keeps the queue, and opens a room for each match.
//!
//! A wish lasts as long as its socket, so nothing of it is stored. Clients ask again when they connect again.

use std::sync::{Arc, Weak};

use futures::future::join_all;
use oxo_protocol::{Handle, Notice, PlayerId, Refusal, Seek, Stay};
use oxo_rules::{Preset, Rules};
use parking_lot::{Mutex, MutexGuard};
use rand::seq::SliceRandom;
use tokio::sync::Notify;
use uuid::Uuid;

use super::queue::{Match, Queue, ResidentBot, Seeker};
use crate::app::App;
use crate::common::constants::{LOBBY_BOTS, QUICK_CLOCK, TICK};
use crate::domain::room::{ArrangedGame, GameTerms, PlayerKind, Rejection, time_control};
use crate::outbound::SocketHandle;
use crate::players::Player;
use crate::rooms::create::{checked_key, open_room};
use crate::store::{Ranking, RoomMetadata, StoreError};

/// The rating that the middle one of the computer's levels is offered for, and the step to the next.
const LEVEL_RATINGS: (f64, f64) = (1500.0, 250.0);

pub(crate) struct Matchmaker {
    queue: Mutex<Queue<Socket>>,
    arrival: Notify,
}

type Socket = (Weak<SocketHandle>, Arc<Player>);

impl Matchmaker {
    pub(crate) fn new() -> Self {
        Self { queue: Mutex::new(Queue { seekers: Vec::new(), stayers: Vec::new() }), arrival: Notify::new() }
    }

    /// Replaces the player's earlier wish.
    pub(crate) async fn seek(
        &self,
        app: &App,
        socket: (&Arc<SocketHandle>, Arc<Player>),
        mut request: Seek,
    ) -> Result<(), Refusal> {
        if app.cluster.is_some() {
            // Its socket's node seeks again if word of the match is lost, and that must find the same game.
            request.key.get_or_insert_with(|| Uuid::new_v4().to_string());
        }
        let ((peer, who), key) = (socket, checked_key(request.key.clone())?);
        let (player, kind) = (who.id, who.kind());
        let rules = GameTerms::rules(request.size, request.k, request.players.unwrap_or(Rules::MIN_PLAYERS.into()))?;
        let clock = time_control(request.clock.unwrap_or(QUICK_CLOCK))?;
        let terms = GameTerms::new(rules, Some(clock), request.rated.unwrap_or_default())?;
        let takes_bots = request.bots.unwrap_or(kind == PlayerKind::Bot);
        if takes_bots && terms.rated && kind == PlayerKind::Person {
            return Err(Rejection::RatedApart.into());
        }
        let wanted = key.clone();
        let (earlier, standing) = app
            .store
            .read(move |db| {
                let earlier = wanted.map(|key| db.room_by_key(player, &key)).transpose()?.flatten();
                Ok((earlier, Preset::of(rules).map(|preset| db.standing(player, Ranking::Rated(preset))).transpose()?))
            })
            .await?;
        self.unseek(player);
        if let Some(room) = earlier {
            peer.notify(Notice::Matched { room, tournament: None });
            return Ok(());
        }
        peer.note_seek(Some(&request));
        let (socket, rating, since) =
            ((Arc::downgrade(peer), who), standing.unwrap_or_default().strength.shown().rating, app.now());
        self.enqueue(Seeker {
            socket,
            player,
            kind,
            terms,
            rating,
            takes_bots,
            key,
            since,
            was_offered_computer: false,
        });
        self.arrival.notify_one();
        Ok(())
    }

    pub(crate) fn unseek(&self, player: PlayerId) {
        let mut queue = self.queue();
        let removed = queue.seekers.extract_if(.., |seeker| seeker.player == player);
        removed.filter_map(|seeker| seeker.socket.0.upgrade()).for_each(|peer| peer.note_seek(None));
    }

    pub(crate) fn stay(&self, (peer, who): (&Arc<SocketHandle>, Arc<Player>), request: Stay) -> Result<(), Rejection> {
        if who.kind() != PlayerKind::Bot {
            return Err(Rejection::NotAllowed("Only a bot can `stay`. Say `hello` with a name and `bot: true`."));
        }
        let mut queue = self.queue();
        queue.stayers.retain(|stayer| stayer.player != who.id);
        queue.stayers.push(ResidentBot {
            player: who.id,
            socket: (Arc::downgrade(peer), who),
            presets: request.presets,
        });
        Ok(())
    }

    /// The bots that stay, and how many players seek.
    pub(crate) fn census(&self) -> (Vec<Handle>, usize) {
        let queue = self.queue();
        (queue.stayers.iter().take(LOBBY_BOTS).map(|stayer| stayer.socket.1.handle()).collect(), queue.seekers.len())
    }

    pub(crate) async fn run(&self, app: &Arc<App>) {
        loop {
            let matches = self.queue().take_matches(app.now());
            join_all(matches.into_iter().map(|found| self.seat(app, found))).await;
            for seeker in self.queue().take_lonely(app.now()) {
                let opponent = level_for(seeker.rating, &app.players.levels());
                seeker.socket.0.upgrade().inspect(|peer| peer.notify(Notice::Unmatched { opponent }));
            }
            // Waiting widens what a seeker will take, so the queue is looked at again even if nobody comes.
            let _ = tokio::time::timeout(TICK, self.arrival.notified()).await;
        }
    }

    async fn seat(&self, app: &Arc<App>, Match { terms, seekers, stayers }: Match<Socket>) {
        let bots = stayers.iter().map(|&player| (player, PlayerKind::Bot));
        let mut players: Vec<_> = seekers.iter().map(|seeker| (seeker.player, seeker.kind)).chain(bots).collect();
        players.shuffle(&mut rand::rng());
        let events = ArrangedGame { terms, players: &players, listed: true, tournament: None, opening: &[] }.events();
        let keys = seekers.iter().filter_map(|seeker| Some((seeker.player, seeker.key.clone()?))).collect();
        match open_room(app, None, events, RoomMetadata { keys, aliases: None }).await {
            Ok(room) => {
                let matched = Notice::Matched { room, tournament: None };
                for peer in seekers.iter().filter_map(|it| it.socket.0.upgrade()) {
                    peer.note_seek(None);
                    peer.notify(matched.clone());
                }
                stayers.into_iter().for_each(|bot| app.players.tell(bot, matched.clone()));
            }
            Err(error) => self.put_back(app, seekers, &error).await,
        }
    }

    /// A seeker whose key has found a room meanwhile is sent there, and the others wait on.
    async fn put_back(&self, app: &App, seekers: Vec<Seeker<Socket>>, error: &StoreError) {
        tracing::warn!(%error, "a quick match was not opened");
        for seeker in seekers {
            let (player, key) = (seeker.player, seeker.key.clone());
            match app.store.read(move |db| key.map_or(Ok(None), |key| db.room_by_key(player, &key))).await {
                Ok(Some(room)) => app.players.tell(player, Notice::Matched { room, tournament: None }),
                Ok(None) | Err(_) => self.enqueue(seeker),
            }
        }
    }

    fn enqueue(&self, seeker: Seeker<Socket>) {
        let mut queue = self.queue();
        if queue.seekers.iter().all(|other| other.player != seeker.player) {
            queue.seekers.push(seeker);
        }
    }

    /// Without those whose sockets have closed.
    fn queue(&self) -> MutexGuard<'_, Queue<Socket>> {
        let is_open = |(peer, _): &Socket| peer.upgrade().is_some_and(|peer| peer.is_open());
        let mut queue = self.queue.lock();
        queue.seekers.retain(|seeker| is_open(&seeker.socket));
        queue.stayers.retain(|stayer| is_open(&stayer.socket));
        queue
    }
}

fn level_for(rating: i32, levels: &[String]) -> Option<String> {
    let (middle, step) = LEVEL_RATINGS;
    let index = (levels.len() / 2).saturating_add_signed(((f64::from(rating) - middle) / step).round() as isize);
    levels.get(index).or(levels.last()).cloned()
}
