// The view of time: what each of the latest frames took, by feature.

import { h } from "./dom.js";
import { recent, status } from "./host.js";
import { counted, duration, featureLink, quiet } from "./parts.js";

/**
 * @typedef {[number, number, ...(string | number)[]]} Frame Its nanoseconds, those of the features
 *   that it does not list, and then a name and nanoseconds for each that it does.
 * @typedef {{ label: string, feature?: string, colour: string, times: number[] }} Series
 */

const FRAMES = 300;
const COLOURS = 8;
const HEIGHT = 100;

/** Which feature has each colour, so that a colour stays with one. @type {(string | undefined)[]} */
const wearers = Array(COLOURS).fill(undefined);

/** @param {number[]} numbers */
function total(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/**
 * From the bottom of the chart up.
 * @param {Frame[]} frames
 * @returns {Series[]}
 */
function seriesOf(frames) {
  /** @type {Map<string, number[]>} */
  const byFeature = new Map();
  frames.forEach((frame, i) => {
    for (let at = 2; at < frame.length; at += 2) {
      const times = byFeature.get(String(frame[at])) ?? frames.map(() => 0);
      byFeature.set(String(frame[at]), times);
      times[i] = Number(frame[at + 1]);
    }
  });
  const ranked = [...byFeature].sort(([, a], [, b]) => total(b) - total(a));
  const costliest = ranked.slice(0, COLOURS).map(([name]) => name);
  for (const name of costliest) {
    if (!wearers.includes(name)) wearers[wearers.findIndex((wearer) => !wearer || !costliest.includes(wearer))] = name;
  }
  const named = wearers.flatMap((feature, i) => {
    const times = feature && byFeature.get(feature);
    return times ? { label: feature, feature, colour: `c${i}`, times } : [];
  });
  const others = frames.map((frame, i) => frame[1] + total(ranked.slice(COLOURS).map(([, times]) => times[i])));
  const own = frames.map((frame, i) => Math.max(0, frame[0] - others[i] - total(named.map(({ times }) => times[i]))));
  return [
    { label: "The host and the game", colour: "own", times: own },
    ...(total(others) ? [{ label: "Other features", colour: "others", times: others }] : []),
    ...named,
  ];
}

/**
 * A round top for the axis. The slowest frame in fifty may pass it, so that one does not flatten the rest.
 * @param {number[]} times
 */
function ceiling(times) {
  const high = Math.max(1000, [...times].sort((a, b) => b - a)[Math.floor(times.length / 50)]);
  const unit = 10 ** Math.floor(Math.log10(high));
  return unit * ([1.2, 1.6, 2, 4, 6, 8].find((step) => step * unit >= high) ?? 10);
}

/**
 * @param {Series[]} series
 * @param {number[]} totals
 */
function chart(series, totals) {
  const top = ceiling(totals);
  const start = FRAMES - totals.length;
  let heights = totals.map(() => 0);
  const areas = series.map(({ label, colour, times }) => {
    heights = heights.map((height, i) => height + times[i]);
    const steps = heights.map((height) => `V${(HEIGHT * (1 - height / top)).toFixed(2)}h1`);
    return h(`path.${colour}`, { d: `M${start} ${HEIGHT}${steps.join("")}V${HEIGHT}z` }, h("title", {}, label));
  });
  const spikes = totals.flatMap((time, i) =>
    (time > top ? h("path.spike", { d: `M${start + i + 0.5} 0h0` }, h("title", {}, duration(time))) : []));
  const viewBox = `0 0 ${FRAMES} ${HEIGHT}`;
  return h("div.chart", {},
    h("div.scale", { "aria-hidden": "true" }, [4, 3, 2, 1, 0].map((step) => h("span", {}, duration((top * step) / 4)))),
    h("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": "Time of each frame" },
      [0, 1, 2, 3].map((step) => h("path.grid", { d: `M0 ${(HEIGHT * step) / 4}H${FRAMES}` })),
      h("svg", { width: FRAMES, height: HEIGHT }, areas.reverse()),
      spikes),
    h("div.span", {},
      h("span", {}, `${FRAMES} frames ago`),
      spikes.length > 0 && h("span", {}, h("span.swatch.spike"),
        `${counted(spikes.length, "frame")} above the scale, up to ${duration(Math.max(...totals))}`),
      h("span", {}, "now")));
}

/**
 * @param {Series[]} series
 * @param {number[]} totals
 */
function table(series, totals) {
  /** @param {number[]} times */
  const figures = (times) => [
    duration(times.at(-1) ?? 0), duration(total(times) / times.length), duration(Math.max(...times)),
    `${Math.round((100 * total(times)) / total(totals))}%`,
  ].map((figure) => h("td.figure", {}, figure));
  const row = (/** @type {Series} */ { label, feature, colour, times }) =>
    h("tr", { key: colour },
      h("td.wide", {}, h(`span.swatch.${colour}`), feature ? featureLink(feature) : label), figures(times));
  return h("table", {},
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Whose code"),
      ["Latest", "Mean", "Slowest", "Share"].map((title) => h("th.figure", { scope: "col" }, title)))),
    h("tbody", {}, [...series].sort((a, b) => total(b.times) - total(a.times)).map(row)),
    h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, "The whole frame"), figures(totals))));
}

export function timeView() {
  /** @type {Frame[]} */
  const frames = recent("frames", FRAMES);
  const totals = frames.map(([nanoseconds]) => nanoseconds);
  const series = seriesOf(frames);
  return h("div.time", {},
    h("div.bar", {},
      h("h2", {}, "Frame time by feature"),
      h("span.quiet", {}, `The latest ${counted(frames.length, "frame")}${status()?.paused ? "; paused" : ""}`)),
    frames.length
      ? [chart(series, totals), h("div.rows", {}, table(series, totals))]
      : quiet("No frame has run since this page was opened. Step runs one."));
}
