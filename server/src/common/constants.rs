//! The server's own bounds and delays. Those that shape a message are in [`oxo_protocol::limits`].

use std::time::Duration;

use oxo_protocol::Clock;

/// Requests that wait for one room. Past this, their senders' sockets are not read until there is room.
pub(crate) const MAILBOX_CAPACITY: usize = 64;
/// Unanswered requests of one socket. Past this, the socket is not read until one is answered.
pub(crate) const REQUESTS_IN_FLIGHT: u32 = 32;
/// Bytes that wait for one socket. Past this, the socket is closed.
pub(crate) const OUTBOX_BYTES: usize = 1024 * 1024;
/// The most that is read from a socket at a time, which is the buffer that each one keeps. A move has some 70 bytes.
pub(crate) const READ_BYTES: usize = 512;
/// A socket's frames are gathered into writes of about this size. Its buffer keeps the size of its largest.
pub(crate) const WRITE_BYTES: usize = 8 * 1024;
/// Writes that wait for the store, and so the most in one commit.
pub(crate) const STORE_QUEUE: usize = 1024;
/// Lines of chat that a loaded room remembers for those who enter.
pub(crate) const CHAT_LINES_KEPT: usize = 30;

/// Offers of one kind that a player may make in vain in a game before they have to be spaced out.
pub(crate) const FREE_OFFERS: usize = 3;
/// The spacing of offers from then on.
pub(crate) const MOVES_BETWEEN_OFFERS: usize = 10;
/// How long the player to move must have been gone before the others may claim, unless the operator sets another.
pub const CLAIM_AFTER: Duration = Duration::from_secs(60);
/// Added to that wait when a paused game was resumed by somebody other than the player to move.
pub(crate) const RETURN_GRACE: Duration = Duration::from_secs(24 * 60 * 60);

/// How often the lobby and a tournament are looked at for changes, while somebody follows them.
pub(crate) const FEED_INTERVAL: Duration = Duration::from_millis(250);
/// How often the queue of quick matches and each loaded tournament look at what time has brought about.
pub(crate) const TICK: Duration = Duration::from_millis(250);
/// The most that following the lobby or a tournament costs a socket.
pub(crate) const FEED_BYTES_PER_SECOND: u64 = 50_000;
/// The most bots that the lobby shows.
pub(crate) const LOBBY_BOTS: usize = 100;

/// The clock of a quick match that names none.
pub(crate) const QUICK_CLOCK: Clock = Clock::new(180_000, 2000);
/// How far apart the ratings in a quick match may be at first, and how much further for each second of waiting.
pub(crate) const RATING_WINDOW: (u64, u64) = (200, 100);
/// How long a quick match waits for another seeker before it takes a bot that stays.
pub(crate) const BOTS_AFTER: Duration = Duration::from_secs(2);
/// How long it waits before it offers the computer.
pub(crate) const COMPUTER_AFTER: Duration = Duration::from_secs(10);

/// A person's break between two games of a tournament.
pub(crate) const TOURNAMENT_BREAK: Duration = Duration::from_secs(3);
/// After a restart, how long entrants have to connect again before a tournament's game can be lost on time.
pub(crate) const RESTART_GRACE: Duration = Duration::from_secs(10);
/// How often a tournament looks at its games unasked, in case word of an ending was lost.
pub(crate) const RECONCILE_INTERVAL: Duration = Duration::from_secs(2);

/// How long a transfer code is good for.
pub(crate) const TRANSFER_CODE_LIFETIME: Duration = Duration::from_secs(60 * 60);

/// How long a room with no socket in it stays loaded.
pub(crate) const ROOM_IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// The least time between two notices that only change the count of watchers.
pub(crate) const WATCHERS_INTERVAL: Duration = Duration::from_millis(500);
/// How often uptime is stored while a clock runs. A crash gives the running clock back at most this much.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long a room waits before it asks a failing store again.
pub(crate) const STORE_RETRY: Duration = Duration::from_millis(500);

/// File descriptors that connections may not have. PostgreSQL's connections take as many again.
pub(crate) const SPARE_DESCRIPTORS: u32 = 64;
/// The longest head of an HTTP request.
pub(crate) const HEADER_BYTES: usize = 64 * 1024;
/// After this an HTTP connection takes no further request, and after twice this it is cut.
pub(crate) const HTTP_CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
/// How many pings in a row a socket may leave without any answer. They are spread over the time for silence.
pub(crate) const UNANSWERED_PINGS: u32 = 2;
/// The most time between two pings. nginx cuts a socket that is idle for 60 s.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(25);
/// Messages that a socket may send for each move that it makes, beyond its rate. So no game is ever slowed by that.
pub(crate) const MESSAGES_PER_MOVE: u32 = 5;
/// A socket that is this far past its rate is closed.
pub(crate) const FLOOD_WAIT: Duration = Duration::from_secs(60);
/// The most time between two searches for what has expired.
pub(crate) const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
/// The most rooms, guests or tournaments that expire in one commit, so that it holds up no move.
pub(crate) const EXPIRY_BATCH: u32 = 50;
/// How long a stopping server waits for its sockets, and then for its store.
pub(crate) const STOP_TIMEOUTS: [Duration; 2] = [Duration::from_millis(2500), Duration::from_millis(1500)];
/// How long a closing socket gets for its last replies and the closing handshake.
pub(crate) const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// How long after its last beat a node may be taken for dead. It beats every [`HEARTBEAT`].
pub(crate) const LEASE: Duration = Duration::from_secs(5);
/// This long after a node's last beat, its rooms' time goes back to that beat and stands still. The view `uptimes` agrees.
pub(crate) const HEARTBEAT_OVERDUE: Duration = Duration::from_secs(1);
/// After this long without a word from another node, what waits for it is answered `unavailable`.
pub(crate) const NODE_SILENCE: Duration = Duration::from_secs(2);
/// How often a socket that has lost a room's owner asks for the room again.
pub(crate) const RESUBSCRIBE_RETRY: Duration = Duration::from_millis(200);
/// How long a stopping node waits for its sockets' last replies before it hands its rooms over.
pub(crate) const HANDOVER_WAIT: Duration = Duration::from_millis(250);
/// How long a new listed room is left for one of its players' nodes to claim.
pub(crate) const NEW_ROOM_CLAIM_DELAY: Duration = Duration::from_secs(2);
/// How often a node looks for rooms of dead nodes, when it has heard of no death.
pub(crate) const ORPHAN_INTERVAL: Duration = Duration::from_secs(60);
/// The most rooms of dead nodes that one node adopts unasked at a time.
pub(crate) const ADOPTION_BATCH: u32 = 64;
/// A node's connections to PostgreSQL for each of the two kinds of read.
pub(crate) const READING_CONNECTIONS: usize = 2;
/// Those for claims, and for every write but a move. Moves have one more, and so has the lease.
pub(crate) const WRITING_CONNECTIONS: usize = 4;
