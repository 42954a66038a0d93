// The page's pure functions, which need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import { mergeChat } from "../../server/web/model/chat-log.js";
import { statusDetail, statusText } from "../../server/web/model/game-text.js";
import { predictMoves } from "../../server/web/model/predict.js";
import { parseStart } from "../../server/web/model/ruleset.js";
import { localGameDraft, settingsFromQuery, symbolProblem } from "../../server/web/model/settings.js";
import { SmallBoards } from "../../server/web/model/small-boards.js";

const localGame = (query) => localGameDraft(settingsFromQuery(new URLSearchParams(query)))[1];

test("the server's chat log adds to the lines on screen, and replaces none", () => {
  const lines = (texts) => [...texts].map((text) => ({ player: "1", name: "Bo", text }));
  for (const [shown, log, merged] of [
    ["abcd", "cde", "abcde"],
    ["abc", "", "abc"],
    ["", "ab", "ab"],
    ["abc", "xy", "abcxy"],
    ["ac", "abc", "abc"],
    ["aab", "aba", "aaba"],
  ]) {
    assert.deepEqual(mergeChat(lines(shown), lines(log)), lines(merged), `${shown} and ${log}`);
  }
  const [renamed] = mergeChat(lines("ab"), [{ player: "1", name: "Anonymous", text: "b" }]);
  assert.equal(renamed.name, "Anonymous");
});

test("queued moves stop at a line or a full board, and an overlong line counts only if the rules say so", () => {
  const statusAfter = (query, cells) => {
    const queue = cells.split(" ").map(([row, col]) => ({ type: "move", row: Number(row), col: Number(col) }));
    const { pending, predicted } = predictMoves(localGame(query), queue);
    return [pending.length, statusText(predicted)];
  };
  assert.deepEqual(statusAfter("", "00 02 01 11 22 20 10"), [6, "Winner: O"]);
  assert.deepEqual(statusAfter("", "00 01 02 11 10 12 21 20 22"), [9, "Draw!"]);
  assert.deepEqual(statusAfter("size=5&k=3", "00 40 01 42 03 44 02"), [7, "Winner: X"]);
  assert.deepEqual(statusAfter("size=5&k=3&exact", "00 40 01 42 03 44 02"), [7, "Turn: O"]);
});

test("in a variant only one move that the server allows is predicted, and no result", () => {
  const moves = [0, 1].flatMap((col) => [0, 1].map((seat) => ({ seat, row: seat, col })));
  const predict = (fields, ...cells) => {
    const queue = cells.map(([row, col]) => ({ type: "move", row, col }));
    const { pending, predicted } = predictMoves({ ...localGame(""), variant: "any", moves, ...fields }, queue);
    return [pending.length, statusText(predicted)];
  };
  assert.deepEqual(predict({}, [0, 2], [2, 2]), [1, "Turn: X"]);
  for (const fields of [{ legal: [[2, 2]] }, { forbidden: [[0, 2]] }, { choices: ["black"] }])
    assert.deepEqual(predict(fields, [0, 2], [2, 2]), [0, "Turn: X"]);
});

test("a player who loses by completing a line is said to have done so", () => {
  const end = { status: "finished", turn: null, reason: "line", moves: [{ seat: 0, row: 0, col: 0 }] };
  assert.equal(statusDetail({ ...localGame(""), ...end, winner: 1 }), "Player 1 completed a line. Player 2 wins.");
  assert.equal(statusDetail({ ...localGame(""), ...end, winner: 0 }), "Player 1 wins.");
});

test("a move that wins the board to which it would send the opponent sends them anywhere else", () => {
  const nextAfter = (seat) => {
    const moves = [1, 2].map((col) => ({ seat, row: 0, col }));
    return SmallBoards.of({ variant: "ultimate", k: 3, turn: 0, moves }).nextAfter({ row: 0, col: 0 });
  };
  assert.deepEqual([nextAfter(0), nextAfter(1)], [[1, 2, 3, 4, 5, 6, 7, 8], [0]]);
});

test("a starting position counts rows from the bottom, and names the cell that it cannot read", () => {
  const parse = (text) => parseStart(text, { size: 7, rows: 6 });
  for (const text of ["a1g6", " A1, G6 ", "a1;g6"]) assert.equal(parse(text).start.join(" "), "5,0 0,6");
  for (const text of ["a7", "h1", "a0", "1a", "b"])
    assert.match(parse(`a1 ${text}`).problem, new RegExp(`has “?${text}`));
});

test("a game that ends with no winner and no draw says why", () => {
  for (const [reason, detail] of [
    ["cancelled", /did not come/],
    ["no_show", /Neither player/],
    ["abandoned", /Only computers/],
  ]) {
    const state = { ...localGame(""), status: "finished", turn: null, reason };
    assert.equal(statusText(state), "Game cancelled");
    assert.match(statusDetail(state), detail);
  }
});

test("a symbol is one visible character, however many code points it has", () => {
  assert.deepEqual(
    ["", "é", "👩‍👩‍👧", "Al", "\u200b"].map((it) => symbolProblem(it) === ""),
    [true, true, true, false, false],
  );
});

test("the linter refuses syntax that the oldest browsers cannot parse", async () => {
  for (const code of [
    "export const a = /(?<=b)c/;",
    "export const a = /b/v;",
    "export class A { static { A.b = 1; } }",
  ]) {
    const [{ errorCount }] = await new ESLint().lintText(code, { filePath: "server/web/main.js" });
    assert.equal(errorCount, 1, code);
  }
});
