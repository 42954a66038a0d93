// Combines the chat that is on screen with the log that the server sends each time the socket enters the room.

/** @import { ChatLine, Handle } from "protocol" */

/**
 * Returns the lines of both, in order and with none twice. The server's log is short and is lost in a restart, so it
 * must not replace what is on screen. Lines have no ids, so they are aligned by their longest common subsequence.
 * @param {ChatLine[]} shown
 * @param {ChatLine[]} log
 */
export function mergeChat(shown, log) {
  /** @type {(i: number, j: number) => boolean} */
  const isSame = (i, j) => shown[i].player === log[j].player && shown[i].text === log[j].text;
  // `common[i][j]` is how many lines the first i of `shown` and the first j of `log` have in common.
  const common = Array.from({ length: shown.length + 1 }, () => Array(log.length + 1).fill(0));
  for (const i of shown.keys()) {
    for (const j of log.keys()) {
      common[i + 1][j + 1] = isSame(i, j) ? common[i][j] + 1 : Math.max(common[i][j + 1], common[i + 1][j]);
    }
  }
  const merged = [];
  for (let i = shown.length, j = log.length; i > 0 || j > 0;) {
    if (j > 0 && common[i][j - 1] === common[i][j]) {
      merged.unshift(log[--j]);
    } else {
      if (j > 0 && isSame(i - 1, j - 1)) j--;
      merged.unshift(shown[--i]);
    }
  }
  return withCurrentNames(merged, log);
}

/**
 * Gives each line its speaker's present name, so that a changed or erased name does not stay on screen.
 * @param {ChatLine[]} lines
 * @param {(Handle | null)[]} players
 */
export function withCurrentNames(lines, players) {
  return lines.map((line) => {
    const { name, tag } = players.find((it) => it?.player === line.player) ?? line;
    return name === line.name && tag === line.tag ? line : { ...line, name, tag };
  });
}
