//! The limits that a client can meet. `docs/protocol.md` lists them.

use std::ops::RangeInclusive;

/// The longest message from a client, in bytes.
pub const MESSAGE_BYTES: usize = 16 * 1024;
/// The longest name, in characters as a reader counts them.
pub const NAME_LENGTH: usize = 32;
/// The characters in a tag.
pub const TAG_LENGTH: usize = 4;
/// The longest title of a tournament, in characters as a reader counts them.
pub const TITLE_LENGTH: usize = 80;
/// The longest line of chat, in characters as a reader counts them.
pub const CHAT_LENGTH: usize = 300;
/// The most code points in one such character. The longest emoji has 10.
pub const CODE_POINTS_PER_CHARACTER: usize = 12;
/// The longest `key` of a `create`, in bytes.
pub const KEY_BYTES: usize = 128;
/// The most symbols that a room's set may have.
pub const SYMBOL_SET: usize = 64;
/// A clock's `initial_ms`: up to a week.
pub const INITIAL_MS: RangeInclusive<i64> = 100..=604_800_000;
/// A clock's `increment_ms`: up to a day.
pub const INCREMENT_MS: RangeInclusive<i64> = 0..=86_400_000;
/// How many rows a page has when the request names no `limit`.
pub const PAGE_DEFAULT: u32 = 20;
/// The most rows in a page.
pub const PAGE_MAX: u32 = 100;
/// The most rated games in a profile's history of one rating.
pub const HISTORY_POINTS: u32 = 200;
/// The most opponents in a profile.
pub const RIVALS: u32 = 10;
/// The most entrants in a round robin.
pub const ROUND_ROBIN_ENTRANTS: usize = 64;
/// The most entrants in a Swiss tournament.
pub const SWISS_ENTRANTS: usize = 256;
/// A Swiss tournament's `rounds`.
pub const SWISS_ROUNDS: RangeInclusive<i64> = 1..=20;
/// The illegal moves in one game of a tournament at which a bot forfeits it.
pub const ILLEGAL_MOVES: u8 = 3;
