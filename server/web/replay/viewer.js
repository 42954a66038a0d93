// The viewer that steps through a recorded game, with a slider, buttons, keys, the list of moves and the review.
//
// The address ends in the number of moves shown, as in `#12`. On a better line its moves follow, as in `#11+h8i9`.

import { Board } from "../components/board.js";
import { MoveList } from "../components/move-list.js";
import { setTitle } from "../components/page.js";
import { rulesButton } from "../dialogs/rules-button.js";
import { Seats } from "../components/seats.js";
import { h, setText } from "../lib/dom.js";
import { navigate, urlOf } from "../lib/navigation.js";
import { describeMove, statusDetail, statusText } from "../model/game-text.js";
import { describeChoice } from "../model/opening.js";
import { isTaken } from "../model/predict.js";
import { startLength } from "../model/ruleset.js";
import { formatCell, formatRules } from "../model/text.js";
import { downloads } from "../study/downloads.js";
import { MoveTree } from "../study/move-tree.js";
import { addressOf, formatMoves, parseMoves } from "../study/position-address.js";
import { positionLink } from "../study/position-link.js";
import { stepButtons } from "../study/step-buttons.js";
import { threatNotes } from "./finding-text.js";
import { Practice } from "./practice.js";
import { reviewPanel } from "./review.js";
import { stateAfter } from "./state-after.js";

/** @import { Finding, State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

/**
 * @typedef {object} ViewerOptions
 * @property {string} path The page's address, without the move.
 * @property {string} [game] The id of a game on this server. Any other is shared as a position on the analysis board.
 * @property {object} [kept] What the page needs in `history.state` to survive a reload.
 * @property {string} [saved] The game's id in the library.
 * @property {HTMLElement[]} [notices] Shown above the controls.
 * @property {HTMLElement[]} extras Shown below them.
 */

export class Viewer {
  #shown = 0;
  /** @type {Pick<Finding, "index" | "better"> | undefined} The better line that replaces the rest of the game. */
  #variation;
  #board = new Board({});
  #seats = new Seats();
  #moves = new MoveList(() => this.#render());
  #status = h("p", { class: "status", "data-testid": "status", role: "status", "aria-live": "polite" });
  #detail = h("p", { class: "detail" });
  #comment = h("p", { class: "comment" });
  #slider = h("input", { type: "range", "aria-label": "Move", input: () => this.#show(Number(this.#slider.value)) });
  #analyse = h("a", { class: "button", click: (event) => this.#openAnalysis(event) }, "Analyse");
  #record;
  #options;
  #review;
  #practice;
  #link;

  /**
   * @param {PageContext} context
   * @param {State} record
   * @param {ViewerOptions} options
   */
  constructor(context, record, options) {
    this.#record = record;
    this.#options = options;
    this.#link = positionLink(context);
    const practice = new Practice(context.connection, record, (move) => {
      [this.#shown, this.#variation] = [move ?? this.#shown, undefined];
      this.#render();
    });
    this.#practice = practice;
    this.#review = reviewPanel(context.connection, record, {
      onShow: (move) => this.#show(move, null),
      onBetterLine: (finding) => this.#show(finding.index + 1, finding),
      onPractise: (findings) => {
        practice.start(findings);
        practice.element.scrollIntoView({ block: "nearest" });
        this.#board.focus();
      },
    });
    this.#board.confirmsTaps = false;
    this.#slider.min = String(this.#firstShown);
    this.#moves.list.addEventListener("click", ({ target }) => {
      const move = target instanceof HTMLElement && target.dataset.move;
      if (move) this.#show(Number(move), null);
    });
    const steps = stepButtons(context, (by) => this.#show(this.#shown + by));
    steps.append(this.#analyse);
    const { title, event, date } = record.notes ?? {};
    const caption = [formatRules(record), title, event, date, "replay"].filter(Boolean).join(" · ");
    const files = downloads(record, { game: options.game, whole: () => record, shown: () => this.#shownGame() });
    const controls = [this.#slider, steps, this.#comment, practice.element, this.#moves.element, this.#review.element];
    const page = h(
      "div",
      { class: "game study replay" },
      h(
        "div",
        { class: "headline" },
        h("h1", { class: "caption" }, caption),
        this.#status,
        this.#detail,
        rulesButton(context, () => record),
      ),
      this.#seats.element,
      this.#board.frame,
      h(
        "div",
        { class: "controls" },
        ...(options.notices ?? []),
        ...controls,
        ...options.extras,
        this.#link.element,
        files,
      ),
    );
    if (new URLSearchParams(location.search).has("review")) this.#review.start();
    this.#showAddress();
    setTitle("Replay");
    context.show(page);
    // The list can scroll to its move only once it is on the page.
    this.#moves.showCurrent();
  }

  get #firstShown() {
    return Math.min(startLength(this.#record), this.#record.moves.length);
  }

  #showAddress() {
    const [, count, line] = /^#(\d+)(?:\+(\w+))?$/.exec(location.hash) ?? [];
    const [index, { moves }] = [count ? Number(count) : Infinity, this.#record];
    const better =
      line && index >= this.#firstShown && moves[index] ? parseMoves(this.#record, line, moves[index].seat).moves : [];
    const isFree = better.every((move, place) => !isTaken([...moves.slice(0, index), ...better.slice(0, place)], move));
    if (better.length && isFree) this.#show(index + better.length, { index, better });
    else this.#show(index);
  }

  /**
   * Shows the position after this many moves.
   * @param {number} move
   * @param {Pick<Finding, "index" | "better"> | null} [variation] The line to be on from now, or null for the game.
   */
  #show(move, variation = this.#variation) {
    if (this.#practice.view) this.#practice.start([]);
    this.#variation = variation && move > variation.index ? variation : undefined;
    this.#shown = Math.max(this.#firstShown, Math.min(move, this.#line().length));
    this.#render();
  }

  /** The moves of the game, or of the better line. */
  #line() {
    const [{ moves }, variation] = [this.#record, this.#variation];
    return variation ? [...moves.slice(0, variation.index), ...variation.better] : moves;
  }

  #render() {
    const [record, variation, shown, moves] = [this.#record, this.#variation, this.#shown, this.#line()];
    const isEnd = !variation && shown === moves.length && record.status === "finished";
    const state = isEnd ? record : stateAfter(record, moves, shown, variation?.index ?? shown);
    const [finding, task] = [variation ? undefined : this.#review.findingAt(shown), this.#practice.view];
    // Only a board that can be played takes the arrow keys for itself.
    this.#board.callbacks.onPlay = task?.mover === undefined ? undefined : (cell) => this.#practice.guess(cell);
    this.#board.render(task ?? { state, hinted: finding?.better[0], notes: threatNotes(finding) });
    this.#seats.render(state);
    this.#moves.render(state, this.#moveEntries());
    this.#review.highlight(variation ? variation.index + 1 : shown);
    this.#review.element.classList.toggle("is-covered", Boolean(task));

    const [time, stones] = [variation ? undefined : record.times_ms?.[shown - 1], record.setup_stones ?? 0];
    const description =
      describeStep(state) + (time ? ` It took ${time < 1000 ? `${time} ms` : `${(time / 1000).toFixed(1)} s`}.` : "");
    const progress = variation
      ? `Better: ${shown - variation.index} of ${variation.better.length}`
      : `Move ${shown - stones} of ${moves.length - stones}`;
    setText(this.#status, isEnd ? statusText(record) : progress);
    setText(this.#detail, isEnd ? statusDetail(record) : description);
    setText(this.#comment, variation ? "" : describeNotes(record, shown));
    this.#slider.max = String(moves.length);
    this.#slider.value = String(shown);
    this.#slider.setAttribute("aria-valuetext", `${progress}. ${description}`);

    const { path, game, kept = {} } = this.#options;
    const own = `${path}#${variation ? `${variation.index}+${formatMoves(record, moves.slice(variation.index, shown))}` : shown}`;
    const { tree, node } = this.#asTree();
    const onBoard = addressOf(tree.stateAt(node));
    this.#analyse.href = urlOf(onBoard);
    this.#link.update(own, () => kept, game ? own : onBoard);
  }

  #moveEntries() {
    const [record, stones] = [this.#record, this.#record.setup_stones ?? 0];
    const [current, commented] = [
      this.#variation ? this.#variation.index + 1 : this.#shown,
      new Set(record.notes?.comments?.map(({ at }) => at)),
    ];
    return record.moves.slice(stones).map((cell, index) => {
      const move = stones + index + 1;
      const isFault = !this.#practice.view && this.#review.findingAt(move);
      const attributes = {
        ...{ type: "button", tabindex: -1, "data-number": index + 1, "data-move": move },
        class: `${isFault ? "is-fault" : ""} ${commented.has(move) ? "has-comment" : ""}`,
        "aria-current": move === current && "step",
      };
      return h("li", {}, h("button", attributes, `${formatCell(record, cell)}${isFault ? "?" : ""}`));
    });
  }

  /** The game as the analysis board has it, with any better line as a variation, and the position that is shown. */
  #asTree() {
    const from = this.#variation?.index ?? this.#shown;
    const { tree, node: branch } = MoveTree.at(this.#record, from);
    let node = branch;
    const line = (this.#variation?.better ?? []).map((move) => (node = tree.play(node, move)));
    return { tree, node: line[this.#shown - from - 1] ?? branch };
  }

  #shownGame() {
    const { tree, node } = this.#asTree();
    return !this.#variation && this.#shown === this.#record.moves.length ? this.#record : tree.stateAt(node);
  }

  /**
   * The link has only the position. A plain click takes the whole game along.
   * @param {MouseEvent} event
   */
  #openAnalysis(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { tree, node } = this.#asTree();
    // An analysis has no opening rule, start or dropout, so it must not take the place of a saved game that has.
    const { opening_rule, start, retired } = this.#record;
    const saved = opening_rule || start || retired?.length ? undefined : this.#options.saved;
    navigate(addressOf(tree.stateAt(node)), { study: { ...tree.toRecord(node), saved } });
  }
}

/**
 * The comment on a position, and a word about the variations that begin there.
 * @param {State} record
 * @param {number} position
 */
function describeNotes(record, position) {
  const { comments = [], variations = [] } = record.notes ?? {};
  const others = variations.filter(({ from }) => from === position).map((cell) => formatCell(record, cell));
  const note = others.length > 0 && `Analyse has variations from here: ${others.join(", ")}.`;
  return [comments.find(({ at }) => at === position)?.text, note].filter(Boolean).join("\n");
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
