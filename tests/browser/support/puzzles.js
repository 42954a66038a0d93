// Steps that solve puzzles on a page.

import { cell, waitForStatus } from "./game.js";
import { waitForValue } from "./wait.js";

/** A puzzle with its own moves as "ROW-COL" in `winning`. Asking for those counts against `client`, not the user. */
export async function lookUpPuzzle(client, query) {
  const { puzzle } = await client.request({ type: "puzzle", ...query });
  const reply = await client.request({ type: "solve", puzzle, help: "solution" });
  return { ...reply, winning: reply.shown.filter((_, index) => index % 2 === 0).map((at) => at.join("-")) };
}

/** Plays these moves with the keyboard, each once the defence is on the board, and waits for the puzzle to be solved. */
export async function solve(page, moves) {
  for (const [index, position] of moves.entries()) {
    await cell(page, position).press("Enter");
    const left = moves.length - index - 1;
    if (left > 0) await page.getByText(left === 1 ? "Now win at once" : `Now win in ${left}`).waitFor();
  }
  await waitForStatus(page, "Solved!");
}

/** Waits for one of the figures beside a puzzle. */
export const waitForFigure = (page, term, value) =>
  waitForValue(() => page.locator(`dt:text-is("${term}") + dd`).textContent(), value);
