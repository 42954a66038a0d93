//! The limits that an operator can set, with their names and defaults. A test checks `docs/operating.md` against them.

use std::str::FromStr;
use std::time::Duration;

use oxo_protocol::LibrarySize;

/// Defines [`Limit`] and `TABLE` from one list, so that the two stay in the same order.
macro_rules! limits {
    ($($limit:ident $name:literal $default:literal $description:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) enum Limit { $($limit),* }

        /// Each limit's name, its default, and the words that follow "Too many" in its refusal, if it has one.
        const TABLE: &[(&str, &str, &str)] = &[$(($name, $default, $description)),*];
    };
}

limits! {
    Connections "connections" "50000" "connections to this server",
    AddressConnections "connections-per-address" "1024" "connections from your address",
    Reserve "reserve" "1024" "reconnections to this server while it is full",
    AddressReserve "reserve-per-address" "256" "reconnections from your address while it is over its limit",
    PlayerReserve "reserve-per-player" "2" "reconnections for one player while the server is full",
    AddressSockets "sockets-per-address" "512" "sockets from your address",
    PlayerSockets "sockets-per-player" "32" "sockets for one player",
    SocketRooms "rooms-per-socket" "512" "rooms on one socket",
    SocketMessages "messages-per-socket" "2000/10s" "messages on one socket",
    AddressNewSockets "dials-per-address" "1200/1m" "new sockets from your address",
    AddressIdentities "identities-per-address" "600/5m" "new players from your address",
    PlayerRooms "rooms-per-player" "300/1m" "new games",
    AddressRooms "rooms-per-address" "3000/1m" "new games from your address",
    PlayerJoins "joins-per-player" "300/1m" "new seats",
    AddressJoins "joins-per-address" "3000/1m" "new seats for your address",
    PlayerInvitations "invitations-per-player" "60/1m" "challenges, listed rooms and tournaments",
    AddressInvitations "invitations-per-address" "600/1m" "challenges, listed rooms and tournaments from your address",
    PlayerChat "chat-per-player" "20/10s" "lines of chat",
    AddressChat "chat-per-address" "200/10s" "lines of chat from your address",
    PlayerOffers "offers-per-player" "600/1m" "offers",
    AddressOffers "offers-per-address" "6000/1m" "offers from your address",
    PlayerChanges "changes-per-player" "60/1m" "changes to a name, a token or an entry",
    AddressChanges "changes-per-address" "600/1m" "changes to names, tokens and entries from your address",
    PlayerReads "reads-per-player" "1200/1m" "lists, profiles and records",
    AddressReads "reads-per-address" "12000/1m" "lists, profiles and records for your address",
    PlayerEngine "engine-per-player" "60/1m" "hints and reviews",
    AddressEngine "engine-per-address" "600/1m" "hints and reviews for your address",
    PlayerPositions "positions-per-player" "600/1m" "positions to analyse or solve",
    AddressPositions "positions-per-address" "6000/1m" "positions to analyse or solve for your address",
    Analyses "analyses" "96" "hints and reviews under way on this server",
    PlayerAnalyses "analyses-per-player" "2" "hints and reviews under way",
    AddressAnalyses "analyses-per-address" "64" "hints and reviews under way for your address",
    Uploads "uploads" "8" "files of games being read on this server",
    AddressUploads "uploads-per-address" "2" "files of games being read for your address",
    AddressSaves "saves-per-address" "300/10m" "saves to a library from your address",
    LibraryGames "library-games" "20000" "",
    LibraryMib "library-mib" "64" "",
    PlayerQueries "queries-per-player" "1" "",
    AddressQueries "queries-per-address" "8" "",
    PlayerRoomRequests "requests-per-player" "8" "",
    PlayerWrongIds "wrong-ids-per-player" "30/1m" "wrong ids",
    AddressWrongIds "wrong-ids-per-address" "300/1m" "wrong ids from your address",
    AddressWrongSecrets "wrong-secrets-per-address" "120/1m" "wrong tokens and codes from your address",
    AddressWrongAccess "wrong-access-per-address" "120/1m" "wrong access codes from your address",
    AddressGuesses "guesses-per-address" "120/10m" "wrong passwords from your address",
    PairGuesses "guesses-per-name-and-address" "10/10m" "wrong passwords for that name from your address",
    NameGuesses "guesses-per-name" "30/1h" "",
    LatePairGuesses "late-guesses-per-name-and-address" "2/10m" "wrong passwords for that name",
    Passwords "passwords" "256" "passwords waiting to be checked on this server",
    AddressPasswords "passwords-per-address" "1" "",
    PasswordThreads "password-threads" "1" "",
    PreviewThreads "preview-threads" "1" "",
    AddressWrongLinks "wrong-links-per-address" "300/1m" "wrong links from your address",
    AddressHttp "http-per-address" "12000/1m" "HTTP requests from your address",
    AddressApi "api-per-address" "1200/1m" "API requests from your address",
    HeaderTimeout "header-timeout" "10s" "",
    HelloTimeout "hello-timeout" "30s" "",
    SilenceTimeout "silence-timeout" "75s" "",
    ReconnectWait "reconnect-wait" "60s" "",
    RoomExpiry "room-expiry" "7d" "",
    TournamentExpiry "tournament-expiry" "30d" "",
    GuestExpiry "guest-expiry" "30d" "",
    ChatExpiry "chat-expiry" "7d" "",
    GameExpiry "game-expiry" "off" "",
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Value {
    /// The most that may be in use at once.
    Count(u32),
    /// A burst of this many, which refills evenly over this time.
    Rate(u32, Duration),
    /// A timeout, or how long something is kept.
    Time(Duration),
    Off,
}

/// The value of every limit.
#[derive(Clone, Debug)]
pub struct Limits(Vec<Value>);

/// One limit's new value, written as in `chat-per-player=5/10s`.
#[derive(Clone, Copy, Debug)]
pub struct LimitSetting(usize, Value);

/// The error for text that is not a valid [`LimitSetting`].
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadLimit(String);

/// The value of a time that is switched off. It is a century, which can be added to any clock without overflow.
const NEVER: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

impl Limit {
    pub(crate) fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub(super) fn description(self) -> &'static str {
        TABLE[self as usize].2
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self(TABLE.iter().map(|(_, default, _)| Value::parse(default).expect("every default is valid")).collect())
    }
}

impl Limits {
    /// Each limit's name and default.
    pub fn defaults() -> impl Iterator<Item = (&'static str, &'static str)> {
        TABLE.iter().map(|&(name, default, _)| (name, default))
    }

    /// The defaults, with every limit per socket, player or address switched off. The server's totals and times stay.
    pub fn lifted() -> Self {
        let values = Self::default().0.into_iter().zip(TABLE);
        Self(values.map(|(value, (name, ..))| if name.contains("-per-") { Value::Off } else { value }).collect())
    }

    /// Changes one limit.
    pub fn set(&mut self, LimitSetting(index, value): LimitSetting) {
        self.0[index] = value;
    }

    pub(crate) fn count(&self, limit: Limit) -> u32 {
        if let Value::Count(count) = self.0[limit as usize] { count } else { u32::MAX }
    }

    /// The most that one player's library may hold.
    pub(crate) fn library_quota(&self) -> LibrarySize {
        LibrarySize::new(self.count(Limit::LibraryGames).into(), u64::from(self.count(Limit::LibraryMib)) << 20)
    }

    pub(crate) fn time(&self, limit: Limit) -> Duration {
        if let Value::Time(time) = self.0[limit as usize] { time } else { NEVER }
    }

    pub(super) fn rate(&self, limit: Limit) -> Option<(u32, Duration)> {
        if let Value::Rate(count, time) = self.0[limit as usize] { Some((count, time)) } else { None }
    }

    /// Lowers a count to `max`, if it is higher.
    pub(super) fn cap(&mut self, limit: Limit, max: u32) {
        self.0[limit as usize] = Value::Count(self.count(limit).min(max));
    }
}

impl Value {
    fn parse(text: &str) -> Option<Self> {
        let count = |text: &str| text.trim().parse().ok().filter(|&count| count > 0);
        let time =
            |text: &str| humantime::parse_duration(text.trim()).ok().filter(|it| !it.is_zero()).map(|it| it.min(NEVER));
        match text.split_once('/') {
            Some((many, unit)) if !unit.contains(char::is_numeric) => Self::parse(&format!("{many}/1{}", unit.trim())),
            Some((many, per)) => Some(Self::Rate(count(many)?, time(per)?)),
            None if text.trim().eq_ignore_ascii_case("off") => Some(Self::Off),
            None => count(text).map(Self::Count).or_else(|| time(text).map(Self::Time)),
        }
    }
}

impl FromStr for LimitSetting {
    type Err = BadLimit;

    fn from_str(text: &str) -> Result<Self, BadLimit> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let name = name.trim().to_lowercase().replace('_', "-");
        let Some(index) = TABLE.iter().position(|limit| limit.0 == name) else {
            let all: Vec<_> = Limits::defaults().map(|(name, default)| format!("{name}={default}")).collect();
            return Err(BadLimit(format!(
                "there is no such limit. They are, with their defaults:\n  {}",
                all.join("\n  ")
            )));
        };
        // The only limit that is off by default is a time.
        let example = if TABLE[index].1 == "off" { "365d" } else { TABLE[index].1 };
        let kind = std::mem::discriminant(&Value::parse(example).expect("every default is valid"));
        let value = Value::parse(value).filter(|value| *value == Value::Off || std::mem::discriminant(value) == kind);
        let expected =
            || BadLimit(format!("expected a value above zero that is written like {name}={example}, or off"));
        value.map(|value| Self(index, value)).ok_or_else(expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_read_as_people_write_it_and_only_as_its_own_kind() {
        let read = |text: &str| text.parse::<LimitSetting>().map(|it| it.1).map_err(|error| error.0);
        assert_eq!(read("Chat_Per_Player = 5 / min"), Ok(Value::Rate(5, Duration::from_secs(60))));
        assert_eq!(read("room-expiry=2 days"), Ok(Value::Time(Duration::from_secs(2 * 86_400))));
        assert_eq!(read("connections=OFF"), Ok(Value::Off));
        for text in ["chat-per-player=5", "chat-per-player=0/s", "chat-per-player=1/0s", "chat-per-player"] {
            assert!(read(text).unwrap_err().contains("like chat-per-player=20/10s"), "{text}");
        }
        assert!(read("chat=5").unwrap_err().contains("\n  chat-per-player=20/10s\n"));
    }
}
