//! The names of things: rooms, games, tournaments, players, places in a room's log.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand::seq::IndexedRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

use crate::limits::TAG_LENGTH;
use crate::text::Tag;

/// The number by which a client tells which request a reply answers.
pub type RequestId = i64;

/// Text that is not a room's or a game's id.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("An id is 8 letters and digits, such as k7m2xq9d; a game's id adds its number, as in k7m2xq9d-2.")]
pub struct BadId;

/// A room's id: 8 letters and digits, read in any letter case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}(-[0-9]+)?$"))]
pub struct RoomId([u8; 8]);

impl RoomId {
    /// An id that nobody can guess, without the characters that people confuse (0, 1, i, l, o).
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

/// One game of a room's series, written `ROOM-N`. A bare `ROOM` means the latest.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}(-[0-9]+)?$"))]
pub struct GameId {
    /// The room that hosts the game.
    pub room: RoomId,
    /// Counted from 1; `None` for the latest.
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

/// A game's id serves for its room.
impl<'de> Deserialize<'de> for RoomId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GameId::deserialize(deserializer).map(|game| game.room)
    }
}

/// A tournament's id, which is written like a room's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9A-Za-z]{8}$"))]
pub struct TournamentId(RoomId);

impl TournamentId {
    pub(crate) const EXPECTED: &str = "a tournament's id is 8 letters and digits, such as k7m2xq9d";

    /// An id that nobody can guess.
    pub fn random() -> Self {
        Self(RoomId::random())
    }

    /// The id in lower case.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// A bare id does not show which of the two it is.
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

/// A player's public id. It proves nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlayerId(pub Uuid);

/// Crockford's base 32: no i, l, o or u.
const TAG_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

impl PlayerId {
    /// The id's first bits, as text.
    pub fn tag(self) -> Tag {
        let digit = |place: usize| TAG_DIGITS[(self.0.as_u128() >> (128 - 5 * place)) as usize % 32] as char;
        (1..=TAG_LENGTH).map(digit).collect::<String>().parse().expect("a tag is short and plain")
    }

    /// Every id that has `tag`, in any letter case. `None` if it is no tag.
    pub fn with_tag(tag: &str) -> Option<RangeInclusive<Self>> {
        let mut digits = tag.bytes().map(|byte| TAG_DIGITS.iter().position(|&it| it == byte.to_ascii_lowercase()));
        let start = digits.try_fold(0, |start: u128, digit| Some(start << 5 | digit? as u128));
        let first = start.filter(|_| tag.len() == TAG_LENGTH)? << (128 - 5 * TAG_LENGTH);
        Some(Self(Uuid::from_u128(first))..=Self(Uuid::from_u128(first | u128::MAX >> (5 * TAG_LENGTH))))
    }
}

/// The secret that proves who a player is. It has no `Display`, and its `Debug` hides it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token(String);

impl Token {
    /// A new secret of 192 random bits.
    pub fn random() -> Self {
        Self(rand::random::<[u8; 24]>().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The secret itself.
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

/// A place in a room's log. The first event has 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seq(pub u64);

impl Seq {
    /// The place after this one.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}
