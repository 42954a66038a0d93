// A tournament as a row of a list, for the lobby and for `/tournaments`.

import { h } from "../../lib/dom.js";
import { urlOf } from "../../lib/navigation.js";
import { displayName } from "../../model/text.js";
import { STATUS_LABELS, formatTournamentSettings } from "./text.js";

/** @import { TournamentSummary } from "protocol" */

/** @param {TournamentSummary} summary */
export function tournamentRow({ tournament, organiser, status, players, settings }) {
  const about = h(
    "small",
    {},
    `By ${displayName(organiser)} · ${players} entered · ${formatTournamentSettings(settings)}`,
  );
  const statusLabel = h(
    "span",
    { class: status === "open" ? "row-status is-highlighted" : "row-status" },
    STATUS_LABELS[status],
  );
  const what = h("span", { class: "title-block" }, h("b", {}, h("bdi", {}, settings.title)), about);
  return h("li", {}, h("a", { class: "game-row", href: urlOf(`t/${tournament}`) }, what, statusLabel));
}
