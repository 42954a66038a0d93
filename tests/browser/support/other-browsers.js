// Starts the system's Firefox and WebKit, which Playwright cannot drive because it needs builds of its own. Each is
// wrapped in the same few steps: `open(url)`, `text(selector)`, `click(selector)` and `close()`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";
import { Builder, By } from "selenium-webdriver";
import { findProgram, freePort } from "./system.js";
import { waitForValue } from "./wait.js";

/** Runs in the page. */
const readText = (selector) => document.querySelector(selector)?.textContent ?? null;

export async function startFirefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
  });
  const page = await browser.newPage();
  return {
    open: (url) => page.goto(url),
    text: (selector) => page.evaluate(readText, selector),
    click: (selector) => page.click(selector),
    close: () => browser.close(),
  };
}

/** WebKitGTK has no headless mode, so it gets a virtual display. */
export async function startWebKit() {
  const [xvfb, webDriver] = [findProgram("XVFB", "Xvfb"), findProgram("WEBKIT_DRIVER", "WebKitWebDriver")];
  const children = [
    spawn(xvfb, ["-displayfd", "1", "-screen", "0", "1280x800x24"], { stdio: ["ignore", "pipe", "ignore"] }),
  ];
  const stop = () => children.forEach((child) => child.kill());
  try {
    const [display] = await once(createInterface(children[0].stdout), "line", { signal: AbortSignal.timeout(30_000) });
    const port = await freePort();
    children.push(
      spawn(webDriver, [`--port=${port}`], { env: { ...process.env, DISPLAY: `:${display}` }, stdio: "ignore" }),
    );
    const url = `http://127.0.0.1:${port}`;
    await waitForValue(() => fetch(`${url}/status`).then((it) => it.status, String), 200);
    const driver = await new Builder().usingServer(url).withCapabilities({ browserName: "MiniBrowser" }).build();
    return {
      open: (address) => driver.get(address),
      text: (selector) => driver.executeScript(readText, selector),
      click: (selector) => driver.findElement(By.css(selector)).click(),
      close: () => driver.quit().finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
