// A game with its variations and comments, as a tree of positions. It knows no rules but that the seats move in turn.

import { colourOfStone, hasStones } from "../model/opening.js";
import { rulesetOf, variantOf } from "../model/ruleset.js";

/** @import { Move, State } from "protocol" */
/** @import { Cell } from "../components/cell-appearance.js" */

/**
 * @typedef {object} TreeNode A position.
 * @property {TreeNode} [parent]
 * @property {Move} [move] The move that led here. Only the root has none.
 * @property {TreeNode[]} children The main continuation comes first.
 * @property {number} depth How many moves have been played since the root.
 * @property {string} comment
 */

export class MoveTree {
  /** @type {TreeNode} */
  root = { children: [], depth: 0, comment: "" };
  /** @type {TreeNode[]} The positions as the record numbered them. */
  numbered = [];
  /** @type {State} The game at the root: its rules, its players, its setup stones and the seat to move. */
  start;
  /** How the record's game ended, which holds for as long as its last position ends the main line. */
  #ending;

  /**
   * Only the stones matter to an analysis. So an opening rule and a start become plain moves, and seat 0 holds Black.
   * @param {State} record
   */
  constructor(record) {
    const [players, isSwapped] = [record.seats.length, record.black === 1];
    const moves = record.moves.map(({ seat, row, col }, index) => {
      return { seat: hasStones(record) ? Number(colourOfStone(record, index, seat) === "white") : seat, row, col };
    });
    // Up to where a player dropped out, the moves are not in turn, and so are taken as setup stones.
    const isOutOfTurn = moves.map((move, index) => index > 0 && move.seat !== (moves[index - 1].seat + 1) % players);
    const stones = Math.max(record.setup_stones ?? 0, isOutOfTurn.lastIndexOf(true));
    const seats = isSwapped ? [...record.seats].reverse() : record.seats;
    this.start = {
      ...rulesetOf({ ...record, opening_rule: undefined, start: undefined }),
      ...{ room: "", seq: 0, game: 1, you: [], score: [], winner: null, status: "playing", seats },
      moves: moves.slice(0, stones),
      setup_stones: stones || undefined,
      turn: moves[stones]?.seat ?? (hasStones(record) && !stones ? 0 : (record.turn ?? 0)),
      black: variantOf(record).hasColours ? 0 : undefined,
      notes: { title: record.notes?.title, date: record.notes?.date, event: record.notes?.event },
    };
    this.numbered = Array(stones + 1).fill(this.root);
    moves.slice(stones).forEach((move, index) => this.numbered.push(this.play(this.numbered[stones + index], move)));
    const winner = isSwapped && record.winner !== null ? 1 - record.winner : record.winner;
    const { status, reason, detail } = record;
    this.#ending = { last: this.numbered[moves.length], result: { status, winner, reason, detail } };
    record.notes?.variations?.forEach((move) => this.numbered.push(this.play(this.numbered[move.from], move)));
    for (const { at, text } of record.notes?.comments ?? [])
      this.numbered[at].comment = [this.numbered[at].comment, text].filter(Boolean).join("\n\n");
  }

  /**
   * The tree of a record, and its position after this many moves.
   * @param {State} record
   * @param {number} count
   */
  static at(record, count) {
    let tree = new MoveTree(record);
    // A position from before a player dropped out is not in the whole game's tree.
    if (count < tree.start.moves.length && count >= (record.setup_stones ?? 0)) {
      const [moves, turn] = [record.moves.slice(0, count), record.moves[count].seat];
      tree = new MoveTree({ ...record, moves, turn, status: "playing", winner: null, notes: undefined });
    }
    return { tree, node: tree.numbered[count] };
  }

  /** Whether the record's game has a result, and is still the main line. */
  get keepsResult() {
    const isMainLine = pathTo(this.#ending.last).every((node) => !node.parent || node.parent.children[0] === node);
    return this.#ending.result.status === "finished" && isMainLine;
  }

  /** Whether the record's game has a result, and has been deleted or made a variation. */
  get losesResult() {
    return this.#ending.result.status === "finished" && !this.keepsResult;
  }

  /**
   * The position after a move, which is added as a variation unless the tree has it.
   * @param {TreeNode} parent
   * @param {Cell} cell
   * @returns {TreeNode}
   */
  play(parent, { row, col }) {
    const known = parent.children.find(({ move }) => move?.row === row && move.col === col);
    if (known) return known;
    const node = {
      parent,
      move: { seat: this.turnAt(parent), row, col },
      children: [],
      depth: parent.depth + 1,
      comment: "",
    };
    parent.children.push(node);
    return node;
  }

  /** @param {TreeNode} node */
  turnAt({ depth }) {
    return ((this.start.turn ?? 0) + depth) % this.start.seats.length;
  }

  /**
   * The game at a position, as far as that is known without the rules.
   * @param {TreeNode} node
   * @returns {State}
   */
  stateAt(node) {
    const played = pathTo(node).flatMap(({ move }) => move ?? []);
    return { ...this.start, moves: [...this.start.moves, ...played], turn: this.turnAt(node), notes: undefined };
  }

  /**
   * The whole tree as a record, and the number that a position has in it.
   * @param {TreeNode} shown
   */
  toRecord(shown) {
    // Moves that are tried after a game's end, as after a resignation, are no part of it.
    const last = this.keepsResult ? this.#ending.last : endOfLine(this.root);
    const [state, mainLine] = [this.stateAt(last), pathTo(last)];
    const numbers = new Map(mainLine.map((node) => [node, this.start.moves.length + node.depth]));
    const variations = [];
    const stack = mainLine.flatMap((node) => node.children.slice(node === last ? 0 : 1)).reverse();
    for (let node = stack.pop(); node?.parent && node.move; node = stack.pop()) {
      variations.push({ from: numbers.get(node.parent) ?? 0, row: node.move.row, col: node.move.col });
      numbers.set(node, state.moves.length + variations.length);
      stack.push(...[...node.children].reverse());
    }
    const comments = [...numbers].flatMap(([{ comment }, at]) => (comment.trim() ? [{ at, text: comment }] : []));
    const result = last === this.#ending.last ? this.#ending.result : {};
    /** @type {State} */
    const record = { ...state, ...result, notes: { ...this.start.notes, variations, comments } };
    return { record, at: numbers.get(shown) ?? 0 };
  }
}

/**
 * The positions from the root to `node`, both included.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [];
  for (let it = /** @type {TreeNode | undefined} */ (node); it; it = it.parent) path.push(it);
  return path.reverse();
}

/** @param {TreeNode} node */
export function endOfLine(node) {
  while (node.children[0]) node = node.children[0];
  return node;
}

/**
 * The nearest position, at or before `node`, at which its line leaves the one above it.
 * @param {TreeNode} node
 */
export function branchOf(node) {
  return pathTo(node)
    .reverse()
    .find((it) => it.parent && it.parent.children[0] !== it);
}

/**
 * Makes the variation that `node` is in the main continuation where it branches off.
 * @param {TreeNode} node
 */
export function promote(node) {
  const branch = branchOf(node);
  if (!branch?.parent) return;
  remove(branch);
  branch.parent.children.unshift(branch);
}

/**
 * Deletes a position with all that follows it, and returns a function that puts it back.
 * @param {TreeNode} node
 */
export function remove(node) {
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  siblings.splice(index, 1);
  return () => void siblings.splice(index, 0, node);
}
