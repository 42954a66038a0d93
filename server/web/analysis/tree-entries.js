// Lays out a tree of moves for the move list: the main line, with each variation in a row below the move that it could
// replace, and the variations within that in brackets.

import { h } from "../lib/dom.js";
import { formatCell } from "../model/text.js";

/** @import { MoveTree, TreeNode } from "../study/move-tree.js" */

/**
 * Returns the list's entries, and the position that each button's `data-move` stands for.
 * @param {MoveTree} tree
 * @param {TreeNode} current
 */
export function treeEntries(tree, current) {
  /** @type {TreeNode[]} */
  const nodes = [];

  /** @param {TreeNode} node */
  function moveButton(node) {
    const attributes = {
      ...{ type: "button", tabindex: -1, "data-number": node.depth, "data-move": nodes.push(node) - 1 },
      class: node.comment ? "has-comment" : "",
      "aria-current": node === current && "step",
    };
    return h("button", attributes, node.move && formatCell(tree.start, node.move));
  }

  /**
   * The recursion is no deeper than a game is long.
   * @param {TreeNode} first
   * @returns {(Node | string)[]}
   */
  function variation(first) {
    /** @type {(Node | string)[]} */
    const parts = [moveButton(first)];
    for (let node = first; node.children.length > 0; node = node.children[0]) {
      const [main, ...others] = node.children;
      parts.push(" ", moveButton(main), ...others.flatMap((other) => [" (", ...variation(other), ")"]));
    }
    return parts;
  }

  const entries = [];
  for (let node = tree.root; node.children.length > 0; node = node.children[0]) {
    const [main, ...others] = node.children;
    entries.push(
      h("li", {}, moveButton(main)),
      ...others.map((it) => h("li", { class: "variation" }, ...variation(it))),
    );
  }
  return { entries, nodes };
}
