// Tells the user outside the page that it is their turn in a slow game: by a badge on the installed app, and by a
// notification if they allow those. It needs an open tab, because the server sends no web push.

import { navigate, urlOf } from "../lib/navigation.js";
import { getStored, setStored } from "../lib/storage.js";
import { hasSlowClock, roomIdOf } from "../model/state.js";
import { formatRules, opponentNames } from "../model/text.js";

/** @import { GameSummary } from "protocol" */
/** @import { Notices } from "./notices.js" */
/** @import { OwnGames } from "./own-games.js" */

const OFFER = "offer of notifications";

/** @param {{ games: OwnGames, notices: Notices }} player */
export function alertToTurns({ games, notices }) {
  let known = games.slowTurns.map(({ game }) => game);
  function update() {
    const turns = games.slowTurns;
    // Only an installed app has a badge, and some browsers refuse the call elsewhere.
    navigator.setAppBadge?.(turns.length).catch(() => {});
    const isAway = document.hidden || !document.hasFocus();
    for (const game of turns) if (isAway && !known.includes(game.game)) notify(game);
    known = turns.map(({ game }) => game);
    renderOffer();
  }

  /** A browser asks for permission only after a click, and the user is asked once. */
  function renderOffer() {
    const mayAsk = isSecureContext && globalThis.Notification?.permission === "default" && !getStored(OFFER);
    if (!mayAsk || !games.active.some((it) => hasSlowClock(it) && it.status === "playing")) return notices.clear(OFFER);
    const dismiss = () => {
      setStored(OFFER, "dismissed");
      renderOffer();
    };
    const actions = [{ label: "Notify me", run: () => Notification.requestPermission().then(renderOffer) }];
    notices.set(OFFER, [
      { id: OFFER, kind: "reminder", text: "Want to be told when it is your turn?", actions, dismiss },
    ]);
  }

  games.subscribe(update);
  update();
}

/** @param {GameSummary} game */
async function notify(game) {
  if (globalThis.Notification?.permission !== "granted") return;
  const path = `r/${roomIdOf(game.game)}`;
  const title = `Your turn against ${opponentNames(game)}`;
  // With the same tag, the notifications of several tabs replace each other.
  const options = { body: formatRules(game), tag: urlOf(path), data: urlOf(path), icon: urlOf("icons/app-192.png") };
  // Phones show only a service worker's notifications.
  const worker = await navigator.serviceWorker?.getRegistration();
  if (worker?.active) return worker.showNotification(title, options);
  new Notification(title, options).onclick = () => {
    focus();
    navigate(path);
  };
}
