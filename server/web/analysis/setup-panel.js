// Sets up a position: the game and its board, stones in any number, and the side to move. Or it takes a pasted one.

import { button, checkbox, field, h, numberOptions, setChildren, setOptions, setText } from "../lib/dom.js";
import { isSameCell } from "../components/cell-appearance.js";
import { gameOf, rowsOf, variantOf } from "../model/ruleset.js";
import { SIZES } from "../model/settings.js";
import { GAMES } from "../model/variants.js";
import { describeRefusal, gameFields } from "../study/engine-request.js";
import { addressOf, parseMoves, recordAt } from "../study/position-address.js";
import { readRecord } from "../study/record-api.js";
import { sideName } from "./side-name.js";

/** @import { State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { SelectOption } from "../lib/dom.js" */
/** @import { Connection } from "../net/connection.js" */

export class SetupPanel {
  /** @type {State | undefined} The position that is being set up. All its moves are setup stones. */
  state;
  /** The seat whose stones a click places. */
  #seat = 0;
  /** The address of the position that the setup began with. */
  #opened = "";
  #game = h("select", { change: () => this.#setBoard(GAMES.find(({ id }) => id === this.#game.value)?.ruleset ?? {}) });
  #size = h("select", { change: () => this.#changeBoard() });
  #k = h("select", { change: () => this.#changeBoard() });
  #exact = checkbox(" A longer line does not count");
  #turn = h("select", { change: () => this.#change({ turn: Number(this.#turn.value) }) });
  #tools = h("div", { class: "buttons tools", role: "group", "aria-label": "Stones to place" });
  #text = h("textarea", { rows: 2, placeholder: "h8i9c2, a link, or SGF", spellcheck: "false" });
  #error = h("p", { class: "error", role: "alert" });
  element = h(
    "div",
    { class: "stack", hidden: true },
    this.#tools,
    h(
      "div",
      { class: "buttons" },
      button("Done", () => this.#finish(), "primary"),
      button("Clear", () => this.#change({ moves: [] })),
      button("Cancel", () => this.#close()),
    ),
    this.#error,
    h(
      "div",
      { class: "settings-row" },
      field("To move", this.#turn),
      field("Game", this.#game),
      field("Size", this.#size),
      field("In a row", this.#k),
    ),
    this.#exact[0],
    h(
      "div",
      { class: "input-row" },
      field("Or paste a position or a game", this.#text),
      button("Load", () => this.#paste()),
    ),
  );
  #connection;

  /**
   * @param {Connection} connection
   * @param {object} callbacks
   * @param {() => void} callbacks.onChange
   * @param {(record: State, warnings: string) => void} callbacks.onDone
   */
  constructor(connection, callbacks) {
    this.#connection = connection;
    this.callbacks = callbacks;
    this.#exact[1].addEventListener("change", () => this.#changeBoard());
  }

  /** @param {State} state The position to start from. */
  open({ seats, moves, turn, ...rest }) {
    // Setup stones give Black to seat 0, so where the other seat began, the two change places.
    const isSwapped = seats.length === 2 && !rest.setup_stones && (moves[0]?.seat ?? turn) === 1;
    const own = (/** @type {number} */ seat) => (isSwapped ? 1 - seat : seat);
    const stones = moves.map((move) => ({ ...move, seat: own(move.seat) }));
    this.state = { ...rest, seats: isSwapped ? [...seats].reverse() : seats, moves: stones, turn: own(turn ?? 0) };
    [this.#seat, this.element.hidden] = [0, false];
    this.#change({});
    this.#opened = addressOf(this.state);
  }

  /**
   * Places a stone, or removes the one of the same side that is there.
   * @param {Cell} cell
   */
  toggle(cell) {
    const moves = this.state?.moves ?? [];
    const [others, old] = [moves.filter((it) => !isSameCell(it, cell)), moves.find((it) => isSameCell(it, cell))];
    this.#change({ moves: old?.seat === this.#seat ? others : [...others, { seat: this.#seat, ...cell }] });
  }

  #changeBoard() {
    const [size, { variant, rows, seats = [] } = {}] = [Number(this.#size.value), this.state];
    const board = { variant, rows, size, k: Math.min(size, Number(this.#k.value)), exact: this.#exact[1].checked };
    this.#setBoard({ ...board, players: Math.min(seats.length, size - 1) });
  }

  /**
   * Keeps the stones only on a board of the same shape.
   * @param {object} ruleset
   */
  #setBoard(ruleset) {
    const given = Object.entries(ruleset).flatMap(([name, it]) => (it ? [[name, String(it)]] : []));
    const [old, { record }] = [this.state, recordAt(new URLSearchParams(given))];
    const fits =
      old?.size === record.size && rowsOf(old) === rowsOf(record) && old.seats.length === record.seats.length;
    [this.state, this.#seat] = [{ ...record, black: variantOf(record).hasColours ? 0 : undefined }, 0];
    this.#change(fits ? { moves: old.moves, turn: old.turn } : {});
  }

  /** @param {Partial<State>} changes */
  #change(changes) {
    if (!this.state) return;
    const state = { ...this.state, ...changes };
    // The number of setup stones must not be 0 even on an empty board, or the side to move would count as Black.
    this.state = Object.assign(state, { setup_stones: Math.max(1, state.moves.length) });
    const sides = state.seats.map((_, seat) => /** @type {SelectOption} */ ([seat, sideName(state, seat)]));
    const game = gameOf({
      ...state,
      players: sides.length,
      opening_rule: state.exact && !state.variant ? "swap2" : undefined,
    });
    setOptions(
      this.#game,
      [
        ...(game ? [] : [/** @type {SelectOption} */ (["", "Other"])]),
        ...GAMES.map(({ id, name }) => /** @type {SelectOption} */ ([id, name])),
      ],
      game?.id ?? "",
    );
    setOptions(this.#size, numberOptions(SIZES[0], Math.max(...SIZES)), state.size);
    setOptions(this.#k, numberOptions(SIZES[0], state.size), state.k);
    setOptions(this.#turn, sides, state.turn ?? 0);
    this.#exact[1].checked = Boolean(state.exact);
    this.#size.disabled = this.#k.disabled = this.#exact[1].disabled = variantOf(state).shape === "fixed";
    if (this.#tools.textContent !== sides.map(([, name]) => `Place ${name}`).join(""))
      setChildren(this.#tools, ...sides.map(([, name], seat) => button(`Place ${name}`, () => this.#pick(seat))));
    this.#pick(this.#seat);
    const isUltimate = variantOf(state).smallBoardSize !== undefined && state.moves.length > 0;
    setText(
      this.#error,
      isUltimate ? "Ultimate cannot be set up, as the order matters. Paste its moves, or clear the board." : "",
    );
    this.callbacks.onChange();
  }

  /** @param {number} seat */
  #pick(seat) {
    this.#seat = seat;
    [...this.#tools.children].forEach((tool, index) => tool.setAttribute("aria-pressed", String(index === seat)));
  }

  async #finish() {
    if (!this.state || addressOf(this.state) === this.#opened) return this.#close();
    const record = { ...this.state, setup_stones: this.state.moves.length, notes: undefined };
    const reply = await this.#connection.request({ type: "position", ...gameFields(record) });
    if (reply.type === "error")
      return setText(this.#error, describeRefusal(reply).replace(/^Move \d+ is illegal\. /, ""));
    this.#close(record);
  }

  async #paste() {
    if (!this.state) return;
    const text = this.#text.value.trim();
    const query = /^\S*analysis\?([^\s#]*)/.exec(text)?.[1];
    if (query !== undefined) {
      const { record, problem } = recordAt(new URLSearchParams(query));
      return problem ? setText(this.#error, problem) : this.#close(record);
    }
    // Cells are on the present board, and have its names. Anything else is a record, which says how it is meant.
    if (/^(\d+[.)]\s*)?[a-z]\d/i.test(text) && !/\d,\d+,\d/.test(text)) {
      const cells = text
        .replace(/(1-0|0-1|1\/2-1\/2|\*)$/, "")
        .replace(/(\d)\)/g, "$1.")
        .replace(/[-/]/g, " ");
      const { moves, problem } = parseMoves(this.state, cells, 0);
      const record = { ...this.state, moves, setup_stones: 0, turn: 0 };
      return problem ? setText(this.#error, problem.replace("address", "text")) : this.#close(record);
    }
    const reply = await readRecord(text);
    if (reply.type === "error") return setText(this.#error, reply.message);
    const others =
      (reply.games ?? 1) > 1
        ? [`That is the first of ${reply.games} games. “Open a game” in My games lists them all.`]
        : [];
    this.#close(reply, [...others, ...(reply.warnings ?? [])].join(" "));
  }

  /**
   * @param {State} [record] What to analyse from now on. Without it, the analysis is as it was.
   * @param {string} [warnings]
   */
  #close(record, warnings = "") {
    [this.state, this.element.hidden, this.#text.value] = [undefined, true, ""];
    if (record) this.callbacks.onDone(record, warnings);
    else this.callbacks.onChange();
  }
}
