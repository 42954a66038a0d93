// A tour of every screen of the app, for checks that apply to all of them.

import { visitCommunityScreens } from "./community.js";
import { cell, clickButton, createInvitation, playMoves, waitForStatus, waitForText } from "./game.js";
import { setPassword } from "./passwords.js";
import { visitVariantScreens } from "./variants.js";

/** Calls `visit(name, page)` at each screen. */
export async function visitEveryScreen(newUser, options, visit) {
  const ada = await newUser("/", options);
  await ada.getByRole("button", { name: /Four in a row/ }).click();
  await ada.getByLabel("Clock").selectOption("5+3");
  await visit("home", ada);
  const link = await createInvitation(ada);
  await visit("invitation", ada);

  const bo = await newUser(link, options);
  await Promise.all([waitForStatus(ada, "Turn: X"), waitForStatus(bo, "Turn: X")]);
  const cy = await newUser(link, options);
  await playMoves([ada, bo], "2-2 2-3 3-3 1-1 3-2 3-1 1-2 0-2");
  await bo.getByLabel("Message", { exact: true }).fill("I did not see that coming");
  await bo.keyboard.press("Enter");
  await clickButton(bo, "Draw");
  await Promise.all([waitForText(ada, "offers a draw"), waitForText(ada, "1 watching")]);
  await visit("game", ada);
  await visit("watching", cy);
  await playMoves([ada, bo], "5-5 0-0 4-2");
  await waitForStatus(ada, "Winner: X");
  await visit("won", ada);
  await ada.getByRole("link", { name: "Review" }).click();
  await waitForText(ada, "(proved)");
  await visit("replay", ada);
  await clickButton(ada, "Find the better move");
  await visit("practice", ada);
  await ada.getByRole("link", { name: "Analyse" }).click();
  await clickButton(ada, "Numbers");
  await clickButton(ada, "Save to My games");
  await Promise.all([waitForText(ada, "Saved to My games."), ada.locator(".engine-lines button").first().waitFor()]);
  await visit("analysis", ada);
  await clickButton(ada, "Set up or paste");
  await visit("setup", ada);

  await ada.goto(new URL("../local?size=3", link).href);
  await playMoves([ada], "0-0 1-0 1-1 0-2 2-2");
  await waitForStatus(ada, "Winner: X");
  await visit("local", ada);
  await ada.goto(new URL("../local?size=20&k=5&players=4&symbol=🐱", link).href);
  for (const position of ["9-9", "9-10", "10-10", "8-8", "10-9"]) await cell(ada, position).press("Enter");
  await (options.hasTouch ? cell(ada, "11-11").tap() : cell(ada, "11-11").click());
  await visit("large", ada);

  await ada.getByRole("link", { name: "My games" }).click();
  await ada.getByRole("heading", { name: "Finished" }).waitFor();
  await ada.getByText("Search").click();
  await visit("my-games", ada);
  await ada.getByRole("link", { name: "Open a game from a file" }).click();
  await waitForText(ada, "Or paste it");
  await visit("import", ada);
  await ada.getByTitle("Your name").click();
  await clickButton(ada, "Make a private link");
  await waitForText(ada, "works once");
  await visit("account", ada);
  await clickButton(ada, "Sign in");
  await waitForText(ada, "stay with that guest");
  await visit("sign-in", ada);
  await clickButton(ada, "Close");
  await setPassword(ada, "Augusta", "three green teapots", visit);
  await ada.goto(new URL("../puzzles/daily", link).href);
  await waitForText(ada, "Daily streak");
  await visit("puzzle", ada);
  await ada.goto(new URL("zzzzzzzz", link).href);
  await waitForText(ada, "No such game");
  await visit("missing", ada);
  await visitVariantScreens(ada, visit);
  await visitCommunityScreens(newUser, options, visit);
}
