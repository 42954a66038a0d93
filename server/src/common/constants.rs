//! The server's fixed sizes and timeouts.
//!
//! The limits that an operator can change are in `net/admission/limits.rs`, and those on the contents of a message are
//! in [`oxo_protocol::limits`].

use std::time::Duration;

use oxo_protocol::Clock;

// Queues and buffers.

/// How many messages may wait for one actor. When its mailbox is full, the senders' sockets are not read.
pub(crate) const MAILBOX_CAPACITY: usize = 64;
/// How many unanswered requests one socket may have. At this number, it is not read until one is answered.
pub(crate) const REQUESTS_IN_FLIGHT: u32 = 32;
/// How many bytes may wait to be written to one socket. A socket that falls further behind is closed.
pub(crate) const SEND_QUEUE_BYTES: usize = 1024 * 1024;
/// How many bytes of a socket's queries may wait for their turn. Past this, the socket is not read until one has run.
pub(crate) const QUEUED_QUERY_BYTES: usize = 256 * 1024;
/// What a query counts as against [`QUEUED_QUERY_BYTES`] at least, so that at most 2,048 wait. That is more than
/// the default limits let a socket send at once.
pub(crate) const MIN_QUERY_BYTES: usize = 128;
/// The size of each socket's read buffer. It is small because every socket keeps one, and a move is about 70 bytes.
pub(crate) const READ_BYTES: usize = 512;
/// A socket's frames are batched into writes of about this size. Its write buffer stays as large as its largest write.
pub(crate) const WRITE_BYTES: usize = 8 * 1024;
/// How many writes may wait for the store. This is also the most that one group commit holds.
pub(crate) const STORE_QUEUE: usize = 1024;
/// How many lines of chat a loaded room keeps, to show to sockets that enter later.
pub(crate) const CHAT_LINES_KEPT: usize = 30;

// Rooms.

/// How many offers of one kind a player may make in a game, without one being accepted, before they are spaced out.
pub(crate) const FREE_OFFERS: usize = 3;
/// How many moves must pass between two offers once [`FREE_OFFERS`] are used up.
pub(crate) const MOVES_BETWEEN_OFFERS: usize = 10;
/// The default for how long the player to move must have been disconnected before the others may claim the game.
pub const CLAIM_AFTER: Duration = Duration::from_secs(60);
/// Added to [`CLAIM_AFTER`] when somebody other than the player to move has resumed a paused game.
pub(crate) const RETURN_GRACE: Duration = Duration::from_secs(24 * 60 * 60);
/// A rematch gets a snapshot if the room's `seq` has passed a multiple of this since the game before it started.
pub(crate) const SNAPSHOT_INTERVAL: u64 = 32;
/// How long a room stays in memory after its last socket has left.
pub(crate) const ROOM_IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// The least time between two presence notices in which only the number of spectators has changed.
pub(crate) const WATCHERS_INTERVAL: Duration = Duration::from_millis(500);
/// How often the uptime is saved while a game clock runs, so a crash refunds at most this much to that clock. It is also
/// how often deadlines are polled, and how often a cluster node renews its lease and sends a packet to each other node.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long to wait before trying a failing store again.
pub(crate) const STORE_RETRY: Duration = Duration::from_millis(500);

// Game clocks.

/// The most lag that is refunded for one move. Each player's quota starts at this.
pub(crate) const LAG_QUOTA_MS: u16 = 1000;
/// What each move adds to its player's quota, and so the most lag that can be refunded on every move.
pub(crate) const LAG_REFILL_MS: u16 = 350;
/// The least time between two measurements of a socket's round trip.
pub(crate) const ROUND_TRIP_INTERVAL: Duration = Duration::from_secs(2);
/// The least time for which a new game waits for a player who has not been shown it. A longer clock extends the wait.
pub(crate) const ARRIVAL_WAIT: Duration = Duration::from_secs(60);
/// [`ARRIVAL_WAIT`] in a tournament, where a missing entrant holds up the others.
pub(crate) const TOURNAMENT_ARRIVAL_WAIT: Duration = Duration::from_secs(2);
/// How long past its clock a hosted bot's move may arrive. The organiser's client enforces the real limit.
pub(crate) const HOSTED_GRACE: Duration = Duration::from_secs(60 * 60);
/// A clock that starts at this much or more is for a game that its players do not stay connected to.
pub(crate) const SLOW_CLOCK: Duration = Duration::from_millis(oxo_protocol::limits::SLOW_CLOCK_MS as u64);
/// How often a room that has a loss on time due checks whether the node of that player's socket has been heard from.
pub(crate) const SILENCE_POLL: Duration = Duration::from_millis(50);
/// How often the server notes that it is running, in order to detect a stall.
pub(crate) const STALL_TICK: Duration = Duration::from_millis(50);
/// A gap between two such ticks, or a commit, that takes longer than this is a stall, and is charged to nobody.
pub(crate) const STALL: Duration = Duration::from_millis(200);
/// After a stall this long, clients may have given up their sockets. One that closes within this time afterwards
/// counts as cut off by the server.
pub(crate) const LONG_STALL: Duration = Duration::from_secs(1);

// The lobby and quick matches.

/// How often the lobby and a tournament are checked for changes while they have followers.
pub(crate) const FEED_INTERVAL: Duration = Duration::from_millis(250);
/// The bandwidth that following the lobby or a tournament is kept to, by sending a large view less often.
pub(crate) const FEED_BYTES_PER_SECOND: u64 = 50_000;
/// The most that a view's size delays the next one, so that followers hear of every change within a second.
pub(crate) const FEED_MAX_DELAY: Duration = Duration::from_millis(500);
/// The bandwidth of a follower that gets patches. Changes wait for it, and then share one patch.
pub(crate) const PATCH_BYTES_PER_SECOND: f64 = 1200.0;
/// A large view gets more: its own size in this time.
pub(crate) const PATCH_MAX_DELAY: Duration = Duration::from_secs(30);
/// How much unused bandwidth is saved up, so that on a quiet server a change never waits.
pub(crate) const PATCH_BURST: Duration = Duration::from_secs(10);
/// How often the matchmaker and each loaded tournament run without a message, to act on the time that has passed.
pub(crate) const TICK: Duration = Duration::from_millis(250);
/// The most bots that the lobby shows.
pub(crate) const LOBBY_BOTS: usize = 100;
/// The most groups of seekers that the lobby shows.
pub(crate) const LOBBY_SEEK_GROUPS: usize = 20;
/// The clock of a quick match whose request names none.
pub(crate) const QUICK_CLOCK: Clock = Clock::new(180_000, 2000);
/// How far apart two ratings in a quick match may be at first, and how much further for each second of waiting.
pub(crate) const RATING_WINDOW: (u64, u64) = (200, 100);
/// Among how many suitable seekers the nearest in rating is chosen, so that a crowd does not make each match slow.
pub(crate) const MATCH_CANDIDATES: usize = 64;
/// How long a seeker waits for another seeker before a resident bot may take the seat.
pub(crate) const BOTS_AFTER: Duration = Duration::from_secs(2);
/// How long such a person waits before a level of the computer is seated, if there is no resident bot.
pub(crate) const COMPUTER_SEATED_AFTER: Duration = Duration::from_secs(4);
/// How long a seeker waits before being offered a game against the computer.
pub(crate) const COMPUTER_AFTER: Duration = Duration::from_secs(10);

// Tournaments.

/// The break that a person gets between two games of a tournament. Bots get none.
pub(crate) const TOURNAMENT_BREAK: Duration = Duration::from_secs(3);
/// How often a tournament checks whether an entrant has finished a game that they are playing outside it.
pub(crate) const OTHER_GAME_POLL: Duration = Duration::from_secs(1);
/// The longest that one tournament game waits for such games.
pub(crate) const OTHER_GAME_WAIT: Duration = Duration::from_secs(20 * 60);
/// How often a tournament reads its games' results from the store, in case the message that one ended was lost.
pub(crate) const RECONCILE_INTERVAL: Duration = Duration::from_secs(2);
/// Once a ladder has two bots online, how long it waits for others, so that those who start together play together.
pub(crate) const LADDER_ARRIVAL_WAIT: Duration = Duration::from_secs(5);
/// A ladder's log is replaced by a checkpoint once in this many rounds, so that loading it stays quick all term.
pub(crate) const ROUNDS_PER_CHECKPOINT: u32 = 20;

// Players.

/// How long a transfer code, which signs a player in on another device, can be used.
pub(crate) const TRANSFER_CODE_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// For how long a socket that has given its player's password may change it without giving it again.
pub(crate) const PASSWORD_REMEMBERED: Duration = Duration::from_secs(10 * 60);
/// The most wins against one opponent that count for the leaderboard by wins.
pub(crate) const WINS_PER_OPPONENT: u64 = 20;

// Connections.

/// How long a connection that is over a limit has to show that it may use the reserve.
pub(crate) const PROBATION_TIME: Duration = Duration::from_secs(5);
/// The most connections that may be on probation at once.
pub(crate) const PROBATION_PLACES: u32 = 256;
/// File descriptors that are kept from clients, for the store and the rest of the process. Doubled on PostgreSQL.
pub(crate) const SPARE_DESCRIPTORS: u32 = 64;
/// The most bytes in an HTTP request's line and headers.
pub(crate) const HEADER_BYTES: usize = 64 * 1024;
/// An HTTP connection takes no further request after this long, and is closed after twice as long.
pub(crate) const HTTP_CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
/// How many pings a silent socket is sent, at least, before the silence timeout closes it.
pub(crate) const UNANSWERED_PINGS: u32 = 2;
/// The most time between two pings. By default nginx closes a socket that is idle for 60 s.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(25);
/// Each move refunds this many messages to its socket's rate limit, so that the limit never slows a game down.
pub(crate) const MESSAGES_PER_MOVE: u32 = 5;
/// A socket is closed once it is so far over its rate limit that it would have to wait this long.
pub(crate) const FLOOD_WAIT: Duration = Duration::from_secs(60);
/// How long a closing socket gets for its last replies and the closing handshake.
pub(crate) const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

// Maintenance.

/// The most time between two clean-ups of expired rows, idle rate limits and cached owners.
pub(crate) const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
/// The same for finished games. It is longer, because each sweep passes over every old game that is still unfinished.
pub(crate) const GAME_SWEEP_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// The most rooms, guests or tournaments that are deleted at a time. It is small, as moves share that commit.
pub(crate) const EXPIRY_BATCH: u32 = 50;
/// How many rooms are archived in one commit. It is small for the same reason.
pub(crate) const ARCHIVE_BATCH: usize = 16;
/// How long a stopping server waits for its sockets to close.
pub(crate) const SOCKETS_STOP_TIMEOUT: Duration = Duration::from_millis(2500);
/// How long a stopping server then waits for its store to close.
pub(crate) const STORE_STOP_TIMEOUT: Duration = Duration::from_millis(1500);

// The cluster.

/// How long after it last renewed its lease a node may be declared dead. A node renews every [`HEARTBEAT`].
pub(crate) const LEASE: Duration = Duration::from_secs(5);
/// When a node has not renewed its lease for this long, its rooms' clocks go back to the last renewal and stop. The
/// SQL view `uptimes` has the same figure.
pub(crate) const HEARTBEAT_OVERDUE: Duration = Duration::from_secs(1);
/// When another node has been silent for this long, the requests that wait for it are answered `unavailable`.
pub(crate) const NODE_SILENCE: Duration = Duration::from_secs(2);
/// How often a subscription is tried again while its room or tournament has no reachable owner.
pub(crate) const RESUBSCRIBE_RETRY: Duration = Duration::from_millis(200);
/// How long a stopping node waits for its sockets' last replies before it gives up its rooms.
pub(crate) const HANDOVER_WAIT: Duration = Duration::from_millis(250);
/// How long the node that opens a listed room leaves it unclaimed, so that one of its players' nodes can claim it.
pub(crate) const NEW_ROOM_CLAIM_DELAY: Duration = Duration::from_secs(2);
/// How often a node looks for rooms whose owner is dead, when it has not heard of a death.
pub(crate) const ORPHAN_INTERVAL: Duration = Duration::from_secs(60);
/// The most rooms of dead nodes that one node adopts at a time.
pub(crate) const ADOPTION_BATCH: u32 = 64;
/// The size of a pool of connections for reading, except SQLite's for play, which has one. A player runs one query at a
/// time, so with two there is always one left for the others.
pub(crate) const READING_CONNECTIONS: usize = 2;
/// The size of the pool for claims and for all writes other than moves. Moves and the lease each have a connection too.
pub(crate) const WRITING_CONNECTIONS: usize = 4;

/// How long the engine searches for `analyze`, and how long if the request asks for its progress.
pub(crate) const ANALYSIS_TIME: Duration = Duration::from_secs(1);
pub(crate) const FOLLOWED_ANALYSIS_TIME: Duration = Duration::from_secs(15);
/// The largest file of games that `POST /api/records` takes, and how long it may take to arrive.
pub(crate) const UPLOAD_BYTES: usize = 16 << 20;
pub(crate) const UPLOAD_TIME: Duration = Duration::from_secs(300);
/// The largest body that `POST /api/library` takes. It is written in one transaction, which moves may have to wait for.
pub(crate) const SAVED_BYTES: usize = 512 << 10;

/// How long a list waits for the replica, and how long the primary is then used in its place.
pub(crate) const REPLICA_TIMEOUT: Duration = Duration::from_secs(2);
pub(crate) const REPLICA_RETRY: Duration = Duration::from_secs(30);
