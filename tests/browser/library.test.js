// Reviews that teach, files of many games, and the library in My games.

import assert from "node:assert/strict";
import { assertAccessible } from "./support/axe.js";
import { cell, clickButton, playMoves, readBoard, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const openFile = (page, name, text) =>
  page.getByLabel("A file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

scenario(
  "a review draws the missed three, lets the block be found, and links to its better line",
  async ({ newUser }) => {
    const page = await newUser("/local?size=15&k=5");
    await playMoves([page], "7-7 0-0 7-8 0-14 7-9 14-0 7-10 14-14 7-11");
    await page.getByRole("link", { name: "Review" }).click();
    await waitForText(page, "The game turned here.");
    const block = page.locator("li.finding").filter({ hasText: "Player 1 had an open three (h8 i8 j8)," });
    await block.getByRole("button", { name: "Show the move" }).click();
    assert.equal(await page.locator(".note-threat").count(), 3);
    await page.locator(".chances").click({ position: { x: 2, y: 20 } });
    await waitForStatus(page, "Move 0 of 9");

    await block.getByRole("button", { name: "Better line" }).click();
    await page.waitForURL(/#5\+[gk]8$/);
    const friend = await newUser(page.url());
    await waitForStatus(friend, "Better: 1 of 1");
    assert.equal(await readBoard(friend), await readBoard(page));
    await friend.getByRole("link", { name: "Analyse" }).click();
    await friend.waitForURL(/analysis\?size=15&k=5&pos=h8a15i8o15j8[gk]8$/);
    await friend.locator(".variation").waitFor();

    await clickButton(page, "Find the better move");
    while (!(await page.getByText("played a1 here").isVisible())) await clickButton(page, "Next");
    await cell(page, "3-3").click();
    await waitForText(page, "d12 is not enough.");
    await cell(page, "7-6").click();
    await waitForText(page, "Yes, g8");
  },
);

scenario("a file's games are listed, saved, searched, analysed and deleted", async ({ newUser, server }) => {
  const page = await newUser("/import");
  const games = Array.from(
    { length: 900 },
    (_, n) => `(;PB[Ada ${n}]PW[Bo]DT[2019-05-01]RE[B+R];B[hh]C[No. ${n}];W[ii])`,
  );
  await openFile(page, "club.sgf", [...games, "(;B[hh];W[hh])", "(;RU[Renju]PB[Zoë];B[hh])"].join("\n"));
  await waitForText(page, "The file has 902 games");
  await page.getByLabel("Show only the 1 game with an error").check();
  await waitForText(page, "Line 901: move 2");
  await assertAccessible(page, "games of a file");
  await page.getByLabel("Show only the 1 game with an error").uncheck();
  await page.getByRole("button", { name: /^Ada 7 / }).click();
  await clickButton(page, "Back");
  await waitForText(page, "No. 7");
  await page.goBack();
  await clickButton(page, "Save all 901 games to My games");
  await waitForText(page, "Saved 901 games.");

  await server.kill();
  await server.start();
  await page.goto(`${server.url}/my`);
  await waitForText(page, "901 of 20,000 games");
  await page.getByText("Search").click();
  await page.getByLabel("Opponent").fill("zoe");
  await waitForValue(() => page.locator(".saved-row").count(), 1);
  await page.getByRole("link", { name: /Zoë/ }).click();
  await page.getByRole("link", { name: "Analyse" }).click();
  await playMoves([page], "6-7");
  await clickButton(page, "Save to My games");
  await waitForText(page, "Saved to My games.");

  await page.goto(`${server.url}/my?variant=five&result=won&to=2019-05-01`);
  page.on("dialog", (dialog) => dialog.accept());
  await clickButton(page, "Delete all that are listed");
  await waitForText(page, "No game matches.");
  await page.goto(`${server.url}/my`);
  await Promise.all([waitForText(page, "1 of 20,000 games"), waitForText(page, "Renju · 2 moves")]);
});

scenario("a .pos file counts from the bottom, and SGF that says Go can be read all the same", async ({ newUser }) => {
  const page = await newUser("/import");
  await openFile(page, "go.sgf", "(;GM[1]SZ[15];B[hh])");
  await waitForText(page, "the record is of Go");
  await page.getByLabel("Read SGF as Gomoku").check();
  await clickButton(page, "Open");
  await waitForStatus(page, "Move 1 of 1");
  await page.getByRole("link", { name: "Open another game" }).click();
  await openFile(page, "game.pos", "h8i9c2");
  await waitForValue(() => cell(page, "13-2").textContent(), "X");
});
