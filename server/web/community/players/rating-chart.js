// An SVG line chart of a player's rating over time.

import { h } from "../../lib/dom.js";
import { dateFormat } from "../../model/text.js";

/** @import { RatingPoint } from "protocol" */

/** The smallest range of the vertical axis, so that a change of a few points does not look dramatic. */
const MIN_RATING_SPAN = 100;

/**
 * The points are spaced evenly rather than by date, because most games are played in bursts.
 * @param {RatingPoint[]} history Oldest first, and not empty.
 */
export function ratingChart(history) {
  const ratings = history.map(({ rating }) => rating);
  const least = Math.min(...ratings);
  const most = Math.max(...ratings);
  const margin = Math.max(0, MIN_RATING_SPAN - (most - least)) / 2;
  const low = Math.floor((least - margin) / 10) * 10;
  const high = Math.ceil((most + margin) / 10) * 10;
  const heights = (ratings.length > 1 ? ratings : [...ratings, ...ratings]).map(
    (it) => (100 * (high - it)) / (high - low),
  );
  const line = heights.map((y, index) => `${(100 * index) / (heights.length - 1)},${y}`).join(" ");
  const label = `From ${ratings[0]} to ${ratings.at(-1)}, with ${least} at the lowest and ${most} at the highest.`;
  const picture = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label });
  picture.append(svg("polygon", { points: `0,100 ${line} 100,100` }), svg("polyline", { points: line }));
  const axisLabels = (/** @type {string} */ className, /** @type {string[]} */ texts) =>
    h("div", { class: className, "aria-hidden": "true" }, ...texts.map((text) => h("small", {}, text)));
  const dates = [history[0], history[history.length - 1]].map(({ at_ms }) => dateFormat.format(at_ms));
  return h(
    "div",
    { class: "chart" },
    axisLabels("chart-ratings", [String(high), String(low)]),
    picture,
    axisLabels("chart-dates", dates),
  );
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
