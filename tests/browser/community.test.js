// The lobby, profiles, the leaderboard and tournaments.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { follow, inTurn, named, organise, quickMatch, rename } from "./support/community.js";
import { FIRST_WINS, becomes, play, press, scenario, sees, statusIs } from "./support/scenario.js";

const rows = (page, table) =>
  page
    .getByRole("group", { name: table })
    .locator("tbody tr")
    .allInnerTexts()
    .then((all) =>
      all.map((row) =>
        row
          .replace(/#\w{4}/, "#")
          .replace(/\s+/g, " ")
          .trim(),
      ),
    );

scenario(
  "an open seat shows at once, becomes a live and featured game, and leaves with its players",
  async ({ user }) => {
    const [ada, bo, cy] = [await named(user, "Ada"), await named(user, "Bo"), await user("/lobby")];
    await press(ada, "Open a seat…");
    await press(ada, "Open the seat");
    await bo.getByRole("link", { name: /Ada.*Join/ }).click();
    await cy.getByRole("link", { name: /Ada.*vs.*Bo.*Watch/ }).waitFor();
    await sees(cy, "No seat is open");
    await cy.locator(".featured").getByTestId("cell-0-0").waitFor();
    await Promise.all([ada.close(), bo.close()]);
    await sees(cy, "No public game is being played");
    await becomes(() => cy.locator(".featured").count(), 0);
  },
);

scenario(
  "a rated quick match has no hint or undo, and reaches the leaderboard and the profile",
  async ({ server, user }) => {
    const waiting = await named(user, "Ada");
    await waiting.getByLabel("Rated").check();
    await waiting.getByRole("button", { name: /Classic/ }).click();
    await server.kill();
    await server.start();
    const other = await named(user, "Ada");
    await quickMatch([other]);
    const [winner, loser] = await inTurn([waiting, other]);
    assert.equal(await winner.getByRole("button", { name: /Hint|Undo/ }).count(), 0);
    await play([winner, loser], FIRST_WINS);
    await Promise.all([sees(winner, "1662? (+162)"), sees(loser, /Ada#\w{4} wins/)]);
    await follow(loser, "Lobby");
    await follow(loser, "Leaderboard");
    await becomes(() => rows(loser, "Leaderboard"), ["1 Ada # 1 0 0", "2 Ada # 0 1 0"]);
    await follow(loser, "Classic");
    await becomes(() => rows(loser, "Leaderboard"), ["1 Ada # 1662? 1 0 0", "2 Ada # 1338? 0 1 0"]);
    await loser.getByRole("link", { name: /^Ada/ }).first().click();
    await Promise.all([
      sees(loser, "Against you: won 1, lost 0"),
      loser.getByRole("img", { name: /From 1500 to 1662/ }).waitFor(),
    ]);
  },
);

scenario("a quick match that nobody comes to offers the computer", async ({ user }) => {
  const ada = await user("/lobby");
  await ada.getByRole("button", { name: /Four in a row/ }).click();
  await press(ada, "Play the computer (heuristic)");
  await sees(ada, "Computer (heuristic)");
});

scenario(
  "a challenge reaches its player on any screen, outlives a restart, and can be declined or accepted",
  async ({ server, user }) => {
    const [ada, bo] = [await named(user, "<b>Ada"), await named(user, "Bo", true)];
    await follow(bo, "My games");
    for (const answer of ["Decline", "Accept"]) {
      await follow(ada, "Lobby");
      await ada.getByLabel("Find a player").fill("bo");
      await press(ada, "Find");
      await press(ada, "Challenge");
      await press(ada, "Send the challenge");
      await Promise.all([sees(ada, "Bo has been challenged"), sees(bo, "<b>Ada")]);
      await server.kill();
      await bo.getByText("challenges you").waitFor({ state: "hidden" });
      await server.start();
      await press(bo, answer);
      await sees(ada, answer === "Decline" ? "The challenge was declined" : "Turn:");
    }
  },
);

scenario("a name can be claimed once, and a token replaced, games exported and a name erased", async ({ user }) => {
  const [ada, bo] = [await named(user, "Ada", true), await named(user, "Bo")];
  await rename(bo, "Аdа", true);
  await sees(bo, "one that looks like it");
  await press(bo, "Close");
  await play(await quickMatch([ada, bo]), FIRST_WINS);

  ada.on("dialog", (dialog) => dialog.accept());
  const tab = await ada.context().newPage();
  await tab.goto(ada.url());
  await ada.getByTitle("Your name").click();
  await press(ada, "Make a private link");
  const elsewhere = await user(await ada.getByLabel("Private link").inputValue());
  await becomes(() => elsewhere.getByRole("button", { name: "Rematch" }).count(), 1);
  await press(ada, "Replace token");
  await sees(ada, "Your token is replaced");
  await sees(elsewhere, "watching");
  await tab.reload();
  await tab.getByRole("button", { name: "Rematch" }).waitFor();

  const [download] = await Promise.all([ada.waitForEvent("download"), press(ada, "Export games")]);
  assert.deepEqual(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).moves.length),
    [5],
  );
  await press(ada, "Erase name");
  await sees(bo, "Anonymous");
  await rename(bo, "Ada", true);
  await becomes(() => bo.getByTitle("Your name").textContent(), "Ada");
});

scenario("people play a tournament from its link, and only the organiser runs it", async ({ server, user }) => {
  const teacher = await named(user, "Teacher");
  teacher.on("dialog", (dialog) => dialog.accept());
  const link = await organise(teacher, "<i>Friday</i>");
  const [projector, students] = [await user(`${link}?projector`), []];
  for (const name of ["Ada", "=1+1", "Late"]) {
    const page = await user(link);
    await page.getByRole("textbox", { name: "Your name" }).fill(name);
    await press(page, "Enter the tournament");
    await sees(page, "You are in");
    assert.equal(await page.getByRole("button", { name: /Start|Cancel|Remove/ }).count(), 0);
    students.push(page);
  }
  await students.pop().close();
  await teacher.getByRole("button", { name: /Remove Late/ }).click();
  await sees(projector, "2 entered");
  await press(teacher, "Start");

  const [first, second] = await inTurn(students);
  await play([first, second], FIRST_WINS);
  await statusIs(first, "Winner: X");
  await server.kill();
  await server.start();
  await sees(second, "Your move.");
  await play([second, first], "0-0 0-1 0-2 1-1 1-0 1-2 2-1 2-0 2-2");
  await Promise.all([sees(projector, "Finished"), sees(projector, "1½"), sees(projector, "<i>Friday</i>")]);
  const games = await teacher
    .getByRole("group", { name: "Crosstable" })
    .getByRole("link", { name: /against/ })
    .evaluateAll((links) => links.map((it) => it.href));
  assert.equal(new Set(games).size, 2);
  const [download] = await Promise.all([teacher.waitForEvent("download"), follow(teacher, "Save standings as CSV")]);
  assert.match(readFileSync(await download.path(), "utf8"), /,'=1\+1,/);

  await press(teacher, "Run it again");
  await sees(projector, "2 entered");
  await press(teacher, "Start");
  await statusIs(first, "Turn: X");
  await press(teacher, "Cancel");
  await Promise.all([statusIs(first, "Game cancelled"), sees(projector, "Cancelled")]);
});
