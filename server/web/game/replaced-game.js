// Makes Reset safe against the computer. The unfinished game that it replaces is kept until the user plays in the new
// one, and a notice leads back to it. If they leave instead, it stays in their list of games.

import { navigate } from "../lib/navigation.js";
import { startLength } from "../model/ruleset.js";
import { isYourTurn } from "../model/state.js";
import { RoomClient } from "../net/room-client.js";

/** @import { State } from "protocol" */
/** @import { PageContext } from "../components/page.js" */

const NOTICE = "replaced game";

export class ReplacedGame {
  #context;
  /** @type {{ room: string, ownMoves: number } | undefined} */
  #kept;

  /** @param {PageContext} context */
  constructor(context) {
    this.#context = context;
    context.signal.addEventListener("abort", () => context.player.notices.clear(NOTICE));
  }

  /**
   * Closes the room that is being replaced. Its game is discarded only if the user has made no move in it.
   * @param {RoomClient} client
   * @param {State} state
   */
  keep(client, state) {
    const ownMoves = countOwnMoves(state) + client.queue.filter(({ type }) => type === "move").length;
    if (state.status === "finished" || ownMoves === 0) return void client.discard();
    if (state.clock && isYourTurn(state) && client.queue.length === 0) client.send({ type: "offer", what: "pause" });
    client.closeWhenSent();
    this.#kept = { room: state.room, ownMoves };
    const actions = [{ label: "Go back to it", run: () => navigate(`r/${state.room}`) }];
    const text = "Your last game is kept until you play in this one.";
    this.#context.player.notices.set(NOTICE, [{ id: NOTICE, kind: "news", text, actions }]);
  }

  /** @param {State} current The state of the game that is on screen. */
  async discardOncePlayed(current) {
    const kept = this.#kept;
    if (!kept || current.room === kept.room) return;
    if (countOwnMoves(current) === 0 && current.status !== "finished") return;
    this.#kept = undefined;
    const { connection, player } = this.#context;
    player.notices.clear(NOTICE);
    const client = new RoomClient(connection);
    await client.enter({ type: "watch", room: kept.room });
    // The user may have gone on with it in another tab.
    if (client.state && countOwnMoves(client.state) <= kept.ownMoves) await client.discard();
    else client.close();
    player.games.refresh();
  }
}

/** @param {State} state */
function countOwnMoves(state) {
  const { moves, chosen = [], you } = state;
  const start = startLength(state);
  const actions = [...moves.slice(start), ...chosen.filter((it) => it.moves >= start)];
  return actions.filter(({ seat }) => you.includes(seat)).length;
}
