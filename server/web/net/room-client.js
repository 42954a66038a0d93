// The client's side of one room. It keeps a copy of the room's state, presence and chat, and sends the user's commands
// to the server in order.

import { applyEvent } from "../model/apply-event.js";
import { isTaken } from "../model/predict.js";

/** @import { ChatLine, ClientMessage as Request, Create, Presence, Refusal, RoomEvent, State } from "protocol" */
/** @import { Command } from "../model/predict.js" */
/** @import { Connection, ConnectionEvent, TimedReply } from "./connection.js" */

/**
 * @typedef {object} RoomChange Why `onChange` was called. It is empty for a change that has none of these causes.
 * @property {RoomEvent} [event] The event that has just been applied to the state.
 * @property {Refusal} [refusal] The server's error for one of the user's commands.
 * @property {Refusal} [enterError] The server's error for the request to enter the room.
 */

const MAX_CHAT_LINES = 100;
const MAX_CLOCK_DRIFT_MS = 3000;

/**
 * A `create` request with an idempotency key, so that a resend does not create a second room.
 * @param {Create} settings
 * @returns {Request}
 */
export function createMessage(settings) {
  return { ...settings, type: "create", key: newIdempotencyKey() };
}

/** A random key. `crypto.randomUUID` cannot be used, because it is missing over plain HTTP. */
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
  /**
   * The commands that have no reply yet, oldest first. They are sent one at a time, because each must carry the
   * sequence number (`seq`) that the previous one led to.
   * @type {Command[]}
   */
  queue = [];
  /** @type {(change: RoomChange) => void} */
  onChange = () => {};

  #connection;
  #closed = new AbortController();
  /** @type {Create | undefined} The settings of a room that is shown but not yet created on the server. */
  #draft;
  /** Resolves once the latest request to enter the room has its reply. */
  #entered = Promise.resolve();
  #isEntering = false;
  #isSending = false;
  #isDiscarded = false;
  /** An upper bound, in milliseconds, on how far the server's clock is ahead of `performance.now()`. */
  #serverClockOffset = 0;
  /** `performance.now()` when `presence` arrived. */
  #presenceAt = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.subscribe((event) => this.#onConnectionEvent(event), this.#closed.signal);
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal: this.#closed.signal });
  }

  /**
   * Sets `state` at once, and delays creating the room until the first command. So a user who only tries out board
   * sizes costs the server nothing.
   * @param {Create} settings
   * @param {State} state
   */
  withDraft(settings, state) {
    this.#draft = settings;
    this.state = state;
    return this;
  }

  /**
   * Subscribes to the room and fetches its state. If a `join` finds no seat to take, the user watches instead.
   * @param {Request} request A `create`, `join` or `watch`.
   */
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
    // The user navigated away while the request was in flight. They may have come back to this room since, so a `leave`
    // would be wrong. Reconnecting drops every subscription, and the current page renews its own.
    if (this.#closed.signal.aborted) return this.#connection.reconnect();
    if (this.isMuted) this.mute(true);
    this.onChange({});
  }

  /** Fetches the whole state again, unless a request for it is already in flight. */
  #refresh() {
    if (this.state?.room && !this.#isEntering) this.enter({ type: "watch", room: this.state.room });
  }

  /** `performance.now()` may stop while a device sleeps, and the game's clocks would then show too much time. */
  #onVisibilityChange() {
    if (!document.hidden && this.state?.clock) this.#refresh();
  }

  /**
   * Queues a command. `onChange` is called at once, so that a move can be shown before its reply.
   * @param {Command} command
   */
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

  /** Discards the game on the server if it is unfinished, and then closes this client. */
  discard() {
    this.onChange = () => {};
    this.#isDiscarded = true;
    if (this.#draft && !this.#isEntering) return this.close();
    this.queue = [{ type: "discard" }];
    this.#flushQueue();
  }

  /** Gives up the user's seat in a game that has not started. */
  leaveSeat() {
    return this.#connection.request({ type: "leave", room: this.state?.room ?? "" });
  }

  /** Unsubscribes from the room. The user keeps their seat. */
  close() {
    this.onChange = () => {};
    this.#closed.abort();
    if (this.#isEntering) return;
    // Before the game starts, `leave` would also free the seat, so the only way to unsubscribe is to reconnect.
    if (this.state?.status === "waiting") this.#connection.reconnect();
    else if (this.state?.room) this.#connection.request({ type: "leave", room: this.state.room });
  }

  /**
   * The milliseconds on a seat's clock, or undefined in a game without clocks. The result is never more than the
   * server's own value, however late the last message arrived.
   * @param {number} seat
   * @param {number} aheadMs How far in the future to read the clock.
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

  /** If the player to move has disconnected, the time until the others may claim the game. Otherwise undefined. */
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
      await this.#entered; // The next command needs the `seq` of any state that is being fetched.
    }
    this.#isSending = false;
  }

  /**
   * Whether a queued move need not be sent, because an earlier one took its cell or ended the game.
   * @param {Command} command
   */
  #isObsolete(command) {
    if (command.type !== "move" || !this.state) return false;
    return this.state.status === "finished" || isTaken(this.state.moves, command);
  }

  /**
   * Removes a command from the queue once it has its reply. An error also drops the commands behind it, which depended
   * on it, except for a discard.
   * @param {Command} command
   * @param {TimedReply | undefined} reply
   */
  #finishCommand(command, reply) {
    const refusal = reply?.type === "error" ? reply : undefined;
    // A discard is valid in any position. If the computer moved first and made it stale, it stays queued for a retry.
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
    // The server's clock stops while its database is failing, which makes the offset too large. A refresh measures it
    // again.
    if (performance.now() + this.#serverClockOffset - (event.clocks_at_ms ?? Infinity) > MAX_CLOCK_DRIFT_MS)
      this.#refresh();
    this.onChange({ event });
  }
}
