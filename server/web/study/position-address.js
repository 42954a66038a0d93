// The address of a position on the analysis board, such as `analysis?size=15&k=5&pos=h8i9`.
//
// `pos` has the moves. `stones` has any setup stones, with a comma between the seats', and `turn` the seat that makes
// the first of the moves, unless that is seat 0.

import { range } from "../lib/dom.js";
import { parseStart, variantOf } from "../model/ruleset.js";
import { localGameDraft, settingsFromQuery } from "../model/settings.js";
import { formatCell } from "../model/text.js";
import { VARIANTS } from "../model/variants.js";

/** @import { Move, State } from "protocol" */

/**
 * @param {{ size: number, rows?: number | null }} board
 * @param {Move[]} moves
 */
export function formatMoves(board, moves) {
  return moves.map((move) => formatCell(board, move)).join("");
}

/**
 * Reads cells as moves that the seats make in turn.
 * @param {State} board
 * @param {string} text
 * @param {number} first The seat that makes the first.
 */
export function parseMoves(board, text, first) {
  const { start, problem } = parseStart(text, board);
  const moves = start.map(([row, col], index) => ({ seat: (first + index) % board.seats.length, row, col }));
  return { moves, problem: problem.replace("starting position", "address") };
}

/** @param {State} state A state of a `MoveTree`, which has no opening rule and no start. */
export function addressOf(state) {
  const { variant, size, rows, k, exact, seats, moves, setup_stones = 0, turn } = state;
  const stones = seats.map((_, seat) =>
    formatMoves(
      state,
      moves.slice(0, setup_stones).filter((it) => it.seat === seat),
    ),
  );
  const fields = {
    ...{ variant, size, rows, k, exact: exact && 1, players: seats.length > 2 && seats.length },
    stones: setup_stones && stones.join(","),
    turn: moves[setup_stones]?.seat ?? turn,
    pos: formatMoves(state, moves.slice(setup_stones)),
  };
  return `analysis?${Object.entries(fields)
    .flatMap(([name, it]) => (it ? [`${name}=${it}`] : []))
    .join("&")}`;
}

/**
 * The game that an address names, which is five in a row unless it says otherwise. Whether its moves are legal is for the
 * server to say.
 * @param {URLSearchParams} given
 * @returns {{ record: State, problem: string }} `problem` is empty if all of it could be read.
 */
export function recordAt(given) {
  const query = new URLSearchParams(given);
  const variant = (query.get("variant") ?? "").trim().toLowerCase();
  const isKnown = VARIANTS.some(({ name }) => name === variant);
  if (!isKnown) query.delete("variant");
  if (!isKnown && !query.has("size")) query.set("size", "15");
  if (variantOf({ variant }).shape === "square" && !query.has("k") && Number(query.get("size")) > 5)
    query.set("k", "5");
  const settings = { ...settingsFromQuery(query), opening_rule: "", start: "", symbol: "", clock: "" };
  const [request, draft] = localGameDraft(settings);
  /** @type {State} */
  const board = { ...draft, variant: request.variant, rows: request.rows, you: [] };
  const turn = range(0, settings.players - 1).find((seat) => seat === Number(query.get("turn"))) ?? 0;
  const sides = (query.get("stones") ?? "").split(",").map((text) => parseMoves(board, text, 0));
  const stones = sides.flatMap(({ moves }, seat) => moves.map((move) => ({ ...move, seat })));
  const played = parseMoves(board, query.get("pos") ?? "", turn);
  const wrong = /** @type {const} */ (["size", "k", "rows", "players"]).find((name) => {
    const isSquaresRows = name === "rows" && !settings.rows;
    return given.has(name) && Number(given.get(name)) !== (isSquaresRows ? settings.size : settings[name]);
  });
  const problems = [
    variant && !isKnown && `There is no variant “${variant}”.`,
    wrong && `This game cannot have ${wrong}=${given.get(wrong)}.`,
    ...sides.map(({ problem }) => problem),
    played.problem,
  ];
  const record = { ...board, moves: [...stones, ...played.moves], setup_stones: stones.length, turn };
  return { record, problem: problems.find(Boolean) || "" };
}
