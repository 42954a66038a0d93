// The one model of the user: their name, games, challenges, search and tournaments. The socket keeps it up to date.
// Every screen reads from it and keeps no copy, and each part puts what needs the user into `notices`.

import { Emitter } from "../lib/emitter.js";
import { hasSlowClock } from "../model/state.js";
import { refusalText } from "../model/text.js";
import { importOnDemand } from "../net/on-demand.js";
import { Challenges } from "./challenges.js";
import { reportConnection } from "./connection-notices.js";
import { GameAlerts } from "./game-alerts.js";
import { Notices } from "./notices.js";
import { OwnGames } from "./own-games.js";
import { Screen } from "./screen.js";
import { Search } from "./search.js";
import { TournamentEntries } from "./tournament-entries.js";

/** @import { ClientMessage as Request, Handle } from "protocol" */
/** @import { Connection } from "../net/connection.js" */

/** Subscribers are called when the user's name changes. Each part has subscribers of its own. */
export class Player extends Emitter {
  /** @type {Handle | undefined} Who the user is, once the server has said so. */
  handle;
  notices = new Notices();
  screen = new Screen();
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    super();
    this.#connection = connection;
    connection.subscribe((event) => {
      if (event.type === "renamed") this.#setHandle(event);
      if (event.type !== "connected" || !connection.welcome) return;
      this.#setHandle(connection.welcome);
      // The server now sends what already waits for the user, and from then on whatever comes to.
      connection.request({ type: "remind" });
    });
    this.games = new OwnGames(connection, this.screen);
    this.search = new Search(connection, this.notices, this.screen);
    this.alerts = new GameAlerts(connection, this);
    this.challenges = new Challenges(connection, this.notices);
    this.tournaments = new TournamentEntries(connection, this.notices, this.screen);
    reportConnection(connection, this.notices);
    this.#alertToTurnsWhenNeeded();
  }

  /** The user's name. Until the server has answered, it is the one that this browser remembers. */
  get name() {
    return this.handle?.name ?? this.#connection.identity.name;
  }

  get hasClaimedName() {
    return this.handle !== undefined && !this.handle.tag;
  }

  /**
   * Changes the user's name. Resolves with the server's reason if it refuses, and otherwise with "".
   * @param {Extract<Request, { type: "rename" | "claim_name" | "erase" }>} request
   */
  async changeName(request) {
    const reply = await this.#connection.request(request);
    if (reply.type === "you") this.#setHandle(reply);
    return refusalText(reply);
  }

  /** Few users have slow games, so the code that alerts them is fetched when they get one. */
  #alertToTurnsWhenNeeded() {
    const needed = new AbortController();
    this.games.subscribe(async () => {
      if (!this.games.active.some(hasSlowClock)) return;
      needed.abort();
      (await importOnDemand(() => import("./turn-alerts.js")))?.alertToTurns(this);
    }, needed.signal);
  }

  /** @param {Handle} handle */
  #setHandle({ player, name, tag, bot }) {
    const handle = { player, name, tag, bot };
    if (JSON.stringify(handle) === JSON.stringify(this.handle)) return;
    this.handle = handle;
    this.#connection.identity.setName(name);
    this.emit();
  }
}
