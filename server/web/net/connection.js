// The WebSocket to the server. It matches replies to requests, detects a dead socket with pings, reconnects with
// backoff, and resends every unanswered request.

import { Emitter } from "../lib/emitter.js";
import { urlOf } from "../lib/navigation.js";
import { lackedBy } from "../model/ruleset.js";
import { fetchServerStatus } from "./server-status.js";

/** @import { ClientMessage as Request, Notice, Refusal, RoomEvent, ServerMessage, Welcome } from "protocol" */
/** @import { Identity } from "./identity.js" */

/** @typedef {Exclude<ServerMessage, RoomEvent | Notice>} Reply */
/** @typedef {Reply & { sentAt: number }} TimedReply `sentAt` is `performance.now()` when the request was last sent. */
/** @typedef {{ request: Request, sentAt: number, resolve: (reply: TimedReply) => void }} PendingRequest */
/**
 * @typedef {ServerMessage
 *   | { type: "connected" | "disconnected" | "unreachable" }
 *   | { type: "rejected" | "credentials_refused", message: string }
 *   | { type: "access_denied", refusal: Refusal }} ConnectionEvent
 *   What subscribers receive: a message that the server pushed, or a change in the connection itself.
 */

/** Scripts cannot see WebSocket ping frames, so the client sends a `ping` request after this much silence. */
const PING_AFTER_MS = { fast: 900, normal: 15_000 };
/** The timeout for a ping is three round trips, but at least this. */
const MIN_PONG_TIMEOUT_MS = 700;
const CONNECT_TIMEOUT_MS = 8000;
const BACKOFF_MS = { first: 100, longest: 1500 };
/** The shortest delay before a request is retried after a temporary error. */
const RETRY_MS = 500;
/** The delay before reconnecting when the server is full or has rate-limited the `hello`. */
const REJECTED_RETRY_MS = 5000;
/** The WebSocket close code with which the server rejects a connection that is over a limit. */
const CLOSE_TRY_AGAIN_LATER = 1013;
/** Requests whose rate-limit error is shown to the user. The app needs all others, so it retries them silently. */
const SHOWS_RATE_LIMIT_ERROR =
  /^(create|seek|chat|offer|hint|review|analyze|rename|claim_name|set_password|new_recovery)/;

/** @extends {Emitter<ConnectionEvent>} */
export class Connection extends Emitter {
  /** @type {Welcome | undefined} The server's latest reply to `hello`. The user's present name is in `Player`. */
  welcome;
  /** Whether the socket is open and the server has accepted its `hello`. */
  isConnected = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, PendingRequest>} The unanswered requests, by id. */
  #pending = new Map();
  #lastId = 0;
  /** Counts the attempts to connect, so that one which has been overtaken can stop. */
  #attempts = 0;
  #fastHeartbeat = false;
  #isAccessDenied = false;
  #backoffMs = BACKOFF_MS.first;
  #roundTripMs = 0;
  /** When the unanswered `hello` or `ping` was sent, or 0 if there is none. */
  #heartbeatSentAt = 0;
  /** One timer serves for reconnects, timeouts and pings, since only one of them is ever due. */
  #timer = 0;

  /** @param {Identity} identity */
  constructor(identity) {
    super();
    this.identity = identity;
    // After sleep or a change of network the socket may be dead without having closed, so these events test it.
    const checkSocket = () => {
      if (document.hidden || this.#isAccessDenied) return;
      if (this.isConnected) this.#sendPing();
      else this.#reconnectOnceServerIsUp();
    };
    document.addEventListener("visibilitychange", checkSocket);
    addEventListener("online", checkSocket);
    addEventListener("pageshow", (event) => event.persisted && checkSocket());
    this.reconnect();
  }

  /** Set during a live game, so that a dead socket is noticed within two seconds. */
  set fastHeartbeat(/** @type {boolean} */ fastHeartbeat) {
    if (fastHeartbeat === this.#fastHeartbeat) return;
    this.#fastHeartbeat = fastHeartbeat;
    if (this.isConnected && !this.#heartbeatSentAt) this.#schedulePing();
  }

  /**
   * Sends a request, and resolves with its reply, which may be an `error`. It never rejects: while the connection is
   * down, the request waits and is sent after the reconnect.
   * @param {Request} request
   * @returns {Promise<TimedReply>}
   */
  request(request) {
    return new Promise((resolve) => {
      this.#pending.set(++this.#lastId, { request, resolve, sentAt: 0 });
      this.#send(this.#lastId);
    });
  }

  /** Closes the current socket, if there is one, and opens a new one at once. */
  reconnect() {
    this.#disconnect();
    this.#attempts++;
    this.#isAccessDenied = false;
    const socket = new WebSocket(urlOf("ws").replace(/^http/, "ws"));
    socket.onopen = () => this.#sendHello();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) =>
      code === CLOSE_TRY_AGAIN_LATER && !this.isConnected
        ? this.#reconnectAfterRejection(reason)
        : this.#reconnectWithBackoff();
    this.#socket = socket;
    this.#setTimer(CONNECT_TIMEOUT_MS, () => this.#reconnectWithBackoff());
  }

  #disconnect() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.isConnected = false;
    for (const [id, { request, sentAt, resolve }] of this.#pending) {
      // A chat message that is resent might appear twice, so it fails instead. All other requests are idempotent.
      if (request.type !== "chat" || !sentAt) continue;
      this.#pending.delete(id);
      resolve({
        type: "error",
        code: "unavailable",
        message: "The connection broke; that may not have arrived.",
        sentAt,
      });
    }
    this.emit({ type: "disconnected" });
  }

  #reconnectWithBackoff() {
    this.#disconnect();
    this.#setTimer(this.#backoffMs * (0.25 + 0.75 * Math.random()), () => this.#reconnectOnceServerIsUp());
    this.#backoffMs = Math.min(2 * this.#backoffMs, BACKOFF_MS.longest);
  }

  /**
   * Opens a socket only if the server answers over HTTP. After each socket that fails, Firefox delays the next one for
   * longer, up to a minute, and that would go on after the server is back.
   */
  async #reconnectOnceServerIsUp() {
    this.#disconnect();
    clearTimeout(this.#timer);
    const attempt = ++this.#attempts;
    const isUp = await fetchServerStatus();
    if (attempt !== this.#attempts) return;
    if (isUp) return this.reconnect();
    this.#reconnectWithBackoff();
    this.emit({ type: "unreachable" });
  }

  /** @param {string} reason The server's explanation, which is shown to the user. */
  #reconnectAfterRejection(reason) {
    this.#disconnect();
    this.emit({ type: "rejected", message: reason });
    this.#setTimer(REJECTED_RETRY_MS, () => this.reconnect());
  }

  async #sendHello() {
    const [socket, hello] = [this.#socket, await this.identity.helloMessage()];
    if (socket !== this.#socket) return;
    if (!hello) return this.#reconnectWithBackoff();
    this.#heartbeatSentAt = performance.now();
    socket?.send(JSON.stringify(hello));
  }

  #sendPing() {
    this.#heartbeatSentAt = performance.now();
    this.#socket?.send('{"type":"ping"}');
    this.#setTimer(Math.max(MIN_PONG_TIMEOUT_MS, 3 * this.#roundTripMs), () => this.reconnect());
  }

  #schedulePing() {
    // A hidden tab's timers are throttled, so it sends no pings and relies on the server's own timeout.
    this.#setTimer(PING_AFTER_MS[this.#fastHeartbeat ? "fast" : "normal"], () =>
      document.hidden ? this.#schedulePing() : this.#sendPing(),
    );
  }

  /** @param {ServerMessage & { id?: number | null }} message */
  #receive(message) {
    if (this.#heartbeatSentAt && ["pong", "welcome"].includes(message.type))
      this.#roundTripMs = performance.now() - this.#heartbeatSentAt;
    if (!this.isConnected) return this.#receiveHelloReply(message);
    this.#heartbeatSentAt = 0;
    this.#schedulePing();
    const id = message.id ?? 0;
    const pending = this.#pending.get(id);
    if (!pending) return this.emit(message);
    const shouldRetry =
      message.type === "error" &&
      (message.code === "unavailable" || (message.retry_in_ms && !SHOWS_RATE_LIMIT_ERROR.test(pending.request.type)));
    if (shouldRetry) return void setTimeout(() => this.#send(id), Math.max(RETRY_MS, message.retry_in_ms ?? 0));
    this.#pending.delete(id);
    pending.resolve({ .../** @type {Reply} */ (message), sentAt: pending.sentAt });
  }

  /** @param {ServerMessage} message */
  #receiveHelloReply(message) {
    if (message.type === "error" && message.code === "bad_token") {
      const explanation = this.identity.dropCredentials();
      if (explanation) this.emit({ type: "credentials_refused", message: explanation });
      return this.#sendHello();
    }
    if (message.type === "error" && message.code === "rate_limited")
      return this.#reconnectAfterRejection(message.message);
    if (message.type === "error" && ["bad_access_code", "banned"].includes(message.code)) {
      this.#disconnect();
      clearTimeout(this.#timer);
      this.#isAccessDenied = true;
      return this.emit({ type: "access_denied", refusal: message });
    }
    if (message.type !== "welcome") return this.#reconnectWithBackoff();
    this.identity.acceptWelcome(message);
    this.welcome = message;
    this.isConnected = true;
    this.#backoffMs = BACKOFF_MS.first;
    this.#heartbeatSentAt = 0;
    this.#schedulePing();
    const unanswered = [...this.#pending.keys()];
    // Subscribers re-enter their rooms first, so that they receive the events that the resent requests cause.
    this.emit({ type: "connected" });
    unanswered.forEach((id) => this.#send(id));
  }

  /** @param {number} id */
  #send(id) {
    const pending = this.#pending.get(id);
    if (!pending || !this.isConnected) return;
    pending.sentAt = performance.now();
    // A server of the first release would ignore the fields that it does not know, and open a plain game.
    const lacked = lackedBy(this.welcome, /** @type {{}} */ (pending.request));
    if (lacked) {
      this.#pending.delete(id);
      const message = `This server cannot play ${lacked}.`;
      return pending.resolve({ type: "error", code: "bad_settings", message, sentAt: pending.sentAt });
    }
    this.#socket?.send(JSON.stringify({ ...pending.request, id }));
  }

  /**
   * @param {number} delay
   * @param {() => void} callback
   */
  #setTimer(delay, callback) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, delay);
  }
}
