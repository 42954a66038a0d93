// One of the projector's boards. It shows a game no faster than a room can follow, however fast it was played.

import { Board } from "../../components/board.js";
import { markBadge } from "../../components/mark.js";
import { h, setText } from "../../lib/dom.js";
import { patch } from "../../lib/patch.js";
import { statusDetail } from "../../model/game-text.js";
import { RoomClient } from "../../net/room-client.js";
import { stateAfter } from "../../replay/state-after.js";

/** @import { Connection } from "../../net/connection.js" */

/** The time between two calls of `step`. */
export const STEP_MS = 600;
/** For how many steps a result is shown. */
const RESULT_STEPS = 5;
/** A board that is more than this many moves behind shows several at each step, so that a long game ends too. */
const MOVES_BEHIND = 40;
/** A board gives up a game whose state has not come after this many steps. */
const LOADING_STEPS = 10;

export class PacedBoard {
  #board = new Board({});
  #players = h("p", { class: "paced-players" });
  #caption = h("p", { class: "paced-caption" });
  element = h("div", { class: "paced-board", hidden: true }, this.#players, this.#board.frame, this.#caption);
  #connection;
  /** @type {RoomClient | undefined} */
  #room;
  #movesShown = 0;
  /** The steps for which it has shown its result, or waited for its game. */
  #idleSteps = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#board.frame.inert = true;
  }

  /** Whether it is ready for another game. It keeps showing the last one until then. */
  get isFree() {
    return !this.#room || this.#idleSteps >= (this.#room.state ? RESULT_STEPS : LOADING_STEPS);
  }

  /** @param {string} room */
  show(room) {
    this.close();
    this.#room = new RoomClient(this.#connection);
    this.#room.enter({ type: "watch", room });
    this.#movesShown = this.#idleSteps = 0;
  }

  close() {
    this.#room?.close();
    this.#room = undefined;
  }

  /** Shows the next move, if there is one. */
  step() {
    const game = this.#room?.state;
    if (!game) return void this.#idleSteps++;
    const behind = game.moves.length - this.#movesShown;
    this.#movesShown += Math.ceil(behind / MOVES_BEHIND);
    const isUpToDate = this.#movesShown === game.moves.length;
    const isOver = game.status === "finished";
    this.#idleSteps = isUpToDate && isOver ? this.#idleSteps + 1 : 0;
    const state = isUpToDate ? game : stateAfter(game, game.moves, this.#movesShown, this.#movesShown);
    this.#board.render({ state });
    patch(
      this.#players,
      ...state.seats.map((it, seat) => it && h("span", {}, markBadge(state, seat), h("bdi", {}, it.name))),
    );
    const progress = `${isOver ? "Just played" : "Live"} · move ${this.#movesShown}`;
    setText(this.#caption, isUpToDate && isOver ? statusDetail({ ...game, detail: null }) : progress);
    this.element.hidden = false;
  }
}
