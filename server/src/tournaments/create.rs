//! Creates tournaments. As with a room, the first events go straight to the store, and an actor loads them later.

use oxo_protocol::{CreateTournament, PlayerId, Refusal, TournamentId};

use crate::common::uptime::wall_ms;
use crate::domain::tournament::{Event, Tournament, settings};
use crate::rooms::checked_key;
use crate::store::{Reader, Store, StoreError, TournamentAppend};

/// Serves a `create_tournament` request.
pub(crate) async fn create(
    store: &Store,
    organiser: PlayerId,
    request: CreateTournament,
) -> Result<TournamentId, Refusal> {
    let settings = settings(&request, organiser, wall_ms())?;
    store.format().require(settings.format())?;
    let events = vec![Event::Created(settings)];
    Ok(insert(store, organiser, events, checked_key(request.key)?, None).await?)
}

/// Stores a tournament's first events, and returns its id. It is idempotent: if the organiser has used `key` before, or
/// the tournament `earlier` already has a next run, the id of that existing tournament is returned.
pub(super) async fn insert(
    store: &Store,
    organiser: PlayerId,
    events: Vec<Event>,
    key: Option<String>,
    earlier: Option<TournamentId>,
) -> Result<TournamentId, StoreError> {
    loop {
        let tournament = Tournament::replay(TournamentId::random(), &events)?.expect("a tournament has events");
        let mut append = TournamentAppend::new(&tournament, events.clone());
        (append.key, append.earlier) = (key.clone(), earlier);
        match store.append_to_tournament(append).await {
            Err(StoreError::Conflict) => {}
            stored => return stored.map(|()| tournament.id()),
        }
        // If neither explains the conflict then, very rarely, it is the random id, and the loop draws another.
        let key = key.clone();
        let find = move |db: Reader<'_>| match (key, earlier) {
            (Some(key), _) => db.tournament_by_key(organiser, &key),
            (None, Some(earlier)) => db.next_run_of(earlier),
            (None, None) => Ok(None),
        };
        if let Some(existing) = store.read_for_play(find).await? {
            return Ok(existing);
        }
    }
}
