// The settings of a new game: the presets and ranges on offer, and conversions to and from a URL query and a `create`
// request. A test checks the presets, the symbols and the draw warning against the server's.

import { countCharacters } from "../lib/characters.js";
import { range } from "../lib/dom.js";

/** @import { Create, First, Preset, State } from "protocol" */
/** @import { SelectOption } from "../lib/dom.js" */

/**
 * @typedef {object} Settings
 * @property {number} size
 * @property {number} k How many marks in a row win.
 * @property {number} players
 * @property {string} symbol The first player's symbol, or empty for X.
 * @property {string} clock A time control such as "5+3", or empty for no clock.
 * @property {First} first Who makes the first move.
 * @property {boolean} exact Whether a line longer than `k` does not win.
 * @property {boolean} early Whether the game is drawn as soon as no line is possible.
 */

export const SIZES = range(3, 20);

/** @type {SelectOption[]} */
export const SIZE_OPTIONS = SIZES.map((size) => [size, `${size}×${size}`]);

/** The time controls on offer: initial minutes, plus seconds added after each move. */
export const CLOCKS = ["1+0", "1+2", "3+2", "5+3", "10+5", "30+20"];

/** @type {SelectOption[]} */
export const CLOCK_OPTIONS = CLOCKS.map((clock) => [clock, `${clock.replace("+", " min + ")} s`]);

/** @type {[First, string][]} */
export const FIRST_OPTIONS = [
  ["creator", "You"],
  ["opponent", "Your opponent"],
  ["random", "Drawn by lot"],
];

/**
 * @typedef {object} BoardPreset A named board. Only these boards have ratings.
 * @property {Preset} id
 * @property {string} name
 * @property {number} size
 * @property {number} k
 * @property {number} players
 * @property {string} picture A sample position for the thumbnail, row by row. A digit is the mark of that seat.
 */

/** @type {BoardPreset[]} */
export const PRESETS = [
  { id: "classic", name: "Classic", size: 3, k: 3, players: 2, picture: "0.1/.01/..0" },
  { id: "four", name: "Four in a row", size: 6, k: 4, players: 2, picture: "...0/.10./101./0..." },
  { id: "five", name: "Five in a row", size: 15, k: 5, players: 2, picture: "0..1./.01../.101./..10./....0" },
  { id: "party", name: "Party", size: 12, k: 4, players: 3, picture: "0.2./.12./0.10/.2.1" },
];

/** The default symbols, in the order in which the server assigns them. */
const SYMBOLS = [..."XOABCDEFGHJKLMNPRST"];

/**
 * Reads settings from a URL query. A value that is missing or invalid gets its default.
 * @param {URLSearchParams} query
 * @returns {Settings}
 */
export function settingsFromQuery(query) {
  /** @type {(name: string, min: number, max: number, fallback: number) => number} */
  const number = (name, min, max, fallback) => range(min, max).find((it) => it === Number(query.get(name))) ?? fallback;
  const size = number("size", 3, 20, 3);
  const symbol = (query.get("symbol") ?? "").trim();
  return {
    size,
    k: number("k", 3, size, size),
    players: number("players", 2, size - 1, 2),
    symbol: symbol.replace(/^[xo]$/, (letter) => letter.toUpperCase()),
    // In a URL that was typed by hand, the plus sign is decoded as a space.
    clock: /^[1-9]\d{0,2}[+ ]\d{1,3}$/.exec(query.get("clock") ?? "")?.[0].replace(" ", "+") ?? "",
    first: FIRST_OPTIONS.find(([first]) => first === query.get("first"))?.[0] ?? "creator",
    exact: query.has("exact"),
    early: query.has("early"),
  };
}

/** @param {Settings} settings */
export function settingsToQuery({ size, k, players, symbol, clock, first, exact, early }) {
  const optional = {
    players: players > 2 && players,
    symbol,
    clock,
    first: first !== "creator" && first,
    exact: exact && 1,
    early: early && 1,
  };
  const given = Object.entries({ size, k, ...optional }).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * Changes the board's size, and lowers the number of players to what that size allows. If `k` was the usual one for the
 * old size, it becomes the usual one for the new.
 * @template {Pick<Settings, "size" | "k" | "players">} Board
 * @param {Board} settings
 * @param {number} size
 * @returns {Board}
 */
export function withSize(settings, size) {
  const players = Math.min(settings.players, size - 1);
  const isUsual = settings.k === usualLineLength(settings.size, settings.players);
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
 * @param {Pick<Settings, "size" | "k" | "players">} settings
 */
export function drawWarning({ size, k, players }) {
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
 * Converts a time control such as "5+3" to the protocol's form.
 * @param {string} clock
 */
export function parseClock(clock) {
  const [minutes, seconds] = clock.split("+").map(Number);
  return { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 };
}

/**
 * @param {Settings} settings
 * @returns {Create}
 */
export function toCreateRequest({ size, k, players, symbol, clock, first, exact, early }) {
  const timeControl = clock ? parseClock(clock) : undefined;
  return { size, k, players, symbol: symbol || undefined, clock: timeControl, first, exact, early_draw: early };
}

/**
 * The request that creates a local game, and the state that the server will answer it with. The state lets the board be
 * shown before the room exists.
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
 * @returns {Create}
 */
export function restartRequest({ size, k, clock, exact, early_draw, seats, you, moves, turn }) {
  const own = seats.flatMap((it, seat) => (it && you.includes(seat) ? [{ name: it.name, symbol: it.symbol }] : []));
  const opponents = seats.flatMap((occupant) => occupant?.level ?? []);
  const first = (moves[0]?.seat ?? turn) ? "opponent" : "creator";
  const ownSeats = own.length > 1 ? { local: own } : { symbol: own[0].symbol };
  return { size, k, clock, exact, early_draw, opponents, first, ...ownSeats };
}
