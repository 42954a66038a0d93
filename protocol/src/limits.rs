//! The protocol's fixed limits. `docs/protocol.md` lists them. The server's rate limits are configurable, and are not
//! here.

use std::ops::RangeInclusive;

/// The maximum size of a message from a client, in bytes.
pub const MESSAGE_BYTES: usize = 16 * 1024;
/// The maximum length of a name, in grapheme clusters (characters as a reader sees them).
pub const NAME_LENGTH: usize = 32;
/// The number of characters in a player's tag.
pub const TAG_LENGTH: usize = 4;
/// The maximum length of a tournament's title, in grapheme clusters.
pub const TITLE_LENGTH: usize = 80;
/// The maximum length of a chat message, in grapheme clusters.
pub const CHAT_LENGTH: usize = 300;
/// The maximum number of code points in one grapheme cluster. The longest emoji has 10.
pub const CODE_POINTS_PER_CHARACTER: usize = 12;
/// The maximum size of an idempotency `key`, in bytes.
pub const KEY_BYTES: usize = 128;
/// The allowed length of a password, in code points.
pub const PASSWORD_LENGTH: RangeInclusive<usize> = 8..=128;
/// The maximum number of devices that `devices` lists.
pub const DEVICES: u32 = 100;
/// The maximum number of entries in a room's `symbols`.
pub const SYMBOL_SET: usize = 64;
/// The allowed range of a clock's `initial_ms`, which is up to a week.
pub const INITIAL_MS: RangeInclusive<i64> = 100..=604_800_000;
/// The allowed range of a clock's `increment_ms`, which is up to a day.
pub const INCREMENT_MS: RangeInclusive<i64> = 0..=86_400_000;
/// A win cannot be claimed if the player to move has this much left, or if `initial_ms` and `increment_ms` add up to it.
/// Nobody stays connected for such a game.
pub const SLOW_CLOCK_MS: i64 = 7_200_000;
/// The number of rows on a page when the request gives no `limit`.
pub const PAGE_DEFAULT: u32 = 20;
/// The maximum number of rows on a page.
pub const PAGE_MAX: u32 = 100;
/// The maximum number of lines that `analyze` finds.
pub const ANALYSIS_LINES: u8 = 10;
/// The maximum number of games that one request looks at for a `search`.
pub const SEARCHED_GAMES: u32 = 1000;
/// The maximum number of points in the history of one rating in a profile.
pub const HISTORY_POINTS: u32 = 200;
/// The maximum number of opponents that a profile lists.
pub const RIVALS: u32 = 10;
/// The maximum number of entrants in a round-robin tournament.
pub const ROUND_ROBIN_ENTRANTS: usize = 64;
/// The maximum number of entrants in a Swiss tournament.
pub const SWISS_ENTRANTS: usize = 256;
/// The allowed range of a Swiss tournament's `rounds`.
pub const SWISS_ROUNDS: RangeInclusive<i64> = 1..=20;
/// A bot forfeits a tournament game when it has tried this many illegal moves in it.
pub const ILLEGAL_MOVES: u8 = 3;
/// The maximum length of a forfeit's `detail`, in grapheme clusters.
pub const DETAIL_LENGTH: usize = 200;
/// The maximum length of the label of a bot's version, in grapheme clusters.
pub const VERSION_LENGTH: usize = 40;
/// The maximum number of entrants on a ladder.
pub const LADDER_ENTRANTS: usize = 128;
/// The allowed range of a ladder's `round_ms`, which is from a second to a week.
pub const ROUND_MS: RangeInclusive<i64> = 1000..=604_800_000;
/// The maximum number of points in the history of a rating on a ladder.
pub const LADDER_POINTS: usize = 100;
/// The number of a bot's latest versions that a ladder keeps.
pub const LADDER_VERSIONS: usize = 50;
