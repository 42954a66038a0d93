// The lobby, profiles, the leaderboard and tournaments.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { clickLink, createTournament, inTurnOrder, namedUser, quickMatch, rename } from "./support/community.js";
import { FIRST_PLAYER_WINS, clickButton, playMoves, waitForStatus, waitForText } from "./support/game.js";
import { scenario } from "./support/scenario.js";
import { waitForValue } from "./support/wait.js";

/** The text of each row of a table, without the random part of each name's tag. */
const tableRows = (page, table) =>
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
  "an open seat is listed at once, becomes a live and featured game, and is unlisted when its players leave",
  async ({ newUser }) => {
    const [ada, bo, cy] = [await namedUser(newUser, "Ada"), await namedUser(newUser, "Bo"), await newUser("/lobby")];
    await clickButton(ada, "Open a seat…");
    await clickButton(ada, "Open the seat");
    await bo.getByRole("link", { name: /Ada.*Join/ }).click();
    await cy.getByRole("link", { name: /Ada.*vs.*Bo.*Watch/ }).waitFor();
    await waitForText(cy, "No seat is open");
    await cy.locator(".featured").getByTestId("cell-0-0").waitFor();
    await Promise.all([ada.close(), bo.close()]);
    await waitForText(cy, "No public game is being played");
    await waitForValue(() => cy.locator(".featured").count(), 0);
  },
);

scenario(
  "a rated quick match has no hint or undo, and reaches the leaderboard and the profile",
  async ({ server, newUser }) => {
    const waiting = await namedUser(newUser, "Ada");
    await waiting.getByLabel("Rated").check();
    await waiting.getByRole("button", { name: /Classic/ }).click();
    await server.kill();
    await server.start();
    const other = await namedUser(newUser, "Ada");
    await quickMatch([other]);
    const [winner, loser] = await inTurnOrder([waiting, other]);
    assert.equal(await winner.getByRole("button", { name: /Hint|Undo/ }).count(), 0);
    await playMoves([winner, loser], FIRST_PLAYER_WINS);
    await Promise.all([waitForText(winner, "1662? (+162)"), waitForText(loser, /Ada#\w{4} wins/)]);
    await clickLink(loser, "Lobby");
    await clickLink(loser, "Leaderboard");
    await waitForValue(() => tableRows(loser, "Leaderboard"), ["1 Ada # 1 0 0", "2 Ada # 0 1 0"]);
    await clickLink(loser, "Classic");
    await waitForValue(() => tableRows(loser, "Leaderboard"), ["1 Ada # 1662? 1 0 0", "2 Ada # 1338? 0 1 0"]);
    await loser.getByRole("link", { name: /^Ada/ }).first().click();
    await Promise.all([
      waitForText(loser, "Against you: won 1, lost 0"),
      loser.getByRole("img", { name: /From 1500 to 1662/ }).waitFor(),
    ]);
  },
);

scenario("a quick match that finds no opponent offers the computer", async ({ newUser }) => {
  const ada = await newUser("/lobby");
  await ada.getByRole("button", { name: /Four in a row/ }).click();
  await clickButton(ada, "Play Wolf meanwhile");
  await ada.locator(".seat").filter({ hasText: "Wolf" }).waitFor();
});

scenario(
  "a challenge reaches its player on any screen, survives a restart, and can be declined or accepted",
  async ({ server, newUser }) => {
    const [ada, bo] = [await namedUser(newUser, "<b>Ada"), await namedUser(newUser, "Bo", true)];
    await clickLink(bo, "My games");
    for (const answer of ["Decline", "Accept"]) {
      await clickLink(ada, "Lobby");
      await ada.getByLabel("Find a player").fill("bo");
      await clickButton(ada, "Find");
      await clickButton(ada, "Challenge");
      await clickButton(ada, "Send the challenge");
      await Promise.all([waitForText(ada, "Bo has been challenged"), waitForText(bo, "<b>Ada")]);
      await server.kill();
      await bo.getByText("challenges you").waitFor({ state: "hidden" });
      await server.start();
      await clickButton(bo, answer);
      await waitForText(ada, answer === "Decline" ? "The challenge was declined" : "Turn:");
    }
  },
);

scenario("a name can be claimed once, and a token replaced, games exported and a name erased", async ({ newUser }) => {
  const [ada, bo] = [await namedUser(newUser, "Ada", true), await namedUser(newUser, "Bo")];
  await rename(bo, "Аdа", true);
  await waitForText(bo, "one that looks like it");
  await clickButton(bo, "Close");
  await playMoves(await quickMatch([ada, bo]), FIRST_PLAYER_WINS);

  ada.on("dialog", (dialog) => dialog.accept());
  const tab = await ada.context().newPage();
  await tab.goto(ada.url());
  await ada.getByTitle("Your name").click();
  await clickButton(ada, "Make a private link");
  const elsewhere = await newUser(await ada.getByLabel("Private link").inputValue());
  await waitForValue(() => elsewhere.getByRole("button", { name: "Rematch" }).count(), 1);
  await clickButton(ada, "Replace token");
  await waitForText(ada, "Your token is replaced");
  await waitForText(elsewhere, "watching");
  await tab.reload();
  await tab.getByRole("button", { name: "Rematch" }).waitFor();

  const [download] = await Promise.all([ada.waitForEvent("download"), clickButton(ada, "Export games")]);
  assert.deepEqual(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).moves.length),
    [5],
  );
  await clickButton(ada, "Erase name");
  await waitForText(bo, "Anonymous");
  await rename(bo, "Ada", true);
  await waitForValue(() => bo.getByTitle("Your name").textContent(), "Ada");
});

scenario("people play a tournament from its link, and only the organiser runs it", async ({ server, newUser }) => {
  const teacher = await namedUser(newUser, "Teacher");
  teacher.on("dialog", (dialog) => dialog.accept());
  const link = await createTournament(teacher, "<i>Friday</i>");
  const [projector, students] = [await newUser(`${link}?projector`), []];
  for (const name of ["Ada", "=1+1", "Late"]) {
    const page = await newUser(link);
    await page.getByRole("textbox", { name: "Your name" }).fill(name);
    await clickButton(page, "Enter the tournament");
    await waitForText(page, "You are in");
    assert.equal(await page.getByRole("button", { name: /Start|Cancel|Remove/ }).count(), 0);
    students.push(page);
  }
  await students.pop().close();
  await teacher.getByRole("button", { name: /Remove Late/ }).click();
  await waitForText(projector, "2 entered");
  await clickButton(teacher, "Start");

  const [first, second] = await inTurnOrder(students);
  await playMoves([first, second], FIRST_PLAYER_WINS);
  await waitForStatus(first, "Winner: X");
  await server.kill();
  await server.start();
  await waitForText(second, "Your move.");
  await playMoves([second, first], "0-0 0-1 0-2 1-1 1-0 1-2 2-1 2-0 2-2");
  await Promise.all([
    waitForText(projector, "Finished"),
    waitForText(projector, "1½"),
    waitForText(projector, "<i>Friday</i>"),
  ]);
  const games = await teacher
    .getByRole("group", { name: "Crosstable" })
    .getByRole("link", { name: /against/ })
    .evaluateAll((links) => links.map((it) => it.href));
  assert.equal(new Set(games).size, 2);
  const [download] = await Promise.all([teacher.waitForEvent("download"), clickLink(teacher, "Save standings as CSV")]);
  assert.match(readFileSync(await download.path(), "utf8"), /,'=1\+1,/);

  await clickButton(teacher, "Run it again");
  await waitForText(projector, "2 entered");
  await clickButton(teacher, "Start");
  await waitForStatus(first, "Turn: X");
  await clickButton(teacher, "Cancel");
  await Promise.all([waitForStatus(first, "Game cancelled"), waitForText(projector, "Cancelled")]);
});
