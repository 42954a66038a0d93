// Says in plain sentences what a review found in a move, and what to draw on the board for it.

import { variantOf } from "../model/ruleset.js";
import { lineLost } from "../model/state.js";
import { describeVerdict, formatCell, seatName } from "../model/text.js";

/** @import { Fault, Finding, State, Threat } from "protocol" */
/** @import { CellNote } from "../components/cell-appearance.js" */

/** @type {Record<Fault, string>} */
const FAULT_TEXTS = {
  missed_win: "missed a win",
  losing_move: "made a losing move",
  mistake: "made a mistake",
  missed_block: "missed a block",
  inaccuracy: "gave ground",
};

const COUNTS = ["", "one", "two", "three", "four", "five"];

/**
 * @param {State} record
 * @param {Finding} finding
 */
export function findingTitle(record, { index, fault }) {
  return `Move ${index + 1 - (record.setup_stones ?? 0)}: ${seatName(record, record.moves[index].seat)} ${FAULT_TEXTS[fault]}`;
}

/**
 * @param {State} record
 * @param {Finding} finding
 */
export function describeFinding(record, { index, fault, before, after, better, threat }) {
  const [cause, advice] = [threat ? `${describeThreat(record, threat)} ` : "", formatCell(record, better[0])];
  // The game was lost either way, so the chances would teach nothing.
  if (fault === "missed_block") return `${cause}A block at ${advice} would have stopped that.`;
  const endsGame = lineLost(record) && index === record.moves.length - 1;
  const outcome = endsGame ? "That completes a line. " : after ? `That leaves ${describeVerdict(after)}. ` : "";
  return `${cause}${outcome}Better was ${advice}, for ${describeVerdict(before)}.`;
}

/**
 * @param {State} record
 * @param {Threat} threat
 */
function describeThreat(record, { seat, at, wins_at_once, marks }) {
  const name = (/** @type {number[]} */ [row, col]) => formatCell(record, { row, col });
  const [who, cells, count] = [seatName(record, seat), marks.map(name).join(" "), COUNTS[marks.length] ?? marks.length];
  if (variantOf(record).smallBoardSize)
    return `That let ${who} play ${name(at)}, ${wins_at_once ? "which wins" : "and win whatever the reply"}.`;
  if (wins_at_once) return `${who} had ${count} in a line (${cells}), and could win at ${name(at)}.`;
  const isOneLine = marks.length === record.k - 2 && marks.length > 1;
  const shape = isOneLine ? `an open ${count} (${cells})` : `two lines to join (${cells})`;
  return `${who} had ${shape}, and could go on to ${name(at)}, with two threats at once.`;
}

/**
 * Rings on a threat's marks, and on the cell that it aims at.
 * @param {Finding | undefined} finding
 * @returns {CellNote[]}
 */
export function threatNotes(finding) {
  if (!finding?.threat) return [];
  const { marks, at } = finding.threat;
  return [
    ...marks.map(([row, col]) => ({ row, col, kind: "threat" })),
    { row: at[0], col: at[1], kind: "threat-cell", text: "!" },
  ];
}
