//! Creates rooms. A new room has no actor: its first events go straight to the store, and an actor loads them later.

use std::ops::Range;
use std::sync::Arc;

use oxo_protocol::limits::KEY_BYTES;
use oxo_protocol::{Create, PlayerId, Refusal, RoomId};
use oxo_rules::{SeatSet, VariantSet};

use crate::common::format::Format;
use crate::common::uptime::Uptime;
use crate::domain::room::{CreateRoom, Entry, Event, Rejection, Room};
use crate::players::{Player, Players};
use crate::query::{find_player, reminders};
use crate::routing::{Envelope, Router};
use crate::store::{Append, PlayerRecord, RoomMetadata, Store, StoreError};

#[derive(Clone)]
pub(crate) struct RoomCreator {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub router: Arc<dyn Router>,
}

impl RoomCreator {
    /// Serves a `create` request. If the player has used its idempotency key before, the earlier room is returned.
    /// `variants` are those that the creator's client can play.
    pub(crate) async fn create(
        &self,
        creator: &Player,
        variants: VariantSet,
        request: &Create,
    ) -> Result<RoomId, Refusal> {
        let (id, key) = (creator.id, checked_key(request.key.clone())?);
        let levels = request.opponent.iter().chain(request.opponents.iter().flatten());
        let bots = levels.map(|level| self.bot_of_level(level)).collect::<Result<Vec<_>, _>>()?;
        let challenged = match request.challenge.clone() {
            Some(name) => Some(self.store.read_for_play(move |db| Ok(find_player(db, &name))).await??),
            None => None,
        };
        let known_variants = [variants, challenged.as_ref().map(|player| self.variants_of(player)).unwrap_or_default()];
        let challenged = challenged.map(|player| (player.who.player, player.kind()));
        let create = CreateRoom {
            request,
            creator: (id, creator.kind()),
            challenged,
            known_variants,
            bots: &bots,
            random: rand::random(),
        };
        let (events, aliases) = (create.decide()?, create.aliases()?);
        events.iter().try_for_each(|event| self.store.format().require(event.required_format()))?;
        let aliases = aliases.iter().any(Option::is_some).then_some((id, aliases));
        let metadata = RoomMetadata { keys: key.clone().map(|key| (id, key)).into_iter().collect(), aliases };
        loop {
            match self.open(RoomId::random(), events.clone(), metadata.clone(), None).await {
                Ok(room) => {
                    if let Some((player, _)) = challenged {
                        reminders::send_challenge(&self.store, &self.players, player, room).await;
                    }
                    return Ok(room);
                }
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
            // The conflict is either the key or, very rarely, the random id. In that case the loop draws another.
            if let Some(key) = key.clone()
                && let Some(earlier) = self.store.read_for_play(move |db| db.room_by_key(id, &key)).await?
            {
                return Ok(earlier);
            }
        }
    }

    /// Stores a room's first events, and returns `id`. It is a conflict if that id or an idempotency key is in use.
    ///
    /// If the events start a game between several players, it waits for each of them to see it, and for at least as
    /// long as `reconnecting`.
    pub(crate) async fn open(
        &self,
        id: RoomId,
        events: Vec<Event>,
        metadata: RoomMetadata,
        reconnecting: Option<Range<Uptime>>,
    ) -> Result<RoomId, StoreError> {
        let (at, format) = (self.store.clock.now(), self.store.format());
        let entries: Vec<_> = events.into_iter().map(|event| Entry::new(at, event.fit_to(format))).collect();
        let mut room = Room::replay(id, &entries)?.expect("a room has events");
        if room.is_under_way() && format >= Format::V2 && !room.is_only_person(room.seats_of(room.players()[0])) {
            room.wait_for_all_but(SeatSet::default());
            reconnecting.into_iter().for_each(|wait| room.mark_cut_off(room.all_seats(), wait));
        }
        self.store.append(Append::new_room(&room, entries, metadata)).await?;
        room.players_to_act().for_each(|player| self.players.remind(player, id));
        if room.belongs_in_lobby() {
            // The room needs an actor even if no player ever comes, because the actor takes it out of the lobby.
            self.router.send_in_background(Envelope::WakeNewRoom(id));
        }
        Ok(id)
    }

    /// The variants that the player's latest client can play, or any other that this node can see.
    fn variants_of(&self, player: &PlayerRecord) -> VariantSet {
        let connected = self.players.sockets_of(player.who.player).into_iter().map(|socket| socket.variants());
        VariantSet::from_names(connected.chain([player.variants]).flat_map(VariantSet::names))
    }

    fn bot_of_level(&self, level: &str) -> Result<PlayerId, Refusal> {
        let Some((bot, is_main)) = self.players.bot_of_level(level) else {
            let levels = Vec::from_iter(self.players.all_levels().into_iter().map(|it| it.level)).join(", ");
            return Err(Refusal::from(Rejection::BadSettings(match levels.as_str() {
                "" => "This server has no computer opponents.".into(),
                levels => format!("The opponent must be one of: {levels}."),
            })));
        };
        self.store.format().require(if is_main { Format::V1 } else { Format::V2 }).map(|()| bot)
    }
}

/// Checks the length of a request's idempotency key.
pub(crate) fn checked_key(key: Option<String>) -> Result<Option<String>, Rejection> {
    match key {
        Some(key) if key.len() > KEY_BYTES => {
            Err(Rejection::BadSettings(format!("A key has at most {KEY_BYTES} bytes.")))
        }
        key => Ok(key),
    }
}
