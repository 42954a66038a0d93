// The user's attempt at one puzzle: the moves that the server has accepted, and what it last said.

import { Emitter } from "../lib/emitter.js";
import { today } from "../lib/today.js";
import { refusalText } from "../model/text.js";

/** @import { Puzzle, PuzzleHelp } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */
/** @import { Connection } from "../net/connection.js" */

/** @typedef {"right" | "wrong" | "hint" | "solution" | "solved"} Step What has just happened. */

/** How long a move stays alone on the board, before the defence follows or a wrong move is taken back. */
const PAUSE_MS = { move: 400, solution: 900 };

/** Subscribers are called after each change. */
export class PuzzleAttempt extends Emitter {
  /** @type {Cell | undefined} The move that the server has not judged yet. */
  pending;
  /** @type {Step | undefined} */
  step;
  /** Why the server refused the last request, such as a move that the rules forbid. */
  refusal = "";
  isBusy = false;
  /** @type {[number, number][]} */
  #moves = [];
  /** A daily puzzle that is begun before midnight counts for that day. */
  #date = today();
  #connection;

  /**
   * @param {Connection} connection
   * @param {Puzzle} puzzle
   */
  constructor(connection, puzzle) {
    super();
    this.#connection = connection;
    this.start = this.puzzle = puzzle;
  }

  get movesLeft() {
    return this.puzzle.win_in - this.#moves.length;
  }

  /** Whether the solution has been played out, so that the user has not solved it themselves. */
  get wasShown() {
    return this.step === "solution";
  }

  /** @param {Cell} cell */
  async play(cell) {
    if (!this.isBusy && (await this.#send(cell, undefined, PAUSE_MS.move)))
      this.step = this.puzzle.wrong ? "wrong" : this.puzzle.solved ? "solved" : "right";
    this.emit();
  }

  async hint() {
    if (!this.isBusy && (await this.#send(undefined, "hint", 0))) this.step = "hint";
    this.emit();
  }

  /** Plays the rest of the solution, move by move. */
  async showSolution() {
    if (this.isBusy) return;
    this.step = "solution";
    let isAnswered = await this.#send(undefined, "solution", 0);
    while (isAnswered && this.puzzle.shown) {
      const [row, col] = this.puzzle.shown[0];
      isAnswered = await this.#send({ row, col }, "solution", PAUSE_MS.solution);
      this.isBusy = !this.puzzle.solved;
      this.emit();
      if (this.isBusy) await pause(PAUSE_MS.solution);
    }
    this.isBusy = false;
    this.emit();
  }

  /** Goes back to the first position. The puzzle has counted already, if it was solved or failed. */
  restart() {
    this.puzzle = { ...this.start, progress: this.puzzle.progress };
    [this.#moves, this.step, this.refusal] = [[], undefined, ""];
    this.emit();
  }

  /**
   * Resolves with whether the server has answered with the puzzle.
   * @param {Cell | undefined} cell
   * @param {PuzzleHelp | undefined} help
   * @param {number} leastMs
   */
  async #send(cell, help, leastMs) {
    /** @type {[number, number][]} */
    const moves = cell ? [...this.#moves, [cell.row, cell.col]] : this.#moves;
    [this.pending, this.isBusy, this.refusal] = [cell, true, ""];
    this.emit();
    const request = { type: /** @type {const} */ ("solve"), puzzle: this.puzzle.puzzle, moves, help };
    const [first] = await Promise.all([this.#connection.request({ ...request, date: this.#date }), pause(leastMs)]);
    // The puzzle may have been open since a day that is over everywhere.
    const isStale = first.type === "error" && this.#date !== today() && first.code === "bad_message";
    const reply = isStale ? await this.#connection.request({ ...request, date: (this.#date = today()) }) : first;
    [this.pending, this.isBusy] = [undefined, false];
    if (reply.type !== "puzzle") this.refusal = refusalText(reply);
    else [this.puzzle, this.#moves] = [reply, reply.wrong ? this.#moves : moves];
    return reply.type === "puzzle";
  }
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
