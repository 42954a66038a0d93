// `/t/ID`: a tournament, live. With `?projector` the standings fill the screen.

import { go, isOnlyThisMachine, urlOf } from "../../lib/navigation.js";
import { button, field, h, setText } from "../../lib/dom.js";
import { missingPage } from "../../components/not-found.js";
import { linkBox } from "../../components/share-link.js";
import { handleOf } from "../../model/text.js";
import { crosstable, forfeits } from "./crosstable.js";
import { patch, section, showInHall } from "../shared/layout.js";
import { projected, standings } from "./standings.js";
import { STATUSES, formatOf } from "./list-page.js";

/** @import { ClientMessage as Request, Entrant, Tournament } from "protocol" */
/** @import { Visit } from "../../main.js" */
/** @import { Link } from "../../net/connection.js" */

const RULES = {
  round_robin: "A bye is worth nothing. Ties are broken by Sonneborn–Berger (SB), and then by wins.",
  swiss:
    "A bye is worth 2. Ties are broken by Buchholz (the opponents' points), then by Sonneborn–Berger (SB), and then by wins.",
};

/** The games that the user has been taken to. If they come back from one, they mean to. */
const visited = new Set();

/**
 * @param {Visit} visit
 * @param {string} id
 */
export async function tournamentPage(visit, id) {
  const { link, signal } = visit;
  const isProjected = new URLSearchParams(location.search).has("projector");
  const [top, rest] = [h("div", { class: isProjected ? "projector" : "stack" }), h("div", { class: "stack apart" })];
  const complaint = h("p", { class: "complaint", role: "alert" });
  const name = h("input", { value: link.identity.name, autocomplete: "nickname", dir: "auto", maxlength: 400 });
  const entry = h(
    "form",
    { class: "link-box", submit: enter },
    field("Your name", name),
    h("button", { class: "button primary" }, "Enter the tournament"),
  );
  /** @type {Tournament | undefined} */
  let shown;

  /** @param {Request} request */
  async function ask(request) {
    const answer = await link.ask(request);
    setText(complaint, answer.type === "error" ? answer.message : "");
    if (answer.type === "you") link.renamed(answer);
    if (answer.type === "tournament") draw(answer);
    return answer;
  }

  /** @param {SubmitEvent} event */
  async function enter(event) {
    event.preventDefault();
    const wanted = name.value.trim();
    const named =
      wanted !== link.identity.name && (await ask({ type: link.welcome?.tag ? "rename" : "claim_name", name: wanted }));
    if (!named || named.type !== "error") ask({ type: "enter_tournament", tournament: id });
  }

  /** @param {Tournament} tournament */
  function draw(tournament) {
    if (signal.aborted) return;
    const next =
      shown &&
      (tournament.tournament !== shown.tournament ? tournament.tournament : !shown.next_run && tournament.next_run);
    if (next) return go(`t/${next}${location.search}`);
    shown = tournament;
    const game = gameOf(tournament, link);
    if (game && !visited.has(game) && !isProjected) return (visited.add(game), go(`r/${game}`));
    if (isProjected)
      return patch(top, heading(tournament), tournament.status === "open" && poster(tournament), projected(tournament));

    const isOrganiser = tournament.organiser.player === link.welcome?.player;
    const remove = (/** @type {Entrant} */ it) =>
      confirm(`Remove ${handleOf(it)} for good?`) && ask({ type: "remove_entrant", tournament: id, player: it.player });
    const replay = (/** @type {number} */ pairing) =>
      confirm("Play the forfeited games again, now?") && ask({ type: "replay_pairing", tournament: id, pairing });
    const hasBegun = tournament.pairings.length > 0;
    entry.hidden = tournament.status !== "open" || tournament.entrants.some((it) => it.player === link.welcome?.player);
    patch(top, heading(tournament), controls(tournament, link, ask));
    patch(
      rest,
      tournament.status === "open" && invitation(tournament),
      section(
        hasBegun ? "Standings" : "Entrants",
        standings(tournament, link.welcome?.player, isOrganiser ? remove : undefined),
      ),
      hasBegun &&
        section(
          "Crosstable",
          crosstable(tournament),
          h("p", { class: "quiet" }, "+ and − are forfeits, ● is being played, and · is still to come."),
        ),
      forfeits(tournament, isOrganiser ? replay : undefined),
      h(
        "p",
        { class: "quiet" },
        `Each pairing plays two games, and each player starts one. A win is worth 1 and a draw ½. ${RULES[tournament.settings.system]} SB adds up the opponents' points, each times the points scored against them.`,
      ),
      hasBegun && downloads(tournament),
    );
  }

  const follow = () => ask({ type: "tournament", tournament: id, follow: true });
  link.listen(
    (news) =>
      news.type === "up" ? follow() : news.type === "tournament" && news.tournament === shown?.tournament && draw(news),
    signal,
  );
  signal.addEventListener("abort", () => link.ask({ type: "tournament", tournament: id, follow: false }));
  const answer = await follow();
  if (answer.type !== "tournament")
    return missingPage(visit, "Check that the whole link was copied.", "No such tournament");
  if (!isProjected) return showInHall(visit, answer.settings.title, top, entry, complaint, rest);
  document.title = `${answer.settings.title} · oxo`;
  visit.show(top);
}

/**
 * Takes the user to the game that they are to play now, unless that is in `room`.
 * @param {Link} link
 * @param {string} tournament
 * @param {string} room
 */
export async function goToGame(link, tournament, room) {
  const answer = await link.ask({ type: "tournament", tournament });
  const game = answer.type === "tournament" && gameOf(answer, link);
  if (game && game !== room) go(`r/${game}`);
}

/**
 * @param {Tournament} tournament
 * @param {Link} link
 */
function gameOf({ entrants, pairings }, link) {
  const place = entrants.findIndex(({ player }) => player === link.welcome?.player);
  return pairings
    .flatMap((it) => (it.entrants.includes(place) ? it.games : []))
    .find((game) => game.room && !game.reason)?.room;
}

/** @param {Tournament} tournament */
function heading({ settings, status, pairings, rounds, players }) {
  const games = pairings.flatMap((pairing) => pairing.games);
  const round = settings.system === "swiss" ? `round ${pairings.at(-1)?.round} of ${rounds} · ` : "";
  const progress = games.length
    ? `${round}${games.filter((game) => game.reason).length} of ${games.length} games`
    : `${players} entered`;
  const stage = h("p", { class: "stage" }, h("b", { role: "status" }, STATUSES[status]), ` · ${progress}`);
  return h(
    "div",
    { class: "spread" },
    h("div", {}, h("h1", {}, h("bdi", {}, settings.title)), h("p", { class: "quiet" }, formatOf(settings))),
    stage,
  );
}

/**
 * @param {Tournament} shown
 * @param {Link} link
 * @param {(request: Request) => unknown} ask
 */
function controls(shown, link, ask) {
  const { tournament, status, next_run, organiser, entrants } = shown;
  const [isOrganiser, isOver] = [
    organiser.player === link.welcome?.player,
    status === "finished" || status === "cancelled",
  ];
  const [own, game] = [
    isOver ? undefined : entrants.find((it) => it.player === link.welcome?.player && !it.out),
    gameOf(shown, link),
  ];
  const to = (/** @type {string} */ path, /** @type {string} */ label, kind = "") =>
    h("a", { class: `button ${kind}`, href: urlOf(path) }, label);
  const withdraw = () =>
    (status === "open" || confirm("Withdraw, and forfeit your remaining games?")) &&
    ask({ type: "leave_tournament", tournament });
  return h(
    "div",
    { class: "buttons" },
    game && to(`r/${game}`, "Return to your game", "primary"),
    next_run && to(`t/${next_run}`, "The next run", "primary"),
    own?.away && button("I am back", () => ask({ type: "enter_tournament", tournament }), "primary"),
    isOrganiser && status === "open" && button("Start", () => ask({ type: "start_tournament", tournament }), "primary"),
    isOrganiser &&
      isOver &&
      !next_run &&
      button("Run it again", () => ask({ type: "repeat_tournament", tournament }), "primary"),
    to(`t/${tournament}?projector`, "Projector"),
    own && button("Withdraw", withdraw),
    isOrganiser &&
      !isOver &&
      button(
        "Cancel",
        () => confirm("Cancel the tournament for good?") && ask({ type: "cancel_tournament", tournament }),
      ),
    own &&
      !own.away &&
      !game &&
      h("p", { class: "quiet" }, "You are in. Keep this page open: each game opens by itself."),
  );
}

/** @param {Tournament} tournament */
function invitation({ tournament }) {
  const url = urlOf(`t/${tournament}`);
  const ways = h(
    "div",
    { class: "stack" },
    h("h2", {}, "Hand out this link"),
    linkBox("Tournament link", url),
    h(
      "p",
      { class: "quiet" },
      "People open it. A bot is started with it: ",
      h("code", {}, `python bot.py ${url} NAME`),
    ),
    isOnlyThisMachine() &&
      h(
        "p",
        { class: "quiet" },
        "This link works only on this computer. Open the page at the server's address on your network.",
      ),
  );
  return h("section", { class: "card padded handout" }, ways, qrCode(url));
}

/** @param {Tournament} tournament */
function poster({ tournament }) {
  const url = urlOf(`t/${tournament}`);
  return h(
    "div",
    { class: "poster" },
    qrCode(url),
    h("p", {}, ...url.split(/(?<=[^/])(?=\/t\/)/).map((part) => h("span", {}, part))),
    h("small", {}, "Start your bot with it: python bot.py LINK NAME"),
  );
}

/** @param {string} url */
function qrCode(url) {
  return h("img", {
    src: urlOf(`qr.svg?${new URLSearchParams({ link: url })}`),
    alt: "The link as a QR code",
    width: 132,
    height: 132,
  });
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
