// The app over slow, broken and unusual connections to the server.

import assert from "node:assert/strict";
import {
  cell,
  clickButton,
  createInvitation,
  playMoves,
  readBoard,
  setHidden,
  startGame,
  waitForBoard,
  waitForStatus,
  waitForText,
} from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

/** Starts a game in which Ada connects through a proxy, and Bo directly. */
async function startProxiedGame({ server, newUser, startProxy }, configure) {
  const proxy = await startProxy();
  const ada = await newUser(`${proxy.url}/`);
  await configure?.(ada);
  const link = await createInvitation(ada);
  const bo = await newUser(link.replace(proxy.url, server.url));
  await Promise.all([waitForStatus(ada, "Turn: X"), waitForStatus(bo, "Turn: X")]);
  return { proxy, ada, bo, room: link.slice(-8) };
}

/** Runs in the page, and collects every error message in `window.shownErrors`, even one that is soon replaced. */
function recordErrors() {
  const message = document.querySelector(".message");
  window.shownErrors = [];
  const record = () => message.matches(".error") && window.shownErrors.push(message.textContent);
  new MutationObserver(record).observe(message, { childList: true });
}

scenario("a move shows at once as pending, and a refusal takes it back and says why", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  const release = proxy.holdFrames();
  await clickButton(bo, "Resign");
  await clickButton(bo, "Sure?");
  await waitForStatus(bo, "Winner: X");
  await cell(ada, "1-1").click();
  assert.equal(await readBoard(ada), ".../.x./...");
  release();
  await waitForText(ada, "The game has moved on since you last saw it.");
  await waitForBoard(ada, ".../.../...");
});

scenario("play goes on through a crash of the server, with a move made meanwhile", async ({ server, newUser }) => {
  const [ada, bo] = await startGame(newUser);
  await playMoves([ada, bo], "0-0 1-0");
  await server.kill();
  await waitForText(ada, "Reconnecting…");
  await cell(ada, "0-1").click();
  await waitForBoard(ada, "Xx./O../...");
  await server.start();
  await Promise.all([waitForBoard(ada, "XX./O../..."), waitForBoard(bo, "XX./O../...")]);
  await ada.getByText("Reconnecting…").waitFor({ state: "detached" });
});

scenario("a socket that has died without closing is replaced, with no reload", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  await playMoves([ada, bo], "0-0");
  const loads = proxy.requests.filter((path) => path.endsWith("main.js")).length;
  proxy.blackhole();
  await cell(bo, "1-1").click();
  await waitForBoard(ada, "X../.O./...");
  assert.equal(proxy.requests.filter((path) => path.endsWith("main.js")).length, loads);
});

scenario("a hidden tab catches up when it is shown again", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  await playMoves([ada, bo], "0-0");
  await ada.evaluate(setHidden, true);
  await cell(ada, "2-2").click();
  await waitForText(ada, "It is not your turn.");
  proxy.blackhole();
  await playMoves([bo], "1-1");
  assert.equal(await readBoard(ada), "X../.../...");
  await ada.evaluate(setHidden, false);
  await waitForBoard(ada, "X../.O./...");
  assert.equal(await ada.getByText("It is not your turn.").count(), 0);
});

scenario("the clock is read again after a sleep in which the page's time stood still", async ({ newUser }) => {
  const [ada] = await startGame(newUser, { configure: (page) => page.getByLabel("Clock").selectOption("5+3") });
  const minutes = async () => (await ada.getByRole("timer").first().textContent()).split(":")[0];
  await ada.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() - 600_000;
  });
  await waitForValue(minutes, "5");
  await ada.evaluate(setHidden, false);
  await waitForValue(minutes, "4");
});

scenario("a board that was left takes no move while the next screen waits for the server", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  const { x, y } = await cell(ada, "1-1").boundingBox();
  const release = proxy.holdFrames();
  await ada.getByRole("link", { name: "My games" }).click();
  await ada.mouse.click(x + 20, y + 20);
  release();
  await ada.getByRole("link", { name: /Your turn/ }).click();
  await playMoves([ada, bo], "0-0");
  await waitForBoard(bo, "X../.../...");
});

scenario("a player who goes elsewhere while entering a room is not left present in it", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  await ada.getByRole("link", { name: "My games" }).click();
  await waitForText(bo, "away");
  const row = ada.getByRole("link", { name: /Your turn/ });
  await row.waitFor();
  const release = proxy.holdFrames();
  await row.click();
  await bo.getByText("away").waitFor({ state: "detached" });
  await ada.getByRole("link", { name: "oxo, new game" }).click();
  release();
  await ada.getByRole("heading", { name: "Your turn" }).waitFor();
  await waitForText(bo, "away");
});

scenario("a double click on Accept accepts once, with no error", async (fixtures) => {
  const { proxy, ada, bo } = await startProxiedGame(fixtures);
  await clickButton(bo, "Draw");
  await waitForText(ada, "offers a draw");
  await ada.evaluate(recordErrors);
  const release = proxy.holdFrames();
  await ada.getByRole("button", { name: "Accept" }).dblclick();
  release();
  await waitForStatus(ada, "Draw!");
  await clickButton(ada, "Rematch");
  await waitForText(bo, "offers a rematch");
  assert.deepEqual(await ada.evaluate("shownErrors"), []);
});

scenario(
  "a double click on Reset against the computer starts one game, with no error",
  async ({ newUser, startProxy }) => {
    const proxy = await startProxy();
    const ada = await newUser(`${proxy.url}/`);
    await clickButton(ada, "Play the computer");
    await waitForStatus(ada, "Turn: X");
    await ada.evaluate(recordErrors);
    const first = ada.url();
    const release = proxy.holdFrames();
    await ada.getByTestId("reset-button").dblclick();
    release();
    await ada.waitForURL((url) => url.href !== first);
    await cell(ada, "0-0").click();
    await waitForValue(() => ada.locator(".cell.mark-o").count(), 1);
    assert.deepEqual(await ada.evaluate("shownErrors"), []);
  },
);

scenario("over a slow connection the clock never shows more time than the server has", async (fixtures) => {
  const { proxy, ada, bo, room } = await startProxiedGame(fixtures, (page) =>
    page.getByLabel("Clock").selectOption("1+0"),
  );
  await playMoves([ada, bo], "0-0");
  proxy.delay = 2500;
  await cell(bo, "1-1").click();
  await waitForStatus(ada, "Turn: X");
  const { clocks } = await (await fetch(`${fixtures.server.url}/api/rooms/${room}`)).json();
  const [minutes, seconds] = (await ada.getByRole("timer").first().textContent()).split(":").map(Number);
  assert(clocks[0] < 57_500 && (60 * minutes + seconds) * 1000 <= clocks[0], `${minutes}:${seconds} of ${clocks[0]}`);
});

scenario(
  "it works under a sub-path, over plain http on a network address, with storage switched off",
  async ({ newUser, startProxy }) => {
    const proxy = await startProxy();
    const initScript = () => {
      for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
          get: () => {
            throw new DOMException("denied", "SecurityError");
          },
        });
      }
    };
    const home = `${proxy.url.replace("127.0.0.1", "lan.test")}/`;
    const ada = await newUser(home, { initScript });
    assert.equal(await ada.evaluate(() => isSecureContext), false);
    const link = await createInvitation(ada);
    assert(link.startsWith(`${home}r/`));
    assert((await ada.locator("link[rel=icon]").evaluate((icon) => icon.href)).startsWith(`${home}assets/`));
    await clickButton(ada, "Copy");
    await waitForText(ada, "Copied");
    await waitForValue(() => ada.getByRole("img", { name: /QR/ }).evaluate((image) => image.naturalWidth > 0), true);

    const bo = await newUser(link, { initScript });
    await waitForStatus(ada, "Turn: X");
    await playMoves([ada, bo], "0-0");
    await bo.reload();
    await playMoves([bo, ada], "1-1");
    assert.deepEqual(
      proxy.requests.filter((path) => !path.startsWith("/games/")),
      [],
    );
  },
);

scenario(
  "a first visit to a game moves under 100 KB, and a second only the document",
  async ({ server, newUser, startProxy }) => {
    const proxy = await startProxy();
    const link = (await createInvitation(await newUser("/"))).replace(server.url, proxy.url);
    const bo = await newUser(link);
    await waitForStatus(bo, "Turn: X");
    await waitForValue(() => bo.evaluate(() => Object.keys(localStorage).some((key) => key.endsWith(":cookie"))), true);
    assert(proxy.bytes > 10_000 && proxy.bytes < 100_000, `${proxy.bytes} bytes`);
    proxy.requests = [];
    await bo.goto(link);
    await waitForStatus(bo, "Turn: X");
    assert.deepEqual(
      proxy.requests.filter((path) => !path.endsWith("icon.svg")),
      [new URL(link).pathname],
    );
  },
);

scenario(
  "a page that is open during an upgrade reloads, and old assets are not served as new",
  async ({ server, newUser }) => {
    assert.equal((await fetch(`${server.url}/assets/000000000000/main.js`)).status, 404);
    assert.equal((await fetch(server.url)).headers.get("cache-control"), "no-cache");
    const page = await newUser("/local");
    await playMoves([page], "1-1");
    await page.route("**/assets/version", (route) => route.fulfill({ body: "newer" }));
    await server.kill();
    await Promise.all([page.waitForEvent("load"), server.start()]);
    await waitForBoard(page, ".../.X./...");
  },
);

scenario("a page whose code cannot be fetched says so, and opens once the network is back", async ({ newUser }) => {
  const page = await newUser("/");
  await page.route("**/community/**", (route) => route.abort());
  await page.getByRole("link", { name: "Lobby" }).click();
  await waitForText(page, "Could not load this page");
  await page.unroute("**/community/**");
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await waitForText(page, "Open seats");

  await page.route("**/account-dialog.js", (route) => route.abort());
  await page.goto(new URL("/", page.url()).href);
  await page.getByTitle("Your name").click();
  await waitForText(page, "Your account could not be loaded");

  await page.route("**/router.js", (route) => route.abort());
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.reload();
  await page.unroute("**/router.js");
  await page.getByRole("link", { name: "Try again" }).click();
  await waitForText(page, "Play a friend");
});
