//! Opening a room. It has no actor yet: its first events go straight to the store, from which the actor loads it.

use oxo_protocol::limits::KEY_BYTES;
use oxo_protocol::{Create, PlayerId, Refusal, RoomId};

use crate::app::App;
use crate::room::{Entry, Opening, Rejection, Room};
use crate::store::{Append, StoreError};

pub(crate) async fn create_room(app: &App, creator: PlayerId, request: &Create) -> Result<RoomId, Refusal> {
    if request.key.as_ref().is_some_and(|key| key.len() > KEY_BYTES) {
        return Err(Rejection::BadSettings(format!("A key has at most {KEY_BYTES} bytes.")).into());
    }
    let levels = request.opponent.iter().chain(request.opponents.iter().flatten());
    let bots = levels.map(|level| bot_of_level(app, level)).collect::<Result<Vec<_>, _>>()?;
    let events = Opening { request, creator, bots: &bots, dice: rand::random() }.decide()?;
    let at = app.now();
    let entries: Vec<_> = events.into_iter().map(|event| Entry { at, event }).collect();
    loop {
        let room = Room::replay(RoomId::random(), &entries).map_err(StoreError::from)?.expect("a room has events");
        let append = Append::new(&room, entries.clone()).with_key(request.key.clone().map(|key| (creator, key)));
        match app.store.append(append).await {
            Ok(()) => return Ok(room.id()),
            Err(StoreError::Conflict) => {}
            Err(error) => return Err(error.into()),
        }
        // Either the key was used before, or, very rarely, the id was: then another is drawn.
        if let Some(key) = request.key.clone()
            && let Some(earlier) = app.store.read(move |db| db.room_by_key(creator, &key)).await?
        {
            return Ok(earlier);
        }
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
