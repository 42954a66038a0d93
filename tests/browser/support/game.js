// Steps that drive a page as a user would, and wait for what it shows. A cell's position is written "ROW-COL".

import { waitForValue } from "./wait.js";

/** Five moves on 3×3, with which the first player completes the top row. */
export const FIRST_PLAYER_WINS = "0-0 1-0 0-1 1-1 0-2";

export const cell = (page, position) => page.getByTestId(`cell-${position}`);
export const clickButton = (page, name) => clickWhenReady(page.getByRole("button", { name, exact: true }));
export const waitForText = (page, text) => page.getByText(text).first().waitFor();
export const waitForStatus = (page, text) => waitForValue(() => page.getByTestId("status").textContent(), text);

/** Playwright waits for a control that ignores taps by itself, but looks again so seldom that the tests would be slow. */
async function clickWhenReady(control) {
  await waitForValue(() => control.isEnabled(), true);
  await control.click();
}

/** The board as text, row by row, as in "X.O/.../...". A move that the server has not confirmed is in lower case. */
export function readBoard(page) {
  const read = (cell) => (cell.matches(".cell-pending") ? cell.textContent.toLowerCase() : cell.textContent || ".");
  const script = `[...document.querySelectorAll("[role=row]")].map((row) => [...row.children].map(${read}).join(""))`;
  return page.evaluate(script).then((rows) => rows.join("/"));
}

export const waitForBoard = (page, picture) => waitForValue(() => readBoard(page), picture);

/** Plays the moves with the pages taking turns. After each move, waits until every page shows it. */
export async function playMoves(pages, positions) {
  for (const [index, position] of positions.split(" ").entries()) {
    await cell(pages[index % pages.length], position).click();
    await Promise.all(pages.map((page) => cell(page, position).and(page.locator(".cell-last")).waitFor()));
  }
}

/** Creates a room from the home page, and returns its invitation link. */
export async function createInvitation(page) {
  await clickButton(page, "Play a friend");
  return page.getByLabel("Invitation link").inputValue();
}

/**
 * Starts a game between two new users, and returns the creator's page, the guest's page and the invitation link.
 * `configure(page)` can change the settings on the home page first.
 */
export async function startGame(newUser, { home = "/", configure, ...options } = {}) {
  const ada = await newUser(home, options);
  await configure?.(ada);
  const link = await createInvitation(ada);
  const bo = await newUser(link, options);
  await Promise.all([waitForStatus(ada, "Turn: X"), waitForStatus(bo, "Turn: X")]);
  return [ada, bo, link];
}

/** Waits for a text in the notice area, and returns the notice that has it. */
export async function waitForNotice(page, text) {
  const notice = page.locator(".notice").filter({ hasText: text });
  await notice.waitFor();
  return notice;
}

/** Runs in the page, and simulates the tab being hidden or shown. */
export function setHidden(hidden) {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

/** Runs in the page, and collects the pitch of each tone in `window.pitches` in place of playing it. */
export function recordTones() {
  window.pitches = [];
  OscillatorNode.prototype.start = function () {
    window.pitches.push(this.frequency.value);
  };
  OscillatorNode.prototype.stop = () => {};
}
