-- Whom the game waits for, as JSON. It is null unless a player has not been shown the game or was cut off.
ALTER TABLE rooms ADD hold TEXT;

-- Whether the operator has taken the player off the leaderboards. Like a ban, it adds 2 to `standings.pool`.
ALTER TABLE players ADD struck INTEGER NOT NULL DEFAULT 0;

-- A room as it stood when some of its rematches started, so that a game can be loaded without those before it.
CREATE TABLE snapshots (
    room       INTEGER NOT NULL, -- its position
    game       INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    last_event INTEGER NOT NULL, -- the id of the event with that seq
    snapshot   TEXT NOT NULL,    -- compressed JSON
    PRIMARY KEY (room, game)
) STRICT, WITHOUT ROWID;

-- The start of a room's log, up to its last finished game, in compressed chunks. Those events have no rows in `events`.
CREATE TABLE archives (
    room    INTEGER NOT NULL, -- its position
    seq     INTEGER NOT NULL, -- of the chunk's last event
    entries BLOB NOT NULL,
    PRIMARY KEY (room, seq)
) STRICT;

-- The board 'unranked' holds a player's results that count for no leaderboard. So far, those were the games between
-- people and bots.
INSERT INTO standings (player, board, pool, merit, wins, losses, draws, rating, deviation, volatility, played_ms)
SELECT player, 'unranked', 0, 0, sum(wins), sum(losses), sum(draws), 0, 0, 0, max(counted_ms)
FROM rivalries JOIN players AS own ON own.id = player JOIN players AS other ON other.id = opponent
WHERE NOT only_listed AND own.bot <> other.bot GROUP BY player;

-- The variants that the player's client named when it last signed in, with spaces between them.
ALTER TABLE players ADD variants TEXT;

-- The games and analyses that players have saved.
CREATE TABLE saved_games (
    position INTEGER PRIMARY KEY,
    player   BLOB NOT NULL,
    id       TEXT NOT NULL,    -- a hash of the record
    bytes    INTEGER NOT NULL, -- the record's length
    summary  TEXT NOT NULL,    -- JSON, as a list shows it
    record   TEXT NOT NULL,    -- a file in oxo's JSON format
    UNIQUE (player, id)
) STRICT;
CREATE INDEX saved_games_by_player ON saved_games (player, position);

-- The totals of each player's saved games, so that checking the quota does not read them all.
CREATE TABLE libraries (
    player BLOB PRIMARY KEY,
    games  INTEGER NOT NULL,
    bytes  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What a token's device calls itself, and roughly when it last signed in.
ALTER TABLE tokens ADD device TEXT;
ALTER TABLE tokens ADD seen_ms INTEGER;

CREATE TABLE passwords (
    player        BLOB PRIMARY KEY,
    hash          TEXT, -- Argon2id, as a PHC string; null after the operator has reset it
    recovery_code BLOB  -- SHA-256
) STRICT, WITHOUT ROWID;

-- For the server's own bots, the name of their level that is shown to people.
ALTER TABLE players ADD title TEXT;

-- A player's results against one level of the computer, in one kind of game.
CREATE TABLE computer_results (
    player  BLOB NOT NULL,
    ruleset TEXT NOT NULL, -- JSON; one ruleset may be spelt in several ways
    level   TEXT NOT NULL,
    wins    INTEGER NOT NULL,
    losses  INTEGER NOT NULL,
    draws   INTEGER NOT NULL,
    PRIMARY KEY (player, ruleset, level)
) STRICT, WITHOUT ROWID;

-- The games for two that were played before there was such a table. The computer always had seat 1 in them.
INSERT INTO computer_results (player, ruleset, level, wins, losses, draws)
SELECT player, ruleset, level, count(*) FILTER (WHERE winner = 0), count(*) FILTER (WHERE winner = 1),
       count(*) FILTER (WHERE winner IS NULL)
FROM (SELECT player, level, listing ->> '$.stage.finished.winner' AS winner,
             json_object('size', listing -> '$.size', 'k', listing -> '$.k', 'exact', listing -> '$.exact') AS ruleset
      FROM game_players JOIN games ON games.id = game
      JOIN players ON players.id = unhex(iif(json_valid(listing), listing ->> '$.seats[1].player', NULL), '-')
      WHERE finished AND seats = 1 AND level IS NOT NULL AND json_array_length(listing, '$.seats') = 2)
GROUP BY player, ruleset, level;

-- Each player's puzzle rating, and their streak of daily puzzles.
CREATE TABLE puzzle_progress (
    player   BLOB PRIMARY KEY,
    progress TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

-- The puzzles that have changed a player's puzzle rating. Each does so once.
CREATE TABLE puzzle_results (
    player BLOB NOT NULL,
    puzzle TEXT NOT NULL,
    change INTEGER NOT NULL,
    PRIMARY KEY (player, puzzle)
) STRICT, WITHOUT ROWID;

-- The last lines of each room's chat, until they expire.
CREATE TABLE chat_lines (
    position INTEGER PRIMARY KEY,
    room     TEXT NOT NULL,
    player   BLOB NOT NULL,
    seat     INTEGER, -- null for a spectator
    text     TEXT,    -- null once its author has erased their name
    at_ms    INTEGER NOT NULL
) STRICT;
CREATE INDEX chat_lines_by_room ON chat_lines (room, position);
CREATE INDEX chat_lines_by_player ON chat_lines (player);
CREATE INDEX chat_lines_by_time ON chat_lines (at_ms);

-- When the game's listing last changed, which for a finished game is when it ended. The first release left it null.
ALTER TABLE games ADD changed_ms INTEGER;

-- `game_players_by_player_and_stage` serves the same queries.
DROP INDEX game_players_by_player;
