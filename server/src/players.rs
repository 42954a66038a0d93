//! Who is who: guests, their tokens, and the server's own bots.

use std::sync::{Arc, Weak};

use dashmap::DashMap;
use oxo_protocol::{Name, Notice, Occupant, PlayerId, RoomId, Token};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::BotAccount;
use crate::limits::TRANSFER_CODE_LIFE;
use crate::peer::Peer;
use crate::room::{Names, Sitter};
use crate::store::{PlayerChange, PlayerRecord, Store, StoreError, TokenHash};

type Directory = DashMap<PlayerId, Weak<Player>>;

/// The players whom some socket or loaded room refers to. There is one [`Player`] for each, shared by all.
pub(crate) struct Players {
    in_memory: Arc<Directory>,
    /// Their tokens are made at each start and never stored.
    bots: Vec<(TokenHash, Arc<Player>)>,
}

pub(crate) struct Player {
    pub id: PlayerId,
    bot: bool,
    level: Option<String>,
    name: Mutex<Name>,
    /// The sockets that asked to be told when something is due.
    reminded: Mutex<Vec<Weak<Peer>>>,
    directory: Arc<Directory>,
}

/// The players in the seats of one or more rooms.
#[derive(Default)]
pub(crate) struct Roster(Vec<Arc<Player>>);

impl Players {
    /// Finds or makes the identity for each level.
    pub(crate) async fn with_bots(
        store: &Store,
        bots: Vec<(String, Name)>,
    ) -> Result<(Self, Vec<BotAccount>), StoreError> {
        let (mut players, mut accounts) = (Self { in_memory: Arc::default(), bots: Vec::new() }, Vec::new());
        for (level, name) in bots {
            let wanted = level.clone();
            let record = match store.read(move |db| db.player_of_level(&wanted)).await? {
                Some(record) => record,
                None => add(store, name, true, Some(level.clone()), None).await?,
            };
            let token = Token::random();
            players.bots.push((hash(&token), players.share(record)));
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

    pub(crate) async fn with_token(&self, store: &Store, token: &Token) -> Result<Option<Arc<Player>>, StoreError> {
        let token = hash(token);
        if let Some((_, bot)) = self.bots.iter().find(|(known, _)| *known == token) {
            return Ok(Some(Arc::clone(bot)));
        }
        Ok(store.read(move |db| db.player_with_token(&token)).await?.map(|record| self.share(record)))
    }

    pub(crate) async fn roster(&self, store: &Store, ids: Vec<PlayerId>) -> Result<Roster, StoreError> {
        let mut roster = Roster::default();
        for id in ids {
            let in_memory = self.in_memory.get(&id).and_then(|player| player.upgrade());
            roster.add(&match in_memory {
                Some(player) => player,
                None => {
                    let record = store.read(move |db| db.player(id)).await?;
                    self.share(record.ok_or_else(|| StoreError::Unreadable(format!("player {} is missing", id.0)))?)
                }
            });
        }
        Ok(roster)
    }

    pub(crate) fn levels(&self) -> Vec<String> {
        self.bots.iter().filter_map(|(_, bot)| bot.level.clone()).collect()
    }

    pub(crate) fn bot_of_level(&self, level: &str) -> Option<PlayerId> {
        let is_wanted = |known: &String| known.eq_ignore_ascii_case(level.trim());
        self.bots.iter().find(|(_, bot)| bot.level.as_ref().is_some_and(is_wanted)).map(|(_, bot)| bot.id)
    }

    fn share(&self, PlayerRecord { id, name, bot, level }: PlayerRecord) -> Arc<Player> {
        let mut known = self.in_memory.entry(id).or_default();
        known.upgrade().unwrap_or_else(|| {
            let (name, directory) = (Mutex::new(name), Arc::clone(&self.in_memory));
            let player = Arc::new(Player { id, bot, level, name, reminded: Mutex::default(), directory });
            *known = Arc::downgrade(&player);
            player
        })
    }
}

async fn add(
    store: &Store,
    name: Name,
    bot: bool,
    level: Option<String>,
    token: Option<TokenHash>,
) -> Result<PlayerRecord, StoreError> {
    let record = PlayerRecord { id: PlayerId(Uuid::new_v4()), name, bot, level };
    store.change_player(PlayerChange::Add(record.clone(), token)).await.map(|()| record)
}

/// Trades a transfer code for a new token of the same player.
pub(crate) async fn redeem(store: &Store, code: &Token) -> Result<Option<Token>, StoreError> {
    let token = Token::random();
    match store.change_player(PlayerChange::RedeemCode { code: hash(code), token: hash(&token) }).await {
        Err(StoreError::Conflict) => Ok(None),
        redeemed => redeemed.map(|()| Some(token)),
    }
}

/// A token is random and long, so a fast hash with no salt is enough.
fn hash(token: &Token) -> TokenHash {
    Sha256::digest(token.reveal()).into()
}

impl Player {
    pub(crate) fn name(&self) -> Name {
        self.name.lock().clone()
    }

    pub(crate) async fn rename(&self, store: &Store, name: Name) -> Result<(), StoreError> {
        store.change_player(PlayerChange::Rename(self.id, name.clone())).await?;
        *self.name.lock() = name;
        Ok(())
    }

    pub(crate) async fn issue_code(&self, store: &Store) -> Result<Token, StoreError> {
        let code = Token::random();
        let change = PlayerChange::IssueCode { player: self.id, code: hash(&code), valid: TRANSFER_CODE_LIFE };
        store.change_player(change).await.map(|()| code)
    }

    pub(crate) fn remind_on(&self, peer: &Arc<Peer>) {
        let (mut reminded, peer) = (self.reminded.lock(), Arc::downgrade(peer));
        reminded.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&peer));
        reminded.push(peer);
    }

    pub(crate) fn remind_of(&self, room: RoomId) {
        self.reminded.lock().iter().filter_map(Weak::upgrade).for_each(|peer| peer.notify(Notice::Due { room }));
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.directory.remove_if(&self.id, |_, player| player.strong_count() == 0);
    }
}

impl Roster {
    pub(crate) fn add(&mut self, player: &Arc<Player>) {
        if !self.0.iter().any(|known| known.id == player.id) {
            self.0.push(Arc::clone(player));
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> {
        self.0.iter().map(Arc::as_ref)
    }
}

impl Names for Roster {
    fn occupant(&self, sitter: &Sitter) -> Occupant {
        let player = self.iter().find(|player| player.id == sitter.player).expect("every sitter is on the roster");
        let name = sitter.alias.clone().unwrap_or_else(|| player.name());
        let mut occupant = Occupant::new(player.id, name, sitter.symbol.clone());
        occupant.bot = player.bot;
        occupant.level.clone_from(&player.level);
        occupant
    }
}
