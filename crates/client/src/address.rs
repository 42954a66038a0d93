//! Parses server addresses and links, in the forms that people type and paste.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use http::Uri;
use oxo_protocol::{GameId, RoomId, Token, TournamentId, printable};
use percent_encoding::percent_decode_str;

/// What precedes the transfer code in a private link. It is a URL fragment, so a browser does not send it to the
/// server.
const CODE_PREFIX: &str = "#me=";

/// The last path segments that name a page of the server and so are not part of its address. Links to rooms, players,
/// puzzles and tournaments are matched separately.
const PAGES: [&str; 9] = ["ws", "local", "analysis", "my", "import", "lobby", "leaderboard", "puzzles", "tournaments"];

const PUZZLE_ID_LENGTH: usize = 6;

/// A server's base URL: a scheme, a host, a port and an optional path prefix.
///
/// Text without a scheme is parsed as plain HTTP if it has a port or its host looks local, and as HTTPS otherwise.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ServerUrl {
    pub(crate) secure: bool,
    host: String,
    port: u16,
    /// The path prefix. It is either empty, or starts with a slash and does not end with one.
    path: String,
}

/// A parsed link or bare id: a server, something on a server, or both.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The server, unless only an id was given.
    pub server: Option<ServerUrl>,
    /// The room, and optionally the number of one of its games.
    pub game: Option<GameId>,
    /// Whether the link is for spectators.
    pub watch: bool,
    /// The tournament, for a link to one.
    pub tournament: Option<TournamentId>,
    /// The player, for a link to a profile: an id, a claimed name, or `name#tag`.
    pub player: Option<String>,
    /// The transfer code, for a private link that signs its user in as another device's player.
    pub code: Option<Token>,
    /// The puzzle, for a link to one: its id, or `daily`.
    pub puzzle: Option<String>,
}

/// The error for text that cannot be parsed as an address, a link or an id.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("\"{}\" is not {expected}", printable(.text))]
pub struct BadAddress {
    text: String,
    expected: &'static str,
}

impl ServerUrl {
    /// The port on which `oxo serve` listens by default.
    pub const DEFAULT_PORT: u16 = 8080;

    /// The port that was given, or else the default for this kind of address.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The link that offers a seat in `room`.
    pub fn invitation(&self, room: RoomId) -> String {
        format!("{self}/r/{room}")
    }

    /// The link to a tournament.
    pub fn tournament(&self, id: TournamentId) -> String {
        format!("{self}/t/{id}")
    }

    /// Whether the host is a loopback address, so that a link to it does not work on other machines.
    pub fn is_this_machine(&self) -> bool {
        self.host == "localhost" || parse_ip(&self.host).is_some_and(|ip| ip.is_loopback())
    }

    /// Whether nobody on the network can read what is sent to the server, because it has TLS or is on this machine.
    pub fn is_private(&self) -> bool {
        self.secure || self.is_this_machine()
    }

    /// The URL of the server's WebSocket endpoint.
    pub(crate) fn socket_url(&self) -> String {
        format!("{}://{}{}/ws", if self.secure { "wss" } else { "ws" }, self.authority(), self.path)
    }

    /// The address with `localhost` spelt as `127.0.0.1`, so that both spellings find the same saved tokens.
    pub(crate) fn canonical(&self) -> String {
        let host = if self.host == "localhost" { "127.0.0.1".into() } else { self.host.clone() };
        Self { host, ..self.clone() }.to_string()
    }

    fn authority(&self) -> String {
        if self.port == scheme_port(self.secure) { self.host.clone() } else { format!("{}:{}", self.host, self.port) }
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", if self.secure { "https" } else { "http" }, self.authority(), self.path)
    }
}

impl FromStr for ServerUrl {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        Ok(Link::to_server(text)?.server.expect("such a link has a server"))
    }
}

impl Link {
    /// Adds a transfer code to the URL `page`. Whoever opens the result is signed in as the player who made the code.
    pub fn private(page: &str, code: &Token) -> String {
        format!("{page}{CODE_PREFIX}{}", code.reveal())
    }

    /// The tournament that the link names. A bare id counts too, because it cannot be told from a room's id.
    pub fn tournament_or_id(&self) -> Option<TournamentId> {
        self.tournament.or(self.game.filter(|_| self.server.is_none()).map(|game| game.room.into()))
    }

    /// Parses `text` as an address or a link, never as a bare id.
    pub fn to_server(text: &str) -> Result<Self, BadAddress> {
        let expected = "a server's address, such as localhost:8080 or https://example.org/games";
        let bad = || BadAddress { text: text.into(), expected };
        parse_url(trim_punctuation(text)).ok_or_else(bad)
    }
}

impl From<GameId> for Link {
    fn from(game: GameId) -> Self {
        Self { server: None, game: Some(game), watch: false, tournament: None, player: None, code: None, puzzle: None }
    }
}

impl FromStr for Link {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let bare = trim_punctuation(text);
        if let Ok(game) = bare.parse::<GameId>() {
            return Ok(game.into());
        }
        let expected = "a room's id (8 letters and digits, such as k7m2xq9d) or a link to a room or a tournament";
        parse_url(bare).filter(|_| bare.contains([':', '/'])).ok_or_else(|| BadAddress { text: text.into(), expected })
    }
}

/// Removes the brackets, quotes and punctuation that come along when a link is copied out of a message.
fn trim_punctuation(text: &str) -> &str {
    text.trim().trim_start_matches(['<', '(', '"', '\'']).trim_end_matches(['>', ')', '"', '\'', '.', ',', '!'])
}

fn parse_url(text: &str) -> Option<Link> {
    let (text, code) =
        text.split_once(CODE_PREFIX).map_or((text, None), |(text, code)| (text, Some(code.to_owned().into())));
    let (scheme, rest) = text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
    let uri: Uri = format!("http://{rest}").parse().ok()?;
    let (authority, host) = (uri.authority()?, uri.host().filter(|host| !host.is_empty())?.to_ascii_lowercase());
    let port = authority.port_u16();
    // Whatever else is in the authority is an invalid port or a user name.
    if port.is_none() && authority.as_str().len() != host.len() {
        return None;
    }
    let is_local_network = !host.contains('.') || host.ends_with(".local") || parse_ip(&host).is_some();
    let (secure, port) = match scheme.map(str::to_ascii_lowercase).as_deref() {
        Some("http" | "ws") => (false, port.unwrap_or(scheme_port(false))),
        Some("https" | "wss") => (true, port.unwrap_or(scheme_port(true))),
        Some(_) => return None,
        None if port.is_some() || is_local_network => (false, port.unwrap_or(ServerUrl::DEFAULT_PORT)),
        None => (true, scheme_port(true)),
    };
    // A server that listens on all interfaces prints `0.0.0.0`, which is not an address to connect to.
    let host = if parse_ip(&host).is_some_and(|ip| ip.is_unspecified()) { "localhost".into() } else { host };
    let segments: Vec<_> = uri.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let (base, game, tournament) = match segments.as_slice() {
        [base @ .., "r" | "w", id] => (base, Some(id.parse().ok()?), None),
        [base @ .., "t", id] => (base, None, Some(id.parse().ok()?)),
        [base @ .., "p", _] => (base, None, None),
        [base @ .., "puzzles", id] if *id == "daily" || id.len() == PUZZLE_ID_LENGTH => (base, None, None),
        [base @ .., last] if PAGES.contains(last) => (base, None, None),
        base => (base, None, None),
    };
    let watch = segments.get(base.len()) == Some(&"w");
    let player = segments.last().filter(|_| segments.get(base.len()) == Some(&"p"));
    let player = player.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned());
    let puzzle = segments.last().filter(|_| segments.get(base.len()) == Some(&"puzzles")).map(|id| id.to_string());
    let path = base.iter().map(|segment| format!("/{segment}")).collect();
    Some(Link { server: Some(ServerUrl { secure, host, port, path }), game, watch, tournament, player, code, puzzle })
}

fn scheme_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

fn parse_ip(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_taken_as_people_paste_them() {
        for (typed, socket) in [
            ("localhost", "ws://localhost:8080/ws"),
            (" 192.168.1.5:9000\r\n", "ws://192.168.1.5:9000/ws"),
            ("[::1]:81", "ws://[::1]:81/ws"),
            ("http://0.0.0.0:8080", "ws://localhost:8080/ws"),
            ("HTTP://Example.org/", "ws://example.org/ws"),
            ("example.org/games/", "wss://example.org/games/ws"),
            ("wss://example.org:444/games/ws", "wss://example.org:444/games/ws"),
            ("<https://example.org/games/r/K7M2XQ9D?from=chat#3>.", "wss://example.org/games/ws"),
        ] {
            assert_eq!(typed.parse::<ServerUrl>().unwrap().socket_url(), socket, "{typed}");
        }
    }

    #[test]
    fn text_that_is_not_an_address_is_refused() {
        for typed in ["", "ftp://example.org", "host:99999", "host:http", "two words", "http://", "http://a:b@host"] {
            assert!(typed.parse::<ServerUrl>().is_err(), "{typed}");
        }
        for typed in ["k7m2", "http://host/r/short"] {
            assert!(typed.parse::<Link>().unwrap_err().to_string().contains("8 letters"), "{typed}");
        }
    }

    #[test]
    fn a_link_names_its_server_its_game_and_its_purpose() {
        let link: Link = "http://host:1/sub/w/K7M2XQ9D-2/".parse().unwrap();
        assert_eq!(link.server.unwrap().invitation(link.game.unwrap().room), "http://host:1/sub/r/k7m2xq9d");
        assert_eq!((link.game.unwrap().number, link.watch), (Some(2), true));
        assert_eq!("k7m2xq9d".parse::<Link>().unwrap().server, None);
        assert_eq!("http://host/p/Ada%23k7m2/".parse::<Link>().unwrap().player.unwrap(), "Ada#k7m2");
        let tournament = |text: &str| text.parse::<Link>().unwrap().tournament_or_id().is_some();
        assert_eq!(["k7m2xq9d", "host/t/k7m2xq9d", "host/r/k7m2xq9d"].map(tournament), [true, true, false]);
    }
}
