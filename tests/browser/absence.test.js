// What the page says and does while a player cannot see their game, so that nobody loses one unawares.

import assert from "node:assert/strict";
import { Client, gameAgainstClient } from "./support/client.js";
import { clickLink } from "./support/community.js";
import {
  cell,
  clickButton,
  createInvitation,
  setHidden,
  waitForNotice,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const isClockHeld = async (client, room) => "clock_waits_ms" in (await client.request({ type: "watch", room }));

scenario(
  "the clock of a host who has gone off to send the link waits until they look again",
  async ({ server, newUser }) => {
    const host = await newUser("/");
    await host.getByLabel("Clock").selectOption("1+0");
    const link = await createInvitation(host);
    await host.evaluate(setHidden, true);
    const guest = await newUser(link);
    await waitForText(guest, /The clock waits up to \d:\d\d for .* to see the game/);
    assert.equal(await guest.locator(".clock.is-held").textContent(), "1:00");
    await host.evaluate(setHidden, false);
    await guest.locator(".clock.is-held").waitFor({ state: "detached" });
    assert.equal(await isClockHeld(await Client.connect(server, { name: "Cy" }), link.slice(-8)), false);
  },
);

scenario("a game that resumes while its player is elsewhere is announced, and its clock waits", async (fixtures) => {
  const { page, bo, room } = await gameAgainstClient(fixtures, { clock: { initial_ms: 60_000 }, listed: true });
  await clickButton(page, "Pause");
  await bo.take("offered");
  await bo.command(room, "accept", { what: "pause" });
  await clickLink(page, "Lobby");
  await waitForText(page, "Live games");
  await bo.command(room, "resume");
  await waitForNotice(page, /Your game against Bo#\w+ has resumed/);
  assert.equal(await isClockHeld(bo, room), true);
  await clickButton(page, "Go to it");
  await waitForStatus(page, "Turn: O");
  assert.equal(await isClockHeld(bo, room), false);
});

scenario("leaving an untimed game says that it can be claimed, and the list then shows the loss", async (fixtures) => {
  const { page, bo, room } = await gameAgainstClient(fixtures);
  await waitForText(page, "Pause before you leave");
  await cell(page, "0-0").click();
  await bo.move(room, "1-1");
  await clickLink(page, "My games");
  await waitForNotice(page, "can be claimed if you do not return");
  const statuses = () => page.locator(".row-status").allTextContents();
  await waitForValue(statuses, ["Your turn"]);
  await waitForValue(() => bo.command(room, "claim").then(() => "claimed", String), "claimed");
  await waitForValue(statuses, ["Lost"]);
  await waitForNotice(page, /is over\. .* did not come back\. Bo wins/);
});

scenario("a claim that must wait a day says why", async (fixtures) => {
  const { page, bo, room } = await gameAgainstClient(fixtures);
  await cell(page, "0-0").click();
  await waitForStatus(page, "Turn: X");
  await bo.take("moved");
  await bo.command(room, "offer", { what: "pause" });
  await bo.request({ type: "leave", room });
  await clickButton(page, "Resume");
  await waitForNotice(page, /Claim in 2[34]:/);
  await waitForText(page, "Bo was not here when the game resumed, and has a day to return.");
});

scenario(
  "while the server is down the clock is held, and no socket is opened until it answers over HTTP",
  async (fixtures) => {
    const { server } = fixtures;
    const { page } = await gameAgainstClient(fixtures, { clock: { initial_ms: 60_000 } });
    let [sockets, probes] = [0, 0];
    page.on("websocket", () => sockets++);
    page.on("requestfailed", (request) => (probes += request.url().endsWith("assets/version")));
    await server.kill();
    const clock = page.locator(".clock.is-uncertain");
    const [shown, socketsBefore, probesBefore] = [await clock.textContent(), sockets, probes];
    await waitForText(page, "their times are uncertain");
    await waitForValue(() => probes >= probesBefore + 5, true);
    assert.deepEqual([await clock.textContent(), sockets], [shown, socketsBefore]);
    await server.start();
    await clock.waitFor({ state: "detached" });
  },
);
