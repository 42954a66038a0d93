// Whatever concerns the user is told in the notice area, on whichever screen they are.

import assert from "node:assert/strict";
import { Client, clientOfPage, gameAgainstClient } from "./support/client.js";
import { clickLink } from "./support/community.js";
import {
  cell,
  clickButton,
  createInvitation,
  recordTones,
  waitForNotice,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

/** The last note of the sound with which a game starts. */
const START_PITCH = 660;
const waitForStartSound = (page) =>
  waitForValue(() => page.evaluate((pitch) => window.pitches.includes(pitch), START_PITCH), true);

scenario(
  "an offer can be withdrawn, one that lapses says so, and a rematch finds a player who has left",
  async (fixtures) => {
    const { page, bo, room } = await gameAgainstClient(fixtures);
    await clickButton(page, "Draw");
    await clickButton(page, "Withdraw");
    assert.equal((await bo.take("declined")).withdrawn, true);
    await bo.command(room, "offer", { what: "draw" });
    await waitForNotice(page, "Bo offers a draw.");
    await cell(page, "0-0").click();
    await waitForText(page, "The draw offer has lapsed.");

    await bo.command(room, "resign");
    await clickButton(page, "Rematch");
    await waitForNotice(page, "You offered a rematch.");
    await clickLink(page, "New game");
    assert.equal((await bo.take("declined")).what, "rematch");
    await bo.command(room, "offer", { what: "rematch" });
    await waitForNotice(page, "Bo offers a rematch.");
    await clickButton(page, "Decline");
    assert.equal((await bo.take("declined")).withdrawn, undefined);
  },
);

scenario(
  "a challenge shows that its maker is offline, and a challenger is told of the answer",
  async ({ server, newUser }) => {
    const [ada, bo, cy] = await Promise.all(["Ada", "Bo", "Cy"].map((name) => Client.connect(server, { name })));
    await bo.request({ type: "create", challenge: ada.player });
    bo.close();
    await waitForValue(async () => (await cy.request({ type: "profile", player: bo.player })).online, false);
    const origins = [{ origin: server.url, localStorage: [{ name: "oxo:/:token", value: ada.token }] }];
    const page = await newUser("/my", { storageState: { origins } });
    await waitForNotice(page, /Bo#\w+ \(offline\) challenges you/);
    await waitForValue(() => page.title(), "● My games · oxo");

    const { room } = await ada.request({ type: "create", challenge: cy.player });
    ada.close();
    await cy.take("challenge");
    await waitForValue(
      async () => (await cy.request({ type: "watch", room }), await cy.take("presence")).connected,
      [],
    );
    await cy.request({ type: "refuse", room });
    await waitForNotice(page, /Cy#\w+ declined your challenge/);
  },
);

scenario(
  "a search shows who else waits, says when another tab ends it, and sounds when it finds a game",
  async ({ server, newUser }) => {
    const page = await newUser("/lobby", { initScript: recordTones });
    const [otherTab, bo] = [await clientOfPage(server, page), await Client.connect(server, { name: "Bo" })];
    await page.getByRole("button", { name: /Four in a row/ }).click();
    await waitForValue(async () => (await bo.request({ type: "lobby" })).seeking, 1);
    await bo.request({ type: "seek", rated: true, clock: { initial_ms: 60_000 } });
    const waiting = page.locator("section", { hasText: "Waiting now" }).getByRole("listitem");
    await waitForValue(() => waiting.allTextContents(), ["3×3, 3 in a row · 1+0 · rated1 other playerPlay"]);

    await otherTab.request({ type: "unseek" });
    await waitForNotice(page, "ended in another tab");
    assert.equal(await page.locator(".preset[aria-pressed=true]").count(), 0);
    await clickButton(page, "Play");
    await waitForStatus(page, "Turn: X");
    await waitForStartSound(page);

    await bo.command((await bo.take("matched")).room, "resign");
    await waitForText(page, "No rating changes, because not everyone has moved.");
  },
);

scenario(
  "an entrant hears of each turn of a tournament, and is taken neither from a game nor from a projector",
  async ({ server, newUser }) => {
    const page = await newUser("/local", { initScript: recordTones });
    await cell(page, "0-0").click();
    const [ada, bo] = [await clientOfPage(server, page), await Client.connect(server, { name: "Bo" })];
    const { tournament } = await bo.request({ type: "create_tournament", title: "Club", size: 3, move_ms: 300_000 });
    const projector = await page.context().newPage();
    await projector.goto(`${server.url}/t/${tournament}?projector`);
    for (const client of [ada, bo]) await client.request({ type: "enter_tournament", tournament });
    await waitForText(projector, "2 entered");
    await bo.request({ type: "start_tournament", tournament });
    for (const tab of [page, projector]) await waitForNotice(tab, /Your game against Bo#\w+ has begun/);
    await waitForStartSound(page);
    assert.deepEqual(
      [page, projector].map((it) => new URL(it.url()).pathname),
      ["/local", `/t/${tournament}`],
    );
    await projector.close();

    await bo.request({ type: "leave_tournament", tournament });
    await waitForNotice(page, "“Club” is over.");
    await waitForNotice(page, "You win by forfeit");
    const next = await bo.request({ type: "repeat_tournament", tournament });
    await waitForNotice(page, "“Club” is being run again, and you are entered.");
    await bo.request({ type: "remove_entrant", tournament: next.tournament, player: ada.player });
    await waitForNotice(page, "The organiser has removed you");
  },
);

scenario("an entrant who is marked as away is told, and can come back from any screen", async ({ server, newUser }) => {
  const page = await newUser("/local");
  const ada = await clientOfPage(server, page);
  const others = await Promise.all(["Bo", "Cy", "Di"].map((name) => Client.connect(server, { name })));
  const { tournament } = await ada.request({ type: "create_tournament", size: 3, move_ms: 2000 });
  for (const client of [ada, ...others]) await client.request({ type: "enter_tournament", tournament });
  await ada.request({ type: "start_tournament", tournament });
  // The others make their first moves, so that only the user misses games.
  const playFirstMoves = async (client) => {
    const { room } = await client.take("matched");
    const { you, turn, seq, moves } = await client.request({ type: "join", room });
    if (you.includes(turn) && moves.length === 0) await client.request({ type: "move", room, seq, row: 0, col: 0 });
  };
  await Promise.all(others.map(playFirstMoves));
  await Promise.all(others.map(playFirstMoves));
  const notice = await waitForNotice(page, "You missed two games");
  await waitForNotice(page, "You forfeit a game");
  await clickButton(page, "I am back");
  await notice.waitFor({ state: "detached" });
  const { entrants } = await ada.request({ type: "tournament", tournament });
  assert.equal(entrants.find(({ player }) => player === ada.player).away, undefined);
});

scenario(
  "hints are off between people unless the invitation allows them, and are then shown to both",
  async ({ server, newUser }) => {
    const page = await newUser("/");
    const bo = await Client.connect(server, { name: "Bo" });
    const plain = await bo.request({ type: "join", room: (await createInvitation(page)).slice(-8) });
    await waitForStatus(page, "Turn: X");
    assert.deepEqual([plain.hints, await page.getByRole("button", { name: "Hint" }).count()], [false, 0]);

    await clickLink(page, "oxo, new game");
    await page.getByText("More rules").click();
    await page.getByLabel("Allow hints").check();
    await page.getByLabel("Who starts").selectOption("opponent");
    const { room } = await bo.request({ type: "join", room: (await createInvitation(page)).slice(-8) });
    await waitForText(page, "hints allowed");
    const { row, col } = await bo.command(room, "hint");
    await waitForText(page, `Bo was given a hint: ${"abc"[col]}${3 - row}.`);
    await cell(page, `${row}-${col}`).and(page.locator(".cell-hinted")).waitFor();
  },
);
