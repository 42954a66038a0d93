// Questions about a ruleset: the board, the variant, the opening rule and the starting moves of a game. A state, a
// game in a list, a search and a tournament's settings all have these fields.

import { GAMES, OPENING_RULES, PLAIN, PRESETS, VARIANTS } from "./variants.js";

/** @import { Welcome } from "protocol" */

/** @typedef {{ variant?: string | null, opening_rule?: string | null }} RuleNames */
/**
 * @typedef {RuleNames & { size: number, k: number, exact?: boolean | null, rows?: number | null,
 *   start?: [number, number][] | null }} Ruleset
 */

/** The names of the variants and the opening rules that the page can play. */
export const KNOWN_NAMES = [...OPENING_RULES, ...VARIANTS].map(({ name }) => name);

/**
 * The ruleset's entry in the table. A variant that the page does not know keeps its name as its title.
 * @param {RuleNames} ruleset
 */
export function variantOf({ variant }) {
  return variant ? (VARIANTS.find(({ name }) => name === variant) ?? { ...PLAIN, title: variant }) : PLAIN;
}

/** @param {RuleNames} ruleset */
export function openingRuleOf({ opening_rule }) {
  return OPENING_RULES.find(({ name }) => name === opening_rule);
}

/**
 * Whether the players simply take turns at any empty cell until one has a line.
 * @param {RuleNames} ruleset
 */
export function hasPlainRules({ variant, opening_rule }) {
  return !variant && !opening_rule;
}

/**
 * For example "4 in a row" or "exactly 5 in a row".
 * @param {Pick<Ruleset, "k" | "exact">} ruleset
 */
export function describeLine({ k, exact }) {
  return `${exact ? "exactly " : ""}${k} in a row`;
}

/** @param {{ size: number, rows?: number | null }} ruleset */
export function rowsOf({ size, rows }) {
  return rows || size;
}

/**
 * How many of a game's moves were made, or set up, before it began.
 * @param {Pick<Ruleset, "start"> & { setup_stones?: number }} game
 */
export function startLength({ start, setup_stones }) {
  return setup_stones || (start?.length ?? 0);
}

/**
 * Only the ruleset of a message, with the fields that are at their defaults left undefined, to put in a request.
 * @param {Ruleset} message
 */
export function rulesetOf({ size, k, exact, variant, rows, opening_rule, start }) {
  return {
    size,
    k,
    exact: exact || undefined,
    variant: variant || undefined,
    rows: rows || undefined,
    opening_rule: opening_rule || undefined,
    start: start?.length ? start : undefined,
  };
}

/**
 * @param {Ruleset & { players?: number | null }} one
 * @param {Ruleset & { players?: number | null }} other
 */
export function isSameRuleset(one, other) {
  const [first, second] = [one, other].map((it) => JSON.stringify([rulesetOf(it), it.players ?? 2]));
  return first === second;
}

/** @param {Ruleset & { players?: number | null }} ruleset */
export function hasRatings(ruleset) {
  return PRESETS.some((preset) => isSameRuleset(preset.ruleset, ruleset));
}

/**
 * The gallery's entry for a ruleset. A variant has its entry on any board, and a game with no variant only on the
 * entry's own. The starting moves make no difference.
 * @param {Omit<Ruleset, "start"> & { players?: number | null }} ruleset
 */
export function gameOf(ruleset) {
  return GAMES.find((game) =>
    ruleset.variant ? game.ruleset.variant === ruleset.variant : isSameRuleset(game.ruleset, { ...ruleset, start: [] }),
  );
}

/**
 * The title of what the server lacks for a ruleset, and otherwise an empty string. Until the server has said what it
 * can play, it is taken to lack nothing.
 * @param {Welcome | undefined} welcome
 * @param {RuleNames & Pick<Ruleset, "start">} ruleset
 */
export function lackedBy(welcome, ruleset) {
  if (!welcome) return "";
  const { variant, opening_rule } = ruleset;
  const { variants = [] } = welcome;
  if (variant && !variants.includes(variant)) return variantOf(ruleset).title;
  if (opening_rule && !variants.includes(opening_rule)) return openingRuleOf(ruleset)?.title ?? opening_rule;
  // Starting positions came with the first variants.
  return startLength(ruleset) > 0 && variants.length === 0 ? "from a set position" : "";
}

/**
 * Reads cells as people write them, such as "h8i9c2", "H8, i9" or "1. h8 2. i9": a letter for the column, and a number for the row,
 * from 1 at the bottom. Whether they are legal moves is for the server to say.
 * @param {string} text
 * @param {{ size: number, rows?: number | null }} board
 * @returns {{ start: [number, number][], problem: string }} `problem` is empty if the text could be read.
 */
export function parseStart(text, board) {
  /** @type {[number, number][]} */
  const start = [];
  const rows = rowsOf(board);
  const withoutMoveNumbers = text.replace(/(^|[\s,;])\d+\./g, " ");
  for (const name of withoutMoveNumbers.toLowerCase().match(/[a-z]\d+|[^\s,;]+/g) ?? []) {
    if (!/^[a-z]\d+$/.test(name))
      return { start, problem: `The starting position has “${name}”. A cell is a letter and a number, as in b2.` };
    const [row, col] = [rows - Number(name.slice(1)), name.charCodeAt(0) - "a".charCodeAt(0)];
    if (row < 0 || row >= rows || col >= board.size)
      return { start, problem: `The starting position has ${name}, which is off ${board.size}×${rows}.` };
    start.push([row, col]);
  }
  return { start, problem: "" };
}
