// The dialog behind the user's name: change, claim or erase it, go on elsewhere, replace the token, export the games.

import { urlOf } from "../../lib/navigation.js";
import { button, field, fill, h, setText } from "../../lib/dom.js";
import { CODE_PREFIX } from "../../net/identity.js";
import { linkBox } from "../../components/share-link.js";
import { handleOf } from "../../model/text.js";
import { checkbox, openDialog, styled } from "../shared/layout.js";

/** @import { ClientMessage as Request } from "protocol" */
/** @import { Link } from "../../net/connection.js" */

/** @param {Link} link */
export async function openAccount(link) {
  await Promise.all([styled, link.ask({ type: "ping" })]);
  const input = h("input", { value: link.identity.name, autocomplete: "nickname", dir: "auto", maxlength: 400 });
  const [claimLabel, claims] = checkbox("Claim it, so that nobody else can, and drop the tag", !link.welcome?.tag);
  const [complaint, news] = [h("p", { class: "complaint", role: "alert" }), h("p", { role: "status" })];

  /** @param {Request} request */
  async function takeName(request) {
    const answer = await link.ask(request);
    if (answer.type === "error") return setText(complaint, answer.message);
    if (answer.type !== "you") return;
    link.renamed(answer);
    dialog.close();
    // The profile shows the name, and is not live.
    if (location.href.startsWith(urlOf("p/"))) dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  }
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    takeName({ type: claims.checked ? "claim_name" : "rename", name: input.value.trim() });
  };
  const erase = () =>
    confirm("Erase your name from every game and list? Your games stay.") && takeName({ type: "erase" });
  const replace = async () =>
    confirm("Sign out every other browser and terminal?") && setText(news, await replaceToken(link));

  const dialog = openDialog(
    "You",
    h(
      "form",
      { class: "link-box", submit },
      field("Your name", input),
      h("button", { class: "button primary" }, "Save"),
    ),
    h("div", { class: "more" }, claimLabel),
    complaint,
    link.welcome &&
      h(
        "p",
        { class: "quiet" },
        "Others see you as ",
        h("a", { href: urlOf(`p/${link.welcome.player}`) }, handleOf(link.welcome)),
        ".",
      ),
    h("h2", {}, "Go on in another browser"),
    h(
      "p",
      { class: "quiet" },
      "Your seats and games belong to this browser. A private link takes them to another, or to oxo play.",
    ),
    transferBox(link),
    h("h2", {}, "Your data"),
    h(
      "div",
      { class: "buttons" },
      button("Export games", async () =>
        setText(news, await exportGames(link, (count) => setText(news, `Fetching: ${count}…`))),
      ),
      button("Replace token", replace),
      button("Erase name", erase),
    ),
    news,
  );
  input.select();
}

/** @param {Link} link */
function transferBox(link) {
  const makeLink = async () => {
    const answer = await link.ask({ type: "transfer" });
    if (answer.type !== "transfer") return;
    const box = linkBox("Private link", location.href.split("#")[0] + CODE_PREFIX + answer.code);
    const minutes = Math.round(answer.valid_ms / 60_000);
    fill(
      element,
      box,
      h("p", { class: "quiet" }, `Whoever opens this becomes you. It works once, for ${minutes} minutes.`),
    );
    box.querySelector("button")?.focus();
  };
  const element = h("div", { class: "stack" }, button("Make a private link", makeLink));
  return element;
}

/**
 * The new token is stored before the old ones end, so no failure can lock the user out.
 * @param {Link} link
 */
async function replaceToken(link) {
  let answer = await link.ask({ type: "new_token" });
  if (answer.type === "token") {
    link.identity.keep(answer.token);
    answer = await link.ask({ type: "revoke", keep: answer.token });
  }
  return answer.type === "error"
    ? answer.message
    : "Your token is replaced. Other devices need a private link to be you again.";
}

/**
 * @param {Link} link
 * @param {(count: number) => void} progress
 */
async function exportGames(link, progress) {
  const lines = [];
  /** @type {string | null} */
  let cursor = null;
  do {
    const page = await link.ask({ type: "export", cursor });
    if (page.type !== "export") return page.type === "error" ? page.message : "";
    lines.push(...page.records.map((record) => `${JSON.stringify(record)}\n`));
    cursor = page.next;
    progress(lines.length);
  } while (cursor);
  h("a", {
    href: URL.createObjectURL(new Blob(lines, { type: "application/jsonl" })),
    download: "oxo-games.jsonl",
  }).click();
  return `Games saved, one on each line: ${lines.length}.`;
}
