// Online games: between people in separate browsers, and against the computer.

import assert from "node:assert/strict";
import {
  FIRST_PLAYER_WINS,
  cell,
  clickButton,
  createInvitation,
  playMoves,
  startGame,
  waitForBoard,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

scenario("two play and a spectator watches, through a win and a rematch", async ({ newUser }) => {
  const [ada, bo, link] = await startGame(newUser);
  const cy = await newUser(link);
  await Promise.all([waitForText(cy, "watching"), waitForText(ada, "1 watching")]);
  assert.deepEqual([await ada.title(), await bo.title()], ["● Your turn · oxo", "3×3, 3 in a row · oxo"]);
  await cell(cy, "2-2").click();
  await cell(bo, "2-2").click();
  await waitForText(bo, "It is not your turn.");

  await playMoves([ada, bo], FIRST_PLAYER_WINS);
  for (const page of [ada, bo, cy]) {
    await waitForStatus(page, "Winner: X");
    await waitForBoard(page, "XXX/OO./...");
    assert.equal(await page.locator(".cell-winning").count(), 3);
  }
  await bo.keyboard.press("a");
  await bo.getByTestId("reset-button").click();
  await clickButton(ada, "Accept");
  await waitForStatus(cy, "Turn: O");
  assert.deepEqual(await cy.locator(".score").allTextContents(), ["1", "0"]);
});

scenario("undo, pause, draw and resignation reach the other side", async ({ newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await playMoves([ada, bo], "1-1");
  await clickButton(ada, "Undo");
  await clickButton(bo, "Accept");
  await waitForBoard(ada, ".../.../...");
  await clickButton(ada, "Pause");
  await waitForStatus(bo, "Paused");
  await waitForText(ada, "Your move once the game resumes.");
  await clickButton(bo, "Resume");
  await clickButton(bo, "Draw");
  await waitForText(bo, "You offered a draw. Waiting for");
  await clickButton(ada, "Decline");
  await waitForText(bo, "declined the draw");
  await clickButton(bo, "Resign");
  await clickButton(bo, "Sure?");
  await waitForText(ada, "resigned. You win!");
});

scenario("a player who has gone is shown as away, and can be claimed against", async ({ newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await ada.close();
  await waitForText(bo, "away");
  await clickButton(bo, "They have gone. Claim the game");
  await waitForStatus(bo, "Winner: O");
});

scenario("a reload, the back button and a second tab all keep the seat", async ({ server, newUser }) => {
  const ada = await newUser("/");
  const link = await createInvitation(ada);
  await ada.goBack();
  await waitForText(ada, "In progress");
  const bo = await newUser(link);
  await waitForStatus(bo, "Turn: X");
  await ada.goForward();
  await playMoves([ada, bo], "0-0 1-0");
  await ada.reload();
  await playMoves([ada, bo], "0-1");
  await bo.goto(`${server.url}/healthz`);
  await bo.goBack();
  await playMoves([bo, ada], "1-1");
  const tab = await ada.context().newPage();
  await tab.goto(link);
  await playMoves([tab, ada], "0-2");
  await waitForText(ada, "You win!");
});

scenario("neither a preview nor a watch link takes a seat", async ({ newUser }) => {
  const ada = await newUser("/");
  const link = await createInvitation(ada);
  assert.match(await (await fetch(link)).text(), /You are invited/);
  assert.match(await (await fetch(link.replace("/r/", "/w/"))).text(), /to watch this game/);
  await newUser(link, { initScript: () => Object.defineProperty(document, "hidden", { value: true }) });
  await waitForStatus(await newUser(link.replace("/r/", "/w/")), "Waiting for players");
  await waitForText(ada, "1 watching");
  await waitForText(await newUser(link), "to move");
  await waitForStatus(ada, "Turn: X");
  assert.equal(await ada.getByText("away").count(), 0);
});

scenario("a private link takes the seat to another browser, once", async ({ newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await ada.getByTitle("Your name").click();
  await clickButton(ada, "Make a private link");
  const link = await ada.getByLabel("Private link").inputValue();
  const other = await newUser(link);
  await playMoves([other, bo], "1-1");
  assert.doesNotMatch(other.url(), /#/);
  await waitForText(await newUser(link), "That private link has been used");
});

scenario("names, symbols and chat stay text, and chat can be muted", async ({ newUser }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const [ada, bo] = await startGame(newUser);
  await ada.getByTitle("Your name").click();
  await ada.getByRole("textbox", { name: "Your name" }).fill("\u200b");
  await clickButton(ada, "Save");
  await waitForText(ada, "A name needs a visible character.");
  await ada.getByRole("textbox", { name: "Your name" }).fill(markup);
  await clickButton(ada, "Save");
  await waitForText(bo, `${markup} to move.`);

  const say = (page, text) =>
    page
      .getByLabel("Message", { exact: true })
      .fill(text)
      .then(() => page.keyboard.press("Enter"));
  await say(ada, "<b>hi</b>");
  await waitForText(bo, "<b>hi</b>");
  await clickButton(bo, "Mute");
  await playMoves([ada, bo], "0-0 1-1");
  await say(ada, "unheard");
  await waitForText(ada, "unheard");
  await clickButton(bo, "Unmute");
  await say(bo, "back");
  await waitForText(bo, "back");
  assert.equal(await bo.getByText("unheard").count(), 0);
  assert.equal(await bo.locator("main img, main b").count(), 0);

  const local = await newUser("/local?symbol=%3C");
  await playMoves([local], "0-0");
  await waitForBoard(local, "<../.../...");
});

scenario("the computer answers, gives a move back, and Reset starts afresh", async ({ newUser }) => {
  const ada = await newUser("/");
  await ada.getByLabel("Level").selectOption("heuristic");
  await clickButton(ada, "Play the computer");
  await cell(ada, "0-0").click();
  await waitForBoard(ada, "X../.O./...");
  await clickButton(ada, "Undo");
  await waitForBoard(ada, ".../.../...");
  await cell(ada, "0-0").click();
  await ada.getByTestId("reset-button").click();
  await waitForBoard(ada, ".../.../...");

  await clickButton(ada, "Resign");
  await clickButton(ada, "Sure?");
  await waitForText(ada, "Click outside the board");
  await ada.keyboard.press("n");
  await waitForStatus(ada, "Turn: X");
  await ada.getByRole("link", { name: "My games" }).click();
  await waitForValue(() => ada.locator(".row-status").allTextContents(), ["Your turn", "Lost"]);
});

scenario("a replay steps by key and slider, and its address points at the move", async ({ newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await playMoves([ada, bo], FIRST_PLAYER_WINS);
  await ada.getByRole("link", { name: "My games" }).click();
  await ada.getByRole("link", { name: /Won/ }).click();
  await waitForText(ada, "replay");
  await ada.keyboard.press("ArrowLeft");
  await waitForBoard(ada, "XX./OO./...");
  await ada.getByRole("slider").fill("2");
  await ada.waitForURL(/-1#2$/);
  await waitForBoard(await newUser(ada.url()), "X../O../...");
});

scenario("a wrong id and a bad symbol are each explained", async ({ server, newUser }) => {
  for (const path of ["/r/zzzzzzzz", "/w/zzzzzzzz-2", "/r/nope/", "/a/b/c/d", "/constructor"]) {
    assert.equal((await fetch(server.url + path)).status, 404);
    await waitForText(await newUser(path), "No such game");
  }
  const ada = await newUser("/");
  await ada.getByLabel("Symbol").fill("ab");
  await clickButton(ada, "Play a friend");
  await waitForText(ada, "A symbol has at most 1 character.");
});

scenario("a cancelled invitation says so to both sides, and leads to a new game", async ({ newUser }) => {
  const ada = await newUser("/");
  const link = await createInvitation(ada);
  await clickButton(ada, "Cancel the invitation");
  await waitForStatus(ada, "Game cancelled");
  for (const page of [ada, await newUser(link)]) {
    await waitForText(page, "The invitation was withdrawn.");
    assert.equal(await page.getByTestId("reset-button").isVisible(), false);
    await page.getByRole("link", { name: "New game", exact: true }).click();
    await waitForText(page, "Play a friend");
  }
});

scenario("a guest can give up a seat at a party that has not started", async ({ newUser }) => {
  const ada = await newUser("/");
  await ada.getByRole("button", { name: /Party/ }).click();
  const bo = await newUser(await createInvitation(ada));
  await waitForValue(() => ada.getByText("Free seat", { exact: true }).count(), 1);
  await clickButton(bo, "Give up your seat");
  await waitForText(bo, "Play a friend");
  await waitForValue(() => ada.getByText("Free seat", { exact: true }).count(), 2);
});

scenario(
  "an offer is in sight on a phone on its side, and an upright tablet gets a large board",
  async ({ newUser }) => {
    const [ada, bo] = await startGame(newUser, { viewport: { width: 740, height: 360 } });
    await clickButton(ada, "Draw");
    const decline = await bo.getByRole("button", { name: "Decline" }).boundingBox();
    assert(decline.y + decline.height <= 360);
    await bo.setViewportSize({ width: 820, height: 1180 });
    assert((await bo.getByRole("grid").boundingBox()).width > 700);
  },
);
