// The variants against the computer, with hints, and as reviewed, saved and imported games.

import assert from "node:assert/strict";
import { clickLink } from "./support/community.js";
import { cell, clickButton, playMoves, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { seatNotes } from "./support/variants.js";
import { waitForValue } from "./support/wait.js";

async function playComputer(newUser, game, first) {
  const page = await newUser("/");
  await page.getByRole("button", { name: game }).click();
  await page.getByText("More rules").click();
  await page.getByLabel("Who starts").selectOption(first);
  await page.getByLabel("Level").selectOption("easy");
  await clickButton(page, "Play the computer");
  return page;
}

scenario("the computer offers an opening, a hint names a choice, and Reset keeps the rules", async ({ newUser }) => {
  const page = await playComputer(newUser, /Gomoku/, "opponent");
  await waitForText(page, "Choose your colour.");
  await clickButton(page, "Hint");
  await waitForText(page, /Try “/);
  assert.equal(await page.locator(".choices .is-hinted").count(), 1);
  await page.getByTestId("choose-black").click();
  await waitForText(page, "Your move.");
  assert.deepEqual(
    [await seatNotes(page), await page.locator(".cell:not(:empty)").count()],
    [["Black, you", "White, computer"], 4],
  );
  await clickButton(page, "Reset");
  await waitForText(page, "Choose your colour.");
});

scenario("the computer answers in Ultimate, and a hint is on a playable board", async ({ newUser }) => {
  const page = await playComputer(newUser, /Ultimate/, "creator");
  await cell(page, "4-4").click();
  await waitForValue(() => page.locator(".cell:not(:empty)").count(), 2);
  await clickButton(page, "Hint");
  assert.match(await page.locator(".cell-hinted").getAttribute("aria-label"), /sends to/);
});

scenario("a game with gravity is reviewed, and opens again from each format on offer", async ({ server, newUser }) => {
  const page = await newUser("/local?variant=gravity&size=4&rows=5&start=a1b1a2b2");
  await waitForStatus(page, "Turn: X");
  await playMoves([page], "2-0 2-1 4-3 1-1");
  await waitForStatus(page, "Winner: O");
  await clickLink(page, "Review");
  await waitForText(page, "Move 7: Player 1 missed a win");
  const links = await page.locator(".downloads a").evaluateAll((all) => all.map((it) => it.href));
  assert.equal(links.length, 3);
  for (const link of links) {
    await page.goto(`${server.url}/my`);
    await clickLink(page, "Open a game from a file");
    await page.getByLabel("Or paste it").fill(await (await fetch(link)).text());
    await clickButton(page, "Open");
    await waitForText(page, "Gravity, 4×5, 4 in a row, from a set position");
    await waitForStatus(page, "Winner: O");
  }
});
