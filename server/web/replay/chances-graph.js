// The graph of each side's chances over a game. A click shows the move under it.

import { h } from "../lib/dom.js";
import { svg } from "../lib/svg.js";
import { seatName } from "../model/text.js";

/** @import { Reviewed, State } from "protocol" */

/**
 * For two players, the dark area is the chances of Black, or of whoever began. For more, each has a line in their colour.
 * @param {State} record
 * @param {Reviewed} review
 * @param {(move: number) => void} onPick
 */
export function chancesGraph(record, { chances = [], findings }, onPick) {
  const [first, last] = [
    Math.max(
      0,
      chances.findIndex(({ length }) => length > 0),
    ),
    record.moves.length,
  ];
  const [isForTwo, dark] = [
    record.seats.length === 2,
    record.black ?? (record.setup_stones ? 0 : record.moves[0].seat),
  ];
  const x = (/** @type {number} */ move) => (100 * (move - first)) / Math.max(1, last - first);
  const y = (/** @type {number} */ move, /** @type {number} */ seat) => 100 - (chances[move]?.[seat] ?? 50);
  const points = (/** @type {number} */ seat) =>
    chances.flatMap((it, move) => (it.length ? `${x(move)},${y(move, seat)}` : [])).join(" ");
  const marker = svg("path", { class: "shown" });
  const graph = svg("svg", {
    class: `chances ${isForTwo ? "" : "has-many"}`,
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The chances over the game",
  });
  graph.append(
    ...(isForTwo
      ? [
          svg("polygon", { class: "area", points: `0,100 ${points(dark)} 100,100` }),
          svg("path", { class: "even", d: "M0 50H100" }),
        ]
      : record.seats.map((_, seat) => svg("polyline", { class: `seat-${seat % 6}`, points: points(seat) }))),
    marker,
    ...findings.map(({ index }) => {
      const height = Math.min(95, Math.max(5, y(index + 1, isForTwo ? dark : record.moves[index].seat)));
      return svg("path", { class: "fault", d: `M${x(index + 1)} ${height}h0` });
    }),
  );
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    onPick(first + Math.round(((clientX - left) / width) * (last - first)));
  });
  const caption = h("small");

  return {
    element: h("div", {}, graph, caption),
    /** @param {number} move */
    show(move) {
      marker.setAttribute("d", `M${x(move)} 0V100`);
      const shares = chances[move]?.map((percent, seat) => {
        return `${seatName(record, seat)} ${percent}%${isForTwo && seat === dark ? " (dark)" : ""}`;
      });
      caption.textContent = shares?.length ? `Chances: ${shares.join(", ")}` : "The opening is not reviewed.";
    },
  };
}
