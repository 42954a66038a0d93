// What a player finds who is alone on the server, or comes back to it: the computer's levels, and slow games.

import assert from "node:assert/strict";
import { Client, clientOfPage } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { cell, clickButton, readBoard, setHidden, waitForNotice, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const DAY_MS = 86_400_000;

/** Plays the first free cell until the game is over, and returns its status. */
async function playToTheEnd(page) {
  const status = () => page.getByTestId("status").textContent();
  for (;;) {
    await waitForValue(
      async () => /Turn: X|Winner|Draw/.test(await status()) && !/x/.test(await readBoard(page)),
      true,
    );
    if (!(await status()).startsWith("Turn")) return status();
    const free = (await readBoard(page)).replaceAll("/", "").indexOf(".");
    const position = `${Math.floor(free / 3)}-${free % 3}`;
    await cell(page, position).click();
    await waitForValue(() => cell(page, position).textContent(), "X");
  }
}

scenario(
  "a win against the lobby's first level has a result, a next level, and a place in the profile",
  async ({ newUser }) => {
    const page = await newUser("/lobby");
    await clickButton(page, "1 · Ant, computer");
    await page.getByRole("dialog").getByRole("button", { name: "Classic" }).click();
    const results = [await playToTheEnd(page)];
    while (results.at(-1) !== "Winner: X") {
      await clickButton(page, "Play again");
      await waitForValue(async () => /X/.test(await readBoard(page)), false);
      results.push(await playToTheEnd(page));
    }
    const [losses, draws] = ["Winner: O", "Draw"].map((text) => results.filter((it) => it.includes(text)).length);
    await waitForText(page, "You win!");
    await waitForText(page, new RegExp(losses > 1 ? `${losses}–1` : `1–${losses}`));
    await page.locator(".winning-line").waitFor();
    await clickButton(page, "Share");
    assert.match(await page.getByRole("dialog").getByRole("textbox").inputValue(), /\/w\/\w{8}-1$/);
    await clickButton(page, "Close");
    await clickButton(page, "Next level");
    await waitForText(page, "Snail");

    await page.getByTitle("Your name").click();
    await page.getByRole("dialog").getByRole("link").click();
    await waitForText(page, "Highest level beaten: 1 · Ant");
    await waitForText(page, `Won 1, lost ${losses}, drawn ${draws}`);
  },
);

scenario("a bot will do on an empty server, and a search goes on during a puzzle", async ({ server, newUser }) => {
  const page = await newUser("/lobby");
  await page.getByLabel("A bot will do").check();
  await page.getByRole("button", { name: /Classic/ }).click();
  await page.waitForURL(/\/r\//);
  await page
    .locator(".seat")
    .filter({ hasText: /computer/i })
    .waitFor();

  const seeker = await newUser("/lobby");
  await seeker.getByLabel("A bot will do").uncheck();
  await seeker.getByRole("button", { name: /Classic/ }).click();
  await waitForNotice(seeker, "Looking for an opponent");
  await clickLink(seeker, "Puzzles");
  await waitForText(seeker, "Your puzzle rating");
  const bo = await Client.connect(server, { name: "Bo" });
  await bo.request({ type: "seek" });
  const { room } = await bo.take("matched");
  await seeker.waitForURL(`${server.url}/r/${room}`);
});

/** Runs in the page, and collects badges and notifications in place of showing them. */
function recordAlerts() {
  window.alerts = [];
  navigator.setAppBadge = async (count) => (window.badge = count);
  window.Notification = class {
    static permission = "granted";
    constructor(title) {
      window.alerts.push(title);
    }
  };
}

scenario(
  "slow games lead the home page by urgency, follow each other, and alert a hidden tab",
  async ({ server, newUser }) => {
    const page = await newUser("/", { initScript: recordAlerts });
    const ada = await clientOfPage(server, page);
    const games = [];
    for (const [name, days] of [
      ["Bo", 3],
      ["Cy", 1],
    ]) {
      const rival = await Client.connect(server, { name });
      const { room } = await ada.request({ type: "create", clock: { initial_ms: days * DAY_MS, per_move: true } });
      await rival.request({ type: "join", room });
      games.push({ rival, room });
    }
    ada.close();
    await page.reload();
    const rows = page.locator("main section").first().getByRole("link");
    await waitForValue(async () => (await rows.allTextContents()).map((it) => /Bo|Cy/.exec(it)?.[0]), ["Cy", "Bo"]);
    await waitForValue(() => page.evaluate(() => window.badge), 2);

    await rows.first().click();
    await cell(page, "1-1").click();
    await page.waitForURL(`${server.url}/r/${games[0].room}`);
    await waitForStatus(page, "Turn: X");
    await cell(page, "0-0").click();
    await waitForValue(() => page.evaluate(() => window.badge), 0);

    await page.evaluate(setHidden, true);
    await games[1].rival.move(games[1].room, "0-0");
    await waitForValue(() => page.evaluate(() => window.badge), 1);
    await waitForValue(
      () => page.evaluate(() => window.alerts.map((it) => it.split("#")[0])),
      ["Your turn against Cy"],
    );
    assert.equal(await page.locator(".turn-badge").textContent(), "1");
  },
);
