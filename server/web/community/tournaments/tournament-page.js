// `/t/ID`: a tournament, live. With `?projector` the standings fill the screen.

import { navigate, isLocalhost, urlOf } from "../../lib/navigation.js";
import { button, field, h, setText } from "../../lib/dom.js";
import { showNotFound } from "../../components/not-found.js";
import { shareLink } from "../../components/share-link.js";
import { displayName } from "../../model/text.js";
import { crosstable, forfeitList } from "./crosstable.js";
import { patch, section, showWithTabs } from "../shared/layout.js";
import { projectorStandings, standings } from "./standings.js";
import { STATUS_LABELS, formatTournamentSettings } from "./list-page.js";

/** @import { ClientMessage as Request, Entrant, Tournament } from "protocol" */
/** @import { PageContext } from "../../main.js" */
/** @import { Connection } from "../../net/connection.js" */

const TIE_BREAK_RULES = {
  round_robin: "A bye is worth nothing. Ties are broken by Sonneborn–Berger (SB), and then by wins.",
  swiss:
    "A bye is worth 2. Ties are broken by Buchholz (the opponents' points), then by Sonneborn–Berger (SB), and then by wins.",
};

/** The games that the user has been taken to. If they come back from one, they mean to. */
const visited = new Set();

/**
 * @param {PageContext} context
 * @param {string} id
 */
export async function tournamentPage(context, id) {
  const { connection, signal } = context;
  const isProjector = new URLSearchParams(location.search).has("projector");
  const [top, rest] = [h("div", { class: isProjector ? "projector" : "stack" }), h("div", { class: "stack spacious" })];
  const error = h("p", { class: "error", role: "alert" });
  const name = h("input", { value: connection.identity.name, autocomplete: "nickname", dir: "auto", maxlength: 400 });
  const entryForm = h(
    "form",
    { class: "input-row", submit: enter },
    field("Your name", name),
    h("button", { class: "button primary" }, "Enter the tournament"),
  );
  /** @type {Tournament | undefined} */
  let shown;

  /** @param {Request} request */
  async function send(request) {
    const reply = await connection.request(request);
    setText(error, reply.type === "error" ? reply.message : "");
    if (reply.type === "you") connection.applyRename(reply);
    if (reply.type === "tournament") render(reply);
    return reply;
  }

  /** @param {SubmitEvent} event */
  async function enter(event) {
    event.preventDefault();
    const wanted = name.value.trim();
    const named =
      wanted !== connection.identity.name &&
      (await send({ type: connection.welcome?.tag ? "rename" : "claim_name", name: wanted }));
    if (!named || named.type !== "error") send({ type: "enter_tournament", tournament: id });
  }

  /** @param {Tournament} tournament */
  function render(tournament) {
    if (signal.aborted) return;
    const next =
      shown &&
      (tournament.tournament !== shown.tournament ? tournament.tournament : !shown.next_run && tournament.next_run);
    if (next) return navigate(`t/${next}${location.search}`);
    shown = tournament;
    const game = currentRoom(tournament, connection);
    if (game && !visited.has(game) && !isProjector) return (visited.add(game), navigate(`r/${game}`));
    if (isProjector)
      return patch(
        top,
        heading(tournament),
        tournament.status === "open" && projectorInvitation(tournament),
        projectorStandings(tournament),
      );

    const isOrganiser = tournament.organiser.player === connection.welcome?.player;
    const remove = (/** @type {Entrant} */ it) =>
      confirm(`Remove ${displayName(it)} for good?`) &&
      send({ type: "remove_entrant", tournament: id, player: it.player });
    const replay = (/** @type {number} */ pairing) =>
      confirm("Play the forfeited games again, now?") && send({ type: "replay_pairing", tournament: id, pairing });
    const hasBegun = tournament.pairings.length > 0;
    entryForm.hidden =
      tournament.status !== "open" || tournament.entrants.some((it) => it.player === connection.welcome?.player);
    patch(top, heading(tournament), controls(tournament, connection, send));
    patch(
      rest,
      tournament.status === "open" && invitation(tournament),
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
        `Each pairing plays two games, and each player starts one. A win is worth 1 and a draw ½. ${TIE_BREAK_RULES[tournament.settings.system]} SB adds up the opponents' points, each times the points scored against them.`,
      ),
      hasBegun && downloads(tournament),
    );
  }

  const follow = () => send({ type: "tournament", tournament: id, follow: true });
  connection.subscribe(
    (event) =>
      event.type === "connected"
        ? follow()
        : event.type === "tournament" && event.tournament === shown?.tournament && render(event),
    signal,
  );
  signal.addEventListener("abort", () => connection.request({ type: "tournament", tournament: id, follow: false }));
  const reply = await follow();
  if (reply.type !== "tournament")
    return showNotFound(context, "Check that the whole link was copied.", "No such tournament");
  if (!isProjector) return showWithTabs(context, reply.settings.title, top, entryForm, error, rest);
  document.title = `${reply.settings.title} · oxo`;
  context.show(top);
}

/**
 * Takes the user to the game that they are to play now, unless that is in `room`.
 * @param {Connection} connection
 * @param {string} tournament
 * @param {string} room
 */
export async function openCurrentGame(connection, tournament, room) {
  const reply = await connection.request({ type: "tournament", tournament });
  const game = reply.type === "tournament" && currentRoom(reply, connection);
  if (game && game !== room) navigate(`r/${game}`);
}

/**
 * @param {Tournament} tournament
 * @param {Connection} connection
 */
function currentRoom({ entrants, pairings }, connection) {
  const ownIndex = entrants.findIndex(({ player }) => player === connection.welcome?.player);
  return pairings
    .flatMap((it) => (it.entrants.includes(ownIndex) ? it.games : []))
    .find((game) => game.room && !game.reason)?.room;
}

/** @param {Tournament} tournament */
function heading({ settings, status, pairings, rounds, players }) {
  const games = pairings.flatMap((pairing) => pairing.games);
  const round = settings.system === "swiss" ? `round ${pairings.at(-1)?.round} of ${rounds} · ` : "";
  const progress = games.length
    ? `${round}${games.filter((game) => game.reason).length} of ${games.length} games`
    : `${players} entered`;
  const progressLine = h(
    "p",
    { class: "tournament-progress" },
    h("b", { role: "status" }, STATUS_LABELS[status]),
    ` · ${progress}`,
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

/**
 * @param {Tournament} shown
 * @param {Connection} connection
 * @param {(request: Request) => unknown} send
 */
function controls(shown, connection, send) {
  const { tournament, status, next_run, organiser, entrants } = shown;
  const [isOrganiser, isOver] = [
    organiser.player === connection.welcome?.player,
    status === "finished" || status === "cancelled",
  ];
  const [own, game] = [
    isOver ? undefined : entrants.find((it) => it.player === connection.welcome?.player && !it.out),
    currentRoom(shown, connection),
  ];
  const linkButton = (/** @type {string} */ path, /** @type {string} */ label, className = "") =>
    h("a", { class: `button ${className}`, href: urlOf(path) }, label);
  const withdraw = () =>
    (status === "open" || confirm("Withdraw, and forfeit your remaining games?")) &&
    send({ type: "leave_tournament", tournament });
  return h(
    "div",
    { class: "buttons" },
    game && linkButton(`r/${game}`, "Return to your game", "primary"),
    next_run && linkButton(`t/${next_run}`, "The next run", "primary"),
    own?.away && button("I am back", () => send({ type: "enter_tournament", tournament }), "primary"),
    isOrganiser &&
      status === "open" &&
      button("Start", () => send({ type: "start_tournament", tournament }), "primary"),
    isOrganiser &&
      isOver &&
      !next_run &&
      button("Run it again", () => send({ type: "repeat_tournament", tournament }), "primary"),
    linkButton(`t/${tournament}?projector`, "Projector"),
    own && button("Withdraw", withdraw),
    isOrganiser &&
      !isOver &&
      button(
        "Cancel",
        () => confirm("Cancel the tournament for good?") && send({ type: "cancel_tournament", tournament }),
      ),
    own &&
      !own.away &&
      !game &&
      h("p", { class: "muted" }, "You are in. Keep this page open: each game opens by itself."),
  );
}

/** @param {Tournament} tournament */
function invitation({ tournament }) {
  const url = urlOf(`t/${tournament}`);
  const instructions = h(
    "div",
    { class: "stack" },
    h("h2", {}, "Hand out this link"),
    shareLink("Tournament link", url),
    h(
      "p",
      { class: "muted" },
      "People open it. A bot is started with it: ",
      h("code", {}, `python bot.py ${url} NAME`),
    ),
    isLocalhost() &&
      h(
        "p",
        { class: "muted" },
        "This link works only on this computer. Open the page at the server's address on your network.",
      ),
  );
  return h("section", { class: "card padded tournament-invitation" }, instructions, qrCode(url));
}

/** @param {Tournament} tournament */
function projectorInvitation({ tournament }) {
  const url = urlOf(`t/${tournament}`);
  return h(
    "div",
    { class: "projector-invitation" },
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
