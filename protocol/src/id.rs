//! Identifiers of rooms, games, tournaments and players, with tokens and sequence numbers.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand::seq::IndexedRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

use crate::limits::TAG_LENGTH;
use crate::text::Tag;

/// A number that a client puts in a request, and that the server repeats in the reply.
pub type RequestId = i64;

/// The error for text that is not a valid id of a room, game or tournament.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("An id is 8 letters and digits, such as k7m2xq9d; a game's id adds its number, as in k7m2xq9d-2.")]
pub struct BadId;

/// The id of a room: 8 letters and digits, case-insensitive. A request may give a game's id in its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}(-[0-9]+)?$"))]
pub struct RoomId([u8; 8]);

impl RoomId {
    /// Generates an unguessable id, without the characters that people confuse (0, 1, i, l, o).
    pub fn random() -> Self {
        const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
        Self(std::array::from_fn(|_| *ALPHABET.choose(&mut rand::rng()).expect("the alphabet is not empty")))
    }

    /// The id in lower case.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is ASCII")
    }
}

impl FromStr for RoomId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        let bytes: [u8; 8] = text.trim().as_bytes().try_into().map_err(|_| BadId)?;
        bytes.iter().all(u8::is_ascii_alphanumeric).then(|| Self(bytes.map(|b| b.to_ascii_lowercase()))).ok_or(BadId)
    }
}

impl fmt::Display for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The id of a game, written `ROOM-N` for game N of a room. A bare room id means the room's latest game.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}(-[0-9]+)?$"))]
pub struct GameId {
    /// The room that hosts the game.
    pub room: RoomId,
    /// The number of the game within its room, counted from 1. `None` means the latest game.
    pub number: Option<u32>,
}

impl FromStr for GameId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text.trim().split_once('-') {
            Some((room, number)) => Ok(Self { room: room.parse()?, number: Some(number.parse().map_err(|_| BadId)?) }),
            None => Ok(Self { room: text.parse()?, number: None }),
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.room)?;
        self.number.map_or(Ok(()), |number| write!(f, "-{number}"))
    }
}

impl Serialize for GameId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for GameId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Serialize for RoomId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Also accepts a game's id, and takes the room from it.
impl<'de> Deserialize<'de> for RoomId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GameId::deserialize(deserializer).map(|game| game.room)
    }
}

/// The id of a tournament: 8 letters and digits, case-insensitive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}$"))]
pub struct TournamentId(RoomId);

impl TournamentId {
    /// The error message for a malformed id. The request decoder matches it to reply `no_such_tournament`.
    pub(crate) const EXPECTED: &str = "a tournament's id is 8 letters and digits, such as k7m2xq9d";

    /// Generates an unguessable id.
    pub fn random() -> Self {
        Self(RoomId::random())
    }

    /// The id in lower case.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// The two kinds of id look alike, so an id that a user typed may have to be tried as both.
impl From<RoomId> for TournamentId {
    fn from(id: RoomId) -> Self {
        Self(id)
    }
}

impl FromStr for TournamentId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        text.parse().map(Self)
    }
}

impl fmt::Display for TournamentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for TournamentId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| serde::de::Error::custom(Self::EXPECTED))
    }
}

/// The public id of a player. It is not a secret, and does not authenticate anyone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlayerId(pub Uuid);

/// The alphabet of Crockford's base 32, which omits i, l, o and u.
const TAG_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

impl PlayerId {
    /// The player's tag, which is the leading bits of the id in base 32.
    pub fn tag(self) -> Tag {
        let digit = |place: usize| TAG_DIGITS[(self.0.as_u128() >> (128 - 5 * place)) as usize % 32] as char;
        (1..=TAG_LENGTH).map(digit).collect::<String>().parse().expect("a tag is short and plain")
    }

    /// The range of all ids that have this tag, ignoring case. Returns `None` if `tag` is malformed.
    pub fn with_tag(tag: &str) -> Option<RangeInclusive<Self>> {
        let mut digits = tag.bytes().map(|byte| TAG_DIGITS.iter().position(|&it| it == byte.to_ascii_lowercase()));
        let start = digits.try_fold(0, |start: u128, digit| Some(start << 5 | digit? as u128));
        let first = start.filter(|_| tag.len() == TAG_LENGTH)? << (128 - 5 * TAG_LENGTH);
        Some(Self(Uuid::from_u128(first))..=Self(Uuid::from_u128(first | u128::MAX >> (5 * TAG_LENGTH))))
    }
}

/// A secret, such as the token that authenticates a player. Keep it private, and send it to no other server.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token(String);

impl Token {
    /// Generates a secret of 192 random bits.
    pub fn random() -> Self {
        Self(rand::random::<[u8; 24]>().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The secret as text. `Token` has no `Display` and its `Debug` is redacted, so that it cannot leak into a log.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<String> for Token {
    fn from(secret: String) -> Self {
        Self(secret)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

/// A sequence number: the position of an event in its room's log. A room's first event has 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seq(pub u64);

impl Seq {
    /// The following sequence number.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}
