// The variants in quick matches, challenges, tournaments and lists, and on a server that lacks them.

import assert from "node:assert/strict";
import { KNOWN_NAMES } from "../../server/web/model/ruleset.js";
import { Client } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { cell, clickButton, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const CLOCK = { initial_ms: 180_000, increment_ms: 2000 };

scenario(
  "a rated quick match of gravity is featured, and reaches the leaderboard and the profile",
  async ({ server, newUser }) => {
    const bo = await Client.connect(server, { name: "Bo", variants: KNOWN_NAMES });
    await bo.request({ type: "seek", variant: "gravity", clock: CLOCK, rated: true });
    const [ada, cy] = [await newUser("/lobby"), await newUser("/lobby")];
    await waitForText(ada, "Gravity, 7×6, 4 in a row · 3+2 · rated");
    await ada.getByLabel("Rated").check();
    await ada.getByRole("button", { name: /Gravity/ }).click();
    const { room } = await bo.take("matched");
    await bo.request({ type: "join", room });
    await Promise.all([bo.move(room, "5-0"), waitForText(ada, "Your move.").then(() => cell(ada, "0-6").click())]);
    await waitForValue(() => cy.locator(".featured .has-discs .mark").count(), 2);
    await bo.command(room, "resign");
    await waitForText(ada, "Your rating is");
    await clickLink(cy, "Leaderboard");
    await clickLink(cy, "Gravity");
    await waitForText(cy, "1662?");
    await cy.getByRole("link", { name: /^Bo/ }).last().click();
    await waitForText(cy, "Gravity · 1 rated game");
  },
);

scenario("a challenge and a tournament carry the chosen game", async ({ server, newUser }) => {
  const bo = await Client.connect(server, { name: "Bo", variants: KNOWN_NAMES });
  const page = await newUser(`/p/${bo.player}`);
  await clickButton(page, "Challenge");
  await page.getByLabel("Board").selectOption({ label: "Renju, 15×15" });
  await clickButton(page, "Send the challenge");
  assert.equal((await bo.take("challenge")).game.variant, "renju");

  await page.goto(`${server.url}/tournaments`);
  await page.getByLabel("Game", { exact: true }).selectOption("gomoku");
  await page.getByText("More rules").click();
  await page.getByLabel("Starting position").fill("h8i9c2");
  await clickButton(page, "Create the tournament");
  await waitForText(page, "Gomoku, Swap2, from a set position");
  assert.match(await (await fetch(page.url())).text(), /<title>15×15, exactly 5 in a row, Swap2, from a set position/);
  const tournament = page.url().split("/").at(-1);
  await bo.request({ type: "enter_tournament", tournament });
  await clickButton(page, "Enter the tournament");
  await waitForText(page, "2 entered");
  await clickButton(page, "Start");
  await waitForStatus(page, "Opening");
  assert.equal(await page.locator(".cell.stone:not(:empty)").count(), 3);
});

/** Runs in the page, and makes the server seem to be of the first release, whose `welcome` lists no variants. */
function hideVariants() {
  const { parse } = JSON;
  JSON.parse = (text) => parse(text, (key, value) => (key === "variants" ? undefined : value));
}

scenario("a game that the server lacks is not offered, and a link to it says so", async ({ server, newUser }) => {
  const page = await newUser("/", { initScript: hideVariants });
  await waitForText(page, "This server cannot play Gomoku, Renju, Ultimate, Gravity, Misère");
  assert.deepEqual(await page.locator(".preset:enabled b").allTextContents(), [
    "Classic",
    "Four in a row",
    "Five in a row",
    "Party",
  ]);
  await page.goto(`${server.url}/local?variant=renju`);
  await waitForText(page, "This server cannot play Renju.");
});
