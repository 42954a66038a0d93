// Finds out what the rules say of each position of a tree: its result, or what may be played. The page does not know the
// variants' rules, so it asks the server, and remembers the answers.

import { gameFields } from "../study/engine-request.js";

/** @import { State } from "protocol" */
/** @import { Connection } from "../net/connection.js" */
/** @import { MoveTree, TreeNode } from "../study/move-tree.js" */

export class Referee {
  /** @type {WeakMap<TreeNode, State & { type: "record" }>} */
  #known = new WeakMap();
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /**
   * The state of a position, with as much as is known of it.
   * @param {MoveTree} tree
   * @param {TreeNode} node
   * @returns {State}
   */
  stateAt(tree, node) {
    const known = this.#known.get(node);
    if (known) return { ...known, seats: tree.start.seats };
    // The small boards that were decided stay so, and would otherwise flicker.
    return { ...tree.stateAt(node), regions: node.parent && this.#known.get(node.parent)?.regions };
  }

  /**
   * Resolves with the position's `record`, or with an `error` if it is illegal.
   * @param {MoveTree} tree
   * @param {TreeNode} node
   */
  async judge(tree, node) {
    const reply =
      this.#known.get(node) ??
      (await this.#connection.request({ type: "position", ...gameFields(tree.stateAt(node)) }));
    if (reply.type === "record") this.#known.set(node, reply);
    return reply;
  }
}
