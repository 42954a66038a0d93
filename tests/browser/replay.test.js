// Hints, replays, reviews and imported games.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  FIRST_PLAYER_WINS,
  cell,
  clickButton,
  playMoves,
  startGame,
  waitForBoard,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { PHONE, scenario } from "./support/scenario.js";

scenario(
  "a hint marks its cell until the position changes, and a review shows the better line",
  async ({ newUser }) => {
    const page = await newUser("/local");
    await playMoves([page], "0-0 1-0 0-1 1-1");
    await clickButton(page, "Hint");
    await waitForText(page, "Try c3, for a win at once (proved).");
    await cell(page, "0-2").and(page.locator(".cell-hinted")).click();
    await waitForStatus(page, "Winner: X");
    assert.equal(await page.locator(".cell-hinted").count(), 0);

    await page.getByRole("link", { name: "Review" }).click();
    await waitForText(page, "Move 2: Player 2 made a losing move");
    await waitForText(page, "Better was b2, for a draw (proved).");
    await waitForBoard(page, "X../O../...");
    await page.getByRole("button", { name: "Better line" }).first().click();
    await waitForBoard(page, "X../.O./...");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("End");
    await waitForBoard(page, "XXX/OO./...");

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "SGF" }).click(),
    ]);
    assert.match(download.suggestedFilename(), /^oxo-\w{8}-1\.sgf$/);
    assert.match(await readFile(await download.path(), "utf8"), /GM\[4\]/);
  },
);

scenario(
  "an imported file opens in the replay and survives a reload, and a broken one names its line",
  async ({ newUser }) => {
    const page = await newUser("/import");
    await page.getByLabel("Or paste it").fill("h8\nh8");
    await clickButton(page, "Open");
    await waitForText(page, /line 2/i);
    const buffer = Buffer.from("\ufeff(;GM[4]SZ[3]PB[<b>Ada]\r\n;B[aa]C[a start];W[bb])", "utf16le");
    await page.getByLabel("A file").setInputFiles({ name: "game.sgf", mimeType: "text/plain", buffer });
    await waitForText(page, "<b>Ada");
    await page.waitForURL(/#2$/);
    await page.reload();
    await waitForBoard(page, "X../.O./...");
  },
);

scenario(
  "chat that is out of sight on a phone is repeated, and a player in the review is told of a rematch offer",
  async ({ newUser }) => {
    const [ada, bo] = await startGame(newUser, { ...PHONE, viewport: { width: 360, height: 560 } });
    await ada.getByLabel("Message", { exact: true }).fill("good luck");
    await ada.keyboard.press("Enter");
    await bo.locator(".message").getByText("good luck").waitFor();
    await playMoves([ada, bo], FIRST_PLAYER_WINS);
    await bo.getByRole("link", { name: "Review" }).click();
    await clickButton(ada, "Rematch");
    await bo.getByRole("link", { name: "Back to the game" }).waitFor();
    await waitForText(bo, "offers a rematch");
    await bo.getByRole("link", { name: "Back to the game" }).click();
    await clickButton(bo, "Accept");
    await waitForStatus(ada, "Turn: O");
  },
);
