// The test fixture. The tests of one file share a Chromium, and each test gets a server of its own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Proxy } from "./proxy.js";
import { Server } from "./server.js";
import { findProgram } from "./system.js";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

// A page from lan.test is not a secure context, just like one from an address on a local network.
const args = ["--host-resolver-rules=MAP lan.test 127.0.0.1", "--no-proxy-server"];
const browser = await chromium.launch({
  // The headless shell is preferred because it builds no window for each profile, so the tests take much less CPU.
  executablePath: findProgram("CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
  args,
});
after(() => browser.close());

/**
 * Declares a test that also fails on any uncaught error in a page, and on any violation of the content security policy.
 * `body` receives the running `server`, `newUser(url, options)`, which opens a page in a new browser profile, and
 * `startProxy()`, which puts a `Proxy` in front of the server.
 */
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
      // A service worker's requests would escape `page.route`, so it runs only in the tests that allow it.
      const defaults = { viewport: { width: 1280, height: 800 }, serviceWorkers: "block" };
      const context = await browser.newContext({ ...defaults, ...options });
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
