// The page as an installed app: its manifest, and what its service worker does offline and after an upgrade.

import assert from "node:assert/strict";
import { playMoves, waitForBoard, waitForNotice, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

const releaseOf = (page) =>
  page.evaluate(() => /assets\/(\w+)/.exec(document.querySelector("script").src)[1]).catch(String);
const cachedReleases = (page) =>
  page.evaluate(async () => (await caches.keys()).map((it) => it.split(" ")[1])).catch(String);

/** Opens a page through a proxy, and waits until the service worker has stored the app. */
async function install({ newUser, startProxy }, path) {
  const proxy = await startProxy();
  const page = await newUser(proxy.url + path, { serviceWorkers: "allow" });
  await waitForValue(
    () => page.evaluate(() => navigator.serviceWorker.ready.then((it) => it.active.state)),
    "activated",
  );
  return { proxy, page };
}

scenario("the manifest and its icons are found under a sub-path, from any page", async (fixture) => {
  const { proxy, page } = await install(fixture, "/puzzles");
  await page.waitForURL(/puzzles\/\w+/);
  const devTools = await page.context().newCDPSession(page);
  const { url, errors, manifest } = await devTools.send("Page.getAppManifest");
  assert.deepEqual([url, errors, manifest.startUrl], [`${proxy.url}/app.webmanifest`, [], `${proxy.url}/`]);
  const types = await Promise.all(
    manifest.icons.map(async (icon) => (await fetch(icon.url)).headers.get("content-type")),
  );
  assert.deepEqual([...new Set(types)], ["image/png"]);
});

scenario("with no connection the app opens and says so, and goes on once the server is back", async (fixture) => {
  const { page } = await install(fixture, "/local");
  await playMoves([page], "1-1");
  await fixture.server.kill();
  await page.reload();
  await waitForNotice(page, "No connection.");
  await fixture.server.start();
  await waitForBoard(page, ".../.X./...");
});

scenario("an upgrade replaces the stored release, on a quick network and on a slow one", async (fixture) => {
  const { proxy, page } = await install(fixture, "/");
  const real = await releaseOf(page);
  for (const [release, documentDelay] of [
    ["aaaaaaaaaaaa", 0],
    ["bbbbbbbbbbbb", 1500],
  ]) {
    const before = await releaseOf(page);
    await page.goto("about:blank");
    Object.assign(proxy, { documentDelay, rename: { from: real, to: release } });
    const opened = await (await page.goto(`${proxy.url}/`)).text();
    assert(opened.includes(documentDelay ? before : release));
    await waitForValue(() => releaseOf(page), release);
    await waitForText(page, "Play a friend");
    await waitForValue(() => cachedReleases(page), [release]);
  }
});
