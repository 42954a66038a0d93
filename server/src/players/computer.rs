//! The server's own bots: one player for each of the computer's levels.

use std::sync::Arc;

use oxo_protocol::{ComputerLevel, Name, PlayerId, Token};

use super::cache::{ComputerPlayer, Players, insert, new_record};
use super::credentials::hash;
use super::player::Player;
use crate::store::{PlayerChange, Store, StoreError};

/// The identity that is reserved for one of the server's own bots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BotAccount {
    /// The level's name, as given in [`Config::bots`](crate::Config::bots) or in
    /// [`Config::all_levels`](crate::Config::all_levels).
    pub level: String,
    /// The token that the bot sends in `hello`. It is valid until the server stops.
    pub token: Token,
}

impl Players {
    /// Gives each level a player and a token for this run. The arguments are those fields of [`Config`](crate::Config).
    pub(crate) async fn add_bots(
        &mut self,
        store: &Store,
        bots: &[(String, Name)],
        all_levels: &[ComputerLevel],
    ) -> Result<Vec<BotAccount>, StoreError> {
        let untitled = bots.iter().filter(|(level, _)| all_levels.iter().all(|it| it.level != *level));
        let untitled = untitled.map(|(level, name)| ComputerLevel::new(level.clone(), name.to_string()));
        let mut accounts = Vec::new();
        for level in all_levels.iter().cloned().chain(untitled) {
            let main = bots.iter().find(|(name, _)| *name == level.level);
            let name = main.map_or_else(|| Name::fitted(&format!("Computer ({})", level.level)), |it| it.1.clone());
            let (player, token) = (self.find_or_add_bot(store, &level, name).await?, Token::random());
            accounts.push(BotAccount { level: level.level.clone(), token: token.clone() });
            self.bots.push(ComputerPlayer { level, is_main: main.is_some(), token: hash(&token), player });
        }
        Ok(accounts)
    }

    async fn find_or_add_bot(
        &self,
        store: &Store,
        level: &ComputerLevel,
        name: Name,
    ) -> Result<Arc<Player>, StoreError> {
        let mut record = loop {
            let wanted = level.level.clone();
            if let Some(record) = store.read_for_play(move |db| db.player_of_level(&wanted)).await? {
                break record;
            }
            match insert(store, new_record(name.clone(), true, Some(level.level.clone())), None).await {
                // Another node that started at the same time has created it.
                Err(StoreError::Conflict) => {}
                inserted => break inserted?,
            }
        };
        let title = Name::fitted(&level.title);
        if record.title.replace(title.clone()).as_ref() != Some(&title) {
            store.change_player(PlayerChange::Title(record.who.player, title)).await?;
        }
        Ok(self.cache(record))
    }

    /// The names of the main levels, weakest first. Only these are known to every node during a rolling upgrade.
    pub(crate) fn main_levels(&self) -> Vec<String> {
        self.bots.iter().filter(|bot| bot.is_main).map(|bot| bot.level.level.clone()).collect()
    }

    /// Every level, weakest first.
    pub(crate) fn all_levels(&self) -> Vec<ComputerLevel> {
        self.bots.iter().map(|bot| bot.level.clone()).collect()
    }

    /// The bot of the level with this name or title, and whether that is a main level.
    pub(crate) fn bot_of_level(&self, name: &str) -> Option<(PlayerId, bool)> {
        let is_named =
            |it: &ComputerLevel| [&it.level, &it.title].iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
        self.bots.iter().find(|bot| is_named(&bot.level)).map(|bot| (bot.player.id, bot.is_main))
    }
}
