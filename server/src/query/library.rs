//! A player's library: the games from files and the analyses that they have saved.

use oxo_protocol::{
    ErrorCode, Exported, Library, LibraryPage, LibrarySize, PlayerId, Refusal, Reply, SavedGame, State,
};
use oxo_records::{Assumed, Format as FileFormat, MAX_BYTES};
use sha2::{Digest, Sha256};

use super::Queries;
use super::pagination::Page;
use super::search::{Conditions, day_of};
use crate::common::format::Format;
use crate::common::hex::hex;
use crate::common::uptime::wall_ms;
use crate::store::{LibraryChange, Reader, StoreError};

/// How much of a record's hash is its id.
const ID_BYTES: usize = 10;
/// An export's cursor starts with this once the games that were played are done, and the library's follow.
pub(super) const EXPORT_PREFIX: &str = "saved:";

/// A game as it is stored: its entry in the list, and its record.
pub(crate) fn to_saved(state: &State) -> Result<(SavedGame, String), Refusal> {
    let unusable = |message: String| Refusal::new(ErrorCode::BadMessage, message);
    let record = oxo_records::write(state, FileFormat::Json).map_err(|error| unusable(error.to_string()))?;
    if record.len() > MAX_BYTES {
        return Err(unusable(format!("A saved game has at most {} KiB, with its comments.", MAX_BYTES / 1024)));
    }
    let id = hex(&Sha256::digest(&record)[..ID_BYTES]);
    Ok((SavedGame::of(state, id, &day_of(wall_ms())), record))
}

impl Queries {
    pub(crate) async fn library(
        &self,
        player: PlayerId,
        request: Library,
        quota: LibrarySize,
    ) -> Result<Reply, Refusal> {
        let (page, conditions) = (Page::parse(request.cursor, request.limit)?, Conditions::of(request.search)?);
        let read = move |db: Reader<'_>| {
            let keep = |game| Ok(Some(game).filter(|it| conditions.match_saved(it)));
            let (games, next) = page.search(|before, limit| db.saved_games(player, before, limit), keep)?;
            Ok(Reply::Library(LibraryPage::new(games, next, db.library_size(player)?, quota)))
        };
        self.store.read_for_lists(read).await
    }

    pub(crate) async fn saved_game(&self, player: PlayerId, id: String) -> Result<Reply, Refusal> {
        let state = self.store.read_for_lists(move |db| saved_state(db, player, &id)).await?;
        let missing = || Refusal::new(ErrorCode::NoSuchRoom, "Your library has no such game.");
        Ok(Reply::Record(Box::new(state.ok_or_else(missing)?)))
    }

    /// Adds games to the library, in place of the one with the id `replaced` if there is one. A single game takes over
    /// that id, so that links to it keep working. Returns their ids.
    pub(crate) async fn save_games(
        &self,
        player: PlayerId,
        mut add: Vec<(SavedGame, String)>,
        replaced: Option<String>,
        quota: LibrarySize,
    ) -> Result<Vec<String>, Refusal> {
        // A node of the first release would not erase a library with its player's name.
        self.store.format().require(Format::V2)?;
        let delete = Vec::from_iter(replaced.filter(|id| !id.is_empty() && id.len() <= 2 * ID_BYTES && is_id(id)));
        if let ([(game, _)], [id]) = (&mut add[..], &delete[..]) {
            game.saved.clone_from(id);
        }
        let ids = Vec::from_iter(add.iter().map(|(game, _)| game.saved.clone()));
        let mut seen = std::collections::HashSet::new();
        add.retain(|(game, _)| seen.insert(game.saved.clone()));
        match self.store.change_library(LibraryChange { player, add, delete, quota }).await {
            Err(StoreError::Conflict) => {
                let (games, mib) = (quota.games, quota.bytes >> 20);
                let message = format!("That does not fit. A library holds {games} games and {mib} MiB at most.");
                Err(Refusal::new(ErrorCode::NotAllowed, message))
            }
            outcome => Ok(outcome.map(|()| ids)?),
        }
    }

    pub(crate) async fn delete_saved(&self, player: PlayerId, mut delete: Vec<String>) -> Result<Reply, Refusal> {
        delete.retain(|id| is_id(id));
        delete.sort();
        delete.dedup();
        self.store
            .change_library(LibraryChange { player, add: Vec::new(), delete, quota: LibrarySize::default() })
            .await?;
        Ok(Reply::Ok { seq: None })
    }

    /// One page of an export, from the library. A page ends early once it is large, as one record may be.
    pub(super) async fn export_library(&self, player: PlayerId, cursor: &str) -> Result<Reply, Refusal> {
        let page = Page::<i64>::parse(Some(cursor.into()), None)?;
        let read = move |db: Reader<'_>| {
            let (mut records, mut bytes, mut next) = (Vec::new(), 0, None);
            for (position, game) in db.saved_games(player, page.cursor.unwrap_or(i64::MAX), page.limit + 1)? {
                if records.len() == page.limit as usize || bytes > MAX_BYTES {
                    return Ok(Reply::Export(Exported::new(records, next)));
                }
                let record = db.saved_record(player, &game.saved)?.unwrap_or_default();
                (bytes, next) = (bytes + record.len(), Some(format!("{EXPORT_PREFIX}{position}")));
                records.push(parse(&record)?);
            }
            Ok(Reply::Export(Exported::new(records, None)))
        };
        self.store.read_for_lists(read).await
    }
}

/// Other text is kept from the database, as PostgreSQL fails on a NUL.
fn is_id(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit())
}

fn saved_state(db: Reader<'_>, player: PlayerId, id: &str) -> Result<Option<State>, StoreError> {
    if is_id(id) { db.saved_record(player, id)?.as_deref().map(parse).transpose() } else { Ok(None) }
}

fn parse(record: &str) -> Result<State, StoreError> {
    oxo_records::read(record.as_bytes(), Assumed::default()).map_err(|error| StoreError::Unreadable(error.to_string()))
}
