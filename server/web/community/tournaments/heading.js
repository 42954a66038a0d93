// A tournament's title, its settings and how far it has got.

import { h } from "../../lib/dom.js";
import { timeFormat } from "../../model/text.js";
import { STATUS_LABELS, formatTournamentSettings } from "./text.js";

/** @import { Tournament } from "protocol" */

/** @param {Tournament} tournament */
export function heading(tournament) {
  const { settings, status } = tournament;
  const progressLine = h(
    "p",
    { class: "tournament-progress" },
    h("b", { role: "status" }, STATUS_LABELS[status]),
    ` · ${progress(tournament)}`,
  );
  return h(
    "div",
    { class: "space-between" },
    h(
      "div",
      {},
      h("h1", {}, h("bdi", {}, settings.title)),
      h("p", { class: "muted" }, formatTournamentSettings(settings)),
    ),
    progressLine,
  );
}

/** @param {Tournament} tournament */
function progress({ settings, pairings, rounds, players, next_round_ms }) {
  const games = pairings.flatMap((pairing) => pairing.games);
  const scored = games.filter((game) => game.reason).length;
  if (games.length === 0) return `${players} entered`;
  if (settings.system === "ladder") {
    const next = scored === games.length && next_round_ms ? ` · next from ${timeFormat.format(next_round_ms)}` : "";
    return `round ${rounds}${next}`;
  }
  const round = settings.system === "swiss" ? `round ${pairings.at(-1)?.round} of ${rounds} · ` : "";
  return `${round}${scored} of ${games.length} games`;
}
