//! What a room hands to the store.

use oxo_protocol::{Name, PlayerId, RoomId, Seq};

use crate::domain::room::{Entry, Event, GameResult, Listing, PlayerKind, Room, WaitingFor};

/// What an actor shows the store with each append.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Fence {
    /// With this a move needs no search, however many rooms there are.
    pub(in crate::store) row_id: i64,
    /// How many owners the room had had when this one took it. On SQLite it never changes.
    pub epoch: i64,
}

/// New entries for a room's log, and what follows from them.
pub(crate) struct Append {
    pub(in crate::store) room: RoomId,
    /// `None` for a new room.
    pub(in crate::store) fence: Option<Fence>,
    /// The log's length before them. The append is refused if the store has another, so no game counts twice.
    pub expected: Seq,
    pub entries: Vec<Entry>,
    pub(in crate::store) waiting_for: WaitingFor,
    /// Boxed, as a move has none.
    pub(in crate::store) projections: Option<Box<Projections>>,
}

pub(in crate::store) struct Projections {
    pub listing: Listing,
    pub is_disposable: bool,
    pub result: Option<GameResult>,
    pub metadata: RoomMetadata,
}

/// What is stored with a new room, outside its log.
#[derive(Clone, Default)]
pub(crate) struct RoomMetadata {
    /// By which a repeated request finds the room. A key that has been used is a conflict.
    pub keys: Vec<(PlayerId, String)>,
    /// The names of the seats at one screen, and who gave them.
    pub aliases: Option<(PlayerId, Vec<Option<Name>>)>,
}

impl Append {
    /// `room` has the entries applied already.
    pub(crate) fn new(room: &Room, fence: Fence, entries: Vec<Entry>) -> Self {
        Self { fence: Some(fence), ..Self::new_room(room, entries, RoomMetadata::default()) }
    }

    /// The first entries of a new room.
    pub(crate) fn new_room(room: &Room, entries: Vec<Entry>, metadata: RoomMetadata) -> Self {
        let has = |is_it: fn(&Event) -> bool| entries.iter().any(|entry| is_it(&entry.event));
        let projections = (has(Event::changes_listing) || room.is_early_solo_game()).then(|| {
            let result = room.result().filter(|_| has(|event| matches!(event, Event::Ended { .. })));
            Box::new(Projections { listing: room.listing(), is_disposable: room.is_disposable(), result, metadata })
        });
        let expected = Seq(room.seq().0 - entries.len() as u64);
        Self { room: room.id(), fence: None, expected, entries, waiting_for: room.waiting_for(), projections }
    }

    /// Whether it changes nothing but the room's own rows, as a move in mid-game does.
    pub(in crate::store) fn is_log_only(&self) -> bool {
        self.projections.is_none()
    }

    /// Those whose keys, entries and standings it may change. The server's own bots have no standings.
    pub(in crate::store) fn players(&self) -> impl Iterator<Item = PlayerId> {
        let seat_holders = self.projections.iter().flat_map(|it| it.listing.seats.iter().flatten());
        seat_holders.filter(|holder| holder.kind != PlayerKind::Computer).map(|holder| holder.player)
    }
}
