// Local games, in which people take turns at one screen.

import assert from "node:assert/strict";
import {
  FIRST_PLAYER_WINS,
  cell,
  clickButton,
  playMoves,
  readBoard,
  waitForBoard,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const EMPTY = ".../.../...";
const cells = (page) => page.getByRole("gridcell").count();

scenario("X starts, a filled cell ignores clicks, and a full board is a draw", async ({ newUser }) => {
  const page = await newUser("/local");
  await waitForStatus(page, "Turn: X");
  await playMoves([page], "0-0");
  await cell(page, "0-0").click();
  await waitForStatus(page, "Turn: O");
  await playMoves([page], "0-1 0-2 1-1 1-0 1-2 2-1 2-0 2-2");
  await waitForStatus(page, "Draw!");
  await waitForBoard(page, "XOX/XOO/OXX");
});

scenario("the size comes from the address, and is 3 if that is missing or invalid", async ({ server, newUser }) => {
  const page = await newUser("/local");
  for (const [query, size, k] of [
    ["", 3, 3],
    ["size=2", 3, 3],
    ["size=21", 3, 3],
    ["size=4.5", 3, 3],
    ["size=x&k=9", 3, 3],
    ["size=20&k=5", 20, 5],
    ["size=4&k=5", 4, 4],
  ]) {
    await page.goto(`${server.url}/local?${query}`);
    await waitForText(page, `${size}×${size}, ${k} in a row`);
    assert.equal(await cells(page), size * size);
  }
  assert.equal(await page.getByLabel("Board size").locator("option").count(), 18);
});

scenario("a new size and Reset start afresh without a reload, and leave no game in the list", async ({ newUser }) => {
  const page = await newUser("/local");
  await page.evaluate(() => (window.sameDocument = true));
  await playMoves([page], "0-0");
  await page.getByLabel("Board size").selectOption("4");
  assert.deepEqual([await cells(page), new URL(page.url()).search], [16, "?size=4&k=4"]);
  await waitForText(page, "a draw is all but certain");
  await cell(page, "3-3").click();
  await page.getByTestId("reset-button").click();
  await waitForStatus(page, "Turn: X");
  assert.equal(await readBoard(page), "..../..../..../....");

  await playMoves([page], "1-1");
  await page.getByRole("link", { name: "My games" }).click();
  await waitForValue(() => page.locator(".game-row").count(), 1);
  assert(await page.evaluate(() => window.sameDocument));
});

scenario("undo and redo go to any depth, and a reload keeps the game", async ({ newUser }) => {
  const page = await newUser("/local");
  await playMoves([page], "0-0 1-1");
  await clickButton(page, "Undo");
  await clickButton(page, "Undo");
  await waitForBoard(page, EMPTY);
  await clickButton(page, "Redo");
  await waitForStatus(page, "Turn: O");
  await page.reload();
  await waitForBoard(page, "X../.../...");
  await clickButton(page, "Redo");
  await waitForBoard(page, "X../.O./...");
});

scenario("after the end a click outside or a key starts again, and a click on a cell does not", async ({ newUser }) => {
  const page = await newUser("/local");
  const key = (name) => () => page.keyboard.press(name);
  for (const restart of [() => page.mouse.click(20, 400), key("q"), key("Enter"), key("Space")]) {
    await playMoves([page], FIRST_PLAYER_WINS);
    await waitForText(page, "Click outside the board");
    await cell(page, "2-2").click();
    for (const other of ["1", "Control+c", "ArrowUp"]) await page.keyboard.press(other);
    await waitForStatus(page, "Winner: X");
    await waitForBoard(page, "XXX/OO./...");
    await restart();
    await waitForStatus(page, "Turn: X");
    assert.equal(await readBoard(page), EMPTY);
  }
});

scenario(
  "clicks made before the server replies are played in order, up to the win",
  async ({ newUser, startProxy }) => {
    const proxy = await startProxy();
    const release = proxy.holdFrames();
    const page = await newUser(`${proxy.url}/local`);
    for (const position of "0-0 1-0 1-0 0-1 1-1 0-2 2-2".split(" ")) await cell(page, position).click();
    assert.equal(await readBoard(page), "xxx/oo./...");
    await waitForStatus(page, "Winner: X");
    release();
    await waitForStatus(page, "Winner: X");
    await waitForBoard(page, "XXX/OO./...");
  },
);
