//! Finds players by token or by id, and keeps one shared [`Player`] for each while it is in use.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use oxo_protocol::{ComputerLevel, Handle, Name, Notice, PlayerId, RoomId, ServerMessage, Token};
use oxo_rules::VariantSet;
use uuid::Uuid;

use super::changes::Changes;
use super::credentials::hash;
use super::player::{Directory, Player};
use super::remote_presence::RemotePresence;
use super::roster::Roster;
use crate::common::uptime::wall_ms;
use crate::outbound::{SocketHandle, frame};
use crate::store::{DeviceRecord, PlayerChange, PlayerRecord, Reader, Store, StoreError, TokenHash};

/// A guest's last visit is saved at most this many times in one expiry period, so that most sign-ins write nothing.
const VISITS_SAVED: u32 = 30;

/// The cache of players on this node.
pub(crate) struct Players {
    directory: Arc<Directory>,
    /// The server's own bots, weakest first.
    pub(super) bots: Vec<ComputerPlayer>,
}

/// One level of the computer. Its token is generated at each start and never stored.
pub(super) struct ComputerPlayer {
    pub level: ComputerLevel,
    /// Whether it is one of [`Config::bots`](crate::Config::bots).
    pub is_main: bool,
    pub token: TokenHash,
    pub player: Arc<Player>,
}

impl Players {
    pub(crate) fn new(remote: Arc<dyn RemotePresence>) -> Self {
        let directory = Directory { players: DashMap::new(), changes: Changes::default(), remote };
        Self { directory: Arc::new(directory), bots: Vec::new() }
    }

    /// Creates a player, and returns them with their first token.
    pub(crate) async fn add_guest(
        &self,
        store: &Store,
        name: Name,
        is_bot: bool,
        variants: VariantSet,
    ) -> Result<(Arc<Player>, Token), StoreError> {
        let (token, record) = (Token::random(), PlayerRecord { variants, ..new_record(name, is_bot, None) });
        Ok((self.cache(insert(store, record, Some(hash(&token))).await?), token))
    }

    /// The player whom `token` belongs to, and its device unless that is one of the server's own bots. It also saves the
    /// visit, since a guest who stays away for `guest_expiry` may be deleted.
    pub(crate) async fn authenticate(
        &self,
        store: &Store,
        token: &Token,
        guest_expiry: Duration,
    ) -> Result<Option<(Arc<Player>, Option<DeviceRecord>)>, StoreError> {
        let token = hash(token);
        if let Some(bot) = self.bots.iter().find(|bot| bot.token == token) {
            return Ok(Some((Arc::clone(&bot.player), None)));
        }
        loop {
            let read_at = Instant::now();
            let read = move |db: Reader<'_>| Ok((db.player_with_token(&token)?, db.device_with_token(&token)?));
            let (Some(record), device) = store.read_for_play(read).await? else { return Ok(None) };
            let is_recent = wall_ms() - record.seen_ms < (guest_expiry / VISITS_SAVED).as_millis() as i64;
            // A conflict means that the guest has just expired. Any other error is ignored: a store that cannot write
            // cannot delete the guest either, and they can still read.
            if !is_recent
                && let Err(StoreError::Conflict) = store.change_player(PlayerChange::Seen(record.who.player)).await
            {
                return Ok(None);
            }
            if let Some(player) = self.cache_unless_stale(record, read_at) {
                return Ok(Some((player, device)));
            }
        }
    }

    /// The player who made a transfer code that can still be used. This does not use it up.
    pub(crate) async fn owner_of_code(&self, store: &Store, code: &Token) -> Result<Option<Arc<Player>>, StoreError> {
        let code = hash(code);
        match store.read_for_play(move |db| db.player_with_code(&code)).await? {
            Some(record) => self.load(store, record.who.player).await.map(Some),
            None => Ok(None),
        }
    }

    /// The player, if they are in the cache. One who is not has no socket on this node.
    pub(crate) fn get(&self, id: PlayerId) -> Option<Arc<Player>> {
        self.directory.players.get(&id).and_then(|player| player.upgrade())
    }

    /// The player, from the cache or else from the store. It is an error if there is none with that id.
    pub(crate) async fn load(&self, store: &Store, id: PlayerId) -> Result<Arc<Player>, StoreError> {
        if let Some(player) = self.get(id) {
            return Ok(player);
        }
        loop {
            let read_at = Instant::now();
            if let Some(player) = self.cache_unless_stale(store.read_for_play(move |db| db.player(id)).await?, read_at)
            {
                return Ok(player);
            }
        }
    }

    pub(crate) async fn load_roster(&self, store: &Store, ids: Vec<PlayerId>) -> Result<Roster, StoreError> {
        let mut roster = Roster::default();
        for id in ids {
            roster.add(&self.load(store, id).await?);
        }
        Ok(roster)
    }

    /// Puts a record in the cache. If the player is there already, that value is returned instead.
    pub(crate) fn cache(&self, record: PlayerRecord) -> Arc<Player> {
        let mut cached = self.directory.players.entry(record.who.player).or_default();
        cached.upgrade().unwrap_or_else(|| {
            let player = Arc::new(Player::new(record, Arc::clone(&self.directory)));
            *cached = Arc::downgrade(&player);
            player
        })
    }

    /// `None` if the record may have changed since `read_at`, and must be read again. It is cached before the check, so
    /// a concurrent change is either seen here or finds the player in the cache and updates them.
    fn cache_unless_stale(&self, record: PlayerRecord, read_at: Instant) -> Option<Arc<Player>> {
        Some(self.cache(record)).filter(|player| !self.changes().any_since(read_at, player.id))
    }

    pub(crate) fn changes(&self) -> &Changes {
        &self.directory.changes
    }

    pub(crate) fn all_cached(&self) -> Vec<Arc<Player>> {
        self.directory.players.iter().filter_map(|player| player.upgrade()).collect()
    }

    pub(crate) fn count(&self) -> usize {
        self.directory.players.len()
    }
}

/// [`Player`]'s methods by id, for a player who may not be in this node's cache.
impl Players {
    pub(crate) fn is_online(&self, id: PlayerId) -> bool {
        self.get(id).map_or_else(|| self.directory.remote.is_online(id), |player| player.is_online())
    }

    pub(crate) fn notify(&self, id: PlayerId, notice: Notice) {
        match self.get(id) {
            Some(player) => player.notify(notice),
            None => {
                let variants = notice.needs();
                self.directory.remote.notify(id, &frame(&ServerMessage::Notice(notice)), variants);
            }
        }
    }

    pub(crate) fn remind(&self, id: PlayerId, room: RoomId) {
        match self.get(id) {
            Some(player) => player.remind(room),
            None => self.directory.remote.remind(id, room),
        }
    }

    /// The player's sockets that can be in this node's rooms: the local ones, and other nodes' that sent requests here.
    pub(crate) fn sockets_of(&self, id: PlayerId) -> Vec<Arc<SocketHandle>> {
        let mut sockets = self.get(id).map(|player| player.sockets()).unwrap_or_default();
        sockets.extend(self.directory.remote.sockets_of(id));
        sockets
    }
}

/// The record of a new player. One with a `level` is the server's own bot, whose name is claimed so that nobody else can.
pub(super) fn new_record(name: Name, is_bot: bool, level: Option<String>) -> PlayerRecord {
    PlayerRecord::new(Handle::new(PlayerId(Uuid::new_v4()), name, level.is_some(), is_bot), level)
}

pub(super) async fn insert(
    store: &Store,
    record: PlayerRecord,
    token: Option<TokenHash>,
) -> Result<PlayerRecord, StoreError> {
    store.change_player(PlayerChange::Add(record.clone(), token)).await.map(|()| record)
}
