// People in separate browsers, and the computer.

import assert from "node:assert/strict";
import {
  FIRST_WINS,
  becomes,
  boardIs,
  cell,
  invite,
  pair,
  play,
  press,
  scenario,
  sees,
  statusIs,
} from "./support/scenario.js";

scenario("two play and a spectator watches, through a win and a rematch", async ({ user }) => {
  const [ada, bo, link] = await pair(user);
  const cy = await user(link);
  await Promise.all([sees(cy, "watching"), sees(ada, "1 watching")]);
  assert.deepEqual([await ada.title(), await bo.title()], ["● Your turn · oxo", "3×3, 3 in a row · oxo"]);
  await cell(cy, "2-2").click();
  await cell(bo, "2-2").click();
  await sees(bo, "It is not your turn.");

  await play([ada, bo], FIRST_WINS);
  for (const page of [ada, bo, cy]) {
    await statusIs(page, "Winner: X");
    await boardIs(page, "XXX/OO./...");
    assert.equal(await page.locator(".cell-winning").count(), 3);
  }
  await bo.keyboard.press("a");
  await bo.getByTestId("reset-button").click();
  await press(ada, "Accept");
  await statusIs(cy, "Turn: O");
  assert.deepEqual(await cy.locator(".score").allTextContents(), ["1", "0"]);
});

scenario("undo, pause, draw and resignation reach the other side", async ({ user }) => {
  const [ada, bo] = await pair(user);
  await play([ada, bo], "1-1");
  await press(ada, "Undo");
  await press(bo, "Accept");
  await boardIs(ada, ".../.../...");
  await press(ada, "Pause");
  await statusIs(bo, "Paused");
  await sees(ada, "Your move once the game resumes.");
  await press(bo, "Resume");
  await press(bo, "Draw");
  await sees(bo, "You offered a draw. Waiting for");
  await press(ada, "Decline");
  await sees(bo, "declined the draw");
  await press(bo, "Resign");
  await press(bo, "Sure?");
  await sees(ada, "resigned. You win!");
});

scenario("a player who has gone is shown as away, and can be claimed against", async ({ user }) => {
  const [ada, bo] = await pair(user);
  await ada.close();
  await sees(bo, "away");
  await press(bo, "They have gone. Claim the game");
  await statusIs(bo, "Winner: O");
});

scenario("a reload, the back button and a second tab all keep the seat", async ({ server, user }) => {
  const ada = await user("/");
  const link = await invite(ada);
  await ada.goBack();
  await sees(ada, "In progress");
  const bo = await user(link);
  await statusIs(bo, "Turn: X");
  await ada.goForward();
  await play([ada, bo], "0-0 1-0");
  await ada.reload();
  await play([ada, bo], "0-1");
  await bo.goto(`${server.url}/healthz`);
  await bo.goBack();
  await play([bo, ada], "1-1");
  const tab = await ada.context().newPage();
  await tab.goto(link);
  await play([tab, ada], "0-2");
  await sees(ada, "You win!");
});

scenario("neither a preview nor a watch link takes a seat", async ({ user }) => {
  const ada = await user("/");
  const link = await invite(ada);
  assert.match(await (await fetch(link)).text(), /You are invited/);
  assert.match(await (await fetch(link.replace("/r/", "/w/"))).text(), /to watch this game/);
  await user(link, { prepare: () => Object.defineProperty(document, "hidden", { value: true }) });
  await statusIs(await user(link.replace("/r/", "/w/")), "Waiting for players");
  await sees(ada, "1 watching");
  await sees(await user(link), "to move");
  await statusIs(ada, "Turn: X");
  assert.equal(await ada.getByText("away").count(), 0);
});

scenario("a private link takes the seat to another browser, once", async ({ user }) => {
  const [ada, bo] = await pair(user);
  await ada.getByTitle("Your name").click();
  await press(ada, "Make a private link");
  const link = await ada.getByLabel("Private link").inputValue();
  const other = await user(link);
  await play([other, bo], "1-1");
  assert.doesNotMatch(other.url(), /#/);
  await sees(await user(link), "That private link has been used");
});

scenario("names, symbols and chat stay text, and chat can be muted", async ({ user }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const [ada, bo] = await pair(user);
  await ada.getByTitle("Your name").click();
  await ada.getByRole("textbox", { name: "Your name" }).fill("\u200b");
  await press(ada, "Save");
  await sees(ada, "A name needs a visible character.");
  await ada.getByRole("textbox", { name: "Your name" }).fill(markup);
  await press(ada, "Save");
  await sees(bo, `${markup} to move.`);

  const say = (page, text) =>
    page
      .getByLabel("Message", { exact: true })
      .fill(text)
      .then(() => page.keyboard.press("Enter"));
  await say(ada, "<b>hi</b>");
  await sees(bo, "<b>hi</b>");
  await press(bo, "Mute");
  await play([ada, bo], "0-0 1-1");
  await say(ada, "unheard");
  await sees(ada, "unheard");
  await press(bo, "Unmute");
  await say(bo, "back");
  await sees(bo, "back");
  assert.equal(await bo.getByText("unheard").count(), 0);
  assert.equal(await bo.locator("main img, main b").count(), 0);

  const local = await user("/local?symbol=%3C");
  await play([local], "0-0");
  await boardIs(local, "<../.../...");
});

scenario("the computer answers, gives a move back, and Reset starts afresh", async ({ user }) => {
  const ada = await user("/");
  await ada.getByLabel("Level").selectOption("heuristic");
  await press(ada, "Play the computer");
  await cell(ada, "0-0").click();
  await boardIs(ada, "X../.O./...");
  await press(ada, "Undo");
  await boardIs(ada, ".../.../...");
  await cell(ada, "0-0").click();
  await ada.getByTestId("reset-button").click();
  await boardIs(ada, ".../.../...");

  await press(ada, "Resign");
  await press(ada, "Sure?");
  await sees(ada, "Click outside the board");
  await ada.keyboard.press("n");
  await statusIs(ada, "Turn: X");
  await ada.getByRole("link", { name: "My games" }).click();
  await becomes(() => ada.locator(".row-status").allTextContents(), ["Your turn", "Lost"]);
});

scenario("a replay steps by key and slider, and its address points at the move", async ({ user }) => {
  const [ada, bo] = await pair(user);
  await play([ada, bo], FIRST_WINS);
  await ada.getByRole("link", { name: "My games" }).click();
  await ada.getByRole("link", { name: /Won/ }).click();
  await sees(ada, "replay");
  await ada.keyboard.press("ArrowLeft");
  await boardIs(ada, "XX./OO./...");
  await ada.getByRole("slider").fill("2");
  await ada.waitForURL(/-1#2$/);
  await boardIs(await user(ada.url()), "X../O../...");
});

scenario("a wrong id and a bad symbol are each explained", async ({ server, user }) => {
  for (const path of ["/r/zzzzzzzz", "/w/zzzzzzzz-2", "/r/nope/", "/a/b/c/d", "/constructor"]) {
    assert.equal((await fetch(server.url + path)).status, 404);
    await sees(await user(path), "No such game");
  }
  const ada = await user("/");
  await ada.getByLabel("Symbol").fill("ab");
  await press(ada, "Play a friend");
  await sees(ada, "A symbol has at most 1 character.");
});

scenario("a cancelled invitation says so to both sides, and leads to a new game", async ({ user }) => {
  const ada = await user("/");
  const link = await invite(ada);
  await press(ada, "Cancel the invitation");
  await statusIs(ada, "Game cancelled");
  for (const page of [ada, await user(link)]) {
    await sees(page, "The invitation was withdrawn.");
    assert.equal(await page.getByTestId("reset-button").isVisible(), false);
    await page.getByRole("link", { name: "New game", exact: true }).click();
    await sees(page, "Play a friend");
  }
});

scenario("a guest can give up a seat at a party that has not started", async ({ user }) => {
  const ada = await user("/");
  await ada.getByRole("button", { name: /Party/ }).click();
  const bo = await user(await invite(ada));
  await becomes(() => ada.getByText("Free seat", { exact: true }).count(), 1);
  await press(bo, "Give up your seat");
  await sees(bo, "Play a friend");
  await becomes(() => ada.getByText("Free seat", { exact: true }).count(), 2);
});

scenario("an offer is in sight on a phone on its side, and an upright tablet gets a large board", async ({ user }) => {
  const [ada, bo] = await pair(user, { viewport: { width: 740, height: 360 } });
  await press(ada, "Draw");
  const decline = await bo.getByRole("button", { name: "Decline" }).boundingBox();
  assert(decline.y + decline.height <= 360);
  await bo.setViewportSize({ width: 820, height: 1180 });
  assert((await bo.getByRole("grid").boundingBox()).width > 700);
});
