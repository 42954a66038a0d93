// Steps and games that the tests of the variants share.

import { KNOWN_NAMES } from "../../../server/web/model/ruleset.js";
import { Client } from "./client.js";
import { cell, clickButton, waitForStatus, waitForText } from "./game.js";

/** A game of Ultimate in which the first player wins the top row of boards. The 5th move wins the top left one. */
export const ULTIMATE_WIN = "0-1 0-3 0-2 0-6 0-0 0-4 0-5 0-7 1-4 3-3 2-3 6-0 1-6 3-0 1-7 3-4 1-8";

/** A start after which Black, who is to move, would make two open threes at h8, the cell "7-7". */
export const BEFORE_DOUBLE_THREE = "f8a1g8c1h9e1h10g1";

export const labelOf = (page, position) => cell(page, position).getAttribute("aria-label");

/** The texts below the players' names, such as "Black, you". */
export const seatNotes = (page) => page.locator(".seat .title-block > small").allTextContents();

/** The numbers of the small boards that have this class, counted row by row from 0. */
export function smallBoardsWith(page, className) {
  const find = (boards, name) => boards.flatMap((board, index) => (board.classList.contains(name) ? [index] : []));
  return page.locator(".board .small-boards > *").evaluateAll(find, className);
}

/** Starts a game between a user in a browser, who moves first unless `first` says otherwise, and a client named Bo. */
export async function variantAgainstClient({ server, newUser }, settings, status, options = {}) {
  const bo = await Client.connect(server, { name: "Bo", variants: KNOWN_NAMES });
  const { room } = await bo.request({ type: "create", first: "opponent", ...settings });
  const page = await newUser(`/r/${room}`, options);
  await waitForStatus(page, status);
  return { page, bo, room };
}

/** Calls `visit(name, page)` at a board of each variant, and at the rules. */
export async function visitVariantScreens(page, visit) {
  for (const [name, query, status] of [
    ["swap2", "size=15&k=5&opening_rule=swap2&start=h8i9c2&clock=5+3", "Opening"],
    ["renju", `variant=renju&start=${BEFORE_DOUBLE_THREE}`, "Turn: Black"],
    ["gravity", "variant=gravity&size=20&rows=12&start=d1d2e1", "Turn: O"],
    ["ultimate", "variant=ultimate&start=b9d9c9g9a9", "Turn: O"],
  ]) {
    await page.goto(new URL(`/local?${query}`, page.url()).href);
    await waitForStatus(page, status);
    await visit(name, page);
  }
  await clickButton(page, "How to play");
  await waitForText(page, "three small boards in a row");
  await visit("rules", page);
}
