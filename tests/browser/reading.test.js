// The reader keeps their place: in the chat, in a list, in a review, and with the keyboard.

import assert from "node:assert/strict";
import { clientOfPage, gameAgainstClient } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { cell, clickButton, playMoves, waitForBoard, waitForNotice, waitForText } from "./support/game.js";
import { SMALL_PHONE, buttonNamed, waitUntilInSight } from "./support/phone.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

scenario(
  "chat is counted while out of sight, stays where it was scrolled, and outlasts the server's log",
  async (fixtures) => {
    const { server } = fixtures;
    await server.kill();
    server.flags = ["--rate-limits", "off"];
    await server.start();
    const { page, bo, room } = await gameAgainstClient(fixtures, {}, SMALL_PHONE);
    await cell(page, "0-0").tap();
    await cell(page, "0-1").tap();
    await waitForText(page, "It is not your turn.");
    for (let line = 1; line <= 35; line++) await bo.request({ type: "chat", room, text: `line ${line}` });
    await waitForNotice(page, "line 35");
    await waitUntilInSight(page.getByText("It is not your turn."));
    await clickButton(page, "35 unread");
    const log = page.getByRole("log", { name: "Messages" });
    await waitUntilInSight(log.getByText("line 35"));

    await log.evaluate((element) => (element.scrollTop = 0));
    // Entering the room again brings the server's last 30 lines.
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await bo.request({ type: "chat", room, text: "line 36" });
    await buttonNamed(page, "1 unread").waitFor();

    const input = page.getByLabel("Message", { exact: true });
    assert.equal(await log.evaluate((element) => element.scrollTop), 0);
    await input.focus();
    await page.keyboard.insertText(`\u2068${"x".repeat(1000)}`);
    await waitForText(page, "The message is full");
    await page.keyboard.press("Enter");
    await log.getByText("x".repeat(299)).waitFor();
    assert.equal(await log.locator("p").count(), 37);
  },
);

scenario("Back returns to the same rows of a list, at the same place", async ({ server, newUser }) => {
  const page = await newUser("/", SMALL_PHONE);
  const ada = await clientOfPage(server, page);
  const finishGame = async () => {
    const { room } = await ada.request({ type: "create", local: [{}, {}] });
    await ada.command(room, "resign");
  };
  await Promise.all(Array.from({ length: 24 }, finishGame));
  await clickLink(page, "My games");
  await clickButton(page, "Older games");
  const row = page.locator(".game-row").nth(22);
  // A click that has to wait for the tap guard scrolls again, so the place is read once the row takes clicks.
  await row.click({ trial: true });
  const place = await row.boundingBox();
  await row.click();
  await waitForText(page, "replay");
  await page.goBack();
  await waitForValue(() => row.boundingBox(), place);
  assert(await row.evaluate((element) => element === document.activeElement));
});

scenario("the board stays in sight while a review's buttons change it", async ({ newUser }) => {
  const page = await newUser("/local", SMALL_PHONE);
  await playMoves([page], "0-0 1-0 0-1 1-1 2-2 2-1 0-2");
  await clickLink(page, "Review");
  await buttonNamed(page, "Better line").last().click();
  await waitForText(page, "Better: 1 of");
  assert((await page.evaluate(() => scrollY)) > 0);
  await waitUntilInSight(page.getByRole("grid"));
});

scenario(
  "on 20×20 the buttons are one Tab from the board, and the focus survives a button that is disabled",
  async ({ newUser }) => {
    const page = await newUser("/local?size=20&k=5");
    await cell(page, "0-0").press("Enter");
    await page.locator(".cell-last").waitFor();
    await buttonNamed(page, "Hint").and(page.locator(":enabled")).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    assert.equal(await focusedText(page), "Undo");
    await page.keyboard.press("Enter");
    await waitForBoard(page, Array(20).fill(".".repeat(20)).join("/"));
    await waitForValue(() => page.evaluate(() => document.activeElement.matches(".actions")), true);
    await page.keyboard.press("Tab");
    assert.equal(await focusedText(page), "Hint");
  },
);
