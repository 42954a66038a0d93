// The page's pure functions, which need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import { mergeChat } from "../../server/web/model/chat-log.js";
import { statusDetail, statusText } from "../../server/web/model/game-text.js";
import { predictMoves } from "../../server/web/model/predict.js";
import { localGameDraft, settingsFromQuery, symbolProblem } from "../../server/web/model/settings.js";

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
