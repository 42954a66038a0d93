// Controls stay where they are, ignore a tap that was meant for something else, and are offered only if they can work.

import assert from "node:assert/strict";
import { Client, clientOfPage, gameAgainstClient } from "./support/client.js";
import {
  cell,
  clickButton,
  playMoves,
  readBoard,
  waitForBoard,
  waitForNotice,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { SMALL_PHONE, buttonNamed, centreOf, doubleTap, inOneMoment, waitUntilInSight } from "./support/phone.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

/** Where the board and each button below it are. */
const layout = (page) =>
  page
    .locator(".board, .actions > :visible")
    .evaluateAll((all) => all.map((it) => JSON.stringify(it.getBoundingClientRect())));

const waitUntilDisabled = (page, name) => buttonNamed(page, name).and(page.locator(":disabled")).waitFor();

scenario(
  "an offer, a hint and aiming move no control, and a tap as the offer appears accepts nothing",
  async (fixtures) => {
    const { page, bo, room } = await gameAgainstClient(fixtures, { size: 9, k: 3, hints: true }, SMALL_PHONE);
    const before = await layout(page);
    await inOneMoment(page, async () => {
      await bo.command(room, "offer", { what: "draw" });
      await page.touchscreen.tap(...(await centreOf(buttonNamed(page, "Accept"))));
    });
    await cell(page, "4-4").tap();
    assert.deepEqual(await layout(page), before);
    for (const name of ["Accept", "Decline", "Play at e5", "Resign"]) await waitUntilInSight(buttonNamed(page, name));
    await waitUntilInSight(page.getByRole("grid"));
    await clickButton(page, "Hint");
    await waitForText(page, /Try [a-i]\d/);
    assert.deepEqual(await layout(page), before);
    assert.equal((await bo.read(room)).status, "playing");
  },
);

scenario("the second half of a double tap does not hit what comes next", async (fixtures) => {
  const { page, bo, room } = await gameAgainstClient(fixtures, {}, SMALL_PHONE);
  await cell(page, "0-0").tap();
  await bo.move(room, "1-1");
  await bo.command(room, "offer", { what: "draw" });
  await bo.command(room, "offer", { what: "undo" });
  await buttonNamed(page, "Show more notices: +1").waitFor();
  await doubleTap(buttonNamed(page, "Decline"), () => waitForNotice(page, "asks to take a move back"));
  await doubleTap(buttonNamed(page, "Resign"), () => buttonNamed(page, "Sure?").waitFor());
  const { status, offers } = await bo.read(room);
  assert.deepEqual([status, offers.map(({ what }) => what)], ["playing", ["undo"]]);

  await doubleTap(buttonNamed(page, "Sure?"), () => waitForStatus(page, "Winner: X"));
  await bo.command(room, "offer", { what: "rematch" });
  await doubleTap(buttonNamed(page, "Accept"), () => waitForStatus(page, "Turn: X"));
  await bo.move(room, "2-2");
  await waitForBoard(page, ".../.../..X");
});

scenario(
  "a double tap on Run it again starts nothing, and a double click opens one dialog",
  async ({ server, newUser }) => {
    const page = await newUser("/", SMALL_PHONE);
    const organiser = await clientOfPage(server, page);
    const { tournament } = await organiser.request({ type: "create_tournament" });
    await page.goto(`${server.url}/t/${tournament}`);
    await waitUntilDisabled(page, "Start");
    for (const name of ["Ada", "Bo"])
      await (await Client.connect(server, { name })).request({ type: "enter_tournament", tournament });
    await organiser.request({ type: "start_tournament", tournament });
    await waitForText(page, "Crosstable");
    await waitUntilInSight(page.getByRole("button", { name: /Remove Ada/ }));
    await organiser.request({ type: "cancel_tournament", tournament });

    const questions = [];
    page.on("dialog", (dialog) => (questions.push(dialog.message()), dialog.dismiss()));
    await doubleTap(buttonNamed(page, "Run it again"), () => buttonNamed(page, "Start").waitFor());
    await page.getByTitle("Your name").dblclick();
    await clickButton(page, "Close");
    await waitForValue(() => page.locator("dialog").count(), 0);
    const next = await organiser.request({ type: "tournament", tournament: page.url().slice(-8) });
    assert.deepEqual([next.status, questions], ["open", []]);
  },
);

scenario("a second tap on the winning move leaves the result on screen", async ({ newUser }) => {
  const page = await newUser("/local?size=9&k=3", SMALL_PHONE);
  for (const position of ["0-0", "1-0", "0-1", "1-1"]) await cell(page, position).press("Enter");
  await cell(page, "0-2").tap();
  await doubleTap(buttonNamed(page, "Play at c9"), () => waitForStatus(page, "Winner: X"));
  await page.getByRole("link", { name: "Review" }).waitFor();
  assert.match(await readBoard(page), /^XXX/);
  await page.getByTestId("status").tap();
  await waitForStatus(page, "Turn: X");
});

scenario("Reset can be taken back, against the computer and at one screen", async ({ server, newUser }) => {
  const page = await newUser("/", SMALL_PHONE);
  await page.getByLabel("Level").selectOption("heuristic");
  await doubleTap(buttonNamed(page, "Play the computer"), () => waitForStatus(page, "Turn: X"));
  await cell(page, "0-0").tap();
  await waitForBoard(page, "X../.O./...");
  await page.getByTestId("reset-button").tap();
  await waitForBoard(page, ".../.../...");
  await clickButton(page, "Go back to it");
  await waitForBoard(page, "X../.O./...");
  await clickButton(page, "Undo");
  await cell(page, "0-0").and(page.locator(":empty")).tap();
  await waitForBoard(page, "X../.O./...");
  await waitUntilDisabled(page, "Undo");

  await page.goto(`${server.url}/local`);
  await playMoves([page], "0-0 1-1");
  await page.getByTestId("reset-button").tap();
  await clickButton(page, "Bring it back");
  await waitForBoard(page, "X../.O./...");
  await clickButton(page, "Pause");
  await waitForStatus(page, "Paused");
});

scenario(
  "a player who has resigned gets no claim, and one whose rematch was declined no Rematch",
  async ({ server, newUser }) => {
    const [bo, cy] = await Promise.all(["Bo", "Cy"].map((name) => Client.connect(server, { name })));
    const { room } = await bo.request({ type: "create", size: 4, players: 3 });
    await cy.request({ type: "join", room });
    const page = await newUser(`/r/${room}`);
    await waitForStatus(page, "Turn: X");
    await bo.request({ type: "leave", room });
    const claim = await waitForNotice(page, "They have gone");
    const ada = await clientOfPage(server, page);
    await ada.command(room, "resign");
    await claim.waitFor({ state: "detached" });
    await waitUntilDisabled(page, "Resign");

    await bo.command(room, "resign");
    await clickButton(page, "Rematch");
    await cy.take("offered");
    await cy.command(room, "decline", { what: "rematch" });
    await waitForText(page, "Cy declined the rematch.");
    await waitUntilDisabled(page, "Rematch");
  },
);
