// The engine's best lines for the position that is shown, which deepen while the user looks at it.

import { button, checkbox, h, setText } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { getStored, setStored } from "../lib/storage.js";
import { formatCell } from "../model/text.js";
import { describeRefusal, gameFields } from "../study/engine-request.js";

/** @import { Analysis, State, Verdict } from "protocol" */
/** @import { Cell, CellNote } from "../components/cell-appearance.js" */
/** @import { PageContext } from "../components/page.js" */

/** A position is searched once it has been shown for this long, so that stepping past it costs nothing. */
const DELAY_MS = 120;
const SHOWN_MOVES = 10;
const COMPETING = "The engine is off while you have a rated game, or one in a tournament.";

/** Numbers the searches. It outlives a page, whose last search may report after the next page has begun one. */
let lastSearch = 0;

export class EnginePanel {
  #switch = checkbox("Engine", getStored("engine") !== "off");
  #status = h("span", { class: "muted" });
  #list = h("ol", { class: "engine-lines", "aria-label": "Best lines" });
  #again = button("Think more", () => this.#search(), "plain");
  element = h(
    "div",
    { class: "engine card" },
    h("div", { class: "engine-head" }, this.#switch[0], this.#status, this.#again),
    this.#list,
  );
  /** @type {{ state: State, mover: string } | undefined} */
  #position;
  /** @type {Analysis["lines"]} */
  #lines = [];
  #isSearching = false;
  #timer = 0;
  #context;

  /**
   * @param {PageContext} context
   * @param {object} callbacks
   * @param {() => void} callbacks.onChange Called when `notes` has changed.
   * @param {(cell: Cell) => void} callbacks.onPlay
   */
  constructor(context, callbacks) {
    const { connection, player, signal } = context;
    this.#context = context;
    this.callbacks = callbacks;
    this.#switch[1].addEventListener("change", () => {
      setStored("engine", this.#switch[1].checked ? "on" : "off");
      this.#restart();
    });
    this.#list.addEventListener("click", ({ target }) => {
      const index = target instanceof Element ? target.closest("button")?.dataset.line : undefined;
      const [row, col] = this.#lines[Number(index)]?.moves[0] ?? [];
      if (row !== undefined && col !== undefined) callbacks.onPlay({ row, col });
    });
    connection.subscribe((it) => it.type === "analysis" && it.progress === lastSearch && this.#show(it), signal);
    let wasCompeting = player.games.isCompeting;
    player.games.subscribe(() => wasCompeting !== (wasCompeting = player.games.isCompeting) && this.#restart(), signal);
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#stop() : this.#restart()), { signal });
    signal.addEventListener("abort", () => this.#stop());
  }

  /** @param {{ state: State, mover: string } | undefined} position `mover` names the side to move. */
  setPosition(position) {
    this.#position = position;
    this.#restart();
  }

  /** @returns {CellNote[]} The first move of each line, with its verdict. */
  get notes() {
    return this.#lines.flatMap(({ moves: [first], verdict }, index) => {
      const kind = `line${index ? "" : " is-best"}${verdict && verdict.kind !== "estimate" ? " is-proved" : ""}`;
      return first ? [{ row: first[0], col: first[1], kind, text: verdict ? describe(verdict).short : "" }] : [];
    });
  }

  #stop() {
    clearTimeout(this.#timer);
    if (this.#isSearching) this.#context.connection.request({ type: "stop_analysis" });
    this.#isSearching = false;
    lastSearch++;
  }

  #restart() {
    this.#stop();
    const isOff = this.#context.player.games.isCompeting;
    const isWanted = this.#switch[1].checked && this.#position && !this.#context.signal.aborted;
    this.#show({ lines: [], depth: 0 }, isWanted ? (isOff ? COMPETING : "Thinking…") : "");
    this.#again.hidden = true;
    if (isWanted && !isOff) this.#timer = setTimeout(() => this.#search(), DELAY_MS);
  }

  async #search() {
    if (!this.#position) return;
    const progress = ++lastSearch;
    [this.#isSearching, this.#again.hidden] = [true, true];
    const reply = await this.#context.connection.request({
      type: "analyze",
      ...gameFields(this.#position.state),
      progress,
    });
    if (progress !== lastSearch) return;
    this.#isSearching = false;
    if (reply.type === "analysis") this.#show(reply);
    else if (reply.type === "error") this.#show({ lines: [], depth: 0 }, describeRefusal(reply));
    this.#again.hidden = this.#lines.length > 0 && this.#lines.every(({ verdict }) => verdict?.kind !== "estimate");
  }

  /**
   * @param {Analysis} analysis
   * @param {string} [status]
   */
  #show({ lines, depth = 0 }, status) {
    const position = this.#position;
    this.#lines = lines;
    setText(this.#status, status ?? `For ${position?.mover}${depth > 1 ? ` · depth ${depth}` : ""}`);
    const rows = lines.map(({ moves, verdict }, index) => {
      const names = moves
        .slice(0, SHOWN_MOVES)
        .map(([row, col]) => position && formatCell(position.state, { row, col }));
      const label = h("b", {}, verdict ? describe(verdict).long : "Best guess");
      return h("li", {}, h("button", { type: "button", "data-line": index }, label, ` ${names.join(" ")}`));
    });
    patch(this.#list, ...rows);
    this.callbacks.onChange();
  }
}

/**
 * A verdict for the list, which says whether it is proved, and for a cell.
 * @param {Verdict} verdict
 */
function describe(verdict) {
  if (verdict.kind === "estimate") return { long: `${verdict.percent}% (estimated)`, short: `${verdict.percent}` };
  if (verdict.kind === "draw") return { long: "Draw (proved)", short: "=" };
  const [word, moves] = [verdict.kind === "win" ? "Win" : "Loss", Math.ceil(verdict.plies / 2)];
  return { long: `${word} in ${moves} (proved)`, short: `${word[0]}${moves}` };
}
