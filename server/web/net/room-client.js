// The client's side of one room. It keeps a copy of the room's state, presence and chat, and sends the user's commands
// to the server in order.

import { applyEvent } from "../model/apply-event.js";
import { mergeChat, withCurrentNames } from "../model/chat-log.js";
import { isTaken, targetOf } from "../model/predict.js";
import { isSoloGame } from "../model/state.js";
import { createMessage } from "./create-room.js";
import { RoomClock } from "./room-clock.js";

/** @import { ChatLine, ClientMessage as Request, Create, Presence, Refusal, RoomEvent, State } from "protocol" */
/** @import { Command } from "../model/predict.js" */
/** @import { Connection, ConnectionEvent, TimedReply } from "./connection.js" */

/**
 * @typedef {object} RoomChange Why `onChange` was called. It is empty for a change that has none of these causes.
 * @property {RoomEvent} [event] The event that has just been applied to the state.
 * @property {Extract<ConnectionEvent, { type: "hinted" }>} [hint] A hint that a player was given, for all to see.
 * @property {Refusal} [refusal] The server's error for one of the user's commands.
 * @property {Refusal} [enterError] The server's error for the request to enter the room.
 */

const MAX_CHAT_LINES = 100;

/** @type {Set<RoomClient>} The clients that are not closed. Those of one room share the socket's subscription. */
const openClients = new Set();

export class RoomClient {
  /** @type {State | undefined} */
  state;
  /** @type {Presence | undefined} */
  presence;
  /** @type {ChatLine[]} */
  chat = [];
  isMuted = false;
  clock = new RoomClock();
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
  /** @type {Promise<void> | undefined} Resolves once the queue is empty. It is set while commands are being sent. */
  #sending;
  #isInBackground;
  /** Whether the server was last told that the user cannot see the room. */
  #isReportedHidden = false;
  /** `performance.now()` when `presence` arrived. */
  #presenceAt = 0;

  /**
   * @param {Connection} connection
   * @param {object} [options]
   * @param {boolean} [options.isInBackground] Set if the board is not drawn, so that a new game waits for the user.
   */
  constructor(connection, { isInBackground = false } = {}) {
    openClients.add(this);
    this.#isInBackground = isInBackground;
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
    this.#isReportedHidden = request.type === "join" && this.#isHidden;
    let reply = await this.#connection.request(
      request.type === "join" ? { ...request, hidden: this.#isHidden } : request,
    );
    if (reply.type === "error" && reply.room && ["room_full", "game_over"].includes(reply.code)) {
      reply = await this.#connection.request({ type: "watch", room: reply.room });
    }
    this.#isEntering = false;
    if (reply.type === "error") return this.onChange({ enterError: reply });
    if (reply.type !== "state") return;
    this.#replaceState(reply);
    this.#draft = undefined;
    this.clock.synchronize(reply);
    // The user navigated away while the request was in flight. They may have come back to this room since, so a `leave`
    // would be wrong. Reconnecting drops every subscription, and the current page renews its own.
    if (this.#closed.signal.aborted) return this.#connection.reconnect();
    if (this.isMuted) this.mute(true);
    this.onChange({});
    if (this.#isAwaitedByOthers && this.#isReportedHidden !== this.#isHidden) this.#refresh();
  }

  get #isHidden() {
    return this.#isInBackground || document.hidden;
  }

  /** Whether the user has a seat in a room where somebody else can start or resume a game. */
  get #isAwaitedByOthers() {
    const { state } = this;
    const player = this.#connection.welcome?.player;
    return (
      state !== undefined && !state.closed && !isSoloGame(state) && state.seats.some((it) => it?.player === player)
    );
  }

  /** Fetches the whole state again, unless a request for it is already in flight. */
  #refresh() {
    if (!this.state?.room || this.#isEntering) return;
    // Only `join` can say that the tab is hidden. For a player who has a seat, it is otherwise the same as `watch`.
    this.enter({ type: this.#isAwaitedByOthers ? "join" : "watch", room: this.state.room });
  }

  /**
   * The server must know whether the user can see a game that starts. Besides, `performance.now()` may stop while a
   * device sleeps, and the game's clocks would then show too much time.
   */
  #onVisibilityChange() {
    if (this.#isAwaitedByOthers || (!document.hidden && this.state?.clock)) this.#refresh();
  }

  /** @param {State} state */
  #replaceState(state) {
    this.state = state;
    this.chat = withCurrentNames(this.chat, state.seats);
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
    this.queue = this.#draft && !this.#isEntering ? [] : [{ type: "discard" }];
    return this.closeWhenSent();
  }

  /** Closes this client once the commands in its queue have their replies. */
  async closeWhenSent() {
    this.onChange = () => {};
    if (this.queue.length > 0) await this.#flushQueue();
    this.close();
  }

  /** Gives up the user's seat in a game that has not started. */
  leaveSeat() {
    return this.#connection.request({ type: "leave", room: this.state?.room ?? "" });
  }

  /** Unsubscribes from the room. The user keeps their seat. */
  close() {
    this.onChange = () => {};
    this.#closed.abort();
    if (!openClients.delete(this) || this.#isEntering) return;
    if ([...openClients].some((other) => other.state?.room === this.state?.room)) return;
    // Before the game starts, `leave` would also free the seat, so the only way to unsubscribe is to reconnect.
    if (this.state?.status === "waiting") this.#connection.reconnect();
    else if (this.state?.room) this.#connection.request({ type: "leave", room: this.state.room });
  }

  /** If the player to move has disconnected, the time until the others may claim the game. Otherwise undefined. */
  msUntilClaim() {
    const wait = this.presence?.claim_in_ms;
    return typeof wait === "number" ? Math.max(0, this.#presenceAt + wait - performance.now()) : undefined;
  }

  #flushQueue() {
    return (this.#sending ??= this.#sendQueue());
  }

  async #sendQueue() {
    await this.#entered;
    if (this.#draft) await this.enter(createMessage(this.#draft));
    while (this.queue.length && this.state?.room) {
      const command = this.queue[0];
      const { room, seq } = this.state;
      // A disc that was queued behind another lands wherever its column has room by now.
      if (command.type === "move") Object.assign(command, targetOf(this.state, command));
      const reply = this.#isObsolete(command) ? undefined : await this.#connection.request({ ...command, room, seq });
      this.#finishCommand(command, reply);
      await this.#entered; // The next command needs the `seq` of any state that is being fetched.
    }
    this.#sending = undefined;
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
    this.onChange({ refusal });
  }

  /** @param {ConnectionEvent} event */
  #onConnectionEvent(event) {
    if (event.type === "connected") return this.#refresh();
    if (event.type === "disconnected" && this.state?.room) this.clock.markDisconnected();
    if (!this.state || !("room" in event) || event.room !== this.state.room) return;
    if (event.type === "hinted") return this.onChange({ hint: event });
    if (event.type === "presence") {
      this.presence = event;
      this.#presenceAt = performance.now();
    } else if (event.type === "chat") this.chat = [...this.chat.slice(1 - MAX_CHAT_LINES), event];
    else if (event.type === "chat_log" && !this.isMuted)
      this.chat = mergeChat(this.chat, event.lines).slice(-MAX_CHAT_LINES);
    else if (event.type === "state") {
      this.#replaceState(event);
      if (this.clock.hasDrifted(event)) this.#refresh();
    } else if ("seq" in event) return this.#applyRoomEvent(this.state, /** @type {RoomEvent} */ (event));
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
    if (this.clock.hasDrifted(event)) this.#refresh();
    this.onChange({ event });
  }
}
