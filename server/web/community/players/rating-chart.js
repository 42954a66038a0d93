// SVG line charts of a rating over time: a player's on their profile, and a bot's on a ladder.

import { h } from "../../lib/dom.js";
import { svg } from "../../lib/svg.js";
import { dateFormat, timeFormat } from "../../model/text.js";

/** @import { BotVersion, RatingPoint } from "protocol" */

/** The smallest range of the vertical axis, so that a change of a few points does not look dramatic. */
const MIN_RATING_SPAN = 100;
/** The least distance between two versions' numbers, in percent of the width. Closer versions get only their lines. */
const VERSION_LABEL_GAP = 9;

/**
 * The points are spaced evenly rather than by date, because most games are played in bursts.
 * @param {RatingPoint[]} history Oldest first, and not empty.
 */
export function ratingChart(history) {
  const points = history.length > 1 ? history : [...history, ...history];
  const line = points.map(({ rating }, index) => [(100 * index) / (points.length - 1), rating]);
  const dates = [points[0], points[points.length - 1]].map(({ at_ms }) => dateFormat.format(at_ms));
  return chart(
    line,
    history.map(({ rating }) => rating),
    dates,
    [],
  );
}

/**
 * A chart by date, with a line where each version took over.
 * @param {number[][]} history Each point's time and rating, oldest first, and not empty.
 * @param {BotVersion[]} versions
 * @param {{ times: number[], ratings: number[] }} axes All that the axes have to span.
 */
export function versionedRatingChart(history, versions, { times, ratings }) {
  const [first, last] = extremes(times);
  const x = (/** @type {number} */ time) => (last > first ? (100 * (time - first)) / (last - first) : 0);
  const line = history.map(([time, rating]) => [x(time), rating]);
  // A rating holds until the bot plays again.
  line.push([100, line[line.length - 1][1]]);
  const isOneDay = new Date(first).toDateString() === new Date(last).toDateString();
  const format = isOneDay ? timeFormat : dateFormat;
  const marks = versions.map(({ number, at_ms }) => ({ x: x(at_ms), name: `v${number}` }));
  return chart(
    line,
    ratings,
    [first, last].map((time) => format.format(time)),
    marks,
  );
}

/**
 * @param {number[][]} line Each point's place from 0 to 100, and its rating.
 * @param {number[]} range The ratings that the vertical axis has to span.
 * @param {string[]} dates The labels of the two ends.
 * @param {{ x: number, name: string }[]} marks
 */
function chart(line, range, dates, marks) {
  const [lowest, highest] = extremes(range);
  const margin = Math.max(0, MIN_RATING_SPAN - (highest - lowest)) / 2;
  const low = Math.floor((lowest - margin) / 10) * 10;
  const high = Math.ceil((highest + margin) / 10) * 10;
  const points = line.map(([x, rating]) => `${x},${(100 * (high - rating)) / (high - low)}`).join(" ");
  const ratings = line.map(([, rating]) => rating);
  const [least, most] = extremes(ratings);
  const versions = marks.length > 0 ? ` New versions: ${marks.map(({ name }) => name).join(", ")}.` : "";
  const label = `From ${ratings[0]} to ${ratings.at(-1)}, with ${least} at the lowest and ${most} at the highest.${versions}`;
  const picture = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label });
  picture.append(
    svg("polygon", { points: `${line[0][0]},100 ${points} 100,100` }),
    svg("polyline", { points }),
    ...marks.map(({ x }) => svg("path", { d: `M${x},0V100` })),
  );
  const axisLabels = (/** @type {string} */ className, /** @type {string[]} */ texts) =>
    h("div", { class: className, "aria-hidden": "true" }, ...texts.map((text) => h("small", {}, text)));
  return h(
    "div",
    { class: "chart" },
    axisLabels("chart-ratings", [String(high), String(low)]),
    picture,
    marks.length > 0 && h("div", { class: "chart-marks", "aria-hidden": "true" }, ...markLabels(marks)),
    axisLabels("chart-dates", dates),
  );
}

/** @param {{ x: number, name: string }[]} marks */
function markLabels(marks) {
  const spaced = marks.filter(({ x }, index) => (marks[index + 1]?.x ?? Infinity) - x >= VERSION_LABEL_GAP);
  return spaced.map(({ x, name }) => {
    const label = h("small", {}, name);
    label.style.left = `${x}%`;
    return label;
  });
}

/**
 * The least and the greatest of some numbers.
 * @param {number[]} numbers
 */
function extremes(numbers) {
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
}
