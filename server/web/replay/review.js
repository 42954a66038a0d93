// The engine's review of a game: the moves at which it turned.

import { button, fill, h, setText } from "../lib/dom.js";
import { nameOf, placeOf, prospectsOf } from "../model/text.js";

/** @import { Fault, Finding, State } from "protocol" */
/** @import { Link } from "../net/connection.js" */

const NOTHING_FOUND =
  "The review found no missed win, losing move or large mistake. A game can be lost by small steps, or from the start.";

/** @type {Record<Fault, string>} */
const FAULTS = { missed_win: "missed a win", losing_move: "made a losing move", mistake: "made a mistake" };

/**
 * @param {Link} link
 * @param {State} record
 * @param {(finding: Finding, isBetter: boolean) => void} visit Shows the move, or the line that was better.
 */
export function reviewPanel(link, record, visit) {
  /** @type {Finding[]} */
  let findings = [];
  const list = h("ul", { class: "findings" });
  const remark = h("p", { class: "remark", role: "status" });
  const ask = button("Review the game", start, "primary");
  const isBeingPlayed = record.you.length > 0 && record.status !== "finished";

  async function start() {
    const { size, k, exact, seats, moves } = record;
    ask.hidden = true;
    setText(remark, "Reviewing…");
    const answer = await link.ask({ type: "review", size, k, exact, players: seats.length, moves });
    ask.hidden = answer.type === "review";
    if (answer.type === "error") setText(remark, answer.message);
    if (answer.type !== "review") return;
    findings = answer.findings;
    setText(remark, findings.length ? "" : NOTHING_FOUND);
    fill(list, ...findings.map(row));
    const decisive = findings.at(-1);
    if (decisive) visit(decisive, false);
  }

  /** @param {Finding} finding */
  function row(finding) {
    const { index, fault, before, after, better } = finding;
    const outcome = after ? `That leaves ${prospectsOf(after)}. ` : "";
    return h(
      "li",
      { class: "finding" },
      h("b", {}, `Move ${index + 1}: ${nameOf(record, record.moves[index].seat)} ${FAULTS[fault]}`),
      h("p", {}, `${outcome}Better was ${placeOf(better[0])}, for ${prospectsOf(before)}.`),
      h(
        "div",
        { class: "buttons" },
        button("Show the move", () => visit(finding, false)),
        button("Better line", () => visit(finding, true)),
      ),
    );
  }

  return {
    element: h("div", { class: "stack", hidden: isBeingPlayed || record.moves.length === 0 }, ask, remark, list),
    start: () => void (isBeingPlayed || start()),
    findingAt: (/** @type {number} */ move) => findings.find(({ index }) => index + 1 === move),
    /** @param {number} move */
    mark(move) {
      findings.forEach(({ index }, place) =>
        list.children[place].setAttribute("aria-current", String(index + 1 === move)),
      );
    },
  };
}
