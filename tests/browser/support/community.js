// Ways through the hall that several tests take.

import { becomes, play, press, sees, statusIs } from "./scenario.js";

export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();

export async function rename(page, name, claims = false) {
  await page.getByTitle("Your name").click();
  await page.getByRole("dialog").getByLabel("Your name").fill(name);
  await page.getByLabel("Claim it").setChecked(claims);
  await press(page, "Save");
}

/** A user in the lobby, under a name. */
export async function named(user, name, claims = false, options = {}) {
  const page = await user("/lobby", options);
  await sees(page, "Open seats");
  await rename(page, name, claims);
  await becomes(() => page.getByTitle("Your name").textContent(), name);
  return page;
}

/** The two, with whoever is to move first. */
export async function inTurn(pages) {
  await Promise.all(pages.map((page) => statusIs(page, "Turn: X")));
  return (await pages[0].getByText("Your move.").count()) ? pages : pages.toReversed();
}

/** A rated quick match on 3×3. */
export async function quickMatch(pages) {
  for (const page of pages) {
    await page.getByLabel("Rated").check();
    await page.getByRole("button", { name: /Classic/ }).click();
  }
  return inTurn(pages);
}

/** Returns its link. */
export async function organise(page, title) {
  await follow(page, "Tournaments");
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Size").selectOption("3");
  await page.getByLabel("Time for a move").selectOption("300000");
  await press(page, "Create the tournament");
  return page.getByLabel("Tournament link").inputValue();
}

/** Calls `visit(name, page)` at each of the hall's screens. */
export async function walkHall(user, options, visit) {
  const [ada, bo, cy] = [
    await named(user, "Ada", true, options),
    await named(user, "Bo", false, options),
    await named(user, "Cy", false, options),
  ];
  const pair = await quickMatch([ada, bo]);
  await play(pair, "0-0 1-0 0-1 1-1");
  await cy.getByRole("button", { name: /Party/ }).click();
  await Promise.all([sees(cy, "Featured game"), sees(cy, "Looking for")]);
  await visit("lobby", cy);
  await play(pair, "0-2");
  await sees(ada, /\([+−]162\)/);
  await visit("rated", ada);
  await follow(cy, "Leaderboard");
  await sees(cy, "Drawn");
  await visit("leaderboard", cy);
  await follow(cy, "Ada");
  await sees(cy, "Head to head");
  await visit("player", cy);
  await press(cy, "Challenge");
  await visit("challenge", cy);
  await press(cy, "Send the challenge");
  await sees(ada, "challenges you");
  await visit("challenged", ada);
  await press(ada, "Decline");

  await follow(cy, "Lobby");
  await follow(cy, "Tournaments");
  await sees(cy, "New tournament");
  await visit("tournaments", cy);
  const link = await organise(cy, "Friday club");
  for (const page of [ada, bo]) await page.goto(link).then(() => press(page, "Enter the tournament"));
  await sees(cy, "2 entered");
  await visit("tournament-open", cy);
  await press(cy, "Start");
  await play(await inTurn([ada, bo]), "0-0 1-0 0-1 1-1 0-2");
  await sees(cy, "1 of 2 games");
  await visit("tournament", cy);
  await follow(cy, "Projector");
  await sees(cy, "SB 0");
  await visit("projector", cy);
}
