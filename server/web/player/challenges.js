// The challenges that wait for the user's answer, each with whether its challenger is online.

import { navigate } from "../lib/navigation.js";
import { playSound } from "../lib/sound.js";
import { roomIdOf } from "../model/state.js";
import { formatGameSettings, opponentNames } from "../model/text.js";

/** @import { GameSummary } from "protocol" */
/** @import { Connection } from "../net/connection.js" */
/** @import { Notice, Notices } from "./notices.js" */

/** @typedef {{ game: GameSummary, isOffline: boolean }} Challenge */

/** The server sends nothing when a challenger goes offline, so their profile is polled. */
const POLL_MS = 5000;
/** Only the oldest challenges are polled, which are the ones in sight. */
const CHALLENGES_POLLED = 5;

export class Challenges {
  #connection;
  #notices;
  /** @type {Map<string, Challenge>} By the id of the game, oldest first. */
  #open = new Map();
  /** @type {Set<string>} The challenges that have had their sound. Each reconnect brings all open ones again. */
  #announced = new Set();

  /**
   * @param {Connection} connection
   * @param {Notices} notices
   */
  constructor(connection, notices) {
    this.#connection = connection;
    this.#notices = notices;
    connection.subscribe((event) => {
      if (event.type === "challenge") this.#receive(event.game);
      if (event.type !== "disconnected") return;
      // A challenge may be withdrawn while the connection is down.
      this.#open.clear();
      this.#render();
    });
    setInterval(() => document.hidden || this.#checkChallengers(), POLL_MS);
  }

  /** @param {GameSummary} game */
  #receive(game) {
    if (game.status !== "waiting") {
      if (this.#open.has(game.game) && game.reason === "discarded") {
        this.#notices.post(game.game, `${opponentNames(game)} withdrew the challenge.`, { isBrief: true });
      }
      return this.#remove(game);
    }
    if (!this.#announced.has(game.game)) playSound("notice");
    this.#announced.add(game.game);
    const challenge = { game, isOffline: false };
    this.#open.set(game.game, challenge);
    this.#render();
    if (this.#open.size <= CHALLENGES_POLLED) this.#checkChallenger(challenge);
  }

  /** @param {GameSummary} game */
  #remove({ game }) {
    this.#open.delete(game);
    this.#render();
  }

  #checkChallengers() {
    [...this.#open.values()].slice(0, CHALLENGES_POLLED).forEach((it) => this.#checkChallenger(it));
  }

  /** @param {Challenge} challenge */
  async #checkChallenger(challenge) {
    const profile = await this.#connection.request({ type: "profile", player: challenge.game.seats[0]?.player });
    challenge.isOffline = profile.type === "profile" && !profile.online;
    this.#render();
  }

  #render() {
    this.#notices.set(
      "challenges",
      [...this.#open.values()].map((it) => this.#notice(it)),
    );
  }

  /**
   * @param {Challenge} challenge
   * @returns {Notice}
   */
  #notice({ game, isOffline }) {
    const room = roomIdOf(game.game);
    const answer = (/** @type {() => unknown} */ send) => () => {
      this.#remove(game);
      send();
    };
    return {
      id: `challenge ${room}`,
      kind: "waiting",
      text: `${opponentNames(game)}${isOffline ? " (offline)" : ""} challenges you: ${formatGameSettings(game)}`,
      actions: [
        { label: "Accept", run: answer(() => navigate(`r/${room}`)), isPrimary: true },
        { label: "Decline", run: answer(() => this.#connection.request({ type: "refuse", room })) },
      ],
    };
  }
}
