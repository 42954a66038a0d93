// Puzzles on the page: solving them, help, and the daily streak.

import assert from "node:assert/strict";
import { Client, clientOfPage } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { cell, clickButton, readBoard, waitForBoard, waitForStatus, waitForText } from "./support/game.js";
import { lookUpPuzzle, solve, waitForFigure } from "./support/puzzles.js";
import { scenario } from "./support/scenario.js";
import { KNOWN_NAMES } from "../../server/web/model/ruleset.js";

const HOUR_MS = 3_600_000;
const connectReader = (server) => Client.connect(server, { name: "Reader", variants: KNOWN_NAMES });
const ratingOf = async (client) => (await client.request({ type: "profile" })).puzzles;

scenario("a puzzle of each game is solved, raises the rating, and opens in analysis", async ({ server, newUser }) => {
  const [reader, page] = [await connectReader(server), await newUser("/")];
  for (const preset of ["five", "renju", "gravity", "ultimate"]) {
    const { puzzle, winning, win_in } = await lookUpPuzzle(reader, { preset });
    await page.goto(`${server.url}/puzzles/${puzzle}`);
    await waitForStatus(page, `Win in ${win_in}`);
    await solve(page, winning);
  }
  const { rating, solved } = await ratingOf(await clientOfPage(server, page));
  assert(solved === 4 && rating.rating > 1000, JSON.stringify(rating));
  await clickButton(page, "Try again");
  const start = await readBoard(page);
  await clickButton(page, "Solution");
  await waitForStatus(page, "The solution");
  await clickLink(page, "Open in analysis");
  await page.waitForURL(/analysis/);
  await waitForBoard(page, start);
});

scenario("a wrong move is taken back, a hint names the right one, and the puzzle counts once", async (fixture) => {
  const { server, newUser } = fixture;
  const { puzzle, winning, win_in } = await lookUpPuzzle(await connectReader(server), { preset: "five" });
  const page = await newUser(`/puzzles/${puzzle}`);
  await waitForStatus(page, `Win in ${win_in}`);
  const start = await readBoard(page);
  await cell(page, "0-0").click();
  await waitForText(page, "That does not win");
  assert.equal(await readBoard(page), start);
  await clickButton(page, "Hint");
  const [row, col] = winning[0].split("-").map(Number);
  await waitForText(page, `Try ${String.fromCharCode(97 + col)}${15 - row}.`);
  await solve(page, winning);
  const { tried, solved, rating } = await ratingOf(await clientOfPage(server, page));
  assert.deepEqual([tried, solved, rating.rating < 1000], [1, 0, true]);
  await clickButton(page, "Next");
  await page.waitForURL((url) => /puzzles\/\w{6}$/.test(url.pathname) && !url.pathname.endsWith(puzzle));
});

scenario("the daily puzzle changes at local midnight, and a streak holds across time zones", async (fixture) => {
  const { server, newUser } = fixture;
  // The server's own clock runs on. Whatever the time, both of these dates are today somewhere on Earth.
  const [first, second] = [-12, 12].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString().slice(0, 10));
  const reader = await connectReader(server);
  const [early, late] = await Promise.all(
    [first, second].map((date) => lookUpPuzzle(reader, { puzzle: "daily", date })),
  );
  assert.notEqual(early.puzzle, late.puzzle);
  const tokyoMidnight = Date.parse(`${second}T00:00:00+09:00`);
  async function openDaily(page, time, { win_in }) {
    await page.clock.setSystemTime(time);
    await page.goto(`${server.url}/puzzles/daily`);
    await waitForStatus(page, `Win in ${win_in}`);
  }

  // It is begun before midnight and finished after it, and counts for the day on which it was begun.
  const tokyo = await newUser("/", { timezoneId: "Asia/Tokyo" });
  await openDaily(tokyo, tokyoMidnight - 60_000, early);
  await tokyo.clock.setSystemTime(tokyoMidnight + 60_000);
  await solve(tokyo, early.winning);
  await waitForFigure(tokyo, "Daily streak", "1 day");
  await clickLink(tokyo, "oxo, new game");
  await tokyo.getByRole("link", { name: /Daily puzzle.*streak: 1 day.*Solve it/ }).click();
  await waitForStatus(tokyo, `Win in ${late.win_in}`);
  await solve(tokyo, late.winning);
  await waitForFigure(tokyo, "Daily streak", "2 days");

  // At that moment it is still the first date in Los Angeles. Solving its puzzle again there adds nothing.
  const storageState = await tokyo.context().storageState();
  const west = await newUser("/", { timezoneId: "America/Los_Angeles", storageState });
  await west.clock.setSystemTime(tokyoMidnight + 120_000);
  await west.reload();
  await west.getByRole("link", { name: /Daily puzzle.*streak: 2 days.*Solved/ }).click();
  await waitForStatus(west, `Win in ${early.win_in}`);
  await solve(west, early.winning);
  await waitForText(west, "Your streak is 2 days.");
});
