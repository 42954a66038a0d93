// Forms do what they show, and say so when they cannot.

import assert from "node:assert/strict";
import { Client } from "./support/client.js";
import { clickLink } from "./support/community.js";
import { clickButton, playMoves, waitForBoard, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

scenario(
  "a new size brings its usual line, a bad symbol is refused at once, and Who starts holds at one screen",
  async ({ server, newUser }) => {
    const page = await newUser("/tournaments");
    for (const path of ["/tournaments", "/"]) {
      await page.goto(server.url + path);
      for (const [size, k] of ["33", "64", "33", ["15", "5"], "33"]) {
        await page.getByLabel("Size").selectOption(size);
        assert.equal(await page.getByLabel("In a row").inputValue(), k);
      }
    }
    await page.getByLabel("Symbol").fill("Al");
    await waitForText(page, "A symbol has at most 1 character.");
    await clickLink(page, "Two players at this screen");
    assert.equal(new URL(page.url()).pathname, "/");

    await page.getByLabel("Symbol").fill("A");
    await page.getByText("More rules").click();
    await page.getByLabel("Who starts").selectOption("opponent");
    await clickLink(page, "Two players at this screen");
    await waitForStatus(page, "Turn: X");
    await playMoves([page], "0-0 1-1");
    await waitForBoard(page, "X../.A./...");

    await page.goto(`${server.url}/local?symbol=Al&first=random`);
    await waitForText(page, "A symbol has at most 1 character.");
    const first = (await page.getByTestId("status").textContent()).at(-1);
    await playMoves([page], "0-0");
    await waitForBoard(page, `${first}../.../...`);
  },
);

scenario("Copy works every time over plain http", async ({ server, newUser }) => {
  const bo = await Client.connect(server, { name: "Bo" });
  const { tournament } = await bo.request({ type: "create_tournament" });
  const link = `${server.url.replace("127.0.0.1", "lan.test")}/t/${tournament}`;
  const page = await newUser(link);
  const name = page.getByRole("main").getByLabel("Your name");
  for (const [entered, type] of ["enter_tournament", "leave_tournament"].entries()) {
    await name.fill("something else");
    await name.press("Control+a");
    await name.press("Control+x");
    await page.getByRole("button", { name: /^Cop/ }).click();
    await name.press("Control+v");
    await waitForValue(() => name.inputValue(), link);
    await bo.request({ type, tournament });
    await waitForText(page, `${1 - entered} entered`);
  }
});

scenario(
  "Open takes the chosen file, and a review of three players says what it looked for",
  async ({ server, newUser }) => {
    const page = await newUser("/import");
    await clickButton(page, "Open");
    await waitForText(page, "Choose a file, or paste a game.");
    await page
      .getByLabel("A file")
      .setInputFiles({ name: "game.txt", mimeType: "text/plain", buffer: Buffer.from("h8\nh8") });
    await waitForText(page, /line 2/i);
    const [response] = await Promise.all([page.waitForResponse("**/api/records?*"), clickButton(page, "Open")]);
    assert.equal(response.status(), 200);
    await waitForText(page, /line 2/i);

    const bo = await Client.connect(server, { name: "Bo" });
    const { room } = await bo.request({ type: "create", size: 4, local: [{}, {}, {}] });
    await bo.move(room, "0-0");
    await page.goto(`${server.url}/w/${room}-1?review`);
    await waitForText(page, "With three or more players, that is all that a review looks for.");
  },
);
