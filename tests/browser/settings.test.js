// The page has its own copy of the variants, the presets, the symbols and the boards that tend to draw. These tests compare that copy
// with the server's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { range } from "../../server/web/lib/dom.js";
import { KNOWN_NAMES, rulesetOf } from "../../server/web/model/ruleset.js";
import { SIZES, localGameDraft, settingsFromQuery, drawWarning } from "../../server/web/model/settings.js";
import { GAMES, PRESETS, VARIANTS } from "../../server/web/model/variants.js";
import { Client } from "./support/client.js";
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

scenario("the page's presets and its order of symbols are the server's", async ({ server }) => {
  const presets = JSON.parse(read("protocol/schema.json")).definitions.Preset.oneOf.map((it) => it.const);
  assert.deepEqual(
    PRESETS.map((it) => it.id),
    presets,
  );
  const ada = await Client.connect(server, { name: "Ada", variants: KNOWN_NAMES });
  for (const { ruleset } of PRESETS) {
    const state = await ada.request({ type: "create", ...ruleset, rated: true, clock: { initial_ms: 9000 } });
    assert.deepEqual([state.rated, rulesetOf(state)], [true, rulesetOf(ruleset)]);
  }
  const [, largest] = localGameDraft(settingsFromQuery(new URLSearchParams("size=20&players=19")));
  const symbols = (state) => state.seats.map((seat) => seat.symbol);
  assert.deepEqual(
    symbols(await ada.request({ type: "create", size: 20, local: Array(19).fill({}) })),
    symbols(largest),
  );
});

scenario(
  "the page's table has every variant of the server, with the boards and the players it takes",
  async ({ server }) => {
    const ada = await Client.connect(server, { name: "Ada", variants: KNOWN_NAMES });
    assert.deepEqual(KNOWN_NAMES.toSorted(), (await ada.take("welcome")).variants.toSorted());
    for (const { name, shape, board, isForTwo, hasColours } of VARIANTS) {
      const create = (changes) => ada.exchange({ type: "create", variant: name, ...board, ...changes });
      const isTaken = async (changes) => (await create(changes)).code !== "bad_settings";
      assert.equal("black" in (await create({})), Boolean(hasColours), name);
      assert.equal(await isTaken({ size: 12 }), shape !== "fixed", name);
      assert.equal(await isTaken({ rows: 13 }), shape === "rectangle", name);
      assert.equal(await isTaken({ size: Math.max(board.size, 4), players: 3 }), !isForTwo, name);
    }
  },
);

test("every picture is a square", () => {
  for (const { id, picture } of GAMES) {
    const rows = picture.cells.split("/");
    assert.deepEqual(new Set(rows.map((row) => row.length)), new Set([rows.length]), id);
  }
});
