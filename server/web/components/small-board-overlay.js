// The layer over a board that is divided into small boards. It frames each, lights those that may be played, covers a
// won one with its winner's mark, and shows where a move would send the opponent. The cells' labels say the same.

import { h } from "../lib/dom.js";
import { SmallBoards } from "../model/small-boards.js";
import { seatSymbol } from "../model/text.js";
import { markClass } from "./mark.js";

/** @import { State } from "protocol" */
/** @import { Cell } from "./cell-appearance.js" */

/**
 * Returns one element for each small board, and none if the game has no small boards.
 * @param {State} state
 * @param {Cell | undefined} previewed The cell that the user is about to play.
 */
export function smallBoardCovers(state, previewed) {
  const boards = SmallBoards.of(state);
  if (!boards) return [];
  const next = previewed ? boards.nextAfter(previewed) : [];
  const winning = state.line?.map(([row, col]) => boards.indexOf({ row, col })) ?? [];
  return boards.all.map((board) => {
    const winner = boards.decided.get(board)?.winner;
    const symbol = typeof winner === "number" ? seatSymbol(state, winner) : undefined;
    const classes = [
      boards.playable.includes(board) && "is-lit",
      next.includes(board) && "is-next",
      winning.includes(board) && "is-winning",
      boards.decided.has(board) && "is-decided",
      symbol && markClass(symbol, winner ?? 0),
    ];
    return h("span", { class: classes.filter(Boolean).join(" "), "data-symbol": symbol });
  });
}
