// Runs the example bots against the real server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { binary } from "../browser/support/server.js";
import { waitForValue } from "../browser/support/wait.js";
import { NODE, PYTHON, setUp } from "./support.js";

for (const command of [PYTHON, NODE]) {
  const name = command.at(-1).split("/").at(-1);

  test(`${name} has under 70 lines`, () =>
    assert(readFileSync(command.at(-1), "utf8").trimEnd().split("\n").length < 70));

  test(`${name} thinks once about each turn`, async (t) => {
    const { server, run } = await setUp(t);
    // A copy of the bot that prints a line each time that it chooses a move.
    const source = readFileSync(command.at(-1), "utf8")
      .replace('    if "choices" in state', '    print("thinks", state["room"], state["seq"], flush=True)\n$&')
      .replace(/function choose\((.*) }\) {/, 'function choose($1, room, seq }) { console.log("thinks", room, seq);');
    writeFileSync(`${server.folder}/${name}`, source);
    const organiser = run([binary], "tournament", "--server", server.url, "--size", "3", "--start-at", "2");
    await waitForValue(() => /Link: \S+/.test(organiser.output), true);
    const link = /Link: (\S+)/.exec(organiser.output)[1];
    const bot = run(command.slice(0, -1), name, link);
    run([binary], "bot", link);
    await waitForValue(() => bot.output.match(/^You (beat|lost|drew)/gm)?.length, 2);
    await waitForValue(() => /is over\. Your rank is \d of 2, and .+ won\.\n$/.test(bot.output), true);
    const turns = bot.output.match(/^thinks .*/gm);
    assert.deepEqual(turns, [...new Set(turns)]);
  });

  test(`${name} plays a rated game as the manual says, and keeps its rating over a restart`, async (t) => {
    const { server, run, kill, api } = await setUp(t);
    run([binary], "bot", "--server", server.url, "--stay", "--level", "easy");
    const games = async () =>
      (await api("leaderboard?bots=true&preset=four")).players
        .filter((it) => it.name === "Mine")
        .map((it) => it.wins + it.losses + it.draws);
    const bot = run(command, `localhost:${server.port}`, "Mine");
    await waitForValue(games, [1]);
    const [{ wins, losses }] = (await api("leaderboard?bots=true&preset=four")).players.filter(
      (it) => it.name === "Mine",
    );
    await waitForValue(() => bot.output.endsWith(` ${wins ? "I won" : losses ? "I lost" : "Nobody won"}.\n`), true);
    await kill(bot);
    run(command, `localhost:${server.port}`, "Mine");
    await waitForValue(games, [2]);
  });
}

test("both keep their places in a tournament when they and the server are restarted", async (t) => {
  const { server, run, kill, api } = await setUp(t);
  const organiser = run([binary], "tournament", "--server", server.url, "--size", "6");
  await waitForValue(() => /Link: \S+/.test(organiser.output), true);
  const [, link, id] = /Link: (\S+\/t\/(\w+))/.exec(organiser.output);
  const standings = async () => {
    const { status, entrants } = await api(`tournaments/${id}`);
    return [status, ...entrants.map((it) => `${it.online} ${it.wins + it.losses + it.draws} ${it.forfeits}`)];
  };
  const first = [PYTHON, NODE].map((command) => run(command, link));
  await waitForValue(standings, ["open", "true 0 0", "true 0 0"]);
  await Promise.all(first.map(kill));
  await waitForValue(standings, ["open", "false 0 0", "false 0 0"]);
  const second = [PYTHON, NODE].map((command) => run(command, link));
  await waitForValue(standings, ["open", "true 0 0", "true 0 0"]);
  await server.kill();
  await server.start();
  await waitForValue(standings, ["open", "true 0 0", "true 0 0"]);
  organiser.stdin.write("start\n");
  await waitForValue(standings, ["finished", "true 2 0", "true 2 0"]);
  await waitForValue(() => second.map((bot) => bot.output.match(/^You (beat|lost|drew)/gm)?.length), [2, 2]);
});
