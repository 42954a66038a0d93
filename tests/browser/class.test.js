// The pages for a class's bots: the projector, the reasons for forfeits, and a ladder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { assertAccessible } from "./support/axe.js";
import { clickLink } from "./support/community.js";
import { clickButton, waitForText } from "./support/game.js";
import { PHONE, scenario } from "./support/scenario.js";
import { binary } from "./support/server.js";
import { waitForValue } from "./support/wait.js";

const FIRST = "def choose(state): return state['legal'][0]\n";
const LAST = FIRST.replace("0", "-1");

/** Runs `oxo` with a folder of these bots on the test's server, until `body` has ended. */
async function withClass(server, command, bots, body) {
  const folder = join(server.folder, "class");
  const write = (name, source) => writeFileSync(join(folder, name), source);
  mkdirSync(folder);
  Object.entries(bots).forEach(([name, source]) => write(name, source));
  const flags = ["--bots", folder, "--out", join(server.folder, "out"), "--server", server.url, "--size", "3"];
  const teacher = spawn(binary, [...command.split(" "), ...flags], { stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(teacher, "exit");
  try {
    const link = await new Promise((resolve, reject) => {
      createInterface(teacher.stdout).on(
        "line",
        (line) => line.includes("Standings: ") && resolve(line.split(": ")[1]),
      );
      exited.then(() => reject(new Error("oxo printed no link")));
    });
    await body({ link, teacher, write });
  } finally {
    teacher.kill();
    await exited;
  }
}

scenario(
  "the projector shows boards at a slow pace beside the standings, and ends on the winners",
  ({ server, newUser }) => {
    const bots = {
      "<b>Zoë.py": FIRST,
      "crash.py": "def choose(state): return {}['<i>'] if len(state['moves']) > 3 else state['legal'][-1]",
      "broken.py": "def choose(",
    };
    return withClass(server, "tournament --wait --pace 700ms", bots, async ({ link, teacher }) => {
      const projector = await newUser(`${link}?projector`);
      await waitForText(projector, "3 entered");
      teacher.stdin.write("\n");
      for (const move of [2, 3]) await waitForText(projector, `· move ${move}`);
      await assertAccessible(projector, "boards");
      await waitForValue(() => projector.locator(".place-1 bdi").allTextContents(), ["<b>Zoë"]);
      await waitForValue(() => projector.locator(".podium li").count(), 2);
      await assertAccessible(projector, "podium");

      const page = await newUser(link);
      await Promise.all(
        ["Won by forfeit", /broken#\w+ cannot start/, "KeyError: '<i>'"].map((it) => waitForText(page, it)),
      );
      await page
        .getByRole("link", { name: /lost by forfeit/ })
        .first()
        .click();
      await waitForText(page, "crash crashed [KeyError: '<i>' (crash.py, line 1)].");
    });
  },
);

scenario("a ladder's page has each bot's rating over time, with its versions marked", ({ server, newUser }) =>
  withClass(server, "ladder --every 1", { "ada.py": FIRST, "bo.py": LAST }, async ({ link, write }) => {
    const page = await newUser(link, PHONE);
    await waitForValue(() => page.locator(".ladder .chart").count(), 2);
    write("ada.py", LAST);
    await page.getByRole("img", { name: /New versions: v2/ }).waitFor();
    await waitForText(page, "Version 2");
    await assertAccessible(page, "ladder");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }),
);

scenario("a ladder can be created on the page", async ({ newUser }) => {
  const page = await newUser("/lobby");
  await clickLink(page, "Tournaments");
  await page.getByLabel("System").selectOption("ladder");
  await page.getByLabel("Rounds").selectOption("Every 1 min");
  await clickButton(page, "Create the tournament");
  await Promise.all(
    ["a round every 1 min", "No bot has entered yet.", "oxo bot mybot.py"].map((it) => waitForText(page, it)),
  );
});
