// The viewer that steps through a recorded game, with a slider, buttons, keys and the review panel.

import { Board } from "../components/board.js";
import { setTitle } from "../components/page.js";
import { rulesButton } from "../components/rules-button.js";
import { Seats } from "../components/seats.js";
import { button, h, handlesOwnKeys, setText } from "../lib/dom.js";
import { describeMove, statusDetail, statusText } from "../model/game-text.js";
import { describeChoice } from "../model/opening.js";
import { startLength } from "../model/ruleset.js";
import { formatRules } from "../model/text.js";
import { reviewPanel } from "./review.js";
import { stateAfter } from "./state-after.js";

/** @import { Finding, State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/** URL updates are debounced, because Safari allows only 100 in 10 s and a dragged slider would exceed that. */
const URL_UPDATE_DELAY_MS = 150;

/**
 * @param {PageContext} context
 * @param {State} record
 * @param {object} options
 * @param {HTMLElement[]} options.extras Shown below the controls.
 * @param {(move: number) => void} options.onStep Called with the move that is shown, to put it in the URL.
 */
export function showViewer(context, record, { extras, onStep }) {
  const firstShown = Math.min(startLength(record), record.moves.length);
  const board = new Board({});
  const seats = new Seats();
  const status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  const detail = h("p", { class: "detail" });
  const slider = h("input", {
    type: "range",
    min: firstShown,
    "aria-label": "Move",
    input: () => showMove(Number(slider.value)),
  });
  let shown = 0;
  let timer = 0;
  /** @type {Finding | undefined} The finding whose better line is shown instead of the rest of the game. */
  let variation;

  /**
   * Shows the position after this many moves.
   * @param {number} move
   */
  function showMove(move) {
    if (variation && move <= variation.index) variation = undefined;
    const moves = variation ? [...record.moves.slice(0, variation.index), ...variation.better] : record.moves;
    shown = Math.max(firstShown, Math.min(move, moves.length));
    const isEnd = !variation && shown === moves.length && record.status === "finished";
    const state = isEnd ? record : stateAfter(record, moves, shown, variation?.index ?? shown);
    board.render({ state, hinted: variation ? undefined : review.findingAt(shown)?.better[0] });
    seats.render(state);
    review.highlight(variation ? variation.index + 1 : shown);

    const time = variation ? undefined : record.times_ms?.[shown - 1];
    const description =
      describeStep(state) + (time ? ` It took ${time < 1000 ? `${time} ms` : `${(time / 1000).toFixed(1)} s`}.` : "");
    const progress = variation
      ? `Better: ${shown - variation.index} of ${variation.better.length}`
      : `Move ${shown} of ${moves.length}`;
    setText(status, isEnd ? statusText(record) : progress);
    setText(detail, isEnd ? statusDetail(record) : description);
    slider.max = String(moves.length);
    slider.value = String(shown);
    slider.setAttribute("aria-valuetext", `${progress}. ${description}`);
    clearTimeout(timer);
    timer = setTimeout(
      () => context.signal.aborted || onStep(variation ? variation.index + 1 : shown),
      URL_UPDATE_DELAY_MS,
    );
  }

  const review = reviewPanel(context.connection, record, (finding, isBetter) => {
    variation = isBetter ? finding : undefined;
    showMove(finding.index + 1);
  });
  const steps = stepButtons(context, (by) => showMove(shown + by));
  if (new URLSearchParams(location.search).has("review")) review.start();
  showMove(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : Infinity);
  setTitle("Replay");
  context.show(
    h(
      "div",
      { class: "game replay" },
      h(
        "div",
        { class: "headline" },
        h("h1", { class: "caption" }, `${formatRules(record)} · replay`),
        status,
        detail,
        rulesButton(context, () => record),
      ),
      seats.element,
      board.frame,
      h("div", { class: "controls" }, slider, steps, review.element, ...extras),
    ),
  );
}

/**
 * Describes the last move of a state, and any choice that followed it.
 * @param {State} state
 */
function describeStep(state) {
  const { moves, chosen = [] } = state;
  const last = moves.at(-1);
  if (!last) return "The empty board.";
  const move =
    moves.length > startLength(state) ? describeMove(state, last, moves.length - 1) : "The starting position.";
  return [move, ...chosen.filter((it) => it.moves === moves.length).map((it) => describeChoice(state, it))].join(" ");
}

/**
 * Returns the buttons that step through the game, and binds the keys that do the same.
 * @param {PageContext} context
 * @param {(by: number) => void} step
 */
function stepButtons({ signal }, step) {
  const steps = [
    { key: "Home", icon: "«", label: "Start", by: -Infinity },
    { key: "ArrowLeft", icon: "‹", label: "Back", by: -1 },
    { key: "ArrowRight", icon: "›", label: "Forward", by: 1 },
    { key: "End", icon: "»", label: "End", by: Infinity },
  ];
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const pressed = steps.find(({ key }) => key === event.key);
    if (!pressed || handlesOwnKeys(event.target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(pressed.by);
  };
  addEventListener("keydown", onKey, { signal });
  const buttons = steps.map(({ icon, label, by }) =>
    Object.assign(
      button(icon, () => step(by), "step"),
      { ariaLabel: label },
    ),
  );
  return h("div", { class: "buttons" }, ...buttons);
}
