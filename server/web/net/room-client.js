// One room as this page follows it: its state, who is there, and the commands that are on their way.

import { applyEvent } from "../model/apply-event.js";
import { isTaken } from "../model/predict.js";

/** @import { ChatLine, ClientMessage as Request, Create, OfferKind, Presence, Refusal, RoomEvent, State } from "protocol" */
/** @import { Answer, Link, News } from "./connection.js" */

/**
 * @typedef {{ type: "move", row: number, col: number }
 *   | { type: "offer" | "accept" | "decline", what: OfferKind }
 *   | { type: "resign" | "resume" | "claim" | "discard" }} Command
 */
/** @typedef {{ event?: RoomEvent, refusal?: Refusal, lost?: Refusal }} Change */

const CHAT_LINES = 100;
const DRIFT_MS = 3000;

/**
 * A `create` that is safe to send twice.
 * @param {Create} settings
 * @returns {Request}
 */
export function creation(settings) {
  return { ...settings, type: "create", key: newKey() };
}

/** Over plain http a page has no `crypto.randomUUID`. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export class Room {
  /** @type {State | undefined} */
  state;
  /** @type {Presence | undefined} */
  presence;
  /** @type {ChatLine[]} */
  chat = [];
  isMuted = false;
  /** @type {Command[]} Oldest first. They go one at a time, each with the `seq` that the one before has led to. */
  queue = [];
  /** @type {(change: Change) => void} */
  onChange = () => {};

  #link;
  #closed = new AbortController();
  /** @type {Create | undefined} Set while the room exists only on this page. */
  #draft;
  #entry = Promise.resolve();
  #isEntering = false;
  #isSending = false;
  #isDiscarded = false;
  /** The server's time is at most this far ahead of `performance.now()`. */
  #lead = 0;
  #presenceAt = 0;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    link.listen((news) => this.#hear(news), this.#closed.signal);
    document.addEventListener("visibilitychange", () => this.#woke(), { signal: this.#closed.signal });
  }

  /**
   * Shows `state` at once, and creates the room at the first command. So choosing a size costs the server nothing.
   * @param {Create} settings
   * @param {State} state
   */
  draft(settings, state) {
    this.#draft = settings;
    this.state = state;
    return this;
  }

  /** @param {Request} request A `create`, `join` or `watch`. A full room is watched instead. */
  enter(request) {
    return (this.#entry = this.#enter(request));
  }

  /** @param {Request} request */
  async #enter(request) {
    this.#isEntering = true;
    let answer = await this.#link.ask(request);
    if (answer.type === "error" && answer.room && ["room_full", "game_over"].includes(answer.code)) {
      answer = await this.#link.ask({ type: "watch", room: answer.room });
    }
    this.#isEntering = false;
    if (answer.type === "error") return this.onChange({ lost: answer });
    if (answer.type !== "state") return;
    this.state = answer;
    this.#draft = undefined;
    this.#lead = (answer.clocks_at_ms ?? 0) - answer.sentAt;
    // The user has gone meanwhile. They may be back in this room by now, so a `leave` would be wrong.
    if (this.#closed.signal.aborted) return this.#link.redial();
    if (this.isMuted) this.mute(true);
    this.onChange({});
  }

  /** Asks for the state afresh, unless one is on its way. */
  #refresh() {
    if (this.state?.room && !this.#isEntering) this.enter({ type: "watch", room: this.state.room });
  }

  /** `performance.now()` may stand still while a device sleeps, which would leave the clocks with too much. */
  #woke() {
    if (!document.hidden && this.state?.clock) this.#refresh();
  }

  /** @param {Command} command */
  send(command) {
    this.queue.push(command);
    this.onChange({});
    return this.#sendQueue();
  }

  /** @param {string} text */
  say(text) {
    return this.#link.ask({ type: "chat", room: this.state?.room ?? "", text });
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.isMuted = muted;
    this.#link.ask({ type: "mute", room: this.state?.room ?? "", muted });
  }

  /** Drops the game if it is unfinished, and then the room. */
  discard() {
    this.onChange = () => {};
    this.#isDiscarded = true;
    if (this.#draft && !this.#isEntering) return this.close();
    this.queue = [{ type: "discard" }];
    this.#sendQueue();
  }

  /** Frees the seat, if the game has not started. */
  standUp() {
    return this.#link.ask({ type: "leave", room: this.state?.room ?? "" });
  }

  /** Stops following the room. The seat is kept. */
  close() {
    this.onChange = () => {};
    this.#closed.abort();
    if (this.#isEntering) return;
    // Before the game, `leave` would free the seat. Only the socket's end gets out of the room without that.
    if (this.state?.status === "waiting") this.#link.redial();
    else if (this.state?.room) this.#link.ask({ type: "leave", room: this.state.room });
  }

  /**
   * Never more than the server's own reading, however late the last message was.
   * @param {number} seat
   * @param {number} ahead How many milliseconds from now the reading is for.
   */
  timeLeft(seat, ahead) {
    const { clocks, clocks_at_ms, status, turn } = this.state ?? {};
    if (!clocks) return undefined;
    const runs = status === "playing" && turn === seat && typeof clocks_at_ms === "number";
    return Math.max(0, clocks[seat] - (runs ? Math.max(0, performance.now() + ahead + this.#lead - clocks_at_ms) : 0));
  }

  /** How long until the player to move can be claimed against, if they have gone. */
  claimIn() {
    const wait = this.presence?.claim_in_ms;
    return typeof wait === "number" ? Math.max(0, this.#presenceAt + wait - performance.now()) : undefined;
  }

  async #sendQueue() {
    if (this.#isSending) return;
    this.#isSending = true;
    await this.#entry;
    if (this.#draft) await this.enter(creation(this.#draft));
    while (this.queue.length && this.state?.room) {
      const command = this.queue[0];
      const { room, seq } = this.state;
      const answer = this.#isMoot(command) ? undefined : await this.#link.ask({ ...command, room, seq });
      this.#settle(command, answer);
      await this.#entry; // The next command needs the `seq` of any state that is on its way.
    }
    this.#isSending = false;
  }

  /**
   * Clicks that were queued behind the one that filled their cell, or that ended the game.
   * @param {Command} command
   */
  #isMoot(command) {
    if (command.type !== "move" || !this.state) return false;
    return this.state.status === "finished" || isTaken(this.state.moves, command);
  }

  /**
   * @param {Command} command
   * @param {Answer | undefined} answer
   */
  #settle(command, answer) {
    const refusal = answer?.type === "error" ? answer : undefined;
    // A discard holds whatever the position, so one that the computer's move overtook goes again.
    if (command.type === "discard" && refusal?.code === "stale_seq" && refusal.seq === this.state?.seq) return;
    if (this.queue[0] === command) this.queue.shift();
    if (refusal) this.queue = this.queue.filter(({ type }) => type === "discard");
    if (command.type === "discard" && this.#isDiscarded) this.close();
    this.onChange({ refusal });
  }

  /** @param {News} news */
  #hear(news) {
    if (news.type === "up") return this.#refresh();
    if (!this.state || !("room" in news) || news.room !== this.state.room) return;
    if (news.type === "presence") [this.presence, this.#presenceAt] = [news, performance.now()];
    else if (news.type === "chat") this.chat = [...this.chat.slice(1 - CHAT_LINES), news];
    else if (news.type === "chat_log" && !this.isMuted) this.chat = news.lines;
    else if (news.type === "state") this.state = news;
    else if ("seq" in news) return this.#follow(this.state, /** @type {RoomEvent} */ (news));
    this.onChange({});
  }

  /**
   * @param {State} state
   * @param {RoomEvent} event
   */
  #follow(state, event) {
    if (event.seq <= state.seq) return;
    const next = applyEvent(state, event, this.#link.welcome?.player);
    if (!next) return this.#refresh();
    this.state = next;
    // The server's time stands still while its store fails, which leaves the lead too large.
    if (performance.now() + this.#lead - (event.clocks_at_ms ?? Infinity) > DRIFT_MS) this.#refresh();
    this.onChange({ event });
  }
}
