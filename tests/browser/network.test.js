// Slow, broken and unusual ways to the server.

import assert from "node:assert/strict";
import {
  becomes,
  boardIs,
  cell,
  invite,
  marks,
  pair,
  play,
  press,
  scenario,
  sees,
  statusIs,
} from "./support/scenario.js";

/** Ada's frames pass through a proxy, and Bo's do not. */
async function pairWithProxy({ server, user, proxy }, choose) {
  const route = await proxy();
  const ada = await user(`${route.url}/`);
  await choose?.(ada);
  const link = await invite(ada);
  const bo = await user(link.replace(route.url, server.url));
  await Promise.all([statusIs(ada, "Turn: X"), statusIs(bo, "Turn: X")]);
  return { route, ada, bo, room: link.slice(-8) };
}

/** Runs in the page. */
function setHidden(hidden) {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

/** Runs in the page, and collects in `complaints` even those that are soon replaced. */
function watchComplaints() {
  const remark = document.querySelector(".message");
  window.complaints = [];
  const note = () => remark.matches(".error") && window.complaints.push(remark.textContent);
  new MutationObserver(note).observe(remark, { childList: true });
}

scenario("a move shows at once as pending, and a refusal takes it back and says why", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  const release = route.hold();
  await press(bo, "Resign");
  await press(bo, "Sure?");
  await statusIs(bo, "Winner: X");
  await cell(ada, "1-1").click();
  assert.equal(await marks(ada), ".../.x./...");
  release();
  await sees(ada, "The game has moved on since you last saw it.");
  await boardIs(ada, ".../.../...");
});

scenario("play goes on through a crash of the server, with a move made meanwhile", async ({ server, user }) => {
  const [ada, bo] = await pair(user);
  await play([ada, bo], "0-0 1-0");
  await server.kill();
  await sees(ada, "Reconnecting…");
  await cell(ada, "0-1").click();
  await boardIs(ada, "Xx./O../...");
  await server.start();
  await Promise.all([boardIs(ada, "XX./O../..."), boardIs(bo, "XX./O../...")]);
  await ada.getByText("Reconnecting…").waitFor({ state: "detached" });
});

scenario("a socket that has died in silence is replaced, with no reload", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  await play([ada, bo], "0-0");
  const loads = route.requests.filter((path) => path.endsWith("main.js")).length;
  route.strand();
  await cell(bo, "1-1").click();
  await boardIs(ada, "X../.O./...");
  assert.equal(route.requests.filter((path) => path.endsWith("main.js")).length, loads);
});

scenario("a phone that is unlocked catches up", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  await play([ada, bo], "0-0");
  await ada.evaluate(setHidden, true);
  await cell(ada, "2-2").click();
  await sees(ada, "It is not your turn.");
  route.strand();
  await play([bo], "1-1");
  assert.equal(await marks(ada), "X../.../...");
  await ada.evaluate(setHidden, false);
  await boardIs(ada, "X../.O./...");
  assert.equal(await ada.getByText("It is not your turn.").count(), 0);
});

scenario("the clock is read again after a sleep in which the page's time stood still", async ({ user }) => {
  const [ada] = await pair(user, { choose: (page) => page.getByLabel("Clock").selectOption("5+3") });
  const minutes = async () => (await ada.getByRole("timer").first().textContent()).split(":")[0];
  await ada.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() - 600_000;
  });
  await becomes(minutes, "5");
  await ada.evaluate(setHidden, false);
  await becomes(minutes, "4");
});

scenario("a board that was left takes no move while the next screen waits for the server", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  const { x, y } = await cell(ada, "1-1").boundingBox();
  const release = route.hold();
  await ada.getByRole("link", { name: "My games" }).click();
  await ada.mouse.click(x + 20, y + 20);
  release();
  await ada.getByRole("link", { name: /Your turn/ }).click();
  await play([ada, bo], "0-0");
  await boardIs(bo, "X../.../...");
});

scenario("a player who goes elsewhere while entering a room is not left present in it", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  await ada.getByRole("link", { name: "My games" }).click();
  await sees(bo, "away");
  const row = ada.getByRole("link", { name: /Your turn/ });
  await row.waitFor();
  const release = route.hold();
  await row.click();
  await bo.getByText("away").waitFor({ state: "detached" });
  await ada.getByRole("link", { name: "oxo, new game" }).click();
  release();
  await sees(ada, "In progress");
  await sees(bo, "away");
});

scenario("a double click on Accept accepts once, with no complaint", async (world) => {
  const { route, ada, bo } = await pairWithProxy(world);
  await press(bo, "Draw");
  await sees(ada, "offers a draw");
  await ada.evaluate(watchComplaints);
  const release = route.hold();
  await ada.getByRole("button", { name: "Accept" }).dblclick();
  release();
  await statusIs(ada, "Draw!");
  await press(ada, "Rematch");
  await sees(bo, "offers a rematch");
  assert.deepEqual(await ada.evaluate("complaints"), []);
});

scenario("a double click on Reset against the computer starts one game, with no complaint", async ({ user, proxy }) => {
  const route = await proxy();
  const ada = await user(`${route.url}/`);
  await press(ada, "Play the computer");
  await statusIs(ada, "Turn: X");
  await ada.evaluate(watchComplaints);
  const first = ada.url();
  const release = route.hold();
  await ada.getByTestId("reset-button").dblclick();
  release();
  await ada.waitForURL((url) => url.href !== first);
  await cell(ada, "0-0").click();
  await becomes(() => ada.locator(".cell.mark-o").count(), 1);
  assert.deepEqual(await ada.evaluate("complaints"), []);
});

scenario("over a slow link the clock never shows more time than the server has", async (world) => {
  const { route, ada, bo, room } = await pairWithProxy(world, (page) => page.getByLabel("Clock").selectOption("1+0"));
  await play([ada, bo], "0-0");
  route.delay = 2500;
  await cell(bo, "1-1").click();
  await statusIs(ada, "Turn: X");
  const { clocks } = await (await fetch(`${world.server.url}/api/rooms/${room}`)).json();
  const [minutes, seconds] = (await ada.getByRole("timer").first().textContent()).split(":").map(Number);
  assert(clocks[0] < 57_500 && (60 * minutes + seconds) * 1000 <= clocks[0], `${minutes}:${seconds} of ${clocks[0]}`);
});

scenario(
  "it works under a sub-path, over plain http on a network address, with storage switched off",
  async ({ user, proxy }) => {
    const route = await proxy();
    const prepare = () => {
      for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
          get: () => {
            throw new DOMException("denied", "SecurityError");
          },
        });
      }
    };
    const home = `${route.url.replace("127.0.0.1", "lan.test")}/`;
    const ada = await user(home, { prepare });
    assert.equal(await ada.evaluate(() => isSecureContext), false);
    const link = await invite(ada);
    assert(link.startsWith(`${home}r/`));
    assert((await ada.locator("link[rel=icon]").evaluate((icon) => icon.href)).startsWith(`${home}assets/`));
    await press(ada, "Copy");
    await sees(ada, "Copied");
    await becomes(() => ada.getByRole("img", { name: /QR/ }).evaluate((image) => image.naturalWidth > 0), true);

    const bo = await user(link, { prepare });
    await statusIs(ada, "Turn: X");
    await play([ada, bo], "0-0");
    await bo.reload();
    await play([bo, ada], "1-1");
    assert.deepEqual(
      route.requests.filter((path) => !path.startsWith("/games/")),
      [],
    );
  },
);

scenario(
  "a first visit to a game moves under 60 KB, and a second only the document",
  async ({ server, user, proxy }) => {
    const route = await proxy();
    const link = (await invite(await user("/"))).replace(server.url, route.url);
    const bo = await user(link);
    await statusIs(bo, "Turn: X");
    assert(route.bytes > 10_000 && route.bytes < 60_000, `${route.bytes} bytes`);
    route.requests = [];
    await bo.goto(link);
    await statusIs(bo, "Turn: X");
    assert.deepEqual(
      route.requests.filter((path) => !path.endsWith("icon.svg")),
      [new URL(link).pathname],
    );
  },
);

scenario("a page that outlives an upgrade reloads, and old assets are not served as new", async ({ server, user }) => {
  assert.equal((await fetch(`${server.url}/assets/000000000000/main.js`)).status, 404);
  assert.equal((await fetch(server.url)).headers.get("cache-control"), "no-cache");
  const page = await user("/local");
  await play([page], "1-1");
  await page.route("**/assets/version", (route) => route.fulfill({ body: "newer" }));
  await server.kill();
  await Promise.all([page.waitForEvent("load"), server.start()]);
  await boardIs(page, ".../.X./...");
});
