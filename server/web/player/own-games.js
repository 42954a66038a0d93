// The user's unfinished games, and the offers that wait for them in rooms that are not on screen.

import { Emitter } from "../lib/emitter.js";
import { hasSlowClock, isSoloGame, isYourTurn, roomIdOf } from "../model/state.js";

/** @import { GameSummary, OpenOffer, State } from "protocol" */
/** @import { Connection, ConnectionEvent } from "../net/connection.js" */
/** @import { Screen } from "./screen.js" */

/** @typedef {{ state: State, offer: OpenOffer }} WaitingOffer */

/** The server's largest page. */
const PAGE_SIZE = 100;
/** The server sends nothing when the user moves in another tab or an offer is withdrawn, so those are polled for. */
const POLL_MS = 5000;

/**
 * Subscribers are called after each change. For a game that has ended out of the user's sight, they get its record.
 * @extends {Emitter<State | undefined>}
 */
export class OwnGames extends Emitter {
  /** @type {GameSummary[]} The unfinished games, newest first. */
  active = [];
  /** Whether there are older unfinished games than those in `active`. */
  hasMore = false;
  /** @type {WaitingOffer[]} */
  offers = [];
  #connection;
  #screen;
  #pages = 1;
  /** @type {Set<string>} The rooms of which the server has said that they wait for the user. */
  #dueRooms = new Set();
  /** @type {Set<string>} The games whose end the user has seen or has been told of. */
  #knownEnds = new Set();
  /** The latest refresh, which may be waiting for the one before it. */
  #refresh = Promise.resolve();
  #isRefreshQueued = false;

  /**
   * @param {Connection} connection
   * @param {Screen} screen
   */
  constructor(connection, screen) {
    super();
    this.#connection = connection;
    this.#screen = screen;
    connection.subscribe((event) => this.#onConnectionEvent(event));
    // The game on screen is followed by its own client, so its entry is out of date when the user leaves it.
    let room = screen.content.room;
    screen.subscribe(() => {
      if (room && room !== screen.content.room) this.refresh();
      room = screen.content.room;
    });
    setInterval(() => this.#poll(), POLL_MS);
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  /** Whether the user has a rated or tournament game under way, during which the server gives no hints in any room. */
  get isCompeting() {
    return this.active.some((game) => game.status === "playing" && Boolean(game.ratings || game.tournament));
  }

  /** The games against other people in which it is the user's turn, the most urgent first. */
  get yourTurn() {
    const timeLeft = (/** @type {GameSummary} */ game) => game.time_left_ms ?? Number.MAX_SAFE_INTEGER;
    return this.active.filter((it) => isYourTurn(it) && !isSoloGame(it)).sort((a, b) => timeLeft(a) - timeLeft(b));
  }

  /** Those of `yourTurn` with days for each move, which the badges count. */
  get slowTurns() {
    return this.yourTurn.filter(hasSlowClock);
  }

  /** Reads the games again. Calls that come while one read is in flight share the next. */
  refresh() {
    if (!this.#isRefreshQueued) {
      this.#isRefreshQueued = true;
      this.#refresh = this.#refresh.then(() => {
        this.#isRefreshQueued = false;
        return this.#read();
      });
    }
    return this.#refresh;
  }

  loadMore() {
    this.#pages++;
    return this.refresh();
  }

  /**
   * Records that the user has seen this game end, so that they are not told of it again.
   * @param {State} state
   */
  noteEndSeen({ room, game }) {
    const id = `${room}-${game}`;
    if (this.#knownEnds.has(id)) return;
    this.#knownEnds.add(id);
    this.active = this.active.filter((it) => it.game !== id);
    this.emit(undefined);
  }

  /** @param {ConnectionEvent} event */
  #onConnectionEvent(event) {
    if (event.type === "due") this.#dueRooms.add(event.room);
    if (event.type === "finished") this.#reportEnd(event.game);
    const isDueElsewhere = event.type === "due" && event.room !== this.#screen.content.room;
    if (isDueElsewhere || ["connected", "matched", "finished", "renamed"].includes(event.type)) this.refresh();
  }

  #poll() {
    const mayChangeUnannounced = (/** @type {GameSummary} */ game) =>
      isYourTurn(game) && !isSoloGame(game) && roomIdOf(game.game) !== this.#screen.content.room;
    const isNeeded = this.offers.length > 0 || this.active.some(mayChangeUnannounced);
    if (isNeeded && !document.hidden && this.#connection.isConnected) this.refresh();
  }

  async #read() {
    const games = [];
    /** @type {string | null} */
    let cursor = null;
    for (let pages = 0; pages === 0 || (cursor && pages < this.#pages); pages++) {
      const page = await this.#connection.request({ type: "games", filter: "active", limit: PAGE_SIZE, cursor });
      if (page.type !== "games") return;
      games.push(...page.games.filter(({ game }) => !this.#knownEnds.has(game)));
      cursor = page.next;
    }
    const offers = await this.#readOffers(games);
    // A game that has left the list may have ended while the connection was down.
    const ids = new Set(games.map(({ game }) => game));
    for (const game of this.active) if (!ids.has(game.game) && !isSoloGame(game)) this.#reportEnd(game.game);
    this.active = games.filter(({ game }) => !this.#knownEnds.has(game));
    this.hasMore = cursor !== null;
    this.offers = offers;
    this.emit(undefined);
  }

  /**
   * Reads the rooms that wait for the user although it is not their turn there, and returns the offers in them.
   * @param {GameSummary[]} games
   */
  async #readOffers(games) {
    /** @type {WaitingOffer[]} */
    const offers = [];
    for (const room of [...this.#dueRooms]) {
      if (room === this.#screen.content.room) continue;
      this.#dueRooms.delete(room);
      if (games.some((game) => roomIdOf(game.game) === room && isYourTurn(game))) continue;
      const state = await this.#connection.request({ type: "replay", game: room });
      if (state.type !== "record") continue;
      const offer = state.offers?.find(({ awaiting }) => awaiting.some((seat) => state.you.includes(seat)));
      if (!offer) continue;
      offers.push({ state, offer });
      this.#dueRooms.add(room);
    }
    return offers;
  }

  /** @param {string} game */
  async #reportEnd(game) {
    if (this.#knownEnds.has(game) || roomIdOf(game) === this.#screen.content.room) return;
    const record = await this.#connection.request({ type: "replay", game });
    if (record.type !== "record" || record.status !== "finished" || !record.you.length) return;
    if (this.#knownEnds.has(game)) return;
    this.#knownEnds.add(game);
    this.emit(record);
  }
}
