CREATE TABLE players (
    id          BLOB PRIMARY KEY,
    name        TEXT NOT NULL,
    claimed     INTEGER NOT NULL,
    bot         INTEGER NOT NULL,
    level       TEXT UNIQUE, -- set for the server's own bots
    banned      INTEGER NOT NULL,
    created_ms  INTEGER NOT NULL,
    seen_ms     INTEGER NOT NULL, -- roughly when they last came, or were found to have games
    revocations INTEGER NOT NULL  -- how often they have revoked their other tokens
) STRICT;
CREATE INDEX players_by_seen ON players (seen_ms);

-- What the claimed names look like.
CREATE TABLE claims (
    likeness TEXT PRIMARY KEY,
    player   BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX claims_by_player ON claims (player);

-- One for each of a player's devices. The server's own bots have none stored.
CREATE TABLE tokens (
    hash       BLOB PRIMARY KEY, -- SHA-256
    player     BLOB NOT NULL,
    expires_ms INTEGER           -- set for a transfer code, which is no token until it is redeemed
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_player ON tokens (player);
CREATE UNIQUE INDEX codes_by_player ON tokens (player) WHERE expires_ms IS NOT NULL;

-- The truth about a room. The tables down to `household` are derived from it, in the same commits.
-- Rows only ever go at the end, so a commit writes one page here for any number of rooms. An index by room would cost
-- a page for each of them; in its place, every event names the one before it.
CREATE TABLE events (
    id       INTEGER PRIMARY KEY,
    previous INTEGER,          -- null for a room's first
    room     TEXT NOT NULL,
    seq      INTEGER NOT NULL,
    at       INTEGER NOT NULL, -- uptime
    event    TEXT NOT NULL     -- JSON
) STRICT;

-- In order of creation, so the rooms that are in play share a few pages. A move changes no indexed column.
CREATE TABLE rooms (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    seq        INTEGER NOT NULL,
    last_event INTEGER,
    turn       INTEGER,
    due        INTEGER NOT NULL, -- bit n: seat n owes a move or an answer
    deadline   INTEGER,          -- the uptime at which the running clock reaches zero
    ticking    INTEGER NOT NULL  -- whether there is a deadline
) STRICT;
CREATE INDEX rooms_ticking ON rooms (position) WHERE ticking;

CREATE TABLE games (
    id         INTEGER PRIMARY KEY, -- in order of creation; a page's cursor
    room       TEXT NOT NULL,
    number     INTEGER NOT NULL,
    shelf      INTEGER,             -- the public list that it is in: 0 open, 1 live, 2 recent
    appeal     INTEGER NOT NULL,    -- the live game with the most is featured
    challenged BLOB,                -- whose answer it waits for
    spare_ms   INTEGER,             -- since when its room has held nothing worth keeping
    listing    TEXT NOT NULL,       -- JSON
    created_ms INTEGER NOT NULL,
    UNIQUE (room, number)
) STRICT;
CREATE INDEX games_by_shelf ON games (shelf, id) WHERE shelf IS NOT NULL;
CREATE INDEX games_by_appeal ON games (appeal DESC, id) WHERE shelf = 1;
CREATE INDEX games_by_spare ON games (spare_ms) WHERE spare_ms IS NOT NULL;
CREATE INDEX games_by_challenged ON games (challenged, id) WHERE challenged IS NOT NULL;

-- One row for each player of each game.
CREATE TABLE game_players (
    game     INTEGER NOT NULL,
    player   BLOB NOT NULL,
    seats    INTEGER NOT NULL, -- bit n: the player holds seat n
    finished INTEGER NOT NULL,
    live     INTEGER NOT NULL, -- unfinished, or with a rematch on offer: something may be due
    listed   INTEGER NOT NULL,
    contest  INTEGER NOT NULL, -- under way, and rated or in a tournament
    PRIMARY KEY (game, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX game_players_by_player ON game_players (player, game);
CREATE INDEX game_players_by_player_and_stage ON game_players (player, finished, game);
CREATE INDEX game_players_live ON game_players (player) WHERE live;
CREATE INDEX game_players_listed ON game_players (player, game) WHERE listed;

-- One row for each player on each leaderboard.
CREATE TABLE standings (
    player     BLOB NOT NULL,
    board      TEXT NOT NULL,    -- 'wins', or a preset's name
    pool       INTEGER NOT NULL, -- 0 people, 1 bots, and 2 more for those who are banned
    merit      INTEGER NOT NULL, -- what the board is sorted by
    wins       INTEGER NOT NULL,
    losses     INTEGER NOT NULL,
    draws      INTEGER NOT NULL,
    rating     REAL NOT NULL,    -- these three are Glicko-2's, and mean nothing on 'wins'
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    played_ms  INTEGER NOT NULL,
    PRIMARY KEY (player, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_merit ON standings (board, pool, merit, player);

-- A player's rating after each rated game.
CREATE TABLE ratings (
    id        INTEGER PRIMARY KEY,
    player    BLOB NOT NULL,
    board     TEXT NOT NULL,
    game      INTEGER NOT NULL,
    rating    REAL NOT NULL,
    deviation REAL NOT NULL,
    change    INTEGER NOT NULL,
    at_ms     INTEGER NOT NULL,
    UNIQUE (game, player)
) STRICT;
CREATE INDEX ratings_by_player ON ratings (player, board, id);

-- How a player has done against one opponent: one row for all their games, and one for those in listed rooms.
CREATE TABLE rivalries (
    player      BLOB NOT NULL,
    opponent    BLOB NOT NULL,
    only_listed INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    draws       INTEGER NOT NULL,
    repeats     REAL NOT NULL,    -- rated games, each fading with time
    counted_ms  INTEGER NOT NULL, -- when that figure was true
    PRIMARY KEY (player, opponent, only_listed)
) STRICT, WITHOUT ROWID;
CREATE INDEX rivalries_by_games ON rivalries (player, only_listed, (wins + losses + draws));

-- The leaderboard of offline play, which goes by the names at the seats.
CREATE TABLE household (
    name   TEXT PRIMARY KEY,
    bot    INTEGER NOT NULL,
    wins   INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The names of the seats at one screen. They are not in the log, so that they can be erased.
CREATE TABLE aliases (
    room   TEXT PRIMARY KEY,
    player BLOB NOT NULL,
    names  TEXT NOT NULL -- JSON: a name or null for each seat
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_player ON aliases (player);

-- By which a repeated `create` or `seek` finds its room.
CREATE TABLE room_keys (
    player BLOB NOT NULL,
    key    TEXT NOT NULL,
    room   TEXT NOT NULL,
    PRIMARY KEY (player, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX room_keys_by_room ON room_keys (room);

-- The truth about a tournament. The next two tables are derived from it.
CREATE TABLE tournament_events (
    tournament TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    event      TEXT NOT NULL, -- JSON
    UNIQUE (tournament, seq)
) STRICT;

CREATE TABLE tournaments (
    position   INTEGER PRIMARY KEY, -- in order of creation; a page's cursor
    id         TEXT NOT NULL UNIQUE,
    seq        INTEGER NOT NULL,
    organiser  BLOB NOT NULL,
    create_key TEXT,
    earlier    TEXT,                -- the run that it repeats
    listed     INTEGER NOT NULL,
    over       INTEGER NOT NULL,
    busy       INTEGER NOT NULL,    -- it has games to begin, score or stop
    spare_ms   INTEGER,             -- since when it has waited unstarted
    listing    TEXT NOT NULL        -- JSON
) STRICT;
CREATE UNIQUE INDEX tournaments_by_key ON tournaments (organiser, create_key) WHERE create_key IS NOT NULL;
CREATE UNIQUE INDEX tournaments_by_earlier ON tournaments (earlier) WHERE earlier IS NOT NULL;
CREATE INDEX tournaments_listed ON tournaments (position) WHERE listed;
CREATE INDEX tournaments_on_show ON tournaments (position) WHERE listed AND NOT over;
CREATE INDEX tournaments_by_spare ON tournaments (spare_ms) WHERE spare_ms IS NOT NULL;
CREATE INDEX tournaments_busy ON tournaments (position) WHERE busy;

-- Each tournament's organiser, and all who have entered it.
CREATE TABLE tournament_members (
    player     BLOB NOT NULL,
    tournament INTEGER NOT NULL,
    PRIMARY KEY (player, tournament)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_tournament ON tournament_members (tournament);

-- One row.
CREATE TABLE server (
    uptime   INTEGER NOT NULL, -- the heartbeat
    has_chat INTEGER NOT NULL,
    ballast  BLOB              -- written to learn whether a failing store has room again
) STRICT;
INSERT INTO server (uptime, has_chat) VALUES (0, 1);
