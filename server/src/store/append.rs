//! What a room hands to the store.

use oxo_protocol::{Name, PlayerId, RoomId, Seq};

use crate::domain::room::{Awaiting, Entry, Event, GameResult, Kind, Listing, Room};

/// What an actor shows the store with each append.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Hold {
    /// With this a move needs no search, however many rooms there are.
    pub(super) position: i64,
    /// How many owners the room had had when this one took it. On SQLite it never changes.
    pub epoch: i64,
}

/// New entries for a room's log, and what follows from them.
pub(crate) struct Append {
    pub(super) room: RoomId,
    /// `None` for a new room.
    pub(super) hold: Option<Hold>,
    /// The log's length before them. The append is refused if the store has another, so no game counts twice.
    pub expected: Seq,
    pub entries: Vec<Entry>,
    pub(super) awaiting: Awaiting,
    /// Boxed, as a move has none.
    pub(super) aftermath: Option<Box<Aftermath>>,
}

pub(super) struct Aftermath {
    pub listing: Listing,
    pub is_spare: bool,
    pub result: Option<GameResult>,
    pub labels: Labels,
}

/// What is stored with a new room, outside its log.
#[derive(Clone, Default)]
pub(crate) struct Labels {
    /// By which a repeated request finds the room. A key that has been used is a conflict.
    pub keys: Vec<(PlayerId, String)>,
    /// The names of the seats at one screen, and who gave them.
    pub aliases: Option<(PlayerId, Vec<Option<Name>>)>,
}

impl Append {
    /// `room` has the entries applied already.
    pub(crate) fn new(room: &Room, hold: Hold, entries: Vec<Entry>) -> Self {
        Self { hold: Some(hold), ..Self::opening(room, entries, Labels::default()) }
    }

    /// The first entries of a new room.
    pub(crate) fn opening(room: &Room, entries: Vec<Entry>, labels: Labels) -> Self {
        let has = |is_it: fn(&Event) -> bool| entries.iter().any(|entry| is_it(&entry.event));
        let aftermath = (has(Event::bears_on_listing) || room.is_in_solitary_opening()).then(|| {
            let result = room.result().filter(|_| has(|event| matches!(event, Event::Ended { .. })));
            Box::new(Aftermath { listing: room.listing(), is_spare: room.is_spare(), result, labels })
        });
        let expected = Seq(room.seq().0 - entries.len() as u64);
        Self { room: room.id(), hold: None, expected, entries, awaiting: room.awaiting(), aftermath }
    }

    /// Whether it changes nothing but the room's own rows, as a move in mid-game does.
    pub(super) fn is_plain(&self) -> bool {
        self.aftermath.is_none()
    }

    /// Those whose keys, entries and standings it may change. The server's own bots have no standings.
    pub(super) fn players(&self) -> impl Iterator<Item = PlayerId> {
        let sitters = self.aftermath.iter().flat_map(|it| it.listing.seats.iter().flatten());
        sitters.filter(|sitter| sitter.kind != Kind::Computer).map(|sitter| sitter.player)
    }
}
