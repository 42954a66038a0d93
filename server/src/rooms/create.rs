//! Opening a room. It has no actor yet: its first events go straight to the store, from which the actor loads it.

use std::sync::Arc;

use oxo_protocol::limits::KEY_BYTES;
use oxo_protocol::{Create, PlayerId, Refusal, RoomId};

use crate::app::App;
use crate::domain::room::{CreateRoom, Entry, Event, Rejection, Room};
use crate::players::Player;
use crate::query;
use crate::query::reminders;
use crate::rooms;
use crate::store::{Append, RoomMetadata, StoreError};

pub(crate) async fn create_room(app: &Arc<App>, creator: &Player, request: &Create) -> Result<RoomId, Refusal> {
    let (id, key) = (creator.id, checked_key(request.key.clone())?);
    let levels = request.opponent.iter().chain(request.opponents.iter().flatten());
    let bots = levels.map(|level| bot_of_level(app, level)).collect::<Result<Vec<_>, _>>()?;
    let challenged = match request.challenge.clone() {
        Some(name) => Some(app.store.query(move |db| query::find_player(db, &name)).await?),
        None => None,
    };
    let challenged = challenged.map(|player| (player.who.player, player.kind()));
    let opening = CreateRoom { request, creator: (id, creator.kind()), challenged, bots: &bots, dice: rand::random() };
    let (events, aliases) = (opening.decide()?, opening.aliases()?);
    let aliases = aliases.iter().any(Option::is_some).then_some((id, aliases));
    let metadata = RoomMetadata { keys: key.clone().map(|key| (id, key)).into_iter().collect(), aliases };
    loop {
        match open_room(app, None, events.clone(), metadata.clone()).await {
            Ok(room) => {
                if let Some((player, _)) = challenged {
                    reminders::tell_challenge(&app.store, &app.players, player, room).await;
                }
                return Ok(room);
            }
            Err(StoreError::Conflict) => {}
            Err(error) => return Err(error.into()),
        }
        // Either the key was used before, or, very rarely, the id was: then another is drawn.
        if let Some(key) = key.clone()
            && let Some(earlier) = app.store.read(move |db| db.room_by_key(id, &key)).await?
        {
            return Ok(earlier);
        }
    }
}

/// Under `id`, or one that is drawn. A conflict if that id or one of the keys has been used.
pub(crate) async fn open_room(
    app: &Arc<App>,
    id: Option<RoomId>,
    events: Vec<Event>,
    metadata: RoomMetadata,
) -> Result<RoomId, StoreError> {
    let at = app.now();
    let entries: Vec<_> = events.into_iter().map(|event| Entry { at, event }).collect();
    let room = Room::replay(id.unwrap_or_else(RoomId::random), &entries)?.expect("a room has events");
    app.store.append(Append::new_room(&room, entries, metadata)).await?;
    room.players_to_act().for_each(|player| app.players.remind(player, room.id()));
    if room.belongs_in_lobby() {
        // Only its actor can take it out of the lobby, should nobody ever come.
        rooms::wake_new(app, room.id());
    }
    Ok(room.id())
}

pub(crate) fn checked_key(key: Option<String>) -> Result<Option<String>, Rejection> {
    match key {
        Some(key) if key.len() > KEY_BYTES => {
            Err(Rejection::BadSettings(format!("A key has at most {KEY_BYTES} bytes.")))
        }
        key => Ok(key),
    }
}

fn bot_of_level(app: &App, level: &str) -> Result<PlayerId, Rejection> {
    app.players.bot_of_level(level).ok_or_else(|| {
        Rejection::BadSettings(match app.players.levels().join(", ").as_str() {
            "" => "This server has no computer opponents.".into(),
            levels => format!("The opponent must be one of: {levels}."),
        })
    })
}
