// A walk through every screen of the page.

import { walkHall } from "./community.js";
import { cell, invite, play, press, sees, statusIs } from "./scenario.js";

/** Calls `visit(name, page)` at each screen. */
export async function walkScreens(user, options, visit) {
  const ada = await user("/", options);
  await ada.getByRole("button", { name: /Four in a row/ }).click();
  await ada.getByLabel("Clock").selectOption("5+3");
  await visit("home", ada);
  const link = await invite(ada);
  await visit("invitation", ada);

  const bo = await user(link, options);
  await Promise.all([statusIs(ada, "Turn: X"), statusIs(bo, "Turn: X")]);
  const cy = await user(link, options);
  await play([ada, bo], "2-2 2-3 3-3 1-1 3-2 3-1 1-2 0-2");
  await bo.getByLabel("Message", { exact: true }).fill("I did not see that coming");
  await bo.keyboard.press("Enter");
  await press(bo, "Draw");
  await Promise.all([sees(ada, "offers a draw"), sees(ada, "1 watching")]);
  await visit("game", ada);
  await visit("watching", cy);
  await play([ada, bo], "5-5 0-0 4-2");
  await statusIs(ada, "Winner: X");
  await visit("won", ada);
  await ada.getByRole("link", { name: "Review" }).click();
  await sees(ada, "(proved)");
  await visit("replay", ada);

  await ada.goto(new URL("../local?size=3", link).href);
  await play([ada], "0-0 1-0 1-1 0-2 2-2");
  await statusIs(ada, "Winner: X");
  await visit("local", ada);
  await ada.goto(new URL("../local?size=20&k=5&players=4&symbol=🐱", link).href);
  for (const place of ["9-9", "9-10", "10-10", "8-8", "10-9"]) await cell(ada, place).press("Enter");
  await (options.hasTouch ? cell(ada, "11-11").tap() : cell(ada, "11-11").click());
  await visit("large", ada);

  await ada.getByRole("link", { name: "My games" }).click();
  await sees(ada, "Finished");
  await visit("my-games", ada);
  await ada.getByRole("link", { name: "Open a game from a file" }).click();
  await sees(ada, "Or paste it");
  await visit("import", ada);
  await ada.getByTitle("Your name").click();
  await press(ada, "Make a private link");
  await sees(ada, "works once");
  await visit("profile", ada);
  await ada.goto(new URL("zzzzzzzz", link).href);
  await sees(ada, "No such game");
  await visit("missing", ada);
  await walkHall(user, options, visit);
}
