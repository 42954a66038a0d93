// The panel for the engine's review of a game. It lists the findings: missed wins, losing moves and large mistakes.

import { button, h, setChildren, setText } from "../lib/dom.js";
import { rulesetOf, startLength } from "../model/ruleset.js";
import { lineLost } from "../model/state.js";
import { describeVerdict, formatCell, seatName } from "../model/text.js";

/** @import { Fault, Finding, State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

const NOTHING_FOUND =
  "The review found no missed win, losing move or large mistake. A game can be lost by small steps, or from the start.";
const NOTHING_FOUND_AMONG_MANY =
  "Nobody missed a win in one move. With three or more players, that is all that a review looks for.";

/** @type {Record<Fault, string>} */
const FAULT_TEXTS = { missed_win: "missed a win", losing_move: "made a losing move", mistake: "made a mistake" };

/**
 * @param {Connection} connection
 * @param {State} record
 * @param {(finding: Finding, isBetter: boolean) => void} onShow Shows the move that was played, or the better line.
 */
export function reviewPanel(connection, record, onShow) {
  /** @type {Finding[]} */
  let findings = [];
  const list = h("ul", { class: "findings" });
  const message = h("p", { class: "message", role: "status" });
  const startButton = button("Review the game", start, "primary");
  const isBeingPlayed = record.you.length > 0 && record.status !== "finished";

  async function start() {
    const { seats, moves, chosen } = record;
    startButton.hidden = true;
    setText(message, "Reviewing…");
    const reply = await connection.request({
      type: "review",
      ...rulesetOf(record),
      players: seats.length,
      moves,
      chosen,
    });
    startButton.hidden = reply.type === "review";
    if (reply.type === "error") setText(message, reply.message);
    if (reply.type !== "review") return;
    findings = reply.findings;
    setText(message, findings.length ? "" : seats.length > 2 ? NOTHING_FOUND_AMONG_MANY : NOTHING_FOUND);
    setChildren(list, ...findings.map(findingRow));
    const decisive = findings.at(-1);
    if (decisive) onShow(decisive, false);
  }

  /** @param {Finding} finding */
  function findingRow(finding) {
    const { index, fault, before, after, better } = finding;
    const endsGame = lineLost(record) && index === record.moves.length - 1;
    const outcome = endsGame ? "That completes a line. " : after ? `That leaves ${describeVerdict(after)}. ` : "";
    return h(
      "li",
      { class: "finding" },
      h("b", {}, `Move ${index + 1}: ${seatName(record, record.moves[index].seat)} ${FAULT_TEXTS[fault]}`),
      h("p", {}, `${outcome}Better was ${formatCell(better[0])}, for ${describeVerdict(before)}.`),
      h(
        "div",
        { class: "buttons" },
        button("Show the move", () => onShow(finding, false)),
        button("Better line", () => onShow(finding, true)),
      ),
    );
  }

  return {
    element: h(
      "div",
      { class: "stack", hidden: isBeingPlayed || record.moves.length <= startLength(record) },
      startButton,
      message,
      list,
    ),
    start: () => void (isBeingPlayed || start()),
    findingAt: (/** @type {number} */ move) => findings.find(({ index }) => index + 1 === move),
    /**
     * Highlights the finding about this move, if there is one. Moves are numbered from 1.
     * @param {number} move
     */
    highlight(move) {
      findings.forEach(({ index }, position) =>
        list.children[position].setAttribute("aria-current", String(index + 1 === move)),
      );
    },
  };
}
