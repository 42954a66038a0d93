// The running score of solo games, each of which has a room of its own. Against the computer it is the user's record
// against that level in this game, which the server keeps. Otherwise it counts the games since the page was opened.

import { isSameRuleset } from "../model/ruleset.js";
import { isCancelled, isSoloGame } from "../model/state.js";

/** @import { State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

export class SoloScore {
  /** @type {number[] | undefined} The wins of each seat, once a game has been played. */
  wins;
  /** Who plays, so that the score starts again when that changes. */
  #players = "";
  /** The room and the status that were last taken into account. */
  #counted = "";
  #connection;

  /**
   * @param {Connection} connection
   * @param {() => void} onFetched
   */
  constructor(connection, onFetched) {
    this.#connection = connection;
    this.onFetched = onFetched;
  }

  /** @param {State} state */
  update(state) {
    const { room, seats, status, winner } = state;
    const [players, isOver] = [seats.map((it) => it?.level).join(), status === "finished" && !isCancelled(state)];
    if (!isSoloGame(state) || this.#counted === `${room} ${isOver}`) return;
    if (players !== this.#players) this.wins = undefined;
    [this.#players, this.#counted] = [players, `${room} ${isOver}`];
    if (seats.length === 2 && seats.some((it) => it?.level) && !state.start?.length) this.#fetch(state);
    else if (isOver) this.wins = seats.map((_, seat) => (this.wins?.[seat] ?? 0) + Number(seat === winner));
  }

  /** @param {State} state */
  async #fetch(state) {
    const [askedFor, profile] = [this.#counted, await this.#connection.request({ type: "profile" })];
    if (profile.type !== "profile" || askedFor !== this.#counted) return;
    const record = profile.computer?.find((it) => isSameRuleset(it, state));
    const tally = record?.levels.find(({ level }) => state.seats.some((it) => it?.level === level));
    this.wins = tally && state.seats.map((it) => (it?.level ? tally.losses : tally.wins));
    this.onFetched();
  }
}
