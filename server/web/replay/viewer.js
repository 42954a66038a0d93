// A game move by move, with its review.

import { button, h, setText, takesKeys } from "../lib/dom.js";
import { Board } from "../components/board.js";
import { Seats } from "../components/seats.js";
import { detailOf, played, rulesOf, statusOf } from "../model/text.js";
import { reviewPanel } from "./review.js";

/** @import { Finding, State } from "protocol" */
/** @import { Visit } from "../main.js" */

/** Safari refuses more than 100 changes of address in 10 s, which a dragged slider would reach. */
const ADDRESS_DELAY_MS = 150;

/**
 * @param {Visit} visit
 * @param {State} record
 * @param {{ news?: HTMLElement, extras: HTMLElement[], moved: (move: number) => void }} host
 */
export function showGame(visit, record, { news, extras, moved }) {
  const [board, seats] = [new Board({}), new Seats()];
  const status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  const detail = h("p", { class: "detail" });
  const slider = h("input", { type: "range", min: 0, "aria-label": "Move", input: () => show(Number(slider.value)) });
  let [shown, timer] = [0, 0];
  /** @type {Finding | undefined} Set while its better line stands in for the rest of the game. */
  let detour;

  /** @param {number} move */
  function show(move) {
    if (detour && move <= detour.index) detour = undefined;
    const moves = detour ? [...record.moves.slice(0, detour.index), ...detour.better] : record.moves;
    shown = Math.max(0, Math.min(move, moves.length));
    const isEnd = !detour && shown === moves.length && record.status === "finished";
    const turn = moves[shown]?.seat ?? record.turn;
    const state = isEnd ? record : { ...record, moves: moves.slice(0, shown), line: [], winner: null, turn };
    board.draw({ state, hinted: detour ? undefined : review.findingAt(shown)?.better[0] });
    seats.draw(state);
    review.mark(detour ? detour.index + 1 : shown);

    const told = shown ? played(record, moves[shown - 1]) : "The empty board.";
    const place = detour
      ? `Better: ${shown - detour.index} of ${detour.better.length}`
      : `Move ${shown} of ${moves.length}`;
    setText(status, isEnd ? statusOf(record) : place);
    setText(detail, isEnd ? detailOf(record) : told);
    slider.max = String(moves.length);
    slider.value = String(shown);
    slider.setAttribute("aria-valuetext", `${place}. ${told}`);
    clearTimeout(timer);
    timer = setTimeout(() => visit.signal.aborted || moved(detour ? detour.index + 1 : shown), ADDRESS_DELAY_MS);
  }

  const review = reviewPanel(visit.link, record, (finding, isBetter) => {
    detour = isBetter ? finding : undefined;
    show(finding.index + 1);
  });
  const steps = stepButtons(visit, (by) => show(shown + by));
  if (new URLSearchParams(location.search).has("review")) review.start();
  show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : Infinity);
  document.title = "Replay · oxo";
  visit.show(
    h(
      "div",
      { class: "game" },
      h("div", { class: "headline" }, h("h1", { class: "rules" }, `${rulesOf(record)} · replay`), status, detail),
      seats.element,
      h("div", { class: "table" }, board.element),
      h("div", { class: "below" }, news, slider, steps, review.element, ...extras),
    ),
  );
}

/**
 * The buttons that step, and the keys that do the same.
 * @param {Visit} visit
 * @param {(by: number) => void} step
 */
function stepButtons({ signal }, step) {
  const steps = [
    { key: "Home", sign: "«", label: "Start", by: -Infinity },
    { key: "ArrowLeft", sign: "‹", label: "Back", by: -1 },
    { key: "ArrowRight", sign: "›", label: "Forward", by: 1 },
    { key: "End", sign: "»", label: "End", by: Infinity },
  ];
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const pressed = steps.find(({ key }) => key === event.key);
    if (!pressed || takesKeys(event.target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(pressed.by);
  };
  addEventListener("keydown", onKey, { signal });
  const buttons = steps.map(({ sign, label, by }) =>
    Object.assign(
      button(sign, () => step(by), "step"),
      { ariaLabel: label },
    ),
  );
  return h("div", { class: "buttons" }, ...buttons);
}
