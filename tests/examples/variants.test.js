// Plays the example bots at every variant and opening rule that the server has, against a scripted client.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "../browser/support/client.js";
import { waitForValue } from "../browser/support/wait.js";
import { NODE, PYTHON, setUp } from "./support.js";

/** The field of `create` for each name in `welcome.variants` that is not a `variant`. */
const FIELDS = { swap2: "opening_rule" };
const SWAP2 = { opening_rule: "swap2", size: 6, k: 4 };

/** For each bot: a pattern for its `choose`, code that prints its move, and a `choose` for plain games alone. */
const BOTS = [
  {
    command: PYTHON,
    choose: /^def choose.*?\n\n\n/ms,
    print: (state) => `print(json.dumps(choose(${state})))`,
    plainChoose: `def choose(state):
    taken = {move["row"] * state["size"] + move["col"] for move in state["moves"]}
    row, col = divmod(min(set(range(state["size"] ** 2)) - taken), state["size"])
    return {"row": row, "col": col}\n\n\n`,
  },
  {
    command: NODE,
    choose: /^function choose.*?\n}\n/ms,
    print: (state) => `console.log(JSON.stringify(choose(${state})));`,
    plainChoose: `function choose({ size, moves }) {
      let cell = 0;
      while (moves.some(({ row, col }) => row * size + col === cell)) cell++;
      return { row: Math.floor(cell / size), col: cell % size };
    }\n`,
  },
];

/** The first cell that the client may play. */
function firstOpenCell({ size, moves, legal, forbidden = [] }) {
  const closed = [...moves.map(({ row, col }) => [row, col]), ...forbidden].map(String);
  const cells = legal ?? Array.from({ length: size * size }, (_, i) => [Math.floor(i / size), i % size]);
  const [row, col] = cells.find((cell) => !closed.includes(String(cell)));
  return { row, col };
}

/**
 * Starts a bot and a client. `play(settings, choice)` challenges the bot, plays the game to its end on the board, and
 * returns the last state. The client makes `choice` wherever it is offered.
 */
async function challenger({ server, run }, command) {
  const scout = await Client.connect(server, { name: "Scout" });
  const { variants } = await scout.take("welcome");
  scout.close();
  const bot = run(command, server.url);
  await waitForValue(() => /\/p\/\S+\n/.test(bot.output), true);
  const challenge = /\/p\/(\S+)/.exec(bot.output)[1];
  const client = await Client.connect(server, { name: "Ada", variants });

  async function play(settings, choice = "white") {
    const { room } = await client.request({ type: "create", challenge, ...settings });
    for (let state; ;) {
      const needsClient = async () => (state = await client.read(room)).status === "finished" || state.turn === 0;
      await waitForValue(needsClient, true);
      if (state.status === "finished") {
        assert.match(state.reason, /^(line|full)$/);
        // The bot prints every refusal, so any other line is an illegal move.
        assert.doesNotMatch(bot.output, /^(?!Connected|Game over)./m);
        return state;
      }
      const action = state.choices
        ? { type: "choose", choice: state.choices.includes(choice) ? choice : state.choices[0] }
        : { type: "move", ...firstOpenCell(state) };
      await client.request({ room, seq: state.seq, ...action });
    }
  }
  return { variants, play };
}

for (const { command, choose, print, plainChoose } of BOTS) {
  const name = command.at(-1).split("/").at(-1);
  const source = readFileSync(command.at(-1), "utf8");

  test(`${name} plays a whole game of everything that the server lists, as either player`, async (t) => {
    const { variants, play } = await challenger(await setUp(t), command);
    assert(variants.includes("renju"));
    for (const variant of variants) {
      const field = FIELDS[variant] ?? "variant";
      for (const first of ["creator", "opponent"]) {
        const state = await play({ ...(field in SWAP2 && SWAP2), [field]: variant, first });
        assert.deepEqual([state[field], state.moves[0].seat], [variant, first === "creator" ? 0 : 1]);
      }
    }
  });

  test(`${name} plays Swap2 after each of its opponent's choices, and makes its own`, async (t) => {
    const { play } = await challenger(await setUp(t), command);
    const choosers = async (first, choice) => (await play({ ...SWAP2, first }, choice)).chosen.map((it) => it.seat);
    assert.deepEqual(await choosers("opponent", "black"), [0]);
    assert.deepEqual(await choosers("opponent", "white"), [0]);
    assert.deepEqual(await choosers("opponent", "more"), [0, 1]);
    assert.equal((await choosers("creator"))[0], 1);
  });

  test(`${name} plays on from a starting position, on a board with more rows than columns`, async (t) => {
    const { play } = await challenger(await setUp(t), command);
    const { moves } = await play({ variant: "gravity", size: 4, rows: 7, start: [[6, 3]] });
    assert.deepEqual([moves[0], moves[1].seat], [{ seat: 0, row: 6, col: 3 }, 1]);
  });

  test(`${name} avoids forbidden points, and looks at every row`, async (t) => {
    const { server } = await setUp(t);
    const cells = Array.from({ length: 20 * 15 }, (_, i) => [Math.floor(i / 15), i % 15]);
    const state = { size: 15, rows: 20, moves: [{ seat: 0, row: 0, col: 0 }], forbidden: cells.slice(1, -1) };
    const end = choose.exec(source).index + choose.exec(source)[0].length;
    writeFileSync(`${server.folder}/${name}`, source.slice(0, end) + print(JSON.stringify(state)));
    const output = execFileSync(command[0], [name], { cwd: server.folder });
    assert.deepEqual(JSON.parse(output), { row: 19, col: 14 });
  });

  test(`${name} plays a plain game with a strategy that knows nothing of variants`, async (t) => {
    const scene = await setUp(t);
    writeFileSync(`${scene.server.folder}/${name}`, source.replace(choose, plainChoose));
    const { play } = await challenger(scene, [...command.slice(0, -1), name]);
    // Both sides fill the board in order, so the first player completes the rising diagonal.
    const { moves, winner } = await play({ size: 3 });
    assert.deepEqual([moves.map(({ row, col }) => 3 * row + col), winner], [[0, 1, 2, 3, 4, 5, 6], 0]);
  });
}
