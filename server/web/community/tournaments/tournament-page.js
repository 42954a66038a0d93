// The page at `/t/ID`, which follows one tournament or ladder live. With `?projector`, it fills the screen.

import { showNotFound } from "../../components/not-found.js";
import { setTitle } from "../../components/page.js";
import { field, h, setText } from "../../lib/dom.js";
import { navigate, urlOf } from "../../lib/navigation.js";
import { patch } from "../../lib/patch.js";
import { displayName, refusalText } from "../../model/text.js";
import { follow } from "../shared/follow.js";
import { section, showWithTabs } from "../shared/layout.js";
import { nameField } from "../shared/name-field.js";
import { tournamentActions } from "./actions.js";
import { crosstable, forfeitList } from "./crosstable.js";
import { heading } from "./heading.js";
import { tournamentInvitation } from "./invitation.js";
import { ladderSections } from "./ladder.js";
import { projector } from "./projector.js";
import { standings } from "./standings.js";

/** @import { ClientMessage as Request, Entrant, Tournament } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

const TIE_BREAK_RULES = {
  round_robin: "A bye is worth nothing. Ties are broken by Sonneborn–Berger (SB), and then by wins.",
  swiss:
    "A bye is worth 2. Ties are broken by Buchholz (the opponents' points), then by Sonneborn–Berger (SB), and then by wins.",
};

/**
 * @param {PageContext} context
 * @param {string} id
 */
export async function tournamentPage(context, id) {
  const { connection, player, signal } = context;
  const projected = new URLSearchParams(location.search).has("projector") && projector(context);
  const top = h("div", { class: "stack" });
  const rest = h("div", { class: "stack spacious" });
  const error = h("p", { class: "error", role: "alert" });
  const name = nameField(player, signal);
  const invitation = h("div");
  const entryForm = h(
    "form",
    { class: "input-row", submit: enter },
    field("Your name", name),
    h("button", { class: "button primary" }, "Enter the tournament"),
  );
  /** @type {Tournament | undefined} */
  let shown;
  /** @type {Set<string>} The requests that have no reply yet. */
  const inFlight = new Set();

  /**
   * Sends a request, and shows its error or the tournament that it returns.
   * @param {Request} request
   */
  async function send(request) {
    const reply = await connection.request(request);
    setText(error, refusalText(reply));
    if (reply.type === "tournament") render(reply);
    return reply;
  }

  /**
   * Sends a button's request, but ignores a second press while the first has no reply.
   * @param {Request} request
   */
  async function sendOnce(request) {
    const key = JSON.stringify(request);
    if (inFlight.has(key)) return;
    inFlight.add(key);
    await send(request);
    inFlight.delete(key);
  }

  /** @param {SubmitEvent} event */
  async function enter(event) {
    event.preventDefault();
    const wanted = name.value.trim();
    if (wanted !== player.name) {
      // A player who has claimed their name claims the new one too.
      const refusal = await player.changeName({ type: player.hasClaimedName ? "claim_name" : "rename", name: wanted });
      if (refusal) return setText(error, refusal);
    }
    sendOnce({ type: "enter_tournament", tournament: id });
  }

  /** @param {Tournament} tournament */
  function render(tournament) {
    if (signal.aborted) return;
    const next = shown && nextRunToOpen(shown, tournament);
    if (next) return navigate(`t/${next}${location.search}`);
    shown = tournament;
    player.tournaments.update(tournament);
    if (projected) return projected.render(tournament);

    const isOrganiser = tournament.organiser.player === connection.welcome?.player;
    const remove = (/** @type {Entrant} */ it) =>
      confirm(`Remove ${displayName(it)} for good?`) &&
      send({ type: "remove_entrant", tournament: id, player: it.player });
    const replay = (/** @type {number} */ pairing) =>
      confirm("Play the forfeited games again, now?") && send({ type: "replay_pairing", tournament: id, pairing });
    const hasBegun = tournament.pairings.length > 0;
    entryForm.hidden =
      tournament.status !== "open" || tournament.entrants.some((it) => it.player === connection.welcome?.player);
    patch(top, heading(tournament), tournamentActions(tournament, player.handle?.player, sendOnce));
    const { system } = tournament.settings;
    invitation.hidden = tournament.status !== (system === "ladder" ? "running" : "open");
    // The invitation is drawn once, because its Copy button has a state of its own.
    if (!invitation.hidden && !invitation.hasChildNodes()) invitation.append(tournamentInvitation(tournament));
    if (system === "ladder")
      return patch(rest, ...ladderSections(tournament, isOrganiser ? remove : undefined), downloads(tournament));
    patch(
      rest,
      section(
        hasBegun ? "Standings" : "Entrants",
        standings(tournament, connection.welcome?.player, isOrganiser ? remove : undefined),
      ),
      hasBegun &&
        section(
          "Crosstable",
          crosstable(tournament),
          h("p", { class: "muted" }, "+ and − are forfeits, ● is being played, and · is still to come."),
        ),
      forfeitList(tournament, isOrganiser ? replay : undefined),
      h(
        "p",
        { class: "muted" },
        `Each pairing plays two games, and each player starts one. A win is worth 1 and a draw ½. ${TIE_BREAK_RULES[system]} SB adds up the opponents' points, each times the points scored against them.`,
      ),
      hasBegun && downloads(tournament),
    );
  }

  const reply = await follow(context, { type: "tournament", tournament: id, patches: !projected }, render);
  if (reply.type !== "tournament")
    return showNotFound(context, "Check that the whole link was copied.", "No such tournament");
  if (signal.aborted) return;
  if (projected) {
    setTitle(reply.settings.title);
    context.show(projected.element);
  } else {
    // A ladder takes entries all term, so its ratings come before its link.
    const parts = reply.settings.system === "ladder" ? [rest, invitation] : [invitation, rest];
    showWithTabs(context, reply.settings.title, top, entryForm, error, ...parts);
  }
  player.screen.show({ tournament: reply.tournament, mustStay: Boolean(projected) });
}

/**
 * The id of the tournament's next run, if the organiser has started one since `shown`. Everyone on the page follows.
 * @param {Tournament} shown
 * @param {Tournament} update
 */
function nextRunToOpen(shown, update) {
  if (update.tournament !== shown.tournament) return update.tournament;
  return shown.next_run ? undefined : update.next_run;
}

/** @param {Tournament} tournament */
function downloads({ tournament }) {
  const files = { "standings as CSV": "/standings.csv", "games as CSV": "/games.csv", "all as JSON": "" };
  const links = Object.entries(files).map(([label, file]) => {
    return h(
      "a",
      {
        class: "button",
        href: urlOf(`api/tournaments/${tournament}${file}`),
        download: file ? "" : `oxo-${tournament}.json`,
      },
      `Save ${label}`,
    );
  });
  return h("div", { class: "buttons" }, ...links);
}
