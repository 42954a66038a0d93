//! Who is who: the players in memory, and their sockets.

mod account;
mod changes;
mod directory;
mod roster;

use std::sync::Arc;
use std::time::{Duration, Instant};

use oxo_protocol::{ErrorCode, Handle, Name, Notice, PlayerId, Refusal, RoomId, Token};
use parking_lot::Mutex;
use uuid::Uuid;

pub(crate) use account::{NameChange, redeem};
pub(crate) use directory::{Connectivity, RemotePresence};
pub(crate) use roster::Roster;

use crate::common::uptime::wall_ms;
use crate::domain::room::PlayerKind;
use crate::net::admission::{Exceeded, Limit};
use crate::outbound::{Frame, SocketHandle};
use crate::store::{PlayerChange, PlayerRecord, Store, StoreError, TokenHash};
use account::hash;
use changes::Changes;
use directory::Directory;

/// How often, in the time that a guest takes to expire, their visits are written down.
const VISITS_NOTED: u32 = 30;

/// The players whom some socket, loaded room or tournament refers to. There is one [`Player`] for each, shared by all.
#[derive(Default)]
pub(crate) struct Players {
    directory: Arc<Directory>,
    /// Each level, and its bot. Their tokens are made at each start and never stored.
    bots: Vec<(String, TokenHash, Arc<Player>)>,
}

/// The identity that is reserved for one of the server's own bots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BotAccount {
    /// As given in [`Config::bots`](crate::Config::bots).
    pub level: String,
    /// Good until the server stops.
    pub token: Token,
}

pub(crate) struct Player {
    pub id: PlayerId,
    kind: PlayerKind,
    record: Mutex<PlayerRecord>,
    sockets: Mutex<Vec<Arc<SocketHandle>>>,
    /// Those of them that asked to be told when something is due.
    reminded: Mutex<Vec<Arc<SocketHandle>>>,
    directory: Arc<Directory>,
}

impl Players {
    /// Finds or makes the identity for each level.
    pub(crate) async fn with_bots(
        store: &Store,
        bots: Vec<(String, Name)>,
        abroad: Option<Arc<dyn RemotePresence>>,
    ) -> Result<(Self, Vec<BotAccount>), StoreError> {
        let directory = Arc::new(Directory { abroad, ..Directory::default() });
        let (mut players, mut accounts) = (Self { directory, bots: Vec::new() }, Vec::new());
        for (level, name) in bots {
            let record = loop {
                let wanted = level.clone();
                if let Some(record) = store.read(move |db| db.player_of_level(&wanted)).await? {
                    break record;
                }
                match add(store, name.clone(), true, Some(level.clone()), None).await {
                    // A node that started with this one was first.
                    Err(StoreError::Conflict) => {}
                    added => break added?,
                }
            };
            let token = Token::random();
            players.bots.push((level.clone(), hash(&token), players.share(record)));
            accounts.push(BotAccount { level, token });
        }
        Ok((players, accounts))
    }

    pub(crate) async fn add_guest(
        &self,
        store: &Store,
        name: Name,
        bot: bool,
    ) -> Result<(Arc<Player>, Token), StoreError> {
        let token = Token::random();
        Ok((self.share(add(store, name, bot, None, Some(hash(&token))).await?), token))
    }

    /// A guest who is not seen for `expiry` may be deleted, so this notes the visit if the last is some way back.
    pub(crate) async fn with_token(
        &self,
        store: &Store,
        token: &Token,
        expiry: Duration,
    ) -> Result<Option<Arc<Player>>, StoreError> {
        let token = hash(token);
        if let Some((.., bot)) = self.bots.iter().find(|(_, known, _)| *known == token) {
            return Ok(Some(Arc::clone(bot)));
        }
        loop {
            let began = Instant::now();
            let Some(record) = store.read(move |db| db.player_with_token(&token)).await? else { return Ok(None) };
            let is_fresh = wall_ms() - record.seen_ms < (expiry / VISITS_NOTED).as_millis() as i64;
            // A store that cannot write cannot delete either, so it need not keep anyone from looking.
            if !is_fresh
                && let Err(StoreError::Conflict) = store.change_player(PlayerChange::Seen(record.who.player)).await
            {
                return Ok(None);
            }
            if let Some(player) = self.share_if_current(record, began) {
                return Ok(Some(player));
            }
        }
    }

    /// `None` for a player who is not in memory, and so has no socket on this node.
    pub(crate) fn get(&self, id: PlayerId) -> Option<Arc<Player>> {
        self.directory.players.get(&id).and_then(|player| player.upgrade())
    }

    pub(crate) fn is_online(&self, id: PlayerId) -> bool {
        self.directory.is_online(id, self.get(id).as_deref())
    }

    pub(crate) fn tell(&self, id: PlayerId, notice: Notice) {
        self.directory.tell(id, self.get(id).as_deref(), notice);
    }

    pub(crate) fn remind(&self, id: PlayerId, room: RoomId) {
        self.directory.remind(id, self.get(id).as_deref(), room);
    }

    pub(crate) fn in_memory(&self) -> Vec<Arc<Player>> {
        self.directory.players.iter().filter_map(|player| player.upgrade()).collect()
    }

    pub(crate) async fn roster(&self, store: &Store, ids: Vec<PlayerId>) -> Result<Roster, StoreError> {
        let mut roster = Roster::default();
        for id in ids {
            roster.add(&self.find(store, id).await?);
        }
        Ok(roster)
    }

    /// For an id that the store has named.
    pub(crate) async fn find(&self, store: &Store, id: PlayerId) -> Result<Arc<Player>, StoreError> {
        let mut found = self.get(id);
        loop {
            match (found, Instant::now()) {
                (Some(player), _) => return Ok(player),
                (None, began) => found = self.share_if_current(store.read(move |db| db.player(id)).await?, began),
            }
        }
    }

    /// Shared first, so that a change either is seen here or finds the player in memory.
    fn share_if_current(&self, record: PlayerRecord, read_since: Instant) -> Option<Arc<Player>> {
        Some(self.share(record)).filter(|player| !self.changes().any_since(read_since, player.id))
    }

    pub(crate) fn changes(&self) -> &Changes {
        &self.directory.changes
    }

    pub(crate) fn levels(&self) -> Vec<String> {
        self.bots.iter().map(|(level, ..)| level.clone()).collect()
    }

    pub(crate) fn bot_of_level(&self, level: &str) -> Option<PlayerId> {
        self.bots.iter().find(|(known, ..)| known.eq_ignore_ascii_case(level.trim())).map(|(.., bot)| bot.id)
    }

    pub(crate) fn count(&self) -> usize {
        self.directory.players.len()
    }

    pub(crate) fn share(&self, record: PlayerRecord) -> Arc<Player> {
        let id = record.who.player;
        let mut known = self.directory.players.entry(id).or_default();
        known.upgrade().unwrap_or_else(|| {
            let (kind, record, directory) = (record.kind(), Mutex::new(record), Arc::clone(&self.directory));
            let player =
                Arc::new(Player { id, kind, record, sockets: Mutex::default(), reminded: Mutex::default(), directory });
            *known = Arc::downgrade(&player);
            player
        })
    }
}

/// The server's own bots claim their names, so that nobody else can.
async fn add(
    store: &Store,
    name: Name,
    bot: bool,
    level: Option<String>,
    token: Option<TokenHash>,
) -> Result<PlayerRecord, StoreError> {
    let who = Handle::new(PlayerId(Uuid::new_v4()), name, level.is_some(), bot);
    let record = PlayerRecord::new(who, level);
    store.change_player(PlayerChange::Add(record.clone(), token)).await.map(|()| record)
}

impl Player {
    pub(crate) fn handle(&self) -> Handle {
        self.record.lock().who.clone()
    }

    pub(crate) fn kind(&self) -> PlayerKind {
        self.kind
    }

    pub(crate) fn attach(&self, peer: &Arc<SocketHandle>, most: u32) -> Result<(), Refusal> {
        // Held while the ban is looked at, so that a ban either is seen here or finds this socket.
        let mut sockets = self.sockets.lock();
        if self.record.lock().banned {
            return Err(Refusal::new(ErrorCode::Banned, "The operator has banned you from this server."));
        }
        if sockets.len() >= most as usize {
            return Err(Exceeded { limit: Limit::PlayerSockets, wait: None }.into());
        }
        // Most players have one socket, and a vector would make room for four.
        sockets.reserve_exact(1);
        sockets.push(Arc::clone(peer));
        drop(sockets);
        self.announce();
        Ok(())
    }

    pub(crate) fn detach(&self, peer: &Arc<SocketHandle>) {
        [&self.sockets, &self.reminded].iter().for_each(|peers| peers.lock().retain(|other| !Arc::ptr_eq(other, peer)));
        self.announce();
    }

    fn announce(&self) {
        self.directory.abroad.iter().for_each(|abroad| self.with_reach(|reach| abroad.announce(self.id, reach)));
    }

    /// It cannot change during `tell`, so what is told last is true. Each node has the server's own bots to itself.
    pub(crate) fn with_reach(&self, tell: impl FnOnce(Connectivity)) {
        match (&self.sockets.lock()[..], &self.reminded.lock()[..]) {
            _ if self.kind == PlayerKind::Computer => {}
            ([], _) => tell(Connectivity::Offline),
            (_, []) => tell(Connectivity::Online),
            _ => tell(Connectivity::Reminded),
        }
    }

    pub(crate) fn peers(&self) -> Vec<Arc<SocketHandle>> {
        self.sockets.lock().clone()
    }

    pub(crate) fn reminded_peers(&self) -> Vec<Arc<SocketHandle>> {
        self.reminded.lock().clone()
    }

    pub(crate) fn is_online(&self) -> bool {
        self.directory.is_online(self.id, Some(self))
    }

    /// On every socket of theirs.
    pub(crate) fn tell(&self, notice: Notice) {
        self.directory.tell(self.id, Some(self), notice);
    }

    /// On those that this node has.
    pub(crate) fn tell_here(&self, notice: &Frame) {
        self.sockets.lock().iter().for_each(|peer| peer.send(notice.clone()));
    }

    pub(crate) fn remind_on(&self, peer: &Arc<SocketHandle>) {
        let mut reminded = self.reminded.lock();
        if !reminded.iter().any(|other| Arc::ptr_eq(other, peer)) {
            reminded.push(Arc::clone(peer));
        }
        drop(reminded);
        self.announce();
    }

    pub(crate) fn remind_of(&self, room: RoomId) {
        self.directory.remind(self.id, Some(self), room);
    }

    pub(crate) fn remind_here(&self, room: RoomId) {
        self.reminded.lock().iter().for_each(|peer| peer.notify(Notice::Due { room }));
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.directory.players.remove_if(&self.id, |_, player| player.strong_count() == 0);
    }
}
