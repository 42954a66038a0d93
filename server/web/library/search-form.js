// The form that searches the user's games. Its values are kept in the address.

import { field, h, setOptions } from "../lib/dom.js";
import { replaceUrl } from "../lib/navigation.js";
import { GAMES } from "../model/variants.js";

/** @import { Search } from "protocol" */
/** @import { SelectOption } from "../lib/dom.js" */

/** How long typing must pause before the lists are fetched again. */
const TYPING_PAUSE_MS = 250;

/** @type {SelectOption[]} */
const RESULTS = [
  ["", "Any"],
  ["won", "Won, or 1–0"],
  ["lost", "Lost, or 0–1"],
  ["draw", "Draw"],
  ["unfinished", "Unfinished"],
];

/**
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 */
export function searchForm(signal, onChange) {
  const query = new URLSearchParams(location.search);
  const [variant, result] = [h("select"), h("select")];
  setOptions(
    variant,
    [["", "Any"], ...GAMES.map(({ id, name }) => /** @type {SelectOption} */ ([id, name]))],
    query.get("variant") ?? "",
  );
  setOptions(result, RESULTS, query.get("result") ?? "");
  const opponent = h("input", { value: query.get("opponent") ?? "", autocomplete: "off" });
  const [from, to] = ["from", "to"].map((name) =>
    h("input", { type: "date", max: "9999-12-31", value: query.get(name) ?? "" }),
  );
  const given = () =>
    Object.entries({ opponent, variant, result, from, to }).flatMap(([name, it]) =>
      it.value.trim() ? [[name, it.value]] : [],
    );
  let timer = 0;

  function search() {
    if (signal.aborted) return;
    replaceUrl(given().length ? `my?${new URLSearchParams(given())}` : "my");
    onChange();
  }
  function onInput() {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  }

  const fields = [
    field("Opponent", opponent),
    field("Game", variant),
    field("Result", result),
    field("From", from),
    field("To", to),
  ];
  const form = h(
    "form",
    { class: "search", role: "search", input: onInput, submit: (event) => event.preventDefault() },
    ...fields,
  );
  return {
    element: h("details", { class: "search-box", open: given().length > 0 }, h("summary", {}, "Search"), form),
    /** @returns {Search | undefined} */
    value: () =>
      given().length ? { ...Object.fromEntries(given()), utc_offset: -new Date().getTimezoneOffset() } : undefined,
  };
}

/**
 * Fetches pages until one has a game, since the server looks at only so many for each request of a search.
 * @template {{ games: unknown[], next?: string | null }} Page
 * @param {string | null} cursor
 * @param {(cursor: string | null) => Promise<Page | undefined>} fetchPage
 */
export async function nextMatches(cursor, fetchPage) {
  let page = await fetchPage(cursor);
  while (page?.next && page.games.length === 0) page = await fetchPage(page.next);
  return page;
}
