-- This runs while nodes of the first release are serving, so it only adds what they can ignore. The columns that
-- `sqlite/migrations/2.sql` has too are explained there.

-- These come first, because they lock no table that a move needs.
CREATE TABLE snapshots (
    room     BIGINT NOT NULL,
    game     BIGINT NOT NULL,
    seq      BIGINT NOT NULL,
    snapshot TEXT NOT NULL,
    PRIMARY KEY (room, game)
);

INSERT INTO standings (player, board, pool, merit, wins, losses, draws, rating, deviation, volatility, played_ms)
SELECT player, 'unranked', 0, 0, sum(wins), sum(losses), sum(draws), 0, 0, 0, max(counted_ms)
FROM rivalries JOIN players AS own ON own.id = player JOIN players AS other ON other.id = opponent
WHERE NOT only_listed AND own.bot <> other.bot GROUP BY player;

-- `version` is the format that may be stored, and this is how many migrations have been applied.
ALTER TABLE oxo_schema ADD migrations BIGINT NOT NULL DEFAULT 1;

-- The latest format that the node can read. The first release does not set it.
ALTER TABLE nodes ADD format BIGINT NOT NULL DEFAULT 1;

-- A node checks the version when it starts, but not when it joins again after being taken for dead. The row lock
-- keeps the version from rising between this check and the commit of the node's row.
CREATE FUNCTION refuse_outdated_node() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.format < (SELECT version FROM oxo_schema FOR SHARE) THEN
        RAISE EXCEPTION 'it has been upgraded to a format that this oxo cannot read';
    END IF;
    RETURN NEW;
END
$$;
CREATE TRIGGER nodes_can_read_the_format BEFORE INSERT ON nodes FOR EACH ROW EXECUTE FUNCTION refuse_outdated_node();

ALTER TABLE players ADD struck BOOLEAN NOT NULL DEFAULT FALSE, ADD variants TEXT;
ALTER TABLE rooms ADD hold TEXT;
