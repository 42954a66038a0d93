// Renju, Ultimate, gravity and starting positions on the board.

import assert from "node:assert/strict";
import {
  cell,
  clickButton,
  createInvitation,
  playMoves,
  readBoard,
  recordTones,
  waitForBoard,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { clickLink } from "./support/community.js";
import { SMALL_PHONE, buttonNamed, waitUntilInSight } from "./support/phone.js";
import { scenario } from "./support/scenario.js";
import {
  BEFORE_DOUBLE_THREE,
  ULTIMATE_WIN,
  labelOf,
  seatNotes,
  smallBoardsWith,
  variantAgainstClient,
} from "./support/variants.js";
import { waitForValue } from "./support/wait.js";

scenario("Renju marks a forbidden point, gives the reason when it is tried, and is won", async ({ newUser }) => {
  const page = await newUser(`/local?variant=renju&start=${BEFORE_DOUBLE_THREE}`);
  await waitForStatus(page, "Turn: Black");
  assert.deepEqual(await seatNotes(page), ["Black", "White"]);
  assert.equal(await labelOf(page, "7-7"), "h8: empty, forbidden");
  await cell(page, "7-7").click();
  await waitForText(page, "double three");
  assert.equal(await cell(page, "7-7").textContent(), "");
  await playMoves([page], "7-4");
  assert.equal(await page.locator(".cell-forbidden").count(), 0);
  await playMoves([page], "0-0 7-3 0-2 7-2");
  await waitForStatus(page, "Winner: Black");
  await clickButton(page, "How to play");
  await page.getByRole("dialog").getByText("Black may not make two open threes").waitFor();
});

scenario("Ultimate lights the playable boards, previews the next, and covers the won ones", async (context) => {
  const { page, bo, room } = await variantAgainstClient(context, { variant: "ultimate" }, "Turn: O");
  const moves = ULTIMATE_WIN.split(" ");
  const play = async (from, to) => {
    for (let index = from; index < to; index++) {
      await (index % 2 ? bo.move(room, moves[index]) : cell(page, moves[index]).click());
      await cell(page, moves[index]).and(page.locator(".cell-last")).waitFor();
    }
  };
  await play(0, 2);
  assert.deepEqual(await smallBoardsWith(page, "is-lit"), [0]);
  await cell(page, "2-1").hover();
  assert.deepEqual(await smallBoardsWith(page, "is-next"), [7]);
  await cell(page, "2-1").press("ArrowRight");
  assert.deepEqual(await smallBoardsWith(page, "is-next"), [8]);
  assert.equal(await labelOf(page, "2-2"), "c7: empty, sends to the bottom right board");
  assert.equal(await labelOf(page, "4-4"), "e5: empty, not playable");
  await cell(page, "4-4").click();
  await waitForText(page, "the small board that the last move sent you to");

  await play(2, 5);
  assert.deepEqual(await smallBoardsWith(page, "mark-o"), [0]);
  assert.equal(await labelOf(page, "2-2"), "c7: empty, board won by O");
  assert.match(await page.getByRole("log", { name: "Moves" }).textContent(), /That wins the top left board/);
  await play(5, moves.length);
  await waitForStatus(page, "Winner: O");
  assert.deepEqual(await smallBoardsWith(page, "is-winning"), [0, 1, 2]);

  await page.goto(`${context.server.url}/w/${room}-1#5`);
  await waitForValue(() => smallBoardsWith(page, "mark-o"), [0]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await smallBoardsWith(page, "mark-o"), []);
});

scenario("on a tablet the first tap in Ultimate previews, and the second plays", async ({ newUser }) => {
  const page = await newUser("/local?variant=ultimate", { hasTouch: true });
  await cell(page, "0-2").tap();
  assert.deepEqual([await smallBoardsWith(page, "is-next"), await cell(page, "0-2").textContent()], [[2], ""]);
  await cell(page, "0-2").tap();
  await waitForValue(() => smallBoardsWith(page, "is-lit"), [2]);
});

scenario("with gravity a click or a key anywhere in a column drops a disc there", async ({ newUser }) => {
  const page = await newUser("/");
  await page.getByRole("button", { name: /Gravity/ }).click();
  await page.getByLabel("Size").selectOption("5");
  await page.getByText("More rules").click();
  await page.getByLabel("Rows").selectOption("3");
  await clickLink(page, "Two players at this screen");
  await waitForText(page, "Gravity, 5×3, 4 in a row");
  await cell(page, "0-0").hover();
  assert.equal(await page.locator(".cell-preview").getAttribute("data-testid"), "cell-2-0");
  assert.equal(await labelOf(page, "0-0"), "a3: empty, drops to a1");
  for (const position of ["0-0", "2-0", "2-0"]) await cell(page, position).click();
  await waitForBoard(page, "X..../O..../X....");
  assert.equal(await labelOf(page, "1-0"), "a2: O, column full");
  await cell(page, "2-0").click();
  await waitForText(page, "That column is full.");
  for (const key of "Enter End Enter Home ArrowRight Space Space ArrowRight Enter Enter ArrowRight Enter".split(" "))
    await page.keyboard.press(key);
  await waitForBoard(page, "X..../OOO../XXXXO");
  await waitForStatus(page, "Winner: X");
});

scenario("discs dropped before the server replies land on each other", async ({ newUser, startProxy }) => {
  const proxy = await startProxy();
  const page = await newUser(`${proxy.url}/local?variant=gravity&size=3&rows=3`);
  await waitForStatus(page, "Turn: X");
  const release = proxy.holdFrames();
  for (let clicks = 0; clicks < 4; clicks++) await cell(page, "0-1").click();
  assert.equal(await readBoard(page), ".../.../.x.");
  release();
  await waitForBoard(page, ".X./.O./.X.");
  await waitForStatus(page, "Turn: O");
});

scenario("a tall board with gravity fits a small phone, and two taps in a column play it", async ({ newUser }) => {
  const page = await newUser("/local?variant=gravity&size=6&rows=20", SMALL_PHONE);
  for (const control of [cell(page, "0-0"), cell(page, "19-5"), buttonNamed(page, "Reset")])
    await waitUntilInSight(control);
  await cell(page, "3-2").tap();
  await buttonNamed(page, "Play at c1").waitFor();
  await cell(page, "9-2").tap();
  await waitForStatus(page, "Turn: O");
  assert.equal(await cell(page, "19-2").textContent(), "X");
});

scenario(
  "a starting position is shown while the room waits, begins quietly, and cannot be undone",
  async ({ newUser }) => {
    const ada = await newUser("/", { initScript: recordTones });
    await ada.getByText("More rules").click();
    for (const [start, problem] of [
      ["a1 d4", "d4, which is off 3×3"],
      ["a1 a1", "Move 2 of the start"],
    ]) {
      await ada.getByLabel("Starting position").fill(start);
      await clickButton(ada, "Play a friend");
      await waitForText(ada, problem);
    }
    await ada.getByLabel("Starting position").fill("A1, b2c1");
    const link = await createInvitation(ada);
    await waitForBoard(ada, ".../.2./1.3");
    const bo = await newUser(link);
    await Promise.all([waitForBoard(ada, ".../.O./X.X"), waitForStatus(ada, "Turn: O")]);
    assert.equal(await ada.getByRole("log", { name: "Moves" }).textContent(), "");
    assert.deepEqual(await ada.evaluate(() => window.pitches), [440, 660]);
    assert(await buttonNamed(ada, "Undo").isDisabled());
    await playMoves([bo, ada], "0-0 2-1");
    await waitForStatus(bo, "Winner: X");
  },
);

scenario("settings in a link that cannot be played are explained", async ({ server, newUser }) => {
  const page = await newUser("/");
  for (const [query, problem] of [
    ["variant=chess", "cannot play chess"],
    ["opening_rule=swap2", "Swap2 needs k to be at least 4"],
    ["start=z9", "z9, which is off 3×3"],
    ["variant=gravity&start=a2", "lowest empty cell"],
  ]) {
    await page.goto(`${server.url}/local?${query}`);
    await waitForText(page, problem);
  }
});

scenario(
  "a variant's board that is only looked at leaves no game behind, and Back opens it again",
  async ({ newUser }) => {
    const page = await newUser("/local?variant=ultimate");
    await waitForStatus(page, "Turn: X");
    await clickLink(page, "My games");
    await page.getByText("You have no games yet.").waitFor();
    await page.goBack();
    await waitForStatus(page, "Turn: X");
    await playMoves([page], "4-4");
  },
);

scenario("a starting position may have move numbers, and is not faulted while it is typed", async ({ newUser }) => {
  const page = await newUser("/");
  await page.getByText("More rules").click();
  await page.getByLabel("Starting position").fill("1. a1 2. b");
  assert.equal(await page.locator(".error:not(:empty)").count(), 0);
  await clickLink(page, "Two players at this screen");
  await waitForText(page, "has “b”");
  await page.getByLabel("Starting position").fill("1. a1 2.b2");
  assert.equal(await page.locator(".error:not(:empty)").count(), 0);
  await clickLink(page, "Two players at this screen");
  await waitForBoard(page, ".../.O./X..");
});

scenario("on a small phone the first button to play is in sight below the gallery", async ({ newUser }) => {
  await waitUntilInSight(buttonNamed(await newUser("/", SMALL_PHONE), "Play a friend"));
});
