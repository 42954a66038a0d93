// Misère, in which a line loses: what the page tells the players, and that it has no ratings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { KNOWN_NAMES } from "../../server/web/model/ruleset.js";
import { describeVerdict } from "../../server/web/model/text.js";
import { Client } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { clickButton, playMoves, startGame, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { labelOf } from "./support/variants.js";

scenario(
  "an invited friend is told that a line loses, and the review names the move that made one",
  async (context) => {
    async function configure(page) {
      await page.getByRole("button", { name: /Misère/ }).click();
      assert.equal(await page.getByLabel("A longer line does not lose").count(), 1);
      await clickButton(page, "How to play");
      const ring = page.getByRole("dialog").locator(".is-lit");
      assert.equal(await ring.evaluate((it) => getComputedStyle(it, "::before").borderStyle), "dashed");
      await clickButton(page, "Close");
    }
    const [ada, bo] = await startGame(context.newUser, { configure });
    await Promise.all([waitForText(bo, "4×4, 3 in a row loses"), waitForText(ada, "Whoever makes 3 in a row loses.")]);
    await playMoves([ada, bo], "0-0 3-3 0-1 3-1 0-2");
    await Promise.all([waitForStatus(ada, "Winner: O"), waitForText(bo, "completed a line. You win!")]);
    assert.equal(await labelOf(bo, "0-0"), "a4: X, losing");
    await clickLink(bo, "Review");
    await waitForText(bo, "That completes a line. Better was");
  },
);

test("a verdict says when the game ends, whichever side makes the last move", () => {
  assert.equal(describeVerdict({ kind: "loss", plies: 1 }), "a loss at once (proved)");
  assert.equal(describeVerdict({ kind: "win", plies: 2 }), "a win on the next move (proved)");
});

scenario("a player who asks for rated games can still play misère, unrated", async ({ server, newUser }) => {
  const bo = await Client.connect(server, { name: "Bo", variants: KNOWN_NAMES });
  const clock = { initial_ms: 180_000, increment_ms: 2000 };
  await bo.request({ type: "seek", variant: "misere", size: 4, k: 3, clock });
  const page = await newUser("/lobby");
  await page.getByLabel("Rated").check();

  await clickButton(page, "Open a seat…");
  const rated = page.getByRole("dialog").getByLabel("Rated");
  await page.getByLabel("Board").selectOption({ label: "Misère, 4×4" });
  assert.deepEqual([await rated.isChecked(), await rated.isEnabled()], [false, false]);
  await page.getByLabel("Board").selectOption({ label: "Renju, 15×15" });
  assert.deepEqual([await rated.isChecked(), await rated.isEnabled()], [true, true]);
  await clickButton(page, "Close");

  await clickButton(page, "Misère not rated");
  await bo.take("matched");
});

scenario("a tournament of misère cannot be rated, and is created", async ({ newUser }) => {
  const page = await newUser("/tournaments");
  await page.getByLabel("Rated").check();
  await page.getByLabel("Game", { exact: true }).selectOption("misere");
  assert(await page.getByLabel("Rated").isDisabled());
  await clickButton(page, "Create the tournament");
  await waitForText(page, "Misère, 4×4, 3 in a row loses");
});
