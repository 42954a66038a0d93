//! The request to append events to a room's log, as a room's actor hands it to the store.

use oxo_protocol::{Name, PlayerId, RoomId, Seq, Status};

use crate::common::format::Format;
use crate::domain::room::{ClockHold, Entry, Event, GameResult, Listing, PlayerKind, Room, Snapshot, WaitingFor};

/// The log's row id and fencing token, which an actor presents with each append.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Fence {
    /// The primary key of the room's row (`rooms.position`), which saves each move a lookup by room id.
    pub(in crate::store) row_id: i64,
    /// The fencing token. It rises each time that a node claims the room, and an append with an older epoch is refused,
    /// so a former owner cannot write. On SQLite it is always 0.
    pub epoch: i64,
}

/// New entries for a room's log, together with the projections that they change.
pub(crate) struct Append {
    pub(in crate::store) room: RoomId,
    /// It is `None` for a new room, which has no row yet.
    pub(in crate::store) fence: Option<Fence>,
    /// The log's length before these entries. The append is refused if the stored log has another length (optimistic
    /// concurrency), so no event is stored twice and no game counts twice.
    pub expected: Seq,
    pub entries: Vec<Entry>,
    pub(in crate::store) waiting_for: WaitingFor,
    /// The room's [`ClockHold`] as JSON, or `None` if it waits for nobody.
    pub hold: Option<String>,
    /// It is `None` for an ordinary move, and boxed to keep that common case small.
    pub(in crate::store) projections: Option<Box<Projections>>,
}

/// The data for the tables that are derived from the log.
pub(in crate::store) struct Projections {
    pub change: Change,
    pub listing: Listing,
    /// Whether the listing is stored compressed.
    pub is_compressed: bool,
    pub is_disposable: bool,
    /// The game's result, if these entries end it.
    pub result: Option<GameResult>,
    pub snapshot: Option<Snapshot>,
    pub metadata: RoomMetadata,
}

/// How much of a game's rows an append changes. Each includes those before it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::store) enum Change {
    /// Whether a rematch is on offer.
    Rematch,
    Listing,
    /// Who plays. That is also so for a new game.
    Players,
}

/// Data that is stored with a new room, outside its log.
#[derive(Clone, Default)]
pub(crate) struct RoomMetadata {
    /// Idempotency keys, by which a retried request finds the room that it created. Reusing a key is a conflict.
    pub keys: Vec<(PlayerId, String)>,
    /// The player who created a local game, and the names that they gave its seats.
    pub aliases: Option<(PlayerId, Vec<Option<Name>>)>,
}

impl Append {
    /// An append to an existing room. `entries` must already have been applied to `room`. With none, it stores only the
    /// room's hold and deadline.
    pub(crate) fn new(room: &Room, fence: Fence, entries: Vec<Entry>) -> Self {
        Self { fence: Some(fence), ..Self::new_room(room, entries, RoomMetadata::default()) }
    }

    /// An append that creates a room, with its first entries.
    pub(crate) fn new_room(room: &Room, entries: Vec<Entry>, metadata: RoomMetadata) -> Self {
        let has = |is_it: fn(&Event) -> bool| entries.iter().any(|entry| is_it(&entry.event));
        let change = match () {
            _ if entries.is_empty() => None,
            _ if has(Event::changes_players) => Some(Change::Players),
            _ if has(Event::changes_listing) || room.is_early_solo_game() => Some(Change::Listing),
            _ => (room.status() == Status::Finished).then_some(Change::Rematch),
        };
        let projections = change.map(|change| {
            let result = room.result().filter(|_| has(|event| matches!(event, Event::Ended { .. })));
            let (listing, is_disposable, snapshot) = (room.listing(), room.is_disposable(), room.snapshot());
            Box::new(Projections { change, listing, is_compressed: false, is_disposable, result, snapshot, metadata })
        });
        let expected = Seq(room.seq().0 - entries.len() as u64);
        let hold = Some(room.hold()).filter(|&hold| *hold != ClockHold::default());
        let hold = hold.map(|hold| serde_json::to_string(hold).expect("a hold has no map"));
        Self { room: room.id(), fence: None, expected, entries, waiting_for: room.waiting_for(), hold, projections }
    }

    /// Prepares it to be stored in `format`. Returns `None` if that cannot hold it.
    pub(in crate::store) fn in_format(mut self, format: Format) -> Option<Self> {
        self.projections.iter_mut().for_each(|projections| projections.is_compressed = format >= Format::V2);
        let of_hold = if self.hold.is_some() { Format::V2 } else { Format::V1 };
        (self.entries.iter().map(Entry::format).fold(of_hold, Ord::max) <= format).then_some(self)
    }

    /// Whether it changes only the log and the room's own row, as a move in the middle of a game does.
    pub(in crate::store) fn is_log_only(&self) -> bool {
        self.projections.is_none()
    }

    /// The players whose keys, list entries and standings it may change. Computer opponents have no standings, and are
    /// left out.
    pub(in crate::store) fn players(&self) -> impl Iterator<Item = PlayerId> {
        let seat_holders = self.projections.iter().flat_map(|it| it.listing.seats.iter().flatten());
        seat_holders.filter(|holder| holder.kind != PlayerKind::Computer).map(|holder| holder.player)
    }
}
