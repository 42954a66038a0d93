// Play at one screen.

import assert from "node:assert/strict";
import {
  FIRST_WINS,
  becomes,
  boardIs,
  cell,
  marks,
  play,
  press,
  scenario,
  sees,
  statusIs,
} from "./support/scenario.js";

const EMPTY = ".../.../...";
const cells = (page) => page.getByRole("gridcell").count();

scenario("X starts, a filled cell ignores clicks, and a full board is a draw", async ({ user }) => {
  const page = await user("/local");
  await statusIs(page, "Turn: X");
  await play([page], "0-0");
  await cell(page, "0-0").click();
  await statusIs(page, "Turn: O");
  await play([page], "0-1 0-2 1-1 1-0 1-2 2-1 2-0 2-2");
  await statusIs(page, "Draw!");
  await boardIs(page, "XOX/XOO/OXX");
});

scenario("the size comes from the address, and is 3 if that is missing or invalid", async ({ server, user }) => {
  const page = await user("/local");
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
    await sees(page, `${size}×${size}, ${k} in a row`);
    assert.equal(await cells(page), size * size);
  }
  assert.equal(await page.getByLabel("Board size").locator("option").count(), 18);
});

scenario("a new size and Reset start afresh without a reload, and leave no game in the list", async ({ user }) => {
  const page = await user("/local");
  await page.evaluate(() => (window.sameDocument = true));
  await play([page], "0-0");
  await page.getByLabel("Board size").selectOption("4");
  assert.deepEqual([await cells(page), new URL(page.url()).search], [16, "?size=4&k=4"]);
  await sees(page, "a draw is all but certain");
  await cell(page, "3-3").click();
  await page.getByTestId("reset-button").click();
  await statusIs(page, "Turn: X");
  assert.equal(await marks(page), "..../..../..../....");

  await play([page], "1-1");
  await page.getByRole("link", { name: "My games" }).click();
  await becomes(() => page.locator(".game-row").count(), 1);
  assert(await page.evaluate(() => window.sameDocument));
});

scenario("undo and redo go to any depth, and a reload keeps the game", async ({ user }) => {
  const page = await user("/local");
  await play([page], "0-0 1-1");
  await press(page, "Undo");
  await press(page, "Undo");
  await boardIs(page, EMPTY);
  await press(page, "Redo");
  await statusIs(page, "Turn: O");
  await page.reload();
  await boardIs(page, "X../.../...");
  await press(page, "Redo");
  await boardIs(page, "X../.O./...");
});

scenario("after the end a click outside or a key starts again, and a click on a cell does not", async ({ user }) => {
  const page = await user("/local");
  const key = (name) => () => page.keyboard.press(name);
  for (const restart of [() => page.mouse.click(20, 400), key("q"), key("Enter"), key("Space")]) {
    await play([page], FIRST_WINS);
    await sees(page, "Click outside the board");
    await cell(page, "2-2").click();
    for (const other of ["1", "Control+c", "ArrowUp"]) await page.keyboard.press(other);
    await statusIs(page, "Winner: X");
    await boardIs(page, "XXX/OO./...");
    await restart();
    await statusIs(page, "Turn: X");
    assert.equal(await marks(page), EMPTY);
  }
});

scenario("clicks that outrun the server are all played, in order", async ({ user, proxy }) => {
  const slow = await proxy();
  const release = slow.hold();
  const page = await user(`${slow.url}/local`);
  for (const place of "0-0 1-0 1-0 0-1 1-1 0-2 2-2".split(" ")) await cell(page, place).click();
  assert.equal(await marks(page), "xxx/oo./..o");
  release();
  await statusIs(page, "Winner: X");
  await boardIs(page, "XXX/OO./...");
});
