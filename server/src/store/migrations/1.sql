CREATE TABLE players (
    id         BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    bot        INTEGER NOT NULL,
    level      TEXT UNIQUE, -- set for the server's own bots
    created_ms INTEGER NOT NULL
) STRICT;

-- One for each of a player's devices. The server's own bots have none stored.
CREATE TABLE tokens (
    hash       BLOB PRIMARY KEY, -- SHA-256
    player     BLOB NOT NULL,
    expires_ms INTEGER           -- set for a transfer code, which is no token until it is redeemed
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX codes_by_player ON tokens (player) WHERE expires_ms IS NOT NULL;

-- The truth. All that follows is derived from it, in the same commits.
CREATE TABLE events (
    room  TEXT NOT NULL,
    seq   INTEGER NOT NULL,
    at    INTEGER NOT NULL, -- uptime
    event TEXT NOT NULL,    -- JSON
    PRIMARY KEY (room, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE rooms (
    id         TEXT NOT NULL UNIQUE,
    seq        INTEGER NOT NULL,
    turn       INTEGER,
    due        INTEGER NOT NULL, -- bit n: seat n owes a move or an answer
    deadline   INTEGER,          -- the uptime at which the running clock reaches zero
    creator    BLOB,
    create_key TEXT
) STRICT;
CREATE INDEX rooms_by_deadline ON rooms (deadline) WHERE deadline IS NOT NULL;
CREATE UNIQUE INDEX rooms_by_key ON rooms (creator, create_key) WHERE create_key IS NOT NULL;

CREATE TABLE games (
    id         INTEGER PRIMARY KEY, -- in order of creation; a page's cursor
    room       TEXT NOT NULL,
    number     INTEGER NOT NULL,
    on_show    INTEGER NOT NULL,    -- listed and unfinished
    listing    TEXT NOT NULL,       -- JSON
    created_ms INTEGER NOT NULL,
    UNIQUE (room, number)
) STRICT;
CREATE INDEX games_on_show ON games (id) WHERE on_show;

-- One row for each player of each game.
CREATE TABLE entries (
    game     INTEGER NOT NULL,
    player   BLOB NOT NULL,
    seats    INTEGER NOT NULL, -- bit n: the player holds seat n
    finished INTEGER NOT NULL,
    live     INTEGER NOT NULL, -- unfinished, or with a rematch on offer: something may be due
    PRIMARY KEY (game, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_by_player ON entries (player, game);
CREATE INDEX entries_by_player_and_stage ON entries (player, finished, game);
CREATE INDEX entries_live ON entries (player) WHERE live;

CREATE TABLE heartbeat (uptime INTEGER NOT NULL) STRICT;
INSERT INTO heartbeat VALUES (0);
