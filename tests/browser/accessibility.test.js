// Accessibility: axe-core on every screen, and play by keyboard, by touch and with a screen reader.

import assert from "node:assert/strict";
import { assertAccessible } from "./support/axe.js";
import {
  FIRST_PLAYER_WINS,
  cell,
  clickButton,
  playMoves,
  readBoard,
  startGame,
  waitForBoard,
  waitForStatus,
} from "./support/game.js";
import { SMALL_PHONE, findCutTexts } from "./support/phone.js";
import { PHONE, scenario } from "./support/scenario.js";
import { visitEveryScreen } from "./support/screens.js";
import { waitForValue } from "./support/wait.js";

const focused = (page) =>
  page.evaluate(() => document.activeElement.dataset.testid ?? document.activeElement.textContent);

async function tabTo(page, target) {
  for (let presses = 0; (await focused(page)) !== target; presses++) {
    assert(presses < 40, `Tab never reaches ${target}`);
    await page.keyboard.press("Tab");
  }
}

for (const [name, options] of [
  ["a light desktop", {}],
  ["a dark phone", { ...SMALL_PHONE, viewport: { width: 360, height: 553 }, colorScheme: "dark" }],
]) {
  scenario(`on ${name} every screen fits, no text is cut, and axe finds no violation`, ({ newUser }) =>
    visitEveryScreen(newUser, { ...options, reducedMotion: "reduce" }, async (screen, page) => {
      await assertAccessible(page, screen);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, screen);
      assert.deepEqual(await page.evaluate(findCutTexts), [], screen);
      assert.deepEqual(await page.evaluate(() => document.getAnimations().length), 0, screen);
    }),
  );
}

scenario("a game is set up and won by keyboard alone", async ({ newUser }) => {
  const ada = await newUser("/");
  await tabTo(ada, "Play a friend");
  await ada.keyboard.press("Enter");
  const bo = await newUser(await ada.getByLabel("Invitation link").inputValue());
  await Promise.all([waitForStatus(ada, "Turn: X"), waitForStatus(bo, "Turn: X")]);
  await Promise.all([tabTo(ada, "cell-0-0"), tabTo(bo, "cell-0-0")]);
  for (const [index, keys] of [
    "ArrowUp Enter",
    "ArrowDown Space",
    "ArrowRight Space",
    "ArrowRight Enter",
    "End Enter",
  ].entries()) {
    const page = [ada, bo][index % 2];
    await waitForStatus(page, `Turn: ${"XO"[index % 2]}`);
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  }
  await waitForBoard(bo, "XXX/OO./...");
  assert.equal(await cell(bo, "1-1").getAttribute("aria-label"), "b2: O");
  await bo.keyboard.press("Tab");
  assert.equal(await focused(bo), "reset-button");
});

scenario("at one screen Tab steps from cell to cell", async ({ newUser }) => {
  const page = await newUser("/local");
  await tabTo(page, "cell-0-2");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await waitForBoard(page, ".../X../...");
});

scenario("each move and the result are announced once, across a reconnection too", async ({ server, newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await bo.evaluate(() => {
    window.announced = [];
    const isLive = (node) => node.parentElement?.closest("[aria-live], [role=alert], [role=log], [role=status]");
    const record = (records) =>
      window.announced.push(
        ...records
          .flatMap((it) => [...it.addedNodes])
          .filter(isLive)
          .map((it) => it.textContent),
      );
    new MutationObserver(record).observe(document.querySelector("main"), { childList: true, subtree: true });
  });
  await playMoves([ada, bo], FIRST_PLAYER_WINS.slice(0, 7));
  await server.kill();
  await server.start();
  await playMoves([ada, bo], FIRST_PLAYER_WINS.slice(8));
  const move = (symbol, row, col) => `played ${symbol} at ${" abc"[col]}${4 - row}.`;
  await waitForValue(
    async () => (await bo.evaluate(() => window.announced)).map((text) => text.replace(/.* played/, "played")),
    [
      move("X", 1, 1),
      "Turn: O",
      move("O", 2, 1),
      "Turn: X",
      move("X", 1, 2),
      "Turn: O",
      move("O", 2, 2),
      "Turn: X",
      move("X", 1, 3),
      "Winner: X",
    ],
  );
});

scenario("on a phone a small cell takes one tap to select and a second to play", async ({ server, newUser }) => {
  const page = await newUser("/local?size=20&k=5", PHONE);
  const played = async () => (await readBoard(page)).replace(/[./]/g, "").toUpperCase();
  await cell(page, "7-7").tap();
  await cell(page, "7-8").tap();
  assert.equal(await played(), "");
  await cell(page, "7-8").tap();
  await cell(page, "19-19").tap();
  await clickButton(page, "Play at t1");
  assert.deepEqual([await played(), await cell(page, "7-8").textContent()], ["XO", "X"]);

  await page.goto(`${server.url}/local?size=6`);
  await cell(page, "0-0").tap();
  assert.equal(await played(), "X");
});

scenario("sound follows the moves until it is muted", async ({ newUser }) => {
  const initScript = () => {
    window.tones = 0;
    OscillatorNode.prototype.start = () => window.tones++;
    OscillatorNode.prototype.stop = () => {};
  };
  const page = await newUser("/local", { initScript });
  await playMoves([page], "0-0 1-1 2-2");
  assert((await page.evaluate(() => window.tones)) > 0);
  await clickButton(page, "Sound");
  await page.reload();
  await playMoves([page], "0-1 0-2");
  assert.equal(await page.evaluate(() => window.tones), 0);
});
