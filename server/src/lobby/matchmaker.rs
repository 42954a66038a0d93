//! The matchmaker: it keeps the queue for quick matches, and opens a room for each match.
//!
//! The queue is only in memory. An entry lasts as long as its socket, and clients ask again when they reconnect.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use oxo_protocol::{HasRuleset, Notice, PlayerId, Refusal, Reply, RoomId, Seek, Stay};
use oxo_rules::{Preset, Ruleset};
use parking_lot::Mutex;
use rand::seq::SliceRandom;
use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::queue::{Match, Queue, ResidentBot, Seeker};
use crate::common::constants::{LOBBY_BOTS, QUICK_CLOCK, TICK};
use crate::common::format::Format;
use crate::domain::room::{ArrangedGame, GameTerms, PlayerKind, Rejection, require_known, time_control};
use crate::outbound::{Responder, SocketHandle};
use crate::players::{Player, Players};
use crate::query::next_level;
use crate::rooms::{RoomCreator, checked_key};
use crate::routing::{MatchHandler, MatchRequest, QueueCounts};
use crate::store::{GameList, Ranking, Reader, RoomMetadata, Store, StoreError};

/// A seeker who has this rating, and has not played the computer, is offered the computer's middle level.
const MIDDLE_LEVEL_RATING: f64 = 1500.0;
/// The difference in rating from one offered level to the next.
const LEVEL_RATING_STEP: f64 = 250.0;
/// How many of a seeker's games are searched for one by the same ruleset.
const RECENT_GAMES: u32 = 10;

pub(crate) struct Matchmaker {
    store: Arc<Store>,
    players: Arc<Players>,
    queue: Mutex<Queue<Client>>,
    /// The players who were taken from the queue for a room that is being opened. Each has a token that is cancelled once
    /// they have been told of the room, or are back in the queue. It is changed only while `queue` is locked.
    opening: Mutex<HashMap<PlayerId, CancellationToken>>,
    /// Wakes [`Self::run`] when a seeker joins the queue.
    seeker_added: Notify,
}

/// The socket and the player behind an entry in the queue.
struct Client {
    socket: Weak<SocketHandle>,
    player: Arc<Player>,
}

impl Client {
    fn is_open(&self) -> bool {
        self.socket.upgrade().is_some_and(|socket| socket.is_open())
    }
}

impl MatchHandler for Matchmaker {
    fn handle(&self, player: Arc<Player>, request: MatchRequest, responder: Responder) -> BoxFuture<'_, ()> {
        async move {
            let outcome = match request {
                MatchRequest::Seek(seek) => self.seek(responder.socket(), player, *seek).await,
                MatchRequest::Stay(stay) => self.stay(responder.socket(), player, stay).map_err(Refusal::from),
                MatchRequest::Unseek => {
                    self.unseek(player.id, responder.socket()).await;
                    Ok(())
                }
            };
            responder.answer(outcome.map(|()| Reply::Ok { seq: None }));
        }
        .boxed()
    }

    fn queue_counts(&self) -> QueueCounts {
        let mut queue = self.queue.lock();
        queue.remove_closed(Client::is_open);
        let bots = queue.bots.iter().take(LOBBY_BOTS).map(|bot| bot.client.player.handle()).collect();
        QueueCounts { bots, seeking: queue.seekers(), seeks: queue.groups() }
    }
}

impl Matchmaker {
    pub(crate) fn new(store: Arc<Store>, players: Arc<Players>) -> Self {
        let queue = Mutex::new(Queue::new());
        Self { store, players, queue, opening: Mutex::default(), seeker_added: Notify::new() }
    }

    /// Makes matches, and offers the computer to seekers who have waited long. It never returns.
    pub(crate) async fn run(&self, rooms: &RoomCreator) {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = ticks.tick() => self.pass_time(),
                () = self.seeker_added.notified() => {}
            }
            let (matches, _opening) = self.take_matches();
            join_all(matches.into_iter().map(|found| self.open_room(rooms, found))).await;
        }
    }

    fn pass_time(&self) {
        let mut queue = self.queue.lock();
        queue.recheck_all();
        for seeker in queue.due_for_computer(self.store.clock.now()) {
            let opponent = seeker.computer.clone().map(|(level, _)| level);
            seeker.client.socket.upgrade().inspect(|socket| socket.notify(Notice::Unmatched { opponent }));
        }
    }

    /// Takes every possible match from the queue. Its players count as `opening` until the guard is dropped.
    fn take_matches(&self) -> (Vec<Match<Client>>, DropGuard) {
        let (mut queue, settled) = (self.queue.lock(), CancellationToken::new());
        let matches = queue.take_matches(self.store.clock.now(), Client::is_open);
        let seekers = matches.iter().flat_map(|found| &found.seekers);
        *self.opening.lock() = seekers.map(|seeker| (seeker.player, settled.clone())).collect();
        (matches, settled.drop_guard())
    }

    /// Puts the player in the queue, in place of any earlier seek of theirs. If the request's idempotency key has found
    /// a game already, the player is told of that room instead.
    async fn seek(&self, socket: &Arc<SocketHandle>, who: Arc<Player>, request: Seek) -> Result<(), Refusal> {
        let (player, kind, key) = (who.id, who.kind(), checked_key(request.key.clone())?);
        let ruleset = request.ruleset().map_err(Rejection::from)?;
        require_known(socket.variants(), &ruleset)?;
        let clock = time_control(request.clock.unwrap_or(QUICK_CLOCK))?;
        let terms = GameTerms::new(ruleset.clone(), Some(clock), request.rated.unwrap_or_default())?;
        let takes_bots = request.bots.unwrap_or(kind == PlayerKind::Bot);
        if takes_bots && terms.rated && kind == PlayerKind::Person {
            return Err(Rejection::RatedPersonAgainstBot.into());
        }
        // This comes before the key is looked up, so that a room which is being opened for that key is found.
        self.unseek(player, socket).await;
        let (wanted, levels) = (key.clone(), self.players.all_levels());
        let (earlier, standing, started_last, next_level) = self
            .store
            .read_for_play(move |db| {
                let earlier = wanted.map(|key| db.room_by_key(player, &key)).transpose()?.flatten();
                let standing = Preset::of_ruleset(&ruleset).map(|preset| db.standing(player, Ranking::Rated(preset)));
                Ok((
                    earlier,
                    standing.transpose()?,
                    started_last(db, player, &ruleset)?,
                    next_level(db, player, &ruleset, &levels)?,
                ))
            })
            .await?;
        if let Some(room) = earlier {
            socket.notify(Notice::Matched { room, tournament: None });
            return Ok(());
        }
        let rating = standing.unwrap_or_default().strength.to_wire().rating;
        // During a rolling upgrade, an older node may get the room, and it has only the main levels.
        let level = next_level.filter(|_| self.store.format() >= Format::V2);
        // A newcomer who will be seated without being asked gets a level that they can beat.
        let handicap = if takes_bots && standing.is_none() { LEVEL_RATING_STEP as i32 } else { 0 };
        let level = level.or_else(|| level_for(rating - handicap, &self.players.main_levels()));
        let computer = level.and_then(|level| self.players.bot_of_level(&level).map(|(bot, _)| (level, bot)));
        socket.report_seek(Some(&request));
        self.queue.lock().add(Seeker {
            client: Client { socket: Arc::downgrade(socket), player: who },
            player,
            kind,
            terms,
            rating,
            started_last,
            takes_bots,
            computer,
            key,
            since: self.store.clock.now(),
            was_offered_computer: false,
        });
        self.seeker_added.notify_one();
        Ok(())
    }

    /// Takes the player out of the queue, at the request of the socket `by`. If a room is being opened for them, it first
    /// waits for that, so that no `matched` can follow the reply.
    async fn unseek(&self, player: PlayerId, by: &Arc<SocketHandle>) {
        while let Some(settled) = self.try_unseek(player, by) {
            settled.cancelled().await;
        }
    }

    /// Returns the token to wait for, if a room is being opened for the player.
    fn try_unseek(&self, player: PlayerId, by: &Arc<SocketHandle>) -> Option<CancellationToken> {
        let mut queue = self.queue.lock();
        if let Some(socket) = queue.remove(player).and_then(|seeker| seeker.client.socket.upgrade()) {
            socket.report_seek(None);
            if !Arc::ptr_eq(&socket, by) {
                let message = "Your search for an opponent was ended in another tab or on another device.".into();
                socket.notify(Notice::SeekEnded { message });
            }
        }
        self.opening.lock().get(&player).filter(|settled| !settled.is_cancelled()).cloned()
    }

    /// Registers a resident bot, in place of any earlier registration.
    fn stay(&self, socket: &Arc<SocketHandle>, who: Arc<Player>, request: Stay) -> Result<(), Rejection> {
        if who.kind() != PlayerKind::Bot {
            return Err(Rejection::NotAllowed("Only a bot can `stay`. Say `hello` with a name and `bot: true`."));
        }
        let (player, client) = (who.id, Client { socket: Arc::downgrade(socket), player: who });
        let mut queue = self.queue.lock();
        queue.bots.retain(|bot| bot.player != player);
        queue.bots.push(ResidentBot { client, player, presets: request.presets, variants: socket.variants() });
        Ok(())
    }

    /// Opens the room for a match, and tells its players. One who did not start their last such game moves first, and
    /// otherwise the seats are in random order.
    async fn open_room(&self, rooms: &RoomCreator, Match { terms, seekers, bots }: Match<Client>) {
        let mut players: Vec<_> = seekers.iter().map(|seeker| (seeker.player, seeker.kind)).collect();
        players.extend(&bots);
        players.shuffle(&mut rand::rng());
        players.sort_by_key(|&(player, _)| {
            seekers.iter().find(|it| it.player == player).map_or(1, |it| 2 * u8::from(it.started_last))
        });
        let events = ArrangedGame {
            terms: &terms,
            players: &players,
            listed: true,
            tournament: None,
            opening: &[],
            hosted: &[],
        }
        .events();
        let keys = seekers.iter().filter_map(|seeker| Some((seeker.player, seeker.key.clone()?))).collect();
        match rooms.open(RoomId::random(), events, RoomMetadata { keys, aliases: None }, None).await {
            Ok(room) => {
                let matched = Notice::Matched { room, tournament: None };
                for socket in seekers.iter().filter_map(|seeker| seeker.client.socket.upgrade()) {
                    // The notice goes first. If it is lost between nodes, the socket's node must still know of the
                    // seek, so that it repeats it and is told of the room again.
                    socket.notify(matched.clone());
                    socket.report_seek(None);
                }
                for (bot, _) in bots.into_iter().filter(|&(_, kind)| kind == PlayerKind::Bot) {
                    self.players.notify(bot, matched.clone());
                }
            }
            Err(error) => self.requeue(seekers, &error).await,
        }
    }

    /// Puts the seekers of a match that failed to open back in the queue. One whose idempotency key has a room by now,
    /// for example because the commit went through after all, is told of that room instead.
    async fn requeue(&self, seekers: Vec<Seeker<Client>>, error: &StoreError) {
        tracing::warn!(%error, "a quick match was not opened");
        for seeker in seekers {
            let (player, key) = (seeker.player, seeker.key.clone());
            match self.store.read_for_play(move |db| key.map_or(Ok(None), |key| db.room_by_key(player, &key))).await {
                Ok(Some(room)) => self.players.notify(player, Notice::Matched { room, tournament: None }),
                Ok(None) | Err(_) => self.queue.lock().add(seeker),
            }
        }
    }
}

/// Whether the player moved first in their last listed game by this ruleset, if that is among their recent games.
fn started_last(db: Reader<'_>, player: PlayerId, ruleset: &Ruleset) -> Result<bool, StoreError> {
    let recent = db.games(GameList::Own(player), i64::MAX, RECENT_GAMES)?;
    let mut listings = recent.into_iter().filter_map(|(_, game)| Some(game?.listing));
    let latest = listings.find(|listing| listing.listed && listing.ruleset().as_ref() == Some(ruleset));
    Ok(latest.is_some_and(|listing| listing.usual_starter() == Some(player)))
}

/// The level of the computer that suits a rating. `levels` is weakest first.
fn level_for(rating: i32, levels: &[String]) -> Option<String> {
    let steps = ((f64::from(rating) - MIDDLE_LEVEL_RATING) / LEVEL_RATING_STEP).round();
    levels.get((levels.len() / 2).saturating_add_signed(steps as isize)).or(levels.last()).cloned()
}
