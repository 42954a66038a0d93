// What the user is told as an entrant of tournaments: each result, each change, and that they are marked as away.

/** @import { Tournament } from "protocol" */
/** @import { Connection, ConnectionEvent } from "../net/connection.js" */
/** @import { Notice, Notices } from "./notices.js" */
/** @import { Screen } from "./screen.js" */

/** How many of the user's newest tournaments are checked after a reconnect. */
const TOURNAMENTS_CHECKED = 5;

export class TournamentEntries {
  #connection;
  #notices;
  #screen;
  /** @type {Map<string, string>} The tournaments in which the user is marked as away, each with the text to show. */
  #away = new Map();

  /**
   * @param {Connection} connection
   * @param {Notices} notices
   * @param {Screen} screen
   */
  constructor(connection, notices, screen) {
    this.#connection = connection;
    this.#notices = notices;
    this.#screen = screen;
    connection.subscribe((event) => this.#onConnectionEvent(event));
    screen.subscribe(() => this.#renderAway());
  }

  /**
   * Takes the user's standing from a tournament that has just been read.
   * @param {Tournament} update
   */
  update({ tournament, status, entrants, settings }) {
    const own = entrants.find(({ player }) => player === this.#connection.welcome?.player);
    const text = `You are marked as away in “${settings.title}”, and forfeit its games until you are back.`;
    if (status === "running" && own?.away && !own.out) this.#away.set(tournament, text);
    else this.#away.delete(tournament);
    this.#renderAway();
  }

  /** @param {ConnectionEvent} event */
  #onConnectionEvent(event) {
    if (event.type === "connected") this.#readRunningTournaments();
    if (event.type === "scored" && event.room !== this.#screen.content.room) {
      this.#notices.post(`scored ${event.tournament}`, event.message, { actions: this.#linkTo(event.tournament) });
    }
    if (event.type !== "tournament_update") return;
    const { tournament, what, message } = event;
    if (what === "away") {
      this.#away.set(tournament, message);
    } else {
      this.#away.delete(tournament);
      const isBrief = what === "started";
      this.#notices.post(`tournament ${tournament}`, message, {
        actions: isBrief ? [] : this.#linkTo(tournament),
        isBrief,
      });
    }
    this.#renderAway();
  }

  /** The user may have been marked as away while they had no connection. */
  async #readRunningTournaments() {
    const page = await this.#connection.request({ type: "tournaments", mine: true, limit: TOURNAMENTS_CHECKED });
    if (page.type !== "tournaments") return;
    const running = page.tournaments.filter(({ status }) => status === "running").map((it) => it.tournament);
    for (const tournament of new Set([...running, ...this.#away.keys()])) {
      const reply = await this.#connection.request({ type: "tournament", tournament });
      if (reply.type === "tournament") this.update(reply);
    }
  }

  /** @param {string} tournament */
  #linkTo(tournament) {
    return this.#screen.content.tournament === tournament ? [] : [{ label: "See it", path: `t/${tournament}` }];
  }

  #renderAway() {
    /** @type {Notice[]} */
    const notices = [...this.#away].map(([tournament, text]) => ({
      id: `away ${tournament}`,
      kind: "waiting",
      text,
      actions: [{ label: "I am back", run: () => this.#comeBack(tournament), isPrimary: true }],
    }));
    this.#notices.set("away", notices);
  }

  /** @param {string} tournament */
  async #comeBack(tournament) {
    const reply = await this.#connection.request({ type: "enter_tournament", tournament });
    if (reply.type === "error") this.#notices.post(`tournament ${tournament}`, reply.message);
    this.#away.delete(tournament);
    this.#renderAway();
  }
}
