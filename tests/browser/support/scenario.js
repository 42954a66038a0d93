// One browser for a file's tests, and for each test a server and as many separate users as it wants.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Proxy } from "./proxy.js";
import { Server } from "./server.js";
import { waitForValue } from "./wait.js";

export { waitForValue };

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
export const FIRST_PLAYER_WINS = "0-0 1-0 0-1 1-1 0-2";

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
    const pageErrors = [];
    const contexts = [];
    t.after(async () => {
      await Promise.all(contexts.map((context) => context.close()));
      await server.remove();
    });
    const newUser = async (url, { initScript, ...options } = {}) => {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
      contexts.push(context);
      context.setDefaultTimeout(20_000);
      context.on("weberror", (error) => pageErrors.push(error.error().stack));
      context.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && pageErrors.push(line.text()));
      if (initScript) await context.addInitScript(initScript);
      const page = await context.newPage();
      await page.goto(url.startsWith("/") ? server.url + url : url);
      return page;
    };
    const startProxy = async () => {
      const proxy = await new Proxy().start(server.port);
      t.after(() => proxy.close());
      return proxy;
    };
    await body({ server, newUser, startProxy });
    assert.deepEqual(pageErrors, []);
  });
}

export const cell = (page, position) => page.getByTestId(`cell-${position}`);
export const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const waitForText = (page, text) => page.getByText(text).first().waitFor();
export const waitForStatus = (page, text) => waitForValue(() => page.getByTestId("status").textContent(), text);

/** The marks that the server has confirmed, as in "X.O/.../...". A pending one is in lower case. */
export function readBoard(page) {
  const read = (cell) => (cell.matches(".cell-pending") ? cell.textContent.toLowerCase() : cell.textContent || ".");
  const script = `[...document.querySelectorAll("[role=row]")].map((row) => [...row.children].map(${read}).join(""))`;
  return page.evaluate(script).then((rows) => rows.join("/"));
}

export const waitForBoard = (page, picture) => waitForValue(() => readBoard(page), picture);

/** The pages take turns, and each waits until all have the move. */
export async function playMoves(pages, positions) {
  for (const [index, position] of positions.split(" ").entries()) {
    await cell(pages[index % pages.length], position).click();
    await Promise.all(pages.map((page) => cell(page, position).and(page.locator(".cell-last")).waitFor()));
  }
}

/** Opens a room from the home page, and returns its invitation. */
export async function createInvitation(page) {
  await clickButton(page, "Play a friend");
  return page.getByLabel("Invitation link").inputValue();
}

/** A started game: [the creator's page, the guest's page, the invitation]. */
export async function startGame(newUser, { home = "/", configure, ...options } = {}) {
  const ada = await newUser(home, options);
  await configure?.(ada);
  const link = await createInvitation(ada);
  const bo = await newUser(link, options);
  await Promise.all([waitForStatus(ada, "Turn: X"), waitForStatus(bo, "Turn: X")]);
  return [ada, bo, link];
}
