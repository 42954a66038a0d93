// Steps through the lobby, profiles and tournaments that several tests share.

import { clickButton, playMoves, waitForStatus, waitForText } from "./game.js";
import { waitForValue } from "./wait.js";

export const clickLink = (page, name) => page.getByRole("link", { name, exact: true }).first().click();

/** Changes the user's name in the account dialog, and claims it if `claims` is set. */
export async function rename(page, name, claims = false) {
  await page.getByTitle("Your name").click();
  await page.getByRole("dialog").getByLabel("Your name").fill(name);
  await page.getByLabel("Claim it").setChecked(claims);
  await clickButton(page, "Save");
}

/** A new user with this name, on the lobby's page. */
export async function namedUser(newUser, name, claims = false, options = {}) {
  const page = await newUser("/lobby", options);
  await waitForText(page, "Open seats");
  await rename(page, name, claims);
  await waitForValue(() => page.getByTitle("Your name").textContent(), name);
  return page;
}

/** Waits until the game of these two pages has started, and returns them with the first mover first. */
export async function inTurnOrder(pages) {
  await Promise.all(pages.map((page) => waitForStatus(page, "Turn: X")));
  return (await pages[0].getByText("Your move.").count()) ? pages : pages.toReversed();
}

/** Asks for a rated quick match on 3×3 from each page, and returns the pages in turn order. */
export async function quickMatch(pages) {
  for (const page of pages) {
    await page.getByLabel("Rated").check();
    await page.getByRole("button", { name: /Classic/ }).click();
  }
  return inTurnOrder(pages);
}

/** Creates a tournament on 3×3, and returns its link. */
export async function createTournament(page, title) {
  await clickLink(page, "Tournaments");
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Size").selectOption("3");
  await page.getByLabel("Time for a move").selectOption("300000");
  await clickButton(page, "Create the tournament");
  return page.getByLabel("Tournament link").inputValue();
}

/** Calls `visit(name, page)` at each screen of the lobby, profiles and tournaments. */
export async function visitCommunityScreens(newUser, options, visit) {
  const [ada, bo, cy] = [
    await namedUser(newUser, "Ada", true, options),
    await namedUser(newUser, "Bo", false, options),
    await namedUser(newUser, "Cy", false, options),
  ];
  const players = await quickMatch([ada, bo]);
  await playMoves(players, "0-0 1-0 0-1 1-1");
  await cy.getByRole("button", { name: /Party/ }).click();
  await Promise.all([waitForText(cy, "Featured game"), waitForText(cy, "Looking for")]);
  await visit("lobby", cy);
  await playMoves(players, "0-2");
  await waitForText(ada, /\([+−]162\)/);
  await visit("rated", ada);
  await clickLink(cy, "Leaderboard");
  await waitForText(cy, "Drawn");
  await visit("leaderboard", cy);
  await clickLink(cy, "Ada");
  await waitForText(cy, "Head to head");
  await visit("player", cy);
  await clickButton(cy, "Challenge");
  await visit("challenge", cy);
  await clickButton(cy, "Send the challenge");
  await waitForText(ada, "challenges you");
  await visit("challenged", ada);
  await clickButton(ada, "Decline");

  await clickLink(cy, "Lobby");
  await clickLink(cy, "Tournaments");
  await waitForText(cy, "New tournament");
  await visit("tournaments", cy);
  const link = await createTournament(cy, "Friday club");
  for (const page of [ada, bo]) await page.goto(link).then(() => clickButton(page, "Enter the tournament"));
  await waitForText(cy, "2 entered");
  await visit("tournament-open", cy);
  await clickButton(cy, "Start");
  await playMoves(await inTurnOrder([ada, bo]), "0-0 1-0 0-1 1-1 0-2");
  await waitForText(cy, "1 of 2 games");
  await visit("tournament", cy);
  await clickLink(cy, "Projector");
  await waitForText(cy, "· move ");
  await visit("projector", cy);
}
