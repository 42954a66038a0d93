// The computer's levels, as the server's `welcome` lists them.

/** @import { Welcome } from "protocol" */

/** @typedef {{ level: string, title: string, label: string }} Level `label` has its number too, as in "6 · Fox". */

/**
 * Every level, weakest first. A server of the first release has no titles.
 * @param {Welcome | undefined} welcome
 * @returns {Level[]}
 */
export function levelsOf(welcome) {
  const levels = welcome?.all_levels ?? welcome?.levels?.map((level) => ({ level, title: level })) ?? [];
  return levels.map((it, index) => ({ ...it, label: `${index + 1} · ${it.title}` }));
}

/**
 * The level that is this many steps above `name`, if there is one.
 * @param {Welcome | undefined} welcome
 * @param {string | null | undefined} name
 * @param {number} [steps]
 * @returns {Level | undefined}
 */
export function findLevel(welcome, name, steps = 0) {
  const levels = levelsOf(welcome);
  const index = levels.findIndex(({ level }) => level === name);
  return index < 0 ? undefined : levels[index + steps];
}
