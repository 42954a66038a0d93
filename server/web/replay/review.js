// The panel for the engine's review of a game: the graph of the chances, and the list of findings.

import { button, h, setChildren, setText } from "../lib/dom.js";
import { startLength } from "../model/ruleset.js";
import { gameFields } from "../study/engine-request.js";
import { chancesGraph } from "./chances-graph.js";
import { describeFinding, findingTitle } from "./finding-text.js";

/** @import { Finding, State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

const NOTHING_FOUND =
  "The review found no missed win, losing move or large mistake. A game can be lost by small steps, or from the start.";
const NOTHING_FOUND_AMONG_MANY =
  "Nobody missed a win or a block in one move. With three or more players, that is all that a review looks for.";

/**
 * @param {Connection} connection
 * @param {State} record
 * @param {object} callbacks
 * @param {(move: number) => void} callbacks.onShow Shows the game after this many moves.
 * @param {(finding: Finding) => void} callbacks.onBetterLine
 * @param {(findings: Finding[]) => void} callbacks.onPractise
 */
export function reviewPanel(connection, record, { onShow, onBetterLine, onPractise }) {
  /** @type {Finding[]} */
  let findings = [];
  /** @type {ReturnType<typeof chancesGraph> | undefined} */
  let graph;
  const list = h("ul", { class: "findings" });
  const message = h("p", { class: "message", role: "status" });
  const startButton = button("Review the game", start, "primary");
  const isBeingPlayed = record.you.length > 0 && record.status !== "finished";

  async function start() {
    startButton.hidden = true;
    setText(message, "Reviewing…");
    const reply = await connection.request({ type: "review", ...gameFields(record), turn: undefined, chances: true });
    startButton.hidden = reply.type === "reviewed";
    if (reply.type === "error") setText(message, reply.message);
    if (reply.type !== "reviewed") return;
    findings = reply.findings;
    graph = chancesGraph(record, reply, onShow);
    // A player practises their own moves, if they made any errors.
    const own = findings.filter(({ index }) => record.you.includes(record.moves[index].seat));
    const practise = button("Find the better move", () => onPractise(own.length ? own : findings));
    message.before(graph.element, ...(findings.length ? [practise] : []));
    setText(message, findings.length ? "" : record.seats.length > 2 ? NOTHING_FOUND_AMONG_MANY : NOTHING_FOUND);
    setChildren(list, ...findings.map(findingRow));
    const decisive = findings.find((it) => it.turning_point) ?? findings.at(-1);
    onShow(decisive ? decisive.index + 1 : record.moves.length);
  }

  /** @param {Finding} finding */
  function findingRow(finding) {
    return h(
      "li",
      { class: "finding" },
      h("b", {}, findingTitle(record, finding)),
      finding.turning_point && h("p", { class: "turning-point" }, "The game turned here."),
      h("p", {}, describeFinding(record, finding)),
      h(
        "div",
        { class: "buttons" },
        button("Show the move", () => onShow(finding.index + 1)),
        button("Better line", () => onBetterLine(finding)),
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
     * Marks a move in the graph, and highlights any finding about it. Moves are numbered from 1.
     * @param {number} move
     */
    highlight(move) {
      graph?.show(move);
      findings.forEach(({ index }, position) =>
        list.children[position].setAttribute("aria-current", String(index + 1 === move)),
      );
    },
  };
}
