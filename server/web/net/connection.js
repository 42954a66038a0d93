// The socket. It comes back by itself, and sends every unanswered request again as it was.

import { urlOf } from "../lib/navigation.js";

/** @import { ClientMessage as Request, Notice, Refusal, RoomEvent, ServerMessage, Welcome } from "protocol" */
/** @import { Identity } from "./identity.js" */

/** @typedef {Exclude<ServerMessage, RoomEvent | Notice>} Reply */
/** @typedef {ServerMessage | { type: "up" | "down" } | { type: "trouble", message: string } | { type: "barred", refusal: Refusal }} News */
/** @typedef {Reply & { sentAt: number }} Answer */
/** @typedef {{ request: Request, sentAt: number, settle: (answer: Answer) => void }} Pending */

/** A page cannot see the server's pings, so it sends its own after this much silence: soon in a live game. */
const QUIET_MS = { watchful: 900, idle: 15_000 };
/** The least that an answer is waited for. Over a slow link the wait is a few of its round trips. */
const PATIENCE_MS = 700;
const DIAL_MS = 8000;
const BACKOFF_MS = { first: 100, longest: 1500 };
const RETRY_MS = 500;
const TURNED_AWAY_MS = 5000;
/** The requests whose refusal for their rate the user is shown. The page needs the others, so it waits and asks again. */
const CHOSEN = /^(create|seek|chat|offer|hint|review|rename|claim_name)/;

export class Link {
  /** @type {Welcome | undefined} */
  welcome;
  isUp = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  /** @type {Set<(news: News) => void>} */
  #listeners = new Set();
  #lastId = 0;
  #isWatchful = false;
  #isBarred = false;
  #backoff = BACKOFF_MS.first;
  #roundTrip = 0;
  /** When the hello or ping that is unanswered was sent; 0 if none is. */
  #probedAt = 0;
  /** Only one thing is ever waited for: the next dial, an answer, or the time for a ping. */
  #timer = 0;

  /** @param {Identity} identity */
  constructor(identity) {
    this.identity = identity;
    // After any of these the socket may be dead without knowing it.
    const check = () => document.hidden || this.#isBarred || (this.isUp ? this.#probe() : this.redial());
    document.addEventListener("visibilitychange", check);
    addEventListener("online", check);
    addEventListener("pageshow", (event) => event.persisted && check());
    this.redial();
  }

  /** Whether a dead socket must be noticed within two seconds. */
  set isWatchful(/** @type {boolean} */ isWatchful) {
    if (isWatchful === this.#isWatchful) return;
    this.#isWatchful = isWatchful;
    if (this.isUp && !this.#probedAt) this.#rest();
  }

  /**
   * @param {(news: News) => void} listener
   * @param {AbortSignal} [until]
   */
  listen(listener, until) {
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * Resolves with the reply, which may be an `error`, however many sockets that takes.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  ask(request) {
    return new Promise((settle) => {
      this.#pending.set(++this.#lastId, { request, settle, sentAt: 0 });
      this.#transmit(this.#lastId);
    });
  }

  /** @param {Extract<Reply, { type: "you" }>} you */
  renamed(you) {
    if (this.welcome) this.welcome = { ...this.welcome, name: you.name, tag: you.tag };
    this.identity.renamed(you.name);
    this.#tell(you);
  }

  /** Opens a new socket, in place of any other. */
  redial() {
    this.#drop();
    this.#isBarred = false;
    const socket = new WebSocket(urlOf("ws").replace(/^http/, "ws"));
    socket.onopen = () => this.#greet();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => (code === 1013 && !this.isUp ? this.#wait(reason) : this.#retry());
    this.#socket = socket;
    this.#after(DIAL_MS, () => this.#retry());
  }

  #drop() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.isUp = false;
    for (const [id, { request, sentAt, settle }] of this.#pending) {
      // Every other request is safe to repeat. A line of chat might be heard twice.
      if (request.type !== "chat" || !sentAt) continue;
      this.#pending.delete(id);
      settle({
        type: "error",
        code: "unavailable",
        message: "The connection broke; that may not have arrived.",
        sentAt,
      });
    }
    this.#tell({ type: "down" });
  }

  #retry() {
    this.#drop();
    this.#after(this.#backoff * (0.25 + 0.75 * Math.random()), () => this.redial());
    this.#backoff = Math.min(2 * this.#backoff, BACKOFF_MS.longest);
  }

  /** @param {string} reason Why the server has turned the socket away. */
  #wait(reason) {
    this.#drop();
    this.#tell({ type: "trouble", message: reason });
    this.#after(TURNED_AWAY_MS, () => this.redial());
  }

  #greet() {
    this.#probedAt = performance.now();
    this.#socket?.send(JSON.stringify(this.identity.hello()));
  }

  #probe() {
    this.#probedAt = performance.now();
    this.#socket?.send('{"type":"ping"}');
    this.#after(Math.max(PATIENCE_MS, 3 * this.#roundTrip), () => this.redial());
  }

  #rest() {
    // A hidden tab's timers are throttled, so there the server's pings decide.
    this.#after(QUIET_MS[this.#isWatchful ? "watchful" : "idle"], () =>
      document.hidden ? this.#rest() : this.#probe(),
    );
  }

  /** @param {ServerMessage & { id?: number | null }} message */
  #receive(message) {
    if (this.#probedAt && ["pong", "welcome"].includes(message.type))
      this.#roundTrip = performance.now() - this.#probedAt;
    if (!this.isUp) return this.#meet(message);
    this.#probedAt = 0;
    this.#rest();
    const id = message.id ?? 0;
    const pending = this.#pending.get(id);
    if (!pending) return this.#tell(message);
    const isPutOff =
      message.type === "error" &&
      (message.code === "unavailable" || (message.retry_in_ms && !CHOSEN.test(pending.request.type)));
    if (isPutOff) return void setTimeout(() => this.#transmit(id), Math.max(RETRY_MS, message.retry_in_ms ?? 0));
    this.#pending.delete(id);
    pending.settle({ .../** @type {Reply} */ (message), sentAt: pending.sentAt });
  }

  /** @param {ServerMessage} message The answer to hello. */
  #meet(message) {
    if (message.type === "error" && message.code === "bad_token") {
      const spent = "That private link has been used, or is too old. Make a new one in the other browser.";
      if (this.identity.refused()) this.#tell({ type: "trouble", message: spent });
      return this.#greet();
    }
    if (message.type === "error" && message.code === "rate_limited") return this.#wait(message.message);
    if (message.type === "error" && ["bad_access_code", "banned"].includes(message.code)) {
      this.#drop();
      clearTimeout(this.#timer);
      this.#isBarred = true;
      return this.#tell({ type: "barred", refusal: message });
    }
    if (message.type !== "welcome") return this.#retry();
    this.identity.welcomed(message);
    this.welcome = message;
    this.isUp = true;
    this.#backoff = BACKOFF_MS.first;
    this.#probedAt = 0;
    this.#rest();
    const unanswered = [...this.#pending.keys()];
    // Listeners enter their rooms again first, so that they see what the repeated requests cause.
    this.#tell({ type: "up" });
    unanswered.forEach((id) => this.#transmit(id));
  }

  /** @param {number} id */
  #transmit(id) {
    const pending = this.#pending.get(id);
    if (!pending || !this.isUp) return;
    pending.sentAt = performance.now();
    this.#socket?.send(JSON.stringify({ ...pending.request, id }));
  }

  /** @param {News} news */
  #tell(news) {
    [...this.#listeners].forEach((listener) => listener(news));
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
