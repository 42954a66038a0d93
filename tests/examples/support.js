// Starts the example bots, and a server for them to play on.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Server } from "../browser/support/server.js";

const file = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
export const PYTHON = ["python3", file("bot.py")];
export const NODE = [process.execPath, "--experimental-websocket", file("bot.mjs")];

/**
 * Starts a server for one test. `run(command, ...args)` spawns a process that collects its stdout in `output` and is
 * killed when the test ends, and `api(path)` fetches JSON from the server.
 */
export async function setUp(t) {
  const server = await new Server().start();
  const children = [];
  const kill = async (child) => child.kill("SIGKILL") && (await once(child, "exit"));
  t.after(async () => {
    await Promise.all(children.map(kill));
    await server.remove();
  });
  const run = (command, ...rest) => {
    const options = { cwd: server.folder, env: { ...process.env, XDG_CONFIG_HOME: server.folder } };
    const child = spawn(command[0], [...command.slice(1), ...rest], { ...options, stdio: ["pipe", "pipe", "inherit"] });
    children.push(Object.assign(child, { output: "" }));
    child.stdout.on("data", (text) => (child.output += text));
    return child;
  };
  const api = async (path) => (await fetch(`${server.url}/api/${path}`)).json();
  return { server, run, kill, api };
}
