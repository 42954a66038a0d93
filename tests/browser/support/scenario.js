// One browser for a file's tests, and for each test a server and as many separate users as it wants.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Proxy } from "./proxy.js";
import { Server } from "./server.js";
import { becomes } from "./wait.js";

export { becomes };

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
export const FIRST_WINS = "0-0 1-0 0-1 1-1 0-2";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert(found, "these tests need Chromium on the PATH, or its path in CHROMIUM");
  return found;
}

// A page at this name is no secure context, like one at a LAN address.
const args = ["--host-resolver-rules=MAP lan.test 127.0.0.1", "--no-proxy-server"];
const browser = await chromium.launch({ executablePath: findChromium(), args });
after(() => browser.close());

/** A test that also fails on any uncaught error in a page, and on anything that the security policy blocks. */
export function scenario(name, body) {
  test(name, async (t) => {
    const server = await new Server().start();
    const faults = [];
    const contexts = [];
    t.after(async () => {
      await Promise.all(contexts.map((context) => context.close()));
      await server.remove();
    });
    const user = async (url, { prepare, ...options } = {}) => {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
      contexts.push(context);
      context.setDefaultTimeout(20_000);
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
      if (prepare) await context.addInitScript(prepare);
      const page = await context.newPage();
      await page.goto(url.startsWith("/") ? server.url + url : url);
      return page;
    };
    const proxy = async () => {
      const started = await new Proxy().start(server.port);
      t.after(() => started.close());
      return started;
    };
    await body({ server, user, proxy });
    assert.deepEqual(faults, []);
  });
}

export const cell = (page, place) => page.getByTestId(`cell-${place}`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const sees = (page, text) => page.getByText(text).first().waitFor();
export const statusIs = (page, text) => becomes(() => page.getByTestId("status").textContent(), text);

/** The marks that the server has confirmed, as in "X.O/.../...". A pending one is in lower case. */
export function marks(page) {
  const read = (cell) => (cell.matches(".cell-pending") ? cell.textContent.toLowerCase() : cell.textContent || ".");
  const script = `[...document.querySelectorAll("[role=row]")].map((row) => [...row.children].map(${read}).join(""))`;
  return page.evaluate(script).then((rows) => rows.join("/"));
}

export const boardIs = (page, picture) => becomes(() => marks(page), picture);

/** The pages take turns, and each waits until all have the move. */
export async function play(pages, places) {
  for (const [index, place] of places.split(" ").entries()) {
    await cell(pages[index % pages.length], place).click();
    await Promise.all(pages.map((page) => cell(page, place).and(page.locator(".cell-last")).waitFor()));
  }
}

/** Opens a room from the home page, and returns its invitation. */
export async function invite(page) {
  await press(page, "Play a friend");
  return page.getByLabel("Invitation link").inputValue();
}

/** A started game: [the creator's page, the guest's page, the invitation]. */
export async function pair(user, { home = "/", choose, ...options } = {}) {
  const ada = await user(home, options);
  await choose?.(ada);
  const link = await invite(ada);
  const bo = await user(link, options);
  await Promise.all([statusIs(ada, "Turn: X"), statusIs(bo, "Turn: X")]);
  return [ada, bo, link];
}
