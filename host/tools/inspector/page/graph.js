// The drawing of what requires, uses and conflicts with what.

import { hrefWith } from "./address.js";
import { h } from "./dom.js";
import { layOut, reach } from "./layout.js";
import { counted, quiet } from "./parts.js";

/** @import { Feature } from "./catalogue.js" */
/** @import { Place } from "./layout.js" */

const MOST_NODES = 40;
const MOST_LETTERS = 20;
const LETTER_WIDTH = 7.3;

/** @param {string} name */
function labelOf(name) {
  const letters = [...name];
  return letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : name;
}

/**
 * Of too many to read: the chosen one or the matches with their nearest relations, or else those
 * that most others require.
 * @param {Feature[]} features
 * @param {Feature[]} wanted
 */
function narrow(features, wanted) {
  if (!wanted.length) {
    const ranked = [...features].sort((a, b) => b.dependants.length - a.dependants.length);
    return ranked.slice(0, MOST_NODES / 2);
  }
  const byName = new Map(features.map((feature) => [feature.name, feature]));
  const near = new Set(wanted);
  for (const { requires, uses, conflicts, dependants } of wanted) {
    for (const name of [...requires, ...uses, ...conflicts, ...dependants]) {
      const other = byName.get(name);
      if (other) near.add(other);
    }
  }
  for (const { requires } of near) {
    for (const name of requires) if (near.size < MOST_NODES / 2) near.add(byName.get(name) ?? wanted[0]);
  }
  return [...near].slice(0, MOST_NODES);
}

/** @param {Place[]} way From right to left. */
function routePath(way) {
  const steps = way.slice(1).map((place, i) => {
    const end = place.x + place.width;
    const middle = (way[i].x + end) / 2;
    return `C${middle} ${way[i].y} ${middle} ${place.y} ${end} ${place.y}${place.height ? "" : `H${place.x}`}`;
  });
  return `M${way[0].x} ${way[0].y}${steps.join("")}`;
}

/**
 * It takes no part in the layout, so it goes straight there; within a column, round the side.
 * @param {Place} from
 * @param {Place} to
 */
function directPath(from, to) {
  const x1 = from.column > to.column ? from.x : from.x + from.width;
  const x2 = from.column < to.column ? to.x : to.x + to.width;
  const middle = from.column === to.column ? x1 + 30 : (x1 + x2) / 2;
  return `M${x1} ${from.y + 6}C${middle} ${from.y + 6} ${middle} ${to.y + 6} ${x2} ${to.y + 6}`;
}

/** How wide the drawing can be. Before there is one, that is a guess. */
function room() {
  return (document.querySelector(".graph")?.clientWidth ?? innerWidth / 2) - 20;
}

/** @param {string} id */
function arrowhead(id) {
  const props = { id, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8 };
  return h("marker", { ...props, markerUnits: "userSpaceOnUse", orient: "auto" }, h("path", { d: "M0 0L8 4L0 8z" }));
}

function legend() {
  const sample = (/** @type {string} */ kind) =>
    h("li", {}, h("svg", { width: 26, height: 8 }, h(`path.edge.${kind}`, { d: "M0 4H26" })), kind);
  return h("ul.legend", {}, ["requires", "uses", "conflicts"].map(sample),
    h("li.quiet", {}, "A requirement that follows from others has no arrow."));
}

/**
 * @param {Feature[]} features
 * @param {Feature | undefined} chosen
 * @param {Feature[] | undefined} matches Of the search, if there is one.
 */
export function graph(features, chosen, matches) {
  const sought = chosen && matches?.includes(chosen) ? [] : (matches ?? []);
  const wanted = chosen ? [chosen, ...sought] : sought;
  const shown = features.length > MOST_NODES ? narrow(features, wanted) : features;
  if (!shown.length) return h("div.graph", {}, quiet("No feature is active."));
  const names = new Set(shown.map((feature) => feature.name));
  const among = (/** @type {string[]} */ all) => all.filter((name) => names.has(name));
  const requires = new Map(shown.map((feature) => [feature.name, among(feature.requires)]));
  const dependants = new Map(shown.map((feature) => [feature.name, among(feature.dependants)]));
  const widthOf = (/** @type {string} */ name) => [...labelOf(name)].length * LETTER_WIDTH + 20;
  const { nodes, routes, width, height } = layOut(requires, widthOf, room());

  const below = new Set(chosen && [chosen.name, ...reach(requires, chosen.name)]);
  const above = new Set(chosen && [chosen.name, ...reach(dependants, chosen.name)]);
  const marked = routes.map(({ from, to, way }) => ({ way, isLit: below.has(from) || above.has(to) }));
  const lines = marked.sort((a, b) => Number(a.isLit) - Number(b.isLit)).map(({ way, isLit }) => {
    const marker = isLit ? "url(#lit-arrow)" : "url(#arrow)";
    return h("path.edge.requires", { d: routePath(way), class: isLit && "lit", "marker-end": marker });
  });
  const boxes = [];
  for (const feature of shown) {
    const place = /** @type {Place} */ (nodes.get(feature.name));
    for (const kind of /** @type {const} */ (["uses", "conflicts"])) {
      for (const name of among(feature[kind])) {
        if (kind === "conflicts" && name < feature.name) continue;
        const d = directPath(place, /** @type {Place} */ (nodes.get(name)));
        lines.push(h(`path.edge.${kind}`, { d, "marker-end": kind === "uses" && "url(#arrow)" }));
      }
    }
    const look = [feature.state, feature === chosen && "chosen", matches?.includes(feature) && "match"];
    const href = hrefWith({ feature: feature.name });
    boxes.push(h("a.node", { key: feature.name, href, tabindex: -1, class: look.filter(Boolean).join(" ") },
      h("title", {}, `${feature.name}: ${feature.state}`),
      h("rect", { x: place.x, y: place.y - place.height / 2, width: place.width, height: place.height, rx: 6 }),
      h("text", { x: place.x + place.width / 2, y: place.y }, labelOf(feature.name))));
  }

  const which = wanted.length ? "around what you chose" : "that most others require";
  return h("div.graph", {},
    shown !== features && quiet(`The ${shown.length} of ${counted(features.length, "feature")} ${which}. `,
      "Search or choose one to see its relations."),
    h("div.canvas", { tabindex: 0, role: "img", "aria-label": "Graph of the features" },
      h("svg", { viewBox: `0 0 ${width} ${height}`, width, height },
        h("defs", {}, arrowhead("arrow"), arrowhead("lit-arrow")), h("g.edges", {}, lines), h("g.nodes", {}, boxes))),
    legend());
}
