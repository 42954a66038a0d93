// The settings of a new game: the ranges on offer, and conversions to and from a URL query and a `create`
// request. A test checks the symbols and the draw warning against the server's.

import { countCharacters } from "../lib/characters.js";
import { range } from "../lib/dom.js";
import { openingRuleOf, parseStart, rulesetOf, variantOf } from "./ruleset.js";
import { DAY_MS, formatClock } from "./text.js";

/** @import { Clock, Create, First, State } from "protocol" */
/** @import { SelectOption } from "../lib/dom.js" */
/** @import { Game } from "./variants.js" */

/**
 * @typedef {object} Settings
 * @property {string} variant Empty for plain K in a row.
 * @property {number} size The number of columns.
 * @property {number} rows The number of rows, or 0 if the variant's board is always square.
 * @property {number} k How many marks in a row win.
 * @property {number} players
 * @property {string} symbol The first player's symbol, or empty for X.
 * @property {string} clock A time control such as "5+3" or "3d", or empty for no clock.
 * @property {First} first Who makes the first move.
 * @property {boolean} exact Whether a line longer than `k` does not win.
 * @property {boolean} early Whether the game is drawn as soon as no line is possible.
 * @property {string} opening_rule Empty for none.
 * @property {string} start The starting position as it was typed, such as "h8i9".
 */

export const SIZES = range(3, 20);

/** The time controls on offer: initial minutes plus seconds added after each move, or days for each move. */
export const CLOCKS = ["1+0", "1+2", "3+2", "5+3", "10+5", "30+20", "1d", "3d", "7d"];

/** @type {SelectOption[]} */
export const CLOCK_OPTIONS = CLOCKS.map((clock) => [
  clock,
  clock.endsWith("d") ? formatClock(parseClock(clock)) : `${clock.replace("+", " min + ")} s`,
]);

/** @type {[First, string][]} */
export const FIRST_OPTIONS = [
  ["creator", "You"],
  ["opponent", "Your opponent"],
  ["random", "Drawn by lot"],
];

/** The default symbols, in the order in which the server assigns them. */
const SYMBOLS = [..."XOABCDEFGHJKLMNPRST"];

/**
 * Reads settings from a URL query. A value that is missing or invalid gets its default. The names of the rules and the
 * starting position are kept as they are, so that the user is told if they cannot be played.
 * @param {URLSearchParams} query
 * @returns {Settings}
 */
export function settingsFromQuery(query) {
  /** @type {(name: string, min: number, max: number, fallback: number) => number} */
  const number = (name, min, max, fallback) => range(min, max).find((it) => it === Number(query.get(name))) ?? fallback;
  const name = (/** @type {string} */ key) => (query.get(key) ?? "").trim().toLowerCase();
  const { shape, board, isForTwo } = variantOf({ variant: name("variant") });
  const isFixed = shape === "fixed";
  const size = isFixed ? board.size : number("size", 3, 20, board.size);
  const defaultK = shape === "square" && size !== board.size ? size : Math.min(size, board.k);
  const symbol = (query.get("symbol") ?? "").trim();
  return {
    variant: name("variant"),
    size,
    rows: board.rows ? number("rows", 3, 20, board.rows) : 0,
    k: isFixed ? board.k : number("k", 3, size, defaultK),
    players: isForTwo ? 2 : number("players", 2, size - 1, 2),
    symbol: symbol.replace(/^[xo]$/, (letter) => letter.toUpperCase()),
    // In a URL that was typed by hand, the plus sign is decoded as a space.
    clock: /^([1-9]\d{0,2}[+ ]\d{1,3}|[1-7]d)$/.exec(query.get("clock") ?? "")?.[0].replace(" ", "+") ?? "",
    first: FIRST_OPTIONS.find(([first]) => first === query.get("first"))?.[0] ?? "creator",
    exact: query.has("exact") && !isFixed,
    early: query.has("early") && !isFixed,
    opening_rule: name("opening_rule"),
    start: query.get("start") ?? "",
  };
}

/** @param {Settings} settings */
export function settingsToQuery(settings) {
  const { variant, size, rows, k, players, symbol, clock, first, exact, early, opening_rule, start } = settings;
  const optional = {
    players: players > 2 && players,
    symbol,
    clock,
    first: first !== "creator" && first,
    exact: exact && 1,
    early: early && 1,
    opening_rule,
    start,
  };
  const given = Object.entries({ variant, size, rows, k, ...optional }).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * The settings after a change, with any that no longer apply back at their defaults.
 * @param {Settings} settings
 * @param {Partial<Settings>} changes
 */
export function withChanges(settings, changes) {
  return settingsFromQuery(settingsToQuery({ ...settings, ...changes }));
}

/**
 * The changes that pick a game from the gallery.
 * @param {Game} game
 * @returns {Partial<Settings>}
 */
export function settingsOfGame({ ruleset }) {
  return { variant: "", rows: 0, exact: false, opening_rule: "", start: "", ...ruleset };
}

/**
 * Changes the opening rule. One that is chosen gets what it needs: two players, and a line that is long enough.
 * @param {Settings} settings
 * @param {string} opening_rule
 * @returns {Settings}
 */
export function withOpeningRule(settings, opening_rule) {
  const rule = openingRuleOf({ opening_rule });
  if (!rule) return { ...settings, opening_rule };
  const k = Math.max(settings.k, rule.minK);
  return { ...settings, opening_rule, k, size: Math.max(settings.size, k), players: 2 };
}

/**
 * Changes the board's size, and lowers the number of players to what that size allows. In a game with no variant, if
 * `k` was the usual one for the old size, it becomes the usual one for the new.
 * @param {Settings} settings
 * @param {number} size
 * @returns {Settings}
 */
export function withSize(settings, size) {
  const players = Math.min(settings.players, size - 1);
  const isUsual = !settings.variant && settings.k === usualLineLength(settings.size, settings.players);
  return { ...settings, size, players, k: isUsual ? usualLineLength(size, players) : Math.min(settings.k, size) };
}

/**
 * How many in a row make a good game on a board of this size.
 * @param {number} size
 * @param {number} players
 */
function usualLineLength(size, players) {
  return size >= 10 && players === 2 ? 5 : Math.min(size, 4);
}

/**
 * Why the server would refuse this symbol, in the server's words, and otherwise an empty string.
 * @param {string} symbol
 */
export function symbolProblem(symbol) {
  if (symbol && !/[^\p{C}\p{Z}\p{M}]/u.test(symbol)) return "A symbol needs a visible character.";
  return countCharacters(symbol) > 1 ? "A symbol has at most 1 character." : "";
}

/**
 * A warning if these settings almost always lead to a draw, and otherwise an empty string.
 * @param {Pick<Settings, "size" | "k" | "players" | "variant">} settings
 */
export function drawWarning({ size, k, players, variant }) {
  if (variant) return "";
  /**
   * The smallest board on which blocking does not force a draw, keyed by "players,k".
   * @type {Record<string, number>}
   */
  const smallestPlayableSize = { "2,4": 5, "2,5": 10, "3,4": 8 };
  const isDrawish = k === 3 ? players >= 6 : size < (smallestPlayableSize[`${players},${k}`] ?? Infinity);
  const forPlayers = players > 2 ? ` for ${players}` : "";
  return isDrawish ? `With ${k} in a row on ${size}×${size}${forPlayers}, a draw is all but certain.` : "";
}

/**
 * Converts a time control such as "5+3" or "3d" to the protocol's form.
 * @param {string} clock
 * @returns {Clock}
 */
export function parseClock(clock) {
  if (clock.endsWith("d")) return { initial_ms: parseInt(clock) * DAY_MS, increment_ms: 0, per_move: true };
  const [minutes, seconds] = clock.split("+").map(Number);
  return { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 };
}

/** @param {Settings} settings */
export function toRuleset(settings) {
  return rulesetOf({ ...settings, start: parseStart(settings.start, settings).start });
}

/**
 * @param {Settings} settings
 * @returns {Create}
 */
export function toCreateRequest(settings) {
  const { players, symbol, clock, first, early } = settings;
  const timeControl = clock ? parseClock(clock) : undefined;
  return { ...toRuleset(settings), players, symbol: symbol || undefined, clock: timeControl, first, early_draw: early };
}

/**
 * The request that creates a local game, and the state that the server will answer it with. The state lets the board be
 * shown before the room exists, but it is right only for plain K in a row from an empty board.
 * @param {Settings} settings
 * @returns {[Create, State]}
 */
export function localGameDraft(settings) {
  const { size, k, players, exact } = settings;
  const symbols = [...new Set([settings.symbol || "X", ...SYMBOLS])];
  const local = range(1, players).map((number) => ({ name: `Player ${number}`, symbol: symbols[number - 1] }));
  const request = { ...toCreateRequest(settings), local };
  const seats = local.map((seat) => ({ ...seat, player: "" }));
  const { clock } = request;
  const clocks = clock ? seats.map(() => clock.initial_ms) : undefined;
  const turn = settings.first === "opponent" ? 1 : 0;
  const start = { room: "", seq: 0, game: 1, moves: [], turn, winner: null, score: seats.map(() => 0) };
  return [request, { ...start, status: "playing", you: range(0, players - 1), size, k, exact, seats, clock, clocks }];
}

/**
 * The request that restarts a solo game: it creates a new room with the same settings, players and first mover.
 * @param {State} state
 * @param {string} [level] The computer's level, if that is to change.
 * @returns {Create}
 */
export function restartRequest(state, level) {
  const { clock, early_draw, seats, you, moves, turn } = state;
  const own = seats.flatMap((it, seat) => (it && you.includes(seat) ? [{ name: it.name, symbol: it.symbol }] : []));
  const opponents = seats.flatMap((occupant) => occupant?.level ?? []).map((same) => level ?? same);
  const first = (moves[0]?.seat ?? turn) ? "opponent" : "creator";
  const ownSeats = own.length > 1 ? { local: own } : { symbol: own[0].symbol };
  return { ...rulesetOf(state), clock, early_draw, opponents, first, ...ownSeats };
}
