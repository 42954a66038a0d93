// `/w/ROOM-N#MOVE`: one game, move by move.

import { rename, urlOf } from "../address.js";
import { button, h, setText, takesKeys } from "../dom.js";
import { Board } from "../parts/board.js";
import { Seats } from "../parts/seats.js";
import { detailOf, played, rulesOf, statusOf } from "../words.js";
import { missingPage } from "./missing.js";

/** @import { Visit } from "../main.js" */

/** Safari refuses more than 100 changes of address in 10 s, which a dragged slider would reach. */
const ADDRESS_DELAY_MS = 150;

/**
 * @param {Visit} visit
 * @param {string} game
 */
export async function replayPage(visit, game) {
  const record = await visit.link.ask({ type: "replay", game });
  if (visit.signal.aborted) return;
  if (record.type !== "record") return missingPage(visit);
  const [last, isOver] = [record.moves.length, record.status === "finished"];
  const [board, seats] = [new Board({}), new Seats()];
  const status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  const detail = h("p", { class: "detail" });
  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Move",
    input: () => show(Number(slider.value)),
  });
  let [shown, timer] = [0, 0];

  /** @param {number} move */
  const show = (move) => {
    shown = Math.max(0, Math.min(move, last));
    const isEnd = shown === last && isOver;
    const state = isEnd
      ? record
      : {
          ...record,
          moves: record.moves.slice(0, shown),
          line: [],
          winner: null,
          turn: record.moves[shown]?.seat ?? record.turn,
        };
    board.draw({ state });
    seats.draw(state);
    const told = shown ? played(record, record.moves[shown - 1]) : "The empty board.";
    setText(status, isEnd ? statusOf(record) : `Move ${shown} of ${last}`);
    setText(detail, isEnd ? detailOf(record) : told);
    slider.value = String(shown);
    slider.setAttribute("aria-valuetext", `Move ${shown}. ${told}`);
    clearTimeout(timer);
    timer = setTimeout(
      () => visit.signal.aborted || rename(`w/${record.room}-${record.game}#${shown}`),
      ADDRESS_DELAY_MS,
    );
  };

  /** @type {[key: string, sign: string, label: string, target: () => number][]} */
  const steps = [
    ["Home", "«", "Start", () => 0],
    ["ArrowLeft", "‹", "Back", () => shown - 1],
    ["ArrowRight", "›", "Forward", () => shown + 1],
    ["End", "»", "End", () => last],
  ];
  const buttons = steps.map(([, sign, label, target]) =>
    Object.assign(
      button(sign, () => show(target()), "step"),
      { ariaLabel: label },
    ),
  );
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const step = steps.find(([key]) => key === event.key);
    if (!step || takesKeys(event.target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(step[3]());
  };
  addEventListener("keydown", onKey, { signal: visit.signal });

  const toRoom = h(
    "a",
    { class: "button", href: urlOf(`${record.you.length ? "r" : "w"}/${record.room}`) },
    "Go to the room",
  );
  show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : last);
  document.title = "Replay · oxo";
  visit.show(
    h(
      "div",
      { class: "game" },
      h("div", { class: "headline" }, h("h1", { class: "rules" }, `${rulesOf(record)} · replay`), status, detail),
      seats.element,
      h("div", { class: "table" }, board.element),
      h(
        "div",
        { class: "below" },
        slider,
        h("div", { class: "buttons" }, ...buttons),
        toRoom,
        h("p", { class: "quiet" }, "Arrow keys step. This page's address points at the move shown."),
      ),
    ),
  );
}
