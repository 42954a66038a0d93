// Loads the bot whose file is the first argument, and calls its `choose` for each state on standard input.

import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeSync } from "node:fs";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const PREFIX = "\x1eoxo ";
process.chdir(dirname(process.argv[1]));
const path = `./${basename(process.argv[1])}`;

// What the bot prints goes to standard error. That blocks, or Node would keep a flood of it in memory.
Reflect.get(process.stderr, "_handle")?.setBlocking(true);
Object.defineProperty(process, "stdout", { value: process.stderr });

// `Math.random` is replaced by a generator that can be seeded: a counter whose bits are mixed.
let counter = 0;
Math.random = () => {
  counter = (counter + 0x9e3779b9) | 0;
  const first = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return ((second ^ (second >>> 16)) >>> 0) / 2 ** 32;
};

/** @param {unknown} message */
function reply(message) {
  const text = JSON.stringify(message, (_, value) => (typeof value === "bigint" ? Number(value) : value));
  writeSync(1, `${PREFIX}${text.length < 4000 ? text : JSON.stringify({ answer: text.slice(10, 200) })}\n`);
}

/**
 * Prints the stack without this file's frames, and replies with one line that says what happened and where.
 * @param {unknown} error
 */
function fail(error) {
  // The error of an import does not say where a mistake of syntax is.
  const check = error instanceof SyntaxError ? spawnSync(process.execPath, ["--check", path]).stderr : "";
  const report = String(check || "") || String((error instanceof Error && error.stack) || error);
  const lines = report.split("\n").filter((line) => !/\[eval|\bnode:|^Node\.js v/.test(line));
  console.error(lines.join("\n").trimEnd());
  const [, file, line] = /([^/\n]+\.[cm]?js):(\d+)/i.exec(lines.join("\n")) ?? [];
  const where = file ? ` (${file === encodeURI(basename(path)) ? basename(path) : file}, line ${line})` : "";
  reply({ error: `${String(error).slice(0, 140)}${where}` });
  process.exit(1);
}
process.on("uncaughtException", fail);

async function load() {
  // This is the game's own copy of the file.
  if (!/\bexports?\b.*\b(choose|default)\b/.test(readFileSync(path, "utf8"))) {
    appendFileSync(path, '\n;globalThis.choose ??= typeof choose === "function" ? choose : undefined;');
  }
  const bot = await import(pathToFileURL(path).href);
  const candidates = [bot.choose, bot.default?.choose, bot.default, Reflect.get(globalThis, "choose")];
  return candidates.find((it) => typeof it === "function");
}

try {
  const choose = await load();
  reply(choose ? "ready" : { error: "it exports no function choose(state)" });
  for await (const line of createInterface({ input: process.stdin })) {
    const state = JSON.parse(line);
    counter = state.seed;
    const answer = await choose(state);
    // Further fields may be too large, or not fit in JSON.
    const { row, col, choice } = answer ?? {};
    const move = (row ?? col ?? choice) === undefined ? answer : { row, col, choice };
    reply({ answer: typeof move === "function" ? String(move) : (move ?? null) });
  }
} catch (error) {
  fail(error);
}
