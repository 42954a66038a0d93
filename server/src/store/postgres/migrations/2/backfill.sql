-- Derives what format 1 did not keep from what it did. A copy of a SQLite file of that format runs this too.

-- The listings are read with patterns, because one that is damaged would make a cast to JSON fail.
INSERT INTO computer_results (player, ruleset, level, wins, losses, draws)
SELECT player, ruleset, level, count(*) FILTER (WHERE winner = '0'), count(*) FILTER (WHERE winner = '1'),
       count(*) FILTER (WHERE winner = 'null')
FROM (SELECT own.player, level, substring(listing FROM '"winner":(\w+)') AS winner,
             '{' || substring(listing FROM '"size":\d+,"k":\d+,"exact":\w+') || '}' AS ruleset
      FROM players JOIN game_players AS bot ON bot.player = players.id JOIN games ON games.id = bot.game
      JOIN game_players AS own ON own.game = bot.game
      WHERE level IS NOT NULL AND own.finished AND own.seats = 1 AND bot.seats = 2
      AND listing !~ '("player":.*){3}') AS played
WHERE ruleset IS NOT NULL GROUP BY player, ruleset, level;

INSERT INTO standings (player, board, pool, merit, wins, losses, draws, rating, deviation, volatility, played_ms)
SELECT player, 'unranked', 0, 0, sum(wins), sum(losses), sum(draws), 0, 0, 0, max(counted_ms)
FROM rivalries JOIN players AS own ON own.id = player JOIN players AS other ON other.id = opponent
WHERE NOT only_listed AND own.bot <> other.bot GROUP BY player;
