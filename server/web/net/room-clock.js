// Reads a room's clocks between the server's messages, by counting down from the last reading.

/** @import { RoomEvent, State } from "protocol" */

const MAX_DRIFT_MS = 3000;

export class RoomClock {
  /** An upper bound, in milliseconds, on how far the server's clock is ahead of `performance.now()`. */
  #serverOffset = 0;
  /** @type {number | undefined} `performance.now()` when the connection was lost, until there is a new reading. */
  #disconnectedAt;

  /** Whether the countdown has stopped, because the client cannot know if the server's clocks are still running. */
  get isUncertain() {
    return this.#disconnectedAt !== undefined;
  }

  /** @param {State & { sentAt: number }} reply A state, with the time at which it was requested. */
  synchronize({ clocks_at_ms, sentAt }) {
    this.#serverOffset = (clocks_at_ms ?? 0) - sentAt;
    this.#disconnectedAt = undefined;
  }

  markDisconnected() {
    this.#disconnectedAt ??= performance.now();
  }

  /**
   * Whether the offset must be measured again. The server's clock stops while it is stalled or its database is failing.
   * @param {RoomEvent | State} reading One that has just arrived.
   */
  hasDrifted(reading) {
    return this.#msSince(reading, 0) > MAX_DRIFT_MS;
  }

  /**
   * The milliseconds on a seat's clock, or undefined in a game without clocks. While the client is connected, the
   * result is never more than the server's own value, however late the last message arrived.
   * @param {State} state
   * @param {number} seat
   * @param {number} aheadMs How far in the future to read the clock.
   */
  timeLeft(state, seat, aheadMs) {
    if (!state.clocks) return undefined;
    const isRunning = state.status === "playing" && state.turn === seat && this.waitLeft(state) === undefined;
    return Math.max(0, state.clocks[seat] - (isRunning ? this.#msSince(state, aheadMs) : 0));
  }

  /**
   * If the server holds the mover's clock until they come, for how much longer it will. Otherwise undefined.
   * @param {State} state
   */
  waitLeft(state) {
    const wait = state.clock_waits_ms;
    return typeof wait === "number" ? Math.max(0, wait - this.#msSince(state, 0)) : undefined;
  }

  /**
   * @param {RoomEvent | State} reading
   * @param {number} aheadMs
   */
  #msSince({ clocks_at_ms }, aheadMs) {
    const now = (this.#disconnectedAt ?? performance.now()) + this.#serverOffset;
    return typeof clocks_at_ms === "number" ? Math.max(0, now + aheadMs - clocks_at_ms) : 0;
  }
}
