// The page has its own copy of the presets, the symbols and the boards that tend to draw. These tests compare that copy
// with the server's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { range } from "../../server/web/lib/dom.js";
import { PRESETS, SIZES, localGameDraft, settingsFromQuery, drawWarning } from "../../server/web/model/settings.js";
import { scenario } from "./support/scenario.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test("the page warns of the boards that the rules call drawish", () => {
  const rows = read("rules/tests/playable.txt").trim().split("\n").slice(1);
  const smallest = new Map(rows.map((row) => [row.split(" ", 2).join(), Number(row.split(" ")[2])]));
  for (const size of SIZES) {
    for (const [k, players] of range(3, size).flatMap((k) => range(2, size - 1).map((players) => [k, players]))) {
      const isPlayable = size >= smallest.get(`${players},${k}`);
      assert.equal(drawWarning({ size, k, players }) === "", isPlayable, `${size} ${k} ${players}`);
    }
  }
});

scenario("the page's presets and its order of symbols are the server's", async ({ newUser }) => {
  const presets = JSON.parse(read("protocol/schema.json")).definitions.Preset.oneOf.map((it) => it.const);
  assert.deepEqual(
    PRESETS.map((it) => it.id),
    presets,
  );
  const [, largest] = localGameDraft(settingsFromQuery(new URLSearchParams("size=20&players=19")));
  const requests = [
    { type: "hello", v: 1, name: "Ada" },
    { type: "create", size: 20, local: Array(19).fill({}) },
    ...PRESETS.map(({ size, k, players }) => ({
      type: "create",
      size,
      k,
      players,
      rated: true,
      clock: { initial_ms: 9000 },
    })),
  ];
  const page = await newUser("/");
  const [, localGame, ...rated] = await page.evaluate(async (requests) => {
    const socket = new WebSocket(`ws://${location.host}/ws`);
    await new Promise((resolve) => (socket.onopen = resolve));
    const replies = [];
    for (const request of requests) {
      socket.send(JSON.stringify({ ...request, id: 1 }));
      replies.push(
        await new Promise(
          (resolve) => (socket.onmessage = ({ data }) => JSON.parse(data).id && resolve(JSON.parse(data))),
        ),
      );
    }
    return replies;
  }, requests);
  const symbols = (state) => state.seats.map((seat) => seat.symbol);
  assert.deepEqual(symbols(localGame), symbols(largest));
  assert.deepEqual(
    rated.map((state) => state.rated),
    PRESETS.map(() => true),
  );
});
