// The analysis board, by mouse, touch and keyboard, and the board's coordinates, stones and list of moves.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { assertAccessible } from "./support/axe.js";
import { cell, clickButton, playMoves, waitForBoard, waitForStatus, waitForText } from "./support/game.js";
import { PHONE, scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const waitForQuery = (page, query) => waitForValue(() => new URL(page.url()).search, query);
const listed = (page) => page.locator(".move-list > li").allTextContents();
const waitForList = (page, text) => waitForValue(async () => (await listed(page)).join("|"), text);

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), clickButton(page, name)]);
  return readFile(await file.path());
}

scenario("by mouse, variations are made, promoted, commented, deleted and kept over a reload", async ({ newUser }) => {
  const page = await newUser("/analysis?size=15&k=5&pos=h8i9c2");
  await waitForStatus(page, "White to move");
  assert.equal(await cell(page, "13-2").getAttribute("aria-label"), "c2: X");
  await clickButton(page, "Back");
  await playMoves([page], "7-8 7-9");
  await waitForQuery(page, "?size=15&k=5&pos=h8i9i8j8");
  await waitForList(page, "h8|i9|c2|i8 j8");
  await page.getByLabel("Comment on this position").fill("Blocks <b>at once]");
  await clickButton(page, "Promote");
  await waitForList(page, "h8|i9|i8|c2|j8");
  await assertAccessible(page, "analysis");
  assert.match(String(await download(page, "SGF")), /\(;B\[ih\];W\[jh\]C\[Blocks <b>at once\\\]\]\)\n\(;B\[cn\]\)/);
  assert.equal((await download(page, "Picture")).toString("latin1", 1, 4), "PNG");

  await page.reload();
  await waitForValue(() => page.getByLabel("Comment on this position").inputValue(), "Blocks <b>at once]");
  await page.locator(".move-list").getByText("c2").click();
  await clickButton(page, "Delete from here");
  await waitForList(page, "h8|i9|i8|j8");
  await clickButton(page, "Undo");
  await waitForQuery(page, "?size=15&k=5&pos=h8i9c2");
});

scenario("the engine marks its lines, says which are proved, and stops when the page is left", async ({ newUser }) => {
  const page = await newUser("/lobby");
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload).type)));
  await page.goto(new URL("analysis?pos=h8a1i8a15j8o1", page.url()).href);
  await waitForText(page, "Win in 2 (proved)");
  assert.equal(await page.locator(".note-line.is-best.is-proved").getAttribute("data-text"), "W2");
  await page.locator(".engine-lines button").first().click();
  await waitForText(page, "Loss in 1 (proved)");
  await clickButton(page, "Start");
  await clickButton(page, "Forward");
  await waitForText(page, "% (estimated)");
  sent.length = 0;
  await page.getByRole("link", { name: "My games" }).click();
  await waitForValue(() => sent.includes("stop_analysis"), true);
});

scenario("by keyboard, both sides are played and the variations are stepped through", async ({ newUser }) => {
  const page = await newUser("/analysis?size=3");
  await cell(page, "0-0").focus();
  for (const key of ["Enter", "ArrowRight", " ", ",", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await waitForBoard(page, "X../.O./...");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowUp");
  await waitForBoard(page, "XO./.../...");
  await page.keyboard.press("Home");
  await waitForQuery(page, "?size=3&k=3");
});

scenario("by touch, an uneven position is set up, shared, and a reachable one is played from", async ({ newUser }) => {
  const page = await newUser("/", PHONE);
  await page.getByRole("link", { name: "Analysis" }).tap();
  await clickButton(page, "Set up or paste");
  for (const position of ["7-7", "7-8", "7-9"]) await cell(page, position).tap();
  await assertAccessible(page, "setup");
  await clickButton(page, "Done");
  await waitForQuery(page, "?size=15&k=5&stones=h8i8j8,");
  await waitForStatus(page, "Black to move");
  const friend = await newUser(await page.getByLabel("Link to this position").inputValue());
  await waitForText(friend, "Win in 2 (proved)");
  await clickButton(page, "Play from here");
  await clickButton(page, "Play the computer");
  await waitForText(page, "too many stones");
  await clickButton(page, "Close");

  await clickButton(page, "Set up or paste");
  await page.getByLabel("Or paste a position or a game").fill("1. h8 i9 2. c2 1-0");
  await clickButton(page, "Load");
  await waitForStatus(page, "White to move");
  await cell(page, "0-0").tap();
  await waitForQuery(page, "?size=15&k=5&pos=h8i9c2a15");
  await clickButton(page, "Play from here");
  await clickButton(page, "Play the computer");
  await waitForStatus(page, "Turn: X");
  await waitForList(page, "h8|i9|c2|a15");
});

scenario("a variant's rules hold, and an address that breaks them says where", async ({ newUser }) => {
  const page = await newUser("/analysis?variant=renju&pos=f8a1g8a15h9o1h10o15h8a2");
  await waitForText(page, /h8 is illegal.*three/);
  await waitForQuery(page, "?variant=renju&size=15&k=5&pos=f8a1g8a15h9o1h10o15");
  assert.equal(await cell(page, "7-7").getAttribute("aria-label"), "h8: empty, forbidden");
  await page.goto(new URL("analysis?variant=gravity&pos=d1", page.url()).href);
  await cell(page, "0-3").and(page.getByLabel("drops to d2")).click();
  await waitForList(page, "d1|d2");
  await page.goto(new URL("analysis?size=9&pos=e5z9", page.url()).href);
  await waitForText(page, "The address has z9, which is off 9×9.");
});

scenario("five in a row has stones and coordinates, and the look is the user's choice", async ({ newUser }) => {
  const page = await newUser("/local?size=15&k=5");
  await playMoves([page], "7-7 6-8");
  await waitForList(page, "h8|i9");
  const texts = (selector) => page.locator(selector).evaluateAll((all) => all.map((it) => it.dataset.text).join(""));
  assert.equal(await texts(".coordinates.letters > *"), "abcdefghijklmno");
  assert.deepEqual(await page.locator(".cell.stone").allTextContents(), ["O", "X"]);
  await clickButton(page, "Numbers");
  assert.equal(await texts(".note-number"), "12");
  await clickButton(page, "Stones");
  await page.reload();
  await page.locator(".cell.mark-x").waitFor();
});

scenario("no work is lost by Undo after Promote, by a setup, or by analysing a saved game", async ({ newUser }) => {
  const page = await newUser("/import");
  await page.getByLabel("Or paste it").fill("(;RE[B+R];B[hh](;W[ig];B[jg])(;W[aa])(;W[ba]))");
  await clickButton(page, "Open");
  await clickButton(page, "Save to My games");
  await waitForText(page, "Saved to My games.");
  await page.getByRole("link", { name: "Analyse" }).click();
  await playMoves([page], "14-14");
  await clickButton(page, "Save to My games");
  await waitForText(page, "Saved to My games.");

  await page.locator(".move-list").getByText("i9").click();
  await clickButton(page, "Delete from here");
  await page.locator(".move-list").getByText("b15").click();
  await clickButton(page, "Promote");
  await clickButton(page, "Undo");
  await clickButton(page, "Set up or paste");
  await clickButton(page, "Done");
  await waitForList(page, "h8|i9|b15|a15|j9|o1");
  await clickButton(page, "Set up or paste");
  await clickButton(page, "Clear");
  await clickButton(page, "Done");
  await waitForList(page, "");
  await page.goBack();
  await waitForList(page, "h8|i9|b15|a15|j9|o1");
  await page.getByRole("link", { name: "My games" }).click();
  await waitForValue(
    async () => /^A game.*3 moves.*1–0Delete$/.test((await page.locator(".saved-row").allTextContents()).join("\n")),
    true,
  );
});
