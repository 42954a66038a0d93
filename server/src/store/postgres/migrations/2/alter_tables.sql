-- These come last, because they lock the tables that moves need.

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

ALTER TABLE players ADD struck BOOLEAN NOT NULL DEFAULT FALSE, ADD variants TEXT, ADD title TEXT;
ALTER TABLE tokens ADD device TEXT, ADD seen_ms BIGINT;
ALTER TABLE rooms ADD hold TEXT;
ALTER TABLE games ADD changed_ms BIGINT;
-- Without it, an older node sorts a player's games to list them.
DROP INDEX game_players_by_player;
