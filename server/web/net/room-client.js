// One room as this page follows it: its state, who is there, and the commands that are on their way.

import { applyEvent } from "../model/apply-event.js";
import { isTaken } from "../model/predict.js";

/** @import { ChatLine, ClientMessage as Request, Create, OfferKind, Presence, Refusal, RoomEvent, State } from "protocol" */
/** @import { Connection, ConnectionEvent, TimedReply } from "./connection.js" */

/**
 * @typedef {{ type: "move", row: number, col: number }
 *   | { type: "offer" | "accept" | "decline", what: OfferKind }
 *   | { type: "resign" | "resume" | "claim" | "discard" }} Command
 */
/** @typedef {{ event?: RoomEvent, refusal?: Refusal, enterError?: Refusal }} RoomChange */

const MAX_CHAT_LINES = 100;
const MAX_CLOCK_DRIFT_MS = 3000;

/**
 * A `create` that is safe to send twice.
 * @param {Create} settings
 * @returns {Request}
 */
export function createMessage(settings) {
  return { ...settings, type: "create", key: newIdempotencyKey() };
}

/** Over plain http a page has no `crypto.randomUUID`. */
export function newIdempotencyKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export class RoomClient {
  /** @type {State | undefined} */
  state;
  /** @type {Presence | undefined} */
  presence;
  /** @type {ChatLine[]} */
  chat = [];
  isMuted = false;
  /** @type {Command[]} Oldest first. They go one at a time, each with the `seq` that the one before has led to. */
  queue = [];
  /** @type {(change: RoomChange) => void} */
  onChange = () => {};

  #connection;
  #closed = new AbortController();
  /** @type {Create | undefined} Set while the room exists only on this page. */
  #draft;
  #entered = Promise.resolve();
  #isEntering = false;
  #isSending = false;
  #isDiscarded = false;
  /** The server's time is at most this far ahead of `performance.now()`. */
  #serverClockOffset = 0;
  #presenceAt = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.subscribe((event) => this.#onConnectionEvent(event), this.#closed.signal);
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal: this.#closed.signal });
  }

  /**
   * Shows `state` at once, and creates the room at the first command. So choosing a size costs the server nothing.
   * @param {Create} settings
   * @param {State} state
   */
  withDraft(settings, state) {
    this.#draft = settings;
    this.state = state;
    return this;
  }

  /** @param {Request} request A `create`, `join` or `watch`. A full room is watched instead. */
  enter(request) {
    return (this.#entered = this.#enter(request));
  }

  /** @param {Request} request */
  async #enter(request) {
    this.#isEntering = true;
    let reply = await this.#connection.request(request);
    if (reply.type === "error" && reply.room && ["room_full", "game_over"].includes(reply.code)) {
      reply = await this.#connection.request({ type: "watch", room: reply.room });
    }
    this.#isEntering = false;
    if (reply.type === "error") return this.onChange({ enterError: reply });
    if (reply.type !== "state") return;
    this.state = reply;
    this.#draft = undefined;
    this.#serverClockOffset = (reply.clocks_at_ms ?? 0) - reply.sentAt;
    // The user has gone meanwhile. They may be back in this room by now, so a `leave` would be wrong.
    if (this.#closed.signal.aborted) return this.#connection.reconnect();
    if (this.isMuted) this.mute(true);
    this.onChange({});
  }

  /** Asks for the state afresh, unless one is on its way. */
  #refresh() {
    if (this.state?.room && !this.#isEntering) this.enter({ type: "watch", room: this.state.room });
  }

  /** `performance.now()` may stand still while a device sleeps, which would leave the clocks with too much. */
  #onVisibilityChange() {
    if (!document.hidden && this.state?.clock) this.#refresh();
  }

  /** @param {Command} command */
  send(command) {
    this.queue.push(command);
    this.onChange({});
    return this.#flushQueue();
  }

  /** @param {string} text */
  sendChat(text) {
    return this.#connection.request({ type: "chat", room: this.state?.room ?? "", text });
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.isMuted = muted;
    this.#connection.request({ type: "mute", room: this.state?.room ?? "", muted });
  }

  /** Drops the game if it is unfinished, and then the room. */
  discard() {
    this.onChange = () => {};
    this.#isDiscarded = true;
    if (this.#draft && !this.#isEntering) return this.close();
    this.queue = [{ type: "discard" }];
    this.#flushQueue();
  }

  /** Frees the seat, if the game has not started. */
  leaveSeat() {
    return this.#connection.request({ type: "leave", room: this.state?.room ?? "" });
  }

  /** Stops following the room. The seat is kept. */
  close() {
    this.onChange = () => {};
    this.#closed.abort();
    if (this.#isEntering) return;
    // Before the game, `leave` would free the seat. Only the socket's end gets out of the room without that.
    if (this.state?.status === "waiting") this.#connection.reconnect();
    else if (this.state?.room) this.#connection.request({ type: "leave", room: this.state.room });
  }

  /**
   * Never more than the server's own reading, however late the last message was.
   * @param {number} seat
   * @param {number} aheadMs How many milliseconds from now the reading is for.
   */
  timeLeft(seat, aheadMs) {
    const { clocks, clocks_at_ms, status, turn } = this.state ?? {};
    if (!clocks) return undefined;
    const isRunning = status === "playing" && turn === seat && typeof clocks_at_ms === "number";
    return Math.max(
      0,
      clocks[seat] -
        (isRunning ? Math.max(0, performance.now() + aheadMs + this.#serverClockOffset - clocks_at_ms) : 0),
    );
  }

  /** How long until the player to move can be claimed against, if they have gone. */
  msUntilClaim() {
    const wait = this.presence?.claim_in_ms;
    return typeof wait === "number" ? Math.max(0, this.#presenceAt + wait - performance.now()) : undefined;
  }

  async #flushQueue() {
    if (this.#isSending) return;
    this.#isSending = true;
    await this.#entered;
    if (this.#draft) await this.enter(createMessage(this.#draft));
    while (this.queue.length && this.state?.room) {
      const command = this.queue[0];
      const { room, seq } = this.state;
      const reply = this.#isObsolete(command) ? undefined : await this.#connection.request({ ...command, room, seq });
      this.#finishCommand(command, reply);
      await this.#entered; // The next command needs the `seq` of any state that is on its way.
    }
    this.#isSending = false;
  }

  /**
   * Clicks that were queued behind the one that filled their cell, or that ended the game.
   * @param {Command} command
   */
  #isObsolete(command) {
    if (command.type !== "move" || !this.state) return false;
    return this.state.status === "finished" || isTaken(this.state.moves, command);
  }

  /**
   * @param {Command} command
   * @param {TimedReply | undefined} reply
   */
  #finishCommand(command, reply) {
    const refusal = reply?.type === "error" ? reply : undefined;
    // A discard holds whatever the position, so one that the computer's move overtook goes again.
    if (command.type === "discard" && refusal?.code === "stale_seq" && refusal.seq === this.state?.seq) return;
    if (this.queue[0] === command) this.queue.shift();
    if (refusal) this.queue = this.queue.filter(({ type }) => type === "discard");
    if (command.type === "discard" && this.#isDiscarded) this.close();
    this.onChange({ refusal });
  }

  /** @param {ConnectionEvent} event */
  #onConnectionEvent(event) {
    if (event.type === "connected") return this.#refresh();
    if (!this.state || !("room" in event) || event.room !== this.state.room) return;
    if (event.type === "presence") {
      this.presence = event;
      this.#presenceAt = performance.now();
    } else if (event.type === "chat") this.chat = [...this.chat.slice(1 - MAX_CHAT_LINES), event];
    else if (event.type === "chat_log" && !this.isMuted) this.chat = event.lines;
    else if (event.type === "state") this.state = event;
    else if ("seq" in event) return this.#applyRoomEvent(this.state, /** @type {RoomEvent} */ (event));
    this.onChange({});
  }

  /**
   * @param {State} state
   * @param {RoomEvent} event
   */
  #applyRoomEvent(state, event) {
    if (event.seq <= state.seq) return;
    const next = applyEvent(state, event, this.#connection.welcome?.player);
    if (!next) return this.#refresh();
    this.state = next;
    // The server's time stands still while its store fails, which leaves the lead too large.
    if (performance.now() + this.#serverClockOffset - (event.clocks_at_ms ?? Infinity) > MAX_CLOCK_DRIFT_MS)
      this.#refresh();
    this.onChange({ event });
  }
}
