// The opening rule Swap2: its prompts, its choices, and the colours after them.

import assert from "node:assert/strict";
import { clickLink } from "./support/community.js";
import { cell, clickButton, createInvitation, playMoves, waitForStatus, waitForText } from "./support/game.js";
import { SMALL_PHONE, waitUntilInSight } from "./support/phone.js";
import { scenario } from "./support/scenario.js";
import { labelOf, seatNotes, variantAgainstClient } from "./support/variants.js";
import { waitForValue } from "./support/wait.js";

const GOMOKU = { size: 15, k: 5, exact: true, opening_rule: "swap2" };
const waitForDetail = (page, pattern) => page.locator(".detail").filter({ hasText: pattern }).waitFor();
const choices = (page) => page.locator(".choice-label:visible").allTextContents();

scenario("Gomoku is played from the gallery, through a swap, to its replay and a rematch", async ({ newUser }) => {
  const ada = await newUser("/");
  await ada.getByRole("button", { name: /Gomoku/ }).click();
  const link = await createInvitation(ada);
  assert.match(await (await fetch(link)).text(), /og:title" content="15×15, exactly 5 in a row, Swap2 · oxo"/);
  const bo = await newUser(link);
  await waitForDetail(ada, "Place a black stone, 1 of 3.");
  await playMoves([ada], "7-7");
  await Promise.all([waitForDetail(ada, "Place a white stone, 2 of 3."), waitForDetail(bo, "places stone 2 of 3.")]);
  await waitForText(bo, "You then pick a side.");
  await playMoves([ada], "0-0 7-8");
  await Promise.all([waitForDetail(ada, "is choosing a colour."), waitForDetail(bo, "Choose your colour.")]);
  assert.deepEqual([await choices(ada), await choices(bo)], [[], ["Play Black", "Play White", "Add 2 stones"]]);
  await cell(bo, "5-5").click();
  await waitForText(bo, "choose before any other stone");

  await bo.getByTestId("choose-black").click();
  await waitForText(ada, "chose Black, so you play White.");
  await waitForStatus(bo, "Turn: White");
  assert.deepEqual(await seatNotes(ada), ["White, you", "Black"]);
  assert.equal(await labelOf(ada, "7-7"), "h8: black");
  assert(await ada.getByRole("button", { name: "Undo" }).isDisabled());
  await playMoves([ada, bo], "0-2 7-9 0-4 7-10 0-6 7-11");
  await Promise.all([waitForStatus(ada, "Winner: Black"), bo.getByText("You win!").waitFor()]);

  await clickButton(ada, "Rematch");
  await clickButton(bo, "Accept");
  await waitForDetail(bo, "Place a black stone, 1 of 3.");
  assert.deepEqual(await seatNotes(ada), ["you", ""]);
  const cy = await newUser(`${link.replace("/r/", "/w/")}-1#2`);
  await waitForDetail(cy, "played white at a15.");
  assert.deepEqual(await seatNotes(cy), ["", ""]);
  await cy.keyboard.press("ArrowRight");
  await waitForDetail(cy, "chose Black");
  assert.deepEqual(await seatNotes(cy), ["White", "Black"]);
});

scenario("on a small phone two more stones are added, and nothing moves meanwhile", async (context) => {
  const { page, bo, room } = await variantAgainstClient(
    context,
    { ...GOMOKU, first: "creator" },
    "Opening",
    SMALL_PHONE,
  );
  // Playwright may scroll the page when it retries a tap, so positions are measured from the page's top.
  const onPage = (it) => [it.getBoundingClientRect()].map(({ x, y, width, height }) => [x, y + scrollY, width, height]);
  const boxes = () => Promise.all([".board", ".actions"].map((it) => page.locator(it).evaluate(onPage)));
  const before = await boxes();
  for (const position of ["7-7", "7-8", "9-9"]) await bo.move(room, position);
  const spectator = await context.newUser(`/w/${room}`);
  await waitForText(spectator, "may take Black or White, or add two stones");
  for (const choice of ["black", "white", "more"]) await waitUntilInSight(page.getByTestId(`choose-${choice}`));
  assert.deepEqual(await boxes(), before);
  await page.getByTestId("choose-more").tap();
  for (const [position, prompt] of [
    ["3-3", "Place a white stone, 1 of 2."],
    ["3-4", "Place a black stone, 2 of 2."],
  ]) {
    await waitForDetail(page, prompt);
    await cell(page, position).tap();
    await cell(page, position).tap();
  }
  await waitForDetail(page, "Bo is choosing a colour.");
  await bo.command(room, "choose", { choice: "black" });
  await waitForDetail(page, "Your move.");
  assert.deepEqual([await seatNotes(page), await boxes()], [["Black", "White, you"], before]);
  await waitForText(spectator, "Bo chose Black");
});

scenario("at one screen a choice is made by keyboard, undone, redone and brought back", async ({ newUser }) => {
  const page = await newUser("/local?size=15&k=5&opening_rule=swap2");
  await waitForDetail(page, "Player 1: place a black stone, 1 of 3.");
  await cell(page, "0-0").focus();
  for (const key of ["Enter", "ArrowRight", "Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await waitForDetail(page, "Player 2: choose your colour.");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await waitForDetail(page, "Player 2 to move.");
  assert.equal(await page.evaluate(() => document.activeElement.dataset.testid), "cell-1-1");
  assert.match(await page.getByRole("log", { name: "Moves" }).textContent(), /Player 2 chose White/);

  await clickButton(page, "Undo");
  await waitForDetail(page, "3 of 3");
  await clickButton(page, "Redo");
  await waitForValue(() => seatNotes(page), ["Black", "White"]);
  await clickButton(page, "Reset");
  await waitForDetail(page, "1 of 3");
  await clickButton(page, "Bring it back");
  await waitForStatus(page, "Turn: White");
  assert.deepEqual(await seatNotes(page), ["Black", "White"]);
});

scenario("choosing Swap2 fits the other settings to it, and Ultimate does not offer it", async ({ newUser }) => {
  const page = await newUser("/");
  await page.getByText("More rules").click();
  await page.getByRole("button", { name: /Ultimate/ }).click();
  assert(await page.getByLabel("Opening rule").isDisabled());
  for (const [game, rules] of [
    [/Party/, "12×12, 4 in a row, Swap2"],
    [/Misère/, "Misère, 4×4, 4 in a row loses, Swap2"],
  ]) {
    await page.getByRole("button", { name: game }).click();
    await page.getByLabel("Opening rule").selectOption("swap2");
    assert(await page.getByLabel("Players").isDisabled());
    await clickLink(page, "Two players at this screen");
    await waitForText(page, rules);
    await page.goBack();
  }
});

scenario("stones stand on a board with five dots, or with gravity in holes", async ({ server, newUser }) => {
  const page = await newUser("/local?size=15&k=5&opening_rule=swap2");
  await waitForValue(() => page.locator(".cell-star").count(), 5);
  assert.match(await cell(page, "7-7").evaluate((it) => getComputedStyle(it, "::before").display), /block/);
  await page.goto(`${server.url}/local?variant=gravity&opening_rule=swap2`);
  await cell(page, "0-3").click();
  await page.locator(".board.has-discs .stone-black.cell-last").and(cell(page, "5-3")).waitFor();
});
