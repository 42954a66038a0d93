// "Find the better move": the user tries moves in the position of each finding, and the engine judges them.

import { button, h, setText } from "../lib/dom.js";
import { isTaken, targetOf } from "../model/predict.js";
import { formatCell, seatName } from "../model/text.js";
import { describeRefusal, gameFields, percentOf } from "../study/engine-request.js";
import { MoveTree } from "../study/move-tree.js";
import { describeFinding, threatNotes } from "./finding-text.js";

/** @import { Finding, State } from "protocol" */
/** @import { BoardView, Cell } from "../components/cell-appearance.js" */
/** @import { Connection } from "../net/connection.js" */

/** A move that is not the engine's own is accepted if it keeps the chances within this many points of that. */
const TOLERANCE = 8;

export class Practice {
  /** @type {BoardView | undefined} What the board shows, while the user is practising. */
  view;
  /** @type {Finding[]} The findings that are still to come, with the present one first. */
  #left = [];
  #task = h("b");
  #feedback = h("p", { role: "status" });
  #solve = button("Show the answer", () => this.#reveal(this.#left[0].better[0], ""));
  #next = button("Next", () => this.start(this.#left.slice(1)));
  element = h(
    "div",
    { class: "finding", hidden: true },
    this.#task,
    this.#feedback,
    h(
      "div",
      { class: "buttons" },
      this.#solve,
      this.#next,
      button("Done", () => this.start([])),
    ),
  );
  #connection;
  #record;

  /**
   * @param {Connection} connection
   * @param {State} record
   * @param {(move: number | undefined) => void} onChange Called with the number of moves before the present finding.
   */
  constructor(connection, record, onChange) {
    this.#connection = connection;
    this.#record = record;
    this.onChange = onChange;
  }

  /** @param {Finding[]} findings With none, the practice ends. */
  async start(findings) {
    [this.#left, this.view, this.element.hidden] = [findings, undefined, findings.length === 0];
    if (findings.length === 0) return this.onChange(undefined);
    const { index } = findings[0];
    const { tree, node } = MoveTree.at(this.#record, index);
    const [played, before] = [this.#record.moves[index], tree.stateAt(node)];
    const view = { state: before, mover: before.turn ?? 0 };
    [this.view, this.#solve.hidden, this.#next.hidden] = [view, false, findings.length < 2];
    setText(
      this.#task,
      `${seatName(this.#record, played.seat)} played ${formatCell(before, played)} here. Find a better move.`,
    );
    setText(this.#feedback, "");
    this.onChange(index);
    const reply = await this.#connection.request({ type: "position", ...gameFields(before) });
    if (reply.type !== "record" || this.view !== view) return;
    view.state = { ...reply, seats: before.seats };
    this.onChange(index);
  }

  /** @param {Cell} cell */
  async guess(cell) {
    const [view, finding] = [this.view, this.#left[0]];
    if (view?.mover === undefined) return;
    const move = { seat: view.mover, ...targetOf(view.state, cell) };
    const [name, { moves, setup_stones }] = [formatCell(view.state, move), view.state];
    if (isTaken(moves, move)) return;
    if (isTaken(finding.better.slice(0, 1), move)) return this.#reveal(move, `Yes, ${name}. `);
    if (isTaken([this.#record.moves[finding.index]], move))
      return setText(this.#feedback, `${name} is the move that was played.`);
    setText(this.#feedback, `Checking ${name}…`);
    // The earlier moves are given as a start, so that only the guess is reviewed.
    const earlier = setup_stones
      ? { setup_stones: moves.length }
      : { start: moves.map(({ row, col }) => /** @type {[number, number]} */ ([row, col])) };
    const game = { ...gameFields(view.state), ...earlier, moves: [...moves, move], turn: undefined };
    const reply = await this.#connection.request({ type: "review", ...game, chances: true });
    if (this.view !== view) return;
    if (reply.type !== "reviewed") return setText(this.#feedback, reply.type === "error" ? describeRefusal(reply) : "");
    const keepsChances = (reply.chances?.at(-1)?.[move.seat] ?? 0) >= percentOf(finding.before) - TOLERANCE;
    const isFaulty = reply.findings.some(({ threat, fault }) => threat || fault === "missed_win");
    if (!isFaulty && (keepsChances || finding.fault === "missed_block"))
      this.#reveal(move, `Yes, ${name} is good too. `);
    else setText(this.#feedback, `${name} is not enough. Try again.`);
  }

  /**
   * @param {Cell} cell
   * @param {string} praise
   */
  #reveal({ row, col }, praise) {
    const [view, finding] = [this.view, this.#left[0]];
    if (view?.mover === undefined) return;
    const moves = [...view.state.moves, { seat: view.mover, row, col }];
    this.view = {
      state: { ...view.state, moves, legal: undefined, forbidden: undefined },
      notes: threatNotes(finding).filter((it) => !isTaken([moves[moves.length - 1]], it)),
    };
    this.#solve.hidden = true;
    setText(this.#feedback, `${praise}In the game: ${describeFinding(this.#record, finding)}`);
    this.onChange(finding.index);
  }
}
